"""Makes the points that a sheet's text names follow nbgrader's metadata, where they are stated."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from coursekit.sheets.cells import SheetCell

AMOUNT = r"(?P<number>\d+(?:[.,]\d+)?|\?)(?P<gap>\s*)(?P<unit>punkte?|points?|pts?\.?|pkte?\.?|P\.?)"
IN_HEADING = re.compile(rf"(?:[(\[]|[,·:–—-] )[*_]*{AMOUNT}(?=[*_]*(?:[)\]]|\s*$))", re.IGNORECASE)
SUM = re.compile(
    rf"(?:·\s*|^(?=.*·)|^[*_]*(?:insgesamt|gesamt|summe|total)[:*_ ]+){AMOUNT}(?=[*_.]*\s*(?:·|$))",
    re.IGNORECASE,
)
HEADING = re.compile(r"(#{1,6}) +\S")


@dataclass(frozen=True)
class Restated:
    cell: int
    old: str  # a whole line
    new: str

    @property
    def is_correction(self) -> bool:
        return not re.search(r"\?\s*p", self.old, re.IGNORECASE)


@dataclass(frozen=True)
class TextLine:
    cell: int
    text: str
    level: int  # 0 unless it is a heading

    @property
    def amount(self) -> re.Match[str] | None:
        return (IN_HEADING if self.level else SUM).search(self.text)


def with_points(cells: Sequence[SheetCell]) -> tuple[SheetCell, ...]:
    changed = list(cells)
    for line in restated(cells):
        lines = changed[line.cell].source.split("\n")
        lines[lines.index(line.old)] = line.new
        changed[line.cell] = replace(cells[line.cell], source="\n".join(lines))
    return tuple(changed)


def without_points(text: str) -> str:
    """Return the text without the numbers of points in it, to compare it however those were stated."""
    return re.sub(rf"{AMOUNT}(?!\w)", "", text, flags=re.IGNORECASE)


def restated(cells: Sequence[SheetCell]) -> Iterator[Restated]:
    """The headings, and the sum under the title, that name other points than their cells give."""
    points = [_points(cell) for cell in cells]
    lines = list(_lines(cells))
    headings = [line for line in lines if line.level]
    for line in lines:
        if not (amount := line.amount):
            continue
        if line.level:
            sums = list(_sums_under(line, headings, points))
        else:
            is_under_title = len(headings) < 2 or lines.index(line) < lines.index(headings[1])
            sums = [sum(points)] if is_under_title and not any(points[: line.cell + 1]) else []
        sums = [round(total, 6) for total in sums if total]
        if sums and (amount["number"] == "?" or float(amount["number"].replace(",", ".")) not in sums):
            text = line.text[: amount.start("number")] + _worded(sums[0], amount) + line.text[amount.end() :]
            yield Restated(line.cell, line.text, text)


def _sums_under(heading: TextLine, headings: Sequence[TextLine], points: Sequence[float]) -> Iterator[float]:
    """What it may mean: its section, all up to the next heading with points, or as a title everything."""
    later = [other for other in headings[headings.index(heading) + 1 :] if other.level <= heading.level]
    for ends in (later, [other for other in later if other.amount]):
        yield sum(points[heading.cell : ends[0].cell if ends else None])
    if heading is headings[0] and not any(points[heading.cell : later[0].cell if later else None]):
        yield sum(points)


def _lines(cells: Sequence[SheetCell]) -> Iterator[TextLine]:
    for index, cell in enumerate(cells):
        is_code = False
        for text in cell.public.split("\n") if cell.kind == "markdown" else ():
            is_code ^= text.startswith("```")
            if not is_code:
                yield TextLine(index, text, len(found[1]) if (found := HEADING.match(text)) else 0)


def _points(cell: SheetCell) -> float:
    points = cell.metadata.get("points")
    return points if cell.has_points and isinstance(points, int | float) else 0


def _worded(points: float, amount: re.Match[str]) -> str:
    unit, number = amount["unit"], f"{points:g}"
    for singular, ending in (("punkt", "e"), ("point", "s")):
        if unit.lower().startswith(singular):
            unit = unit[: len(singular)] + ending * (points != 1)
    is_english = unit.lower().startswith(("point", "pt"))
    return f"{number if is_english else number.replace('.', ',')}{amount['gap']}{unit}"
