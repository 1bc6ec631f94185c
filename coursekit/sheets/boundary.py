"""Which tests can run in the judge, where only plain data reaches them from the student's process.

A test runs there only if all that it uses is listed here. Anything else runs inside that process.
"""

import ast
import builtins
import sys
from collections.abc import Iterable, Iterator

from coursekit.sheets.code.statements import Statement, needed_for
from coursekit.sheets.sheet import Sheet, Step

# What computes from its arguments alone. Of two entries that fit a dotted name, the longer counts.
COMPUTING = """
cmath collections copy decimal fractions functools hashlib itertools json math numbers operator re statistics
string evalkit scipy sklearn keras.metrics numpy numpy.random.default_rng numpy.random.RandomState
nose.tools pytest.approx pytest.raises pytest.fail unittest.TestCase
"""
SHARED_STATE = """
numpy.random numpy.seterr numpy.errstate numpy.shares_memory numpy.may_share_memory numpy.set_printoptions
numpy.load numpy.loadtxt numpy.genfromtxt numpy.fromfile numpy.save numpy.savez numpy.savetxt
numpy.testing.assert_warns numpy.testing.assert_no_warnings operator.is_ operator.is_not
sklearn.set_config sklearn.config_context scipy.io nose.tools.timed nose.tools.assert_is
nose.tools.assert_is_not nose.tools.assert_warns
"""
MODULES = dict.fromkeys(COMPUTING.split(), True) | dict.fromkeys(SHARED_STATE.split(), False)
# Their results are plain data, or no answers.
PLAIN_PACKAGES = {
    *sys.stdlib_module_names,
    *(name.partition(".")[0] for name in MODULES),
    "matplotlib",
    "tqdm",
}
BUILTINS = """
abs all any bin bool bytes callable chr complex dict divmod enumerate filter float format frozenset hex int
isinstance len list map max min ord pow print range reversed round set slice sorted str sum tuple zip
"""
PLAIN_BUILTINS = {*BUILTINS.split()} | {name for name in vars(builtins) if name.endswith("Error")}
PLAIN_BUILTINS |= {"Exception"}
PLAIN_STATEMENTS = (
    *(ast.Assert, ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Expr, ast.Import, ast.ImportFrom, ast.Pass),
    *(ast.FunctionDef, ast.Return, ast.Nonlocal, ast.If, ast.For, ast.While, ast.Break, ast.Continue),
    *(ast.Raise, ast.Try, ast.With),
)
# Attributes of a plain value, or of a `TestCase`, that tell more than a copy can.
BEYOND_A_COPY = {"base", "flags", "assertIs", "assertIsNot", "assertLogs", "assertWarns", "assertWarnsRegex"}


def inside_tests(sheet: Sheet) -> dict[Step, str]:
    """The tests that cannot be proven safe for the judge, each with the first reason found."""
    proof = Proof(sheet)
    reasons = {task.step: next(proof.objections(task.step), "") for task in sheet.tasks if task.step}
    return {step: reason for step, reason in reasons.items() if reason}


