"""A course folder of stock nbgrader, as it is. benchmarks/other_courses.py holds these points to stock's."""

import sqlite3
import sys
from contextlib import closing

import pytest

from coursekit.commands.release import release
from coursekit.course.folder import load_course
from coursekit.errors import CourseError
from coursekit.sheets.leaks import find_leaks
from coursekit.sheets.release import is_stale
from tests.coursekit.grading import grade, save
from tools.styles.folder import AREA, hand_in_all, write_folder

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    write_folder(folder := tmp_path_factory.mktemp("nbgrader"))
    release(load_course(folder))
    return folder


@pytest.fixture(scope="module")
def results(root):
    hand_in_all(root, root / "exercises/ps1")
    return grade(root, None, "--jobs=1", sheet="ps1", source="submitted")


@pytest.mark.parametrize(
    ("student", "points", "note"),
    [
        ("right", [2, 0.5, 1, 1], ""),
        ("hidden", [0, 0.5, 1, 0], "essay: fails a test that the model solution fails too"),
        ("unlocks", [2, 0.5, 0, 1], ""),
        ("unimports", [0, 0, 0, 1], ""),
        ("half", [2, 0.5, 0, 0], "part2.ipynb was not handed in"),
        ("deletes", [2, 0.5, 1, 1], "rounded: its test cell is deleted"),
    ],
)
def test_each_student_has_stock_nbgraders_points(results, student, points, note):
    assert [results.scores(student)[task] for task in ("area", "rounded", "ring", "essay")] == points
    said = results.rows[student]["note"].removesuffix("not marked yet: drawing")
    assert said.startswith(note) if note else not said


def test_her_own_delimiters_keep_solutions_and_hidden_tests_secret(root, results):
    released = "".join(path.read_text() for path in root.glob("exercises/ps1/*.ipynb"))
    assert "math.pi" not in released
    for text in (released, *map(results.page, results.rows)):
        assert not any(secret in text for secret in ("area(17)", "SECRET", "GEHEIM"))
    save(root / "copy.txt", AREA.encode())
    assert find_leaks(load_course(root), [root / "copy.txt"]) == [
        "copy.txt holds the hidden test of ps1/area"
    ]


def test_a_release_with_a_header_and_a_folder_for_its_hidden_tests_is_up_to_date(root):
    assert not (root / "exercises/ps1/.expected").exists()
    assert not is_stale(load_course(root), "ps1")


def test_she_hears_of_a_setting_that_has_no_effect(results):
    assert "no effect here: LateSubmissionPlugin.penalty_method" in results.printed


def test_the_gradebook_has_the_tasks_of_all_notebooks(results):
    with closing(sqlite3.connect(results.out / "gradebook.db")) as db:
        assert db.execute("SELECT count(*), sum(auto_score) FROM grade").fetchone() == (6 * 7, 17.5)


def test_it_has_no_book_and_a_results_folder_is_no_course(root, results):
    for folder, with_book in ((root, True), (results.out, False)):
        with pytest.raises(CourseError, match="no course folder"):
            load_course(folder, with_book)
