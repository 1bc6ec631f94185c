"""Names mistakes by behaviour alone: by which known wrong answers a function cannot be told from."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from evalkit.selfcheck.observe import Behaviour, alike

NUMBER = re.compile(r"(?<![\w.])-?\d+(?:\.(\d+))?(?:e[-+]?\d+)?")
WORD = re.compile(r"\w+|[^\w\s()\[\]{},:'\"]")  # or a sign that is not Python's way to print containers
ABRIDGED, SHOWN_AT_EACH_END = 100, 3  # of a longer result, NumPy or the sandbox may leave out numbers

Likeness = Callable[[Behaviour, Behaviour], bool]


@dataclass(frozen=True)
class Suspect:
    """A known answer: the mistakes in it, and its behaviour on the input of a given number."""

    names: frozenset[str]
    on: Callable[[int], Behaviour]


def fitting_mistakes(
    seen: Sequence[Behaviour],
    right: Sequence[Behaviour],
    singles: Iterable[Suspect],
    pairs: Iterable[Suspect],
) -> set[frozenset[str]]:
    """The shortest explanations of `seen`, each a set of names. `pairs` is used only if need be."""
    if all(map(Behaviour.like, seen, right)):
        return _changers(seen, singles) if any(b.changes_arguments for b in seen) else set()
    if not any(behaviour.is_result or behaviour.kind == "prints" for behaviour in seen):
        return set()
    suspects = [Suspect(frozenset(), right.__getitem__), *singles]
    disguises = list(_disguises(seen, right))
    # A mismatch shows soonest where the function is wrong.
    order = sorted(range(len(seen)), key=lambda i: (seen[i].like(right[i]), not seen[i].is_result))
    for candidates, likenesses in ((suspects, disguises), (pairs, disguises[:1])):
        found = [
            (suspect.names | common, len(common))
            for suspect in candidates
            for disguise, likeness in likenesses
            if (common := _fit(seen, suspect, order, disguise, likeness)) is not None
        ]
        if found:  # a task's own word for a mistake says more than a common one
            shortest = min((len(names), common) for names, common in found)
            return {names for names, common in found if (len(names), common) == shortest}
    return set()


def certain(fits: set[frozenset[str]]) -> list[str]:
    """The mistakes that every explanation has."""
    return sorted(frozenset.intersection(*fits)) if fits else []


def evident_mistake(seen: Sequence[Behaviour], right: Sequence[Behaviour]) -> str:
    """What is plain to see even where the computation is unknown, or nothing."""
    kinds = {behaviour.kind for behaviour in seen}
    if kinds and kinds <= {"nothing", "prints"}:
        return "prints" if "prints" in kinds else "no-return"
    if kinds != {"value"}:
        return ""
    if all(isinstance(b.key, str) for b in seen) and not any(isinstance(b.key, str) for b in right):
        return "text"
    is_constant, should_be = (all(b.like(behaviours[0]) for b in behaviours) for behaviours in (seen, right))
    return "constant" if is_constant and not should_be else ""


def _fit(
    seen: Sequence[Behaviour], suspect: Suspect, order: Sequence[int], disguise: str, likeness: Likeness
) -> frozenset[str] | None:
    """The common mistakes that it takes on top of the suspect's, or None if they do not suffice."""
    unguarded = 0
    for i in order:
        if likeness(seen[i], suspect.on(i)):
            continue
        # A missing guard against 0/0 must not hide what else the function does.
        unguarded += 1
        is_undefined = seen[i].kind == "undefined" or _is_finite(suspect.on(i)) > _is_finite(seen[i])
        if not is_undefined or unguarded > len(seen) / 2:
            return None
    return frozenset({disguise, "zero-division" if unguarded else ""} - {""})


def _is_finite(behaviour: Behaviour) -> bool:
    return all(map(math.isfinite, behaviour.numbers))


def _disguises(seen: Sequence[Behaviour], right: Sequence[Behaviour]) -> Iterator[tuple[str, Likeness]]:
    """Ways in which any task's result can be handed over wrongly, as far as they may apply."""
    yield "", Behaviour.like
    numbers = [number for behaviour in seen for number in behaviour.numbers]
    for name, text_of in (("prints", _printed), ("text", _returned_text)):
        if any(map(text_of, seen)):
            # At the same end for every input, since somewhere in a printed list any result can be found.
            yield name, partial(_spells_out, text_of, False)
            yield name, partial(_spells_out, text_of, True)
    digits = next((d for d in range(7) if all(round(number, d) == number for number in numbers)), 12)
    if any(abs(n) > 1 for n in numbers) and all(abs(n) <= 1 for b in right for n in b.numbers):
        yield "percent", partial(_after, lambda share: round(100 * share, digits))
    if 0 < digits < 7:
        yield "rounded", partial(_after, lambda number: round(number, digits))


def _printed(behaviour: Behaviour) -> str:
    return behaviour.printed if behaviour.kind == "prints" else ""


def _returned_text(behaviour: Behaviour) -> str:
    return behaviour.key if behaviour.kind == "value" and isinstance(behaviour.key, str) else ""


def _after(change: Callable[[float], float], ours: Behaviour, theirs: Behaviour) -> bool:
    def changed(key: Any) -> Any:
        if isinstance(key, list):
            return [changed(item) for item in key]
        return change(key) if isinstance(key, float) else key

    return ours.kind == theirs.kind and alike(ours.key, changed(theirs.key))


def _spells_out(
    text_of: Callable[[Behaviour], str], at_end: bool, ours: Behaviour, theirs: Behaviour
) -> bool:
    """Whether our text starts or ends with their result, its numbers perhaps rounded or in per cent."""
    text = text_of(ours)
    if ours.like(theirs) or not text or theirs.kind != "value":
        return ours.like(theirs)
    step = -1 if at_end else 1
    if not _holds_only_numbers(theirs.key):
        words = WORD.findall(theirs.shown)[::step]
        return WORD.findall(text)[::step][: len(words)] == words
    if not any(character.isdigit() for character in text):
        text = text.replace("True", "1").replace("False", "0")
    numbers = theirs.numbers[::step][: SHOWN_AT_EACH_END if len(theirs.numbers) > ABRIDGED else None]
    written = [*NUMBER.finditer(text)][::step]
    return len(written) >= len(numbers) and all(map(_is_written_as, numbers, written))


def _holds_only_numbers(key: Any) -> bool:
    if isinstance(key, list | dict):
        return all(map(_holds_only_numbers, key.values() if isinstance(key, dict) else key))
    return isinstance(key, float)


def _is_written_as(number: float, written: re.Match[str]) -> bool:
    allowed = 0.5 * 10 ** -len(written[1] or "000000") + 1e-9
    return any(abs(float(written[0]) - factor * number) <= allowed for factor in (1, 100))


def _changers(seen: Sequence[Behaviour], singles: Iterable[Suspect]) -> set[frozenset[str]]:
    """Known answers whose only fault is that they change their arguments."""
    return {
        suspect.names
        for suspect in singles
        if all(
            ours.like(theirs := suspect.on(i)) and ours.changes_arguments == theirs.changes_arguments
            for i, ours in enumerate(seen)
        )
    }
