"""A sheet's notebooks as one row of cells, which is how all later stations see them."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from coursekit.course.folder import Course
from coursekit.errors import CourseError
from coursekit.sheets.autotests import with_autotests
from coursekit.sheets.cells import SheetCell, read_cells
from coursekit.sheets.points import with_points
from coursekit.sheets.settings import NbgraderSettings, nbgrader_settings

TABLE_COLUMNS = ("student", "status", "points", "max_points", "note")


def own_cells(course: Course, notebook: Path) -> tuple[SheetCell, ...]:
    """One for each cell in the file, with the text from which its release is made."""
    cells = read_cells(notebook)
    kernel = (json.loads(notebook.read_bytes()).get("metadata") or {}).get("kernelspec") or {}
    if not (language := str(kernel.get("language") or "python")).lower().startswith(("python", "ipython")):
        raise CourseError(f"{course.shown(notebook)} is in {language}; only Python is graded")
    settings = nbgrader_settings(course, notebook.parent.name)
    return with_points(marked(with_autotests(course, notebook, cells), settings))


def marked(cells: Sequence[SheetCell], settings: NbgraderSettings) -> tuple[SheetCell, ...]:
    return tuple(replace(cell, source=settings.with_usual_markers(cell.source)) for cell in cells)


def framed(
    header: Sequence[SheetCell], cells: Sequence[SheetCell], footer: Sequence[SheetCell]
) -> tuple[SheetCell, ...]:
    """With those cells of nbgrader's header and footer that bear on a grade."""
    above, below = ([c for c in part if c.role != "text" and c.source.strip()] for part in (header, footer))
    return (*above, *cells, *below)


def header_and_footer(course: Course, settings: NbgraderSettings) -> Iterator[tuple[SheetCell, ...]]:
    for name in (settings.header, settings.footer):
        if name and not (course.root / name).is_file():
            raise CourseError(f"there is no {name}, which nbgrader_config.py names as header or footer")
        yield marked(read_cells(course.root / name), settings) if name else ()


def qualified(notebook: str, grade_id: str) -> str:
    return f"{re.sub('[^a-zA-Z0-9_-]', '_', notebook) or 'task'}-{grade_id}"


def joined(notebooks: Mapping[str, Sequence[SheetCell]]) -> tuple[SheetCell, ...]:
    """A grade_id need only be unique in its notebook, but names a column of the whole sheet."""
    uses = Counter([*TABLE_COLUMNS, *(cell.grade_id for cells in notebooks.values() for cell in cells)])

    def placed(cell: SheetCell, notebook: str) -> SheetCell:
        notebook = notebook if len(notebooks) > 1 else ""
        is_shared = cell.grade_id and uses[cell.grade_id] > 1 and (notebook or cell.has_points)
        own = {"grade_id": qualified(notebook, cell.grade_id)} if is_shared else {}
        return replace(cell, notebook=notebook, metadata=cell.metadata | own)

    return tuple(placed(cell, notebook) for notebook, cells in notebooks.items() for cell in cells)
