"""A later list, group or file takes away neither points nor a decision without a question."""

import shutil
import zipfile
from datetime import datetime

import pytest

from coursekit.records.decisions import Choose, Count, Deadline, Excuse, Group, Points, Remove, Same, Undo
from tests.coursekit.lms.made_up_lms import row
from tests.coursekit.marking.cohort import Marker
from tests.coursekit.records.office import DOUBTFUL, ERIKA, MAX, RIGHT, WRONG

BROKEN = ['{"cells": [']
PAIR = [row(11, "Anna Alt", "111", group="Gruppe A"), row(12, "Ben Beispiel", "222", group="Gruppe A")]


def grade_folder(office, folder, code, roster="", name="Anna Alt"):
    (office.root / folder).mkdir(exist_ok=True)
    (office.root / folder / f"{name}.ipynb").write_text(office.notebook(code))
    (office.root / "liste.csv").write_text(roster)
    return office.grade(source=folder, roster=office.root / "liste.csv" if roster else None)


@pytest.mark.parametrize("by_hand", [False, True])
@pytest.mark.parametrize(("later", "ben"), [("Ben Beispiel,022\n", "022"), ("", "Ben Beispiel")])
def test_a_later_list_dissolves_no_group(office, by_hand, later, ben):
    team = "" if by_hand else "1"
    first = f"Name,E-Mail,Team\nAnna Alt,a@uni.example,{team}\nBen Beispiel,b@uni.example,{team}\nCem Weg,,\n"
    grade_folder(office, "in", RIGHT, first)
    if by_hand:
        office.decide(Group((office.key("Anna Alt"), office.key("Ben Beispiel"))))
    grade_folder(office, "in", RIGHT, f"Name,Matrikelnummer\nAnna Alt,011\n{later}")
    assert office.admitted() == {"011 Anna Alt 4 yes", f"{ben} Ben Beispiel 4 yes"}


def test_a_later_list_corrects_numbers_and_forms_teams_but_changes_none(office):
    def listing(*people):
        names = "Anna Alt", "Ben Beispiel", "Cem Dritt"
        rows = "".join(f"{name},{rest}\n" for name, rest in zip(names, people, strict=True))
        return grade_folder(office, "in", RIGHT, f"Name,Matrikelnummer,Team\n{rows}").printed

    listing("011,1", "099,2", "033,3")
    listing("011,1", "099,1", "033,3")
    assert "other teams" not in listing("011,7", "022,7", "033,")
    assert "`course review` can change: Anna Alt, Ben Beispiel\n" in listing("011,1", "022,2", "033,1")
    assert office.admitted() == {"011 Anna Alt 4 yes", "022 Ben Beispiel 4 yes", "033 Cem Dritt 0 no"}


@pytest.mark.parametrize(
    ("in_moodle", "listed"),
    [
        (("aa1", "bb2"), {"011 Anna Alt 4 yes"}),
        (("099", "022"), {"011 Anna Alt 0 open", "099 Anna Alt 4 yes"}),
    ],
)
def test_another_number_in_moodle_splits_nobody_in_silence(office, in_moodle, listed):
    rows = [row(11, "Anna Alt", in_moodle[0]), row(12, "Ben Beispiel", in_moodle[1])]
    (roster := office.root / "liste.csv").write_text("Name,Matrikelnummer\nAnna Alt,011\nBen Beispiel,022\n")
    office.grade_moodle({"Anna Alt_11": RIGHT}, rows, roster=roster)
    assert office.admitted() == listed | {"022 Ben Beispiel 0 no"}


def test_the_roster_completes_an_ilias_team_of_which_two_uploaded(office):
    for folder in ("Alt_Anna_aalt_1", "Beispiel_Ben_bb_2"):
        (path := office.root / "ilias/Blatt 1/Abgaben/Team 12" / folder).mkdir(parents=True)
        (path / "own.ipynb").write_text(office.notebook(RIGHT))
    names = "Anna Alt", "Ben Beispiel", "Cem Dritt"
    (roster := office.root / "liste.csv").write_text(
        "Name,Team\n" + "".join(f"{n},Keine Ahnung\n" for n in names)
    )
    assert office.grade(source="ilias", roster=roster).of("Cem Dritt")[:2] == ("ok", "4")


