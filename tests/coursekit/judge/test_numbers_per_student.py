"""The recipe of docs/writing-sheets.md for data that are drawn from the matriculation number."""

import pytest

from coursekit.course.folder import load_course
from coursekit.sheets.release import release
from tests.coursekit.grading import code, grade, graded
from tests.coursekit.own_sheet import own_course, solution
from tools.cohort import filled_in

CELLS = [
    code("import numpy as np"),
    solution("number", "matrikelnummer = None", "matrikelnummer = 1234567"),
    code("data = np.random.default_rng(matrikelnummer).random(25)", grade_id="data", locked=True),
    solution("a", "middle = None", "middle = np.median(data)"),
    graded("middle", "assert abs(middle - np.median(data)) < 0.001", 4),
]
TABLE = """[middle]
value = "middle"
model = "middle = np.median(data)"

[[middle.wrong]]
name = "mean"
says = "Das ist der Mittelwert."
why = "Gefragt ist der Median."
edits = [{ median = "mean" }]
"""
CASES = {"right": ("np.sort(data)[12]", "4"), "known": ("data.sum() / 25", "2"), "typed": ("0.123", "0")}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    release(own_course(root := tmp_path_factory.mktemp("course"), CELLS, TABLE))
    cohort = {
        name: filled_in(load_course(root), "own", {"number": "matrikelnummer = 42", "a": f"middle = {way}"})
        for name, (way, _) in CASES.items()
    }
    return grade(root, cohort, "--credit=tutor", sheet="own")


@pytest.mark.parametrize("name", CASES)
def test_an_answer_is_judged_on_the_students_own_data(results, name):
    assert (results.rows[name]["status"], results.rows[name]["points"]) == ("ok", CASES[name][1])
