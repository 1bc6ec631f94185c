"""The rows of a CSV file or a workbook, from its header on, however a spreadsheet saved it."""

import csv
import io
import re
import warnings
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from coursekit.errors import CourseError
from coursekit.lms.spreadsheet import MERGED, UNCOMPUTED

MAX_BYTES = 50_000_000  # of a file, and of a workbook's content
MAX_ROWS, MAX_COLUMNS, MAX_MERGED_CELLS = 100_000, 200, 1_000_000  # of a workbook
HEADER_WITHIN_ROWS = 50
ZIP_START, OLD_EXCEL_START = b"PK\3\4", b"\xd0\xcf\x11\xe0"

_GARBLED = re.compile("Ã[¤¶¼Ÿ©„–œ]")  # UTF-8 that was opened as Windows-1252
_NEVER_CALCULATED = re.compile(rb"""fullCalcOnLoad=["'](1|true)""")

Known = Callable[[Sequence[str]], int]  # how many of the wanted headers a row has


class Line(NamedTuple):
    number: int
    cells: list[str]


class _Merge(NamedTuple):
    """A range of merged cells, with rows and columns counted from 1."""

    left: int
    top: int
    right: int
    bottom: int


class _Tab(NamedTuple):
    title: str
    lines: list[Line]
    merges: list[_Merge]


def read_bytes(path: Path, what: str) -> bytes:
    try:
        with path.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise CourseError(f"the {what} {path} cannot be read: {error.strerror}") from error
    if len(data) > MAX_BYTES:
        raise CourseError(f"{path} is too large for a {what}: the limit is {MAX_BYTES // 10**6} MB")
    if not data.removeprefix(b"\xef\xbb\xbf").strip():
        raise CourseError(f"the {what} {path} is empty")
    return data


def csv_lines(name: str, data: bytes, known: Known, advice: str) -> list[Line]:
    """The header and the rows below it that are not empty; none if no row has a known header."""
    csv.field_size_limit(MAX_BYTES)  # a cell may hold a student's online text
    lines = list(io.StringIO(_text(name, data, advice), newline=""))

    def known_at(place: tuple[int, str]) -> int:
        return known(next(csv.reader([lines[place[0]]], delimiter=place[1], skipinitialspace=True), []))

    # Titles and `sep=` stand above the header. The comma comes last, for one column of "Last, First".
    places = [(index, mark) for index in range(min(len(lines), HEADER_WITHIN_ROWS)) for mark in ";\t|,"]
    if not places or not known_at(best := max(places, key=known_at)):
        return []
    start, delimiter = best
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True)
    found, number = [], start + 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                found.append(Line(number, cells))
            number = start + reader.line_num + 1
    except csv.Error as error:
        raise CourseError(f"{name}, line {number}: the quotes do not pair up ({error}); {advice}") from error
    for number, cells in found:
        if any(cell.strip() for cell in cells[len(found[0].cells) :]):
            raise CourseError(f"{name}, line {number}: more cells than the header has; {advice}")
    return _as_wide_as_header(found)


def workbook_tables(name: str, data: bytes, known: Known) -> dict[str, list[Line]]:
    """As `csv_lines`, for each visible tab that has a known header."""
    tables = {}
    for title, lines, merges in _tabs(name, data):
        scores = [known(cells) for _, cells in lines[:HEADER_WITHIN_ROWS]]
        if any(scores):
            tables[title] = _as_wide_as_header(lines[scores.index(max(scores)) :])
            _fill_merged(name, tables[title][1:], merges)
    return tables


def refuse_garbled(name: str, text: str) -> None:
    if garbled := _GARBLED.search(text):
        raise CourseError(
            f"{name} has garbled umlauts ({garbled[0]!r}), as Excel leaves them; download it again"
        )


def _text(name: str, data: bytes, advice: str) -> str:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise CourseError(f"{name} is not UTF-8 (line {line}); {advice}") from error
    if "\0" in text:
        raise CourseError(f"{name} is not UTF-8 text; {advice}")
    return text.rstrip("\x1a")


def _as_wide_as_header(lines: list[Line]) -> list[Line]:
    width = len(lines[0].cells)
    return [Line(number, (cells + [""] * width)[:width]) for number, cells in lines]


