"""How often the intervals of `compare`, `clusters=`, `compare_folds` and `corrected_share` hold the truth.

    python benchmarks/compare_coverage.py [SAMPLES] [PART]

PART is one of pairs, clusters, folds and shares. Beside each coverage stands the interval's mean width, as a
multiple of the range that holds 95 % of the estimates: 1 is what someone could do who knew their spread.
"""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from report_coverage import GOAL, NAMES, of_labels
from sklearn import metrics

import evalkit
from evalkit._checks import Array

SAMPLES = 1000
POPULATION = 600_000  # rows on which scikit-learn finds the true values
Row = tuple[str, Array, Array]  # a name, the true values, and (value, low, high) for each sample and value


@dataclass(frozen=True)
class World:
    """Two models give each class a normal score, and the true class `shifts` more."""

    name: str
    shifts: tuple[float, float]
    alike: float  # the correlation of the two models' noise
    shares: tuple[float, ...] = (0.9, 0.1)
    hidden: float = 0.0  # the share of the last class that the second model takes for any other
    clusters: int = 200
    rows: int = 1  # per cluster
    inside: float = 0.0  # the correlation of the noise inside a cluster
    uneven: bool = False  # the clusters' sizes follow a geometric distribution
    one_class_each: bool = False

    def draw(self, generator: np.random.Generator) -> tuple[Array, dict[str, Array], Array]:
        """The labels, each model's scores, and the clusters."""
        sizes = generator.geometric(1 / self.rows, self.clusters) if self.uneven else self.rows
        cluster, k = np.repeat(np.arange(self.clusters), sizes), len(self.shares)
        y = generator.choice(k, len(cluster), p=self.shares)
        y = y[cluster] if self.one_class_each else y

        def noise() -> Array:
            shared, own = generator.normal(size=(self.clusters, k)), generator.normal(size=(len(y), k))
            return np.asarray(np.sqrt(self.inside) * shared[cluster] + np.sqrt(1 - self.inside) * own)

        common, scores = noise(), {}
        is_hidden = (y == k - 1) & (generator.random(self.clusters) < self.hidden)[cluster]
        for name, shift in zip("ab", [self.shifts[0], self.shifts[1] * ~is_hidden], strict=True):
            table = np.sqrt(self.alike) * common + np.sqrt(1 - self.alike) * noise()
            table[np.arange(len(y)), y] += shift
            scores[name] = table if k > 2 else 1 / (1 + np.exp(0.6 * self.shifts[0] - table[:, 1]))
        return y, scores, cluster

    def truth(self) -> Array:
        """A row for each model, a column for each of NAMES."""
        large = replace(self, clusters=POPULATION // min(self.rows, 3))
        y, scores, _ = large.draw(np.random.default_rng(0))
        return np.array([true_values(y, column) for column in scores.values()])

    def samples(self, count: int) -> Iterator[tuple[Array, dict[str, Array], Array | None]]:
        generator = np.random.default_rng(list(repr(self).encode()))
        while count:
            y, scores, cluster = self.draw(generator)
            if len(np.unique(y)) == len(self.shares):
                yield y, scores, cluster if self.rows > 1 else None
                count -= 1


def true_values(y: Array, scores: Array) -> list[float]:
    is_binary = scores.ndim == 1
    matrix = metrics.confusion_matrix(y, scores >= 0.5 if is_binary else scores.argmax(axis=1))
    actual, predicted = np.indices(matrix.shape).reshape(2, -1)
    values = of_labels(actual, predicted, matrix.reshape(-1), "binary" if is_binary else "macro")
    specificity = 1 - (matrix.sum(axis=0) - matrix.diagonal()) / (len(y) - matrix.sum(axis=1))
    values["specificity"] = specificity[1] if is_binary else specificity.mean()
    ticks = y if is_binary else np.eye(len(matrix))[y]
    values["roc_auc"] = metrics.roc_auc_score(ticks, scores)
    values["average_precision"] = metrics.average_precision_score(ticks, scores)
    return [values[name] for name in NAMES]


PAIRS = [
    World("fair, equal", (1.5, 1.5), 0.5),
    World("fair and weak", (1.8, 0.8), 0.5),
    World("near twins", (1.8, 1.6), 0.95),
    World("very good and good", (3.2, 2.4), 0.7),
    World("nearly perfect and fair", (4.5, 1.8), 0.3),
    World("one misses a tenth", (3.5, 3.5), 0.8, hidden=0.1),
    World("20 of 1,000", (2.5, 2), 0.6, (0.98, 0.02), clusters=1000),
    World("20 of 40", (2, 1.4), 0.6, (0.5, 0.5), clusters=40),
    World("300 of 1,000", (2, 1.7), 0.7, (0.7, 0.3), clusters=1000),
    World("classes of 140, 40 and 20", (2.2, 1.6), 0.6, (0.7, 0.2, 0.1)),
    World("10 classes of 20", (2.8, 2.2), 0.6, (0.1,) * 10),
]
PEOPLE = World("", (2, 1.5), 0.6, (0.6, 0.4), clusters=30, rows=10)
CLUSTERED = [
    replace(PEOPLE, name="independent after all"),
    replace(PEOPLE, name="correlation 0.3", inside=0.3),
    replace(PEOPLE, name="correlation 0.9", inside=0.9),
    replace(PEOPLE, name="one class each", inside=0.6, one_class_each=True),
    replace(PEOPLE, name="uneven sizes", inside=0.6, uneven=True),
    replace(PEOPLE, name="uneven, one class each", inside=0.6, uneven=True, one_class_each=True),
    replace(PEOPLE, name="very good", shifts=(3.5, 3), inside=0.6, one_class_each=True),
    replace(PEOPLE, name="30 positive rows", shares=(0.9, 0.1), inside=0.5),
    replace(PEOPLE, name="100 rows each", inside=0.3, rows=100),
    replace(PEOPLE, name="one misses a tenth", shifts=(2.5, 2.5), inside=0.2, hidden=0.1),
    replace(PEOPLE, name="three classes", shares=(0.5, 0.3, 0.2), inside=0.6),
]


def differences(world: World, samples: int) -> Iterator[Row]:
    """The differences, and with clusters also the second model's own values."""
    truth, gaps, values = world.truth(), [], []
    for y, scores, clusters in world.samples(samples):
        comparison = evalkit.compare(y, scores=scores, clusters=clusters)
        gaps.append([comparison["a", "b"][name] for name in NAMES])
        if clusters is not None:
            values.append(comparison.to_frame().loc["b"].to_numpy().reshape(-1, 3))
    yield f"a - b: {world.name}", truth[0] - truth[1], np.array(gaps)
    if values:
        yield f"b: {world.name}", truth[1], np.nan_to_num(np.array(values) - [0, 0, 1]) + np.array([0, 0, 1])


def pairs(samples: int) -> Iterator[Row]:
    for world in PAIRS:
        yield from differences(world, samples)


def clusters(samples: int) -> Iterator[Row]:
    for world in CLUSTERED:
        yield from differences(world, samples)


def nearest_mean(x: Array, y: Array, new: Array) -> Array:
    """Scores of a model that is quick to train: how much nearer a row is to the positives' mean."""
    negative, positive = x[y == 0].mean(axis=0), x[y == 1].mean(axis=0)
    return np.asarray((new - (negative + positive) / 2) @ (positive - negative))


def folds(samples: int) -> Iterator[Row]:
    """Accuracy and AUC of one model on 3 and on 20 features. The truth is the mean over all data sets."""
    for (n, positives), k in product([(200, 20), (60, 30), (500, 200)], [5, 10]):
        generator, y = np.random.default_rng([n, k]), np.repeat([0, 1], [n - positives, positives])
        splits, found = list(evalkit.stratified_kfold(y, k)), []
        for _ in range(samples):
            x = generator.normal(size=(n, 20)) + np.outer(y, np.repeat([0.8, 0.2], [3, 17]))
            results: dict[int, list[tuple[float, float]]] = {3: [], 20: []}
            for width, (train, test) in product(results, splits):
                scores = nearest_mean(x[train, :width], y[train], x[test, :width])
                results[width].append((np.mean((scores >= 0) == y[test]), evalkit.roc_auc(y[test], scores)))
            tables = [{width: np.array(results[width])[:, i] for width in results} for i in (0, 1)]
            found.append([evalkit.compare_folds(table, splits)[3, 20] for table in tables])
        yield f"{positives} of {n}, {k} folds", np.mean(found, axis=0)[:, 0], np.array(found)


def shares(samples: int) -> Iterator[Row]:
    """A column for each model, as (recall, specificity)."""
    models = [(0.5, 0.5), (0.7, 0.8), (0.9, 0.7), (0.9, 0.95), (0.6, 0.99), (0.99, 0.99)]
    for share, checked, rest in [(0.3, 300, 20_000), (0.067, 300, 20_000), (0.4, 50, 2000), (0.2, 100, 100)]:
        generator, found = np.random.default_rng([checked, rest]), []
        for _, (recall, specificity) in product(range(samples), models):
            y = generator.random(checked + rest) < share
            said = generator.random(len(y)) < np.where(y, recall, 1 - specificity)
            found.append(evalkit.corrected_share(said[checked:], y[:checked], said[:checked]))
        name = f"share {share}, {checked} of {checked + rest}"
        yield name, np.full(len(models), share), np.reshape(found, (samples, len(models), 3))


PARTS: dict[str, Callable[[int], Iterator[Row]]] = {
    part.__name__: part for part in (pairs, clusters, folds, shares)
}


def main(samples: int, parts: list[str]) -> int:
    missed = False
    for part in parts:
        print(f"\n{part}: coverage in % and relative width, of {samples} samples")
        if part in ("pairs", "clusters"):
            print(f"{'':34}" + "".join(f"{name[:11]:>12}" for name in NAMES))
        for name, truth, found in PARTS[part](samples):
            value, low, high = np.moveaxis(found, -1, 0)
            coverage = np.mean((low <= truth) & (truth <= high), axis=0)
            needed = np.subtract(*np.quantile(value, [0.975, 0.025], axis=0))
            widths = np.mean(high - low, axis=0) / needed
            cells = "".join(f"{100 * c:7.1f} {w:4.2f}" for c, w in zip(coverage, widths, strict=True))
            print(f"{name:34}{cells}{'  MISSED' if coverage.min() < GOAL else ''}", flush=True)
            missed |= coverage.min() < GOAL
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else SAMPLES, sys.argv[2:] or list(PARTS)))
