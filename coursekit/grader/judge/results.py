"""What the judge finds out about one submission. These are stored: see `store` before you change one."""

from dataclasses import dataclass
from typing import Literal

from coursekit.course.folder import Credit
from coursekit.grader.doubts import Doubt
from coursekit.grader.faults import Fault

State = Literal["right", "wrong", "blank", "manual"]


@dataclass(frozen=True)
class Example:
    """A public input on which the answer fails, with the right result or the properties that it breaks."""

    call: str
    got: str = ""
    expected: str = ""
    broken: str = ""
    parameters: str = ""  # their names, to tell the arguments apart
    fault: Fault | None = None


@dataclass(frozen=True)
class Mistake:
    name: str
    says: str
    why: str = ""
    see: str = ""
    example: Example | None = None  # where one of two mistakes shows best
    line: str = ""  # the student's own, if one change there mends it


@dataclass(frozen=True)
class TaskResult:
    name: str
    state: State  # "right" with all points, even by a follow-on error
    points: float = 0.0
    share: float = 0.0  # what partial credit left of the points, before rounding
    fault: Fault | None = None
    fault_in: str = ""  # the task in whose cell that line stands, if not this one's
    example: Example | None = None
    mistakes: tuple[Mistake, ...] = ()
    follows_from: tuple[str, ...] = ()  # earlier tasks whose failure made this one worse
    only_follows: bool = False  # it has no mistake of its own
    doubts: tuple[Doubt, ...] = ()
    cpu_seconds: float = 0.0
    inside: bool = False  # its test ran in the student's process, where determined code could fool it


@dataclass(frozen=True)
class Result:
    tasks: tuple[TaskResult, ...] = ()
    file: str = ""
    doubts: tuple[Doubt, ...] = ()
    unreadable: str = ""
    unreadable_german: str = ""
    credit: Credit = "all-or-nothing"  # the rule behind its points
