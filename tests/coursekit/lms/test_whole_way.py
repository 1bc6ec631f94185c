"""Each system's download through `course grade`, to what goes back and to the admission list."""

import re
import zipfile
from datetime import UTC, datetime

import pytest

from coursekit.course.folder import load_course
from coursekit.exports.outputs import Publisher
from coursekit.lms.comments import framed
from coursekit.records.admission import Rule, admission_list
from coursekit.records.decisions import Comment, Deadline
from coursekit.records.folder import open_results
from tests.coursekit.grading import grade, save
from tests.coursekit.lms.downloads.made_up import zipped
from tests.coursekit.lms.made_up_lms import grade_moodle, grade_zip, read_csv, row, tiny_course, work
from tests.coursekit.marking.cohort import Marker
from tests.coursekit.test_copying import ODD

DUE = datetime(2026, 12, 1, 12)


@pytest.fixture
def course(tmp_path):
    return tiny_course(tmp_path, "blatt1")


def points_by_name(course, due=None):
    """Late work loses half."""
    results = open_results(load_course(course), course / "results/blatt1")
    if due:
        results.decide([Deadline(due, 50)])
    return {(row.name, row.id): row.cells["blatt1"].points for row in admission_list([results], Rule()).rows}


def uploaded(results):
    with zipfile.ZipFile(results.out / "feedback.zip") as archive:
        return {name.split("/")[-2] for name in archive.namelist()}


def test_moodles_groups_dates_and_zeros(course):
    early, late = "Dienstag, 1. Dezember 2026, 10:15", "Mittwoch, 2. Dezember 2026, 08:00"
    rows = [
        row(11, "Erika Muster", "01", group="Gruppe A", handed_in=early, graded_at=early),
        row(12, "Jörg Müller", "02", group="Gruppe A", handed_in=early),
        row(13, "Bea Beispiel", "03", group="Gruppe B", handed_in=late),
        row(14, "Max Muster", "04", group="Gruppe C", handed_in=early),
        row(15, "Otto Ohne", "05", group="Gruppe D"),
    ]
    files = {
        "Gruppe A_13": work("blatt1"),
        "Gruppe B_15": work("blatt1", "bd"),
        "Gruppe C_3": work("blatt1", ""),
    }
    results = grade_moodle(course, "blatt1", files, rows)
    filled = read_csv(results.out / "worksheet.csv")
    assert [cells["Bewertung"] for cells in filled] == ["10,00", "10,00", "6,00", "0,00", ""]
    assert filled[0]["Zuletzt geändert (Bewertung)"] == "2026-12-01 10:15"
    assert "skips a grade of 0, so there enter it by hand: Max Muster" in results.printed
    assert uploaded(results) == {f"{group}_assignsubmission_file" for group in files}
    assert points_by_name(course, DUE) == {
        ("Erika Muster", "01"): 10,
        ("Jörg Müller", "02"): 10,
        ("Bea Beispiel", "03"): 3,
        ("Max Muster", "04"): 0,
        ("Otto Ohne", "05"): None,
    }


def test_a_mailed_files_page_never_reaches_another_group(course):
    rows = [
        row(11, "Erika Muster", group="A"),
        row(12, "Jörg Müller", group="B"),
        row(13, "Otto Ohne", group="C"),
    ]
    grade_moodle(course, "blatt1", {"A_13": work("blatt1"), "B_2": b"{"}, rows)
    save(course / "mail/Jörg Müller.ipynb", work("blatt1", "d"))
    save(course / "mail/Otto Ohne.ipynb", work("blatt1", "a"))
    results = grade(course, None, "--jobs", 1, sheet="blatt1", source="mail", out="results/blatt1")
    assert [cells["Bewertung"] for cells in read_csv(results.out / "worksheet.csv")] == [
        "10,00",
        "4,00",
        "1,00",
    ]
    assert uploaded(results) == {"A_13_assignsubmission_file", "B_2_assignsubmission_file"}
    with zipfile.ZipFile(results.out / "feedback.zip") as archive:
        assert "Jörg Müller.ipynb" in archive.read("B_2_assignsubmission_file/feedback.html").decode()
    assert re.search("no id for .*Otto Ohne.*; upload their pages by hand", results.printed)


