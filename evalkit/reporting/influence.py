"""By how much one example moves a counted metric: the delta method, on the confusion matrix."""

from typing import NamedTuple

import numpy as np

from evalkit._checks import Array
from evalkit.reporting.clusters import balanced_weights
from evalkit.reporting.draws import Outcomes, overall, per_class

STEP = 1e-5  # as a share of the count that is moved


class Slopes(NamedTuple):
    """A metric's value, and its derivatives by each class's TP, FP and FN."""

    value: float
    by: Outcomes

    def influence(self, actual: Array, predicted: Array) -> Array:
        """Per example. The squares add up to the metric's variance."""
        return np.where(actual == predicted, self.by.tp[actual], self.by.fp[predicted] + self.by.fn[actual])


def counted_metrics(c: Outcomes, positive: int | None) -> dict[str, Array]:
    """The report's counted metrics: those of the positive class, or else the macro means."""
    values = {"accuracy": c.tp.sum(axis=-1) / np.sum(c.tp + c.fn, axis=-1)} | overall(c)
    if positive is None:
        return values
    return values | {name: row[..., positive] for name, row in per_class(c).items()}


def slopes(c: Outcomes, positive: int | None) -> dict[str, Slopes]:
    counts, size = np.concatenate(c).astype(np.float64), len(c.tp)
    values = counted_metrics(c, positive)
    derivatives: dict[str, list[Array]] = {name: [] for name in values}
    # Central differences, a few hundred counts at a time. An empty count stays so, since 0/0 would jump.
    for moved in np.array_split(np.arange(3 * size), 1 + size // 100):
        steps = STEP * (moved[:, None] == np.arange(3 * size)) * counts
        tables = np.stack([counts + steps, counts - steps])
        for name, (up, down) in counted_metrics(Outcomes(*np.split(tables, 3, axis=-1)), positive).items():
            derivatives[name].append((up - down) / (2 * STEP * np.where(counts[moved], counts[moved], 1)))
    return {
        name: Slopes(float(value), Outcomes(*np.concatenate(derivatives[name]).reshape(3, size)))
        for name, value in values.items()
    }


def row_weights(name: str, actual: Array, flagged: Array | None, positive: int | None) -> Array:
    """How much say each row has in a metric. `flagged` marks the predicted positives, of two classes."""
    if name == "accuracy":
        return np.ones(len(actual))
    if flagged is None:
        return balanced_weights(actual)
    is_positive = actual == positive
    denominators = {
        "recall": is_positive,
        "precision": flagged,
        "specificity": ~is_positive,
        "f1": is_positive | flagged,
    }
    return denominators[name].astype(float) if name in denominators else balanced_weights(actual)
