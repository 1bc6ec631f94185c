"""Lets a statement that only compares with scikit-learn or evalkit fail without harm, even in a loop."""

import ast
import copy
from dataclasses import replace

from coursekit.sheets.code.libraries import FORGIVE
from coursekit.sheets.code.statements import Statement, compile_statement


def with_harmless_checks(statement: Statement) -> Statement:
    if statement.code is None or statement.node is None or statement.kind in ("import", "expression"):
        return statement
    node = ast.fix_missing_locations(Forgiving().visit(copy.deepcopy(statement.node)))
    return replace(statement, code=compile_statement(node, statement.code.co_filename))


class Forgiving(ast.NodeTransformer):
    def visit_Assert(self, node: ast.stmt) -> ast.stmt:
        handler = ast.ExceptHandler(ast.Name("ImportError", ast.Load()), None, ast.parse(f"{FORGIVE}()").body)
        return ast.copy_location(ast.Try([node], [handler], [], []), node)

    def visit_Expr(self, node: ast.Expr) -> ast.stmt:
        return self.visit_Assert(node) if _only_checks(node) else node

    def visit_If(self, node: ast.If) -> ast.AST:
        return self.visit_Assert(node) if _only_checks(node) else self.generic_visit(node)


def _only_checks(node: ast.stmt) -> bool:
    """Whether it can do no more than report or complain."""
    if isinstance(node, ast.If):
        return all(map(_only_checks, (*node.body, *node.orelse)))
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        called = ast.unparse(node.value.func)
        return called in ("print", "display") or "assert" in called or "warn" in called
    return isinstance(node, ast.Assert | ast.Raise | ast.Pass)
