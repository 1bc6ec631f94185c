"""The parts of a chapter that a slide can borrow, each found by a few of its words."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from nbformat import NotebookNode

from coursekit.book.plain import DIRECTIVE, OPTIONS
from coursekit.book.quiz import parse_quiz
from coursekit.book.slides.source import markdown_parser
from coursekit.errors import CourseError

KINDS = ("picture", "formula", "table", "list", "code", "output", "quiz")
MARKDOWN_KINDS = {
    "math_block": "formula",
    "table_open": "table",
    "bullet_list_open": "list",
    "ordered_list_open": "list",
}
MARKDOWN = markdown_parser()
TABLE = re.compile(r"<table\b.*?</table>", re.DOTALL)


@dataclass(frozen=True)
class Picture:
    """A plot as the chapter's page shows it."""

    html: str
    shape: float  # width over height
    figure_kind: str = ""  # names the script of an interactive figure


@dataclass(frozen=True)
class Part:
    kind: str
    words: str  # what a reference is compared with
    content: str | Picture
    is_html: bool = False


def parts_of(notebook: NotebookNode, pictures: Mapping[int, Picture]) -> list[Part]:
    """Return all that the chapter shows its readers. `pictures` are keyed by the index of their cell."""
    parts: list[Part] = []
    for index, cell in enumerate(notebook.cells):
        tags = cell.metadata.get("tags", [])
        if "remove-cell" in tags:
            continue
        if cell.cell_type == "markdown":
            parts += _in_markdown(cell.source)
        elif cell.cell_type == "code":
            if "remove-input" not in tags:
                parts.append(Part("code", cell.source, cell.source))
            if index in pictures:
                alt = cell.metadata.get("mystnb", {}).get("image", {}).get("alt", "")
                parts.append(Part("picture", f"{alt}\n{cell.source}", pictures[index]))
            if "remove-output" not in tags:
                parts += _printed(cell)
    return parts


def find(parts: list[Part], reference: str) -> Part:
    """Return the one part that a reference such as `quiz Suchmaschine` means."""
    kind, _, words = " ".join(reference.split()).partition(" ")
    kind = kind.lower().removesuffix(":")
    if kind not in KINDS:
        raise CourseError(f"@{kind} is unknown; there are {', '.join(f'@{known}' for known in KINDS)}")
    found = [part for part in parts if part.kind == kind and _plain(words) in _plain(part.words)]
    if not found:
        raise CourseError(f'the chapter has no {kind} with the words "{words}"')
    if len(found) > 1:
        raise CourseError(f'@{kind} "{words}" fits {len(found)} places in the chapter; quote more words')
    return found[0]


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())


def _in_markdown(markdown: str) -> Iterator[Part]:
    lines = markdown.split("\n")
    for token in MARKDOWN.parse(markdown):
        if token.level > 0 or not token.map:
            continue
        if token.type == "math_block":
            yield Part("formula", token.content, f"$$\n{token.content.strip().rstrip('.,')}\n$$")
        elif token.type in MARKDOWN_KINDS:
            text = "\n".join(lines[token.map[0] : token.map[1]])
            yield Part(MARKDOWN_KINDS[token.type], text, text)
        elif token.type == "fence" and (directive := DIRECTIVE.match(token.info.strip())):
            if directive[1] == "quiz":
                yield Part("quiz", parse_quiz(token.content).question, token.content)
            else:
                yield from _in_markdown(OPTIONS.sub("", token.content))


def _printed(cell: NotebookNode) -> Iterator[Part]:
    """Yield the cell's formatted output, of which a report gives only its first table, or else its text."""
    text, formatted = "", None
    for output in cell.outputs:
        data = output.get("data", {})
        if "text/html" in data:
            table = TABLE.search(data["text/html"])
            formatted = table[0] if table else data["text/html"]
        elif "text/markdown" in data:
            formatted = MARKDOWN.render(data["text/markdown"])
        elif "image/png" not in data:
            text += output.get("text") or data.get("text/plain", "")
    if shown := formatted or text.rstrip():
        yield Part("output", f"{shown}\n{cell.source}", shown, is_html=bool(formatted))
