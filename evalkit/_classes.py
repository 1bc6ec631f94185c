"""Finds the classes in label vectors, numbers them, and settles which one is the positive."""

import re
import unicodedata
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evalkit._checks import (
    NUMBER_TYPES,
    Array,
    Label,
    as_labels,
    as_numbers,
    as_rows,
    is_text,
    listing,
    require_same_kind,
    require_same_length,
    require_same_order,
    warn,
)
from evalkit._whose_scores import ScoresOfClass

MAX_TABLE_SIZE = 1_000_000
SELF_EVIDENT = ({0, 1}, {-1, 1})  # of these labels, 1 is the positive one


def numbered(*vectors: Array) -> tuple[Array, list[NDArray[np.int64]]]:
    """The classes in ascending order, and each vector with its labels replaced by their class's position."""
    if all(vector.dtype == np.int64 for vector in vectors):
        low = min(int(vector.min()) for vector in vectors)
        size = max(int(vector.max()) for vector in vectors) - low + 1
        if size <= MAX_TABLE_SIZE:
            shifted = [vector - low if low else vector for vector in vectors]
            occurs = _ticked_off(shifted, size)
            classes = np.flatnonzero(occurs) + low
            if occurs.all():
                return classes, shifted
            position = np.cumsum(occurs) - 1
            return classes, [position[vector] for vector in shifted]
    classes = np.unique(np.concatenate(vectors))
    return classes, [np.searchsorted(classes, vector) for vector in vectors]


def chosen_classes(labels: ArrayLike, y_true: Array) -> Array:
    """The `labels` argument of a confusion matrix, checked."""
    chosen = as_labels(labels, "labels")
    require_same_kind(labels=chosen, y_true=y_true)
    if len(np.unique(chosen)) < len(chosen):
        raise ValueError("labels nennt eine Klasse mehrfach. Führen Sie jede Klasse nur einmal auf.")
    if not np.isin(y_true, chosen).any():
        raise ValueError(
            f"Keine Klasse aus labels kommt in y_true vor. Wählen Sie aus {listing(np.unique(y_true))}."
        )
    return chosen


def occurring(sizes: Array) -> NDArray[np.bool_]:
    """Marks the classes that have examples in y_true."""
    if not sizes.all():
        warn("y_pred enthält Klassen, die in y_true fehlen. Sie haben keinen Recall und zählen nicht mit.")
    return sizes > 0


def column_per_class(scores: ArrayLike, table: Array, classes: Array) -> Array:
    """The table of `scores`, in the classes' order if its columns bear their names."""
    if table.shape[1] != len(classes):
        raise ValueError(
            f"scores hat {table.shape[1]} Spalten, y_true aber {len(classes)} "
            f"Klasse{'n' if len(classes) > 1 else ''} ({listing(classes)}). Übergeben Sie eine Spalte pro "
            "Klasse, aufsteigend geordnet, und aus jeder Klasse mindestens ein Beispiel."
        )
    titles, names = [*map(str, getattr(scores, "columns", ()))], [*map(str, classes.tolist())]
    if {*titles} == {*names}:
        return table[:, [*map(titles.index, names)]]
    if titles != [*map(str, range(len(titles)))]:  # pandas' own numbers name no class
        for title, name in zip(titles, names, strict=True):
            if (named := _class_named_by(title, names)) not in (None, name):
                raise ValueError(
                    f"Die Spalte {title!r} von scores steht nicht an der Stelle der Klasse {named!r}. "
                    f"Benennen Sie jede Spalte genau wie ihre Klasse ({listing(classes)}), "
                    "etwa mit scores.rename(columns=...)."
                )
    return table


def settled_positive(classes: Array, positive: Label | None, hint: str = "") -> Label:
    """The positive class: the one that the user named, or else 1 if the labels leave no doubt."""
    if positive is None and any(set(classes.tolist()) <= labels for labels in SELF_EVIDENT):
        return 1
    if not isinstance(positive, str if is_text(classes) else NUMBER_TYPES):
        raise ValueError(
            f"Die Labels sind {'Texte' if is_text(classes) else 'Zahlen'} ({listing(classes)}). "
            f"{_how_to_name(classes, positive)}{hint}"
        )
    assert positive is not None
    return positive


