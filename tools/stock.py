"""Reads what stock nbgrader gave."""

import sqlite3
from contextlib import closing
from pathlib import Path

SCORES = """
    SELECT student_id, base_cell.name, auto_score FROM grade
    JOIN base_cell ON base_cell.id = cell_id
    JOIN submitted_notebook ON submitted_notebook.id = grade.notebook_id
    JOIN submitted_assignment ON submitted_assignment.id = submitted_notebook.assignment_id
    JOIN assignment ON assignment.id = submitted_assignment.assignment_id WHERE assignment.name = ?
"""


def stock_scores(course: Path, sheet: str) -> dict[tuple[str, str], float]:
    """By student and grade_id."""
    with closing(sqlite3.connect(course / "gradebook.db")) as db:
        return {(student, task): score for student, task, score in db.execute(SCORES, [sheet])}
