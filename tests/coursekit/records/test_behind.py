"""No grade is firm while the folder holds a sign of a later file, or of a later time."""

import json
import shutil
from datetime import datetime

import pytest

from coursekit.records.decisions import Deadline, Extend, Points, Undo
from tests.coursekit.lms.made_up_lms import row
from tests.coursekit.marking.cohort import Marker
from tests.coursekit.records.office import ERIKA, MAX, RIGHT, WRONG

CEM = "Cem Dritt_13"
IN_TIME, LATE, LATER = "2026-11-01 10:00", "2026-11-03 10:07", "2026-11-04 09:21"
HALF = Deadline(datetime(2026, 11, 2, 12), 50)
OLD, NEW = {ERIKA: WRONG, CEM: RIGHT}, {ERIKA: RIGHT, MAX: RIGHT, CEM: RIGHT}


def worksheet(erika=IN_TIME, max_=None, cem=IN_TIME):
    rows = []
    for student, time in {ERIKA: erika, MAX: max_, CEM: cem}.items():
        name, number = student.split("_")
        status = "Zur Bewertung abgegeben" if time else "Keine Abgabe"
        rows.append(row(number, name, status=status, handed_in=time or "-"))
    return rows


def verdicts(office):
    """Return Erika's and Max's admission."""
    lines = office.admitted()
    return [next(line for line in lines if line.startswith(who)).split()[-1] for who in (ERIKA, MAX)]


def choose(office, student, label):
    [ask] = [ask for ask in Marker(office.root, "out").desk.asks() if ask.standings[0].student == student]
    [choice] = [choice for choice in ask.choices if choice.label == label]
    return office.decide(*choice.actions)


@pytest.fixture
def tina(office):
    """A tutor who has marked a later download, and whose decisions the lecturer has taken."""
    office.grade_moodle(OLD, worksheet())
    tina = office.copy_for("tina")
    tina.grade_moodle(NEW, worksheet(LATE, LATE))
    tina.mark(ERIKA, 3.5)
    tina.mark(MAX, 3.5)
    office.take_decisions_of(tina)
    return tina


def test_a_tutors_marks_for_later_files_are_open_until_those_are_graded(office, tina):
    assert verdicts(office) == ["open", "open"]
    graded = office.grade(source=None)
    assert all("tina marked a file that is not in" in graded.rows[who]["note"] for who in (ERIKA, MAX))
    graded = office.grade_moodle(NEW, worksheet(LATE, LATE))
    assert graded.of(ERIKA) == graded.of(MAX) == ("ok", "3.5", "5,00")


def test_marking_the_old_file_does_not_settle_that_a_tutor_has_another(office, tina):
    assert office.mark(ERIKA, 1).of(ERIKA) == ("review", "1", "")
    choose(office, ERIKA, "The 1 points stand")
    choose(office, MAX, "Give 0 points")
    assert verdicts(office) == ["no", "no"]


def test_marked_work_that_fits_nobody_may_be_that_of_anyone_without_work(office):
    (roster := office.root / "liste.csv").write_text("Name,Matrikelnummer\nErika Muster,1\nMax Beispiel,2\n")
    office.grade_moodle({ERIKA: WRONG}, [], roster=roster)
    tina = office.copy_for("tina")
    tina.grade_moodle({ERIKA: WRONG, MAX: RIGHT}, [])
    tina.mark(MAX, 4)
    office.take_decisions_of(tina)
    assert office.admitted() == {"1 Erika Muster 0 no", "2 Max Beispiel 0 open"}
    office.grade_moodle({MAX: RIGHT}, [])
    assert office.admitted() == {"1 Erika Muster 0 no", "2 Max Beispiel 4 yes"}


def test_a_file_that_its_own_marker_has_left_behind_is_not_missed(office):
    for code in (WRONG, RIGHT):
        office.grade({ERIKA: code})
        office.mark(ERIKA, 3)
    shutil.rmtree(office.out / ".course")
    assert office.grade().of(ERIKA)[:2] == ("ok", "3")


def test_an_added_file_that_was_taken_back_is_not_missed(office):
    office.grade({ERIKA: RIGHT})
    adding = office.open().add_file(office.key(ERIKA), "own.ipynb", office.notebook(WRONG).encode())
    office.grade()
    office.mark(ERIKA, 1)
    assert "not in this folder" not in office.decide(Undo(adding.id)).rows[ERIKA]["note"]


