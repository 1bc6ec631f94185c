"""Checks what was passed to `report`, and brings it into one form."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from evalkit._checks import (
    Array,
    Label,
    as_numbers,
    as_rows,
    listing,
    missing,
    require_same_length,
    require_same_order,
)
from evalkit._classes import (
    code_for_class,
    column_per_class,
    is_positive,
    numbered,
    require_scores_of_the_positive,
)
from evalkit._pairing import paired_labels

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
    clusters: Array | None = None  # a number from 0 for each example

    @property
    def flagged(self) -> Array | None:
        """Marks the predicted positives, if there is a positive class."""
        return None if self.positive is None else np.asarray(self.predicted == self.positive)

    def against_the_rest(self, position: int) -> "Sample":
        actual, predicted = ((column == position).astype(int) for column in (self.actual, self.predicted))
        return replace(
            self, labels=[False, True], actual=actual, predicted=predicted, scores=None, positive=1
        )

    def part(self, rows: Array) -> "Sample":
        """Some of the examples. Of several classes, only those that they have or are given remain."""
        actual, predicted = self.actual[rows], self.predicted[rows]
        scores = None if self.scores is None else self.scores[rows]
        clusters = None if self.clusters is None else self.clusters[rows]
        part = replace(self, actual=actual, predicted=predicted, scores=scores, clusters=clusters)
        if self.positive is not None:
            return part
        kept, (actual, predicted) = numbered(actual, predicted)
        labels, scores = [self.labels[i] for i in kept], None if scores is None else scores[:, kept]
        return replace(part, labels=labels, actual=actual, predicted=predicted, scores=scores)


def read_sample(
    y_true: ArrayLike, y_pred: ArrayLike | None, scores: ArrayLike | None, positive: Label | None
) -> Sample:
    if y_pred is None and scores is None:
        raise ValueError(
            "Es fehlt, was das Modell sagt. Übergeben Sie eine Liste oder ein Array als y_pred oder scores."
        )
    classes, (actual, predicted) = paired_labels(y_true=y_true, y_pred=y_true if y_pred is None else y_pred)
    require_same_order(y_true=y_true, y_pred=y_pred, scores=scores)
    if len(classes) > MAX_CLASSES:
        raise ValueError(
            f"Es gibt {len(classes)} Klassen, ein Bericht fasst höchstens {MAX_CLASSES}. "
            "Prüfen Sie, ob Sie wirklich Labels übergeben haben."
        )
    numbers = None if scores is None else _read_scores(scores, actual, classes)
    labels = classes.tolist()
    if set(labels) <= {0, 1} and np.asarray(y_true).dtype.kind == "b":
        labels = [bool(label) for label in labels]

    if len(classes) > 2:
        if positive is not None:
            sought = code_for_class(classes, positive)
            raise ValueError(
                f"positive gilt nur für zwei Klassen, es gibt aber {len(classes)} ({listing(classes)}). "
                "Lassen Sie positive weg, oder stellen Sie eine Klasse c gegen den Rest: "
                f"np.asarray(y_true) == {sought}, np.asarray(y_pred) == {sought}."
            )
        if numbers is not None and y_pred is None:
            predicted = numbers.argmax(axis=1)
        return Sample(labels, actual, predicted, numbers, None, y_pred is None)

    marks = is_positive(classes, positive, of_scores=numbers is not None and numbers.ndim == 1)
    if scores is not None:
        require_scores_of_the_positive(scores, classes, marks, actual)
    if len(classes) == 1:
        labels = [None, *labels] if marks[0] else [*labels, 1 if positive is None else positive]
        actual, predicted = actual + marks[0], predicted + marks[0]
    position = int(marks.argmax()) if len(classes) == 2 else 1
    if numbers is not None and numbers.ndim == 2:
        numbers = numbers[:, position]
    if numbers is not None and y_pred is None:
        predicted = np.where(numbers >= THRESHOLD, position, 1 - position)
    return Sample(labels, actual, predicted, numbers, position, y_pred is None)


def members_of_groups(groups: ArrayLike, sample: Sample) -> dict[Any, Array]:
    """Each group, in ascending order, with the positions of its examples."""
    names, numbers = _numbered_names(groups, "groups", sample)
    if len(names) > MAX_GROUPS:
        raise ValueError(
            f"groups nennt {len(names)} Gruppen, ein Bericht fasst höchstens {MAX_GROUPS}. Fassen Sie sie "
            "zusammen, Messwerte etwa mit pandas.cut. Die Personen hinter den Zeilen gehören in clusters."
        )
    members = np.split(np.argsort(numbers, kind="stable"), np.cumsum(np.bincount(numbers))[:-1])
    return dict(zip(names, members, strict=True))


def with_clusters(sample: Sample, clusters: ArrayLike | None) -> Sample:
    if clusters is None:
        return sample
    names, numbers = _numbered_names(clusters, "clusters", sample)
    if len(names) < 2:
        raise ValueError(
            "clusters nennt nur einen Cluster. Für ein Intervall brauchen Sie Beispiele aus mehreren, "
            "etwa von mehreren Personen."
        )
    return replace(sample, clusters=numbers)


def _numbered_names(values: ArrayLike, argument: str, sample: Sample) -> tuple[list[Any], Array]:
    """The distinct names, ascending, and each example's position among them.

    Any kind of name will do that can be sorted, such as the ranges that `pandas.cut` makes.
    """
    rows = as_rows(values, argument)
    require_same_length(y_true=sample.actual, **{argument: rows})
    if rows.size > len(rows):
        unit = "eine Gruppe" if argument == "groups" else "einen Cluster"
        raise ValueError(f"{argument} hat die Form {rows.shape}. Nennen Sie für jedes Beispiel genau {unit}.")
    names = (rows.astype(str) if rows.dtype.kind == "M" else rows).reshape(-1).tolist()
    if any(name is None or type(name).__name__ == "NAType" or name != name for name in set(names)):
        raise missing(argument)
    try:
        distinct = sorted(set(names))
    except TypeError:
        raise ValueError(
            f"{argument} mischt Arten von Werten. Verwenden Sie nur Zahlen oder nur Texte."
        ) from None
    number_of = {name: number for number, name in enumerate(distinct)}
    return distinct, np.array([number_of[name] for name in names])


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
