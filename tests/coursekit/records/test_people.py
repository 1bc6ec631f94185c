"""Who is who across sheets and lists, who works with whom, and who is late."""

from datetime import datetime

import pytest

from coursekit.records.decisions import Deadline, Extend, Group, Same
from coursekit.records.people.person import Mention, Person
from coursekit.records.people.semester import join
from tests.coursekit.records.office import DOUBTFUL, ERIKA, MAX, RIGHT, WRONG, Office

DUE = datetime(2026, 11, 1, 12)
LATER = {ERIKA: "2026-11-02 12:30"}


def two_sheets(office, first, second, mails=None):
    other = Office(office.root, "out2")
    office.grade(dict.fromkeys(first, RIGHT), mails=mails)
    other.grade(dict.fromkeys(second, RIGHT), "zwei", mails=mails)
    return other


def joined(*offices):
    semester = join([office.open() for office in offices])
    people = {frozenset(s.student for s in one.standings.values()) for one in semester.participants}
    return sorted(map(sorted, people)), bool(semester.unsure)


def test_a_name_that_nobody_else_has_joins_two_sheets(office):
    other = two_sheets(office, ["Jörg Müller_1", MAX], ["Joerg Mueller_21", "Max Beispiel_22"])
    people = [["Joerg Mueller_21", "Jörg Müller_1"], [MAX, "Max Beispiel_22"]]
    assert joined(office, other) == (people, False)


def test_namesakes_are_asked_about_and_the_answer_holds(office):
    other = two_sheets(office, ["Kim Probe_1", "Kim Probe_2"], ["Kim Probe_21", "Kim Probe_22"])
    people, is_unsure = joined(office, other)
    assert (len(people), is_unsure) == (4, True)
    office.decide(Same(office.key("Kim Probe_1"), other.key("Kim Probe_22")))
    assert joined(office, other) == (
        [["Kim Probe_1", "Kim Probe_22"], ["Kim Probe_2", "Kim Probe_21"]],
        False,
    )


def test_an_address_tells_namesakes_apart_and_outlasts_a_name(office):
    mails = {"Kim Probe_1": "a@x.example", "Kim Probe_2": "b@x.example"}
    mails |= {"Kim Probe_21": "B@x.example", "Kim Neu_22": "a@x.example"}
    other = two_sheets(office, [*mails][:2], [*mails][2:], mails)
    assert joined(office, other) == ([["Kim Neu_22", "Kim Probe_1"], ["Kim Probe_2", "Kim Probe_21"]], False)


@pytest.mark.parametrize("later", ["Erika Neu_21", "Participant_21"])
def test_a_new_name_or_none_is_a_question_and_no_guess(office, later):
    people, is_unsure = joined(office, two_sheets(office, [ERIKA], [later]))
    assert (len(people), is_unsure) == (2, True)


def test_the_roster_gives_numbers_and_those_who_handed_in_nothing(office):
    roster = office.root / "liste.csv"
    roster.write_text("Liste\n\nMatr.-Nr.;Name\n0012345;Muster, Erika\n0023456;Ohne, Otto\n")
    assert "no submission: Otto Ohne" in office.grade({ERIKA: RIGHT}, roster=roster).printed
    office.grade()
    people = {s.person.name: s.person.matriculation for s in office.open().standings().values()}
    assert people == {"Erika Muster": "0012345", "Otto Ohne": "0023456"}


def test_a_typed_name_is_a_proposal_and_the_lecturers_word_gives_both_the_points(office):
    results = office.grade({ERIKA: f"# mit Max Beispiel\n{DOUBTFUL}", MAX: None})
    assert "Erika Muster + Max Beispiel" in results.printed
    assert list(results.rows) == [ERIKA]
    office.decide(Group((office.key(ERIKA), office.key(MAX))))
    office.mark(ERIKA, 3)
    results = office.grade()
    assert results.of(ERIKA) == results.of(MAX) == ("ok", "3", "3,00")
    assert "Gemeinsame Abgabe mit Erika Muster" in results.feedback(MAX)
    next_week = Office(office.root, "out2").grade({"Erika Muster_21": RIGHT, "Max Beispiel_22": None}, "zwei")
    assert list(next_week.rows) == ["Erika Muster_21"]
    assert list(office.decide(Group((office.key(MAX),))).rows) == [ERIKA]


