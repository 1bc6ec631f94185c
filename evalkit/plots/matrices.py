"""A confusion matrix as a heatmap."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from evalkit._checks import as_rows
from evalkit._classes import SELF_EVIDENT
from evalkit._language import Language
from evalkit.plots.style import COLORS, canvas, styled

BINARY_OUTCOMES = ("tn", "fp", "fn", "tp")


@styled
def heatmap(
    matrix: ArrayLike,
    names: Sequence[object] | None = None,
    *,
    positive: object = None,
    ax: Axes | None = None,
    language: str = "de",
) -> None:
    """Draws a confusion matrix. `names` label its classes, in the order of its rows.

    Of two classes, `positive` names the positive one. Only then do the cells say TP, FP, TN and FN.
    """
    import seaborn as sns  # loads pandas and SciPy, for which no other plot should wait

    cells = as_rows(matrix, "matrix")
    size = len(cells)
    if cells.shape != (size, size) or cells.dtype.kind not in "iuf" or not (cells >= 0).all():
        raise ValueError(
            "matrix muss quadratisch sein und Anzahlen enthalten, wie confusion_matrix sie liefert."
        )
    labels = [str(name) for name in (range(size) if names is None else names)]
    if len(labels) != size:
        raise ValueError(f"Die Matrix hat {size} Klassen. Geben Sie in names ebenso viele Namen an.")

    digits = 0 if (cells == np.round(cells)).all() else 2
    say, outcomes = Language(language), _outcomes(names, labels, positive)
    texts = [say.number(cell, digits) for cell in cells.flat]
    if outcomes:
        texts = [f"{outcome.upper()}\n{text}" for outcome, text in zip(outcomes, texts, strict=True)]
    is_own_figure = ax is None
    ax = canvas(ax, say, height=5.6 if size > 4 else 4.0, width=6.2 if size > 4 else 5.0)[0]
    sns.heatmap(
        cells,
        ax=ax,
        annot=np.reshape(texts, cells.shape),
        fmt="",
        annot_kws={"size": 12 if size > 4 else 15} if is_own_figure else None,
        cmap="Greys" if outcomes else "Blues",  # or its colours would clash with the outcomes'
        norm=PowerNorm(0.4, vmin=0),  # on a linear scale, the diagonal would bleach out every error
        cbar=False,
        linewidths=1,
        xticklabels=labels,
        yticklabels=labels,
    )
    if outcomes:
        for (row, column), outcome in zip(np.ndindex(2, 2), outcomes, strict=True):
            corner = (column + 0.025, row + 0.025)
            ax.add_patch(Rectangle(corner, 0.95, 0.95, fill=False, color=COLORS[outcome], linewidth=7))
    ax.set(xlabel=say("vorhergesagt", "predicted"), ylabel=say("tatsächlich", "actual"))
    ax.xaxis.tick_top()
    ax.xaxis.set_label_position("top")
    ax.tick_params(length=0)
    ax.tick_params(axis="y", rotation=0)


def evident_positive(names: Sequence[object] | None) -> int | None:
    """The row of the positive class, if the names are labels such as 0 and 1 that leave no doubt."""
    return list(names).index(1) if names is not None and set(names) in SELF_EVIDENT else None


def _outcomes(names: Sequence[object] | None, labels: list[str], positive: object) -> Sequence[str]:
    """What the four cells are, row by row. Nothing if the positive class is unknown."""
    if positive is not None and (len(labels) != 2 or str(positive) not in labels):
        raise ValueError(f"positive muss eine von genau zwei Klassen nennen. Die Matrix hat {labels}.")
    row = evident_positive(names) if positive is None else labels.index(str(positive))
    if row is None:
        return ()
    return BINARY_OUTCOMES if row == 1 else BINARY_OUTCOMES[::-1]
