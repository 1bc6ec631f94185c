"""The rows of a CSV file or a workbook, from its header on, however a spreadsheet saved it."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from coursekit.errors import CourseError

MAX_BYTES = 50_000_000  # of a file, and of a workbook's content
MAX_ROWS, MAX_COLUMNS = 100_000, 200  # of a workbook
HEADER_WITHIN_ROWS = 50
ZIP_START, OLD_EXCEL_START = b"PK\3\4", b"\xd0\xcf\x11\xe0"

_GARBLED = re.compile("Ã[¤¶¼Ÿ©„–œ]")  # UTF-8 that was opened as Windows-1252

Known = Callable[[Sequence[str]], int]  # how many of the wanted headers a row has


class Line(NamedTuple):
    number: int
    cells: list[str]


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
    for tab, lines in _tabs(name, data):
        scores = [known(cells) for _, cells in lines[:HEADER_WITHIN_ROWS]]
        if any(scores):
            tables[tab] = _as_wide_as_header(lines[scores.index(max(scores)) :])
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


def _tabs(name: str, data: bytes) -> list[tuple[str, list[Line]]]:
    import openpyxl  # takes a quarter of a second, which most runs need not spend

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(info.file_size for info in archive.infolist()) > MAX_BYTES:
                raise CourseError(f"{name} is too large: the limit is {MAX_BYTES // 10**6} MB, unpacked")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions that it skips
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            tabs = [tab for tab in book.worksheets if tab.sheet_state == "visible"]
            return [(tab.title, list(_tab_lines(name, tab))) for tab in tabs]
    except CourseError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged file
        raise CourseError(
            f"{name} is no readable .xlsx workbook; save it as one, or as `CSV UTF-8`"
        ) from error


def _tab_lines(name: str, tab: Any) -> Iterator[Line]:
    tab.reset_dimensions()  # some programs state a wrong size
    rows = enumerate(tab.iter_rows(), start=1)
    for number, row in rows:
        if any(cell.value is not None for cell in row):
            if number > MAX_ROWS:
                raise CourseError(f"{name} has too many rows: the limit is {MAX_ROWS}")
            cells = [_shown(cell) for cell in islice(row, MAX_COLUMNS)]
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
