"""Tells whether a result of format 1 or 3 was graded with the sheet as it is now.

Those formats stored one hash over the sheet, the program's own files and the versions of Python and NumPy.
So that hash is computed again, with the digests of those releases' files and with each version in turn.
"""

import json
from collections.abc import Iterator
from dataclasses import make_dataclass
from itertools import product
from pathlib import Path

from coursekit.course.folder import Course, Credit
from coursekit.records.fingerprint import digest, joined
from coursekit.sheets.answers import Answers
from coursekit.sheets.sheet import Sheet

PROGRAMS = Path(__file__).with_name("programs.json")  # by format, the digest of each file
PYTHONS = [(3, minor) for minor in range(11, 15)]
NUMPYS = [
    f"{line}.{patch}" for line in ("1.26", "2.0", "2.1", "2.2", "2.3", "2.4", "2.5") for patch in range(9)
]

# Format 1 hashed these classes by their `repr`.
FORMAT_1_TEXTS = ("function", "value", "see", "hint", "probes", "properties")
FORMAT_1_ENTRY = ("name", "code", "says", "why", "see")
Format1Answers = make_dataclass("Answers", [*FORMAT_1_TEXTS, "right", "wrong"])
Format1Entry = make_dataclass("KnownAnswer", FORMAT_1_ENTRY)


def earlier_hashes(course: Course, sheet: Sheet, credit: Credit) -> Iterator[tuple[str, bool]]:
    """Yield each hash that an earlier release may have given this sheet, and if it was confined."""
    programs = {
        number: [*map(bytes.fromhex, files)] for number, files in json.loads(PROGRAMS.read_bytes()).items()
    }
    cells = digest(repr([(cell.source, cell.metadata) for cell in sheet.cells if cell.role != "text"]))
    beside = sheet.side_files
    paths = sorted(beside.folder / name for name in {*beside.for_grading, *beside.left_behind})
    files = [digest(path.read_bytes()) for path in paths]
    tables_1 = repr([_as_in_format_1(task.answers) for task in sheet.tasks])
    tables_3 = repr([task.answers for task in sheet.tasks])
    rest_3 = f"{sheet.nbgrader!r}, {sheet.notebooks}"
    for confined, versions in product((True, False), product(PYTHONS, NUMPYS)):
        seconds = course.cpu_seconds
        settings = {
            "1": f"[{seconds}, {confined}, {versions}, {tables_1}]",
            "3": f"[[{seconds}, {credit!r}, {confined}, {versions}, {tables_3}], {rest_3}]",
        }
        for number, text in settings.items():
            yield joined([cells, digest(text), *files, *programs[number]]), confined


def _as_in_format_1(answers: Answers) -> object:
    right, wrong = (
        tuple(Format1Entry(*(getattr(entry, name) for name in FORMAT_1_ENTRY)) for entry in entries)
        for entries in (answers.right, answers.wrong)
    )
    return Format1Answers(*(getattr(answers, name) for name in FORMAT_1_TEXTS), right, wrong)
