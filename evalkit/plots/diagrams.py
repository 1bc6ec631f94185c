"""Diagrams that explain the four outcomes: a tested population, and matrices coloured by outcome."""

from collections.abc import Collection, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle, Rectangle
from numpy.typing import ArrayLike, NDArray

from evalkit._language import Language
from evalkit.plots.matrices import evident_positive
from evalkit.plots.style import COLORS, GREY, INK, TINTS, canvas, styled

# Each outcome as (actually positive, predicted positive), in the order of `evalkit.counts`.
_SIDES = {"tp": (True, True), "fp": (False, True), "tn": (False, False), "fn": (True, False)}
_OUTCOME = {sides: outcome for outcome, sides in _SIDES.items()}

# The population's map: the ill stand left of the border, the positively tested inside the circle.
_WIDTH, _HEIGHT, _BORDER = 10.0, 7.0, 2.3
_CENTER, _RADIUS = (3.0, 3.5), 2.6
_TAGS = {"tp": (1.4, 3.5), "fp": (3.9, 3.5), "tn": (7.8, 3.5), "fn": (1.15, 6.5)}
_MOST_PEOPLE = 200
_TEXT_SIZE = 14


@styled
def population(
    counts: tuple[int, int, int, int],
    colored: Collection[str] = tuple(_SIDES),
    *,
    circle: bool = True,
    ax: Axes | None = None,
    language: str = "de",
) -> None:
    """Draw a dot per person for (tp, fp, tn, fn), and colour and name the regions in `colored`."""
    if min(counts) < 0 or sum(counts) > _MOST_PEOPLE:
        raise ValueError(f"Das Bild braucht vier Anzahlen ab 0, zusammen höchstens {_MOST_PEOPLE}.")
    if not set(colored) <= set(_SIDES):
        raise ValueError('colored muss eine Liste aus "tp", "fp", "tn" und "fn" sein.')
    say = Language(language)
    ax = canvas(ax, say, height=4.9)[0]
    for (outcome, (ill, _)), count in zip(_SIDES.items(), counts, strict=True):
        ink = "0.72" if colored and outcome not in colored else INK
        x, y = _spread(_free_spots(outcome), count).T
        ax.scatter(x, y, s=70, facecolor=ink if ill else "white", edgecolor=ink, zorder=3, gid=outcome)
        _fill_region(ax, outcome, TINTS[outcome] if outcome in colored else "white")
        if outcome in colored:
            tag = f"{outcome.upper()}: {count}"
            ax.text(*_TAGS[outcome], tag, ha="center", va="center", size=_TEXT_SIZE, weight="bold")
    ax.add_patch(Rectangle((0, 0), _WIDTH, _HEIGHT, fill=False, edgecolor=INK, zorder=2, clip_on=False))
    ax.vlines(_BORDER, 0, _HEIGHT, color=INK, linewidth=1.5)
    if circle:
        ax.add_patch(Circle(_CENTER, _RADIUS, fill=False, edgecolor=INK, linewidth=2.5, zorder=2, gid="hits"))
        ax.annotate(
            say("Treffermenge: Test positiv", "hit set: test positive"),
            (_CENTER[0], _CENTER[1] - _RADIUS),
            (_CENTER[0], -0.6),
            ha="center",
            size=_TEXT_SIZE,
            arrowprops={"arrowstyle": "-", "color": INK},
        )
    ax.text(_BORDER / 2, _HEIGHT + 0.2, say("● krank", "● ill"), ha="center", size=_TEXT_SIZE)
    ax.text((_BORDER + _WIDTH) / 2, _HEIGHT + 0.2, say("○ gesund", "○ healthy"), ha="center", size=_TEXT_SIZE)
    ax.set(xlim=(0, _WIDTH), ylim=(-0.8, _HEIGHT + 0.7), aspect="equal")
    ax.set_axis_off()


@styled
def outcome_matrix(
    matrix: ArrayLike,
    names: Sequence[str],
    positive: int | None = None,
    *,
    sums: bool = False,
    ax: Axes | None = None,
    language: str = "de",
) -> None:
    """Draw a confusion matrix, each cell marked as the outcome it is for the class at index `positive`.

    Without `positive`, only the diagonal is marked. `sums` adds the row and column totals.
    """
    cells = _checked(matrix, names, positive)
    say = Language(language)
    ax = canvas(ax, say, height=2.0 + 0.8 * len(cells) + 0.5 * sums)[0]
    _draw_matrix(ax, cells, names, evident_positive(names) if positive is None else positive, say)
    if sums:
        _draw_sums(ax, cells, say)


@styled
def folded_matrix(
    matrix: ArrayLike, names: Sequence[str], positive: int, *, ax: Axes | None = None, language: str = "de"
) -> None:
    """Draw a confusion matrix above the 2×2 matrix "the class at index `positive` against the rest"."""
    cells = _checked(matrix, names, positive)
    chosen = np.arange(len(cells)) == positive
    folded = [[cells[rows][:, columns].sum() for columns in (~chosen, chosen)] for rows in (~chosen, chosen)]
    say, name = Language(language), names[positive]
    top, bottom = canvas(ax, say, height=8, rows=2, height_ratios=[3, 2], gridspec_kw={"hspace": 0.08})
    _draw_matrix(top, cells, names, positive, say)
    _draw_matrix(bottom, np.array(folded), ["Rest", name], 1, say)
    top.set_title(say(f"Aus Sicht von {name}", f"As seen from {name}"), size=16, pad=12)
    bottom.set_title(
        say(f"Gefaltet: {name} gegen den Rest", f"Folded: {name} against the rest"), size=16, pad=12
    )


