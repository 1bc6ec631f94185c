"""All that is set up once for a sheet, and that the judge needs for every submission."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from coursekit.course.folder import Credit
from coursekit.grader.doubts import Doubt
from coursekit.grader.sandbox.host.session import Loan, TimeLimits
from coursekit.sheets.code.statements import statements_behind
from coursekit.sheets.kept import KeptMark
from coursekit.sheets.model.run import ModelRun
from coursekit.sheets.model.trusted import run_setup
from coursekit.sheets.sheet import Sheet, Step

CELL_FACTOR = 3  # a cell may compute this many times as long as a task
SHORT = 0.1  # the share of a task's time for code that has hung before
SPARE_CELLS = 5  # under nbgrader's limit, a notebook may take as long as this many cells beyond the sheet's


@dataclass(frozen=True)
class PreparedSheet:
    sheet: Sheet
    credit: Credit
    limits: TimeLimits
    model: ModelRun
    kept_marks: Sequence[KeptMark]
    test_names: dict[str, Any]  # the tests' namespace in the judge; the given functions look names up in it
    setup_names: Mapping[str, Any]  # what that held after the setup
    inside: Mapping[Step, str]  # the tests that run in the student's process, and why
    preloaded: Sequence[str] = ()  # the cells of the setup that each process of the sandbox starts with
    # What the trial with the model solution has shown:
    in_place: Collection[Step] = ()  # tests of functions that are meant to change their arguments
    usual_doubts: Mapping[str, frozenset[Doubt]] = field(default_factory=dict)  # by task, where it passes
    untried: Collection[str] = ()  # tasks that ask for something that only students have

    def loan(self, functions: Collection[str], in_students_form: bool = False) -> Loan:
        """Return the loan of these functions of the model solution."""
        cells = [c for c in self.sheet.cells if c.role != "test" and c.source not in self.preloaded]
        statements = statements_behind(functions, [s for cell in cells for s in cell.statements])
        return Loan(
            {name: self.model.array_parameters(name) for name in sorted(functions)},
            [statement.code for statement in statements if statement.code],
            in_students_form,
        )


def prepare(
    sheet: Sheet, cpu_seconds: float, inside: Mapping[Step, str], kept_marks: Sequence[KeptMark]
) -> PreparedSheet:
    model = ModelRun(sheet, inside)
    outside = [task.step for task in sheet.tasks if task.step and task.step not in inside]
    names: dict[str, Any] = {}
    if outside:
        imports = [s for s in sheet.model if s.kind == "import"]  # a test may use an answer cell's module
        run_setup([*sheet.setup, *imports], names, past_errors=sheet.policy.allows_broken_cells)
    for module in {module for step in outside for s in step.cell.statements for module in s.imports}:
        with suppress(ImportError):  # once, for all judges
            import_module(module)
    limits = _time_limits(sheet, cpu_seconds)
    return PreparedSheet(sheet, sheet.credit, limits, model, kept_marks, names, dict(names), inside)


def _time_limits(sheet: Sheet, cpu_seconds: float) -> TimeLimits:
    if not sheet.policy.follows_nbgrader:
        cell = CELL_FACTOR * cpu_seconds
        return TimeLimits(cpu_seconds, cell, notebook=CELL_FACTOR * cell, hung_before=SHORT * cpu_seconds)
    cell = max(cpu_seconds, sheet.nbgrader.cell_seconds)
    cells = SPARE_CELLS + sum(cell.kind == "code" for cell in sheet.cells)
    return TimeLimits(cpu_seconds, cell, notebook=cells * cell, hung_before=cpu_seconds)
