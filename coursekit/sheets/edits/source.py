"""Code as text with its syntax tree, so that an edit changes a few characters and leaves the rest."""

import ast
import difflib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

Replacement = tuple[int, int, str]  # from, to, and the new text


@dataclass(frozen=True)
class Edit:
    replacements: tuple[Replacement, ...]
    is_slip: bool = field(compare=False)  # as opposed to a wrong idea
    habit: str = field(default="", compare=False)  # the same for edits that mend the same slip elsewhere
    removes_code: bool = field(default=False, compare=False)

    @staticmethod
    def joined(edits: Sequence["Edit"]) -> "Edit":
        replacements = {replacement for edit in edits for replacement in edit.replacements}
        return Edit(tuple(sorted(replacements)), all(edit.is_slip for edit in edits))

    def applied_to(self, text: str) -> str:
        for start, end, new in sorted(self.replacements, reverse=True):
            text = text[:start] + new + text[end:]
        return text

    def only_rewrites(self, earlier: "Edit") -> bool:
        """Return whether it replaces exactly the text that the edit before it has written."""
        (start, _, written), *further = earlier.replacements
        return not further and [span[:2] for span in self.replacements] == [(start, start + len(written))]

    def lines_in(self, text: str) -> range:
        """Return the numbers of the lines that it touches, from 1."""
        start, end = min(self.replacements)[0], max(self.replacements)[1]
        return range(text.count("\n", 0, start) + 1, text.count("\n", 0, end) + 2)


def changed_lines(before: str, after: str) -> tuple[str, str]:
    """Return the lines in which two texts differ. A new line comes with the line above it."""
    old, new = before.split("\n"), after.split("\n")
    old_shown, new_shown = [], []
    for kind, old_start, old_end, new_start, new_end in difflib.SequenceMatcher(None, old, new).get_opcodes():
        if kind != "equal":
            above = old[max(old_start - 1, 0) : old_start] if kind == "insert" else []
            old_shown += [*above, *old[old_start:old_end]]
            new_shown += [*above, *new[new_start:new_end]]
    return "\n".join(old_shown), "\n".join(new_shown)


class Source:
    def __init__(self, text: str) -> None:
        self.text = text
        self.lines = text.split("\n")
        self._line_starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        self.tree = ast.parse(text)
        self.parents: dict[ast.AST, ast.AST] = {}
        self.nodes = list(self._below(self.tree))

    def _below(self, parent: ast.AST) -> Iterator[ast.AST]:
        """Yield the nodes that bear on a result: not annotations, docstrings or what is only printed."""
        hints = getattr(parent, "annotation", None), getattr(parent, "returns", None)
        for node in ast.iter_child_nodes(parent):
            if node in hints or is_docstring(node):
                continue
            self.parents[node] = parent
            yield node
            if not (is_print(node) or isinstance(node, ast.JoinedStr)):
                yield from self._below(node)

    def span(self, node: ast.expr | ast.stmt) -> tuple[int, int]:
        start = self._offset(node.lineno, node.col_offset)
        return start, self._offset(node.end_lineno or node.lineno, node.end_col_offset or 0)

    def of(self, node: ast.expr | ast.stmt) -> str:
        start, end = self.span(node)
        return self.text[start:end]

    def operand(self, node: ast.expr) -> str:
        """Return the node's text, in brackets if an operator beside it could tear it apart."""
        is_loose = isinstance(node, ast.BinOp | ast.BoolOp | ast.Compare | ast.IfExp | ast.UnaryOp)
        return f"({self.of(node)})" if is_loose else self.of(node)

    def indent_of(self, node: ast.stmt) -> str:
        line = self.lines[node.lineno - 1]
        return line[: len(line) - len(line.lstrip())]

    def line_span(self, first: int, last: int) -> tuple[int, int]:
        """Return where those lines start and end, without the last line break."""
        return self._line_starts[first - 1], self._line_starts[last] - 1

    def replacing(
        self, node: ast.expr | ast.stmt, new: str, is_slip: bool, habit: str = "", removes_code: bool = False
    ) -> Edit:
        return Edit(((*self.span(node), new),), is_slip, habit, removes_code)

    def replacing_between(self, left: ast.expr, right: ast.expr, old: str, new: str, is_slip: bool) -> Edit:
        """Return the edit that puts another operator between two operands."""
        start, end = self.span(left)[1], self.span(right)[0]
        return Edit(((start, end, self.text[start:end].replace(old, new, 1)),), is_slip, f"{old} {new}")

    def _offset(self, line: int, utf8_column: int) -> int:
        text = self.lines[line - 1]
        column = utf8_column if text.isascii() else len(text.encode()[:utf8_column].decode())
        return self._line_starts[line - 1] + column


def called_name(node: ast.AST) -> str:
    """Return `sum` for `sum(x)` and for `x.sum()`, and nothing for a node that is no call."""
    function = node.func if isinstance(node, ast.Call) else None
    return getattr(function, "attr", getattr(function, "id", ""))


def is_print(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and called_name(node.value) == "print"


def is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def variables_in(tree: ast.AST) -> list[str]:
    """Return the parameters and the names that the code assigns to, each once."""
    names = []
    for node in ast.walk(tree):
        if isinstance(node, ast.arg):
            names.append(node.arg)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node.id != "_":
            names.append(node.id)
    return list(dict.fromkeys(names))
