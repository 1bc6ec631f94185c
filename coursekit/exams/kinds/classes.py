"""Tasks on three classes."""

from random import Random

import numpy as np

import evalkit
from coursekit.exams.kinds.matrices import outcome_questions
from coursekit.exams.notation import equation, figure, frac, minus, paragraphs, plus, times
from coursekit.exams.stories import Integers, labels, matrix_table
from coursekit.exams.tasks import SEVERAL_STEPS, Task, earning, require, share

SETTINGS = (
    ("Ein Netz erkennt Tiere auf Fotos.", ["Hund", "Katze", "Fuchs"]),
    ("Eine Anlage sortiert Abfall.", ["Glas", "Papier", "Metall"]),
    ("Eine Kamera zählt den Verkehr.", ["Auto", "Rad", "Bus"]),
    ("Ein Modell ordnet Musikstücke ein.", ["Pop", "Rock", "Jazz"]),
)
CLASS_SIZES = ((50, 30, 20), (60, 30, 10), (70, 20, 10), (50, 40, 10), (120, 50, 30), (100, 80, 20))


def folded_matrix(random: Random) -> Task:
    (opening, names), matrix, chosen = random.choice(SETTINGS), _three_classes(random), random.randrange(3)
    y_true, y_pred = labels(matrix)
    c = evalkit.counts(y_true == chosen, y_pred == chosen)
    require(len(set(c)) == 4)
    name, row, column = names[chosen], np.delete(matrix[chosen], chosen), np.delete(matrix[:, chosen], chosen)
    workings = {
        "TP": f"Zeile und Spalte „{name}“ kreuzen sich bei {c.tp}.",
        "FN": "Der Rest der Zeile: " + equation("FN", plus(row), result=c.fn),
        "FP": "Der Rest der Spalte: " + equation("FP", plus(column), result=c.fp),
        "TN": "Alles Übrige, auch die Verwechslungen der beiden anderen Klassen: "
        + equation("TN", minus(sum(c), c.tp, c.fn, c.fp), result=c.tn),
    }
    diagonal = int(matrix.trace())
    mistakes = {
        "TP": {f"Das ist die ganze Diagonale. TP ist nur die Zelle von „{name}“.": diagonal},
        "TN": {
            "Sie haben nur den Rest der Diagonale gezählt. Auch Verwechslungen zwischen den beiden anderen "
            f"Klassen sind TN, denn „nicht {name}“ stimmt.": diagonal - c.tp
        },
    }
    return Task(
        paragraphs(
            f"{opening} Fassen Sie die Konfusionsmatrix so zusammen, dass „{name}“ die positive Klasse ist "
            "und die beiden anderen gemeinsam die negative.",
            matrix_table(matrix, names),
        ),
        outcome_questions(c, workings, mistakes),
    )


def class_means(random: Random) -> Task:
    (opening, names), matrix = random.choice(SETTINGS), _three_classes(random)
    y, n, rows, columns = labels(matrix), matrix.sum(), matrix.sum(axis=1), matrix.sum(axis=0)
    recall, precision = ("Recall", evalkit.recall, rows), ("Precision", evalkit.precision, columns)
    (name, metric, sums), (other_name, other_metric, _) = random.sample([recall, precision], 2)
    macro, weighted = metric(*y, average="macro"), metric(*y, average="weighted")
    per_class = [frac(right, total) for right, total in zip(matrix.diagonal(), sums, strict=True)]
    swapped = earning(
        1, f"Sie haben Zeilen und Spalten vertauscht. So erhalten Sie das Mittel der Kennzahl {other_name}."
    )
    by_columns = "Die Gewichte sind die tatsächlichen Klassengrößen, also die Zeilensummen."
    class_values = [metric(y[0] == label, y[1] == label) for label in range(3)]
    questions = [
        share(
            f"{name}, Makro-Mittel",
            macro,
            "Jede Klasse zählt gleich viel: "
            + equation(times(frac(1, 3), rf"\left({plus(per_class)}\right)"), result=macro),
            {
                earning(
                    1, "Das ist das gewichtete Mittel. Im Makro-Mittel zählt jede Klasse gleich viel."
                ): weighted,
                "Das ist die Accuracy. Rechnen Sie erst je Klasse und mitteln Sie dann.": evalkit.accuracy(
                    *y
                ),
                swapped: other_metric(*y, average="macro"),
                earning(2, "Sie haben addiert, aber nicht durch 3 geteilt."): 3 * macro,
            },
            steps=[f"{name} jeder der drei Klassen", "die drei Werte gleich gewichtet"],
            tolerance=SEVERAL_STEPS,
        ),
        share(
            f"{name}, nach der tatsächlichen Klassengröße gewichtetes Mittel",
            weighted,
            "Jede Klasse zählt mit ihrem Anteil an den Daten, also nach ihrer Zeilensumme: "
            + equation(plus(map(times, rows / n, per_class)), result=weighted),
            {
                "Das ist das Makro-Mittel. Hier zählt jede Klasse nach ihrer Größe.": macro,
                f"Sie haben mit den Spaltensummen gewichtet. {by_columns}": float(columns / n @ class_values),
                swapped: other_metric(*y, average="weighted"),
                earning(1, "Die Gewichte ergeben zusammen schon 1. Teilen Sie nicht noch durch 3."): weighted
                / 3,
            },
            steps=[f"die Zeilensummen als Gewichte ({'; '.join(map(figure, rows / n))})"],
            tolerance=SEVERAL_STEPS,
        ),
    ]
    return Task(
        paragraphs(
            f"{opening} Berechnen Sie zwei Mittelwerte der Kennzahl {name}.", matrix_table(matrix, names)
        ),
        questions,
        f"Je Klasse teilen Sie die Diagonalzelle durch die "
        f"{'Zeilen' if name == 'Recall' else 'Spalten'}summe: "
        + ", ".join(
            f"{label} {equation(ratio, result=value)}"
            for label, ratio, value in zip(names, per_class, class_values, strict=True)
        )
        + ".",
        difficulty=name,
    )


def _three_classes(random: Random) -> Integers:
    rows = []
    for label, size in enumerate(random.choice(CLASS_SIZES)):
        row = [random.randint(1, max(3, size // 6)) for _ in range(2)]
        rows.append([*row[:label], size - sum(row), *row[label:]])
    return np.array(rows)
