"""The orders in which a notebook is run: from top to bottom, tidied up, and as its saved counts say."""

import ast
import builtins
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from coursekit.grader.judge.prepared import PreparedSheet
from coursekit.grader.judge.run import Plan, Test
from coursekit.grader.notebook.align import Placed, restored
from coursekit.grader.notebook.notebook import Notebook
from coursekit.grader.sandbox.host.session import Code
from coursekit.sheets.code.statements import Statement, needed_for, split_cell, statements_behind
from coursekit.sheets.sheet import Step, Task

BUILTINS = {name for name, value in vars(builtins).items() if callable(value) and name[0] != "_"}


def top_to_bottom(prepared: PreparedSheet, notebook: Notebook, part: str, tasks: Sequence[Task]) -> Plan:
    """Return the cells as Jupyter runs them, with the test of each of those tasks in its place."""
    tested = {task.cell.grade_id: task.step for task in tasks if task.step}
    outside = [step for step in tested.values() if step not in prepared.inside]
    in_judge = [step for step in prepared.sheet.steps if any(step is s or step in s.after for s in outside)]
    cells = [placed for placed in notebook.parts[part] if placed.is_code]
    preloaded = already_run(cells, prepared.preloaded)
    plan: list[Code | Test] = [] if prepared.sheet.policy.follows_nbgrader else [*_rest_of_setup(prepared)]
    for placed in cells:
        original = placed.stands_for
        plan += [Test(step) for step in in_judge if step.cell is original]
        if original and (step := tested.get(original.grade_id)) and step in prepared.inside:
            plan += closing_tests(prepared, step)
        text = _text_at(placed, notebook)
        if text.strip() and placed not in preloaded:
            plan.append(Code(text, cell=text))
    return plan


def _text_at(placed: Placed, notebook: Notebook) -> str:
    if placed.is_test:
        # The visible test has just been run with the whole one, so only the names that it sets still matter.
        assert placed.original
        sets_names = any(statement.binds for statement in split_cell(placed.original.public))
        return "" if placed.is_unchanged and not sets_names else placed.text
    if notebook.sheet.policy.follows_nbgrader:
        return "" if placed.is_skipped or not placed.cell else restored(placed)
    return notebook.code_of(placed)


def already_run(cells: Sequence[Placed], preloaded: Sequence[str]) -> list[Placed]:
    """Return the leading cells that the sandbox starts with. A name typed into a header spoils none."""
    read = {name for source in preloaded for statement in split_cell(source) for name in statement.reads}
    found = []
    for placed, source in zip([each for each in cells if each.text.strip()], preloaded, strict=False):
        if placed.text.strip() == source.strip() and not placed.is_test:
            found.append(placed)
        elif not (_only_fills_in(placed.text, read) and _only_fills_in(source, read)):
            break
    return found


def _only_fills_in(source: str, read: set[str]) -> bool:
    """Return whether the cell only puts constants into names that the setup does not read."""
    return all(
        isinstance(s.node, ast.Assign) and isinstance(s.node.value, ast.Constant) and not s.writes & read
        for s in split_cell(source)
    )


def tidied(notebook: Notebook, task: Task, without: Collection[str] = ()) -> list[Statement]:
    """Return what a live kernel would hold of the answer: last versions, each after what it needs.

    For a function, that is only what it depends on. The definitions of `without` are left out.
    """
    answered = {name for s in notebook.statements if not notebook.is_stub(s) for name in s.binds}
    statements = [s for s in notebook.statements if not (s.binds & answered and notebook.is_stub(s))]
    statements = [s for s in statements if not (s.binds and s.binds <= {*without} and not _is_variable(s))]
    last = {name: s for s in statements if s.kind == "definition" for name in s.binds}
    # `recall = recall(y, p)` and `sum = tp + fp` must not take a function away from the answer.
    functions = last.keys() & notebook.sheet.functions
    is_function = task.own_names <= notebook.sheet.functions
    taken = functions | BUILTINS if is_function else functions
    statements = [s for s in statements if not (_is_variable(s) and s.binds & taken and s.reads & s.binds)]
    if is_function:
        statements = [s for s in statements if not (_is_variable(s) and s.binds & BUILTINS - task.names)]
        statements = statements_behind(task.names, statements)
    statements = [s for s in statements if s.kind != "definition" or s in last.values()]
    imports = [s for s in statements if s.kind == "import"]
    plain = [
        s for s in statements if s.kind == "definition" and not s.reads_at_once and _is_last(s, statements)
    ]
    rest = [s for s in statements if s not in imports and s not in plain]
    return [*imports, *plain, *_after_what_they_read(rest, [*imports, *plain])]


def _is_variable(statement: Statement) -> bool:
    return statement.kind == "other" and not statement.error


def _is_last(definition: Statement, statements: Sequence[Statement]) -> bool:
    """Return whether the definition may move to the top, where an earlier statement could overwrite it."""
    return not any(s.binds & definition.binds for s in statements[: statements.index(definition)])


def _after_what_they_read(statements: list[Statement], first: list[Statement]) -> Iterator[Statement]:
    """Yield the statements in order, except that a cell waits for the names that only later ones set."""
    unbound = {name for s in statements for name in s.binds} - {name for s in first for name in s.binds}
    unbound -= BUILTINS
    waiting: list[tuple[list[Statement], set[str]]] = []
    for _, group in groupby(statements, lambda statement: statement.cell):
        cell = list(group)
        reads = needed_for((name for s in cell for name in s.reads_at_once), first)
        waiting.append((cell, reads - {name for s in cell for name in s.binds}))
        while ready := next((entry for entry in waiting if not entry[1] & unbound), None):
            waiting.remove(ready)
            unbound -= {name for s in ready[0] for name in s.binds}
            yield from ready[0]
    for cell, _ in waiting:
        yield from cell


def as_saved(notebook: Notebook, task: Task) -> list[Statement]:
    """Return the statements of the cells that have an execution count, in that order.

    The list is empty if the counts tell nothing new about the answer.
    """
    counts = {cell.source: cell.count for cell in notebook.cells if cell.count}
    ran = sorted((s for s in notebook.statements if s.cell in counts), key=lambda s: counts[s.cell])
    behind = statements_behind(task.names, ran)
    is_answered = any(version in behind for version in notebook.versions(task))
    return ran if is_answered and behind != statements_behind(task.names, notebook.statements) else []


def one_by_one(prepared: PreparedSheet, statements: Sequence[Statement]) -> list[Code]:
    """Return each statement as a cell of its own, so that an error costs no more than its statement."""
    return [*_rest_of_setup(prepared), *map(code_of, statements)]


def code_of(statement: Statement) -> Code:
    return Code("\n" * (statement.line - 1) + statement.text, statement.cell)


def closing_tests(prepared: PreparedSheet, step: Step) -> list[Test]:
    """Return the test, after the steps that it builds on."""
    is_inside = step in prepared.inside
    steps = [s for s in prepared.sheet.steps if s is step or s in step.after]
    # Inside, the student's own copy of a given cell has run already.
    return [Test(s, is_inside) for s in steps if s.cell.role == "test" or not is_inside]


def _rest_of_setup(prepared: PreparedSheet) -> list[Code]:
    return [Code(cell.source) for cell in prepared.sheet.setup_cells[len(prepared.preloaded) :]]
