"""The printable file: a page for each student, and then the tutor's answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from coursekit.interview.excerpts import LONGEST_LINE
from coursekit.interview.talk import HEADING_ROWS, Section

ROOMY_ROWS, ROOMY_WIDTH = 24, 80


@dataclass(frozen=True)
class Talk:
    student: str  # the name, with what tells namesakes apart
    partners: Sequence[str]
    sections: Sequence[Section]

    @property
    def has_room(self) -> bool:
        """Whether the page can be set in larger type."""
        lines = [text.expandtabs(4) for section in self.sections for _, text in section.lines]
        rows = sum(1 + len(text) // ROOMY_WIDTH for text in lines) + HEADING_ROWS * (len(self.sections) - 1)
        return rows <= ROOMY_ROWS


def page(course_title: str, sheet_title: str, talks: Sequence[Talk]) -> bytes:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    template = environment.get_template("page.html")
    text = template.render(course=course_title, sheet=sheet_title, talks=talks, longest_line=LONGEST_LINE)
    return text.encode(errors="replace")
