"""Splits a code cell into top-level statements, with the names that each reads and binds. Runs nothing."""

import __future__

import ast
import hashlib
import re
import symtable
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from types import CodeType
from typing import Literal

Kind = Literal["import", "definition", "expression", "other"]

SKIP_TAG = "skip-execution"  # nbgrader and the book do not run a cell that has it
TIMING_MAGIC = re.compile(
    r"\A(\s*)%%(?:time|timeit|capture|prun)\b.*|^([ \t]*(?:[\w, ]+=[ \t]*)?)%time[ \t]+", re.MULTILINE
)
PYLAB = re.compile(r"^%pylab\b.*", re.MULTILINE)
PYLAB_NAMES = "from numpy import *; from numpy.random import *; from builtins import max, min, round"
COMMON_MAGIC = re.compile(r"^[%!](?:matplotlib|pip|load_ext|autoreload)\b.*", re.MULTILINE)
NEEDS_IPYTHON = re.compile(r"[%?]|!(?!=)|>>>|In \[|\A\n*[ \t]")
BLOCK_START = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
BOUND_NAME = re.compile(r"^[ \t]*(?:def|class)[ \t]+(\w+)|^(\w+)\s*=", re.MULTILINE)
INVISIBLE = {0xA0: " ", 0xFEFF: None, 0x200B: None}  # come along when code is pasted from a web page
MAX_BLOCKS_JOINED = 20
MAX_SYNTAX_ERRORS = 30  # beyond that, a cell is prose and not code
NOT_PYTHON = (SyntaxError, ValueError, RecursionError, MemoryError)


@dataclass(frozen=True)
class Unparsed:
    """Why Python cannot read a block."""

    kind: str
    message: str
    line: int  # in its cell


@dataclass(frozen=True, eq=False)
class Statement:
    """One top-level statement of a cell, or a block that Python cannot read."""

    text: str
    kind: Kind
    code: CodeType | None  # None for a syntax error
    binds: frozenset[str]
    reads: frozenset[str] = frozenset()
    changes: frozenset[str] = frozenset()  # objects that it may alter in place
    imports: frozenset[str] = frozenset()
    error: Unparsed | None = None
    node: ast.stmt | None = None
    reads_at_once: frozenset[str] = frozenset()  # of a definition, only its decorators, defaults and bases
    cell: str = ""  # the whole text of its cell
    line: int = 1  # where it starts there

    @cached_property
    def writes(self) -> frozenset[str]:
        return self.binds | self.changes

    @property
    def is_assignment(self) -> bool:
        return isinstance(self.node, ast.Assign)


def file_name(source: str) -> str:
    """The name under which a cell's lines appear in tracebacks."""
    return f"<cell-{hashlib.sha256(source.encode()).hexdigest()[:12]}>"


@lru_cache(maxsize=2000)
def split_cell(source: str) -> tuple[Statement, ...]:
    """Return the cell's statements. Magics become calls, and code under `%%time` counts as code."""
    with warnings.catch_warnings(action="ignore"):
        try:
            return tuple(_statements(source, source))
        except NOT_PYTHON:
            return tuple(_what_parses(without_magics(source), source))


def needed_for(names: Iterable[str], statements: Iterable[Statement]) -> set[str]:
    """Return `names` and all that the statements read to produce them."""
    reads: dict[str, set[str]] = {}
    for statement in statements:
        for name in statement.writes:
            reads.setdefault(name, set()).update(statement.reads)
    needed, waiting = set(), list(names)
    while waiting:
        if (name := waiting.pop()) not in needed:
            needed.add(name)
            waiting.extend(reads.get(name, ()))
    return needed


def _compiled(node: ast.stmt, name: str) -> CodeType:
    """Annotations are not evaluated, as after a `from __future__` import in an earlier statement."""
    code: CodeType = compile(ast.Module([node], []), name, "exec", __future__.annotations.compiler_flag)
    return code


def statements_behind(names: Iterable[str], statements: Sequence[Statement]) -> list[Statement]:
    """Return the statements that `names` seem to depend on. This is a guess from the text."""
    wanted = set(names)
    definitions = [s for s in statements if s.kind == "definition"]
    if wanted <= {name for s in definitions for name in s.binds}:
        # A function does not depend on its callers, even if it changes a global on their behalf.
        callers = wanted.union(*(s.binds for s in definitions if wanted & needed_for(s.reads, definitions)))
        statements = [s for s in statements if s.kind == "definition" or not callers & s.reads]
    needed = needed_for(wanted, statements)
    # `from numpy import *` names nothing that it binds.
    return [s for s in statements if s.writes & needed or (s.kind == "import" and not s.binds)]


def with_side_effects(statements: list[Statement]) -> list[Statement]:
    """Counts what a function does to globals, such as `results.append(x)`, as done by its callers."""
    variables = {name for s in statements if s.kind == "other" for name in s.binds}
    definitions = [s for s in statements if s.kind == "definition"]
    effects: dict[str, frozenset[str]] = {}
    for s in definitions:
        if s.node and (shared := s.reads & variables):
            changed = shared & {*_changed(list(ast.walk(s.node))), *s.binds}
            effects |= {name: changed for name in s.binds if changed}
    if not effects:
        return statements
    result = []
    for s in statements:
        called = needed_for(s.reads, definitions) if s.kind != "definition" else set()
        result.append(replace(s, changes=s.changes.union(*(effects.get(name, ()) for name in called))))
    return result


