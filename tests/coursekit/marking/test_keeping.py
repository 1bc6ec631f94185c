"""Each question is asked once: keeping a mark, and accepting all proposals. All answers are made up."""

import shutil

import pytest

from coursekit.course.folder import load_course
from coursekit.sheets.release import release
from tests.coursekit.grading import grade, graded
from tests.coursekit.marking.cohort import Marker
from tests.coursekit.own_sheet import own_course, solution
from tools.cohort import filled_in

TEST = "assert total([1, 2]) == 3\n### BEGIN HIDDEN TESTS\nassert total([5, 6]) == 11\n### END HIDDEN TESTS"
CELLS = [solution("a", "def total(items):", "return sum(items)"), graded("total", TEST, 4)]
TABLE = '[total]\nfunction = "total"\nprobes = "probes = [([2, 5],), ([3, 4, 9],), ([8, 2, 6, 7],)]"\n'
PRODUCT = "def total(items):\n    import math\n    return math.prod(items)"
SAME = "def total(zahlen):\n    import numpy\n    return int(numpy.prod(zahlen))  # von Berta"
CRASH = "def total(items):\n    return items.gesamt()"
OTHER = "def total(items):\n    return int(str(items[-1]) * 2)"
PAGE, COMMENT = "/own/task/total", "Das ist das Produkt."


def hand_in(root, answers, out="own", credit="tutor"):
    course = load_course(root)
    cohort = {name: filled_in(course, "own", {"a": code}) for name, code in answers.items()}
    return grade(root, cohort, f"--credit={credit}", "--jobs=1", sheet="own", source=f"in-{out}", out=out)


def outcome(results, name):
    return results.rows[name]["status"], results.rows[name]["points"]


@pytest.fixture(scope="module")
def graded_course(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    release(own_course(root, CELLS, TABLE))
    hand_in(root, {"Anton": PRODUCT, "Berta": SAME, "Carla": CRASH, "Dieter": OTHER})
    return root


@pytest.fixture
def root(graded_course, tmp_path):
    return shutil.copytree(graded_course, tmp_path / "course")


@pytest.fixture
def kept_file(root):
    return root / "solutions/own/kept-marks.json"


@pytest.fixture
def marker(root):
    return Marker(root, "own").open(PAGE)


def test_a_kept_mark_goes_to_the_group_to_late_work_and_to_the_next_cohort(root, marker, kept_file):
    assert all(name in marker.text(".answer") for name in ("Anton", "Berta"))
    assert all(what in marker.text(".groups") for what in ("Gives 10", "Gives 55", "AttributeError"))
    marker.press("Save and keep", points="1", comment=COMMENT)
    late = hand_in(root, {"Emma": PRODUCT + "  # spät"})
    assert [outcome(late, name) for name in ("Anton", "Berta", "Emma")] == [("ok", "1")] * 3
    shutil.rmtree(root / "own")
    next_year = hand_in(root, {"Frieda": SAME, "Gustav": OTHER}, out="next")
    assert [outcome(next_year, name) for name in ("Frieda", "Gustav")] == [("ok", "1"), ("review", "2")]
    assert COMMENT in next_year.feedback("Frieda")
    assert outcome(hand_in(root, {"Hanna": SAME}, "strict", "all-or-nothing"), "Hanna") == ("ok", "0")

    assert not any(word in kept_file.read_text() for word in ("Anton", "Berta", "prod(", "zahlen"))
    release(load_course(root))
    assert not list((root / "exercises").rglob(kept_file.name))


def test_other_probes_ask_again(root, marker):
    marker.press("Save and keep", points="1")
    (root / "solutions/own/answers.toml").write_text(TABLE.replace("[2, 5]", "[2, 6]"))
    assert outcome(hand_in(root, {"Frieda": SAME}, out="next"), "Frieda") == ("review", "2")


def test_undoing_forgets_the_mark(marker, kept_file):
    marker.press("Save and keep", points="1")
    assert kept_file.exists()
    marker.press("Undo")
    assert not kept_file.exists()
    assert outcome(marker.outputs(), "Anton") == ("review", "2")


def test_a_comment_with_a_students_name_or_a_part_of_the_group_is_not_kept(marker, kept_file):
    assert "leave out the name Berta" in marker.press("Save and keep", comment="Wie bei berta.").text()
    one = [marker.open(PAGE).ticket("Anton")]
    assert "tick every answer" in marker.press("Save and keep", person=one).text()
    assert not kept_file.exists()


def test_a_group_that_only_crashes_cannot_be_kept(marker, kept_file):
    crashing = next(
        g for g in marker.desk.folders["own"].open_groups() if g.first.standing.student == "Carla"
    )
    assert not marker.open(f"{PAGE}?group={crashing.id}").page.select("#keep")
    assert "cannot be kept" in marker.press("Save", keep=crashing.roll).text()
    assert not kept_file.exists()


def test_all_proposals_are_accepted_in_one_step_after_their_count(root, marker):
    page = marker.open("/")
    page.press("Accept all 4 proposals")
    results = marker.outputs()
    assert {outcome(results, name) for name in results.rows} == {("ok", "2")}
    marker.press("Undo")
    marker.open("/")
    hand_in(root, {"Emma": OTHER})
    assert "Nothing was saved" in marker.press("Accept all 4 proposals").text("[role=alert]")
    assert "Accept all 5 proposals" in marker.text("main")
    assert outcome(marker.outputs(), "Anton") == ("review", "2")
