"""Faults of a sheet that show by reading it."""

from collections.abc import Iterator
from contextlib import suppress

from coursekit.course.folder import CONFIG_FILE, Course
from coursekit.errors import CourseError, listed
from coursekit.named_files import named_files
from coursekit.sheets.cells import HIDDEN_TESTS, SOLUTION, read_cells
from coursekit.sheets.points import restated
from coursekit.sheets.reading import is_taken_out, reading
from coursekit.sheets.sheet import Sheet


def faults_in(course: Course, sheet: Sheet) -> list[str]:
    return [*_stray_markers(sheet), *_dead_references(course, sheet), *_withheld_files(sheet)]


def notes_on(course: Course, sheet: Sheet) -> Iterator[str]:
    """What its release does that the lecturer may not expect."""
    yield from course.left_out_of(sheet.name)
    yield from (f"{name} in {CONFIG_FILE} has no effect here" for name in sheet.nbgrader.unheeded)
    for task in sheet.tasks:
        for name in dict.fromkeys(entry.name for entry in task.answers.wrong):
            if not task.answers.mistake(name).says:
                yield f"`{name}` is no mistake that `{task.name}` knows, so its credit has no effect"
    if edited := sheet.side_files.edited:
        yield f"students edit {', '.join(edited)}, so their own copy is graded"
    folder = course.folder(sheet.name)
    for path in sorted(folder.glob("*.ipynb")):
        with suppress(CourseError):
            for line in (line for line in restated(read_cells(path)) if line.is_correction):
                yield f"the cells' points count, so students read `{line.new}` for `{line.old}`"


def shipping_list(sheet: Sheet) -> Iterator[str]:
    """Say which of the files beside the notebook students get, and which stay behind."""
    files = sheet.side_files
    for_grading = [name for name in files.left_behind if name in files.for_grading]
    unused = [name for name in files.left_behind if name not in files.for_grading]
    if files.shipped:
        yield f"ships: {listed(files.shipped)}"
    if for_grading:
        yield f"stays behind, for grading only: {listed(for_grading)}"
    if unused:
        yield f"stays behind, since neither the sheet nor `course.files` names it: {listed(unused)}"


def _withheld_files(sheet: Sheet) -> Iterator[str]:
    """Name the files that the model solution needs, and that students do not get."""
    files = sheet.side_files
    solutions = "\n".join(cell.source for cell in sheet.cells if cell.is_solution and cell.kind == "code")
    for name in sorted(named_files(files.paths, solutions) - {*files.shipped}):
        yield (
            f"the model solution names {name}, which students do not get; name it in the sheet's text, "
            "list it in `course.files`, or delete it if the solution only writes it"
        )


def _stray_markers(sheet: Sheet) -> Iterator[str]:
    asked = {name for task in sheet.tasks for name in task.own_names}
    for number, cell in enumerate(sheet.cells, 1):
        if SOLUTION[0] in cell.source and not cell.is_solution:
            yield f"cell {number} holds a solution, but is not marked as an answer cell"
        if HIDDEN_TESTS[0] in cell.source and cell.role != "test":
            yield f"cell {number} holds hidden tests, but is not marked as a test cell"
        defined = {name for s in cell.statements if s.kind == "definition" for name in s.binds}
        if (
            not sheet.policy.allows_broken_cells
            and cell.role == "given"
            and (names := sorted(defined & asked))
        ):
            yield f"cell {number} is released whole, but defines `{names[0]}`, which a task asks for"
    # Such a test may look at a file or a figure, unless the sheet has no answer at all.
    has_answers = sheet.side_files.edited or any(c.is_solution and c.kind == "code" for c in sheet.cells)
    for task in sheet.tasks:
        if task.step and not task.names and not has_answers:
            yield f"`{task.name}` tests no name from an answer cell; is the answer's cell marked as one?"


def _dead_references(course: Course, sheet: Sheet) -> Iterator[str]:
    sections = {task.answers.see for task in sheet.tasks}
    sections = (sections | {wrong.see for task in sheet.tasks for wrong in task.answers.wrong}) - {""}
    for see in sorted(sections):
        if reading(course, see) is None and not is_taken_out(course, see):
            yield f"the book has no section `{see}`"