@pytest.mark.parametrize("in_formgrader", [False, True])
def test_a_groups_mark_stays_with_each_who_handed_in_that_file(office, in_formgrader):
    office.grade({ERIKA: WRONG, MAX: WRONG, "Cem Dritt_13": WRONG})
    office.decide(Group((office.key(ERIKA), office.key(MAX))))
    office.enter_in_formgrader(ERIKA, 3) if in_formgrader else office.mark(ERIKA, 3)
    office.decide(Group((office.key(ERIKA),)))
    graded = office.mark(ERIKA, 1)
    assert [graded.of(who)[:2] for who in (ERIKA, MAX, "Cem Dritt_13")] == [("ok", p) for p in "130"]


@pytest.mark.parametrize("later", [[], [PAIR[0], PAIR[1] | {"group": "Gruppe B"}]])
def test_a_group_with_a_folder_for_each_member_outlasts_the_worksheet(office, later):
    anna, ben = files = dict.fromkeys(["Gruppe A-Anna Alt_11", "Gruppe A-Ben Beispiel_12"], WRONG)
    office.grade_moodle(files, PAIR)
    office.grade_moodle(files, later)
    assert office.mark(anna, 3).of(ben)[:2] == ("ok", "3")


def test_what_is_decided_on_a_moodle_group_holds_for_its_members(office):
    office.grade_moodle({"Gruppe A_5": WRONG}, PAIR)
    office.decide(Excuse(office.key("Gruppe A_5")))
    assert all(standing.excused for standing in office.open().standings().values())
    graded = office.decide(Remove(office.key("Gruppe A_5")))
    assert [line["Bewertung"] for line in graded.lms.values()] == ["", ""]


def test_a_removed_persons_new_file_is_a_question(office):
    office.grade({ERIKA: BROKEN, MAX: RIGHT})
    office.decide(Remove(office.key(ERIKA)))
    assert "you removed" in office.grade({ERIKA: RIGHT, MAX: RIGHT}).rows[ERIKA]["note"]
    assert f"{ERIKA} Erika Muster 4 open" in office.admitted()
    assert ERIKA not in office.decide(Remove(office.key(ERIKA))).rows
    office.decide(Undo(office.step.id))
    assert office.grade(confirm=[ERIKA]).of(ERIKA) == ("ok", "4", "4,00")


def test_a_person_whom_a_tutor_added_travels_with_the_tutors_decisions(office):
    office.grade({MAX: RIGHT})
    tina = office.copy_for("tina")
    anna = tina.open().enrolling("Anna Alt", "011")
    tina.decide(anna, Group((anna.person, tina.key(MAX))))
    office.take_decisions_of(tina)
    assert "011 Anna Alt 4 yes" in office.admitted()


@pytest.mark.parametrize("numbers", [("111", "222"), ("", "")])
def test_a_second_assignment_for_late_work_has_the_same_people(office, numbers):
    first, second = (
        [row(n, "Anna Alt", numbers[0]), row(n + 1, "Ben Beispiel", numbers[1])] for n in (11, 31)
    )
    office.grade_moodle({"Ben Beispiel_12": RIGHT}, first)
    late = office.grade_moodle({"Anna Alt_31": RIGHT}, second, name="late")
    assert [line["Bewertung"] for line in late.lms.values()] == ["5,71", ""]
    assert sorted(line[-5:] for line in office.admitted()) == ["4 yes", "4 yes"]


def test_a_namesake_in_another_tutorials_worksheet_is_somebody_else(office):
    office.grade_moodle({"Anna Alt_11": RIGHT}, [row(11, "Anna Alt"), row(12, "Ben Beispiel")])
    office.grade_moodle({"Cem Dritt_14": RIGHT}, [row(13, "Anna Alt"), row(14, "Cem Dritt")], name="other")
    assert "Anna Alt_13 Anna Alt 0 no" in office.admitted()


