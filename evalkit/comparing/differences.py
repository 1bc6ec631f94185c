"""Intervals for the difference between two models that saw the same examples.

Each example moves both models' metrics. The spread of the differences between these moves gives the standard
error: that is the delta method, and for the AUC DeLong's. A small sample may show no example on which the
models differ, although there are some. So imagined ones are added, as many for one model as for the other.
For a share, such as the recall, the result is the interval of Bonett and Price (2012).
"""

from functools import reduce

import numpy as np

from evalkit._checks import Array
from evalkit.comparing.pairs import Difference
from evalkit.reporting.clusters import balanced_weights, design_effect, worst_design_effect
from evalkit.reporting.draws import Outcomes
from evalkit.reporting.estimate import Z, is_defined
from evalkit.reporting.findings import Metrics
from evalkit.reporting.influence import Slopes, row_weights, slopes
from evalkit.reporting.ranks import Rankings, class_rankings, with_class
from evalkit.reporting.sample import Sample

# Chosen by simulation, for narrow intervals that still pass benchmarks/compare_coverage.py.
AUC_MARGIN = 3  # DeLong's variance is itself uncertain: it grows as if so many examples were missing
AP_STRAYS = 0.75  # the weight of an imagined example in the average precision


class Model:
    """A model's sample and metrics, and by how much each example moves them."""

    def __init__(self, sample: Sample, metrics: Metrics) -> None:
        self.sample, self.metrics = sample, metrics
        self.slopes = _slopes(sample, sample.actual, sample.predicted, np.ones(len(sample.actual)))
        self.rankings: Rankings = {}
        if sample.scores is not None:
            each = (found for _, found in class_rankings(sample.actual, sample.scores, sample.positive))
            self.rankings = reduce(with_class, each, self.rankings)


def differences(a: Model, b: Model) -> dict[str, Difference]:
    """For each metric that both have. If it is undefined for either, the interval rules nothing out."""
    found = {}
    counted = _CountedPair(a, b)
    for name in (name for name in a.metrics if name in b.metrics):
        value, limit = a.metrics[name].value - b.metrics[name].value, widest(name)
        low, high = -limit, limit
        if is_defined(a.metrics[name]) and is_defined(b.metrics[name]):
            centre, variance = (
                counted.spread(name) if name in a.slopes else (value, _ranked_variance(name, a, b))
            )
            margin = Z * float(np.sqrt(variance))
            low, high = max(min(centre - margin, value), low), min(max(centre + margin, value), high)
        found[name] = Difference(value, low, high)
    return found


def widest(name: str) -> float:
    """The largest difference that a metric allows."""
    return 2.0 if name == "mcc" else 1.0


class _CountedPair:
    """The table of (true class, a's prediction, b's prediction), for the metrics that count decisions."""

    def __init__(self, a: Model, b: Model) -> None:
        self.a, self.b = a, b
        shape = (len(a.sample.labels),) * 3
        columns = a.sample.actual, a.sample.predicted, b.sample.predicted
        cells, self.counts = np.unique(np.ravel_multi_index(columns, shape), return_counts=True)
        self.cells = np.column_stack(np.unravel_index(cells, shape))

    def spread(self, name: str) -> tuple[float, float]:
        """The difference and its variance, with the imagined examples."""
        imagined = self._imagined(name)
        actual, by_a, by_b = np.vstack([self.cells, imagined]).T
        counts = np.append(self.counts / self._design_effect(name), np.ones(len(imagined)))
        one, other = (_slopes(self.a.sample, actual, said, counts)[name] for said in (by_a, by_b))
        influence = one.influence(actual, by_a) - other.influence(actual, by_b)
        return one.value - other.value, float(np.sum(counts * influence**2))

    def _imagined(self, name: str) -> Array:
        """In the rarest class, one example that only a gets right and one that only b does.

        The same in the commonest class, which the accuracy does not tell from the rarest.
        """
        sizes = np.bincount(self.cells[:, 0], self.counts, minlength=len(self.a.sample.labels))
        order = np.argsort(sizes, kind="stable")
        rare, common = order[min(np.sum(sizes == 0), len(sizes) - 2)], order[-1]
        rows = [(rare, rare, common), (rare, common, rare), (common, common, rare), (common, rare, common)]
        return np.array(rows[:2] if name == "accuracy" else rows)

    def _design_effect(self, name: str) -> float:
        a, b = self.a.sample, self.b.sample
        if a.clusters is None:
            return 1.0
        influence = self.a.slopes[name].influence(a.actual, a.predicted)
        influence -= self.b.slopes[name].influence(b.actual, b.predicted)
        flagged = None if a.flagged is None or b.flagged is None else a.flagged | b.flagged
        return design_effect(a.clusters, influence, row_weights(name, a.actual, flagged, a.positive))


def _slopes(sample: Sample, actual: Array, predicted: Array, counts: Array) -> dict[str, Slopes]:
    hits, size = actual == predicted, len(sample.labels)
    tp, fp, fn = (
        np.bincount(column, counts * kept, minlength=size)
        for column, kept in [(actual, hits), (predicted, ~hits), (actual, ~hits)]
    )
    return slopes(Outcomes(tp, fp, fn), sample.positive)


def _ranked_variance(name: str, a: Model, b: Model) -> float:
    one, other = a.rankings[name], b.rankings[name]
    influence, weights = one.influence - other.influence, balanced_weights(a.sample.actual)
    effect = design_effect(a.sample.clusters, influence, weights)
    fewest = max(one.smaller_sides.min(), 2)
    measured = float(effect * np.sum(influence**2) * fewest / (fewest - 1))
    if name == "average_precision":
        # One more positive, ranked first or last by one model alone.
        unseen = sum(_step(max(r.value, 1 - r.value), r.thinned(effect).positives) ** 2 for r in (one, other))
        return measured + AP_STRAYS * unseen
    # Never less than if each model had one more example that it alone ranks by chance. Such examples may
    # come in larger heaps than the seen ones do.
    heap = np.sqrt(effect * worst_design_effect(a.sample.clusters, weights))
    unseen = sum(_step(r.value - 0.5, r.thinned(heap).smaller_sides) ** 2 for r in (one, other))
    return float(max(measured * (1 + AUC_MARGIN / one.thinned(effect).smaller_sides.min()), unseen))


def _step(distance: float, sizes: Array) -> float:
    """How far a mean over the classes moves if the smallest gets an example that lies `distance` off."""
    return float(distance / (sizes.min() + 1) / len(sizes))
