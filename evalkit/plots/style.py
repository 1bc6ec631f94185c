"""The look that all figures share: colours, type that is legible on a phone, and the language's numbers."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import ScalarFormatter

from evalkit._language import Language
from evalkit.german import number as number
from evalkit.german import percent as percent

# The two errors differ in lightness as well as in hue, so that they stay apart with colour blindness.
COLORS = {"tp": "#0072B2", "fp": "#E69F00", "tn": "#8C96A0", "fn": "#B2182B"}
TINTS = {"tp": "#BFDCEC", "fp": "#FBE3AE", "tn": "#E6E9EC", "fn": "#EDB9BF"}  # fills under dark text
LINES = ("#0072B2", "#D55E00", "#009E73", "#AA4499", "#222222")
INK = "#222222"
GREY = "#6B7280"
GERMAN = Language("de")

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_SETTINGS: dict[Any, Any] = {
    "font.size": 12,
    "text.color": INK,
    "figure.dpi": 110,
    "figure.facecolor": "white",
    "axes.facecolor": "white",
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.titlesize": 13,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": f"cycler(color={list(LINES)})",
    "xtick.color": INK,
    "ytick.color": INK,
    "lines.linewidth": 2,
    "legend.frameon": False,
}


def use() -> None:
    """Switches matplotlib to the book's style, for the figures that a chapter draws by hand."""
    plt.rcParams.update(_SETTINGS)


def styled(plot: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Lets a plot draw in the book's style, or in the user's own if it is given `ax`."""

    @wraps(plot)
    def drawn(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        if options.get("ax") is not None:
            return plot(*arguments, **options)
        with _style_for_now():
            return plot(*arguments, **options)

    return drawn


def figure(
    height: float = 4.0, rows: int = 1, columns: int = 1, width: float = 6.0, **subplots_options: Any
) -> tuple[Figure, Any]:
    """Like `plt.subplots`, in inches, in the book's style and with German numbers."""
    with _style_for_now():
        fig, axes = plt.subplots(
            rows, columns, figsize=(width, height), layout="constrained", **subplots_options
        )
    for ax in fig.axes:
        ax.tick_params(labelsize=_SETTINGS["font.size"], colors=INK)  # ticks are made later, when it is drawn
        _set_numbers(ax, GERMAN)
    return fig, axes


def canvas(
    ax: Axes | None, say: Language, height: float, rows: int = 1, columns: int = 1, **options: Any
) -> list[Any]:
    """The axes to draw on, row by row: those of a new figure, or else `ax`, divided if need be."""
    if ax is None:
        axes = figure(height, rows, columns, **options)[0].axes
    elif not isinstance(ax, Axes):
        raise ValueError("ax muss ein einzelnes Koordinatensystem sein, etwa aus fig, ax = plt.subplots().")
    elif rows * columns == 1:
        axes = [ax]
    else:
        ax.set_axis_off()
        axes = []
        for row, column in np.ndindex(rows, columns):
            left, bottom = (column + 0.05) / columns, (rows - row - 0.9) / rows
            axes.append(ax.inset_axes((left, bottom, 0.9 / columns, 0.7 / rows)))
    for each in axes:
        _set_numbers(each, say)
    return list(axes)


def legend_on_top(ax: Any, is_own_figure: bool, **options: Any) -> None:
    """Above the figure. In the user's figure, which may hold other plots, it stays with `ax`."""
    if is_own_figure:
        ax.figure.legend(loc="outside upper center", ncols=2, **options)
    else:
        ax.legend(**options)


@contextmanager
def _style_for_now() -> Iterator[None]:
    # `plt.rc_context` would also undo what Jupyter sets up at the first figure, and no later one would show.
    before = {key: plt.rcParams[key] for key in _SETTINGS}
    use()
    try:
        yield
    finally:
        plt.rcParams.update(before)


def _set_numbers(ax: Axes, say: Language) -> None:
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(_Ticks(say))
        axis.isDefault_majfmt = True  # so that names on an axis still replace the numbers


class _Ticks(ScalarFormatter):
    def __init__(self, say: Language) -> None:
        super().__init__(useOffset=False, useMathText=False, useLocale=False)
        self.set_scientific(False)
        self.say = say

    def __call__(self, x: float, pos: int | None = None) -> str:
        _, _, decimals = super().__call__(x, pos).partition(".")
        return self.say.number(x, len(decimals))
