import csv
import html
import io
import re
from dataclasses import replace
from datetime import datetime

import pytest

from coursekit.errors import CourseError
from coursekit.lms import read_worksheet
from coursekit.lms.comments import framed, is_lecturers
from coursekit.lms.filling import COMMENTS_FILE, GRADES_FILE, Filling, Mark
from coursekit.lms.submissions import Participant
from tests.coursekit.lms.downloads.made_up import listed

GERMAN = {
    "id": "ID",
    "name": "Vollständiger Name",
    "status": "Status",
    "group": "Gruppe",
    "grade": "Bewertung",
    "maximum": "Bestwertung",
    "changeable": "Bewertung kann geändert werden",
    "email": "E-Mail-Adresse",
    "matriculation": "ID-Nummer",
    "handed_in": "Zuletzt geändert (Abgabe)",
    "graded_at": "Zuletzt geändert (Bewertung)",
    "comment": "Feedback als Kommentar",
}
STUDENTS = ["Erika Mustermann_11", "Jörg Müller_12"]
OURS = framed("Gut.")
OF_EARLIER_RELEASE = "Auswertung: Gut. (automatisch erstellt)"


def row(number, name, **cells):
    usual = {"status": "Zur Bewertung abgegeben", "grade": "", "maximum": "24,00", "changeable": "Ja"}
    return {"id": f"Teilnehmer/in{number}", "name": name, **usual, "graded_at": "-", "comment": "", **cells}


def as_csv(*rows, delimiter=",", without=()):
    roles = [role for role in GERMAN if role in rows[0] and role not in without]
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(
        [cells[role] for role in roles] for cells in [GERMAN, *rows]
    )
    return text.getvalue()


ROWS = [row(11, "Erika Mustermann"), row(12, "Jörg Müller"), row(13, "Jörg Müller", status="Keine Abgabe")]
CLEAN = as_csv(*ROWS)


@pytest.fixture
def grade(tmp_path):
    """Reads a worksheet and gives the students 15, 14, ... of 20 points; `first` changes the first mark."""

    def run(text, students=STUDENTS, **first):
        download = listed(tmp_path, [f"{student}_assignsubmission_file/b.ipynb" for student in students])
        (tmp_path / "w.csv").write_bytes(text.encode() if isinstance(text, str) else text)
        worksheet = read_worksheet(tmp_path / "w.csv", download)
        marks = {s: Mark(15 - i, 20, "Gut.") for i, s in enumerate(download.submissions)}
        marks[download.submissions[0]] = replace(marks[download.submissions[0]], **first)
        by_number = {number: marks[submission] for number, submission in worksheet.submitted.items()}
        return worksheet, Filling(worksheet.table, by_number)

    return run


def records(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


def column(graded, title="Bewertung"):
    return [cells[title] for cells in records(graded[1].files()[GRADES_FILE])]


def exported(comment):
    """What Moodle's worksheet holds of a comment, after `format_text` in its lib/tablelib.php."""
    return html.unescape(re.sub("<[^>]*>?", "", comment.replace("</p>", "   ")))


def test_grades_are_scaled_and_all_else_is_kept(grade):
    worksheet, filling = grade(CLEAN)
    filled = [
        ROWS[0] | {"grade": "18,00", "comment": OURS},
        ROWS[1] | {"grade": "16,80", "comment": OURS},
        ROWS[2],
    ]
    assert filling.files() == {GRADES_FILE: as_csv(*filled).encode("utf-8-sig")}
    assert [*worksheet.warnings, *filling.changes()] == []


def test_an_english_worksheet_gets_decimal_points(grade):
    text = (
        'Identifier,"Full name",Grade,"Maximum grade","Last modified (grade)","Feedback comments"\n'
        'Participant 11,"Erika Mustermann",,100.00,-,\nParticipant 12,"Jörg Müller",,"100,00",-,\n'
        'Participant 13,"Bea Beispiel","7,5",100,-,\n'
    )
    assert column(grade(text), "Grade") == ["75.00", "70.00", "7.5"]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + as_csv(*ROWS, delimiter=";") + ";;;;;;;\r\n\r\n",
        as_csv(*ROWS, delimiter="\t"),
        "sep=;\r\n" + as_csv(*ROWS, delimiter=";"),
        '"Blatt 1, Stand; heute"\n\n' + CLEAN,
        CLEAN.replace("\r\n", "\r"),
        CLEAN.replace("\r\n", ",,\n\n"),
        CLEAN.replace(",\r\n", "\r\n"),
        CLEAN.replace("ID,", " id ,").replace(",Bewertung,", ",BEWERTUNG,"),
        CLEAN + "Summe,3\r\n",
    ],
)
def test_a_trip_through_excel_gives_the_same_file(grade, text):
    assert grade(text)[1].files() == grade(CLEAN)[1].files()


