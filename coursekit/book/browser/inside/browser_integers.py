"""Lets products in the student's cells reach 64 bits, as they do in the grader.

In WebAssembly, NumPy's default integer has 32 bits, so the product of four counts overflows at a few
hundred rows. NumPy has no setting for this.
"""

import ast
import builtins
import functools
import math
import operator
import sys
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

OPERATORS = {ast.Mult: "mul", ast.Pow: "pow", ast.MatMult: "matmul"}
SMALL = 2**16  # a larger result stays wide, so that a sum of such results fits too
PLAIN = frozenset({int, float, bool})
NUMPYS = (np.ndarray, np.generic)


def install(shell: Any) -> None:
    """Widen `*`, `**` and `@` in the shell's cells, and the functions that multiply."""
    for name in OPERATORS.values():
        vars(builtins)[f"_wide_{name}"] = widening(getattr(operator, name))
        vars(builtins)[f"_wide_i{name}"] = widening(getattr(operator, f"i{name}"), in_place=True)
    shell.ast_transformers.append(WideProducts())
    vars(np)["prod"] = _taking_lists(np.prod)
    vars(np)["cumprod"] = _taking_lists(np.cumprod)
    methods = vars(sys.modules["numpy._core._methods"])
    methods["umr_prod"] = widening(methods["umr_prod"])  # behind `array.prod()`
    vars(math)["prod"] = _product


class WideProducts(ast.NodeTransformer):
    """Rewrites `a * b` as `_wide_mul(a, b)`, and `a *= b` as `a = _wide_imul(a, b)`."""

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if name := OPERATORS.get(type(node.op)):
            return ast.copy_location(_call(f"_wide_{name}", node.left, node.right), node)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        self.generic_visit(node)
        name = OPERATORS.get(type(node.op))
        if not name or not isinstance(node.target, ast.Name):  # `a[next(i)]` must not run twice
            return node
        value = _call(f"_wide_i{name}", ast.Name(node.target.id, ast.Load()), node.value)
        return ast.copy_location(ast.Assign([node.target], value), node)


def widening(operation: Callable[..., Any], *, in_place: bool = False) -> Callable[..., Any]:
    """Return the operation, computed in 64 bits where NumPy would take 32. A small result keeps its type."""

    def widened(*operands: Any, **options: Any) -> Any:
        try:
            if PLAIN.issuperset(map(type, operands)) or not _may_widen(operands, in_place):
                return operation(*operands, **options)
            result = operation(*map(_wide, operands), **options)
        except Exception as error:
            # The traceback should end in the student's line, not here.
            error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
            raise
        was_wide = any(_has_type(operand, np.int64) for operand in operands)
        if _has_type(result, np.int64) and not was_wide and (abs(result) < SMALL).all():
            return result.astype(np.int32)
        return result

    return widened


def _call(name: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(name, ast.Load()), list(arguments), [])


def _has_type(value: Any, kind: type) -> bool:
    return isinstance(value, NUMPYS) and value.dtype == kind


def _is_narrow(value: Any) -> bool:
    return _has_type(value, np.int32)


def _wide(value: Any) -> Any:
    return value.astype(np.int64) if _is_narrow(value) else value


def _may_widen(operands: tuple[Any, ...], in_place: bool) -> bool:
    if in_place and isinstance(operands[0], np.ndarray):  # other names may refer to it, and not to a copy
        return False
    return any(map(_is_narrow, operands))


def _taking_lists(function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def widened(a: Any, *arguments: Any, **options: Any) -> Any:
        return widening(function)(np.asanyarray(a), *arguments, **options)

    return widened


def _product(factors: Iterable[Any], /, *, start: Any = 1) -> Any:
    """Return the product of `start` and all factors."""
    return functools.reduce(widening(operator.mul), factors, start)
