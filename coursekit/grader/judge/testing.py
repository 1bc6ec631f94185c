"""Runs a task's test: in the judge, with stand-ins for the student's names, or else inside the sandbox."""

import re
import traceback
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from numbers import Real
from typing import Any

from coursekit.grader.judge.calling import Caller, students_fault
from coursekit.grader.judge.prepared import PreparedSheet
from coursekit.grader.sandbox.faults import Fault, MachineFault
from coursekit.grader.sandbox.host.reports import Stopped
from coursekit.grader.sandbox.host.session import Code, Ran, Session
from coursekit.sheets.code.statements import file_name, needed_for, split_cell
from coursekit.sheets.model.trusted import TookTooLong, cpu_limit, seed_chance, with_copies
from coursekit.sheets.sheet import Sheet, Step

TEST_CPU_SECONDS = 60

Function = Callable[..., Any]
Wrappers = Mapping[str, Callable[[Function], Function]]  # by name: what a test calls in a function's place


@dataclass(frozen=True)
class TestRun:
    passed: bool
    score: float | None = None  # as in nbgrader, a number at the end of the cell is partial credit
    error: str = ""  # the test's own message, for the lecturer alone
    failed_at: str = ""  # the test's statement, which may be a hidden one
    fault: Fault | None = None  # in the student's code; its message may quote a hidden input
    library: str = ""  # a forbidden one that was called
    unset: frozenset[str] = frozenset()  # names that are missing, None, or raise NotImplementedError
    cpu_seconds: float = 0.0
    changed_arguments: bool = False
    returned_table: bool = False
    was_refused: bool = False  # the test itself tried what the sandbox forbids

    def points_of(self, points: float) -> float:
        if not self.passed:
            return 0.0
        return points if self.score is None else self.score

    def earns(self, points: float) -> bool:
        """Return whether it gives all of that many points."""
        return self.passed and self.points_of(points) == points


class Tests:
    """The tests of one run. They start from the sheet's setup, whatever an earlier run has done to it."""

    def __init__(
        self,
        prepared: PreparedSheet,
        session: Session,
        steps: Sequence[Step],
        wrappers: Wrappers,
    ) -> None:
        self.prepared, self.session, self.wrappers = prepared, session, wrappers
        self.names = prepared.test_names
        if steps:
            reads = (name for step in steps for statement in step.cell.statements for name in statement.reads)
            helpers = (statement for statement in prepared.sheet.setup if statement.kind == "definition")
            self.names.clear()  # in place, since the given functions look their names up there
            self.names.update(with_copies(prepared.setup_names, needed_for(reads, helpers)))
            seed_chance()

    def outside(self, step: Step) -> TestRun:
        """Run the step in the judge, where no submission can forge its outcome."""
        in_place = step in self.prepared.in_place
        first = self._in_the_judge(step, write_back=in_place)
        if not (first.passed and first.changed_arguments) or in_place:
            return first
        # Changed inputs must not help a function to pass, but a test may be looking for such changes.
        second = self._in_the_judge(step, write_back=True)
        return min(first, second, key=lambda each: (each.passed, each.score is None, each.score))

    def inside(self, step: Step) -> TestRun:
        """Run the test in the student's process, and read its outputs as nbgrader does."""
        ran = self.session.run(Code(step.cell.source, is_test=True))
        passed = passes(ran, self.prepared.sheet)
        is_the_students = ran.fault and (ran.fault.line or ran.fault.kind != "exception")
        return TestRun(
            passed=passed,
            score=score_in(ran.result) if passed else None,
            error=str(ran.fault or ""),
            failed_at=failing_statement(step.cell.source, ran),
            fault=ran.fault if is_the_students else None,
            library=self.session.library,
            cpu_seconds=ran.cpu_seconds,
            was_refused=ran.was_refused,
        )

    def _in_the_judge(self, step: Step, write_back: bool) -> TestRun:
        session = self.session
        caller = Caller(session, session.budget(), write_back)
        passed, value, error, last = False, None, "", ""
        try:
            session.start()
            for name in step.names:
                caller.bind(name, self.names)
                if name in self.wrappers and callable(self.names.get(name)):
                    self.names[name] = self.wrappers[name](self.names[name])
            with cpu_limit(TEST_CPU_SECONDS):
                for statement in step.cell.statements:
                    assert statement.code
                    last = statement.text
                    value = eval(statement.code, self.names)
            passed = session.process is not None  # a bare `except` may have swallowed the stop
        except Stopped as stopped:
            caller.fault = stopped.fault
        except TookTooLong:
            caller.fault = Fault("timeout")
        except MachineFault:
            raise
        except BaseException as failure:  # pytest's failures are no `Exception`
            for link in (failure, failure.__cause__ or failure.__context__):
                caller.fault = students_fault(link) or caller.fault
            error = "".join(traceback.format_exception_only(failure)).strip()
        if not passed:
            session.require_sound_machine()
        is_number = isinstance(value, Real) and not isinstance(value, bool)
        is_score = passed and is_number and not step.cell.source.rstrip().endswith(";")
        return TestRun(
            passed=passed,
            score=score_in(str(float(value or 0))) if is_score else None,
            error=error,
            failed_at="" if passed else last,
            fault=caller.fault,
            library=caller.library,
            unset=frozenset(caller.unset),
            cpu_seconds=caller.budget.cpu_used,
            changed_arguments=caller.changed_arguments,
            returned_table=caller.returned_table,
        )


def passes(ran: Ran, sheet: Sheet) -> bool:
    """Return whether a test cell passed. For nbgrader, text on stderr fails it too."""
    if ran.fault or not (ran.stderr and sheet.policy.follows_nbgrader):
        return not ran.fault
    pattern = sheet.nbgrader.harmless_stderr
    return bool(pattern and re.search(pattern, ran.stderr))


def score_in(shown: str) -> float | None:
    """Return a cell's last value as partial credit, if it reads as a number that is not negative."""
    with suppress(ValueError):
        if float(shown) >= 0:
            return float(shown)
    return None


def failing_statement(test: str, ran: Ran) -> str:
    """Return the statement at which a test cell failed, or nothing."""
    lines = [line for file, line, _ in ran.frames if file == file_name(test)]
    for statement in split_cell(test) if lines else ():
        if statement.node and statement.line <= lines[-1] <= (statement.node.end_lineno or 0):
            return statement.text
    return ""
