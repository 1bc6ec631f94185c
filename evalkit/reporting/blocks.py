"""Paragraphs and tables, written as plain text or as HTML. All that they hold stays text."""

import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from itertools import zip_longest

from evalkit.reporting.wording import Words

WIDTH = 78
# Inline, since notebooks drop style sheets, and without a colour for text, so that dark themes work.
FRAME_STYLE = "border:1px solid #8885;border-radius:4px;padding:0 .6em .7em;font-size:.92em"
CAUTION_STYLE = "border-left:4px solid #E69F00;background:#E69F0022;padding:.3em .7em;margin:.5em 0"
TABLE_STYLE = "border-collapse:collapse;width:auto;margin:0;font-variant-numeric:tabular-nums"
CELL_STYLE = "padding:.25em .45em;border-bottom:1px solid #8885;vertical-align:top"


@dataclass(frozen=True)
class Paragraph:
    content: str

    def text(self) -> str:
        return textwrap.fill(self.content, WIDTH, break_on_hyphens=False)

    def html(self) -> str:
        return f'<p style="margin:.7em 0">{_escaped(self.content)}</p>'


@dataclass(frozen=True)
class Caution:
    lead: str  # "Achtung"
    content: str

    def text(self) -> str:
        return textwrap.fill(
            f"{self.lead}: {self.content}", WIDTH, subsequent_indent="  ", break_on_hyphens=False
        )

    def html(self) -> str:
        return f'<p style="{CAUTION_STYLE}"><strong>{self.lead}:</strong> {_escaped(self.content)}</p>'


@dataclass(frozen=True)
class Table:
    """The first column names the rows. A cell's second line is a detail."""

    caption: str
    head: list[str]
    rows: list[list[str]]

    def text(self) -> str:
        lines = [
            line
            for row in [self.head, *self.rows]
            for line in zip_longest(*(cell.split("\n") for cell in row), fillvalue="")
        ]
        first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
        padded = ["  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in lines]
        head, *body = (line.rstrip() for line in padded)
        return "\n".join([self.caption, head, "-" * len(head), *body])

    def html(self) -> str:
        head = "".join(_cell(text, column, scope="col") for column, text in enumerate(self.head))
        body = "".join(
            "<tr>" + "".join(_cell(text, i, scope="" if i else "row") for i, text in enumerate(row)) + "</tr>"
            for row in self.rows
        )
        # A wide table scrolls on its own, by keyboard too. A <caption> would be squeezed by a narrow one.
        return (
            f'<p style="margin:1em 0 .2em"><strong>{_escaped(self.caption)}</strong></p>'
            f'<div style="overflow-x:auto" tabindex="0"><table aria-label="{escape(self.caption)}" '
            f'style="{TABLE_STYLE}"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>'
        )


Block = Paragraph | Caution | Table


def as_text(blocks: Iterable[Block]) -> str:
    return "\n\n".join(block.text() for block in blocks)


def as_html(blocks: Iterable[Block], language: str) -> str:
    body = "\n".join(block.html() for block in blocks)
    return (
        f'<div class="tex2jax_ignore mathjax_ignore" lang="{language}" style="{FRAME_STYLE}">\n{body}\n</div>'
    )


class Shown:
    """A result that explains itself, as text when it is printed and as HTML in a notebook."""

    _words: Words

    def _blocks(self) -> Iterable[Block]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return as_text(self._blocks())

    def _repr_html_(self) -> str:
        return as_html(self._blocks(), self._words.code)


def _cell(text: str, column: int, scope: str) -> str:
    main, _, detail = text.partition("\n")
    content = _escaped(main) + (f"<br><small>{_escaped(detail)}</small>" if detail else "")
    style = f"{CELL_STYLE};text-align:{'right' if column else 'left'}"
    if scope:
        return f'<th scope="{scope}" style="{style}">{content}</th>'
    return f'<td style="{style};white-space:nowrap">{content}</td>'


def _escaped(text: str) -> str:
    # Between two dollar signs, as in the group "$10 bis $20", JupyterLab would see a formula.
    return escape(text).replace("$", "<span>$</span>")
