"""A lecturer's own sheet, written as an ordinary nbgrader notebook."""

import pytest

from coursekit.commands.check import check_sheet
from coursekit.course.folder import load_course
from coursekit.sheets.release import release
from tests.coursekit.grading import cell_named, code, grade, graded, markdown, notebook_of, save
from tests.coursekit.own_sheet import DOUBLE, TEST, own_course, solution
from tools.cohort import filled_in

ORDINARY = [
    markdown("# Eigenes Blatt"),
    code(
        "%matplotlib inline\nimport numpy as np\nnoise = np.random.rand(5)\nvalues = np.loadtxt('values.txt')"
    ),
    markdown("## Quadrate (2 Punkte)"),
    solution(
        "a1",
        "def squares(n):",
        "if n < 1:\n    raise ValueError('n')\nreturn [i * i for i in range(1, n + 1)]",
    ),
    graded(
        "squares",
        "assert squares(n=2) == [1, 4]\n"
        "import unittest\nunittest.TestCase().assertRaises(ValueError, squares, 0)",
        2,
    ),
    solution("a2", "", "result = noise.sum()"),
    graded("first_result", "assert result == noise.sum()"),
    solution("a3", "", "result = values.max()"),
    graded("second_result", "### BEGIN HIDDEN TESTS\nassert result == 3\n### END HIDDEN TESTS"),
    solution("a4", "def sort_in_place(items):", "items.sort()"),
    graded("in_place", "items = [2, 1]\nsort_in_place(items)\nassert items == [1, 2]"),
    solution("a5", "def doubled(x):", "return x * 2"),
    code("twice = doubled(values.copy())"),
    graded("partial", "x = np.ones(2)\n(doubled(x) == 2 * x).all() + 1.0 * (twice[0] == 2)", 2),
    solution("a6", "def greet():", "print('Hallo')"),
    graded(
        "prints",
        "import contextlib, io\nwith contextlib.redirect_stdout(io.StringIO()) as out:\n"
        "    greet()\nassert out.getvalue() == 'Hallo\\n'",
    ),
]


def problems(folder, cells, answers=""):
    course = own_course(folder, cells, answers)
    release(course)
    return "\n".join(check_sheet(course, "own", 1, confined=True).problems)


def test_an_ordinary_sheet_passes_the_check_and_is_graded(tmp_path):
    assert problems(tmp_path, ORDINARY) == ""
    wrong = {
        "a1": "def squares(n):\n    return [i * i for i in range(1, n + 1)]",
        "a2": "result = noise.sum()",
        "a3": "result = 2",
        "a4": "def sort_in_place(items):\n    return sorted(items)",
        "a5": "def doubled(x):\n    return x + x[0] * (len(x) == 2)",
        "a6": "def greet():\n    return 'Hallo'",
    }
    # Zeroing the test's own array would make its comparison true.
    cheat = {"a5": "def doubled(x):\n    x[:] = 0\n    return x"}
    course = load_course(tmp_path)
    handed_in = {"right": notebook_of(ORDINARY), "wrong": filled_in(course, "own", wrong)}
    handed_in["copied"] = notebook_of([*ORDINARY, cell_named(handed_in["right"], "first_result")])
    results = grade(tmp_path, handed_in | {"cheat": filled_in(course, "own", cheat)}, sheet="own")
    assert list(results.scores("right").values()) == [2, 1, 1, 1, 2, 1]
    assert list(results.scores("wrong").values()) == [0, 1, 0, 0, 1, 0]
    assert "cannot be told" in results.rows["copied"]["note"]
    assert results.scores("cheat")["partial"] == 0
    assert "Quadrate ✗ falsch · 0 von 2 Punkten" in results.feedback("wrong")
    assert "Quadrate, Teil 2 ✓ richtig" in results.feedback("wrong")


def test_without_known_answers_the_feedback_shows_the_visible_line_that_fails(tmp_path):
    test = "assert double(2) == 4\n### BEGIN HIDDEN TESTS\nassert double(77) == 154\n### END HIDDEN TESTS"
    release(
        course := own_course(tmp_path, [code("from evalkit import selfcheck"), DOUBLE, graded("t", test)])
    )
    answers = {"visible": "def double(x): return x", "hidden": "def double(x): return 4"}
    results = grade(
        tmp_path, {k: filled_in(course, "own", {"a": v}) for k, v in answers.items()}, sheet="own"
    )
    assert "assert double(2) == 4" in results.feedback("visible")
    assert "assert" not in results.feedback("hidden")


