"""Refuses the download of another sheet, assignment or semester, whose people would stay in the folder."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from coursekit.errors import CourseError
from coursekit.grader.notebook.identify import Identifier
from coursekit.grader.notebook.pick import pick_notebook
from coursekit.lms.download import Download
from coursekit.lms.submissions import Unreadable
from coursekit.records.folder import Results
from coursekit.records.people.cohorts import cohort_of_folder, days_in_folder
from coursekit.records.people.one_semester import Cohort, far_days, require_one_semester
from coursekit.records.store import Store
from coursekit.records.upgrade.results import stored_results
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


def require_this_semester(results: Results, coming: Cohort) -> None:
    """Refuse a download or a roster of another semester than the results folder's."""
    present = cohort_of_folder(results)
    taken_in = (arrival for account in results.accounts.values() for arrival in account.versions.values())
    known_days = {arrival.handed_in.date() for arrival in taken_in if arrival.handed_in}
    new_days = [day for day in coming.days if day not in known_days]
    if new_days or not coming.days:  # or else it is the usual download again
        advice = "nothing was stored, and each semester needs results folders of its own"
        require_one_semester([present, replace(coming, days=new_days)], advice)
    work = Cohort("the submissions", [*present.handed_in, *coming.handed_in])
    require_one_semester([work, Cohort("the roster", coming.listed)], "nothing was stored")


def accept_as_one_semester(results: Results) -> None:
    """Remember the lecturer's word on far dates, so that it is needed only once."""
    results.save_index(far_days=tuple(sorted(map(str, far_days(days_in_folder(results))))))


def _has_other_numbers(download: Download, out: Path) -> bool:
    """Moodle numbers the same people anew for each assignment."""
    records = (stored.record for stored in stored_results(Store(out)).values())
    known = [record for record in records if record.system == download.system == "moodle"]
    names, numbers = {record.name for record in known}, {record.lms_id for record in known}
    anew = sum(one.name in names and one.lms_id not in numbers for one in download.submissions)
    return 2 * anew > len(download.submissions)
