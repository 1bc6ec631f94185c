"""Reads `--chapters`, and finds these chapters' pages and kinds of task."""

import re
from collections.abc import Collection
from pathlib import Path

from coursekit.course.contents import CONTENTS_FILE, ENDINGS, chapter_number, read_contents, without_ending
from coursekit.errors import CourseError
from coursekit.exams.kinds import KINDS
from coursekit.exams.tasks import Kind

DASH = re.compile(r"\s*(?:[-–—−]|\.\.)\s*")
SPAN = re.compile(r"(\d{1,3})(?:-(\d{1,3}))?")


def book_pages(root: Path) -> list[str]:
    """Return the pages that the book lists, sorted by name."""
    contents = read_contents(root)
    if not (root / CONTENTS_FILE).is_file():
        raise CourseError(f"there is no {CONTENTS_FILE} in {root}; it lists the book's chapters")
    pages = set(contents.pages)
    for pattern in contents.patterns:
        matches = (path for path in root.glob(f"{pattern}.*") if path.suffix in ENDINGS)
        pages.update(without_ending(path.relative_to(root).as_posix()) for path in matches)
    return sorted(pages)


def chosen_chapters(typed: str | None, pages: Collection[str]) -> list[int]:
    """Return the book's chapters that a text such as `2,4,8-10` names; without a text, all of them."""
    in_book = {number for number in map(chapter_number, pages) if number is not None}
    if typed is None:
        return sorted(in_book)
    chosen: set[int] = set()
    for part in re.split(r"[\s,;]+", DASH.sub("-", typed).strip(" ,;")):
        span = SPAN.fullmatch(part)
        if not span or int(span[1]) > int(span[2] or span[1]):
            raise CourseError(f"--chapters takes numbers such as 3-9 or 2,4,8-10, not `{typed}`")
        named = in_book.intersection(range(int(span[1]), int(span[2] or span[1]) + 1))
        if not named:
            raise CourseError(
                f"{CONTENTS_FILE} lists no chapter {part}, only {as_spans(in_book) or 'others'}"
            )
        chosen |= named
    return sorted(chosen)


def kinds_of(chapters: Collection[int]) -> list[Kind]:
    return [kind for kind in KINDS if kind.section.number in chapters]


def as_spans(chapters: Collection[int]) -> str:
    """Return the numbers as `--chapters` takes them: 2,4,8-10."""
    starts = sorted(number for number in set(chapters) if number - 1 not in chapters)
    ends = sorted(number for number in set(chapters) if number + 1 not in chapters)
    return ",".join(str(a) if a == b else f"{a}-{b}" for a, b in zip(starts, ends, strict=True))
