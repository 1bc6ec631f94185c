import re

import nbformat
import pytest
from playwright.sync_api import expect

from coursekit.book.build import build
from coursekit.book.quiz import parse_quiz
from coursekit.course.folder import load_course
from coursekit.errors import CourseError
from tests.book.support import CHAPTERS, PHONE, ROOT, read_html, write_notebook

GUESSES = {
    "first": lambda options: options[0],
    "second": lambda options: options[1],
    "third": lambda options: options[:3][-1],
    "last": lambda options: options[-1],
    "longest": lambda options: max(options, key=lambda option: len(option.text)),
    "shortest": lambda options: min(options, key=lambda option: len(option.text)),
}


@pytest.fixture(scope="module")
def quizzes():
    """The questions of each chapter."""
    books = (nbformat.read(ROOT / f"{chapter}.ipynb", 4) for chapter in CHAPTERS)
    texts = ("\n".join(cell.source for cell in book.cells) for book in books)
    return [list(map(parse_quiz, re.findall(r"(?s)```\{quiz\}\n(.*?)```", text))) for text in texts]


@pytest.mark.parametrize("guess", GUESSES)
def test_guessing_by_position_or_length_does_not_pay(quizzes, guess):
    right = [[GUESSES[guess](quiz.options).correct for quiz in chapter] for chapter in quizzes]
    assert sum(map(sum, right)) < 0.45 * sum(map(len, right))
    assert [name for name, row in zip(CHAPTERS, right, strict=True) if all(row)] == []
    for question in range(4):
        across_chapters = "".join("x" if row[question] else "-" for row in right if question < len(row))
        assert across_chapters.count("x") < 0.6 * len(across_chapters)
        assert "xxxx" not in across_chapters


def test_a_faulty_quiz_stops_the_build_at_once_and_is_named_in_one_line(tmp_path):
    (tmp_path / "_config.yml").write_text("title: Kurs")
    (tmp_path / "_toc.yml").write_text("format: jb-book\nroot: eins")
    write_notebook(tmp_path / "eins.ipynb", "# Eins", "```{quiz}\nquestion: x\n```")
    with pytest.raises(CourseError, match=r"^eins.ipynb, cell 2, question 1: a quiz needs [^\n]*$"):
        build(load_course(tmp_path))


def test_options_stay_as_they_were_typed():
    quiz = parse_quiz("question: x\noptions:\n- {text: 0.70, why: no}\n- {text: 1:2, why: b, correct: true}")
    assert [(option.text, option.why) for option in quiz.options] == [("0.70", "no"), ("1:2", "b")]
    assert quiz.answer.letter == "B"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("[{text: a, why: b, correct: true}]", "two or more"),
        ("[{text: a, why: b}, {text: c, why: d, correct: false}]", "exactly one"),
        ("[{text: a, why: b, correct: true}, {text: c, why: d, correct: true}]", "exactly one"),
        ("[{text: a, why: b, correct: true}, {text: c}]", "option B"),
        ("[{text: a", "not valid YAML"),
    ],
)
def test_a_faulty_quiz_is_refused(options, cause):
    with pytest.raises(CourseError, match=cause):
        parse_quiz(f"question: x\noptions: {options}")


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_three_to_five_questions_explain_every_option(site, chapter):
    questions = read_html(site / f"{chapter}.html").select("#quiz .quiz")
    assert 3 <= len(questions) <= 5
    for question in questions:
        verdicts = []
        for option in question.select(".quiz-option"):
            [folded] = option.select("details:not([open]) > .quiz-why")
            verdict, _, reason = folded.text.strip().partition(". ")
            assert len(reason) > 10
            verdicts.append(verdict)
        assert sorted(verdicts) == ["Leider falsch"] * (len(verdicts) - 1) + ["Richtig"]


def test_a_quiz_works_by_keyboard_and_by_touch(visit):
    page = visit(f"{CHAPTERS[0]}.html", viewport=PHONE, has_touch=True)
    options, reasons = page.locator(".quiz summary"), page.locator(".quiz-why")
    assert "Richtig." not in page.locator("#quiz").inner_text()
    options.first.focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(reasons.nth(1)).to_be_visible()
    expect(reasons.first).to_be_hidden()
    options.first.tap()
    expect(reasons.first).to_be_visible()


def test_in_print_a_quiz_has_its_options_and_a_key(visit):
    page = visit(f"{CHAPTERS[0]}.html")
    question = page.locator(".quiz").first
    letter = question.locator(".right .quiz-letter").inner_text()
    page.emulate_media(media="print")
    expect(question.locator("summary").first).to_be_visible()
    assert f"Lösung: {letter}." in question.inner_text()
