"""Calls the student's functions across the sandbox's wall, so that a test can use them like its own."""

import sys
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from coursekit.grader.sandbox.faults import Fault
from coursekit.grader.sandbox.host.process import Budget
from coursekit.grader.sandbox.host.reports import RaisedError, Stopped
from coursekit.grader.sandbox.host.session import Session
from coursekit.grader.sandbox.wire import NotPlainError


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
        """Put a copy of the student's value, or a stand-in for a function, into `names`."""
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


def students_fault(error: BaseException | None) -> Fault | None:
    """Return the fault in the student's code for which an error stands, if it stands for one."""
    return error.fault if isinstance(error, Stopped) else getattr(error, "students_fault", None)


def _like(raised: RaisedError) -> Exception:
    """Return an exception that the test can catch as it would the student's."""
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
