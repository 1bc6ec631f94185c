"""`evalkit.report` on a million rows, against the same numbers without intervals from scikit-learn."""

import sys
import timeit
from functools import partial

import numpy as np
from sklearn import metrics

import evalkit
from evalkit._checks import Array

N = 1_000_000
GOAL = 1


def ours(
    y_true: Array, y_pred: Array, scores: Array, groups: Array | None, positive: int | str | None
) -> None:
    str(evalkit.report(y_true, y_pred, scores=scores, groups=groups, positive=positive))


def theirs(
    y_true: Array, y_pred: Array, scores: Array, groups: Array | None, positive: int | str | None
) -> None:
    parts = [] if groups is None else [groups == group for group in np.unique(groups)]
    for rows in [np.ones(N, dtype=bool), *parts]:
        metrics.classification_report(y_true[rows], y_pred[rows])
        truth = y_true[rows] == positive if scores.ndim == 1 else np.eye(scores.shape[1])[y_true[rows]]
        metrics.roc_auc_score(truth, scores[rows])
        metrics.average_precision_score(truth, scores[rows])


def main() -> int:
    generator = np.random.default_rng(0)
    y, digits = generator.integers(2, size=N), generator.integers(10, size=N)
    scores, table = generator.normal(y), generator.normal(2 * np.eye(10)[digits])
    flags, names = (scores >= 0.5).astype(int), np.array(["gut", "Spam"])
    cases: dict[str, tuple[Array, Array, Array, Array | None, int | str | None]] = {
        "2 classes": (y, flags, scores, None, 1),
        "2 classes, as text": (names[y], names[flags], scores, None, "Spam"),
        "2 classes, 20 groups": (y, flags, scores, generator.integers(20, size=N), 1),
        "10 classes": (digits, table.argmax(axis=1), table, None, None),
    }
    print(f"{'':24}{'evalkit':>9}{'scikit-learn':>14}{'ratio':>8}{'goal':>6}")
    missed = False
    for name, case in cases.items():
        rounds = [
            [timeit.timeit(partial(side, *case), number=1) for side in (ours, theirs)] for _ in range(2)
        ]
        mine, peer = np.min(rounds, axis=0)
        misses = peer / mine < GOAL
        print(
            f"{name:24}{mine:7.2f} s{peer:12.2f} s{peer / mine:7.1f}x{GOAL:5}x{'  MISSED' if misses else ''}"
        )
        missed |= misses
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