@pytest.mark.parametrize(
    ("maximum", "points", "expected"),
    [
        ("24", 0, "0,00"),
        ("1.000,00", 10, "500,00"),
        ("24.00", 20, "24,00"),
        ("100,000", 10, "50,00"),
        ("1", 2.5, "0,13"),
        ("10", 22, "10,00"),
    ],
)
def test_scaling_rounds_half_up_and_stays_in_moodles_range(grade, maximum, points, expected):
    text = as_csv(*(cells | {"maximum": maximum} for cells in ROWS))
    assert column(grade(text, points=points))[0] == expected


def test_unsettled_points_give_no_grade_and_keep_the_earlier_comment(grade):
    earlier = "Auswertung: a<b (automatisch erstellt)"
    text = as_csv(ROWS[0] | {"grade": "3,00", "comment": earlier}, ROWS[1], ROWS[2] | {"grade": "5,00"})
    graded = grade(text, points=None)
    assert column(graded) == ["", "16,80", "5,00"]
    assert list(map(exported, column(graded, GERMAN["comment"]))) == [earlier, OURS, ""]
    (change,) = graded[1].changes()
    assert change.endswith("Moodle keeps what it has: Erika Mustermann (3,00)")


@pytest.mark.parametrize("in_moodle", [OURS, f"<p>{OURS}</p>", OF_EARLIER_RELEASE])
def test_regrading_replaces_our_comment_and_reports_the_change(grade, in_moodle):
    text = as_csv(ROWS[0] | {"grade": "18,00", "comment": exported(in_moodle)}, *ROWS[1:])
    graded = grade(text, points=20, comment="Neu.")
    assert column(graded, GERMAN["comment"])[0] == framed("Neu.")
    (change,) = graded[1].changes()
    assert change.endswith(": Erika Mustermann (18,00 -> 24,00)")


@pytest.mark.parametrize("whose", [0, 2])
@pytest.mark.parametrize(
    "in_moodle",
    [
        "<p>Bei outputs&lt;threshold fehlt ein Fall</p>",
        'Siehe <a href="https://uni.example/roc">hier</a>',
        '<p><img src="skizze.png"></p>',
        f"<p>{OURS} Schön!</p>",
        f'<p>{OURS}</p><p><img src="skizze.png"></p>',
        "<p>Auswertung: fehlt</p>",
        OURS.replace("Gut.", "Gut. Bitte in die Sprechstunde kommen."),
        framed("17 von 20").replace("17", "19"),
        f"{OURS} Dazu: {OURS}",
    ],
)
def test_no_upload_touches_a_comment_that_was_written_in_moodle(grade, in_moodle, whose):
    rows = list(ROWS)
    rows[whose] = rows[whose] | {"comment": exported(in_moodle)}
    text = as_csv(*rows).replace(",   \r\n", ',"   "\r\n')  # Moodle quotes blanks
    files = grade(text)[1].files()
    grades, comments = records(files[GRADES_FILE]), records(files[COMMENTS_FILE])
    assert [cells["Bewertung"] for cells in grades] == ["18,00", "16,80", ""]
    assert GERMAN["comment"] not in grades[0]
    # With their grades, since Moodle skips in the second file whatever the first has changed.
    others = [("Teilnehmer/in11", "18,00", OURS), ("Teilnehmer/in12", "16,80", OURS)][whose == 0 :]
    assert [(cells["ID"], cells["Bewertung"], cells[GERMAN["comment"]]) for cells in comments] == others


