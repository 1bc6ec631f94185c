"""Runs a task's test in the judge, with stand-ins for the student's names, and notes what their code did."""

import copy
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np

from coursekit.grader.faults import Fault, MachineFault
from coursekit.grader.sandbox.host.process import Budget
from coursekit.grader.sandbox.host.reports import RaisedError, Stopped
from coursekit.grader.sandbox.host.session import Session
from coursekit.grader.sandbox.wire import NotPlainError
from coursekit.sheets.sheet import Step

TEST_CPU_SECONDS = 60


class JudgeHung(BaseException):
    """The lecturer's own code does not end, perhaps because of what the student's returned."""


@dataclass(frozen=True)
class TestRun:
    passed: bool
    score: float | None  # as in nbgrader, a number at the end of the cell is partial credit
    error: str  # the test's own message, for the lecturer alone
    fault: Fault | None  # its message may quote a hidden input
    library: str
    cpu_seconds: float
    hung: bool = False
    unset: frozenset[str] = (
        frozenset()
    )  # names without an answer: missing, None, or raising NotImplementedError
    changed_arguments: bool = False
    returned_table: bool = False
    failed_at: str = ""  # the test's statement, which may be a hidden one


@dataclass
class Caller:
    """Calls the student's functions for a test or an observation, within one budget."""

    session: Session
    budget: Budget
    write_back: bool = False  # whether the caller sees changes that a function makes to its arguments
    seconds_per_call: float = 0
    fault: Fault | None = None
    unset: set[str] = field(default_factory=set)
    library: str = ""
    changed_arguments: bool = False
    returned_table: bool = False

    def bind(self, name: str, names: dict[str, Any]) -> None:
        try:
            kind, content = self.session.get(name, self.budget)
        except RaisedError as raised:
            # An object from a given cell, such as a data frame, stays the judge's own.
            self.fault = self.fault if name in names else raised.fault
            self.library = self.session.library or self.library
            return
        names.pop(name, None)
        if kind == "function":
            names[name] = StandIn(self, name, content)
        elif kind == "value":
            names[name] = content
        elif kind == "library":
            self.library = content or name
        if kind == "missing" or (kind == "value" and content is None):
            self.unset.add(name)

    def call(self, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if self.session.process is None:
            raise Stopped(self.fault or Fault("exit"))
        try:
            returned = self.session.call(name, args, kwargs, self.budget, self.seconds_per_call)
            self.library, printed = self.session.library or self.library, self.session.printed
        except NotPlainError as error:
            raise TypeError(f"only plain data can be passed to `{name}`, not a {error}") from None
        except Stopped as stopped:
            self.fault = stopped.fault
            raise
        except RaisedError as raised:
            self.library = self.session.library or self.library
            if raised.kind is NotImplementedError:
                self.unset.add(raised.function)
            if raised.fault.kind != "exception":
                self.fault = raised.fault
                raise Stopped(raised.fault) from None  # not an error that a test could expect
            raise _like(raised) from None
        sys.stdout.write(printed)
        self.returned_table |= returned.was_table
        if (changed := returned.changed_arguments) is not None:
            self.changed_arguments = True
            if self.write_back:
                with suppress(TypeError, ValueError, LookupError):
                    _copy_into([*args, *kwargs.values()], [*changed[0], *(changed[1] or {}).values()])
        return returned.result


class StandIn:
    """The student's function, as a test sees it. Not a real function, so `inspect` fails on it openly."""

    def __init__(self, caller: Caller, name: str, doc: str | None = None) -> None:
        self._caller, self.__name__, self.__doc__ = caller, name, doc

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._caller.call(self.__name__, args, kwargs)


def run_test(step: Step, session: Session, names: dict[str, Any], write_back: bool) -> TestRun:
    caller = Caller(session, session.budget(), write_back)
    passed, hung, value, error, last = False, False, None, "", ""
    try:
        session.start()
        for name in step.names:
            caller.bind(name, names)
        with cpu_limit(TEST_CPU_SECONDS):
            for statement in step.cell.statements:
                assert statement.code
                last = statement.text
                value = eval(statement.code, names)
        passed = session.process is not None  # a bare `except` may have swallowed the stop
    except Stopped as stopped:
        caller.fault = stopped.fault
    except JudgeHung:
        hung = True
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
        score=float(value) if is_score and value >= 0 else None,  # type: ignore[arg-type,operator]
        error=error,
        failed_at=last if error else "",
        fault=caller.fault,
        hung=hung,
        library=caller.library,
        unset=frozenset(caller.unset),
        changed_arguments=caller.changed_arguments,
        returned_table=caller.returned_table,
        cpu_seconds=caller.budget.cpu_used,
    )


def reset(names: dict[str, Any], start: dict[str, Any], read: set[str]) -> None:
    """Gives the tests their names anew, in place, since the given functions look them up there."""
    names.clear()
    names.update(start)
    for name in read & start.keys():
        with suppress(TypeError, copy.Error):  # a module or the like
            names[name] = copy.deepcopy(start[name])


def students_fault(error: BaseException | None) -> Fault | None:
    return error.fault if isinstance(error, Stopped) else getattr(error, "students_fault", None)


@contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    def stop(*_: object) -> None:
        raise JudgeHung

    signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, seconds, 1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def _like(raised: RaisedError) -> Exception:
    """An exception that the test can catch as it would the student's."""
    try:
        error = raised.kind.__new__(raised.kind)
    except TypeError:
        error = Exception()
    error.args = (raised.fault.message,)
    error.students_fault = raised.fault  # type: ignore[attr-defined]
    return error


def _copy_into(originals: list[Any], changed: list[Any]) -> None:
    for original, new in zip(originals, changed, strict=True):
        if isinstance(original, np.ndarray):
            original[...] = new
        elif isinstance(original, list):
            original[:] = new
        elif isinstance(original, dict | set):
            original.clear()
            original.update(new)
