"""Every way to change a function at one place, as a slip or one wrong idea would."""

import ast
import builtins
import copy
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from types import CodeType
from typing import Any

from coursekit.sheets.code.statements import Statement, compile_statement

BOUNDARIES: dict[type, type] = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}
OPERATORS: dict[type, tuple[type, ...]] = {
    ast.Add: (ast.Sub, ast.Mult),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Div, ast.Add, ast.Pow),
    ast.Div: (ast.Mult, ast.FloorDiv),
    ast.FloorDiv: (ast.Div,),
    ast.Pow: (ast.Mult,),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
    ast.Eq: (ast.NotEq, ast.GtE, ast.LtE),
    ast.NotEq: (ast.Eq,),
    ast.Lt: (ast.Gt, ast.GtE),
    ast.LtE: (ast.Gt, ast.GtE),
    ast.Gt: (ast.Lt, ast.LtE),
    ast.GtE: (ast.Lt, ast.LtE, ast.Eq),
    ast.Is: (ast.Eq,),
}
CONFUSED = (
    {"min", "max"},
    {"argmin", "argmax"},
    {"any", "all"},
    {"sum", "mean"},
    {"sum", "len"},
    {"append", "extend"},
)
ROUNDING = {"int": "round", "floor": "round", "ceil": "round"}

Replacement = tuple[Any, bool]  # what takes a node's place, and whether that mends a mere slip


@dataclass(frozen=True)
class Mutant:
    code: CodeType
    line: int
    is_slip: bool


@dataclass(frozen=True)
class Change:
    parent: ast.AST
    field: str
    index: int | None
    old: Any
    new: Any  # a node, or several statements
    is_slip: bool

    @contextmanager
    def made(self) -> Iterator[None]:
        news = self.new if isinstance(self.new, list) else [self.new]
        news = [ast.fix_missing_locations(ast.copy_location(copy.copy(node), self.old)) for node in news]
        siblings, at = getattr(self.parent, self.field), self.index
        setattr(
            self.parent, self.field, news[0] if at is None else [*siblings[:at], *news, *siblings[at + 1 :]]
        )
        try:
            yield
        finally:
            setattr(self.parent, self.field, siblings)


def mutants(definition: Statement) -> Iterator[Mutant]:
    """Slips first, then operators and the like, then one variable for another."""
    if not isinstance(definition.node, ast.FunctionDef) or definition.code is None:
        return
    tree = copy.deepcopy(definition.node)
    changes = changes_in(tree)
    for group in (*_repeated(changes), *([change] for change in changes)):
        with ExitStack() as undo, suppress(SyntaxError, ValueError, TypeError):  # a `break` has left its loop
            for change in group:
                undo.enter_context(change.made())
            yield Mutant(
                compile_statement(tree, definition.code.co_filename), group[0].old.lineno, group[0].is_slip
            )
    yield from _parameters_for_globals(tree, definition)


