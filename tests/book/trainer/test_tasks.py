"""Every variant that the site offers, and some private ones, held against a solution from its text."""

import math
import re
from functools import cache
from itertools import pairwise

import pytest
from bs4 import BeautifulSoup

from coursekit.exams.exam import exam_kinds
from coursekit.exams.kinds import KINDS
from coursekit.exams.notation import MARKDOWN, figure
from coursekit.exams.private import private_variants
from coursekit.exams.solution import worked_solution
from coursekit.exams.tasks import PUBLIC_VARIANTS as VARIANTS
from coursekit.exams.tasks import Kind, Section, Task, Unsuitable, share
from tests.book.test_spelling import misspelt, prose
from tests.book.trainer import solvers

every_kind = pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)


def variants(kind):
    return kind.public_variants


@cache
def with_private_ones(kind):
    return [*variants(kind), *private_variants(kind, 10, "test")]


@every_kind
def test_answers_and_mistakes_follow_from_the_text(kind):
    for task in with_private_ones(kind):
        answers, mistakes = getattr(solvers, kind.name)(task)
        for question, answer in zip(task.questions, answers, strict=True):
            if question.form == "choice":
                assert answer in question.options[question.value], task.text
            else:
                assert question.value == pytest.approx(float(answer)), task.text
                assert question.value % 1 == 0 if question.form == "count" else 0 <= question.value <= 1
        for (index, words), value in mistakes.items():
            named = [wrong for why, wrong in task.questions[index].mistakes.items() if words in why]
            assert named == [pytest.approx(float(value))], (words, task.text)


def calculate(tex):
    """The value of a formula, or None if it holds a name."""
    code = (
        tex.replace(".", "")
        .replace("{,}", ".")
        .replace(r"\cdot", "*")
        .replace(r"\left", "")
        .replace(r"\right", "")
    )
    code = re.sub(r"\^\{(\d+)\}", r"**\1", code).replace(r"} \sqrt", r"} * \sqrt")
    code = code.replace("}{", ")/(").replace(r"\dfrac{", "(").replace(r"\sqrt{", "√(").replace("}", ")")
    return None if re.search(r"[^\d\s.+*/()√-]", code) else eval(code.replace("√", "sqrt"), vars(math).copy())


@pytest.mark.parametrize(
    "kind", [kind for kind in KINDS if kind.name != "find_the_leak"], ids=lambda kind: kind.name
)
def test_a_worked_solution_adds_up_and_shows_the_answer(kind):
    steps = 0
    for task in with_private_ones(kind):
        for chain in re.findall(r"\$(.*?)\$", worked_solution(task).replace("$ $", " ")):
            values = [
                value for side in re.split(r"=|\\approx", chain) if (value := calculate(side)) is not None
            ]
            for left, right in pairwise(values):
                assert left == pytest.approx(right, abs=6e-4 if "approx" in chain else 1e-9), chain
                steps += 1
        for question in task.questions:
            assert question.options or figure(question.value) in question.working.replace("{,}", ",")
    assert steps >= VARIANTS


@every_kind
def test_variants_differ_and_suit_a_pocket_calculator(kind):
    tasks = variants(kind)
    assert len({task.text for task in tasks}) == VARIANTS
    assert len({task.points for task in tasks}) == 1  # the mock exam counts on it
    for answers in zip(*([question.value for question in task.questions] for task in tasks), strict=True):
        assert max(map(answers.count, answers)) < 0.7 * VARIANTS  # nothing to learn by heart
    given = [n for task in tasks for n in solvers.numbers(re.sub("<img.*", "", task.text))]
    assert [n for n in given if len(f"{float(n):f}".replace(".", "").strip("0")) > 4] == []


@every_kind
def test_each_build_draws_the_same(kind):
    assert next(kind.variants()) == variants(kind)[0]


def test_all_tasks_are_spelt_right():
    texts = {kind.title for kind in KINDS}
    for task in (task for kind in KINDS for task in variants(kind)):
        whole = [task.text, worked_solution(task)]
        whole += [
            text
            for question in task.questions
            for text in (*question.mistakes, *question.options, *question.steps)
        ]
        texts |= {
            re.sub(r"\d+", "0", re.sub(r'src=".*?"', "", part))
            for text in whole
            for part in text.split("\n\n")
        }
    assert misspelt(prose(BeautifulSoup(MARKDOWN.render("\n\n".join(texts)), "html.parser"))) == []


def test_numbers_are_drawn_again_if_a_mistake_would_pass_for_right():
    with pytest.raises(Unsuitable):
        share("Recall", 0.75, "", {"Das ist die Precision.": 0.7515})


def test_a_kind_that_runs_out_of_variants_says_so():
    def monotone(_random):
        return Task("immer gleich", [])

    with pytest.raises(RuntimeError, match="monotone has only 1 variants"):
        list(Kind(monotone, "", Section("01-")).variants())


@pytest.mark.parametrize(
    ("x", "text"),
    [(1200, "1.200"), (100, "100"), (0, "0"), (7 / 16, "0,4375"), (2 / 3, "0,667"), (0.1 + 0.2, "0,3")],
)
def test_a_number_is_written_in_german(x, text):
    assert figure(x) == text


def exams(last_chapter):
    minutes = {kind.name: variants(kind)[0].points for kind in KINDS}
    taught = {kind.name for kind in KINDS if kind.section.chapter <= last_chapter}
    return minutes, taught, [exam_kinds(number, minutes, taught) for number in range(1, VARIANTS + 1)]


@pytest.mark.parametrize("last_chapter", ["00-", "09-", "13-", "19-"])
def test_a_mock_exam_takes_an_hour_however_short_the_book(last_chapter):
    minutes, _, chosen = exams(last_chapter)
    assert {sum(minutes[name] for name in names) for names in chosen} == {60}


@pytest.mark.parametrize("last_chapter", ["13-", "19-"])
def test_the_mock_exams_cover_just_what_the_book_teaches(last_chapter):
    _, taught, chosen = exams(last_chapter)
    assert set().union(*chosen) == taught
