"""Decisions that span several sheets' folders."""

import pytest

from coursekit.errors import CourseError
from coursekit.records.admission import Rule
from coursekit.records.decisions import Count, Excuse, Same
from tests.coursekit.lms.made_up_lms import row
from tests.coursekit.marking.cohort import Marker
from tests.coursekit.records.office import ERIKA, MAX, RIGHT, WRONG, Office

LISTED = f"{ERIKA} Erika Muster"


@pytest.fixture
def second(office):
    return Office(office.root, "zwei")


def decide(page, **form):
    """Send Erika's row of the admission list."""
    hidden = page.open("/admission?q=Erika").page.select("td form [type=hidden]")
    page.open("/admission", method="POST", data={field["name"]: field["value"] for field in hidden} | form)


@pytest.fixture
def admitted_by_hand(office, second):
    office.grade({ERIKA: WRONG})
    second.grade({"Erika Muster_21": WRONG}, sheet="zwei")
    assert office.admitted(second, admit=[ERIKA]) == {f"{LISTED} 0 yes"}


@pytest.mark.parametrize("word", ["by points", "refuse"])
@pytest.mark.parametrize(("choice", "verdict"), [("0", "yes"), ("1", "no")])
def test_taking_back_an_admission_on_one_sheet_is_a_question(
    admitted_by_hand, office, second, word, choice, verdict
):
    decide(Marker(office.root, "zwei"), word=word)
    assert office.admitted(second) == {f"{LISTED} 0 open"}
    page = Marker(office.root, "out", "zwei")
    page.open(f"/question/{page.desk.asks()[0].id}").press("Save", choice=choice)
    assert office.admitted(second) == {f"{LISTED} 0 {verdict}"}


def test_a_flag_left_in_the_command_overturns_no_later_decision(admitted_by_hand, office, second):
    office.admitted(second, admit=[ERIKA], excuse=[(ERIKA, "own")])
    office.decide(Excuse(office.key(ERIKA), excused=False))
    decide(Marker(office.root, "out", "zwei"), word="refuse")
    for flag in ({"admit": [ERIKA]}, {"excuse": [(ERIKA, "own")]}):
        with pytest.raises(CourseError, match="has decided otherwise about Erika Muster"):
            office.admitted(second, **flag)


def test_undoing_a_sick_note_leaves_nobody_behind(office, second):
    office.grade({MAX: RIGHT})
    second.grade({"Erika Muster_21": RIGHT, "Max Beispiel_22": RIGHT}, sheet="zwei")
    before, page = office.admitted(second), Marker(office.root, "out", "zwei")
    decide(page, excuse="own")
    assert office.admitted(second) != before
    page.desk.take_back()
    assert office.admitted(second) == before


def test_a_sheet_of_bonus_tasks_is_done_only_with_points(office, second):
    office.grade({ERIKA: RIGHT, MAX: None})
    office.decide(Count("why", "bonus"), Count("double", "bonus"))
    second.grade({"Erika Muster_21": RIGHT, "Max Beispiel_22": RIGHT}, sheet="zwei")
    assert office.admitted(second, rule=Rule(sheets=2)) == {
        f"{LISTED} 8 yes",
        "Max Beispiel_22 Max Beispiel 4 no",
    }


def test_a_group_of_any_name_keeps_its_possible_members_open(office, second):
    office.grade_moodle({"Die Füchse_5": RIGHT}, [])
    second.grade_moodle(
        {"Die Füchse_5": RIGHT}, [row(11, "Anna Alt", "111", group="Die Füchse")], sheet="zwei"
    )
    assert "111 Anna Alt 4 open" in office.admitted(second)


def test_who_is_who_is_asked_of_the_sheets_that_count(office, second):
    with (office.root / "_config.yml").open("a") as config:
        config.write("\ncourse:\n  practice: [own]\n")
    office.grade({"Anna Alt_11": RIGHT})
    second.grade({"Anna Neu_21": RIGHT}, sheet="zwei")
    assert Marker(office.root, "out", "zwei").desk.asks() == []


def test_namesakes_on_one_sheet_make_the_name_a_question_on_the_next(office, second):
    (roster := office.root / "liste.csv").write_text("Name,Matrikelnummer\nMax Muster,01\n")
    office.grade_moodle({"Max Muster_10": WRONG, "Max Muster_11": RIGHT}, [], roster=roster)
    second.grade_moodle({"Max Muster_20": RIGHT}, [], sheet="zwei", roster=roster)
    office.decide(Same("own:moodle:10", "own:list:1"))
    assert "Max Muster_11 Max Muster 4 open" in office.admitted(second)
    second.decide(Same("zwei:moodle:20", "own:moodle:11"))
    assert office.admitted(second) == {"01 Max Muster 0 no", "Max Muster_11 Max Muster 8 yes"}


def test_two_mails_of_one_student_put_no_other_sheet_in_question(office, second):
    (roster := office.root / "liste.csv").write_text("Name,Matrikelnummer\nMax Muster,01\n")
    office.grade_moodle({"Max Muster_10": RIGHT}, [], roster=roster)
    (office.root / "mail").mkdir()
    for name in ("Max Muster", "Muster_Max"):
        (office.root / f"mail/{name}.ipynb").write_text(office.notebook(RIGHT, sheet="zwei"))
    second.grade(source="mail", sheet="zwei")
    assert "01 Max Muster 4 open" in office.admitted(second)
