"""What a page consists of, and how a task's Markdown becomes that. Each `str` in it is plain text."""

from collections.abc import Iterator
from typing import Literal
from urllib.parse import unquote
from xml.etree.ElementTree import fromstring

import msgspec
from markdown_it.tree import SyntaxTreeNode

from coursekit.exams.chart import SOURCE_PREFIX
from coursekit.exams.notation import MARKDOWN
from coursekit.exams.paper.formulas import Part, parse_formula


class Inline(msgspec.Struct, tag=True):
    pass


class Text(Inline):
    text: str
    is_bold: bool = False


class Formula(Inline):
    parts: list[Part]


Line = list[Inline]


class Block(msgspec.Struct, tag=True):
    pass


class Paragraph(Block):
    line: Line


class Heading(Block):
    text: str
    level: Literal[0, 1, 2]  # the title, a task, a question
    points: str = ""


class Listing(Block):
    items: list[Line]
    is_numbered: bool = False


class Table(Block):
    rows: list[list[Line]]  # the first names the columns
    alignment: list[str]  # "left" or "right", for each column
    widths: list[int] = []  # in mm; without them, as the cells need


class Picture(Block):
    svg: str
    description: str


class Field(Block):
    """A line to write on, with its label."""

    label: str


class Blank(Block):
    """A question with room to work in. It ends in a box for the result, unless it has options to tick."""

    label: str
    points: str
    room: int  # in mm
    options: list[str] = []
    prompt: str = ""  # stands at the top of the room


class Section(msgspec.Struct):
    """Blocks that stay on one page if they can."""

    blocks: list[Block]


class Document(msgspec.Struct):
    title: str
    header: str  # on each page but the first
    footer: str
    cover: list[Block]
    sections: list[Section]


def from_markdown(markdown: str) -> list[Block]:
    # The trainer cuts a long equation into pieces, for phones.
    tree = SyntaxTreeNode(MARKDOWN.parse(markdown.replace("$ $", " ")))
    return [_block(node) for node in tree.children]


def plain_table(rows: list[list[str]], alignment: list[str], widths: list[int]) -> Table:
    return Table([[[Text(cell)] for cell in row] for row in rows], alignment, widths)


def _block(node: SyntaxTreeNode) -> Block:
    match node.type:
        case "paragraph":
            return Paragraph(list(_line(node)))
        case "ordered_list" | "bullet_list":
            return Listing([list(_line(item)) for item in node.children], node.type == "ordered_list")
        case "table":
            rows = [row.children for part in node.children for row in part.children]
            alignment = [str(cell.attrs["style"]).removeprefix("text-align:") for cell in rows[0]]
            return Table([[list(_line(cell)) for cell in row] for row in rows], alignment)
        case "html_block" if node.content.startswith("<img "):
            image = fromstring(f"{node.content}</img>").attrib
            return Picture(unquote(image["src"].removeprefix(SOURCE_PREFIX)), image["alt"])
    raise NotImplementedError(f"a written exam cannot set {node.type}")


def _line(node: SyntaxTreeNode, is_bold: bool = False) -> Iterator[Inline]:
    for child in node.children:
        match child.type:
            case "text":
                yield Text(child.content, is_bold)
            case "softbreak":
                yield Text(" ")
            case "html_inline" if child.content == "<br>":
                yield Text("\n")
            case "math_inline":
                yield Formula(parse_formula(child.content))
            case "inline" | "paragraph" | "strong":
                yield from _line(child, is_bold or child.type == "strong")
            case _:
                raise NotImplementedError(f"a written exam cannot set {child.type}")
