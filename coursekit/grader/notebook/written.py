"""What a student has written in and around the sheet's cells, judged by its text alone."""

import posixpath
import re
from collections.abc import Callable, Mapping, Sequence
from itertools import takewhile

from coursekit.course.folder import CREDITS
from coursekit.grader.faults import Fault
from coursekit.grader.judge.results import TaskResult
from coursekit.grader.notebook.cells import Cell
from coursekit.lms.submissions import File
from coursekit.sheets.cells import SheetCell, headings
from coursekit.sheets.code.statements import split_cell
from coursekit.sheets.code.stubs import code_lines, written_lines
from coursekit.sheets.credit import with_rule
from coursekit.sheets.sheet import BY_HAND, Sheet, Task
from coursekit.sheets.side_files import ONLY_TO_READ

DOCUMENTS = (*BY_HAND, *ONLY_TO_READ, ".heic", ".txt", ".md", ".rtf", ".tex")
WORD = re.compile(r"[^\W\d]{2,}")
SENTENCE_WORDS = 5  # more than a line with her name has


def written_answer(task: Task, sheet: Sheet, cells: Sequence[Cell]) -> TaskResult:
    """Blank only if its cell is there and untouched, with nothing added around it and no prose elsewhere."""
    texts = (with_rule(cell.public, credit) for cell in sheet.cells for credit in CREDITS)
    given = [
        *(written_lines(c.public) for c in (*sheet.cells, *sheet.around)),
        *map(written_lines, texts),
        set(),
    ]
    others = {cell.grade_id for cell in sheet.cells if cell.is_solution or cell.has_points} - {task.name}
    own = [index for index, cell in enumerate(cells) if _is_copy(cell, task.cell)]
    touched = any(
        written_lines(cells[index].source) != written_lines(task.cell.public) or cells[index].pictures
        for index in own
    )

    def is_near(cell: Cell) -> bool:
        is_heading = cell.kind == "markdown" and headings(cell.source) and written_lines(cell.source) in given
        return not (cell.grade_id in others or is_heading)

    ways = (way for index in own for way in (reversed(cells[:index]), cells[index + 1 :]))
    added = any(written_lines(cell.source) not in given for way in ways for cell in takewhile(is_near, way))
    answers = {cell.grade_id for cell in sheet.cells if cell.is_solution}
    loose = (cell for cell in cells if cell.grade_id not in answers)
    given_lines = set[str]().union(*given)
    is_untouched = task.cell.is_solution and own and not touched and not added
    blank = is_untouched and not any(_has_prose(cell, given_lines) for cell in loose)
    return TaskResult(task.name, "blank" if blank else "manual")


def _has_prose(cell: Cell, given: set[str]) -> bool:
    """A sentence of her own, or a picture that she has pasted."""
    lines = written_lines(cell.source) - given
    if cell.kind == "code":
        lines = {line for line in lines if line.startswith("#")}
    elif cell.pictures and lines:
        return True
    return any(len(WORD.findall(line)) >= SENTENCE_WORDS for line in lines)


def may_hold_an_answer(file: File, sheet: Sheet) -> bool:
    """A photo, a document or the LMS's online text, unless the sheet brings it or its code asks for it."""
    name = posixpath.basename(file.name)
    if not name.lower().endswith(DOCUMENTS):
        return False
    is_empty = file.is_whole and not re.sub(rb"<[^>]*>|\s", b"", file.data)
    is_the_sheets = name in map(posixpath.basename, sheet.side_files.fixed) or name in sheet.side_files.code
    return not (is_empty or is_the_sheets)


def has_own_code(task: Task, cells: Sequence[Cell]) -> bool:
    copies = ((cell, answer) for answer in task.answer_cells for cell in cells if _is_copy(cell, answer))
    return any(code_lines(cell.source) - code_lines(answer.public) for cell, answer in copies)


def position_of(task: Task, cells: Sequence[Cell]) -> int | None:
    """Where the task's test stands or, in a notebook without it, where it would."""
    ids = [task.name, *(cell.grade_id for cell in task.answer_cells)]
    if task.reuses_name and max(sum(cell.grade_id == key for cell in cells) for key in ids) != 1:
        return None
    definition = re.compile(rf"^def ({'|'.join(map(re.escape, task.own_names))})\b", re.MULTILINE)
    signs: list[Callable[[Cell], object]] = [
        lambda cell: cell.grade_id in ids,
        lambda cell: cell.source.strip() == task.cell.public.strip() != "",
        lambda cell: definition.search(cell.source),
    ]
    found = (max((at for at, cell in enumerate(cells) if sign(cell)), default=None) for sign in signs)
    return next((at for at in found if at is not None), None)


def task_of_line(fault: Fault, sheet: Sheet, sources: Mapping[str, str]) -> Task | None:
    """The task whose function holds the line of a fault."""
    for statement in split_cell(sources.get(fault.cell, "")):
        node = statement.node
        if statement.error == fault or (node and node.lineno <= fault.line <= (node.end_lineno or 0)):
            return next(
                (task for task in sheet.tasks if task.own_names & statement.binds & sheet.functions), None
            )
    return None


def is_misplaced(task: Task, sheet: Sheet, cells: Sequence[Cell]) -> bool:
    """Whether an answer stands in a Markdown or raw cell, where it does not run."""
    for answer in (cell for cell in task.answer_cells if cell.kind == "code"):
        if any(cell.kind != "code" and _is_copy(cell, answer) for cell in cells):
            return True
    given = {line for cell in sheet.cells if cell.kind != "code" for line in written_lines(cell.source)}
    texts = (cell.source for cell in cells if cell.kind != "code" or cell.source.lstrip().startswith("%%"))
    names = "|".join(map(re.escape, task.own_names))
    definition = re.compile(rf"def ({names})\s*\(|({names})\s*=[^=]")
    return any(definition.match(line) for text in texts for line in written_lines(text) - given)


def _is_copy(cell: Cell, original: SheetCell) -> bool:
    return cell.grade_id == original.grade_id or bool(original.id and cell.id == original.id)
