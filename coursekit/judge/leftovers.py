"""Code that stands in a notebook, but that the student's kernel never ran, or ran at another time."""

import ast
from collections.abc import Iterator, Sequence

from coursekit.code.scripts import Notebook, Script
from coursekit.code.statements import Statement
from coursekit.collect import Cell
from coursekit.judge.attempt import Attempt


def as_in_jupyter(failed: Attempt, notebook: Notebook, cells: Sequence[Cell]) -> Iterator[Script]:
    """The scripts that differ from the notebook as written in something that the answer depends on."""
    if failed.script is not notebook.as_written:
        return
    names, counts = failed.task.names, [cell.count for cell in cells]
    behind = failed.script.behind(names)
    reached = {*notebook.cell_by_cell.reached(failed.faults)}
    if any(s.code and s not in reached for s in behind):
        yield notebook.cell_by_cell
    if any(counts):
        ran = (script := notebook.as_she_ran_it(counts)).behind(names)
        if _texts(ran) != _texts(behind) and any(s.binds & failed.task.own_names for s in ran):
            yield script


def is_a_second_guess(passed: Attempt, failed: Attempt) -> bool:
    """Whether another version of the answer comes last in it. Jupyter's own rules may pick a computed one."""
    right, wrong = _last_answer(passed), _last_answer(failed)
    is_typed = any(isinstance(s.node, ast.Assign) and isinstance(s.node.value, ast.Constant) for s in right)
    return _texts(right) != _texts(wrong) and (is_typed or passed.script.way != "cell by cell")


def _last_answer(attempt: Attempt) -> list[Statement]:
    return [s for s in attempt.script.reached(attempt.faults) if s.binds & attempt.task.own_names][-1:]


def _texts(statements: Sequence[Statement]) -> list[str]:
    return [statement.text for statement in statements]
