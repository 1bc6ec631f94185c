"""Metrics that count decisions. Each compares the true labels with the predicted ones."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evalkit import _undefined as undefined
from evalkit._checks import Label, as_beta
from evalkit._classes import occurring
from evalkit._pairing import paired_labels
from evalkit._tally import Average, class_totals, count_pairs, matrix_positions, ratio, tally


class Counts(NamedTuple):
    tp: int
    fp: int
    tn: int
    fn: int


def confusion_matrix(
    y_true: ArrayLike, y_pred: ArrayLike, labels: ArrayLike | None = None
) -> NDArray[np.int64]:
    """How often each actual class (row) got each prediction (column); binary: [[TN, FP], [FN, TP]].

    The classes ascend, unless `labels` picks and orders them. Examples of other classes are then left out.
    """
    classes, rows, columns = matrix_positions(y_true, y_pred, labels)
    return count_pairs(rows, columns, len(classes))


def counts(y_true: ArrayLike, y_pred: ArrayLike, positive: Label | None = None) -> Counts:
    """The four outcomes of a decision between two classes: (tp, fp, tn, fn)."""
    c = tally(y_true, y_pred, positive)
    return Counts(c.tp.item(), c.fp.item(), c.tn.item(), c.fn.item())


def accuracy(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """Share of all examples that were classified rightly."""
    _, (actual, predicted) = paired_labels(y_true=y_true, y_pred=y_pred)
    return float(np.mean(actual == predicted))


def precision(
    y_true: ArrayLike, y_pred: ArrayLike, positive: Label | None = None, average: Average | None = None
) -> float:
    """Share of the predicted positives that are right: TP / (TP + FP).

    With `average`, each class is the positive one in turn: "macro" takes the plain mean, "weighted" weighs
    by the classes' sizes in `y_true`, and "micro" adds up the counts before dividing.
    """
    c = tally(y_true, y_pred, positive, average)
    return c.ratio(c.tp, c.tp + c.fp, undefined.PRECISION)


def recall(
    y_true: ArrayLike, y_pred: ArrayLike, positive: Label | None = None, average: Average | None = None
) -> float:
    """Share of the actual positives that were found: TP / (TP + FN). For `average`, see `precision`."""
    c = tally(y_true, y_pred, positive, average)
    return c.ratio(c.tp, c.tp + c.fn, undefined.RECALL)


def specificity(y_true: ArrayLike, y_pred: ArrayLike, positive: Label | None = None) -> float:
    """Share of the actual negatives that were left alone: TN / (TN + FP)."""
    c = tally(y_true, y_pred, positive)
    return c.ratio(c.tn, c.tn + c.fp, undefined.SPECIFICITY)


def f1(
    y_true: ArrayLike, y_pred: ArrayLike, positive: Label | None = None, average: Average | None = None
) -> float:
    """Harmonic mean of precision and recall: 2 TP / (2 TP + FP + FN). For `average`, see `precision`."""
    c = tally(y_true, y_pred, positive, average)
    return c.ratio(2 * c.tp, 2 * c.tp + c.fp + c.fn, undefined.F1)


def fbeta(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    beta: float,
    positive: Label | None = None,
    average: Average | None = None,
) -> float:
    """Like F1, but a miss weighs β² times as much as a false alarm: β > 1 favours recall, β < 1 precision."""
    c, beta = tally(y_true, y_pred, positive, average), as_beta(beta)
    return c.ratio((1 + beta**2) * c.tp, (1 + beta**2) * c.tp + c.fp + beta**2 * c.fn, undefined.FBETA)


def balanced_accuracy(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """The mean recall of the classes in `y_true`. For two classes: (recall + specificity) / 2."""
    right, actual, _ = class_totals(y_true, y_pred)
    occurs = occurring(actual)
    return float(np.mean(right[occurs] / actual[occurs]))


def cohen_kappa(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """How much of the way from chance to perfection the accuracy has come: 1 is all of it, 0 is none."""
    right, actual, predicted = class_totals(y_true, y_pred)
    n = actual.sum()
    observed = right.sum() / n
    by_chance = np.sum(actual * predicted) / n**2  # the accuracy of the same predictions, shuffled
    return ratio(observed - by_chance, 1 - by_chance, undefined.KAPPA)


def mcc(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """Matthews' correlation between truth and prediction: 1 is perfect, 0 is no better than chance.

    For two classes this is (TP TN - FP FN) / sqrt((TP + FP) (TP + FN) (TN + FP) (TN + FN)).
    """
    right, actual, predicted = class_totals(y_true, y_pred)
    n = actual.sum()
    covariance = n * right.sum() - np.sum(actual * predicted)
    variances = (n**2 - np.sum(actual**2)) * (n**2 - np.sum(predicted**2))
    return ratio(covariance, np.sqrt(variances), undefined.MCC)
