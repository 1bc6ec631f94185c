"""Points from elsewhere, as one more column. The tables are made up."""

import csv
import shutil
from fractions import Fraction

import openpyxl
import pytest

from coursekit.commands.cli import main
from coursekit.errors import CourseError
from coursekit.lms.points import read_points
from tests.coursekit.lms.made_up_lms import row
from tests.coursekit.records.office import RIGHT, Office, make_course, without_sandbox

QUIZ = (
    'Nachname,Vorname,ID-Nummer,E-Mail-Adresse,Status,Begonnen,"Bewertung/13,00","F 1 /6,50","F 2 /6,50"\n'
    'Neu,Nina,01,n@x.de,Beendet,"1. Dezember 2026  10:00","7,50","6,50","1,00"\n'
    'Gesamtdurchschnitt,,,,,,"7,50","6,50","1,00"\n'
)
PEOPLE = {"01": "Nina Neu", "02": "Max Muster", "03": "Max Muster", "04": "Jörg Groß"}


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        (QUIZ, {}),
        (
            "Last name,First name,Grade/13.00,Q. 1 /1.00\nNeu,Nina,7.50,1\nOverall average,,7.5,1",
            {},
        ),
        ("Vorname,Nachname,Test: Testat 2 (Punkte),Kurs gesamt (Punkte)\nNina,Neu,7.5,9", {"maximum": "13"}),
        ("Testat, WS 2026/27\n\nNAME;PUNKTE (max. 13)\n\nNeu, Nina; 7,5 \nMittelwert;7,5", {}),
        ("Name\tPunkte 1\tPunkte 2\tSumme von 13\nNina Neu\t3\t4,5\t7,5 P.", {}),
        ("Name;Testat (13 Punkte);Raum\nNina Neu;7,5;Aula", {}),
        ("Name;Testergebnis in Punkten;Maximal erreichbare Punktezahl\nNina Neu;7,5;13", {}),
        ("Name;Test 1 /13;Test 2 /13\nNina Neu;1;7,5", {"title": "test 2"}),
    ],
)
def test_a_table_as_it_is_exported_or_typed(tmp_path, text, flags):
    (path := tmp_path / "test.csv").write_text(text)
    table = read_points(path, **flags)
    assert (table.maximum, [(r.person.name, r.entry) for r in table.rows]) == (
        13,
        [("Nina Neu", Fraction(15, 2))],
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Name;Punkte\nNina Neu;7", "--points-max"),
        ("Name;Punkte 2026/27\nNina Neu;7", "--points-max"),
        ("Name;Punkte (2)\nNina Neu;7", "line 2: 7 is more than the maximum of 2"),
        ("Name;Test A /9;Test B /9\nNina Neu;7;8", "--points-column with one of `Test A /9`, `Test B /9`"),
        ("Name;Punkte/9\nNina Neu;75 %", "line 2: `75 %` is no number of points"),
        ("Name;Punkte/9\nNina Neu;07. Mai", "no number of points"),
        ("Name;Punkte/9\nNina Neu;\nOtto Alt;-", "has no points in `Punkte/9`"),
        ("Name;Punkte/9", "lists nobody"),
        ("Punkte/9\n7", "no header that names the people"),
    ],
)
def test_a_table_that_needs_a_guess_is_refused(tmp_path, text, cause):
    (path := tmp_path / "test.csv").write_text(text)
    with pytest.raises(CourseError, match=cause):
        read_points(path)


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """Everyone has 4 of 7 points. With a test of 13, 6 more admit."""
    make_course(root := tmp_path_factory.mktemp("course"))
    with pytest.MonkeyPatch.context() as patch:
        without_sandbox(patch)
        rows = [
            row(int(number), name, number, handed_in="2026-11-01 10:00") for number, name in PEOPLE.items()
        ]
        Office(root).grade_moodle({f"{name}_{int(n)}": RIGHT for n, name in PEOPLE.items()}, rows)
    return root


@pytest.fixture
def total(graded, tmp_path, monkeypatch):
    monkeypatch.chdir(course := shutil.copytree(graded, tmp_path / "course"))

    def run(text, *flags):
        (course / "test.csv").write_text(text)
        assert main(["total", "out", "--out=z.csv", "--points=test.csv", *flags]) == 0
        with (course / "z.csv").open(encoding="utf-8-sig") as table:
            return {
                r["id"]: f"{r['test']}|{r['points']}/{r['max_points']} {r['admitted']}"
                for r in csv.DictReader(table)
            }

    return run


