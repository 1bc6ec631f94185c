"""Error values, placeholders, merged cells and formulas give the clean table's result, or a refusal."""

import io
import zipfile

import openpyxl
import pytest

from coursekit.errors import CourseError
from coursekit.lms import read_participants
from coursekit.lms.points import read_points
from tests.coursekit.lms.downloads.made_up import workbook, zipped

NAMES = ["Anna Alt", "Ben Bunt", "Cem Cool", "Dora Da", "Emil Eng"]
NOT_AVAILABLE = ["#NV", "#N/A", "#N/D", "#N/B", "#I/T", "#Н/Д", "#N/D!"]
ERRORS = ["#REF!", "#BEZUG!", "#NAME?", "#DIV/0!", "#¡VALOR!", "#ÜBERLAUF!", "#ЗНАЧ!", "Err:502", "#####"]


def column(title, *cells):
    return [["Name", title], *map(list, zip(NAMES, cells, strict=False))]


def as_csv(rows):
    return "\n".join(";".join(map(str, row)) for row in rows).encode()


def merged(rows, *ranges):
    book = openpyxl.load_workbook(io.BytesIO(workbook(rows)))
    for cells in ranges:
        book.worksheets[0].merge_cells(cells)
    book.save(data := io.BytesIO())
    return data.getvalue()


def edited(data, *replacements):
    """Return the workbook with other XML, as another program would have written it."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {name: archive.read(name).replace(b"<v />", b"<v></v>") for name in archive.namelist()}
    for old, new in replacements:
        assert any(old in part for part in parts.values())
        parts = {name: part.replace(old, new) for name, part in parts.items()}
    return zipped(parts)


@pytest.fixture
def saved(tmp_path):
    def save(data):
        (tmp_path / "table").write_bytes(data)
        return tmp_path / "table"

    return save


def teams(path):
    return [person.group for person in read_participants(path).people]


def points(path):
    return [row.entry for row in read_points(path).rows]


@pytest.mark.parametrize("form", [as_csv, workbook])
@pytest.mark.parametrize("entry", [*NOT_AVAILABLE, "offen", "noch offen", "tbd", "N.N.", "??", "00"])
def test_what_says_no_team_joins_nobody(saved, form, entry):
    assert teams(saved(form(column("Team", entry, entry, 1, 1)))) == ["", "", "1", "1"]


@pytest.mark.parametrize("title", ["E-Mail", "Login", "Matrikelnummer"])
def test_a_failed_lookup_identifies_nobody(saved, title):
    people = read_participants(saved(as_csv(column(title, "#NV", "#NV")))).people
    assert [(p.name, p.email + p.login + p.matriculation) for p in people] == [(n, "") for n in NAMES[:2]]


@pytest.mark.parametrize("error", ERRORS)
def test_any_other_error_is_refused_where_it_would_be_read(saved, error):
    with pytest.raises(CourseError, match="line 3: `Team` is the spreadsheet's error"):
        teams(saved(as_csv(column("Team", 1, error))))
    with pytest.raises(CourseError, match="line 2: `Name` is the spreadsheet's error"):
        points(saved(as_csv([["Name", "Punkte/10"], [error, 3]])))
    assert teams(saved(as_csv(column("Notiz", error, error)))) == ["", ""]


def test_a_failed_lookup_is_not_0_points(saved):
    with pytest.raises(CourseError, match="line 3: `Punkte/10` is the spreadsheet's error #N/A"):
        points(saved(workbook(column("Punkte/10", 8, "#N/A"))))


@pytest.mark.parametrize(
    "entries", ["x x 1 2", "X x A B", "x x", "ja ja", "später später 1", "sucht sucht A B"]
)
def test_what_may_be_a_placeholder_is_asked_about(saved, entries):
    with pytest.raises(CourseError, match=r"are the 2 people with the team `\w+` one team"):
        teams(saved(as_csv(column("Team", *entries.split()))))


@pytest.mark.parametrize("entries", ["A A B", "X X W", "#1 #1 #2", "Eulen Eulen Füchse T7", "🦊 🦊", "x 1 1"])
def test_names_of_teams_stay(saved, entries):
    assert teams(saved(as_csv(column("Team", *entries.split())))) == entries.split()


def test_a_cell_merged_over_rows_counts_for_each(saved):
    assert points(saved(merged(column("Punkte/10", 8, None, None, 5), "B2:B3"))) == [8, 8, "absent", 5]
    assert teams(saved(merged(column("Team", 1, None, None, None, None), "B2:B4", "B5:B6"))) == [
        *"111",
        "",
        "",
    ]


def test_merged_titles_headers_and_footers_name_nobody(saved):
    rows = [["Liste"], ["Name", "Team", "Raum"], [None, None, "Nr."], ["Anna Alt", 1], ["Anzahl", None, 1]]
    path = saved(merged([*rows, ["Stand: 1.1."]], "A1:C1", "A2:A3", "B2:B3", "A5:B5", "A6:C6"))
    assert teams(path) == ["1"]


def test_points_under_a_cell_merged_sideways_are_refused(saved):
    rows = [["Name", "A1", "Summe/10"], ["Anna Alt", 3, 3], ["Ben Bunt", "entschuldigt"]]
    with pytest.raises(CourseError, match="line 3: `Summe/10` is merged"):
        points(saved(merged(rows, "B3:C3")))


def test_a_merged_cell_that_hides_another_value_is_refused(saved):
    merge = b'</sheetData><mergeCells><mergeCell ref="B2:B3"/></mergeCells>'
    with pytest.raises(CourseError, match="line 3: `Punkte/10` is merged"):
        points(saved(edited(workbook(column("Punkte/10", 8, 2)), (b"</sheetData>", merge))))


def test_a_formula_counts_only_with_its_stored_value(saved):
    book, calculated = workbook(column("Punkte/10", 8, "=B2")), (b' fullCalcOnLoad="1"', b"")
    zero = b"<v></v>", b"<v>0</v>"
    for data in (book, edited(book, calculated), edited(book, zero)):
        with pytest.raises(CourseError, match="line 3: `Punkte/10` is a formula without a stored value"):
            points(saved(data))
    assert points(saved(edited(book, (b"<v></v>", b"<v>8</v>")))) == [8, 8]
    assert points(saved(edited(book, zero, calculated))) == [8, 0]
    assert points(saved(edited(book, (b'r="B3"', b'r="B3" t="str"')))) == [8, "absent"]


def test_a_formula_without_a_value_matters_only_where_it_is_read(saved):
    assert teams(saved(workbook(column("Notiz", "=1", "=2")))) == ["", ""]
    with pytest.raises(CourseError, match="line 3: `Name` is a formula"):
        teams(saved(workbook([["Name"], ["Anna Alt"], ["=Z1"]])))
