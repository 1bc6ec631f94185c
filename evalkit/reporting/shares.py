"""Intervals for the metrics that come down to "x of n"."""

from functools import lru_cache

import numpy as np

from evalkit._checks import Array
from evalkit.reporting.estimate import UNDEFINED, Estimate
from evalkit.uncertainty import wilson_interval

LEAST_COVERAGE = 0.94
WILSON_SUFFICES = 60  # from so many successes and as many failures, it never covers less


def share(successes: int, n: int, design_effect: float = 1.0) -> Estimate:
    """Wilson's interval, widened just where it would cover a true share in less than 94 % of samples.

    Alone, it covers a recall of 95 % in only 91 % of the samples with ten positives.
    """
    if n == 0:
        return UNDEFINED
    if design_effect > 1:
        return _of_fewer(successes / n, max(1, round(n / design_effect)))
    low, high = wilson_interval(successes, n)
    if successes <= min(WILSON_SUFFICES, n / 2):
        low, high = _widened(successes, n)
    elif n - successes <= WILSON_SUFFICES:
        high, low = (1 - end for end in _widened(n - successes, n))
    return Estimate(successes / n, low, high)


def _of_fewer(value: float, n: int) -> Estimate:
    """The interval as if the share were measured on n examples: between those of the two nearest counts."""
    below, weight = divmod(value * n, 1)
    ends = np.array([share(min(int(below) + step, n), n)[1:] for step in (0, 1)])
    low, high = ends[0] + weight * (ends[1] - ends[0])
    return Estimate(value, float(low), float(high))


def f1_share(tp: int, errors: int, design_effect: float = 1.0) -> Estimate:
    """F1 is 2 J / (1 + J), where J = TP / (TP + FP + FN) is a share. So J's interval carries over."""
    return Estimate(*(2 * j / (1 + j) for j in share(tp, tp + errors, design_effect)))


@lru_cache(maxsize=4096)
def _widened(x: int, n: int) -> tuple[float, float]:
    """Adds each share p under which a count at least as far from n p as x is has a chance above 6 %."""
    low, high = wilson_interval(x, n)
    far_low, far_high = wilson_interval(x, n, level=0.999_999)
    # The chance is smooth but for the jumps, at each of which one more count is as far off as x.
    jumps = np.arange(x, 2 * n * far_high) / (2 * n)
    below = np.union1d(np.linspace(far_low, low, 100), jumps[(far_low < jumps) & (jumps < low)])
    above = np.union1d(np.linspace(high, far_high, 100), jumps[jumps > high])[::-1]
    return _first_plausible(below, x, n) if x else 0.0, _first_plausible(above, x, n)


def _first_plausible(shares: Array, x: int, n: int) -> float:
    """Walks inwards over the shares, and stops just before the first that is plausible, or at the last."""
    p, k = shares[:, None], np.arange(min(n, x + int(2 * n * shares.max())) + 1)
    log_ways = np.append(0, np.cumsum(np.log((n - k[1:] + 1) / k[1:])))
    chances = np.exp(log_ways + k * np.log(p) + (n - k) * np.log1p(-p))
    is_nearer = np.abs(k - n * p) < np.abs(x - n * p) - 1e-9
    is_plausible = np.sum(chances, axis=1, where=is_nearer) < LEAST_COVERAGE
    return float(shares[max(is_plausible.argmax() - 1, 0)] if is_plausible.any() else shares[-1])
