"""How near a function comes whose mistake nobody has catalogued, going by its results on hidden inputs.

The share of inputs that it passes says little: a constant passes the edge cases, a transposed matrix none.
So only inputs that a guess would fail count, and wrong results count for what they have of the right ones.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from evalkit.selfcheck.observe import Behaviour, alike, canonical, numbers_in

FEWEST = 4  # inputs on which a share or a correlation may rest
NEARLY_ALWAYS, OFTEN = 0.8, 0.3
IN_STEP, CLOSELY, LOOSELY = 0.97, 0.85, 0.6  # rank correlations
NEAR_MISS = 0.2  # see `_typical_error`


@dataclass(frozen=True)
class Sample:
    inputs: Sequence[tuple[Any, ...]]
    seen: Sequence[Behaviour]
    right: Sequence[Behaviour]
    # For each known mistake's form: its credit, and on which of these inputs it fails.
    known: Callable[[], Sequence[tuple[float, set[int]]]]
    ignored_arguments: Callable[[], int]

    @cached_property
    def telling(self) -> list[int]:
        """The inputs whose right result is no round default, no argument, and not what most have."""
        return [
            i
            for i, right in enumerate(self.right)
            if not (len(right.numbers) <= 2 and {*right.numbers} <= {0, 0.5, 1})
            and sum(map(right.like, self.right)) <= max(2, len(self.right) / 5)
            and not _is_handed_back(right.key, self.inputs[i])
        ]

    @cached_property
    def failing(self) -> set[int]:
        return {i for i, seen in enumerate(self.seen) if not seen.like(self.right[i])}

    @cached_property
    def answered(self) -> list[int]:
        return [i for i in self.telling if self.seen[i].numbers]

    @property
    def passes(self) -> float:
        return self.share(lambda i: i not in self.failing)

    def share(self, holds: Callable[[int], bool]) -> float:
        count = sum(map(holds, self.telling))
        return count / len(self.telling) if count >= min(FEWEST - 1, len(self.telling)) > 0 else 0.0


def nearness(sample: Sample) -> str:
    """The name of the first description that fits; `sheets.mistakes` has their credit."""
    if not sample.failing or sample.passes >= NEARLY_ALWAYS or _fails_only_where_a_slip_does(sample):
        return "edge-case"
    if sample.share(lambda i: _has_the_right_numbers(sample.seen[i], sample.right[i])) >= NEARLY_ALWAYS:
        return "layout"
    if sample.passes >= OFTEN and sample.ignored_arguments() < min(2, len(sample.inputs[0])):
        return "partly-right"
    has_a_right_part = any(share >= NEARLY_ALWAYS for share in _shares_of_right_parts(sample))
    correlation, error = _likeness(sample)
    # Made-up formulas correlate too, so a loose likeness needs some right results beside it.
    is_close = has_a_right_part or correlation >= IN_STEP or (correlation >= LOOSELY and sample.passes)
    if not (is_close or correlation >= CLOSELY or error <= NEAR_MISS) or _only_hands_back(sample):
        return "unrelated"
    if sample.ignored_arguments():  # then a likeness may be no more than that of any two sums over the data
        return "approach" if has_a_right_part else "unrelated"
    return "partly-right" if is_close or error <= NEAR_MISS else "approach"


def nearness_by_properties(seen: Sequence[Behaviour], known: Sequence[tuple[float, set[str]]]) -> str:
    """For a function with many right results. `known` has each form's credit and what it breaks."""
    sound = sum(b.kind == "broken" and not b.key for b in seen) / len(seen)
    if sound >= NEARLY_ALWAYS:
        return "edge-case"
    broken = broken_properties(seen)
    alike_ones = [(len(kinds), credit) for credit, kinds in known if broken <= kinds]
    if alike_ones and sum(b.is_result for b in seen) >= len(seen) / 2:
        credit = min(alike_ones)[1]
        return "partly-right" if credit >= 0.5 else "approach" if credit else "unrelated"
    return "partly-right" if sound >= 0.5 else "approach" if sound >= OFTEN else "unrelated"


def broken_properties(seen: Sequence[Behaviour]) -> set[str]:
    return {finding.kind for behaviour in seen if behaviour.kind == "broken" for finding in behaviour.key}


