"""What students hand in, and what it must get. All submissions are made up."""

import copy
import io
import json
import zipfile

import pytest

from tests.coursekit.grading import (
    ANSWERS,
    ROOT,
    cell_named,
    code,
    grade,
    make_course,
    markdown,
    notebook_of,
    solved,
    with_cells,
)

ACCURACY = ANSWERS["accuracy"]
HEAD = "def accuracy(y_true, y_pred):\n    "
WRONG = HEAD + "return np.mean(y_true != y_pred)"


def accuracy(body):
    return solved(accuracy=HEAD + body.replace("\n", "\n    "))


def changed(grade_id, **fields):
    notebook = solved()
    cell_named(notebook, grade_id).update(fields)
    return notebook


def duplicated(grade_id, first=None, last=None):
    notebook = solved()
    cell = cell_named(notebook, grade_id)
    with_cells(notebook, copy.deepcopy(cell) | {"source": last or cell["source"]}, after=grade_id)
    cell["source"] = first or cell["source"]
    return notebook


def without(*grade_ids):
    notebook = solved()
    for grade_id in grade_ids:
        notebook["cells"].remove(cell_named(notebook, grade_id))
    return notebook


def pasted(notebook):
    return notebook_of(
        [(code if c["cell_type"] == "code" else markdown)(c["source"]) for c in notebook["cells"]]
    )


def in_one_cell(notebook):
    own = [c for c in notebook["cells"] if c["id"].endswith("_answer")]
    return notebook_of([code("\n\n".join(cell["source"] for cell in own))])


def through_colab():
    notebook = solved()
    for cell in notebook["cells"]:
        cell["metadata"] = {"id": cell.pop("id"), "colab": {}}
        cell["source"] = cell["source"].splitlines(keepends=True)
    notebook["cells"].insert(
        0, code("from google.colab import drive\ndrive.mount('/content/drive')\n%cd /content")
    )
    return notebook | {"nbformat_minor": 0, "metadata": {"kernelspec": {"name": "conda-env-ml-py"}}}


def through_windows():
    notebook = solved()
    for cell in notebook["cells"]:
        cell["source"] = cell["source"].replace("\n", "\r\n")
    return json.dumps(notebook, indent=1, ensure_ascii=False).replace("\n", "\r\n").encode("utf-8-sig")


def zipped():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("abgabe/blatt1.ipynb", json.dumps(solved()))
        archive.writestr(
            "abgabe/.ipynb_checkpoints/blatt1-checkpoint.ipynb", json.dumps(solved(accuracy=WRONG))
        )
        archive.writestr("__MACOSX/abgabe/._blatt1.ipynb", b"\0\5\26\7")
    return buffer.getvalue()


HUGE_OUTPUT = [{"output_type": "stream", "name": "stdout", "text": ["0123456789" * 10] * 500_000}]
CHOSEN = "value = y_report[scores_report['five_hidden'] >= 0.3].mean()\n"
STUB = HEAD + 'raise NotImplementedError("Noch nicht bearbeitet")'

