"""What `evalkit.report` computes and says. Its intervals are tested in test_report_intervals.py."""

import pickle
import re

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from sklearn import metrics

import evalkit
from tests.evalkit.strategies import label_pairs, scored_labels, seeded
from tests.evalkit.test_metrics import labels_of

few_examples = settings(seeded, max_examples=40)
pytestmark = pytest.mark.filterwarnings("error", "ignore::UserWarning:sklearn.metrics._classification")
MAILS = labels_of([[556, 12], [4, 28]])
DIGITS, OUTPUTS = (values[:1000] for values in evalkit.datasets.mnist_scores("digits"))


def values(report):
    assert all(low <= value <= high <= 1 for value, low, high in report.values())
    return {name: estimate.value for name, estimate in report.items()}


def peer_values(y_true, y_pred, average):
    scores = metrics.precision_recall_fscore_support(y_true, y_pred, average=average)
    return dict(zip(["precision", "recall", "f1"], scores, strict=False)) | {
        "accuracy": metrics.accuracy_score(y_true, y_pred),
        "mcc": metrics.matthews_corrcoef(y_true, y_pred),
    }


def text_of(report):
    return " ".join(str(report).split())


def page_of(report):
    return BeautifulSoup(report._repr_html_(), "html.parser")


@few_examples
@given(label_pairs(max_classes=2))
def test_two_classes_equal_scikit_learn(case):
    (positive, _), plain, packed = case
    actual, predicted = ([label == positive for label in labels] for labels in plain)
    specificity = metrics.recall_score(actual, predicted, pos_label=0)
    report = evalkit.report(*packed, positive=positive)
    assert values(report) == pytest.approx(
        peer_values(actual, predicted, "binary") | {"specificity": specificity}
    )
    assert "nan" not in str(report) + report._repr_html_()


@few_examples
@given(scored_labels())
def test_scores_add_auc_and_average_precision_and_are_cut_at_one_half(case):
    labels, positive, actual, scores = case
    found = values(evalkit.report(labels, scores=scores, positive=positive))
    assert found["accuracy"] == pytest.approx(np.mean(actual == (scores >= 0.5)))
    if len(set(actual)) == 2:
        assert found["roc_auc"] == pytest.approx(metrics.roc_auc_score(actual, scores))
        assert found["average_precision"] == pytest.approx(metrics.average_precision_score(actual, scores))


def test_several_classes_get_macro_means_and_a_row_each():
    report, predicted = evalkit.report(DIGITS, scores=OUTPUTS), OUTPUTS.argmax(axis=1)
    tables = metrics.multilabel_confusion_matrix(DIGITS, predicted)
    assert values(report) == pytest.approx(
        peer_values(DIGITS, predicted, "macro")
        | {
            "specificity": np.mean(tables[:, 0, 0] / tables[:, 0].sum(axis=1)),
            "roc_auc": metrics.roc_auc_score(np.eye(10)[DIGITS], OUTPUTS),
            "average_precision": metrics.average_precision_score(np.eye(10)[DIGITS], OUTPUTS),
        }
    )
    five = evalkit.report(DIGITS == 5, predicted == 5, scores=OUTPUTS[:, 5])
    assert report.classes[5] == {name: five[name] for name in five if name not in ("accuracy", "mcc")}
    assert report.matrix.tolist() == metrics.confusion_matrix(DIGITS, predicted).tolist()
    assert [name.text for name in page_of(report).select("table")[-1].select("tbody th")] == list(
        "0123456789"
    )


def test_a_column_per_class_serves_two_classes_too():
    y, spam = ["Spam", "gut", "gut", "Spam"], np.array([0.9, 0.2, 0.6, 0.7])
    table = pd.DataFrame({"Spam": spam, "gut": 1 - spam})
    assert evalkit.report(y, scores=table, positive="Spam") == evalkit.report(y, scores=spam, positive="Spam")


@pytest.mark.parametrize("y", [MAILS[0], 1 - MAILS[0], DIGITS])
def test_the_baseline_is_the_report_on_always_the_largest_class(y):
    classes = np.unique(y)
    same_scores = np.zeros((len(y), len(classes)))
    trivial = evalkit.report(y, np.full(len(y), np.bincount(y).argmax()), scores=same_scores)
    assert evalkit.report(y, y, scores=np.eye(len(classes))[y]).baseline == pytest.approx(values(trivial))


