"""Tells whether a student may have written an answer that the lecturer marks by hand."""

import posixpath
import re
from collections.abc import Sequence
from itertools import takewhile

from coursekit.course.folder import CREDITS
from coursekit.grader.notebook.align import Placed
from coursekit.grader.notebook.notebook import Notebook
from coursekit.lms.submissions import File
from coursekit.lms.unpack import Unpacker
from coursekit.sheets.cells import headings
from coursekit.sheets.code.stubs import written_lines
from coursekit.sheets.credit import with_rule
from coursekit.sheets.points import without_points
from coursekit.sheets.sheet import BY_HAND, Sheet, Task
from coursekit.sheets.side_files import ONLY_TO_READ

DOCUMENTS = (*BY_HAND, *ONLY_TO_READ, ".heic", ".txt", ".md", ".rtf", ".tex")
WORD = re.compile(r"[^\W\d]{2,}")
SENTENCE_WORDS = 5  # more than a line with the student's name has
COMMENT_OR_STRING = re.compile(r'''""".*?"""|\'\'\'.*?\'\'\'|"[^"\n]*"|'[^'\n]*'|#[^\n]*''', re.DOTALL)


def is_unanswered(task: Task, notebook: Notebook) -> bool:
    """Return whether its cell is there and untouched, with nothing added around it and no prose elsewhere."""
    given = _given_lines(notebook.sheet)
    own = [placed for placed in notebook.placed if placed.original is task.cell and placed.cell]
    if not (task.cell.is_solution and own):
        return False
    for placed in own:
        if _lines(placed.text) != _lines(task.cell.public) or (placed.cell and placed.cell.pictures):
            return False
        if any(_lines(near.text) - given for near in neighbours(placed, notebook.placed)):
            return False
    return not any(_has_prose(placed, given) for placed in notebook.placed)


def neighbours(middle: Placed, notebook: Sequence[Placed]) -> list[Placed]:
    """Return the cells above and below one, up to a cell of a task or one of the sheet's headings."""

    def is_near(placed: Placed) -> bool:
        original = placed.original
        if not (original and placed.cell):
            return True
        is_heading = original.kind == "markdown" and headings(original.public)
        is_unchanged = _lines(placed.text) == _lines(original.public)
        return not (original.is_solution or original.has_points or (is_heading and is_unchanged))

    position = notebook.index(middle)
    return [*takewhile(is_near, reversed(notebook[:position])), *takewhile(is_near, notebook[position + 1 :])]


def _lines(text: str) -> set[str]:
    """Return the lines without their numbers of points, which the release may have corrected."""
    return written_lines(without_points(text))


def _given_lines(sheet: Sheet) -> set[str]:
    texts = [with_rule(cell.public, credit) for cell in (*sheet.cells, *sheet.around) for credit in CREDITS]
    return {line for text in texts for line in _lines(text)}


def _has_prose(placed: Placed, given: set[str]) -> bool:
    """Return whether the cell holds a sentence or a picture that no other written task accounts for."""
    cell, original = placed.cell, placed.original
    if not cell or (original and original.is_solution and original.role == "manual"):
        return False
    lines = _lines(cell.source) - given
    if cell.kind == "code":
        own_text = "\n".join(line for line in cell.source.split("\n") if line.strip() not in given)
        lines = set(COMMENT_OR_STRING.findall(own_text))
    elif cell.pictures and lines:
        return True
    return any(len(WORD.findall(line)) >= SENTENCE_WORDS for line in lines)


def has_document(files: Sequence[File], sheet: Sheet) -> bool:
    """Return whether a photo, a document or online text came along that may hold a written answer."""
    return any(_is_own_document(file, sheet) for file in Unpacker().walk(files))


def _is_own_document(file: File, sheet: Sheet) -> bool:
    name = posixpath.basename(file.name)
    if not name.lower().endswith(DOCUMENTS):
        return False
    is_empty = file.is_whole and not re.sub(rb"<[^>]*>|\s", b"", file.data)
    is_the_sheets = name in map(posixpath.basename, sheet.side_files.fixed) or name in sheet.side_files.code
    return not (is_empty or is_the_sheets)
