"""A mark holds for the task's points at its time, and a comment on the sheet for the group at its time."""

import shutil

import pytest

from coursekit.course.folder import load_course
from coursekit.records.decisions import Comment, Group, Points
from coursekit.sheets.release import release
from tests.coursekit.marking.cohort import Marker
from tests.coursekit.records.office import ERIKA, MAX, RIGHT, WRONG

PRIVATE = "Ihr Attest liegt vor."


def change_points(office, old, new):
    path = office.root / "solutions/own/own.ipynb"
    path.write_text(path.read_text().replace(f'"points": {old}', f'"points": {new}'))
    release(load_course(office.root))
    return office.grade(source=None)


def as_an_earlier_release(office, action):
    journal = office.open().journal
    journal.append([action], "Lena", "", journal.clock)


def comment_for(office, student, text=PRIVATE):
    return Comment(office.key(student), office.standing(student).file, "", text)


def pair(office):
    return office.decide(Group((office.key(ERIKA), office.key(MAX))))


@pytest.mark.parametrize(("given", "now", "span"), [(4, 8, (4, 8)), (1, 8, (1, 8)), (1, 2, (0.5, 2))])
def test_a_mark_is_asked_about_when_the_tasks_points_change(office, given, now, span):
    office.grade({ERIKA: WRONG})
    office.mark(ERIKA, given)
    assert change_points(office, 4, now).of(ERIKA) == ("review", str(given), "")
    standing = office.standing(ERIKA)
    assert standing.note == f"double: you gave {given} of 4 points, but the task now has {now}"
    assert (standing.low, standing.high) == span
    assert change_points(office, now, 4).of(ERIKA)[:2] == ("ok", str(given))


def test_0_points_need_no_question(office):
    office.grade({ERIKA: RIGHT})
    office.mark(ERIKA, 0)
    assert change_points(office, 4, 8).of(ERIKA)[:2] == ("ok", "0")


@pytest.mark.parametrize("work", [WRONG, None])
@pytest.mark.parametrize("answer", ["4", "8"])
def test_the_page_settles_it_until_the_next_change(office, work, answer):
    office.grade({ERIKA: work, MAX: RIGHT})
    office.mark(ERIKA, 0, task="why")
    office.mark(ERIKA, 4)
    change_points(office, 4, 8)
    lecturer = Marker(office.root, "out").open("/own/task/double")
    assert "4 of 4 points" in lecturer.text()
    row = lecturer.press("Save for", points=answer).row("Erika Muster")
    assert (row["status"], row["points"]) == ("ok", answer)
    assert change_points(office, 8, 9).of(ERIKA)[0] == "review"


def test_a_mark_of_an_earlier_release_is_asked_about_too(office):
    office.grade({ERIKA: WRONG})
    office.open().save_index(first_tasks={})
    as_an_earlier_release(office, Points(office.key(ERIKA), office.standing(ERIKA).file, "double", 4))
    assert office.standing(ERIKA).status == "ok"
    assert change_points(office, 4, 8).of(ERIKA)[0] == office.grade(source=None).of(ERIKA)[0] == "review"


def test_a_mark_in_a_tutors_older_gradebook_is_asked_about_too(office):
    office.grade({ERIKA: WRONG})
    tina = office.copy_for("tina")
    tina.enter_in_formgrader(ERIKA, 4)
    change_points(office, 4, 8)
    shutil.copy(tina.out / "gradebook.db", office.out)
    assert office.grade(source=None).of(ERIKA)[:2] == ("review", "4")
    office.enter_in_formgrader(ERIKA, 4)
    assert office.grade(source=None).of(ERIKA)[:2] == ("ok", "4")


@pytest.mark.parametrize("is_earlier", [False, True])
@pytest.mark.parametrize("work", [RIGHT, WRONG, None])
def test_a_comment_on_the_sheet_reaches_no_later_partner(office, work, is_earlier):
    office.grade({ERIKA: RIGHT, MAX: work})
    comment = comment_for(office, MAX)
    as_an_earlier_release(office, comment) if is_earlier else office.decide(comment)
    graded = pair(office)
    assert PRIVATE in graded.feedback(MAX)
    assert PRIVATE not in graded.feedback(ERIKA) + str(graded.lms[ERIKA])


def test_nor_one_whom_a_roster_names_later(office):
    office.grade({ERIKA: RIGHT, MAX: RIGHT})
    office.decide(comment_for(office, MAX))
    (roster := office.root / "teams.csv").write_text("Name,Team\nErika Muster,1\nMax Beispiel,1")
    graded = office.grade(roster=roster)
    assert office.standing(MAX).partners
    assert PRIVATE in graded.feedback(MAX) and PRIVATE not in graded.feedback(ERIKA)


@pytest.mark.parametrize("work", [RIGHT, None])
def test_a_groups_comment_reaches_all_members_as_its_form_says(office, work):
    office.grade({ERIKA: RIGHT, MAX: work})
    office.decide(comment_for(office, MAX))
    pair(office)
    lecturer = Marker(office.root, "out").person("Erika")
    assert "all members of the group get it in place of theirs" in lecturer.text()
    graded = lecturer.press("Save the comment", comment="Gut gemacht").outputs()
    assert "All members of the group get this comment" in lecturer.text()
    assert all("Gut gemacht" in graded.feedback(student) for student in (ERIKA, MAX))
    assert office.standing(MAX).status == "ok"


def test_a_comment_from_before_the_partners_file_can_be_settled(office):
    office.grade({ERIKA: RIGHT, MAX: None})
    office.decide(comment_for(office, MAX))
    assert pair(office).of(MAX)[0] == "review"
    (ask,) = Marker(office.root, "out").desk.asks()
    assert office.decide(*ask.choices[0].actions).of(MAX)[:2] == ("ok", "4")
