"""Another semester's work admits nobody, and a person has one row."""

import shutil
from datetime import date, datetime, timedelta

import pytest

from coursekit.errors import CourseError
from coursekit.lms.submissions import Participant
from coursekit.records.decisions import Admit, Same
from coursekit.records.people.one_semester import Cohort, require_one_semester, traits_of
from coursekit.records.recovery import is_results_folder
from tests.coursekit.lms.made_up_lms import row
from tests.coursekit.records.office import RIGHT, WRONG, Office

LAST_YEAR = ["Rita Wieder", "Alt Eins", "Alt Zwei", "Alt Drei"]
THIS_YEAR = ["Rita Wieder", "Nina Neu", "Nora Frisch", "Nils Jung"]
NUMBERS = {name: f"0{number}" for number, name in enumerate(dict.fromkeys(LAST_YEAR + THIS_YEAR), 1)}
DAY = date(2026, 11, 1)


def grade(office, names, code, day=None, sheet="own", first=1, **flags):
    """Grade a Moodle download. With a day it comes with its worksheet."""
    numbered = list(enumerate(names, first))
    rows = [row(n, name, NUMBERS[name], handed_in=f"{day} 10:00") for n, name in numbered] if day else []
    return office.grade_moodle({f"{name}_{n}": code for n, name in numbered}, rows, sheet, **flags)


def cohort(names, listed=(), days=()):
    handed_in, on_list = ([traits_of([Participant(name)]) for name in each] for each in (names, listed))
    return Cohort("a folder", handed_in, on_list, days)


@pytest.mark.parametrize(
    ("one", "other", "is_refused"),
    [
        (cohort(LAST_YEAR), cohort(THIS_YEAR), True),
        (cohort(LAST_YEAR, days=[DAY]), cohort(THIS_YEAR), True),
        (cohort(LAST_YEAR, THIS_YEAR), cohort(THIS_YEAR, THIS_YEAR), True),
        (cohort(THIS_YEAR, days=[DAY]), cohort(THIS_YEAR, days=[DAY + timedelta(190)]), True),
        (cohort(THIS_YEAR, days=[DAY, DAY - timedelta(365)]), cohort([]), True),
        (cohort(LAST_YEAR, days=[DAY]), cohort(THIS_YEAR, days=[DAY + timedelta(90)]), True),
        # Two tutorials, known by their dates or by the roster.
        (cohort(LAST_YEAR, days=[DAY]), cohort(THIS_YEAR, days=[DAY + timedelta(14)]), False),
        (cohort(THIS_YEAR, days=[DAY]), cohort(THIS_YEAR, days=[DAY + timedelta(175)]), False),
        (cohort(LAST_YEAR, LAST_YEAR + THIS_YEAR), cohort(THIS_YEAR), False),
        (cohort(LAST_YEAR + THIS_YEAR), cohort(["wieder_rita", "Neu, Nina", "Gast Hörer"]), False),
        (cohort(LAST_YEAR), cohort(["Mail Eins", "Mail Zwei"]), False),
        (cohort(LAST_YEAR), cohort([f"Participant {n}" for n in range(9)]), False),
        (cohort(LAST_YEAR), cohort([f"Gruppe {n}" for n in range(9)]), False),
    ],
)
def test_dates_tell_the_semester_and_without_them_the_people(one, other, is_refused):
    for pair in ([one, other], [other, one]):
        if is_refused:
            with pytest.raises(CourseError, match=r"another semester.*--same-semester"):
                require_one_semester(pair, "")
        else:
            assert require_one_semester(pair, "") is None


@pytest.mark.parametrize(("then", "now"), [("2025-11-01", "2026-11-01"), (None, None), (None, "2026-11-01")])
@pytest.mark.parametrize("first", [1, 11])
def test_this_years_download_does_not_go_into_last_years_folder(office, then, now, first):
    grade(office, LAST_YEAR, RIGHT, then)
    before = office.admitted()
    with pytest.raises(CourseError, match="another semester"):
        grade(office, THIS_YEAR, WRONG, now, first=first)
    assert office.admitted() == before


def test_the_lecturer_overrules_that_once_and_a_repeater_has_one_row(office):
    grade(office, LAST_YEAR, RIGHT, "2025-11-01")
    grade(office, THIS_YEAR, WRONG, "2026-11-01", first=11, same_semester=True)
    grade(office, THIS_YEAR, WRONG, "2026-11-01", first=11)
    assert [line for line in office.admitted() if "Rita" in line] == ["01 Rita Wieder 0 open"]


@pytest.mark.parametrize(("then", "now"), [("2025-11-08", "2026-11-01"), (None, None)])
def test_last_years_sheet_admits_no_repeater(office, then, now):
    roster, old = office.root / "liste.csv", Office(office.root, "zwei")
    roster.write_text("\n".join(["Name,Matrikelnummer", *(f"{n},{NUMBERS[n]}" for n in THIS_YEAR)]))
    grade(old, LAST_YEAR, RIGHT, then, "zwei", roster=roster, same_semester=True)
    grade(office, THIS_YEAR, WRONG, now, roster=roster)
    with pytest.raises(CourseError, match="another semester"):
        office.admitted(old)
    assert not (office.root / "z.csv").exists()
    assert "01 Rita Wieder 4 no" in office.admitted(old, same_semester=True)


