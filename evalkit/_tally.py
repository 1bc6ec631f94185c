"""From labels to counts. The input is checked here, so that a metric is left with its formula."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from evalkit._checks import Array, Label, listing, warn
from evalkit._classes import chosen_classes, is_positive, numbered
from evalkit._pairing import label_columns, paired_labels

Average = Literal["macro", "weighted", "micro"]
MAX_MATRIX_CLASSES = 10_000  # a matrix of 800 MB


@dataclass(frozen=True)
class Tally:
    """The four outcomes of each class against the rest. Each array has one entry per class."""

    classes: Array
    tp: Array
    fp: Array
    tn: Array
    fn: Array
    average: Average | None = None

    def ratio(self, part: Array, whole: Array, undefined: str) -> float:
        """part / whole, averaged over the classes. 0/0 counts as 0, and `undefined` says why it arose."""
        if self.average == "micro":
            return ratio(part.sum(), whole.sum(), undefined)
        if not whole.all():
            classes = self.classes[whole == 0]
            _warn_undefined(f"{undefined} (Klasse{'n' if len(classes) > 1 else ''} {listing(classes)})")
        shares = np.divide(part, whole, out=np.zeros(len(whole)), where=whole > 0)
        return float(np.average(shares, weights=self.tp + self.fn if self.average == "weighted" else None))


def ratio(part: float, whole: float, undefined: str) -> float:
    """part / whole. 0/0 counts as 0, and `undefined` says why it arose."""
    if whole == 0:
        _warn_undefined(undefined)
        return 0.0
    return float(part / whole)


def tally(
    y_true: ArrayLike, y_pred: ArrayLike, positive: Label | None, average: Average | None = None
) -> Tally:
    """The counts of all classes, or without `average` those of the positive one."""
    if average not in (None, *get_args(Average)):
        raise ValueError(
            f"average={average!r} gibt es nicht. Wählen Sie 'macro', 'weighted' oder 'micro', "
            "oder lassen Sie average bei zwei Klassen weg."
        )
    classes, totals = _totals(y_true, y_pred)
    n = totals[1].sum()
    if average is None:
        hint = "Precision, Recall und F1 mitteln Sie mit average='macro', 'weighted' oder 'micro'. "
        # The sum has one term, or none if the positive class never occurs.
        totals = totals[:, is_positive(classes, positive, if_many=hint)].sum(axis=1, keepdims=True)
        classes = np.array([1 if positive is None else positive])
    elif positive not in (None, 1):
        warn(f"positive={positive!r} bleibt ohne Wirkung: Mit average wird über alle Klassen gemittelt.")

    tp, actual, predicted = totals
    fp, fn = predicted - tp, actual - tp
    return Tally(classes, tp, fp, n - tp - fp - fn, fn, average)


def class_totals(y_true: ArrayLike, y_pred: ArrayLike) -> tuple[Array, Array, Array]:
    """Per class: how often it was predicted rightly, how often it occurs, and how often it was predicted."""
    right, actual, predicted = _totals(y_true, y_pred)[1].astype(np.float64)  # products outgrow an int64
    return right, actual, predicted


def matrix_positions(
    y_true: ArrayLike, y_pred: ArrayLike, labels: ArrayLike | None = None
) -> tuple[Array, Array, Array]:
    """The classes of a confusion matrix, and each example's row and column in it."""
    if labels is None:
        classes, (rows, columns) = paired_labels(y_true=y_true, y_pred=y_pred)
    else:
        actual, predicted = label_columns(y_true=y_true, y_pred=y_pred)
        classes = chosen_classes(labels, actual)
        if not np.isin(predicted, classes).all():  # no example shall be dropped over a spelling or a coding
            paired_labels(y_true=actual, y_pred=predicted)
        known, (rows, columns, chosen) = numbered(actual, predicted, classes)
        position = np.full(len(known), -1)
        position[chosen] = np.arange(len(chosen))
        rows, columns = position[rows], position[columns]
        kept = (rows >= 0) & (columns >= 0)
        rows, columns = rows[kept], columns[kept]
    if len(classes) > MAX_MATRIX_CLASSES:
        raise ValueError(
            f"Es gibt {len(classes)} Klassen, eine Konfusionsmatrix fasst höchstens {MAX_MATRIX_CLASSES}. "
            "Prüfen Sie, ob Sie wirklich Labels übergeben haben."
        )
    return classes, rows, columns


def count_pairs(rows: Array, columns: Array, size: int) -> Array:
    """A square matrix that says how often each pair (row, column) occurs."""
    if size == 2:  # all are 0 or 1, so adding up is counting
        both, row, column = rows @ columns, rows.sum(), columns.sum()
        return np.array([[len(rows) - row - column + both, column - both], [row - both, both]])
    cells = rows * size + columns  # numbered row by row
    return np.bincount(cells, minlength=size * size).reshape(size, size)


def _totals(y_true: ArrayLike, y_pred: ArrayLike) -> tuple[Array, Array]:
    """The classes, and three rows: the confusion matrix's diagonal, its row sums and its column sums."""
    classes, (actual, predicted) = paired_labels(y_true=y_true, y_pred=y_pred)
    if len(classes) ** 2 > len(actual):  # the matrix would be larger than the data
        parts = actual[actual == predicted], actual, predicted
        return classes, np.array([np.bincount(labels, minlength=len(classes)) for labels in parts])
    matrix = count_pairs(actual, predicted, len(classes))
    return classes, np.array([matrix.diagonal(), matrix.sum(axis=1), matrix.sum(axis=0)])


def _warn_undefined(cause: str) -> None:
    warn(f"{cause}. evalkit setzt für 0/0 den Wert 0 ein.")