def changes_in(tree: ast.AST) -> list[Change]:
    variables = [node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)]
    variables += [n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    variables = list(dict.fromkeys(variables))
    changes = [
        Change(parent, field, index, node, new, is_slip)
        for parent, field, index, node in places(tree)
        for new, is_slip in _changes(node, parent, variables)
    ]
    return sorted(changes, key=lambda change: (not change.is_slip, isinstance(change.old, ast.Name)))


def _repeated(changes: list[Change]) -> list[list[Change]]:
    """A slip that is a habit stands in several places, and is still one mistake."""
    groups: dict[object, list[Change]] = defaultdict(list)
    for change in (
        change
        for change in changes
        if change.is_slip and not isinstance(change.new, list | ast.BinOp | ast.Return)
    ):
        operators = [type(op) for op in getattr(change.new, "ops", ())]
        groups[
            type(change.old), type(change.new), _name(getattr(change.old, "func", change.old)), *operators
        ].append(change)
    return [group for group in groups.values() if len(group) > 1]


def _parameters_for_globals(tree: ast.FunctionDef, definition: Statement) -> Iterator[Mutant]:
    """It may read the example's variable throughout, where it should read its parameter."""
    assert definition.code
    for outer in sorted(definition.reads - definition.binds - {"np", *dir(builtins)}):
        uses = [node for node in ast.walk(tree) if isinstance(node, ast.Name) and node.id == outer]
        for parameter in tree.args.args if uses else ():
            for node in uses:
                node.id = parameter.arg
            yield Mutant(compile_statement(tree, definition.code.co_filename), uses[0].lineno, False)
        for node in uses:
            node.id = outer


def places(parent: ast.AST) -> Iterator[tuple[ast.AST, str, int | None, Any]]:
    for field, value in ast.iter_fields(parent):
        for index, node in enumerate(value) if isinstance(value, list) else [(None, value)]:
            if isinstance(node, ast.expr | ast.stmt):
                yield parent, field, index, node
            if isinstance(node, ast.AST) and not (_is_print(node) or isinstance(node, ast.JoinedStr)):
                yield from places(node)


def _changes(node: Any, parent: ast.AST, variables: list[str]) -> Iterator[Replacement]:
    if isinstance(node, ast.stmt):
        yield from _of_statement(node, parent)
    elif isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
        yield from _of_expression(node)
        is_bound = isinstance(parent, ast.Slice) or (
            isinstance(parent, ast.Call)
            and _name(parent.func) in ("range", "arange")
            and node is not parent.func
        )
        if (is_bound or isinstance(parent, ast.Return)) and not isinstance(node, ast.Constant | ast.Tuple):
            yield from ((ast.BinOp(node, op(), ast.Constant(1)), True) for op in (ast.Add, ast.Sub))
        if isinstance(node, ast.Name) and node.id in variables:
            yield from ((ast.Name(other, ast.Load()), False) for other in variables if other != node.id)
        if isinstance(node, ast.Constant) and isinstance(node.value, int | float):
            yield from ((ast.Name(other, ast.Load()), False) for other in variables[:7])
        if isinstance(node, ast.Attribute) and not (isinstance(parent, ast.Call) and parent.func is node):
            yield ast.Call(node, [], []), True


def _of_statement(node: Any, parent: ast.AST) -> Iterator[Replacement]:
    is_last = isinstance(parent, ast.FunctionDef) and parent.body[-1] is node
    match node:
        case ast.Expr(value=ast.Call(args=[*_, last] as shown)) if _is_print(node):
            values = [value for value in shown if not isinstance(value, ast.Constant | ast.JoinedStr)]
            yield ast.Return(ast.Tuple(values, ast.Load()) if len(values) > 1 else last), True
        case ast.Expr(value=value) if is_last:
            yield ast.Return(value), True
        case ast.Assign(targets=[ast.Name() | ast.Subscript() as target], value=value):
            yield from [(ast.Return(value), True)] if is_last else []
            yield ast.AugAssign(target, ast.Add(), value), isinstance(value, ast.UnaryOp)
            if isinstance(value, ast.Call) and isinstance(value.func, ast.Attribute):
                yield ast.Expr(value), True  # `x = x.sort()`
        case ast.AugAssign(target=target, op=op, value=value):
            yield ast.Assign([target], value), False
            yield from (
                (ast.AugAssign(target, other(), value), False) for other in OPERATORS.get(type(op), ())
            )
        case ast.Break():
            yield ast.Continue(), False
        case ast.Continue():
            yield ast.Break(), False
    if (
        isinstance(node, ast.For | ast.While | ast.If) and len(node.body) > 1
    ):  # indented one line too far, or short
        yield (
            [_with(node, body=node.body[:-1]), copy.copy(node.body[-1])],
            isinstance(node.body[-1], ast.Return),
        )
    if isinstance(node, ast.If | ast.Assign | ast.AugAssign | ast.Expr | ast.Break) and not _is_print(node):
        yield ast.Pass(), False


def _of_expression(node: Any) -> Iterator[Replacement]:
    match node:
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value), False
        case ast.Constant(value=int(value) | float(value)):
            yield from ((ast.Constant(value + step), False) for step in (1, -1))
            yield from [(ast.Constant(-1), False)] if value > 1 else []  # `reshape(4)`
        case ast.Compare(left=left, ops=[first, second], comparators=[middle, right]):
            inner = [middle.left, middle.right] if isinstance(middle, ast.BinOp) else [middle, middle]
            halves = ast.Compare(left, [first], [inner[0]]), ast.Compare(inner[1], [second], [right])
            yield ast.BinOp(halves[0], getattr(middle, "op", ast.BitAnd()), halves[1]), True
        case ast.BoolOp(op=op, values=values):
            yield from ((ast.BoolOp(other(), values), False) for other in OPERATORS[type(op)])
            yield from ((value, False) for value in values)
            if len(values) == 2:
                yield (
                    ast.BinOp(values[0], ast.BitAnd() if isinstance(op, ast.And) else ast.BitOr(), values[1]),
                    True,
                )
        case ast.BinOp(left=left, op=op, right=right):
            for other in OPERATORS.get(type(op), ()):
                yield ast.BinOp(left, other(), right), isinstance(op, ast.FloorDiv)
            yield from [(ast.BinOp(right, op, left), False)] if isinstance(op, ast.Sub | ast.Div) else []
            yield left, isinstance(op, ast.Add | ast.Sub) and isinstance(right, ast.Constant)
            yield right, False
            if isinstance(right, ast.BinOp):  # brackets are missing
                yield ast.BinOp(ast.BinOp(left, op, right.left), right.op, right.right), True
            if isinstance(left, ast.BinOp):
                yield ast.BinOp(left.left, left.op, ast.BinOp(left.right, op, right)), True
        case ast.UnaryOp(operand=operand):
            yield operand, False
        case ast.Call(func=func, args=args):
            name = _name(func)
            others = [other for pair in CONFUSED if name in pair for other in pair - {name}]
            for meant in [*others, *filter(None, [ROUNDING.get(name)])]:
                renamed = (
                    _with(func, attr=meant)
                    if isinstance(func, ast.Attribute)
                    else ast.Name(meant, ast.Load())
                )
                yield _with(node, func=renamed), name in ROUNDING
            if args:
                yield args[0], name in ("round", "int")
            elif isinstance(func, ast.Attribute):
                yield func, True  # `x.size()`
            yield from [(_with(node, args=args[::-1]), False)] if len(args) == 2 else []
        case ast.Tuple(elts=[first, second]):
            yield ast.Tuple([second, first], ast.Load()), False
    for at, comparison in enumerate(node.ops if isinstance(node, ast.Compare) else ()):
        boundary = BOUNDARIES.get(type(comparison))
        for other in filter(None, (boundary, *OPERATORS.get(type(comparison), ()))):
            yield _with(node, ops=[*node.ops[:at], other(), *node.ops[at + 1 :]]), other is boundary


def _with(node: Any, **fields: Any) -> Any:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _name(function: ast.expr) -> str:
    return getattr(function, "attr", getattr(function, "id", ""))


def _is_print(node: ast.AST) -> bool:
    return (
        isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) and _name(node.value.func) == "print"
    )
