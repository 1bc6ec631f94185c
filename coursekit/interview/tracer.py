"""Runs a piece of code, and notes what each of its lines does.

The text of this file is sent to the student's process and runs there, so it imports nothing of coursekit.
"""

import __future__

import ast
import random
import sys
import traceback
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from types import CodeType
from typing import Any

import numpy as np

FILE = "<excerpt>"
LOG = "_log_of_excerpt"  # its name in the instrumented code
MOST_ITEMS = 60  # in a value that is reported
FIRST_ITEMS = 4  # of a longer sequence, as an example of it
NOTED_TIMES = 4  # a line's first runs
MOST_NOTES = 100
TAKE_A_SEED = ("seed", "default_rng", "RandomState", "Random", "SeedSequence", "PCG64")


class TooManySteps(BaseException):
    pass


class NotSmallError(Exception):
    pass


def watch(
    notebook: dict[str, Any],
    code: str,
    assumed: str,
    expression: str,
    most_steps: int,
    first_noted_line: int,
    is_control: bool,
) -> dict[str, Any]:
    """Run the assumed values, the code and the expression in a copy of the notebook's names.

    A control run has no seeds and no rounding errors. What differs in it, nobody can work out in the head.
    """
    log, chance = Log(most_steps, first_noted_line), _state_of_chance()
    names = notebook | {LOG: log}
    report: dict[str, Any] = {"stage": "code"}
    try:
        exec(assumed, {"np": np}, names)
        exec(_instrumented(code, is_control), names)
        report["stage"] = "expression"
        report["result"] = describe(eval(expression, names, {"np": np}))
    except BaseException as error:
        message = error.msg if isinstance(error, SyntaxError) else str(error)
        report |= {"error": type(error).__name__, "message": message[:200], "line": _line_of(error)}
    if log.steps > most_steps:  # the code may have caught the exception
        report["error"] = TooManySteps.__name__
    report |= {"steps": log.steps, "counts": dict(log.started), "notes": log.notes}
    return report | {"uses_chance": log.has_seeded or chance != _state_of_chance()}


class Log:
    """The instrumented code calls its public methods."""

    def __init__(self, most_steps: int, first_noted_line: int) -> None:
        self.most_steps, self.first_noted_line = most_steps, first_noted_line
        self.steps, self.has_seeded = 0, False
        self.started, self.finished = Counter[int](), Counter[int]()
        self.notes: list[dict[str, Any]] = []

    def no_seed(self) -> None:
        self.has_seeded = True

    def exact(self, value: Any) -> Any:
        """Return 0.3 for 0.30000000000000004, and anything else as it is."""
        if isinstance(value, float) or (isinstance(value, np.ndarray) and value.dtype.kind == "f"):
            short = np.round(value, 6)
            is_off = (short != value) & (np.abs(short - value) <= 1e-13 * np.abs(value))
            if is_off.any():
                return np.where(is_off, short, value) if isinstance(value, np.ndarray) else type(value)(short)
        return value

    def step(self) -> bool:
        self.steps += 1
        if self.steps > self.most_steps:
            raise TooManySteps
        return True

    def before(self, line: int, read: tuple[str, ...]) -> None:
        self.step()
        self.started[line] += 1
        if self.started[line] == 1:
            self._note(line, read, is_after=False)

    def after(self, line: int, written: tuple[str, ...]) -> None:
        self.finished[line] += 1
        # In a recursion, or after a caught error, "the second time" could mean two moments.
        if self.started[line] == self.finished[line] <= NOTED_TIMES:
            self._note(line, written, is_after=True)

    def _note(self, line: int, names: tuple[str, ...], is_after: bool) -> None:
        frame = sys._getframe(2)
        for name in names if len(self.notes) < MOST_NOTES and line >= self.first_noted_line else ():
            value = frame.f_locals.get(name, frame.f_globals.get(name, Log))
            if not (callable(value) or isinstance(value, type(sys))):
                moment = {"line": line, "time": self.started[line], "is_after": is_after}
                self.notes.append(moment | {"name": name, "seen": describe(value), "step": self.steps})


def describe(value: Any) -> dict[str, Any]:
    """Return the value's type and length, and a copy of it or of its first items if that is small."""
    seen: dict[str, Any] = {"type_name": type(value).__name__}
    is_sequence = isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim > 0)
    if is_sequence:
        seen["length"] = len(value)
    with suppress(NotSmallError):
        return seen | {"value": _copy(value, iter(range(MOST_ITEMS))), "extent": "whole"}
    with suppress(NotSmallError):
        if is_sequence:
            return seen | {"value": _copy(value[:FIRST_ITEMS], iter(range(MOST_ITEMS))), "extent": "start"}
    return seen


