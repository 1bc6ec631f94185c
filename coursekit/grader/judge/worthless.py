"""Recognises a function that is no attempt: it is constant, hard-coded or hands back its input."""

import ast
import math
from collections.abc import Collection, Sequence
from contextlib import suppress

from coursekit.sheets.code.statements import Statement, split_cell
from coursekit.sheets.edits.source import is_docstring
from coursekit.sheets.model.catalogue import Catalogue
from evalkit.selfcheck.observe import Behaviour, alike, canonical

LOOPS = (ast.For, ast.While, ast.comprehension)
WORK = (*LOOPS, ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Expr)
FEWEST_INPUTS = 3


def idle_behaviour(catalogue: Catalogue, seen: Sequence[Behaviour]) -> str:
    """Return the name of the mistake if the results do not follow from the input, or only repeat it."""
    numbers = _unannounced(catalogue, seen)
    if len(numbers) < FEWEST_INPUTS or not catalogue.failing(seen):
        return ""
    if all(seen[n].kind == "nothing" for n in numbers):
        return "no-return"
    if not all(seen[n].results and seen[n].results[0] is not None for n in numbers):
        return ""
    results = [canonical(seen[n].results[0]) for n in numbers]
    if all(alike(result, results[0]) for result in results):
        return "constant"
    arguments = (map(canonical, catalogue.inputs[n]) for n in numbers)
    if all(any(alike(result, arg) for arg in args) for result, args in zip(results, arguments, strict=True)):
        return "returns-input"
    return ""


def computes_nothing(definitions: Sequence[Statement]) -> bool:
    """Return whether the code at most chooses between literals and its own arguments."""
    for node in _nodes(definitions):
        if isinstance(node, WORK) and not is_docstring(node):
            return False
        is_computed = isinstance(node, ast.Return) and not isinstance(node.value, ast.Name)
        if is_computed and any(isinstance(part, ast.Name) and part.id != "np" for part in ast.walk(node)):
            return False
    return all(statement.node for statement in definitions)


def is_an_attempt(idle: str, definitions: Sequence[Statement], catalogue: Catalogue) -> bool:
    """Return whether a single wrong line may be what makes the function idle.

    That can be so in a loop, and wherever the arguments go into a result that is always the same.
    """
    has_loop = any(isinstance(node, LOOPS) for node in _nodes(definitions))
    return has_loop or (idle == "constant" and not ignores_most_arguments(definitions, catalogue))


def answers_only_the_visible_test(catalogue: Catalogue, seen: Sequence[Behaviour]) -> bool:
    """Return whether an idle function makes an exception for an input of the visible test."""
    usual = next(seen[number] for number in _unannounced(catalogue, seen))
    exceptions = (n for n in catalogue.visible if n not in catalogue.edges and not seen[n].like(usual))
    return any(seen[number].like(catalogue.right[number]) for number in exceptions)


def ignores_most_arguments(definitions: Sequence[Statement], catalogue: Catalogue) -> bool:
    """Return whether the function uses under half of its arguments for more than their size."""
    unused = _unused_arguments(definitions, catalogue.name, size_is_a_use=False)
    return len(unused) > len(catalogue.parameters) / 2


def ignores_more_than(
    mistakes: Collection[str], definitions: Sequence[Statement], catalogue: Catalogue
) -> bool:
    """Return whether the function ignores an argument that all forms of those known mistakes use."""
    unexplained = _unused_arguments(definitions, catalogue.name)
    for form in catalogue.forms:
        if unexplained and form.name in mistakes:
            unexplained -= _unused_arguments(split_cell(form.code), catalogue.name)
    return bool(unexplained)


def _unused_arguments(code: Sequence[Statement], function: str, size_is_a_use: bool = True) -> set[int]:
    """Return the positions of the parameters that the function does not read, or only for a dead variable."""
    for statement in code:
        if isinstance(statement.node, ast.FunctionDef) and statement.node.name == function:
            nodes = list(ast.walk(statement.node))
            reads = {node for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
            names_read = {name.id for name in reads}
            for node in nodes:
                match node:
                    case ast.Assign([ast.Name(variable)], value) if variable not in names_read:
                        reads.difference_update(ast.walk(value))
                    case ast.Call(ast.Name("len"), [value]) | ast.Attribute(value, "shape" | "size"):
                        reads.difference_update([] if size_is_a_use else [value])
            used = {name.id for name in reads}
            return {at for at, parameter in enumerate(statement.node.args.args) if parameter.arg not in used}
    return set()


def holds_a_visible_result(definitions: Sequence[Statement], catalogue: Catalogue) -> bool:
    """Return whether the code holds an unusual number that a visible test expects."""
    constants = set()
    for node in _nodes(definitions):
        match node:
            case ast.Constant(value=float(number)):
                constants.add(number)
            case ast.BinOp(ast.Constant(value=int(above)), ast.Div(), ast.Constant(value=int(below))):
                with suppress(ArithmeticError):
                    constants.add(above / below)
    unusual = (number for number in catalogue.visible_numbers if round(number * 200, 6) % 1)
    return any(math.isclose(number, constant, rel_tol=2e-4) for number in unusual for constant in constants)


def _unannounced(catalogue: Catalogue, seen: Sequence[Behaviour]) -> list[int]:
    """Return the numbers of the inputs that a hard-coded answer cannot know."""
    return [n for n in range(len(seen)) if n not in catalogue.edges and n not in catalogue.visible]


def _nodes(definitions: Sequence[Statement]) -> list[ast.AST]:
    return [node for statement in definitions if statement.node for node in ast.walk(statement.node)]
