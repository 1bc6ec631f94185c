"""What happens at every threshold: ROC and precision-recall curves, and the numbers that sum them up.

An example counts as predicted positive when `score >= threshold`.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evalkit._checks import Array, Label, as_numbers, refuse_labels_and_scores, require_same_length, warn
from evalkit._classes import positives_and_scores

Curve = tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.float64]]


def roc_curve(y_true: ArrayLike, scores: ArrayLike, positive: Label | None = None) -> Curve:
    """(fpr, tpr, thresholds): (0, 0) at threshold inf, then one point per distinct score, descending."""
    tp, fp, thresholds = _sweep(y_true, scores, positive)
    positives, negatives = tp[0], fp[0]  # the lowest threshold flags everything
    if positives == 0 or negatives == 0:
        raise ValueError(
            "y_true enthält nur eine Klasse, eine ROC-Kurve braucht aber positive und negative Beispiele. "
            "Nehmen Sie mehr Beispiele oder teilen Sie die Daten mit stratified_kfold auf."
        )
    fpr, tpr = fp / negatives, tp / positives
    return np.append(0.0, fpr[::-1]), np.append(0.0, tpr[::-1]), np.append(np.inf, thresholds[::-1])


def auc(x: ArrayLike, y: ArrayLike) -> float:
    """The area under the straight lines that join the points (x, y). x must only rise or only fall."""
    x, y = as_numbers(x, "x"), as_numbers(y, "y").astype(np.float64)
    require_same_length(x=x, y=y)
    refuse_labels_and_scores(x, y)
    if len(x) < 2:
        raise ValueError("Ein einzelner Punkt hat keine Fläche. Übergeben Sie mindestens zwei Punkte.")
    widths = np.diff(x.astype(np.float64))
    if widths.min() < 0 < widths.max():
        raise ValueError(
            "x steigt und fällt. Sortieren Sie die Punkte nach x, "
            "oder verwenden Sie für Labels und Scores roc_auc(y_true, scores)."
        )
    mean_heights = (y[:-1] + y[1:]) / 2
    return float(np.sum(np.abs(widths) * mean_heights))


def roc_auc(y_true: ArrayLike, scores: ArrayLike, positive: Label | None = None) -> float:
    """The area under the ROC curve: the chance that a positive outranks a negative, ties counting half."""
    fpr, tpr, _ = roc_curve(y_true, scores, positive)
    return auc(fpr, tpr)


def pr_curve(y_true: ArrayLike, scores: ArrayLike, positive: Label | None = None) -> Curve:
    """(precision, recall, thresholds): one point per distinct score, ascending.

    As in scikit-learn, a last point with precision 1 and recall 0 follows. It has no threshold.
    """
    tp, fp, thresholds = _sweep(y_true, scores, positive)
    positives = tp[0]
    if positives == 0:
        warn(
            "Der Recall ist nicht definiert: Kein Beispiel ist tatsächlich positiv. "
            "Wie scikit-learn setzt evalkit ihn in der Kurve auf 1; die Average Precision ist dann 0."
        )
    precision = tp / (tp + fp)
    recall = tp / positives if positives else np.ones(len(tp))
    return np.append(precision, 1.0), np.append(recall, 0.0), thresholds


def average_precision(y_true: ArrayLike, scores: ArrayLike, positive: Label | None = None) -> float:
    """The precision at each threshold, weighted by the recall that this threshold adds."""
    precision, recall, _ = pr_curve(y_true, scores, positive)
    added_recall = recall[:-1] - recall[1:]
    return float(np.sum(added_recall * precision[:-1]))


def _sweep(
    y_true: ArrayLike, scores: ArrayLike, positive: Label | None
) -> tuple[Array, Array, NDArray[np.float64]]:
    """(tp, fp, thresholds), with every distinct score as a threshold, ascending."""
    is_positive, scores = positives_and_scores(y_true, scores, positive)
    thresholds, occurrences = np.unique(scores, return_counts=True)
    flagged = np.cumsum(occurrences[::-1])[::-1]
    positive_scores = np.sort(scores[is_positive])
    missed = np.searchsorted(positive_scores, thresholds)  # how many lie below each threshold
    tp = len(positive_scores) - missed
    return tp, flagged - tp, thresholds.astype(np.float64)
