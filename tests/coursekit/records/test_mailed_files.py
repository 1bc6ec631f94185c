"""A mailed file costs no points without a question, unless it is known to be the later one."""

import pytest

from coursekit.records.decisions import Choose
from tests.coursekit.grading import save
from tests.coursekit.records.office import DOUBTFUL, ERIKA, RIGHT, WRONG


def grade_mail(office, code, text=None, folder="mail"):
    save(office.root / folder / "Erika Muster/own.ipynb", office.notebook(code, text).encode())
    return office.grade(source=folder)


@pytest.mark.parametrize(
    ("uploaded", "mailed", "is_asked"),
    [
        ((RIGHT,), (WRONG,), True),
        ((DOUBTFUL,), (WRONG,), True),
        ((RIGHT, "Darum."), (RIGHT,), True),
        ((WRONG,), (RIGHT,), False),
        ((DOUBTFUL,), (RIGHT,), False),
        ((WRONG, "Darum."), (RIGHT, "Darum."), False),
    ],
)
def test_a_mail_is_asked_about_where_it_may_cost_points(office, uploaded, mailed, is_asked):
    office.grade({ERIKA: [office.notebook(*uploaded)]})
    assert ("there are different files" in grade_mail(office, *mailed).rows[ERIKA]["note"]) == is_asked


def test_the_admission_is_open_until_the_lecturer_has_chosen(office):
    office.grade({ERIKA: RIGHT})
    upload = office.standing(ERIKA).file
    assert grade_mail(office, WRONG).of(ERIKA)[::2] == ("review", "")
    assert office.admitted() == {f"{ERIKA} Erika Muster 0 open"}
    office.decide(Choose(office.key(ERIKA), upload, (upload, office.standing(ERIKA).file)))
    assert office.grade().of(ERIKA) == ("ok", "4", "4,00")


@pytest.mark.parametrize(("time", "is_asked"), [("2026-10-30", True), ("2026-11-02", False)])
def test_a_time_of_handing_in_shows_which_file_is_later(office, time, is_asked):
    office.grade({ERIKA: RIGHT})
    save(office.root / "submitted/Erika Muster/own/own.ipynb", office.notebook(WRONG).encode())
    save(office.root / "submitted/Erika Muster/own/timestamp.txt", f"{time} 10:00:00".encode())
    assert ("there are different files" in office.grade(source="submitted").rows[ERIKA]["note"]) == is_asked


@pytest.mark.parametrize(("folder", "status"), [("in", "ok"), ("mail", "review")])
def test_a_worse_file_from_another_folder_is_a_question(office, folder, status):
    grade_mail(office, RIGHT, folder="in")
    assert grade_mail(office, WRONG, folder=folder).of("Erika Muster")[0] == status


def test_adding_a_file_on_the_page_is_the_lecturers_choice(office):
    office.grade({ERIKA: RIGHT})
    office.open().add_file(office.key(ERIKA), "own.ipynb", office.notebook(WRONG).encode())
    assert office.grade().of(ERIKA) == ("ok", "0", "0,00")
