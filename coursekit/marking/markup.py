"""Students' Markdown and code as HTML. Their own HTML and links stay text, and nothing is fetched."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from coursekit.grader.judge.results import TaskResult

EMBEDDED = re.compile(r"data:image/(png|jpeg|gif|webp);base64,[\w+/=]+")
MAX_STYLED = 20_000  # characters; anything longer is shown whole, but plain


def prose(source: str, attachments: Mapping[str, str] | None = None) -> Markup:
    """Attachments that the text does not place follow it."""
    unplaced = dict(attachments or {})
    known = {"attachments": attachments or {}, "unplaced": unplaced}
    is_long = len(source) > MAX_STYLED
    text = Markup("<pre>{}</pre>").format(source) if is_long else Markup(_markdown().render(source, known))
    return text + Markup().join(picture(address, name) for name, address in unplaced.items())


def picture(address: str, name: str) -> Markup:
    return Markup('<img src="{}" alt="{}">').format(address, f"Picture: {name}" if name else "Picture")


def code(source: str, marked: Collection[str] = ()) -> Markup:
    """Highlights the lines whose stripped text is in `marked`."""
    lines = zip(source.split("\n"), _coloured(source), strict=True)
    rows = (
        f"<mark>{html}</mark>" if line.strip() in marked else f"<span>{html}</span>" for line, html in lines
    )
    return Markup(f'<pre class="code">{"".join(rows)}</pre>')


def lines_at_fault(result: TaskResult) -> set[str]:
    faults = filter(None, (result.fault, result.example.fault if result.example else None))
    return {line.strip() for line in (*(f.code for f in faults), *(m.line for m in result.mistakes))} - {""}


def lines_not_in(source: str, other: str) -> set[str]:
    return {*map(str.strip, source.split("\n"))} - {"", *map(str.strip, other.split("\n"))}


@lru_cache(maxsize=2000)
def _coloured(source: str) -> Sequence[str]:
    plain = str(escape(source)).split("\n")
    if len(source) > MAX_STYLED:
        return plain
    lexer = PythonLexer(stripnl=False)
    lines = highlight(f"{source}\n", lexer, HtmlFormatter(nowrap=True)).split("\n")[:-1]
    return lines if len(lines) == len(plain) else plain


@cache
def _markdown() -> MarkdownIt:
    # Line breaks are kept, since students who never ran the cell meant them.
    markdown = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable(["table", "strikethrough"])
    markdown.disable(["link", "autolink", "reference"])
    markdown.use(dollarmath_plugin, allow_labels=False, double_inline=True).use(amsmath_plugin)
    for rule in ("math_inline", "math_inline_double", "math_block", "amsmath"):
        markdown.add_render_rule(rule, _formula)
    markdown.add_render_rule("image", _image)
    # A student's heading must not pass for one of the page, and the policy allows no `style`.
    tags = {
        "heading_open": '<p class="heading">',
        "heading_close": "</p>",
        "th_open": "<th>",
        "td_open": "<td>",
    }
    for rule, tag in tags.items():
        markdown.add_render_rule(rule, lambda *_, tag=tag: tag)
    return markdown


def _formula(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    kind = "formula" if tokens[index].type == "math_inline" else "formula display"
    return f'<span class="{kind}">{escape(tokens[index].content.strip())}</span>'


def _image(_: Any, tokens: Sequence[Token], index: int, __: Any, known: dict[str, dict[str, str]]) -> str:
    address, text = str(tokens[index].attrs["src"]), tokens[index].content
    name = unquote(address.removeprefix("attachment:"))
    if EMBEDDED.fullmatch(address):
        return str(picture(address, text))
    if name in known["attachments"]:
        known["unplaced"].pop(name, None)
        return str(picture(known["attachments"][name], text))
    return f'<span class="missing">[Picture that cannot be shown here: {escape(name[:200])}]</span>'
