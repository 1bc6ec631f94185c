"""Runs the lecturer's own code in this process: quietly, with seeded chance, and for a limited time."""

import copy
import os
import random
import signal
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from typing import Any

import numpy as np

from coursekit.sheets.code.statements import Statement


class TookTooLong(BaseException):
    """The lecturer's own code does not end, perhaps because of what a student's function returned."""


class NoShell:
    """Stands in for IPython's shell, so that a magic does nothing."""

    def __getattr__(self, name: str) -> Any:
        return lambda *args, **kwargs: None


def run_setup(statements: Iterable[Statement], names: dict[str, Any], past_errors: bool = False) -> None:
    """Run the given cells with the seeds that the sandbox uses too, so that both see the same data."""
    names.update(__name__="__main__", get_ipython=NoShell, display=print)
    seed_chance()
    for statement in statements:
        try:
            exec(statement.code or "", names)
        except Exception:
            if not past_errors:
                raise


def seed_chance() -> None:
    random.seed(0)
    np.random.seed(0)


def with_copies(names: Mapping[str, Any], read: Iterable[str]) -> dict[str, Any]:
    """Return the names with copies of those that are read, so that no change reaches a later run."""
    fresh = dict(names)
    for name in names.keys() & set(read):
        with suppress(TypeError, copy.Error):  # a module or the like
            fresh[name] = copy.deepcopy(names[name])
    return fresh


@contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    """Raise `TookTooLong` after that much CPU time."""

    def stop(*_: object) -> None:
        raise TookTooLong

    signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, seconds, 1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


@contextmanager
def quietly() -> Iterator[None]:
    with (
        Path(os.devnull).open("w", encoding="utf-8", errors="replace") as nowhere,
        redirect_stdout(nowhere),
        redirect_stderr(nowhere),
        warnings.catch_warnings(action="ignore"),
    ):
        yield
