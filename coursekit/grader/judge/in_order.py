"""What the run from top to bottom shows about one test: nbgrader's points, the cause, and the doubts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from coursekit.grader.doubts import Doubt, doubt
from coursekit.grader.faults import Fault
from coursekit.grader.judge.evidence import Assessment, Evidence
from coursekit.grader.judge.inside import passes, score_in
from coursekit.grader.judge.replay import Played
from coursekit.grader.judge.results import Example
from coursekit.sheets.code.libraries import LIBRARIES
from coursekit.sheets.code.statements import file_name, needed_for, split_cell
from coursekit.sheets.code.stubs import code_lines
from coursekit.sheets.sheet import Sheet, Task

NUMPY_NUMBER = re.compile(r"np\.(?:float|u?int)\d+\((.*)\)")
WORKING_FOLDER = re.compile(r"\b(getcwd|cwd|abspath|realpath|absolute|resolve)\(|%pwd|\bPWD\b")
PART_OF_A_PATH = re.compile(r"\.(name|stem|parts|basename|r?split|r?partition)\b")
UNKNOWN_MAGIC = re.compile(r"magic function `%\w+` not found")
UNANSWERED = ("NameError", "NotImplementedError")


@dataclass(frozen=True)
class InOrder:
    sheet: Sheet
    task: Task
    notebook: Sequence[Played]
    at: int  # of its test
    usual: frozenset[Doubt] | None = None  # those with which the model passes; None if it does not
    is_untried: bool = False  # the model fails it, perhaps since it asks for something of the student's own

    @property
    def test(self) -> Played:
        return self.notebook[self.at]

    def evidence(self, forgives: bool) -> Evidence:
        ran = self.test.ran
        found = Evidence(cpu_seconds=ran.cpu_seconds)
        if passes(ran, self.sheet.nbgrader):
            if (score := score_in(ran.result)) not in (None, self.task.points):
                return replace(found, score=score, doubts=(*dict.fromkeys(self._doubts()), *self._deleted))
            meant = score_in(number[1]) if (number := NUMPY_NUMBER.fullmatch(ran.result)) else None
            is_less = meant is not None and meant < self.task.points
            is_incidental = doubt("numpy-score") in (self.usual or ())
            despite = [doubt("numpy-score")] * (is_less and not is_incidental)
            # A `!command` that does nothing here would have added to what is captured.
            captured = (
                each.ran for each in self._answers if each.cell.source.lstrip().startswith("%%capture")
            )
            despite += [doubt("forbidden")] * any(each.was_refused for each in (ran, *captured))
            despite += [doubt("over-timeout")] * self._is_over_stocks_timeout
            return replace(found, passed=True, doubts=(*despite, *self._deleted))
        if self._is_blank:
            has_added = any(not each.cell.original for each in self.notebook)
            return replace(found, is_blank=True, is_final=not has_added)
        fault, doubts = self._fault, tuple(dict.fromkeys(self._doubts()))
        return replace(
            found,
            fault=fault,
            doubts=doubts,
            assessment=Assessment(example=None if fault else self._failing_line),
            is_untidy=forgives and self._is_untidy,
            is_final=not (fault or doubts or self._is_untidy),
        )

    @property
    def _is_over_stocks_timeout(self) -> bool:
        """That counts sleeping too."""
        seconds = max(each.ran.cpu_seconds + each.ran.slept for each in (self.test, *self._answers))
        return not self.sheet.is_native and seconds > self.sheet.nbgrader.cell_seconds

    @property
    def _deleted(self) -> list[Doubt]:
        is_graded = self.test.cell.is_marked or self.sheet.nbgrader.restores_tests or self.sheet.is_native
        return [] if is_graded else [doubt("test-deleted")]

    @cached_property
    def _answers(self) -> list[Played]:
        """Its answer cells; a second test of one answer has none of its own."""
        tasks = self.sheet.tasks[: self.sheet.tasks.index(self.task) + 1]
        own = (task.answer_cells for task in reversed(tasks) if task.answer_cells)
        cells = next(own, ())
        return [each for each in self.notebook if any(each.cell.original is cell for cell in cells)]

    @cached_property
    def _above(self) -> list[Played]:
        return [each for each in self.notebook[: self.at] if not each.cell.is_test]

    @cached_property
    def failed_above(self) -> list[Played]:
        """The failed cells on which it may depend, the nearest first."""
        cells = {each.cell: split_cell(each.cell.source) for each in self._above}
        reads = (name for s in self.task.cell.statements for name in s.reads)
        needed = needed_for(reads, (s for cell in cells.values() for s in cell))
        return [
            each
            for each in reversed(self._above)
            if each.ran.fault
            and (
                each in self._answers
                or self._raised("NameError")
                or any(s.writes & needed for s in cells[each.cell])
            )
        ]

    @property
    def _hangs_on_the_folders_name(self) -> bool:
        """Stock nbgrader runs in a folder with her name, from which some sheets draw her numbers."""
        above = [s for each in self._above for s in split_cell(each.cell.source)]
        test = self.task.cell.statements
        needed = needed_for((name for s in test for name in s.reads), above)
        behind = [*(s for s in above if s.writes & needed), *test]
        folders = {name for s in behind if WORKING_FOLDER.search(s.text) for name in s.binds}
        return any(
            PART_OF_A_PATH.search(s.text) and (WORKING_FOLDER.search(s.text) or s.reads & folders)
            for s in behind
        )

    def _raised(self, *names: str) -> bool:
        return bool(self.test.ran.fault and self.test.ran.fault.detail in names)

    @property
    def _is_blank(self) -> bool:
        for each in self._answers:
            if each.cell.original and code_lines(each.cell.source) - code_lines(each.cell.original.public):
                return False
        added = (s for each in self.notebook if not each.cell.original for s in split_cell(each.cell.source))
        faults = (each.ran.fault for each in (*self._answers, self.test))
        is_open = any(fault and fault.detail == "NotImplementedError" for fault in faults)
        return is_open and not any(s.binds & self.task.own_names for s in added)

    @property
    def _is_untidy(self) -> bool:
        """Whether a cell broke off, or the answer stands further down."""
        below = (
            s for each in self.notebook[self.at :] if each.cell.is_hers for s in split_cell(each.cell.source)
        )
        is_redefined = any(s.kind == "definition" and s.binds & self.task.names for s in below)
        return (
            bool(self.failed_above)
            or self._raised(*UNANSWERED)
            or (is_redefined and not self.task.reuses_name)
        )

    @property
    def _fault(self) -> Fault | None:
        """One in her own code. That a test's assertion fails is none."""
        own = [each for each in self.failed_above if each in self._answers]
        fault = self.test.ran.fault
        in_her_code = [self.test] if fault and (fault.line or fault.kind != "exception") else []
        others = self.failed_above if self._raised("NameError") else []
        return next(map(_shown, (*in_her_code, *own, *others)), None)

    @property
    def _failing_line(self) -> Example | None:
        """The statement at which the test failed, if it stands in her own copy of the cell."""
        cell = self.test.cell
        lines = [line for file, line, _ in self.test.ran.frames if file == file_name(cell.source)]
        line = lines[-1] if lines else 0
        for s in split_cell(cell.source):
            if s.node and s.node.lineno <= line <= (s.node.end_lineno or 0) and s.text in cell.handed_in:
                return Example(s.text) if s.text in self.task.visible_test else None
        return None

    def _doubts(self) -> Iterator[Doubt]:
        # A given `!ls` is no cause of a failure if the model does without it.
        telling = (each for each in self._above if self.usual is None or not each.cell.is_given)
        if any(each.ran.was_refused for each in (*telling, self.test)):
            yield doubt("forbidden")
        if not (self.test.ran.fault or passes(self.test.ran, self.sheet.nbgrader)):
            yield doubt("warning")
        if self.test.cell.ran_clean and not self._fault and self._failing_line:
            yield doubt("passed-before")
        if self._hangs_on_the_folders_name:
            yield doubt("folder-name")
        if self.is_untried:
            yield doubt("untried")
        for each in (self.test, *self.failed_above):
            fault = each.ran.fault or Fault("exception")
            if each.is_cut_short:
                yield doubt("limit")
            elif fault.detail == "ModuleNotFoundError":
                yield doubt("module")
            elif fault.detail == "FileNotFoundError" and (fault.line or not each.cell.is_test):
                yield doubt("file")
            elif UNKNOWN_MAGIC.search(fault.message):  # such as `%store`, which a real kernel has
                yield doubt("kernel")
            elif fault.detail == "OSError":
                yield doubt("surroundings")


def _shown(played: Played) -> Fault:
    fault, source = played.ran.fault, played.cell.source
    assert fault
    if (
        played.cell.is_hers
        and (errors := [s.error for s in split_cell(source) if s.error])
        and not fault.line
    ):
        return errors[0]
    if fault.kind == "library":
        package = next((name for name in LIBRARIES if fault.message.startswith(name)), "evalkit")
        return replace(fault, detail=package, message="")
    return replace(fault, message="") if played.may_quote or played.cell.is_test else fault
