"""Keeps `cross_validate` from giving a model's labels to a metric that needs its scores."""

import inspect
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from evalkit._checks import Array, as_labels, listing
from evalkit._classes import is_positive

# Ours and scikit-learn's.
METRICS = {"roc_auc", "average_precision", "brier_score", "log_loss", "roc_curve", "pr_curve"} | {
    "roc_auc_score",
    "average_precision_score",
    "brier_score_loss",
    "precision_recall_curve",
}
PARAMETERS = {"scores", "y_score", "y_proba", "y_prob", "pred_decision"}


def refuse_labels_as_scores(metric: Any, model: Any, outputs: Any, y: Array) -> None:
    """Raises if `outputs` are labels and `metric` needs scores, and names the `predict` that gives those."""
    options: dict[str, Any] = {}
    while isinstance(metric, partial):
        metric, options = metric.func, metric.keywords | options
    has_scores = hasattr(model, "predict_proba") or hasattr(model, "decision_function")
    if not _needs_scores(metric) or (np.asarray(outputs).dtype.kind == "f" and not has_scores):
        return
    fault = "Diese Kennzahl braucht Scores, predict liefert aber Labels."
    if not has_scores:
        raise ValueError(f"{fault} Übergeben Sie als predict eine Funktion (model, x), die Scores liefert.")
    method = "predict_proba" if hasattr(model, "predict_proba") else "decision_function"
    call, classes = f"model.{method}(x)", np.unique(as_labels(y, "y"))
    if len(classes) != 2:
        raise ValueError(f"{fault} Übergeben Sie predict=lambda model, x: {call}")
    positive = options.get("positive", options.get("pos_label"))
    is_ours = getattr(metric, "__module__", "").startswith("evalkit.")
    column = int(is_positive(classes, positive).argmax()) if is_ours or positive is not None else 1
    call = f"{call}[:, {column}]" if method == "predict_proba" else f"{'' if column else '-'}{call}"
    raise ValueError(
        f"{fault} Die Scores der Klasse {listing(classes[[column]])} erhalten Sie mit "
        f"predict=lambda model, x: {call}"
    )


def _needs_scores(metric: Any) -> bool:
    """By its name, by a name that it calls, as a lambda around it does, or by its second parameter."""
    names = {getattr(metric, "__name__", ""), *getattr(getattr(metric, "__code__", None), "co_names", ())}
    with suppress(ValueError):  # a built-in function may not tell its arguments
        if PARAMETERS.intersection(list(inspect.signature(metric).parameters)[1:2]):
            return True
    return bool(METRICS & names)
