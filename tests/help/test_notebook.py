"""What a student reads under a test cell, and under the last one."""

import shutil
import sys
from dataclasses import replace

import nbformat
import pytest
from nbclient import NotebookClient

from coursekit.course.folder import load_course
from evalkit.selfcheck import diagnosis
from tests.coursekit.grading import ROOT
from tests.help.student import student_at

COURSE = load_course(ROOT)
COUNTS = "def recall(y_true, y_pred):\n    tp, fp, tn, fn = count_outcomes(y_true, y_pred)\n    "
PRECISION = f"{COUNTS}return tp / (tp + fp) if tp + fp else 0.0"
SWAPPED = "def count_outcomes(t, p):\n    return t @ p, t @ (1 - p), (1 - t) @ (1 - p), (1 - t) @ p"


@pytest.fixture
def student():
    with student_at(COURSE, "blatt1") as student:
        yield student.solve()


def test_a_failing_test_shows_call_results_mistake_reason_and_section(student):
    output = student.answer("recall", PRECISION)
    assert isinstance(output.error, AssertionError)
    for part in (
        "Aufruf: recall(np.array([1, 1, 1, 0, 0, 0]), np.array([1, 1, 0, 1, 1, 1]))",
        "Ihr Ergebnis: 0.4 Erwartet: 0.666",
        "berechnet die Precision, nicht den Recall",
        "nicht durch alle Alarme",
        "Kapitel 4 „Recall, Precision und Accuracy“, Abschnitt „Recall“",
    ):
        assert part in output.text
    assert "Traceback" not in output.text


@pytest.mark.parametrize(
    ("task", "code", "words"),
    [
        ("recall", f"{COUNTS}return int(tp) / int(tp + fn)", ["durch null", "Zeile: return int(tp) / int("]),
        ("recall", f"{COUNTS}print(tp / (tp + fn) if tp else 0)", ["mit print aus"]),
        ("recall", "def recall(t, p):\n    return sum(t == 1 and p == 1)", ["ValueError", "`&` und `|`"]),
        ("recall", f"{COUNTS}return tp / 3.3", ["Hinweis: Zählen Sie"]),
        ("recall", "def recall(t, p):\n    return p[t == 1].mean", ["Fehlen Klammern"]),
        ("recall", "def recall(t, p):\n    return max([])", ["ist hier leer"]),
        ("recall", "def recall(t, p):\n    return t[t > 1][0]", ["ist hier leer"]),
        ("recall", "del recall", ["`recall` gibt es noch nicht"]),
        ("recall", SWAPPED, ["ruft `count_outcomes` auf", "Folgefehler"]),
        (
            "recall",
            "def count_outcomes(*_):\n    raise NotImplementedError('Noch nicht bearbeitet')",
            ["Aufgabe 1"],
        ),
        (
            "to_labels",
            "out = []\ndef to_labels(o, t):\n    out.extend(o.ravel() >= t)\n    return out",
            ["Resten aus früheren Aufrufen"],
        ),
        (
            "matrix_from_metrics",
            "def matrix_from_metrics(n, p, r, q):\n    tp = int(r * p)\n    fp = int(tp / q) - tp\n"
            "    return [[tp, fp], [p - tp, n - p - fp]]",
            ["TP links oben", "schneidet Nachkommastellen ab"],
        ),
        ("reported_precision", "reported_precision = 93.01", ["keine Prozentzahl"]),
        ("reported_precision", "reported_precision = None", ["noch nicht bearbeitet", "keinen Wert"]),
    ],
)
def test_the_help_fits_the_fault(student, task, code, words):
    output = student.answer(task, code)
    assert output.error
    assert all(word in output.text for word in words), output.shown
    assert "Traceback" not in output.text


def test_a_cell_that_python_cannot_read_is_named_until_it_is_mended(student):
    student.run(PRECISION)
    assert "nicht lesen" in student.answer("recall", "def recall(t, p):\n    x = 1\nreturn x").text
    assert "berechnet die Precision" in student.answer("recall", PRECISION).text


