"""Edits that follow from an error: a missing colon, a misspelt name, a forgotten import or conversion."""

import ast
import builtins
import difflib
import math
import re
import sys
from collections.abc import Collection, Iterator

import numpy as np

from coursekit.sheets.code.statements import NOT_PYTHON, split_cell
from coursekit.sheets.code.stubs import OPEN_TASK
from coursekit.sheets.edits.expressions import SLIP
from coursekit.sheets.edits.source import Edit, Source, called_name
from coursekit.sheets.edits.statements import leaving_out

END = r"(?=\s*(#.*)?$)"
LINE_MENDS = (  # a pattern, and what takes the place of its first match
    (END, ":"),
    (END, ")"),
    (END, "]"),
    (END, '")'),
    (r"\s*:\s*$", "):"),
    (r"[)\]]\s*(:?)\s*$", r"\1"),
    (r"(?<![=!<>])=(?!=)", "=="),
    (r"(?<![=!<>])=(?!=)(?=.*:\s*$)(?!.*(?<![=!<>])=(?!=))", "=="),
    (r"\b0,(\d)", r"0.\1"),
    (r"\belse if\b", "elif"),
    (r"&&", "and"),
    (r"\|\|", "or"),
    (r"=>", ">="),
    (r"=<", "<="),
    (r"(\d)([A-Za-z(])", r"\1*\2"),
    (r"(\w)\+\+", r"\1 += 1"),
    (r"^", "    "),
    (r"^    ", ""),
    (r"^\s*", "    "),
    (r"^\s*", "        "),
)
UNDEFINED = re.compile(r"name '(\w+)' is not defined")
NO_ATTRIBUTE = re.compile(r"has no attribute '(\w+)'")
WANTS_AN_ARRAY = re.compile("'list'|'tuple'|(list|tuple) indices|to a scalar index|multiply sequence")
ATTRIBUTES = sorted({name for owner in (np, np.ndarray, np.random, math, list, str) for name in dir(owner)})


def syntax_edits(text: str) -> Iterator[Edit]:
    """Yield changes to the first unreadable line, or the one above, after which Python reads further."""
    broken = _first_broken_line(text)
    lines = text.split("\n")
    for number in (broken, broken - 1):
        if not 1 <= number <= len(lines):
            continue
        start = sum(len(line) + 1 for line in lines[: number - 1])
        for pattern, new in LINE_MENDS:
            line = lines[number - 1]
            edit = Edit(((start, start + len(line), re.sub(pattern, new, line, count=1)),), SLIP)
            if not 0 < _first_broken_line(edit.applied_to(text)) <= broken:
                yield edit


def error_edits(
    text: str, error: str, message: str, line: int, known_names: Collection[str]
) -> Iterator[Edit]:
    """Yield changes that may remove an exception, which arose in that line of the text."""
    try:
        source = Source(text)
    except NOT_PYTHON:
        return
    if error == "NotImplementedError":
        for node in source.nodes:
            if isinstance(node, ast.Raise) and OPEN_TASK.match(source.of(node)):
                yield leaving_out(source, node, SLIP)
    elif undefined := UNDEFINED.search(message):
        yield from _imports(text, undefined[1])
        others = {*known_names, *dir(builtins), *re.findall(r"\w+", text)} - {undefined[1]}
        for meant in difflib.get_close_matches(undefined[1], sorted(others), 3, 0.7):
            yield _renaming(text, undefined[1], meant)
    elif error in ("AttributeError", "TypeError"):
        if missing := NO_ATTRIBUTE.search(message):
            yield from (
                _renaming(text, missing[1], meant) for meant in ATTRIBUTES if is_typo(missing[1], meant)
            )
        if "is not callable" in message:  # `x.shape()`
            for node in source.nodes:
                if isinstance(node, ast.Call) and node.lineno == line and not node.args:
                    yield source.replacing(node, source.of(node.func), SLIP)
        if WANTS_AN_ARRAY.search(message):
            yield from _conversions(source, line, known_names)


def is_typo(written: str, meant: str) -> bool:
    """Return whether one letter is wrong, doubled, missing or out of turn.

    Names that differ in more may both be real, in different versions of a library.
    """
    if written == meant or written[0] != meant[0] or abs(len(written) - len(meant)) > 1:
        return False
    changed = ""
    for kind, start, end, other_start, other_end in difflib.SequenceMatcher(
        None, written, meant
    ).get_opcodes():
        if kind != "equal":
            changed += written[start:end] + meant[other_start:other_end]
    return changed.isalpha() and len(changed) <= 2


def _first_broken_line(text: str) -> int:
    """Return 0 if Python reads all of the text."""
    return next((statement.error.line for statement in split_cell(text) if statement.error), 0)


def _renaming(text: str, old: str, new: str) -> Edit:
    return Edit(tuple((*found.span(), new) for found in re.finditer(rf"\b{old}\b", text)), SLIP)


def _imports(text: str, name: str) -> Iterator[Edit]:
    if name in sys.stdlib_module_names or name == "numpy":
        yield Edit(((0, 0, f"import {name}\n"),), SLIP)
    elif name == "np":
        yield Edit(((0, 0, "import numpy as np\n"),), SLIP)
    for module in (math, np):
        if hasattr(module, name):
            yield Edit(((0, 0, f"from {module.__name__} import {name}\n"),), SLIP)


def _conversions(source: Source, line: int, functions: Collection[str]) -> Iterator[Edit]:
    """Turn a list into an array: the results of the notebook's functions, or a name in the failing line."""
    by_function: dict[str, list[Edit]] = {}
    in_line = []
    for node in source.nodes:
        if not isinstance(node, ast.Call | ast.Name):
            continue
        start, end = source.span(node)
        as_array = Edit(((start, start, "np.array("), (end, end, ")")), SLIP)
        if called_name(node) in functions:
            by_function.setdefault(called_name(node), []).append(as_array)
        elif isinstance(node, ast.Name) and node.lineno == line and isinstance(node.ctx, ast.Load):
            in_line += [as_array] if getattr(source.parents[node], "func", None) is not node else []
    # The innermost call comes last in the tree, and most likely made the list.
    yield from map(Edit.joined, reversed(by_function.values()))
    yield from in_line
