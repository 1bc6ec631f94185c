"""Merges values, tables, lines and blocks. `None` stands for what a version does not have."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Any, TypeVar

from merge3 import Merge3

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


@dataclass(frozen=True)
class Conflict:
    place: str
    before: Any
    yours: Any
    ours: Any


@dataclass
class Merge:
    """Merges one file. At a conflict the result holds the lecturer's version, unless ours is accepted."""

    accept: bool = False
    conflicts: list[Conflict] = field(default_factory=list)
    must_wait: bool = False  # our other changes might not work beside the lecturer's side of a conflict

    def value(self, place: str, before: Value, yours: Value, ours: Value) -> Value:
        if ours in (before, yours):
            return yours
        if yours == before:
            return ours
        self.conflicts.append(Conflict(place, before, yours, ours))
        return ours if self.accept else yours

    def nested(self, place: str, before: Any, yours: Any, ours: Any) -> Any:
        """Tables key by key, and lists as sets."""
        if before is not None and ours in (before, yours):
            return yours
        if isinstance(yours, dict) and isinstance(ours, dict) and isinstance(before or {}, dict):
            merged = {
                key: self.nested(
                    f"{place} {key}".strip(), *((v or {}).get(key) for v in (before, yours, ours))
                )
                for key in {**yours, **ours}
            }
            return {key: v for key, v in merged.items() if v is not None or yours.get(key, key) is None}
        if isinstance(yours, list) and isinstance(ours, list) and isinstance(before := before or [], list):
            kept = [item for item in yours if item in ours or item not in before]
            return kept + [item for item in ours if item not in before and item not in yours]
        return self.value(place, before, yours, ours)

    def text(self, place: str, before: str, yours: str, ours: str) -> str:
        if yours == before or ours in (before, yours):
            return self.value(place, before, yours, ours)
        old, own, new = (text.split("\n") for text in (before, yours, ours))
        common = SequenceMatcher(None, new, own, autojunk=False).get_matching_blocks()
        in_own = {at for start, _, size in common for at in range(start, start + size)}
        lines: list[str] = []
        ends, known = (0, 0, 0), len(self.conflicts)
        for z, z_end, a, a_end, b, b_end in Merge3(old, own, new).find_sync_regions():
            sides = old[ends[0] : z], own[ends[1] : a], new[ends[2] : b]
            added = {at for at in range(ends[2], b) if new[at].strip() and new[at] not in old}
            # The lecturer may have our lines further on, from an earlier run, and must not get them twice.
            if added and added <= in_own and not {*sides[0]} & {*sides[1]} - {*sides[2], ""}:
                lines += sides[1]
            else:
                lines += self.value(f"{place}, line {len(lines) + 1}".removeprefix(", "), *sides)
            lines += old[z:z_end]
            ends = z_end, a_end, b_end
        if _is_miscounted(*map(Counter, (lines, old, own, new))):
            del self.conflicts[known:]
            self.conflicts.append(_conflict(place or "moved lines", before, yours, ours))
            return ours if self.accept else yours
        return "\n".join(lines)

    def passage(self, place: str, before: str, yours: str, ours: str) -> str:
        """A text that takes all of our changes or none: half of a move would leave a line there twice."""
        trial = Merge(accept=True)
        merged = trial.text(place, before, yours, ours)
        if not trial.conflicts:
            return merged
        self.conflicts.append(_conflict(place, before, yours, ours))
        return merged if self.accept else yours

    def blocks(
        self,
        versions: Sequence[Mapping[Key, Value]],
        place: Callable[[Key], str],
        merge_one: Callable[[str, Value, Value, Value], Value],
    ) -> dict[Key, Value]:
        """Merges blocks with a lasting name, such as cells. One that the lecturer deleted stays deleted."""
        before, yours, ours = versions
        merged: dict[Key, Value | None] = {}
        for key in {**yours, **ours}:
            if all(key in version for version in versions):
                merged[key] = merge_one(place(key), before[key], yours[key], ours[key])
            elif key in yours or key not in before:
                merged[key] = self.value(place(key), before.get(key), yours.get(key), ours.get(key))
        shared = [[key for key in version if all(key in v for v in versions)] for version in versions]
        order = self.value("the order", *([place(key) for key in keys] for keys in shared))
        is_own = order != [place(key) for key in shared[2]]
        keys = _woven(list(yours), list(ours)) if is_own else _woven(list(ours), list(yours))
        return {key: block for key in keys if (block := merged.get(key)) is not None}


def _is_miscounted(merged: Counter[str], old: Counter[str], own: Counter[str], new: Counter[str]) -> bool:
    """Whether a line stands twice or is gone, as can happen where one side has moved it."""
    expected = own + new - old
    surplus, lack = merged - (expected | own | new), (expected & own & new) - merged
    return any(line.strip() for line in surplus + lack)


def _conflict(place: str, *texts: str) -> Conflict:
    """Without the lines that all versions begin and end with."""
    sides = [text.split("\n") for text in texts]
    for end in (0, -1):
        while all(sides) and len({side[end] for side in sides}) == 1:
            sides = [side[:-1] if end else side[1:] for side in sides]
    return Conflict(place, *sides)


def _woven(leading: list[Key], other: list[Key]) -> list[Key]:
    """With the other's own keys, each after the one it follows there. What ends the other ends the result."""
    keys, at = list(leading), 0
    last_shared = max((index for index, key in enumerate(other) if key in leading), default=-1)
    for index, key in enumerate(other):
        if key not in keys:
            keys.insert(at if index < last_shared else len(keys), key)
        at = keys.index(key) + 1
    return keys
