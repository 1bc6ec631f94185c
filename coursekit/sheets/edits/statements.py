"""Edits to one statement: its `return`, its indentation, its kind of assignment, or leaving it out."""

import ast
from collections.abc import Iterator

from coursekit.sheets.edits.expressions import IDEA, SLIP, other_operators
from coursekit.sheets.edits.source import Edit, Source, called_name, is_docstring, is_print, variables_in

IN_PLACE = {"sort", "reverse", "append", "extend", "insert", "remove", "shuffle"}  # these return None
BLOCKS = (ast.For, ast.While, ast.If)


def statement_edits(source: Source, node: ast.stmt) -> Iterator[Edit]:
    match node:
        case ast.FunctionDef():
            yield from _missing_return(source, node)
        case ast.Return():
            yield from _of_return(source, node)
        case ast.Expr():
            yield from _of_lone_expression(source, node)
        case ast.Assign(targets=[target], value=value):
            is_turned = isinstance(value, ast.UnaryOp) and isinstance(value.op, ast.UAdd)  # `n =+ 1`
            added = f"{source.of(target)} += {source.of(value).removeprefix('+').strip()}"
            yield source.replacing(node, added, is_turned, habit="=+" if is_turned else "")
            if called_name(value) in IN_PLACE:
                yield source.replacing(node, source.of(value), SLIP, habit="in place")
            match value:
                case ast.Call(func=ast.Attribute(value=items, attr="sort"), args=[], keywords=options):
                    arguments = ", ".join([source.of(items), *map(ast.unparse, options)])
                    yield source.replacing(value, f"sorted({arguments})", SLIP)
        case ast.AugAssign(target=target, value=value):
            yield from other_operators(source, target, node.op, value)
            yield source.replacing(node, f"{source.of(target)} = {source.of(value)}", IDEA)
            yield source.replacing(value, f"[{source.of(value)}]", SLIP, habit="+= []")
        case ast.For(iter=items) if called_name(items) != "range":
            yield source.replacing(items, f"range({source.of(items)})", SLIP, habit="range")
            yield source.replacing(items, f"range(len({source.of(items)}))", SLIP)
            yield source.replacing(items, f"enumerate({source.of(items)})", SLIP)
        case ast.Break():
            yield source.replacing(node, "continue", IDEA)
        case ast.Continue():
            yield source.replacing(node, "break", IDEA)
    if isinstance(node, BLOCKS):
        yield from _of_indentation(source, node)
    if isinstance(node, ast.If | ast.Assign | ast.AugAssign | ast.Expr | ast.Break) and not is_print(node):
        yield leaving_out(source, node, IDEA, removes_code=True)


def leaving_out(source: Source, node: ast.stmt, is_slip: bool, removes_code: bool = False) -> Edit:
    """Return the edit that deletes the statement's lines, or puts `pass` where a block would be empty."""
    start, end = source.line_span(node.lineno, node.end_lineno or node.lineno)
    has_own_lines = source.text[start:end].strip().startswith(source.of(node))
    if has_own_lines and len(_block_of(source, node)) > 1:
        return Edit(((max(start - 1, 0), end, ""),), is_slip, removes_code=removes_code)
    return source.replacing(node, "pass", is_slip, removes_code=removes_code)


def _block_of(source: Source, node: ast.stmt) -> list[ast.stmt]:
    """Return the statements that stand beside the node at its depth, with itself."""
    parent = source.parents[node]
    blocks = (getattr(parent, name, []) for name in ("body", "orelse", "finalbody"))
    return next(block for block in blocks if node in block)


def _results_of(function: ast.AST) -> list[str]:
    """Return what the function may have been meant to return."""
    parameters = [node.arg for node in ast.walk(function) if isinstance(node, ast.arg)]
    return [*variables_in(function), *(f"len({name})" for name in parameters)]


def _missing_return(source: Source, function: ast.FunctionDef) -> Iterator[Edit]:
    body = [node for node in function.body if not (is_docstring(node) or isinstance(node, ast.Pass))]
    if body and not isinstance(body[-1], ast.Return):
        _, end = source.line_span(body[-1].lineno, body[-1].end_lineno or body[-1].lineno)
        for result in _results_of(function):
            yield Edit(((end, end, f"\n{source.indent_of(body[0])}return {result}"),), SLIP)


def _of_return(source: Source, node: ast.Return) -> Iterator[Edit]:
    value = node.value
    if value is None or (isinstance(value, ast.Constant) and value.value is None):
        for result in _results_of(source.tree):
            yield source.replacing(node, f"return {result}", SLIP)
    elif called_name(value) in IN_PLACE and isinstance(method := getattr(value, "func", None), ast.Attribute):
        two_lines = f"{source.of(value)}\n{source.indent_of(node)}return {source.of(method.value)}"
        yield source.replacing(node, two_lines, SLIP)
    elif not isinstance(value, ast.Constant | ast.Tuple):
        yield source.replacing(value, f"list({source.of(value)})", SLIP, habit="list")
        yield source.replacing(value, f"{source.operand(value)}[::-1]", SLIP)


def _of_lone_expression(source: Source, node: ast.Expr) -> Iterator[Edit]:
    """Its value is printed or thrown away, where it may have been meant to be returned or assigned."""
    value = node.value
    if isinstance(value, ast.Call) and is_print(node):
        shown = [item for item in value.args if not isinstance(item, ast.Constant | ast.JoinedStr)]
        if results := shown or value.args[-1:]:
            yield source.replacing(node, f"return {', '.join(map(source.of, results))}", SLIP, habit="print")
    elif isinstance(value, ast.Compare) and isinstance(value.ops[0], ast.Eq):
        yield source.replacing_between(value.left, value.comparators[0], "==", "=", SLIP)
    elif called_name(value) not in IN_PLACE:
        yield source.replacing(node, f"return {source.of(value)}", SLIP, habit="return")
        names = [name.id for name in ast.walk(value) if isinstance(name, ast.Name)]
        for name in variables_in(source.tree):
            if name in names:
                yield source.replacing(node, f"{name} = {source.of(value)}", SLIP)


def _of_indentation(source: Source, node: ast.For | ast.While | ast.If) -> Iterator[Edit]:
    """Move a block's last statements out of it, or the next statement into it."""
    inner = node.orelse or node.body
    for first in inner[1:][-2:]:
        yield _shifted(source, first, inner[-1], source.indent_of(node))
    block = _block_of(source, node)
    for following in block[block.index(node) + 1 :][:1]:
        yield _shifted(source, following, following, source.indent_of(inner[0]))
    last = node.body[-1]
    if not isinstance(node, ast.If) and isinstance(last, ast.If) and last.orelse:
        # `else: return ...` in a loop gives up at the first item; it was meant for after the loop.
        otherwise = last.orelse[0]
        if isinstance(otherwise, ast.Return):
            start, end = source.span(last.body[-1])[1], source.span(otherwise)[0]
            yield Edit(((start, end, f"\n{source.indent_of(node)}"),), SLIP)


def _shifted(source: Source, first: ast.stmt, last: ast.stmt, indent: str) -> Edit:
    start, end = source.line_span(first.lineno, last.end_lineno or last.lineno)
    lines = [
        indent + line.removeprefix(source.indent_of(first)) for line in source.text[start:end].split("\n")
    ]
    return Edit(((start, end, "\n".join(lines)),), SLIP)
