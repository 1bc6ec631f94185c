import unicodedata
from datetime import UTC, datetime

import pytest

from coursekit.errors import CourseError
from coursekit.lms.download import collect
from coursekit.lms.submissions import Participant
from tests.coursekit.lms.downloads.made_up import as_folder, as_zip, listed, notebook, workbook, zipped

ERIKA = "Mustermann_Erika_emuster_4711"
MAX = "Mueller_Max_m_mueller_4712"
STUDIP_HEADER = "\ufeffName;Größe;Vorname;Nachname;Downloads;Datum;Pfad\n"


def contents(source):
    with collect(source, "blatt1") as download:
        files = {s.student: [file.name for file in download.files(s)] for s in download.submissions}
        return download.system, files, download.ignored


@pytest.fixture(params=[as_zip, as_folder])
def source(request, tmp_path):
    def make(entries):
        return request.param(
            tmp_path, entries if isinstance(entries, dict) else dict.fromkeys(entries, b"{}")
        )

    return make


@pytest.mark.parametrize(
    ("entry", "student"),
    [
        ("Erika Mustermann_4711_assignsubmission_file/blatt1.ipynb", "Erika Mustermann_4711"),
        ("Erika Mustermann_4711_assignsubmission_file_/blatt1.ipynb", "Erika Mustermann_4711"),
        ("Erika Mustermann_4711_assignsubmission_file_blatt1.ipynb", "Erika Mustermann_4711"),
        ("Kurs-Blatt 1-99/Erika Mustermann_4711_assignsubmission_file/blatt1.ipynb", "Erika Mustermann_4711"),
        ("Gruppe A_17_assignsubmission_file/blatt1.ipynb", "Gruppe A_17"),
        (
            "Gruppe A-Erika Mustermann_4711_assignsubmission_file_/blatt1.ipynb",
            "Gruppe A-Erika Mustermann_4711",
        ),
        ("Standardgruppe_assignsubmission_file/blatt1.ipynb", "Standardgruppe"),
        ("Participant_4711_assignsubmission_file/blatt1.ipynb", "Participant_4711"),
        (unicodedata.normalize("NFD", "Jörg Müß_1_assignsubmission_file/blatt1.ipynb"), "Jörg Müß_1"),
    ],
)
def test_moodle_layouts(source, entry, student):
    assert contents(source([entry])) == ("moodle", {student: ["blatt1.ipynb"]}, ())


def test_moodle_keeps_namesakes_apart_and_one_students_plugins_together(source):
    entries = [
        "Max Müller_1_assignsubmission_file/blatt1.ipynb",
        "Max Müller_1_assignsubmission_onlinetext/onlinetext.html",
        "Max Müller_2_assignsubmission_file/a/blatt1.ipynb",
        "__MACOSX/Max Müller_3_assignsubmission_file/._blatt1.ipynb",
        ".DS_Store",
        "nachgereicht.ipynb",
    ]
    students = {"Max Müller_1": ["blatt1.ipynb", "onlinetext.html"], "Max Müller_2": ["a/blatt1.ipynb"]}
    assert contents(source(entries)) == ("moodle", students, ("nachgereicht.ipynb",))


def test_a_file_name_cannot_pass_work_off_as_someone_elses(source):
    entries = ["Eve_1_assignsubmission_file_Max_2_assignsubmission_file_blatt1.ipynb"]
    assert list(contents(source(entries))[1]) == ["Eve_1"]


@pytest.mark.parametrize("inner", ["Max_2_assignsubmission_file", ERIKA, f"Abgaben/{ERIKA}"])
def test_one_students_own_folders_do_not_decide_the_layout(source, inner):
    system, students, _ = contents(source([f"anna/{inner}/blatt1.ipynb", "ben/blatt1.ipynb"]))
    assert (system, list(students)) == ("folder", ["anna", "ben"])


