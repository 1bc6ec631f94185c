import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.colors import to_rgb

from evalkit import plots
from evalkit.plots.style import TINTS

STUDY = (8, 22, 68, 2)
MAILBOX = [[45, 4, 1], [3, 24, 3], [8, 4, 8]]


@pytest.fixture(autouse=True)
def _without_windows():
    plt.switch_backend("agg")
    yield
    plt.close("all")


def dots(ax):
    return {group.get_gid(): np.asarray(group.get_offsets()) for group in ax.collections if group.get_gid()}


def color_at(ax, x, y):
    ax.figure.canvas.draw()
    pixels = np.asarray(ax.figure.canvas.buffer_rgba())[::-1]
    column, row = ax.transData.transform((x, y)).astype(int)
    return pytest.approx(tuple(pixels[row, column, :3] / 255), abs=0.01)


def written(ax):
    """What stands in each cell, by (row, column), from top to bottom."""
    cells = {}
    for text in ax.texts:
        x, y = text.get_position()
        if text.get_text() not in ("", "Summe"):
            cells.setdefault((round(y), round(x)), []).append(text.get_text())
    size = max(cells)[0] + 1
    return [[" ".join(cells[row, column]) for column in range(size)] for row in range(size)]


@pytest.mark.parametrize("counts", [STUDY, (10, 90, 0, 0), (1, 0, 90, 9)])
def test_every_person_stands_in_the_region_of_their_outcome(counts):
    plots.population(counts)
    ax = plt.gca()
    circle = next(patch for patch in ax.patches if patch.get_gid() == "hits")
    border = ax.collections[-1].get_segments()[0][0, 0]
    people = np.concatenate(list(dots(ax).values()))
    ill = people[:, 0] < border
    flagged = np.linalg.norm(people - circle.center, axis=1) < circle.radius
    regions = [ill & flagged, ~ill & flagged, ~ill & ~flagged, ill & ~flagged]
    assert tuple(region.sum() for region in regions) == counts
    assert len(np.unique(people, axis=0)) == sum(counts)


def test_nobody_moves_while_the_diagram_is_built_up():
    plots.population(STUDY, colored=[], circle=False)
    first = plt.gca()
    plots.population(STUDY)
    np.testing.assert_equal(dots(first), dots(plt.gca()))
    assert "hits" not in [patch.get_gid() for patch in first.patches]


@pytest.mark.parametrize("colored", [[], ["tp", "fn"], ["fp", "tn"]])
def test_only_the_chosen_regions_are_coloured_and_named(colored):
    plots.population((0, 0, 0, 0), colored)
    ax = plt.gca()
    for outcome, spot in {"tp": (1.8, 2.5), "fp": (4, 2.5), "tn": (8, 1), "fn": (0.5, 0.5)}.items():
        assert color_at(ax, *spot) == to_rgb(TINTS[outcome] if outcome in colored else "white")
        assert (f"{outcome.upper()}: 0" in [text.get_text() for text in ax.texts]) == (outcome in colored)


def test_binary_matrix_has_the_truth_in_its_rows_and_tn_at_the_top_left():
    plots.outcome_matrix([[5560, 12], [4, 28]], ["kein Spam", "Spam"], 1, sums=True)
    ax = plt.gca()
    assert written(ax) == [["TN 5.560", "FP 12", "5.572"], ["FN 4", "TP 28", "32"], ["5.564", "40", "5.604"]]
    assert (ax.get_ylabel(), ax.get_xlabel()) == ("tatsächlich", "vorhergesagt")
    assert ax.yaxis_inverted()
    for (row, column), outcome in np.ndenumerate([["tn", "fp"], ["fn", "tp"]]):
        assert color_at(ax, column - 0.4, row) == to_rgb(TINTS[outcome])


def test_without_a_positive_class_only_the_diagonal_is_marked():
    plots.outcome_matrix([[1, 2], [3, 4]], ["A", "B"], positive=None)
    assert written(plt.gca()) == [["richtig 1", "2"], ["3", "richtig 4"]]


@pytest.mark.parametrize(
    ("positive", "last_row", "folded"),
    [
        (0, ["FP 8", "TN 4", "TN 8"], [["TN 39", "FP 11"], ["FN 5", "TP 45"]]),
        (1, ["TN 8", "FP 4", "TN 8"], [["TN 62", "FP 8"], ["FN 6", "TP 24"]]),
        (2, ["FN 8", "FN 4", "TP 8"], [["TN 76", "FP 4"], ["FN 12", "TP 8"]]),
    ],
)
def test_folding_adds_up_the_cells_of_each_outcome(positive, last_row, folded):
    plots.folded_matrix(MAILBOX, ["A", "B", "C"], positive)
    top, bottom = plt.gcf().axes
    assert written(top)[-1] == last_row
    assert written(bottom) == folded
    assert [label.get_text() for label in bottom.get_xticklabels()] == ["Rest", "ABC"[positive]]


@pytest.mark.parametrize(
    ("draw", "arguments", "cause"),
    [
        (plots.population, [(8, 22, 680, 2)], "höchstens 200"),
        (plots.population, [(8, -1, 68, 2)], "ab 0"),
        (plots.population, [STUDY, "tp"], "Liste"),
        (plots.outcome_matrix, [MAILBOX, ["A", "B"]], "jeden Namen"),
        (plots.outcome_matrix, [[[0.9, 0.1], [0.2, 0.8]], ["A", "B"]], "ganze Zahlen"),
        (plots.folded_matrix, [MAILBOX, ["A", "B", "C"], "A"], "von 0 bis 2"),
    ],
)
def test_bad_input_is_refused_with_its_cause(draw, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        draw(*arguments)