def test_partners_with_different_files_are_a_question(office):
    office.grade({ERIKA: RIGHT, MAX: WRONG})
    results = office.decide(Group((office.key(ERIKA), office.key(MAX))))
    assert results.of(ERIKA)[::2] == results.of(MAX)[::2] == ("review", "")


@pytest.mark.parametrize(
    ("rule", "points", "note"),
    [
        (Deadline(DUE), "4", "late by 1 d 30 min"),
        (Deadline(DUE, 25), "3", "late by 1 d 30 min, which costs 1 points"),
        (Deadline(DUE, 25, per_day=True), "2", "late by 1 d 30 min, which costs 2 points"),
        (Deadline(DUE, 60, per_day=True), "0", "late by 1 d 30 min, which costs 4 points"),
        (Deadline(DUE, 25, grace_minutes=1470), "4", ""),
    ],
)
def test_late_work_costs_what_the_lecturer_says(office, rule, points, note):
    office.grade({ERIKA: RIGHT, MAX: RIGHT}, times=LATER | {MAX: "2026-11-01 12:00"})
    office.decide(rule)
    results = office.grade()
    assert (results.of(ERIKA), results.rows[ERIKA]["note"]) == (("ok", points, f"{points},00"), note)
    assert (results.rows[MAX]["points"], results.rows[MAX]["note"]) == ("4", "")
    assert ("nach der Frist" in results.feedback(ERIKA)) == (points != "4")


@pytest.mark.parametrize(
    ("until", "points"), [(None, "4"), (datetime(2026, 11, 2, 12, 30), "4"), (datetime(2026, 11, 2), "3")]
)
def test_an_extension_holds_for_the_student_and_the_partner(office, until, points):
    office.grade(
        {ERIKA: RIGHT, MAX: None, "Otto Probe_13": RIGHT}, times=LATER | {"Otto Probe_13": LATER[ERIKA]}
    )
    pair = office.key(ERIKA), office.key(MAX)
    rows = office.decide(Deadline(DUE, 25, per_day=True), Group(pair), Extend(pair[1], until)).rows
    assert [row["points"] for row in rows.values()] == [points, points, "2"]


def test_a_file_that_was_in_time_stays_so_when_it_is_uploaded_again(office):
    office.grade({ERIKA: RIGHT})
    office.decide(Deadline(DUE, 25))
    # The later time may just as well show that the download is old.
    assert office.grade({ERIKA: RIGHT}, times=LATER).of(ERIKA) == ("review", "4", "")
    assert office.grade({ERIKA: RIGHT}, times=LATER, confirm=[ERIKA]).of(ERIKA) == ("ok", "4", "4,00")


@pytest.mark.parametrize(
    ("text", "file", "is_proposed"),
    [
        ("Gruppe: Muster, Beispiel", "own", True),
        ("mit mb@uni.example", "own", True),
        ("Matr. 123401", "own", True),
        ("", "own_Erika_Muster_Max_Beispiel", True),
        ("", "own_Muster_Beispiel", True),
        ("erika.mb@uni.example", "own", False),
        ("zum Beispiel so", "own_Erika_Muster", False),
        ("Erika Muster, Übung bei Frau Beispiel", "own", False),
    ],
)
def test_the_ways_to_name_a_partner(office, text, file, is_proposed):
    (office.root / "in/Erika Muster").mkdir(parents=True)
    (office.root / f"in/Erika Muster/{file}.ipynb").write_text(office.notebook(f"{RIGHT} # {text}"))
    roster = office.root / "liste.csv"
    roster.write_text(
        "Name,Matrikelnummer,E-Mail\nErika Muster,0123400,\nMax Beispiel,0123401,mb@uni.example"
    )
    office.grade(source="in", roster=roster)
    assert bool(office.open().proposals()) == is_proposed


def test_a_later_folder_of_ilias_does_not_respell_a_name():
    listed = Mention("a", "blatt1", "list", "", ("Emre Şahin",))
    assert Person((Mention("b", "blatt2", "ilias", "", ("Emre __ahin",)), listed)).name == "Emre Şahin"
