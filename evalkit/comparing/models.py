"""Checks what was passed to `compare`, and makes a sample of each model."""

from dataclasses import replace
from typing import Any

from numpy.typing import ArrayLike

from evalkit._checks import Label, as_labels, require_same_order
from evalkit.comparing.pairs import named_columns, require_two_models
from evalkit.reporting.sample import Sample, read_sample, with_clusters


def read_models(
    y_true: ArrayLike, predictions: object, scores: object, positive: Label | None, clusters: ArrayLike | None
) -> dict[Any, Sample]:
    labels = {} if predictions is None else named_columns(predictions, "predictions")
    numbers = {} if scores is None else named_columns(scores, "scores")
    if labels and (strangers := [name for name in numbers if name not in labels]):
        raise ValueError(
            f"scores nennt das Modell {strangers[0]!r}, predictions aber nicht. Verwenden Sie in beiden "
            "dieselben Namen, und übergeben Sie die Vorhersagen jedes Modells."
        )
    names = list(labels or numbers)
    require_two_models(names)
    as_labels(y_true, "y_true")  # a fault in it is no model's
    samples = {}
    for name in names:
        try:
            samples[name] = read_sample(y_true, labels.get(name), numbers.get(name), positive)
        except ValueError as error:
            raise ValueError(f"Modell {name!r}: {error}") from None
    require_same_order(
        y_true=y_true,
        **{f"predictions[{name!r}]": column for name, column in labels.items()},
        **{f"scores[{name!r}]": column for name, column in numbers.items()},
        clusters=clusters,
    )
    _require_same_classes(samples)
    numbered_clusters = with_clusters(samples[names[0]], clusters).clusters
    return {name: replace(sample, clusters=numbered_clusters) for name, sample in samples.items()}


def _require_same_classes(samples: dict[Any, Sample]) -> None:
    """Or one model's means would run over other classes than another's."""
    (first, one), *others = samples.items()
    for name, other in others:
        if other.labels != one.labels:
            label = min(set(one.labels) ^ set(other.labels), key=lambda label: (label is None, str(label)))
            raise ValueError(
                f"Von den Modellen {first!r} und {name!r} sagt nur eines die Klasse {label!r} vorher, die in "
                "y_true fehlt. Ihre Kennzahlen wären nicht vergleichbar. Stellen Sie eine Klasse c gegen den "
                "Rest: y_true == c, und ebenso die Vorhersagen jedes Modells."
            )
