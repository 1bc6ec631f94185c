"""Marks and comments reach whom they are for: a former partner, an absent student, the next cohort."""

import shutil
import zipfile

from coursekit.course.folder import load_course
from coursekit.records.decisions import Comment, Group, Keep, Undo
from coursekit.sheets.kept import KeptMark, Signature, kept_marks_path, read_kept_marks
from tests.coursekit.records.office import ERIKA, MAX, RIGHT, Office


def kept(credit):
    return KeptMark("double", Signature("probes", ("1", "2")), credit)


def kept_file(office):
    return kept_marks_path(load_course(office.root), "own")


def on_another_laptop(office, name):
    return Office(shutil.copytree(office.root, office.root.with_name(name)), marker=name)


def test_undoing_a_pair_leaves_both_the_marks_that_were_given_to_the_pair(office):
    office.grade({ERIKA: RIGHT, MAX: None})
    office.decide(Group((office.key(ERIKA), office.key(MAX))))
    pairing = office.step
    office.mark(ERIKA, 1)
    office.grade({ERIKA: RIGHT, MAX: RIGHT})
    assert office.decide(Undo(pairing.id)).of(MAX)[1] == "1"
    assert office.mark(ERIKA, 2).of(MAX)[1] == "1"


def test_undoing_a_pair_that_was_never_marked_restores_what_each_had(office):
    office.grade({ERIKA: RIGHT, MAX: RIGHT})
    office.mark(ERIKA, 1)
    office.decide(Group((office.key(ERIKA), office.key(MAX))))
    assert office.decide(Undo(office.step.id)).of(MAX)[1] == "4"


def test_a_comment_reaches_a_student_who_handed_in_nothing(office):
    office.grade({ERIKA: RIGHT, MAX: None})
    graded = office.decide(Comment(office.key(MAX), "", "", "Bitte melden Sie sich."))
    assert "Bitte melden Sie sich." in graded.feedback(MAX) and "keine Abgabe" in graded.feedback(MAX)
    assert (list(graded.rows), graded.lms[MAX]["Bewertung"]) == ([ERIKA], "")
    with zipfile.ZipFile(office.out / "feedback.zip") as archive:
        assert any(name.startswith(MAX) for name in archive.namelist())
    office.decide(Comment(office.key(MAX), "", "", ""))
    assert [page.stem for page in (office.out / "feedback").iterdir()] == [ERIKA]


def test_a_tutors_kept_mark_and_its_undoing_come_with_the_tutors_decisions(office):
    office.grade({ERIKA: RIGHT})
    tina = on_another_laptop(office, "tina")
    tina.decide(Keep(kept(0.25)))
    office.take_decisions_of(tina)
    office.open()
    assert read_kept_marks(kept_file(office)) == [kept(0.25)]
    tina.decide(Undo(tina.step.id))
    office.take_decisions_of(tina)
    office.open()
    assert not kept_file(office).exists()


def test_a_kept_mark_comes_with_the_tutors_whole_folder_and_stays_deleted_once_deleted(office):
    office.grade({ERIKA: RIGHT})
    tina = on_another_laptop(office, "tina")
    tina.decide(Keep(kept(0.25)))
    shutil.copytree(tina.out, office.out, dirs_exist_ok=True)
    office.open()
    assert read_kept_marks(kept_file(office)) == [kept(0.25)]
    kept_file(office).unlink()
    office.open()
    assert not kept_file(office).exists()


def test_nothing_is_kept_while_markers_disagree(office):
    office.grade({ERIKA: RIGHT})
    tina = on_another_laptop(office, "tina")
    tina.decide(Keep(kept(0.25)))
    office.decide(Keep(kept(0.75)))
    office.take_decisions_of(tina)
    office.open()
    assert not kept_file(office).exists()
    office.decide(Keep(kept(0.5)))
    assert read_kept_marks(kept_file(office)) == [kept(0.5)]
