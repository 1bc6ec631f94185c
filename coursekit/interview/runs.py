"""Runs excerpts in the student's sandbox, and keeps only what comes out the same every time."""

import inspect
import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import msgspec

from coursekit.grader.sandbox.faults import ORDINARY_ERRORS
from coursekit.grader.sandbox.host.process import Budget
from coursekit.grader.sandbox.host.reports import RaisedError, Stopped
from coursekit.grader.sandbox.host.session import GRACE, SHORT_WAIT, Code, Session
from coursekit.interview import tracer
from coursekit.interview.values import as_answer

WATCH = "_watch_excerpt"
TRACER = Code(
    f"def {WATCH}(*arguments, tracer={{}}):\n"
    f"    tracer or exec({inspect.getsource(tracer)!r}, tracer)\n"
    "    return tracer['watch'](globals(), *arguments)"
)
ENDLESS_STEPS = 20_000
SECONDS = 1.0  # for one run
MOST_STOPS = 2  # so many times one excerpt may use up its time or end the process
RUNS_WITH_CHANCE = 30
ENDLESS = (tracer.TooManySteps.__name__, "RecursionError")
UNREADABLE = ("SyntaxError", "IndentationError", "TabError")


@dataclass(frozen=True)
class Case:
    """An expression to work out after the code has run, and the values that are assumed before."""

    expression: str
    assumed: tuple[str, ...] = ()  # such as `data = [3, 1, 2]`


@dataclass(frozen=True, eq=False)  # by identity, since `==` on an array gives no truth value
class Seen:
    """What is known of a value."""

    type_name: str
    length: int | None = None
    value: Any = None
    extent: Literal["whole", "start", "nothing"] = "nothing"  # how much of it `value` holds

    @property
    def is_whole(self) -> bool:
        return self.extent == "whole"


@dataclass(frozen=True)
class Note:
    """A variable, just before or after the line has run for that time."""

    line: int
    time: int
    is_after: bool
    name: str
    seen: Seen
    step: int  # how many the run had taken by then

    @property
    def moment(self) -> tuple[int, int, bool, str]:
        return self.line, self.time, self.is_after, self.name


@dataclass(frozen=True)
class Run:
    stage: Literal["code", "expression"]  # how far it came
    steps: int
    result: Seen | None = None
    error: str = ""
    message: str = ""
    line: int = 0  # of the error
    counts: Mapping[int, int] = field(default_factory=dict)  # how often each line has run
    notes: tuple[Note, ...] = ()
    uses_chance: bool = False
    printed: str = ""

    def last_values(self) -> list[Note]:
        """Return each variable's last note, unless a later change may have gone unnoted."""
        written = [note for note in self.notes if note.is_after]
        unsure = {n.name for n in written if self.counts.get(n.line, math.inf) > tracer.NOTED_TIMES}
        last = {note.name: note for note in written if note.name not in unsure}
        return [note for note in last.values() if note.seen.is_whole]


class Runner:
    """Runs the code of one excerpt, and changed versions of it."""

    def __init__(self, session: Session, first_line: int) -> None:
        """Variables are noted from `first_line` on, where the printed part of a long excerpt starts."""
        self.session, self.first_line = session, first_line
        self.stops = 0

    def once(self, code: str, case: Case, steps: int = ENDLESS_STEPS, is_control: bool = False) -> Run | None:
        """Return the run, or nothing if its end may be the sandbox's doing, as for a missing file."""
        if self.stops >= MOST_STOPS:
            return None
        arguments = [code, "\n".join(case.assumed), case.expression, steps, self.first_line, is_control]
        try:
            self.session.start()
            returned = self.session.call(WATCH, arguments, {}, Budget(SECONDS + GRACE, SHORT_WAIT), SECONDS)
            run = msgspec.convert(returned.result, Run)
        except (Stopped, RaisedError, msgspec.ValidationError):
            self.stops += 1
            return None
        self.stops += run.error in ("OutOfTime", "MemoryError")
        if self.session.library or run.error not in ("", *ORDINARY_ERRORS, *ENDLESS, *UNREADABLE):
            return None
        return replace(run, printed=self.session.printed)

    def steady(self, code: str, case: Case, first: Run) -> Run | None:
        """Return the part of the first run that control runs confirm."""
        run = first
        for _ in range(RUNS_WITH_CHANCE):
            other = self.once(code, case, is_control=True)
            if not other or (other.error, other.line) != (run.error, run.line):
                return None
            run = _in_common(run, other)
            if not run.uses_chance or run.error in ENDLESS:
                break
        return run


def _in_common(run: Run, other: Run) -> Run:
    theirs = {note.moment: note.seen for note in other.notes}
    notes = []
    for note in run.notes:
        if seen := _seen_in_common(note.seen, theirs.get(note.moment)):
            notes.append(replace(note, seen=seen))
    common = replace(
        run,
        result=_seen_in_common(run.result, other.result),
        counts={line: count for line, count in run.counts.items() if other.counts.get(line) == count},
        notes=tuple(notes),
        printed=run.printed if run.printed == other.printed else "",
    )
    differs = (common.result, common.counts, common.notes) != (run.result, run.counts, run.notes)
    return replace(common, uses_chance=run.uses_chance or other.uses_chance or differs)


def _seen_in_common(seen: Seen | None, other: Seen | None) -> Seen | None:
    if not seen or not other or seen.type_name != other.type_name:
        return None
    if seen.length != other.length:
        return Seen(seen.type_name)
    if seen.extent == "nothing" or as_answer(seen.value) == as_answer(other.value):
        return seen
    return Seen(seen.type_name, seen.length)
