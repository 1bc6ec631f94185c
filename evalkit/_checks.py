"""Turns what a user passes into clean arrays and numbers, or says in German what to pass instead."""

import inspect
import warnings
from collections.abc import Callable, Sized
from functools import partial
from itertools import combinations
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Label = int | float | str | np.generic
NUMBER_TYPES = (Real, np.bool_)


def as_labels(values: ArrayLike, name: str) -> Array:
    """A vector of texts or of integers. Booleans and whole floats become integers."""
    refuse_several_labels(values, name)
    labels = _vector(
        values,
        name,
        if_table="Gehört jedes Beispiel zu genau einer Klasse, werden One-Hot-Zeilen und Softmax-Ausgaben "
        "mit np.argmax(..., axis=1) zu Labels 0, 1, 2 usw.",
    )
    if is_text(labels):
        return labels
    if labels.dtype.kind == "f" and (fractional := labels != np.floor(labels)).any():
        raise ValueError(
            f"{name} enthält Kommazahlen wie {labels[fractional][0]!s}, also wohl Wahrscheinlichkeiten "
            "oder Scores. Hier gehören Labels hin: Wenden Sie erst eine Schwelle an, etwa scores >= 0.5, "
            "oder prüfen Sie die Reihenfolge der Argumente."
        )
    if labels.dtype.kind in "uf" and float(np.abs(labels).max()) >= 2**53:
        # Only Python's own integers keep such labels apart for certain.
        return np.array([int(label) for label in np.asarray(values, dtype=object).flat], dtype=object)
    return labels.astype(np.int64, copy=False)


def as_yes_or_no(values: ArrayLike, name: str) -> NDArray[np.bool_]:
    labels = as_labels(values, name)
    if is_text(labels) or not np.isin(labels, (0, 1)).all():
        raise ValueError(
            f"{name} enthält die Labels {listing(np.unique(labels))}, erwartet sind 0 und 1. Vergleichen Sie "
            f"jede Spalte zuerst mit der Klasse c, deren Anteil Sie suchen: np.asarray({name}) == c."
        )
    return labels.astype(bool)


def refuse_several_labels(values: Any, name: str) -> None:
    """Refuses a table that ticks several classes for an example, or none. `argmax` would drop them."""
    is_nested = isinstance(values, list | tuple) and bool(values) and isinstance(values[0], Sized)
    if getattr(values, "ndim", 0) != 2 and not is_nested:
        return
    table = as_rows(values, name)
    is_table = table.ndim == 2 and 1 not in table.shape and table.dtype.kind in "biuf"
    if is_table and np.isin(table, (0, 1)).all() and (table.sum(axis=1) != 1).any():
        raise ValueError(
            f"{name} hat die Form {table.shape} und nennt nicht für jedes Beispiel genau eine Klasse "
            "(Multi-Label). Werten Sie jede Spalte j für sich aus: "
            "np.asarray(y_true)[:, j], np.asarray(y_pred)[:, j]."
        )


def as_numbers(values: ArrayLike, name: str, if_table: str = "Wählen Sie eine Spalte.") -> Array:
    """A vector of finite numbers."""
    numbers = _vector(values, name, if_table)
    if is_text(numbers):
        raise ValueError(
            f"{name} enthält Texte wie {str(numbers[0])!r}. Übergeben Sie Zahlen, "
            "oder prüfen Sie die Reihenfolge der Argumente."
        )
    return numbers


