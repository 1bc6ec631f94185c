"""Reads the quizzes of the book's pages without building it, for the question bank."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from nbformat import NotebookNode

from coursekit.book.plain import directives_in, headings, markdown_notebook, with_glued_values
from coursekit.book.quiz import Quiz, parse_quiz
from coursekit.book.stored import read_chapter
from coursekit.course.contents import file_of
from coursekit.errors import CourseError

LINK_INTO_THE_BOOK = re.compile(r"(?<!!)\[([^\]]*)\]\((?!\w+:)[^)]*\)")


def read_book(root: Path, pages: Collection[str]) -> dict[str, NotebookNode]:
    """Return the pages that exist, each by its file's name without the ending."""
    book = {}
    for path in filter(None, (file_of(root, page) for page in pages)):
        if path.suffix == ".md":
            book[path.stem] = markdown_notebook(path.read_text(encoding="utf-8-sig", errors="replace"))
        else:
            book[path.stem] = read_chapter(path).notebook
    return book


def title_of(name: str, book: Mapping[str, NotebookNode]) -> str:
    return next(iter(headings(book[name])), name)


def quizzes_of(name: str, book: Mapping[str, NotebookNode]) -> list[Quiz]:
    """Return a page's quizzes as they can stand outside the book: with glued values, and without links."""
    quizzes: list[Quiz] = []
    for cell in book[name].cells:
        if cell.cell_type != "markdown" or "remove-cell" in cell.metadata.get("tags", []):
            continue
        for source in _quiz_sources(cell.source):
            try:
                quizzes.append(_standing_alone(parse_quiz(source), name, book))
            except CourseError as error:
                raise CourseError(f"{name}, question {len(quizzes) + 1}: {error}") from error
    return quizzes


def _quiz_sources(markdown: str) -> Iterator[str]:
    for token, directive, _ in directives_in(markdown):
        if directive == "quiz":
            yield token.content
        elif not directive.startswith("code"):  # a quiz may stand in a box
            yield from _quiz_sources(token.content)


def _standing_alone(quiz: Quiz, name: str, book: Mapping[str, NotebookNode]) -> Quiz:
    def plain(markdown: str) -> str:
        return LINK_INTO_THE_BOOK.sub(r"\1", with_glued_values(markdown, name, book))

    options = (replace(option, text=plain(option.text), why=plain(option.why)) for option in quiz.options)
    return Quiz(plain(quiz.question), tuple(options))
