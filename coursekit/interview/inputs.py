"""Small inputs for a sheet's functions. None of them is an input of a hidden test."""

import ast
import copy
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from coursekit.grader.judge.observing import MAX_STOPS, Observer
from coursekit.grader.judge.orders import top_to_bottom
from coursekit.grader.judge.prepared import PreparedSheet
from coursekit.grader.judge.run import run
from coursekit.grader.notebook.notebook import Notebook
from coursekit.grader.sandbox.host.sandbox import Sandbox
from coursekit.grader.sandbox.host.session import Returned, Session, Workspace
from coursekit.grader.trial import as_handed_in
from coursekit.interview.excerpts import functions_in_files
from coursekit.interview.inventing import Inventor
from coursekit.interview.values import is_easy_input, items_of, size_of
from coursekit.sheets.edits.source import called_name
from coursekit.sheets.model.inputs import Arguments, drawn_like, is_edge, is_small
from coursekit.sheets.model.trusted import TookTooLong, cpu_limit
from coursekit.sheets.sheet import Sheet
from evalkit.selfcheck.observe import as_code, canonical, observe

ENOUGH = 5  # regular inputs among the lecturer's own; with fewer, more are made up
MADE_UP = 40
MODEL_SECONDS = 0.1
TELLING_SIZE = 4  # from which one argument alone gives away something of a hidden test
NO_RESULT = ("error", "undefined")

Inputs = dict[str, list[Arguments]]  # by function
Allows = Callable[[str, list[Arguments]], list[Arguments]]  # keeps the inputs that make sense for a function


@dataclass
class Calls:
    """The arguments with which the sheet calls one function."""

    public: list[Arguments] = field(default_factory=list)
    hidden: list[Arguments] = field(default_factory=list)


def inputs_by_function(prepared: PreparedSheet, sandbox: Sandbox) -> Inputs:
    """Return the inputs that can be followed in the head."""
    sheet, model = prepared.sheet, prepared.model
    calls = _written_calls(sheet)
    if sheet.policy.knows_answers:
        for catalogue in model.catalogues.values():
            name = catalogue.name
            calls[name].public += [*catalogue.inputs[: len(catalogue.public)], *model.visible[name]]
            calls[name].hidden += model.tested[name]
        if sheet.functions <= {catalogue.name for catalogue in model.catalogues.values()}:
            return _inputs(sheet, calls, partial(_allowed_here, model.names))
    with Recording(Workspace(sandbox, prepared.limits, sheet.side_files.model)) as session:
        _test_the_model(prepared, session)
        for name, args in session.calls:
            if _key(args) not in map(_key, calls[name].public):
                calls[name].hidden.append(args)
        return _inputs(sheet, calls, partial(_allowed_in_sandbox, session))


class Recording(Session):
    """Notes the small calls that come from the tests."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.calls: list[tuple[str, Arguments]] = []

    def call(self, name: str, args: Any, kwargs: Any, *limits: Any, **more: Any) -> Returned:
        if not kwargs and is_small(args):
            self.calls.append((name, copy.deepcopy(tuple(args))))
        return super().call(name, args, kwargs, *limits, **more)


def _test_the_model(prepared: PreparedSheet, session: Session) -> None:
    sheet = prepared.sheet
    notebook = Notebook(sheet, as_handed_in(sheet.cells))
    tasks = [task for task in sheet.tasks if task.step and task.step not in prepared.inside]
    for part in notebook.parts:
        run(top_to_bottom(prepared, notebook, part, tasks), session, prepared)


def _written_calls(sheet: Sheet) -> dict[str, Calls]:
    """Return the tests' calls whose arguments are written out. Any call beyond these counts as hidden."""
    calls: dict[str, Calls] = defaultdict(Calls)
    functions = sheet.functions | functions_in_files(sheet.side_files.model).keys()
    for cell in (cell for cell in sheet.cells if cell.role == "test"):
        secret = cell.secret_line_numbers
        for node in (node for s in cell.statements if s.node for node in ast.walk(s.node)):
            if isinstance(node, ast.Call) and called_name(node) in functions and not node.keywords:
                with suppress(ValueError, TypeError):
                    args, known = tuple(map(ast.literal_eval, node.args)), calls[called_name(node)]
                    (known.hidden if node.lineno in secret else known.public).append(args)
    return calls


def _inputs(sheet: Sheet, calls: dict[str, Calls], allows: Allows) -> Inputs:
    hidden = {key for each in calls.values() for args in each.hidden for key in _telling_keys(args)}
    texts = [*(cell.public for cell in sheet.cells), *(task.answers.probes for task in sheet.tasks)]

    def tells_nothing(args: Arguments) -> bool:
        return hidden.isdisjoint(_telling_keys(args))

    def usable(candidates: Iterable[Arguments]) -> list[Arguments]:
        unique = {_key(args): args for args in candidates if is_easy_input(args) and _can_be_typed(args)}
        return list(filter(tells_nothing, unique.values()))

    found = {}
    for name, known in calls.items():
        found[name] = allows(name, usable(known.public))  # a test may expect an error
        if sum(not is_edge(args) for args in found[name]) < ENOUGH:
            public = list(filter(tells_nothing, known.public))  # a probe may be a hidden input too
            further = usable(_further_inputs(public, [*known.public, *known.hidden], "\n".join(texts)))
            found[name] = usable([*found[name], *allows(name, further)])
    return found


def _further_inputs(
    public: list[Arguments], everything: list[Arguments], public_text: str
) -> Iterator[Arguments]:
    """Yield parts of the public inputs, and new ones of the form that any of the sheet's calls has."""
    for args in drawn_like(public, MADE_UP):
        if not any(isinstance(arg, np.ndarray) and arg.ndim > 1 for arg in args):  # it would lose rows
            yield args
    forms = [args for args in everything if not is_edge(args)] or everything
    rng = random.Random(0)
    for _ in range(MADE_UP if forms else 0):
        with suppress(TypeError):
            yield Inventor(rng, public_text).each_like(rng.choice(forms))


def _allowed_here(model: dict[str, Any], name: str, inputs: list[Arguments]) -> list[Arguments]:
    """Return the inputs for which the model solution has a result."""
    allowed = []
    for args in inputs:
        with suppress(TookTooLong), cpu_limit(MODEL_SECONDS):
            if name not in model or observe(model[name], args).kind not in NO_RESULT:
                allowed.append(args)
    return allowed


def _allowed_in_sandbox(session: Session, name: str, inputs: list[Arguments]) -> list[Arguments]:
    observer = Observer(session, name)
    if not observer.finds_function():  # it stands in a file
        return inputs
    return [args for args in inputs if observer.stops < MAX_STOPS and observer.on(args).kind not in NO_RESULT]


def _can_be_typed(args: Arguments) -> bool:
    return all(type(item) in (int, float, bool, str, type(None)) for item in items_of(args))


def _telling_keys(args: Arguments) -> list[str]:
    return [_key(args), *(_key((arg,)) for arg in args if size_of(arg) >= TELLING_SIZE)]


def _key(args: Arguments) -> str:
    """Return the same text for the same numbers, in whichever containers they come."""
    return as_code(canonical(args))
