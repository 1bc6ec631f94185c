"""Finds a faulty quiz before the build starts, where its message would drown in Sphinx's output."""

from collections.abc import Iterator
from pathlib import Path

from coursekit.book.plain import directives_in
from coursekit.book.quiz import parse_quiz
from coursekit.book.stored import read_chapter
from coursekit.course.contents import Contents, file_of
from coursekit.errors import CourseError


def check_quizzes(contents: Contents) -> None:
    """Raise an error that names the page, the cell and the question of each faulty quiz."""
    pages = filter(None, (file_of(contents.root, page) for page in sorted(contents.pages)))
    if faults := [fault for page in pages for fault in _faults(page)]:
        raise CourseError("\n".join(faults))


def _faults(page: Path) -> Iterator[str]:
    question = 0
    for place, markdown in _texts(page):
        for token, name, _ in directives_in(markdown):
            if name == "quiz":
                question += 1
                try:
                    parse_quiz(token.content)
                except CourseError as error:
                    yield f"{place}, question {question}: {error}"


def _texts(page: Path) -> Iterator[tuple[str, str]]:
    if page.suffix == ".md":
        yield page.name, page.read_text(encoding="utf-8-sig", errors="replace")
        return
    for number, cell in enumerate(read_chapter(page).notebook.cells, start=1):
        if cell.cell_type == "markdown":
            yield f"{page.name}, cell {number}", cell.source
