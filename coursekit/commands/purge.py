"""`course purge`: deletes the students' data from results folders, and keeps the figures on mistakes."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from coursekit.course.folder import Course
from coursekit.errors import CourseError, listed
from coursekit.exports.figures import figures_table
from coursekit.files import write_atomically
from coursekit.grader.judge.results import Result
from coursekit.records.arrivals import Arrival, Listing
from coursekit.records.folder import open_results
from coursekit.records.journal import DECISIONS_FOLDER
from coursekit.records.lines import Lines
from coursekit.records.locks import locked, only_grader
from coursekit.records.opening import folders_in
from coursekit.records.recovery import is_purged, is_results_folder
from coursekit.records.store import FIGURES, OUTPUT_FOLDERS, OUTPUTS, Store
from coursekit.records.upgrade.results import stored_results

WRITTEN = (*OUTPUTS, *OUTPUT_FOLDERS, DECISIONS_FOLDER)
LEFT_BY_A_KILL = (".*.partial", "gradebook.db-journal")


def purge(course: Course, paths: Sequence[Path], agreed: bool) -> None:
    named = folders_in(paths)
    for out in named:
        if not (_holds_data(out) or is_purged(out)):
            raise CourseError(
                f"{out} is no folder that `course grade --out` has written; nothing was deleted"
            )
    if not (folders := [out for out in named if _holds_data(out)]):
        print("There is nothing left to purge.")
        return
    if not agreed:
        _ask(folders)
    downloads = [path for out in folders for path in _downloads(out)]
    for out in folders:
        _purge(course, out)
        print(f"{out}: purged; the figures on mistakes are in {out / FIGURES}")
    beside = (path for out in folders for path in sorted(out.iterdir()) if path.name != FIGURES)
    if left := [
        str(path) for path in dict.fromkeys(map(Path.resolve, (*downloads, *beside))) if path.exists()
    ]:
        print(f"Not written by this program, so left for you to delete: {listed(left)}")
    print("Remember the worksheets, lists of participants, admission lists, backups and your tutors' copies.")


def _holds_data(out: Path) -> bool:
    return is_results_folder(out) or Store(out).folder.is_dir()  # a killed purge may have left a part


def _ask(folders: Sequence[Path]) -> None:
    print("This deletes the submissions, names, grades, feedback and all markers' decisions in")
    print("\n".join(f"  {out}" for out in folders))
    print("It cannot be undone. Write the admission list with `course total` first.")
    try:
        answer = input("Delete them? [yes/no] ")
    except EOFError:
        answer = ""
    if answer.strip().casefold() not in ("yes", "y", "ja", "j"):
        raise CourseError("nothing was deleted; answer yes, or add --yes")


def _downloads(out: Path) -> Iterator[Path]:
    log = Lines[Arrival | Listing](Store(out).arrivals, Arrival | Listing)
    return (out / line.source for line in log.read() if isinstance(line, Arrival) and line.source)


def _purge(course: Course, out: Path) -> None:
    """The index goes first, so that after a kill the same command goes on and keeps the whole figures."""
    store = Store(out)
    with only_grader(store.folder), locked(store.folder / "publishing"):
        if (index := store.folder / "index.json").exists() or not (out / FIGURES).exists():
            write_atomically(out / FIGURES, figures_table(*_results(course, out)))
        with locked(store.folder / "appending"):
            index.unlink(missing_ok=True)
            for path in (path for pattern in (*WRITTEN, *LEFT_BY_A_KILL) for path in out.glob(pattern)):
                _delete(path)
            for empty in (*out.glob("source/*/"), out / "source"):
                with suppress(OSError):
                    empty.rmdir()
    _delete(store.folder)  # only now, since Windows deletes no lock that is held


def _results(course: Course, out: Path) -> tuple[str, list[Result]]:
    try:
        results = open_results(course, out)
    except CourseError:  # years later, the sheet may have changed or gone
        records = (stored.record for stored in stored_results(Store(out)).values())
        latest = {record.lms_id or record.student: record.result for record in records if record.student}
        return out.resolve().name, list(latest.values())
    counted = (s for s in results.standings().values() if not (s.removed or s.is_echo))
    return results.sheet.name, [standing.result for standing in counted]


def _delete(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink()
