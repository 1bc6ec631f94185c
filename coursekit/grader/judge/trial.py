"""Tries the model solution, which proves the sheet and settles where each test runs."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from coursekit.grader.doubts import Doubt, doubt
from coursekit.grader.judge.attempt import Attempt
from coursekit.grader.judge.examination import Examination, PreparedSheet
from coursekit.grader.judge.in_order import InOrder
from coursekit.grader.notebook.cells import Cell
from coursekit.grader.sandbox.host.sandbox import Sandbox
from coursekit.sheets.cells import SheetCell
from coursekit.sheets.sheet import Sheet, Task
from coursekit.sheets.side_files import holds_a_solution

ENDS_IN_A_NUMBER = "it ends in a number, which counts as partial credit"
NOT_THE_MODELS = "asks for what the model lacks, such as a file to hand in, so all who fail it are `review`"
FORBIDDEN = "needs what the sandbox forbids, so it makes students `review`"


@dataclass(frozen=True)
class Trial:
    """By the tasks' names and the steps' numbers, since it crosses from the judge's process."""

    failures: Mapping[str, str]  # no grade could be trusted
    unproven: Mapping[str, str]  # the model fails, but a student need not, or she is shown to the lecturer
    not_plain: frozenset[str]  # tests that the model passes only inside
    changers: tuple[int, ...]  # steps in which the model changes its arguments
    is_refused: bool  # something, by the sandbox
    usual: Mapping[str, frozenset[Doubt]]  # of the tests that it passes from top to bottom


def as_handed_in(cells: Iterable[SheetCell], answers: Mapping[str, str] | None = None) -> list[Cell]:
    """A sheet's cells as a submission: without hidden tests, and with other code in some answer cells."""
    cells = list(cells)
    sources = {c.grade_id: c.public for c in cells if c.role == "test"} | dict(answers or {})
    return [
        Cell(c.kind, sources.get(c.grade_id, c.source), c.id, c.grade_id, notebook=c.notebook)  # type: ignore[arg-type]
        for c in cells
    ]


def try_model(prepared: PreparedSheet, has_kernel: bool, sandbox: Sandbox) -> Trial:
    sheet = prepared.sheet
    tests = [task for task in sheet.tasks if task.step]
    examination = Examination(
        replace(prepared, in_place=sheet.steps, inside={}), sandbox, as_handed_in(sheet.cells)
    )
    runs = examination.replay(tests) if has_kernel else {}
    safe = [task for task in tests if task.step not in prepared.inside]
    not_plain = {attempt.task for attempt in examination.own_attempts(safe) if not _is_plain(attempt)}
    if prepared.forgives and not sheet.is_native and not not_plain:
        others = (task for task in tests if task not in safe)
        failing = (task for task in others if not all(map(_is_plain, examination.own_attempts([task]))))
        not_plain = {task} if (task := next(failing, None)) else set()
    failed = {
        task: run
        for task, run in runs.items()
        if (task in not_plain or task not in safe or not sheet.is_native) and not run.evidence(False).passed
    }
    excuses = {
        task.name: excuse for task, run in failed.items() if (excuse := next(_excuses(sheet, run), ""))
    }
    excuses |= {task.name: FORBIDDEN for task, run in runs.items() if run.test.ran.was_refused}
    return Trial(
        failures={
            task.name: _cause(sheet, task, run) for task, run in failed.items() if task.name not in excuses
        },
        unproven=excuses,
        not_plain=frozenset(task.name for task in not_plain),
        changers=tuple(i for i, step in enumerate(sheet.steps) if step in examination.tests.changing),
        is_refused=any(doubt("forbidden") in run.evidence(False).doubts for run in failed.values()),
        usual={
            task.name: frozenset(found.doubts)
            for task, run in runs.items()
            if (found := run.evidence(False)).passed
        },
    )


def _is_plain(attempt: Attempt) -> bool:
    return attempt.passed and not attempt.test.returned_table


def _excuses(sheet: Sheet, run: InOrder) -> Iterator[str]:
    evidence, beside = run.evidence(False), sheet.side_files
    if doubt("forbidden") in evidence.doubts:
        yield FORBIDDEN
    if not sheet.is_native and evidence.is_blank:
        yield "has no model solution, so its test is untried"
    if stubs := [n for n in beside.edited if not holds_a_solution(beside.folder / n, sheet.nbgrader)]:
        yield f"fails with your {stubs[0]}, so its test is untried; mark a solution there with BEGIN SOLUTION"
    fault = run.test.ran.fault
    lacks_a_file = fault and fault.detail == "FileNotFoundError" and not (fault.line or run.failed_above)
    if fault and not sheet.is_native and (lacks_a_file or not (run.task.names or run.task.answer_cells)):
        yield NOT_THE_MODELS


def _cause(sheet: Sheet, task: Task, run: InOrder) -> str:
    own = [cell for cell in sheet.cells if cell.notebook == task.cell.notebook]
    where = f"{task.cell.notebook} cell {own.index(task.cell) + 1} ({task.name})".strip()
    if (score := run.evidence(False).score) is not None:
        return f"{where}: {ENDS_IN_A_NUMBER}, here {score:g} of {task.points:g} points"
    faults = [each.ran.fault for each in (run.test, *run.failed_above[:1], *run.failed_above[-1:])]
    said = dict.fromkeys(f"{f.detail or f.kind}: {f.message}".strip(": ") for f in faults if f)
    return f"{where}: {', after '.join(said) or 'it writes to stderr, which nbgrader counts as a failure'}"
