"""The ordinary ways in which a lecturer's decisions could get lost."""

import json
import shutil
import sqlite3
import zipfile
from contextlib import closing

import pytest

from coursekit.errors import CourseError
from coursekit.exports.outputs import Publisher
from coursekit.records.decisions import Choose, Count, Remove, Undo
from tests.coursekit.grading import cell_named, code, markdown, notebook_of, save
from tests.coursekit.records.office import DOUBTFUL, ERIKA, MAX, RIGHT, WRONG, Office

BOTH = {ERIKA: DOUBTFUL, MAX: WRONG}


@pytest.mark.parametrize("before", ["Erika Alt_11", "Participant_11"])
@pytest.mark.parametrize("in_formgrader", [False, True])
def test_a_mark_follows_a_new_name(office, before, in_formgrader):
    office.grade({before: DOUBTFUL, MAX: WRONG})
    (office.enter_in_formgrader if in_formgrader else office.mark)(before, 2.5, "Fast.")
    results = office.grade(BOTH)
    assert list(results.rows) == [ERIKA, MAX]
    assert results.of(ERIKA) == ("ok", "2.5", "2,50")
    assert "Fast." in results.feedback(ERIKA)
    assert {path.stem for path in (office.out / "feedback").iterdir()} == {ERIKA, MAX}


@pytest.mark.parametrize(
    ("names", "work", "cause"),
    [
        (["Anna", "Ben"], "def triple(x): return x", "holds zwei, not own"),
        (range(40), "def triple(x): return x", "holds zwei, not own"),
        (range(4), [json.dumps(notebook_of([code("print('another course')")]))], "does not hold own"),
        (["Erika Muster"], "def triple(x): return x", "another Moodle assignment"),
        (["Erika Muster", "Max Beispiel"], ["%PDF-1.7"], "another Moodle assignment"),
    ],
)
def test_another_sheets_download_is_refused_before_anything_is_stored(office, names, work, cause):
    def contents():
        return {path: path.read_bytes() for path in office.out.rglob("*") if path.is_file()}

    office.grade(BOTH)
    before = contents()
    office.download({f"{name}_{number}": work for number, name in enumerate(names, 100)}, "zwei")
    with pytest.raises(CourseError, match=cause):
        office.grade()
    assert contents() == before


def test_one_students_wrong_file_is_only_that_students_mishap(office):
    wrong_file = [office.notebook("def triple(x): return x", sheet="zwei")]
    assert "is zwei, not own" in office.grade({ERIKA: wrong_file, MAX: RIGHT}).rows[ERIKA]["note"]
    assert "is zwei, not own" in office.grade({MAX: wrong_file}).rows[MAX]["note"]


@pytest.mark.parametrize("name", [ERIKA, "Erika Muster", "muster_erika"])
def test_the_usual_command_keeps_a_file_that_came_by_mail(office, name):
    assert office.grade({ERIKA: ["{"], MAX: WRONG}).of(ERIKA) == ("unreadable", "", "")
    save(office.root / "mail" / name / "own.ipynb", office.notebook(RIGHT).encode())
    office.grade(source="mail")
    results = office.grade()
    assert (list(results.rows), results.of(ERIKA)) == ([ERIKA, MAX], ("ok", "4", "4,00"))
    assert office.grade({ERIKA: WRONG, MAX: WRONG}).of(ERIKA)[::2] == ("review", "")


def test_a_file_that_a_tutor_added_travels_with_the_tutors_decisions(office):
    office.grade({ERIKA: ["{"], MAX: WRONG})
    tutor = office.copy_for("Tina")
    tutor.open().add_file(tutor.key(ERIKA), "own.ipynb", office.notebook(RIGHT).encode(), "Tina")
    office.take_decisions_of(tutor)
    assert office.grade().of(ERIKA) == ("ok", "4", "4,00")