def as_rows(values: ArrayLike, name: str) -> Array:
    """An array of any content with at least one row, to be indexed by position."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(
            f"Die Einträge von {name} sind verschieden lang. Geben Sie jedem Beispiel gleich viele Werte."
        ) from None
    if array.ndim == 0:
        raise ValueError(
            f"{name} hat den Typ {type(values).__name__}. "
            "Übergeben Sie eine Liste oder ein Array mit einem Eintrag pro Beispiel."
        )
    if array.size == 0:
        raise ValueError(f"{name} ist leer. Übergeben Sie mindestens ein Beispiel.")
    if np.ma.isMaskedArray(values) and np.ma.is_masked(values):
        raise missing(name)
    if array.dtype.kind == "U" and not isinstance(values, np.ndarray):
        return np.asarray(values, dtype=object)  # NumPy has turned any 1 or NaN among the texts into text
    return array


def as_whole(value: object, name: str, minimum: int) -> int:
    """A Python integer, which cannot overflow, of at least `minimum`."""
    if isinstance(value, Real) and float(value).is_integer() and float(value) >= minimum:
        return int(value) if isinstance(value, Integral) else int(float(value))
    given = f"ein Wert vom Typ {type(value).__name__}" if np.ndim(value) else repr(value)  # type: ignore[arg-type]
    raise ValueError(f"{name} muss eine ganze Zahl ab {minimum} sein. Übergeben wurde {given}.")


def as_level(level: object) -> float:
    if isinstance(level, Real) and 0 < float(level) < 1:
        return float(level)
    raise ValueError(f"level muss zwischen 0 und 1 liegen, nicht bei {level!r}. Für 95 % schreiben Sie 0.95.")


def as_beta(beta: object) -> float:
    if isinstance(beta, Real) and 0 <= float(beta) < np.inf:
        return min(float(beta), 1e100)  # gives the recall all the same, and can be squared
    raise ValueError(f"beta muss eine endliche Zahl ab 0 sein, nicht {beta!r}. Üblich sind 0.5, 1 und 2.")


def as_metric(metric: object, options: dict[str, Any], name: str) -> Callable[[Any, Any], Any]:
    """A function of (y_true, y_pred) alone, with the options filled in."""
    if not callable(metric):
        raise ValueError(f"{name} muss eine Funktion sein, etwa evalkit.recall ohne Klammern.")
    try:
        inspect.signature(metric).bind("y_true", "y_pred", **options)
    except TypeError:
        title, given = getattr(metric, "__name__", "metric"), ", ".join(["y_true", "y_pred", *options])
        wanted = ", ".join(inspect.signature(metric).parameters)
        raise ValueError(
            f"{title} kennt die Argumente ({wanted}) und lässt sich nicht mit ({given}) aufrufen. "
            "Übergeben Sie notfalls eine eigene Funktion, etwa lambda y, p: evalkit.fbeta(y, p, beta=2)."
        ) from None
    except ValueError:
        pass  # a built-in function may not tell its arguments
    return partial(metric, **options)


def as_probabilities(values: ArrayLike, name: str) -> NDArray[np.float64]:
    numbers = as_numbers(values, name).astype(np.float64)
    if numbers.min() < 0 or numbers.max() > 1:
        raise ValueError(
            f"{name} reicht von {numbers.min():g} bis {numbers.max():g}. Übergeben Sie Wahrscheinlichkeiten "
            "zwischen 0 und 1, etwa die Ausgabe der Sigmoid-Funktion."
        )
    return numbers


def as_language(language: object) -> str:
    if language not in ("de", "en"):
        raise ValueError(f"language={language!r} gibt es nicht. Wählen Sie 'de' oder 'en'.")
    return str(language)


def refuse_labels_and_scores(x: Array, y: Array) -> None:
    """Refuses sorted labels with their scores where the points of a curve belong."""
    if x.dtype.kind != "f" and len(x) > 3 and np.isin(x, (0, 1)).all() and (y[[0, -1]] % 1).all():
        raise ValueError(
            "x enthält wohl Labels und y Scores. auc erwartet die Punkte einer Kurve. "
            "Verwenden Sie für Labels und Scores roc_auc(y_true, scores)."
        )


def require_same_length(**named: Sized) -> None:
    if len({len(values) for values in named.values()}) > 1:
        lengths = ", ".join(f"{name} hat die Länge {len(values)}" for name, values in named.items())
        raise ValueError(
            f"Die Längen sind verschieden: {lengths}. Übergeben Sie überall dieselben Beispiele."
        )


def require_same_order(**named: Any) -> None:
    """Refuses pandas columns that would pair up differently by index than by position."""
    indexes = {name: values.index for name, values in named.items() if hasattr(values, "iloc")}
    for (first, one), (second, other) in combinations(indexes.items(), 2):
        if one.equals(other) or len(one) != len(other):
            continue
        is_shared = one.isin(other)
        # A fresh index 0, 1, 2, ... says nothing about the rows, unless the other is a shuffle of it.
        is_fresh = any(index.tolist() == list(range(len(index))) for index in (one, other))
        if is_shared.all() or (is_shared.any() and not is_fresh):
            raise ValueError(
                f"{first} und {second} haben einen verschieden geordneten Index. Nennt der Index das "
                f"Beispiel, ordnen Sie beide gleich: {second}.reindex({first}.index). Stehen die Beispiele "
                f"schon in derselben Reihenfolge, übergeben Sie {second}.to_numpy()."
            )


def require_same_kind(**named: Array) -> None:
    texts = [name for name, labels in named.items() if is_text(labels)]
    numbers = [name for name, labels in named.items() if not is_text(labels)]
    if texts and numbers:
        raise ValueError(
            f"{texts[0]} enthält Texte, {numbers[0]} aber Zahlen. Verwenden Sie dieselbe Art von Labels."
        )


def is_text(labels: Array) -> bool:
    return labels.dtype.kind == "U"


def listing(labels: Array) -> str:
    """The first few labels, for a message."""
    return ", ".join(map(repr, labels[:10].tolist())) + (", …" if len(labels) > 10 else "")


def warn(message: str) -> None:
    """Warn, pointing at the user's line rather than into evalkit."""
    frame, level = inspect.currentframe(), 1
    while frame and str(frame.f_globals.get("__package__")).partition(".")[0] == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, UserWarning, stacklevel=level)


