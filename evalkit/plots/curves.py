"""ROC and precision-recall curves. Each takes its curves, and any points to mark, by name."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from evalkit._checks import as_probabilities, require_same_length
from evalkit._language import Language
from evalkit.plots.style import GREY, INK, canvas, styled

Curves = Mapping[str, tuple[ArrayLike, ...]]
Points = Mapping[str, tuple[float, float]]
GUESSING = ("blindes Raten", "random guessing")
DASHES = ("-", "--", "-.")  # colour is never the only cue


@styled
def roc(
    curves: Curves, points: Points | None = None, *, ax: Axes | None = None, language: str = "de"
) -> None:
    """Draws each {name: (fpr, tpr)} over the diagonal of guessing, and marks each {text: (fpr, tpr)}."""
    checked, say = _checked(curves), Language(language)
    xlabel = say("False-Positive-Rate (FPR)", "False positive rate (FPR)")
    ax = _unit_square(ax, say, xlabel, say("True-Positive-Rate (TPR)", "True positive rate (TPR)"))
    for (name, fpr, tpr), dashes in zip(checked, cycle(DASHES)):
        ax.plot(fpr, tpr, dashes, label=name)
    ax.plot([0, 1], [0, 1], ":", color=GREY, label=say(*GUESSING))
    _mark(ax, points or {})
    ax.legend(loc="lower right")


@styled
def pr(
    curves: Curves,
    points: Points | None = None,
    prevalence: float | None = None,
    *,
    ax: Axes | None = None,
    language: str = "de",
) -> None:
    """Draws each {name: (precision, recall)}, and marks each {text: (recall, precision)}.

    `prevalence`, the share of positives, adds the precision of guessing.
    """
    checked, say = _checked(curves), Language(language)
    ax = _unit_square(ax, say, "Recall", "Precision")
    for (name, precision, recall), dashes in zip(checked, cycle(DASHES)):
        # Steps, because their area is the average precision; straight lines would promise more.
        ax.plot(recall, precision, dashes, drawstyle="steps-post", label=name)
    if prevalence is not None:
        ax.plot([0, 1], [prevalence, prevalence], ":", color=GREY, label=say(*GUESSING))
    _mark(ax, points or {})
    ax.legend(loc="lower left", bbox_to_anchor=(0, 0.12))


def _checked(curves: Curves) -> list[tuple[str, ArrayLike, ArrayLike]]:
    if not isinstance(curves, Mapping):
        raise ValueError("Geben Sie jeder Kurve einen Namen, etwa {'Modell A': roc_curve(y_true, scores)}.")
    checked: list[tuple[str, ArrayLike, ArrayLike]] = []
    for name, (first, second, *_thresholds) in curves.items():
        first, second = as_probabilities(first, name), as_probabilities(second, name)
        require_same_length(x=first, y=second)
        checked.append((name, first, second))
    return checked


def _unit_square(given: Axes | None, say: Language, xlabel: str, ylabel: str) -> Axes:
    ax: Axes = canvas(given, say, height=5.2, width=5.6)[0]
    ax.set(xlabel=xlabel, ylabel=ylabel, xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), aspect="equal")
    ax.grid(alpha=0.25)
    return ax


def _mark(ax: Any, points: Points) -> None:
    for text, (x, y) in points.items():
        ax.plot(x, y, "o", color=INK, clip_on=False)
        offset = (8 if x < 0.5 else -8, -16 if y > 0.1 else 8)
        ax.annotate(text, (x, y), offset, textcoords="offset points", ha="left" if x < 0.5 else "right")
