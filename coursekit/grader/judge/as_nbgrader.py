"""Runs a notebook as stock nbgrader does, and tells where the sandbox may have changed its points."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from coursekit.grader.doubts import Doubt, doubt
from coursekit.grader.judge.evidence import Evidence
from coursekit.grader.judge.orders import already_run
from coursekit.grader.judge.prepared import PreparedSheet
from coursekit.grader.judge.results import Example
from coursekit.grader.judge.run import run_parts
from coursekit.grader.judge.testing import failing_statement, passes, score_in
from coursekit.grader.notebook.align import Placed, restored
from coursekit.grader.notebook.notebook import Notebook
from coursekit.grader.sandbox.faults import Fault
from coursekit.grader.sandbox.host.session import Code, Ran, Workspace
from coursekit.sheets.code.statements import Statement, needed_for, split_cell
from coursekit.sheets.code.stubs import code_lines
from coursekit.sheets.sheet import Task

NUMPY_NUMBER = re.compile(r"np\.(?:float|u?int)\d+\((.*)\)")
WORKING_FOLDER = re.compile(r"\b(getcwd|cwd|abspath|realpath|absolute|resolve)\(|%pwd|\bPWD\b")
PART_OF_A_PATH = re.compile(r"\.(name|stem|parts|basename|r?split|r?partition)\b")
UNKNOWN_MAGIC = re.compile(r"magic function `%\w+` not found")  # such as `%store`, which a real kernel has
HEADROOM = 3


@dataclass(frozen=True)
class Played:
    placed: Placed
    ran: Ran
    may_quote: bool  # a hidden test, which its process has seen

    @property
    def statements(self) -> tuple[Statement, ...]:
        return split_cell(restored(self.placed))


def run_as_nbgrader(
    prepared: PreparedSheet, workspace: Workspace, notebook: Notebook
) -> dict[Task, "InOrder"]:
    """Run each notebook from top to bottom, with the sheet's locked cells and all tests inside."""
    sheet = prepared.sheet
    parts = [[placed for placed in part if _is_run(placed)] for part in notebook.parts.values()]
    skipped = [placed for part in parts for placed in already_run(part, prepared.preloaded)]
    plans = [[_code(placed) for placed in part if placed not in skipped] for part in parts]
    trace = run_parts(plans, workspace, notebook, prepared, with_hidden_tests=sheet.reads_notebooks)
    outcomes = (ran for _, ran in trace.cells)
    found, has_seen_secret = {}, sheet.reads_notebooks
    for part in parts:
        played = []
        for placed in part:
            has_seen_secret |= restored(placed).strip() != placed.text.strip()
            played.append(Played(placed, Ran() if placed in skipped else next(outcomes), has_seen_secret))
        for task in sheet.tasks:
            for position, each in enumerate(played):
                if task.step and each.placed.stands_for is task.cell:
                    found[task] = InOrder(prepared, notebook, task, played, position)
    # What stock nbgrader's time limit allows must not fail in a further run.
    slowest = max((ran.cpu_seconds for _, ran in trace.cells if not ran.fault), default=0)
    seconds = max(workspace.limits.task, HEADROOM * slowest)
    workspace.limits = replace(workspace.limits, task=seconds, hung_before=seconds)
    return found


def _is_run(placed: Placed) -> bool:
    """Return whether the cell runs. A test does even if it was deleted, or is tagged to be skipped."""
    if placed.is_test:
        return True
    return bool(placed.cell and placed.is_code and not placed.is_skipped and restored(placed).strip())


def _code(placed: Placed) -> Code:
    is_locked = placed.stands_for and placed.stands_for.is_locked
    return Code(restored(placed), "" if is_locked else placed.text, placed.is_test)


