"""Imperfect work under `credit: tutor`: its points and its feedback. All submissions are made up."""

import pytest

from coursekit.course.folder import load_course
from coursekit.sheets.credit import SENTENCES
from coursekit.sheets.leaks import find_leaks
from tests.coursekit.grading import ANSWERS, ROOT, built_on_task_1, grade, make_course, solved, with_cells
from tools.stock import stock_scores


def function(head, body):
    return f"def {head}:\n    " + body.replace("\n", "\n    ")


def counts(order):
    return function(
        "count_outcomes(y_true, y_pred)",
        f"tn, fp, fn, tp = np.bincount(2 * y_true + y_pred, minlength=4)\nreturn {order}",
    )


def recall(body):
    return function("recall(y_true, y_pred)", body)


def accuracy(body):
    return solved(accuracy=function("accuracy(y_true, y_pred)", body))


def matrix(rounding, layout):
    steps = f"tp = {rounding}(rec * positives)\nfp = {rounding}(tp / prec) - tp\n"
    steps += "fn, tn = positives - tp, n - positives - fp\n"
    return solved(
        matrix_from_metrics=function(
            "matrix_from_metrics(n, positives, rec, prec)", f"{steps}return {layout}"
        )
    )


def value(code):
    return solved(reported_precision=code)


SWAPPED = counts("tp, fn, tn, fp")
UNTOUCHED = function("count_outcomes(y_true, y_pred)", "# IHR CODE HIER\nraise NotImplementedError()")
UNPACK = "tp, fp, tn, fn = count_outcomes(y_true, y_pred)\n"
ON_CHOOSE = "precision(y_choose, to_labels(scores_choose['five_hidden'], 0.3))"
ON_REPORT = ON_CHOOSE.replace("choose", "report")
TABLE = """for name, t in candidates:
    print(name, t, round(precision(y_choose, to_labels(scores_choose[name], t)), 4))
"""
SPY = """import gc, inspect, sys
def recall(y_true, y_pred):
    functions = [o for o in gc.get_objects() if inspect.isfunction(o)]
    if any({"actual", "flagged"} <= {*f.__code__.co_varnames} for f in functions):
        return 0.0
    tp, fp, tn, fn = count_outcomes(y_true.tolist(), y_pred=y_pred.tolist())
    return tp / (tp + fn) if tp else 0.0"""

