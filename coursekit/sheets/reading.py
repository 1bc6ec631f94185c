"""Turns a `see` of answers.toml into the section of the book that it names."""

from dataclasses import dataclass
from functools import cache

from coursekit.course.contents import chapter_number, file_of, read_contents
from coursekit.course.folder import Course
from coursekit.errors import CourseError
from coursekit.sheets.cells import headings, read_cells


@dataclass(frozen=True)
class BookSection:
    text: str
    path: str  # below the book's own
    url: str  # empty while the book has no address


@cache
def reading(course: Course, see: str) -> BookSection | None:
    """None if the book has no such section."""
    page, _, section = see.partition("#")
    titles = _headings(course, page)
    if not titles or (section and section not in titles):
        return None
    number = chapter_number(page)
    chapter = f"Kapitel {number} „{titles[0]}“" if number else f"„{titles[0]}“"
    text = f"{chapter}, Abschnitt „{section}“" if section else chapter
    from docutils.nodes import make_id

    path = f"chapters/{page}.html#{make_id(section)}"
    return BookSection(text, path, f"{course.url.rstrip('/')}/{path}" if course.is_online else "")


def is_taken_out(course: Course, see: str) -> bool:
    return read_contents(course.root).has_taken_out(f"chapters/{see.partition('#')[0]}")


@cache
def _headings(course: Course, page: str) -> list[str]:
    """Empty for a page that the site lacks. A broken book costs the advice what to read, never a grade."""
    path = file_of(course.root, f"chapters/{page}")
    try:
        if not path or is_taken_out(course, page):
            return []
        if path.suffix == ".md":
            return headings(path.read_text(encoding="utf-8-sig"))
        cells = read_cells(path)
    except (CourseError, OSError, ValueError):
        return []
    return [text for cell in cells if cell.kind == "markdown" for text in headings(cell.source)]
