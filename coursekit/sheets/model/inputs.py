"""Inputs for a task's function: which are small, which are edge cases, and fresh ones like the known ones."""

import random
from collections.abc import Iterator, Sequence
from numbers import Real
from typing import Any

import numpy as np

Arguments = tuple[Any, ...]

SMALL = 300  # numbers in all arguments together
LONGEST_DRAWN = 7


def is_small(value: Any) -> bool:
    """Return whether the value is plain data, and so short that a right function needs no time for it."""
    size, waiting = 0, [value]
    while waiting and size + len(waiting) <= SMALL:
        item = waiting.pop()
        if isinstance(item, list | tuple | set | frozenset):
            waiting.extend(item)
        elif isinstance(item, dict):
            waiting.extend(item.values())
        elif isinstance(item, np.ndarray):
            size += item.size
        elif isinstance(item, str | bytes | range):
            size += 1 + len(item) // 10
        elif item is None or isinstance(item, Real | np.generic):
            size += 1
        else:
            return False
    return not waiting and size <= SMALL


def is_edge(args: Arguments, right_result: Any = None) -> bool:
    """Return whether a call is an edge case: an input is empty, one element or 0, or the result empty."""
    if isinstance(right_result, list) and not right_result:
        return True
    lengths = [len(arg) for arg in args if _is_data(arg, args) or isinstance(arg, dict | set)]
    if lengths:
        return min(lengths) <= 1
    return any(isinstance(arg, int | np.integer) and arg == 0 for arg in args)


def shrunk_to_edges(known: Sequence[Arguments]) -> Iterator[Arguments]:
    """Yield the known inputs with their sequences cut down to nothing, and then to one element."""
    for length in (0, 1):
        for args in known:
            yield tuple(arg[:length] if _is_data(arg, args) else arg for arg in args)


def drawn_like(
    known: Sequence[Arguments], count: int, boundaries: Sequence[float] | None = None
) -> Iterator[Arguments]:
    """Yield inputs that are made of parts of the known ones.

    A sequence keeps its order and gains no repeat, so it stays within what a task may promise, such as
    sorted items. With `boundaries`, the draws go further: items repeat, and numbers come from these too.
    """
    rng = random.Random(0)
    for _ in range(count if known else 0):
        args = rng.choice(known)
        picks: dict[int, list[int]] = {}  # by length, so that labels and predictions stay in pairs
        drawn = []
        for position, arg in enumerate(args):
            if _is_data(arg, args) and len(arg) > 1:
                if len(arg) not in picks:
                    picks[len(arg)] = _positions(len(arg), rng, may_repeat=boundaries is not None)
                drawn.append(_items_at(arg, picks[len(arg)]))
            elif _is_number(arg):
                others = [other[position] for other in known if position < len(other)]
                others += [*boundaries, *_items_of(args)] if boundaries is not None else []
                drawn.append(rng.choice(_numbers_like(arg, others, args)))
            else:
                drawn.append(arg)
        yield tuple(drawn)


def _positions(length: int, rng: random.Random, may_repeat: bool) -> list[int]:
    if may_repeat:
        return rng.choices(range(length), k=rng.randint(1, LONGEST_DRAWN))
    return sorted(rng.sample(range(length), rng.randint(2, min(length, LONGEST_DRAWN))))


def _items_at(sequence: Any, positions: list[int]) -> Any:
    if isinstance(sequence, np.ndarray):
        return sequence[positions]
    items = [sequence[position] for position in positions]
    return "".join(items) if isinstance(sequence, str) else type(sequence)(items)


def _numbers_like(number: Any, others: Sequence[Any], args: Arguments) -> list[Any]:
    """Return the others, and the items of the call's sequences that lie among them: ties show boundaries."""
    numbers = [other for other in others if _is_number(other)]
    numbers += [item for item in _items_of(args) if min(numbers) <= item <= max(numbers)]
    is_whole = isinstance(number, int | np.integer)
    return [type(number)(other) for other in numbers if not is_whole or float(other).is_integer()]


def _items_of(args: Arguments) -> list[Any]:
    return [item for arg in args if _is_sequence(arg) for item in arg if _is_number(item)]


def _is_data(arg: Any, args: Arguments) -> bool:
    """Return whether the argument is a sequence. Beside other arguments, a text is rather an option."""
    return _is_sequence(arg) and not (isinstance(arg, str) and len(args) > 1)


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _is_sequence(value: Any) -> bool:
    return type(value) in (list, tuple, str) or (type(value) is np.ndarray and value.ndim > 0)
