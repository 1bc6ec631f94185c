"""Intervals for MCC and macro means, from random confusion matrices that might be the true one.

Each cell is drawn from a gamma distribution around its count, so the cells' shares follow a Dirichlet
distribution. Unlike the bootstrap, this can fill a cell in which no example happened to fall.
"""

from typing import NamedTuple

import numpy as np

from evalkit._checks import Array
from evalkit.reporting.estimate import TAIL, Estimate

ROUNDS = 4000
MAX_NUMBERS = 2_000_000  # rounds times classes; beyond that there are fewer rounds
MAX_CLASSES_BY_CELL = 12
SMALLEST_CLASS = 4  # a smaller one stretches the draws no further
# Imagined examples: this much of an error and the rest of a hit for the low end, the reverse for the high
# end. 0.5 is Jeffreys' prior, which falls just below 93 % coverage with ten positives.
DOUBT = 0.6


class Outcomes(NamedTuple):
    """Each class against the rest. The last axis runs over the classes, any before it over draws."""

    tp: Array
    fp: Array
    fn: Array

    @classmethod
    def of(cls, matrix: Array) -> "Outcomes":
        tp = np.diagonal(matrix, axis1=-2, axis2=-1)
        return cls(tp, matrix.sum(axis=-2) - tp, matrix.sum(axis=-1) - tp)

    @property
    def tn(self) -> Array:
        n = np.sum(self.tp + self.fn, axis=-1, keepdims=True)
        return np.asarray(n - self.tp - self.fp - self.fn)


def per_class(c: Outcomes) -> dict[str, Array]:
    tn = c.tn
    return {
        "recall": _divided(c.tp, c.tp + c.fn),
        "precision": _divided(c.tp, c.tp + c.fp),
        "specificity": _divided(tn, tn + c.fp),
        "f1": _divided(2 * c.tp, 2 * c.tp + c.fp + c.fn),
    }


def overall(c: Outcomes) -> dict[str, Array]:
    """The macro means and the MCC, as `evalkit.metrics` defines them, but for many matrices at once."""
    actual, predicted = (c.tp + c.fn).astype(np.float64), (c.tp + c.fp).astype(np.float64)
    n = actual.sum(axis=-1)
    covariance = n * c.tp.sum(axis=-1) - np.sum(actual * predicted, axis=-1)
    variances = (n**2 - np.sum(actual**2, axis=-1)) * (n**2 - np.sum(predicted**2, axis=-1))
    means = {name: values.mean(axis=-1) for name, values in per_class(c).items()}
    return {**means, "mcc": np.clip(_divided(covariance, np.sqrt(np.abs(variances))), -1, 1)}


def drawn_estimates(matrix: Array) -> dict[str, Estimate]:
    worse, better = _plausible(matrix, DOUBT), _plausible(matrix, 1 - DOUBT)
    return {
        name: Estimate(
            float(value),
            min(float(value), float(np.quantile(worse[name], TAIL))),
            max(float(value), float(np.quantile(better[name], 1 - TAIL))),
        )
        for name, value in overall(Outcomes.of(matrix)).items()
    }


def _plausible(matrix: Array, doubt: float) -> dict[str, Array]:
    """The draws' metrics. A mean over many small classes adds up two errors that one class would not show."""
    shapes = matrix + _imagined(matrix, doubt)
    drawn, centre = overall(_draw(shapes)), overall(Outcomes.of(shapes))
    # The share of a class of n is drawn with only (n - 1) / (n + 1) of its variance.
    n = np.maximum(matrix.sum(axis=1), SMALLEST_CLASS)
    stretch = np.sqrt(np.sum(1 / (n - 1)) / np.sum(1 / (n + 1)))
    for name in drawn.keys() - {"mcc"}:
        mean = drawn[name].mean()
        # Noise lowers F1: in the draws against the sample, and as much in the sample against the truth.
        unbiased = mean + 2 * (centre[name] - mean)
        drawn[name] = np.clip(unbiased + stretch * (drawn[name] - mean), 0, 1)
    return drawn


def _draw(shapes: Array) -> Outcomes:
    generator = np.random.RandomState(0)  # NumPy will never change its numbers
    size = len(shapes)
    if size <= MAX_CLASSES_BY_CELL:
        cells = generator.standard_gamma(shapes[..., None], (size, size, ROUNDS))
        return Outcomes.of(np.moveaxis(cells, -1, 0))  # in this order in memory, sums are fast
    # With many classes, it matters little which error belongs to which pair of them.
    rounds = min(ROUNDS, MAX_NUMBERS // size)
    tp, fp, fn = (generator.standard_gamma(shape, (rounds, size)) for shape in Outcomes.of(shapes))
    return Outcomes(tp, fp * _divided(fn.sum(axis=1), fp.sum(axis=1))[:, None], fn)


def _imagined(matrix: Array, doubt: float) -> Array:
    """Two examples in all, so that they do not swamp many small classes, and most for the rarest."""
    rarity = 1 / np.maximum(np.minimum(matrix.sum(axis=0), matrix.sum(axis=1)), 1)
    errors = np.add.outer(rarity, rarity) * (1 - np.eye(len(matrix)))
    hits = np.diag(rarity) if len(matrix) > 2 else np.eye(len(matrix))
    return np.asarray(2 * doubt * _divided(errors, errors.sum()) + 2 * (1 - doubt) * hits / hits.sum())


def _divided(part: Array, whole: Array) -> Array:
    return np.asarray(np.divide(part, whole, out=np.zeros(np.shape(part)), where=whole > 0))