def test_a_comment_for_an_absent_student_comes_without_a_grade(course):
    rows = [row(1, "Bea"), row(2, "Otto Ohne", grade="3,00"), row(3, "Cem")]
    out = grade_moodle(course, "blatt1", {"Bea_1": work("blatt1")}, rows).out
    results = open_results(load_course(course), out)
    otto = next(s.person.key for s in results.standings().values() if s.person.name == "Otto Ohne")
    results.decide([Comment(otto, "", "", "Bitte melden")])
    Publisher(results).refresh()
    _, *absent = ((r["Bewertung"], r["Feedback als Kommentar"]) for r in read_csv(out / "worksheet.csv"))
    said = framed("Keine Abgabe. Kommentar: Bitte melden")
    assert absent == [("3,00", said), ("", "")]


def test_the_second_worksheet_lies_there_only_while_it_is_needed(course):
    def graded(comment):
        rows = [row(1, "Bea", comment=comment), row(2, "Cem")]
        return grade_moodle(course, "blatt1", {"Bea_1": work("blatt1"), "Cem_2": work("blatt1", "a")}, rows)

    results = graded("Siehe hier")
    assert "first upload worksheet-comments.csv and then worksheet.csv" in results.printed
    assert [cells["ID"] for cells in read_csv(results.out / "worksheet-comments.csv")] == ["Teilnehmer/in2"]
    assert "worksheet-comments.csv" not in graded("").printed
    assert not (results.out / "worksheet-comments.csv").exists()


def test_moodles_groups_for_the_next_sheet_move_no_points_unasked(course):
    def graded(groups, *flags):
        rows = [row(11 + i, f"Person {i}", f"{i + 1}", group=group) for i, group in enumerate(groups)]
        files = {"A_1": work("blatt1"), "B_2": work("blatt1", "a")}
        return grade_moodle(course, "blatt1", files, rows, *flags)

    graded("AAABC")
    again = graded("ABCBA")
    assert again.rows["A_1"]["note"].count("has changed Moodle groups") == 3
    listed = admission_list([open_results(load_course(course), again.out)], Rule())
    assert [row.admitted for row in listed.rows] == ["yes", "open", "open", "no", "open"]
    graded("ABCBA", "--confirm=A_1")
    grades = [cells["Bewertung"] for cells in read_csv(again.out / "worksheet.csv")]
    assert grades == ["10,00", "10,00", "10,00", "1,00", "10,00"]


def test_refusing_a_proposed_partner_keeps_moodles_group(course):
    rows = [
        row(11, "Bea Page", "1", group="A"),
        row(12, "Cem Page", "2", group="A"),
        row(13, "Otto Ohne", "3"),
    ]
    grade_moodle(course, "blatt1", {"A_1": work("blatt1", more="# Dank an Otto Ohne")}, rows)
    lecturer = Marker(course, "results/blatt1")
    lecturer.follow("Start").choose("The groups stay").outputs()
    assert points_by_name(course) == {("Bea Page", "1"): 10, ("Cem Page", "2"): 10, ("Otto Ohne", "3"): None}
    assert "Nothing needs you" in lecturer.text()


def test_a_time_belongs_to_its_file_whichever_download_is_older(course):
    def graded(bea, cem, day):
        files = {"Bea_1": work("blatt1", bea), "Cem_2": work("blatt1", cem)}
        rows = [row(i, name, handed_in=f"{day}.12.2026 10:15") for i, name in enumerate(["Bea", "Cem"], 1)]
        return grade_moodle(course, "blatt1", files, rows)

    graded("d", "d", 1)
    graded("d", "abcd", 1)
    rows = graded("d", "abcd", 2).rows
    assert "later upload (2026-12-02 10:15)" in rows["Bea_1"]["note"] and rows["Cem_2"]["status"] == "ok"
    assert points_by_name(course, DUE) == {("Bea", "Bea_1"): 4, ("Cem", "Cem_2"): 5}


