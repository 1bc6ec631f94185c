"""Figures to play with. In Jupyter and in print each is a picture; the book's site makes it interactive.

The arguments give a figure its data and the position that its controls start from.
"""

import itertools
import math
from collections.abc import Iterable
from decimal import ROUND_FLOOR, Decimal
from numbers import Real
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from evalkit._checks import Array, as_probabilities, as_whole, require_same_length
from evalkit._classes import numbered, positives_and_scores
from evalkit._pairing import label_columns
from evalkit.curves import roc_curve
from evalkit.metrics import confusion_matrix
from evalkit.plots import _stills
from evalkit.plots._bundle import Data, as_images, picture_sheet, show
from evalkit.plots.learning import as_measurements, as_steps, band
from evalkit.splits import kfold, stratified_kfold
from evalkit.uncertainty import wilson_interval

__all__ = ["classes", "corona", "costs", "fairness", "folds", "learning", "threshold", "uncertainty"]

_PEOPLE = 1000
_NEIGHBOURS = 4  # images on each side of the threshold
_IMAGES_PER_CELL = 56
_MAX_CLASSES = 12  # more do not fit on a phone
_MAX_FOLDS = 20
_STRETCHES = 40  # parts of the file, to show where a fold's rows lie
_SEEDS = 3


def corona(prevalence: float, sensitivity: float, specificity: float) -> None:
    """What a test does to 1,000 people. All three arguments are shares between 0 and 1."""
    prevalences = [per_mille / 1000 for per_mille in (*range(10), *range(10, 200, 10), *range(200, 1001, 50))]
    rates = [per_mille / 1000 for per_mille in (*range(0, 1001, 10), 995, 999)]
    data = {
        "people": _PEOPLE,
        "prevalence": _slider(prevalences, _share(prevalence, "prevalence")),
        "sensitivity": _slider(rates, _share(sensitivity, "sensitivity")),
        "specificity": _slider(rates, _share(specificity, "specificity")),
    }
    show("corona", data, _stills.corona(data))


def threshold(
    y_true: ArrayLike, scores: ArrayLike, images: ArrayLike, *, names: tuple[str, str] = ("keine 5", "5")
) -> None:
    """A threshold across scores between 0 and 1. `names` are those of the labels 0 and 1."""
    is_positive, scores = positives_and_scores(y_true, scores, None)
    scores, images = as_probabilities(scores, "scores"), as_images(images)
    require_same_length(scores=scores, images=images)
    _, tp, fp = _sweep(is_positive, scores)
    stops = np.arange(101) / 100
    order = np.argsort(scores, kind="stable")
    cuts = np.searchsorted(scores[order], stops)  # how many scores lie below each stop
    below = [order[:cut][::-1][:_NEIGHBOURS].tolist() for cut in cuts]
    above = [order[cut:][:_NEIGHBOURS].tolist() for cut in cuts]
    shown = {index for side in below + above for index in side}
    bends = np.diff(fp)[:-1] * np.diff(tp)[1:] != np.diff(tp)[:-1] * np.diff(fp)[1:]
    data = {
        "names": names,
        **_slider(stops.tolist(), 0.5),
        "tp": [int(is_positive[order[cut:]].sum()) for cut in cuts],
        "fp": [int((~is_positive[order[cut:]]).sum()) for cut in cuts],
        "roc": np.column_stack([fp, tp])[np.r_[True, bends, True]].tolist(),
        "below": below,
        "above": above,
        "examples": {index: (scores[index], int(is_positive[index])) for index in sorted(shown)},
        "pictures": picture_sheet(images, shown),
    }
    show("threshold", data, _stills.threshold(data))


