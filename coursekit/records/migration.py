"""Takes in results that the log of arrivals does not know: those of formats 1 and 2.

Their confirmations become decisions. Their marks stay in the gradebook, where they are read back as new.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from coursekit.errors import CourseError
from coursekit.files import safe_name
from coursekit.grader.notebook.cells import Cell
from coursekit.grader.notebook.reading import read_cells
from coursekit.lms import read_worksheet
from coursekit.lms.download import Download
from coursekit.lms.submissions import File, Submission, Unreadable
from coursekit.records.arrivals import Arrival, Listing, account_key, worksheet_listing
from coursekit.records.decisions import Accept
from coursekit.records.fingerprint import submission_hash
from coursekit.records.formgrader_marks import Subject
from coursekit.records.marks import EARLIER_FILE, OUTDATED
from coursekit.records.store import Record, StoredFile

OLDER_MARKS = "your marks in the formgrader were given for an earlier submission"
_AS_TEXT = re.compile(r"(`{3,})text\n(.*)\n\1", re.DOTALL)


def arrival_of(sheet: str, name: str, record: Record) -> Arrival:
    return Arrival(
        account_key(sheet, record.system, record.student, record.lms_id),
        record.digest or record.submission_hash or "unreadable",
        name,
        system=record.system,
        student=record.student,
        name=record.name,
        lms_id=record.lms_id,
        lms_folder=record.lms_folder,
        marks_are_older=record.marks_are_older and OLDER_MARKS not in record.confirmed,
    )


def confirmations(arrival: Arrival, record: Record) -> Iterator[Accept]:
    if sentences := tuple(text for text in record.confirmed if text not in (OLDER_MARKS, OUTDATED)):
        yield Accept(arrival.account, arrival.digest, sentences)


def participants(out: Path, sheet: str, arrivals: Sequence[Arrival]) -> list[Listing]:
    """Only the filled worksheet kept groups' members, matriculation numbers, and who handed in nothing."""
    latest = {arrival.account: arrival for arrival in arrivals if arrival.system == "moodle"}
    accounts = {Submission(a.student, a.name, lms_id=a.lms_id): key for key, a in latest.items()}
    download = Download("moodle", sheet, tuple(accounts), (), {}, ExitStack())
    try:
        return [worksheet_listing(read_worksheet(out / "worksheet.csv", download), accounts)]
    except CourseError:
        return []  # none, or of an earlier download; the next `--worksheet` tells the same


def marked_subject(arrival: Arrival) -> tuple[str, Subject]:
    """Whom and which file the marks are about that the gradebook has held since."""
    is_known = not (arrival.marks_are_older or arrival.source)
    return safe_name(arrival.student), (arrival.account, arrival.digest if is_known else EARLIER_FILE)


def formgraders_cells(out: Path, sheet: str, record: Record) -> list[Cell]:
    """All that those formats kept of the notebook."""
    path = out / "autograded" / safe_name(record.student) / sheet / f"{sheet}.ipynb"
    with suppress(OSError, Unreadable):
        cells = read_cells(File(path.name, path.read_bytes())) if record.result.tasks else ()
        return [c if c.kind == "code" else replace(c, source=_AS_TEXT.sub(r"\2", c.source)) for c in cells]
    return []


def is_same_submission(record: Record, files: Sequence[StoredFile]) -> bool:
    """Its hash covers the download's doubts too, which stand first among the result's."""
    doubts = tuple(map(str, record.result.doubts))
    return any(record.submission_hash == submission_hash(doubts[:n], files) for n in range(len(doubts) + 1))


def is_same_notebook(kept: Sequence[Cell], cells: Sequence[Cell], given: set[str]) -> bool:
    """For a submission whose other files, or their names, have changed. `given` is the sheet's own text."""

    def own(cells: Sequence[Cell]) -> list[str]:
        texts = ("".join(cell.source.partition("\n\n![picture](data:")[0].split()) for cell in cells)
        return [text for text in texts if text and text not in given]

    given = {"".join(text.split()) for text in given}
    return bool(kept) and own(kept) == own(cells)
