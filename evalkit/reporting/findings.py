"""All the numbers of a report."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from evalkit._checks import Array
from evalkit._tally import count_pairs
from evalkit.reporting.draws import Outcomes, drawn_estimates, overall, per_class
from evalkit.reporting.estimate import UNDEFINED, UNDEFINED_MCC, Estimate
from evalkit.reporting.ranks import Ranking, ranked_estimate, rankings
from evalkit.reporting.sample import Sample
from evalkit.reporting.shares import f1_share, share

Metrics = dict[str, Estimate]
RANKED = ("roc_auc", "average_precision")


@dataclass(frozen=True)
class Findings:
    labels: list[Any]
    positive: int | None  # a position in labels; None for more than two classes
    matrix: Array
    metrics: Metrics
    baseline: dict[str, float]
    classes: dict[Any, Metrics]
    groups: dict[Any, "Findings"]
    score_range: tuple[float, float] | None  # if the predictions were made from the scores
    has_hard_scores: bool  # only 0 and 1, as predictions have

    @property
    def sizes(self) -> Array:
        """How many examples each class has."""
        return np.asarray(self.matrix.sum(axis=1))


def examine(sample: Sample, groups: dict[Any, Findings]) -> Findings:
    matrix = count_pairs(sample.actual, sample.predicted, len(sample.labels))
    rows, drawn = _each_against_the_rest(matrix), drawn_estimates(matrix)
    if min(np.count_nonzero(matrix.sum(axis=axis)) for axis in (0, 1)) < 2:
        drawn["mcc"] = UNDEFINED_MCC
    metrics = {"accuracy": share(int(matrix.trace()), len(sample.actual))}
    metrics |= drawn if sample.positive is None else rows[sample.positive] | {"mcc": drawn["mcc"]}
    score_range = None
    if sample.scores is not None:
        ranked, ranked_rows = _ranked(sample, sample.scores)
        metrics |= ranked
        rows = [row | ranked_rows.get(position, {}) for position, row in enumerate(rows)]
        if sample.predicted_from_scores:
            score_range = float(sample.scores.min()), float(sample.scores.max())
    classes = dict(zip(sample.labels, rows, strict=True)) if sample.positive is None else {}
    trivial = _baseline(matrix.sum(axis=1), sample.positive)
    baseline = {name: trivial[name] for name in metrics}
    is_hard = sample.scores is not None and bool(((sample.scores == 0) | (sample.scores == 1)).all())
    return Findings(
        sample.labels, sample.positive, matrix, metrics, baseline, classes, groups, score_range, is_hard
    )


def _each_against_the_rest(matrix: Array) -> list[Metrics]:
    c = Outcomes.of(matrix)
    return [
        {
            "recall": share(tp, tp + fn),
            "precision": share(tp, tp + fp),
            "specificity": share(tn, tn + fp),
            "f1": f1_share(tp, fp + fn),
        }
        for tp, fp, tn, fn in np.column_stack([c.tp, c.fp, c.tn, c.fn]).tolist()
    ]


def _ranked(sample: Sample, scores: Array) -> tuple[Metrics, dict[int, Metrics]]:
    """AUC and average precision: their means over the classes that have them, and those of each class."""
    columns = dict(enumerate(scores.T)) if sample.positive is None else {sample.positive: scores}
    rows = {position: dict.fromkeys(RANKED, UNDEFINED) for position in columns}
    means: dict[str, Ranking] = {}
    for position, column in columns.items():
        is_positive = sample.actual == position
        if is_positive.any() and not is_positive.all():
            for name, ranking in rankings(is_positive, column).items():
                rows[position][name] = ranked_estimate(name, ranking)
                means[name] = means[name].joined(ranking) if name in means else ranking
    if sample.positive is not None:
        return rows[sample.positive], rows
    return {name: ranked_estimate(name, means[name]) if means else UNDEFINED for name in RANKED}, rows


def _baseline(sizes: Array, positive: int | None) -> dict[str, float]:
    """What a model reaches that predicts the largest class for every example, with the same score."""
    is_chosen = np.arange(len(sizes)) == largest_class(sizes, positive)
    c = Outcomes(sizes * is_chosen, (sizes.sum() - sizes) * is_chosen, sizes * ~is_chosen)
    shares = sizes / sizes.sum()
    if positive is None:
        values, prevalence = overall(c), shares[sizes > 0].mean()
    else:
        values, prevalence = {name: row[positive] for name, row in per_class(c).items()}, shares[positive]
    fixed = {"accuracy": shares.max(), "mcc": 0.0, "roc_auc": 0.5, "average_precision": prevalence}
    return {name: float(value) for name, value in (values | fixed).items()}


def largest_class(sizes: Array, positive: int | None) -> int:
    """Of two classes of equal size, the negative one."""
    return 1 - positive if positive is not None and sizes[0] == sizes[1] else int(sizes.argmax())
