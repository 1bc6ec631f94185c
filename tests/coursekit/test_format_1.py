"""What the release of format 1 writes, with its own code, opens whole and keeps its rule of credit."""

import sqlite3
from contextlib import closing

import pytest

from coursekit.course.folder import load_course
from coursekit.sheets.credit import SENTENCES
from coursekit.sheets.release import is_stale
from tests.coursekit.grading import Results, assert_refused, built_on_task_1, grade, run, save, solved
from tests.coursekit.lms.made_up_lms import WORKSHEET, as_csv, read_csv, row, tiny_course, work
from tests.coursekit.releases import FORMAT_1, release_of
from tests.coursekit.test_tutor import CASES, SWAPPED, UNTOUCHED

COHORT = {
    "swapped": built_on_task_1(count_outcomes=SWAPPED),
    "untouched": built_on_task_1(count_outcomes=UNTOUCHED),
    "slip": CASES["squeezed"][0],
    "marked": CASES["tp_top_left"][0],
    "confirmed": solved(accuracy="def acuracy(y_true, y_pred):\n    return 1"),
}


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """Runs the released `course` command."""
    return release_of(FORMAT_1, tmp_path_factory.mktemp("release"))


@pytest.fixture
def course(released, tmp_path):
    released(tmp_path, "init", "kurs")
    course = tmp_path / "kurs"
    for name, notebook in COHORT.items():
        save(course / f"in/{name}/blatt1.ipynb", notebook)
    released(course, "grade", "blatt1", "in", "--out=out")
    with closing(sqlite3.connect(course / "out/gradebook.db")) as db, db:
        db.execute(
            "UPDATE grade SET manual_score = 2.5 WHERE auto_score = 0 "
            "AND cell_id IN (SELECT id FROM base_cell WHERE name = 'matrix_from_metrics')"
        )
    released(course, "grade", "blatt1", "in", "--out=out", "--confirm=confirmed")
    return course


def points(results):
    return {student: float(row["points"]) for student, row in results.rows.items()}


def choose_tutor(course):
    settings = course / "_config.yml"
    settings.write_text(settings.read_text().replace("course:\n", "course:\n  credit: tutor\n", 1))


def test_an_update_moves_no_grade_until_the_lecturer_asks(course):
    before = Results(course / "out").rows
    assert (before["swapped"]["points"], before["marked"]["points"]) == ("11", "18.5")
    assert not any(is_stale(load_course(course), name) for name in load_course(course).sheets)
    results = grade(course)
    assert results.rows == before
    assert SENTENCES["all-or-nothing"] in results.feedback("swapped")
    assert "baut auf „Aufgabe 1" in results.feedback("untouched", "recall")

    choose_tutor(course)
    (course / "out/.course/index.json").unlink()
    results = grade(course)
    assert results.rows == before
    assert "--credit tutor regrades" in results.printed

    # The released answers.toml states no credit, so each of its mistakes earns half.
    by_a_tutor = {"swapped": 19, "untouched": 18, "slip": 19, "marked": 18.5, "confirmed": 19.5}
    assert points(grade(course, {}, "--credit=tutor")) == by_a_tutor
    assert points(grade(course)) == by_a_tutor


def test_a_record_that_cannot_be_graded_again_opens_whole(course):
    before = Results(course / "out")
    named = before.feedback("swapped", "count_outcomes")
    results = grade(course, {"late": solved()}, source="late")
    assert points(results) == points(before) | {"late": 20}
    assert results.feedback("swapped", "count_outcomes").replace(" ", "") == named.replace(" ", "")
    assert "holds no answer" not in results.rows["confirmed"]["note"]


def test_the_released_sheets_state_the_rule_that_is_chosen(released, tmp_path):
    released(tmp_path, "init", ".")
    choose_tutor(tmp_path)
    (tmp_path / "solutions/blatt2/answers.toml").unlink()
    assert run(tmp_path, "release").returncode == 0
    for name, credit in (("blatt1", "tutor"), ("blatt2", "all-or-nothing")):
        assert SENTENCES[credit] in load_course(tmp_path).exercise(name).read_text()
    wrong = {"a": solved("blatt2", macro_f1="def macro_f1(cm):\n    return 100 * macro_precision(cm)")}
    assert points(grade(tmp_path, wrong, sheet="blatt2")) == {"a": 18}
    assert_refused(
        run(tmp_path, "grade", "blatt2", "in", "--out=out", "--credit=tutor"), "needs solutions/blatt2"
    )
    assert "blatt1: ok" in run(tmp_path, "check", "blatt1").stdout


def test_its_worksheet_gives_the_admission_list_groups_and_absentees(released, tmp_path):
    (tiny_course(tmp_path, "blatt1") / "_config.yml").write_text("title: Kurs")
    save(tmp_path / "in/A_1_assignsubmission_file/b.ipynb", work("blatt1"))
    rows = [WORKSHEET, *(row(11 + i, f"Person {i}", f"0{i + 1}", group=g) for i, g in enumerate("AAB"))]
    save(tmp_path / "w.csv", as_csv(cells.values() for cells in rows))
    released(tmp_path, "grade", "blatt1", "in", "--out=out", "--worksheet=w.csv")
    run(tmp_path, "total", "out", "--out=list.csv", check=True)
    listed = {cells["id"]: cells["points"] for cells in read_csv(tmp_path / "list.csv")}
    assert listed == {"01": "10", "02": "10", "03": "0"}
