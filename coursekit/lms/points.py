"""Read a table of points: a Moodle quiz's results, a gradebook's export, or the lecturer's own list."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from fractions import Fraction
from pathlib import Path
from typing import Literal

from coursekit.errors import CourseError, listed
from coursekit.lms import tables
from coursekit.lms.dates import parse_time
from coursekit.lms.participants import Columns, read_lines
from coursekit.lms.spreadsheet import is_error, refuse_error
from coursekit.lms.submissions import Participant

_NUMBER = r"[0-9]{1,3}(?:[.,][0-9]+)?"
_WORD = r"(gesamt)?punkt(e|e?zahl)|points?|pts|pkt|bewertung|grade|score|marks?|(test)?ergebnis|result|real"
# An earlier pattern is the better fit: "Summe" beats the points of the single tasks.
_POINTS_TITLES = (r"summe|sum|total|(ins)?gesamt(punkt\w*|ergebnis)?", _WORD)
_MAXIMUM_TITLE = re.compile(
    r"max(imum|imal\w*)?([\W_]+(erreichbare )?(punkt\w*|points|grade|score))?\W*|bestwertung"
)
# Moodle's sum over the whole course would count the sheets twice.
_OTHER_TITLE = re.compile(r"kurs gesamt|course total|prozent|percent|%|zuletzt|last |feedback")
_MAXIMUM_IN_TITLE = re.compile(
    rf"(?:(?<![0-9])/|\b(?:max(?:imum|imal)?\.?:?|von|of)|[(\[])\s*({_NUMBER})\s*(?:(?:p|{_WORD})\.?)?[)\]]?$"
)
_DATE_TITLE = re.compile(r"^(begonnen|beendet|started|completed|datum|date)\b")
_POINTS = re.compile(rf"({_NUMBER})\s*(?:(?:p|{_WORD})\.?)?")
_MEANINGS: dict[Literal["absent", "excused", "unmarked"], str] = {
    "absent": r"[-–—]*|n\.? ?[ae]\.?|n/a|fehlt|gefehlt|nicht (erschienen|teilgenommen)|absent",
    "excused": r"entschuldigt|krank|attest|excused|ill|sick",
    "unmarked": r"\?|(bisher|noch) nicht bewertet|bewertung notwendig|not yet graded|requires grading",
}
_AVERAGE = re.compile(
    r"(\w*(durch)?schnitt|mittel(wert)?|(overall |group )?(average|mean)|median|summe|total)\b"
)

Entry = Fraction | Literal["absent", "excused", "unmarked"]


@dataclass(frozen=True)
class PointsRow:
    line: int
    person: Participant
    entry: Entry


@dataclass(frozen=True)
class PointsTable:
    path: Path
    title: str  # of the column that was read
    maximum: Fraction
    rows: tuple[PointsRow, ...]
    days: tuple[date, ...]  # on which the test was taken, if the table tells


def read_points(path: Path, maximum: str | None = None, title: str | None = None) -> PointsTable:
    """Read the table, or raise a `CourseError` that names the cause if that would need a guess."""
    (_, header), *body = read_lines(path, "table of points")
    columns = Columns.of(header)
    body = [line for line in body if line.cells != header and not _is_average(columns.person(line.cells))]
    if not body:
        raise CourseError(f"{path} lists nobody below its header")
    place = _column_named(path, header, title) if title else _column_of_points(path, header, body, columns)
    most = _maximum(path, header, body, place, maximum)
    rows = []
    for number, cells in body:
        person, where = columns.person(cells), f"{path}, line {number}"
        columns.refuse_errors(where, header, cells)
        refuse_error(where, header[place], cells[place])
        tables.refuse_garbled(str(path), person.name)
        rows.append(PointsRow(number, person, _entry(where, cells[place], most)))
    if all(row.entry == "absent" for row in rows):
        raise CourseError(f"{path} has no points in `{header[place].strip()}`")
    dated = [at for at, text in enumerate(header) if _DATE_TITLE.search(_plain(text))]
    times = (parse_time(line.cells[at]) for at in dated[:1] for line in body)
    days = tuple(time.date() for time in times if time)
    return PointsTable(path, header[place].strip(), most, tuple(rows), days)


def _is_average(person: Participant) -> bool:
    ids = (person.name, person.matriculation, person.email, person.login)
    return len([*filter(None, ids)]) == 1 and bool(_AVERAGE.match(_plain("".join(ids))))


def _column_named(path: Path, header: Sequence[str], title: str) -> int:
    equal = [place for place, text in enumerate(header) if _plain(text) == _plain(title)]
    found = equal or [place for place, text in enumerate(header) if _plain(title) in _plain(text)]
    if len(found) != 1:
        raise CourseError(f"--points-column `{title}` must fit one column of {path}: {_quoted(header)}")
    return found[0]


def _column_of_points(
    path: Path, header: Sequence[str], body: Sequence[tables.Line], columns: Columns
) -> int:
    """Return the one column whose title speaks of points, or else the one that holds numbers."""
    titles = {
        place: _plain(text) for place, text in enumerate(header) if place not in columns.places.values()
    }
    titles = {p: t for p, t in titles.items() if not (_MAXIMUM_TITLE.fullmatch(t) or _OTHER_TITLE.search(t))}
    fits = [
        [place for place, title in titles.items() if re.search(rf"\b({pattern})\b", title)]
        for pattern in _POINTS_TITLES
    ]
    fits.append([place for place in titles if any(_may_be_points(line.cells[place]) for line in body)])
    found = next(filter(None, fits), [])
    if len(found) != 1:
        choice = _quoted([header[place] for place in found] or header)
        raise CourseError(f"{path}: which column holds the points? Give --points-column with one of {choice}")
    return found[0]


def _may_be_points(cell: str) -> bool:
    return _points(cell) is not None or is_error(cell)


def _maximum(
    path: Path, header: Sequence[str], body: Sequence[tables.Line], place: int, given: str | None
) -> Fraction:
    """Return the most points: as given, as the column's title says, or as a column of its own says."""
    if given:
        texts = {given}
    elif in_title := _MAXIMUM_IN_TITLE.search(_plain(header[place])):
        texts = {in_title[1]}
    else:
        own_columns = [at for at, text in enumerate(header) if _MAXIMUM_TITLE.fullmatch(_plain(text))]
        for number, cells in body:
            for at in own_columns:
                refuse_error(f"{path}, line {number}", header[at], cells[at])
        texts = {line.cells[at] for at in own_columns for line in body if line.cells[at].strip()}
    values = {_points(text) for text in texts}
    if len(values) != 1 or not (most := values.pop()):
        raise CourseError(
            f"{path} does not tell the most points in `{header[place].strip()}`; "
            "give a number above 0 with --points-max, or title the column as in `Punkte/20`"
        )
    return most


def _entry(where: str, cell: str, most: Fraction) -> Entry:
    for meaning, pattern in _MEANINGS.items():
        if re.fullmatch(pattern, _plain(cell)):
            return meaning
    if (points := _points(cell)) is None:
        raise CourseError(f"{where}: `{cell}` is no number of points; write one, nothing, or `entschuldigt`")
    if points > most:
        raise CourseError(f"{where}: {cell} is more than the maximum of {float(most):g} points")
    return points


def _points(text: str) -> Fraction | None:
    found = _POINTS.fullmatch(_plain(text))
    return Fraction(found[1].replace(",", ".")).limit_denominator(10_000) if found else None


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())


def _quoted(titles: Sequence[str]) -> str:
    return listed([f"`{title.strip()}`" for title in titles if title.strip()])
