"""Credit for mistakes that nobody has catalogued, on a made-up task: recall and precision of counts."""

import numpy as np
import pytest

from coursekit.grader.judge.nearness import Sample, nearness, nearness_by_properties
from evalkit.selfcheck.observe import Behaviour, Finding, observe

# Half are edge cases, which a constant passes.
INPUTS = [(0, n, n + 1, 3) for n in range(1, 17)] + [
    *map(tuple, np.random.default_rng(0).integers(1, 60, (16, 4)))
]


def right(tp, fp, tn, fn):
    return tp / (tp + fn), tp / (tp + fp)


def judged(function, ignored=0, known=()):
    seen, expected = ([observe(each, args) for args in INPUTS] for each in (function, right))
    return nearness(Sample(INPUTS, seen, expected, lambda: known, lambda: ignored))


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (lambda tp, *rest: right(tp, *rest) if tp else (1, 1), "edge-case"),
        (lambda *counts: right(*counts)[::-1], "layout"),
        (lambda *counts: dict(zip("rp", right(*counts), strict=True)), "layout"),
        (lambda *counts: (*right(*counts), 7), "layout"),
        (lambda tp, fp, tn, fn: (tp / (tp + fn), tn / (tn + fp)), "partly-right"),
        (lambda *counts: np.sqrt(right(*counts)), "partly-right"),
        (lambda *counts: 1 - np.array(right(*counts)), "partly-right"),
        (lambda *counts: (0, 0), "unrelated"),
        (lambda tp, fp, tn, fn: (tp, tp), "unrelated"),
        (lambda *counts: np.sin([sum(counts), np.prod(counts)]), "unrelated"),
        (lambda *counts: counts.nothing, "unrelated"),
    ],
)
def test_results_count_for_what_they_have_of_the_right_ones(function, expected):
    assert judged(function) == expected


def test_a_likeness_counts_for_nothing_if_an_argument_is_ignored():
    assert judged(lambda *counts: np.sqrt(right(*counts)), ignored=1) == "unrelated"


def test_failing_where_a_known_slip_fails_is_a_slip():
    def function(tp, *rest):
        return right(tp, *rest) if tp % 2 == 0 else (9, 9)

    odd = {i for i, args in enumerate(INPUTS) if args[0] % 2}
    assert [judged(function, known=[(credit, odd)]) for credit in (0.75, 0.5)] == [
        "edge-case",
        "partly-right",
    ]


@pytest.mark.parametrize(
    ("kinds", "expected"),
    [
        ([""] * 9 + ["new"], "edge-case"),
        (["uneven"] * 10, "partly-right"),
        (["unmixed"] * 10, "unrelated"),
        (["new"] * 10, "unrelated"),
    ],
)
def test_broken_properties_count_as_in_the_known_mistakes(kinds, expected):
    seen = [Behaviour("broken", [Finding(kind, "")] if kind else []) for kind in kinds]
    assert nearness_by_properties(seen, [(0.5, {"uneven", "lost"}), (0, {"unmixed"})]) == expected
