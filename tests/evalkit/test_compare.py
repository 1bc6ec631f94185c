"""`compare`, `compare_folds`, `clusters=` and `corrected_share`, held to other sources' values."""

import io
import pickle
import re

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from scipy import stats
from sklearn import metrics, model_selection

import evalkit
from evalkit.reporting.student_t import t_quantile
from tests.evalkit.test_metrics import labels_of
from tests.evalkit.test_report import text_of

pytestmark = pytest.mark.filterwarnings("error")
Y, SIMPLE = evalkit.datasets.mnist_scores("five", "report")
HIDDEN = evalkit.datasets.mnist_scores("five_hidden", "report")[1]
FIVES = evalkit.compare(Y, scores={"a": SIMPLE, "b": HIDDEN})
GERMAN = r"[äöüß„]|\b(und|der|die|das|bis|nicht|Achtung|mit|von)\b|\d,\d\d?\b"


def test_shares_get_the_published_interval_of_bonett_and_price():
    # The table of Bentur et al. (2009), and its interval in Fagerland, Lydersen and Laake (2014).
    a, b = (1 - wrong for wrong in labels_of([[1, 1], [7, 12]]))
    published = pytest.approx((-0.286, -0.508, -0.013), abs=0.0006)
    assert evalkit.compare([1] * 21, {"a": a, "b": b})["a", "b"]["accuracy"] == published
    y, predictions = [1] * 21 + [0, 0], {"a": [*a, 0, 1], "b": [*b, 0, 0]}
    assert evalkit.compare(y, predictions)["a", "b"]["recall"] == published
    assert evalkit.compare(y, predictions, positive=0)["a", "b"]["specificity"] == published


def test_the_auc_gets_delongs_interval():
    def placements(scores):
        wins = (np.sign(scores[Y == 1, None] - scores[Y == 0]) + 1) / 2
        return wins.mean(axis=1), wins.mean(axis=0)

    gaps = [a - b for a, b in zip(placements(SIMPLE), placements(HIDDEN), strict=True)]
    margin = 1.96 * np.sqrt(sum(gap.var(ddof=1) / len(gap) for gap in gaps))
    difference, low, high = FIVES["a", "b"]["roc_auc"]
    assert difference == pytest.approx(metrics.roc_auc_score(Y, SIMPLE) - metrics.roc_auc_score(Y, HIDDEN))
    assert (difference - low, high - difference) == pytest.approx((margin, margin), rel=0.01)


@pytest.mark.parametrize("name", ["precision", "f1", "mcc", "average_precision"])
def test_with_many_examples_the_others_agree_with_scipys_paired_bootstrap(name):
    metric = getattr(evalkit, name)
    a, b = (SIMPLE, HIDDEN) if name == "average_precision" else (SIMPLE >= 0.5, HIDDEN >= 0.5)
    options = {"paired": True, "method": "percentile", "n_resamples": 600, "random_state": 0}
    low, high = stats.bootstrap(
        (Y, a, b), lambda y, a, b: metric(y, a) - metric(y, b), **options
    ).confidence_interval
    assert FIVES["a", "b"][name][1:] == pytest.approx((low, high), abs=0.1 * (high - low))


def test_several_classes_give_the_differences_of_their_reports():
    y, a = (values[:600] for values in evalkit.datasets.mnist_scores("digits"))
    b = evalkit.datasets.mnist_scores("digits_hidden")[1][:600]
    comparison = evalkit.compare(y, scores={"a": a, "b": b})
    first, second = evalkit.report(y, scores=a), evalkit.report(y, scores=b)
    assert list(comparison["a", "b"]) == list(first)
    for name, (difference, low, high) in comparison["a", "b"].items():
        assert low < difference == first[name].value - second[name].value < high
        assert comparison["b", "a"][name] == (-difference, -high, -low)
        assert tuple(comparison.to_frame().loc["a", [name, f"{name}_low", f"{name}_high"]]) == first[name]


