"""Makes faults out of what a student's process reports, none of which can be trusted."""

import builtins
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from coursekit.grader.sandbox.faults import Fault, FaultKind
from coursekit.grader.sandbox.host.process import Frame

KINDS: dict[str, FaultKind] = {
    "MemoryError": "memory",
    "SystemExit": "exit",
    "AbsentError": "library",
    "NotPlainError": "not-plain",
    "OutOfTime": "timeout",
    "SyntaxError": "syntax",
}


@dataclass(frozen=True)
class OwnCode:
    """The student's cells, in which a fault's line is looked up."""

    cells: dict[str, str]  # by their name in tracebacks
    right_functions: Collection[str] = ()  # these have passed their tests, so their callers are to blame

    def functions_in(self, frames: Sequence[Frame]) -> set[str]:
        return {function for file, _, function in frames if file in self.cells and function[:1] != "<"}

    def locate(self, fault: Fault, frames: Sequence[Frame]) -> Fault:
        """Return the fault with the innermost line that is the student's own, outside of a right function."""
        own = [(file, line, function) for file, line, function in frames if file in self.cells]
        right = [depth for depth, (_, _, function) in enumerate(own) if function in self.right_functions]
        for file, line, _ in own[max(right, default=-1) + 1 :]:
            lines = self.cells[file].split("\n")
            if 0 < line <= len(lines):
                return replace(fault, line=line, code=lines[line - 1].strip()[:200], cell=file)
        return fault


class RaisedError(Exception):
    """The student's code raised, in `function`; `kind` is the nearest exception that the judge knows."""

    def __init__(self, fault: Fault, kind: type[Exception], function: str) -> None:
        self.fault, self.kind, self.function = fault, kind, function


class Stopped(BaseException):
    """The student's code hit a limit or ended its process."""

    def __init__(self, fault: Fault, frames: Sequence[Frame] = ()) -> None:
        self.fault, self.frames = fault, frames


def raised(report: Any, own_code: OwnCode) -> RaisedError | Stopped:
    """Return the error that a guest's report describes."""
    try:
        names, message = [str(name)[:100] for name in report[0][:20]], str(report[1])[:300]
    except (TypeError, ValueError, LookupError, OverflowError):
        return Stopped(Fault("exit"))
    frames = frames_in(report)
    if message == "input()":  # a kernel's error for it would read as the untouched stub's
        names = ["EOFError"]
    kind: FaultKind = next((KINDS[name] for name in names if name in KINDS), "exception")
    known = _known_exceptions(names)
    # Only a known name is shown, since an invented one could spell out a hidden input.
    nearest = next((known[name] for name in names if name in known), Exception)
    fault = own_code.locate(
        Fault("input" if message == "input()" else kind, nearest.__name__, message), frames
    )
    if kind in ("memory", "exit"):
        return Stopped(replace(fault, message=""))
    return RaisedError(fault, nearest, next((name for file, _, name in frames if file in own_code.cells), ""))


def frames_in(report: Any) -> list[Frame]:
    try:
        return [(str(file), int(line), str(function)) for file, line, function in report[2][:100]]
    except (TypeError, ValueError, LookupError, OverflowError):
        return []


def _known_exceptions(names: list[str]) -> dict[str, type[Exception]]:
    builtin = getattr(builtins, names[0], None) if names else None
    if isinstance(builtin, type) and issubclass(builtin, Exception):
        return {names[0]: builtin}
    known, waiting = dict[str, type[Exception]](), [Exception]
    for kind in waiting:
        waiting += type.__subclasses__(kind)
        if kind.__module__ == "builtins" or not (kind.__name__ in known or "coursekit" in kind.__module__):
            known[kind.__name__] = kind
    return known
