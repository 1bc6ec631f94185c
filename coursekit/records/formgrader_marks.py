"""Reads back what was entered in nbgrader's formgrader.

Beside nbgrader's tables, the gradebook notes what it last showed for each student, and the steps known by
then. So whatever differs is new, even in a gradebook that a tutor sent or that format 1 left.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec

from coursekit.errors import CourseError
from coursekit.files import safe_name
from coursekit.records.arrivals import Arrival
from coursekit.records.decisions import Action, Clock, Comment, Points, Step
from coursekit.records.marks import EARLIER_FILE
from coursekit.sheets.sheet import Sheet

GRADEBOOK = "gradebook.db"
DAMAGED = ("SQLITE_ERROR", "SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_CONSTRAINT")
OWN_TABLES = (
    "course_shown (student TEXT PRIMARY KEY, person TEXT, file TEXT, marks BLOB, picture TEXT)",
    "course_steps (id TEXT PRIMARY KEY, log TEXT, number INTEGER, step BLOB)",
)
ENTRIES = """
    SELECT student_id, base_cell.name, {columns} FROM {table} AS entry
    JOIN base_cell ON base_cell.id = entry.cell_id
    JOIN submitted_notebook ON submitted_notebook.id = entry.notebook_id
    JOIN submitted_assignment ON submitted_assignment.id = submitted_notebook.assignment_id
    WHERE coalesce({columns}, NULL) IS NOT NULL ORDER BY base_cell.rowid
"""
TASK_POINTS = """
    SELECT name, max_score FROM base_cell
    JOIN (SELECT id, max_score FROM grade_cells UNION SELECT id, max_score FROM task_cells) USING (id)
"""


class Entered(msgspec.Struct, frozen=True):
    points: float | None = None
    extra: float = 0.0
    comment: str = ""


Marks = dict[str, Entered]  # by task
Subject = tuple[str, str]  # a person and that person's file
_MARKS = msgspec.json.Decoder(Marks)


@contextmanager
def transaction(path: Path) -> Iterator[sqlite3.Connection]:
    """Keeps the formgrader from writing in between."""
    try:
        with closing(sqlite3.connect(path, timeout=60)) as db, db:
            db.execute("BEGIN IMMEDIATE")
            for table in OWN_TABLES:
                db.execute(f"CREATE TABLE IF NOT EXISTS {table}")
            yield db
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorname", "") not in DAMAGED:  # such as a full disk
            raise CourseError(f"{path.with_name(GRADEBOOK)}: {error}") from error
        raise CourseError(
            f"{path.with_name(GRADEBOOK)}: {error}; move it away, and it is made anew from decisions/"
        ) from error


def comment_boxes(sheet: Sheet) -> dict[str, str]:
    """The task of each cell. The formgrader puts the box under the answer, not under its test."""
    return {cell.grade_id: task.name for task in sheet.tasks for cell in (*task.answer_cells, task.cell)}


def marked_subject(arrival: Arrival) -> tuple[str, Subject]:
    """Return whom and which file the marks are about that the gradebook has held since."""
    is_known = not (arrival.marks_are_older or arrival.source)
    return safe_name(arrival.student), (arrival.account, arrival.digest if is_known else EARLIER_FILE)


class Readback:
    def __init__(self, db: sqlite3.Connection, sheet: Sheet, not_yet_shown: Mapping[str, Subject]) -> None:
        self.db, self.entered = db, _entered(db, sheet)
        self.subjects, self.shown = dict(not_yet_shown), dict[str, Marks]()
        for student, person, file, marks in db.execute(
            "SELECT student, person, file, marks FROM course_shown"
        ):
            self.subjects[student], self.shown[student] = (person, file), _MARKS.decode(marks)
        self.changed = [s for s in self.subjects if self.entered.get(s, {}) != self.shown.get(s, {})]
        self.strangers = sorted(self.entered.keys() - self.subjects.keys())

    @property
    def clock(self) -> Clock:
        return dict(self.db.execute("SELECT log, max(number) FROM course_steps GROUP BY log"))

    def steps_besides(self, known: Mapping[str, Step]) -> list[Step]:
        rows = self.db.execute("SELECT id, step FROM course_steps")
        return [msgspec.json.decode(step, type=Step) for key, step in rows if key not in known]

    def actions(self) -> Iterator[Action]:
        # Format 1's marks stay as they are, so that they become the same step in every copy.
        out_of = dict(self.db.execute(TASK_POINTS)) if self.shown else {}
        for student in self.changed:
            now, before = self.entered.get(student, {}), self.shown.get(student, {})
            for task in dict.fromkeys([*now, *before]):
                new, old = now.get(task, Entered()), before.get(task, Entered())
                if (new.points, new.extra) != (old.points, old.extra):
                    yield Points(*self.subjects[student], task, new.points, new.extra, out_of.get(task))
                if new.comment != old.comment:
                    yield Comment(*self.subjects[student], task, new.comment)

    def done(self, step: Step) -> None:
        for student in self.changed:
            note_shown(self.db, student, self.subjects[student], self.entered.get(student, {}), "")
        note_steps(self.db, {step.id: step})


def note_shown(db: sqlite3.Connection, student: str, subject: Subject, marks: Marks, picture: str) -> None:
    """Stores what the formgrader shows of a student. `picture` is a hash of all of it."""
    row = student, *subject, msgspec.json.encode(marks), picture
    db.execute("INSERT OR REPLACE INTO course_shown VALUES (?, ?, ?, ?, ?)", row)


def note_steps(db: sqlite3.Connection, steps: Mapping[str, Step]) -> None:
    new = (steps[key] for key in steps.keys() - {key for (key,) in db.execute("SELECT id FROM course_steps")})
    rows = [(step.id, step.log, step.number, msgspec.json.encode(step)) for step in new]
    db.executemany("INSERT INTO course_steps VALUES (?, ?, ?, ?)", rows)


def _entered(db: sqlite3.Connection, sheet: Sheet) -> dict[str, Marks]:
    others = db.execute("SELECT name FROM assignment WHERE name != ?", [sheet.name]).fetchone()
    if others and not db.execute("SELECT 1 FROM assignment WHERE name = ?", [sheet.name]).fetchone():
        raise CourseError(f"{GRADEBOOK} in the folder of {sheet.name} is that of {others[0]}; move it away")
    entered: dict[str, Marks] = defaultdict(dict)
    for student, task, points, extra in db.execute(
        ENTRIES.format(table="grade", columns="manual_score, extra_credit")
    ):
        if points is not None or extra:
            entered[student][task] = Entered(points, extra or 0.0)
    task_of = comment_boxes(sheet)
    for student, cell, text in db.execute(ENTRIES.format(table="comment", columns="manual_comment")):
        if text.strip():
            task = task_of.get(cell, sheet.tasks[-1].name)
            marks = entered[student].get(task, Entered())
            entered[student][task] = Entered(marks.points, marks.extra, f"{marks.comment}\n\n{text}".strip())
    return dict(entered)
