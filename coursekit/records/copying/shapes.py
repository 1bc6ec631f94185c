"""Reduces code to what survives a disguise: no names of one's own, comments, texts, prints or layout.

It goes by tokens, since code with a syntax error is copied too.
"""

import builtins
import keyword
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

_TEXT = "|".join(rf"[rbfu]{{0,2}}(?:{q * 3}[\s\S]*?(?:{q * 3}|\Z)|{q}(?:\\.|[^{q}\n])*{q}?)" for q in "'\"")
_NUMBER = r"\.?[0-9][0-9_.]*(?:e[-+]?[0-9]+)?"
_TOKEN = re.compile(rf"#.*|\\\n|{_TEXT}|{_NUMBER}|\w+|[-+*/%&|<>=!]=|\*\*|//|->|\S|\n", re.IGNORECASE)
_KEYWORDS = frozenset(keyword.kwlist)
_BUILT_IN = frozenset(dir(builtins))
_BLOCKS = frozenset(
    ["if", "elif", "else", "for", "while", "try", "except", "finally", "with", "def", "class"]
)
_BESIDE_THE_POINT = frozenset(["print", "display", "import", "from", "assert", "pass", "raise", "%", "!"])
_NO_WEIGHT = frozenset(",.]}:")

Shape = tuple[str, ...]
Fragment = tuple[Shape, ...]  # one statement, or two in a row


class Line(NamedTuple):
    """A statement, or the head of a block."""

    shape: Shape
    size: int  # its names, numbers and operators
    first: int  # its lines in the cell, from 0
    last: int


@lru_cache(maxsize=20_000)
def lines_of(source: str, functions: frozenset[str]) -> tuple[Line, ...]:
    """`functions` are the sheet's own, whose names nobody can change."""
    lines = []
    for tokens, first, last in _statements(source):
        is_given = tokens[0] == "def" and not functions.isdisjoint(tokens[1:2])
        is_remark = len(tokens) == 1 and tokens[0] not in _KEYWORDS  # a docstring, or a value to look at
        if not (is_given or is_remark or tokens[0] in _BESIDE_THE_POINT):
            lines.append(Line(*_shape(tuple(tokens), functions), first, last))
    return tuple(line for line in lines if line.size)


def fragments_of(lines: tuple[Line, ...]) -> Iterator[tuple[Fragment, tuple[Line, ...]]]:
    yield from (((line.shape,), (line,)) for line in lines)
    yield from (((a.shape, b.shape), (a, b)) for a, b in pairwise(lines))


def _statements(source: str) -> Iterator[tuple[list[str], int, int]]:
    tokens: list[str] = []
    depth = first = number = 0
    for token in _TOKEN.findall(f"{source}\n"):
        if token == "\n" or (not depth and (token == ";" or (token == ":" and _BLOCKS & {*tokens[:1]}))):
            if tokens and not depth:
                yield tokens, first, number
                tokens = []
        elif token[0] not in "#\\":
            first = first if tokens else number
            tokens.append(token)
            depth += 1 if token in "([{" else -1 if depth and token in ")]}" else 0
        number += token.count("\n")
    if tokens:
        yield tokens, first, number - 1


@lru_cache(maxsize=100_000)
def _shape(tokens: tuple[str, ...], functions: frozenset[str]) -> tuple[Shape, int]:
    if tokens[0] == "def":
        tokens = ("def",)
    elif tokens[1:2] == (":",) and "=" in tokens:  # an annotation
        tokens = (tokens[0], *tokens[tokens.index("=") :])
    if tokens[1:3] == ("=", tokens[0]) and tokens[3:4] in (("+",), ("-",), ("*",), ("/",)):
        tokens = (tokens[0], f"{tokens[3]}=", *tokens[4:])
    numbers: dict[str, str] = {}
    shape = []
    for before, token, after in zip(("", *tokens), tokens, (*tokens[1:], ""), strict=False):
        if token in "()" or (token == "," and after in ")]}"):
            continue
        if token.isidentifier():
            is_fixed = before == "." or (after == "(" and (token in _BUILT_IN or token in functions))
            if not (is_fixed or token in _KEYWORDS):
                token = numbers.setdefault(token, f"${len(numbers)}")
        elif token[-1] in "'\"":
            token = "''"
        elif token[-1].isdigit() or token[0].isdigit():
            # With 0 and 1 alike, the four cases of a matrix are one idea and not four.
            token = re.sub("^1$", "0", re.sub(r"\.0*$", "", token))
        shape.append(token)
    return tuple(shape), sum(token not in _NO_WEIGHT for token in shape)
