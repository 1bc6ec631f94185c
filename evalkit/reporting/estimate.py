"""A measured value with its 95 % confidence interval."""

from math import nan
from statistics import NormalDist
from typing import NamedTuple

TAIL = 0.025  # of the 95 % interval, on either side
Z = NormalDist().inv_cdf(1 - TAIL)


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


# 0/0 counts as 0, as everywhere in evalkit, and the interval rules nothing out.
UNDEFINED = Estimate(0.0, 0.0, 1.0)
UNDEFINED_MCC = Estimate(0.0, -1.0, 1.0)


def is_defined(estimate: Estimate) -> bool:
    return estimate not in (UNDEFINED, UNDEFINED_MCC)


def or_nan(estimate: Estimate) -> Estimate:
    """For a table, in which the 0 of 0/0 would pass for a measured value."""
    return estimate if is_defined(estimate) else Estimate(nan, nan, nan)
