"""Refuses two columns of labels that name their classes differently."""

import numpy as np
from numpy.typing import ArrayLike

from evalkit._checks import (
    Array,
    as_labels,
    is_text,
    listing,
    refuse_several_labels,
    require_same_kind,
    require_same_length,
    require_same_order,
)
from evalkit._classes import numbered, spelling

SURE_SIGN = 5  # so many examples of one class under one strange name are no accident


def label_columns(**named: ArrayLike) -> list[Array]:
    """Label vectors for the same examples: equally long, equally ordered, and all texts or all numbers."""
    for name, values in named.items():
        refuse_several_labels(values, name)
    vectors = {name: as_labels(values, name) for name, values in named.items()}
    require_same_length(**vectors)
    require_same_order(**named)
    _refuse_yes_or_no_beside_texts(vectors, named)
    require_same_kind(**vectors)
    return list(vectors.values())


def paired_labels(**named: ArrayLike) -> tuple[Array, list[Array]]:
    """The classes, and each column as positions among them. The first column holds the true labels."""
    classes, columns = numbered(*label_columns(**named))
    occurs = [_occurring(column, len(classes)) for column in columns]
    if not np.all(occurs):
        _require_same_spelling(classes, np.all(occurs, axis=0))
        truth, *others = named
        for name, column in zip(others, columns[1:], strict=True):
            _require_same_coding(classes, columns[0], column, truth, name)
            _require_fitting_booleans(classes[occurs[0]], named[name], truth, name)
    return classes, columns


def _refuse_yes_or_no_beside_texts(vectors: dict[str, Array], given: dict[str, ArrayLike]) -> None:
    """Such a column comes from a threshold, most likely. Only the user knows which class it flags."""
    texts = [name for name, labels in vectors.items() if is_text(labels)]
    if not texts:
        return
    for name, labels in vectors.items():
        if is_text(labels) or not np.isin(labels, (0, 1)).all():
            continue
        is_boolean = np.asarray(given[name]).dtype.kind == "b"
        kind, yes = ("Wahrheitswerte", "True") if is_boolean else ("die Zahlen 0 und 1", "1")
        classes = np.unique(vectors[texts[0]]).tolist()
        advice = (
            f"Vergleichen Sie die Texte mit der Klasse c, für die {yes} steht: np.asarray({texts[0]}) == c."
        )
        if len(classes) == 2:
            advice = " ".join(
                f"Steht {yes} für {one!r}, übergeben Sie np.where({name}, {one!r}, {other!r})."
                for one, other in (classes, classes[::-1])
            )
        raise ValueError(
            f"{texts[0]} enthält Texte, {name} aber {kind}. Verwenden Sie dieselbe Art von Labels. {advice}"
        )


def _occurring(column: Array, size: int) -> Array:
    if np.bincount(column[::101], minlength=size).all():  # mostly, a sample already holds every class
        return np.ones(size, dtype=bool)
    return np.bincount(column, minlength=size) > 0


def _require_same_spelling(classes: Array, is_everywhere: Array) -> None:
    """Near twins pass as two classes if every column has both, or if they are letters such as o and O."""
    if not is_text(classes):
        return
    seen: dict[str, int] = {}
    for position, label in enumerate(classes.tolist()):
        twin = seen.setdefault(spelling(label), position)
        are_letters = len(label) == len(classes[twin]) == 1
        if twin != position and not are_letters and not is_everywhere[[twin, position]].all():
            first, second = classes[[twin, position]].tolist()
            raise ValueError(
                f"Die Labels {first!r} und {second!r} unterscheiden sich nur in der Schreibweise. "
                "Schreiben Sie jede Klasse in allen Spalten gleich, etwa mit "
                f"pd.Series(labels).replace({{{first!r}: {second!r}}}). "
                "Sind es wirklich zwei Klassen, benennen Sie eine davon um."
            )


def _require_same_coding(classes: Array, actual: Array, predicted: Array, truth: str, name: str) -> None:
    if _is_recoded(classes, actual, predicted):
        raise _other_coding(classes[np.unique(actual)], listing(classes[np.unique(predicted)]), truth, name)


def _require_fitting_booleans(true_classes: Array, values: ArrayLike, truth: str, name: str) -> None:
    """True is the label 1 only beside 0. Beside 2, it may as well stand for that."""
    if not is_text(true_classes) and true_classes.max() > 1 and np.asarray(values).dtype.kind == "b":
        raise _other_coding(true_classes, "False, True", truth, name)


def _is_recoded(classes: Array, actual: Array, predicted: Array) -> bool:
    """Whether a class that only the predictions have looks like another name for a true class."""
    true, said = np.unique(actual), np.unique(predicted)
    strange = np.setdiff1d(said, true)
    if len(true) < 2 or len(strange) == 0 or np.isin(true, said).all():
        return False
    if set(classes.tolist()) == {-1, 0, 1} and len(true) == 2 and len(said) == 2:
        return True
    if len(actual) < 4:  # too few to tell, as in a tiny fold
        return False
    if len(strange) == len(said) or (len(true) == 2 and len(said) == 2):
        return True
    is_comparable = len(true) == len(said) and not is_text(classes)
    if is_comparable and set((classes[said] - classes[true]).tolist()) in ({1}, {-1}):
        return True
    enough = max(2, min(SURE_SIGN, len(actual) / 10))
    sizes = np.bincount(actual, minlength=len(classes))
    for label in strange[np.bincount(predicted)[strange] >= enough]:
        behind = np.bincount(actual[predicted == label], minlength=len(classes))
        if behind.max() >= enough and behind.max() > max(behind.sum(), sizes[behind.argmax()]) / 2:
            return True
    return False


def _other_coding(true_classes: Array, said: str, truth: str, name: str) -> ValueError:
    return ValueError(
        f"{truth} ({listing(true_classes)}) und {name} ({said}) kodieren ihre Klassen verschieden. "
        f"Übersetzen Sie {name} in die Labels von {truth}. Für Spaltennummern aus argmax und für "
        "scores >= 0.5, wenn der Score zum größeren Label gehört, leistet das "
        "np.unique(y_true)[np.asarray(y_pred, dtype=int)]. Sind es wirklich andere Klassen, werten Sie jede "
        "Klasse c für sich aus: y_true == c, y_pred == c."
    )