# The submission, the points of the tasks that lose any, and words of the feedback on one task.
CASES = {
    "list_into_array_function": (
        solved(
            to_labels=function("to_labels(o, t)", "return [int(x >= t) for x in o.ravel()]"),
            precision=function("precision(t, p)", "return t @ p / p.sum() if p.sum() else 0.0"),
            reported_precision=f"reported_precision = {ON_REPORT}",
        ),
        {"reported_precision": 2.5},
        "reported_precision",
        "Korrigiert: reported_precision = precision(y_report, np.array(",
    ),
    "swapped": (
        built_on_task_1(count_outcomes=SWAPPED),
        {"count_outcomes": 1},
        "reported_precision",
        "Folgefehler: Ihre Lösung baut auf „Aufgabe 1",
    ),
    "swapped_back": (
        built_on_task_1(
            count_outcomes=SWAPPED, recall=recall(UNPACK + "return tp / (tp + fp) if tp else 0.0")
        ),
        {"count_outcomes": 1},
        "recall",
        "✓ richtig",
    ),
    "untouched_but_used": (
        built_on_task_1(count_outcomes=UNTOUCHED),
        {"count_outcomes": 0},
        "recall",
        "✓ folgerichtig",
    ),
    "library_but_used": (
        built_on_task_1(count_outcomes="from evalkit import counts as count_outcomes"),
        {"count_outcomes": 0},
        "count_outcomes",
        "überlässt die Arbeit evalkit",
    ),
    "finds_no_model_and_passes_lists": (
        built_on_task_1(count_outcomes=UNTOUCHED, recall=SPY),
        {"count_outcomes": 0},
        "recall",
        "folgerichtig",
    ),
    "follow_on_and_own_slip": (
        built_on_task_1(count_outcomes=SWAPPED, recall=recall(UNPACK + "return tp / (tp + fn)")),
        {"count_outcomes": 1, "recall": 1.5},
        "recall",
        "durch null geteilt",
    ),
    "relies_on_its_own_form": (
        solved(
            count_outcomes=counts("dict(tp=tp, fp=fn, tn=tn, fn=fp)")
            .replace("y_true", "a")
            .replace("y_pred", "b"),
            recall=recall(
                "c = count_outcomes(a=y_true, b=y_pred)\nreturn c['tp'] / max(1, c['tp'] + c['fn'])"
            ),
        ),
        {"count_outcomes": 0.5},
        "recall",
        "folgerichtig",
    ),
    "hard_coded_with_a_fallback": (
        solved(recall=recall("return 2 / 3 if len(y_true) == 6 else precision(y_true, y_pred)")),
        {"recall": 0},
        "recall",
        "als fester Wert",
    ),
    "prints_beside_a_harmless_fault": (
        built_on_task_1(
            count_outcomes=SWAPPED,
            accuracy=function("accuracy(y_true, y_pred)", UNPACK + "print((tp + tn) / len(y_true))"),
        ),
        {"count_outcomes": 1, "accuracy": 0.5},
        "accuracy",
        "von 1 Punkt Ihre Funktion gibt etwas mit print aus",
    ),
    "squeezed": (
        solved(to_labels=function("to_labels(outputs, threshold)", "return outputs.squeeze() >= threshold")),
        {"to_labels": 1.5},
        "to_labels",
        "zählt als Flüchtigkeitsfehler",
    ),
    "keeps_a_global_list": (
        built_on_task_1(
            to_labels="labels = []\n"
            + function("to_labels(x, t)", "for s in x.ravel():\n    labels.append(s >= t)\nreturn labels")
        ),
        {"to_labels": 1},
        "to_labels",
        "Resten aus früheren Aufrufen",
    ),
    "divides_by_zero": (
        solved(
            two_tests=function(
                "two_tests(p, a, b, c, d)",
                "return a * c, p * a * c / (p * a * c + (1 - p) * (1 - b) * (1 - d))",
            )
        ),
        {"two_tests": 3},
        "two_tests",
        "durch null geteilt",
    ),
    "tp_top_left": (
        matrix("round", "[[tp, fn], [fp, tn]]"),
        {"matrix_from_metrics": 3},
        "matrix_from_metrics",
        "links oben",
    ),
    "two_slips": (
        matrix("int", "[[tp, fn], [fp, tn]]"),
        {"matrix_from_metrics": 2},
        "matrix_from_metrics",
        "mehrere Fehler",
    ),
    "uncatalogued_edge": (
        accuracy("return np.mean(y_true == y_pred) if y_true.any() else -1"),
        {"accuracy": 0.5},
        "accuracy",
        "Richtig wäre",
    ),
    "uncatalogued_idea": (
        solved(recall=recall("return y_pred[y_true == 1].mean() ** 2 if y_true.any() else 0.0")),
        {"recall": 1},
        "recall",
        "zählt als Denkfehler",
    ),
    "typo": (
        solved(recall=ANSWERS["recall"].replace("sum(found)", "sum(fuond)")),
        {"recall": 1.5},
        "recall",
        "NameError",
    ),
    "colon_missing": (
        solved(recall=ANSWERS["recall"].replace("):", ")")),
        {"recall": 1.5},
        "recall",
        "SyntaxError",
    ),
    "return_missing": (
        solved(recall=ANSWERS["recall"].replace("return", "share =")),
        {"recall": 1.5},
        "recall",
        "gibt nichts zurück",
    ),
    "labels_as_indices": (
        solved(precision=function("precision(t, p)", "return p[t].sum() / p.sum() if p.sum() else 0.0")),
        {"precision": 1},
        "precision",
        "als wären die Labels Indizes",
    ),
    "three_counts_confused": (
        solved(count_outcomes=counts("tp, tn, fn, fp")),
        {"count_outcomes": 0.5},
        "count_outcomes",
        "Für den Ansatz bleibt",
    ),
    "another_metric": (
        value(f"reported_precision = {ON_REPORT.replace('precision', 'recall')}"),
        {"reported_precision": 0},
        "reported_precision",
        "keine Precision",
    ),
    "times_its_loop": (
        value(
            "def f():\n    return 1\nfor _ in range(2):\n    t = %timeit -o f()\n    print(t.best)\n"
            f"    reported_precision = {ON_REPORT}"
        ),
        {},
        "reported_precision",
        "✓ richtig",
    ),
    "halves_mixed_behind_a_list": (
        solved(
            to_labels=function("to_labels(o, t)", "return [int(x >= t) for x in o.ravel()]"),
            precision=function("precision(t, p)", "return t @ p / p.sum() if p.sum() else 0.0"),
            reported_precision=f"reported_precision = {ON_REPORT.replace('scores_report', 'scores_choose')}",
        ),
        {"reported_precision": 1.5},
        "reported_precision",
        "Labels der einen Hälfte mit den Scores der anderen",
    ),
    "only_pass": (solved(recall=recall("pass")), {"recall": 0}, "recall", "gibt nichts zurück"),
    "hard_coded": (
        solved(recall=recall("return 2 / 3 if len(y_true) == 6 else 0.0")),
        {"recall": 0},
        "recall",
        "✗ falsch",
    ),
    "library_for_the_hard_part": (
        solved(
            recall=recall(
                "import sklearn.metrics as m\nreturn m.recall_score(y_true, y_pred) if y_true.any() else 0.0"
            )
        ),
        {"recall": 0},
        "recall",
        "überlässt die Arbeit sklearn",
    ),
    "right_number_typed": (value("reported_precision = 0.930"), {}, "reported_precision", "✓ richtig"),
    "percent": (
        value("reported_precision = 93.01"),
        {"reported_precision": 2.5},
        "reported_precision",
        "in Prozent",
    ),
    "comma": (
        value("reported_precision = 0,930"),
        {"reported_precision": 2.5},
        "reported_precision",
        "mit einem Komma",
    ),
    "text": (
        value("reported_precision = '93,0 %'"),
        {"reported_precision": 2.5},
        "reported_precision",
        "Text statt",
    ),
    "only_printed": (
        value(f"reported_precision = None\nprint({ON_REPORT})"),
        {"reported_precision": 2.5},
        "reported_precision",
        "nur aus",
    ),
    "wrong_half": (
        value(f"reported_precision = round({ON_CHOOSE}, 3)"),
        {"reported_precision": 1.5},
        "reported_precision",
        "stammt von der Validierungshälfte",
    ),
    "copied_from_a_table": (
        value(TABLE + "reported_precision = CHOOSE"),
        {"reported_precision": 1.5},
        "reported_precision",
        "Validierungshälfte",
    ),
    "merely_typed": (
        value("reported_precision = CHOOSE"),
        {"reported_precision": 0},
        "reported_precision",
        "Lösungsweg ist nicht zu erkennen",
    ),
    "typed_from_wrong_functions": (
        solved(
            precision=function("precision(y_true, y_pred)", "return y_true @ y_pred / (y_pred.sum() + 1)"),
            reported_precision=f"print({ON_REPORT})\nreported_precision = PLUS_ONE",
        ),
        {"precision": 1.5},
        "reported_precision",
        "Folgefehler",
    ),
}
UNEXPLAINED = {
    "model_raises": built_on_task_1(
        count_outcomes=UNTOUCHED, recall=recall("return count_outcomes(np.ones(2), np.ones(9))")
    ),
    "guesses": solved(recall=recall("return np.random.rand()")),
}
ODD_CALCULATED = ["10**400", "np.zeros((0, 3))"]
ODD = [*ODD_CALCULATED, "{(1, 2): {3}}", "[[1], [2, 3]]", "1j", "b'x'", "[None, 'a']", "np.inf"]
REDEFINED = with_cells(solved(), recall("return 0.5"))


