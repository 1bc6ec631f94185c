"""Observes the student's function in its sandbox, on the inputs of the task's catalogue."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from coursekit.grader.judge.calling import Caller, StandIn, students_fault
from coursekit.grader.judge.results import Example
from coursekit.grader.sandbox.host.process import Budget
from coursekit.grader.sandbox.host.reports import RaisedError, Stopped
from coursekit.grader.sandbox.host.session import SHORT_WAIT, Code, Session
from coursekit.sheets.model.catalogue import Catalogue
from coursekit.sheets.model.inputs import Arguments
from evalkit.selfcheck.observe import Behaviour, observe

SECONDS_PER_CALL = 0.5
SECONDS_AFTER_A_HANG = 0.1
MAX_STOPS = 3  # after so many hangs or crashes, the remaining inputs count as failed
REPEATED = 4  # probes that are tried twice, to find what a function keeps from call to call


@dataclass
class Observer:
    session: Session
    function: str
    broken: Any = None  # the task's check of properties
    before_each_call: Sequence[Code] = ()
    library: str = ""  # a forbidden one that the function has called
    stops: int = 0

    def finds_function(self) -> bool:
        try:
            self.session.start()
            return self.session.get(self.function, self.session.budget())[0] == "function"
        except (Stopped, RaisedError):
            return False

    def on(self, args: Arguments) -> Behaviour:
        seconds = SECONDS_AFTER_A_HANG if self.stops else SECONDS_PER_CALL
        budget = Budget(4 * SECONDS_PER_CALL, SHORT_WAIT)
        caller = Caller(self.session, budget, write_back=True, seconds_per_call=seconds)

        def function(*args: Any) -> Any:
            for code in self.before_each_call:
                self.session.run(code, SECONDS_PER_CALL)
            return StandIn(caller, self.function)(*args)

        try:
            self.session.start()
            return observe(function, args, self.broken)
        except Stopped as stopped:
            self.stops += 1
            return Behaviour("error", stopped.fault.kind, error=stopped)
        finally:
            self.library = self.library or caller.library

    def on_all(self, inputs: Iterable[Arguments]) -> list[Behaviour]:
        """Return the behaviour on each input, from the same state of chance each time."""
        if self.session.process:
            self.session.rewind_chance()
        skipped = Behaviour("error", "not tried")
        return [self.on(args) if self.stops < MAX_STOPS else skipped for args in inputs]

    def second_call_that_differs(
        self, inputs: Sequence[Arguments], seen: Sequence[Behaviour], cells: Sequence[Code]
    ) -> tuple[int, int, Behaviour] | None:
        """Return the numbers of two probes and the second result, if the first call changes that result."""
        if self.stops or all(map(Behaviour.like, self.on_all(inputs[:REPEATED]), seen)):
            return None

        def afresh(*numbers: int) -> Behaviour:
            for code in cells:
                self.session.run(code, SECONDS_PER_CALL)
            return [self.on_all([inputs[number]])[0] for number in numbers][-1]

        # The same call twice shows it best, but not a function that keeps, say, a list without repeats.
        for before, number in [*((n, n) for n in range(len(inputs))), *pairwise(range(len(inputs)))]:
            if not afresh(number).like(second := afresh(before, number)):
                return before, number, second
        return None


def example(catalogue: Catalogue, call: str, seen: Behaviour, right: Behaviour) -> Example:
    """Return what the feedback shows of a public call."""
    return Example(
        call=catalogue.call(seen.args) if seen.args else call,
        got=seen.shown,
        expected="" if catalogue.broken else right.shown,
        broken=seen.complaint,
        parameters=", ".join(catalogue.parameters),
        fault=students_fault(seen.error),
    )
