"""Tasks that ask for the metrics of two classes."""

from random import Random

import numpy as np

import evalkit
from coursekit.exams.notation import equation, figure, formula, frac, minus, paragraphs, percent, plus, times
from coursekit.exams.stories import STORIES, Integers, binary_matrix, labels, matrix_table
from coursekit.exams.tasks import SEVERAL_STEPS, Question, Task, count, earning, require, share, telling

TESTED = 100_000
F_BETA = r"F_\beta = " + frac(r"(1 + \beta^2) \cdot TP", r"(1 + \beta^2) \cdot TP + \beta^2 \cdot FN + FP")
MCC = "MCC = " + frac(r"TP \cdot TN - FP \cdot FN", r"\sqrt{W}")


def metric_questions(matrix: Integers) -> dict[str, Question]:
    y = labels(matrix)
    tp, fp, tn, fn = c = evalkit.counts(*y)
    recall, precision, accuracy = evalkit.recall(*y), evalkit.precision(*y), evalkit.accuracy(*y)
    specificity, f1, n = evalkit.specificity(*y), evalkit.f1(*y), sum(c)
    only_tp = {"Sie haben TP durch die Zahl aller Beispiele geteilt.": tp / n}
    is_accuracy = {"Das ist die Accuracy, der Anteil aller richtigen Entscheidungen.": accuracy}
    is_specificity = {"Das ist die Spezifität. Prüfen Sie, welche Klasse die positive ist.": specificity}
    negative_precision = {
        "Das ist TN / (TN + FN), also die Precision der negativen Klasse.": evalkit.precision(*y, positive=0)
    }
    questions = [
        share(
            "Recall",
            recall,
            equation(frac("TP", "TP + FN"), frac(tp, plus([tp, fn])), result=recall),
            {
                "Das ist die Precision. Der Recall teilt durch alle Positiven, TP + FN.": precision,
                "Das ist der Anteil der übersehenen Positiven. In den Zähler gehört TP.": 1 - recall,
            }
            | only_tp
            | is_specificity
            | is_accuracy,
        ),
        share(
            "Precision",
            precision,
            equation(frac("TP", "TP + FP"), frac(tp, plus([tp, fp])), result=precision),
            {
                "Das ist der Recall. Die Precision teilt durch alle Meldungen, TP + FP.": recall,
                "Das ist der Anteil der Fehlalarme an den Meldungen. In den Zähler gehört TP.": 1 - precision,
            }
            | only_tp
            | negative_precision
            | is_accuracy,
        ),
        share(
            "Spezifität",
            specificity,
            equation(frac("TN", "TN + FP"), frac(tn, plus([tn, fp])), result=specificity),
            {
                "Das ist die FPR. Die Spezifität ist ihr Gegenstück, 1 − FPR.": 1 - specificity,
                "Das ist der Recall. Die Spezifität fragt nach den tatsächlich Negativen.": recall,
                "Sie haben TN durch die Zahl aller Beispiele geteilt.": tn / n,
            }
            | negative_precision
            | is_accuracy,
        ),
        share(
            "Accuracy",
            accuracy,
            equation(frac("TP + TN", "n"), frac(plus([tp, tn]), n), result=accuracy),
            {
                "Das ist die Fehlerrate. Die Accuracy zählt die richtigen Entscheidungen.": 1 - accuracy,
                "Im Zähler fehlt TN. Auch das sind richtige Entscheidungen.": tp / n,
                "Im Zähler fehlt TP. Auch das sind richtige Entscheidungen.": tn / n,
                "Das ist das Mittel aus Recall und Spezifität.": evalkit.balanced_accuracy(*y),
            },
        ),
        share(
            "F1-Wert",
            f1,
            equation(
                frac(times(2, "Precision", "Recall"), "Precision + Recall"),
                frac(times(2, "TP"), plus([times(2, "TP"), "FP", "FN"])),
                frac(2 * tp, plus([2 * tp, fp, fn])),
                result=f1,
            ),
            {
                "Das ist das arithmetische Mittel aus Precision und Recall, nicht das harmonische.": (
                    (precision + recall) / 2
                ),
                "Im Zähler fehlt der Faktor 2.": f1 / 2,
                "Das ist TP / (TP + FP + FN). Im F1-Wert zählt TP oben und unten doppelt.": tp / (n - tn),
            },
            steps=["die Formel des F1-Werts"],
            tolerance=SEVERAL_STEPS,
        ),
    ]
    return {question.label: question for question in questions}


