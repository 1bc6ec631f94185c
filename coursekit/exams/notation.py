"""Numbers, formulas and tables as a German exam writes them, in Markdown."""

import re
from collections.abc import Iterable
from html import escape

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from evalkit.german import number

EXACT_DIGITS = 4
ROUNDED_DIGITS = 3
PHONE_LINE = 26  # characters of a formula
UNSEEN = re.compile(r"\\[a-z]+|[{} ]")
WORD = re.compile(r"(?<![\\\w])[^\W\d_][^\W_]+")
NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
MARKDOWN = MarkdownIt("commonmark").enable("table").use(dollarmath_plugin)  # its HTML is for MathJax
MARKDOWN.add_render_rule(
    "math_inline", lambda _, tokens, at, *__: rf'<span class="math">\({escape(tokens[at].content)}\)</span>'
)


def is_exact(x: float) -> bool:
    return abs(x - round(x, EXACT_DIGITS)) < 1e-9


def figure(x: float) -> str:
    """1.200 or 0,4375 with the decimals that it has; three if it has more than four."""
    return number(x, EXACT_DIGITS).rstrip("0").rstrip(",") if is_exact(x) else number(x, ROUNDED_DIGITS)


def euros(x: float) -> str:
    return f"{figure(x)}\N{NO-BREAK SPACE}€"


def points(number: int) -> str:
    return "1 Punkt" if number == 1 else f"{number} Punkte"


def interim(x: float) -> str:
    """With a spare decimal, for a value that the next step builds on."""
    return number(x, ROUNDED_DIGITS + 1)


def percent(x: float) -> str:
    return f"{figure(100 * x)}\N{NO-BREAK SPACE}%"


def frac(top: float | str, bottom: float | str) -> str:
    return rf"\dfrac{{{_term(top)}}}{{{_term(bottom)}}}"


def plus(terms: Iterable[float | str]) -> str:
    return " + ".join(map(_term, terms))


def minus(*terms: float | str) -> str:
    return " - ".join(map(_term, terms))


def times(*factors: float | str) -> str:
    return r" \cdot ".join(map(_term, factors))


def formula(tex: str) -> str:
    """Sets words upright, and takes the space from behind a decimal comma."""
    upright = WORD.sub(lambda word: rf"\text{{{word[0]}}}", tex)
    return "$" + re.sub(r"(?<=\d),(?=\d)", "{,}", upright) + "$"


def equation(first: str, *steps: str, result: float) -> str:
    """first = step = result. A long one is several formulas, so that a phone can break the line."""
    last = ("= " if is_exact(result) else r"\approx ") + figure(result)
    pieces = [first]
    for step in [*(f"= {step}" for step in steps), last]:
        if len(UNSEEN.sub("", pieces[-1] + step)) <= PHONE_LINE:
            pieces[-1] += f" {step}"
        else:
            pieces.append(step)
    return " ".join(map(formula, pieces))


def table(head: Iterable[float | str], *rows: Iterable[float | str]) -> str:
    """The first row and the first column name the others."""
    header, *body = ([_term(cell) for cell in row] for row in (head, *rows))
    alignment = [":--", *["--:"] * (len(header) - 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, alignment, *body))


def one_line(text: str) -> str:
    """Return a user's text without line breaks, and without the characters that XML cannot hold."""
    return " ".join(NOT_IN_XML.sub(" ", text).split())


def paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def _term(term: float | str) -> str:
    return term if isinstance(term, str) else figure(term)
