import pytest

from coursekit.errors import CourseError
from coursekit.lms import read_participants
from coursekit.lms.submissions import Participant
from tests.coursekit.lms.downloads.made_up import workbook

CLEAN = "Matrikelnummer,Nachname,Vorname\n0012345,Müller,Jörg\n7654321,Mustermann,Erika\n"
PEOPLE = (Participant("Jörg Müller", "0012345"), Participant("Erika Mustermann", "7654321"))
ROWS = [line.split(",") for line in CLEAN.splitlines()]


@pytest.fixture
def read(tmp_path):
    def run(content):
        (tmp_path / "list").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_participants(tmp_path / "list")

    return run


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeffsep=;\r\nName;Modelle bewerten\r\n\r\n" + CLEAN.replace(",", ";").replace("\n", "\r\n;;\r\n"),
        CLEAN.replace(",", "\t").replace("Matrikelnummer", " MATR.-NR. ").replace("Nachname", "Name"),
        CLEAN.replace("Matrikelnummer,Nachname,Vorname", "Student ID,Surname,First name"),
        CLEAN.replace("Nachname,Vorname", "Nachname / Surname,Vorname(n) / First name"),
        CLEAN.replace("0012345", "'0012345").replace("7654321", "7654321.0"),
        CLEAN + "Matrikelnummer,Nachname,Vorname\n0012345,Mueller,Joerg\n",
        "Nr.;Name;mtknr\n1;Müller, Jörg;0012345\n2;Mustermann, Erika;7654321\n",
        "Full name,ID number\nJörg Müller,0012345\nErika  Mustermann,7654321\n",
        workbook(
            [["Hinweise"]], [["Prüfung 4711"], ["startHISsheet"], *ROWS, ["endHISsheet"], ["1", "x", "y"]]
        ),
        workbook(
            [ROWS[0], [12345, *ROWS[1][1:]], [], [7654321.0, *ROWS[2][1:]]], formats=[("A2", "0000000")]
        ),
    ],
    ids=range(11),
)
def test_lists_as_people_save_them(read, content):
    found = read(content)
    assert (found.people, found.warnings) == (PEOPLE, ())


@pytest.mark.parametrize(
    "header",
    [
        "Vorname,Nachname,ID-Nummer,E-Mail-Adresse,Anmeldename,Gruppen",
        "First name,Last name,Matriculation number,Email address,Username,Groups",
        "first_name,last_name,Matrikelnr,email,id,Gruppe",
    ],
)
def test_all_that_an_export_tells(read, header):
    found = read(f"{header}\nErika,Page,007,e@example.org,ep,A\nErika,Page,007,e@example.org,ep,B\n")
    is_moodles = header.endswith(("Gruppen", "Groups"))
    assert found.people == (Participant("Erika Page", "007", "e@example.org", "ep", maybe_staff=is_moodles),)


def test_only_a_column_of_small_teams_makes_teams(read):
    found = read("Name;Abgabegruppe\nPage, Max;1\nPage, Bea;1\nPage, Cem;allein\nPage, Eva;-\n")
    assert [person.group for person in found.people] == ["1", "1", "", ""]
    tutorial = read("Matrikelnummer,Team\n" + "".join(f"{number},Montag\n" for number in range(1, 10)))
    assert {person.group for person in tutorial.people} == {""}
    assert "Montag has more than 8 members" in tutorial.warnings[0]


def test_one_column_is_enough_and_namesakes_stay_two(read):
    found = read("Name\nPage, Max\nPage, Max\n")
    assert found.people == (Participant("Max Page"),) * 2
    assert "no matriculation numbers" in found.warnings[0]
    assert read("Matrikel\n01\n").people == (Participant("", "01"),)


@pytest.mark.parametrize(
    "footer", ["Summe,2", "Anzahl: 2", ",Gesamt,2", "2 Teilnehmer", "Stand 01.12.2026", "x"]
)
def test_a_line_below_the_list_is_no_person(read, footer):
    found = read(f"{CLEAN}{footer}\n")
    assert found.people == PEOPLE
    assert found.warnings[0].endswith("left out: 4")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        (CLEAN.encode("cp1252"), "not UTF-8 (line 2)"),
        (CLEAN.encode().decode("cp1252"), "garbled umlauts"),
        (CLEAN.partition("\n")[2], "no header"),
        (CLEAN.partition("\n")[0], "lists nobody"),
        (CLEAN.replace("7654321", "0012345"), "'Jörg Müller' in line 2, but 'Erika Mustermann' in line 3"),
        (CLEAN.replace("7654321", "7.65E+11"), "line 3: a spreadsheet has rounded"),
        (CLEAN.replace("Müller", "Müller,von"), "line 2: more cells"),
        ("Matrikelnummer,Team\n1,A\n1,B\n", "lines 2 and 3 put 1 into two teams"),
        (b"\xd0\xcf\x11\xe0", "old .xls"),
        (workbook(ROWS)[:-30], "no readable .xlsx"),
        (workbook(ROWS, ROWS), "tabs Tab 1, Tab 2"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_refusal_names_the_cause(read, content, cause):
    with pytest.raises(CourseError) as refusal:
        read(content)
    assert cause in str(refusal.value)


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("Vorname,Nachname,ID-Nummer,E-Mail-Adresse,Gruppen", True),
        ("Vorname;Nachname;Matrikelnummer;Gruppen;;", True),
        ("Nachname,Vorname,Gruppen,E-Mail-Adresse,Bemerkung", True),
        ('"First name","Last name","Email address",Groups', True),
        ("First name,Surname,ID number,Email address", True),
        ("Vorname,Nachname,Matrikelnummer,E-Mail-Adresse", False),
        ("Nachname,Vorname", False),
    ],
)
def test_moodles_export_may_hold_staff_since_it_has_no_roles(read, header, expected):
    (person,) = read(f"{header}\nDora{';' if ';' in header else ','}Dozent\n").people
    assert person.maybe_staff == expected


@pytest.mark.parametrize(
    ("title", "staff", "student"),
    [
        ("Rollen", "Trainer/in ohne Bearbeitungsrecht", "Teilnehmer/in"),
        ("Roles", "Manager, Non-editing teacher", "Student, Non-editing teacher"),
        ("Rolle/Status", "Kursadministrator", "Kursmitglied"),
        ("Status", "dozent", "autor"),
        ("Status", "Tutor*in", ""),
    ],
)
def test_staff_are_left_out_and_named(read, title, staff, student):
    found = read(f"Name;{title}\nDora Dozent;{staff}\nErika Muster;{student}\n")
    assert found.people == (Participant("Erika Muster"),)
    assert found.warnings[-1].endswith("not a student's: Dora Dozent")