def metrics_from_matrix(random: Random) -> Task:
    story, matrix = random.choice(STORIES), binary_matrix(random)
    return Task(
        paragraphs(
            f"{story.opening} Berechnen Sie die Kennzahlen aus dieser Konfusionsmatrix.",
            matrix_table(matrix, [story.negative, story.positive]),
        ),
        list(metric_questions(matrix).values()),
        _read_off(matrix),
    )


def transposed_matrix(random: Random) -> Task:
    story, matrix = random.choice(STORIES), binary_matrix(random)
    step = random.choice((1, -1))  # -1 puts the positive class first
    shown, names = matrix.T[::step, ::step], [story.negative, story.positive][::step]
    right, misread = metric_questions(matrix), metric_questions(shown)
    habit = "So rechnet, wer die Matrix wie im Buch liest. Hier steht aber die Vorhersage in den Zeilen"
    habit += "." if step == 1 else ", und die positive Klasse kommt zuerst."
    return Task(
        paragraphs(
            f"{story.opening} Der Hersteller veröffentlicht diese Konfusionsmatrix. Berechnen Sie die "
            "Kennzahlen.",
            matrix_table(shown, names, rows="vorhergesagt", columns="tatsächlich"),
        ),
        [
            share(q.label, q.value, q.working, {habit: misread[q.label].value, **q.mistakes})
            for q in (right["Recall"], right["Precision"], right["Spezifität"])
        ],
        f"Die Matrix ist transponiert: In den Zeilen steht die Vorhersage. {_read_off(matrix)}",
        difficulty=step,
    )


