"""Cross-validation: ways to split examples into folds, and the loop over them.

For the same seed, the folds are those of scikit-learn's `KFold` and `StratifiedKFold`.
"""

import inspect
import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evalkit._checks import (
    Array,
    as_labels,
    as_metric,
    as_rows,
    as_whole,
    listing,
    require_same_length,
    require_same_order,
    warn,
)
from evalkit._features import as_features, rows_at
from evalkit._needs_scores import refuse_labels_as_scores, refuse_scores_against_pos_label
from evalkit._whose_scores import with_their_class
from evalkit.metrics import accuracy

Split = tuple[NDArray[np.intp], NDArray[np.intp]]
METRIC_OPTIONS = ("average", "positive", "beta")


@dataclass(frozen=True, eq=False, repr=False)
class Folds:
    """Reads like a list of k pairs (train, test) of ascending indices, but makes each pair on demand."""

    _fold_of_example: NDArray[np.intp]
    _k: int

    def __len__(self) -> int:
        return self._k

    def __getitem__(self, fold: int) -> Split:
        is_test = self._fold_of_example == range(self._k)[operator.index(fold)]
        return np.flatnonzero(~is_test), np.flatnonzero(is_test)

    def __iter__(self) -> Iterator[Split]:
        return (self[fold] for fold in range(self._k))

    def __repr__(self) -> str:
        return f"<{self._k} Paare (train, test) für {len(self._fold_of_example)} Beispiele>"


def kfold(n: int, k: int, seed: int = 0, *, shuffle: bool = True) -> Folds:
    """Splits n examples into k folds, whose sizes differ by at most 1. Each is the test set once."""
    n, k = _sizes(n, k)
    order = _generator(seed).permutation(n) if shuffle else np.arange(n)
    fold_of_example = np.empty(n, dtype=np.intp)
    fold_of_example[order] = np.sort(np.arange(n) % k)
    return Folds(fold_of_example, k)


def stratified_kfold(y: ArrayLike, k: int, seed: int = 0, *, shuffle: bool = True) -> Folds:
    """Like `kfold`, but each fold gets its fair share of every class in y."""
    y = as_labels(y, "y")
    n, k = _sizes(len(y), k)
    classes, first_seen, sizes = np.unique(y, return_index=True, return_counts=True)
    if sizes.max() < k:
        raise ValueError(
            f"Keine Klasse hat genug Beispiele für {k} Folds. Wählen Sie ein kleineres k oder kfold."
        )
    if sizes.min() < k:
        warn(
            f"Klassen mit weniger als {k} Beispielen fehlen in manchen Folds: {listing(classes[sizes < k])}."
        )

    generator = _generator(seed)
    fold_of_example = np.empty(n, dtype=np.intp)
    dealt = 0
    for label in classes[np.argsort(first_seen)]:
        # Deal the class out like cards, going on at the fold where the previous class stopped.
        members = np.flatnonzero(y == label)
        folds = np.sort((dealt + np.arange(len(members))) % k)
        fold_of_example[members] = generator.permutation(folds) if shuffle else folds
        dealt += len(members)
    return Folds(fold_of_example, k)


def leave_one_out(n: int) -> Folds:
    """n folds of one example each."""
    return kfold(n, n, shuffle=False)