def test_the_lecturers_choice_of_a_version_holds_until_another_file_comes(office):
    files = [office.notebook(RIGHT), office.notebook(WRONG)]
    assert office.grade({ERIKA: files}).of(ERIKA) == ("review", "0", "")
    erika = office.standing(ERIKA)
    better = next(version for version in erika.versions if version.part_of)
    office.decide(Choose(erika.person.key, better.digest, tuple(v.digest for v in erika.versions)))
    office.change_test()
    assert office.grade().of(ERIKA) == ("ok", "4", "4,00")
    assert office.grade({ERIKA: WRONG + "  # neu"}).of(ERIKA) == ("review", "4", "")


def test_a_confirm_left_in_the_command_covers_no_later_file(office):
    office.grade(BOTH)
    assert office.grade(confirm=[ERIKA]).of(ERIKA) == ("ok", "0", "0,00")
    for _ in range(2):
        results = office.grade({ERIKA: DOUBTFUL + "  # neu", MAX: WRONG}, confirm=[ERIKA])
        assert results.of(ERIKA) == ("review", "0", "")
        assert "--confirm does not cover" in results.printed
    office.grade()
    assert office.grade(confirm=[ERIKA]).of(ERIKA) == ("ok", "0", "0,00")


def test_a_confirm_covers_no_file_that_an_interrupted_run_took_in(office, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    office.grade(BOTH)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Publisher, "refresh", interrupt)
        office.grade({ERIKA: DOUBTFUL + "  # neu", MAX: WRONG})
    assert office.grade(confirm=[ERIKA]).of(ERIKA) == ("review", "0", "")


def test_new_tests_regrade_those_who_are_not_in_the_download(office):
    office.grade(BOTH, confirm=[ERIKA])
    office.change_test()
    results = office.grade({MAX: WRONG})
    assert "2 graded now" in results.printed
    assert results.of(ERIKA)[:2] == ("ok", "0")


def test_two_tutors_work_merges_in_any_order(office):
    office.grade(BOTH)
    tina, theo = office.copy_for("Tina"), office.copy_for("Theo")
    tina.mark(ERIKA, 3, "Von Tina.")
    theo.mark(MAX, 1)
    office.take_decisions_of(theo, tina)
    tina.take_decisions_of(theo)
    for results in (office.grade(), tina.grade()):
        assert (results.of(ERIKA), results.of(MAX)) == (("ok", "3", "3,00"), ("ok", "1", "1,00"))


def test_a_tutor_may_grade_the_download_separately_and_mail_the_decisions(office):
    office.grade(BOTH)
    tutor = Office(office.root, "elsewhere", "Tina")
    tutor.grade()
    tutor.mark(ERIKA, 3)
    (sent,) = (tutor.out / "decisions").iterdir()
    save(
        office.out / "decisions/Tina (1).jsonl.txt",
        sent.read_text().replace("\n", "\r\n").encode("utf-8-sig"),
    )
    assert office.grade().of(ERIKA) == ("ok", "3", "3,00")
    other = Office(office.root, "out2")
    other.grade({ERIKA: RIGHT}, "zwei")
    other.take_decisions_of(tutor)
    assert "holds decisions on own, which do not count here" in other.grade(sheet="zwei").printed


def test_a_second_gradebook_does_not_erase_the_firsts_marks(office):
    office.grade(BOTH)
    for name, student, points in (("Tina", ERIKA, 3), ("Theo", MAX, 1)):
        office.copy_for(name).enter_in_formgrader(student, points)
    for name in ("Tina", "Theo"):
        shutil.copy(office.root / name / "gradebook.db", office.out)
        results = office.grade()
    assert (results.of(ERIKA), results.of(MAX)) == (("ok", "3", "3,00"), ("ok", "1", "1,00"))


def test_different_marks_are_a_conflict_until_someone_has_seen_both(office):
    office.grade(BOTH)
    tina, theo = office.copy_for("Tina"), office.copy_for("Theo")
    for tutor, points in ((tina, 3), (theo, 1)):
        tutor.mark(ERIKA, points)
        tutor.mark(MAX, 2)
    office.take_decisions_of(tina, theo)
    results = office.grade(confirm=[ERIKA])
    assert (results.of(ERIKA)[::2], results.of(MAX)) == (("review", ""), ("ok", "2", "2,00"))
    assert all(side in results.rows[ERIKA]["note"] for side in ("Tina: 3", "Theo: 1"))
    assert office.mark(ERIKA, 2).of(ERIKA) == ("ok", "2", "2,00")


