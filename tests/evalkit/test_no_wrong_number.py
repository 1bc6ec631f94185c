"""Input that would give a wrong number is refused, and following the message gives the right one."""

import re
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import cross_val_score

import evalkit as ek

GENERATOR = np.random.default_rng(0)
ILL = GENERATOR.random(200) < 0.4
X = GENERATOR.normal(size=(200, 2)) + 1.5 * ILL[:, None]
RISK = 1 / (1 + np.exp(2.25 - 1.5 * X.sum(axis=1)))
ANSWERS = np.where(ILL, "ja", "nein")  # the positive class comes first in the alphabet
FOLDS = ek.stratified_kfold(ILL, 3)
ON_SCORES = [ek.roc_auc, ek.average_precision, ek.brier_score, ek.log_loss]
ON_LABELS = [
    ek.accuracy,
    ek.mcc,
    ek.cohen_kappa,
    ek.balanced_accuracy,
    ek.confusion_matrix,
    ek.report,
    partial(ek.f1, average="macro"),
    partial(ek.bootstrap_interval, ek.accuracy),
    lambda y, predicted: ek.mcnemar(y, y, predicted),
    lambda y, predicted: ek.compare(y, {"a": predicted, "b": y}),
]


def advice(pattern, function, *arguments, **options):
    """The piece of code in the error's message."""
    with pytest.raises(ValueError, match=pattern) as caught:
        function(*arguments, **options)
    return re.search(pattern, str(caught.value))[1]


@pytest.mark.parametrize("function", ON_SCORES)
def test_labels_1_and_2_need_the_positive_class(function):
    positive = int(advice(r"positive=(\d)", function, ILL + 1, RISK))
    assert function(ILL + 1, RISK, positive=positive) == function(ILL, RISK) == function(2 * ILL - 1, RISK)


@pytest.mark.parametrize("function", [ek.recall, ek.precision, ek.specificity, ek.f1, ek.counts, ek.report])
def test_counted_metrics_need_it_too(function):
    flagged = RISK >= 0.5
    positive = int(advice(r"positive=(\d)", function, ILL + 1, flagged + 1))
    assert function(ILL + 1, flagged + 1, positive=positive) == function(ILL, flagged)


@pytest.mark.parametrize(
    ("y_true", "y_pred"),
    [
        ([-1, -1, 1, 1], [False, False, True, True]),
        ([-1, 1], [0, 1]),
        ([1, 1, 2, 2], [0, 0, 1, 1]),
        ([1, 2], [False, True]),
        ([2, 2, 4, 4], [0.0, 0.0, 1.0, 1.0]),
        ([1, 2, 3] * 2, [0, 1, 2] * 2),
        ([0, 1, 5] * 9, [0, 1, 2] * 9),
    ],
)
def test_two_codings_are_refused_until_they_are_translated(y_true, y_pred):
    for function in ON_LABELS:
        code = advice(r"kodieren .* (np\.unique\S+ dtype=int\)\])", function, y_true, y_pred)
    assert ek.accuracy(y_true, eval(code)) == 1


@pytest.mark.parametrize(
    ("y_true", "y_pred"),
    [
        ([0, 0, 1, 1], [-1, -1, 1, 1]),
        (["ja", "nein"] * 3, ["yes", "no"] * 3),
        (["neg", "neutral", "pos"] * 5, ["negativ", "neutral", "positiv"] * 5),
    ],
)
def test_other_names_for_the_classes_are_refused(y_true, y_pred):
    with pytest.raises(ValueError, match="kodieren"):
        ek.accuracy(y_true, y_pred)


@pytest.mark.parametrize(
    ("y_true", "y_pred"),
    [
        (["ja", "nein"] * 5, ["ja", "nein"] * 4 + ["unklar"] * 2),
        (["a", "b", "c"] * 10, ["a", "b", "a"] * 9 + ["?"] * 3),
        (list("oOxoOx"), list("ooxoox")),
        ([3], [5]),
        ([-1, 1, 1, -1], [1, 1, 1, 1]),
        ([0, 1, 1, 0], [True, True, False, False]),
    ],
)
def test_honest_errors_are_not_taken_for_another_coding(y_true, y_pred):
    assert ek.accuracy(y_true, y_pred) == metrics.accuracy_score(y_true, y_pred)


@pytest.mark.parametrize("twin", ["Pos", "pos ", "pos."])
def test_two_spellings_are_named(twin):
    y = ["pos", "neg"] * 50
    labels = [twin, *y[1:]]
    for function in [*ON_LABELS, partial(ek.confusion_matrix, labels=["neg", "pos"])]:
        code = advice(r"(pd\.Series\(labels\)\.replace\(.*?\))", function, y, labels)
        assert repr(twin) in code and "'pos'" in code
    mended = [eval(code, {"pd": pd, "labels": column}) for column in (y, labels)]
    assert ek.f1(*mended, average="macro") == 1


