"""Why a student's code gave no result, and when the cause is our own machine instead."""

from dataclasses import dataclass, replace
from typing import Literal

from coursekit.sheets.code.libraries import LIBRARIES

FaultKind = Literal[
    "exception",
    "syntax",
    "timeout",
    "slow",
    "waiting",
    "output",
    "input",
    "memory",
    "exit",
    "resources",
    "library",
    "not-plain",
    "undefined",
    "not-code",
]
HANGS = ("timeout", "output", "waiting")
# What a slip of the pen or of thought raises.
ORDINARY_ERRORS = {
    *("AssertionError", "AttributeError", "AxisError", "IndexError", "KeyError", "NameError"),
    *("NotImplementedError", "OverflowError", "RecursionError", "RuntimeError", "StopIteration"),
    *("TypeError", "UFuncTypeError", "UnboundLocalError", "ValueError", "ZeroDivisionError"),
    *("_UFuncNoLoopError", "_UFuncInputCastingError", "_UFuncOutputCastingError"),
}


@dataclass(frozen=True)
class Fault:
    """Why code gave no result, with the line of the student's own where it happened."""

    kind: FaultKind
    detail: str = ""
    message: str = ""
    line: int = 0
    code: str = ""
    cell: str = ""  # that line's cell, by its name in tracebacks

    def __str__(self) -> str:
        return f"{self.detail or self.kind}: {self.message}".strip(": ")

    @property
    def may_be_ours(self) -> bool:
        """Whether the code may work on the student's machine, with its files, modules and kernel."""
        if self.kind == "exception":
            return self.detail not in ORDINARY_ERRORS
        return self.kind in ("not-plain", "library", "resources")


def library_fault(used: str, at: Fault | None) -> Fault:
    """Return the fault of calling a library. It names the package alone: more could spell out an input."""
    package = next((library for library in LIBRARIES if used.startswith(library)), "evalkit")
    return replace(at or Fault("library"), kind="library", detail=package, message="")


class MachineFault(BaseException):
    """No result may come of this run. Not an `Exception`, so that no test takes it for the student's."""
