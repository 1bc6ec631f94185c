"""nbval compares no pictures, so these tests read what the plots draw."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.colors import to_rgba

import evalkit
from evalkit import plots
from evalkit.plots import style

Y, SCORES = [0, 1, 0, 1], [0.1, 0.4, 0.6, 0.9]
IMAGES = np.arange(4 * 9).reshape(4, 3, 3)


@pytest.fixture(autouse=True)
def _without_windows():
    plt.switch_backend("agg")
    yield
    plt.close("all")


def texts(labels):
    return [label.get_text() for label in labels]


def test_numbers_are_german():
    assert [plots.number(10_000), plots.number(1234.56, 1), plots.number(-0.001, 2)] == [
        "10.000",
        "1.234,6",
        "0,00",
    ]
    assert (plots.number(-0.83, 2), plots.percent(0.875)) == ("−0,83", "87,5\xa0%")


def test_ticks_are_german_unless_they_are_names():
    fig, (top, bottom) = style.figure(rows=2)
    top.set(xticks=[0, 0.25], yticks=[0, 2000])
    bottom.bar(["a.b", "c"], [1, 2])
    fig.canvas.draw()
    assert texts(top.get_xticklabels() + top.get_yticklabels()) == ["0,00", "0,25", "0", "2.000"]
    assert texts(bottom.get_xticklabels()) == ["a.b", "c"]


def test_a_binary_heatmap_names_and_colours_the_outcomes():
    plots.heatmap([[9031, 77], [227, 665]], ["keine 5", "5"], positive="5")
    ax = plt.gca()
    cells = {text.get_position(): text.get_text() for text in ax.texts}
    assert cells == {
        (0.5, 0.5): "TN\n9.031",
        (1.5, 0.5): "FP\n77",
        (0.5, 1.5): "FN\n227",
        (1.5, 1.5): "TP\n665",
    }
    assert (ax.get_ylabel(), ax.get_xlabel(), ax.yaxis_inverted()) == ("tatsächlich", "vorhergesagt", True)
    assert texts(ax.get_xticklabels()) == texts(ax.get_yticklabels()) == ["keine 5", "5"]
    frames = {tuple(np.floor(frame.get_xy())): frame.get_edgecolor() for frame in ax.patches}
    assert (frames[1, 0], frames[0, 1]) == (to_rgba(style.COLORS["fp"]), to_rgba(style.COLORS["fn"]))


def test_a_heatmap_of_shares_keeps_their_decimals():
    plots.heatmap(np.diag([0.5, 0.25, 1]))
    assert texts(plt.gca().texts)[::4] == ["0,50", "0,25", "1,00"]


def test_folds_marks_the_held_out_examples_of_each_round():
    plots.folds(evalkit.kfold(5, 2, shuffle=False))
    assert plt.gca().images[0].get_array().tolist() == [[1, 1, 1, 0, 0], [0, 0, 0, 1, 1]]
    assert texts(plt.gcf().legends[0].texts) == ["Training", "Validierung"]


def test_spread_draws_each_result_and_the_mean():
    plots.spread({"a": [0.5, 0.5, 0.8], "b": [0.25]})
    assert [list(line.get_xdata()) for line in plt.gca().lines] == [[0.5, 0.5, 0.8], [0.6], [0.25], [0.25]]


def test_roc_draws_the_curve_the_diagonal_and_the_marks():
    plots.roc({"Modell": evalkit.roc_curve(Y, SCORES)}, {"hier": (0.5, 1)})
    assert [line.get_xydata().tolist() for line in plt.gca().lines] == [
        [[0, 0], [0, 0.5], [0.5, 0.5], [0.5, 1], [1, 1]],
        [[0, 0], [1, 1]],
        [[0.5, 1]],
    ]
    assert texts(plt.gca().texts) == ["hier"]


def test_the_area_under_the_drawn_steps_is_the_average_precision():
    plots.pr({"Modell": evalkit.pr_curve(Y, SCORES)}, prevalence=0.5)
    curve, guessing = plt.gca().lines
    assert evalkit.auc(*curve.get_path().vertices.T) == pytest.approx(evalkit.average_precision(Y, SCORES))
    assert list(guessing.get_ydata()) == [0.5, 0.5]


@pytest.mark.parametrize("images", [IMAGES, IMAGES.reshape(4, 9), IMAGES[..., None]])
def test_errors_shows_just_the_wrong_images(images):
    plots.errors(images, Y, [0, 0, 1, 1], SCORES)
    shown = {ax.get_title(): ax.images[0].get_array().tolist() for ax in plt.gcf().axes if ax.images}
    assert shown == {"1 → 0\n0,40": IMAGES[1].tolist(), "0 → 1\n0,60": IMAGES[2].tolist()}


def test_errors_says_when_there_are_none():
    plots.errors(IMAGES, Y, Y)
    assert texts(plt.gca().texts) == ["Alle Bilder sind richtig klassifiziert."]


@pytest.mark.parametrize(
    ("plot", "arguments", "message"),
    [
        (plots.heatmap, (Y,), "quadratisch"),
        (plots.heatmap, (np.eye(2), ["a"]), "ebenso viele Namen"),
        (plots.folds, ([],), "leer"),
        (plots.roc, (Y, SCORES), "Namen"),
        (plots.gallery, (IMAGES, ["a"]), "Längen"),
        (plots.gallery, (np.zeros((1, 5)), ["a"]), "Form"),
        (plots.gallery, (np.zeros((121, 4)), range(121)), "120 Bilder"),
        (plots.errors, (IMAGES, Y, SCORES), "Schwelle"),
    ],
)
def test_bad_input_is_refused_before_anything_is_drawn(plot, arguments, message):
    with pytest.raises(ValueError, match=message):
        plot(*arguments)
    assert not plt.get_fignums()