def cross_validate(
    make_model: Callable[[], Any],
    x: Any,
    y: ArrayLike,
    folds: Iterable[tuple[ArrayLike, ArrayLike]],
    metric: Callable[[Array, Any], Any] = accuracy,
    *,
    predict: Callable[[Any, Any], Any] | None = None,
    **fit_options: Any,
) -> NDArray[np.float64]:
    """Per fold, trains a fresh model and returns its `metric(y_true, y_pred)` on the held-out examples.

    `make_model()` builds an untrained model with `fit(x, y, **fit_options)` and `predict(x)`.
    `predict(model, x)` replaces the latter, to get scores, say, or labels from a Keras network.
    If `x` is a data frame or a sparse matrix, the model gets its rows as one.
    The options `average`, `positive` and `beta` go to the metric, unless `fit` has one of that name.

    It refuses a reused model, folds that overlap, labels for a metric that needs scores, and the negative
    class's column of `predict_proba` or `decision_function`.
    """
    require_same_order(x=x, y=y)
    x, y = as_features(x), as_rows(y, "y")
    require_same_length(x=range(x.shape[0]), y=y)
    results, model = list[Any](), None
    for train, test in checked_splits(folds, len(y)):
        model = _fresh_model(make_model, previous=model)
        for_fit, for_metric = _sorted_options(fit_options, model)
        measure = as_metric(metric, for_metric, "metric")
        x_train, x_test = rows_at(x, train), rows_at(x, test)
        model.fit(x_train, y[train], **for_fit)
        y_pred = predict(model, x_test) if predict else model.predict(x_test)
        if not predict:
            refuse_labels_as_scores(measure, model, y_pred, y)
        elif not results:  # it costs a second prediction, and the other folds use the same `predict`
            y_pred = with_their_class(y_pred, model, x_test, y[test], y[train])
            refuse_scores_against_pos_label(measure, y[test], y_pred)
        results.append(measure(y[test], y_pred))
    return np.array(results, dtype=np.float64)


def _sizes(n: int, k: int) -> tuple[int, int]:
    n, k = as_whole(n, "Die Zahl der Beispiele n", minimum=2), as_whole(k, "Die Zahl der Folds k", minimum=2)
    if k > n:
        raise ValueError(f"{n} Beispiele reichen nicht für {k} Folds. Wählen Sie k zwischen 2 und {n}.")
    return n, k


def _generator(seed: int) -> np.random.RandomState:
    if as_whole(seed, "seed", minimum=0) >= 2**32:
        raise ValueError("seed ist zu groß. Wählen Sie eine Zahl unter 2**32.")
    return np.random.RandomState(int(seed))  # scikit-learn's generator; NumPy will never change its numbers


def checked_splits(folds: Iterable[tuple[ArrayLike, ArrayLike]], n: int | None = None) -> Iterator[Split]:
    """The pairs (train, test) as indices, of n examples if that number is known."""
    if not isinstance(folds, Iterable):
        raise ValueError(
            "folds muss Paare (train, test) liefern. Übergeben Sie etwa kfold(len(y), 5), "
            "oder für ein Objekt cv aus scikit-learn list(cv.split(x, y))."
        )
    if isinstance(folds, Folds) and n is not None:
        require_same_length(y=range(n), folds=folds._fold_of_example)
    train = None
    for train, test in folds:
        train, test = as_rows(train, "train"), as_rows(test, "test")
        if any(
            part.dtype.kind not in "iu" or part.min() < 0 or part.max() >= (n or np.inf)
            for part in (train, test)
        ):
            raise ValueError("train und test müssen Indizes der Beispiele enthalten, wie kfold sie liefert.")
        if np.isin(test, train).any():
            raise ValueError("train und test überschneiden sich. Testen Sie nur auf ungesehenen Beispielen.")
        yield train, test
    if train is None:
        raise ValueError("folds ist leer oder schon verbraucht. Erzeugen Sie die Folds neu, etwa mit kfold.")


def _fresh_model(make_model: Callable[[], Any], previous: object) -> Any:
    # A Keras model is callable too; a class such as LogisticRegression has `fit` and is fine.
    is_model = hasattr(make_model, "fit") and not isinstance(make_model, type)
    model = make_model() if callable(make_model) and not is_model else previous
    if model is previous:
        raise ValueError(
            "Jeder Fold braucht ein neues, untrainiertes Modell. Übergeben Sie als make_model eine Funktion, "
            "die bei jedem Aufruf eines baut und mit return zurückgibt."
        )
    return model


def _sorted_options(options: dict[str, Any], model: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """Those for the model's `fit`, and those for the metric."""
    for_metric = {
        name: value
        for name, value in options.items()
        if name in METRIC_OPTIONS and name not in inspect.signature(model.fit).parameters
    }
    return {name: value for name, value in options.items() if name not in for_metric}, for_metric
