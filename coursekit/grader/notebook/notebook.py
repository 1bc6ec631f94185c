"""A student's notebook, aligned with its sheet, and what its text alone says about an answer."""

import difflib
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property

from coursekit.grader.notebook.align import Placed, align, as_file
from coursekit.grader.notebook.cells import Cell
from coursekit.sheets.code.statements import Statement, file_name, split_cell, with_side_effects
from coursekit.sheets.code.stubs import code_lines, is_stub, written_lines
from coursekit.sheets.sheet import Sheet, Task


class Notebook:
    def __init__(self, sheet: Sheet, cells: Sequence[Cell]) -> None:
        self.sheet, self.cells = sheet, cells
        # By the name of each of the sheet's notebooks that was handed in.
        self.parts: dict[str, list[Placed]] = {}
        for name in sheet.notebooks:
            if own := [cell for cell in cells if cell.notebook == name]:
                self.parts[name] = align([cell for cell in sheet.cells if cell.notebook == name], own)
        self.placed = [placed for part in self.parts.values() for placed in part]

    def with_text(self, old: str, new: str) -> "Notebook":
        """Return the notebook with another text in the cell that holds `old`."""
        cells = [replace(cell, source=new) if cell.source == old else cell for cell in self.cells]
        return Notebook(self.sheet, cells)

    def up_to(self, task: Task) -> "Notebook":
        """Return the notebook without the cells below the task's test."""
        above = self.placed[: self.placed.index(self._test_of(task)) + 1]
        return Notebook(self.sheet, [placed.cell for placed in above if placed.cell])

    def as_files(self, with_hidden_tests: bool) -> dict[str, bytes]:
        """Return the notebooks as nbgrader leaves them in the folder, if any code may read or `%run` them."""
        if not (
            self.sheet.reads_notebooks or any("ipynb" in c.source for c in self.cells if c.kind == "code")
        ):
            return {}
        files = dict(zip(self.sheet.notebooks, self.sheet.file_names, strict=True))
        return {files[name]: as_file(part, with_hidden_tests) for name, part in self.parts.items()}

    @cached_property
    def statements(self) -> list[Statement]:
        """The student's code, without the sheet's setup and without the visible tests' checks."""
        found: list[Statement] = []
        setup = {statement.text for statement in self.sheet.setup}
        bound: set[str] = set()
        for placed in self.placed:
            for statement in split_cell(self.code_of(placed)):
                is_setup = statement.text in setup and not statement.binds & bound
                if not is_setup and statement.text not in self.sheet.visible_checks:
                    found.append(statement)
                    bound |= statement.binds
        return with_side_effects(found)

    def code_of(self, placed: Placed) -> str:
        """Return the code that runs here in the student's Jupyter, and given code that was deleted."""
        original = placed.original
        if not placed.cell and original and original.role == "given":
            return "" if original in self.sheet.setup_cells else original.source
        return placed.text if placed.is_code else ""

    @cached_property
    def modules(self) -> set[str]:
        """The names that imports have bound."""
        return {name for s in (*self.sheet.setup, *self.statements) if s.kind == "import" for name in s.binds}

    def versions(self, task: Task) -> list[Statement]:
        """Return the statements that give the task an answer. The last one counts."""
        is_function = task.own_names <= self.sheet.functions
        versions = []
        for statement in self.statements:
            # `recall = recall(y, p)` is no new version of the function.
            is_its_result = is_function and statement.kind == "other" and statement.reads & task.own_names
            if statement.binds & task.own_names and not (is_its_result or self.is_stub(statement)):
                versions.append(statement)
        return versions

    def is_stub(self, statement: Statement) -> bool:
        return is_stub(statement, self.sheet.answer_lines)

    def has_later_answer(self, task: Task, broken_off: Collection[str] = ()) -> bool:
        """Return whether the last answer may not have run before its test.

        It may stand below the test, or in one of the cells that broke off.
        """
        if task.reuses_name or not task.own_names:
            return False
        position = self.placed.index(self._test_of(task))
        late = [*broken_off, *map(self.code_of, self.placed[position + 1 :])]
        names = "|".join(map(re.escape, task.own_names))
        if not re.search(rf"\bdef ({names})\b|\b({names})\b[^(\n]*=", "\n".join(late)):
            return False  # which spares most notebooks the parsing
        return any(version.cell in late for version in self.versions(task)[-1:])

    def has_place_for(self, task: Task) -> bool:
        """Return whether the task's test, or else its answer, stands in the notebook exactly once."""
        originals = (task.cell, *task.answer_cells)
        counts = (sum(bool(p.cell) and p.original is cell for p in self.placed) for cell in originals)
        return max(counts) == 1

    def task_at(self, cell: str, line: int) -> Task | None:
        """Return the task whose function holds that line. `cell` is a cell's name in tracebacks."""
        for statement in self.statements:
            is_there = statement.line <= line <= statement.line + statement.text.count("\n")
            functions = statement.binds & self.sheet.functions
            if is_there and functions and file_name(statement.cell) == cell:
                return next((task for task in self.sheet.tasks if task.own_names & functions), None)
        return None

    def _test_of(self, task: Task) -> Placed:
        return next(placed for placed in self.placed if placed.stands_for is task.cell)

    def is_untouched(self, task: Task) -> bool:
        """Return whether the notebook holds no attempt at the task, wherever that might stand."""
        for placed in self.placed:
            original = placed.original
            is_answer = any(original is cell for cell in task.answer_cells)
            if original and is_answer and code_lines(placed.text) - code_lines(original.public):
                return False
        return not (self.versions(task) or self.is_in_prose(task) or self.misspelling(task))

    def is_in_prose(self, task: Task) -> bool:
        """Return whether an answer stands where it does not run, as in a Markdown cell."""
        given = {
            line for cell in self.sheet.cells if cell.kind != "code" for line in written_lines(cell.source)
        }
        names = "|".join(map(re.escape, task.own_names))
        definition = re.compile(rf"def ({names})\s*\(|({names})\s*=[^=]")
        for placed in self.placed:
            is_prose = not placed.is_code or placed.text.lstrip().startswith("%%")
            if is_prose and any(map(definition.match, written_lines(placed.text) - given)):
                return True
        return False

    def misspelling(self, task: Task) -> str:
        """Return a name of the student's own that nearly equals the one that the task asks for."""
        known = {name for cell in self.sheet.cells for s in cell.statements for name in s.binds}
        own = {name.lower(): name for statement in self.statements for name in statement.binds - known}
        for wanted in sorted(task.own_names):
            for match in difflib.get_close_matches(wanted.lower(), own, 1, 0.85):
                return own[match]
        return ""

    def passed_when_saved(self, task: Task, check: str) -> bool:
        """Return whether the stored outputs show that this statement of the visible test passed."""
        saved = (cell for cell in self.cells if cell.kind == "code" and cell.ran_clean)
        return check in task.visible_test and any(check in cell.source for cell in saved)
