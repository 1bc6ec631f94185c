"""Writes nbgrader's gradebook, in plain SQL: importing nbgrader takes as long as grading a cohort."""

import re
import shutil
import sqlite3
import uuid
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from coursekit.exports.formgrader import heading, notebook_path, tidy_notebook
from coursekit.files import replacing, safe_name, write_atomically
from coursekit.records.decisions import Step
from coursekit.records.folder import Results
from coursekit.records.formgrader_marks import (
    GRADEBOOK,
    Entered,
    Marks,
    Readback,
    comment_boxes,
    note_shown,
    note_steps,
    transaction,
)
from coursekit.records.standing import Standing
from coursekit.records.store import sha256
from coursekit.sheets.cells import SheetCell

SCHEMA = Path(__file__).with_name("gradebook.sql")
FLAGGED = "!"  # starts the picture of a student whom we flagged, and not the marker
OWN_NOTEBOOKS = """SELECT submitted_notebook.id FROM submitted_notebook JOIN submitted_assignment
    ON submitted_assignment.id = submitted_notebook.assignment_id WHERE student_id = ?1"""


class Gradebook:
    def __init__(self, results: Results) -> None:
        self.results, self.path = results, results.out / GRADEBOOK
        self._pictures: dict[Standing, str] = {}

    def write(self, grades: Sequence[Standing], steps: Mapping[str, Step]) -> bool:
        """In one transaction. Declines if the gradebook holds something that is not yet read back."""
        results, sheet = self.results, self.results.sheet
        if not self.path.exists():
            with replacing(self.path) as partial:
                partial.unlink(missing_ok=True)  # left by a kill
                with closing(sqlite3.connect(partial)) as db:
                    db.executescript(f"BEGIN; {SCHEMA.read_text(encoding='utf-8')} COMMIT;")
        with transaction(self.path) as db:
            entered = Readback(db, sheet, results.subjects)
            if entered.changed or entered.steps_besides(steps):
                return False
            form = _Form(db, results)
            shown = dict(db.execute("SELECT student, picture FROM course_shown"))
            # nbgrader would export an unreadable file with 0 points.
            wanted = {safe_name(grade.student): grade for grade in grades if grade.tasks}
            self._pictures = {g: self._pictures.get(g) or self._picture(g) for g in wanted.values()}
            for student, grade in wanted.items():
                path, picture = notebook_path(results.out, sheet, grade.student), self._pictures[grade]
                if picture != shown.get(student) or not path.exists():
                    cells = results.cells(grade.version) if grade.version else ()
                    write_atomically(path, tidy_notebook(sheet, cells, grade))
                    marks = form.fill(student, grade, shown.get(student, "").startswith(FLAGGED))
                    note_shown(db, student, (grade.person.key, grade.file), marks, picture)
            for (student,) in db.execute("SELECT id FROM student").fetchall():
                if student in entered.subjects and student not in wanted:
                    _drop_student(db, student)
                    shutil.rmtree(results.out / "autograded" / safe_name(student), ignore_errors=True)
            note_steps(db, steps)
        return True

    def _picture(self, grade: Standing) -> str:
        tasks = [(t.result, t.given, t.extra, t.comment, t.is_settled, t.counts) for t in grade.tasks]
        seen = self.results.index.sheet_hash, grade.person.key, grade.file, heading(grade), grade.late, tasks
        return FLAGGED * bool(grade.questions) + sha256(ascii(seen).encode())[:20]


