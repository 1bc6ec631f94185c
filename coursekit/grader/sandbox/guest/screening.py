"""Tries many edited versions of a function on a few inputs, to find those worth a real test.

Nothing here is trusted: the judge tests each promising version again, in a fresh process.
"""

import __future__

import pickle
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from coursekit.grader.sandbox.guest.timer import OutOfTime, time_limit
from coursekit.grader.sandbox.wire import OTHER_TYPE, RETURNS_NONE, RIGHT
from evalkit.selfcheck.observe import Finding, alike, canonical, observe, overlap

HANGS = -1.0
MAX_HANGS = 12  # a version that never ends costs as much time as fifty others


@dataclass(frozen=True)
class ScreenedInput:
    """Most versions fail on the first input, so the others are prepared only when they are needed."""

    args: tuple[Any, ...]
    result: Any
    expected_type: str  # empty if any container will do

    @cached_property
    def arguments(self) -> bytes:
        """Pickled, so that each call gets a fresh copy quickly."""
        return pickle.dumps(self.args)

    @cached_property
    def expected(self) -> Any:
        return canonical(self.result)


class Screening:
    def __init__(self, names: dict[str, Any], function: str, cases: list[Any], properties: str) -> None:
        self.names, self.function = names, function
        self.cases = [ScreenedInput(*case) for case in cases]
        checks: dict[str, Any] = {"Finding": Finding}
        exec(f"import numpy as np\n{properties}", checks)
        self.broken = checks.get("broken")

    def scores(self, versions: Sequence[str], seconds: float, misses: int) -> list[list[float]]:
        """Return how near each version comes on the first cases, until it has missed that many."""
        found: list[list[float]] = []
        hangs = 0
        for version in versions:
            scores: list[float] = []
            # A right version needs far less time, so the limit shrinks where many versions hang.
            try:
                with time_limit(seconds if hangs < MAX_HANGS else seconds / 4):
                    self._try(version, scores, misses)
            except OutOfTime:
                scores.append(HANGS)
                hangs += 1
            found.append(scores)
        return found

    def _try(self, version: str, scores: list[float], misses: int) -> None:
        try:
            exec(compile(version, "<edited>", "exec", __future__.annotations.compiler_flag), self.names)
            function = self.names[self.function]
        except Exception:
            return
        for case in self.cases:
            scores.append(self._score(function, case))
            misses -= scores[-1] < OTHER_TYPE
            if not misses or scores[0] == 0:
                return

    def _score(self, function: Any, case: ScreenedInput) -> float:
        args = pickle.loads(case.arguments)
        if self.broken:
            seen = observe(function, args, self.broken)
            return 0.0 if not seen.is_result else 0.5 / len(seen.key) if seen.key else RIGHT
        try:
            result = function(*args)
            key = canonical(result)
        except (Exception, SystemExit):
            return 0.0
        if alike(key, case.expected):
            return RIGHT if case.expected_type in ("", type(result).__name__) else OTHER_TYPE
        return RETURNS_NONE if result is None else 0.2 + 0.4 * overlap(key, case.expected)
