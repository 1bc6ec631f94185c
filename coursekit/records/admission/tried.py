"""The rule that the lecturer last set on the marking page. It is kept in each open results folder."""

from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

import msgspec

from coursekit.errors import CourseError
from coursekit.files import write_atomically
from coursekit.records.admission.rule import Rule
from coursekit.records.folder import Results


def remember_rule(folders: Sequence[Results], rule: Rule) -> None:
    if rule != remembered_rule(folders):
        for folder in folders:
            write_atomically(
                _path(folder), msgspec.json.encode([str(rule.percent), rule.sheets, str(rule.each)])
            )


def remembered_rule(folders: Sequence[Results]) -> Rule:
    """Return the rule that was set last in any of the folders, or else the default."""
    if not (paths := [path for path in map(_path, folders) if path.exists()]):
        return Rule()
    path = max(paths, key=lambda path: path.stat().st_mtime_ns)
    try:
        percent, sheets, each = msgspec.json.decode(path.read_bytes(), type=tuple[str, int, str])
        return Rule(Fraction(percent), sheets, Fraction(each))
    except (msgspec.DecodeError, ValueError, ZeroDivisionError):
        raise CourseError(f"{path} is damaged; delete it, and set the threshold again") from None


def _path(folder: Results) -> Path:
    return folder.store.folder / "admission.json"
