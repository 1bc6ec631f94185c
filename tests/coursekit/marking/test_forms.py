"""Every form refuses to overwrite what changed behind it, and loses nothing that was typed."""

import io

import pytest

from coursekit.commands.purge import purge
from coursekit.course.folder import load_course
from tests.coursekit.marking.cohort import RIGHT, Marker, notebook

DUE = "2026-11-02T23:59"
WRITTEN = "/own/task/why"


@pytest.fixture
def tutor(root):
    return Marker(root, "own", marker="Max")


def steps(marker):
    return [step.id for folder in marker.desk.folders.values() for step in folder.results.steps()]


def value(marker, name):
    return marker.page.select_one(f"[name='{name}']")["value"]


def test_no_form_on_any_page_saves_once_it_is_outdated(root):
    lecturer = Marker(root, "own", "zwei")
    lecturer.person("Anna").press("Excuse from this sheet")
    pair = lecturer.open("/zwei/copying").follow("Clara Muster and").address
    question = lecturer.open("/").follow("Which file counts").address
    people = [lecturer.person(name).address for name in ("Emil", "Fritz")]
    before, routes = steps(lecturer), lecturer.client.application.url_map
    reached = set()
    for address in (
        "/",
        "/own/rules",
        "/own/people",
        "/history",
        "/admission",
        WRITTEN,
        pair,
        question,
        *people,
    ):
        for form in lecturer.open(address).page.select("form[method=post]")[:12]:
            assert form["autocomplete"] == "off"
            controls = form.select("input[name], button[name], textarea, select")
            data = {control["name"]: control.get("value", "") for control in controls} | {"shown": "earlier"}
            action = form.get("action", address)
            assert "Nothing was saved" in lecturer.open(action, method="POST", data=data).text("[role=alert]")
            reached.add(routes.bind("").match(action.partition("?")[0], "POST")[0])
    assert reached == {rule.endpoint for rule in routes.iter_rules() if "POST" in rule.methods}
    assert steps(lecturer) == before


def test_an_old_rules_page_erases_no_deadline_and_comes_back_with_both_changes(lecturer, tutor):
    lecturer.follow("Rules")
    tutor.follow("Rules").press("Save the deadline", due=DUE, percent="50", per_day="on")
    assert "Nothing was saved" in lecturer.press("Save the deadline", grace="5").text("[role=alert]")
    assert [value(lecturer, name) for name in ("due", "percent", "grace")] == [DUE, "50", "5"]
    rule = lecturer.press("Save the deadline", per_day="on").desk.folders["own"].results.rules().deadline
    assert (rule.percent, rule.per_day, rule.grace_minutes) == (50, True, 5)


@pytest.mark.parametrize(
    ("address", "theirs", "own"),
    [
        (
            "/own/rules",
            ("Save the tasks", {"task why": "bonus"}),
            ("Save the tasks", {"task why": "dropped"}),
        ),
        ("/own/people?q=Hans", ("Extend", {"until": DUE}), ("No limit", {})),
        ("/own/people?q=Hans", ("Excuse from", {}), ("Remove", {})),
        (
            "/own/people?q=Hans",
            ("Add a partner", {"partner": "Gina"}),
            ("Add a partner", {"partner": "Anna"}),
        ),
        (
            "/own/people?q=Emil",
            ("Let this one", {}),
            ("Add and grade", {"file": (io.BytesIO(b"x"), "x.ipynb")}),
        ),
        ("/admission?q=Ben", ("Admit", {}), ("Refuse", {})),
        ("/admission", ("Show", {"pass": "60"}), ("Show", {"sheets": "1"})),
    ],
)
def test_a_step_that_the_page_has_not_shown_is_not_overruled(lecturer, tutor, address, theirs, own):
    lecturer.open(address)
    before = steps(tutor.open(address).press(*theirs))
    assert "Nothing was saved" in lecturer.press(*own).text("[role=alert]")
    assert steps(lecturer) == before


