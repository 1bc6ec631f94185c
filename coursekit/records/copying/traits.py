"""What is unusual about one piece of work: its own code, and its mistakes."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from coursekit.grader.judge.results import Result
from coursekit.grader.notebook.cells import Cell
from coursekit.records.copying.shapes import Fragment, Line, fragments_of, lines_of
from coursekit.sheets.mistakes import UNSPECIFIC
from coursekit.sheets.sheet import Sheet


@dataclass(frozen=True)
class Work:
    cells: Sequence[Cell]
    result: Result
    team: frozenset[str] = frozenset()  # all who handed it in together


class Place(NamedTuple):
    task: str
    source: str
    lines: tuple[Line, ...]


class Slip(NamedTuple):
    task: str
    what: str  # a mistake's name, or else a wrong result
    call: str = ""


@dataclass(frozen=True)
class Traits:
    code: dict[Fragment, Place]
    slips: tuple[Slip, ...]

    @cached_property
    def size(self) -> dict[str, float]:
        return self.tokens((fragment, 1.0) for fragment in self.code)

    def tokens(self, weighted: Iterable[tuple[Fragment, float]]) -> dict[str, float]:
        """By task. A line counts once, and half if only its neighbour makes it unusual."""
        weights: dict[tuple[str, str, Line], float] = {}
        for fragment, weight in weighted:
            task, source, lines = self.code[fragment]
            for line in lines:
                weights[task, source, line] = max(weights.get((task, source, line), 0), weight / len(lines))
        sums: dict[str, float] = defaultdict(float)
        for (task, _, line), weight in weights.items():
            sums[task] += weight * line.size
        return sums

    def text(self, fragments: Iterable[Fragment]) -> tuple[str, ...]:
        """The lines as the student wrote them, in their order."""
        wanted = set(fragments)
        numbers: dict[str, set[int]] = {}
        for place in (place for fragment, place in self.code.items() if fragment in wanted):
            for line in place.lines:
                numbers.setdefault(place.source, set()).update(range(line.first, line.last + 1))
        return tuple(
            line
            for source, some in numbers.items()
            for number, line in enumerate(source.split("\n"))
            if number in some and line.strip()
        )


def traits_of(sheet: Sheet, work: Work, usual: Container[Fragment]) -> Traits:
    code: dict[Fragment, Place] = {}
    for task, source in _own_cells(sheet, work.cells):
        for fragment, lines in fragments_of(lines_of(source, sheet.functions)):
            if fragment not in usual and fragment not in code:
                code[fragment] = Place(task, source, lines)
    return Traits(code, tuple(_slips(work.result)))


def _own_cells(sheet: Sheet, cells: Sequence[Cell]) -> Iterator[tuple[str, str]]:
    """Each with its task: that of the function which it defines, or of the answer cell above."""
    task_of = {
        name: task.name
        for task in sheet.tasks
        for cell in task.answer_cells
        for name in filter(None, (cell.grade_id, cell.id))
    }
    given = {cell.public for cell in sheet.cells}
    task = sheet.tasks[0].name if sheet.tasks else ""
    for cell in cells:
        if cell.kind == "code" and cell.source not in given:
            defined = (t.name for t in sheet.tasks for name in t.own_names if f"def {name}(" in cell.source)
            task = task_of.get(cell.grade_id) or task_of.get(cell.id) or next(defined, task)
            yield task, cell.source


def _slips(result: Result) -> Iterator[Slip]:
    for task in result.tasks:
        if task.state == "wrong" and not task.only_follows:
            if names := [mistake.name for mistake in task.mistakes if mistake.name not in UNSPECIFIC]:
                yield from (Slip(task.name, name) for name in dict.fromkeys(names))
            elif task.example and task.example.got and task.example.call:
                yield Slip(task.name, task.example.got, task.example.call)
