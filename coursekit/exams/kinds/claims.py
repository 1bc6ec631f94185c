"""Tasks on what a thesis may claim: a lead in a cross-validation, and a language model's share."""

import math
from random import Random

import numpy as np

import evalkit
from coursekit.exams.notation import (
    equation,
    figure,
    formula,
    frac,
    interim,
    minus,
    paragraphs,
    percent,
    plus,
    table,
    times,
)
from coursekit.exams.stories import labels, matrix_table
from coursekit.exams.tasks import SEVERAL_STEPS, Task, choice, earning, require, share

FOLDS = 5
T, Z = 2.776, 1.96  # T is for five folds
TOPICS = ("Beschwerde", "Werbung", "Lob", "Frage")


def lead_in_folds(random: Random) -> Task:
    b = np.array([random.randint(68, 82) for _ in range(FOLDS)]) / 100
    lead = random.randint(2, 7)
    gaps = np.array([lead + random.randint(-2, 5) for _ in range(FOLDS)]) / 100
    mean, _, high = evalkit.compare_folds({"A": b + gaps, "B": b}, evalkit.kfold(100, FOLDS))["A", "B"]
    half, s = high - mean, round(float(gaps.std(ddof=1)), 3)
    # The rounded s of the text must lead to the same result, and the verdict must not hang on rounding.
    require(s >= 0.015 and figure(T * s * math.sqrt(1 / FOLDS + 1 / (FOLDS - 1))) == figure(half))
    require(abs(mean - half) > 0.004)
    is_shown = mean > half
    require(not is_shown or random.random() < 0.3)  # or most variants would have the same verdict
    position = f"Das Intervall reicht von {figure(round(mean - half, 3))} bis {figure(round(high, 3))}."
    verdicts = {
        "ein Vorsprung von A ist belegt": f"{position} Ein Beleg ist es nur, wenn es ganz über 0 liegt.",
        "ein Unterschied ist nicht belegt": f"{position} Offen bleibt die Frage nur, wenn es die 0 enthält.",
        "beide sind nachweislich gleich gut": "Das Intervall lässt auch einen Vorsprung von A zu.",
    }
    root = rf"\sqrt{{{plus([frac(1, FOLDS), frac(1, FOLDS - 1)])}}}"
    questions = [
        share(
            "Mittlere Differenz A minus B",
            mean,
            equation(r"\bar d", frac(plus(gaps.tolist()), FOLDS), result=mean),
            {
                earning(1, "Das ist die Summe der Differenzen. Teilen Sie noch durch k."): FOLDS * mean,
                earning(1, "Für den Mittelwert teilen Sie durch k, nicht durch k − 1."): FOLDS
                * mean
                / (FOLDS - 1),
            },
            steps=["die fünf Differenzen, oder die Mittelwerte von A und B"],
        ),
        share(
            "Halbe Breite h des korrigierten Intervalls",
            half,
            equation("h", times(T, s, root), result=half),
            {
                "Das ist der gewöhnliche t-Test. Es fehlt der Zuschlag 1 / (k − 1).": T
                * s
                / math.sqrt(FOLDS),
                "Bei fünf Folds gehört t in die Formel, nicht 1,96.": half * Z / T,
                "Das ist der Standardfehler. Es fehlt der Faktor t.": half / T,
                earning(1, "Sie haben die Wurzel vergessen."): T * s * (1 / FOLDS + 1 / (FOLDS - 1)),
            },
            steps=[f"t, s und k = {FOLDS} richtig eingesetzt"],
        ),
        choice("Was folgt aus dem 95-%-Intervall?", verdicts, list(verdicts)[not is_shown]),
    ]
    return Task(
        paragraphs(
            "Die Modelle A und B durchlaufen dieselbe Kreuzvalidierung. Die Tabelle nennt ihre Accuracy.",
            table(["Fold", "A", "B"], *([i + 1, b[i] + gaps[i], b[i]] for i in range(FOLDS))),
            f"Die Differenzen haben die Standardabweichung {formula(f's = {figure(s)}')}. Bei $k$ Folds hat "
            "das korrigierte Intervall um die mittlere Differenz die halbe Breite "
            r"$h = t \cdot s \cdot \sqrt{\dfrac{1}{k} + \dfrac{1}{k - 1}}$. "
            f"Hier ist {formula(f't = {figure(T)}')}.",
        ),
        questions,
    )


def corrected_share(random: Random) -> Task:
    topic, total = random.choice(TOPICS), random.choice((5000, 10_000, 20_000))
    checked, flagged = 200, random.choice((40, 50, 60, 75, 80))
    tp, fn = flagged - random.randint(8, flagged // 2), random.randint(3, 15)
    reported = (flagged // 2 + random.choice((-4, -3, -2, 2, 3, 4))) / 100
    matrix = np.array([[checked - flagged - fn, flagged - tp], [fn, tp]])
    y_checked, said = labels(matrix)
    unchecked = np.arange(total - checked) < round(reported * total) - flagged
    value = evalkit.corrected_share(unchecked, y_checked, said).value
    precision, missed = evalkit.precision(y_checked, said), fn / (checked - flagged)
    recall = evalkit.recall(y_checked, said)
    weighted = plus([times(reported, interim(precision)), times(1 - reported, interim(missed))])
    questions = [
        share(
            "Anteil der tatsächlich Positiven unter den gemeldeten Texten",
            precision,
            equation(frac("TP", "TP + FP"), frac(tp, flagged), result=precision),
            {"Das ist der Recall. Gefragt ist nach der Spalte der gemeldeten Texte.": recall},
        ),
        share(
            "Anteil der tatsächlich Positiven unter den nicht gemeldeten Texten",
            missed,
            equation(frac("FN", "FN + TN"), frac(fn, minus(checked, flagged)), result=missed),
            {
                "Sie haben durch die Zahl der Positiven geteilt. Gefragt ist nach einer Spalte.": 1 - recall,
                "Das ist der Anteil der Negativen in dieser Spalte.": 1 - missed,
            },
        ),
        share(
            "Geschätzter Anteil der tatsächlich Positiven unter allen Texten",
            value,
            "Gewichten Sie die beiden Anteile mit der Größe ihrer Stapel: "
            + formula(rf"p \approx {weighted}")
            + " "
            + formula(rf"\approx {figure(value)}"),
            {
                "Das ist der Anteil, den das Modell meldet. Er ist verzerrt.": reported,
                "Das ist der Anteil in der Stichprobe allein, ohne die Größe der Stapel.": (tp + fn)
                / checked,
                "Es fehlen die Positiven unter den nicht gemeldeten Texten.": reported * precision,
                "Die beiden Stapel sind verschieden groß. Gewichten Sie sie.": (precision + missed) / 2,
            },
            steps=[f"die Anteile mit {figure(reported)} und {figure(1 - reported)} gewichtet"],
            tolerance=SEVERAL_STEPS,
        ),
    ]
    return Task(
        paragraphs(
            f"Ein Sprachmodell ordnet {figure(total)} Texte ein. Die positive Klasse ist „{topic}“. "
            f"Es meldet {percent(reported)} aller Texte als positiv. Sie prüfen {checked} zufällig "
            "gezogene Texte:",
            matrix_table(matrix, ["Sonstiges", topic]),
            "In der Stichprobe weicht der gemeldete Anteil zufällig etwas ab. Schätzen Sie, welcher Anteil "
            "aller Texte tatsächlich positiv ist. Teilen Sie dazu in zwei Stapel: die gemeldeten Texte und "
            "die übrigen.",
        ),
        questions,
    )
