"""Runs the student's code quietly and for a limited time, in the notebook's kernel."""

import io
import sys
import time
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, field
from types import CodeType, FrameType
from typing import Any

HARMLESS = ("evalkit.selfcheck", "evalkit.datasets", "evalkit.german", "evalkit.plots")
STEPS_PER_LOOK = 50  # at the clock


class TimeUp(BaseException):
    """No `Exception`, so that it passes the student's `except` and ours."""


@dataclass
class Watch:
    """What the student's code did. It is traced, since a browser has no signals or threads to end it."""

    namespace: dict[str, Any]
    seconds: float
    called: set[CodeType] = field(default_factory=set)  # the student's functions
    packages: set[str] = field(default_factory=set)  # that they call
    ran_out: bool = False
    overflowed: bool = False

    def __post_init__(self) -> None:
        self._steps, self._end = 0, time.monotonic() + self.seconds

    def on_call(self, frame: FrameType, event: str, _: Any) -> Any:
        if frame.f_globals is self.namespace:
            self.called.add(frame.f_code)
            return self._on_step(frame, event, None)
        if frame.f_back and frame.f_back.f_globals is self.namespace:
            module = str(frame.f_globals.get("__name__"))
            self.packages |= set() if module.startswith(HARMLESS) else {module.partition(".")[0]}
        return None

    def _on_step(self, _frame: FrameType, _event: str, _: Any) -> Any:
        self._steps += 1
        if not self._steps % STEPS_PER_LOOK and time.monotonic() > self._end:
            raise TimeUp
        return self._on_step


def may_call(function: Any, packages: Iterable[str]) -> bool:
    """By the names in its code, which is much quicker than watching it."""
    names = getattr(getattr(function, "__code__", None), "co_names", ())
    used = (function.__globals__.get(name) for name in names)
    origins = (getattr(each, "__module__", None) or getattr(each, "__name__", "") for each in used)
    return not {str(name).partition(".")[0] for name in (*names, *origins)}.isdisjoint(packages)


def has_overflowed(raised: Iterable[warnings.WarningMessage]) -> bool:
    """In single numbers. An array of integers overflows without a warning, and `np.exp` is no count."""
    return any("overflow encountered in scalar" in str(each.message) for each in raised)


@contextmanager
def watching(namespace: dict[str, Any], seconds: float) -> Iterator[Watch]:
    watch, earlier = Watch(namespace, seconds), sys.gettrace()
    with warnings.catch_warnings(record=True) as raised, redirect_stdout(io.StringIO()):
        warnings.simplefilter("default")
        sys.settrace(watch.on_call)
        try:
            yield watch
        except TimeUp:
            watch.ran_out = True
        finally:
            sys.settrace(earlier)
            watch.overflowed = has_overflowed(raised)