def test_a_mailed_file_is_not_late_even_if_it_is_uploaded_too(office):
    office.grade({ERIKA: RIGHT}, times={ERIKA: "2026-11-03 10:00"})
    assert office.decide(Deadline(datetime(2026, 11, 2), 50)).of(ERIKA)[1] == "2"
    office.open().add_file(office.key(ERIKA), "own.ipynb", office.notebook(RIGHT).encode())
    assert office.grade().of(ERIKA)[:2] == ("ok", "4")


def test_partners_who_both_mailed_a_file_are_a_question(office):
    office.grade({ERIKA: None, MAX: None, "Cem Dritt_13": RIGHT})
    for who, code in ((ERIKA, RIGHT), (MAX, WRONG)):
        office.open().add_file(office.key(who), "own.ipynb", office.notebook(code).encode())
    office.grade()
    assert office.decide(Group((office.key(ERIKA), office.key(MAX)))).of(ERIKA)[0] == "review"


def test_an_older_download_does_not_replace_newer_work(office):
    for name, code, day in (("later", RIGHT, 2), ("first", WRONG, 1)):
        rows = [row(11, "Erika Muster", handed_in=f"2026-11-0{day} 10:00")]
        graded = office.grade_moodle({ERIKA: code}, rows, name=name)
    assert graded.of(ERIKA) == ("review", "4", "")


def test_a_new_file_in_the_usual_folder_does_not_displace_a_mailed_one_in_silence(office):
    steps = ("in", WRONG), ("in", f"{WRONG} # 2"), ("mail", RIGHT), ("in", f"{WRONG} # 3")
    assert [grade_folder(office, *step).of("Anna Alt")[0] for step in steps] == ["ok", "ok", "ok", "review"]


def test_no_points_for_an_unreadable_file_say_nothing_of_its_replacement(office):
    office.grade({ERIKA: BROKEN})
    office.decide(*(Points(office.key(ERIKA), office.standing(ERIKA).file, t, 0) for t in ("double", "why")))
    office.grade({ERIKA: [office.notebook(RIGHT, "Eine gute Antwort.")]})
    assert office.grade(confirm=[ERIKA]).rows[ERIKA]["note"] == "not marked yet: why"


@pytest.mark.parametrize(("counts", "uploaded"), [("bonus", "4,00"), ("dropped", "")])
def test_a_sheet_without_a_counting_task_sends_no_zero(office, counts, uploaded):
    office.grade({ERIKA: RIGHT})
    assert office.decide(Count("why", counts), Count("double", counts)).of(ERIKA)[2] == uploaded


def test_an_uploaded_grade_that_no_longer_stands_is_named(office):
    ours = "Auswertung: 4 von 7 (automatisch erstellt)"
    rows = [
        row(11, "Erika Muster"),
        row(12, "Ben Alt", grade="5,71", comment=ours),
        row(13, "Cem", grade="1"),
    ]
    assert "delete it there: Ben Alt (5,71)\n" in office.grade_moodle({ERIKA: RIGHT}, rows).printed


@pytest.mark.parametrize(
    ("other", "mailed", "status"),
    [
        (ERIKA, f"{RIGHT} # v2", "ok"),
        (ERIKA, WRONG, "review"),
        (MAX, f"{RIGHT} # v2", "review"),
        (MAX, WRONG, "review"),
    ],
)
def test_a_mailed_file_replaces_the_students_upload_but_not_a_partners(office, other, mailed, status):
    office.grade({ERIKA: None, MAX: None} | {other: RIGHT})
    grade_folder(office, "mail", mailed, name="Erika Muster")
    assert office.decide(Group(tuple(office.open().standings()))).of(MAX)[0] == status


def test_a_file_that_was_added_beside_a_tutors_removal_is_a_question(office):
    office.grade({ERIKA: BROKEN, MAX: RIGHT})
    (tina := office.copy_for("tina")).decide(Remove(office.key(ERIKA)))
    office.open().add_file(office.key(ERIKA), "own.ipynb", office.notebook(RIGHT).encode())
    office.take_decisions_of(tina)
    assert office.grade().of(ERIKA)[:2] == ("review", "4")


