"""Every plot draws into the user's axes, speaks English on request, and leaves the settings alone."""

import re

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.text import Text

import evalkit
from evalkit import plots

Y, SCORES = [0, 1, 0, 1], [0.1, 0.4, 0.6, 0.9]
IMAGES, MATRIX, NAMES = np.arange(36).reshape(4, 3, 3), [[1500, 1], [2, 3]], ["a", "b"]
ARGUMENTS = {
    "errors": (IMAGES, Y, [0, 0, 1, 1], SCORES),
    "folded_matrix": (np.eye(3), ["a", "b", "c"], 0),
    "folds": (evalkit.kfold(6, 2),),
    "gallery": (IMAGES, Y),
    "heatmap": (MATRIX, NAMES),
    "intervals": ({"a": (7, 8)},),
    "learning_curves": ([1, 2], {"a": ([0.1, 0.2], [0.4, 0.3])}),
    "outcome_matrix": (MATRIX, NAMES),
    "population": ((1, 1, 1, 1),),
    "pr": ({"a": evalkit.pr_curve(Y, SCORES)}, None, 0.5),
    "reliability": (Y, SCORES),
    "roc": ({"a": evalkit.roc_curve(Y, SCORES)},),
    "spread": ({"a": SCORES},),
}
GERMAN = (
    r"[äöüß]|\d,\d\d?\b|1\.500|Raten|Runde|ierung|Anteil|gesagt|krank|Sicht|Mess|Fehler|richtig|-Rate|mess"
)
every_plot = pytest.mark.parametrize("name", sorted(set(plots.__all__) - {"number", "percent"}))


@pytest.fixture(autouse=True)
def _own_settings():
    plt.switch_backend("agg")
    with plt.rc_context({"font.size": 7, "lines.linewidth": 0.5, "axes.spines.top": True}):
        yield
    plt.close("all")


def draw(name, **options):
    required = {"xlabel": "n"} if name == "learning_curves" else {}
    getattr(plots, name)(*ARGUMENTS[name], **required, **options)


@every_plot
def test_a_plot_draws_into_the_given_axes_in_english(name):
    figure, (untouched, ax) = plt.subplots(1, 2)
    draw(name, ax=ax, language="en")
    figure.draw_without_rendering()
    assert (plt.get_fignums(), figure.legends, untouched.has_data()) == ([figure.number], [], False)
    assert ax.has_data() or any(part.has_data() for part in ax.child_axes)
    assert not re.search(GERMAN, " ".join(text.get_text() for text in ax.findobj(Text)))


@every_plot
def test_a_plot_leaves_the_settings_alone(name):
    before = dict(plt.rcParams)
    draw(name)
    assert dict(plt.rcParams) == before
    assert plt.gcf().axes[0].xaxis.label.get_fontsize() == 12


@pytest.mark.parametrize(
    ("names", "positive", "first_cell"),
    [
        (["ja", "nein"], None, "1.500"),
        (None, None, "1.500"),
        (["ja", "nein"], "ja", "TP\n1.500"),
        ([0, 1], None, "TN\n1.500"),
    ],
)
def test_a_heatmap_names_outcomes_only_if_it_knows_the_positive_class(names, positive, first_cell):
    plots.heatmap(MATRIX, names, positive=positive)
    assert plt.gca().texts[0].get_text() == first_cell


def test_an_outcome_matrix_does_not_guess_the_positive_class_either():
    plots.outcome_matrix(MATRIX, ["ja", "nein"])
    assert not {"TP", "TN"} & {text.get_text() for text in plt.gca().texts}
