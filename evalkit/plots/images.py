"""Galleries of images, above all of those that a model got wrong."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from evalkit._checks import as_numbers, as_rows, as_whole, require_same_length
from evalkit._language import Language
from evalkit._pairing import paired_labels
from evalkit.plots.style import canvas, styled

MAX_IMAGES = 120
SHOWN_ERRORS = 18


@styled
def gallery(
    images: ArrayLike,
    captions: Sequence[object],
    columns: int = 6,
    *,
    ax: Axes | None = None,
    language: str = "de",
) -> None:
    """Draws grey-scale images, each under its caption. Square images may be flattened."""
    pictures = as_rows(images, "images")
    require_same_length(images=pictures, captions=captions)
    side = math.isqrt(pictures[0].size)
    if pictures.ndim != 3:
        if pictures.ndim == 1 or side**2 != pictures[0].size:
            raise ValueError(f"images hat die Form {pictures.shape}. Übergeben Sie Bilder, etwa (n, 28, 28).")
        pictures = pictures.reshape(-1, side, side)
    if len(pictures) > MAX_IMAGES:
        raise ValueError(f"Eine Galerie fasst {MAX_IMAGES} Bilder. Wählen Sie einige aus, etwa mit [:18].")

    columns = as_whole(columns, "columns", minimum=1)
    rows = math.ceil(len(pictures) / columns)
    lines = 1 + max(str(caption).count("\n") for caption in captions)
    tiles = canvas(ax, Language(language), rows * (5.5 / columns + 0.1 + 0.22 * lines), rows, columns)
    for tile, picture, caption in zip(tiles, pictures, captions, strict=False):
        tile.imshow(picture, cmap="gray_r")
        tile.set_title(str(caption), fontsize="medium", pad=3)
    for tile in tiles:
        tile.set_axis_off()


@styled
def errors(
    images: ArrayLike,
    y_true: ArrayLike,
    y_pred: ArrayLike,
    scores: ArrayLike | None = None,
    *,
    ax: Axes | None = None,
    language: str = "de",
) -> None:
    """Draws the first 18 wrongly classified images, captioned "actual → predicted" and with any score."""
    pictures, say = as_rows(images, "images"), Language(language)
    classes, positions = paired_labels(y_true=y_true, y_pred=y_pred)
    actual, predicted = classes[positions]
    require_same_length(images=pictures, y_true=actual)
    wrong = np.flatnonzero(actual != predicted)[:SHOWN_ERRORS]
    captions = [f"{actual[i]} → {predicted[i]}" for i in wrong]
    if scores is not None:
        scores = as_numbers(scores, "scores")
        require_same_length(y_true=actual, scores=scores)
        captions = [
            f"{caption}\n{say.number(scores[i], 2)}" for caption, i in zip(captions, wrong, strict=True)
        ]
    if len(wrong):
        gallery(pictures[wrong], captions, ax=ax, language=language)
    else:
        ax = canvas(ax, say, height=0.6)[0]
        praise = say("Alle Bilder sind richtig klassifiziert.", "All images are classified rightly.")
        ax.text(0.5, 0.5, praise, ha="center")
        ax.set_axis_off()
