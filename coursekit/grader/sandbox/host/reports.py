"""Makes faults out of what a student's process reports, none of which can be trusted."""

import builtins
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from coursekit.grader.faults import Fault, FaultKind
from coursekit.grader.sandbox.host.process import Frame

KINDS: dict[str, FaultKind] = {
    "MemoryError": "memory",
    "SystemExit": "exit",
    "AbsentError": "library",
    "NotPlainError": "not-plain",
    "OutOfTime": "timeout",
}
USUAL = {
    "ValueError",
    "TypeError",
    "LookupError",
    "ArithmeticError",
    "NameError",
    "AttributeError",
    "AssertionError",
}
USUAL |= {"RuntimeError", "StopIteration", "ImportError", "EOFError", "Warning"}
OWN_RAISE = re.compile(r"(^|[:;])\s*raise\b")


class RaisedError(Exception):
    """The student's code raised, in `function`; `kind` is the nearest exception that the judge knows."""

    def __init__(self, fault: Fault, kind: type[Exception], function: str) -> None:
        self.fault, self.kind, self.function = fault, kind, function


class Stopped(BaseException):
    """The student's code hit a limit or ended its process."""

    def __init__(self, fault: Fault, frames: Sequence[Frame] = ()) -> None:
        self.fault, self.frames = fault, frames


def raised(report: Any, sources: Mapping[str, str]) -> RaisedError | Stopped:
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
    fault = located(
        Fault("input" if message == "input()" else kind, nearest.__name__, message), frames, sources
    )
    if kind == "exception" and USUAL.isdisjoint(names):
        fault = replace(fault, is_unusual=not OWN_RAISE.search(fault.code))
    if kind in ("memory", "exit"):
        return Stopped(replace(fault, message=""))
    return RaisedError(fault, nearest, next((name for file, _, name in frames if file in sources), ""))


def frames_in(report: Any) -> list[Frame]:
    try:
        return [(str(file), int(line), str(function)) for file, line, function in report[2][:100]]
    except (TypeError, ValueError, LookupError, OverflowError):
        return []


def located(fault: Fault, frames: list[Frame], sources: Mapping[str, str]) -> Fault:
    """With the innermost line of the student's own."""
    for file, line, _ in frames:
        lines = sources.get(file, "").split("\n")
        if file in sources and 0 < line <= len(lines):
            return replace(fault, line=line, code=lines[line - 1].strip()[:200], cell=file)
    return fault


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
