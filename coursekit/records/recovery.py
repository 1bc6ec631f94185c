"""Tells a results folder from any other, also if a copy or a sync program has left out its hidden part."""

import csv
import re
from collections.abc import Collection
from pathlib import Path

from coursekit.errors import CourseError
from coursekit.records.arrivals import Arrival, account_key
from coursekit.records.journal import DECISIONS_FOLDER
from coursekit.records.store import FIGURES, OUTPUT_FOLDERS, OUTPUTS, STATE_FOLDER, Store
from coursekit.sheets.notebooks import TABLE_COLUMNS
from coursekit.sheets.sheet import Sheet

LOST_DIGEST = "lost"
LOST = (
    f"its file was lost with {STATE_FOLDER}/; grade the download that holds it",
    "Ihre Abgabe liegt uns nicht mehr vor. Bitte melden Sie sich bei uns.",
)


def is_results_folder(out: Path) -> bool:
    """Return whether `course grade` has stored anything here. A run that was refused leaves only locks."""
    stored = (out / STATE_FOLDER / name for name in ("index.json", "arrivals.jsonl", "students"))
    return any(path.exists() for path in stored) or bool(_grades(out))


def is_purged(out: Path) -> bool:
    return (out / FIGURES).is_file() and not is_results_folder(out)


def require_own_folder(out: Path, sheet: Sheet) -> None:
    """Refuse a folder in which grading this sheet would overwrite something else."""
    if index := Store(out).read_index():
        if index.sheet != sheet.name:
            raise CourseError(
                f"{out} holds the results of {index.sheet}; give {sheet.name} a folder of its own"
            )
    elif table := _grades(out):
        if {task.name for task in sheet.tasks}.isdisjoint(table[0]):
            raise CourseError(
                f"{out} holds the results of another sheet; give {sheet.name} a folder of its own"
            )
    elif not is_results_folder(out) and (taken := [name for name in OUTPUTS if (out / name).exists()]):
        raise CourseError(
            f"{out} already holds a {taken[0]} that is not from `course grade`; choose another --out"
        )


def require_outside_results(out: Path) -> None:
    """Refuse another command's `--out` among the files of `course grade`, some of which go to students."""
    path, taken = out.resolve(), (*OUTPUTS, *OUTPUT_FOLDERS, "source", DECISIONS_FOLDER, STATE_FOLDER)
    for part in (path, *path.parents):
        if part.name.lower() in taken and (part.parent / STATE_FOLDER).is_dir():
            raise CourseError(f"--out {out} belongs to a sheet's results; choose another name")


def points_in_grades(out: Path) -> dict[str, float | None]:
    """Return each student's points in grades.csv, which is all that is left of them without the index."""
    column = TABLE_COLUMNS.index("points")
    try:
        return {row[0]: float(row[column]) if row[column] else None for row in _grades(out)[1:]}
    except (ValueError, IndexError):
        raise CourseError(f"{out / 'grades.csv'} was edited; move it away, and grade again") from None


def lost_arrivals(sheet: str, students: Collection[str]) -> list[Arrival]:
    """Return an unreadable file for each student, so that lost work is a question and no absence."""
    arrivals = []
    for label in students:
        key = account_key(sheet, "folder", label, "")
        arrivals.append(Arrival(key, LOST_DIGEST, "", student=label, name=name_in(label), unreadable=LOST))
    return arrivals


def name_in(label: str) -> str:
    """Return the name in a student's id in grades.csv, which may end in the LMS's number."""
    return re.sub(r"_[0-9]+$", "", label)


def _grades(out: Path) -> list[list[str]]:
    """Return the rows of grades.csv with its header, or none if `course grade` has not written it."""
    if not (path := out / "grades.csv").is_file():
        return []
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        if not file.readline().startswith(",".join(TABLE_COLUMNS)):
            return []
        file.seek(0)
        return [row for row in csv.reader(file) if row]