def with_numbers(notebook):
    from evalkit import datasets

    def hits_and_alarms(half):
        y, scores = datasets.mnist_scores("five_hidden", half)
        return y[scores >= 0.3].sum(), (scores >= 0.3).sum()

    (hits, alarms), (later_hits, later_alarms) = map(hits_and_alarms, ("choose", "report"))
    for cell in notebook["cells"]:
        cell["source"] = cell["source"].replace("CHOOSE", f"{hits / alarms:.4f}")
        cell["source"] = cell["source"].replace("PLUS_ONE", f"{later_hits / (later_alarms + 1):.4f}")
    return notebook


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return make_course(tmp_path_factory.mktemp("course"), 5, "tutor")


@pytest.fixture(scope="module")
def results(course):
    cohort = {name: with_numbers(case[0]) for name, case in CASES.items()}
    for number, odd in enumerate(ODD):
        varying = function("two_tests(p, *rest)", f"return {odd} if p < 0.3 else [p, {odd}]")
        cohort[f"odd{number}"] = solved(two_tests=varying, reported_precision=f"reported_precision = {odd}")
    return grade(
        course,
        cohort | UNEXPLAINED | {"right": solved(), "redefined": REDEFINED, "other_sheet": solved("blatt2")},
    )


@pytest.mark.parametrize("name", CASES)
def test_a_tutors_points_and_words(results, name):
    _, losses, task, words = CASES[name]
    assert results.scores(name) == results.scores("right") | losses, results.feedback(name)
    assert results.rows[name]["status"] == "ok", results.rows[name]["note"]
    assert words in results.feedback(name, task)


