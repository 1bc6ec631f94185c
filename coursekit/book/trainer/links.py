"""Finds a task's section in the book as it is built, whatever a lecturer has taken out or renamed."""

from dataclasses import dataclass
from pathlib import PurePosixPath

from sphinx.environment import BuildEnvironment

from coursekit.book.numbering import is_shipped
from coursekit.exams.tasks import Section


@dataclass(frozen=True)
class Link:
    page: str
    slug: str  # the heading's name in Markdown, empty for the whole chapter
    anchor: str  # its id in HTML
    text: str


def find_link(env: BuildEnvironment, section: Section) -> Link | None:
    """The section; without it, its chapter; without that, nothing."""
    pages = [page for page in sorted(env.found_docs) if PurePosixPath(page).name.startswith(section.chapter)]
    if (page := max(pages, key=is_shipped, default=None)) is None:
        return None
    numbers = env.toc_secnumbers.get(page, {}).get("")
    chapter = f"Kapitel {numbers[0]}: " if numbers else ""
    if heading := env.metadata[page].get("myst_slugs", {}).get(section.slug):
        _, anchor, title = heading
        return Link(page, section.slug, anchor, chapter + title)
    return Link(page, "", "", chapter + env.titles[page].astext())