def test_the_same_input_gives_the_same_report_and_leaves_the_global_generator_alone():
    np.random.seed(1)
    first, order = evalkit.report(*MAILS), np.random.default_rng(0).permutation(600)
    assert np.random.random() == np.random.RandomState(1).random()
    again = evalkit.report(MAILS[0][order].tolist(), pd.Series(MAILS[1][order], index=order))
    assert (first, str(first)) == (again, str(again))
    assert str(pickle.loads(pickle.dumps(first))) == str(first)


@pytest.mark.parametrize(
    "groups",
    [
        np.arange(600) % 3,
        np.arange(600) % 2 == 0,
        ["alt", "jung"] * 300,
        pd.Series(["alt", "jung"] * 300, index=range(600, 0, -1), dtype="category"),
        pd.cut(np.arange(600) % 50, [-1, 5, 20, 50]),
    ],
)
def test_a_group_gets_the_report_of_its_examples(groups):
    report = evalkit.report(*MAILS, groups=groups)
    assert list(report.groups) == sorted(set(groups))
    for name, part in report.groups.items():
        rows = np.array([group == name for group in groups])
        assert str(part) == str(evalkit.report(MAILS[0][rows], MAILS[1][rows]))
        assert str(name) in str(report)


def test_a_group_without_positives_rules_nothing_out():
    y, scores = [0, 0, 0, 1], [0.1, 0.2, 0.3, 0.9]
    healthy = evalkit.report(y, scores=scores, groups=list("aabb")).groups["a"]
    assert (healthy["recall"], healthy["roc_auc"], healthy["mcc"]) == ((0, 0, 1), (0, 0, 1), (0, -1, 1))
    assert "Recall – nicht definiert" in text_of(healthy)


def test_a_group_averages_over_the_classes_that_it_has():
    report = evalkit.report(
        list("aabbcc"), list("abbbcc"), scores=np.eye(3)[[0, 1, 1, 1, 2, 2]], groups=list("xxxxyy")
    )
    assert (report.groups["x"]["recall"].value, report.groups["x"]["roc_auc"].value) == (0.75, 0.75)
    assert "1 Klasse." in text_of(report.groups["y"])


def test_text_and_html_say_the_same_in_german():
    report = evalkit.report(*MAILS)
    for shown in (text_of(report), " ".join(page_of(report).get_text(" ").split())):
        assert "600 Beispiele, davon 32 positiv (5,3 %)" in shown
        assert "Accuracy 97,3 % 95,7 bis 98,4 % 94,7 %" in shown
        assert re.search("0 556 TN 12 FP 1 4 FN 28 TP", shown)


def test_the_outcomes_follow_the_positive_class():
    assert "0 556 TP 12 FN 1 4 FP 28 TN" in text_of(evalkit.report(*MAILS, positive=0))


def test_an_error_is_not_rounded_away():
    assert "Accuracy 99,998 %" in text_of(evalkit.report(*labels_of([[25_000, 1], [0, 25_000]])))


def test_names_stay_text():
    names = ["<img src=x onerror=alert(1)>", '"$a$ & b"']
    report = evalkit.report(names * 2, names * 2, positive=names[0], groups=sorted(names * 2))
    assert page_of(report).select("img") == []
    assert all(name in page_of(report).text for name in names)


def test_many_classes_show_their_commonest_confusions():
    y = np.repeat(np.arange(25), 4)
    assert "Beispiele --" in (text := text_of(evalkit.report(y, np.where(y == 7, 9, y))))
    assert "- 7 9 4 Je Klasse" in text


@pytest.mark.parametrize(
    ("matrix", "expected"),
    [
        ([[556, 12], [4, 28]], []),
        ([[189, 1], [0, 10]], ["wenige positive Beispiele (nur 10)", "wenige positive Vorhersagen (nur 11)"]),
        ([[10, 0], [0, 190]], ["wenige negative Beispiele (nur 10)"]),
        ([[900, 0], [100, 0]], ["Precision ist nicht definiert", "immer dieselbe Klasse"]),
        ([[52, 48], [48, 52]], ["womöglich nicht besser als die Baseline"]),
        ([[20, 80], [80, 20]], ["schlechter als Raten"]),
        ([[800, 150], [5, 45]], ["Accuracy ist nicht besser als die der Baseline"]),
        ([[920, 30], [18, 32]], ["Accuracy ist womöglich nicht besser"]),
        ([[60, 40], [0, 0]], ["Recall ist nicht definiert", "selben Klasse"]),
        (
            [[50, 1, 0], [1, 50, 0], [2, 2, 0]],
            ["(unter 30) in der Klasse „2“", "ordnet der Klasse „2“ kein Beispiel zu"],
        ),
        ([[50, 1, 1], [1, 50, 0], [0, 0, 0]], ["Aus der Klasse „2“ stammt kein Beispiel"]),
    ],
)
def test_warnings_come_where_they_are_due_and_nowhere_else(matrix, expected):
    report = evalkit.report(*labels_of(matrix))
    assert len(report.warnings) == len(expected) == str(report).count("Achtung:")
    assert all(words in warning for words, warning in zip(expected, report.warnings, strict=True))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"scores": 4.0 * MAILS[1] - 2}, "keine Wahrscheinlichkeiten"),
        ({"y_pred": MAILS[1], "scores": 1 - MAILS[1]}, "AUC liegt unter 0,5"),
        ({"y_pred": MAILS[1], "scores": np.arange(600) % 2}, "Intervall der AUC enthält 0,5"),
        ({"y_pred": MAILS[1], "groups": ["a", "b"] * 300}, "in den Gruppen „a“ und „b“"),
        ({"y_pred": MAILS[1], "groups": np.arange(600) % 8}, "Unter 8 Gruppen"),
    ],
)
def test_warnings_about_scores_and_groups(options, expected):
    assert expected in evalkit.report(MAILS[0], **options).warnings[-1]


