"""Refuses the download of another sheet or assignment, whose people would stay in the results folder."""

from collections import Counter
from contextlib import suppress
from pathlib import Path

from coursekit.errors import CourseError
from coursekit.grader.notebook.identify import Identifier
from coursekit.grader.notebook.pick import pick_notebook
from coursekit.lms.download import Download
from coursekit.lms.submissions import Unreadable
from coursekit.records.store import Store
from coursekit.sheets.sheet import Sheet

SAMPLE = 15  # submissions that tell which sheet a download is for
FEW = 3


def require_this_sheet(
    sheet: Sheet, download: Download, identify: Identifier, source: Path, out: Path
) -> None:
    """Refuses a download in which most files are wrong. One student's wrong file is only flagged."""
    found = Counter[str | None]()
    for submission in download.submissions[:: max(1, len(download.submissions) // SAMPLE)]:
        with suppress(Unreadable):
            found[identify(pick_notebook(download.files(submission), sheet.name, identify).cells)] += 1
    other, count = next(((s, n) for s, n in found.most_common() if s not in (None, sheet.name)), ("", 0))
    looked_at = f"of the {found.total()} notebooks looked at"
    if count >= 2 and count > 2 * found[sheet.name] and 2 * count > found.total():
        problem = f"holds {other}, not {sheet.name} ({count} {looked_at})"
    elif found[sheet.name]:
        return
    elif found.total() > FEW and sheet.functions:  # without any, a notebook made from scratch shows no sign
        problem = f"does not hold {sheet.name} (none {looked_at} has one of its cells or functions)"
    elif _has_other_numbers(download, out):
        problem = f"is another Moodle assignment than the one in {out}, and has no notebook of {sheet.name}"
    else:
        return
    raise CourseError(f"{source} {problem}; nothing was stored")


def _has_other_numbers(download: Download, out: Path) -> bool:
    """Moodle numbers the same people anew for each assignment."""
    (store := Store(out)).read_records()
    known = [record for record in store.records.values() if record.system == download.system == "moodle"]
    names, numbers = {record.name for record in known}, {record.lms_id for record in known}
    anew = sum(one.name in names and one.lms_id not in numbers for one in download.submissions)
    return 2 * anew > len(download.submissions)
