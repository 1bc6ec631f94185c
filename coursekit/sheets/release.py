"""The students' version of each sheet, made by nbgrader's own preprocessors."""

import ast
import shutil
from pathlib import Path
from typing import Any

from coursekit.course.folder import CONFIG_FILE, SETTINGS_FILE, Course
from coursekit.errors import CourseError
from coursekit.files import files_in, write_atomically
from coursekit.named_files import named_files
from coursekit.sheets.answers import LECTURERS_FILES
from coursekit.sheets.cells import SheetCell, read_cells
from coursekit.sheets.credit import with_rule
from coursekit.sheets.notebooks import own_cells
from coursekit.sheets.practice import for_practice
from coursekit.sheets.settings import nbgrader_settings, release_config
from coursekit.sheets.sheet import Sheet, load_sheet
from coursekit.sheets.side_files import holds_a_solution
from coursekit.sheets.traces import remove_traces
from evalkit.selfcheck.recorded import ENDING

# nbgrader's steps for `generate_assignment` after the header, without the one that needs a database.
PREPROCESSORS = (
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
    files = released_files(course, name)
    return _present(course, name) | {path: path.read_bytes() for path in files if path.is_file()} != files


def released_files(course: Course, name: str) -> dict[Path, bytes]:
    source, target = course.solution(name).parent, course.exercise(name)
    sheet = load_sheet(course, name)
    files = {
        target.with_name(path.name): _students_notebook(course, sheet, path)
        for path in course.solutions(name)
    }
    for shipped in sheet.side_files.shipped:
        path = source / shipped
        is_edited = holds_a_solution(path, sheet.nbgrader)
        files[target.parent / shipped] = (
            _students_file(course, sheet, path) if is_edited else path.read_bytes()
        )
    return files


def students_files(course: Course, name: str) -> list[Path]:
    """Return what students get of the released sheet's folder, into which other files may have strayed."""
    folder = course.exercise(name).parent
    notebooks = [path for path in course.exercises(name) if path.is_file()]
    present = {
        path.relative_to(folder).as_posix(): path for top in folder.iterdir() for path in files_in(top)
    }
    text = "\n".join(cell.source for path in notebooks for cell in read_cells(path))
    listed = [each for each in present if course.folder(name) / each in course.listed_files]
    listed += [f"{name}{ENDING}", *nbgrader_settings(course, name).not_overwritten]
    named = named_files(present, text, listed) - {*LECTURERS_FILES}
    return sorted([*notebooks, *(present[each] for each in named if not each.endswith(".ipynb"))])


def _present(course: Course, name: str) -> dict[Path, bytes]:
    """Without the help file, which `help` keeps."""
    paths = files_in(course.exercise(name).parent)
    return {path: path.read_bytes() for path in paths if path.name != f"{name}{ENDING}"}


def _students_file(course: Course, sheet: Sheet, path: Path) -> bytes:
    """With the stub in place of each solution, as in an answer cell."""
    import nbformat
    from nbgrader.preprocessors import ClearSolutions

    try:
        text = sheet.nbgrader.with_usual_markers(path.read_text(encoding="utf-8"))
        cell = nbformat.v4.new_code_cell(text, metadata={"nbgrader": {"solution": True}})
        ClearSolutions(config=release_config(course)).preprocess(nbformat.v4.new_notebook(cells=[cell]), {})
    except (ValueError, RuntimeError) as error:
        raise CourseError(f"nbgrader cannot release {course.shown(path)}: {error}") from error
    return str(cell.source).encode()


def _syntax_error(cell: SheetCell) -> str:
    from IPython.core.inputtransformer2 import TransformerManager

    if any(s.error for s in cell.statements):
        try:
            code = TransformerManager().transform_cell(cell.source)
            compile(code, "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        except SyntaxError as error:
            return f"SyntaxError in line {error.lineno}: {error.msg}"
    return ""


def _students_notebook(course: Course, sheet: Sheet, path: Path) -> bytes:
    import nbformat
    from nbgrader import preprocessors

    if (course.root / SETTINGS_FILE).is_file() and not (course.root / CONFIG_FILE).is_file():
        raise CourseError(f"{course.root} has no {CONFIG_FILE}")
    config, name, cells = release_config(course), sheet.name, own_cells(course, path)
    for number, stored in enumerate(cells, 1):
        # In a given cell of another course's sheet it may be meant, as code to mend.
        is_model = stored.role == "answer" and stored.secret.strip()
        if (is_model or not sheet.policy.allows_broken_cells) and (error := _syntax_error(stored)):
            raise CourseError(f"{course.shown(path)}, cell {number}: {error}")
    resources: dict[str, Any] = {"nbgrader": {"notebook": path.stem, "assignment": name}}
    try:
        notebook = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
        notebook.nbformat_minor = max(notebook.nbformat_minor, 5)
        for number, (cell, stored) in enumerate(zip(notebook.cells, cells, strict=True)):
            cell.id = stored.id or f"cell-{number}"  # nbformat would draw a random one
            cell.source = with_rule(stored.source, sheet.credit)
            if name in course.practice:
                cell.source = for_practice(cell.source, stored, path.stem, sheet)
        own = {id(cell) for cell in notebook.cells}
        preprocessors.IncludeHeaderFooter(config=config).preprocess(notebook, resources)
        for number, cell in enumerate(cell for cell in notebook.cells if id(cell) not in own):
            cell.id = f"frame-{number}"
        for step in PREPROCESSORS:
            notebook, resources = getattr(preprocessors, step)(config=config).preprocess(notebook, resources)
    except Exception as error:
        raise CourseError(f"nbgrader cannot release {name}: {error}") from error
    remove_traces(notebook)
    return str(nbformat.writes(notebook) + "\n").encode()