def test_models_that_never_differ_are_not_declared_equal():
    found = evalkit.compare(Y[:200], scores={"a": SIMPLE[:200], "b": SIMPLE[:200]})["a", "b"]
    assert all(low < difference == 0 < high for difference, low, high in found.values())
    assert "aber auch nicht, dass beide gleich gut sind" in text_of(found)


def test_where_mcnemar_sees_nothing_the_recall_shows_the_lead():
    y, alarms = labels_of([[9810, 90], [10, 90]])
    found = evalkit.compare(y, {"Modell": alarms, "nie": 0 * y})["Modell", "nie"]
    assert evalkit.mcnemar(y, alarms, 0 * y) == 1
    assert "von „Modell“ bei Recall und F1-Wert sowie von „nie“ bei Spezifität; sonst" in text_of(found)
    assert found["precision"][1:] == (-1, 1) and found.to_frame().loc["precision"].isna().all()


@pytest.mark.parametrize("has_predictions", [False, True])
@pytest.mark.parametrize("flipped", ["a", "ab"])
def test_no_lead_is_claimed_on_scores_that_are_upside_down(flipped, has_predictions):
    y, right = np.where(Y, "fünf", "sonst"), {"a": SIMPLE, "b": HIDDEN}
    predictions = {name: np.where(s >= 0.5, "fünf", "sonst") for name, s in right.items()}
    scores = {name: 1 - s if name in flipped else s for name, s in right.items()}
    comparison = evalkit.compare(y, predictions if has_predictions else None, scores=scores, positive="fünf")
    models = " und ".join(f"„{name}“" for name in flipped)
    assert f"Achtung: {models}: Die AUC liegt unter 0,5" in text_of(comparison)
    assert "Zu „fünf“ gehört predict_proba(x)[:, 0]" in text_of(comparison)
    for shown in (comparison, comparison["b", "a"]):
        assert "belegen" not in text_of(shown) and "lässt sich hier nicht ablesen" in text_of(shown)


def test_nor_on_swapped_predictions_or_between_two_models_below_chance():
    swapped = evalkit.compare(Y, {"a": SIMPLE >= 0.5, "b": HIDDEN < 0.5})
    assert "von „b“ sind schlechter als Raten" in text_of(swapped["a", "b"])
    y, noise = np.arange(60) % 2, np.linspace(0.2, 0.4, 60)
    weak = evalkit.compare(y, scores={"a": noise - 0.005 * y, "b": noise - 0.02 * y, "c": noise + 0.5 * y})
    assert (weak.to_frame()["roc_auc_high"] > 0.5).all() and weak["a", "b"]["roc_auc"].low > 0
    assert "belegen" not in text_of(weak["a", "b"]) and "Vorsprung von „c“" in text_of(weak["a", "c"])


