"""Runs the model solution once, in the grader's own process, and keeps what the judges need of it."""

import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from contextlib import chdir, nullcontext, suppress
from importlib import import_module
from inspect import signature
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from coursekit.errors import CourseError
from coursekit.grader.judge.catalogue import Arguments, Catalogue, recording
from coursekit.grader.judge.examination import PreparedSheet
from coursekit.grader.judge.values import Ways
from coursekit.grader.sandbox.host.sandbox import copy_files
from coursekit.grader.sandbox.host.session import Loan
from coursekit.grader.sandbox.jupyter import run_setup
from coursekit.sheets.cells import SheetCell
from coursekit.sheets.code.scripts import Script
from coursekit.sheets.code.statements import Statement
from coursekit.sheets.sheet import Sheet, Step
from evalkit.selfcheck.observe import canonical, numbers_in


def prepare(sheet: Sheet, cpu_seconds: float, memory: Path, inside: Mapping[Step, str]) -> PreparedSheet:
    run, catalogues = ModelRun(sheet, inside), {}
    if sheet.is_native:
        # In a folder of its own, lest a test pass on a file or figure that the model solution left.
        with tempfile.TemporaryDirectory(prefix="course-") as folder, chdir(folder):
            copy_files(sheet.files, Path(folder))
            catalogues = run.catalogues(memory)
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
    is_generated = any(cell.is_generated for cell in sheet.cells)
    forgives = (
        sheet.notebooks == [""] and not sheet.side_files.edited and (sheet.is_native or not is_generated)
    )
    outside = [task.step for task in sheet.tasks if task.step and task.step not in inside]
    main = ModuleType("__main__")
    if outside or forgives or sheet.is_native:
        # A test may use a module that the answer cell imports.
        imports = [s for s in sheet.model if s.kind == "import"]
        run_setup([s.code for s in (*sheet.setup, *imports)], vars(main), past_errors=not sheet.is_native)
    for module in {module for step in outside for s in step.cell.statements for module in s.imports}:
        with suppress(ImportError):  # once, for all judges
            import_module(module)
    _ = sheet.frame  # so that every judge starts with it, and with the sheet's cells parsed
    loan = run.loan()
    return PreparedSheet(sheet, sheet.credit, cpu_seconds, main, loan, catalogues, (), inside, forgives)


class ModelRun:
    """The whole sheet in one namespace. It also loads the tests' imports and data for all judges."""

    def __init__(self, sheet: Sheet, inside: Collection[Step]) -> None:
        self.sheet, self.inside = sheet, [step.cell for step in inside]
        self.names: dict[str, Any] = {}
        self.tested: dict[str, list[Arguments]] = defaultdict(list)  # by function, in the hidden tests
        self.visible: dict[str, list[Arguments]] = defaultdict(list)
        self.interim: dict[str, list[float]] = defaultdict(list)  # by value, on the model's way to it

    def catalogues(self, memory: Path) -> dict[str, Catalogue | Ways]:
        found: dict[str, Catalogue | Ways] = {}
        where = "the given cells"
        try:
            run_setup([s.code for s in self.sheet.setup], self.names)
            for number, cell in enumerate(self.sheet.cells, 1):
                where = f"the model solution, cell {number} ({cell.grade_id or 'no grade_id'})"
                with suppress(Exception) if cell in self.inside else nullcontext():  # it may need IPython
                    self._run(cell)
            for task in self.sheet.tasks:
                where, answers = f"answers.toml, [{task.name}]", task.answers
                if name := answers.function:
                    found[task.name] = Catalogue(answers, self.names, self.tested[name], self.visible[name])
                elif answers.value:
                    found[task.name] = Ways(answers, self.names, self.interim[answers.value], memory)
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # pytest's failures are no `Exception`
            raise CourseError(f"{self.sheet.name}: {where}: {type(error).__name__}: {error}") from error
        return found

    def loan(self) -> Loan:
        there = self.sheet.setup_cells if self.sheet.is_native else self.sheet.opening_cells
        own = [s for c in self.sheet.cells if c.role != "test" and c not in there for s in c.statements]
        statements = Script("needed", tuple(own), {}).behind(self.sheet.functions)
        arrays = {name: self._array_parameters(name) for name in self.tested.keys() & self.names.keys()}
        return Loan([s.code for s in statements if s.code], arrays)

    def _array_parameters(self, function: str) -> list[str]:
        calls = self.tested[function]
        return [
            parameter
            for at, parameter in enumerate(signature(self.names[function]).parameters)
            if calls and all(at < len(args) and isinstance(args[at], np.ndarray) for args in calls)
        ]

    def _run(self, cell: SheetCell) -> None:
        for statement in (s for s in cell.statements if s not in self.sheet.setup):
            watched = self._watched(cell, statement)
            originals = {name: self.names[name] for name in watched}
            self.names.update(watched)
            try:
                exec(statement.code or statement.text, self.names)
            finally:
                self.names.update({name: originals[name] for name in watched.keys() - statement.binds})

    def _watched(self, cell: SheetCell, statement: Statement) -> dict[str, Callable[..., Any]]:
        """The functions whose calls by this statement are of interest, wrapped to note them."""
        functions = {name: self.names[name] for name in self.sheet.functions & self.names.keys()}
        for task in self.sheet.tasks:
            if task.answers.value and cell in task.answer_cells:
                return {name: _noting(f, self.interim[task.answers.value]) for name, f in functions.items()}
            name = task.answers.function
            if cell is task.cell and name in functions:
                calls = self.visible if statement.text in task.visible_test else self.tested
                return {name: recording(functions[name], calls[name])}
        return {}


def _noting(function: Callable[..., Any], numbers: list[float]) -> Callable[..., Any]:
    """The function, noting its short results unless another of the sheet's functions asked for them."""

    def noted(*args: Any, **kwargs: Any) -> Any:
        before = len(numbers)
        result = function(*args, **kwargs)
        if isinstance(result, float | tuple):
            numbers[before:] = numbers_in(canonical(result))[:4]
        return result

    return noted