@dataclass(frozen=True)
class InOrder:
    """What that run shows about one test."""

    prepared: PreparedSheet
    notebook: Notebook
    task: Task
    played: Sequence[Played]  # its notebook's cells
    position: int  # of the test

    @property
    def test(self) -> Played:
        return self.played[self.position]

    @property
    def points(self) -> float:
        """What stock nbgrader would give."""
        if not passes(self.test.ran, self.prepared.sheet):
            return 0.0
        score = score_in(self.test.ran.result)
        return self.task.points if score is None else score

    def evidence(self) -> Evidence:
        found = Evidence(cpu_seconds=self.test.ran.cpu_seconds)
        if passes(self.test.ran, self.prepared.sheet):
            if self.points != self.task.points:
                return replace(
                    found, score=self.points, doubts=(*self._against_a_failure(), *self._deleted())
                )
            return replace(found, passed=True, doubts=(*self._against_passing(), *self._deleted()))
        if self._is_untouched:
            return replace(found, is_untouched=True)
        fault = self._fault
        check = failing_statement(self.task.cell.source, self.test.ran)
        is_public = check in self.task.visible_test and check in self.test.placed.text
        return replace(
            found,
            fault=fault,
            example=Example(check) if is_public and not fault else None,
            passed_when_saved=self.notebook.passed_when_saved(self.task, check),
            doubts=tuple(self._against_a_failure()),
        )

    @property
    def is_untidy(self) -> bool:
        """Whether the answer may be right, but a cell broke off or it stands below its test."""
        sheet = self.prepared.sheet
        if len(sheet.notebooks) > 1 or sheet.side_files.edited or self._is_untouched:
            return False
        is_unanswered = self._raised("NameError", "NotImplementedError")
        return bool(self.failed_above) or is_unanswered or self.notebook.has_later_answer(self.task)

    @cached_property
    def failed_above(self) -> list[Played]:
        """The failed cells on which the test may depend, the nearest first."""
        failed = [each for each in reversed(self._above) if each.ran.fault]
        if not failed or self._raised("NameError"):
            return failed
        return [each for each in failed if each in self._answers or {*each.statements} & {*self._behind}]

    @cached_property
    def _above(self) -> list[Played]:
        return [each for each in self.played[: self.position] if not each.placed.is_test]

    @cached_property
    def _behind(self) -> list[Statement]:
        above = [statement for each in self._above for statement in each.statements]
        needed = needed_for((name for s in self.task.cell.statements for name in s.reads), above)
        return [statement for statement in above if statement.writes & needed]

    @cached_property
    def _answers(self) -> list[Played]:
        """Its answer cells. A second test of one answer has those of the first."""
        tasks = self.prepared.sheet.tasks
        up_to_here = reversed(tasks[: tasks.index(self.task) + 1])
        cells = next((task.answer_cells for task in up_to_here if task.answer_cells), ())
        return [each for each in self.played if any(each.placed.stands_for is cell for cell in cells)]

    def _raised(self, *names: str) -> bool:
        return bool(self.test.ran.fault and self.test.ran.fault.detail in names)

    @property
    def _is_untouched(self) -> bool:
        for each in self._answers:
            if each.placed.original and code_lines(each.placed.text) - code_lines(
                each.placed.original.public
            ):
                return False
        faults = (each.ran.fault for each in (*self._answers, self.test))
        is_open = any(fault and fault.detail == "NotImplementedError" for fault in faults)
        added = (
            statement for each in self.played if not each.placed.stands_for for statement in each.statements
        )
        return is_open and not any(statement.binds & self.task.own_names for statement in added)

    @property
    def _fault(self) -> Fault | None:
        """The first fault in the student's own code. That a test's assertion fails is none."""
        fault = self.test.ran.fault
        culprits = [self.test] if fault and (fault.line or fault.kind != "exception") else []
        culprits += [each for each in self.failed_above if each in self._answers]
        culprits += self.failed_above if self._raised("NameError") else []
        for each in culprits:
            assert each.ran.fault
            # Python's words on a syntax error come before any of the student's code has had a say.
            is_unreadable = (
                any(statement.error for statement in each.statements) and each.ran.fault.kind == "syntax"
            )
            may_quote = each.placed.is_test or (each.may_quote and not is_unreadable)
            return replace(each.ran.fault, message="") if may_quote else each.ran.fault
        return None

    def _deleted(self) -> Iterator[Doubt]:
        cell = self.test.placed.cell
        if not (cell and cell.grade_id) and not self.prepared.sheet.nbgrader.restores_tests:
            yield doubt("test-deleted")

    def _against_passing(self) -> Iterator[Doubt]:
        ran = self.test.ran
        number = NUMPY_NUMBER.fullmatch(ran.result)
        meant = score_in(number[1]) if number else None
        is_usual = doubt("numpy-score") in self.prepared.usual_doubts.get(self.task.name, ())
        if meant is not None and meant < self.task.points and not is_usual:
            yield doubt("numpy-score")
        # A `!command` that does nothing here would have added to what is captured.
        captured = [each.ran for each in self._answers if each.placed.text.lstrip().startswith("%%capture")]
        if any(each.was_refused for each in (ran, *captured)):
            yield doubt("forbidden")
        seconds = max(each.ran.cpu_seconds + each.ran.slept for each in (self.test, *self._answers))
        if seconds > self.prepared.sheet.nbgrader.cell_seconds:
            yield doubt("over-timeout")

    def _against_a_failure(self) -> Iterator[Doubt]:
        # A given `!ls` is no cause of a failure if the model solution passes without it.
        model_passes = self.task.name in self.prepared.usual_doubts
        telling = [each for each in self._above if not (model_passes and each.placed.is_given)]
        if any(each.ran.was_refused for each in (*telling, self.test)):
            yield doubt("forbidden")
        if not (self.test.ran.fault or passes(self.test.ran, self.prepared.sheet)):
            yield doubt("warning")
        if self._hangs_on_the_folders_name:
            yield doubt("folder-name")
        if self.task.name in self.prepared.untried:
            yield doubt("untried")
        for each in (self.test, *self.failed_above):
            fault = each.ran.fault or Fault("exception")
            lacks_file = fault.detail == "FileNotFoundError" and (fault.line or not each.placed.is_test)
            if each.ran.is_cut_short or fault.detail == "OSError":
                yield doubt("limit")
            elif fault.detail == "ModuleNotFoundError" or lacks_file or UNKNOWN_MAGIC.search(fault.message):
                yield doubt("missing")

    @property
    def _hangs_on_the_folders_name(self) -> bool:
        """Stock nbgrader runs in a folder with the student's name, from which some sheets draw numbers."""
        behind = [*self._behind, *self.task.cell.statements]
        folders = {name for s in behind if WORKING_FOLDER.search(s.text) for name in s.binds}
        from_folder = [s for s in behind if WORKING_FOLDER.search(s.text) or s.reads & folders]
        return any(PART_OF_A_PATH.search(statement.text) for statement in from_folder)