@pytest.mark.parametrize(("comment", "named"), [("Gut.", 0), ("Neu.", 1)])
def test_an_outdated_automatic_comment_within_the_lecturers_is_named(grade, comment, named):
    text = as_csv(ROWS[0] | {"comment": f"Schön! {OURS}"}, ROWS[1] | {"comment": OURS})
    _, filling = grade(text, comment=comment)
    assert list(filling.files()) == [GRADES_FILE]
    assert [line.rpartition(": ")[2] for line in filling.changes()] == ["Erika Mustermann"] * named


@pytest.mark.parametrize("said", ["<b>a</b> & b", "x <= -1; =SUMME(A1);-@", 'print("a\\") &amp; \\'])
def test_a_markers_comment_reaches_the_student_as_typed(grade, said):
    cell = column(grade(CLEAN, comment=said), GERMAN["comment"])[0]
    assert re.fullmatch(
        rf"Auswertung: {re.escape(said)} \[\w{{4}}\] \(automatisch erstellt\)", exported(cell)
    )
    assert not is_lecturers(exported(cell))
    assert not re.search(r';[ "]*[-+=@]|\\', cell)


def test_other_cells_stay_text_and_break_no_import(grade):
    graded = grade(as_csv(row(11, "=Erika Mustermann", email='a\\" b\\')), STUDENTS[:1])
    assert column(graded, GERMAN["name"]) == ["'=Erika Mustermann"]
    assert column(graded, GERMAN["email"]) == ['a\\ " b\\ ']


def test_a_locked_row_is_left_alone(grade):
    graded = grade(as_csv(ROWS[0] | {"changeable": "Nein", "grade": "1,00"}, ROWS[1]))
    assert (column(graded), column(graded, GERMAN["comment"])) == (["1,00", "16,80"], ["", OURS])
    assert "locked" in graded[0].warnings[0]


TEAMS = [
    row(17, "Erika Mustermann", group="B & C"),
    row(18, "Jörg Müller", group="Gruppe_A"),
    row(19, "Bea Beispiel", group="Gruppe_A"),
    row(20, "Max Muster", group="Gruppe D"),
]


@pytest.mark.parametrize(
    ("students", "grades"),
    [
        (["B amp; C_18", "Gruppe A_17"], ["18,00", "16,80", "16,80", ""]),  # each has a participant's number
        (["Gruppe A_5", "Gruppe E_20"], ["", "18,00", "18,00", ""]),
        (["Gruppe A-Bea Beispiel_19", "Gruppe A-Jörg Müller_18"], ["", "16,80", "18,00", ""]),
    ],
)
def test_a_groups_grade_reaches_its_members_and_nobody_else(grade, students, grades):
    assert column(grade(as_csv(*TEAMS), students)) == grades


def test_groups_with_similar_names_are_told_apart(grade):
    text = as_csv(row(1, "Bea Beispiel", group="Gruppe 11"), row(2, "Max Muster", group="Gruppe 1.1"))
    assert column(grade(text, ["Gruppe 1.1_1"])) == ["", "18,00"]


