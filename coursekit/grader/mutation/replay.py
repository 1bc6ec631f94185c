"""Runs an answer cell and its tests again and again in one process, as a notebook would."""

import time
from collections.abc import Callable
from contextlib import suppress
from inspect import isfunction
from numbers import Real
from types import CodeType
from typing import Any, TypeVar

from coursekit.grader.judge.catalogue import Arguments, recording
from coursekit.grader.judge.testing import TEST_CPU_SECONDS, cpu_limit
from coursekit.grader.sandbox.jupyter import swap_randomness
from coursekit.sheets.cells import SheetCell
from coursekit.sheets.code.statements import needed_for
from coursekit.sheets.sheet import Sheet, Task

SECONDS, SLOWER = 0.05, 5  # a variant may never end: it gets so long, and so many times the model's time

Outcome = TypeVar("Outcome")


class Replay:
    """`names` are those that the cells above the answer have left."""

    def __init__(self, sheet: Sheet, answer: SheetCell, names: dict[str, Any]) -> None:
        self.answer, self.tests, self.names = answer, tests_of(sheet, answer), names
        self.asked = sorted(_written(answer) & {name for task in self.tests for name in _read(task)})
        needed = [task.cell for task in self.tests]
        needed += [step.cell for task in self.tests if task.step for step in task.step.after]
        below = _below(sheet, answer)
        below = below[: below.index(self.tests[-1].cell) + 1]
        self.later = [cell for cell in below if cell.role != "test" or cell in needed]
        self.start, self.randomness = dict(names), swap_randomness(None)

    def load(self, variant: CodeType | None = None) -> bool:
        """The variant, or else the model, on the names as they were before the cell."""
        self.names.clear()
        self.names.update(self.start)
        swap_randomness(self.randomness)
        for code in [variant] if variant else [s.code or s.text for s in self.answer.statements]:
            exec(code, self.names)
        return True

    def passes(self, variant: CodeType | None = None) -> bool:
        """Raises what a test raises."""
        return self.load(variant) and self._earns_all_points()

    def tested_calls(self) -> dict[str, list[Arguments]]:
        calls: dict[str, list[Arguments]] = {}
        with suppress(BaseException), cpu_limit(TEST_CPU_SECONDS):
            self.load()
            for name in (name for name in self.asked if isfunction(self.names.get(name))):
                self.names[name] = recording(self.names[name], calls.setdefault(name, []))
            self._earns_all_points()
        return calls

    def _earns_all_points(self) -> bool:
        for cell in self.later:
            value = None
            for statement in cell.statements:
                value = eval(statement.code or statement.text, self.names)
            points = sum(task.points for task in self.tests if task.cell is cell)
            is_score = isinstance(value, Real) and not isinstance(value, bool)
            if is_score and not cell.source.rstrip().endswith(";") and 0 <= float(value or 0) < points:
                return False
        return True


def tests_of(sheet: Sheet, answer: SheetCell) -> list[Task]:
    """Those that look at what the cell defines, or else at what builds on that, or else the next."""
    tasks = {id(task.cell): task for task in sheet.tasks if task.step}
    own, code = _written(answer), list(answer.statements)
    direct, indirect = [], []
    for cell in _below(sheet, answer):
        if not (task := tasks.get(id(cell))):
            code += cell.statements
            own -= {name for s in cell.statements for name in s.binds}
        elif _read(task) & own:
            direct.append(task)
        elif needed_for(_read(task), code) & own:
            indirect.append(task)
    return direct or indirect or [task for task in tasks.values() if answer in task.answer_cells]


def within(seconds: float, run: Callable[[], Outcome]) -> Outcome | None:
    """None if it fails, or takes much longer than those seconds."""
    with suppress(BaseException), cpu_limit(SECONDS + SLOWER * seconds):
        return run()
    return None


def timed(run: Callable[[], Outcome]) -> tuple[float, Outcome | None]:
    start = time.process_time()
    outcome = within(TEST_CPU_SECONDS / SLOWER, run)
    return time.process_time() - start, outcome


def _written(answer: SheetCell) -> set[str]:
    return {name for s in answer.statements if s.kind != "import" for name in s.writes}


def _read(task: Task) -> frozenset[str]:
    return task.names.union(*(s.reads for s in task.cell.statements if s.kind != "definition"))


def _below(sheet: Sheet, answer: SheetCell) -> list[SheetCell]:
    cells = [cell for cell in sheet.cells if cell.kind == "code" and cell.notebook == answer.notebook]
    return cells[cells.index(answer) + 1 :]
