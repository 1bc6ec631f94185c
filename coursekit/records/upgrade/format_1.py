"""Takes in the results of format 1, which had no log of arrivals and no decisions.

Its confirmations become decisions. Its marks stay in the gradebook, where they are read back as new.
"""

import re
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from coursekit.errors import CourseError
from coursekit.files import safe_name, write_atomically
from coursekit.grader.notebook.cells import Cell
from coursekit.grader.notebook.reading import read_cells
from coursekit.lms import read_worksheet
from coursekit.lms.download import Download
from coursekit.lms.submissions import File, Submission, Unreadable
from coursekit.records.arrivals import Arrival, Listing, arrival_of, worksheet_listing
from coursekit.records.decisions import Accept
from coursekit.records.journal import Journal
from coursekit.records.store import Record, Store
from coursekit.records.upgrade.results import Stored

OLDER_MARKS = "your marks in the formgrader were given for an earlier submission"
OUTDATED = "graded with earlier tests, and missing from this download"
_AS_TEXT = re.compile(r"(`{3,})text\n(.*)\n\1", re.DOTALL)


def take_in(store: Store, journal: Journal, results: Mapping[str, Stored]) -> list[Arrival | Listing]:
    """Store the notebooks and confirmations of these results, and return their lines for the log."""
    out, sheet = store.folder.parent, journal.sheet
    arrivals, accepts = [], []
    for name, stored in results.items():
        marks_are_older = stored.marks_are_older and OLDER_MARKS not in stored.confirmed
        arrival = structs.replace(arrival_of(sheet, name, stored.record), marks_are_older=marks_are_older)
        arrivals.append(arrival)
        store.save_cells(name, _formgraders_cells(out, sheet, stored.record))
        if sentences := tuple(text for text in stored.confirmed if text not in (OLDER_MARKS, OUTDATED)):
            accepts.append(Accept(arrival.account, arrival.digest, sentences))
    if accepts:
        journal.take_over(accepts, "confirmed with an earlier version")
    if listings := _participants(out, sheet, arrivals) if arrivals else []:
        write_atomically(store.worksheet, (out / "worksheet.csv").read_bytes())
    return [*listings, *arrivals]


def _participants(out: Path, sheet: str, arrivals: Sequence[Arrival]) -> list[Listing]:
    """Only the filled worksheet kept groups' members, matriculation numbers, and who handed in nothing."""
    latest = {arrival.account: arrival for arrival in arrivals if arrival.system == "moodle"}
    accounts = {Submission(a.student, a.name, lms_id=a.lms_id): key for key, a in latest.items()}
    download = Download("moodle", sheet, tuple(accounts), (), {}, ExitStack())
    try:
        return [worksheet_listing(read_worksheet(out / "worksheet.csv", download), accounts)]
    except CourseError:
        return []  # none, or of an earlier download; the next `--worksheet` tells the same


def _formgraders_cells(out: Path, sheet: str, record: Record) -> list[Cell]:
    """All that that format kept of the notebook."""
    path = out / "autograded" / safe_name(record.student) / sheet / f"{sheet}.ipynb"
    with suppress(OSError, Unreadable):
        cells = read_cells(File(path.name, path.read_bytes())) if record.result.tasks else ()
        return [c if c.kind == "code" else replace(c, source=_AS_TEXT.sub(r"\2", c.source)) for c in cells]
    return []
