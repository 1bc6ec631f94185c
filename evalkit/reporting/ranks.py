"""Intervals for AUC and average precision, the metrics that rank the scores.

Both follow Wilson's idea: the interval holds each true value from which the measured one is at most 1.96
standard deviations away. How the variance depends on the true value comes from a formula, and how large it
is from the data, as far as there are enough of them to tell.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from evalkit._checks import Array
from evalkit.reporting.estimate import Estimate, Z

# Chosen by simulation, for narrow intervals that still pass benchmarks/report_coverage.py.
TRUST_IN_FORMULA = 10  # it weighs as much as this many misplaced examples
UNSEEN_STRAYS = 0.375  # a small class may have hard cases of which the sample shows none
FLATTERY = (0.5, 2)  # the average precision is too high by so many times its self-credit

RANKED = ("roc_auc", "average_precision")
Variance = Callable[[float], float]  # of the measured value, if the argument is the true one


@dataclass(frozen=True)
class Ranking:
    """One metric of one class against the rest, or its mean over several classes."""

    value: float
    influence: Array  # by how much each example moves the value; the squares add up to its variance
    positives: Array  # one entry per class
    negatives: Array
    self_credit: float  # what the positives add to the value by counting in their own precision

    @property
    def variance(self) -> float:
        return float(np.sum(self.influence**2))

    @property
    def smaller_sides(self) -> Array:
        return np.asarray(np.minimum(self.positives, self.negatives))

    def thinned(self, design_effect: float) -> "Ranking":
        """As if it were measured on so many times fewer examples."""
        return Ranking(
            self.value,
            self.influence * np.sqrt(design_effect),
            np.maximum(self.positives / design_effect, 1),
            np.maximum(self.negatives / design_effect, 1),
            self.self_credit * design_effect,
        )

    def joined(self, other: "Ranking") -> "Ranking":
        """The mean over the classes of both."""
        weight = len(self.positives) / (len(self.positives) + len(other.positives))
        return Ranking(
            other.value + weight * (self.value - other.value),
            other.influence + weight * (self.influence - other.influence),
            np.append(self.positives, other.positives),
            np.append(self.negatives, other.negatives),
            other.self_credit + weight * (self.self_credit - other.self_credit),
        )


Rankings = dict[str, Ranking]


def rankings(is_positive: Array, scores: Array) -> Rankings:
    """AUC and average precision, for examples among which there are positives and negatives."""
    thresholds, level = np.unique(scores, return_inverse=True)
    cell = 2 * level + is_positive
    new_fp, new_tp = np.bincount(cell, minlength=2 * len(thresholds)).reshape(-1, 2).T
    tp, fp = np.cumsum(new_tp[::-1])[::-1], np.cumsum(new_fp[::-1])[::-1]
    p, n = tp[0], fp[0]

    def ranking(value: float, of_a_negative: Array, of_a_positive: Array, self_credit: float = 0) -> Ranking:
        influence = np.column_stack([of_a_negative, of_a_positive]).reshape(-1)[cell]
        return Ranking(
            min(float(value), 1.0), influence, np.array([p], float), np.array([n], float), float(self_credit)
        )

    # DeLong's view: the AUC is the mean share of the other class that an example is rightly ordered with.
    negatives_below, positives_above = (n - fp + new_fp / 2) / n, (tp - new_tp / 2) / p
    auc = np.sum(new_tp * negatives_below) / p
    # An example also changes the precision at each positive that scores no higher.
    precision, reach = tp / (tp + fp), new_tp / (tp + fp) ** 2
    ap = np.sum(new_tp * precision) / p
    return {
        "roc_auc": ranking(auc, (positives_above - auc) / n, (negatives_below - auc) / p),
        "average_precision": ranking(
            ap,
            -np.cumsum(reach * tp) / p,
            (precision - ap + np.cumsum(reach * fp)) / p,
            np.sum(reach * fp) / p,
        ),
    }


def class_rankings(actual: Array, scores: Array, positive: int | None) -> Iterator[tuple[int, Rankings]]:
    """Those of the positive class, or else of each class against the rest, as far as they are defined."""
    for position, column in enumerate(scores.T) if positive is None else [(positive, scores)]:
        is_positive = actual == position
        if is_positive.any() and not is_positive.all():
            yield position, rankings(is_positive, column)


def with_class(means: Rankings, of_class: Rankings) -> Rankings:
    """The means so far, which may be empty, with one more class."""
    return {name: means[name].joined(ranking) if means else ranking for name, ranking in of_class.items()}


def ranked_estimate(name: str, ranking: Ranking) -> Estimate:
    return {"roc_auc": _auc_estimate, "average_precision": _ap_estimate}[name](ranking)


def _auc_estimate(r: Ranking) -> Estimate:
    variance, measured = _fitted(_newcombe_variance, r), r.variance
    per_stray = UNSEEN_STRAYS * (2 * r.value - 1) / (r.smaller_sides.min() * len(r.positives))

    def is_plausible(truth: float) -> bool:
        with_strays = measured + per_stray * (r.value - truth)
        return bool((r.value - truth) ** 2 <= Z**2 * max(variance(truth), with_strays))

    return Estimate(r.value, _farthest(is_plausible, r.value, 0.0), _farthest(is_plausible, r.value, 1.0))


def _ap_estimate(r: Ranking) -> Estimate:
    variance = _fitted(_binomial_variance, r)

    def end(start: float, limit: float) -> float:
        return _farthest(lambda truth: (start - truth) ** 2 <= Z**2 * variance(truth), start, limit)

    upper, lower = (max(r.value - times * r.self_credit, 0.0) for times in FLATTERY)
    return Estimate(r.value, end(lower, 0.0), max(r.value, end(upper, 1.0)))


def _fitted(formula: Callable[[float, Array, Array], float], r: Ranking) -> Variance:
    """The formula, scaled to the data: more spread is believed at once, less only as the evidence grows."""
    expected = formula(r.value, r.positives, r.negatives) / len(r.positives) ** 2
    ratio = r.variance / expected if expected > 0 else 1.0
    evidence = r.smaller_sides.sum() * (1 - r.value)
    blended = (evidence * ratio + TRUST_IN_FORMULA) / (evidence + TRUST_IN_FORMULA)
    scale = float(max(ratio * (1 + 1 / r.smaller_sides.min()), blended)) / len(r.positives) ** 2
    return lambda truth: scale * formula(truth, r.positives, r.negatives)


def _newcombe_variance(auc: float, p: Array, n: Array) -> float:
    """Hanley and McNeil's variance in Newcombe's symmetric form, summed over the classes."""
    shape = (1 - auc) / (2 - auc) + auc / (1 + auc)
    return auc * (1 - auc) * float(((1 + ((p + n) / 2 - 1) * shape) / (p * n)).sum())


def _binomial_variance(ap: float, p: Array, _: Array) -> float:
    """As if the average precision were a share of the positives, summed over the classes."""
    return ap * (1 - ap) * float((1 / p).sum())


def _farthest(is_plausible: Callable[[float], bool], inside: float, outside: float) -> float:
    """By bisection, the point between the two at which plausibility ends."""
    for _ in range(30):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if is_plausible(middle) else (inside, middle)
    return outside
