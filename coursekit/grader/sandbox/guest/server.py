"""The student's process: runs cells and calls functions on request.

Students' code can alter all of this, so the judge trusts no reply: at best it carries a return value.
"""

import builtins
import faulthandler
import os
import sys
import traceback
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np
from IPython.core.error import StdinNotImplementedError

from coursekit.grader.sandbox.guest import absent, chance
from coursekit.grader.sandbox.guest.lending import borrowed, dressed
from coursekit.grader.sandbox.guest.printed import Printed
from coursekit.grader.sandbox.guest.screening import Screening
from coursekit.grader.sandbox.guest.shell import Shell
from coursekit.grader.sandbox.guest.timer import time_limit
from coursekit.grader.sandbox.wire import (
    ENDLESS_INPUT,
    ENDLESS_OUTPUT,
    STOP_SIGNAL,
    Channel,
    NotPlainError,
    decode,
    encode,
    pack,
)

MAX_INPUTS = 100
MAX_NUMBERS = 500
MAX_CAUSES = 20
MAX_RESULT = 2000  # characters


class Requests:
    """The student's names. Its public methods are the requests."""

    def __init__(self, names: dict[str, Any], lender: int | None) -> None:
        self.names, self.given, self.lender = names, dict(names), lender
        self.shell = Shell.instance()
        self.borrowed: dict[str, Any] = {}
        self.in_students_form = False
        self.complaints = sys.stderr
        if self.shell.follows_nbgrader:
            sys.addaudithook(self.shell.note_refusal)

    def borrow(self, functions: list[str], in_students_form: bool) -> None:
        assert self.lender is not None
        channel = Channel(self.lender)
        self.borrowed = {name: borrowed(name, channel) for name in functions}
        self.names.update(self.borrowed)
        self.in_students_form = in_students_form

    def cell(self, source: str, name: str, seconds: float, is_test: bool) -> list[Any]:
        """Run a cell as a kernel would, and interrupt it after that much CPU time."""
        assert isinstance(self.complaints, Printed)
        self.complaints.take()
        with time_limit(seconds) as interrupts:
            self.shell.run(source, name, is_test)
        self._keep_borrowed()
        error = interrupts[0] if interrupts else self.shell.error
        was_refused = self.shell.was_refused or _stems_from_a_refusal(error)
        report = error is not None and _describe(error)
        return [report, self.shell.result[:MAX_RESULT], self.complaints.take(), was_refused]

    def _keep_borrowed(self) -> None:
        """Put a borrowed function back where a cell has defined the student's own."""
        for name, function in self.borrowed.items():
            own = self.names.get(name, function)
            if callable(own) and not hasattr(own, "is_borrowed"):  # else the name means something else now
                self.names[name] = dressed(function, own) if self.in_students_form else function

    def screen(
        self, function: str, cases: Any, properties: str, versions: list[str], seconds: float, misses: int
    ) -> list[list[float]]:
        return Screening(self.names, function, decode(cases), properties).scores(versions, seconds, misses)

    def forget(self, names: list[str]) -> None:
        for name in names:
            self.names.pop(name, None)

    def rewind(self) -> None:
        chance.rewind()

    def numbers(self) -> dict[str, float]:
        """The student's variables that hold one number."""
        own = ((name, value) for name, value in self.names.items() if name not in self.given)
        found: list[tuple[str, Any]] = [
            (name, value) for name, value in own if isinstance(value, int | float | np.number)
        ]
        return {name: float(value.real) for name, value in found[-MAX_NUMBERS:] if abs(value) < 1e100}

    def get(self, name: str) -> list[Any]:
        if name not in self.names:
            return ["missing", None]
        value = self.names[name]
        if isinstance(value, absent.Absent):
            return ["library", value.__name__]
        if callable(value):
            return ["function", value.__doc__ if isinstance(value.__doc__, str) else None]
        return ["value", encode(value)]

    def call(self, name: str, arguments: Any, seconds: float) -> list[Any]:
        """Call a function, and return its result, and its arguments if it has changed them."""
        args, kwargs = given = decode(arguments)
        tables: list[str] = []
        with time_limit(seconds):
            result = encode(self.names[name](*args, **kwargs or {}), tables=tables)
        try:
            after = encode(given)
        except NotPlainError:
            after = arguments
        # Compared as bytes, so that NaN equals NaN.
        return [result, None if pack(after) == pack(arguments) else after, bool(tables)]


def serve(names: dict[str, Any], judge: int, trace: int, lender: int | None = None) -> NoReturn:
    leave = _trace_the_end(trace)
    printed = sys.stdout  # the zygote's, which a given cell may have handed to a logger
    if not isinstance(printed, Printed):
        printed = sys.stdout = Printed()
    printed.take()
    printed.on_flood = lambda: os.write(trace, ENDLESS_OUTPUT)
    if not isinstance(sys.stderr, Printed):
        sys.stderr = Printed()
    requests = Requests(names, lender)
    channel = Channel(judge)
    for request, *arguments in channel:
        try:
            reply = ["ok", getattr(requests, request)(*arguments)]
        except BaseException as error:
            reply = ["raised", _describe(error)]
        channel.send([*reply, printed.take(), "".join(absent.used)])
        absent.used.clear()
    leave(0)


def _trace_the_end(trace: int) -> Callable[[int], NoReturn]:
    """Sees to it that `trace` tells where the process was when it ended. Returns the real `os._exit`."""
    leave, pid, inputs = os._exit, os.getpid(), iter(range(MAX_INPUTS))

    def traced_exit(status: int = 0) -> NoReturn:
        if os.getpid() == pid:
            faulthandler.dump_traceback(trace, all_threads=False)
        leave(status)

    def no_input(prompt: object = "") -> NoReturn:
        if next(inputs, None) is None:
            os.write(trace, ENDLESS_INPUT)
            traced_exit()
        raise StdinNotImplementedError("input()")  # a notebook may catch what a kernel raises

    faulthandler.enable(trace, all_threads=False)
    faulthandler.register(STOP_SIGNAL, trace, all_threads=False)
    os._exit = traced_exit
    builtins.input = no_input
    sys.breakpointhook = lambda *args, **kwargs: None
    return leave


def _stems_from_a_refusal(error: BaseException | None) -> bool:
    for _ in range(MAX_CAUSES):
        if isinstance(error, PermissionError) and error.errno:
            return True
        error = None if error is None else error.__cause__ or error.__context__
    return False


def _describe(error: BaseException) -> list[Any]:
    frames = [
        [frame.f_code.co_filename, line or 0, frame.f_code.co_name]
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    if isinstance(error, SyntaxError):
        frames.append([error.filename or "", error.lineno or 0, "<module>"])
    error.__traceback__ = None  # frees what the frames hold, in case memory ran out
    try:
        message = str(error.msg if isinstance(error, SyntaxError) else error)[:500]
    except Exception:
        message = ""
    return [[kind.__name__ for kind in type(error).__mro__], message, frames[::-1][:100]]
