"""Why an attempt failed, and whether the cause may be ours or the answer right after all."""

import ast
import difflib
import re
from bdb import BdbQuit  # a fault names only exceptions that the judge has loaded
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from coursekit.grader.doubts import Doubt, doubt
from coursekit.grader.faults import HANGS, Fault
from coursekit.grader.judge.attempt import Attempt
from coursekit.grader.judge.evidence import Assessment, Evidence
from coursekit.grader.judge.versions import version_doubt
from coursekit.grader.notebook.cells import Cell
from coursekit.grader.notebook.written import has_own_code, is_misplaced
from coursekit.sheets.code.libraries import ALWAYS_THERE, LIBRARIES, ONLY_SHOWING
from coursekit.sheets.code.statements import Statement, split_cell
from coursekit.sheets.code.stubs import is_stub
from coursekit.sheets.sheet import Sheet

LOADS_A_FILE = re.compile(r"run_line_magic\('(run|load|store)'")
# Magics do nothing here, but any other than these may have set a name.
OTHER_MAGIC = re.compile(r"run_(line|cell)_magic\('(?!time|who|pip|conda|bash|cd|ls|config|pinfo)")
ASKS_THE_KERNEL = re.compile(r"get_ipython\(\)(?!\.(run_|system|getoutput))")
KERNEL_NAME = re.compile(r"_+\d*|Out")
BY_EXCEPTION = {
    "ModuleNotFoundError": "module",
    "PermissionError": "forbidden",
    "FileNotFoundError": "file",
    BdbQuit.__name__: "kernel",
}
BY_OUR_CLASS = {"'Printed'": "kernel", "'Shell'": "kernel", "'Absent'": "stand-in"}  # named in a message