@pytest.mark.parametrize(
    "root",
    [
        "Blatt 1/Abgaben/",
        "Sheet 1/Submissions/",
        "Feuille 1/Soumissions/",
        "Blatt_1_WS_2026/Abgaben/",
        "x/Blatt 1/",
        "",
    ],
)
def test_ilias_layouts(source, root):
    entries = [f"{root}{ERIKA}/blatt1.ipynb", f"{root}{MAX}/blatt1 (2).ipynb", f"{root}Blatt 1.xlsx"]
    students = {MAX: ["blatt1 (2).ipynb"], ERIKA: ["blatt1.ipynb"]}
    assert contents(source(entries)) == ("ilias", students, (f"{root}Blatt 1.xlsx",))


def test_every_member_of_an_ilias_team_gets_its_work(source):
    entries = [
        f"Blatt 1/Abgaben/Team 12/{ERIKA}/blatt1.ipynb",
        f"Blatt 1/Abgaben/Team 12/{MAX}/",
        "Blatt 1/Abgaben/Team 13/Beispiel_Bea_bb_9/blatt1.ipynb",
    ]
    assert contents(source(entries))[1] == {
        ERIKA: [f"{ERIKA}/blatt1.ipynb"],
        MAX: [f"{ERIKA}/blatt1.ipynb"],
        "Beispiel_Bea_bb_9": ["Beispiel_Bea_bb_9/blatt1.ipynb"],
    }


@pytest.mark.parametrize("prefix", ["Verspaetete Abgabe - ", "Late Submission - ", "Late_Submission_-_"])
def test_a_late_file_in_ilias_is_known_as_late(tmp_path, prefix):
    names = [f"B/Abgaben/{ERIKA}/{prefix}blatt1.ipynb", f"B/Abgaben/{MAX}/Abgabe - blatt1.ipynb"]
    on_time, late = listed(tmp_path, names).submissions
    assert (on_time.late, late.late, late.name, late.doubts) == (False, True, "Erika Mustermann", ())


@pytest.mark.parametrize(("folder", "counter"), [("", ""), ("Hausaufgaben/", ""), ("", "[1]_")])
def test_studip_names_come_from_its_list(source, folder, counter):
    listing = STUDIP_HEADER + (
        f"blatt1.ipynb;9;Erika;Mustermann;0;13.03.2024 10:15;{folder}blatt1.ipynb\n"
        f"lösung.ipynb;9;Jörg;Müller;0;13.03.2024 10:16;{folder}lösung.ipynb\n"
    )
    first, second = f"{folder}{counter}blatt1.ipynb", f"{folder}lösung.ipynb"
    found = contents(source({"archive_filelist.csv": listing.encode(), first: b"{}", second: b"{}"}))
    assert found == ("studip", {"Erika Mustermann": [first], "Jörg Müller": [second]}, ())


def test_studip_doubts_namesakes_and_unlisted_files(source):
    listing = STUDIP_HEADER + (
        "a.ipynb;9;Max;Müller;0;14.03.2024 10:15;a.ipynb\nb.ipynb;9;Max;Müller;0;13.03.2024 10:15;b.ipynb\n"
    )
    entries = {"archive_filelist.csv": listing.encode(), "a.ipynb": b"", "b.ipynb": b"", "c.ipynb": b""}
    with collect(source(entries), "blatt1") as download:
        named, unlisted = download.submissions
        first, second = download.files(named)
    assert "namesakes" in named.doubts[0]
    assert "who uploaded c.ipynb" in unlisted.doubts[0]
    assert first.modified - second.modified == 24 * 3600


def test_a_broken_studip_list_is_refused(source):
    with pytest.raises(CourseError, match="not UTF-8"):
        contents(source({"archive_filelist.csv": "Name;Größe".encode("cp1252"), "a.ipynb": b""}))


