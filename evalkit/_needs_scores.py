"""Keeps `cross_validate` from giving a metric labels, or another class's scores, for the scores it needs."""

import inspect
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from evalkit._checks import Array, as_labels, listing
from evalkit._classes import is_positive
from evalkit._whose_scores import ScoresOfClass, code_for_scores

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
    metric, options = _unwrapped(metric)
    has_scores = hasattr(model, "predict_proba") or hasattr(model, "decision_function")
    if not _needs_scores(metric) or (np.asarray(outputs).dtype.kind == "f" and not has_scores):
        return
    fault = "Diese Kennzahl braucht Scores, predict liefert aber Labels."
    if not has_scores:
        raise ValueError(f"{fault} Übergeben Sie als predict eine Funktion (model, x), die Scores liefert.")
    method = "predict_proba" if hasattr(model, "predict_proba") else "decision_function"
    classes = np.unique(as_labels(y, "y"))
    if len(classes) != 2:
        raise ValueError(f"{fault} Übergeben Sie predict=lambda model, x: model.{method}(x)")
    positive = options.get("positive", options.get("pos_label"))
    is_ours = getattr(metric, "__module__", "").startswith("evalkit.")
    column = int(is_positive(classes, positive).argmax()) if is_ours or positive is not None else 1
    raise ValueError(
        f"{fault} Die Scores der Klasse {listing(classes[[column]])} erhalten Sie mit "
        f"predict=lambda model, x: {code_for_scores(method, column)}"
    )


def refuse_scores_against_pos_label(metric: Any, y_test: Array, outputs: Any) -> None:
    """Does for scikit-learn's metrics what ours do themselves: refuses the negative class's scores."""
    _, options = _unwrapped(metric)
    if isinstance(outputs, ScoresOfClass) and options.get("pos_label") is not None:
        outputs.refuse_for(y_test.reshape(-1) == options["pos_label"])


def _unwrapped(metric: Any) -> tuple[Any, dict[str, Any]]:
    """The function inside `partial`, and the options that it is given."""
    options: dict[str, Any] = {}
    while isinstance(metric, partial):
        metric, options = metric.func, metric.keywords | options
    return metric, options


def _needs_scores(metric: Any) -> bool:
    """By its name, by a name that it calls, as a lambda around it does, or by its second parameter."""
    names = {getattr(metric, "__name__", ""), *getattr(getattr(metric, "__code__", None), "co_names", ())}
    with suppress(ValueError):  # a built-in function may not tell its arguments
        if PARAMETERS.intersection(list(inspect.signature(metric).parameters)[1:2]):
            return True
    return bool(METRICS & names)
