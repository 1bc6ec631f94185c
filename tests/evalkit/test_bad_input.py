"""Bad input gets a German ValueError that names the cause, from every function that it can reach."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

import evalkit as ek

GOOD, SCORES = [0, 1, 1], [0.2, 0.6, 0.9]
BINARY = [ek.counts, ek.specificity, ek.precision, ek.recall, ek.f1]
ON_LABELS = [
    *BINARY,
    ek.confusion_matrix,
    ek.accuracy,
    ek.balanced_accuracy,
    ek.cohen_kappa,
    ek.mcc,
    ek.report,
    partial(ek.fbeta, beta=2),
    partial(ek.f1, average="macro"),
    partial(ek.mcnemar, GOOD),
    partial(ek.bootstrap_interval, ek.accuracy),
]
ON_SCORES = [ek.roc_curve, ek.roc_auc, ek.pr_curve, ek.average_precision, ek.brier_score]
BAD_VECTORS = [
    ([0, 1], "Längen sind verschieden"),
    ([1], "Längen sind verschieden"),
    ([], "ist leer"),
    ([0, 1, np.nan], "NaN"),
    ([0, 1, None], "fehlende"),
    (["a", "b", np.nan], "fehlende"),
    (pd.Series([0, 1, None], dtype="Int64"), "fehlende"),
    (pd.Series([True, False, None], dtype="boolean"), "fehlende"),
    (pd.Series(["a", "b", None], dtype="string"), "fehlende"),
    (pd.Series(["a", "b", None], dtype="category"), "fehlende"),
    (np.ma.array(GOOD, mask=[0, 0, 1]), "fehlende"),
    ([0, 1, np.inf], "unendliche"),
    ([0, 1, "1"], "nur Zahlen oder nur Texte"),
    ([[0], [1], [1, 0]], "verschieden lang"),
    (np.zeros((3, 1, 2)), "Form"),
    (np.array(GOOD, dtype=complex), "complex"),
    (np.array(GOOD, dtype="datetime64[D]"), "datetime"),
    ([b"a", b"b", b"b"], "Zahlen oder Texte"),
    *(
        (value, "Liste oder ein Array")
        for value in (None, 1, "011", {0, 1, 2}, {0: 0, 1: 1, 2: 1}, iter(GOOD))
    ),
]


@pytest.mark.parametrize(("bad", "message"), [*BAD_VECTORS, (SCORES, "Schwelle"), (np.eye(3), "argmax")])
def test_bad_labels(bad, message):
    calls = [(f, GOOD, bad) for f in ON_LABELS] + [(f, bad, GOOD) for f in ON_LABELS + ON_SCORES]
    for function, *arguments in calls:
        with pytest.raises(ValueError, match=message):
            function(*arguments)


@pytest.mark.parametrize(
    ("bad", "message"), [*BAD_VECTORS, (["0.2", "0.6", "0.9"], "Texte"), (np.ones((3, 2)), "Form")]
)
def test_bad_scores(bad, message):
    for function in [*ON_SCORES, ek.auc]:
        with pytest.raises(ValueError, match=message):
            function(GOOD, bad)


@pytest.mark.parametrize("function", ON_LABELS)
def test_texts_are_not_compared_with_numbers(function):
    with pytest.raises(ValueError, match="dieselbe Art"):
        function(GOOD, ["0", "1", "1"])


@pytest.mark.parametrize(
    ("labels", "positive", "message"),
    [
        ([0, 1, 2], 1, "3 Klassen"),
        (["gut", "Spam", "Spam"], 1, "positive="),
        (["1", "1", "1"], 1, "positive="),
        (["gut", "Spam", "Spam"], "spam", "kommt .* nicht vor"),
        ([0, 5, 5], 1, "positive=5"),
        (GOOD, "1", "sind Zahlen"),
        ([1, 2, 2], None, "positive="),
        ([2, 2, 2], None, "positive="),
        (GOOD, "macro", "positive="),
        ([0, 0, 0], 0.5, "kommt .* nicht vor"),
    ],
)
def test_an_unclear_positive_class(labels, positive, message):
    for function in BINARY + ON_SCORES:
        with pytest.raises(ValueError, match=message):
            function(labels, labels if function in BINARY else SCORES, positive)


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (ek.accuracy, ([GOOD], [GOOD]), r"Form \(1, 3\)"),
        (ek.precision, ([0, 1, 1], [0, 1, 2]), "average='macro'"),
        (ek.recall, (GOOD, GOOD, 1, "makro"), "'macro', 'weighted' oder 'micro'"),
        (ek.confusion_matrix, (GOOD, GOOD, [0, 1, 1]), "mehrfach"),
        (ek.confusion_matrix, (GOOD, GOOD, [7]), "Keine Klasse aus labels"),
        (ek.confusion_matrix, (GOOD, GOOD, ["gut", "Spam"]), "dieselbe Art"),
        (ek.confusion_matrix, (GOOD, GOOD, []), "leer"),
        (ek.confusion_matrix, (range(10_001), range(10_001)), "höchstens 10000"),
        (ek.roc_curve, ([0, 0, 0], SCORES), "nur eine Klasse"),
        (ek.roc_auc, ([1, 1, 1], SCORES), "nur eine Klasse"),
        (ek.auc, ([0, 1, 0], SCORES), "Sortieren"),
        (ek.auc, ([0], [1]), "zwei Punkte"),
        (ek.brier_score, (GOOD, [-2, 0.5, 1]), "zwischen 0 und 1"),
        (ek.brier_score, (GOOD, [20, 60, 90]), "zwischen 0 und 1"),
        (ek.log_loss, (GOOD, [-2, 0.5, 1]), "zwischen 0 und 1"),
        (ek.log_loss, (GOOD, [[0.5, 0.5], [0.5, np.nan], [0, 1]]), "fehlende"),
        (ek.log_loss, (GOOD, np.eye(3)), "3 Spalten, y_true aber 2 Klassen"),
        (ek.log_loss, (GOOD, np.eye(2)), "Längen"),
        (ek.log_loss, ([0, 1, 2], SCORES), "3 Klassen"),
        (ek.fbeta, (GOOD, GOOD, -1), "beta"),
        (ek.fbeta, (GOOD, GOOD, "macro"), "beta"),
        (ek.kfold, (10, 1), "ab 2"),
        (ek.kfold, (10, 2.5), "ganze Zahl"),
        (ek.kfold, (3, 4), "reichen nicht"),
        (ek.kfold, (GOOD, 2), "Typ list"),
        (ek.kfold, (10, 2, None), "seed"),
        (ek.kfold, (10, 2, 2**32), "seed"),
        (ek.stratified_kfold, (SCORES, 2), "Kommazahlen"),
        (ek.stratified_kfold, ([0, 1, 2], 2), "kleineres k"),
        (ek.leave_one_out, (1,), "ab 2"),
        (ek.wilson_interval, (0.875, 32), "ganze Zahl"),
        (ek.wilson_interval, (-1, 32), "ab 0"),
        (ek.wilson_interval, (np.nan, 32), "ganze Zahl"),
        (ek.wilson_interval, (0, 0), "ab 1"),
        (ek.wilson_interval, (32, 28), "größer als n"),
        (ek.wilson_interval, (28, 32, 95), "0.95"),
        (ek.bootstrap_interval, (GOOD, GOOD, ek.recall), "erste Argument"),
        (ek.bootstrap_interval, (ek.roc_auc, GOOD, SCORES), "zu wenige Beispiele"),
        (ek.bootstrap_interval, (ek.fbeta, GOOD, GOOD), "beta"),
        (ek.cross_validate, (list, GOOD, GOOD, ek.kfold(3, 3), "f1"), "muss eine Funktion sein"),
        (ek.bootstrap_interval, (ek.counts, GOOD, GOOD), "genau eine endliche Zahl"),
        (ek.bootstrap_interval, (lambda *_: np.nan, GOOD, GOOD), "genau eine endliche Zahl"),
        (ek.datasets.mnist_scores, ("y",), "five_short"),
        (ek.datasets.mnist_scores, ("five", "test"), "choose"),
    ],
)
def test_other_refusals(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)
