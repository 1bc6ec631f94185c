"""Stock nbgrader works on the sheets, gives the same scores, and reads what `course grade` writes."""

import csv
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from coursekit.course.folder import load_course
from coursekit.exports.gradebook import SCHEMA
from coursekit.sheets.sheet import load_sheet
from tests.coursekit.grading import ROOT, grade, make_course, solved
from tools.cohort import filled_in
from tools.stock import stock_scores

BIN = Path(sys.executable).parent


def nbgrader(folder, *arguments):
    environment = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(
        [BIN / "nbgrader", *arguments], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


def query(path, statement, *parameters):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(statement, parameters).fetchall()


def tidy_cohort(name):
    """The model solution, the blank sheet, and two mixes of wrong answers and other right styles."""
    course = load_course(ROOT)
    tasks = load_sheet(course, name).tasks
    picks = {
        "even": [
            task.answers.right_answers[0] if n % 2 else task.answers.wrong_answers[0]
            for n, task in enumerate(tasks)
        ],
        "odd": [
            task.answers.wrong_answers[1] if n % 2 else task.answers.right_answers[1]
            for n, task in enumerate(tasks)
        ],
    }
    cohort = {"model": solved(name), "blank": filled_in(course, name, {})}
    for student, answers in picks.items():
        cohort[student] = solved(name, **{task.name: a.code for task, a in zip(tasks, answers, strict=True)})
    return {f"{student}/{name}/{name}.ipynb": notebook for student, notebook in cohort.items()}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = make_course(tmp_path_factory.mktemp("course"), 5)
    nbgrader(course, "generate_assignment", "blatt*", "--force")
    return course


@pytest.mark.parametrize("name", load_course(ROOT).sheets)
def test_every_score_equals_stock_nbgraders(course, name):
    results = grade(course, tidy_cohort(name), sheet=name, source=f"in-{name}", out=name)
    nbgrader(course, "autograde", name, f"--CourseDirectory.submitted_directory=in-{name}")
    stock = stock_scores(course, name)
    ours = {
        (student, task): score for student in results.rows for task, score in results.scores(student).items()
    }
    assert ours == stock
    assert results.lost("model") == set()
    assert results.rows["blank"]["points"] == "0"
    assert results.rows["model"]["status"] == results.rows["blank"]["status"] == "ok"
    assert "nbgrader" not in " ".join(row["note"] for row in results.rows.values())


def test_the_release_is_what_nbgrader_generates(course):
    ours = load_course(ROOT)
    for name in {*ours.sheets} - {*ours.practice}:  # a practice sheet's tests gain a line for the verdict
        assert load_course(course).exercise(name).read_bytes() == ours.exercise(name).read_bytes()


def test_the_shipped_schema_is_nbgraders(course, tmp_path):
    def layout(path):
        tables = {
            "".join(sql.split()) for (sql,) in query(path, "SELECT sql FROM sqlite_master WHERE sql NOT NULL")
        }
        return tables, query(path, "SELECT * FROM alembic_version")

    with closing(sqlite3.connect(tmp_path / "ours.db")) as db:
        db.executescript(SCHEMA.read_text())
    assert layout(tmp_path / "ours.db") == layout(course / "gradebook.db")


def test_stock_commands_read_the_results(course):
    out = grade(course, {"anna": solved(), "ben": solved(recall="pass"), "broken": b"{"}).out
    nbgrader(out, "export", "--to", "export.csv")
    nbgrader(out, "generate_feedback", "blatt1")
    with (out / "export.csv").open() as table:
        assert [row["student_id"] for row in csv.DictReader(table) if row["score"] == "20.0"] == ["anna"]
    assert "broken" not in (out / "export.csv").read_text()
    assert (out / "feedback/ben/blatt1/blatt1.html").is_file()
