"""The `quiz` directive: a question whose options unfold into a verdict and its reason."""

from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

import yaml
from docutils import nodes
from docutils.statemachine import StringList
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from coursekit.book.elements import Tag, tag
from coursekit.errors import CourseError
from coursekit.validation.documents import naming, parse_yaml


@dataclass(frozen=True)
class Option:
    letter: str
    text: str
    why: str
    correct: bool

    @property
    def verdict(self) -> str:
        return "Richtig." if self.correct else "Leider falsch."


@dataclass(frozen=True)
class Quiz:
    question: str
    options: tuple[Option, ...]

    @property
    def answer(self) -> Option:
        return next(option for option in self.options if option.correct)


def parse_quiz(source: str) -> Quiz:
    with naming("a quiz"):
        fields = parse_yaml(source, yaml.BaseLoader)  # keeps an option such as `0.70` or `no` as text
    match fields:
        case {"question": str(question), "options": [_, _, *_] as listed}:
            options = tuple(map(_parse_option, ascii_uppercase, listed))
        case _:
            raise CourseError("a quiz needs a `question` and a list of two or more `options`")
    if sum(option.correct for option in options) != 1:
        raise CourseError(f"exactly one option needs `correct: true` in the quiz {question!r}")
    return Quiz(question.strip(), options)


def _parse_option(letter: str, fields: Any) -> Option:
    match fields:
        case {"text": str(text), "why": str(why)} if text and why:
            return Option(letter, text.strip(), why.strip(), str(fields.get("correct")).lower() == "true")
    raise CourseError(f"option {letter} of a quiz needs a `text` and a `why`")


class QuizDirective(SphinxDirective):
    has_content = True

    def run(self) -> list[nodes.Node]:
        try:
            quiz = parse_quiz("\n".join(self.content))
        except CourseError as error:
            raise self.error(str(error)) from error
        name = f"Frage {self.env.new_serialno('quiz') + 1}"
        parts = [
            tag("p", "quiz-number", nodes.Text(name)),
            self._block("quiz-question", quiz.question),
            tag("div", "quiz-options", *map(self._option, quiz.options), aria_live="polite"),
            self._block("quiz-key", f"Lösung: {quiz.answer.letter}. {quiz.answer.why}"),
        ]
        return [tag("div", "quiz", *parts, role="group", aria_label=name)]

    def _option(self, option: Option) -> Tag:
        text, problems = self.state.inline_text(option.text, self.lineno)
        label = tag(
            "summary", "", tag("span", "quiz-letter", nodes.Text(option.letter)), tag("span", "", *text)
        )
        why = self._block("quiz-why", f"**{option.verdict}** {option.why}")
        return tag("details", f"quiz-option {'right' if option.correct else 'wrong'}", label, why, *problems)

    def _block(self, css_class: str, markdown: str) -> Tag:
        block = tag("div", css_class)
        self.state.nested_parse(StringList(markdown.splitlines()), self.content_offset, block)
        return block


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_directive("quiz", QuizDirective)
    return {}
