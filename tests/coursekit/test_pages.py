"""The feedback and the report, for a made-up cohort."""

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe

from coursekit.course.folder import load_course
from coursekit.exports.report import distribution
from coursekit.files import safe_name
from coursekit.sheets.leaks import find_leaks
from tests.book.support import PHONE
from tests.coursekit.grading import ANSWERS, ROOT, grade, make_course, solved

PRECISION_AS_RECALL = (
    "def recall(y_true, y_pred):\n    return y_true[y_pred == 1].mean() if y_pred.any() else 0.0"
)
HEAD = "def accuracy(y_true, y_pred):\n    share = np.mean(y_true == y_pred)\n    "
COMMON = {
    "pass": "gibt nichts zurück",
    "print(share)": "mit print aus",
    "return 0.123": "dasselbe Ergebnis",
    "return round(100 * share, 1)": "Prozent",
    "return round(share, 3)": "rundet",
    "return f'{share:.1%}'": "Text statt einer Zahl",
}
HOSTILE = '=1+1<script>alert("x")<'


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    course = make_course(tmp_path_factory.mktemp("course"))
    (course / "_config.yml").write_text(
        "title: Kurs\ncourse:\n  credit: all-or-nothing\n  url: https://buch.example/"
    )
    cohort = {f"common{n}": solved(accuracy=HEAD + line) for n, line in enumerate(COMMON)} | {
        "confused": solved(recall=PRECISION_AS_RECALL, accuracy=HEAD + "return share ** 1.1"),
        "unguarded": solved(recall=PRECISION_AS_RECALL.partition(" if ")[0], accuracy=HEAD + "return -share"),
        "guess": solved(reported_precision="reported_precision = 0.5", accuracy=HEAD + "return 1"),
        HOSTILE: solved(accuracy=HEAD + "raise ValueError('<script>alert(1)</script>' + 'x' * 999)"),
        "broken": b"",
    }
    return grade(course, cohort)


@pytest.mark.parametrize("number", range(len(COMMON)))
def test_common_mistakes_are_named_in_any_task(results, number):
    assert [*COMMON.values()][number] in results.feedback(f"common{number}")


@pytest.mark.parametrize("student", ["confused", "unguarded"])
def test_a_known_mistake_is_named_with_its_section(results, student):
    assert "berechnet die Precision, nicht den Recall" in results.feedback(student)
    assert 'href="https://buch.example/chapters/04-recall-precision-accuracy.html#' in results.page(student)


def test_an_unknown_mistake_gets_no_name_but_an_example_that_can_be_rerun(results, browser):
    with browser.new_page() as page:
        page.set_content(results.page("confused"))
        task = page.locator("#accuracy")
        call, (got, right) = task.locator("pre").last.inner_text(), task.locator("dd").all_inner_texts()[-2:]
        assert "Ihre Funktion" not in " ".join(task.locator("strong").all_inner_texts())
    names = {"np": np}
    exec(ANSWERS["accuracy"], names)
    assert float(right) == pytest.approx(eval(call, names))
    assert float(got) == pytest.approx(float(right) ** 1.1)


def test_a_number_task_gets_a_hint_and_not_its_answer(results):
    task = results.feedback("guess").partition("Aufgabe 8")[2]
    assert "Hinweis:" in task
    assert "Richtig wäre" not in task


def test_no_page_holds_a_solution_or_a_hidden_test(results):
    assert find_leaks(load_course(ROOT), [results.out / "feedback", results.out / "report.html"]) == []


def test_students_text_stays_text(results):
    assert f"'{HOSTILE}" in results.rows
    assert "&lt;script&gt;alert(1)" in results.page(safe_name(HOSTILE))
    assert not any("<script" in path.read_text() for path in results.out.rglob("*.html"))


def test_the_report_tells_what_to_look_at_and_to_explain_again(results, browser):
    with browser.new_page() as page:
        page.goto((results.out / "report.html").as_uri())
        sections = page.locator("section").all_inner_texts()
        page.get_by_role("link", name="broken").first.click()
        assert "ließ sich nicht bewerten" in page.inner_text("main")
    assert "Possible fault in the test of accuracy" in sections[0]
    assert {"unreadable", "review"} <= {*" ".join(sections[1:3]).split()}
    recall = next(text for text in sections if text.startswith("Aufgabe 2"))
    assert "80 % solved" in recall
    assert "2 × Ihre Funktion berechnet die Precision" in recall


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize(
    "name", ["report.html", "feedback/confused.html", f"feedback/{safe_name(HOSTILE)}.html"]
)
def test_pages_fit_a_phone_and_are_accessible(results, browser, name, scheme):
    with browser.new_page(viewport=PHONE, color_scheme=scheme) as page:
        page.goto((results.out / name).as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        assert [violation["id"] for violation in Axe().run(page).response["violations"]] == []


def test_the_distribution_counts_everyone_once():
    assert distribution([0, 0.5, 2, 2.5], 2) == [("0", 2), ("1", 0), ("2", 2)]
    assert distribution([100, 99, 0], 100)[-2:] == [("95", 1), ("100", 1)]