def _fails_only_where_a_slip_does(sample: Sample) -> bool:
    """Of the known mistakes that fail wherever this one does, the narrowest tells what case that is."""
    if sample.passes < OFTEN:
        return False
    covering = [(len(failing), -credit) for credit, failing in sample.known() if sample.failing <= failing]
    size, credit = min(covering, default=(0, 0.0))
    return -credit >= 0.75 and size <= 1.5 * len(sample.failing) + 1


def _has_the_right_numbers(seen: Behaviour, right: Behaviour) -> bool:
    ours, theirs = sorted(seen.numbers), sorted(right.numbers)
    if len(theirs) < len(ours) <= len(theirs) + 2:  # with a little more than was asked for
        return all(any(alike(one, wanted) for one in ours) for wanted in theirs)
    return bool(ours) and alike(ours, theirs)


def _shares_of_right_parts(sample: Sample) -> Iterator[float]:
    """How often each part of the result is right, for the parts that a guess would not get."""
    for part in (0, 1, 2, 3):
        for split in (_top_level, numbers_in):
            right = {i: split(sample.right[i].key)[part : part + 1] for i in sample.telling}
            hard = {
                i for i, value in right.items() if value and not _is_handed_back(value[0], sample.inputs[i])
            }
            if len({repr(right[i]) for i in hard}) >= max(FEWEST, len(right) / 2):
                ours = {i: split(sample.seen[i].key) if sample.seen[i].kind == "value" else [] for i in hard}
                yield sum(any(alike([each], right[i]) for each in ours[i][:4]) for i in hard) / len(right)


def _top_level(key: Any) -> list[Any]:
    return key if isinstance(key, list) else [key]


def _likeness(sample: Sample) -> tuple[float, float]:
    """How closely the results rise and fall with the right ones, and how far off they typically are."""
    pairs = [(sample.seen[i].numbers, sample.right[i].numbers) for i in sample.answered]
    if len(pairs) < max(FEWEST, len(sample.telling) / 2):
        return 0.0, np.inf
    same_length = [(ours, theirs) for ours, theirs in pairs if len(ours) == len(theirs)]
    if len(same_length) < NEARLY_ALWAYS * len(pairs):  # only their outlines can be compared
        outlines = (
            np.array([[len(v), *np.quantile(v, [0, 0.5, 1])] for v in side]).T
            for side in zip(*pairs, strict=True)
        )
        return 0.0, _typical_error(*outlines)
    if len({len(ours) for ours, _ in same_length}) == 1:  # a row per part, lest their mere sizes correlate
        ours, theirs = (np.array(side).T for side in zip(*same_length, strict=True))
    else:
        ours, theirs = (np.concatenate(side)[None] for side in zip(*same_length, strict=True))
    with np.errstate(all="ignore"):
        found = [np.corrcoef(_ranks(a), _ranks(b))[0, 1] for a, b in zip(ours, theirs, strict=True)]
    # Less one standard error, since among few inputs a correlation comes about by chance.
    surest = np.tanh(
        np.arctanh(np.abs(np.nan_to_num(found)).clip(0, 0.999)) - max(1, ours.shape[1] - 3) ** -0.5
    )
    return float(np.mean(surest)), _typical_error(ours, theirs)


def _typical_error(ours: np.ndarray, theirs: np.ndarray) -> float:
    """Against how much the right results vary, and their size: a few large ones must not excuse the rest."""
    spread = np.quantile(np.abs(theirs - np.median(theirs, axis=1, keepdims=True)), 0.75, axis=1)
    scale = np.minimum(spread, np.median(np.abs(theirs), axis=1)) + 1e-12
    return float(np.max(np.median(np.abs(ours - theirs), axis=1) / scale))


def _only_hands_back(sample: Sample) -> bool:
    """Whether its results hold nothing but numbers from its arguments, where the right ones hold others."""

    def is_copied(behaviour: Behaviour, i: int) -> bool:
        return {*behaviour.numbers} <= {0, 1, *numbers_in(canonical(sample.inputs[i]))}

    computed = [i for i in sample.answered if not is_copied(sample.right[i], i)]
    return bool(computed) and all(is_copied(sample.seen[i], i) for i in computed)


def _ranks(values: np.ndarray) -> np.ndarray:
    in_order = np.sort(values)
    return np.searchsorted(in_order, values) + np.searchsorted(in_order, values, side="right")


def _is_handed_back(result: Any, args: tuple[Any, ...]) -> bool:
    return any(alike(np.asarray(arg).tolist(), result) for arg in args if not isinstance(arg, list))