@dataclass(frozen=True)
class Failure:
    """A failed attempt, beside the notebook's text."""

    attempt: Attempt
    sheet: Sheet
    cells: Sequence[Cell]

    def evidence(self, assessment: Assessment) -> Evidence:
        test = self.attempt.test
        found = Evidence(self.attempt.script.way, score=test.score, assessment=assessment)
        fault: Fault | None
        if test.hung:
            return replace(found, doubts=(doubt("test-hangs"),))
        if library := test.library or assessment.library:
            return replace(found, fault=_library_fault(library, test.fault))
        if self.loading_fault and self.loading_fault.kind == "library":
            fault = _library_fault(self.loading_fault.message, self.loading_fault)
            unsure = () if self._hands_answer_to_library else (doubt("library-check", fault.detail),)
            return replace(found, fault=fault, doubts=unsure)
        if self.unanswered:
            fault, doubts = self._without_answer(self.unanswered)
            return replace(found, is_blank=not fault, fault=fault, doubts=doubts)
        doubts = tuple(dict.fromkeys(self._signs_that_it_is_us()))
        if test.fault and test.fault.kind in HANGS and assessment.right_when_small:
            return replace(found, fault=replace(test.fault, kind="slow"), doubts=(doubt("slow"),))
        if self.loading_fault and (
            self.loading_fault.kind == "syntax" or not test.fault or test.fault.detail == "NameError"
        ):
            return replace(found, fault=self.loading_fault, doubts=doubts)
        # An exception's text could quote a hidden input.
        fault = test.fault and replace(test.fault, message="")
        return replace(found, fault=fault, fault_was_in_test=True, doubts=doubts)

    @property
    def unanswered(self) -> str:
        return min(self.attempt.test.unset & self.attempt.task.own_names, default="")

    @cached_property
    def behind(self) -> list[Statement]:
        """The statements that the answer seems to depend on. Nothing below a value can be its cause."""
        names, script = self.attempt.task.names, self.attempt.script
        statements = [s for s in script.behind(names) if s.text not in self.sheet.frame.checks]
        if names & self.sheet.functions:
            return statements
        last = (at for at, s in enumerate(statements, 1) if s.writes & names and not self._is_stub(s))
        return statements[: max(last, default=len(statements))]

    @cached_property
    def loading_faults(self) -> dict[Statement, Fault]:
        faults = self.attempt.faults
        # A failed `np.testing.assert_equal(...)` looks like a change to `np`, but harms no answer.
        harmful = (s for s in self.behind if s in faults and (s.binds or s.changes - self._modules.keys()))
        return {s: faults[s] for s in harmful if faults[s].detail != "NotImplementedError"}

    @property
    def loading_fault(self) -> Fault | None:
        return next(iter(self.loading_faults.values()), None)

    @property
    def _hands_answer_to_library(self) -> bool:
        culprit = next(iter(self.loading_faults))
        return isinstance(culprit.node, ast.Assign) and bool(culprit.binds & self.attempt.task.own_names)

    @cached_property
    def _modules(self) -> dict[str, set[str]]:
        """The packages behind each imported name."""
        imports = (s for s in (*self.sheet.setup, *self.attempt.script.statements) if s.kind == "import")
        return {name: _packages(s) for s in imports for name in s.binds}

    def _is_stub(self, statement: Statement) -> bool:
        return is_stub(statement, self.sheet.frame.answer_lines)

    def _without_answer(self, name: str) -> tuple[Fault | None, tuple[Doubt, ...]]:
        task, raised = self.attempt.task, self.attempt.test.fault
        if is_misplaced(task, self.sheet, self.cells):
            return Fault("not-code"), (doubt("not-code"),)
        if self.loading_fault:
            return self.loading_fault, tuple(dict.fromkeys(self._signs_that_it_is_us()))
        if other := self.misspelling(name):
            return Fault("undefined", name, other), (doubt("misspelt", name, other),)
        statements = self.attempt.script.statements
        if has_own_code(task, self.cells) or any(
            name in s.binds and not self._is_stub(s) for s in statements
        ):
            if raised and raised.detail == "NotImplementedError":
                return replace(raised, message=""), (doubt("raise-left"),)
            return Fault("undefined", name), (doubt("no-answer", name), *self._signs_that_it_is_us())
        return None, ()

    def misspelling(self, name: str) -> str:
        known = {name for cell in self.sheet.cells for s in cell.statements for name in s.binds}
        own = {bound.lower(): bound for s in self.attempt.script.statements for bound in s.binds - known}
        return next((own[match] for match in difflib.get_close_matches(name.lower(), own, 1, 0.85)), "")

    def _signs_that_it_is_us(self) -> Iterator[Doubt]:
        script, faults = self.attempt.script, self.attempt.faults
        found = [*filter(None, [self.attempt.test.fault]), *self.loading_faults.values()]
        if any(fault.detail == "NameError" for fault in found):
            found += [fault for s, fault in faults.items() if s.kind == "import" and not s.binds]
            if any(LOADS_A_FILE.search(s.text) for s in script.statements):
                yield doubt("file")
            elif any(OTHER_MAGIC.search(s.text) for s in script.statements):
                yield doubt("kernel")
        explained = [each for fault in found for each in self._about(fault)]
        yield from explained
        bound = {name for s in script.statements for name in s.binds}
        if any(KERNEL_NAME.fullmatch(name) for s in self.behind for name in s.reads - bound):
            yield doubt("kernel")
        if any(ASKS_THE_KERNEL.search(s.text) for s in self.behind):
            yield doubt("kernel")
        if self._was_cut_short:
            yield doubt("slow-cell")
        if not explained:
            yield from (doubt("package", package) for package in self._packages_leaned_on(found))
            if self._passed_when_saved:
                yield doubt("passed-before")

    def _about(self, fault: Fault) -> Iterator[Doubt]:
        if fault.kind == "not-plain":
            yield doubt("not-plain")
        elif fault.detail in BY_EXCEPTION:
            yield doubt(BY_EXCEPTION[fault.detail])
        elif fault.is_unusual:
            yield doubt("surroundings")
        elif code := version_doubt(fault, self.attempt.script, {*self._modules, "builtins"}):
            yield doubt(code)
        yield from (doubt(code) for name, code in BY_OUR_CLASS.items() if name in fault.message)

    @property
    def _was_cut_short(self) -> bool:
        """Whether a statement that may have fed the answer ran out of time, and not in an earlier task."""
        statements = self.attempt.script.statements
        functions = {s.code.co_filename for s in statements if s.code and s.binds & self.sheet.functions}
        variables = {name for s in self.behind if s.kind == "other" for name in s.binds}
        return any(
            fault.kind in HANGS
            and (s in self.loading_faults or s.reads & variables - self.attempt.task.names)
            and not (fault.cell in functions and s.code and fault.cell != s.code.co_filename)
            for s, fault in self.attempt.faults.items()
        )

    def _packages_leaned_on(self, faults: Sequence[Fault]) -> list[str]:
        """Those beyond NumPy. One that only shows something counts only if the fault arose in its line."""
        words = {word for fault in faults for word in re.findall(r"\w+", fault.code)}
        at_fault = {package for word in words for package in self._modules.get(word, ())}
        used = {package for s in self.behind for package in _packages(s)}
        return sorted((used - ONLY_SHOWING | at_fault) - ALWAYS_THERE)

    @property
    def _passed_when_saved(self) -> bool:
        visible = self.attempt.task.visible_test
        failing = {s.text for s in self.attempt.faults if s.text in visible}
        saved = (
            s
            for cell in self.cells
            if failing and cell.ran_clean
            for s in split_cell(cell.source.rstrip("\n"))
        )
        return any(s.text in failing for s in saved)


def _packages(statement: Statement) -> set[str]:
    return {module.partition(".")[0] for module in statement.imports}


def _library_fault(used: str, at: Fault | None) -> Fault:
    """Names the package alone, since the rest of `used` could spell out a hidden input."""
    package = next((library for library in LIBRARIES if used.startswith(library)), "evalkit")
    return replace(at or Fault("library"), kind="library", detail=package, message="")
