"""The feedback never contradicts the lecturer's mark, and a comment arrives as it was typed."""

from dataclasses import replace

import pytest
from bs4 import BeautifulSoup

from coursekit.course.folder import load_course
from coursekit.exports.comments import comment_html
from coursekit.exports.feedback import FeedbackWriter, one_line
from coursekit.exports.report import distribution
from coursekit.grader.doubts import doubt
from coursekit.grader.judge.results import Example, Mistake, Result, TaskResult
from coursekit.grader.sandbox.faults import Fault
from coursekit.records.grading import unmarked_standing
from coursekit.records.standing import TaskGrade, Version
from coursekit.records.store import StoredFile
from coursekit.sheets.credit import SENTENCES
from coursekit.sheets.sheet import load_sheet
from tests.coursekit.grading import ROOT

COURSE = load_course(ROOT)
SHEET = load_sheet(COURSE, "blatt1")
EARLIER, TASK = SHEET.tasks[:2]
SLIP = Mistake("slip", "Sie zählen falsch.")
WRONG = TaskResult(TASK.name, "wrong", 0.5, share=0.5, mistakes=(SLIP,), example=Example("f()", "1", "2"))
RIGHT = TaskResult(TASK.name, "right", TASK.points)
FOLLOWS = replace(RIGHT, follows_from=(EARLIER.name,), only_follows=True)
FOLLOWS_FOR_NOTHING = replace(FOLLOWS, state="wrong", points=0.0)
BLANK = TaskResult(TASK.name, "blank")
LIBRARY = TaskResult(TASK.name, "wrong", fault=Fault("library", "sklearn"))
ABOUT_POINTS = ("kostet", "Punkte gibt es", "Teil der Punkte", "Viertel")


def standing(result, given=None, credit="tutor", earlier_given=None, **more):
    found = Result((TaskResult(EARLIER.name, "wrong"), result), credit=credit)
    unmarked = unmarked_standing(found, SHEET)
    first, second = unmarked.tasks
    return replace(
        unmarked, tasks=(replace(first, given=earlier_given), replace(second, given=given, **more))
    )


def page_text(grade, selector="main"):
    page = BeautifulSoup(FeedbackWriter(COURSE, SHEET).page(grade), "html.parser")
    return " ".join(page.select_one(selector).text.split())


def task_text(*arguments, **more):
    return page_text(standing(*arguments, **more), f"#{TASK.name}")


@pytest.mark.parametrize("credit", SENTENCES)
@pytest.mark.parametrize("given", [0, 1, TASK.points])
@pytest.mark.parametrize(
    "result",
    [
        WRONG,
        RIGHT,
        FOLLOWS,
        FOLLOWS_FOR_NOTHING,
        BLANK,
        LIBRARY,
        replace(WRONG, follows_from=(EARLIER.name,)),
    ],
)
def test_a_task_marked_by_hand_says_nothing_of_what_the_tests_would_give(result, given, credit):
    text = task_text(result, given, credit)
    assert "hat die Kursleitung vergeben" in text
    assert not any(words in text for words in ABOUT_POINTS)
    assert "Für sich genommen" not in text or given == TASK.points


@pytest.mark.parametrize(
    ("result", "given", "label"),
    [
        (RIGHT, 0, ""),
        (RIGHT, 1, ""),
        (FOLLOWS, 1, ""),
        (BLANK, 0, "nicht bearbeitet"),
        (WRONG, 0, "✗ falsch"),
        (WRONG, 1, "teilweise richtig"),
        (WRONG, TASK.points, "✓ richtig"),
    ],
)
def test_an_answer_is_called_wrong_only_if_it_is(result, given, label):
    head = page_text(standing(result, given), f"#{TASK.name} .head > span")
    assert head.rpartition(" · ")[0] == label