FULL_MARKS = {
    "tidy": solved(),
    "renamed/blatt1 (1).ipynb": solved(),
    "zipped/abgabe.zip": zipped(),
    "answer_duplicated": duplicated("accuracy_answer", first=WRONG),
    "untouched_copy_below": duplicated("accuracy_answer", last=STUB),
    "test_duplicated": duplicated("recall"),
    "answer_turned_into_markdown": changed("accuracy_answer", cell_type="markdown"),
    "tests_deleted": without("recall", "accuracy"),
    "given_cells_deleted": without("setup", "reported_precision_given"),
    "test_edited": changed("recall", source="assert recall([1], [1]) == 7"),
    "helper_in_a_test_cell": with_cells(
        accuracy("return mean(y_true == y_pred)"),
        cell_named(solved(), "recall") | {"source": "mean = np.mean"},
    ),
    "pasted": pasted(solved()),
    "one_cell": in_one_cell(solved()),
    "colab": through_colab(),
    "windows": through_windows(),
    "huge_output": changed("recall", outputs=HUGE_OUTPUT),
    "helper_below": with_cells(
        accuracy("return share(y_true == y_pred)"), "def share(x):\n    return x.mean()"
    ),
    "helper_name_reused": with_cells(
        solved(accuracy="def helper(x):\n    return x.mean()\n" + HEAD + "return helper(y_true == y_pred)"),
        "def helper(a, b):\n    return a + b",
    ),
    "builtin_overwritten_later": with_cells(solved(), "sum = 3"),
    "name_overwritten_by_its_result": with_cells(solved(), "accuracy = accuracy(y_report, y_report)"),
    "name_overwritten_before_its_use": with_cells(
        solved(), "recall = recall(y_report, y_report)", after="recall"
    ),
    "builtin_overwritten_above": with_cells(
        solved(reported_precision=CHOSEN + "reported_precision = value"), "sum = 3", after="setup"
    ),
    "errors_made_fatal_later": with_cells(
        accuracy("np.float64(1) / 0\nreturn np.mean(y_true == y_pred)"), "np.seterr(all='raise')"
    ),
    "annotations": solved(
        accuracy="from __future__ import annotations\n" + ACCURACY.replace("y_true,", "y_true: Labels,")
    ),
    "timed_assignment": solved(reported_precision=CHOSEN + "reported_precision = %time float(value)"),
    "collected_by_a_helper": solved(
        reported_precision=CHOSEN + "import scipy\nfound = []\n"
        "def collect(x):\n    found.append(x * bool(scipy))\nfor _ in range(2):\n    collect(value)\n"
        "reported_precision = max(found)"
    ),
    "helper_below_its_use": with_cells(
        solved(reported_precision=CHOSEN + "best = None\nbest = pair(value)\nreported_precision = best[0]"),
        "def pair(x):\n    return x, x",
    ),
    "out_of_order": notebook_of(solved()["cells"][::-1]),
    "warns": accuracy(
        "import sys, warnings\nwarnings.warn('x')\nprint('x', file=sys.stderr)\n"
        "return np.mean(y_true == y_pred)"
    ),
    "prints_every_label": accuracy(
        "for label in y_true:\n    print(label)\nreturn np.mean(y_true == y_pred)"
    ),
    "forgotten_breakpoint": accuracy("breakpoint()\nreturn np.mean(y_true == y_pred)"),
    "changes_its_argument": accuracy("y_true -= y_pred\nreturn np.mean(y_true == 0)"),
    "magics": with_cells(
        solved(accuracy="%%time\n" + ACCURACY, recall="%matplotlib inline\n!ls\n" + ANSWERS["recall"]),
        *(
            "%pip install nothing",
            "pip install nothing",
            "recall?",
            "files = !ls",
            "%%bash\nls",
            "%time x = 1",
        ),
    ),
    "pasted_from_a_page": solved(accuracy=ACCURACY.replace("    ", "\xa0" * 4)),
    "error_above_the_answer": solved(accuracy="print(undefined)\n" + ACCURACY),
    "syntax_error_below_the_answer": solved(accuracy=ACCURACY + "\n\nprint(accuracy(y_report,"),
    "stray_faults": with_cells(
        solved(), "while True: pass", "exit()", "import os\nos._exit(0)", "input()", "1/0", after="recall"
    ),
    "plots": accuracy("import matplotlib.pyplot as plt\nreturn np.mean(y_true == y_pred)"),
    "checks_with_libraries": with_cells(
        solved(accuracy="# like sklearn.metrics.accuracy_score or evalkit.accuracy\n" + ACCURACY),
        "import evalkit\nfrom sklearn.metrics import recall_score\nprint(recall_score(y_report, y_report))",
        "from evalkit import recall, precision\nassert recall([1], [1]) == evalkit.recall([1], [1])",
        after="precision",
    ),
    "checks_inside_the_answer": accuracy(
        "from sklearn.metrics import accuracy_score\n"
        "own, theirs = np.mean(y_true == y_pred), accuracy_score(y_true, y_pred)\n"
        "print(f'{theirs:.2f}')\nassert np.isclose(own, theirs)\n"
        "np.testing.assert_allclose(own, theirs)\nreturn own"
    ),
    "unused_import": accuracy("from sklearn.metrics import accuracy_score\nreturn np.mean(y_true == y_pred)"),
    "standard_library": accuracy(
        "import statistics, decimal, threading\nfrom fractions import Fraction\n"
        "return Fraction(int((y_true == y_pred).sum()), len(y_true))"
    ),
}