def _vector(values: ArrayLike, name: str, if_table: str) -> Array:
    """One text or one finite number per example. Keras's (n, 1) column counts as (n,)."""
    array = as_rows(values, name)
    if array.shape[1:] not in ((), (1,)):
        raise ValueError(f"{name} hat die Form {array.shape}, erwartet ist ein Wert pro Beispiel. {if_table}")
    array = array.reshape(-1)
    if array.dtype.kind in "OT":
        array = _unboxed(array.tolist(), name)
    if array.dtype.kind not in "biufU":
        raise ValueError(
            f"{name} enthält Werte vom Typ {array.dtype}. Wandeln Sie sie in Zahlen oder Texte um."
        )
    if array.dtype.kind == "f" and not np.isfinite(array).all():
        if np.isnan(array).any():
            raise missing(name)
        raise ValueError(f"{name} enthält unendliche Werte (inf). Entfernen oder ersetzen Sie sie.")
    return array


def _unboxed(items: list[Any], name: str) -> Array:
    """Python objects, as lists and pandas hold them, as an array of texts or of numbers."""
    types = set(map(type, items))
    if all(issubclass(kind, str) for kind in types):
        return np.array(items, dtype=str)
    if all(issubclass(kind, NUMBER_TYPES) for kind in types):
        numbers = np.array(items)
        return numbers.astype(np.float64) if numbers.dtype == object else numbers
    names = sorted(kind.__name__ for kind in types)
    if {"NoneType", "NAType"} & set(names) or any(isinstance(item, Real) and item != item for item in items):
        raise missing(name)
    raise ValueError(
        f"{name} enthält Werte vom Typ {' und '.join(names)}. Verwenden Sie nur Zahlen oder nur Texte."
    )


def missing(name: str) -> ValueError:
    return ValueError(
        f"{name} enthält fehlende Werte (NaN oder None). Ergänzen Sie sie oder entfernen Sie diese Beispiele."
    )
