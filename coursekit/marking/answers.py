"""Which cells of a notebook make up the answer to a task, and when two answers are the same."""

import ast
import hashlib
import io
import re
import tokenize
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from coursekit.grader.judge.results import TaskResult
from coursekit.grader.notebook.cells import Cell
from coursekit.grader.notebook.notebook import Notebook
from coursekit.marking.notebook import ShownCell
from coursekit.sheets.cells import SheetCell, headings
from coursekit.sheets.code.statements import NOT_PYTHON, Statement, needed_for, split_cell
from coursekit.sheets.code.stubs import PLACEHOLDER, written_lines
from coursekit.sheets.sheet import Sheet, Task

FEW_LINES = 3


@dataclass(frozen=True)
class Answer:
    cells: tuple[ShownCell, ...]
    is_written: bool  # marked by hand, so that every word and picture counts
    elsewhere: tuple[ShownCell, ...] = ()  # where a written answer may go on, after a "siehe unten"

    @cached_property
    def likeness(self) -> str:
        """The same only for answers that differ in nothing but layout. A comment may hold half a solution.

        Empty where nothing was found to compare.
        """
        parts = [_as_written(shown) if self.is_written else _as_run(shown.cell) for shown in self.cells]
        more = [_as_written(shown) for shown in self.elsewhere]
        return hashlib.sha256(ascii((parts, more)).encode()).hexdigest() if parts else ""

    @property
    def is_untouched(self) -> bool:
        return not any(written_lines(shown.cell.source) or shown.attachments for shown in self.cells)

    def lines_unlike(self, other: "Answer") -> list[str]:
        """Return the differing lines, but only if the eye would take the two answers for the same."""
        own, others = ([line for s in one.cells for line in _lines(s.cell.source)] for one in (self, other))
        known = set(map(_words, others))
        new = [line.strip() for line in own if _words(line) not in known]
        return new if len(new) <= min(FEW_LINES, len(own) // 2) else []


class Finder:
    """Finds a task's answer in a notebook. It rather shows a cell too many than hides one that counts."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.given = {_words(cell.public) for cell in (*sheet.cells, *sheet.around)}
        self._task_of = {
            id(cell): task.name for task in sheet.tasks for cell in (task.cell, *task.answer_cells)
        }
        self._answer_cells = {id(cell) for task in sheet.tasks for cell in task.answer_cells}

    def answer(self, task: Task, result: TaskResult, notebook: Sequence[ShownCell]) -> Answer:
        cells, originals = [shown.cell for shown in notebook], self._originals(notebook)
        tasks = [self._task_of.get(id(original), "") for original in originals]
        own = set(self._students_cells(notebook, originals))
        found = set(self._around(task, cells, tasks))
        if task.step:
            found |= self._feeding(task, result, cells, own)
        found &= own
        if not found and task.name not in tasks:
            found = own  # where not even its cell is left, the answer may stand anywhere
        loose = [] if task.step else [at for at in sorted(own - found) if not tasks[at]]
        return Answer(
            tuple(notebook[at] for at in sorted(found)), not task.step, tuple(notebook[at] for at in loose)
        )

    def students_cells(self, notebook: Sequence[ShownCell]) -> list[int]:
        """Return the positions of the cells that the student wrote or changed, or was meant to."""
        return list(self._students_cells(notebook, self._originals(notebook)))

    def question(self, task: Task) -> list[SheetCell]:
        """Return the sheet's text since the heading or the task before."""
        text: list[SheetCell] = []
        for cell in self.sheet.cells:
            if cell.kind == "markdown" and not cell.is_solution:
                text = [cell] if headings(cell.public) else [*text, cell]
            if cell is task.cell:
                break
            text = [] if cell.has_points else text
        return text

    def _originals(self, notebook: Sequence[ShownCell]) -> list[SheetCell | None]:
        """Return for each cell the sheet's that it stands for or copies, as the grader has aligned them."""
        aligned = Notebook(self.sheet, [shown.cell for shown in notebook]).placed
        original_of = {id(placed.cell): placed.original for placed in aligned}
        return [original_of.get(id(shown.cell)) for shown in notebook]

    def _students_cells(
        self, notebook: Sequence[ShownCell], originals: Sequence[SheetCell | None]
    ) -> Iterator[int]:
        for at, (shown, original) in enumerate(zip(notebook, originals, strict=True)):
            words = _words(shown.cell.source)
            if id(original) in self._answer_cells or shown.attachments or (words and words not in self.given):
                yield at

    def _is_heading(self, cell: Cell) -> bool:
        return cell.kind == "markdown" and _words(cell.source) in self.given and bool(headings(cell.source))

    def _around(self, task: Task, cells: Sequence[Cell], tasks: Sequence[str]) -> Iterator[int]:
        """Yield the task's cells, and their neighbours up to another task's cell or a given heading."""
        for start in (at for at, name in enumerate(tasks) if name == task.name):
            yield start
            for way in (range(start - 1, -1, -1), range(start + 1, len(cells))):
                for at in way:
                    if tasks[at] or self._is_heading(cells[at]):
                        break
                    yield at

    def _feeding(self, task: Task, result: TaskResult, cells: Sequence[Cell], own: set[int]) -> set[int]:
        """Return the cells that define the answer or what it uses, without other answers that do no harm."""
        blamed = {task.name, result.fault_in, *result.follows_from}
        harmless = {name for t in self.sheet.tasks if t.name not in blamed for name in t.own_names}
        harmless = harmless & self.sheet.functions - task.own_names
        code = {at: split_cell(cells[at].source) for at in own if cells[at].kind == "code"}
        statements = [s for cell in code.values() for s in cell if not s.binds & harmless]
        needed = needed_for(task.names, statements) - harmless
        definition = re.compile(rf"\b({'|'.join(map(re.escape, task.own_names))})\s*[(=]")
        misplaced = {at for at in own - code.keys() if definition.search(cells[at].source)}
        return misplaced | {at for at, cell in code.items() if any(_feeds(s, needed, result) for s in cell)}


def _feeds(statement: Statement, needed: set[str], result: TaskResult) -> bool:
    is_faulty = bool(result.fault and result.fault.code and result.fault.code.strip() in statement.text)
    return is_faulty or bool(statement.writes & needed)


def _words(source: str) -> str:
    return " ".join(source.split())


def _lines(source: str) -> list[str]:
    return [line.rstrip() for line in source.split("\n") if line.strip()]


def _as_written(shown: ShownCell) -> object:
    return shown.cell.kind, _lines(shown.cell.source), shown.attachments, shown.outputs


def _as_run(cell: Cell) -> object:
    """A cell of comments alone, or one that does not parse, has only its text to go by."""
    try:
        if cell.kind == "code" and (tree := ast.parse(cell.source)).body:
            tokens = tokenize.generate_tokens(io.StringIO(cell.source).readline)
            comments = (_words(token.string) for token in tokens if token.type == tokenize.COMMENT)
            return ast.dump(tree), [text for text in comments if not PLACEHOLDER.fullmatch(text)]
    except (*NOT_PYTHON, tokenize.TokenError):
        pass
    return cell.kind, _lines(cell.source)
