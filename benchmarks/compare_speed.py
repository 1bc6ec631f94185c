"""`evalkit.compare` on three models and 100,000 rows, against SciPy's bootstrap around scikit-learn."""

import sys
import time
from itertools import combinations

import numpy as np
from scipy import stats
from sklearn import metrics

import evalkit
from evalkit._checks import Array

N = 100_000
ROUNDS = 50  # far too few for an interval; the usual 1,000 or more would take so many times longer
GOAL = 10


def differences(y: Array, *models: Array) -> Array:
    values = []
    for scores in models:
        flagged = scores >= 0.5
        precision, recall, f1, _ = metrics.precision_recall_fscore_support(y, flagged)
        counted = [metrics.accuracy_score(y, flagged), metrics.matthews_corrcoef(y, flagged)]
        ranked = [metrics.roc_auc_score(y, scores), metrics.average_precision_score(y, scores)]
        values.append(np.array([*counted, precision[1], *recall, f1[1], *ranked]))
    return np.concatenate([a - b for a, b in combinations(values, 2)])


def main() -> int:
    generator = np.random.default_rng(0)
    y = generator.integers(2, size=N)
    scores = {f"model {shift}": generator.normal(shift * y) for shift in (1.0, 1.1, 1.2)}
    start = time.process_time()
    stats.bootstrap((y, *scores.values()), differences, paired=True, n_resamples=ROUNDS, method="percentile")
    peer, missed = time.process_time() - start, False
    print(f"SciPy, {ROUNDS} rounds: {peer:.2f} s")
    for name, clusters in [("independent rows", None), ("10,000 clusters", np.arange(N) // 10)]:
        start = time.process_time()
        str(evalkit.compare(y, scores=scores, clusters=clusters))
        mine = time.process_time() - start
        misses = peer / mine < GOAL
        print(
            f"evalkit, {name}: {mine:.2f} s, {peer / mine:.0f}x, goal {GOAL}x{'  MISSED' if misses else ''}"
        )
        missed |= misses
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
