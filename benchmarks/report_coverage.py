"""How often `evalkit.report`'s intervals hold the true value, and how wide they are.

`python benchmarks/report_coverage.py [SAMPLES]` draws test sets from models whose true metrics are known.
"""

import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy import stats
from sklearn import metrics

import evalkit
from evalkit._checks import Array

GOAL = 0.93
SAMPLES = 4000
NAMES = ("accuracy", "recall", "precision", "specificity", "f1", "mcc", "roc_auc", "average_precision")


@dataclass(frozen=True)
class TwoClasses:
    """Negatives score N(0, 1) and positives N(shift, spread²), but for a share that looks like negatives."""

    name: str
    shift: float
    threshold: float
    spread: float = 1.0
    hidden: float = 0.0

    def draw(self, y: Array, generator: np.random.Generator) -> tuple[Array, Array]:
        scores = generator.normal(size=len(y))
        stands_out = (y == 1) & (generator.random(len(y)) >= self.hidden)
        scores = np.where(stands_out, self.shift + self.spread * scores, scores)
        return (scores >= self.threshold).astype(int), scores

    def truth(self, shares: Array) -> dict[str, float]:
        def rates(threshold: Any) -> tuple[Any, Any]:
            fpr = stats.norm.sf(threshold)
            return fpr, self.hidden * fpr + (1 - self.hidden) * stats.norm.sf(
                threshold, self.shift, self.spread
            )

        fpr, tpr = rates(self.threshold)
        cells = np.array([1 - fpr, fpr, 1 - tpr, tpr]) * np.repeat(shares, 2)
        values = of_labels(np.array([0, 0, 1, 1]), np.array([0, 1, 0, 1]), cells, "binary")
        fpr, tpr = rates(np.linspace(25, -15, 400_000))
        precision = shares[1] * tpr / (shares[1] * tpr + shares[0] * fpr)
        ranked = {"roc_auc": np.trapezoid(tpr, fpr), "average_precision": np.trapezoid(precision, tpr)}
        return values | {"specificity": cells[0] / shares[0]} | ranked


@dataclass(frozen=True)
class SeveralClasses:
    """Each class scores N(0, 1), the true one `shift` more. The highest score wins."""

    name: str
    shift: float
    classes: int

    def draw(self, y: Array, generator: np.random.Generator) -> tuple[Array, Array]:
        scores = generator.normal(size=(len(y), self.classes))
        scores[np.arange(len(y)), y] += self.shift
        return scores.argmax(axis=1), scores

    def truth(self, shares: Array) -> dict[str, float]:
        x = np.linspace(-10, 20, 30_001)
        hit = np.trapezoid(stats.norm.pdf(x, self.shift) * stats.norm.cdf(x) ** (self.classes - 1), x)
        cells = shares[:, None] * np.where(np.eye(self.classes), hit, (1 - hit) / (self.classes - 1))
        actual, predicted = np.indices(cells.shape).reshape(2, -1)
        values = of_labels(actual, predicted, cells.reshape(-1), "macro")
        each = [TwoClasses("", self.shift, 0).truth(np.array([1 - share, share])) for share in shares]
        ranked = {name: float(np.mean([one[name] for one in each])) for name in NAMES[-2:]}
        return values | {"specificity": 1 - (1 - hit) / (self.classes - 1)} | ranked


@dataclass(frozen=True)
class Setting:
    model: TwoClasses | SeveralClasses
    sizes: tuple[int, ...]
    stratified: bool  # or else the classes have these sizes only on average

    def reports(self, samples: int) -> Iterator[Any]:
        generator, labels = (
            np.random.default_rng(list(repr(self).encode())),
            np.repeat(np.arange(len(self.sizes)), self.sizes),
        )
        while samples:
            y = labels if self.stratified else generator.choice(labels, len(labels))
            if len(np.unique(y)) == len(self.sizes):
                y_pred, scores = self.model.draw(y, generator)
                yield evalkit.report(y, y_pred, scores=scores)
                samples -= 1

    def coverage_and_width(self, samples: int) -> tuple[Array, Array]:
        """One entry per name in NAMES."""
        truth = self.model.truth(np.array(self.sizes) / sum(self.sizes))
        true = np.array([truth[name] for name in NAMES])
        ends = np.array([[report[name][1:] for name in NAMES] for report in self.reports(samples)])
        low, high = ends[..., 0], ends[..., 1]
        return np.mean((low <= true) & (true <= high), axis=0), np.mean(high - low, axis=0)


def of_labels(actual: Array, predicted: Array, weights: Array, average: str) -> dict[str, float]:
    """The true values come from scikit-learn, so that they share no mistake with the report."""
    peers: dict[str, Callable[..., float]] = {
        "accuracy": metrics.accuracy_score,
        "recall": partial(metrics.recall_score, average=average),
        "precision": partial(metrics.precision_score, average=average),
        "f1": partial(metrics.f1_score, average=average),
        "mcc": metrics.matthews_corrcoef,
    }
    return {name: peer(actual, predicted, sample_weight=weights) for name, peer in peers.items()}


MODELS = [
    TwoClasses("guessing", 0, 1.5),
    TwoClasses("weak", 0.8, 1),
    TwoClasses("fair", 1.5, 1),
    TwoClasses("fair, flags few", 1.5, 2.3),
    TwoClasses("good", 2.2, 1.4),
    TwoClasses("very good", 3, 1.4),
    TwoClasses("nearly perfect", 4.5, 2.6),
    TwoClasses("positives spread wide", 2, 1.5, spread=2),
    TwoClasses("positives close together", 2, 1.6, spread=0.5),
    TwoClasses("a fifth looks negative", 4, 2, hidden=0.2),
]
WITH_A_GOAL = [Setting(model, (190, 10), stratified) for stratified in (True, False) for model in MODELS]
OTHERS = [
    *(Setting(MODELS[i], sizes, False) for sizes in [(95, 5), (950, 50), (500, 500)] for i in (2, 5, 9)),
    *(
        Setting(SeveralClasses(name, shift, len(sizes)), sizes, False)
        for sizes in [(150, 40, 10), (20,) * 10, (20,) * 30, (10,) * 100]
        for name, shift in [("fair", 1.5), ("very good", 3.5)]
    ),
]


def main(samples: int = SAMPLES) -> int:
    print(f"Coverage in % and mean width, of {samples} test sets where the goal applies, else a quarter")
    print(f"{'':44}" + "".join(f"{name[:11]:>12}" for name in NAMES))
    settings, missed = WITH_A_GOAL + OTHERS, False
    with ProcessPoolExecutor() as pool:
        rounds = [samples] * len(WITH_A_GOAL) + [samples // 4] * len(OTHERS)
        results = pool.map(Setting.coverage_and_width, settings, rounds)
        for setting, (coverage, width) in zip(settings, results, strict=True):
            sizes = f"{'' if setting.stratified else '~'}{min(setting.sizes)} of {sum(setting.sizes)}"
            classes = f"{len(setting.sizes)} classes, " if len(setting.sizes) > 2 else ""
            cells = "".join(f"{100 * c:7.1f} {w:4.2f}" for c, w in zip(coverage, width, strict=True))
            misses = setting in WITH_A_GOAL and coverage.min() < GOAL
            print(
                f"{sizes:14}{classes + setting.model.name:30}{cells}{'  MISSED' if misses else ''}",
                flush=True,
            )
            missed |= misses
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
