"""Runs the model solution with its tests once, and notes the inputs that the tests use."""

import copy
import tempfile
from collections import defaultdict
from collections.abc import Callable, Collection
from contextlib import chdir, nullcontext, suppress
from inspect import signature
from pathlib import Path
from typing import Any

import numpy as np

from coursekit.errors import CourseError
from coursekit.files import copy_files
from coursekit.sheets.cells import SheetCell
from coursekit.sheets.code.statements import Statement
from coursekit.sheets.model.catalogue import Catalogue
from coursekit.sheets.model.inputs import Arguments, is_small
from coursekit.sheets.model.trusted import quietly, run_setup
from coursekit.sheets.model.ways import Ways
from coursekit.sheets.sheet import Sheet, Step
from coursekit.validation import spelling_advice


class ModelRun:
    """The whole sheet in one namespace, and a catalogue for each task that `answers.toml` describes."""

    def __init__(self, sheet: Sheet, inside: Collection[Step]) -> None:
        """The tests of `inside` may need IPython, so they may fail here."""
        self.sheet = sheet
        self.names: dict[str, Any] = {}
        self.tested: dict[str, list[Arguments]] = defaultdict(list)  # by function, in the hidden tests
        self.visible: dict[str, list[Arguments]] = defaultdict(list)
        self.catalogues: dict[str, Catalogue] = {}
        self.ways: dict[str, Ways] = {}
        self._may_fail = [step.cell for step in inside]
        self._place = "the given cells"
        if sheet.policy.knows_answers:
            # In a folder of its own, lest a test later pass on a file that the model solution left.
            with tempfile.TemporaryDirectory(prefix="course-") as folder, chdir(folder), quietly():
                copy_files(sheet.files, Path(folder))
                self._run_or_say_where()

    def array_parameters(self, function: str) -> list[str]:
        """Return the parameters to which the tests pass nothing but arrays."""
        calls = self.tested.get(function)
        if not calls:
            return []
        arrays = []
        for position, parameter in enumerate(signature(self.names[function]).parameters):
            if all(position < len(args) and isinstance(args[position], np.ndarray) for args in calls):
                arrays.append(parameter)
        return arrays

    def _run_or_say_where(self) -> None:
        try:
            self._run_cells()
            self._make_catalogues()
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # pytest's failures are no `Exception`
            raise CourseError(f"{self.sheet.name}: {self._place}: {type(error).__name__}: {error}") from error

    def _run_cells(self) -> None:
        run_setup(self.sheet.setup, self.names)
        for number, cell in enumerate(self.sheet.cells, 1):
            self._place = f"the model solution, cell {number} ({cell.grade_id or 'no grade_id'})"
            if cell not in self.sheet.setup_cells:
                with suppress(Exception) if cell in self._may_fail else nullcontext():
                    for statement in cell.statements:
                        self._run_statement(cell, statement)

    def _make_catalogues(self) -> None:
        for task in self.sheet.tasks:
            self._place, answers = f"answers.toml, [{task.name}]", task.answers
            if (asked := answers.function or answers.value) and asked not in self.names:
                advice = spelling_advice(asked, sorted(task.names))
                raise NameError(f"`{asked}` is not defined by the model solution; {advice}")
            if name := answers.function:
                self.catalogues[task.name] = Catalogue(
                    answers, self.names, self.tested[name], self.visible[name]
                )
            elif answers.value:
                self.ways[task.name] = Ways(answers, self.names)

    def _run_statement(self, cell: SheetCell, statement: Statement) -> None:
        """In a task's test, the function that it asks for notes its calls meanwhile."""
        task = next((task for task in self.sheet.tasks if task.cell is cell), None)
        if not task or task.answers.function not in self.names.keys() - statement.binds:
            exec(statement.code or statement.text, self.names)
            return
        name = task.answers.function
        calls = self.visible if statement.text in task.visible_test else self.tested
        function = self.names[name]
        self.names[name] = recording(function, calls[name])
        try:
            exec(statement.code or statement.text, self.names)
        finally:
            self.names[name] = function


def recording(function: Callable[..., Any], calls: list[Arguments]) -> Callable[..., Any]:
    """Return the function, made to note the small inputs with which it is called."""

    def recorded(*args: Any, **kwargs: Any) -> Any:
        with suppress(TypeError):
            given = signature(function).bind(*args, **kwargs)
            if not given.kwargs and is_small(given.args):
                calls.append(copy.deepcopy(given.args))
        return function(*args, **kwargs)

    recorded.__name__, recorded.__doc__ = function.__name__, function.__doc__
    return recorded