def classes(y_true: ArrayLike, y_pred: ArrayLike, images: ArrayLike) -> None:
    """The confusion matrix with the images behind each cell, starting at the most frequent confusion."""
    labels, (actual, predicted) = numbered(*label_columns(y_true=y_true, y_pred=y_pred))
    images = as_images(images)
    require_same_length(y_true=actual, images=images)
    if not 2 <= len(labels) <= _MAX_CLASSES:
        raise ValueError(
            f"Die Abbildung zeigt 2 bis {_MAX_CLASSES} Klassen, die Labels enthalten {len(labels)}."
        )
    matrix = confusion_matrix(actual, predicted)
    every = range(len(labels))
    shown = [
        [
            np.flatnonzero((actual == row) & (predicted == column))[:_IMAGES_PER_CELL].tolist()
            for column in every
        ]
        for row in every
    ]
    confusions = matrix - np.diag(matrix.diagonal())
    data = {
        "labels": [str(label) for label in labels],
        "counts": matrix.tolist(),
        "start": divmod(int(confusions.argmax()), len(labels)),
        "shown": shown,
        "pictures": picture_sheet(images, (index for row in shown for cell in row for index in cell)),
    }
    show("classes", data, _stills.classes(data, images))


def folds(y: ArrayLike, k: int, *, names: tuple[str, str] = ("kein Spam", "Spam")) -> None:
    """Each fold's class mix, with and without shuffling and stratifying. `names` are those of 0 and 1."""
    (labels,) = label_columns(y=y)
    n, k = len(labels), as_whole(k, "Die Zahl der Folds k", minimum=2)
    if set(labels.tolist()) != {0, 1}:
        raise ValueError("y muss genau die Labels 0 und 1 enthalten. Übergeben Sie etwa y == 5.")
    is_positive = labels == 1
    most = min(_MAX_FOLDS, int(is_positive.sum()), int((~is_positive).sum()))
    if k > most:
        raise ValueError(
            f"k = {k} ist zu groß. Die Abbildung zeigt höchstens {_MAX_FOLDS} Folds, "
            "und jede Klasse braucht mindestens k Beispiele."
        )
    stretches = min(n, _STRETCHES)

    def mix(rows: Array) -> Data:
        stretch = rows * stretches // n
        return {
            "positives": np.bincount(stretch[is_positive[rows]], minlength=stretches).tolist(),
            "negatives": np.bincount(stretch[~is_positive[rows]], minlength=stretches).tolist(),
        }

    slider = _slider(range(2, min(10, most) + 1), k)
    orders = [(0, False), *((seed, True) for seed in range(_SEEDS))]
    splitters = {
        "plain": lambda k, seed, shuffle: kfold(n, k, seed, shuffle=shuffle),
        "stratified": lambda k, seed, shuffle: stratified_kfold(labels, k, seed, shuffle=shuffle),
    }
    splits = {
        name: [[[mix(test) for _, test in split(k, *order)] for order in orders] for k in slider["stops"]]
        for name, split in splitters.items()
    }
    data = {"names": names, "k": slider, "seeds": _SEEDS, "everything": mix(np.arange(n)), "splits": splits}
    show("folds", data, _stills.folds(data))


def costs(y_true: ArrayLike, scores: ArrayLike, cost_fp: float, cost_fn: float) -> None:
    """The total cost at every threshold. Of equally cheap thresholds the highest counts as the best."""
    is_positive, scores = positives_and_scores(y_true, scores, None)
    thresholds, tp, fp = _sweep(is_positive, as_probabilities(scores, "scores"))
    prices = [*range(1, 21), 25, *range(30, 101, 10)]
    data = {
        "cost_fp": _slider(prices, _price(cost_fp, "cost_fp")),
        "cost_fn": _slider(prices, _price(cost_fn, "cost_fn")),
        "thresholds": [None, *thresholds[1:].tolist()],  # JSON has no infinity
        "names": _threshold_names(thresholds, tp),
        "fp": fp.tolist(),
        "fn": (tp[-1] - tp).tolist(),
    }
    show("costs", data, _stills.costs(data))


def uncertainty(successes: int, n: int) -> None:
    """Wilson's 95 % interval for successes / n, and for the same share in smaller and larger test sets."""
    wilson_interval(successes, n)  # refuses what is no count
    # Multiples of 8 keep shares such as 87.5 % exact for longer.
    sizes = [8, 10, 16, 20, 24, 32, 40, 50, 64, 80]
    sizes += [
        size * factor for factor in (1, 10) for size in (100, 128, 160, 200, 240, 320, 400, 500, 640, 800)
    ]
    data = {
        "n": _slider([*sizes, 512, 10_000], int(n)),
        "share": _slider([step / 200 for step in range(201)], int(successes) / int(n)),
        "z": NormalDist().inv_cdf(0.975),
    }
    show("uncertainty", data, _stills.uncertainty(data))


