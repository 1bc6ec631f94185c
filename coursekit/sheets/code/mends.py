"""Corrections for slips of the pen, found from the error that they cause. Each is a cell's whole new text."""

import builtins
import difflib
import re
import sys
from collections.abc import Collection, Iterator

import numpy as np

from coursekit.grader.faults import Fault
from coursekit.sheets.code.statements import split_cell

LINE_MENDS = (  # a pattern, and what takes the place of its first match
    (r"\s*(#.*)?$", ":"),
    (r"\s*(#.*)?$", ")"),
    (r"\s*(#.*)?$", "]"),
    (r"\s*(#.*)?$", '")'),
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
    (r"^ *", "    "),
    (r"^ *", "        "),
)
MISSPELT = re.compile(r"name '(\w+)' is not defined|has no attribute '(\w+)'")


def is_typo(written: str, meant: str) -> bool:
    """One letter wrong, doubled, missing or out of turn. Names that differ otherwise may be two real ones."""
    if written == meant or written[0] != meant[0] or abs(len(written) - len(meant)) > 1:
        return False
    edits = [e for e in difflib.SequenceMatcher(None, written, meant).get_opcodes() if e[0] != "equal"]
    changed = "".join(written[a:b] + meant[c:d] for _, a, b, c, d in edits)
    return changed.isalpha() and len(changed) <= 2


def mended(source: str, fault: Fault, known_names: Collection[str]) -> Iterator[str]:
    """`source` is the cell in which the fault arose."""
    lines = source.split("\n")
    if fault.kind == "syntax":
        yield from _readable(lines, fault.line - 1)
    elif fault.detail == "NotImplementedError":
        indent = re.match(r"\s*", lines[fault.line - 1])
        yield "\n".join(
            [*lines[: fault.line - 1], f"{indent[0] if indent else ''}pass", *lines[fault.line :]]
        )
    elif "^" in fault.code and fault.detail == "TypeError":
        yield source.replace("^", "**")
    elif found := MISSPELT.search(fault.message):
        name = found[1] or found[2]
        if found[1] and (name in sys.stdlib_module_names or name == "numpy"):
            yield f"import {name}\n{source}"
        elif found[1] and (
            module := next((m for m in ("numpy", "math") if hasattr(__import__(m), name)), "")
        ):
            yield f"from {module} import {name}\n{source}"
        variables = {*known_names, *dir(builtins), *re.findall(r"\w+", source)}
        others = (variables if found[1] else {*dir(np), *dir(np.ndarray), *dir(list), *dir(np.random)}) - {
            name
        }
        for meant in difflib.get_close_matches(name, sorted(others), 2, 0.7):
            yield re.sub(rf"\b{name}\b", meant, source)


def _readable(lines: list[str], at: int) -> Iterator[str]:
    """The first few changes to that line, or the one before, after which its error is gone."""
    found = 0
    for number in (at, at - 1)[: at + 1]:
        for pattern, new in LINE_MENDS:
            line = re.sub(pattern, new, lines[number].replace("\t", "    "), count=1)
            text = "\n".join([*lines[:number], line, *lines[number + 1 :]])
            if not any(s.error and s.error.line <= at + 1 for s in split_cell(text)):
                yield text
                if (found := found + 1) == 2:
                    return
