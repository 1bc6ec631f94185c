"""Finds the pairs whose work has more in common than chance explains in a course of this size.

Evidence is counted in nats: each one makes chance less likely by a factor of e.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import TypeVar

from coursekit.records.copying.shapes import Fragment, fragments_of, lines_of
from coursekit.records.copying.traits import Slip, Traits, Work, traits_of
from coursekit.sheets.sheet import Sheet

# These four are fitted to independent answers; benchmarks/copying.py checks them.
FREE_TOKENS = 6  # a task: so much unusual code is alike in short answers
TOKENS_PER_NAT = 6
MARGIN = 2.0  # above what the luckiest of all pairs reaches
MISTAKES_MARGIN = 1.0  # who makes one mistake is prone to the next
MAX_HOLDERS = 20  # what more people have is going round, and tells nothing about a pair

Thing = TypeVar("Thing")


@dataclass(frozen=True)
class Evidence:
    task: str
    says: str
    first_lines: tuple[str, ...] = ()  # as they stand in each notebook
    second_lines: tuple[str, ...] = ()


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    strength: float  # its evidence, as a multiple of what it takes to be shown
    evidence: tuple[Evidence, ...]


def signs_of_copying(sheet: Sheet, works: Mapping[str, Work], usual: Iterable[str]) -> list[Pair]:
    """The strongest first. A team is represented by its first member. `usual` is from `usual_code`."""
    known = {fragment for code in usual for fragment, _ in fragments_of(lines_of(code, sheet.functions))}
    cohort = _Cohort({key: traits_of(sheet, work, known) for key, work in _one_per_team(works)})
    needed = math.log(max(math.comb(len(cohort.traits), 2), 100)) + MARGIN
    code, slips = _by_pair(cohort.code), _by_pair(cohort.slips)
    order = {task.name: number for number, task in enumerate(sheet.tasks)}
    pairs = []
    for pair in code.keys() | slips.keys():
        fragments, mistakes = code.get(pair, []), slips.get(pair, [])
        at_most = sum(len(shape) for fragment in fragments for shape in fragment) / TOKENS_PER_NAT
        if (mistakes or at_most >= needed) and (nats := cohort.weigh(*pair, fragments, mistakes)) >= needed:
            evidence = [*cohort.show_code(*pair, fragments), *map(cohort.show_slip, mistakes)]
            evidence.sort(key=lambda each: order.get(each.task, 0))
            pairs.append(Pair(*pair, nats / needed, tuple(evidence)))
    return sorted(pairs, key=lambda pair: (-pair.strength, pair.first, pair.second))


class _Cohort:
    def __init__(self, traits: dict[str, Traits]) -> None:
        self.traits = traits
        self.code = _rare({key: each.code for key, each in traits.items()})
        self.slips = _rare({key: each.slips for key, each in traits.items()})
        made = max(sum(len(each.slips) for each in traits.values()), len(traits), 1)
        holders = [len(keys) for keys in self.slips.values()]
        # The chance that two of all the mistakes made are the same, and at least as rare as that.
        self.chance = {
            most: sum(count * (count - 1) for count in holders if count <= most) / made**2
            for most in set(holders)
        }

    def weigh(self, first: str, second: str, fragments: list[Fragment], slips: list[Slip]) -> float:
        """The same code brings the same mistake with it, which is then no further evidence."""
        code = self._weigh_code(first, second, fragments)
        further = [slip for slip in slips if slip.task not in code]
        with_code = sum(code.values()) + self._weigh_slips(first, second, further)
        return max(with_code, self._weigh_slips(first, second, slips))

    def _weigh_code(self, first: str, second: str, fragments: list[Fragment]) -> dict[str, float]:
        """The shared tokens of each task count as far as they make up all that is unusual about it."""
        one, other = self.traits[first], self.traits[second]
        shared = one.tokens((fragment, 1.0) for fragment in fragments)
        rare = one.tokens((fragment, self._rarity(fragment)) for fragment in fragments)
        theirs = {one.code[fragment].task: other.code[fragment].task for fragment in fragments}
        share = {
            task: min(1, shared[task] / min(one.size[task], other.size[theirs[task]])) for task in shared
        }
        tokens = {task: rare[task] * share[task] - FREE_TOKENS for task in shared}
        return {task: count / TOKENS_PER_NAT for task, count in tokens.items() if count > 0}

    def _weigh_slips(self, first: str, second: str, slips: list[Slip]) -> float:
        """By Poisson's law, for two who make that many. The same mistake in several tasks is one habit."""
        tries = len(self.traits[first].slips) * len(self.traits[second].slips)
        habits = {slip.what: tries * self.chance[len(self.slips[slip])] for slip in slips}
        surprises = [-math.log(expected) for expected in habits.values() if expected < 1]
        return max(0, sum(surprises) + math.lgamma(len(surprises) + 1) - MISTAKES_MARGIN)

    def _rarity(self, fragment: Fragment) -> float:
        """1 for code that only two have."""
        size = len(self.traits) + 10
        return math.log(size / len(self.code[fragment])) / math.log(size / 2)

    def show_code(self, first: str, second: str, fragments: list[Fragment]) -> Iterator[Evidence]:
        one, other = self.traits[first], self.traits[second]
        by_task: dict[str, list[Fragment]] = defaultdict(list)
        for fragment in fragments:
            by_task[one.code[fragment].task].append(fragment)
        for task, some in by_task.items():
            if one.tokens((fragment, 1.0) for fragment in some)[task] > FREE_TOKENS:
                ours, theirs = one.text(some), other.text(some)
                how = "letter for letter" if ours == theirs else "apart from names, comments and layout"
                others = _others(min(len(self.code[fragment]) for fragment in some))
                yield Evidence(task, f"The same code, {how}; {others} its rarest part.", ours, theirs)

    def show_slip(self, slip: Slip) -> Evidence:
        what = f"wrong result, {slip.what} for {slip.call}" if slip.call else f"mistake, `{slip.what}`"
        return Evidence(slip.task, f"The same {what}; {_others(len(self.slips[slip]))} it.")


def _one_per_team(works: Mapping[str, Work]) -> Iterator[tuple[str, Work]]:
    represented: set[str] = set()
    for key in sorted(works):
        if works[key].cells and not represented & {key, *works[key].team}:
            represented |= {key, *works[key].team}
            yield key, works[key]


def _rare(owned: Mapping[str, Iterable[Thing]]) -> dict[Thing, list[str]]:
    """The holders of each thing that several have, but few."""
    holders: dict[Thing, list[str]] = defaultdict(list)
    for key, things in owned.items():
        for thing in things:
            holders[thing].append(key)
    most = min(MAX_HOLDERS, max(3, len(owned) // 4))
    return {thing: keys for thing, keys in holders.items() if 2 <= len(keys) <= most}


def _by_pair(holders: Mapping[Thing, list[str]]) -> dict[tuple[str, str], list[Thing]]:
    shared: dict[tuple[str, str], list[Thing]] = defaultdict(list)
    for thing, keys in holders.items():
        for pair in combinations(keys, 2):
            shared[pair].append(thing)
    return shared


def _others(holders: int) -> str:
    return {2: "nobody else has", 3: "one other submission has"}.get(
        holders, f"{holders - 2} other submissions have"
    )