@pytest.mark.parametrize(
    ("task", "code", "advice"),
    [
        ("recall", f"{COUNTS}return tp / (tp + fn", "Klammern"),
        ("reported_precision", "reported_precision = 0,042", "mit Punkt"),
    ],
)
def test_an_older_version_that_passes_does_not_hide_such_a_cell(student, task, code, advice):
    own = student.run(code).text
    assert advice in own
    assert "IPython" not in own
    assert "nur für eine ältere Fassung" in student.cell(task).text
    assert "7 von 8 Aufgaben" in student.cell("progress").text
    assert "8 von 8 Aufgaben" in student.solve().cell("progress").text


def test_a_broken_cell_that_only_uses_a_functions_name_leaves_it_solved(student):
    student.run("recall = recall(")
    assert "8 von 8 Aufgaben" in student.cell("progress").text


@pytest.mark.parametrize("cell", ["recall", "progress"])
def test_an_interrupt_names_the_students_line_and_none_of_ours(student, cell):
    student.run("def recall(t, p):\n    raise KeyboardInterrupt")
    text = student.cell(cell).text
    assert all(part in text for part in ("angehalten", "Aufruf: recall(", "Zeile: raise", "Endlosschleife"))
    assert "selfcheck" not in text


@pytest.mark.parametrize(
    "code",
    [
        "from evalkit import accuracy as theirs\ndef accuracy(t, p):\n    return theirs(t, p)",
        "def accuracy(t, p):\n    import evalkit\n    return evalkit.accuracy(t, p)",
    ],
)
def test_passing_through_a_library_is_said_to_earn_nothing(student, code):
    assert "Punkte gibt es nur für die eigene Rechnung" in student.answer("accuracy", code).text


def test_a_follow_on_error_gets_no_name_of_its_own_but_a_print_does(student):
    assert "Precision, nicht" not in student.answer("recall", SWAPPED).text
    assert "mit print aus" in student.answer("recall", f"{COUNTS}print(tp / max(tp + fn, 1))").text


def test_a_function_that_hangs_on_a_recorded_input_does_not_hang_the_help(student, monkeypatch):
    watching = diagnosis.watching
    monkeypatch.setattr(diagnosis, "watching", lambda names, _: watching(names, 0.05))
    output = student.answer("recall", "def recall(t, p):\n    while len(t) != 6:\n        pass\n    return 7")
    assert "Ihr Ergebnis: 7" in output.text


def test_a_librarys_mistake_is_not_named_as_the_students(student):
    text = student.answer(
        "recall", "import evalkit\ndef recall(t, p):\n    return evalkit.precision(t, p)"
    ).text
    assert "ruft evalkit auf" in text
    assert "berechnet die Precision" not in text


def test_a_students_own_cells_keep_their_traceback(student):
    assert "Traceback" in student.run("recall(1 / 0, 2)").text


def test_a_graded_sheet_keeps_its_verdict(student):
    fits_the_visible = f"{COUNTS}return tp / (tp + fn) if len(y_true) == 6 else 0.0"
    assert student.answer("recall", fits_the_visible).text == "Die sichtbaren Tests sind bestanden."
    assert "nach der Abgabe" in student.run("selfcheck.verdict('blatt1', 'recall')").text
    right = student.cell("reported_precision").text
    assert student.answer("reported_precision", "reported_precision = 0.1").text == right


def test_the_last_cell_tests_the_answers_as_they_are_now(student):
    assert "8 von 8 Aufgaben" in student.cell("progress").text
    student.run(PRECISION)
    student.cell("two_tests_answer")
    student.run("import evalkit\ndef accuracy(t, p):\n    return evalkit.accuracy(t, p)")
    text = student.cell("progress").text
    assert "✗ Aufgabe 2: Recall: stimmt noch nicht" in text
    assert "○ Aufgabe 6: Zwei Tests nacheinander: noch nicht bearbeitet" in text
    assert "✗ Aufgabe 4: Accuracy: Ihre Funktion ruft evalkit auf" in text
    assert "5 von 8 Aufgaben" in text
    assert "nur die Datei blatt1.ipynb ab" in text


def test_the_last_cell_does_not_call_an_answer_that_has_not_run_untouched(student):
    student.run(f"{COUNTS}return tp / (tp + fn) if tp else 0.0")
    student.run("del count_outcomes, reported_precision")
    text = student.cell("progress").text
    assert "○ Aufgabe 1: Die vier Ausgänge zählen: noch nicht ausgeführt" in text
    assert "○ Aufgabe 2: Recall: noch nicht ausgeführt" in text
    assert "Führen Sie alle Zellen aus" in text
    assert "noch nicht bearbeitet" not in text


