"""Solves each kind of task from its printed text alone, without evalkit.

A solver returns the right answers, and for some questions what a named mistake must yield.
"""

import re
from fractions import Fraction
from itertools import product

import numpy as np
from scipy.stats import binomtest, ttest_rel


def numbers(text):
    found = re.findall(r"(?<![\w^])(\d+(?:\.\d{3})*(?:,\d+)?)(\s%)?", text)
    return [Fraction(n.replace(".", "").replace(",", ".")) / (100 if percent else 1) for n, percent in found]


def rows(task):
    lines = [line for line in task.text.splitlines() if line.startswith("| ") and "--" not in line]
    return [line.strip("| ").split(" | ") for line in lines]


def number_rows(task):
    return [numbers(" ".join(row[1:])) for row in rows(task)]


def positive_class(task):
    return re.search("„(.+?)“", task.text)[1]


def cells(task):
    """The counts by (actual, predicted), whichever way the table is labelled."""
    (corner, *columns), *body = rows(task)
    step = 1 if corner.startswith("Zeile: tatsächlich") else -1
    return {
        (name, column)[::step]: numbers(cell)[0]
        for name, *row in body
        for column, cell in zip(columns, row, strict=True)
    }


def outcomes(task, positive=None):
    """(tp, fp, fn, tn)"""
    positive = positive or positive_class(task)
    return [
        sum(n for (a, p), n in cells(task).items() if (p == positive, a == positive) == wanted)
        for wanted in product((True, False), repeat=2)
    ]


def four_counts(task, tp, fp, fn, tn):
    named = {"TP": tp, "FP": fp, "FN": fn, "TN": tn}
    return [named[question.label[:2]] for question in task.questions]


def matrix_from_story(task):
    n, a, b, c = numbers(task.text)
    if "unentdeckt" in task.text:
        positives, flagged, tp = n - a, b, n - a - c
    elif "durchgelassen" in task.text:
        positives, flagged, tp = c, n - a, c - b
    else:
        positives, flagged, tp = a, b, b - c
    fp, fn = flagged - tp, positives - tp
    tn = n - tp - fp - fn
    return four_counts(task, tp, fp, fn, tn), {(1, "Das ist FN"): fn, (3, "zweimal"): n - positives - flagged}


def metrics_from_matrix(task):
    tp, fp, fn, tn = outcomes(task)
    recall, precision = tp / (tp + fn), tp / (tp + fp)
    right = [
        recall,
        precision,
        tn / (tn + fp),
        (tp + tn) / (tp + fp + fn + tn),
        2 / (1 / recall + 1 / precision),
    ]
    return right, {
        (0, "Precision"): precision,
        (2, "FPR"): fp / (fp + tn),
        (4, "arithm"): (recall + precision) / 2,
    }


def transposed_matrix(task):
    tp, fp, fn, tn = outcomes(task)
    _, (a, b), (c, d) = number_rows(task)
    misread = {
        (0, "wie im Buch"): d / (c + d),
        (1, "wie im Buch"): d / (b + d),
        (2, "wie im Buch"): a / (a + b),
    }
    return [tp / (tp + fn), tp / (tp + fp), tn / (tn + fp)], misread


def matrix_from_metrics(task):
    n, positives, recall, precision = numbers(task.text)
    tp = recall * positives
    fp = tp / precision - tp
    right = four_counts(task, tp, fp, positives - tp, n - positives - fp)
    return right, {(0, "auf die Positiven"): precision * positives}


def precision_from_prevalence(task):
    recall, specificity, prevalence, n = numbers(task.text)
    hit, alarm = recall * prevalence, (1 - specificity) * (1 - prevalence)
    without_prevalence = recall / (recall + 1 - specificity)
    return [n * hit, n * alarm, hit / (hit + alarm)], {(2, "Prävalenz fehlt"): without_prevalence}


def folded_matrix(task):
    diagonal = sum(n for (a, p), n in cells(task).items() if a == p != positive_class(task))
    return four_counts(task, *outcomes(task)), {(3, "Rest der Diagonale"): diagonal}


def class_means(task):
    tp, fp, fn, _ = np.transpose([outcomes(task, name) for name in rows(task)[0][1:]])
    values = tp / (tp + (fn if "Recall" in task.text else fp))
    by_rows, by_columns = (sum(sizes * values) / sum(sizes) for sizes in (tp + fn, tp + fp))
    return [sum(values) / 3, by_rows], {(0, "gewichtete"): by_rows, (1, "Spaltensummen"): by_columns}


