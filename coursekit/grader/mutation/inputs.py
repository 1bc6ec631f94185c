"""Small inputs like those of the tests, on which a mistake may show that theirs hide."""

import ast
import random
from collections.abc import Iterator, Sequence
from numbers import Real
from typing import Any

import numpy as np

from coursekit.grader.judge.catalogue import Arguments

DRAWS = 150
LONGEST = 6


def near(tested: Sequence[Arguments], code: ast.AST) -> Iterator[Arguments]:
    """Sequences are drawn from their own items, and numbers from those and the code's boundaries."""
    rng = random.Random(0)
    comparisons = (node for node in ast.walk(code) if isinstance(node, ast.Compare))
    limits = [
        node.value + step
        for comparison in comparisons
        for node in ast.walk(comparison)
        if isinstance(node, ast.Constant) and isinstance(node.value, int | float)
        for step in ((0,) if isinstance(comparison.ops[0], ast.Eq | ast.NotEq) else (0, 1, -1))
    ]
    for draw in range(DRAWS if tested else 0):
        args = rng.choice(tested)
        length = 1 + draw * LONGEST // DRAWS if draw < DRAWS - 5 else 0
        sequences = [arg for arg in args if _is_sequence(arg)]
        items = [item for sequence in sequences for item in sequence if _is_number(item)]
        others = [arg for other in tested for arg in other if _is_number(arg)]
        # A negative number may be outside the task, so it comes late and is quoted only if nothing else is.
        numbers = [*items, *others, *(limit for limit in limits if limit >= 0 or draw > DRAWS / 2)]
        yield tuple(
            _drawn(arg, length, rng) if _is_sequence(arg) else _moved(arg, numbers, rng) for arg in args
        )


def _drawn(sequence: Any, length: int, rng: random.Random) -> Any:
    positions = rng.choices(range(len(sequence)), k=length)
    if isinstance(sequence, np.ndarray):
        return sequence[positions]
    items = [sequence[at] for at in positions]
    return "".join(items) if isinstance(sequence, str) else type(sequence)(items)


def _moved(value: Any, numbers: Sequence[Any], rng: random.Random) -> Any:
    if not _is_number(value) or rng.random() < 0.3:
        return value
    if isinstance(value, int | np.integer):
        return rng.choice([value + 1, max(value - 1, 1), 1, *(n for n in numbers if isinstance(n, int))])
    return float(rng.choice([value / 2, *numbers]))


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _is_sequence(value: Any) -> bool:
    return (type(value) in (list, tuple, str) or (type(value) is np.ndarray and value.ndim > 0)) and len(
        value
    ) > 0
