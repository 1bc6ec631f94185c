"""Refuses to make an output from a results folder whose points may be wrong."""

import shlex

from coursekit.errors import CourseError
from coursekit.records.arrivals import count_taken_in
from coursekit.records.fingerprint import sheet_hash
from coursekit.records.folder import Results
from coursekit.sheets.sheet import load_sheet


def require_ready(results: Results) -> None:
    """Refuse a folder that lacks decisions or arrivals, or whose sheet has changed since it was graded."""
    require_all_decisions(results)
    course, index = results.course, results.index
    if count_taken_in(results.log.values) < index.logged:
        raise CourseError(
            f"{results.log.path} has lost files, times or lists; "
            f"grade each download into {results.out} again, with its worksheet and the roster"
        )
    sheet = load_sheet(course, index.sheet)  # anew, since the marking page may have been open for hours
    if index.sheet_hash not in ("", sheet_hash(course, sheet, index.credit, index.confined)):
        command = shlex.join(["course", "grade", sheet.name, "--out", str(results.out)])
        raise CourseError(
            f"{sheet.name} has changed since {results.out} was graded; "
            f"`{command}` grades the stored files again, and keeps your marks"
        )


def require_all_decisions(results: Results) -> None:
    results.snapshot()
    if faults := results.journal.incomplete:
        raise CourseError(
            f"{results.out}: {'; '.join(faults[:3])}. Copy all of that marker's decisions/ again. "
            "If it is lost or does not belong here, delete the file; steps that have counted are kept"
        )
