"""Right work never loses points on the grader's own guess. All submissions are made up."""

import pytest

from tests.coursekit.grading import ANSWERS, cell_named, grade, make_course, solved, with_cells

BEST = "flagged = scores_report['five_hidden'] >= 0.3\n"
VALUE = BEST + "value = y_report[flagged].mean()\n"
HEAD = "def accuracy(y_true, y_pred):\n    "
WRONG_RECALL = "def recall(y_true, y_pred):\n    return 1 - np.mean(y_pred)"
PASSED = [{"output_type": "stream", "name": "stdout", "text": "Die sichtbaren Tests sind bestanden.\n"}]


def value(code):
    return solved(reported_precision=code)


def accuracy(body, above=""):
    return solved(accuracy=above + HEAD + body.replace("\n", "\n    "))


def saved_with(outputs, notebook):
    cell_named(notebook, "accuracy").update(outputs=outputs, execution_count=7)
    return notebook


def as_run(notebook, never):
    """Every cell was run from top to bottom, but for the one that starts so."""
    for count, cell in enumerate(notebook["cells"], 1):
        if cell["cell_type"] == "code":
            cell["execution_count"] = None if "".join(cell["source"]).startswith(never) else count
    return notebook


RIGHT_VALUE, OLD_VALUE = VALUE + "reported_precision = value\n", "reported_precision = y_report.mean()"
RIGHT = {
    "star_import_below": with_cells(
        accuracy("return np.sum(y_true == y_pred) / max(len(y_true), 1)"), "from numpy import *"
    ),
    "timed_with_other_data": with_cells(
        value(RIGHT_VALUE), "%%timeit\ny_report = y_choose[:9]", after="setup"
    ),
    "scratch_that_never_ran": as_run(
        with_cells(value(RIGHT_VALUE), "y_report = 1 - y_report", after="setup"), never="y_report = 1"
    ),
    "fills_dicts_in_tqdm": value(
        VALUE + "from tqdm import tqdm\nrows = [{}]\nfor row in tqdm(rows):\n    row['p'] = value\n"
        "reported_precision = rows[0]['p']"
    ),
    "fills_a_list_through_an_argument": with_cells(
        value(
            VALUE + "def note(into, x):\n    into.append(x)\nfound = []\n"
            "note(found, value)\nreported_precision = found[0]"
        ),
        *["import time\ntime.sleep(1.1)"] * 3,
        after="setup",
    ),
    "formats_with_evalkit": value(
        VALUE + "from evalkit import plots\nfor p in [value]:\n    text = 'P: ' + plots.percent(p)\n"
        "    plots.roc(y_report, flagged)\n    reported_precision = p"
    ),
    "relies_on_a_setting": with_cells(
        solved(
            recall="def recall(y_true, y_pred):\n    try:\n"
            "        return np.sum(y_true * y_pred) / np.sum(y_true)\n"
            "    except FloatingPointError:\n        return 0.0"
        ),
        "np.seterr(all='raise')",
        after="setup",
    ),
    "relies_on_a_filter": with_cells(
        solved(
            recall="def recall(y_true, y_pred):\n    try:\n"
            "        return np.sum(y_true * y_pred) / np.sum(y_true)\n"
            "    except RuntimeWarning:\n        return 0.0"
        ),
        "import warnings\nwarnings.simplefilter('error')",
        after="setup",
    ),
    "returns_a_data_frame": solved(
        matrix_from_metrics="import pandas as pd\ndef matrix_from_metrics(n, positives, rec, prec):\n"
        "    tp = round(rec * positives)\n    fp = round(tp / prec) - tp\n"
        "    return pd.DataFrame([[n - positives - fp, fp], [positives - tp, tp]], columns=['nein', 'ja'])"
    ),
    "counts_before_its_helper": with_cells(
        value(
            BEST + "hits = 0\nn = size(flagged)\nfor y in y_report[flagged]:\n    hits += y\n"
            "reported_precision = hits / n"
        ),
        "def size(mask):\n    return mask.sum()",
    ),
    "decorator_and_default_from_below": with_cells(
        solved(accuracy="@same\ndef accuracy(a, b, one=ONE):\n    return one * np.mean(a == b)"),
        "ONE = 1\ndef same(function):\n    return function",
    ),
    "checks_in_a_condition": accuracy(
        "import evalkit\nown = np.mean(y_true == y_pred)\n"
        "if abs(own - evalkit.accuracy(y_true, y_pred)) > 1e-9:\n    raise ValueError\nreturn own"
    ),
    "pylab": accuracy("return mean(y_true == y_pred)", "%pylab inline\n"),
    "corrected_in_the_last_cell": with_cells(solved(recall=WRONG_RECALL), ANSWERS["recall"]),
}