def fold_sizes(task):
    total, held_out, k, rates, widths = numbers(task.text)
    n = total - held_out
    largest = -(-n // k)
    return [largest, n - largest, rates * widths * k + 1, n], {(2, "addieren"): (rates + widths) * k + 1}


def roc_and_auc(task):
    scores, labels = number_rows(task)
    positives, negatives = ([s for s, y in zip(scores, labels, strict=True) if y == c] for c in (1, 0))
    assert len(scores) == 8
    right, mistakes = [], {}
    for index, question in enumerate(task.questions[:-1]):
        group, (threshold,) = positives if "TPR" in question.label else negatives, numbers(question.label)
        right.append(np.mean([score >= threshold for score in group]))
        if threshold in group:
            mistakes[index, "genau auf der Schwelle"] = np.mean([score > threshold for score in group])
    area = np.mean([(p > n) + (p == n) / 2 for p, n in product(positives, negatives)])
    return [*right, area], mistakes | {(4, "über der Kurve"): 1 - area}


def cheapest_threshold(task):
    fp_price, fn_price, positives, _ = numbers(task.text.split("|")[0])
    errors = {t: (fp, positives - tp) for t, tp, fp in zip(*number_rows(task), strict=True)}
    costs = {t: fp_price * fp + fn_price * fn for t, (fp, fn) in errors.items()}
    (asked,), best = numbers(task.questions[0].label), min(costs, key=costs.get)
    fp, fn = errors[asked]
    mistakes = {
        (0, "vertauscht"): fn_price * fp + fp_price * fn,
        (1, "wenigsten Fehler"): min(errors, key=lambda t: sum(errors[t])),
    }
    return [costs[asked], best, costs[best]], mistakes


def brier_score(task):
    scores, labels = np.array(number_rows(task))
    prevalence = labels.mean()
    right = [((scores - labels) ** 2).mean(), prevalence * (1 - prevalence)]
    return right, {(0, "nicht quadriert"): abs(scores - labels).mean()}


def wilson_interval(task):
    _, positives, flagged, x = map(int, numbers(task.text)[:4])
    n = positives if "Recall" in task.text else flagged
    interval = binomtest(x, n).proportion_ci(method="wilson")
    wald = x / n - 1.96 * (x / n * (1 - x / n) / n) ** 0.5
    low, high = interval.low, interval.high
    return [n, (low + high) / 2, (high - low) / 2, low, high], {(3, "Normalverteilung"): wald}


def mcnemar_test(task):
    _, (_, only_a), (only_b, _) = number_rows(task)
    p = binomtest(int(only_a), int(only_a + only_b)).pvalue
    verdict = f"{'A' if only_a > only_b else 'B'} ist signifikant" if p < 0.05 else "nicht nachgewiesen"
    return [only_a + only_b, p, verdict], {(1, "Faktor 2"): p / 2}


def find_the_leak(task):
    signs = r"Messungen werden zufällig|gemischt|in jedem Teil|ganzen Datensatz|der Klasse|Testdaten"
    leaks = re.findall(rf"^(\d)\. .*(?:{signs})", task.text, re.MULTILINE)
    assert len(leaks) <= 1
    return [f"Schritt {leaks[0]}" if leaks else "keinem"], {}


def learning_curve(task):
    (goal,) = numbers(task.text.split("<img")[0])
    sizes, validation, training = map(
        numbers, re.search('alt="(.*)Validierung(.*)Training(.*?)"', task.text).groups()
    )
    at = sizes.index(*numbers(task.questions[0].label))
    if validation[-1] <= 100 * goal:
        verdict = ["weder noch", "nichts ändern"]
    elif training[-1] > 100 * goal and validation[-1] == validation[-2]:
        verdict = ["Underfitting", "mehr Kapazität"]
    else:
        assert validation[-2] > validation[-1] > training[-1] + 5
        verdict = ["Overfitting", "mehr Trainingsdaten"]
    return [1 - validation[at] / 100, *verdict], {(0, "Kurve der Trainingsdaten"): 1 - training[at] / 100}


def rare_class(task):
    tp, fp, fn, tn = outcomes(task)
    recall, precision = tp / (tp + fn), tp / (tp + fp)
    counts = [int(n) for n in (tp, fp, fn, tn)]
    correlation = np.corrcoef(np.repeat([1, 0, 1, 0], counts), np.repeat([1, 1, 0, 0], counts))[0, 1]
    right = [(recall + tn / (tn + fp)) / 2, 5 * precision * recall / (4 * precision + recall), correlation]
    return right, {(1, "statt mit β²"): 3 * precision * recall / (2 * precision + recall)}


def lead_in_folds(task):
    a, b = np.array(number_rows(task)[1:], dtype=float).T
    plain = ttest_rel(a, b).confidence_interval()
    mean, half = np.mean(a - b), (plain.high - plain.low) / 2 * (1 + 5 / 4) ** 0.5
    return [mean, half, "Vorsprung von A" if mean > half else "nicht belegt"], {(0, "Summe"): np.sum(a - b)}


def corrected_share(task):
    _, reported, *_ = numbers(task.text)
    tp, fp, fn, tn = outcomes(task)
    among = [tp / (tp + fp), fn / (fn + tn)]
    right = [*among, reported * among[0] + (1 - reported) * among[1]]
    return right, {(2, "Stichprobe allein"): (tp + fn) / (tp + fp + fn + tn)}