@pytest.mark.parametrize("download", [OLD, {CEM: RIGHT}])
def test_a_worksheet_that_is_newer_than_the_download_is_open_until_a_fresh_download(office, download):
    office.grade_moodle(OLD, worksheet())
    graded = office.grade_moodle(download, worksheet(LATE, LATE))
    assert [graded.of(who) for who in NEW] == [
        ("review", "0", ""),
        ("unreadable", "", ""),
        ("ok", "4", "5,71"),
    ]
    assert "later upload (2026-11-03 10:07)" in graded.printed and "the download lacks" in graded.printed
    assert "no submission" not in graded.printed
    office.grade_moodle(OLD, worksheet())
    assert verdicts(office) == ["open", "open"]
    office.grade_moodle(NEW, worksheet(LATE, LATE))
    assert office.decide(HALF).of(ERIKA) == ("ok", "2", "2,86") == office.grade(source=None).of(MAX)


def test_the_lecturer_settles_an_upload_without_a_new_file_but_not_the_next_one(office):
    office.grade_moodle(OLD, worksheet())
    office.grade_moodle(OLD, worksheet(LATE, LATE))
    page = Marker(office.root, "out")
    assert "the download lacks" in page.follow("Start").text()
    assert "the download lacks" in page.person("Max").text()
    choose(office, MAX, "Give 0 points")
    graded = office.grade_moodle(OLD, worksheet(LATE, LATE), confirm=[ERIKA])
    assert graded.of(ERIKA) == graded.of(MAX) == ("ok", "0", "0,00")
    office.grade_moodle(OLD, worksheet(LATER, LATER))
    assert verdicts(office) == ["open", "open"]


def test_points_by_hand_for_a_submission_without_a_file_can_be_confirmed(office):
    office.grade_moodle(OLD, worksheet(max_=IN_TIME))
    office.decide(*(Points(office.key(MAX), "", task, 2) for task in ("double", "why")))
    assert office.grade(source=None, confirm=[MAX]).of(MAX) == ("ok", "4", "5,71")


def test_a_groups_later_upload_is_open_for_each_member(office):
    def rows(time):
        members = {11: "Erika Muster", 12: "Max Beispiel"}
        return [row(number, name, group="A", handed_in=time) for number, name in members.items()]

    office.grade_moodle({"A_12": WRONG}, rows(IN_TIME))
    assert office.grade_moodle({"A_12": WRONG}, rows(LATE)).rows["A_12"]["note"].count("later upload") == 1
    assert verdicts(office) == ["open", "open"]
    office.grade_moodle({"A_12": RIGHT}, rows(LATE))
    assert verdicts(office) == ["yes", "yes"]


@pytest.mark.parametrize("shifted", ["2026-11-01 09:00", "2026-11-01 11:00", "2026-11-01 14:30"])
def test_a_worksheet_from_another_time_zone_shows_no_upload(office, shifted):
    office.grade_moodle(NEW, worksheet(IN_TIME, IN_TIME))
    office.decide(HALF)
    graded = office.grade_moodle(NEW, worksheet(LATE, shifted, shifted))
    assert [graded.of(who)[0] for who in NEW] == ["review", "ok", "ok"]


@pytest.mark.parametrize("rows", [worksheet(), []])
def test_a_file_that_is_newer_than_the_worksheet_may_be_late(office, rows):
    office.grade_moodle(OLD, worksheet())
    assert office.grade_moodle(NEW, rows).of(ERIKA)[0] == "ok"  # no rule makes its time matter
    graded = office.decide(HALF)
    assert [graded.of(who) for who in NEW] == [("review", "4", ""), ("review", "4", ""), ("ok", "4", "5,71")]
    assert verdicts(office) == ["open", "open"]
    graded = office.grade_moodle(NEW, worksheet(LATE, IN_TIME))
    assert [graded.of(who)[:2] for who in NEW] == [("ok", "2"), ("ok", "4"), ("ok", "4")]


@pytest.mark.parametrize(("per_day", "status"), [(False, "ok"), (True, "review")])
def test_an_old_time_is_asked_about_only_if_a_later_one_costs_more(office, per_day, status):
    office.grade_moodle(OLD, worksheet(LATE))
    office.grade_moodle(OLD | {ERIKA: RIGHT}, worksheet(LATE))
    assert office.decide(Deadline(HALF.due, 50, per_day)).of(ERIKA)[:2] == (status, "2")
    assert office.decide(Extend(office.key(ERIKA), None)).of(ERIKA)[:2] == ("ok", "4")


def test_worksheets_that_an_earlier_release_took_in_reopen_no_grade(office):
    office.grade_moodle(OLD, worksheet())
    office.grade_moodle(OLD | {CEM: f"{RIGHT} # 2"}, worksheet(LATE, LATE))
    log = office.out / ".course/arrivals.jsonl"
    lines = [json.loads(line) for line in log.read_text().splitlines()]
    for entry in (entry for line in lines for entry in line.get("entries", ())):
        del entry["upload"]
    log.write_text("".join(f"{json.dumps(line)}\n" for line in lines))
    assert [cells["status"] for cells in office.decide(HALF).rows.values()] == ["ok", "ok"]
