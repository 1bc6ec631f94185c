"""Values in a form that the test refuses. All answers are made up."""

import pytest

from coursekit.course.folder import load_course
from coursekit.sheets.release import release
from tests.coursekit.grading import code, grade, graded
from tests.coursekit.own_sheet import own_course, solution
from tools.cohort import filled_in

CELLS = [
    code("data = [1, 2, 4]\nother = [-0.333, 5]"),
    solution("m", "def mean(items):", "return sum(items) / len(items) if items else 0"),
    graded("mean", "assert [mean([1, 3]), mean([2, 7, 9]), mean([])] == [2, 6, 0]", 4),
    solution("g", "gap = None", "gap = 2 - mean(data)"),
    graded("gap", "assert abs(gap + 1 / 3) < 1e-6", 4),
    solution("c", "choice = None", "choice = 'B'"),
    graded("choice", "assert choice == 'B'", 4),
    solution("r", "def rare(n):", "return 3 / n**3"),
    graded("rare", "assert rare(50) == 2.4e-05", 4),
]
TABLE = """mean = {function = "mean", probes = "probes = [([4, 9],), ([1, 5, 6],), ([7, 8],)]"}
gap.value = "gap"
choice.value = "choice"
rare = {function = "rare", probes = "probes = [(2,), (5,), (7,)]"}
"""
UNGUARDED = "def mean(items):\n    return sum(items) / len(items)"
# The cells, and the task with its status and points.
CASES = {
    "negative_with_a_comma": ({"g": "gap = -0,333"}, "gap", "ok", 3),
    "other_sign_with_a_comma": ({"g": "gap = 0,333"}, "gap", "ok", 0),
    "rounded_after_a_harmless_slip": (
        {"m": UNGUARDED, "g": "gap = round(2 - mean(data), 3)"},
        "gap",
        "ok",
        3,
    ),
    "near_by_chance": ({"g": "gap = other[0]"}, "gap", "review", 2),
    "printed_and_near_by_chance": ({"g": "print(other[0])"}, "gap", "review", 2),
    "copied_numbers_miscounted": ({"g": "gap = 2 - (1 + 2 + 4) / 4"}, "gap", "review", 2),
    "right_choice_spelt_otherwise": ({"c": "choice = ' b'"}, "choice", "review", 2),
    "wrong_choice": ({"c": "choice = 'A'"}, "choice", "ok", 0),
    "zero_is_no_tiny_result": ({"r": "def rare(n):\n    return 0.0 + 3 / n**2"}, "rare", "ok", 2),
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    release(own_course(root := tmp_path_factory.mktemp("course"), CELLS, TABLE))
    cohort = {name: filled_in(load_course(root), "own", cells) for name, (cells, *_) in CASES.items()}
    return grade(root, cohort, "--credit=tutor", sheet="own")


@pytest.mark.parametrize("name", CASES)
def test_the_points_follow_what_was_meant(results, name):
    _, task, status, points = CASES[name]
    assert (results.rows[name]["status"], results.scores(name)[task]) == (status, points)
