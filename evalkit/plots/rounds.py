"""The rounds of a cross-validation: which examples each one tests on, and what it scores."""

from collections.abc import Iterable, Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from evalkit._checks import as_numbers
from evalkit._language import Language
from evalkit.plots.style import INK, LINES, canvas, legend_on_top, styled

ROLES = {"Training": "#D5DAE0", "Validierung": "#00785A"}


@styled
def folds(
    folds: Iterable[tuple[ArrayLike, ArrayLike]], *, ax: Axes | None = None, language: str = "de"
) -> None:
    """Draws one bar per round, with each example coloured by its role in that round."""
    splits = [(as_numbers(train, "train"), as_numbers(test, "test")) for train, test in folds]
    if not splits:
        raise ValueError("folds ist leer oder schon verbraucht. Erzeugen Sie die Folds neu, etwa mit kfold.")
    n = 1 + max(int(part.max()) for split in splits for part in split)
    roles = np.full((len(splits), n), np.nan)
    for row, (train, test) in zip(roles, splits, strict=True):
        row[train], row[test] = 0, 1

    say, is_own_figure = Language(language), ax is None
    ax = canvas(ax, say, height=min(1.3 + 0.42 * len(splits), 9))[0]
    colors = ListedColormap(list(ROLES.values()))
    ax.imshow(roles, cmap=colors, vmin=0, vmax=1, aspect="auto", interpolation="nearest")
    rows = range(len(splits))
    ax.hlines(np.add(rows[1:], -0.5), -0.5, n - 0.5, color="white", linewidth=min(6, 60 / len(splits)))
    if n <= 60:
        ax.vlines(np.arange(0.5, n - 1), -0.5, len(splits) - 0.5, color="white", linewidth=1)
    named = rows[:: 1 + len(splits) // 25]
    ax.set_yticks(named, [f"{say('Runde', 'Round')} {row + 1}" for row in named])
    ax.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    ax.set_xlabel(say("Index des Beispiels", "Index of the example"))
    ax.tick_params(axis="y", length=0)
    ax.spines[:].set_visible(False)
    names = ["Training", say("Validierung", "Validation")]
    legend = [Patch(color=color, label=name) for name, color in zip(names, ROLES.values(), strict=True)]
    legend_on_top(ax, is_own_figure, handles=legend)


@styled
def spread(
    results: Mapping[str, ArrayLike],
    metric: str = "Accuracy",
    *,
    ax: Axes | None = None,
    language: str = "de",
) -> None:
    """Draws a row of dots per named series of results, such as one per fold, and marks its mean."""
    say, is_own_figure = Language(language), ax is None
    ax = canvas(ax, say, height=1.3 + 0.85 * len(results))[0]
    single, mean = say("einzelne Messung", "single result"), say("Mittelwert", "mean")
    for row, (name, values) in enumerate(results.items()):
        values = as_numbers(values, name)
        heights = row + np.linspace(-0.1, 0.1, len(values))  # so that equal results do not hide each other
        ax.plot(values, heights, "o", color=LINES[0], alpha=0.7, markersize=8, label=single)
        ax.plot(values.mean(), row, "|", color=INK, markersize=26, markeredgewidth=2, label=mean)
        ax.axhspan(row - 0.22, row + 0.22, color="#F1F3F5", zorder=0)
        ax.text(0.01, row - 0.3, name, transform=ax.get_yaxis_transform())
    ax.set(xlabel=metric, yticks=[], ylim=(len(results) - 0.6, -0.6))
    ax.locator_params(axis="x", nbins=6)
    ax.spines["left"].set_visible(False)
    legend_on_top(ax, is_own_figure, handles=ax.lines[-2:], markerscale=0.8)