class _Form:
    """The sheet's rows, and then each student's."""

    def __init__(self, db: sqlite3.Connection, results: Results) -> None:
        self.db, sheet = db, results.sheet
        self.assignment = _upsert(db, "assignment", {"name": sheet.name}, course_id="default_course")
        self.notebook = _upsert(db, "notebook", {"name": sheet.name, "assignment_id": self.assignment})
        self.graded = {task.name: _graded_cell(db, self.notebook, task.cell) for task in sheet.tasks}
        task_of = comment_boxes(sheet)
        self.boxes = {
            _cell(db, self.notebook, cell, "SolutionCell", "solution_cells"): task_of.get(cell.grade_id, "")
            for cell in sheet.cells
            if cell.is_solution
        }
        self.boxes |= {
            self.graded[task.name]: task.name for task in sheet.tasks if task.cell.metadata.get("task")
        }
        _drop_other_cells(db, {*self.graded.values(), *self.boxes})

    def fill(self, student: str, grade: Standing, was_flagged: bool) -> Marks:
        """Returns what it shows: no marks that are in question, so that entering them again is news."""
        db = self.db
        # The formgrader does not escape names.
        first, _, last = re.sub(r"[^\w .,'-]", "_", grade.person.name).rpartition(" ")
        _upsert(db, "student", {"id": student}, first_name=first, last_name=last)
        keys = {"assignment_id": self.assignment, "student_id": student}
        keys = {"assignment_id": _upsert(db, "submitted_assignment", keys), "notebook_id": self.notebook}
        own = _upsert(
            db, "submitted_notebook", keys, late_submission_penalty=grade.late and grade.late.deduction
        )
        flag = "UPDATE submitted_notebook SET flagged = ? OR (coalesce(flagged, 0) AND NOT ?) WHERE id = ?"
        db.execute(flag, [bool(grade.questions), was_flagged, own])
        marks: Marks = {}
        box_of = {task: box for box, task in self.boxes.items()}
        for part in grade.tasks:
            name, auto = part.task.name, None if part.result.state == "manual" else part.result.points
            comment = part.comment.strip() if name in box_of else ""
            marks[name] = mark = Entered(part.given, part.extra, comment) if part.is_settled else Entered()
            _upsert(
                db,
                "grade",
                {"cell_id": self.graded[name], "notebook_id": own},
                auto_score=0.0 if part.counts == "dropped" else auto,
                manual_score=mark.points,
                extra_credit=mark.extra or None,
                needs_manual_grade=auto is None and mark.points is None and part.counts != "dropped",
            )
        for box, name in self.boxes.items():
            text = marks[name].comment if name in marks and box_of[name] == box else ""
            _upsert(db, "comment", {"cell_id": box, "notebook_id": own}, manual_comment=text or None)
        return {name: mark for name, mark in marks.items() if mark != Entered()}


def _upsert(db: sqlite3.Connection, table: str, keys: dict[str, Any], **values: Any) -> str:
    """Returns the row's id, and leaves a row alone that is right already."""
    where = " AND ".join(f"{column} = ?" for column in keys)
    found = db.execute(
        f"SELECT {', '.join(['id', *values])} FROM {table} WHERE {where}", [*keys.values()]
    ).fetchone()
    row = {"id": found[0] if found else uuid.uuid4().hex} | keys | values
    if not found:
        db.execute(
            f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", [*row.values()]
        )
    elif found[1:] != (*values.values(),):
        changes = ", ".join(f"{column} = ?" for column in values)
        db.execute(f"UPDATE {table} SET {changes} WHERE id = ?", [*values.values(), row["id"]])
    return str(row["id"])


def _cell(
    db: sqlite3.Connection, notebook: str, cell: SheetCell, kind: str, table: str, **values: Any
) -> str:
    cell_id = _upsert(db, "base_cell", {"name": cell.grade_id, "notebook_id": notebook, "type": kind})
    return _upsert(db, table, {"id": cell_id}, **values)


def _graded_cell(db: sqlite3.Connection, notebook: str, cell: SheetCell) -> str:
    kind, table = ("TaskCell", "task_cells") if cell.metadata.get("task") else ("GradeCell", "grade_cells")
    cell_type = "code" if cell.kind == "code" else "markdown"
    return _cell(db, notebook, cell, kind, table, max_score=cell.metadata["points"], cell_type=cell_type)


def _drop_other_cells(db: sqlite3.Connection, current: set[str]) -> None:
    for (cell,) in db.execute("SELECT id FROM base_cell").fetchall():
        if cell not in current:
            for table in ("grade", "comment"):
                db.execute(f"DELETE FROM {table} WHERE cell_id = ?", [cell])
            for table in ("grade_cells", "task_cells", "solution_cells", "base_cell"):
                db.execute(f"DELETE FROM {table} WHERE id = ?", [cell])


def _drop_student(db: sqlite3.Connection, student: str) -> None:
    for rows in (
        f"grade WHERE notebook_id IN ({OWN_NOTEBOOKS})",
        f"comment WHERE notebook_id IN ({OWN_NOTEBOOKS})",
        f"submitted_notebook WHERE id IN ({OWN_NOTEBOOKS})",
        "submitted_assignment WHERE student_id = ?1",
        "student WHERE id = ?1",
        "course_shown WHERE student = ?1",
    ):
        db.execute(f"DELETE FROM {rows}", [student])
