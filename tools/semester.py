"""A made-up semester's downloads, worksheets and list of participants: `python -m tools.semester DIR`."""

import csv
import json
import random
import sys
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import product
from pathlib import Path

from coursekit.course.folder import Course, load_course
from coursekit.sheets.sheet import Sheet, load_sheet
from tools.cohort import WORKSHEET_HEADER, has_mistakes, made_up_cohort

SHEETS = [f"blatt{number}" for number in range(1, 7)]
FIRST_NAMES = "Anna Ben Clara Deniz Emil Frida Gül Hans Ida João Kim Lea Max Nora Ole Pia Ravi Sara Tom Uta"
SURNAMES = "Muster Beispiel Probe Vorlage Platzhalter Entwurf Exempel Schablone Modell Attrappe"
FIRST_DEADLINE = datetime(2026, 10, 26, 12)
WEDDING, MARRIED_NAME = "blatt3", "Anna Neuname"  # of the first student, between that sheet's two downloads
DOUBTS = 8


@dataclass(frozen=True)
class Student:
    index: int
    name: str

    @property
    def matriculation(self) -> str:
        return f"{12_000 + 37 * self.index:07}"

    @property
    def email(self) -> str:
        return f"s{self.index:04}@uni.example"


@dataclass(frozen=True)
class Week:
    """Who has which mishap. All of these have solved the sheet."""

    sheet: Sheet
    students: Sequence[Student]
    due: datetime
    doubtful: Sequence[Student]  # their last answer is in a module that they did not hand in
    late: Student  # only in the second download, as is the next one
    extended: Student
    mailing: Student  # this student's upload is cut short, and the whole file comes by mail
    pair: tuple[Student, Student]  # only the first hands in, and names the second
    sick: Student
    absent: frozenset[Student]

    def number(self, student: Student) -> int:
        """Moodle numbers the participants anew for each assignment."""
        return 10_000 * (1 + SHEETS.index(self.sheet.name)) + student.index

    def name(self, student: Student, second: bool = True) -> str:
        is_married = student.index == 0 and (self.sheet.name, second) >= (WEDDING, True)
        return MARRIED_NAME if is_married else student.name

    def label(self, student: Student, second: bool = True) -> str:
        return f"{self.name(student, second)}_{self.number(student)}"


def students_of(size: int) -> list[Student]:
    """From 40 to 200. The last two are namesakes."""
    names = [f"{first} {last}" for last, first in product(SURNAMES.split(), FIRST_NAMES.split())]
    students = [Student(index, name) for index, name in enumerate(names[:size])]
    return [*students[:-1], replace(students[-1], name=students[-2].name)]


def week_of(sheet: Sheet, students: Sequence[Student]) -> Week:
    week = SHEETS.index(sheet.name)
    rng = random.Random(week)
    good = [student for student in students[1:-2] if not has_mistakes(student.index)]
    late, extended, mailing, first, second, sick, *doubtful = named = rng.sample(good, 5 + DOUBTS)
    # Every seventh drops out as the weeks go by.
    others = (student for student in students[1:-2] if student not in named)
    absent = {s for s in others if rng.random() < (0.2 * (week + 1) if s.index % 7 == 3 else 0.03)}
    due = FIRST_DEADLINE + timedelta(weeks=2 * week)
    absent |= {second, sick}
    doubtful.append(students[0])
    return Week(
        sheet, students, due, doubtful, late, extended, mailing, (first, second), sick, frozenset(absent)
    )


def write_week(course: Course, week: Week, folder: Path) -> None:
    sheet, last = week.sheet, week.sheet.tasks[-1]
    texts = {}
    for student, notebook in zip(
        week.students, made_up_cohort(course, sheet, len(week.students)), strict=True
    ):
        cells = {cell["metadata"].get("nbgrader", {}).get("grade_id"): cell for cell in notebook["cells"]}
        answer = cells[last.answer_cells[-1].grade_id]
        if student in week.doubtful:
            answer["source"] = f"from meine_helfer import {', '.join(sorted(last.own_names))}"
        if student == week.pair[0]:
            answer["source"] = f"# zusammen mit {week.pair[1].name}\n{answer['source']}"
        if student not in week.absent:
            texts[student] = json.dumps(notebook)
    (mail := folder / f"{sheet.name}-mail").mkdir(parents=True, exist_ok=True)
    (mail / f"{week.mailing.name}.ipynb").write_text(texts[week.mailing])
    texts[week.mailing] = texts[week.mailing][:5000]
    in_time = {s: text for s, text in texts.items() if s not in (week.late, week.extended)}
    _write_download(week, in_time, folder / sheet.name, second=False)
    _write_download(week, texts, folder / f"{sheet.name}-later", second=True)


def _write_download(week: Week, texts: dict[Student, str], stem: Path, second: bool) -> None:
    with zipfile.ZipFile(stem.with_suffix(".zip"), "w", zipfile.ZIP_DEFLATED) as archive:
        for student, text in texts.items():
            folder = f"{week.label(student, second)}_assignsubmission_file"
            archive.writestr(f"{folder}/{week.sheet.name}.ipynb", text)
    rows = [[*WORKSHEET_HEADER[:2], "E-Mail-Adresse", *WORKSHEET_HEADER[2:]]]
    for student in week.students:
        hours = 30 if student in (week.late, week.extended) else -1 - student.index % 48
        time = f"{week.due + timedelta(hours=hours):%Y-%m-%d %H:%M}" if student in texts else "-"
        status = "Zur Bewertung abgegeben" if student in texts else "Keine Abgabe"
        who = f"Teilnehmer/in{week.number(student)}", week.name(student, second), student.email
        rows.append([*who, status, "", "20,00", "Ja", time, "-", ""])
    _write_table(stem.with_suffix(".csv"), rows)


def _write_table(path: Path, rows: Iterable[Sequence[str]]) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as table:
        csv.writer(table).writerows(rows)


def write_semester(course: Course, folder: Path, size: int = 200, sheets: int = len(SHEETS)) -> list[Week]:
    students = students_of(size)
    weeks = [week_of(load_sheet(course, name), students) for name in SHEETS[:sheets]]
    for week in weeks:
        write_week(course, week, folder)
    rows = [[s.matriculation, *s.name.split()[::-1], s.email] for s in students]
    _write_table(folder / "teilnehmer.csv", [["Matrikelnummer", "Nachname", "Vorname", "E-Mail"], *rows])
    return weeks


if __name__ == "__main__":
    write_semester(load_course(Path.cwd()), Path(sys.argv[1]))
