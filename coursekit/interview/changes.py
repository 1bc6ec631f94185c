"""Small changes to a student's code that are worth a question: another operator, bound or function."""

import ast
import random
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from coursekit.interview.excerpts import Excerpt
from coursekit.sheets.code.stubs import code_lines
from coursekit.sheets.edits import Edit, Source
from coursekit.sheets.edits.expressions import OPPOSITES, expression_edits, other_operators
from coursekit.sheets.edits.source import called_name
from coursekit.sheets.sheet import Sheet

LONGEST_QUOTE = 90  # characters
HAVE_OPPOSITES = {name for pair in OPPOSITES for name in pair}


@dataclass(frozen=True)
class Change:
    line: int
    old: str  # a part that occurs once in that line
    new: str
    code: str  # all of it, after the change


def secret_lines(sheet: Sheet) -> frozenset[str]:
    """Return the lines of the model solution and of all known answers, without their spaces."""
    texts = [cell.secret for cell in sheet.cells]
    for task in sheet.tasks:
        texts += [answer.code for answer in (*task.answers.right_answers, *task.answers.wrong_answers)]
    return frozenset(_without_spaces(line) for text in texts for line in code_lines(text))


def changes_to(excerpt: Excerpt, secret: Collection[str], rng: random.Random) -> Iterator[Change]:
    """Yield changes in random order, comparisons mostly first. None makes a line that is `secret`."""
    if not (source := excerpt.source):
        return
    ranked = []
    for node in source.nodes:
        if isinstance(node, ast.expr | ast.AugAssign) and node.lineno in excerpt.own_lines:
            for edit in _edits_of(source, node):
                rank = (not isinstance(node, ast.Compare)) + (not edit.is_slip) / 2 + 2 * rng.random()
                ranked.append((rank, node, edit))
    for _, node, edit in sorted(ranked, key=lambda entry: entry[0]):
        code = edit.applied_to(source.text)
        change = _quoted(source, node, code)
        if change and _without_spaces(code.split("\n")[change.line - 1]) not in secret:
            yield change


def _edits_of(source: Source, node: ast.expr | ast.AugAssign) -> Iterator[Edit]:
    match node:
        case ast.Compare(left=left, ops=operators, comparators=others):
            for first, operator, second in zip([left, *others], operators, others, strict=False):
                yield from other_operators(source, first, operator, second)
        case ast.BoolOp(values=[left, right, *_]) | ast.BinOp(left=left, right=right):
            yield from other_operators(source, left, node.op, right)
        case ast.AugAssign():
            yield from other_operators(source, node.target, node.op, node.value)
        case ast.Constant(value=int()):
            yield from expression_edits(source, node)
        case ast.Call() if called_name(node) in HAVE_OPPOSITES:
            edits = expression_edits(source, node)
            yield from (edit for edit in edits if edit.habit.startswith(f"{called_name(node)} "))


def _quoted(source: Source, node: ast.AST, changed: str) -> Change | None:
    """Return the change with the smallest part of its line that tells where it is."""
    if isinstance(node, ast.Constant):
        node = source.parents[node]
    while node is not source.tree:
        if isinstance(node, ast.expr | ast.stmt | ast.keyword) and not isinstance(node, ast.Slice):
            old, (start, end) = source.of(node), source.span(node)  # type: ignore[arg-type]
            if "\n" in old or len(old) > LONGEST_QUOTE:
                break
            if source.lines[node.lineno - 1].count(old) == 1:
                new = changed[start : end + len(changed) - len(source.text)]
                return Change(node.lineno, old, new, changed)
        node = source.parents[node]
    return None


def _without_spaces(line: str) -> str:
    return "".join(line.partition("#")[0].split())
