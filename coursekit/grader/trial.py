"""Tries the model solution, which proves the sheet and settles where each test runs."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from coursekit.grader.doubts import Doubt, doubt
from coursekit.grader.judge.as_nbgrader import InOrder, run_as_nbgrader
from coursekit.grader.judge.examination import Examination
from coursekit.grader.judge.prepared import PreparedSheet
from coursekit.grader.notebook.cells import Cell
from coursekit.grader.sandbox.faults import Fault
from coursekit.grader.sandbox.host.sandbox import Sandbox
from coursekit.sheets.cells import SheetCell
from coursekit.sheets.sheet import Sheet, Task
from coursekit.sheets.side_files import holds_a_solution

ENDS_IN_A_NUMBER = "it ends in a number, which counts as partial credit"
NOT_THE_MODELS = (
    "asks for what the model solution lacks, such as a file to hand in, so all who fail it are `review`"
)
FORBIDDEN = "needs what the sandbox forbids, so it makes students `review`"


@dataclass
class Trial:
    """By the tasks' names and the steps' numbers, since it crosses from the judge's process."""

    failures: dict[str, str] = field(default_factory=dict)  # no grade could be trusted
    unproven: dict[str, str] = field(default_factory=dict)  # the model solution fails, but a student need not
    not_plain: set[str] = field(default_factory=set)  # tests that it fails in the judge
    changers: list[int] = field(default_factory=list)  # steps in which it changes its arguments
    usual_doubts: dict[str, frozenset[Doubt]] = field(default_factory=dict)  # of the tests that it passes
    is_refused: bool = False  # it fails for something that the sandbox forbids


def as_handed_in(cells: Iterable[SheetCell], answers: Mapping[str, str] | None = None) -> list[Cell]:
    """Return a sheet's cells as a submission: without hidden tests, and with other code in some answers."""
    cells = list(cells)
    sources = {c.grade_id: c.public for c in cells if c.role == "test"} | dict(answers or {})
    return [
        Cell(c.kind, sources.get(c.grade_id, c.source), c.id, c.grade_id, notebook=c.notebook)  # type: ignore[arg-type]
        for c in cells
    ]


def try_model(prepared: PreparedSheet, sandbox: Sandbox) -> Trial:
    sheet, trial = prepared.sheet, Trial()
    examination = Examination(replace(prepared, in_place=sheet.steps), sandbox, as_handed_in(sheet.cells))
    tasks = [task for task in sheet.tasks if task.step]
    if sheet.policy.follows_nbgrader:
        for task, in_order in run_as_nbgrader(prepared, examination.workspace, examination.notebook).items():
            _note_nbgraders_run(trial, task, in_order)
        tasks = [task for task in tasks if task.step not in prepared.inside]
    examination.run_from_the_top(tasks)
    faults = [ran.fault for _, ran in examination.trace.cells]
    for task in tasks:
        assert task.step
        test = examination.trace.tests[task.step]
        if task.step not in prepared.inside:
            if test.returned_table or not test.earns(task.points):
                trial.not_plain.add(task.name)
            if test.changed_arguments:
                trial.changers.append(sheet.steps.index(task.step))
        elif test.was_refused:
            trial.unproven[task.name] = FORBIDDEN
        elif not test.earns(task.points):
            trial.failures[task.name] = _cause(sheet, task, test.score, [test.error, *faults[:1]])
    return trial


def _note_nbgraders_run(trial: Trial, task: Task, in_order: InOrder) -> None:
    sheet, evidence = in_order.prepared.sheet, in_order.evidence()
    is_refused = doubt("forbidden") in evidence.doubts
    if evidence.passed:
        trial.usual_doubts[task.name] = frozenset(evidence.doubts)
    trial.is_refused |= is_refused and not evidence.passed
    if in_order.test.ran.was_refused or (is_refused and not evidence.passed):
        trial.unproven[task.name] = FORBIDDEN
    elif not evidence.passed and (excuse := _excuse(in_order)):
        trial.unproven[task.name] = excuse
    elif not evidence.passed:
        cells = (in_order.test, *in_order.failed_above[:1], *in_order.failed_above[-1:])
        trial.failures[task.name] = _cause(sheet, task, evidence.score, [each.ran.fault for each in cells])


def _excuse(in_order: InOrder) -> str:
    """Return why the model solution's failure says nothing against the sheet, if it does not."""
    sheet, task, fault = in_order.prepared.sheet, in_order.task, in_order.test.ran.fault
    if in_order.evidence().is_untouched:
        return "has no model solution, so its test is untried"
    for name in sheet.side_files.edited:
        if not holds_a_solution(sheet.side_files.folder / name, sheet.nbgrader):
            return (
                f"fails with your {name}, so its test is untried; mark a solution there with BEGIN SOLUTION"
            )
    lacks_a_file = fault and fault.detail == "FileNotFoundError" and not (fault.line or in_order.failed_above)
    return NOT_THE_MODELS if fault and (lacks_a_file or not (task.names or task.answer_cells)) else ""


def _cause(sheet: Sheet, task: Task, score: float | None, errors: Iterable[Fault | str | None]) -> str:
    own = [cell for cell in sheet.cells if cell.notebook == task.cell.notebook]
    where = f"{task.cell.notebook} cell {own.index(task.cell) + 1} ({task.name})".strip()
    if score is not None:
        return f"{where}: {ENDS_IN_A_NUMBER}, here {score:g} of {task.points:g} points"
    said = dict.fromkeys(map(str, filter(None, errors)))
    return f"{where}: {', after '.join(said) or 'it writes to stderr, which nbgrader counts as a failure'}"
