"""Which kinds of task make up a mock exam, and which a written one."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import combinations
from random import Random

from coursekit.exams.tasks import Kind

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


def written_kinds(kinds: Sequence[Kind], minutes: int, random: Random) -> list[Kind]:
    """Return the kinds that fill most of the time, from as many chapters as possible, in the book's order."""
    by_chapter: dict[int, list[Kind]] = {}
    for kind in random.sample(kinds, len(kinds)):
        by_chapter.setdefault(kind.section.number, []).append(kind)
    filling: dict[int, list[Kind]] = {0: []}  # for each duration, the kinds that cover most chapters
    for offered in by_chapter.values():
        for earlier in list(filling.values()):
            for added in _selections(offered):
                chosen = [*earlier, *added]
                duration = sum(kind.points for kind in chosen)
                if duration <= minutes and _chapters(chosen) > _chapters(filling.get(duration, [])):
                    filling[duration] = chosen
    return sorted(filling[max(filling)], key=kinds.index)


def _selections(kinds: Sequence[Kind]) -> Iterable[Sequence[Kind]]:
    for size in range(1, len(kinds) + 1):
        yield from combinations(kinds, size)


def _chapters(kinds: Iterable[Kind]) -> int:
    return len({kind.section.number for kind in kinds})