@pytest.mark.parametrize("late_one_first", [True, False])
def test_an_assignment_for_late_work_gives_nobody_a_second_row(office, late_one_first):
    (roster := office.root / "liste.csv").write_text("Name,Matrikelnummer\nNina Neu,05")
    main = {f"{name}_{n}": RIGHT for n, name in enumerate(THIS_YEAR, 1) if name != "Nina Neu"}
    runs = [
        (main, [row(n, name, NUMBERS[name]) for n, name in enumerate(THIS_YEAR, 1)], "main"),
        ({"Nina Neu_22": RIGHT}, [row(22, "Nina Neu", "05")], "late"),
    ]
    for codes, rows, name in runs[::-1] if late_one_first else runs:
        office.grade_moodle(codes, rows, name=name, roster=roster)
    assert office.admitted() == {f"{NUMBERS[name]} {name} 4 yes" for name in THIS_YEAR}


def test_two_accounts_with_one_number_and_name_are_one_person(office):
    office.grade_moodle({"Nina Neu_1": RIGHT}, [row(1, "Nina Neu", "05"), row(2, "Nina Neu", "5")])
    assert office.admitted() == {"05 Nina Neu 4 yes"}


def test_two_names_with_one_number_are_a_question(office):
    codes = {"Nina Neu_1": RIGHT, "Otto Alt_2": WRONG}
    office.grade_moodle(codes, [row(1, "Nina Neu", "05"), row(2, "Otto Alt", "05")])
    assert office.admitted() == {"05 Nina Neu 4 open", "05 Otto Alt 0 open"}
    office.decide(Same("own:moodle:1", "own:moodle:2", same=False))
    assert office.admitted() == {"05 Nina Neu 4 yes", "05 Otto Alt 0 no"}


@pytest.mark.parametrize("day", ["2026-11-01", None])
def test_moodles_list_of_participants_puts_no_lecturer_on_the_list(office, capsys, day):
    people = ["Dora,Dozent,,d@x.de,", "Nina,Neu,05,n@x.de,A", *["Tina,Tutor,0900,t@x.de,"] * bool(day)]
    (roster := office.root / "liste.csv").write_text(
        "\n".join(["Vorname,Nachname,ID-Nummer,E-Mail-Adresse,Gruppen", *people])
    )
    assert "Dozent" not in grade(office, ["Nina Neu"], RIGHT, day, roster=roster).printed
    assert office.admitted() == {"05 Nina Neu 4 yes"}
    assert "taken for staff and left out: Dora Dozent" in capsys.readouterr().out


def test_a_blind_worksheet_does_not_tell_who_teaches_so_the_number_does(office):
    people = [
        "Vorname,Nachname,ID-Nummer,E-Mail-Adresse,Gruppen",
        "Dora,Dozent,,d@x.de,",
        "Nina,Neu,05,n@x.de,",
    ]
    (roster := office.root / "liste.csv").write_text("\n".join(people))
    office.grade_moodle({"Participant_1": RIGHT}, [row(1, "")], roster=roster)
    assert office.admitted() == {"05 Nina Neu 0 open", "Participant_1 Participant_1 4 yes"}


def test_last_years_roster_is_refused(office):
    (roster := office.root / "liste.csv").write_text("\n".join(["Name", *LAST_YEAR]))
    with pytest.raises(CourseError, match="most people in the roster are not those in the submissions"):
        grade(office, THIS_YEAR, RIGHT, "2026-11-01", roster=roster)
    assert not is_results_folder(office.out)


@pytest.mark.parametrize("is_new_folder", [True, False])
@pytest.mark.parametrize("day", ["2026-11-01", None])
def test_last_years_decisions_are_not_taken_in(office, monkeypatch, day, is_new_folder):
    old = Office(office.root, "old")
    grade(old, THIS_YEAR, RIGHT, "2025-11-01")
    with monkeypatch.context() as patch:
        patch.setattr("coursekit.records.journal._now", lambda: datetime(2025, 11, 5).astimezone())
        old.decide(Admit("own:moodle:1"))
    if not is_new_folder:
        grade(office, THIS_YEAR, WRONG, day)
    office.take_decisions_of(old)
    with pytest.raises(CourseError, match="dates from 2025-11-05"):
        grade(office, THIS_YEAR, WRONG, day)
    shutil.rmtree(office.out / "decisions")
    grade(office, THIS_YEAR, WRONG, day)
    assert all(line.endswith("no") for line in office.admitted())
    office.take_decisions_of(old)
    grade(office, THIS_YEAR, WRONG, day, same_semester=True)
    assert any(line.endswith("Rita Wieder 0 yes") for line in office.admitted())


def test_last_years_download_does_not_go_into_a_folder_without_its_hidden_part(office):
    grade(office, THIS_YEAR, RIGHT)
    shutil.rmtree(office.out / ".course")
    with pytest.raises(CourseError, match="another semester"):
        grade(office, LAST_YEAR, RIGHT, first=11)
