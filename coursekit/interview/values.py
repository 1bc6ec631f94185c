"""Which values can be worked with in the head, and how an answer is written."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from evalkit.selfcheck.observe import as_code

LARGEST = 500
LARGEST_DENOMINATOR = 24
MOST_ITEMS = 16  # in a question's input, or in its answer


def items_of(value: Any) -> Iterator[Any]:
    """Yield the numbers and texts that the value is made of."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        value = list(value.items())
    if isinstance(value, list | tuple | set | frozenset | range):
        for item in value:
            yield from items_of(item)
    else:
        yield value


def size_of(value: Any) -> int:
    """Return how many things there are to keep in mind. A few letters count as one."""
    return sum(1 + len(item) // 3 if isinstance(item, str) else 1 for item in items_of(value))


def is_round(value: Any) -> bool:
    """Return whether all its numbers are small, and simple fractions or have at most two decimals."""
    for number in _numbers(value):
        if not (math.isfinite(number) and abs(number) <= LARGEST):
            return False
        if not (math.isclose(number, round(number, 2), abs_tol=1e-15) or _fraction(number)):
            return False
    return True


def is_easy_input(value: Any) -> bool:
    """Return whether the value is short, and its numbers are written in a few digits."""
    has_few_digits = all(map(_has_few_digits, _numbers(value)))
    return size_of(value) <= MOST_ITEMS and is_round(value) and has_few_digits


def awkward_share(value: Any) -> float:
    """Return the share of its numbers that are harder to multiply than 12, 0.3 or 0.75."""
    numbers = _numbers(value)
    awkward = [n for n in numbers if abs(n) > 12 or (n != round(n, 1) and 4 * n != round(4 * n))]
    return len(awkward) / max(len(numbers), 1)


def is_guessable(value: Any) -> bool:
    """Return whether it is what one would say without reading the code: 0, 1, nothing, or only zeros."""
    items = list(items_of(value))
    return not any(items) or (len(items) == 1 and items[0] == 1)


def as_answer(value: Any) -> str:
    return as_code(value, results=True)


def fractions_in(value: Any) -> list[str]:
    """Return `0.66666667 = 2/3` for each long number that a student would give as a fraction."""
    found = []
    for number in _numbers(value):
        if math.isfinite(number) and round(number, 2) != round(number, 8) and (exact := _fraction(number)):
            found.append(f"{as_answer(number)} = {exact}")
    return list(dict.fromkeys(found))


def _has_few_digits(number: float) -> bool:
    """Return True for 0.35, 12.5 and 2.75, but not for 1.96."""
    return number == round(number, 2 if abs(number) < 1 else 1) or (4.0 * number).is_integer()


def _numbers(value: Any) -> list[float]:
    return [item for item in items_of(value) if isinstance(item, int | float)]


def _fraction(number: float) -> Fraction | None:
    near = Fraction(number).limit_denominator(LARGEST_DENOMINATOR)
    return near if math.isclose(near, number) else None