@pytest.mark.parametrize("model", ["five", "digits"])
def test_a_comparison_has_every_warning_of_its_models_reports_once(model):
    y, a = (values[:100] for values in evalkit.datasets.mnist_scores(model))
    scores = {"a": a, "b": a[::-1]}
    found = evalkit.compare(y, scores=scores, clusters=np.arange(100) // 5).warnings
    due = {
        warning
        for s in scores.values()
        for warning in evalkit.report(y, scores=s, clusters=np.arange(100) // 5).warnings
    }
    assert found[0].startswith("Zu wenige")
    assert sorted(re.sub(r"^„.*?“: ", "", warning) for warning in found) == sorted(due)


def test_a_model_without_scores_is_compared_on_the_rest():
    predictions = pd.DataFrame({"a": SIMPLE >= 0.5, "b": HIDDEN >= 0.5, "c": SIMPLE >= 0.2})
    comparison = evalkit.compare(Y, predictions, scores={"a": SIMPLE, "b": HIDDEN})
    assert comparison["a", "b"] == FIVES["a", "b"] and "roc_auc" not in comparison["a", "c"]
    assert comparison.to_frame()["roc_auc"].isna().tolist() == [False, False, True]
    assert str(pickle.loads(pickle.dumps(comparison))) == str(comparison)


def test_a_cluster_of_copies_counts_once_and_a_cluster_per_row_changes_nothing():
    y, scores = Y[:300], {"a": SIMPLE[:300], "b": HIDDEN[:300]}
    rows = np.tile(np.arange(300), 10)
    once, alone = (evalkit.compare(y, scores=scores, clusters=ids) for ids in (None, range(300)))
    copied = evalkit.compare(y[rows], scores={name: s[rows] for name, s in scores.items()}, clusters=rows)
    for other in (alone, copied):
        assert other.to_frame().to_numpy() == pytest.approx(once.to_frame().to_numpy(), abs=0.005)
        assert other["a", "b"].to_frame().to_numpy() == pytest.approx(once["a", "b"].to_frame(), abs=0.005)


def test_clusters_reach_each_class_and_group():
    y, predicted = labels_of([[20, 3, 1], [2, 20, 4], [1, 1, 30]])
    rows, groups = np.tile(np.arange(len(y)), 5), np.arange(len(y)) % 2
    once = evalkit.report(y, predicted, groups=groups)
    copied = evalkit.report(y[rows], predicted[rows], groups=groups[rows], clusters=rows.astype(str))
    assert copied.classes[1]["recall"] == pytest.approx(once.classes[1]["recall"])
    assert copied.groups[0]["f1"] == pytest.approx(once.groups[0]["f1"], abs=0.005)


def test_with_many_clusters_the_width_is_that_of_the_cluster_robust_standard_error():
    generator = np.random.default_rng(0)
    right = generator.random((400, 8)) < generator.beta(4, 1, size=(400, 1))
    _, low, high = evalkit.report(np.ones(3200), right.ravel(), clusters=np.arange(3200) // 8)["accuracy"]
    assert (high - low) / 2 == pytest.approx(1.96 * stats.sem(right.mean(axis=1)), rel=0.02)


def test_thirty_people_with_ten_rows_each_are_covered():
    generator, people, covered = np.random.default_rng(0), np.arange(300) // 10, []
    for _ in range(100):
        y = generator.integers(2, size=300)
        is_right = generator.random(300) < generator.beta(0.4, 0.1, size=30)[people]  # 80 % on average
        report = evalkit.report(y, y == is_right, clusters=people)
        covered.append(
            [report[name].low <= 0.8 <= report[name].high for name in ("accuracy", "recall", "f1")]
        )
    assert np.mean(covered, axis=0).min() >= 0.93


def test_with_clusters_the_output_counts_positive_examples_and_owns_up_to_its_allowance():
    shown = text_of(evalkit.report([1, 0, 0, 0] * 42, [1, 0] * 84, clusters=np.arange(168) // 4))
    assert "168 Beispiele aus 42 Clustern. Positive Beispiele: 42 (25,0 %)" in shown
    assert "Graubard 1998), den evalkit vorsichtiger ansetzt" in shown


@pytest.mark.parametrize("df", [1, 1.5, 2, 4, 9, 29.3, 1000, 100_000])
def test_the_t_quantile_equals_scipys(df):
    assert t_quantile(df) == pytest.approx(stats.t.ppf(0.975, df), rel=1e-6)


@pytest.mark.parametrize("repeats", [1, 3])
def test_folds_get_the_plain_t_interval_widened_for_their_overlap(repeats):
    splitter = model_selection.RepeatedKFold(n_splits=5, n_repeats=repeats, random_state=0)
    a, b = np.random.default_rng(0).uniform(0.8, 0.9, (2, 5 * repeats))
    plain = stats.ttest_rel(a, b).confidence_interval()
    margin = (plain.high - plain.low) / 2 * np.sqrt(1 + len(a) / 4)
    comparison = evalkit.compare_folds({"a": a, "b": b}, splitter.split(range(100)))
    assert comparison["a", "b"] == pytest.approx(list(np.mean(a - b) + np.array([0, -margin, margin])))
    assert comparison.to_frame().loc["b"].tolist() == [b.mean(), b.std(ddof=1), *comparison["b", "a"]]
    assert comparison["a", "b"].to_frame().loc["a minus b"].to_dict() == comparison["a", "b"]._asdict()


def test_folds_say_who_is_higher_and_claim_nothing_without_spread():
    results = {"a": [0.5, 0.6, 0.7], "b": [0.81, 0.9, 0.99], "c": [0.6, 0.7, 0.8]}
    comparison = evalkit.compare_folds(results, evalkit.kfold(30, 3))
    assert "dass „b“ im Mittel höhere Werte erreicht als „a“" in text_of(comparison)
    assert comparison["a", "c"] == pytest.approx((-0.1, -1, 1))
    assert comparison["a", "c"].to_frame().isna().to_numpy().tolist() == [[False, True, True]]


def test_a_corrected_share_is_tenenbeins_estimate_with_about_his_variance():
    y, said = labels_of([[1500, 500], [100, 900]])
    value, low, high = evalkit.corrected_share(np.arange(97_000) < 43_600, y, said)
    among = np.array([900 / 1400, 100 / 1600])
    variance = [0.45, 0.55] @ (among * (1 - among)) / 3000 + np.diff(among)[0] ** 2 * 0.45 * 0.55 / 100_000
    assert value == pytest.approx([0.45, 0.55] @ among)
    assert (high - low) / 2 == pytest.approx(1.96 * np.sqrt(variance), rel=0.02)


def test_a_useless_model_leaves_the_checked_samples_own_interval():
    found = evalkit.corrected_share([0] * 20_000, np.arange(300) < 100, [0] * 300)
    assert found == pytest.approx(
        (1 / 3, *stats.binomtest(100, 300).proportion_ci(method="wilson")), abs=1e-4
    )
    assert "geschätzt 33,3 % (95-%-Intervall: 28,2 bis 38,8 %)" in text_of(found)


def test_rows_drawn_singly_from_a_few_people_cover_the_share_among_all_their_rows():
    generator, covered = np.random.default_rng(0), []
    for _ in range(300):
        truth, is_wrong = np.repeat(generator.random((2, 100)) < [[0.3], [0.15]], 50, axis=1)
        checked, unchecked = np.split(generator.permutation(5000), [300])
        said = truth ^ is_wrong
        found = evalkit.corrected_share(said[unchecked], truth[checked], said[checked])
        covered.append(found.low <= truth.mean() <= found.high)
    assert np.mean(covered) >= 0.93 and "einzeln und zufällig" in text_of(found)


def test_rows_of_which_none_was_checked_may_be_anything():
    assert evalkit.corrected_share([1] * 500 + [0] * 490, [0] * 10, [0] * 10).high > 0.5


@pytest.mark.parametrize(
    "make",
    [
        lambda **say: evalkit.report(
            Y[:99], scores=4 * SIMPLE[:99], groups=np.arange(99) % 5, clusters=np.arange(99) % 9, **say
        ),
        lambda **say: evalkit.report(*labels_of([[50, 1, 0], [1, 50, 0], [2, 2, 0]]), **say),
        lambda **say: evalkit.compare(Y, scores={"a": SIMPLE, "b": HIDDEN, "c": 0 * Y}, **say),
        lambda **say: evalkit.compare_folds(
            {"a": [1, 2], "b": [2, 5], "c": [2, 3]}, evalkit.kfold(4, 2), **say
        ),
        lambda **say: evalkit.corrected_share([0, 1], [0, 1, 1], [0, 1, 0], **say),
    ],
)
def test_each_result_names_its_method_and_speaks_english_on_request(make):
    german, english = make(), make(language="en")
    assert german == english and re.search(r"Verfahren: .*(19|20)\d\d\)", text_of(german))
    assert not re.search(GERMAN, text_of(english)) and 'lang="en"' in english._repr_html_()
    with pytest.raises(ValueError, match="'de' oder 'en'"):
        make(language="fr")


def test_a_report_goes_into_csv_and_latex():
    report = evalkit.report(Y, scores=SIMPLE, language="en")
    table = pd.read_csv(io.StringIO(report.to_frame().to_csv()), index_col=0)
    assert (list(table.index), list(table)) == (list(report), ["value", "low", "high", "baseline"])
    assert table.loc["f1"].tolist() == pytest.approx([*report["f1"], report.baseline["f1"]])
    assert r"roc\_auc & 0.975" in report.to_frame().to_latex(float_format="%.3f", escape=True)
    assert evalkit.report([0, 1], [0, 0]).to_frame().loc["precision"].isna()["value"]


@pytest.mark.parametrize(
    ("y", "undefined"),
    [
        ([0, 0, 1], ["precision"]),
        ([0, 1, 1], []),
        ([0, 0, 0], ["recall", "precision", "f1", "roc_auc", "average_precision"]),
        ([1, 1, 1], ["specificity", "roc_auc", "average_precision"]),
    ],
)
def test_an_undefined_baseline_is_no_number_in_the_table_or_in_print(y, undefined):
    report = evalkit.report(y, scores=[0.2, 0.6, 0.7])
    baseline = report.to_frame()["baseline"]
    assert list(baseline.index[baseline.isna()]) == undefined
    assert len(re.findall(r" –$", str(report), flags=re.MULTILINE)) == len(undefined)


def test_a_models_name_stays_text():
    name = "<img src=x> & $a$"
    page = BeautifulSoup(evalkit.compare([0, 1], {name: [0, 1], "b": [1, 1]})._repr_html_(), "html.parser")
    assert page.select("img") == [] and name in page.text


TWO = {"a": [0, 1], "b": [1, 1]}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: evalkit.compare([0, 1], {"a": [0, 1]}), "mindestens zwei Modelle"),
        (lambda: evalkit.compare([0, 1], [[0, 1], [1, 1]]), "einen Namen"),
        (lambda: evalkit.compare([0, 1], TWO, scores={"A": [0.1, 0.2]}), "dieselben Namen"),
        (lambda: evalkit.compare([0, 1], {"a": [0, 1], "b": [0.2, 0.7]}), "Modell 'b': .*Schwelle"),
        (lambda: evalkit.compare([0, 1], {"a": [0, 1], "b": [0, 2]}), "nur eines die Klasse 2"),
        (lambda: evalkit.compare([0, 1], TWO, clusters=[7, 7]), "nur einen Cluster"),
        (lambda: evalkit.report([0, 1], [0, 1], clusters=[7, None]), "fehlende"),
        (lambda: evalkit.compare_folds(TWO, evalkit.kfold(9, 3)), "Längen"),
        (lambda: evalkit.compare_folds(TWO, model_selection.KFold(2)), r"list\(cv.split"),
        (lambda: evalkit.compare_folds(TWO, iter([])), "verbraucht"),
        (lambda: evalkit.compare_folds({"a": [1], "b": [2]}, [([0], [1])]), "einzelner Fold"),
        (lambda: evalkit.corrected_share(["ja"], ["ja"], ["ja"]), "== c"),
        (lambda: evalkit.corrected_share([1, 2], [1, 2], [1, 2]), "== c"),
        (lambda: evalkit.corrected_share([0.2, 0.7], [0, 1], [0, 1]), "Schwelle"),
        (lambda: evalkit.corrected_share([0, 1], [0, 1], [0]), "Längen"),
        (lambda: evalkit.corrected_share([1] * 100 + [0] * 900, [1] * 50, [1] * 50), "zufällig aus allen"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_constant_gap_in_float32_proves_nothing():
    ours = np.float32([0.9, 0.85, 0.95, 0.8, 0.75])
    folds = [(np.arange(80), np.arange(80, 100))] * 5
    found = evalkit.compare_folds({"a": ours, "b": ours - np.float32(0.05)}, folds)
    assert (found["a", "b"].low, found["a", "b"].high) == (-1, 1)


@pytest.mark.parametrize(("rounds", "is_warned"), [(5, False), (15, True)])
def test_repeated_folds_come_with_a_warning(rounds, is_warned):
    results = dict(zip("ab", np.random.default_rng(0).random((2, rounds)), strict=True))
    folds = [(np.arange(80), np.arange(80, 100))] * rounds
    assert ("mehrfach" in str(evalkit.compare_folds(results, folds))) == is_warned
