"""Tells which of the course's sheets a notebook belongs to."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from coursekit.course.folder import Course
from coursekit.errors import CourseError
from coursekit.grader.notebook.cells import Cell
from coursekit.sheets.cells import SheetCell, read_cells

DEFINITION = re.compile(r"^[ \t]*(def \w+)", re.MULTILINE)


def traits(cells: Iterable[Cell | SheetCell]) -> set[str]:
    """Return the cells' ids and the functions that they define."""
    return {trait for c in cells for trait in (c.grade_id, c.id, *DEFINITION.findall(c.source))} - {""}


@dataclass(frozen=True)
class Identifier:
    """Tells sheets apart by the ids of their answer and test cells, and by the functions asked for."""

    traits: Mapping[str, frozenset[str]]
    expected: str

    def __call__(self, cells: Sequence[Cell]) -> str | None:
        found = traits(cells)
        best = max(self.traits, key=lambda name: (len(found & self.traits[name]), name == self.expected))
        return best if found & self.traits[best] else None


def identifier(course: Course, expected: str) -> Identifier:
    known = {}
    for name in course.sheets:
        try:
            everything = (cell for path in course.solutions(name) for cell in read_cells(path))
            cells = [cell for cell in everything if cell.is_solution or cell.has_points]
        except CourseError:
            continue  # a broken draft must not hold up another sheet's grading
        functions = (found for cell in cells if cell.is_solution for found in DEFINITION.findall(cell.source))
        known[name] = frozenset({*functions, *(cell.grade_id for cell in cells)} - {""})
    return Identifier(known, expected)