def test_a_group_in_which_the_model_guesses_is_named():
    y, groups = np.tile([0, 1], 200), np.repeat(["gut", "schlecht"], 200)
    y_pred = np.where(groups == "gut", y, np.arange(400) // 2 % 2)
    (warning,) = evalkit.report(y, y_pred, groups=groups).warnings
    assert warning.startswith("In der Gruppe „schlecht“")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"y_pred": None}, "y_pred oder scores"),
        ({"y_pred": [0.2, 0.6, 0.9]}, "Schwelle"),
        ({"y_pred": [0, 1, 2], "scores": [0.2, 0.6, 0.9]}, "eine Spalte pro Klasse"),
        ({"scores": [0.2, 0.6]}, "Längen"),
        ({"scores": [0.2, 0.6, np.nan]}, "fehlende"),
        ({"scores": np.eye(3)}, "3 Spalten"),
        ({"positive": "Spam"}, "positive="),
        ({"groups": ["a", "b"]}, "Längen"),
        ({"groups": "Alter"}, "Liste oder ein Array"),
        ({"groups": ["a", "b", None]}, "fehlende"),
        ({"groups": [1, 2, np.nan]}, "fehlende"),
        ({"groups": pd.Series([1, 2, None], dtype="Int64")}, "fehlende"),
        ({"groups": ["a", "b", 1]}, "nur Zahlen oder nur Texte"),
        ({"groups": np.eye(3)}, "genau eine Gruppe"),
        ({"y_true": [0] * 1001, "y_pred": [0] * 1001, "groups": range(1001)}, "pandas.cut"),
        ({"y_true": range(2001), "y_pred": range(2001)}, "höchstens 2000"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(ValueError, match=message):
        evalkit.report(**{"y_true": [0, 1, 1], "y_pred": [0, 1, 1], **options})


def test_a_metric_that_is_absent_lists_those_that_are_there():
    with pytest.raises(KeyError, match="Er enthält accuracy, recall, precision, specificity, f1, mcc"):
        evalkit.report(*MAILS)["roc_auc"]


def test_positive_is_not_silently_ignored_with_several_classes():
    with pytest.raises(ValueError, match="nur für zwei Klassen"):
        evalkit.report([0, 1, 2], [0, 1, 2], positive=2)


def test_columns_that_bear_the_classes_names_are_read_by_them():
    names = ["niedrig", "mittel", "hoch"]
    y, scores = names * 40, pd.DataFrame(np.tile(0.1 + 0.7 * np.eye(3), (40, 1)), columns=names)
    assert evalkit.report(y, scores=scores)["accuracy"].value == 1
    assert evalkit.log_loss(y, scores) == pytest.approx(-np.log(0.8))


def test_predictions_in_the_place_of_scores_are_pointed_out():
    y = np.repeat([0, 1], 50)
    assert "alle 0 oder 1" in evalkit.report(y, scores=np.roll(y, 5)).warnings[0]
    assert not evalkit.report(y, scores=0.1 + 0.8 * np.roll(y, 5)).warnings


def test_a_group_in_which_nobody_is_found_gets_a_firm_word():
    y, groups = np.tile([0, 1], 100), np.repeat(["A", "B"], 100)
    warnings = evalkit.report(y, y * (groups == "A"), groups=groups).warnings
    assert "In der Gruppe „B“ ist das Modell nicht besser als die Baseline." in warnings