def test_a_folder_has_one_subfolder_or_file_per_student(source):
    entries = [
        "anna/x/blatt1.ipynb",
        "b.c.ipynb",
        "b.c.pdf",
        "dora.pdf",
        "emil.IPYNB.txt",
        "leer/",
        "noten.csv",
    ]
    entries += ["README.txt", "Thumbs.db", ".ipynb_checkpoints/b.c-checkpoint.ipynb"]
    students = {
        "anna": ["x/blatt1.ipynb"],
        "b.c": ["b.c.ipynb", "b.c.pdf"],
        "dora": ["dora.pdf"],
        "emil": ["emil.IPYNB.txt"],
        "leer": [],
    }
    assert contents(source(entries)) == ("folder", students, ("README.txt", "noten.csv"))


@pytest.mark.parametrize(
    ("names", "students"),
    [
        (["abgaben/", "abgaben/anna/blatt1.ipynb", "abgaben/ben.ipynb", "README.md"], ["anna", "ben"]),
        (["abgaben/anna/blatt1.ipynb"], ["anna"]),
        (["abgaben/anna.ipynb"], ["anna"]),
        (["anna/blatt1.ipynb", "anna/blatt1 (1).ipynb", "anna/blatt1.pdf"], ["anna"]),
        (["anna/loesung.ipynb", "ben/"], ["anna", "ben"]),
        (["submitted/anna/blatt1/blatt1.ipynb", "submitted/anna/blatt1/timestamp.txt"], ["anna"]),
        (["Hausaufgaben/blatt1.ipynb", "Hausaufgaben/blatt1[1].ipynb"], ["blatt1", "blatt1[1]"]),
        (["anna\\blatt1.ipynb", "ben\\blatt1.ipynb"], ["anna", "ben"]),
        (["../../anna/blatt1.ipynb", "/ben/blatt1.ipynb"], ["anna", "ben"]),
    ],
)
def test_students_of_a_plain_zip(tmp_path, names, students):
    assert [submission.student for submission in listed(tmp_path, names).submissions] == students


@pytest.mark.parametrize("encoding", ["utf-8", "cp850"])
def test_umlauts_in_a_zip_that_does_not_declare_its_encoding(tmp_path, encoding):
    name = "Jörg".encode(encoding)
    path = tmp_path / "download.zip"
    path.write_bytes(zipped({"#" * len(name) + ".ipynb": notebook()}).replace(b"#" * len(name), name))
    assert list(contents(path)[1]) == ["Jörg"]


def submissions(source):
    with collect(source, "blatt1") as download:
        return {submission.student: submission for submission in download.submissions}


@pytest.mark.parametrize(
    "entry", ["Erika_1_assignsubmission_file/b.ipynb", f"B/Abgaben/{ERIKA}/b.ipynb", "anna/blatt1/b.ipynb"]
)
def test_a_files_own_time_is_not_when_it_was_handed_in(source, entry):
    assert [submission.handed_in for submission in submissions(source([entry])).values()] == [None]


@pytest.mark.parametrize(
    ("folder", "name"),
    [
        ("__ahin_Emre_es_12", "Emre __ahin"),
        ("Y__lmaz_Ay__e_ay_12", "Ay__e Y__lmaz"),
        ("Kaya___ule_sk_12", "__ule Kaya"),
        ("van der Berg_Anna Lena_a_berg_12", "Anna Lena van der Berg"),
        ("___________li_12", "___________li"),
    ],
)
def test_ilias_folders_of_names_that_it_cannot_spell(source, folder, name):
    found = submissions(source([f"B/Abgaben/{folder}/b.ipynb"]))[folder]
    assert (found.name, found.lms_id, found.lms_folder) == (name, "12", folder)


def test_iliass_workbook_tells_names_and_times(source):
    rows = [
        ["Nachname", "Vorname", "Benutzername", "Letzte Abgabe", "Datei"],
        ["Şahin", "Émre", "e_s", "2026-12-01 10:15:07", "b.ipynb"],
        ["Mustermann", "Erika", "emuster", "2026-12-02 09:00:00", "b.ipynb"],
    ]
    entries = {
        "B/B.xlsx": workbook(rows),
        "B/Abgaben/__ahin_Emre_e_s_12/b.ipynb": b"{}",
        f"B/Abgaben/{ERIKA}/b.ipynb": b"{}",
    }
    found = submissions(source(entries))
    assert {student: (s.members, s.handed_in) for student, s in found.items()} == {
        "__ahin_Emre_e_s_12": (
            (Participant("Émre Şahin", login="e_s", lms_id="12"),),
            datetime(2026, 12, 1, 10, 15, 7),
        ),
        ERIKA: ((Participant("Erika Mustermann", login="emuster", lms_id="4711"),), datetime(2026, 12, 2, 9)),
    }