def test_columns_in_another_order_are_refused_until_they_are_aligned():
    y_true = pd.Series(ILL)
    y_pred = pd.Series(RISK >= 0.5).sample(frac=1, random_state=0)
    for function in ON_LABELS:
        advice("(verschieden geordneten Index)", function, y_true, y_pred)
    aligned = eval(advice(r"(y_pred\.reindex\(.*?\))", ek.accuracy, y_true, y_pred))
    assert ek.accuracy(y_true, aligned) == ek.accuracy(ILL, RISK >= 0.5)


@pytest.mark.parametrize(
    "call",
    [
        *ON_SCORES,
        lambda y, s: ek.log_loss(y, pd.DataFrame({0: 1 - s, 1: s})),
        lambda y, s: ek.report(y, scores=s),
        lambda y, s: ek.report(y, y, groups=s > 0.5),
        lambda y, s: ek.report(y.to_numpy(), y, clusters=s),
        lambda y, s: ek.compare(y.to_numpy(), {"a": y, "b": s > 0.5}),
        lambda y, s: ek.corrected_share([0, 1], y, s > 0.5),
        lambda y, s: ek.cross_validate(LogisticRegression, s.to_frame(), y, FOLDS),
    ],
)
def test_every_other_column_is_held_to_the_order_too(call):
    with pytest.raises(ValueError, match="verschieden geordneten Index"):
        call(pd.Series(ILL), pd.Series(RISK).sort_values())


def test_a_fresh_index_beside_a_test_sets_own_is_read_by_position():
    y_test = pd.Series(ILL).sample(50, random_state=0)
    assert ek.accuracy(y_test, pd.Series(y_test.to_numpy())) == 1


def test_the_bootstrap_reads_a_table_by_its_names():
    y, table = np.where(ILL, "spam", "ham"), pd.DataFrame({"spam": RISK, "ham": 1 - RISK})
    interval = partial(ek.bootstrap_interval, ek.log_loss, rounds=50)
    assert interval(y, table) == pytest.approx(interval(ILL, RISK))


def test_columns_whose_names_contradict_their_place_are_refused():
    y, table = np.where(ILL, "spam", "ham"), pd.DataFrame({"p_spam": RISK, "p_ham": 1 - RISK})
    advice("(Benennen Sie jede Spalte)", ek.log_loss, y, table)
    advice("(negative Klasse)", ek.roc_auc, y, table["p_ham"].rename("ham"), positive="spam")
    assert ek.log_loss(y, table[["p_ham", "p_spam"]]) == pytest.approx(metrics.log_loss(ILL, RISK))


@pytest.mark.parametrize("function", [ek.roc_auc, ek.average_precision, ek.brier_score])
@pytest.mark.parametrize(
    "scores", [np.column_stack([RISK, 1 - RISK]), pd.DataFrame({"nein": 1 - RISK, "ja": RISK})]
)
def test_the_advice_for_two_columns_names_the_right_one(function, scores):
    code = advice(r"(np\.asarray\(scores\)\[:, \d\])", function, ANSWERS, scores, positive="ja")
    assert function(ANSWERS, eval(code), positive="ja") == pytest.approx(function(ILL, RISK))


@pytest.mark.parametrize("model", [LogisticRegression, RidgeClassifier])
@pytest.mark.parametrize(
    ("metric", "options"),
    [
        (metrics.roc_auc_score, {}),
        (lambda y, p: metrics.roc_auc_score(y, p), {}),
        (ek.roc_auc, {"positive": "ja"}),
        (partial(ek.roc_auc, positive="nein"), {}),
    ],
)
def test_cross_validate_gives_no_labels_to_a_metric_of_scores(model, metric, options):
    run = partial(ek.cross_validate, model, X, ANSWERS, FOLDS, metric, **options)
    predict = eval(advice("predict=(lambda .*)", run))
    assert run(predict=predict) == pytest.approx(
        cross_val_score(model(), X, ILL, cv=FOLDS, scoring="roc_auc")
    )


