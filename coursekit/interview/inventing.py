"""Makes up small values that have the form of given ones, and nothing of their content."""

import random
from collections.abc import Sequence
from typing import Any

import numpy as np

from coursekit.sheets.model.inputs import Arguments

SAMPLE = 100  # items of a sequence that are looked at
WORDS = ("anna", "otto", "Baum", "rot", "Ei", "ab ba")


class Inventor:
    """For the values of one call. Raises `TypeError` for all but plain data."""

    def __init__(self, rng: random.Random, public_text: str) -> None:
        """A text that is quoted in `public_text` may be an option or a key, and so is kept."""
        self.rng, self.public_text = rng, public_text
        self.lengths: dict[int, int] = {}  # so that sequences of one length stay in pairs

    def each_like(self, values: Sequence[Any]) -> Arguments:
        return tuple(self.like(value) for value in values)

    def like(self, value: Any, among: Sequence[Any] = ()) -> Any:
        """Return a new value. A number stays a label or a share if all those `among` which it stands are."""
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, np.ndarray):
            return np.array(self.like(value[:SAMPLE].tolist() if value.ndim else value.item()))
        if value is None:
            return None
        if isinstance(value, bool):
            return self.rng.random() < 0.5
        if isinstance(value, int | float):
            return self._number_like(value, among or [value])
        if isinstance(value, str):
            is_public = f'"{value}"' in self.public_text or f"'{value}'" in self.public_text
            return value if is_public else self.rng.choice(WORDS)
        if isinstance(value, dict):
            return {self.like(key): self.like(item) for key, item in list(value.items())[:3]}
        if type(value) in (list, tuple, set):
            return type(value)(self._items_like(list(value), is_tuple=isinstance(value, tuple)))
        raise TypeError(type(value).__name__)

    def _number_like(self, value: float, among: Sequence[Any]) -> float:
        are_shares = all(0 <= number <= 1 for number in among)
        if isinstance(value, int):
            if len(among) == 1:  # it may be a size
                return self.rng.randint(2, 6)
            return self.rng.randint(0, 1) if are_shares else self.rng.randint(1, 9)
        return self.rng.randint(1, 9) / 10 if are_shares else self.rng.randint(2, 12) / 2

    def _items_like(self, items: list[Any], is_tuple: bool) -> list[Any]:
        is_record = is_tuple and len(items) <= 3 and len(set(map(type, items))) > 1
        if is_record or not items:
            return [self.like(item) for item in items]
        is_nested = isinstance(items[0], list | tuple | dict | np.ndarray)
        longest = self.rng.randint(2, 3) if is_nested else self.rng.randint(3, 5)
        length = self.lengths.setdefault(len(items), min(len(items), longest))
        numbers = [item for item in items[:SAMPLE] if isinstance(item, int | float | np.number)]
        made = [self.like(self.rng.choice(items), numbers) for _ in range(length)]
        is_sorted = len(numbers) == len(items[:SAMPLE]) > 2 and numbers == sorted(numbers)
        return sorted(made) if is_sorted else made
