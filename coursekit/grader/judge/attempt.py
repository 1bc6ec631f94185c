"""An attempt: one task's test against a fresh load of one script. It records facts, and judges nothing."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from types import ModuleType
from typing import Any

from coursekit.grader.faults import Fault
from coursekit.grader.judge.inside import run_inside
from coursekit.grader.judge.testing import (
    TEST_CPU_SECONDS,
    Caller,
    JudgeHung,
    TestRun,
    cpu_limit,
    reset,
    run_test,
)
from coursekit.grader.sandbox.host.reports import Stopped
from coursekit.grader.sandbox.host.session import Runner, Session
from coursekit.grader.sandbox.jupyter import swap_randomness
from coursekit.sheets.code.scripts import Script
from coursekit.sheets.code.statements import Statement, needed_for
from coursekit.sheets.sheet import Sheet, Step, Task


@dataclass(frozen=True, eq=False)
class Attempt:
    task: Task
    script: Script
    test: TestRun
    faults: Mapping[Statement, Fault]  # while the script was loaded
    # For a value task that failed:
    value: Any = None
    outputs: Mapping[Statement, str] = field(default_factory=dict)
    numbers: Mapping[str, float] = field(default_factory=dict)  # her variables

    @property
    def passed(self) -> bool:
        return self.test.passed and self.test.score in (None, self.task.points)


class Tests:
    """A sheet's tests in one judge. Each run finds their names and random numbers as the first one did."""

    def __init__(
        self,
        sheet: Sheet,
        main: ModuleType,
        in_place: Collection[Step],
        inside: Collection[Step],
        runner: Runner,
    ) -> None:
        self.sheet, self.in_place, self.inside, self.runner = sheet, in_place, inside, runner
        self.names, self.start = vars(main), dict(vars(main))
        self.randomness: dict[Step, Any] = {}
        self.changing: set[Step] = set()  # those in which a function changed its arguments

    def attempt(self, task: Task, script: Script) -> Attempt:
        return next(self.attempts([task], script))

    def attempts(self, tasks: Sequence[Task], script: Script) -> Iterator[Attempt]:
        """Several tasks on one load. What one test leaves behind there can fail the next."""
        tested = {task.step: task for task in tasks if task.step}
        steps = [s for s in self.sheet.steps if s in tested or any(s in test.after for test in tested)]
        reads = (name for step in steps for s in step.cell.statements for name in s.reads)
        reset(
            self.names, self.start, needed_for(reads, (s for s in self.sheet.setup if s.kind == "definition"))
        )
        attempts = []
        is_inside = any(step in self.inside for step in tested)
        with Session(self.runner, script) as session:
            for step in steps:
                if is_inside and step.cell.role != "test":
                    continue  # the script holds her copy
                run = (
                    run_inside(step, session, self.sheet.nbgrader) if is_inside else self._run(step, session)
                )
                if step in tested:
                    attempt = Attempt(tested[step], script, run, dict(session.faults))
                    attempts.append(attempt if attempt.passed else self._with_its_work(attempt, session))
        return iter(attempts)

    def models_way(self, task: Task, script: Script) -> Any:
        """The value that the model's cell, run here in the judge, gets from the student's functions."""
        statements = [s for cell in task.answer_cells for s in cell.statements if s.code]
        reset(self.names, self.start, {name for s in statements for name in s.reads})
        with Session(self.runner, script) as session, suppress(Exception, Stopped, JudgeHung):
            session.start()
            caller = Caller(session, session.budget())
            for name in self.sheet.functions:
                caller.bind(name, self.names)
            with cpu_limit(TEST_CPU_SECONDS):
                for code in filter(None, (s.code for s in statements)):
                    exec(code, self.names)
            return self.names[task.answers.value]
        return None

    def _with_its_work(self, attempt: Attempt, session: Session) -> Attempt:
        if name := attempt.task.answers.value:
            with suppress(Stopped):
                if attempt.task.step in self.inside:
                    Caller(session, session.budget()).bind(name, self.names)
                return replace(
                    attempt, value=self.names.get(name), outputs=session.outputs, numbers=session.numbers()
                )
        return attempt

    def _run(self, step: Step, session: Session) -> TestRun:
        swap_randomness(self.randomness.setdefault(step, swap_randomness(None)))
        in_place = step in self.in_place
        run = run_test(step, session, self.names, write_back=in_place)
        if run.changed_arguments:
            self.changing.add(step)
        if run.passed and run.changed_arguments and not in_place:
            # Changed inputs must not help it to pass, but a test may be looking for such changes.
            second = run_test(step, session, self.names, write_back=True)
            return min(run, second, key=lambda each: (each.passed, each.score is None, each.score))
        return run