def _fill_region(ax: Axes, outcome: str, color: str) -> None:
    ill, flagged = _SIDES[outcome]
    left, right = (0, _BORDER) if ill else (_BORDER, _WIDTH)
    side = Rectangle((left, 0), right - left, _HEIGHT, transform=ax.transData)
    region = ax.add_patch(Circle(_CENTER, _RADIUS) if flagged else side)
    region.set(facecolor=color, linewidth=0, zorder=flagged, gid=outcome)
    if flagged:
        region.set_clip_path(side)


def _free_spots(outcome: str) -> NDArray[np.float64]:
    """A fine grid over the outcome's region that keeps clear of all lines and of the region's name."""
    ill, flagged = _SIDES[outcome]
    x, y = np.mgrid[0.1:_WIDTH:0.07, 0.1:_HEIGHT:0.07]
    beyond_border = x - _BORDER
    beyond_circle = np.hypot(x - _CENTER[0], y - _CENTER[1]) - _RADIUS
    free = (-beyond_border if ill else beyond_border) > 0.15
    free &= (-beyond_circle if flagged else beyond_circle) > 0.15
    free &= (abs(x - _TAGS[outcome][0]) > 1) | (abs(y - _TAGS[outcome][1]) > 0.4)
    return np.column_stack([x[free], y[free]])


def _spread(spots: NDArray[np.float64], count: int) -> NDArray[np.float64]:
    """Choose evenly spaced spots: each dot moves to the middle of the spots nearest to it (k-means)."""
    dots = spots[np.linspace(0, len(spots), count + 2, dtype=int)[1:-1]]
    for _ in range(25 if count else 0):
        nearest = (np.sum(dots**2, axis=1) - 2 * spots @ dots.T).argmin(axis=1)
        for dot in range(count):
            own = spots[nearest == dot]
            dots[dot] = own[np.linalg.norm(own - own.mean(axis=0), axis=1).argmin()]
    return dots


def _checked(matrix: ArrayLike, names: Sequence[str], positive: int | None) -> NDArray[np.int64]:
    cells = np.asarray(matrix)
    if cells.shape != (len(names), len(names)):
        raise ValueError("Die Matrix braucht für jeden Namen genau eine Zeile und eine Spalte.")
    if not np.all((cells >= 0) & (cells % 1 == 0)):
        raise ValueError("In der Matrix müssen Anzahlen stehen, also ganze Zahlen ab 0.")
    if positive is not None and positive not in range(len(names)):
        raise ValueError(f"positive muss die Nummer einer Zeile sein, von 0 bis {len(names) - 1}.")
    return cells.astype(np.int64)


def _draw_matrix(
    ax: Axes, cells: NDArray[np.int64], names: Sequence[str], positive: int | None, say: Language
) -> None:
    for (row, column), count in np.ndenumerate(cells):
        if positive is None:
            fill, edge, tag = ("0.85", INK, say("richtig", "right")) if row == column else ("white", GREY, "")
        else:
            outcome = _OUTCOME[row == positive, column == positive]
            fill, edge, tag = TINTS[outcome], COLORS[outcome], outcome.upper()
        ax.add_patch(Rectangle((column - 0.48, row - 0.47), 0.96, 0.94, facecolor=fill, edgecolor=edge))
        ax.text(column, row - 0.24, tag, ha="center", va="center", size=_TEXT_SIZE)
        ax.text(column, row + 0.13, say.number(int(count)), ha="center", va="center", size=20, weight="bold")
    ax.set_xticks(range(len(names)), names)
    ax.set_yticks(
        range(len(names)), names, rotation=90 if max(len(str(name)) for name in names) > 4 else 0, va="center"
    )
    ax.set(xlim=(-0.5, len(names) - 0.5), ylim=(len(names) - 0.5, -0.5))
    ax.set_xlabel(say("vorhergesagt", "predicted"), weight="bold")
    ax.set_ylabel(say("tatsächlich", "actual"), weight="bold")
    ax.xaxis.set(label_position="top", ticks_position="top")
    ax.tick_params(length=0, labelsize=_TEXT_SIZE)
    ax.spines[:].set_visible(False)


def _draw_sums(ax: Axes, cells: NDArray[np.int64], say: Language) -> None:
    title = say("Summe", "Total")
    size = len(cells)
    margin = size - 0.2
    totals = [(margin, margin, cells.sum())]
    totals += [(margin, row, total) for row, total in enumerate(cells.sum(axis=1))]
    totals += [(column, margin, total) for column, total in enumerate(cells.sum(axis=0))]
    for x, y, total in totals:
        ax.text(x, y, say.number(total), ha="center", va="center", size=18)
    ax.annotate(title, (margin, -0.5), (0, 4), textcoords="offset points", ha="center", va="bottom")
    ax.annotate(title, (-0.5, margin), (8, 0), textcoords="offset points", ha="right", va="center")
    ax.set(xlim=(-0.5, size + 0.1), ylim=(size + 0.05, -0.5))
