"""The code that anybody may have: from the book, evalkit and the sheets, and the answers that we expect."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from coursekit.course.folder import Course
from coursekit.errors import CourseError
from coursekit.files import files_in
from coursekit.sheets.cells import read_cells
from coursekit.sheets.sheet import Sheet

_EVALKIT = Path(__file__).parents[3] / "evalkit"
_FENCED = re.compile(r"^ *```.*?\n(.*?)^ *```", re.MULTILINE | re.DOTALL)


def usual_code(course: Course, sheet: Sheet) -> list[str]:
    paths = [
        *files_in(course.root / "chapters"),
        *(path for name in course.sheets for path in files_in(course.folder(name))),
        *_EVALKIT.glob("*.py"),
    ]
    known = [
        answer.code
        for task in sheet.tasks
        for answer in (*task.answers.right_answers, *task.answers.wrong_answers)
    ]
    return [*known, *(code for path in paths for code in _code_in(path))]


def _code_in(path: Path) -> Iterator[str]:
    if path.suffix == ".ipynb":
        with suppress(CourseError):  # a draft
            for cell in read_cells(path):
                yield from [cell.source] if cell.kind == "code" else _FENCED.findall(cell.source)
    elif path.suffix in (".py", ".md"):
        text = path.read_text(encoding="utf-8", errors="replace")
        yield from [text] if path.suffix == ".py" else _FENCED.findall(text)
