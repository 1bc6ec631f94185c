"""Which kinds of task make up a mock exam."""

from collections.abc import Collection, Mapping
from random import Random

MINUTES = 60


def exam_kinds(number: int, minutes: Mapping[str, int], taught: Collection[str]) -> list[str]:
    """Kinds that take exactly an hour together, in the order of `minutes`; `taught` ones if they can."""
    order = Random(number).sample(list(minutes), len(minutes))
    order.sort(key=lambda name: name not in taught)
    filling: dict[int, list[str]] = {0: []}  # for each duration, the first kinds found that fill it
    for name in order:
        for duration, names in list(filling.items()):
            filling.setdefault(duration + minutes[name], [*names, name])
    return [name for name in minutes if name in filling[MINUTES]]
