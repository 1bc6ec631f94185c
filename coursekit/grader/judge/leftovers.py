"""Code that stands in a notebook, but that the student's kernel never ran, or ran at another time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from coursekit.grader.faults import Fault
from coursekit.grader.judge.attempt import Attempt
from coursekit.grader.judge.causes import BY_EXCEPTION
from coursekit.grader.notebook.cells import Cell
from coursekit.sheets.code.scripts import Notebook, Script
from coursekit.sheets.code.statements import Statement, file_name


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


def may_count(passed: Attempt, failed: Attempt, notebook: Notebook, cells: Sequence[Cell]) -> bool:
    """Not if it would be a second guess at the answer, or if a cell may have broken off only here."""
    frame, names = notebook.frame, passed.task.own_names
    given = frame.functions.union(*(s.binds for s in frame.setup if s.kind != "import"))
    ran = replace(passed.script, statements=(*passed.script.reached(passed.faults),))
    if given.isdisjoint(ran.needs(names)):  # typed, not computed
        return False
    if passed.script.way != "cell by cell":
        return _texts(_last_answer(passed)) == _texts(_last_answer(failed))
    ran_clean = {file_name(text) for text, cell in zip(notebook.texts, cells, strict=True) if cell.ran_clean}
    cut = {s.code.co_filename for s in passed.script.behind(names) if s.code and s not in ran.statements}
    ends = ((s.code.co_filename, fault) for s, fault in passed.faults.items() if s.code)
    return not any(cell in ran_clean or _may_be_ours(fault) for cell, fault in ends if cell in cut)


def _may_be_ours(fault: Fault) -> bool:
    return fault.kind not in ("exception", "exit") or fault.is_unusual or fault.detail in BY_EXCEPTION


def _last_answer(attempt: Attempt) -> list[Statement]:
    return [s for s in attempt.script.statements if s.binds & attempt.task.own_names][-1:]


def _texts(statements: Sequence[Statement]) -> list[str]:
    return [statement.text for statement in statements]
