"""The calls and assumed values on which one excerpt is run."""

import ast
import random
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from coursekit.grader.judge.prepared import PreparedSheet
from coursekit.interview.changes import secret_lines
from coursekit.interview.excerpts import Excerpt
from coursekit.interview.inventing import Inventor
from coursekit.interview.runs import Case
from coursekit.interview.values import awkward_share, is_easy_input, size_of
from coursekit.sheets.edits.source import called_name
from coursekit.sheets.model.inputs import Arguments, is_edge
from evalkit.selfcheck.observe import as_code

MOST_CASES = 10
COMFORTABLE = range(3, 11)  # items in an input
LONGEST_CASE = 200  # characters
READS_DATA = ("open", "load", "read", "genfromtxt", "fetch", "connect", "mnist", "spambase", "get_ipython")
READS_THE_MACHINE = ("time", "time_ns", "perf_counter", "now", "today", "hash", "id", "listdir", "glob")


@dataclass(frozen=True)
class Material:
    """What the questions on one sheet are made from. It is the same for all students."""

    inputs: Mapping[str, Sequence[Arguments]]  # by function
    given_names: Collection[str]  # the variables that the sheet's setup binds
    given_values: Mapping[str, Any]
    secret_lines: Collection[str]


def material_of(prepared: PreparedSheet, inputs: Mapping[str, Sequence[Arguments]]) -> Material:
    sheet = prepared.sheet
    given = {name for s in sheet.setup if s.kind == "other" for name in s.binds}
    values = {name: prepared.setup_names[name] for name in given & prepared.setup_names.keys()}
    return Material(inputs, given, values, secret_lines(sheet))


def cases_for(excerpt: Excerpt, material: Material, rng: random.Random) -> list[Case]:
    """Return cases that hold all that the code works on, the most comfortable first.

    There are none for code that reads a file, or data of which no small example can be made up.
    """
    data = sorted(excerpt.free_names & {*material.given_names})
    own = {name for statement in excerpt.statements if statement.kind != "import" for name in statement.binds}
    if not excerpt.is_whole or depends_on_the_outside(excerpt.source.nodes if excerpt.source else (), own):
        return []
    if not {*data} <= material.given_values.keys():
        return []
    cases = []
    for number, expression in enumerate(_expressions(excerpt, material, rng)[:MOST_CASES]):
        values = tuple(material.given_values[name] for name in data)
        is_kept = excerpt.definition or number == 0  # a function's globals are mostly settings
        with suppress(TypeError):
            if not (is_kept and _is_small(values)):
                values = Inventor(rng, excerpt.code).each_like(values)
            if _is_small(values):
                assumed = (f"{name} = {as_code(value)}" for name, value in zip(data, values, strict=True))
                cases.append(Case(expression, tuple(assumed)))
    short = (case for case in cases if len("".join([case.expression, *case.assumed])) <= LONGEST_CASE)
    return list(dict.fromkeys(short))


def real_cases(excerpt: Excerpt, material: Material, rng: random.Random) -> list[Case]:
    """Return cases that leave the sheet's data as they are, whatever the student can know of them."""
    return [Case(expression) for expression in dict.fromkeys(_expressions(excerpt, material, rng))][:2]


def _expressions(excerpt: Excerpt, material: Material, rng: random.Random) -> list[str]:
    if not excerpt.definition:
        return [excerpt.name] * MOST_CASES

    def discomfort(args: Arguments) -> float:
        return 2 * is_edge(args) + (size_of(args) not in COMFORTABLE) + 2 * awkward_share(args) + rng.random()

    inputs = sorted(material.inputs.get(excerpt.asked_name, ()), key=discomfort)
    return [_call(excerpt, args) for args in inputs[:MOST_CASES]]


def _call(excerpt: Excerpt, args: Arguments) -> str:
    """Return the call, with the student's names for the parameters where that is the same call."""
    texts = [as_code(arg) for arg in args]
    node = excerpt.definition and excerpt.definition.node
    if isinstance(node, ast.FunctionDef) and not (node.args.posonlyargs or node.decorator_list):
        names = [parameter.arg for parameter in node.args.args]
        if len(names) >= len(texts) > 1:
            texts = [f"{name}={text}" for name, text in zip(names, texts, strict=False)]
    return f"{excerpt.name}({', '.join(texts)})"


def _is_small(values: Arguments) -> bool:
    return all(getattr(value, "size", 0) < 100 for value in values) and is_easy_input(values)


def depends_on_the_outside(nodes: Iterable[ast.AST], own_functions: Collection[str] = ()) -> bool:
    """Return whether the code seems to read a file or the clock, which the student cannot see on the page."""
    called = set(map(called_name, nodes)) - {*own_functions}
    return any(name.startswith(READS_DATA) or name in READS_THE_MACHINE for name in called)