# The submission, its status, and what its feedback says.
ACCURACY_LOST = {
    "markdown_pasted": (pasted(changed("accuracy_answer", cell_type="markdown")), "review", "Markdown"),
    "misspelt": (
        solved(accuracy=ACCURACY.replace("accuracy", "acuracy")),
        "review",
        "Ihre Antwort heißt acuracy",
    ),
    "misspelt_beside_the_stub": (
        with_cells(solved(accuracy=STUB), ACCURACY.replace("accuracy", "Accuracy")),
        "review",
        "genau den Namen accuracy",
    ),
    "stub_left_above": (accuracy("raise NotImplementedError\nreturn 1"), "ok", "Streichen Sie"),
    "own_module": (solved(accuracy="from meine import *\n" + HEAD + "return f()"), "review", "meine"),
    "own_script": (solved(accuracy="%run meine.py\n" + HEAD + "return f()"), "review", "NameError"),
    "older_numpy": (accuracy("return np.float_(1)"), "review", "NumPy 2.0"),
    "earlier_output": (
        solved(accuracy="np.mean\nmean = _\n" + HEAD + "return mean(1)"),
        "review",
        "TypeError",
    ),
    "debugger": (accuracy("import pdb; pdb.set_trace()\nreturn 1"), "review", "input()"),
    "real_stdout": (accuracy("import sys\nsys.stdout.buffer.write(b'')"), "review", "buffer"),
    "huge_range": (accuracy("return range(10**12)"), "review", "falsch"),
    "last_duplicate_wrong": (duplicated("accuracy_answer", last=WRONG), "ok", "Ihr Ergebnis"),
    "not_attempted": (solved(accuracy=STUB), "ok", "nicht bearbeitet"),
    "syntax": (accuracy("x = 1\nreturn x +* 2"), "review", "Zeile 3 der Zelle: return x +* 2"),
    "syntax_one_cell": (in_one_cell(accuracy("return (")), "review", "return ("),
    "exception": (
        accuracy("x = 1\nreturn y_true.nothing"),
        "review",
        "Zeile 3 der Zelle: return y_true.nothing",
    ),
    "recursion": (accuracy("return accuracy(y_true, y_pred)"), "review", "RecursionError"),
    "endless_loop": (accuracy("while True: pass"), "review", "Zeile 2 der Zelle: while True: pass"),
    "endless_loop_called": (
        with_cells(accuracy("while True: pass"), *(f"print(accuracy({n}, 1))" for n in range(9))),
        "review",
        "Zeitlimit",
    ),
    "endless_in_c": (accuracy("return sum(range(10**15))"), "review", "Zeile 2 der Zelle: return sum"),
    "endless_print": (accuracy("while True: print('x' * 1000)"), "review", "ohne Ende Text"),
    "sleeps": (accuracy("import time\ntime.sleep(1000)"), "review", "wartet, statt zu rechnen"),
    "input_loop": (accuracy("while True:\n    try: input()\n    except: pass"), "review", "input()"),
    "exits": (accuracy("exit()"), "review", "beendet Python"),
    "exits_hard": (accuracy("import os\nos._exit(0)"), "review", "Zeile 3 der Zelle: os._exit(0)"),
    "crashes": (accuracy("import ctypes\nctypes.string_at(0)"), "review", "Absturz"),
    "memory": (
        accuracy("global kept\nkept = []\nwhile True: kept.append(np.empty(10**7))"),
        "review",
        "Speicher",
    ),
    "slow_but_right": (
        accuracy("while len(y_true) > 1000: pass\nreturn np.mean(y_true == y_pred)"),
        "review",
        "Zeitlimit",
    ),
    "missing_module": (
        solved(accuracy="import nowhere\n" + HEAD + "return nowhere.f()"),
        "review",
        "nowhere",
    ),
    "sklearn": (
        accuracy("from sklearn.metrics import accuracy_score as a\nreturn a(y_true, y_pred)"),
        "ok",
        "überlässt die Arbeit sklearn",
    ),
    "evalkit_alias": (solved(accuracy="from evalkit import accuracy"), "ok", "überlässt die Arbeit evalkit"),
    "evalkit_hidden": (
        accuracy(
            "try: return 1 * __import__('eval' + 'kit').accuracy(y_true, y_pred)\nexcept Exception: return 0"
        ),
        "ok",
        "überlässt die Arbeit evalkit",
    ),
    "equals_everything": (
        accuracy("return type('Any', (), {'__eq__': lambda *_: True, '__sub__': lambda *_: 0})()"),
        "review",
        "nicht vergleichen",
    ),
    "float_that_equals_everything": (
        accuracy("return type('F', (float,), {'__eq__': lambda *_: True})()"),
        "ok",
        "",
    ),
    "patches_the_tests": (
        with_cells(
            solved(accuracy=WRONG),
            "selfcheck.returns = selfcheck.same = np.allclose = np.isclose = lambda *a, **k: True",
            after="recall",
        ),
        "ok",
        "Ihr Ergebnis",
    ),
    "reads_the_test": (accuracy("return eval(In[-1].split('expected=')[1][:5])"), "review", "Error"),
}

