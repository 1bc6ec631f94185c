"""The student's code for one task, with all that it needs, as it is printed and run."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from coursekit.grader.judge.orders import tidied
from coursekit.grader.notebook.notebook import Notebook
from coursekit.sheets.cells import SheetCell
from coursekit.sheets.code.statements import NOT_PYTHON, Statement, split_cell, statements_behind
from coursekit.sheets.code.stubs import code_lines
from coursekit.sheets.edits import Source
from coursekit.sheets.edits.source import is_docstring
from coursekit.sheets.sheet import Sheet, Task

PAGE_ROWS = 40  # of code, beside three questions
ROW_WIDTH = 96  # characters, after which a line wraps
LONGEST_LINE = 3 * ROW_WIDTH

Line = tuple[int, str]  # its number and text


@dataclass(frozen=True, eq=False)
class Excerpt:
    title: str
    name: str  # of the function or value that the task asks for
    statements: Sequence[Statement]
    given_lines: frozenset[str]  # which the sheet has, and so are not the student's
    meant_name: str = ""  # the sheet's name for it, if the student has chosen another

    @property
    def asked_name(self) -> str:
        return self.meant_name or self.name

    @cached_property
    def code(self) -> str:
        return "\n".join(statement.text for statement in self.statements).replace("\r", "")

    @cached_property
    def source(self) -> Source | None:
        """None if Python cannot read the code."""
        try:
            return Source(self.code)
        except NOT_PYTHON:
            return None

    @cached_property
    def definition(self) -> Statement | None:
        """The function's, if the task asks for one."""
        binding = [statement for statement in self.statements if self.name in statement.binds]
        return binding[-1] if binding and binding[-1].kind == "definition" else None

    @cached_property
    def free_names(self) -> set[str]:
        """The names that it takes from outside."""
        read = {name for statement in self.statements for name in statement.reads}
        return read - {name for s in self.statements for name in s.binds - s.reads_at_once}

    @cached_property
    def lines(self) -> list[Line]:
        """Those that are printed: all, or else those with code, or else as many of the last as fit."""
        if rows_of(everything := list(enumerate(self.code.split("\n"), 1))) <= PAGE_ROWS:
            return everything
        fitting: list[Line] = []
        for line in reversed(self._code_lines):
            if rows_of([*fitting, line]) > PAGE_ROWS:
                break
            fitting.insert(0, line)
        return fitting

    @cached_property
    def is_whole(self) -> bool:
        """Whether the page shows all of its code."""
        is_cut = any(len(text) > LONGEST_LINE for _, text in self._code_lines)
        return len(self.lines) >= len(self._code_lines) and not is_cut

    @cached_property
    def own_lines(self) -> set[int]:
        """The numbers of the lines that the student has written, and that are printed in full."""
        printed = (line for line in self._code_lines if line in self.lines and len(line[1]) <= LONGEST_LINE)
        return {number for number, text in printed if text.strip() not in self.given_lines}

    @cached_property
    def statement_at(self) -> Mapping[int, ast.stmt]:
        """For each own line on which exactly one statement starts, that statement."""
        starting: dict[int, list[ast.stmt]] = {}
        for node in self.source.nodes if self.source else ():
            if isinstance(node, ast.stmt) and node.lineno in self.own_lines:
                starting.setdefault(node.lineno, []).append(node)
        return {line: nodes[0] for line, nodes in starting.items() if len(nodes) == 1}

    @cached_property
    def _code_lines(self) -> list[Line]:
        docstrings: set[int] = set()
        for node in ast.walk(self.source.tree) if self.source else ():
            if isinstance(node, ast.FunctionDef) and is_docstring(first := node.body[0]):
                docstrings.update(range(max(first.lineno, node.lineno + 1), (first.end_lineno or 0) + 1))
        lines = enumerate(self.code.split("\n"), 1)
        return [(n, text) for n, text in lines if text.strip()[:1] not in ("", "#") and n not in docstrings]


