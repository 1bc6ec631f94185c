"""What a notebook may expect of a Jupyter kernel. No magic or shell command has an effect."""

import io
import os
import random
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from typing import Any

import numpy as np

from coursekit.grader.sandbox.quotas import PRINTED_CHARACTERS

SHOWN_ITEMS = 200
FLOOD = 16 * PRINTED_CHARACTERS


class Shell:
    def __getattr__(self, name: str) -> Any:
        return lambda *args, **kwargs: None


class Printed(io.TextIOBase):
    """Stands in for stdout, and keeps only the beginning."""

    encoding = "utf-8"

    def __init__(self, on_flood: Callable[[], object] = lambda: None) -> None:
        self.text, self.count, self.on_flood = "", 0, on_flood

    def write(self, text: str) -> int:
        if len(self.text) < PRINTED_CHARACTERS:
            self.text += text[:PRINTED_CHARACTERS]
        if self.count <= FLOOD < self.count + len(text):
            self.on_flood()
        self.count += len(text)
        return len(text)

    def take(self) -> str:
        text, self.text, self.count = self.text, "", 0
        return text

    def close(self) -> None:
        """Stays open, whatever a notebook does."""


def display(*values: Any, **options: Any) -> None:
    """Shows numbers and small containers, from which a student may have copied a result."""
    for value in values:
        is_small = isinstance(value, list | tuple | dict) and len(value) < SHOWN_ITEMS
        if is_small or isinstance(value, int | float | np.number | np.ndarray):
            print(value)


@contextmanager
def seeded() -> Iterator[None]:
    """For the setup, so that judge and sandbox see the same data, and a submission always the same grade."""
    random.seed(0)
    np.random.seed(0)
    yield
    os.register_at_fork(after_in_child=partial(random.setstate, random.getstate()))


def run_setup(setup: Iterable[Any], names: dict[str, Any], past_errors: bool = False) -> None:
    names.update(__name__="__main__", get_ipython=Shell, display=display)
    with seeded():
        for code in filter(None, setup):
            with suppress(Exception) if past_errors else nullcontext():
                exec(code, names)


def swap_randomness(state: Any) -> Any:
    """Sets the global random generators, unless `state` is None, and returns what they were."""
    before = random.getstate(), np.random.get_state()
    if state is not None:
        random.setstate(state[0])
        np.random.set_state(state[1])
    return before