def is_positive(
    classes: Array, positive: Label | None, if_many: str = "", *, of_scores: bool = False
) -> NDArray[np.bool_]:
    """Marks the positive one of two classes. A lone class may be the negative one."""
    if len(classes) > 2:
        raise ValueError(
            f"Es gibt {len(classes)} Klassen ({listing(classes)}), erwartet sind zwei. {if_many}"
            "Für eine Klasse c gegen den Rest vergleichen Sie die Labels zuerst mit ihr: "
            f"np.asarray(y_true) == {code_for_class(classes, positive)}."
        )
    hint = "Ein Mittel wählen Sie mit average=..." if if_many else ""
    if of_scores:
        hint = (
            "Die Scores müssen zu dieser Klasse gehören. Aus predict_proba gehört die Spalte [:, 0] zu "
            f"{listing(classes[:1])} und [:, 1] zu {listing(classes[-1:])}."
        )
    positive = settled_positive(classes, positive, f" {hint}" if hint and len(classes) == 2 else "")
    marks = np.array([label == positive for label in classes.tolist()])
    is_fraction = not is_text(classes) and not float(positive).is_integer()  # a threshold, most likely
    is_misspelt = len(str(positive)) > 1 and _spelt_like(classes, positive) is not None
    if is_fraction or (not marks.any() and (len(classes) == 2 or is_misspelt)):
        raise ValueError(
            f"Die positive Klasse {positive!r} kommt unter den Labels ({listing(classes)}) nicht vor. "
            f"{_how_to_name(classes, positive)}"
        )
    return marks


def code_for_class(classes: Array, positive: Label | None) -> str:
    """The class that the user means, as code for a message, or a placeholder if that is unknown."""
    meant = _spelt_like(classes, positive)
    return "c" if meant is None else repr(meant)


def spelling(label: object) -> str:
    """What remains of a label without its letter case, and without blanks and punctuation at its ends."""
    return unicodedata.normalize("NFKC", str(label)).casefold().strip().strip(".!\"'")


def positives_and_scores(
    y_true: ArrayLike, scores: ArrayLike, positive: Label | None
) -> tuple[NDArray[np.bool_], Array]:
    """Per example, whether it is an actual positive, and its score."""
    labels, rows = as_labels(y_true, "y_true"), as_rows(scores, "scores")
    require_same_length(y_true=labels, scores=rows)
    require_same_order(y_true=y_true, scores=scores)
    classes, (actual,) = numbered(labels)
    marks = is_positive(classes, positive, of_scores=True)
    require_scores_of_the_positive(scores, classes, marks, actual)
    advice = "Wählen Sie die Spalte der positiven Klasse."
    if rows.shape[1:] == (2,) and len(classes) == 2:
        column = column_per_class(scores, np.array([[0, 1]]), classes)[0, marks.argmax()]
        advice = f"Zur positiven Klasse {listing(classes[marks])} gehört np.asarray(scores)[:, {column}]."
    return marks[actual], as_numbers(rows, "scores", advice)


def require_scores_of_the_positive(scores: ArrayLike, classes: Array, marks: Array, actual: Array) -> None:
    """Refuses a single column that is known to be the negative class's, by its origin or by its name."""
    if isinstance(scores, ScoresOfClass):
        scores.refuse_for(marks[actual])
    titles = list(getattr(scores, "columns", [getattr(scores, "name", None)]))
    if is_text(classes) and len(titles) == 1 and titles[0] in classes[~marks].tolist():
        raise ValueError(
            f"Die Spalte der Scores heißt {titles[0]!r}, wie die negative Klasse. "
            "Übergeben Sie die Spalte der positiven Klasse."
        )


def _how_to_name(classes: Array, positive: Label | None) -> str:
    """Advice on `positive`. It guesses no class, since the wrong one would give plausible numbers."""
    if (meant := _spelt_like(classes, positive)) is not None:
        return f"Meinen Sie positive={meant!r}?"
    labels = classes.tolist() if is_text(classes) else classes[::-1].tolist()
    choices = " oder ".join(f"positive={label!r}" for label in labels)
    if len(labels) == 1:
        choices += " oder das Label der anderen Klasse"
    return f"Nennen Sie die Klasse, nach der Sie suchen: {choices}."


def _spelt_like(classes: Array, positive: Label | None) -> Any:
    """The one class that is `positive` but for its spelling. Merely similar words may be opposites."""
    twins = [label for label in classes.tolist() if spelling(label) == spelling(positive)]
    return twins[0] if positive is not None and len(twins) == 1 else None


def _class_named_by(title: str, names: list[str]) -> str | None:
    """The class that a title such as "p_spam" speaks of. Of "spam" and "kein spam", the longer counts."""

    def words(text: str) -> str:
        return " " + " ".join(re.findall(r"-?[^\W_]+", text.casefold())) + " "

    return max((name for name in names if words(name) in words(title)), key=len, default=None)


def _ticked_off(vectors: list[Array], size: int) -> NDArray[np.bool_]:
    """Which of the numbers below `size` occur. A table finds that many times faster than sorting."""
    occurs = np.zeros(size, dtype=bool)
    for step in (101, 1):  # mostly, a sample already holds them all
        for vector in vectors:
            occurs[vector[::step]] = True
        if occurs.all():
            break
    return occurs