def _fill_merged(name: str, body: list[Line], merges: Sequence[_Merge]) -> None:
    """Give a merged cell's value to each of its rows.

    The range's other columns, and cells that hide a different value, are unclear and get `MERGED`.
    Empty cells stay empty if the value stands alone in its row, as a heading does.
    """
    numbers, filled = [line.number for line in body], 0
    for left, top, right, bottom in merges:
        lines = body[bisect_left(numbers, top) : bisect_right(numbers, bottom)]
        if not lines or left > len(lines[0].cells) or top < numbers[0]:
            continue
        places = range(left - 1, min(right, len(lines[0].cells)))
        if (filled := filled + len(lines) * len(places)) > MAX_MERGED_CELLS:
            raise CourseError(f"{name} has too many merged cells: the limit is {MAX_MERGED_CELLS}")
        value = lines[0].cells[left - 1] if lines[0].number == top else ""
        for _, cells in lines:
            is_heading = [cell for cell in cells if cell] == [value]
            for place in places:
                if place == left - 1 and cells[place] in ("", value):
                    cells[place] = value
                elif cells[place] or (value and not is_heading):
                    cells[place] = MERGED


def _tabs(name: str, data: bytes) -> list[_Tab]:
    import openpyxl  # takes a quarter of a second, which most runs need not spend

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(info.file_size for info in archive.infolist()) > MAX_BYTES:
                raise CourseError(f"{name} is too large: the limit is {MAX_BYTES // 10**6} MB, unpacked")
            settings = (archive.read(part) for part in archive.namelist() if part == "xl/workbook.xml")
            is_calculated = not any(map(_NEVER_CALCULATED.search, settings))
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions that it skips
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            tabs = [tab for tab in book.worksheets if tab.sheet_state == "visible"]
            return [_read_tab(name, tab, is_calculated) for tab in tabs]
    except CourseError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged file
        raise CourseError(
            f"{name} is no readable .xlsx workbook; save it as one, or as `CSV UTF-8`"
        ) from error


def _read_tab(name: str, tab: Any, is_calculated: bool) -> _Tab:
    """Read the values with openpyxl, and from the XML what its read-only mode leaves out."""
    from openpyxl.utils import range_boundaries
    from openpyxl.xml.functions import iterparse

    merges, uncomputed, number = [], {}, 0
    with tab._get_source() as source:
        for _, element in iterparse(source):
            if element.tag.endswith("}mergeCell"):
                merges.append(_Merge(*(edge or 0 for edge in range_boundaries(element.get("ref")))))
            elif element.tag.endswith("}row"):
                number = int(float(element.get("r", number + 1)))
                uncomputed[number] = list(_uncomputed_places(element, is_calculated))
                element.clear()
    return _Tab(tab.title, list(_tab_lines(name, tab, uncomputed)), merges)


def _uncomputed_places(row: Any, is_calculated: bool) -> Iterator[int]:
    """Yield the place of each formula without a value. Programs that do not calculate store none, or 0."""
    from openpyxl.utils import coordinate_to_tuple

    column = 0
    for cell in row:
        column = coordinate_to_tuple(cell.get("r"))[1] if cell.get("r") else column + 1
        if cell.find("{*}f") is not None and cell.find("{*}is") is None and column <= MAX_COLUMNS:
            value = cell.findtext("{*}v")
            is_stored = bool(value) or (value == "" and cell.get("t") == "str")
            if not is_stored or (value == "0" and not is_calculated):
                yield column - 1


def _tab_lines(name: str, tab: Any, uncomputed: dict[int, list[int]]) -> Iterator[Line]:
    tab.reset_dimensions()  # some programs state a wrong size
    for number, row in enumerate(tab.iter_rows(), start=1):
        if uncomputed.get(number) or any(cell.value is not None for cell in row):
            if number > MAX_ROWS:
                raise CourseError(f"{name} has too many rows: the limit is {MAX_ROWS}")
            cells = [_shown(cell) for cell in row[:MAX_COLUMNS]]
            for place in uncomputed.get(number, ()):
                cells[place] = UNCOMPUTED
            if any(cell.strip() for cell in cells):
                yield Line(number, cells)


def _shown(cell: Any) -> str:
    """Return the cell as the spreadsheet shows it, with a percent sign or leading zeros."""
    value = cell.value
    if isinstance(value, int | float) and "%" in (cell.number_format or ""):
        return f"{100 * value:g} %"
    if isinstance(value, int | float) and not isinstance(value, bool) and value % 1 == 0:
        zeros = re.fullmatch(r"#*(0+)", cell.number_format or "")
        return str(int(value)).zfill(len(zeros[1]) if zeros else 0)
    return "" if value is None else str(value)