def _copy(value: Any, room: Iterator[int]) -> Any:
    """Copy plain data. It never iterates over anything else, which could use up an iterator."""
    if next(room, None) is None:
        raise NotSmallError
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, np.ndarray) and value.size <= MOST_ITEMS and value.dtype.kind in "biufU":
        return np.array(value)
    if isinstance(value, dict):
        return {_copy(key, room): _copy(item, room) for key, item in value.items()}
    for kind in (list, tuple, set):
        if isinstance(value, kind):
            return kind(_copy(item, room) for item in value)
    if type(value) is str and len(value) <= MOST_ITEMS:
        return value
    if value is None or type(value) in (bool, float) or (type(value) is int and abs(value) < 2**63):
        return value
    raise NotSmallError


def _line_of(error: BaseException) -> int:
    if isinstance(error, SyntaxError) and error.filename == FILE:
        return error.lineno or 0
    frames = traceback.walk_tb(error.__traceback__)
    return [0, *(line or 0 for frame, line in frames if frame.f_code.co_filename == FILE)][-1]


def _state_of_chance() -> tuple[Any, ...]:
    _, key, position, *_ = np.random.get_state()
    return random.getstate(), np.asarray(key).tobytes(), position


@lru_cache(maxsize=8)
def _instrumented(code: str, is_control: bool) -> CodeType:
    """Compile the code with calls to the log around its statements, and in loops that have none."""
    tree = ast.parse(code, FILE)
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.comprehension):
            node.ifs.insert(0, _call("step", node.iter))
        for field in ("body", "orelse", "finalbody"):
            if isinstance(block := getattr(node, field, None), list):
                setattr(node, field, [each for statement in block for each in _with_notes(statement)])
    if is_control:
        Control().visit(tree)
    compiled: CodeType = compile(tree, FILE, "exec", __future__.annotations.compiler_flag)
    return compiled


class Control(ast.NodeTransformer):
    """Takes the seeds out of the code, and the rounding errors out of what it computes and compares."""

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        if getattr(node.func, "attr", getattr(node.func, "id", "")) in TAKE_A_SEED:
            node.args, node.keywords = [_call("no_seed", node)], []
        for keyword in node.keywords:
            if keyword.arg == "random_state":
                keyword.value = _call("no_seed", node)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        return _call("exact", node, self.generic_visit(node))

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        node.left, *node.comparators = (_call("exact", side, side) for side in (node.left, *node.comparators))
        return node


def _with_notes(statement: ast.stmt) -> list[ast.stmt]:
    if isinstance(statement, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef):
        return [statement]
    head = computed_in(statement)
    if isinstance(head, ast.Constant) and isinstance(statement, ast.Expr):  # a docstring
        return [statement]
    read = [node.id for node in ast.walk(head) if isinstance(node, ast.Name)] if head else []
    block = [_noting("before", statement, read), statement]
    if written := _written_by(statement):
        block.append(_noting("after", statement, written))
    return block


def computed_in(statement: ast.AST) -> ast.expr | None:
    """Return the expression that the statement starts by working out."""
    for field in ("value", "test", "iter"):
        if isinstance(found := getattr(statement, field, None), ast.expr):
            return found
    return None


def _written_by(statement: ast.stmt) -> list[str]:
    """Return `x` for `x = 1`, `x[i] += 1` and `x.append(1)`."""
    waiting: list[ast.expr] = []
    match statement:
        case ast.Assign(targets=targets):
            waiting += targets
        case ast.AugAssign(target=target) | ast.AnnAssign(target=target):
            waiting.append(target)
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=owner))):
            waiting.append(owner)
    names = []
    for node in waiting:
        if isinstance(node, ast.Name) and node.id != "_":
            names.append(node.id)
        elif isinstance(node, ast.Tuple | ast.List):
            waiting += node.elts
        elif isinstance(node, ast.Subscript | ast.Starred):
            waiting.append(node.value)
    return names


def _noting(function: str, at: ast.stmt, names: list[str]) -> ast.stmt:
    return ast.copy_location(ast.Expr(_call(function, at, at.lineno, tuple(dict.fromkeys(names)))), at)


def _call(function: str, at: ast.AST, *arguments: Any) -> ast.expr:
    method = ast.Attribute(ast.Name(LOG, ast.Load()), function, ast.Load())
    call = ast.Call(
        method, [each if isinstance(each, ast.expr) else ast.Constant(each) for each in arguments], []
    )
    return ast.fix_missing_locations(ast.copy_location(call, at))
