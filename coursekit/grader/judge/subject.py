"""Observes the student's function in its sandbox."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from coursekit.grader.judge.catalogue import Arguments, Catalogue
from coursekit.grader.judge.testing import Caller, StandIn
from coursekit.grader.sandbox.host.process import Budget
from coursekit.grader.sandbox.host.reports import RaisedError, Stopped
from coursekit.grader.sandbox.host.session import SHORT_WAIT, Session
from coursekit.sheets.code.statements import Statement
from evalkit.selfcheck.observe import Behaviour, alike, canonical, observe

SECONDS_PER_CALL = 0.5
MAX_STOPS = 3  # after so many hangs or crashes, the remaining inputs count as failed
REPEATED = 4  # probes that are tried twice, to find what a function keeps from call to call
VARIED = 10  # inputs whose arguments are changed one by one


class Subject:
    def __init__(self, session: Session, catalogue: Catalogue) -> None:
        self.session, self.catalogue = session, catalogue
        self.statements = session.script.behind([catalogue.name])
        self.library, self.stops = "", 0
        self.afresh = False  # whether its statements run again before each call

    def on(self, args: Arguments, seconds: float = SECONDS_PER_CALL, raw: bool = False) -> Behaviour:
        """With `raw`, its result itself, not what a check of properties says of it."""
        caller = Caller(self.session, self.budget(), write_back=True, seconds_per_call=seconds)

        def function(*args: Any) -> Any:
            self.run(self.statements if self.afresh else ())
            return StandIn(caller, self.catalogue.name)(*args)

        try:
            self.session.start()
            return observe(function, args, None if raw else self.catalogue.broken)
        except Stopped as stopped:
            self.stops += 1
            return Behaviour("error", stopped.fault.kind, error=stopped)
        finally:
            self.library = self.library or caller.library

    def on_all(self, numbers: Iterable[int]) -> list[Behaviour]:
        """From the same state of chance each time."""
        self.session.start()
        self.session.rewind_chance()
        self.stops, skipped = 0, Behaviour("error", "not tried")
        return [self.on(self.catalogue.inputs[i]) if self.stops < MAX_STOPS else skipped for i in numbers]

    def run(self, statements: Iterable[Statement]) -> None:
        for code in filter(None, (statement.code for statement in statements)):
            with suppress(RaisedError):
                self.session.run(code, self.budget())

    def budget(self) -> Budget:
        return Budget(4 * SECONDS_PER_CALL, SHORT_WAIT)

    def second_call_that_differs(self, seen: Sequence[Behaviour]) -> tuple[int, Behaviour] | None:
        """A probe and its second result, if the function keeps something from call to call."""
        probes = self.catalogue.public
        if self.stops or all(map(Behaviour.like, self.on_all(probes[:REPEATED]), seen)):
            return None
        for number in probes:
            self.run(self.statements)
            first, second = self.on_all([number]) + self.on_all([number])
            if not first.like(second):
                return number, second
        return None

    def is_random(self, numbers: Sequence[int]) -> bool:
        inputs = [self.catalogue.inputs[i] for i in numbers[-VARIED:]]
        return not all(self.on(args).like(self.on(args)) for args in inputs)

    def ignored_arguments(self, numbers: Sequence[int]) -> int:
        """How many leave its result as it is where they change the model's. An array changes its order."""
        model = self.catalogue.model[self.catalogue.name]
        inputs = [self.catalogue.inputs[i] for i in numbers[:: max(1, len(numbers) // VARIED)]]
        before = [(observe(model, args), self.on(args, raw=True)) for args in inputs]
        ignored = 0
        for position in range(min(map(len, inputs), default=0)):
            reactions = []
            for args, (theirs, ours) in zip(inputs, before, strict=True):
                old = args[position]
                if isinstance(old, np.ndarray) and old.ndim:
                    new = np.roll(old, 1, 0)
                else:
                    others = (other[position] for other in self.catalogue.inputs)
                    new = next(
                        (other for other in others if not alike(canonical(other), canonical(old))), old
                    )
                varied = (*args[:position], new, *args[position + 1 :])
                changed = self.catalogue.within_time(model, varied)
                if changed.kind == "value" and not changed.like(theirs):
                    reactions.append(not self.on(varied, raw=True).like(ours))
                if any(reactions):
                    break
            ignored += len(reactions) >= 2 and not any(reactions)
        return ignored
