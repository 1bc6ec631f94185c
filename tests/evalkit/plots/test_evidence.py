import matplotlib.pyplot as plt
import numpy as np
import pytest
from sklearn.calibration import calibration_curve

from evalkit import plots, report


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def drawn_reliability(*args, **options):
    plots.reliability(*args, **options)
    top, bottom = plt.gcf().axes
    return top.lines[1].get_xydata(), [bar.get_height() for bar in bottom.patches]


@pytest.mark.parametrize("bins", [1, 5, 10, 25])
def test_reliability_draws_the_points_of_scikit_learn(bins):
    rng = np.random.default_rng(0)
    scores = rng.random(500)
    y = rng.random(500) < scores**2
    shares, means = calibration_curve(y, scores, n_bins=bins)

    points, sizes = drawn_reliability(y, scores, bins=bins)

    np.testing.assert_allclose(points, np.column_stack([means, shares]))
    assert (len(sizes), sum(sizes)) == (bins, 500)


def test_reliability_keeps_scores_on_an_edge_and_skips_empty_bins():
    points, sizes = drawn_reliability(["gut", "gut", "spam", "spam"], [0, 0.3, 0.3, 1], "spam")

    np.testing.assert_allclose(points, [[0, 0], [0.3, 0.5], [1, 1]])
    assert sizes == [1, 0, 0, 2, 0, 0, 0, 0, 0, 1]


def test_reliability_refuses_scores_that_are_no_probabilities():
    with pytest.raises(ValueError, match="Wahrscheinlichkeiten"):
        plots.reliability([0, 1], [-2.0, 3.0])


def test_intervals_draws_newcombes_values():
    plots.intervals({"A": (81, 263), "B": (0, 20)})
    ax = plt.gca()

    drawn = np.concatenate([line.get_xdata() for line in ax.lines])
    np.testing.assert_allclose(drawn, [25.53, 36.62, 30.80, 0, 16.11, 0], atol=0.005)
    assert [text.get_text().split() for text in ax.texts] == [["A:", "30,8", "%"], ["B:", "0,0", "%"]]


def test_intervals_draws_a_reports_estimates_as_they_are():
    found = report([1] * 20 + [0] * 20, [0] * 40, clusters=np.arange(40) // 4)
    plots.intervals({"Accuracy": found["accuracy"], "Precision": found["precision"]})
    ax, (value, low, high) = plt.gca(), found["accuracy"]

    drawn = np.concatenate([line.get_xdata() for line in ax.lines])
    np.testing.assert_allclose(drawn / 100, [low, high, value])
    assert ax.texts[1].get_text() == "Precision: nicht definiert"


@pytest.mark.parametrize("shares", [{}, {"A": (32, 28)}, {"A": 0.5}, {"A": (0.2, 0.5, 0.7)}])
def test_intervals_refuses_before_it_opens_a_figure(shares):
    with pytest.raises(ValueError, match="Übergeben Sie"):
        plots.intervals(shares)
    assert plt.get_fignums() == []