@pytest.mark.parametrize("lost", ["gradebook.db", "decisions", ".course/journal.jsonl", ".course/index.json"])
def test_a_deleted_file_loses_no_mark(office, lost):
    office.grade(BOTH)
    office.mark(ERIKA, 3)
    (shutil.rmtree if lost == "decisions" else type(office.out).unlink)(office.out / lost)
    results = office.grade()
    assert results.of(ERIKA) == ("ok", "3", "3,00")
    assert ("gradebook.db was missing" in results.printed) == (lost == "gradebook.db")
    assert any((office.out / "decisions").iterdir())


def test_an_older_copy_of_a_tutors_file_takes_nothing_back(office):
    office.grade(BOTH)
    office.mark(ERIKA, 3)
    earlier = office.copy_for("earlier")
    office.mark(ERIKA, 2)
    office.take_decisions_of(earlier)
    assert office.grade().of(ERIKA) == ("ok", "2", "2,00")


def test_a_damaged_result_of_someone_not_in_the_download(office):
    office.grade({ERIKA: RIGHT, MAX: WRONG})
    record = office.out / f".course/students/{ERIKA}.json"
    record.write_text("")
    assert office.grade({MAX: WRONG}).of(ERIKA)[:2] == ("ok", "4")
    record.write_text("")
    shutil.rmtree(office.out / ".course/files")
    assert office.grade().of(ERIKA)[:2] == ("unreadable", "")


def test_new_points_settle_a_resubmission(office):
    office.grade(BOTH)
    office.enter_in_formgrader(ERIKA, 0.5)
    assert office.grade({ERIKA: DOUBTFUL + "  # neu", MAX: WRONG}).of(ERIKA) == ("review", "0.5", "")
    office.enter_in_formgrader(ERIKA, 0.5)
    assert office.grade().of(ERIKA) == ("ok", "0.5", "0,50")


def test_an_old_mark_does_not_cap_a_file_that_now_passes(office):
    office.grade(BOTH)
    office.mark(ERIKA, 0.5, "Modul fehlt.")
    results = office.grade({ERIKA: RIGHT, MAX: WRONG})
    assert results.of(ERIKA) == ("review", "4", "")
    assert "Modul fehlt." not in results.feedback(ERIKA)
    assert office.grade(confirm=[ERIKA]).of(ERIKA) == ("ok", "4", "4,00")


def test_a_comment_is_rendered_in_the_feedback_and_stands_in_the_worksheet(office):
    office.grade(BOTH)
    results = office.mark(ERIKA, 3, "**Fast**: `x < 2` <script>")
    assert "<strong>Fast</strong>: <code>x &lt; 2</code> &lt;script&gt;" in results.page(ERIKA)
    assert "Fast" in (said := results.lms[ERIKA]["Feedback als Kommentar"])
    assert "**" not in said
    assert "<script>" not in said


def test_undoing_and_redoing(office):
    office.grade({ERIKA: RIGHT, MAX: WRONG})
    assert list(office.decide(Remove(office.key(MAX))).rows) == list(office.grade().rows) == [ERIKA]
    assert list(office.decide(Undo(office.step.id)).rows) == [ERIKA, MAX]
    assert list(office.decide(Undo(office.step.id)).rows) == [ERIKA]


@pytest.mark.parametrize(("counts", "points"), [("dropped", "0"), ("bonus", "4")])
def test_a_task_that_is_dropped_or_a_bonus(office, counts, points):
    office.grade({ERIKA: RIGHT, MAX: DOUBTFUL})
    rows = office.decide(Count("double", counts)).rows
    assert (rows[ERIKA]["points"], rows[ERIKA]["max_points"]) == (points, "3")
    assert rows[MAX]["status"] == ("ok" if counts == "dropped" else "review")