def precision_from_prevalence(random: Random) -> Task:
    story = random.choice(STORIES)
    positives = random.choice((200, 500, 1000, 2000, 4000, 5000))
    negatives = TESTED - positives
    tp = positives * random.choice((70, 75, 80, 85, 90, 95)) // 100
    fp = negatives * random.choice((1, 2, 3, 4, 5, 8)) // 100
    require(tp != fp)
    matrix = np.array([[negatives - fp, fp], [positives - tp, tp]])
    y = labels(matrix // np.gcd.reduce(matrix, axis=None))  # the same shares from fewer labels
    recall, specificity, precision = evalkit.recall(*y), evalkit.specificity(*y), evalkit.precision(*y)
    prevalence, fpr = positives / TESTED, 1 - specificity
    questions = [
        count(
            "Erwartete Zahl der TP",
            tp,
            equation("TP", times(recall, positives), result=tp),
            {
                "Das sind alle Positiven. Gefunden wird nur ein Teil von ihnen.": positives,
                "Das sind die übersehenen Positiven, FN.": positives - tp,
                "Die Sensitivität gilt nur für die Positiven, nicht für alle Geprüften.": recall * TESTED,
                "Sie haben die Spezifität genommen. Für die Positiven gilt die Sensitivität.": (
                    specificity * positives
                ),
            },
        ),
        count(
            "Erwartete Zahl der FP",
            fp,
            equation("FP", times(f"({minus(1, specificity)})", negatives), result=fp),
            {
                "Fehlalarme gibt es nur unter den Negativen. Ziehen Sie erst die Positiven ab.": fpr * TESTED,
                "Das ist TN. Der Anteil der Fehlalarme ist 1 − Spezifität.": negatives - fp,
                "Das sind die übersehenen Positiven, FN.": positives - tp,
                "Sie haben 1 − Sensitivität genommen statt 1 − Spezifität.": (1 - recall) * negatives,
            },
            steps=[f"1 − Spezifität auf die {figure(negatives)} Negativen bezogen"],
        ),
        share(
            "Precision",
            precision,
            equation(frac("TP", "TP + FP"), frac(tp, plus([tp, fp])), result=precision),
            {
                "Das ist die Sensitivität. Die Precision geht von den Meldungen aus.": recall,
                "Das ist die Spezifität. Die Precision geht von den Meldungen aus.": specificity,
                "Die Prävalenz fehlt. So groß wäre die Precision bei gleich großen Klassen.": (
                    recall / (recall + fpr)
                ),
                "Sie haben TP durch FP geteilt statt durch TP + FP.": tp / fp,
                "Das ist der Anteil der Fehlalarme an den Meldungen.": 1 - precision,
                "Das ist die Accuracy.": evalkit.accuracy(*y),
                **telling(
                    precision,
                    {
                        "Sie haben die Fehlalarme unter allen Geprüften gezählt statt nur "
                        "unter den Negativen.": tp / (tp + fpr * TESTED)
                    },
                ),
            },
            steps=["TP durch TP + FP geteilt"],
        ),
    ]
    return Task(
        f"{story.opening} Die Sensitivität beträgt {percent(recall)}, die Spezifität {percent(specificity)}. "
        f"Im Einsatz liegt die Prävalenz bei {percent(prevalence)}. Rechnen Sie mit {figure(TESTED)} "
        f"{story.things}.",
        questions,
        f"Positiv sind {equation(times(prevalence, TESTED), result=positives)} {story.things}, negativ die "
        f"übrigen {figure(negatives)}.",
    )


def rare_class(random: Random) -> Task:
    story, matrix = random.choice(STORIES), binary_matrix(random, sizes=(500, 800, 1000))
    y = labels(matrix)
    tp, fp, tn, fn = c = evalkit.counts(*y)
    require(tp + fn <= sum(c) / 10)
    balanced, f2, mcc = evalkit.balanced_accuracy(*y), evalkit.fbeta(*y, beta=2), evalkit.mcc(*y)
    sums = (tp + fp, tp + fn, tn + fp, tn + fn)
    questions = [
        share(
            "Balanced Accuracy",
            balanced,
            "Das Mittel aus Recall und Spezifität: "
            + equation(
                times(frac(1, 2), rf"\left({frac(tp, tp + fn)} + {frac(tn, tn + fp)}\right)"), result=balanced
            ),
            {
                "Das ist die gewöhnliche Accuracy. In ihr geht die seltene Klasse unter.": evalkit.accuracy(
                    *y
                ),
                "Sie haben Recall und Precision gemittelt statt Recall und Spezifität.": (
                    (evalkit.recall(*y) + evalkit.precision(*y)) / 2
                ),
                "Sie haben durch die Spaltensummen geteilt statt durch die Zeilensummen.": (
                    evalkit.precision(*y, average="macro")
                ),
            },
            steps=[f"Recall {figure(evalkit.recall(*y))} und Spezifität {figure(evalkit.specificity(*y))}"],
            tolerance=SEVERAL_STEPS,
        ),
        share(
            "F-beta-Wert für β = 2",
            f2,
            r"Wegen $\beta^2 = 4$ zählt ein übersehener Fall viermal so viel wie ein Fehlalarm: "
            + equation(
                frac(times(5, "TP"), plus([times(5, "TP"), times(4, "FN"), "FP"])),
                frac(5 * tp, plus([5 * tp, 4 * fn, fp])),
                result=f2,
            ),
            {
                "Das ist der F1-Wert. Bei β = 2 wiegen die FN schwerer.": evalkit.f1(*y),
                "Sie haben die FP stärker gewichtet. Bei β = 2 sind es die FN.": evalkit.fbeta(*y, beta=0.5),
                "Sie haben mit β gewichtet statt mit β².": evalkit.fbeta(*y, beta=2**0.5),
            },
            steps=["β, TP, FN und FP richtig eingesetzt"],
            tolerance=SEVERAL_STEPS,
        ),
        share(
            "MCC",
            mcc,
            "Im Zähler steht TP · TN − FP · FN, unter der Wurzel das Produkt der Zeilen- und Spaltensummen: "
            + equation(frac(minus(times(tp, tn), times(fp, fn)), rf"\sqrt{{{times(*sums)}}}"), result=mcc),
            telling(
                mcc,
                {
                    earning(1, "Im Zähler haben Sie FP · FN addiert statt abgezogen."): (
                        mcc * (tp * tn + fp * fn) / (tp * tn - fp * fn)
                    ),
                    earning(1, "Im Zähler sind die beiden Produkte vertauscht."): -mcc,
                    "Das ist Cohens Kappa.": evalkit.cohen_kappa(*y),
                },
            ),
            steps=[
                f"der Zähler, {figure(tp * tn - fp * fn)}",
                "der Nenner, mit allen vier Summen unter der Wurzel",
            ],
        ),
    ]
    return Task(
        paragraphs(
            f"{story.opening} Weil diese Klasse selten ist, sagt die Accuracy wenig. Berechnen Sie drei "
            "andere Kennzahlen.",
            matrix_table(matrix, [story.negative, story.positive]),
            f"Es gilt {formula(F_BETA)} und {formula(MCC)}. Dabei ist $W$ das Produkt der beiden "
            "Zeilensummen und der beiden Spaltensummen.",
        ),
        questions,
        _read_off(matrix),
    )


def _read_off(matrix: Integers) -> str:
    c = evalkit.counts(*labels(matrix))
    tp, fp, tn, fn = (formula(f"{name.upper()} = {value}") for name, value in c._asdict().items())
    return f"Lesen Sie zuerst ab: {tp}, {fp}, {fn} und {tn}."