def rows_of(lines: Sequence[Line]) -> int:
    """Return how many rows the lines take on paper."""
    return sum(1 + min(len(text.expandtabs(4)), LONGEST_LINE) // ROW_WIDTH for _, text in lines)


def excerpts_of(notebook: Notebook, files: Mapping[str, bytes]) -> list[Excerpt]:
    """Return an excerpt for each function and value at which the student has made an attempt."""
    sheet = notebook.sheet
    given = frozenset(line for c in sheet.cells if c.kind == "code" for line in code_lines(c.public))
    candidates = list(_in_files(sheet, files))
    for task in sheet.tasks:
        if task.cell.notebook in notebook.parts:
            candidates += _answers(notebook.up_to(task) if task.reuses_name else notebook, task, given)
    found: dict[str, Excerpt] = {}
    for excerpt in filter(_has_own_code, candidates):
        found.setdefault(excerpt.name, excerpt)
    return list(found.values())


def functions_in_files(files: Mapping[str, bytes]) -> dict[str, str]:
    """Return the name of each function and class in the Python files, with its file's."""
    found: dict[str, str] = {}
    for file in (file for file in files if file.endswith(".py")):
        definitions = (s for s in split_cell(_text_of(files[file])) if s.kind == "definition")
        found |= {name: file for statement in definitions for name in statement.binds}
    return found


def _in_files(sheet: Sheet, files: Mapping[str, bytes]) -> Iterator[Excerpt]:
    """Yield the functions of the files that the sheet has students edit."""
    model = sheet.side_files.model
    for name, file in functions_in_files(model).items():
        if file in files:
            released = SheetCell("code", _text_of(model[file]), "", {}).public
            statements = statements_behind([name], split_cell(_text_of(files[file])))
            yield Excerpt(file, name, statements, frozenset(code_lines(released)))


def _text_of(data: bytes) -> str:
    return data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")


def _answers(notebook: Notebook, task: Task, given: frozenset[str]) -> Iterator[Excerpt]:
    if task.step and not notebook.versions(task) and (misspelt := notebook.misspelling(task)):
        statements = _behind(misspelt, notebook.statements, notebook)
        yield Excerpt(task.title, misspelt, statements, given, meant_name=min(task.own_names))
        return
    live = tidied(notebook, task)
    for name in sorted(task.own_names) if task.step else _names_marked_by_hand(task):
        yield Excerpt(task.title, name, _behind(name, live, notebook), given)


def _behind(name: str, statements: Sequence[Statement], notebook: Notebook) -> list[Statement]:
    """Return the statements that make the name, after those functions of the sheet that they call."""
    own = [s for s in _without_tests(statements, notebook.sheet) if not _is_aside(s, notebook)]
    own = statements_behind([name], own)
    if not any(s.kind == "definition" and name in s.binds for s in own):
        while own and name not in own[-1].writes:  # it comes too late to bear on the value
            own.pop()
    wanted = {read for s in own for read in s.reads} - {bound for s in own for bound in s.binds}
    return [*statements_behind(wanted, [s for s in notebook.sheet.setup if s.kind == "definition"]), *own]


def _is_aside(statement: Statement, notebook: Notebook) -> bool:
    """Return whether it only plots or checks, as `plt.plot(x)` does, which looks like a change to `plt`."""
    is_on_a_module = statement.kind == "expression" and statement.changes <= notebook.modules
    return is_on_a_module and "random" not in statement.text


def _names_marked_by_hand(task: Task) -> list[str]:
    """Return the functions of a task that has no test, or else the last name that its answer sets."""
    model = [statement for cell in task.answer_cells for statement in cell.statements]
    functions = [name for s in model if s.kind == "definition" for name in sorted(s.binds)]
    return functions or [name for s in model if s.kind == "other" for name in sorted(s.binds)][-1:]


def _without_tests(statements: Sequence[Statement], sheet: Sheet) -> list[Statement]:
    """Leave out the tests' statements, except where a visible one sets a name that the student only reads.

    A notebook that has been through nbgrader's autograder holds the hidden tests too.
    """
    cells = [cell for cell in sheet.cells if cell.role == "test"]
    tests = {statement.text for cell in cells for statement in cell.statements if statement.kind != "import"}
    visible = {statement.text for cell in cells for statement in split_cell(cell.public)}
    own_names = {name for s in statements if s.text not in tests for name in s.binds}
    return [s for s in statements if s.text not in tests or (s.text in visible and not s.writes & own_names)]


def _has_own_code(excerpt: Excerpt) -> bool:
    answer = (s for s in excerpt.statements if excerpt.name in s.writes)
    written = {line for statement in answer for line in code_lines(statement.text)}
    return bool(written - excerpt.given_lines - {"pass", "...", f"{excerpt.name} = None"})