def test_in_the_browser_the_page_alone_wraps_the_help(student, monkeypatch):
    wrapped = student.answer("recall", PRECISION)
    monkeypatch.setattr(sys, "platform", "emscripten")
    unwrapped = student.cell("recall")
    assert unwrapped.text == wrapped.text
    assert any(line.startswith("Der Recall") and line.endswith(".") for line in unwrapped.shown.split("\n"))
    assert unwrapped.shown.count("\n") < wrapped.shown.count("\n")


def test_the_browser_links_to_the_section_and_names_its_button(student, monkeypatch):
    monkeypatch.setenv("EVALKIT_BOOK", "https://example.org/kurs/")
    link = "https://example.org/kurs/chapters/04-recall-precision-accuracy.html#recall"
    assert link in student.answer("recall", PRECISION).shown.split("\n")
    monkeypatch.setattr(sys, "platform", "emscripten")
    assert "„Zur Abgabe herunterladen“" in student.cell("progress").text


@pytest.mark.parametrize("content", [None, "{", '{"format": 99}'])
def test_the_tests_work_without_a_usable_help_file(tmp_path, content):
    (tmp_path / "solutions").symlink_to(ROOT / "solutions")
    shutil.copytree(ROOT / "exercises/blatt1", tmp_path / "exercises/blatt1")
    file = tmp_path / "exercises/blatt1/blatt1.hilfe.json"
    file.write_text(content) if content else file.unlink()
    with student_at(replace(COURSE, root=tmp_path), "blatt1") as student:
        text = student.solve().answer("recall", PRECISION).text
        assert "Ihr Ergebnis: 0.4" in text
        assert "Traceback" not in text
        assert "blatt1.hilfe.json" in student.cell("progress").text


def test_in_a_real_kernel_run_all_reaches_the_last_cell_of_an_unfinished_sheet(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    notebook = nbformat.read(COURSE.exercise("blatt1"), 4)
    cells = {cell.id: cell for cell in notebook.cells}
    cells["count_outcomes_answer"].source = SWAPPED
    NotebookClient(notebook, resources={"metadata": {"path": COURSE.exercise("blatt1").parent}}).execute()
    [failure], [untouched], [last] = (
        cells[name].outputs for name in ("count_outcomes", "recall", "progress")
    )
    assert (failure.output_type, failure.ename) == ("error", "AssertionError")
    assert "vertauscht FP und FN" in "".join(failure.traceback)
    assert "noch nicht bearbeitet" in untouched.traceback[0]
    assert last.text.count("noch nicht bearbeitet") == 7


@pytest.mark.parametrize(
    ("sheet", "task", "mistake"),
    [
        ("blatt1", "to_labels", "squeezed"),
        ("blatt2", "macro_f1", "skips-classes"),
        ("blatt4", "pick_threshold", "recall-zero"),
    ],
)
def test_the_visible_tests_catch_the_ordinary_special_cases(sheet, task, mistake):
    with student_at(COURSE, sheet) as student:
        answers = student.solve().tasks[task].answers
        for form in (form for form in answers.wrong_answers if form.name == mistake):
            assert " ".join(answers.mistake(mistake).says.split()) in student.answer(task, form.code).text
        assert student.cell(task).error


def test_the_visible_tests_catch_counts_that_are_unpacked_in_another_order():
    with student_at(COURSE, "blatt1") as student:
        code = "def recall(y_true, y_pred):\n    tp, fp, fn, tn = count_outcomes(y_true, y_pred)\n"
        assert student.solve().answer("recall", f"{code}    return tp / (tp + fn) if tp else 0.0").error


def test_the_visible_tests_catch_an_example_that_is_read_in_place_of_the_parameter():
    with student_at(COURSE, "blatt2") as student:
        code = "def top_k_accuracy(t, scores, k):\n    best = np.argsort(-example)[: len(t), :k]\n"
        output = student.solve().answer(
            "top_k_accuracy", f"{code}    return (best == t[:, None]).any(1).mean()"
        )
        assert "Ihr Ergebnis: 0.0 Erwartet: 1.0" in output.text
