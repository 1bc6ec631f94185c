"""Whether scores can be taken at their word, as probabilities."""

import numpy as np
from numpy.typing import ArrayLike

from evalkit._checks import Label
from evalkit._probabilities import outcomes_and_probabilities, probability_of_the_truth


def brier_score(y_true: ArrayLike, scores: ArrayLike, positive: Label | None = None) -> float:
    """Mean squared distance between the probability of the positive class and the outcome, 1 or 0."""
    y, p = outcomes_and_probabilities(y_true, scores, positive)
    return float(np.mean((p - y) ** 2))


def log_loss(y_true: ArrayLike, scores: ArrayLike, positive: Label | None = None) -> float:
    """Mean of -ln(p), where p is the probability that the model gave to an example's true class.

    `scores` holds the probability of the positive class, or one column per class, in ascending order.
    """
    p = probability_of_the_truth(y_true, scores, positive)
    return float(np.mean(-np.log(p)))
