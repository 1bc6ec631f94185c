"""What the tasks share: a setting, a drawn confusion matrix, and its labels for evalkit."""

from dataclasses import dataclass
from random import Random

import numpy as np
from numpy.typing import NDArray

from coursekit.exams.notation import table
from coursekit.exams.tasks import require

Integers = NDArray[np.int64]


@dataclass(frozen=True)
class Story:
    model: str
    things: str  # a plural that is the same in every case
    positive: str
    negative: str

    @property
    def opening(self) -> str:
        return f"{self.model} prüft {self.things}. Die positive Klasse ist „{self.positive}“."


STORIES = (
    Story("Ein Spamfilter", "Mails", "Spam", "erwünscht"),
    Story("Ein Schnelltest", "Blutproben", "infiziert", "unbedenklich"),
    Story("Eine Kamera am Fließband", "Platinen", "defekt", "intakt"),
    Story("Das Modell einer Bank", "Zahlungen", "betrügerisch", "regulär"),
    Story("Ein neuronales Netz", "Röntgenaufnahmen", "auffällig", "unauffällig"),
    Story("Ein Virenscanner", "Dateien", "schädlich", "harmlos"),
)


def binary_matrix(random: Random, sizes: tuple[int, ...] = (200, 250, 400, 500)) -> Integers:
    """[[TN, FP], [FN, TP]] of a useful model, with round class sizes and four different counts."""
    n, positives = random.choice(sizes), random.choice((20, 25, 40, 50, 60, 75, 80))
    fn, fp = random.randint(2, positives * 2 // 5), random.randint(3, positives * 3 // 5)
    matrix = np.array([[n - positives - fp, fp], [fn, positives - fn]])
    require(len(set(matrix.flat)) == 4)
    return matrix


def labels(matrix: Integers) -> tuple[Integers, Integers]:
    """(y_true, y_pred) with this confusion matrix."""
    actual, predicted = np.indices(matrix.shape).reshape(2, -1)
    return np.repeat(actual, matrix.ravel()), np.repeat(predicted, matrix.ravel())


def matrix_table(
    matrix: Integers, names: list[str], rows: str = "tatsächlich", columns: str = "vorhergesagt"
) -> str:
    corner = f"Zeile: {rows}<br>Spalte: {columns}"
    return table([corner, *names], *([name, *row] for name, row in zip(names, matrix.tolist(), strict=True)))