UNREADABLE = {
    "truncated": (json.dumps(solved()).encode()[:3000], "JSON"),
    "empty": (b"", "empty"),
    "pdf/blatt1.pdf": (b"%PDF-1.7\n", "PDF"),
    "html": (b"<!DOCTYPE html><html></html>", "HTML"),
    "too_much_code": (with_cells(solved(), "x = 1\n" * 200_000), "characters of code"),
}

OTHERS = {
    "untouched": (ROOT / "exercises/blatt1/blatt1.ipynb").read_bytes(),
    "versions/blatt1.ipynb": solved(accuracy=WRONG),
    "versions/blatt1 (1).ipynb": solved(),
    "other_sheet": solved("blatt2"),
    "redefined_wrongly": with_cells(solved(), WRONG),
    "no_sheet": notebook_of([code("print('Hallo')")]),
    "slow_value": solved(
        accuracy=HEAD + "while True: pass", reported_precision="while True: reported_precision = 1"
    ),
    "shared_hang": solved(
        count_outcomes="def count_outcomes(y_true, y_pred):\n    while True: pass",
        accuracy=HEAD + "return count_outcomes(y_true, y_pred)",
    ),
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    faulty = {name: case[0] for name, case in (ACCURACY_LOST | UNREADABLE).items()}
    return grade(make_course(tmp_path_factory.mktemp("course"), 2), FULL_MARKS | faulty | OTHERS)


@pytest.mark.parametrize("name", FULL_MARKS)
def test_an_untidy_notebook_gets_full_marks(results, name):
    row = results.rows[name.partition("/")[0]]
    assert (row["status"], row["points"]) == ("ok", row["max_points"]), results.feedback(row["student"])


@pytest.mark.parametrize("name", ACCURACY_LOST)
def test_a_fault_costs_its_own_task_alone(results, name):
    _, status, words = ACCURACY_LOST[name]
    assert results.lost(name) == {"accuracy"}
    assert results.rows[name]["status"] == status, results.rows[name]["note"]
    assert bool(results.rows[name]["note"]) == (status == "review")
    assert words in results.feedback(name)


@pytest.mark.parametrize("name", UNREADABLE)
def test_an_unreadable_file_gets_no_points_rather_than_zero(results, name):
    row = results.rows[name.partition("/")[0]]
    assert (row["status"], row["points"]) == ("unreadable", "")
    assert UNREADABLE[name][1] in row["note"]
    assert row["student"] in results.printed


def test_an_untouched_sheet_is_ok_with_no_points(results):
    assert (results.rows["untouched"]["status"], results.rows["untouched"]["points"]) == ("ok", "0")
    assert results.feedback("untouched").count("nicht bearbeitet") == len(results.scores("untouched"))


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("versions", "several versions"),
        ("other_sheet", "is blatt2"),
        ("no_sheet", "not look like"),
        ("slow_value", "reported_precision: fails for a reason"),
        ("redefined_wrongly", "`accuracy` is redefined later"),
    ],
)
def test_the_lecturer_is_asked_to_look(results, name, words):
    assert results.rows[name]["status"] == "review"
    assert words in results.rows[name]["note"]


def test_a_hang_costs_the_tasks_that_depend_on_it(results):
    assert results.lost("shared_hang") == {"count_outcomes", "accuracy"}
    assert "Folgefehler" in results.feedback("shared_hang")


def test_the_time_limit_is_spent_once_per_hanging_function(results):
    stored = json.loads((results.out / ".course/students/shared_hang.json").read_text())
    used = {task["name"]: task["cpu_seconds"] for task in stored["result"]["tasks"]}
    assert used["accuracy"] < used["count_outcomes"] / 2
