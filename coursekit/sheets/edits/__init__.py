"""Small edits to Python code: they repair a student's answer, and make mistakes in a model solution."""

import ast
from collections.abc import Iterator

from coursekit.sheets.code.statements import NOT_PYTHON
from coursekit.sheets.edits.expressions import expression_edits
from coursekit.sheets.edits.names import name_edits
from coursekit.sheets.edits.source import Edit, Source
from coursekit.sheets.edits.statements import statement_edits

__all__ = ["Edit", "Source", "small_edits"]


def small_edits(text: str) -> list[Edit]:
    """Return every change at one place that a slip or one wrong idea could call for, the slips first."""
    try:
        source = Source(text)
    except NOT_PYTHON:
        return []
    edits = [*_edits_of(source), *name_edits(source)]
    edits += _habits(edits)
    return sorted(dict.fromkeys(edits), key=lambda edit: not edit.is_slip)


def _edits_of(source: Source) -> Iterator[Edit]:
    for node in source.nodes:
        if isinstance(node, ast.stmt):
            yield from statement_edits(source, node)
        elif isinstance(node, ast.expr) and isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
            yield from expression_edits(source, node)


def _habits(edits: list[Edit]) -> list[Edit]:
    """Join the edits that mend the same slip in several places, since that is still one mistake."""
    by_habit: dict[str, list[Edit]] = {}
    for edit in edits:
        if edit.habit:
            by_habit.setdefault(edit.habit, []).append(edit)
    return [Edit.joined(alike) for alike in by_habit.values() if len(alike) > 1]
