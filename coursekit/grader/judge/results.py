"""What the judge finds out about one submission. Results are stored, so a change here needs a migration."""

from dataclasses import dataclass
from typing import Literal

from coursekit.course.folder import Credit
from coursekit.grader.doubts import Doubt
from coursekit.grader.sandbox.faults import Fault
from coursekit.sheets.kept import Signature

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
    example: Example | None = None  # where one of several mistakes shows best
    line: str = ""  # the student's own, if a small edit there mends it
    corrected: str | None = None  # that line after the edit; empty if it has to go


@dataclass(frozen=True)
class TaskResult:
    name: str
    state: State  # "right" with all points, even by a follow-on error
    points: float = 0.0  # only proposed, while it has doubts
    share: float = 0.0  # what its mistakes left of the points, before rounding
    fault: Fault | None = None
    fault_in: str = ""  # the task in whose cell that line stands, if not this one's
    example: Example | None = None
    mistakes: tuple[Mistake, ...] = ()
    follows_from: tuple[str, ...] = ()  # earlier tasks whose failure made this one worse
    only_follows: bool = False  # it has no mistake of its own
    doubts: tuple[Doubt, ...] = ()
    cpu_seconds: float = 0.0
    inside: bool = False  # its test ran in the student's process, where determined code could fool it
    signature: Signature | None = None  # of an answer without an explanation
    can_be_kept: bool = False  # that signature says enough for a mark to hold for all who share it
    kept_comment: str = ""  # the lecturer's, from a kept mark

    @property
    def examples(self) -> list[Example]:
        found = (self.example, *(mistake.example for mistake in self.mistakes))
        return [example for example in found if example]


@dataclass(frozen=True)
class Result:
    tasks: tuple[TaskResult, ...] = ()
    files: tuple[str, ...] = ()  # the notebooks that were graded
    doubts: tuple[Doubt, ...] = ()
    unreadable: str = ""
    unreadable_german: str = ""
    credit: Credit = "all-or-nothing"  # the rule behind its points
