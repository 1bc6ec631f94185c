"""A marker's comment as HTML.

Markers write about code and formulas, and see no preview. So a comment knows only the Markdown that nobody
types by accident: code, links to the web, and stars around whole words. Every other sign stays as typed.
"""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markupsafe import Markup

AS_TYPED = re.compile(
    r"""(?<=[^\s*(\["„“']) \*+ (?=[\w(\[+-])  # between two operands, as in p*q or x**2
    | _+
    | \\[^*`]  # a backslash escapes only the signs that mean something here
    """,
    re.VERBOSE,
)
WEB_ADDRESS = re.compile(r"https?://|mailto:", re.IGNORECASE)


def comment_html(text: str) -> Markup:
    return Markup(_parser().render(text))


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return bool(WEB_ADDRESS.match(url))


@cache
def _parser() -> MarkdownIt:
    parser = _Parser("zero", {"breaks": True})
    parser.enable(["fence", "newline", "escape", "backticks", "emphasis", "link", "autolink"])
    parser.inline.ruler.before("escape", "as_typed", _keep_as_typed)
    return parser


def _keep_as_typed(state: StateInline, silent: bool) -> bool:
    """Take signs as text before Markdown's own rules see them."""
    found = AS_TYPED.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    if not silent:
        state.pending += found[0]
    state.pos = found.end()
    return True
