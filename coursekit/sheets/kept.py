"""The marks that the lecturer has kept: how an unexplained answer behaves, with its credit and comment.

They stand in a file beside `answers.toml` that never ships, and hold no code or name of a student.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec

from coursekit.course.folder import Course
from coursekit.errors import CourseError
from coursekit.files import write_atomically
from coursekit.sheets.answers import KEPT_MARKS_FILE


@dataclass(frozen=True)
class Signature:
    """What an answer does on a task's probes. Answers with the same signature behave alike."""

    probes: str  # a digest of the probes and their right results
    results: tuple[str, ...]  # one for each probe


class KeptMark(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    task: str
    signature: Signature
    credit: Annotated[float, msgspec.Meta(ge=0, le=1)]  # the share of the task's points
    comment: str = ""


def kept_marks_path(course: Course, sheet: str) -> Path:
    return course.folder(sheet) / KEPT_MARKS_FILE


def read_kept_marks(path: Path) -> list[KeptMark]:
    if not path.exists():
        return []
    try:
        return msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=list[KeptMark])
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise CourseError(
            f"{path} cannot be read ({error}); mend it, or delete it to be asked again"
        ) from error


def change_kept_marks(path: Path, added: Iterable[KeptMark], removed: Collection[KeptMark]) -> None:
    """A mark that is added replaces the one for the same behaviour."""
    marks = {(mark.task, mark.signature): mark for mark in read_kept_marks(path) if mark not in removed}
    marks |= {(mark.task, mark.signature): mark for mark in added}
    if marks:
        write_atomically(path, msgspec.json.format(msgspec.json.encode(list(marks.values()))) + b"\n")
    else:
        path.unlink(missing_ok=True)
