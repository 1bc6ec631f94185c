"""Why a student's code gave no result, and when the cause is our own machine instead."""

from dataclasses import dataclass
from typing import Literal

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


@dataclass(frozen=True)
class Fault:
    """With the line of the student's own where it happened."""

    kind: FaultKind
    detail: str = ""
    message: str = ""
    line: int = 0
    code: str = ""
    cell: str = ""  # that line's cell, by its name in tracebacks
    is_unusual: bool = False  # an exception that no slip of thought raises, such as a database's


class MachineFault(BaseException):
    """No result may come of this run. Not an `Exception`, so that no test takes it for the student's."""
