"""Interrupts the student's code from within its process, which is far cheaper than ending the process."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

TIMER_SIGNAL = signal.SIGPROF


class OutOfTime(BaseException):
    pass


@contextmanager
def time_limit(seconds: float) -> Iterator[list[OutOfTime]]:
    """Raise `OutOfTime` after that much CPU time, or never for 0. The list keeps it, in case it is caught."""
    raised: list[OutOfTime] = []

    def interrupt(*_: object) -> NoReturn:
        raised.append(OutOfTime())
        raise raised[-1]

    if not seconds:
        yield raised
        return
    signal.signal(TIMER_SIGNAL, interrupt)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield raised
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