def learning(
    sizes: ArrayLike, capacities: ArrayLike, train: ArrayLike, validation: ArrayLike, *, name: str = "Regeln"
) -> None:
    """Error rates over the number of training examples, and over a capacity whose German name is `name`.

    `train` and `validation` have the shape (capacities, sizes, folds).
    """
    sizes, capacities = as_steps(sizes, "sizes").tolist(), as_steps(capacities, "capacities").tolist()
    data = {
        "name": name,
        "size": _slider(sizes, sizes[len(sizes) // 2]),
        "capacity": _slider(capacities, capacities[len(capacities) // 2]),
    }
    for key, values in {"train": train, "validation": validation}.items():
        errors = as_measurements(values, (len(capacities), len(sizes)))
        as_probabilities(errors.ravel(), key)
        data[key] = band(errors).tolist()
    show("learning", data, _stills.learning(data))


def fairness(a: tuple[float, float, float], b: tuple[float, float, float]) -> None:
    """Two groups of 1,000 people, each given as (prevalence, recall, false positive rate).

    Prevalences are whole tenths and rates whole percents, so that no person has to be rounded.
    """
    groups = []
    for name, shares in {"a": a, "b": b}.items():
        if np.shape(shares) != (3,):
            raise ValueError(f"{name} muss drei Anteile enthalten: Prävalenz, Recall und FPR.")
        stops = {"prevalence": range(10, 91, 10), "recall": range(101), "fpr": range(101)}
        groups.append(
            {key: _percent_slider(stops[key], share, key) for key, share in zip(stops, shares, strict=True)}
        )
    data = {"people": _PEOPLE, "groups": groups}
    show("fairness", data, _stills.fairness(data))


def _percent_slider(stops: range, share: object, name: str) -> Data:
    start = round(100 * _share(share, name), 6)
    if start not in stops:
        raise ValueError(
            f"{name} muss ein Vielfaches von {stops.step / 100} zwischen {stops[0] / 100} und "
            f"{stops[-1] / 100} sein, damit die Abbildung ganze Menschen zählt."
        )
    return _slider(stops, int(start))


def _threshold_names(thresholds: Array, tp: Array) -> dict[int, str]:
    """For each threshold that can be the cheapest, a short number that flags the very same examples."""
    names = {0: "über allen Scores"}
    for i in (np.flatnonzero(np.diff(tp)) + 1).tolist():
        exact, next_lower = Decimal(str(thresholds[i])), max(thresholds[i + 1 : i + 2], default=-1)
        cuts = (exact.quantize(Decimal(10) ** -digits, ROUND_FLOOR) for digits in itertools.count(3))
        names[i] = f"{next(cut for cut in cuts if float(cut) > next_lower):f}".replace(".", ",")
    return names


def _slider(stops: Iterable[float], start: float) -> Data:
    return {"stops": sorted({*stops, start}), "start": start}


def _sweep(is_positive: Array, scores: Array) -> tuple[Array, Array, Array]:
    """(thresholds, tp, fp) along the ROC curve."""
    fpr, tpr, thresholds = roc_curve(is_positive, scores)
    tp, fp = np.rint([tpr * is_positive.sum(), fpr * (~is_positive).sum()]).astype(np.int64)
    return thresholds, tp, fp


def _share(value: object, name: str) -> float:
    if isinstance(value, Real) and 0 <= float(value) <= 1:
        return float(value)
    raise ValueError(f"{name} muss zwischen 0 und 1 liegen, nicht bei {value!r}. Für 80 % schreiben Sie 0.8.")


def _price(value: object, name: str) -> float:
    if isinstance(value, Real) and 0 < float(value) < math.inf:
        return float(value)
    raise ValueError(f"{name} muss eine Zahl größer als 0 sein. Übergeben wurde {value!r}.")
