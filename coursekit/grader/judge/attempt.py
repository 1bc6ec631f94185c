"""An attempt: one task's test on a fresh run of some of the student's statements."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from coursekit.grader.judge.orders import closing_tests, code_of, one_by_one
from coursekit.grader.judge.prepared import PreparedSheet
from coursekit.grader.judge.run import Plan, Trace, run
from coursekit.grader.judge.testing import TestRun, Wrappers
from coursekit.grader.notebook.notebook import Notebook
from coursekit.grader.sandbox.faults import Fault
from coursekit.grader.sandbox.host.reports import RaisedError, Stopped
from coursekit.grader.sandbox.host.session import Code, Loan, Session, Workspace
from coursekit.sheets.code.statements import Statement, statements_behind
from coursekit.sheets.sheet import Task


@dataclass(frozen=True)
class Answer:
    """A student's answer to one task, as statements that can be run again and again."""

    prepared: PreparedSheet
    workspace: Workspace
    notebook: Notebook
    task: Task
    statements: Sequence[Statement]
    right_functions: Collection[str] = ()  # of the earlier tasks that passed
    loan: Loan = field(default_factory=Loan)
    edited: str = ""  # a repaired version of its functions, which runs after the statements
    may_repair: bool = True  # whether small edits are tried on it, which takes most of the time

    @cached_property
    def behind(self) -> list[Statement]:
        """The statements that the answer seems to depend on."""
        return statements_behind(self.task.names, self.statements)

    @property
    def cells(self) -> list[Code]:
        edited = [Code(self.edited, self.edited)] if self.edited else []
        return [*one_by_one(self.prepared, self.statements), *edited]

    def session(self) -> Session:
        return Session(self.workspace, self.loan, self.right_functions)

    @contextmanager
    def loaded(self) -> Iterator[Session]:
        """Yield a fresh process in which the statements have run, and which has seen no test."""
        with self.session() as session:
            run(self.cells, session, self.prepared)
            yield session

    @contextmanager
    def tested(self, wrappers: Wrappers | None = None) -> Iterator[tuple[Session, "Attempt"]]:
        assert self.task.step
        with self.session() as session:
            plan: Plan = [*self.cells, *closing_tests(self.prepared, self.task.step)]
            yield session, Attempt(self, run(plan, session, self.prepared, wrappers))

    def attempt(self) -> "Attempt":
        with self.tested() as (session, attempt):
            if attempt.passed or not self.task.answers.value:
                return attempt
            names = [self.task.answers.value, *self.prepared.sheet.personal_names(self.task)]
            with suppress(Stopped):
                attempt = replace(attempt, values=_values(session, names), numbers=session.numbers())
            return attempt


@dataclass(frozen=True)
class Attempt:
    answer: Answer
    trace: Trace
    # For a value task that failed:
    values: Mapping[str, Any] = field(default_factory=dict)  # the answer, and the student's own data
    numbers: Mapping[str, float] = field(default_factory=dict)  # all variables that hold one number

    @property
    def test(self) -> TestRun:
        assert self.answer.task.step
        return self.trace.tests[self.answer.task.step]

    @property
    def passed(self) -> bool:
        return self.test.earns(self.answer.task.points)

    @cached_property
    def loading_faults(self) -> dict[Statement, Fault]:
        """Of the statements that the answer depends on, those that failed before the test began."""
        ran, modules = self.trace.ran, self.answer.notebook.modules
        # A failed `np.testing.assert_equal(...)` looks like a change to `np`, but harms no answer.
        harmful = [s for s in self.answer.behind if s.binds or s.changes - modules or s.kind == "import"]
        faults = {statement: ran[code_of(statement)].fault for statement in harmful}
        return {statement: fault for statement, fault in faults.items() if fault}

    def printed_by(self, statement: Statement) -> str:
        ran = self.trace.ran[code_of(statement)]
        return ran.printed + ran.result


def _values(session: Session, names: Sequence[str]) -> dict[str, Any]:
    values = {}
    for name in names:
        with suppress(RaisedError):  # it is no plain data
            kind, content = session.get(name, session.budget())
            if kind == "value":
                values[name] = content
    return values
