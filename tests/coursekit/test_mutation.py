"""`course check` shows which ordinary mistakes a sheet's tests let through."""

import re

import pytest

from coursekit.commands.check import check_sheet
from coursekit.sheets.release import release
from tests.coursekit.grading import code, graded
from tests.coursekit.own_sheet import own_course, solution

FLAG = "return [int(s >= t) for s in scores]"
COUNT = "i = 0\nwhile i < n:\n    i += 1\nreturn i"


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mutation")
    (folder / "lecturers.txt").touch()
    remove = f"import os\nif path == 'nie':\n    os.remove({str(folder / 'lecturers.txt')!r})\nreturn 1"
    cells = [
        code("import numpy as np\ndata = [3, 1, 2, 9]"),
        solution("a1", "def flag(scores, t):", FLAG),
        graded("boundary", "assert flag([0.1, 0.9], 0.5) == [0, 1]"),
        solution("a2", "def share(a, b):", "return a / (a + b) if a + b != 0 else 0.0"),
        graded("guard", "assert share(1, 3) == 0.25"),
        solution("a3", "def mark(scores, t):", FLAG),
        graded("first", "assert mark([0.1, 0.9], 0.5) == [0, 1]"),
        graded("second", "float(mark([0.5], 0.5) == [1])"),
        solution("a4", "", "mean = sum(data) / len(data)"),
        graded("loose", "assert 2 < mean < 6"),
        solution("a5", "def roll(n):", "return np.random.default_rng().integers(1, 7, n)"),
        graded("chance", "assert len(roll(5)) == 5"),
        solution("a6", "def count(n):", COUNT),
        graded("endless", "assert [count(n) for n in range(-1, 4)] == [0, 0, 1, 2, 3]"),
        solution("a7", "def half(x):\n    x = abs(x)\n    if True:", "    return x / 2"),
        graded("given", "assert [half(x) for x in range(12)] == [x / 2 for x in range(12)]"),
        solution("a8", "def tidy(path):", remove),
        graded("files", "assert tidy('x') == 1"),
    ]
    course = own_course(folder, cells)
    release(course)
    findings = check_sheet(course, "own", 1, confined=True)
    assert findings.problems == []
    assert (folder / "lecturers.txt").exists(), "a mutation must not reach the lecturer's files"
    return {line.split()[1]: line for line in findings.advice[:-1]}


def test_a_survivor_comes_with_its_line_and_an_input_that_shows_it(found):
    assert "line 3: `return [int(s > t) for s in scores]` for" in found["boundary"]
    call, wrong, right = re.search(
        r"(flag\(.*\)) gives (.*); the model solution gives (.*)", found["boundary"]
    ).groups()
    for sign, shown in ((">", wrong), (">=", right)):
        assert eval(call, {"flag": eval(f"lambda scores, t: [int(s {sign} t) for s in scores]")}) == eval(
            shown
        )
    assert "wrong answers" in found["guard"] and "share(0, 0)" in found["guard"]
    assert "mean gives 3; the model solution gives 3.75" in found["loose"]


def test_all_tests_of_an_answer_count_and_only_the_lines_that_students_write(found):
    assert not {"first", "second", "endless", "given"} & found.keys()


def test_without_evidence_nothing_is_called_wrong(found):
    assert "could not be shown to be wrong" in found["chance"]
    assert "the model" not in found["chance"]
