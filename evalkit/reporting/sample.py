"""Checks what was passed to `report`, and brings it into one form."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from evalkit._checks import (
    Array,
    Label,
    as_labels,
    as_numbers,
    as_rows,
    missing,
    require_same_length,
    warn,
)
from evalkit._classes import column_per_class, is_positive, numbered
from evalkit._tally import matrix_positions

THRESHOLD = 0.5
MAX_CLASSES = 2000
MAX_GROUPS = 1000  # more are measurements or keys, most likely


@dataclass(frozen=True)
class Sample:
    """Test examples. A class is known by its position in `labels`."""

    labels: list[Any]  # None stands for the other of two classes, if it never occurs
    actual: Array
    predicted: Array
    scores: Array | None  # one per example for two classes, else a column per class
    positive: int | None  # None for more than two classes
    predicted_from_scores: bool

    def part(self, rows: Array) -> "Sample":
        """Some of the examples. Of several classes, only those that they have or are given remain."""
        actual, predicted = self.actual[rows], self.predicted[rows]
        scores = None if self.scores is None else self.scores[rows]
        if self.positive is not None:
            return replace(self, actual=actual, predicted=predicted, scores=scores)
        kept, (actual, predicted) = numbered(actual, predicted)
        labels, scores = [self.labels[i] for i in kept], None if scores is None else scores[:, kept]
        return replace(self, labels=labels, actual=actual, predicted=predicted, scores=scores)


def read_sample(
    y_true: ArrayLike, y_pred: ArrayLike | None, scores: ArrayLike | None, positive: Label
) -> Sample:
    if y_pred is None and scores is None:
        raise ValueError(
            "Es fehlt, was das Modell sagt. Übergeben Sie eine Liste oder ein Array als y_pred oder scores."
        )
    truth = as_labels(y_true, "y_true")
    classes, actual, predicted = matrix_positions(truth, truth if y_pred is None else y_pred)
    if len(classes) > MAX_CLASSES:
        raise ValueError(
            f"Es gibt {len(classes)} Klassen, ein Bericht fasst höchstens {MAX_CLASSES}. "
            "Prüfen Sie, ob Sie wirklich Labels übergeben haben."
        )
    numbers = None if scores is None else _read_scores(scores, truth, classes)
    labels = classes.tolist()
    if set(labels) <= {0, 1} and np.asarray(y_true).dtype.kind == "b":
        labels = [bool(label) for label in labels]

    if len(classes) > 2:
        if positive != 1:
            warn(f"positive={positive!r} bleibt ohne Wirkung: Es gibt {len(classes)} Klassen.")
        if numbers is not None and y_pred is None:
            predicted = numbers.argmax(axis=1)
        return Sample(labels, actual, predicted, numbers, None, y_pred is None)

    marks = is_positive(classes, positive)
    if len(classes) == 1:
        labels = [None, *labels] if marks[0] else [*labels, positive]
        actual, predicted = actual + marks[0], predicted + marks[0]
    position = int(marks.argmax()) if len(classes) == 2 else 1
    if numbers is not None and numbers.ndim == 2:
        numbers = numbers[:, position]
    if numbers is not None and y_pred is None:
        predicted = np.where(numbers >= THRESHOLD, position, 1 - position)
    return Sample(labels, actual, predicted, numbers, position, y_pred is None)


def members_of_groups(groups: ArrayLike, sample: Sample) -> dict[Any, Array]:
    """Each group, in ascending order, with the positions of its examples."""
    rows = as_rows(groups, "groups")
    require_same_length(y_true=sample.actual, groups=rows)
    if rows.size > len(rows):
        raise ValueError(
            f"groups hat die Form {rows.shape}. Nennen Sie für jedes Beispiel genau eine Gruppe."
        )
    names = (rows.astype(str) if rows.dtype.kind == "M" else rows).reshape(-1).tolist()
    number_of = {name: number for number, name in enumerate(_distinct_groups(names))}
    numbers = np.array([number_of[name] for name in names])
    members = np.split(np.argsort(numbers, kind="stable"), np.cumsum(np.bincount(numbers))[:-1])
    return dict(zip(number_of, members, strict=True))


def _distinct_groups(names: list[Any]) -> list[Any]:
    """Any kind of name will do that can be sorted, such as the ranges that `pandas.cut` makes."""
    distinct = set(names)
    if any(name is None or type(name).__name__ == "NAType" or name != name for name in distinct):
        raise missing("groups")
    if len(distinct) > MAX_GROUPS:
        raise ValueError(
            f"groups nennt {len(distinct)} Gruppen, ein Bericht fasst höchstens {MAX_GROUPS}. "
            "Fassen Sie sie zusammen, Messwerte etwa mit pandas.cut."
        )
    try:
        return sorted(distinct)
    except TypeError:
        raise ValueError("groups mischt Arten von Werten. Verwenden Sie nur Zahlen oder nur Texte.") from None


def _read_scores(scores: ArrayLike, truth: Array, classes: Array) -> Array:
    rows = as_rows(scores, "scores")
    require_same_length(y_true=truth, scores=rows)
    if rows.ndim == 2 and rows.shape[1] > 1:
        rows = column_per_class(scores, rows, classes)
        return as_numbers(rows.reshape(-1), "scores").reshape(rows.shape)
    if len(classes) > 2:
        raise ValueError(
            f"Es gibt {len(classes)} Klassen, aber nur einen Score pro Beispiel. "
            "Übergeben Sie als scores eine Spalte pro Klasse, etwa die Softmax-Ausgabe."
        )
    return as_numbers(rows, "scores")
