"""A mark stays with its file when partners part, and an added file or a withdrawn extension costs no mark."""

from datetime import datetime

import pytest

from coursekit.records.decisions import Choose, Deadline, Extend, Group
from tests.coursekit.records.office import DOUBTFUL, ERIKA, MAX, RIGHT, WRONG

DUE, TOO_LATE = datetime(2026, 11, 2), "2026-11-03 10:00"
CEM = "Cem Dritt_13"


def pair_up(office):
    return office.decide(Group((office.key(ERIKA), office.key(MAX))))


@pytest.mark.parametrize(
    "order",
    ["pair mark upload leave", "mark pair upload leave", "pair mark leave upload", "upload mark pair leave"],
)
@pytest.mark.parametrize("leaver", [ERIKA, MAX])
def test_a_former_partner_with_the_same_file_keeps_the_mark(office, order, leaver):
    office.grade({ERIKA: RIGHT, MAX: None, CEM: RIGHT})
    steps = {
        "pair": lambda: pair_up(office),
        "mark": lambda: office.mark(ERIKA, 1, "Abgeschrieben."),
        "upload": lambda: office.grade({ERIKA: RIGHT, MAX: RIGHT, CEM: RIGHT}),
        "leave": lambda: office.decide(Group((office.key(leaver),))),
    }
    for step in order.split():
        graded = steps[step]()
    assert [graded.of(who)[:2] for who in (ERIKA, MAX, CEM)] == [("ok", "1"), ("ok", "1"), ("ok", "4")]
    assert "Abgeschrieben." in graded.feedback(MAX)
    assert office.mark(ERIKA, 2).of(MAX)[1] == "1"
    assert office.mark(MAX, 3).of(ERIKA)[1] == "2"
    assert office.mark(MAX, None).of(MAX)[1] == "4"


@pytest.mark.parametrize("order", ["upload leave", "leave upload"])
def test_a_former_partner_with_a_changed_copy_of_the_marked_file_is_a_question(office, order):
    office.grade({ERIKA: RIGHT, MAX: None, CEM: RIGHT})
    pair_up(office)
    office.mark(ERIKA, 1, "Abgeschrieben.")
    steps = {
        "upload": lambda: office.grade({ERIKA: RIGHT, MAX: f"{RIGHT}\n# von mir", CEM: RIGHT}),
        "leave": lambda: office.decide(Group((office.key(MAX),))),
    }
    for step in order.split():
        graded = steps[step]()
    assert graded.of(MAX) == ("review", "4", "")
    assert "your mark of 1 was for an earlier submission" in office.standing(MAX).note
    assert graded.of(ERIKA)[:2] == ("ok", "1")
    assert office.mark(MAX, 2).of(MAX)[:2] == ("ok", "2")


def test_a_team_from_the_roster_parts_in_the_same_way(office):
    (roster := office.root / "liste.csv").write_text("Name,Team\nErika Muster,1\nMax Beispiel,1\n")
    office.grade({ERIKA: RIGHT, MAX: None}, roster=roster)
    office.mark(ERIKA, 1)
    office.grade({ERIKA: RIGHT, MAX: RIGHT})
    assert office.decide(Group((office.key(MAX),))).of(MAX) == ("ok", "1", "1,00")


def test_a_former_partner_with_another_answer_or_an_own_mark_gets_nothing_of_the_others(office):
    office.grade({ERIKA: WRONG, MAX: WRONG, CEM: RIGHT})
    office.mark(MAX, 3)
    office.mark(ERIKA, 1)
    keys = tuple(office.key(who) for who in (ERIKA, MAX, CEM))
    office.decide(Group(keys))
    graded = office.decide(*(Group((key,)) for key in keys))
    assert [graded.of(who)[:2] for who in (ERIKA, MAX, CEM)] == [("ok", "1"), ("ok", "3"), ("ok", "4")]


@pytest.mark.parametrize(("name", "data"), [("attest.pdf", b"%PDF-1.4"), ("own.ipynb", b'{"cells": [')])
@pytest.mark.parametrize("was_mailed", [False, True])
def test_an_added_file_that_cannot_be_graded_replaces_no_notebook(office, name, data, was_mailed):
    office.grade({ERIKA: None if was_mailed else DOUBTFUL, MAX: RIGHT})
    if was_mailed:
        office.open().add_file(office.key(ERIKA), "own.ipynb", office.notebook(DOUBTFUL).encode())
        office.grade()
    office.mark(ERIKA, 3)
    office.open().add_file(office.key(ERIKA), name, data)
    assert office.grade().of(ERIKA) == ("review", "3", "")
    standing = office.standing(ERIKA)
    among = tuple(version.digest for version in standing.versions)
    assert office.decide(Choose(standing.person.key, standing.file, among)).of(ERIKA) == ("ok", "3", "3,00")
    assert office.decide(Choose(standing.person.key, among[-1], among)).of(ERIKA)[0] == "unreadable"


def test_partners_files_are_told_apart_by_author_and_by_what_they_would_give(office):
    office.grade({ERIKA: WRONG, MAX: RIGHT}, times={MAX: TOO_LATE})
    office.mark(ERIKA, 1)
    office.decide(Deadline(DUE, 50))
    note = pair_up(office).rows[ERIKA]["note"]
    assert "own.ipynb of Erika Muster" in note and "own.ipynb of Max Beispiel" in note
    candidates = office.standing(ERIKA).candidates
    assert {one.authors: (one.points, bool(one.late)) for one in candidates} == {
        ("Erika Muster",): (1, False),
        ("Max Beispiel",): (2, True),
    }


def test_an_extension_can_be_withdrawn(office):
    office.grade({ERIKA: RIGHT}, times={ERIKA: TOO_LATE})
    assert office.decide(Deadline(DUE, 50), Extend(office.key(ERIKA), None)).of(ERIKA)[1] == "4"
    assert office.decide(Extend(office.key(ERIKA), None, granted=False)).of(ERIKA) == ("ok", "2", "2,00")
