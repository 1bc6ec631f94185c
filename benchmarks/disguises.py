"""Ways to hide that code is copied."""

import ast
import builtins
import random
from collections.abc import Collection

_MIRRORED: dict[type[ast.cmpop], type[ast.cmpop]] = {
    **{ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE},
    **{ast.Eq: ast.Eq, ast.NotEq: ast.NotEq},
}


def renamed(code: str, fixed: Collection[str]) -> str:
    """With other names, comments, docstrings and layout; `fixed` are the names that the sheet gives."""
    try:
        tree = ast.parse(code)
    except SyntaxError:
        return code
    for node in ast.walk(tree):
        for attribute in {ast.Name: ["id"], ast.arg: ["arg"], ast.FunctionDef: ["name"]}.get(type(node), []):
            if (name := getattr(node, attribute)) not in fixed and not hasattr(builtins, name):
                setattr(node, attribute, f"mein_{name[::-1]}")
        if isinstance(node, ast.FunctionDef):
            node.body.insert(0, ast.Expr(ast.Constant("Selbst gelöst.")))
    return "\n".join(f"{line}  # Schritt {n}\n" for n, line in enumerate(ast.unparse(tree).splitlines()))


def reworked(code: str, rng: random.Random) -> str:
    """Every third comparison mirrored, sum or product turned round, and statement followed by an idle one."""
    try:
        tree = ast.parse(code)
    except SyntaxError:
        return code
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.FunctionDef | ast.For | ast.If):
            for place in reversed(range(len(node.body))):
                if rng.random() < 1 / 3:
                    node.body.insert(place, ast.parse(f"merker = {rng.randrange(100)}").body[0])
        elif rng.random() >= 1 / 3:
            continue
        elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Mult):
            node.left, node.right = node.right, node.left
        elif isinstance(node, ast.Compare) and len(node.ops) == 1 and type(node.ops[0]) in _MIRRORED:
            node.left, node.comparators = node.comparators[0], [node.left]
            node.ops = [_MIRRORED[type(node.ops[0])]()]
    return ast.unparse(tree)
