"""One student's files, from picking the notebook to its result."""

from collections.abc import Sequence
from dataclasses import replace

from coursekit.grader.doubts import Doubt, doubt
from coursekit.grader.judge.examination import Examination
from coursekit.grader.judge.prepared import PreparedSheet
from coursekit.grader.judge.results import Result, TaskResult
from coursekit.grader.notebook.cells import Cell
from coursekit.grader.notebook.identify import Identifier
from coursekit.grader.notebook.work import Work, in_sheets_terms, pick_work
from coursekit.grader.notebook.written import has_document
from coursekit.grader.sandbox.host.sandbox import Sandbox
from coursekit.lms.submissions import File, Unreadable
from coursekit.sheets.sheet import Sheet

MAX_CODE_LINES = 20_000
MAX_CODE_CHARACTERS = 1_000_000


def grade_files(
    prepared: PreparedSheet, identify: Identifier, files: Sequence[File], sandbox: Sandbox
) -> tuple[Result, Sequence[Cell]]:
    """Return the result, and the cells of the notebooks that were graded."""
    sheet = prepared.sheet
    try:
        work = pick_work(files, sheet, identify)
        cells = in_sheets_terms(sheet, {name: hand_in.cells for name, hand_in in work.notebooks.items()})
        _refuse_too_much_code(cells, work)
    except Unreadable as error:
        return Result(unreadable=error.cause, unreadable_german=error.german), ()
    tasks = Examination(prepared, sandbox, cells, work.files).results(sheet.tasks)
    written = {task.name for task in sheet.tasks if not task.step}
    blank = [task for task in tasks if task.name in written and task.state == "blank"]
    if blank and has_document(files, sheet):
        tasks = tuple(replace(task, state="manual") if task in blank else task for task in tasks)
    doubts = (*work.doubts, *_doubts_on_the_sheet(work, tasks, sheet, identify))
    return Result(tasks, work.names, doubts, credit=prepared.credit), cells


def _refuse_too_much_code(cells: Sequence[Cell], work: Work) -> None:
    code = "\n".join(cell.source for cell in cells if cell.kind == "code")
    if len(code) > MAX_CODE_CHARACTERS or code.count("\n") > MAX_CODE_LINES:
        raise Unreadable(
            f"{', '.join(work.names)} has over {MAX_CODE_LINES:,} lines "
            f"or {MAX_CODE_CHARACTERS:,} characters of code",
            "Ihr Notebook enthält zu viel Code. Haben Sie große Datenmengen in eine Zelle kopiert?",
        )


def _doubts_on_the_sheet(
    work: Work, tasks: Sequence[TaskResult], sheet: Sheet, identify: Identifier
) -> list[Doubt]:
    """Ask about a notebook that is another sheet's, or none of the course's."""
    doubts = []
    for hand_in in work.notebooks.values():
        belongs_to = identify(hand_in.cells)
        if belongs_to not in (None, sheet.name):
            doubts.append(doubt("other-sheet", hand_in.file, belongs_to, sheet.name))
        elif belongs_to is None and not any(task.points for task in tasks):
            doubts.append(doubt("no-sheet", hand_in.file, sheet.name))
    return doubts
