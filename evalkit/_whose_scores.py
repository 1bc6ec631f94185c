"""Tells which class a column of scores belongs to, where the model that gave it is at hand.

`cross_validate` marks the column, and a metric refuses it if its positive class is the other one. The mark
travels with the scores, so it also reaches a metric that the user has wrapped in a function.
"""

from typing import Any

import numpy as np

from evalkit._checks import Array


class ScoresOfClass(np.ndarray[Any, Any]):
    """Scores that know their class. What is computed from them, such as 1 - scores, does not."""

    label: Any = None
    members: Array | None = None  # marks the examples of that class
    other_scores = ""  # the code that gives the scores of the other class

    def refuse_for(self, positives: Array) -> None:
        """Raise if just the other examples are positive. Labels cannot tell: a metric may recode them."""
        if self.members is not None and np.array_equal(positives, ~self.members):
            raise ValueError(
                f"predict liefert die Scores der Klasse {self.label!r}, positiv ist aber die andere. "
                f"Übergeben Sie predict=lambda model, x: {self.other_scores}"
            )


def with_their_class(outputs: Any, model: Any, x_test: Any, y_test: Array, y_train: Array) -> Any:
    """Mark `outputs` if they are the model's scores for one of two classes. Anything else stays as it is."""
    if not isinstance(outputs, np.ndarray) or outputs.dtype.kind != "f" or outputs.ndim != 1:
        return outputs
    for method in ("predict_proba", "decision_function"):
        matches = [np.allclose(outputs, column) for column in _columns(model, method, x_test, len(outputs))]
        if sum(matches) != 1:
            continue
        classes = np.asarray(getattr(model, "classes_", np.unique(y_train))).tolist()
        if len(classes) == 2:
            marked, column = outputs.view(ScoresOfClass), matches.index(True)
            marked.label, marked.members = classes[column], y_test.reshape(-1) == classes[column]
            marked.other_scores = code_for_scores(method, 1 - column)
            return marked
    return outputs


def code_for_scores(method: str, column: int) -> str:
    """How to ask a model for the scores of its first (0) or its second (1) class."""
    if method == "predict_proba":
        return f"model.predict_proba(x)[:, {column}]"
    return f"{'' if column else '-'}model.decision_function(x)"


def _columns(model: Any, method: str, x: Any, n: int) -> list[Array]:
    """The scores of both classes, if the model gives them in scikit-learn's form."""
    if not hasattr(model, method):
        return []
    found = np.asarray(getattr(model, method)(x))
    if method == "predict_proba":
        return list(found.T) if found.shape == (n, 2) else []
    return [-found, found] if found.shape == (n,) else []
