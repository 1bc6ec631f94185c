"""Hashes of a submission and of its sheet. A stored result stands as long as both stay the same.

The grader's own code is no part of them, so that an upgrade moves no grade that has been announced.
"""

import hashlib
from collections.abc import Iterable, Sequence

import msgspec

from coursekit.course.folder import Course, Credit
from coursekit.records.store import StoredFile
from coursekit.sheets.sheet import Sheet


def submission_hash(doubts: tuple[str, ...], files: Sequence[StoredFile]) -> str:
    """Return the hash of the files' names and contents. Their times change with every download."""
    by_name = sorted(files, key=lambda file: file.name)
    parts = (part for file in by_name for part in (digest(file.name), bytes.fromhex(file.sha256)))
    return joined([digest(repr(doubts)), *parts])


def sheet_hash(course: Course, sheet: Sheet, credit: Credit, confined: bool) -> str:
    """Return the hash of all that the lecturer has set, and that bears on the points."""
    cells = [(cell.notebook, cell.source, cell.metadata) for cell in sheet.cells if cell.role != "text"]
    tables = [_set_fields(task.answers) for task in sheet.tasks]
    settings = [course.cpu_seconds, credit, confined, _set_fields(sheet.nbgrader)]
    # On a tutor's Windows, git may have changed the line ends.
    files = [digest(path.read_bytes().replace(b"\r\n", b"\n")) for path in sheet.files.values()]
    return joined([digest(repr([cells, tables, settings])), *files])


def _set_fields(table: object) -> dict[str, object]:
    """Return the fields that hold something, so that a field which a later release adds changes no hash."""
    return {name: value for name, value in msgspec.to_builtins(table).items() if value}


def joined(digests: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(digests)).hexdigest()


def digest(part: str | bytes) -> bytes:
    return hashlib.sha256(ascii(part).encode() if isinstance(part, str) else part).digest()
