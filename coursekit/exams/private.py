"""Draws variants for a real exam: equally hard, and with numbers that the site does not show."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import islice
from random import Random

from coursekit.exams.kinds import KINDS
from coursekit.exams.tasks import Kind, Task, Unsuitable

SPARE = 30  # further candidates, so that the results can differ too
PATIENCE = 3000  # draws in a row without a new variant, after which a kind counts as used up
NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
DESCRIPTION = re.compile(r'<img [^>]*alt="([^"]*)"')


def private_variants(kind: Kind, wanted: int, seed: str) -> list[Task]:
    """Return variants whose given numbers differ from each other's and from every public task's.

    They are fewer than `wanted` if the kind has no more. Where there is a choice, their results are not
    those of a public variant, and are of little use to a neighbour who copies.
    """
    candidates = list(islice(_unseen(kind, Random(f"{seed}/{kind.name}")), wanted + SPARE))
    public_results = {_results(task) for task in kind.public_variants}
    results = [_results(task) for task in candidates]
    taken: Counter[tuple[int, float]] = Counter()

    def familiarity(place: int) -> tuple[bool, int]:
        return results[place] in public_results, sum(taken[answer] for answer in enumerate(results[place]))

    chosen: list[Task] = []
    left = list(range(len(candidates)))
    while left and len(chosen) < wanted:
        best = min(left, key=familiarity)
        left.remove(best)
        chosen.append(candidates[best])
        taken.update(enumerate(results[best]))
    return chosen


def given_numbers(task: Task) -> tuple[str, ...]:
    """Return the numbers of a task's chart, or else of its text. Another story or order changes nothing."""
    given = " ".join(DESCRIPTION.findall(task.text)) or task.text
    return tuple(sorted(NUMBER.findall(given)))


def _results(task: Task) -> tuple[float, ...]:
    return tuple(round(float(question.value), 3) for question in task.questions)


@cache
def _public_numbers() -> frozenset[tuple[str, ...]]:
    """Return those of all kinds, since several kinds ask for the metrics of a given matrix."""
    return frozenset(given_numbers(task) for kind in KINDS for task in kind.public_variants)


def _unseen(kind: Kind, random: Random) -> Iterator[Task]:
    """Yield variants with new numbers, all as hard as the first."""
    draw = kind.draw_privately or kind.draw
    seen, first, failures = set(_public_numbers()), None, 0
    while failures < PATIENCE:
        failures += 1
        try:
            task = draw(random)
        except Unsuitable:
            continue
        first = first or task
        numbers = given_numbers(task)
        if task.difficulty == first.difficulty and numbers not in seen:
            seen.add(numbers)
            failures = 0
            yield task
