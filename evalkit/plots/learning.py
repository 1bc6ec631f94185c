"""Training against validation error, over the epochs, the number of examples or a model's capacity."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from evalkit._checks import Array, as_numbers, as_rows
from evalkit._language import Language
from evalkit.plots.style import GERMAN, GREY, LINES, canvas, legend_on_top, styled

MAX_TICKS = 8  # more labels would run into each other on a phone


@styled
def learning_curves(
    steps: ArrayLike,
    panels: Mapping[str, tuple[ArrayLike, ArrayLike]],
    *,
    xlabel: str,
    ylabel: str | None = None,
    log: bool = False,
    ax: Axes | None = None,
    language: str = "de",
) -> None:
    """One panel per {title: (train, validation)}, each with a row per step and a column per fold or seed.

    The lines are the means, and the bands reach from the lowest value to the highest.
    """
    steps = as_steps(steps, "steps")
    if not isinstance(panels, Mapping) or not panels:
        raise ValueError("Geben Sie jedem Bild einen Titel, etwa {'Netz': (train, validation)}.")
    checked = {
        title: [as_measurements(values, (len(steps),)) for values in pair] for title, pair in panels.items()
    }
    say = Language(language)
    ylabel = say("Fehlerrate", "Error rate") if ylabel is None else ylabel
    axes = canvas(ax, say, 1 + 2.9 * len(panels), rows=len(panels), gridspec_kw={"hspace": 0.08})
    for panel in axes[1:]:
        panel.sharey(axes[0])
    for panel, (title, (train, validation)) in zip(axes, checked.items(), strict=True):
        draw_pair(panel, steps, band(train), band(validation), log=log, say=say)
        panel.set(title=title, xlabel=xlabel, ylabel=ylabel)
    axes[0].set_ylim(bottom=0)
    legend_on_top(axes[0], ax is None, handles=axes[0].lines[-2:])


def band(values: Array) -> Array:
    """Replaces the repeats on the last axis with (lowest, mean, highest)."""
    return np.stack([values.min(axis=-1), values.mean(axis=-1), values.max(axis=-1)], axis=-1)


def draw_pair(
    ax: Any, steps: Array, train: Array, validation: Array, *, log: bool, say: Language = GERMAN
) -> None:
    few = len(steps) <= MAX_TICKS
    for values, label, color, dashes in [
        (train, "Training", GREY, "--"),
        (validation, say("Validierung", "Validation"), LINES[0], "-"),
    ]:
        lowest, mean, highest = values.T
        ax.fill_between(steps, lowest, highest, color=color, alpha=0.2, linewidth=0)
        ax.plot(steps, mean, dashes, marker="o" if few else "", color=color, label=label)
    if log:
        ax.set_xscale("log")
        ax.minorticks_off()
    if log or few:
        ticks = steps[:: 1 + (len(steps) - 1) // MAX_TICKS]
        ax.set_xticks(ticks, [say.number(tick) for tick in ticks])


def as_steps(steps: ArrayLike, name: str) -> Array:
    steps = as_numbers(steps, name)
    if len(steps) < 2 or steps[0] < 1 or (np.diff(steps) <= 0).any() or (steps % 1).any():
        raise ValueError(f"{name} muss mindestens zwei ganze Zahlen ab 1 enthalten, aufsteigend sortiert.")
    return steps.astype(np.int64)


def as_measurements(values: ArrayLike, grid: tuple[int, ...]) -> Array:
    """An array of the shape (*grid, repeats). A single run may come without the last axis."""
    array = as_rows(values, "Die Tabelle der Messwerte")
    if array.shape == grid:
        array = array[..., np.newaxis]
    if array.shape[:-1] != grid or array.dtype.kind not in "iuf" or not np.isfinite(array).all():
        wanted = ", ".join(map(str, grid))
        raise ValueError(
            f"Die Messwerte müssen endliche Zahlen in der Form ({wanted}, Wiederholungen) sein. "
            f"Übergeben wurde die Form {array.shape}."
        )
    return array
