"""Opens the results folders that a command names, if they are one semester's and up to date."""

import re
from collections.abc import Sequence
from pathlib import Path

from coursekit.course.folder import Course
from coursekit.records.folder import Results, open_results
from coursekit.records.people.cohorts import cohort_of_folder
from coursekit.records.people.one_semester import require_one_semester
from coursekit.records.people.semester import counted
from coursekit.records.readiness import require_ready
from coursekit.records.recovery import is_purged, is_results_folder


def folders_in(given: Sequence[Path]) -> list[Path]:
    """Return each results folder once. `results` and `results/*` both do, even with lists lying there.

    Folders that are purged or have lost their hidden part are among them, since passing over a sheet would
    change who is admitted.
    """

    def has_sign(path: Path) -> bool:
        return is_results_folder(path) or is_purged(path)

    paths = []
    for path in given:
        inner = [] if has_sign(path) else sorted(filter(has_sign, path.glob("*/")))
        is_list = path.is_file() and path.suffix.lower() in (".xlsx", ".csv") and len(given) > 1
        paths += inner or ([] if is_list else [path])
    return list({path.resolve(): path for path in paths or given}.values())


def open_all(course: Course, given: Sequence[Path], same_semester: bool = False) -> list[Results]:
    """Open one semester's results folders, in the sheets' order. `same_semester` is the lecturer's word."""
    folders = [open_results(course, path) for path in folders_in(given)]
    folders.sort(key=lambda f: re.sub("[0-9]+", lambda digits: digits[0].zfill(9), f.sheet.name))
    if not same_semester:
        require_one_semester([*map(cohort_of_folder, counted(folders))], "name only this semester's folders")
    for folder in folders:
        require_ready(folder)
    return folders