def test_a_groups_new_file_brings_back_no_removed_member(office):
    office.grade_moodle({"Gruppe A_5": WRONG}, PAIR)
    office.decide(Remove(office.key("Ben Beispiel_12")))
    office.grade_moodle({"Gruppe A_5": RIGHT}, PAIR)
    assert office.admitted() == {"111 Anna Alt 4 yes"}


def test_an_extension_in_moodle_holds_for_the_partner_who_uploads(office):
    extended = "Keine Abgabe - Verlängerung gewährt bis: 10. November 2026, 23:59"
    rows = [row(11, "Erika Muster", handed_in="2026-11-03 10:00"), row(12, "Max Beispiel", status=extended)]
    office.grade_moodle({ERIKA: RIGHT}, rows)
    assert office.decide(Deadline(datetime(2026, 11, 2), 50)).of(ERIKA)[1] == "2"
    assert office.decide(Group((office.key(ERIKA), office.key(MAX)))).of(ERIKA)[1] == "4"


def test_one_time_for_several_files_costs_nothing_without_a_question(office):
    office.grade({ERIKA: [office.notebook(WRONG), office.notebook(RIGHT)]}, times={ERIKA: "2026-11-03 10:00"})
    office.grade(confirm=[ERIKA])
    assert "may have come in time" in office.decide(Deadline(datetime(2026, 11, 2), 50)).rows[ERIKA]["note"]
    [ask] = Marker(office.root, "out").desk.asks()
    [in_time] = [choice for choice in ask.choices if choice.label == "It came in time"]
    assert office.decide(*in_time.actions).of(ERIKA)[:2] == ("ok", "4")


@pytest.mark.parametrize(("first", "status"), [(f"{RIGHT} # v1", "review"), (WRONG, "ok")])
def test_a_late_upload_replaces_one_in_time_only_at_no_loss(office, first, status):
    office.grade({ERIKA: first})
    earlier = office.standing(ERIKA).file
    office.decide(Deadline(datetime(2026, 11, 2), 60))
    assert office.grade({ERIKA: RIGHT}, times={ERIKA: "2026-11-03 10:00"}).of(ERIKA)[:2] == (status, "1.6")
    assert office.standing(ERIKA).high == (4 if status == "review" else 1.6)
    both = earlier, office.standing(ERIKA).file
    assert office.decide(Choose(office.key(ERIKA), both[1], both)).of(ERIKA)[:2] == ("ok", "1.6")


def test_a_late_upload_without_points_is_asked_about_too(office):
    office.grade({ERIKA: RIGHT})
    office.decide(Deadline(datetime(2026, 11, 2), 25))
    assert office.grade({ERIKA: WRONG}, times={ERIKA: "2026-11-03 10:00"}).of(ERIKA) == ("review", "0", "")


def grade_studip(office, uploads, roster):
    rows = [f"{file};1;Max;Muster;0;{day:02}.11.2026 10:00;{file}" for file, day, _ in uploads]
    with zipfile.ZipFile(office.root / "studip.zip", "w") as archive:
        archive.writestr("archive_filelist.csv", "\n".join(["a;b;c;d;e;f;g", *rows]))
        for file, _, code in uploads:
            archive.writestr(file, office.notebook(code))
    (office.root / "liste.csv").write_text(f"Name,Matrikelnummer\n{roster}")
    return office.grade(source="studip.zip", roster=office.root / "liste.csv")


def test_each_file_in_studip_has_its_own_time(office):
    grade_studip(office, [("a.ipynb", 1, RIGHT), ("b.ipynb", 3, f"{RIGHT} # v2")], "Max Muster,1")
    office.decide(Deadline(datetime(2026, 11, 2), 50))
    standing = office.standing("Max Muster")
    digests, points = tuple(version.digest for version in standing.versions), {}
    for version in standing.versions:
        office.decide(Choose(standing.person.key, version.digest, digests))
        points[version.name] = version.handed_in.day, office.standing("Max Muster").points
    assert points == {"a.ipynb": (1, 4), "b.ipynb": (3, 2)}