def without_magics(source: str) -> str:
    text = COMMON_MAGIC.sub("", TIMING_MAGIC.sub(r"\1\2", source.translate(INVISIBLE)))
    text = PYLAB.sub(PYLAB_NAMES, text)
    if not NEEDS_IPYTHON.search(text):  # importing it takes longer than judging a notebook
        return text
    from IPython.core.inputtransformer2 import TransformerManager

    # IPython drops leading blank lines, which would shift the line numbers.
    blank_lines = text[: len(text) - len(text.lstrip())].count("\n")
    try:
        return "\n" * blank_lines + str(TransformerManager().transform_cell(text))
    except (*NOT_PYTHON, RuntimeError):
        return text


def _what_parses(text: str, source: str) -> Iterator[Statement]:
    """A syntax error costs only its own top-level block, not the whole cell."""
    lines = text.split("\n")
    starts = [i for i, line in enumerate(lines) if i and BLOCK_START.match(line) and lines[i - 1][:1] != "@"]
    edges = [0, *starts, len(lines)]
    first, last_names = 0, frozenset[str]()
    broken = 0
    while first < len(edges) - 1 and broken < MAX_SYNTAX_ERRORS:
        errors = []
        # A string or bracket may span what looks like several blocks, so the whole rest gets a try too.
        near = range(first + 1, min(first + MAX_BLOCKS_JOINED, len(edges)))
        for last in [*near, len(edges) - 1]:
            try:
                found = _statements(
                    "\n" * edges[first] + "\n".join(lines[edges[first] : edges[last]]), source
                )
                break
            except NOT_PYTHON as error:
                errors.append(error)
        else:
            last, broken = first + 1, broken + 1
            block = "\n".join(lines[edges[first] : edges[last]])
            names = frozenset(a or b for a, b in BOUND_NAME.findall(block)) or last_names
            unparsed = _unparsed(errors[0], source)
            found = [
                Statement(block, "other", None, names, error=unparsed, cell=source, line=edges[first] + 1)
            ]
        yield from found
        first, last_names = last, found[-1].binds if found else last_names


def _unparsed(error: BaseException, source: str) -> Unparsed:
    line = min(getattr(error, "lineno", None) or 1, source.count("\n") + 1)
    return Unparsed(type(error).__name__, getattr(error, "msg", ""), line)


def _statements(text: str, source: str) -> list[Statement]:
    lines = text.encode().split(b"\n")
    return [_statement(node, lines, source) for node in ast.parse(text).body]


def _statement(node: ast.stmt, lines: list[bytes], source: str) -> Statement:
    first = min([node.lineno, *(decorator.lineno for decorator in getattr(node, "decorator_list", ()))])
    own = lines[first - 1 : node.end_lineno]
    own[-1] = own[-1][: node.end_col_offset]
    text, name = b"\n".join(own)[node.col_offset :].decode(), file_name(source)
    # An expression keeps its value: the last one of a test cell may give partial credit.
    if isinstance(node, ast.Expr):
        code = compile(ast.Expression(node.value), name, "eval")
    else:
        code = _compiled(node, name)
    table = symtable.symtable(text, name, "exec")
    binds = {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}
    reads = set(_global_names(table))
    if isinstance(node, ast.AugAssign):
        reads |= binds
    kind: Kind = "expression" if isinstance(node, ast.Expr | ast.Assert) else "other"
    if isinstance(node, ast.Import | ast.ImportFrom):
        kind = "import"
    elif isinstance(node, ast.FunctionDef | ast.ClassDef) or _names_a_lambda(node):
        kind = "definition"
    nodes = list(ast.walk(node)) if kind != "definition" or "import" in text or "global" in text else []
    binds.update(name for n in nodes if isinstance(n, ast.Global) for name in n.names)
    changes = frozenset() if kind == "definition" else frozenset(_changed(nodes))
    at_once = (
        {s.get_name() for s in table.get_symbols() if s.is_referenced()} if kind == "definition" else reads
    )
    return Statement(
        text=text,
        kind=kind,
        code=code,
        binds=frozenset(binds),
        reads=frozenset(reads),
        changes=changes,
        imports=frozenset(_imports(nodes)),
        node=node,
        reads_at_once=frozenset(at_once),
        cell=source,
        line=first,
    )


def _names_a_lambda(node: ast.stmt) -> bool:
    if not isinstance(node, ast.Assign):
        return False
    return isinstance(node.value, ast.Lambda) and all(isinstance(t, ast.Name) for t in node.targets)


def _global_names(table: symtable.SymbolTable) -> Iterator[str]:
    if isinstance(table, symtable.Function):
        yield from table.get_globals()
    else:
        yield from (symbol.get_name() for symbol in table.get_symbols() if symbol.is_referenced())
    for child in table.get_children():
        yield from _global_names(child)


def _changed(nodes: list[ast.AST]) -> Iterator[str]:
    """`x` in `x[i] = ...` and `x.append(...)`."""
    for node in nodes:
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            target = node.value.func
        elif isinstance(node, ast.Subscript | ast.Attribute) and not isinstance(node.ctx, ast.Load):
            target = node
        else:
            continue
        base = target
        while isinstance(base, ast.Subscript | ast.Attribute):
            base = base.value
        if isinstance(base, ast.Name) and base is not target:
            yield base.id


def _imports(nodes: list[ast.AST]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
