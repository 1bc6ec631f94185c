"""Reads scores that claim to be probabilities: one per example, or one per example and class."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evalkit._checks import (
    Array,
    Label,
    as_labels,
    as_probabilities,
    as_rows,
    require_same_length,
    require_same_order,
    warn,
)
from evalkit._classes import column_per_class, numbered, positives_and_scores


def outcomes_and_probabilities(
    y_true: ArrayLike, scores: ArrayLike, positive: Label | None
) -> tuple[NDArray[np.bool_], NDArray[np.float64]]:
    outcomes, scores = positives_and_scores(y_true, scores, positive)
    return outcomes, as_probabilities(scores, "scores")


def probability_of_the_truth(y_true: ArrayLike, scores: ArrayLike, positive: Label | None) -> Array:
    """What each example's true class was given. As in scikit-learn, never quite 0, whose log is infinite."""
    rows = as_rows(scores, "scores")
    tiny = float(np.finfo(rows.dtype if rows.dtype.kind == "f" else np.float64).eps)
    if rows.ndim == 2 and rows.shape[1] > 1:
        p = _from_columns(y_true, scores, rows, tolerance=tiny**0.5)
    else:
        outcomes, p = outcomes_and_probabilities(y_true, scores, positive)
        p = np.where(outcomes, p, 1 - p)
    return np.clip(p, tiny, 1 - tiny)


def _from_columns(y_true: ArrayLike, scores: ArrayLike, rows: Array, tolerance: float) -> Array:
    classes, (actual,) = numbered(as_labels(y_true, "y_true"))
    require_same_length(y_true=actual, scores=rows)
    require_same_order(y_true=y_true, scores=scores)
    table = as_probabilities(rows.reshape(-1), "scores").reshape(rows.shape)
    table = column_per_class(scores, table, classes)
    if not np.allclose(table.sum(axis=1), 1, rtol=tolerance):
        warn("Die Zeilen von scores ergeben nicht 1. Übergeben Sie Wahrscheinlichkeiten, etwa aus Softmax.")
    return np.take_along_axis(table, actual[:, None], axis=1)[:, 0]
