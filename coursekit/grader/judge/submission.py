"""One student's files, from picking the notebook to its result. Runs in a judge."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from coursekit.course.folder import Course
from coursekit.errors import CourseError
from coursekit.grader.doubts import doubt
from coursekit.grader.judge.examination import Examination, PreparedSheet
from coursekit.grader.judge.results import Result
from coursekit.grader.notebook.cells import Cell
from coursekit.grader.notebook.work import DEFINITION, in_sheets_terms, pick_work, traits
from coursekit.grader.notebook.written import may_hold_an_answer
from coursekit.grader.sandbox.host.sandbox import Sandbox
from coursekit.lms.submissions import File, Unreadable
from coursekit.lms.unpack import Unpacker
from coursekit.sheets.cells import read_cells

MAX_CODE_LINES = 20_000
MAX_CODE_CHARACTERS = 1_000_000


@dataclass(frozen=True)
class Identifier:
    """Tells sheets apart by the ids of their answer and test cells, and by the functions asked for."""

    traits: Mapping[str, frozenset[str]]
    expected: str

    def __call__(self, cells: Sequence[Cell]) -> str | None:
        found = traits(cells)
        best = max(self.traits, key=lambda name: (len(found & self.traits[name]), name == self.expected))
        return best if found & self.traits[best] else None


def identifier(course: Course, expected: str) -> Identifier:
    known = {}
    for name in course.sheets:
        try:
            everything = (cell for path in course.solutions(name) for cell in read_cells(path))
            cells = [cell for cell in everything if cell.is_solution or cell.has_points]
        except CourseError:
            continue  # a broken draft must not hold up another sheet's grading
        functions = (found for cell in cells if cell.is_solution for found in DEFINITION.findall(cell.source))
        known[name] = frozenset({*functions, *(cell.grade_id for cell in cells)} - {""})
    return Identifier(known, expected)


def unreadable(error: Unreadable) -> Result:
    return Result(unreadable=error.cause, unreadable_german=error.german)


def grade_files(
    prepared: PreparedSheet, identify: Identifier, files: Sequence[File], sandbox: Sandbox
) -> tuple[Result, Sequence[Cell]]:
    """The result, and the cells of the notebooks that were graded."""
    sheet = prepared.sheet
    try:
        work = pick_work(files, sheet, identify)
        cells = in_sheets_terms(sheet, {name: each.cells for name, each in work.notebooks.items()})
        code = "\n".join(cell.source for cell in cells if cell.kind == "code")
        if len(code) > MAX_CODE_CHARACTERS or code.count("\n") > MAX_CODE_LINES:
            raise Unreadable(
                f"{work.name} has over {MAX_CODE_LINES:,} lines "
                f"or {MAX_CODE_CHARACTERS:,} characters of code",
                "Ihr Notebook enthält zu viel Code. Haben Sie große Datenmengen in eine Zelle kopiert?",
            )
    except Unreadable as error:
        return unreadable(error), ()
    tasks = Examination(prepared, sandbox, cells, work.files).results(sheet.tasks)
    unwritten = {
        t.name for t, result in zip(sheet.tasks, tasks, strict=True) if not t.step and result.state == "blank"
    }
    if unwritten and any(may_hold_an_answer(file, sheet) for file in Unpacker().walk(files)):
        tasks = tuple(replace(task, state="manual") if task.name in unwritten else task for task in tasks)
    doubts = list(work.doubts)
    for hand_in in work.notebooks.values():
        belongs_to = identify(hand_in.cells)
        if belongs_to not in (None, sheet.name):
            doubts.append(doubt("other-sheet", hand_in.file, belongs_to, sheet.name))
        elif belongs_to is None and not any(task.points for task in tasks):
            doubts.append(doubt("no-sheet", hand_in.file, sheet.name))
    return Result(tasks, work.name, tuple(doubts), credit=prepared.credit), cells
