"""How far a result could be off, only because the test set is a random sample."""

import math
import warnings
from collections.abc import Callable
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from evalkit._checks import (
    as_level,
    as_metric,
    as_rows,
    as_whole,
    require_same_length,
    require_same_order,
    warn,
)
from evalkit._features import rows_at
from evalkit._pairing import paired_labels


def wilson_interval(successes: int, n: int, level: float = 0.95) -> tuple[float, float]:
    """Wilson's confidence interval (low, high) for the share successes / n."""
    successes = as_whole(successes, "Die Zahl der Erfolge successes", minimum=0)
    n = as_whole(n, "Die Zahl der Versuche n", minimum=1)
    if successes > n:
        raise ValueError(f"successes ({successes}) ist größer als n ({n}). Übergeben Sie zuerst die Erfolge.")
    z = -NormalDist().inv_cdf((1 - as_level(level)) / 2)
    centre = (successes + z**2 / 2) / (n + z**2)
    margin = z * math.sqrt(successes * (n - successes) / n + z**2 / 4) / (n + z**2)
    # At the two ends, rounding would leave a hair's breadth.
    return centre - margin if successes > 0 else 0.0, centre + margin if successes < n else 1.0


def bootstrap_interval(
    metric: Callable[..., float],
    y_true: ArrayLike,
    y_pred: ArrayLike,
    level: float = 0.95,
    *,
    rounds: int = 2000,
    seed: int = 0,
    **options: Any,
) -> tuple[float, float]:
    """The middle `level` of the values that `metric(y_true, y_pred)` takes on resampled test sets.

    Each round draws n of the n examples, with replacement. `y_pred` may hold scores, for `roc_auc`, say.
    Further `options` go to the metric, such as `average="macro"`, `positive="Spam"` or `beta=2`.
    """
    metric = as_metric(metric, options, "Das erste Argument")
    truth, said = as_rows(y_true, "y_true"), as_rows(y_pred, "y_pred")
    require_same_length(y_true=truth, y_pred=said)
    require_same_order(y_true=y_true, y_pred=y_pred)
    # A table keeps its columns' names, which say whose scores they hold.
    outputs = y_pred if len(getattr(y_pred, "columns", ())) > 1 else said
    level, rounds = as_level(level), as_whole(rounds, "Die Zahl der Runden rounds", minimum=2)
    generator = np.random.default_rng(as_whole(seed, "seed", minimum=0))
    metric(truth, outputs)  # bad input shall fail with the metric's own message

    draws = (generator.integers(len(truth), size=len(truth)) for _ in range(rounds))
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            values = [metric(truth[draw], rows_at(outputs, draw)) for draw in draws]
        except ValueError as error:
            raise ValueError(
                f"Für den Bootstrap sind es zu wenige Beispiele. In einer Runde galt: {error}"
            ) from error
    if caught:
        warn(f"Das Intervall ist unzuverlässig. In mindestens einer Runde galt: {caught[0].message}")
    if np.ndim(values) != 1 or not np.isfinite(values).all():
        raise ValueError(
            "metric muss in jeder Runde genau eine endliche Zahl liefern. Prüfen Sie den Fall 0/0."
        )
    low, high = np.quantile(values, [(1 - level) / 2, (1 + level) / 2])
    return float(low), float(high)


def mcnemar(y_true: ArrayLike, pred_a: ArrayLike, pred_b: ArrayLike) -> float:
    """The exact two-sided p-value for the hypothesis that two models are right equally often.

    Only examples that just one model gets right count. Under the hypothesis, each is a fair coin toss.
    """
    _, (actual, a, b) = paired_labels(y_true=y_true, pred_a=pred_a, pred_b=pred_b)
    only_a = int(np.sum((a == actual) & (b != actual)))
    only_b = int(np.sum((b == actual) & (a != actual)))
    if abs(only_a - only_b) <= 1:  # no split could be more even
        return 1.0
    return 2 * _chance_of_at_most(min(only_a, only_b), tosses=only_a + only_b)


def _chance_of_at_most(heads: int, tosses: int) -> float:
    # In logarithms, because the binomial coefficients soon outgrow a float.
    log_factorial = [math.lgamma(i + 1) for i in range(tosses + 1)]
    log_ways = (
        log_factorial[tosses] - log_factorial[i] - log_factorial[tosses - i] for i in range(heads + 1)
    )
    return math.fsum(math.exp(ways - tosses * math.log(2)) for ways in log_ways)