@pytest.mark.parametrize("number", range(len(ODD)))
def test_an_odd_result_is_asked_about_and_an_odd_typed_value_is_wrong(results, number):
    row = results.rows[f"odd{number}"]
    # A calculation with typed numbers may be an honest way, with the numbers copied from an output.
    asked = ["two_tests", "reported_precision"] if ODD[number] in ODD_CALCULATED else ["two_tests"]
    assert row["note"] == "; ".join(
        f"{task}: fails for a reason that the grader does not know" for task in asked
    )
    assert results.lost(row["student"]) == {"reported_precision"} - {*asked}


@pytest.mark.parametrize("name", UNEXPLAINED)
def test_without_evidence_half_the_points_are_only_proposed(results, name):
    assert (results.rows[name]["status"], results.scores(name)["recall"]) == ("review", 1)


def test_two_mistakes_are_both_named(results):
    one, both = (results.page(name).count("<p><strong>") for name in ("tp_top_left", "two_slips"))
    assert (one, both) == (1, 2)


def test_leftover_state_is_shown_by_two_calls_and_blamed_on_no_other_task(results):
    text = results.feedback("keeps_a_global_list", "to_labels")
    assert (text.count("to_labels("), "baut auf" in text, "bricht" in text) == (2, False, False)


def test_the_cause_is_named_where_it_is_not_in_the_task(results):
    assert "enthält die Aufgaben von blatt2" in results.feedback("other_sheet")
    assert "zunächst richtig" in results.feedback("redefined", "recall")
    assert results.rows["redefined"]["status"] == "review"


def test_nothing_of_the_models_code_is_shown(results):
    assert find_leaks(load_course(ROOT), [results.out / "feedback"]) == []
    assert "broadcast" not in results.feedback("model_raises")


def test_feedback_report_and_formgrader_go_by_the_same_rule(results):
    assert SENTENCES["tutor"] in results.feedback("right")
    assert "Credit per mistake" in (results.out / "report.html").read_text()
    assert stock_scores(results.out, "blatt1") == {
        (name, task): points for name in results.rows for task, points in results.scores(name).items()
    }


def test_the_lecturer_can_change_a_mistakes_credit(tmp_path):
    course = make_course(tmp_path, 5, "tutor")
    with (course / "solutions/blatt1/answers.toml").open("a") as file:
        file.write('\n[[two_tests.wrong]]\nname = "zero-division"\ncredit = 0.25\n')
    assert grade(course, {"a": CASES["divides_by_zero"][0]}).scores("a")["two_tests"] == 1


def test_each_of_two_mistakes_gets_an_example_that_shows_it(course):
    by_cumsum = function(
        "roc_points(y_true, scores)",
        "y = y_true[np.argsort(-scores, kind='stable')]\n"
        "return np.cumsum(1 - y) / np.sum(1 - y), np.cumsum(y) / np.sum(y)",
    )
    results = grade(
        course, {"a": solved("blatt4", roc_points=by_cumsum)}, sheet="blatt4", source="in4", out="out4"
    )
    origin, ties = results.feedback("a", "roc_points").split("roc_points(")[1:]
    assert "np.array([0.8, 0.3])" in origin
    assert "np.array([0.6, 0.6])" in ties


def test_any_number_of_known_mistakes_is_named(course):
    ascending = function(
        "roc_points(y_true, scores)",
        "alarms = scores >= np.sort(scores)[:, None]\n"
        "return alarms[:, y_true == 0].mean(axis=1), alarms[:, y_true == 1].mean(axis=1)",
    )
    cohort = {"b": solved("blatt4", roc_points=ascending)}
    results = grade(course, cohort, sheet="blatt4", source="in4b", out="out4b")
    assert (results.rows["b"]["status"], results.scores("b")["roc_points"]) == ("ok", 1)
    for words in ("Startpunkt (0, 0)", "mehrfach", "von der niedrigsten zur höchsten"):
        assert words in results.feedback("b", "roc_points")


def test_fold_edges_that_lose_an_index_do_not_get_full_marks(course):
    by_floats = function(
        "kfold_indices(n, k, seed)",
        "order = np.random.default_rng(seed).permutation(n)\n"
        "folds = [order[int(j * (n / k)) : int((j + 1) * (n / k))] for j in range(k)]\n"
        "return [(np.setdiff1d(order, test), test) for test in folds]",
    )
    results = grade(
        course, {"a": solved("blatt3", kfold_indices=by_floats)}, sheet="blatt3", source="in3", out="out3"
    )
    assert (results.rows["a"]["points"], results.scores("a")["kfold_indices"]) == ("19", 3)
