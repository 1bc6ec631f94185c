"""All the numbers of a report."""

from dataclasses import dataclass
from math import nan
from typing import Any

import numpy as np

from evalkit._checks import Array
from evalkit._tally import count_pairs
from evalkit.reporting.clusters import balanced_weights, design_effect
from evalkit.reporting.draws import Outcomes, drawn_estimates, overall, per_class
from evalkit.reporting.estimate import UNDEFINED, UNDEFINED_MCC, Estimate, is_defined
from evalkit.reporting.influence import row_weights, slopes
from evalkit.reporting.ranks import RANKED, Rankings, class_rankings, ranked_estimate, with_class
from evalkit.reporting.sample import Sample
from evalkit.reporting.shares import f1_share, share

Metrics = dict[str, Estimate]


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
    clusters: int | None  # how many, if the user named them

    @property
    def sizes(self) -> Array:
        """How many examples each class has."""
        return np.asarray(self.matrix.sum(axis=1))

    def baseline_or_nan(self, name: str) -> float:
        """The baseline's value for a table, in which the 0 of 0/0 would pass for a measured value."""
        if name == "precision":
            is_undefined = self.baseline[name] == 0  # it flags nothing
        elif name == "f1":
            is_undefined = not is_defined(self.metrics["recall"])
        else:  # without one of the classes, these are undefined for any model
            is_undefined = name in ("recall", "specificity", *RANKED) and not is_defined(self.metrics[name])
        return nan if is_undefined else self.baseline[name]


def examine(sample: Sample, groups: dict[Any, Findings]) -> Findings:
    matrix = count_pairs(sample.actual, sample.predicted, len(sample.labels))
    effects = _design_effects(sample, matrix)
    rows, drawn = _each_against_the_rest(sample, matrix), _drawn(matrix, effects, sample.positive)
    metrics = {"accuracy": share(int(matrix.trace()), len(sample.actual), effects.get("accuracy", 1))}
    metrics |= drawn if sample.positive is None else rows[sample.positive] | drawn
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
    clusters = None if sample.clusters is None else int(np.count_nonzero(np.bincount(sample.clusters)))
    return Findings(
        sample.labels,
        sample.positive,
        matrix,
        metrics,
        baseline,
        classes,
        groups,
        score_range,
        is_hard,
        clusters,
    )


def _design_effects(sample: Sample, matrix: Array) -> dict[str, float]:
    """Those of the counted metrics. Without clusters there are none."""
    if sample.clusters is None:
        return {}
    return {
        name: design_effect(
            sample.clusters,
            metric.influence(sample.actual, sample.predicted),
            row_weights(name, sample.actual, sample.flagged, sample.positive),
        )
        for name, metric in slopes(Outcomes.of(matrix), sample.positive).items()
    }


def _drawn(matrix: Array, effects: dict[str, float], positive: int | None) -> Metrics:
    """The MCC, and for more than two classes the macro means."""
    drawn = drawn_estimates(matrix)
    if positive is not None:
        drawn = {"mcc": drawn["mcc"]}
    for name in drawn.keys() & effects.keys():
        value, (_, low, high) = drawn[name].value, drawn_estimates(matrix / effects[name])[name]
        drawn[name] = Estimate(value, min(value, low), max(value, high))
    if min(np.count_nonzero(matrix.sum(axis=axis)) for axis in (0, 1)) < 2:
        drawn["mcc"] = UNDEFINED_MCC
    return drawn


def _each_against_the_rest(sample: Sample, matrix: Array) -> list[Metrics]:
    c, rows = Outcomes.of(matrix), []
    for position, (tp, fp, tn, fn) in enumerate(np.column_stack([c.tp, c.fp, c.tn, c.fn]).tolist()):
        effects = {}
        if sample.clusters is not None:
            effects = _design_effects(sample.against_the_rest(position), np.array([[tn, fp], [fn, tp]]))
        rows.append(
            {
                "recall": share(tp, tp + fn, effects.get("recall", 1)),
                "precision": share(tp, tp + fp, effects.get("precision", 1)),
                "specificity": share(tn, tn + fp, effects.get("specificity", 1)),
                "f1": f1_share(tp, fp + fn, effects.get("f1", 1)),
            }
        )
    return rows


def _ranked(sample: Sample, scores: Array) -> tuple[Metrics, dict[int, Metrics]]:
    """AUC and average precision: their means over the classes that have them, and those of each class."""
    rows = {position: dict.fromkeys(RANKED, UNDEFINED) for position in range(len(sample.labels))}
    means: Rankings = {}
    for position, of_class in class_rankings(sample.actual, scores, sample.positive):
        rows[position] |= _ranked_estimates(
            of_class, (sample.actual == position).astype(int), sample.clusters
        )
        means = with_class(means, of_class)
    if sample.positive is not None:
        return rows[sample.positive], rows
    return dict.fromkeys(RANKED, UNDEFINED) | _ranked_estimates(means, sample.actual, sample.clusters), rows


def _ranked_estimates(rankings: Rankings, actual: Array, clusters: Array | None) -> Metrics:
    estimates = {}
    for name, ranking in rankings.items():
        if clusters is not None:
            ranking = ranking.thinned(design_effect(clusters, ranking.influence, balanced_weights(actual)))
        estimates[name] = ranked_estimate(name, ranking)
    return estimates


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
