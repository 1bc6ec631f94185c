"""Which tests the sheet's text proves safe for the judge."""

import pytest

from coursekit.course.folder import load_course
from coursekit.sheets.boundary import inside_tests
from coursekit.sheets.sheet import load_sheet
from tests.coursekit.grading import ROOT, code, graded
from tests.coursekit.own_sheet import own_course, solution

GIVEN = """import numpy as np, math, os
from numpy.testing import assert_allclose
from unittest.mock import patch
RATE, calls = 2, []
def close(a, b):
    return math.isclose(a, b)
def without_mean():
    return patch("numpy.mean")"""


def reason(folder, test, before="pass"):
    answer = solution("a", "def f(x):", "return x * RATE")
    cells = [code(GIVEN), answer, graded("before", before), graded("t", test)]
    sheet = load_sheet(own_course(folder, cells), "own")
    return inside_tests(sheet).get(sheet.tasks[-1].step, "")


@pytest.mark.parametrize("name", load_course(ROOT).sheets)
def test_our_own_sheets_keep_their_separate_verdict(name):
    sheet = load_sheet(load_course(ROOT), name)
    assert not sheet.policy.follows_nbgrader
    assert inside_tests(sheet) == {}


@pytest.mark.parametrize(
    "test",
    [
        "assert f(1) == RATE and f(0) is not None",
        "assert_allclose(f(np.random.default_rng(1).random(3)).shape, (3,))",
        "for x in range(3):\n    assert close(f(x), 2 * x), f'{x}'",
        "import pytest\nwith pytest.raises(TypeError):\n    f(None)",
        "from sklearn.metrics import f1_score\nassert f(0) == f1_score([1], [0])",
        "assert next(x for x in range(9) if f(x) > 4) == 3",
    ],
)
def test_what_only_computes_stays_outside(tmp_path, test):
    assert reason(tmp_path, test) == ""


@pytest.mark.parametrize(
    ("test", "words"),
    [
        ("with patch('numpy.mean'):\n    f(1)", "unittest.mock.patch"),
        ("with without_mean():\n    f(1)", "unittest.mock.patch"),
        ("np.mean = None\nf(1)", "sets `np.mean`"),
        ("library = np\nf(1)", "uses `numpy`"),
        ("setattr(math, 'pi', 3)\nf(1)", "setattr"),
        ("import a_library_of_hers\na_library_of_hers.check(f)", "a_library_of_hers.check"),
        ("from helpers import *\ncheck(f)", "uses `check`"),
        ("np.random.seed(1)\nf(1)", "numpy.random.seed"),
        ("RATE = 3\nf(1)", "sets `RATE`"),
        ("calls.append(1)\nf(1)", "sets `calls`"),
        ("sum = None\nf(1)", "sets `sum`"),
        ("f(1)\nassert not calls", "become of `calls`"),
        ("assert 'mean' not in f.__code__.co_names", "__code__"),
        ("x = [1]\nassert f(x) is not x", "identity"),
        ("x = np.ones(1)\nassert f(x).base is None", ".base"),
        ("f(1)\nassert not os.path.exists('a')", "os.path.exists"),
        ("assert 'f' in globals() and f", "globals"),
        ("%%capture\nf(1)", "IPython"),
        ("assert RATE + 1", "become of"),
        ("print('ok')", "no name from an answer cell"),
    ],
)
def test_anything_else_runs_inside(tmp_path, test, words):
    assert words in reason(tmp_path, test)


def test_so_does_a_test_that_builds_on_such_a_one(tmp_path):
    before = "with patch('numpy.mean'):\n    result = f(1)"
    assert "`before`, on which it builds" in reason(tmp_path, "assert result == 2", before)
    assert reason(tmp_path, "assert f(1) == 2", before) == ""


def test_and_one_whose_answer_comes_from_a_library_with_objects_of_its_own(tmp_path):
    given = code("import pandas as pd\ntable = pd.DataFrame({'a': [1]})")
    cells = [given, solution("a", "", "found = list(table.a)\nn = 1"), graded("t", "assert [*found] == [1]")]
    sheet = load_sheet(own_course(tmp_path, [*cells, graded("u", "assert n == 1")]), "own")
    assert [*inside_tests(sheet).values()] == ["an answer may be an object of `pandas`"]
