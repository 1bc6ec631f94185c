"""Edits to one expression: another operator, boundary, constant, bracket or function."""

import ast
from collections.abc import Iterator

from coursekit.sheets.edits.source import Edit, Source, called_name

SLIP, IDEA = True, False
# For each operator: its text, those that a slip confuses it with, and those that a wrong idea does.
OPERATORS: dict[type, tuple[str, tuple[str, ...], tuple[str, ...]]] = {
    ast.Lt: ("<", ("<=", ">"), (">=",)),
    ast.LtE: ("<=", ("<", ">="), (">",)),
    ast.Gt: (">", (">=", "<"), ("<=",)),
    ast.GtE: (">=", (">", "<="), ("<", "==")),
    ast.Eq: ("==", (), ("!=", ">=", "<=")),
    ast.NotEq: ("!=", (), ("==",)),
    ast.Is: ("is", ("==",), ()),
    ast.In: ("in", (), ("not in",)),
    ast.NotIn: ("not in", (), ("in",)),
    ast.Add: ("+", (), ("-", "*")),
    ast.Sub: ("-", (), ("+",)),
    ast.Mult: ("*", (), ("/", "+", "**")),
    ast.Div: ("/", ("//",), ("*",)),
    ast.FloorDiv: ("//", ("/",), ()),
    ast.Pow: ("**", (), ("*",)),
    ast.BitXor: ("^", ("**",), ()),
    ast.BitAnd: ("&", (), ("|",)),
    ast.BitOr: ("|", (), ("&",)),
    ast.And: ("and", (), ("or",)),
    ast.Or: ("or", (), ("and",)),
}
SLIPS_OF_NAME = {"append": "extend", "extend": "append", "int": "round", "floor": "round", "ceil": "round"}
SLIPS_OF_NAME |= {"pop": "remove", "remove": "pop", "tuple": "list"}
OPPOSITES = [("min", "max"), ("argmin", "argmax"), ("any", "all"), ("sum", "mean"), ("sum", "len")]
NEEDLESS_CALLS = {"round", "int", "str", "print", "len", "tuple"}


def expression_edits(source: Source, node: ast.expr) -> Iterator[Edit]:
    match node:
        case ast.Compare():
            yield from _of_comparison(source, node)
        case ast.BoolOp():
            yield from _of_condition(source, node)
        case ast.BinOp():
            yield from _of_arithmetic(source, node)
        case ast.UnaryOp(operand=operand):
            yield source.replacing(node, source.operand(operand), IDEA, removes_code=True)
        case ast.IfExp():
            for branch in (node.body, node.orelse):
                yield source.replacing(node, source.of(branch), IDEA, removes_code=True)
        case ast.Call():
            yield from _of_call(source, node)
        case ast.Constant(value=bool(value)):
            # An option such as `copy=False` may fail only in this version of a library.
            is_option = isinstance(source.parents[node], ast.keyword)
            yield source.replacing(node, str(not value), is_option, removes_code=is_option)
        case ast.Constant(value=int(value) | float(value)):
            is_slip = _is_bound(source, node)
            for other in (value + 1, value - 1):
                yield source.replacing(node, str(other), is_slip, habit=f"{value} {other}")
        case ast.Subscript(value=container, slice=index):
            yield source.replacing(node, f"{source.of(container)}({source.of(index)})", SLIP, habit="[]")
            yield source.replacing(node, source.of(container), IDEA, removes_code=True)
        case ast.Attribute() if getattr(source.parents[node], "func", None) is not node:
            yield source.replacing(node, f"{source.of(node)}()", SLIP, habit=f"{node.attr}()")
        case ast.Tuple(elts=[first, second]):
            swapped = (*source.span(first), source.of(second)), (*source.span(second), source.of(first))
            yield Edit(swapped, IDEA)
        case ast.Tuple(elts=[]):
            yield source.replacing(node, "[]", SLIP, habit="()")
    if _may_be_off_by_one(source, node):
        yield from (source.replacing(node, f"{source.of(node)} {sign} 1", SLIP) for sign in "+-")


def other_operators(source: Source, left: ast.expr, operator: ast.AST, right: ast.expr) -> Iterator[Edit]:
    old, slips, ideas = OPERATORS.get(type(operator), ("", (), ()))
    for new in (*slips, *ideas):
        yield source.replacing_between(left, right, old, new, is_slip=new in slips)