def test_a_late_pdf_beside_a_notebook_makes_nobody_late(tmp_path):
    names = [
        f"B/Abgaben/{ERIKA}/Late Submission - b.ipynb",
        f"B/Abgaben/{MAX}/Late Submission - b.pdf",
        f"B/Abgaben/{MAX}/b.ipynb",
    ]
    assert [submission.late for submission in listed(tmp_path, names).submissions] == [False, True]


@pytest.mark.parametrize(
    ("name", "packed"), [("Yılmaz", "Yılmaz"), ("João", "João"), ("Şahin", "Sahin"), ("Łoś", "?o?")]
)
def test_studip_packs_names_for_windows(tmp_path, name, packed):
    listing = STUDIP_HEADER + f"{name}.ipynb;9;A;{name};0;01.12.2026 10:15;{name}.ipynb\n"
    written = packed.encode("cp850")
    stand_in = "#" * len(written)
    data = zipped({"archive_filelist.csv": listing.encode(), f"{stand_in}.ipynb": b"{}"})
    (tmp_path / "d.zip").write_bytes(data.replace(f"{stand_in}.ipynb".encode(), written + b".ipynb"))
    (found,) = submissions(tmp_path / "d.zip").values()
    assert (found.name, found.doubts, found.handed_in) == (f"A {name}", (), datetime(2026, 12, 1, 10, 15))


@pytest.mark.parametrize("zone", [" UTC", "", " +0000"])
def test_nbgraders_folder_gives_one_assignment_and_its_time(source, zone):
    entries = {
        "anna/blatt1/blatt1.ipynb": b"{}",
        "anna/blatt1/timestamp.txt": f"2026-12-01 09:15:07.000000{zone}\n".encode(),
        "anna/projekt/p.ipynb": b"{}",
        "anna/projekt/timestamp.txt": b"2027-01-05 09:00:00.000000 UTC",
        "ben/blatt2/blatt2.ipynb": b"{}",
        "cem/blatt2/blatt1.ipynb": b"{}",
        "dora/blatt01/blatt01.ipynb": b"{}",
    }
    made = source(entries)
    assert contents(made)[1] == {
        "anna": ["blatt1/blatt1.ipynb", "blatt1/timestamp.txt"],
        "cem": ["blatt2/blatt1.ipynb"],
        "dora": ["blatt01/blatt01.ipynb"],
    }
    with collect(made, "blatt1") as download:
        assert download.absent == (Participant("ben"),)
        assert download.submissions[0].handed_in.astimezone() == datetime(2026, 12, 1, 9, 15, 7, tzinfo=UTC)


def test_studips_download_in_parts_is_one_download(source):
    entries = {"teil1.zip": b""}
    for part, names in {"teil1": ["Anna", "Ben"], "teil2/Blatt 1": ["Cem", "Anna"]}.items():
        listing = STUDIP_HEADER
        for number, name in enumerate(names):
            listing += f"{number}.ipynb;9;{name};Alt;0;01.12.2026 10:15;{number}.ipynb\n"
            entries[f"{part}/{number}.ipynb"] = name.encode()
        entries[f"{part}/archive_filelist.csv"] = listing.encode()
    with collect(source(entries), "blatt1") as download:
        found = {s.student: [file.data for file in download.files(s)] for s in download.submissions}
        assert found == {"Anna Alt": [b"Anna", b"Anna"], "Ben Alt": [b"Ben"], "Cem Alt": [b"Cem"]}
        assert [s.student for s in download.submissions if s.doubts] == ["Anna Alt"]