def test_the_graders_finding_stays_unless_the_lecturer_calls_the_answer_right():
    assert SLIP.says in task_text(WRONG, 1)
    assert SLIP.says not in task_text(WRONG, TASK.points)
    assert "kostet das hier keine Punkte" in task_text(FOLLOWS)
    assert "kostet" not in task_text(FOLLOWS, counts="dropped")


def test_an_earlier_task_that_the_lecturer_calls_right_is_not_called_wrong_further_down():
    assert "stimmt etwas noch nicht" in task_text(FOLLOWS)
    assert "Folgefehler" not in task_text(FOLLOWS, earlier_given=EARLIER.points)
    without_points = task_text(FOLLOWS_FOR_NOTHING, credit="all-or-nothing", earlier_given=EARLIER.points)
    assert EARLIER.title in without_points and "stimmt etwas noch nicht" not in without_points


def test_the_rule_of_credit_gives_way_to_points_by_hand():
    assert "gelten diese" not in page_text(standing(WRONG))
    assert f"{SENTENCES['tutor']} Wo die Kursleitung" in page_text(standing(WRONG, 1))


def test_no_points_for_a_cut_off_file_name_the_file_and_call_nothing_wrong():
    result = Result(unreadable="cut off", unreadable_german="Ihre Datei bricht mittendrin ab.")
    tasks = tuple(TaskGrade(task, TaskResult(task.name, "manual"), given=0) for task in SHEET.tasks)
    version = Version("", result, files=(StoredFile("blatt1.ipynb", ""),))
    text = page_text(replace(standing(RIGHT), version=version, tasks=tasks))
    assert result.unreadable_german in text and "blatt1.ipynb" in text
    assert not any(words in text for words in ("falsch", "Nachlesen", *SENTENCES.values()))


def test_a_file_that_got_points_by_hand_is_not_called_the_wrong_one():
    def text(given):
        grade = standing(BLANK, given)
        result = replace(grade.result, doubts=(doubt("no-sheet", "x.ipynb", "blatt1"),))
        return page_text(replace(grade, version=replace(grade.version, result=result)))

    assert "falsche Datei" in text(0) and "falsche Datei" not in text(1)


@pytest.mark.parametrize(
    "typed",
    [
        "p*q*r",
        "x**2 + y**2",
        "(a+b)*(c+d)*(e+f)",
        "2*a und 3*b",
        "__init__ und _x_ fehlen",
        "werte[i](x)",
        "- 1 Punkt",
        "3. Zeile",
        "> 0.5 statt >= 0.5",
        "# fehlt",
        "~~a~~ &amp; <b>",
        r"\(x\) und a\\b",
        "a | b\n--|--\n1 | 2",
        "Titel\n===",
        "[1]: Skript",
        "![Bild](bild.png)",
    ],
)
def test_a_comment_loses_no_sign(typed):
    assert BeautifulSoup(comment_html(typed), "html.parser").text.strip() == typed
    assert " ".join(typed.split()) in one_line(standing(RIGHT, comment=typed))


@pytest.mark.parametrize(
    ("typed", "html"),
    [
        ("Das ist *nicht* so (*wirklich*).", "<em>nicht</em> so (<em>wirklich</em>)"),
        ("**Gut:** `a*b`", "<strong>Gut:</strong> <code>a*b</code>"),
        ("*Nicht p*q*", "<em>Nicht p*q</em>"),
        (r"\*so\*", "*so*"),
        ("```\nif a:\n    b\n```", "<pre><code>if a:\n    b\n</code></pre>"),
        ("[Skript](https://uni.example/s)", '<a href="https://uni.example/s">Skript</a>'),
    ],
)
def test_a_comment_may_have_emphasis_code_and_links(typed, html):
    assert html in comment_html(typed)


def test_points_from_a_bonus_task_have_bars_of_their_own():
    assert distribution([16, 17.5, 20, 20], 16)[-5:] == [
        ("16", 1),
        ("17", 1),
        ("18", 0),
        ("19", 0),
        ("20", 2),
    ]