def test_a_change_to_another_matter_does_not_get_in_the_way(lecturer, tutor):
    lecturer.person("Hans")
    tutor.person("Hans").press("No limit")
    assert "Saved" in lecturer.press("Save the comment", comment="Gut").text("[role=status]")


def test_reloading_an_old_admission_page_does_not_set_its_threshold_again(lecturer, tutor):
    lecturer.open("/admission?pass=40")
    tutor.open("/admission").press("Show", {"pass": "60"})
    assert value(lecturer.open(lecturer.address), "pass") == "60"


def test_a_refused_mark_returns_to_its_own_student_with_the_other_markers_beside_it(lecturer, tutor):
    lecturer.open(WRITTEN)
    tutor.open(WRITTEN).press("Save", points="1", comment="Von Max")
    lecturer.press("Save", points="3", comment="Für Anna")
    assert (lecturer.text(".answer h2"), lecturer.text("#comment")) == ("Anna Alt", "Für Anna")
    assert "Von Max" in lecturer.text(".unsaved")
    assert lecturer.row("Anna Alt")["why"] == "1"
    assert lecturer.press("Save").row("Anna Alt")["why"] == "3"


def test_text_whose_form_is_gone_is_quoted(lecturer, tutor):
    lecturer.open(WRITTEN)
    tutor.person("Anna").press("Remove")
    assert "Für Anna" in lecturer.press("Save", points="3", comment="Für Anna").text("[role=alert]")
    assert lecturer.text("#comment") == ""


def test_a_comment_that_would_reach_nobody_is_refused(lecturer):
    lecturer.person("Fritz").press("Remove").press("Save the comment", comment="Hallo")
    assert ("in no output" in lecturer.text("[role=alert]"), lecturer.text("#remark")) == (True, "Hallo")


def test_an_extension_is_withdrawn(lecturer):
    lecturer.follow("Rules").press("Save the deadline", due=DUE, percent="50")
    assert "late" not in lecturer.person("Hans").press("No limit").row("Hans Spät")["note"]
    assert "late by" in lecturer.press("Withdraw it").row("Hans Spät")["note"]
    assert "Withdraw" not in lecturer.text("main")


def test_partners_files_show_their_authors_and_the_points_after_the_deduction(lecturer):
    lecturer.follow("Rules").press("Save the deadline", due=DUE, percent="50")
    lecturer.person("Hans").follow("Verdoppeln").press("Save", points="4")
    lecturer.press("Add a partner", partner="Anna")
    assert lecturer.text("main").count("Which file counts") == 1
    lecturer.follow("Which file counts")
    choices = lecturer.text("fieldset")
    assert "own.ipynb of Anna Alt counts 4 points, from" in choices
    assert "own.ipynb of Hans Spät counts 2 points after 2 off for being late" in choices


def test_an_added_pdf_is_not_said_to_count(lecturer):
    lecturer.person("Anna").press("Add and grade", file=(io.BytesIO(b"%PDF-1.4"), "attest.pdf"))
    assert lecturer.text("[role=status]") == "Saved: Anna Alt: added attest.pdf"
    assert lecturer.row("Anna Alt")["double"] == "4"


def test_a_comment_for_an_absent_student_goes_into_the_worksheet(lecturer):
    lecturer.person("Gina").press("Save the comment", comment="Bitte melden").outputs()
    assert "Bitte melden" in (lecturer.out / "worksheet.csv").read_text(encoding="utf-8")


def test_a_purge_beside_the_open_page_is_final(lecturer, root):
    lecturer.person("Anna").press("Excuse from")  # so that the outputs wait to be written
    purge(load_course(root), [root / "own"], agreed=True)
    upload = io.BytesIO(notebook(load_course(root), RIGHT)), "own.ipynb"
    assert lecturer.press("Add and grade", file=upload).status == 410
    for address in ("/", "/own/people", WRITTEN, "/admission", "/history", "/outputs"):
        assert lecturer.open(address).status == 410
        assert "has been purged" in lecturer.text() and "Anna" not in lecturer.text()
    lecturer.desk.outputs.catch_up()
    assert [path.name for path in (root / "own").iterdir()] == ["mistakes.csv"]
