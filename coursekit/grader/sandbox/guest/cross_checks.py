"""Lets a statement that only compares with scikit-learn or evalkit fail without harm, even in a loop."""

import ast

from coursekit.grader.sandbox.guest.absent import FORGIVE


class Forgiving(ast.NodeTransformer):
    """Wraps each such statement in a `try` that swallows the absent library's error."""

    def visit_Assert(self, node: ast.stmt) -> ast.stmt:
        forget = ast.Expr(ast.Call(ast.Name(FORGIVE, ast.Load()), [], []))
        handler = ast.ExceptHandler(ast.Name("ImportError", ast.Load()), None, [forget])
        return ast.copy_location(ast.Try([node], [handler], [], []), node)

    def visit_Expr(self, node: ast.Expr) -> ast.stmt:
        return self.visit_Assert(node) if _only_checks(node) else node

    def visit_If(self, node: ast.If) -> ast.AST:
        return self.visit_Assert(node) if _only_checks(node) else self.generic_visit(node)


def _only_checks(node: ast.stmt) -> bool:
    """Return whether the statement can do no more than report or complain."""
    if isinstance(node, ast.If):
        return all(map(_only_checks, (*node.body, *node.orelse)))
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        called = ast.unparse(node.value.func)
        return called in ("print", "display") or "assert" in called or "warn" in called
    return isinstance(node, ast.Assert | ast.Raise | ast.Pass)
