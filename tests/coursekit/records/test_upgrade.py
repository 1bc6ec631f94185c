"""A new grader alone moves no grade. The earlier releases grade a made-up answer with their own code."""

import shutil

import pytest

from coursekit.sheets.release import release
from tests.coursekit.grading import Results, grade, graded, save
from tests.coursekit.own_sheet import DOUBLE, own_course
from tests.coursekit.releases import FORMAT_1, FORMAT_3, release_of
from tools.cohort import filled_in

TABLE = """[double]
function = "double"
probes = "probes = [(3,), (5,), (8,)]"

[[double.wrong]]
name = "square"
says = "Das ist das Quadrat."
why = "Verlangt ist das Doppelte."
code = "def double(x): return x * x"
"""
# The earlier releases give it 0 without asking.
BREAKS_OFF = "def double(x):\n    return x.verdoppelt()"


@pytest.fixture(scope="module", params=[FORMAT_1, FORMAT_3])
def written(request, tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    course = own_course(root, [DOUBLE, graded("double", "assert double(3) == 6", 4)], TABLE)
    (root / "_config.yml").write_text("title: Kurs")  # format 1 knows no `credit`
    release(course)
    save(root / "in/anna/own.ipynb", filled_in(course, "own", {"a": BREAKS_OFF}))
    release_of(request.param, tmp_path_factory.mktemp("release"))(root, "grade", "own", "in", "--out=out")
    assert Results(root / "out").rows["anna"]["status"] == "ok"
    return root


@pytest.fixture
def root(written, tmp_path):
    return shutil.copytree(written, tmp_path / "course")


def test_stored_points_stand_until_the_lecturer_asks_for_a_regrade(root):
    for _ in range(2):
        results = grade(root, sheet="own")
        assert results.rows["anna"]["status"] == "ok"
        assert "0 graded now, 1 unchanged" in results.printed
    assert grade(root, {}, "--regrade", sheet="own").rows["anna"]["status"] == "review"


def test_a_sheet_that_has_changed_since_is_graded_anew(root):
    (root / "solutions/own/answers.toml").write_text(TABLE.replace("(8,)", "(9,)"))
    assert grade(root, sheet="own").rows["anna"]["status"] == "review"