def test_a_written_answer_beside_its_cell_is_not_taken_for_none(office):
    def changed(change):
        notebook = json.loads(office.notebook(RIGHT))
        change(notebook["cells"], notebook["cells"].index(cell_named(notebook, "why")))
        return [json.dumps(notebook)]

    changes = {
        "Above_1": lambda cells, at: cells.insert(at, markdown("Darum.")),
        "Question_2": lambda cells, at: cells[at - 1].update(source=cells[at - 1]["source"] + " Darum."),
        "Comment_3": lambda cells, at: cells.insert(at, code("# Darum.")),
        "Below_4": lambda cells, at: cells.extend([code(""), markdown("Darum.")]),
        "Top_5": lambda cells, at: cells.insert(0, markdown("Zu Teil 2: weil x doppelt zählt.")),
        "In the test_6": lambda cells, at: cells[at - 2].update(source="# Weil x eben doppelt gezählt wird."),
        "Empty_7": lambda cells, at: cells.insert(at, code("")),
        "Trying the task before_8": lambda cells, at: cells.insert(at - 1, code("double(5)")),
        "Own name_9": lambda cells, at: cells.insert(0, markdown("Name: Erika Muster, 0123456")),
    }
    rows = office.grade({student: changed(change) for student, change in changes.items()}).rows
    assert [rows[student]["note"] for student in changes] == [*["not marked yet: why"] * 6, "", "", ""]


@pytest.mark.parametrize(
    ("name", "content", "status"),
    [
        ("file/Foto.JPG", b"\xff\xd8\xff", "review"),
        ("file/antwort.pdf", b"%PDF-1.4", "review"),
        ("onlinetext/onlinetext.html", b"<p>Darum.</p>", "review"),
        ("onlinetext/onlinetext.html", b"<html><body> </body></html>", "ok"),
        ("file/zahlen.npy", b"1", "ok"),
    ],
)
def test_a_written_answer_may_lie_beside_the_notebook(office, name, content, status):
    office.download({ERIKA: RIGHT})
    with zipfile.ZipFile(office.root / "in.zip", "a") as archive:
        archive.writestr(f"{ERIKA}_assignsubmission_{name}", content)
    assert office.grade().of(ERIKA)[0] == status


def test_the_formgrader_has_the_name_the_doubt_the_photo_and_the_output(office):
    notebook = json.loads(office.notebook(DOUBTFUL, "![](attachment:a.jpg)"))
    cell_named(notebook, "why")["attachments"] = {"a.jpg": {"image/jpeg": "/9j/4AAQ"}}
    cell_named(notebook, "a")["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "Gedruckt"}]
    office.grade({ERIKA: [json.dumps(notebook)]})
    shown = (office.out / "autograded" / ERIKA / "own/own.ipynb").read_text()
    for part in ("Erika Muster", "fails for a reason", "data:image/jpeg;base64,/9j/4AAQ", "Gedruckt"):
        assert part in shown
    with closing(sqlite3.connect(office.out / "gradebook.db")) as db:
        assert db.execute("SELECT first_name, last_name FROM student").fetchall() == [("Erika", "Muster")]


@pytest.mark.parametrize(
    ("url", "link"),
    [
        ("uni.example/buch", "https://uni.example/buch/"),
        ("http://uni.example", "http://uni.example/"),
        ("buch", ""),
    ],
)
def test_the_books_address_gives_links_or_a_warning_and_a_broken_chapter_stops_nothing(office, url, link):
    (office.root / "_config.yml").write_text(f"title: Kurs\ncourse:\n  credit: all-or-nothing\n  url: {url}")
    tables = '[double]\nvalue = "double"\nsee = "ganz"\n[why]\nvalue = "why"\nsee = "kaputt"'
    (office.root / "solutions/own/answers.toml").write_text(tables)
    save(office.root / "chapters/ganz.md", b"# Verdoppeln")
    save(office.root / "chapters/kaputt.ipynb", b'{"cells": [')
    results = office.grade({MAX: WRONG})
    assert results.of(MAX) == ("ok", "0", "0,00")
    assert (f'href="{link}chapters/ganz.html' in results.page(MAX)) == bool(link)
    assert ("must start with https://" in results.printed) != bool(link)
