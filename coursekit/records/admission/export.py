"""The admission list as a CSV file, and as a workbook that is ready to print."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

from coursekit.errors import CourseError
from coursekit.lms import tables
from coursekit.lms.spreadsheet import as_text
from coursekit.records.admission.listing import AdmissionList, Row
from coursekit.records.standing import points_text

if TYPE_CHECKING:
    from openpyxl.worksheet.worksheet import Worksheet

Value = str | float | None

_FIRST_TITLES, _LAST_TITLES = ["id", "name"], ["points", "max_points", "admitted"]
_NOTES_TITLES, _RULE_TITLES = ["id", "name", "admitted", "note"], ["what", "value"]
_UNSETTLED, _HEADER = "FFF2CC", "E7E6E6"
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_MAX_WIDTH, _MAX_CHARACTERS = 60, 32_767


def csv_file(admission: AdmissionList) -> bytes:
    text = io.StringIO()
    for values in _table(admission):
        csv.writer(text).writerow(as_text(v) if isinstance(v, str) else points_text(v) for v in values)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def workbook_file(admission: AdmissionList) -> bytes:
    """The list stands alone in the first tab, so that it can be sorted and imported."""
    from openpyxl import Workbook
    from openpyxl.styles import PatternFill

    book = Workbook()
    book.remove(book.worksheets[0])
    tab = _fill(book.create_sheet("Admission"), _table(admission))
    tab.auto_filter.ref = tab.dimensions
    tab.oddHeader.left.text = f"Admitted with {admission.rule}"  # type: ignore[union-attr]
    for number, row in enumerate(admission.rows, start=2):
        unsettled = [row.status(sheet) in ("review", "unreadable") for sheet in admission.columns]
        for column, is_marked in enumerate([*unsettled, False, False, row.admitted == "open"], start=3):
            if is_marked:
                tab.cell(number, column).fill = PatternFill("solid", fgColor=_UNSETTLED)
    notes = ([row.id, row.name, row.admitted, note] for row in admission.rows for note in row.notes)
    _fill(book.create_sheet("Notes"), [_NOTES_TITLES, *notes])
    rule: list[Sequence[Value]] = [
        ["admitted with", str(admission.rule)],
        ["result", admission.counts],
        *([f"maximum of {sheet}", points_text(float(most))] for sheet, most in admission.columns.items()),
        ["yellow", "not settled yet; see Notes"],
        ["empty", "nothing handed in, or nothing readable"],
    ]
    _fill(book.create_sheet("Rule"), [_RULE_TITLES, *rule])
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def is_admission_list(path: Path) -> bool:
    """Return whether the file has the headers of an admission list and no others, however it was saved."""
    try:
        headers = _headers(path)
    except CourseError:
        return False
    lists = [titles for titles in headers if titles not in (_NOTES_TITLES, _RULE_TITLES)]
    return len(lists) == 1 and lists[0][:2] == _FIRST_TITLES and lists[0][-3:] == _LAST_TITLES


def _headers(path: Path) -> list[list[str]]:
    """Return the titles in the first row of each tab, or of a CSV file with any encoding and separator."""
    data = tables.read_bytes(path, "admission list")
    if data.startswith(tables.ZIP_START):
        rows = [lines[0].cells for lines in tables.workbook_tables(str(path), data, lambda _: 1).values()]
    else:
        text = data.decode("ascii", errors="ignore").replace("\0", "")  # our own titles are ASCII
        first = next((line for line in text.splitlines() if not line.startswith("sep=")), "")
        rows = [re.split('[,;\t"]', first)]
    return [[title for title in row if title] for row in rows]


def _table(admission: AdmissionList) -> list[Sequence[Value]]:
    return [
        [*_FIRST_TITLES, *admission.columns, *_LAST_TITLES],
        *map(_values, admission.rows),
    ]


def _values(row: Row) -> list[Value]:
    cells = ("excused" if cell.status == "excused" else _number(cell.points) for cell in row.cells.values())
    return [row.id, row.name, *cells, _number(row.points), _number(row.max_points), row.admitted]


def _number(points: Fraction | None) -> float | None:
    return None if points is None else round(float(points), 6)


def _fill(tab: "Worksheet", table: Iterable[Sequence[Value]]) -> "Worksheet":
    from openpyxl.cell import Cell, WriteOnlyCell
    from openpyxl.styles import Alignment, Font, PatternFill
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.properties import PageSetupProperties

    def cell(value: Value) -> Cell:
        if not isinstance(value, str):
            return WriteOnlyCell(tab, value)
        made = WriteOnlyCell(tab, _NOT_IN_XML.sub("?", value)[:_MAX_CHARACTERS])
        made.data_type, made.number_format = "s", "@"  # no formula, and no number that loses its zeros
        return made

    rows = list(table)
    for values in rows:
        tab.append([cell(value) for value in values])
    for number, cells in enumerate(tab.iter_cols(), start=1):
        width = max(len(str(each.value or "")) for each in cells) + 4
        tab.column_dimensions[get_column_letter(number)].width = min(width, _MAX_WIDTH)
        is_numeric = any(isinstance(each.value, float) for each in cells)
        alignment = Alignment(
            "right" if is_numeric else "left", "top", wrap_text=width > _MAX_WIDTH, indent=1
        )
        for each in cells:
            each.alignment = alignment
        cells[0].font, cells[0].fill = Font(bold=True), PatternFill("solid", fgColor=_HEADER)
    tab.freeze_panes, tab.print_title_rows = "C2", "1:1"
    tab.page_setup.paperSize, tab.page_setup.orientation = 9, "landscape"  # A4
    tab.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
    tab.page_setup.fitToHeight, tab.print_options.gridLines = 0, True
    tab.oddFooter.right.text = "&P / &N"  # type: ignore[union-attr]
    return tab