@pytest.mark.parametrize(
    ("text", "students"),
    [
        (as_csv(*ROWS, without=["name"]), ["Participant_11", "Participant_12"]),
        (CLEAN, ["Teilnehmerin_11", "Teilnehmerin_12"]),
        (
            as_csv(*(cells | {"group": "A"} for cells in ROWS), without=["name"]),
            ["A-Participant_11", "A-Participant_12"],
        ),
        (CLEAN.replace("Erika Mustermann", '"Mustermann, Erika"'), STUDENTS),
        (CLEAN.replace("Mustermann", "O'Muster"), ["Erika OMuster_11", "Jörg Müller_12"]),
        (CLEAN.replace("Teilnehmer/in", "Teilnehmer*in"), STUDENTS),
    ],
)
def test_blind_marking_and_other_forms_of_a_name(grade, text, students):
    assert column(grade(text, students)) == ["18,00", "16,80", ""]


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        (as_csv(ROWS[0]), "enter the grade by hand: Jörg Müller_12"),
        (as_csv(ROWS[0] | {"status": "Keine Abgabe"}, ROWS[1]), "shows no submission"),
        (as_csv(ROWS[0] | {"status": "Entwurf (nicht abgegeben)"}, ROWS[1]), "a draft"),
        (
            as_csv(ROWS[0] | {"status": "Zur Bewertung abgegeben - 2 Tage zu spät"}, ROWS[1]),
            "a late submission",
        ),
        (as_csv(ROWS[0] | {"id": "11"}, ROWS[1]), "lost their prefix: 11"),
        (as_csv(*ROWS, without=["comment"]), "no comment column"),
        (as_csv(*ROWS, without=["name"]), "by number alone"),
    ],
)
def test_warnings(grade, text, warning):
    (only,) = grade(text)[0].warnings
    assert warning in only


def test_a_submission_that_the_download_lacks_is_passed_on(grade):
    worksheet = grade(as_csv(*ROWS, row(14, "Bea Beispiel")))[0]
    assert worksheet.uploads["14"].is_submitted and "14" not in worksheet.submitted