ILIAS_ROSTER = "Matrikelnummer;Nachname;Vorname;Team\n01;Şahin;Emre;x\n02;Müller;Jörg;x\n03;Beispiel;Bea;\n"


def test_iliass_spelling_and_signs_of_copying(course):
    save(course / "roster.csv", ILIAS_ROSTER.replace(";x", ";").encode())
    folders = ["__ahin_Emre_es_12", "Mueller_Joerg_jm_13"]
    entries = {f"Blatt 1/Abgaben/{folder}/b.ipynb": work("blatt1", more=ODD) for folder in folders}
    results = grade_zip(course, "blatt1", entries, "--roster", "roster.csv")
    assert uploaded(results) == set(folders)
    assert "needs feedback by file" in results.printed
    assert "signs of copying in 1 pair;" in results.printed
    assert [cells["status"] for cells in results.rows.values()] == ["ok", "ok"]
    assert points_by_name(course) == {
        ("Emre Şahin", "01"): 10,
        ("Jörg Müller", "02"): 10,
        ("Bea Beispiel", "03"): None,
    }


def test_the_roster_completes_iliass_teams_and_breaks_none(course):
    save(course / "roster.csv", f"{ILIAS_ROSTER}04;Page;Cem;y\n05;Ohne;Otto;y\n06;Neu;Eva;\n".encode())
    entries = {
        "B/Abgaben/Team 1/__ahin_Emre_es_12/b.ipynb": work("blatt1"),
        "B/Abgaben/Team 2/Beispiel_Bea_bb_14/b.ipynb": work("blatt1", "d"),
        "B/Abgaben/Team 3/Page_Cem_cp_15/b.ipynb": work("blatt1", "c"),
        "B/Abgaben/Team 3/Neu_Eva_en_16/": b"",
    }
    results = grade_zip(course, "blatt1", entries, "--roster", "roster.csv")
    assert "column Team: Beispiel_Bea_bb_14\n" in results.printed
    assert "no multi feedback for teams" in results.printed
    assert re.search(r"the roster has other teams;.*: .*Otto", results.printed)
    points = {number: points for (_, number), points in points_by_name(course).items()}
    assert points == {"01": 10, "02": 10, "03": 4, "04": 3, "05": None, "06": 3}


def test_studips_names_for_windows_and_its_times(course):
    listing = "Name;Größe;Vorname;Nachname;Downloads;Datum;Pfad\n"
    listing += "Yılmaz.ipynb;9;Ayşe;Yılmaz;0;01.12.2026 12:00;Yılmaz.ipynb\n"
    listing += "João.ipynb;9;João;Silva;0;01.12.2026 12:01;João.ipynb\n"
    notebooks = {"######.ipynb": work("blatt1"), "%%%%.ipynb": work("blatt1", "bd")}
    packed = zipped({"archive_filelist.csv": listing.encode(), **notebooks})
    packed = packed.replace(b"######", "Yılmaz".encode("cp850")).replace(b"%%%%", "João".encode("cp850"))
    assert [cells["status"] for cells in grade_zip(course, "blatt1", packed).rows.values()] == ["ok", "ok"]
    assert points_by_name(course, DUE) == {("Ayşe Yılmaz",) * 2: 10, ("João Silva",) * 2: 3}


def test_nbgraders_other_assignments_and_its_times(course):
    entries = {"ben/blatt2/blatt2.ipynb": work("blatt2")}
    for student, time in (("anna", DUE), ("cem", DUE.replace(second=1))):
        entries[f"{student}/blatt1/blatt1.ipynb"] = work("blatt1")
        entries[f"{student}/blatt1/timestamp.txt"] = f"{time.astimezone(UTC):%F %T.%f} UTC".encode()
    assert list(grade_zip(course, "blatt1", entries).rows) == ["anna", "cem"]
    assert points_by_name(course, DUE) == {("anna", "anna"): 10, ("ben", "ben"): None, ("cem", "cem"): 5}