class Proof:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        everything = [s for cell in sheet.cells for s in cell.statements]
        self.modules = dict(_imported(_nodes(everything)))
        self.bound = {name for s in everything for name in s.binds}
        self.helpers = [s for s in sheet.setup if s.kind == "definition"]
        self.given = {name for s in sheet.setup if s.kind == "other" for name in s.binds}
        functions = [s for s in sheet.model if s.kind == "definition"]
        self.shared = (self.given | {name for s in functions for name in s.reads}) - self.modules.keys()
        self.shared |= {name for name in vars(builtins) if name[0] != "_"}
        self.classes = {name for s in functions if isinstance(s.node, ast.ClassDef) for name in s.binds}

    def objections(self, test: Step) -> Iterator[str]:
        steps = [step for step in self.sheet.steps if step is test or step in test.after]
        names = {name for step in steps for name in step.names}
        if edited := self.sheet.side_files.edited:
            yield f"students edit {edited[0]}"
        yield from (f"it uses the student's class `{name}`" for name in sorted(names & self.classes))
        for step in reversed(steps):
            where = "it" if step is test else f"`{step.cell.grade_id or 'a cell'}`, on which it builds,"
            yield from (f"{where} {objection}" for objection in self._in_cell(step, names))
        if self.sheet.policy.follows_nbgrader and (packages := self._packages_behind(names) - PLAIN_PACKAGES):
            yield f"an answer may be an object of `{min(packages)}`"
        if not names:
            yield "it takes no name from an answer cell"

    def _packages_behind(self, names: set[str]) -> set[str]:
        others = (s for cell in self.sheet.cells if cell.role != "test" for s in cell.statements)
        used = needed_for(names, others) & self.modules.keys()
        return {self.modules[name].partition(".")[0] for name in used}

    def _in_cell(self, step: Step, students: set[str]) -> Iterator[str]:
        try:
            ast.parse(step.cell.source)
        except SyntaxError:
            yield "needs IPython"
        statements = step.cell.statements
        used = needed_for((name for s in statements for name in s.reads), self.helpers)
        nodes = list(_nodes([*statements, *(s for s in self.helpers if s.binds & used)]))
        yield from self._in_code(nodes)
        for statement in statements if step.cell.role == "test" else ():
            if statement.error:
                yield "needs IPython"
            for name in sorted(statement.writes & self.shared | statement.binds & students):
                yield f"sets `{name}`"
            variables = statement.reads & self.bound - self.modules.keys()
            if isinstance(statement.node, ast.Assert) and variables and variables <= self.given - students:
                yield f"looks at what has become of `{min(variables)}`"

    def _in_code(self, nodes: list[ast.AST]) -> Iterator[str]:
        local = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
        local |= {node.arg for node in nodes if isinstance(node, ast.arg)}
        local |= {n.name for n in nodes if isinstance(n, ast.FunctionDef | ast.ExceptHandler) and n.name}
        owners = {node.value for node in nodes if isinstance(node, ast.Attribute)}
        # On a generator of the test's own, `next` asks nothing of the student's.
        calls = (node for node in nodes if isinstance(node, ast.Call) and ast.unparse(node.func) == "next")
        own_next = {call.func for call in calls if call.args and isinstance(call.args[0], ast.GeneratorExp)}
        for node in (node for node in nodes if node not in own_next):
            if isinstance(node, ast.stmt) and not isinstance(node, PLAIN_STATEMENTS):
                yield f"uses `{ast.unparse(node).split()[0]}`"
            elif isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load):
                yield f"sets `{ast.unparse(node)}`"
            elif isinstance(node, ast.Attribute) and (node.attr[0] == "_" or node.attr in BEYOND_A_COPY):
                yield f"uses `.{node.attr}`"
            elif isinstance(node, ast.Compare) and _asks_for_identity(node):
                yield "asks for an object's identity"
            elif isinstance(node, ast.Name) and node.id not in local | self.bound | self.modules.keys():
                yield from [f"uses `{node.id}`"] * (node.id not in PLAIN_BUILTINS)
            if node not in owners and (dotted := self._dotted(node)) and not _only_computes(dotted):
                yield f"uses `{dotted}`"

    def _dotted(self, node: ast.AST) -> str:
        """`numpy.mean` for `np.mean`; empty for what comes from no module."""
        if isinstance(node, ast.Attribute):
            return (owner := self._dotted(node.value)) and f"{owner}.{node.attr}"
        return self.modules.get(node.id, "") if isinstance(node, ast.Name) else ""


def _nodes(statements: Iterable[Statement]) -> Iterator[ast.AST]:
    return (node for statement in statements if statement.node for node in ast.walk(statement.node))


def _imported(nodes: Iterable[ast.AST]) -> Iterator[tuple[str, str]]:
    for node in nodes:
        for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
            if isinstance(node, ast.ImportFrom):
                yield alias.asname or alias.name, f"{node.module}.{alias.name}"
            else:
                package = alias.name.partition(".")[0]
                yield alias.asname or package, alias.name if alias.asname else package


def _only_computes(dotted: str) -> bool:
    """A whole module is no computation: whoever is handed it can patch it."""
    parts = dotted.split(".")
    fitting = (".".join(parts[:end]) for end in range(len(parts), 0, -1))
    return len(parts) > 1 and next((MODULES[name] for name in fitting if name in MODULES), False)


def _asks_for_identity(node: ast.Compare) -> bool:
    pairs = zip(node.ops, node.comparators, strict=True)
    return any(isinstance(op, ast.Is | ast.IsNot) and not isinstance(to, ast.Constant) for op, to in pairs)
