"""Reads a deck's Markdown into slides. docs/slides.md describes the format."""

import re
from dataclasses import dataclass, field

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from mdit_py_plugins.dollarmath import dollarmath_plugin

from coursekit.errors import CourseError

# Lines with a meaning of their own. Within a listing or a formula they are ordinary text.
MARKERS = {
    "slide": re.compile(r"##[ \t]+(.*)"),
    "reference": re.compile(r"@(.*)"),
    "pause": re.compile(r"\. ?\. ?\.()"),
    "notes": re.compile(r"notes[ \t]*((?:\([^)]*\))?[ \t]*:.*|\(.*)", re.IGNORECASE),
}
NOTES = re.compile(r"(?:\(\s*(\d{1,3}(?:[.,]\d+)?)\s*min[a-z.]*\s*\))?\s*:(.*)", re.IGNORECASE | re.DOTALL)


class SlideError(CourseError):
    """A fault at a line of a deck."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


@dataclass(frozen=True)
class Block:
    kind: str  # "text", or a key of MARKERS
    text: str  # without its marker
    line: int


@dataclass
class Slide:
    heading: Block
    blocks: list[Block] = field(default_factory=list)
    notes: list[Block] = field(default_factory=list)
    minutes: float = 0


def markdown_parser() -> MarkdownIt:
    """Return a parser for Markdown with tables and formulas, in which HTML stays text."""
    return (
        MarkdownIt("commonmark", {"html": False}).enable("table").use(dollarmath_plugin, double_inline=True)
    )


def read_slides(source: str) -> list[Slide]:
    """Return the slides. The first is the title slide, with what stands before the first heading."""
    slides = [Slide(Block("slide", "", 1))]
    for block in _blocks(source):
        slide = slides[-1]
        if block.kind == "slide":
            slides.append(Slide(block))
        elif block.kind == "notes":
            notes = NOTES.fullmatch(block.text)
            if not notes:
                raise SlideError(block.line, "notes start like `Notes (3 min): ...`")
            slide.minutes += float((notes[1] or "0").replace(",", "."))
            slide.notes.append(Block("text", notes[2].strip(), block.line))
        elif not slide.notes:
            slide.blocks.append(block)
        elif block.kind == "text":
            slide.notes.append(block)
        else:
            raise SlideError(block.line, "this line belongs above the slide's notes")
    return slides


def _blocks(source: str) -> list[Block]:
    parser = markdown_parser()
    parser.block.ruler.before("table", "marker", _marker, {"alt": ["paragraph", "blockquote", "list"]})
    parser.disable("lheading")  # or a rule between two slides would turn the text above it into a heading
    lines = source.split("\n")
    blocks = []
    for token in parser.parse(source):
        if token.level > 0 or not token.map or token.type == "hr":
            continue
        start, end = token.map
        if token.type in MARKERS:
            blocks.append(Block(token.type, token.content, start + 1))
        else:
            blocks.append(Block("text", "\n".join(lines[start:end]).rstrip(), start + 1))
    return blocks


def _marker(state: StateBlock, line: int, _end: int, only_check: bool) -> bool:
    """The rule by which markdown-it takes an unindented line for a marker."""
    if state.sCount[line] > 0 or (state.level > 0 and not only_check):
        return False
    text = state.src[state.bMarks[line] : state.eMarks[line]].strip()
    for kind, pattern in MARKERS.items():
        if found := pattern.fullmatch(text):
            if not only_check:
                token = state.push(kind, "", 0)
                token.content, token.map = found[1].strip(), [line, line + 1]
                state.line = line + 1
            return True
    return False
