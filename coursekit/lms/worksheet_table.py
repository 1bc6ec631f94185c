"""Read Moodle's grading worksheet, as Moodle wrote it or as a spreadsheet saved it again."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from coursekit.errors import CourseError
from coursekit.lms import comments, tables
from coursekit.lms.participants import Columns
from coursekit.lms.spreadsheet import refuse_error

# What a column is for: its English and its German header.
COLUMNS = {
    "id": ("Identifier", "ID"),
    "grade": ("Grade", "Bewertung"),
    "maximum": ("Maximum Grade", "Bestwertung"),
    "graded_at": ("Last modified (grade)", "Zuletzt geändert (Bewertung)"),
    "comment": ("Feedback comments", "Feedback als Kommentar"),
    "name": ("Full name", "Vollständiger Name"),
    "status": ("Status", "Status"),
    "group": ("Group", "Gruppe"),
    "handed_in": ("Last modified (submission)", "Zuletzt geändert (Abgabe)"),
    "due": ("Due date", "Fälligkeitsdatum"),  # only if somebody has an override
    "scale": ("Scale", "Skala"),
    "workflow": ("Marking workflow state", "Status des Bewertungsworkflows"),
    "changeable": ("Grade can be changed", "Bewertung kann geändert werden"),
}
_REQUIRED = ("id", "grade", "maximum", "graded_at")
_READ_BY_MOODLE = ("id", "grade", "graded_at", "comment")
_ROLES = {header.casefold(): role for role, headers in COLUMNS.items() for header in headers}
_THOUSANDS = re.compile(r"(?P<thousands>[0-9]{1,3})([.,\s])(?P<rest>[0-9]{3})(?!\2)[.,](?P<decimals>[0-9]+)")
_AS_DOWNLOADED = "use the file as Moodle gives it, or save it as `CSV UTF-8`"


@dataclass(frozen=True)
class Row:
    line: int
    number: str  # the participant's
    cells: tuple[str, ...]
    values: dict[str, str]  # by role, trimmed; "" for a column that is not there
    comment: str  # untrimmed, since Moodle exports a paragraph's end as blanks

    @property
    def who(self) -> str:
        return self.values["name"] or self.values["id"]

    @property
    def is_locked(self) -> bool:
        return self.values["changeable"].casefold() in ("no", "nein")

    @property
    def is_withheld(self) -> bool:
        """Whether the marking workflow hides the grade and the feedback from the student."""
        return self.values["workflow"].casefold() not in ("", "released", "freigegeben")

    @property
    def has_lecturers_comment(self) -> bool:
        return comments.is_lecturers(self.comment)


@dataclass(frozen=True)
class Table:
    header: tuple[str, ...]
    columns: dict[str, int]
    rows: tuple[Row, ...]
    skipped_lines: tuple[int, ...]  # rows with text but no participant, such as a sum
    german: bool
    maximum: Decimal


def read_table(path: Path) -> Table:
    (_, header), *body = _lines(path)
    used = [
        i for i, title in enumerate(header) if title.strip() or any(cells[i].strip() for _, cells in body)
    ]
    header = [header[i].strip() for i in used]
    columns = _columns(path, header)
    german = header[columns["grade"]].casefold() == COLUMNS["grade"][1].casefold()
    for role in columns.keys() & _READ_BY_MOODLE:  # Moodle compares these letter by letter
        header[columns[role]] = COLUMNS[role][german]
    rows: dict[str, Row] = {}
    skipped = []
    for line, all_cells in body:
        cells = [all_cells[i] for i in used]
        values = {role: cells[columns[role]].strip() if role in columns else "" for role in COLUMNS}
        if not (number := re.fullmatch(r"[^0-9]*([0-9]+)", values["id"])):
            skipped.append(line)
        elif (twin := rows.get(number[1])) and twin.cells != tuple(cells):
            raise CourseError(f"{path}: lines {twin.line} and {line} are both for {values['id']}; delete one")
        else:
            comment = cells[columns["comment"]] if "comment" in columns else ""
            rows[number[1]] = Row(line, number[1], tuple(cells), values, comment)
    if not rows:
        raise CourseError(f"{path} lists no participants; clear the filters in Moodle and download it again")
    found = tuple(rows.values())
    return Table(tuple(header), columns, found, tuple(skipped), german, _maximum(path, found, german))


def refuse_errors(path: Path) -> None:
    """Refuse a worksheet in which a spreadsheet has left an error value, as for a group named `-A`."""
    table = read_table(path)
    people = Columns.of(table.header)
    places = [place for role, place in table.columns.items() if role != "comment"]  # which may be any text
    for row in table.rows:
        where = f"{path}, line {row.line}"
        people.refuse_errors(where, table.header, row.cells)
        for place in places:
            refuse_error(where, table.header[place], row.cells[place])


def parse_number(text: str, german: bool) -> Decimal | None:
    """None unless the text is clearly one number. `1.000` is none in a German worksheet."""
    if grouped := _THOUSANDS.fullmatch(text):
        return Decimal(f"{grouped['thousands']}{grouped['rest']}.{grouped['decimals']}")
    foreign = r"\." if german else ","
    if not re.fullmatch(r"[0-9]{1,9}([.,][0-9]+)?", text) or re.fullmatch(
        rf"[1-9][0-9]*{foreign}[0-9]{{3}}", text
    ):
        return None
    return Decimal(text.replace(",", "."))


def _lines(path: Path) -> list[tables.Line]:
    data = tables.read_bytes(path, "worksheet")
    if data.startswith((tables.ZIP_START, tables.OLD_EXCEL_START)):
        raise CourseError(f"{path} is an Excel workbook or another ZIP, not a CSV file; {_AS_DOWNLOADED}")
    if lines := tables.csv_lines(str(path), data, _known, _AS_DOWNLOADED):
        return lines
    raise CourseError(
        f"{path} is no German or English grading worksheet: no row has the headers ID and Bewertung, or "
        "Identifier and Grade; in Moodle's assignment choose `Bewertungstabelle herunterladen`"
    )


def _known(titles: Sequence[str]) -> int:
    roles = {_role(title) for title in titles} - {""}
    return len(roles) if len(roles) > 1 else 0


def _role(title: str) -> str:
    return _ROLES.get(" ".join(unicodedata.normalize("NFC", title).casefold().split()), "")


def _columns(path: Path, header: list[str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for index, title in enumerate(header):
        if role := _role(title):
            if role in columns and role in (*_REQUIRED, "comment"):
                raise CourseError(f"{path} has the column `{title}` twice; delete or rename one")
            columns.setdefault(role, index)
    if "scale" in columns and "maximum" not in columns:
        raise CourseError(
            f"{path} is for an assignment graded on a scale; in Moodle set its grade type to Point"
        )
    if missing := [
        f"`{COLUMNS[role][1]}` (`{COLUMNS[role][0]}`)" for role in _REQUIRED if role not in columns
    ]:
        tables.refuse_garbled(str(path), " ".join(header))
        raise CourseError(
            f"{path} lacks the column {', '.join(missing)}; "
            "download the grading worksheet of an assignment that is graded with points"
        )
    return columns


def _maximum(path: Path, rows: tuple[Row, ...], german: bool) -> Decimal:
    first = parse_number(rows[0].values["maximum"], german) or Decimal(0)
    for row in rows:
        text = row.values["maximum"]
        where = f"{path}, line {row.line}: the maximum grade {text!r}"
        if not (value := parse_number(text, german)):
            raise CourseError(
                f"{where} is not clearly a number above 0; write it like 100, or download it again"
            )
        if value != first:
            raise CourseError(f"{where} differs from the {first} in line {rows[0].line}; download it again")
    return first
