"""An answer cell with one mistake in the part that students write."""

import ast
import copy
import difflib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from types import CodeType

from coursekit.sheets.cells import SheetCell
from coursekit.sheets.code.mutants import Change, changes_in, places
from coursekit.sheets.code.statements import NOT_PYTHON, file_name


@dataclass(frozen=True)
class Variant:
    tree: ast.Module
    change: Change
    file: str

    def compiled(self) -> CodeType | None:
        with self.change.made(), suppress(*NOT_PYTHON, TypeError):  # a `break` has left its loop
            return compile(self.tree, self.file, "exec")
        return None

    @property
    def line(self) -> int:
        return int(self.change.old.lineno)

    @property
    def text(self) -> str:
        before = ast.unparse(self.tree).split("\n")
        with self.change.made():
            after = ast.unparse(self.tree).split("\n")
        changed = [line for line in difflib.ndiff(before, after) if line[0] in "+-"]
        old, new = ([line[2:].strip() for line in changed if line[0] == sign] for sign in "-+")
        if isinstance(self.change.new, ast.Pass):
            return f"without `{' '.join(old)}`"
        if isinstance(self.change.new, list):
            return f"`{' '.join(old)}` indented one step less"
        return f"`{' '.join(new)}` for `{' '.join(old)}`"


def variants(cell: SheetCell) -> Iterator[Variant]:
    """The most ordinary first."""
    tree = ast.Module([copy.deepcopy(s.node) for s in cell.statements if s.node], [])
    secret = cell.secret_line_numbers
    for change in (*_omissions(tree), *changes_in(tree)):
        is_comment = isinstance(change.old, ast.Expr) and isinstance(change.old.value, ast.Constant)
        # Nobody writes a variable for a number by mistake, and there are very many ways to.
        is_odd = isinstance(change.old, ast.Constant) and isinstance(change.new, ast.Name)
        if change.old.lineno in secret and not is_comment and not is_odd:
            yield Variant(tree, change, file_name(cell.source))


def _omissions(tree: ast.Module) -> Iterator[Change]:
    """A forgotten special case or option. No repair looks for these, since it would have to add them."""
    for parent, field, index, node in places(tree):
        if isinstance(node, ast.IfExp):
            yield from (
                Change(parent, field, index, node, branch, True) for branch in (node.body, node.orelse)
            )
        for keyword in node.keywords if isinstance(node, ast.Call) else ():
            others = [other for other in node.keywords if other is not keyword]
            yield Change(parent, field, index, node, ast.Call(node.func, node.args, others), True)
