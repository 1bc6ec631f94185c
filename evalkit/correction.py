"""How common a class really is, if a model gave the labels and only a sample of them was checked."""

import math
from collections.abc import Iterator

from numpy.typing import ArrayLike

from evalkit._checks import Array, as_yes_or_no, require_same_length, require_same_order
from evalkit.reporting.blocks import Block, Paragraph, Shown
from evalkit.reporting.estimate import Estimate
from evalkit.reporting.shares import share
from evalkit.reporting.wording import Words

BY_CHANCE = 1e-4


class CorrectedShare(Shown, Estimate):
    """(value, low, high). Printed, it says what may be claimed."""

    _words = Words("de")

    def _blocks(self) -> Iterator[Block]:
        say = self._words
        value, interval, _ = say.written("accuracy", self, say.extra_digits("accuracy", self))
        yield Paragraph(
            say(
                f"Der Anteil der Positiven in der Grundgesamtheit beträgt geschätzt {value} "
                f"(95-%-Intervall: {interval}), sofern die geprüften Beispiele einzeln und zufällig aus "
                "allen gezogen und nicht zur Wahl von Modell oder Prompt verwendet wurden.",
                f"The share of positives in the population is an estimated {value} "
                f"(95% interval: {interval}), provided that the checked examples were drawn singly and at "
                "random from all, and not used to choose the model or the prompt.",
            )
        )
        yield Paragraph(
            say(
                "Wurden ganze Personen oder Dokumente mit je mehreren Zeilen geprüft, ist das Intervall zu "
                "schmal. Wurden aus solchen Daten einzelne Zeilen gezogen, gilt es für den Anteil unter den "
                "vorliegenden Zeilen, nicht für andere Personen.",
                "If whole people or documents with several rows each were checked, the interval is too "
                "narrow. If single rows were drawn from such data, it holds for the share among the rows at "
                "hand, not for other people.",
            )
        )
        yield Paragraph(
            say(
                "Verfahren: zweiphasige Stichprobe (Tenenbein 1970), eine Form der Prediction-Powered "
                "Inference (Angelopoulos et al. 2023); Intervall nach Zou et al. (2009).",
                "Method: double sampling (Tenenbein 1970), a form of prediction-powered inference "
                "(Angelopoulos et al. 2023); interval after Zou et al. (2009).",
            )
        )


def corrected_share(
    predicted: ArrayLike, y_checked: ArrayLike, predicted_checked: ArrayLike, *, language: str = "de"
) -> CorrectedShare:
    """The true share of positives with its 95 % interval, from a model's labels and a checked sample.

    `predicted` holds the model's labels for the unchecked rows. `y_checked` and `predicted_checked` hold the
    true labels and the model's for a random sample. All are 0 and 1, or False and True.

    The sample's rows must be drawn singly. All rows of a few people would tell less than their number says.
    """
    unchecked = as_yes_or_no(predicted, "predicted")
    truth, said = as_yes_or_no(y_checked, "y_checked"), as_yes_or_no(predicted_checked, "predicted_checked")
    require_same_length(y_checked=truth, predicted_checked=said)
    require_same_order(y_checked=y_checked, predicted_checked=predicted_checked)
    flagged = share(int(unchecked.sum() + said.sum()), len(unchecked) + len(said))
    _require_both_labels(said, flagged.value)

    # The share of true positives among the flagged rows and among the others, weighted by their sizes.
    among_flagged, among_others = _positives_among(said, truth), _positives_among(~said, truth)
    value = flagged.value * among_flagged.value + (1 - flagged.value) * among_others.value
    parts = [
        (among_flagged, flagged.value),
        (among_others, 1 - flagged.value),
        (flagged, among_flagged.value - among_others.value),
    ]
    # How far each part's own interval can move the result, down and up, added like standard errors.
    moves = [sorted(weight * (end - part.value) for end in (part.low, part.high)) for part, weight in parts]
    down, up = (math.hypot(*side) for side in zip(*moves, strict=True))
    result = CorrectedShare(value, max(value - down, 0.0), min(value + up, 1.0))
    result._words = Words(language)
    return result


def _require_both_labels(said: Array, flagged: float) -> None:
    """Refuse a sample that holds only one of the model's labels, if chance can hardly explain that."""
    if said.min() == said.max() and (flagged if said[0] else 1 - flagged) ** len(said) < BY_CHANCE:
        raise ValueError(
            f"In predicted_checked steht nur das Label {int(said[0])}, in predicted aber oft das andere. "
            "Ziehen Sie die geprüften Beispiele zufällig aus allen, unabhängig vom Label des Modells."
        )


def _positives_among(rows: Array, truth: Array) -> Estimate:
    """If none of these rows was checked, their share may be anything."""
    return (
        share(int(truth[rows].sum()), int(rows.sum())) if rows.any() else Estimate(float(truth.mean()), 0, 1)
    )