UNEXPLAINED = "fails for a reason that the grader does not know"
# With the words of its note.
DOUBTFUL = {
    "older_pandas": (
        accuracy(
            "return pd.DataFrame(y_true == y_pred).applymap(float).mean().iloc[0]", "import pandas as pd\n"
        ),
        UNEXPLAINED,
    ),
    "pandas_by_position": (
        accuracy("return pd.Series({'a': np.mean(y_true == y_pred)})[0]", "import pandas as pd\n"),
        UNEXPLAINED,
    ),
    "template_string": (accuracy("t'{y_true}'\nreturn np.mean(y_true == y_pred)"), UNEXPLAINED),
    "new_in_the_standard_library": (
        accuracy("import copy\ncopy.replace\nfrom operator import is_none\nreturn np.mean(y_true == y_pred)"),
        UNEXPLAINED,
    ),
    "locale_of_another_machine": (
        accuracy("import locale\nlocale.setlocale(locale.LC_ALL, 'xx_XX')\nreturn np.mean(y_true == y_pred)"),
        UNEXPLAINED,
    ),
    "asks_for_the_kernel": (
        accuracy("from IPython import get_ipython\nreturn np.mean(y_true == y_pred) if get_ipython() else 0"),
        UNEXPLAINED,
    ),
    "variable_of_a_deleted_cell": (
        saved_with(PASSED, accuracy("return mean_of(y_true == y_pred)")),
        "passed in the notebook's stored outputs",
    ),
    "hides_its_error": (
        saved_with(PASSED, accuracy("try: return np.float_(np.mean(y_true == y_pred))\nexcept: return 0.0")),
        "passed in the notebook's stored outputs",
    ),
}

SECOND_GUESS = {
    "old_try_after_an_error": value(f"{RIGHT_VALUE}assert False\n{OLD_VALUE}"),
    "old_try_in_a_broken_cell": with_cells(value(RIGHT_VALUE), f"{OLD_VALUE}\ndas war falsch"),
    "never_run": as_run(
        with_cells(value(RIGHT_VALUE), OLD_VALUE, after="reported_precision_answer"), OLD_VALUE
    ),
    "module_missing_here": with_cells(value(RIGHT_VALUE), f"import nicht_hier\n{OLD_VALUE}"),
    "ran_for_the_student": as_run(with_cells(value(RIGHT_VALUE), f"geloescht\n{OLD_VALUE}"), never="nothing"),
    "typed": value(
        "guess = 93.014\nreported_precision = guess / 100\nassert False\nreported_precision = 0.5"
    ),
}

BREAKS_OFF = {
    "list_filled_below": with_cells(
        with_cells(value("reported_precision = max(found)"), "found = []", after="setup"),
        VALUE + "found += [value]",
    ),
    "failed_when_saved_too": saved_with(
        [{"output_type": "error"}], accuracy("return mean_of(y_true == y_pred)")
    ),
    "outputs_cleared": saved_with([], accuracy("return mean_of(y_true == y_pred)")),
    "raises_by_itself": accuracy("raise Exception('geht nicht')"),
    "list_for_an_array": accuracy("return list(y_true == y_pred).mean()"),
    "builtin_for_numpys": accuracy("return sum(y_true == y_pred, axis=0) / len(y_true)"),
}

NO_DOUBT = {
    "fails_only_hidden_tests": saved_with(PASSED, accuracy("return 4 / 7")),
    "library_passed_when_saved": saved_with(
        PASSED, accuracy("import evalkit\nreturn evalkit.accuracy(y_true, y_pred)")
    ),
    "package_used_elsewhere": accuracy(
        "return np.mean(y_true != y_pred)", "import pandas as pd\npd.Series([1])\n"
    ),
    "another_version_alone": accuracy("return np.mean(y_true != y_pred)")
    | {"metadata": {"language_info": {"name": "python", "version": "3.14.0"}}},
}

CHANCES = ["np.random.default_rng().random()", "random.Random().random()", "time.time() * 1000 % 1"]
BY_CHANCE = {
    f"chance{kind}_{copy}": value(
        VALUE + "import random, time\nnp.random.seed()\n"
        f"reported_precision = value if {draw} + np.random.rand() < 1 else 0"
    )
    for kind, draw in enumerate(CHANCES)
    for copy in range(6)
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    doubtful = {name: notebook for name, (notebook, _) in DOUBTFUL.items()}
    return grade(
        make_course(tmp_path_factory.mktemp("course"), 5),
        RIGHT | SECOND_GUESS | doubtful | BREAKS_OFF | NO_DOUBT | BY_CHANCE,
    )


@pytest.mark.parametrize("name", RIGHT)
def test_an_untidy_way_to_the_right_answer_gets_full_marks(results, name):
    assert (results.rows[name]["status"], results.rows[name]["points"]) == ("ok", "20"), results.feedback(
        name
    )


@pytest.mark.parametrize("name", DOUBTFUL)
def test_what_may_fail_only_here_goes_to_the_lecturer(results, name):
    row = results.rows[name]
    assert row["points"] == "20" or (row["status"] == "review" and DOUBTFUL[name][1] in row["note"]), row


@pytest.mark.parametrize("name", SECOND_GUESS)
def test_the_better_of_two_answers_is_for_the_lecturer_to_take(results, name):
    assert results.rows[name]["status"] == "review"
    assert "reported_precision: right at first" in results.rows[name]["note"]


@pytest.mark.parametrize("name", BREAKS_OFF)
def test_an_error_without_an_explanation_is_a_question(results, name):
    assert (results.rows[name]["status"], len(results.lost(name))) == ("review", 1)
    assert UNEXPLAINED in results.rows[name]["note"]


@pytest.mark.parametrize("name", NO_DOUBT)
def test_what_fails_everywhere_costs_the_lecturer_no_time(results, name):
    assert (results.rows[name]["note"], results.lost(name)) == ("", {"accuracy"})


@pytest.mark.parametrize("kind", range(len(CHANCES)))
def test_the_same_file_gets_the_same_grade(results, kind):
    assert len({results.rows[f"chance{kind}_{copy}"]["points"] for copy in range(6)}) == 1
