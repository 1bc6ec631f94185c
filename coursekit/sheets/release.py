"""The students' version of each sheet, made by nbgrader's own preprocessors."""

import shutil
from pathlib import Path
from typing import Any

from coursekit.course import Course
from coursekit.errors import CourseError
from coursekit.files import files_in, write_atomically
from coursekit.sheets.credit import with_rule
from coursekit.sheets.notebooks import own_cells
from coursekit.sheets.practice import for_practice
from coursekit.sheets.settings import CONFIG_FILE, nbgrader_config
from coursekit.sheets.sheet import Sheet, load_sheet
from coursekit.sheets.side_files import holds_a_solution
from coursekit.sheets.traces import remove_traces, secret_pictures
from evalkit.selfcheck.recorded import ENDING

# nbgrader's steps for `generate_assignment`, without the one that needs a database.
PREPROCESSORS = (
    "IncludeHeaderFooter",
    "LockCells",
    "ClearSolutions",
    "ClearOutput",
    "CheckCellMetadata",
    "ClearHiddenTests",
    "ClearMarkScheme",
    "ComputeChecksums",
    "CheckCellMetadata",
)


def release(course: Course) -> list[Path]:
    return [path for name in course.sheets for path in release_sheet(course, name)]


def release_sheet(course: Course, name: str) -> list[Path]:
    """Returns the students' notebooks. A sheet that is refused keeps its earlier release."""
    files = released_files(course, name)
    for path in _present(course, name).keys() - files.keys():
        path.unlink()
    for path, data in files.items():
        write_atomically(path, data)
    shutil.rmtree(course.exercise(name).with_name(".ipynb_checkpoints"), ignore_errors=True)
    return [path for path in files if path.suffix == ".ipynb"]


def is_stale(course: Course, name: str) -> bool:
    return _present(course, name) != released_files(course, name)


def released_files(course: Course, name: str) -> dict[Path, bytes]:
    source, target = course.solution(name).parent, course.exercise(name)
    sheet = load_sheet(course, name)
    files = {
        target.with_name(path.name): _students_notebook(course, sheet, path)
        for path in course.solutions(name)
    }
    beside = {path for top in sheet.files for path in files_in(top)} - secret_pictures(sheet.cells, source)
    files |= {target.parent / path.relative_to(source): path.read_bytes() for path in sorted(beside)}
    for path in filter(holds_a_solution, sorted(beside)):
        files[target.parent / path.relative_to(source)] = _students_file(course, path)
    return files


def _present(course: Course, name: str) -> dict[Path, bytes]:
    """Without the help file, which `help` keeps."""
    paths = files_in(course.exercise(name).parent)
    return {path: path.read_bytes() for path in paths if path.name != f"{name}{ENDING}"}


def _students_file(course: Course, path: Path) -> bytes:
    """With the stub in place of each solution, as in an answer cell."""
    import nbformat
    from nbgrader.preprocessors import ClearSolutions

    try:
        cell = nbformat.v4.new_code_cell(
            path.read_text(encoding="utf-8"), metadata={"nbgrader": {"solution": True}}
        )
        ClearSolutions(config=nbgrader_config(course)).preprocess(nbformat.v4.new_notebook(cells=[cell]), {})
    except (ValueError, RuntimeError) as error:
        raise CourseError(f"nbgrader cannot release {path.relative_to(course.root)}: {error}") from error
    return str(cell.source).encode()


def _students_notebook(course: Course, sheet: Sheet, path: Path) -> bytes:
    import nbformat
    from nbgrader import preprocessors

    if not (course.root / CONFIG_FILE).is_file():
        raise CourseError(f"{course.root} has no {CONFIG_FILE}")
    config = nbgrader_config(course)
    config.ClearMarkScheme.check_attachment_leakage = False  # they are removed below
    name, cells = sheet.name, own_cells(course, path)
    resources: dict[str, Any] = {"nbgrader": {"notebook": path.stem, "assignment": name}}
    try:
        notebook = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
        notebook.nbformat_minor = max(notebook.nbformat_minor, 5)
        for number, (cell, stored) in enumerate(zip(notebook.cells, cells, strict=True)):
            cell.id = stored.id or f"cell-{number}"  # nbformat would draw a random one
            cell.source = with_rule(stored.source, sheet.credit)
            if name in course.practice:
                cell.source = for_practice(cell.source, stored, path.stem, sheet)
        for step in PREPROCESSORS:
            notebook, resources = getattr(preprocessors, step)(config=config).preprocess(notebook, resources)
    except Exception as error:
        raise CourseError(f"nbgrader cannot release {name}: {error}") from error
    remove_traces(notebook)
    return str(nbformat.writes(notebook) + "\n").encode()
