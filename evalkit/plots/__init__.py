"""The book's figures. Each function draws a new one with pyplot, or into `ax`, in `language` "de" or "en"."""

from evalkit.plots.curves import pr, roc
from evalkit.plots.diagrams import folded_matrix, outcome_matrix, population
from evalkit.plots.evidence import intervals, reliability
from evalkit.plots.images import errors, gallery
from evalkit.plots.learning import learning_curves
from evalkit.plots.matrices import heatmap
from evalkit.plots.rounds import folds, spread
from evalkit.plots.style import number, percent

__all__ = [
    "errors",
    "folded_matrix",
    "folds",
    "gallery",
    "heatmap",
    "intervals",
    "learning_curves",
    "number",
    "outcome_matrix",
    "percent",
    "population",
    "pr",
    "reliability",
    "roc",
    "spread",
]
