"""Makes a notebook's chance repeatable, so that the same file gets the same grade in every run.

Draws still differ from one another, so a function that ignores its seed fails as it should.
"""

import itertools
import os
import random
import time
from functools import partial
from typing import Any

import numpy as np

EPOCH_NS = 1_700_000_000 * 10**9
TICK_NS = 10**6  # between two looks at the clock

_entropy = random.Random(0)
_ticks = itertools.count()
_slept_ns = 0


def install(with_clock: bool) -> None:
    """Replaces the system's entropy, and the time of day unless a test may take the time: both make seeds."""
    seed, sleep = random.Random.seed, time.sleep

    def seeded(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed(self, _entropy.getrandbits(128) if a is None else a, version)

    def counted_sleep(seconds: float) -> None:
        global _slept_ns
        sleep(seconds)
        _slept_ns += int(seconds * 1e9)

    os.urandom = random._urandom = _entropy.randbytes  # type: ignore[attr-defined]
    random.Random.seed = seeded  # type: ignore[method-assign]
    random.seed = random._inst.seed
    if with_clock:
        time.sleep = counted_sleep  # type: ignore[assignment]
        time.time_ns = lambda: EPOCH_NS + TICK_NS * next(_ticks) + _slept_ns
        time.time = lambda: time.time_ns() / 1e9


def keep_through_forks() -> None:
    """Python would seed `random` anew in each fork."""
    os.register_at_fork(after_in_child=partial(random.setstate, random.getstate()))


def rewind() -> None:
    global _ticks, _slept_ns
    _ticks, _slept_ns = itertools.count(), 0
    _entropy.seed(0)
    random.seed(0)
    np.random.seed(0)
