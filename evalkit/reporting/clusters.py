"""How much less the rows tell if several come from one cluster, such as a patient.

A metric's design effect (Kish 1965) is its variance with clusters over its variance with independent rows.
Its interval is then that of so many times fewer rows, as in Korn and Graubard (1998).
"""

import numpy as np

from evalkit._checks import Array
from evalkit.reporting.estimate import Z
from evalkit.reporting.student_t import t_quantile

# Chosen by simulation, for narrow intervals that still pass benchmarks/compare_coverage.py.
DOUBT = 0.6  # the worst case weighs as much as so many of the clusters that the measured effect rests on


def design_effect(clusters: Array | None, influence: Array, weights: Array) -> float:
    """By how many times to divide the counts.

    `influence` says by how much each row moves the metric, and `weights` by how much it could. The result
    lies between 1 and the worst case.
    """
    if clusters is None or not weights.any():
        return 1.0
    worst = worst_design_effect(clusters, weights)
    leverage = np.bincount(clusters, weights**2) / np.sum(weights**2)
    df = _effective_count(leverage) - 1
    independent = np.sum(influence**2)
    if df < 1 or independent < 1e-12 * np.sum(weights**2):  # no spread to learn from
        return worst
    # A cluster pulls the metric towards itself, and so hides some of its distance (Bell and McCaffrey 2002).
    measured = np.sum(np.bincount(clusters, influence) ** 2 / (1 - leverage)) / independent
    # A few clusters with errors cannot show that the errors of the others do not come in heaps.
    evidence = _effective_count(np.bincount(clusters, influence**2))
    blended = (evidence * measured + DOUBT * worst) / (evidence + DOUBT)
    return float(np.clip(blended * (t_quantile(round(df, 1)) / Z) ** 2, 1, worst))


def worst_design_effect(clusters: Array | None, weights: Array) -> float:
    """That of clusters whose rows are copies of each other."""
    return (
        1.0 if clusters is None else float(np.sum(np.bincount(clusters, weights) ** 2) / np.sum(weights**2))
    )


def balanced_weights(actual: Array) -> Array:
    """The rows' weights in a metric for which every class counts alike."""
    return np.asarray(1 / np.bincount(actual)[actual])


def _effective_count(parts: Array) -> float:
    """How many equal parts would be spread as evenly as these (Satterthwaite 1946)."""
    return float(parts.sum() ** 2 / np.sum(parts**2))