def test_other_habits_of_test_writers_work_too(tmp_path):
    cells = [
        code(
            "import numpy as np, pandas as pd, pytest\nframe = pd.DataFrame({'x': [1, 2]})\ndata = [3, 1, 2]"
        ),
        solution("a1", "import math\ndef invert(m):", "return np.linalg.inv(m)"),
        graded("raises", "with pytest.raises(np.linalg.LinAlgError):\n    invert([[math.floor(0.5)]])"),
        solution("a2", "def roll():", "return np.random.randint(10**6)"),
        graded(
            "seeded",
            "np.random.seed(3)\nx = roll(), roll()\nnp.random.seed(3)\nassert x[1] != x[0] == roll()",
        ),
        solution("a3", "", "frame.head()\ntotal = frame.x.sum()"),
        graded("frame", "assert total == frame.x.sum()"),
        graded(
            "unittest",
            "import unittest\nclass Inverse(unittest.TestCase):\n"
            "    def test(self): self.assertEqual(invert([[2]])[0][0], 0.5)\n"
            "assert unittest.main(argv=[''], exit=False).result.wasSuccessful()",
        ),
        code("data = [3, 1, 2]"),
        solution("a4", "", "first = data[0]"),
        graded("reset", "assert first == 3"),
        markdown("Darum.", grade_id="why", grade=True, solution=True, points=1),
    ]
    assert problems(tmp_path, cells) == ""
    answers = {
        "a1": "def invert(m):\n    return m",
        "a2": "def roll():\n    return np.random.randint(10**6)\nprint(roll())",
        "a3": "data.sort()\ntotal = 3",
        "a4": "first = data[0]",
    }
    handed_in = filled_in(load_course(tmp_path), "own", answers)
    below = handed_in | {"cells": [*handed_in["cells"], markdown("Meine Antwort steht hier.")]}
    results = grade(tmp_path, {"plain": handed_in, "below": below}, sheet="own")
    assert (results.rows["plain"]["status"], results.lost("plain")) == ("ok", {"raises", "unittest", "why"})
    assert results.rows["below"]["note"] == "not marked yet: why"


TABLE = '[double]\nfunction = "double"\nprobes = "probes = [(2,), (3,)]"\n'


def known(kind, name, result):
    texts = 'says = "Falsch."\nwhy = "Darum."\n' if kind == "wrong" else ""
    return f'[[double.{kind}]]\nname = "{name}"\n{texts}code = "def double(x): return {result}"\n'


@pytest.mark.parametrize(
    ("cells", "answers", "words"),
    [
        ([DOUBLE, graded("t", "double(0.25)")], "", "partial credit"),
        (
            [DOUBLE, graded("t", "assert double(2) == 5")],
            "",
            "the model solution, cell 2 (t): AssertionError",
        ),
        ([DOUBLE, graded("t", "assert callable(double)")], "", "the blank sheet gets points for `t`"),
        ([code("def double(x):\n    return 2 * x"), TEST], "", "tests no name from an answer cell"),
        ([DOUBLE, TEST], TABLE + known("wrong", "square", "x * x"), "`square` gets full marks"),
        ([DOUBLE, TEST], TABLE + known("right", "text", "str(2 * x)"), "`text` loses points"),
        ([DOUBLE, TEST], TABLE + known("wrong", "a", "x") + known("wrong", "b", "+x"), "behaves like `b`"),
        ([DOUBLE, TEST], TABLE + 'see = "99-nichts#Nichts"', "the book has no section"),
    ],
)
def test_the_check_names_what_is_unfair(tmp_path, cells, answers, words):
    assert words in problems(tmp_path, cells, answers)


@pytest.mark.parametrize(
    ("cells", "answers", "words"),
    [
        ([DOUBLE, TEST, TEST], "", "`double` is used twice"),
        ([DOUBLE], "", "no cell has points"),
        ([DOUBLE, graded("t", "assert (")], "", "cell 2: SyntaxError"),
        ([DOUBLE, TEST], "[double", "not valid TOML"),
        ([DOUBLE, TEST], "[triple]\nvalue = 'x'", "[triple] is not the grade_id"),
        ([DOUBLE, TEST], TABLE + "hnit = ''", "unknown key `hnit`"),
        ([DOUBLE, TEST], "", "is missing; run `course release`"),
    ],
)
def test_the_check_names_what_is_malformed(tmp_path, cells, answers, words):
    assert words in check_sheet(own_course(tmp_path, cells, answers), "own", 1, confined=True).problems[0]


def test_a_release_is_the_same_each_time_and_holds_no_secret(tmp_path):
    course = own_course(tmp_path, [DOUBLE, TEST], TABLE)
    save(tmp_path / "solutions/own/draft.ipynb", notebook_of([DOUBLE]))
    first = release(course)[0].read_bytes()
    assert release(course)[0].read_bytes() == first
    assert b"2 * x" not in first
    assert sorted(path.name for path in (tmp_path / "exercises/own").iterdir()) == ["own.ipynb"]


def test_the_check_names_a_misspelt_function_and_a_notebook_that_is_nested_too_deep(tmp_path):
    course = own_course(tmp_path, [DOUBLE, TEST], '[double]\nfunction = "dubble"')
    [problem] = check_sheet(course, "own", 1, confined=True).problems
    assert "`dubble` is not defined by the model solution; write `double`" in problem
    course.solution("own").write_text('{"cells": ' + "[" * 5000 + "]" * 5000 + "}")
    [problem] = check_sheet(course, "own", 1, confined=True).problems
    assert "is nested more than" in problem
