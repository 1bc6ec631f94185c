"""The students' version of each sheet, made by nbgrader's own preprocessors."""

import shutil
from pathlib import Path
from typing import Any

from coursekit.course import Course
from coursekit.errors import CourseError
from coursekit.files import files_in, write_atomically
from coursekit.sheets.credit import with_rule
from coursekit.sheets.sheet import load_sheet
from coursekit.sheets.traces import remove_traces, secret_pictures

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
    files = {target: _students_notebook(course, name)}
    sheet = load_sheet(course, name)
    beside = {path for top in sheet.files for path in files_in(top)} - secret_pictures(sheet.cells, source)
    files |= {target.parent / path.relative_to(source): path.read_bytes() for path in sorted(beside)}
    return files


def _present(course: Course, name: str) -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in files_in(course.exercise(name).parent)}


def _students_notebook(course: Course, name: str) -> bytes:
    import nbformat
    from nbgrader import preprocessors
    from traitlets.config.loader import ConfigFileNotFound, PyFileConfigLoader

    try:
        config = PyFileConfigLoader("nbgrader_config.py", str(course.root)).load_config()
    except ConfigFileNotFound as error:
        raise CourseError(f"{course.root} has no nbgrader_config.py") from error
    config.ClearMarkScheme.check_attachment_leakage = False  # they are removed below
    sheet = load_sheet(course, name)
    resources: dict[str, Any] = {"nbgrader": {"notebook": name, "assignment": name}}
    try:
        notebook = nbformat.reads(course.solution(name).read_text(encoding="utf-8-sig"), as_version=4)
        notebook.nbformat_minor = max(notebook.nbformat_minor, 5)
        for number, (cell, stored) in enumerate(zip(notebook.cells, sheet.cells, strict=True)):
            cell.id = stored.id or f"cell-{number}"  # nbformat would draw a random one
            cell.source = with_rule(stored.source, sheet.credit)
        for step in PREPROCESSORS:
            notebook, resources = getattr(preprocessors, step)(config=config).preprocess(notebook, resources)
    except Exception as error:
        raise CourseError(f"nbgrader cannot release {name}: {error}") from error
    remove_traces(notebook)
    return str(nbformat.writes(notebook) + "\n").encode()
