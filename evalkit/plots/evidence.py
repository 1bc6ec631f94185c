"""Pictures of how far a score or a measured share can be trusted."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from evalkit._checks import Label, as_numbers, as_probabilities, as_whole
from evalkit._classes import positives_and_scores
from evalkit._language import Language
from evalkit.plots.style import GREY, INK, LINES, canvas, styled
from evalkit.reporting.estimate import Estimate, is_defined
from evalkit.uncertainty import wilson_interval

MAX_LABELLED_BINS = 10  # more counts would run into each other


@styled
def reliability(
    y_true: ArrayLike,
    scores: ArrayLike,
    positive: Label | None = None,
    *,
    bins: int = 10,
    xlabel: str = "Score",
    ylabel: str | None = None,
    ax: Axes | None = None,
    language: str = "de",
) -> None:
    """The share of positives over the mean score, per bin, and below it how many examples each bin holds.

    The bins are equally wide and include their lower edge; the last one also includes 1.
    In `ax`, there is room for the diagram alone.
    """
    outcomes, scores = positives_and_scores(y_true, scores, positive)
    scores = as_probabilities(scores, "scores")
    bins = as_whole(bins, "Die Zahl der Fächer bins", minimum=1)
    edges = np.arange(bins + 1) / bins  # linspace would put the edge 0.3 just above the score 0.3
    sizes, score_sums, positives = (
        np.histogram(scores, edges, weights=weights)[0] for weights in (None, scores, outcomes.astype(float))
    )
    filled = sizes > 0

    say = Language(language)
    top, *below = canvas(ax, say, 6.2, rows=2 if ax is None else 1, sharex=True, height_ratios=[3, 1])
    top.plot([0, 1], [0, 1], "--", color=GREY, label=say("kalibriert", "calibrated"))
    points = score_sums[filled] / sizes[filled], positives[filled] / sizes[filled]
    top.plot(*points, "o-", color=LINES[0], label=say("gemessen", "measured"), clip_on=False)
    ylabel = say("Anteil der Positiven", "Share of positives") if ylabel is None else ylabel
    top.set(ylabel=ylabel, xlim=(0, 1), ylim=(0, 1))
    top.legend(loc="upper left")
    if not below:
        top.set_xlabel(xlabel)
        return

    (bottom,) = below
    bars = bottom.bar(edges[:-1], sizes, 1 / bins, align="edge", color=GREY, edgecolor="white")
    if bins <= MAX_LABELLED_BINS:
        bottom.bar_label(bars, [say.number(size) for size in sizes])
        bottom.set_yticks([])
    bottom.set(xlabel=xlabel, ylabel=say("Anzahl", "Count"), ylim=(0, 1.3 * sizes.max()))


@styled
def intervals(
    shares: Mapping[str, Sequence[float]],
    *,
    xlabel: str | None = None,
    ax: Axes | None = None,
    language: str = "de",
) -> None:
    """One row per name: a share with its 95 % interval, in percent.

    A share is (successes, n), which gets Wilson's interval, or (value, low, high), as a report gives it.
    """
    if not shares:
        raise ValueError('shares ist leer. Übergeben Sie Erfolge und Versuche, etwa {"Recall": (28, 32)}.')
    estimates = {name: _estimate(name, share) for name, share in shares.items()}

    say = Language(language)
    ax = canvas(ax, say, height=1 + len(shares))[0]
    for row, (name, estimate) in enumerate(estimates.items()):
        caption = f"{name}: {say('nicht definiert', 'undefined')}"
        if is_defined(estimate):
            value, low, high = 100 * np.array(estimate)
            ax.plot([low, high], [row, row], "|-", color=LINES[0], markersize=14, markeredgewidth=2)
            ax.plot(value, row, "o", color=INK)
            caption = f"{name}: {say.percent(estimate.value)}"
        ax.text(0.01, row - 0.25, caption, transform=ax.get_yaxis_transform(), parse_math=False)
    xlabel = say("Anteil", "Share") if xlabel is None else xlabel
    xlabel += say(" in % (mit 95-%-Intervall)", " in % (with 95% interval)")
    ax.set(xlabel=xlabel, yticks=[], ylim=(len(shares) - 0.6, -0.6))


def _estimate(name: str, share: Sequence[float]) -> Estimate:
    numbers = as_numbers(share, repr(name)).tolist() if np.ndim(share) == 1 else []
    if len(numbers) == 2:
        low, high = wilson_interval(*numbers)
        return Estimate(numbers[0] / numbers[1], low, high)
    if len(numbers) == 3 and -1 <= numbers[1] <= numbers[0] <= numbers[2] <= 1:
        return Estimate(*numbers)
    raise ValueError(
        f"{name!r} ist kein Anteil mit Intervall. Übergeben Sie Erfolge und Versuche, etwa (28, 32), "
        'oder (value, low, high), etwa report["recall"].'
    )
