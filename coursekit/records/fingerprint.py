"""Hashes of all that a result depends on, so that a second run grades only what changed."""

import hashlib
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from coursekit.course.folder import Course, Credit
from coursekit.files import files_in
from coursekit.records.store import StoredFile
from coursekit.sheets.sheet import Sheet

PACKAGES = Path(__file__).parents[2]
GRADING_CODE = (
    "evalkit",
    *(f"coursekit/{part}" for part in ("grader", "sheets")),
)
LARGE_FILE = 2**20  # the shipped data sets go by their size


def submission_hash(doubts: tuple[str, ...], files: Sequence[StoredFile]) -> str:
    """Without the files' times, which change with every download."""
    by_name = sorted(files, key=lambda file: file.name)
    parts = (part for file in by_name for part in (_digest(file.name), bytes.fromhex(file.sha256)))
    return hashlib.sha256(b"".join([_digest(repr(doubts)), *parts])).hexdigest()


def sheet_hash(course: Course, sheet: Sheet, credit: Credit, confined: bool) -> str:
    graded = [cell for cell in sheet.cells if cell.role != "text"]
    versions = sys.version_info[:2], np.__version__
    settings = [course.cpu_seconds, credit, confined, versions, [task.answers for task in sheet.tasks]]
    support = sheet.files.values()
    program = [path for part in GRADING_CODE for path in files_in(PACKAGES / part)]
    return _hash(
        [
            repr([(cell.source, cell.metadata) for cell in graded]),
            repr([settings, sheet.nbgrader, sheet.notebooks]),
            *(path.read_bytes() for path in support),
            *(
                path.read_bytes() if (size := path.stat().st_size) < LARGE_FILE else str(size)
                for path in program
            ),
        ]
    )


def _hash(parts: Iterable[str | bytes]) -> str:
    return hashlib.sha256(b"".join(map(_digest, parts))).hexdigest()


def _digest(part: str | bytes) -> bytes:
    return hashlib.sha256(ascii(part).encode() if isinstance(part, str) else part).digest()
