"""The report's intervals hold the truth often enough, and are no wider than that takes."""

import numpy as np
import pytest
from scipy import stats

import evalkit
from benchmarks.report_coverage import GOAL, MODELS, NAMES, Setting, SeveralClasses
from evalkit.reporting import draws
from evalkit.reporting.ranks import ranked_estimate, rankings
from evalkit.reporting.shares import share

MODEL = {model.name: model for model in MODELS}


@pytest.mark.parametrize("n", [1, 2, 5, 10, 11, 32, 130, 400])
def test_a_share_is_covered_in_94_percent_of_all_samples_whatever_its_true_value(n):
    _, low, high = np.transpose([share(x, n) for x in range(n + 1)])
    truths = np.linspace(0, 1, 1001)[:, None]
    chances = stats.binom.pmf(np.arange(n + 1), n, truths)
    assert np.sum(chances, axis=1, where=(low <= truths) & (truths <= high)).min() >= 0.94


@pytest.mark.parametrize(("n", "excess"), [(10, 1.05), (100, 1.01)])
def test_a_share_is_hardly_wider_than_wilsons_interval(n, excess):
    ours = np.array([share(x, n)[1:] for x in range(n + 1)])
    wilson = np.array([evalkit.wilson_interval(x, n) for x in range(n + 1)])
    assert 1 <= np.diff(ours).sum() / np.diff(wilson).sum() < excess


def test_with_ten_positives_of_200_every_metric_is_covered():
    coverage, width = Setting(MODEL["good"], (190, 10), stratified=True).coverage_and_width(400)
    assert coverage.min() >= GOAL
    assert (width < [0.09, 0.5, 0.4, 0.09, 0.42, 0.42, 0.22, 0.55]).all(), dict(
        zip(NAMES, width, strict=True)
    )


@pytest.mark.parametrize(
    ("name", "model"),
    [("roc_auc", "positives spread wide"), ("average_precision", "positives close together")],
)
def test_the_ranked_metrics_hold_where_the_plain_formulas_fail(name, model):
    generator, y = np.random.default_rng(0), np.repeat([0, 1], [190, 10])
    truth = MODEL[model].truth(np.array([0.95, 0.05]))[name]
    samples = (rankings(y == 1, MODEL[model].draw(y, generator)[1])[name] for _ in range(1000))
    _, low, high = np.transpose([ranked_estimate(name, ranking) for ranking in samples])
    assert np.mean((low <= truth) & (truth <= high)) >= GOAL


@pytest.mark.parametrize("classes", [2, 3])
def test_with_plenty_of_data_the_intervals_are_as_wide_as_the_values_scatter(classes):
    generator, model = np.random.default_rng(0), SeveralClasses("fair", 1.5, classes)

    def report():
        y = generator.integers(classes, size=3000)
        y_pred, scores = model.draw(y, generator)
        return list(evalkit.report(y, y_pred, scores=scores.round(1)).values())

    value, low, high = np.transpose([report() for _ in range(100)])
    assert np.mean(high - low, axis=1) == pytest.approx(2 * 1.96 * value.std(axis=1), rel=0.2)


def test_macro_means_over_many_small_classes_are_covered(monkeypatch):
    monkeypatch.setattr(draws, "ROUNDS", 300)
    cells = np.where(np.eye(60), 0.7, 0.3 / 59) / 60
    samples = np.random.default_rng(0).multinomial(600, cells.ravel(), 600).reshape(-1, 60, 60)
    found = [draws.drawn_estimates(matrix) for matrix in samples]
    for name in ("recall", "precision", "f1"):
        assert np.mean([each[name].low <= 0.7 <= each[name].high for each in found]) > 0.92, name


def test_the_shorter_way_for_many_classes_finds_the_same_intervals(monkeypatch):
    digits, outputs = evalkit.datasets.mnist_scores("digits")
    matrix = evalkit.confusion_matrix(digits, outputs.argmax(axis=1))
    by_cell = np.array(list(draws.drawn_estimates(matrix).values()))
    monkeypatch.setattr(draws, "MAX_CLASSES_BY_CELL", 2)
    assert np.array(list(draws.drawn_estimates(matrix).values())) == pytest.approx(by_cell, abs=5e-4)


def test_a_flawless_sample_proves_no_flawless_model():
    y = np.repeat([0, 1], [190, 10])
    assert all(low < 0.99 and high == 1 for _, low, high in evalkit.report(y, scores=y).values())
