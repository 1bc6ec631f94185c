"""Turns a `see` of answers.toml into the section of the book that it names."""

import re
from dataclasses import dataclass
from functools import cache

from coursekit.course import Course
from coursekit.sheets.cells import headings, read_cells


@dataclass(frozen=True)
class Reading:
    text: str
    path: str  # below the book's own
    url: str  # empty while the book has no address


@cache
def reading(course: Course, see: str) -> Reading | None:
    """None if the book has no such section."""
    page, _, section = see.partition("#")
    titles = _headings(course, page)
    if not titles or (section and section not in titles):
        return None
    number = re.match(r"\d+", page)
    chapter = f"Kapitel {int(number[0])} „{titles[0]}“" if number else f"„{titles[0]}“"
    text = f"{chapter}, Abschnitt „{section}“" if section else chapter
    from docutils.nodes import make_id

    path = f"chapters/{page}.html#{make_id(section)}"
    is_online = course.url.startswith(("https://", "http://"))
    return Reading(text, path, f"{course.url.rstrip('/')}/{path}" if is_online else "")


@cache
def _headings(course: Course, page: str) -> list[str]:
    notebook, markdown = (course.root / "chapters" / f"{page}.{ending}" for ending in ("ipynb", "md"))
    if notebook.is_file():
        return [
            text for cell in read_cells(notebook) if cell.kind == "markdown" for text in headings(cell.source)
        ]
    return headings(markdown.read_text(encoding="utf-8")) if markdown.is_file() else []
