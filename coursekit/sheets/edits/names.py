"""Edits that put one of the code's own variables where another name or a number stands."""

import ast
from collections.abc import Iterator

from coursekit.sheets.edits.expressions import IDEA, SLIP
from coursekit.sheets.edits.source import Edit, Source, variables_in

MODULES = {"np", "math"}


def name_edits(source: Source) -> Iterator[Edit]:
    variables = variables_in(source.tree)
    parameters = [node.arg for node in source.nodes if isinstance(node, ast.arg)]
    indexes = _constant_indexes(source)
    outsiders: dict[str, list[ast.Name]] = {}
    for node in source.nodes:
        if isinstance(node, ast.Constant) and type(node.value) in (int, float):
            for name in parameters:
                yield source.replacing(node, name, IDEA, habit=f"{node.value!r} {name}")
            if isinstance(node.value, int) and node.value > 1:  # it may be a size in the task's example
                locals_ = [name for name in variables if name not in parameters]
                for size in (*(f"len({name})" for name in parameters), *locals_, "-1"):
                    yield source.replacing(node, size, IDEA, habit=f"{node.value} {size}")
        elif isinstance(node, ast.Name) and node.id in variables:
            for other in variables:
                if other != node.id:
                    yield source.replacing(node, other, IDEA)
            for index in indexes if isinstance(node.ctx, ast.Load) else ():
                yield source.replacing(node, f"{node.id}[{index}]", IDEA)
        elif isinstance(node, ast.Name) and node.id not in MODULES and not _is_called(source, node):
            outsiders.setdefault(node.id, []).append(node)
    # A name from outside, such as `list` or the example's data, may stand throughout for a variable.
    for uses in outsiders.values():
        for other in variables:
            yield Edit(tuple((*source.span(use), other) for use in uses), SLIP)


def _constant_indexes(source: Source) -> list[str]:
    """Return `1` for code that holds `person[1]`: the same index may be missing elsewhere."""
    subscripts = (node for node in source.nodes if isinstance(node, ast.Subscript))
    return sorted({source.of(node.slice) for node in subscripts if isinstance(node.slice, ast.Constant)})


def _is_called(source: Source, node: ast.Name) -> bool:
    return getattr(source.parents[node], "func", None) is node