def _of_comparison(source: Source, node: ast.Compare) -> Iterator[Edit]:
    operands = [node.left, *node.comparators]
    for left, operator, right in zip(operands, node.ops, node.comparators, strict=False):
        yield from other_operators(source, left, operator, right)
    if len(operands) == 3 and all(type(operator) in OPERATORS for operator in node.ops):
        # Arrays need `(a < x) & (x < b)` for `a < x < b`, and `(a == 1) & (b == 1)` for `a == 1 & b == 1`.
        left, middle, right = operands
        first, second = (OPERATORS[type(operator)][0] for operator in node.ops)
        inner, joint = (middle, middle), "&"
        if isinstance(middle, ast.BinOp) and isinstance(middle.op, ast.BitAnd | ast.BitOr):
            inner, joint = (middle.left, middle.right), OPERATORS[type(middle.op)][0]
        left_half = f"({source.of(left)} {first} {source.of(inner[0])})"
        right_half = f"({source.of(inner[1])} {second} {source.of(right)})"
        yield source.replacing(node, f"{left_half} {joint} {right_half}", SLIP, habit="chain")


def _of_condition(source: Source, node: ast.BoolOp) -> Iterator[Edit]:
    yield from other_operators(source, node.values[0], node.op, node.values[1])
    for value in node.values:
        yield source.replacing(node, source.of(value), IDEA, removes_code=True)
    joint = " & " if isinstance(node.op, ast.And) else " | "
    yield source.replacing(node, joint.join(map(source.operand, node.values)), SLIP, habit="and")


def _of_arithmetic(source: Source, node: ast.BinOp) -> Iterator[Edit]:
    left, right = node.left, node.right
    yield from other_operators(source, left, node.op, right)
    is_offset = isinstance(node.op, ast.Add | ast.Sub) and isinstance(right, ast.Constant)
    yield source.replacing(node, source.operand(left), is_offset, removes_code=not is_offset)
    yield source.replacing(node, source.operand(right), IDEA, removes_code=True)
    if isinstance(node.op, ast.Sub | ast.Div):
        symbol = OPERATORS[type(node.op)][0]
        yield source.replacing(node, f"{source.operand(right)} {symbol} {source.operand(left)}", IDEA)
    if isinstance(node.op, ast.Div | ast.FloorDiv | ast.Mod) and isinstance(right, ast.Name):
        yield from (source.replacing(right, f"({right.id} {sign} 1)", IDEA) for sign in "+-")
    if isinstance(node.op, ast.Add):  # an item where a list is needed
        for item in (left, right):
            if isinstance(item, ast.Name | ast.Subscript):
                yield source.replacing(item, f"[{source.of(item)}]", SLIP)
    start, end = source.span(node)
    if isinstance(right, ast.BinOp):  # `a + b / c` for `(a + b) / c`
        close = source.span(right.left)[1]
        yield Edit(((start, start, "("), (close, close, ")")), SLIP)
    if isinstance(left, ast.BinOp):  # `a / b + c` for `a / (b + c)`
        opening = source.span(left.right)[0]
        yield Edit(((opening, opening, "("), (end, end, ")")), SLIP)


def _of_call(source: Source, node: ast.Call) -> Iterator[Edit]:
    name, arguments = called_name(node), node.args
    name_end = source.span(node.func)[1]
    others = [(other, IDEA) for pair in OPPOSITES if name in pair for other in pair if other != name]
    if name in SLIPS_OF_NAME:
        others.append((SLIPS_OF_NAME[name], SLIP))
    for other, is_slip in others:
        yield Edit(((name_end - len(name), name_end, other),), is_slip, habit=f"{name} {other}")
    if arguments and name in NEEDLESS_CALLS:
        yield source.replacing(node, source.operand(arguments[0]), SLIP, habit=f"no {name}")
    elif arguments:
        yield source.replacing(node, source.operand(arguments[0]), IDEA, removes_code=True)
    if len(arguments) == 1 and isinstance(node.func, ast.Name):
        yield source.replacing(node, f"{name}[{source.of(arguments[0])}]", SLIP, habit=f"{name}[]")
    if len(arguments) == 2:
        first, second = arguments
        yield Edit(((*source.span(first), source.of(second)), (*source.span(second), source.of(first))), IDEA)
    if name == "range" and arguments and isinstance(arguments[-1], ast.Name):
        yield source.replacing(arguments[-1], f"len({source.of(arguments[-1])})", SLIP, habit="range(len)")
    if name in ("sort", "sorted") and all(keyword.arg != "reverse" for keyword in node.keywords):
        close = source.span(node)[1] - 1
        comma = ", " if arguments or node.keywords else ""
        yield Edit(((close, close, f"{comma}reverse=True"),), SLIP)


def _is_bound(source: Source, node: ast.expr) -> bool:
    """Return whether the node says where a slice or a range starts or ends."""
    parent = source.parents[node]
    is_range = called_name(parent) in ("range", "arange") and node is not getattr(parent, "func", None)
    return is_range or isinstance(parent, ast.Slice)


def _may_be_off_by_one(source: Source, node: ast.expr) -> bool:
    parent = source.parents[node]
    is_index = isinstance(parent, ast.Subscript) and node is parent.slice
    is_count = isinstance(node, ast.Name | ast.BinOp) or called_name(node) == "len"
    return is_count and (is_index or isinstance(parent, ast.Return) or _is_bound(source, node))
