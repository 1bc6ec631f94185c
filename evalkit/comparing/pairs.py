"""The difference between two models, and a result that holds one for each pair."""

import math
from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import Any, NamedTuple, TypeVar

from evalkit.reporting.blocks import Shown
from evalkit.reporting.wording import Words

Entry = TypeVar("Entry")
Pair = tuple[Any, Any]


class Difference(NamedTuple):
    """The first model's value minus the second's, with its 95 % interval."""

    difference: float
    low: float
    high: float

    def reversed(self) -> "Difference":
        return Difference(0 - self.difference, 0 - self.high, 0 - self.low)


class ByPair(Shown, Mapping[Pair, Entry]):
    """`result["a", "b"]` takes the two names in either order. Iterating gives each pair once."""

    _names: list[Any]

    def _entry(self, first: Any, second: Any) -> Entry:
        raise NotImplementedError

    def __getitem__(self, pair: Pair) -> Entry:
        is_pair = isinstance(pair, tuple) and len(pair) == 2 and pair[0] != pair[1]
        if not is_pair or not all(name in self._names for name in pair):
            first, second = self._names[:2]
            raise KeyError(f"Nennen Sie zwei der Modelle {self._names}, etwa [{first!r}, {second!r}].")
        return self._entry(*pair)

    def __iter__(self) -> Iterator[Pair]:
        return combinations(self._names, 2)

    def __len__(self) -> int:
        return math.comb(len(self._names), 2)


def named_columns(columns: object, argument: str) -> dict[Any, Any]:
    """`{name: column}`, which may also come as a pandas table with a column per model."""
    if not hasattr(columns, "items") or (hasattr(columns, "iloc") and not hasattr(columns, "columns")):
        raise ValueError(f"Geben Sie in {argument} jedem Modell einen Namen, etwa {{'A': a, 'B': b}}.")
    return dict(columns.items())


def require_two_models(names: list[Any]) -> None:
    if len(names) < 2:
        raise ValueError(
            "Zum Vergleichen brauchen Sie mindestens zwei Modelle, etwa {'A': a, 'B': b}. "
            "Ein einzelnes bewerten Sie mit evalkit.report."
        )


def written_difference(found: Difference, scale: float, digits: int, say: Words) -> list[str]:
    """The difference and its interval, with so many digits that no end is rounded to 0."""
    ends = [abs(end) * scale for end in found[1:] if 0 < abs(end) < math.inf]
    digits = min(max([digits, *(-math.floor(math.log10(2 * end)) for end in ends)]), digits + 4)
    value, low, high = (("+" if x > 0 else "") + say.number(scale * x, digits) for x in found)
    return [value, say.span(low, high)]


def many_intervals(count: int, say: Words) -> str:
    return say(
        f"Jedes der {count} Intervalle gilt für sich. Je mehr Sie ansehen, desto eher schließt eines die 0 "
        "nur durch Zufall aus. Legen Sie vorher fest, welcher Vergleich zählt.",
        f"Each of the {count} intervals holds by itself. The more you look at, the likelier one excludes 0 "
        "by chance alone. Decide beforehand which comparison counts.",
    )