@pytest.mark.parametrize("by_confirm", [False, True])
def test_a_choice_from_before_the_deadline_is_asked_again_if_it_now_costs_points(office, by_confirm):
    grade_studip(office, [("a.ipynb", 1, RIGHT), ("b.ipynb", 3, f"{RIGHT} # v2")], "Max Muster,1")
    standing = office.standing("Max Muster")
    if by_confirm:
        office.grade(source="studip.zip", confirm=["Max Muster"])
    else:
        office.decide(Choose(standing.person.key, standing.file, tuple(v.digest for v in standing.versions)))
    note = office.decide(Deadline(datetime(2026, 11, 2), 50)).rows["Max Muster"]["note"]
    assert "a.ipynb from studip.zip could give more points" in note


@pytest.mark.parametrize(("again", "points", "is_asked"), [(RIGHT, "4", False), (f"{RIGHT}\n", "2", True)])
def test_the_same_work_again_in_studip_is_not_late_without_a_question(office, again, points, is_asked):
    grade_studip(office, [("a.ipynb", 1, RIGHT), ("b.ipynb", 3, again)], "Max Muster,1")
    row = office.decide(Deadline(datetime(2026, 11, 2), 50)).rows["Max Muster"]
    assert (row["points"], "may have come in time" in row["note"]) == (points, is_asked)


def test_a_namesake_in_studip_stays_open_until_the_student_has_points(office):
    grade_studip(office, [("a.ipynb", 1, RIGHT), ("b.ipynb", 1, WRONG)], "Max Muster,1\nMax Muster,2")
    office.decide(Same(office.key("Max Muster"), "own:list:1"))
    assert "2 Max Muster 0 open" in office.admitted()
    office.decide(Points("own:list:2", "", "double", 0), Points("own:list:2", "", "why", 0))
    assert "2 Max Muster 0 no" in office.admitted()


@pytest.mark.parametrize(
    ("uploaded", "mailed", "status"),
    [(RIGHT, WRONG, "review"), (DOUBTFUL, WRONG, "review"), (WRONG, RIGHT, "ok")],
)
def test_a_members_mail_costs_the_group_no_points_without_a_question(office, uploaded, mailed, status):
    office.grade_moodle({"Gruppe A_5": uploaded}, PAIR)
    grade_folder(office, "mail", mailed)
    assert office.standing("Ben Beispiel_12").status == status


def test_marks_that_were_given_apart_are_a_conflict_once_the_two_are_partners(office):
    office.grade({ERIKA: WRONG, MAX: WRONG})
    office.mark(ERIKA, 3)
    office.mark(MAX, 1)
    graded = office.decide(Group((office.key(ERIKA), office.key(MAX))))
    assert "markers disagree on the points" in graded.rows[ERIKA]["note"]
    graded = office.mark(ERIKA, 2)
    assert graded.of(ERIKA) == graded.of(MAX) == ("ok", "2", "2,00")


def test_a_tutors_gradebook_that_comes_again_brings_back_nothing_undone(office):
    office.grade({ERIKA: WRONG, MAX: WRONG})
    tina = office.copy_for("tina")
    for student in (ERIKA, MAX):
        tina.enter_in_formgrader(student, 4)
        shutil.copy(tina.out / "gradebook.db", office.out)
        assert office.grade().of(student)[1] == "4"
        graded = office.decide(Undo(office.open().steps()[-1].id))
    assert (graded.of(ERIKA)[1], len(office.open().steps()[-2].actions)) == ("0", 1)


def test_an_added_person_keeps_the_number_when_the_mail_is_graded(office):
    office.grade({MAX: RIGHT})
    office.decide(office.open().enrolling("Anna Alt", "011"))
    grade_folder(office, "mail", RIGHT)
    assert "011 Anna Alt 4 yes" in office.admitted()


def test_the_summary_names_a_row_that_is_gone(office):
    office.grade({ERIKA: RIGHT, MAX: RIGHT})
    office.decide(Remove(office.key(MAX)))
    assert f"{MAX}: 4 -> no row" in office.grade().printed