def test_its_points_join_the_sum(total):
    rows = total("Matrikelnummer;Name;Punkte/13\n1;;6\n02;Max Muster;5,5\n;Joerg Gross;entschuldigt")
    assert rows == {"01": "6|10/20 yes", "02": "5.5|9.5/20 no", "03": "|4/20 no", "04": "excused|4/7 yes"}


def test_it_is_none_of_the_required_sheets(total):
    assert total(QUIZ, "--min-sheets=1", "--min-each=90")["01"] == "7.5|11.5/20 no"


@pytest.mark.parametrize(
    ("line", "own_row", "still_open"),
    [
        (";Max Muster;9", "Max Muster", {"02", "03"}),
        (";Jörg Peter Groß;9", "Jörg Peter Groß", {"04"}),
        ("40;Jörg Groß;9", "40", {"04"}),
        ("02;Jörg Groß;9", None, {"02", "04"}),
        ("99;;9", "99", {"02", "03", "04"}),
        (";;9", "line 3", {"02", "03", "04"}),
        ("77;Gerda Gast;9", "77", set()),
    ],
)
def test_a_row_that_fits_nobody_for_sure_is_listed_and_keeps_open_whom_it_may_fit(
    total, capsys, line, own_row, still_open
):
    rows = total(f"Matrikelnummer;Name;Punkte/13\n01;Nina Neu;9\n{line}")
    assert {key for key in PEOPLE if rows[key].endswith("open")} == still_open
    assert own_row is None or rows[own_row] == "9|9/20 open"
    assert "test: line 3 fits nobody" in capsys.readouterr().out


def test_a_stranger_without_points_is_named_and_gets_no_row(total, capsys):
    assert total("Name;Punkte/13\nNina Neu;9\nGerda Gast;-\nOtto Ohne;").keys() == PEOPLE.keys()
    assert "left out: Gerda Gast, Otto Ohne" in capsys.readouterr().out


def test_several_attempts_or_an_unmarked_one_are_open_only_where_it_matters(total):
    rows = total("Matrikelnummer;Punkte/13\n01;2\n01;9\n02;7\n02;9\n02;-\n03;Bisher nicht bewertet")
    assert [rows[key].split()[1] for key in PEOPLE] == ["open", "yes", "open", "no"]


def test_each_table_has_its_own_flags_and_may_be_a_workbook(total):
    book = openpyxl.Workbook()
    for cells in (["Matr.-Nr.", "A", "B"], [1, 1, 2.5]):
        book.active.append(cells)
    book.save("zwei.xlsx")
    rows = total(QUIZ, "--points=zwei.xlsx", "--points-max=5", "--points-column=B")
    assert rows["01"] == "7.5|14/25 yes"


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--points=alt.csv"], "another semester"),
        (["--points=alt.csv", "--points=alt.csv"], "has a column alt already"),
        (["--points=alt.csv", "--out=alt.csv"], "would overwrite the table"),
        (["--points-max=5"], "belong to a --points FILE"),
    ],
)
def test_a_refusal_writes_no_list(total, tmp_path, capsys, flags, cause):
    (tmp_path / "course/alt.csv").write_text("Name;Punkte/9\nNina Neu;1\nAlt Eins;2\nAlt Zwei;3")
    assert main(["total", "out", "--out=z.csv", *flags]) == 1
    assert cause in capsys.readouterr().err and not (tmp_path / "course/z.csv").exists()


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ("Matrikelnummer;Punkte/9\n03;9\n04;9", "nobody in common"),
        ("Matrikelnummer;Punkte/9\n02;5\n01;9", "the same points"),
        ("Matrikelnummer;Beendet;Punkte/9\n01;3. Dezember 2025 10:00;1", "another semester"),
    ],
)
def test_a_second_table_must_be_another_test_of_this_semester(total, tmp_path, capsys, second, cause):
    (tmp_path / "course/a.csv").write_text("Matrikelnummer;Punkte/9\n01;9\n02;5")
    (tmp_path / "course/b.csv").write_text(second)
    assert main(["total", "out", "--out=z.csv", "--points=a.csv", "--points=b.csv"]) == 1
    assert cause in capsys.readouterr().err


def test_a_cell_that_shows_a_percentage_is_no_fraction_of_a_point(tmp_path):
    book = openpyxl.Workbook()
    for cells in (["Name", "Punkte/100"], ["Nina Neu", 0.8]):
        book.active.append(cells)
    book.active["B2"].number_format = "0%"
    book.save(tmp_path / "test.xlsx")
    with pytest.raises(CourseError, match="`80 %` is no number of points"):
        read_points(tmp_path / "test.xlsx")