@pytest.mark.parametrize(
    ("model", "predict"),
    [
        (LogisticRegression, lambda model, x: model.predict_proba(x)[:, 1]),
        (LogisticRegression, lambda model, x: 1 - model.predict_proba(x)[:, 0]),
        (RidgeClassifier, lambda model, x: model.decision_function(x)),
    ],
)
@pytest.mark.parametrize(
    ("metric", "options"),
    [
        (ek.average_precision, {"positive": "ja"}),
        (lambda y, s: ek.average_precision(y, s, positive="ja"), {}),
        (lambda y, s: ek.average_precision(y == "ja", s), {}),
        (lambda y, s: ek.report(y, scores=s, positive="ja")["average_precision"].value, {}),
        (partial(metrics.average_precision_score, pos_label="ja"), {}),
    ],
)
def test_cross_validate_refuses_the_scores_of_the_negative_class(model, predict, metric, options):
    run = partial(ek.cross_validate, model, X, ANSWERS, FOLDS, metric, **options)
    mended = eval(advice("Scores der Klasse 'nein'.*predict=(lambda .*)", run, predict=predict))
    right = cross_val_score(model(), X, ILL, cv=FOLDS, scoring="average_precision")
    assert run(predict=mended) == pytest.approx(right)


@pytest.mark.parametrize("metric", [lambda y, s: ek.roc_auc(y, 1 - s), lambda y, s: ek.roc_auc(y == 0, s)])
def test_a_metric_may_turn_the_scores_or_the_labels_round_itself(metric):
    run = partial(ek.cross_validate, LogisticRegression, X, ILL.astype(int), FOLDS)
    found = run(metric, predict=lambda model, x: model.predict_proba(x)[:, 0])
    assert found == pytest.approx(cross_val_score(LogisticRegression(), X, ILL, cv=FOLDS, scoring="roc_auc"))


@pytest.mark.parametrize("positive", ["ja", "nein"])
def test_the_wrong_column_is_also_found_in_a_fold_of_one_example(positive):
    run = partial(ek.cross_validate, LogisticRegression, X, ANSWERS, ek.leave_one_out(200), ek.brier_score)
    wrong = int(positive == "ja")
    advice("(die andere)", run, positive=positive, predict=lambda m, x: m.predict_proba(x)[:, wrong])


@pytest.mark.parametrize("function", [ek.recall, ek.report])
@pytest.mark.parametrize(
    ("labels", "positive", "offered"),
    [
        (["chosen", "rejected"], None, ["'chosen'", "'rejected'"]),
        (["chosen", "rejected"], "Chosen", ["'chosen'"]),
        (["chosen", "chosen"], "Chosen ", ["'chosen'"]),
        (["gesund", "krank"], "ungesund", ["'gesund'", "'krank'"]),
        (["1", "2"], 1, ["'1'"]),
        ([1, 2], "1", ["1"]),
    ],
)
def test_advice_on_the_positive_class_guesses_none(function, labels, positive, offered):
    message = advice("(.+)", function, labels, labels, positive=positive)
    assert re.findall(r"positive=('\w+'|\d)", message) == offered


@pytest.mark.parametrize(("positive", "offered"), [("A b", "'a b'"), ("x", "c")])
@pytest.mark.parametrize("function", [ek.recall, ek.report])
def test_advice_on_one_class_against_the_rest_guesses_none(function, positive, offered):
    labels = ["a b", "c d", "e f"]
    assert advice(r"y_true\) == ('.*?'|c)", function, labels, labels, positive=positive) == offered


@pytest.mark.parametrize(("kind", "named"), [(bool, "Wahrheitswerte"), (int, "0 und 1")])
def test_a_threshold_beside_text_labels_is_shown_its_translation(kind, named):
    y_pred = (RISK >= 0.5).astype(kind)
    pattern = rf"{named}.* für 'ja', übergeben Sie (np\.where\(.*?\))"
    code = advice(pattern, ek.report, ANSWERS, y_pred, positive="ja")
    assert ek.report(ANSWERS, eval(code), positive="ja")["recall"] == ek.report(ILL, y_pred)["recall"]


def test_a_multi_label_table_is_not_sent_to_argmax():
    y_true, y_pred, j = [[1, 1, 0], [0, 1, 1], [1, 0, 0]], [[1, 0, 0], [0, 1, 0], [1, 0, 0]], 1
    code = advice(r"^(?!.*argmax).*Multi-Label.*: (.*)\.$", ek.accuracy, y_true, y_pred)
    assert ek.accuracy(*eval(code, {"np": np, "y_true": y_true, "y_pred": y_pred, "j": j})) == 2 / 3
    advice("(Multi-Label)", ek.accuracy, np.eye(3), y_true)


def test_sorted_labels_with_scores_are_no_curve():
    advice("(roc_auc)", ek.auc, [0, 0, 1, 1], [0.1, 0.2, 0.8, 0.9])
    assert ek.auc([0, 0, 0, 1], [0, 0.5, 1, 1]) == 1