@pytest.mark.parametrize(
    ("text", "students", "cause"),
    [
        (b"PK\3\4", STUDENTS, "Excel workbook"),
        (CLEAN.encode("cp1252"), STUDENTS, "not UTF-8"),
        (CLEAN.encode("utf-16"), STUDENTS, "not UTF-8"),
        (CLEAN.encode().decode("cp1252"), STUDENTS, "garbled umlauts"),
        ("", STUDENTS, "is empty"),
        ("student,points\nanna,3\n", STUDENTS, "no German or English grading worksheet"),
        (CLEAN.splitlines()[0], STUDENTS, "lists no participants"),
        (CLEAN.replace("Bestwertung", "Skala"), STUDENTS, "on a scale"),
        (as_csv(*ROWS, without=["graded_at"]), STUDENTS, "lacks the column `Zuletzt geändert (Bewertung)`"),
        (CLEAN.replace("Status", "Bewertung"), STUDENTS, "twice"),
        (CLEAN.replace("24,00", "1.000"), STUDENTS, "line 2: the maximum grade '1.000'"),
        (CLEAN.replace("24,00", "20,00", 1), STUDENTS, "line 3: the maximum grade '24,00' differs"),
        (CLEAN + 'Teilnehmer/in14,"Bea', STUDENTS, "line 5: the quotes"),
        (as_csv(*ROWS, ROWS[0] | {"grade": "1"}), STUDENTS, "lines 2 and 5"),
        (CLEAN, ["Erika Mustermann_12", "Jörg Müller_11"], "number 12 is 'Jörg Müller' there"),
        (CLEAN, ["Erika Mustermann_21", "Jörg Müller_12"], "has number 11 there, but 21"),
        (CLEAN, ["Bea Beispiel_21"], "another assignment"),
        (CLEAN, ["Gruppe A_11"], "another assignment"),
        (as_csv(*TEAMS), ["Gruppe X_17"], "another assignment"),
        (as_csv(*ROWS, without=["name"]), ["Participant_13", "Participant_14", "Participant_15"], "2 of 3"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 60 else "",
)
def test_a_refusal_is_one_line_that_names_the_cause(grade, text, students, cause):
    with pytest.raises(CourseError) as refusal:
        grade(text, students)
    assert cause in str(refusal.value)
    assert "\n" not in str(refusal.value)


def test_a_name_that_changed_between_the_two_downloads_is_followed_and_named(grade):
    students = ["Bea Beispiel_14", *STUDENTS]
    graded = grade(as_csv(*ROWS, row(14, "Bea Neu")), students)
    assert column(graded) == ["16,80", "15,60", "", "18,00"]
    assert [warning.partition(": ")[2] for warning in graded[0].warnings] == ["Bea Beispiel -> Bea Neu"]
    for rows in ([row(14, "Max Muster")], [row(14, "Bea Neu"), row(15, "Bea Beispiel")]):
        with pytest.raises(CourseError, match="another assignment"):
            grade(as_csv(*ROWS, *rows), students)


def test_a_worksheet_needs_a_moodle_download(tmp_path):
    (tmp_path / "w.csv").write_bytes(CLEAN.encode())
    with pytest.raises(CourseError, match="not named as in Moodle's download"):
        read_worksheet(tmp_path / "w.csv", listed(tmp_path, ["anna.ipynb"]))


@pytest.mark.parametrize(
    "date", ["Dienstag, 1. Dezember 2026, 10:15", "Tuesday, 1 December 2026, 10:15 AM", "01.12.2026 10:15"]
)
def test_the_date_of_the_last_grading_is_one_that_moodle_can_parse(grade, date):
    graded = grade(as_csv(ROWS[0] | {"graded_at": date}, *ROWS[1:]))
    assert column(graded, GERMAN["graded_at"]) == ["2026-12-01 10:15", "-", "-"]
    assert graded[0].warnings == ()


def test_an_unclear_date_is_kept_and_named(grade):
    graded = grade(as_csv(ROWS[0] | {"graded_at": "01/12/2026 10:15"}, *ROWS[1:]))
    assert column(graded, GERMAN["graded_at"])[0] == "01/12/2026 10:15"
    assert graded[0].warnings[0].endswith('zulassen": Erika Mustermann')


@pytest.mark.parametrize(("old", "named"), [("", True), ("5,00", True), ("0,00", False)])
def test_a_zero_that_moodle_may_skip_is_named(grade, old, named):
    _, filling = grade(as_csv(ROWS[0] | {"grade": old}, *ROWS[1:]), points=0)
    assert any(line.endswith("by hand: Erika Mustermann") for line in filling.changes()) == named


def test_the_worksheet_tells_members_times_and_extensions(grade):
    late, extended = (
        "Zur Bewertung abgegeben - 2 Tage zu spät",
        "Verlängertes Abgabeende bis: Freitag, 4. Dezember 2026, 12:00 - ",
    )
    more = [
        {"matriculation": "0017", "handed_in": "Montag, 1. März 2027, 08:05", "status": late},
        {"matriculation": "0018", "handed_in": "Mittwoch, 2. Dezember 2026, 23:59", "status": late},
        {"matriculation": "", "handed_in": "Mittwoch, 2. Dezember 2026, 23:59", "status": extended},
        {"matriculation": "0020", "handed_in": "-", "status": "Keine Abgabe"},
    ]
    text = as_csv(*(cells | extra for cells, extra in zip(TEAMS, more, strict=True)))
    worksheet, _ = grade(text, ["B amp; C_18", "Gruppe A_17"])
    alone, pair = worksheet.submissions
    assert (alone.group, alone.handed_in, alone.late) == ("B & C", datetime(2027, 3, 1, 8, 5), True)
    assert (pair.late, pair.due) == (False, datetime(2026, 12, 4, 12))
    assert pair.members == (
        Participant("Jörg Müller", "0018", group="Gruppe_A", lms_id="18"),
        Participant("Bea Beispiel", group="Gruppe_A", lms_id="19"),
    )
    assert [person.matriculation for person in worksheet.participants] == ["0017", "0018", "", "0020"]
