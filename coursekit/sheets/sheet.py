"""A sheet, ready for grading: its setup, its tasks, and which names each test takes from the student."""

import ast
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from pathlib import Path

from coursekit.course.folder import Course, Credit
from coursekit.errors import CourseError
from coursekit.sheets.answers import ANSWERS_FILE, Answers, read_answers
from coursekit.sheets.cells import SheetCell, headings
from coursekit.sheets.code.statements import Statement, needed_for, split_cell
from coursekit.sheets.code.stubs import code_lines
from coursekit.sheets.credit import credit_for
from coursekit.sheets.notebooks import framed, header_and_footer, joined, own_cells
from coursekit.sheets.policy import OWN, STOCK, Policy
from coursekit.sheets.settings import NbgraderSettings, nbgrader_settings
from coursekit.sheets.side_files import SideFiles, side_files

POINTS_IN_TITLE = re.compile(r"\s*\([\d,.]+ (?:Punkte?|points?)\)$")

BY_HAND = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf")  # may hold a written answer


@dataclass(frozen=True, eq=False)
class Step:
    """A cell that the judge runs: a test, or a given cell that a test builds on."""

    cell: SheetCell
    names: frozenset[str]  # taken from the student
    after: frozenset["Step"]  # earlier steps whose names it uses


@dataclass(frozen=True, eq=False)
class Task:
    name: str
    title: str
    points: float
    cell: SheetCell
    answer_cells: tuple[SheetCell, ...]
    step: Step | None  # None where the lecturer marks by hand
    answers: Answers
    reuses_name: bool  # a later cell of the sheet binds one of its names anew

    @cached_property
    def names(self) -> frozenset[str]:
        """All that its test takes from the student."""
        steps = (self.step, *self.step.after) if self.step else ()
        return frozenset(name for step in steps for name in step.names)

    @cached_property
    def own_names(self) -> frozenset[str]:
        """What the task asks for."""
        if name := self.answers.function or self.answers.value:
            return frozenset({name})
        written = {name for cell in self.answer_cells for s in cell.statements for name in s.writes}
        return self.names & written or self.names

    @cached_property
    def visible_test(self) -> frozenset[str]:
        """The texts of its statements."""
        return (
            frozenset(s.text for s in split_cell(self.cell.public.strip("\n"))) if self.step else frozenset()
        )


@dataclass(frozen=True)
class Sheet:
    name: str
    title: str
    cells: tuple[SheetCell, ...]
    setup_cells: tuple[SheetCell, ...]  # given code that no answer affects
    steps: tuple[Step, ...]
    tasks: tuple[Task, ...]
    side_files: SideFiles
    nbgrader: NbgraderSettings
    has_answers_file: bool
    credit: Credit
    file_names: tuple[str, ...]  # of its notebooks
    around: tuple[SheetCell, ...]  # all cells of nbgrader's header and footer

    @cached_property
    def setup(self) -> tuple[Statement, ...]:
        return tuple(s for cell in self.setup_cells for s in cell.statements)

    @property
    def opening_cells(self) -> tuple[SheetCell, ...]:
        """Those of the setup that stand above all other code."""
        top = takewhile(lambda cell: cell.role == "given", (c for c in self.cells if c.kind == "code"))
        return self.setup_cells[: len(list(top))]

    @property
    def files(self) -> dict[str, Path]:
        """Those that lie beside the notebook while it is graded, by their path from it."""
        return self.side_files.paths

    @cached_property
    def notebooks(self) -> list[str]:
        """As in `SheetCell.notebook`."""
        return list(dict.fromkeys(cell.notebook for cell in self.cells))

    @cached_property
    def reads_notebooks(self) -> bool:
        return any("ipynb" in s.text or "nbimporter" in s.imports for c in self.cells for s in c.statements)

    @cached_property
    def policy(self) -> Policy:
        """A sheet with known answers or instant help was written for this grader, any other for nbgrader."""
        imports = (module for cell in self.cells for s in cell.statements for module in s.imports)
        has_help = any(module.startswith("evalkit.selfcheck") for module in imports)
        return OWN if has_help or any(task.answers != Answers() for task in self.tasks) else STOCK

    def takes_file(self, name: str) -> bool:
        """Whether a file that is handed in beside the notebook is needed whole."""
        if self.side_files.edited or self.policy.takes_any_file:
            return self.side_files.may_count(name)
        may_be_answer = name.lower().endswith(BY_HAND) and not all(task.step for task in self.tasks)
        return may_be_answer or name.rpartition("/")[2] in self.side_files.modules

    @property
    def max_points(self) -> float:
        return sum(task.points for task in self.tasks)

    @property
    def model(self) -> list[Statement]:
        return [s for cell in self.cells if cell.is_solution for s in cell.statements]

    @cached_property
    def functions(self) -> frozenset[str]:
        """The answers that are functions."""
        defined = {name for s in self.model if s.kind == "definition" for name in s.binds}
        return frozenset(name for task in self.tasks for name in task.names & defined)

    @cached_property
    def visible_checks(self) -> frozenset[str]:
        """The texts of the visible tests' statements that call an answer."""
        answers = {name for task in self.tasks for name in task.names}
        visible = [s for task in self.tasks if task.step for s in split_cell(task.cell.public.strip("\n"))]
        helpers = [s for s in visible if s.kind == "definition"]
        return frozenset(
            s.text for s in visible if s not in helpers and needed_for(s.reads, helpers) & answers
        )

    @cached_property
    def answer_lines(self) -> frozenset[str]:
        """The lines that the answer cells hold before a student writes anything."""
        return frozenset(line for cell in self.cells if cell.is_solution for line in code_lines(cell.public))

    def personal_names(self, task: Task) -> list[str]:
        """Return the data behind a value that differ by student, as with a matriculation number."""
        if not task.names - task.own_names - self.functions or not task.answer_cells:
            return []
        above = self.cells[: self.cells.index(task.answer_cells[-1])]
        own = [s for c in above if c.role != "test" and c not in self.setup_cells for s in c.statements]
        variables = {name for statement in own if statement.kind == "other" for name in statement.binds}
        return sorted(needed_for(task.own_names, [*self.model, *own]) & variables - task.own_names)

    @property
    def student_imports(self) -> set[str]:
        """Modules that the given cells and the model solution import."""
        cells = (cell for cell in self.cells if cell.role != "test")
        return {module for cell in cells for s in cell.statements for module in s.imports}


def load_sheet(course: Course, name: str) -> Sheet:
    course.require_sheet(name)
    path = course.solution(name)
    settings = nbgrader_settings(course, name)
    notebooks = {each.stem: own_cells(course, each) for each in course.solutions(name)}
    where = course.shown(path.parent)
    for stem, own in notebooks.items():
        _validate(own, where + f"/{stem}.ipynb" * (len(notebooks) > 1))
    header, footer = header_and_footer(course, settings)
    cells = joined({stem: framed(header, own, footer) for stem, own in notebooks.items()})
    if not any(cell.has_points for cell in cells):
        raise CourseError(f"{where}: no cell has points; mark the test cells in nbgrader's toolbar")
    beside = side_files(path.parent, (*header, *cells, *footer), settings, course.listed_files)
    # No notebook may see another's names, and no given cell the lecturer's copy of a file that students edit.
    setup = set() if len(notebooks) > 1 or beside.edited else _setup_cells(cells)
    steps = _steps(cells, setup)
    bare = list(_tasks(cells, steps))
    models = {task.name: "\n".join(cell.without_markers for cell in task.answer_cells) for task in bare}
    answers = read_answers(path.with_name(ANSWERS_FILE), models)
    tasks = tuple(
        replace(task, title=_own_title(task, bare), answers=answers.get(task.name, Answers()))
        for task in bare
    )
    return Sheet(
        name=name,
        title=(len(notebooks) == 1 and sheet_title(cells)) or name,
        cells=cells,
        setup_cells=tuple(cells[index] for index in sorted(setup)),
        steps=tuple(steps.values()),
        tasks=tasks,
        side_files=beside,
        nbgrader=settings,
        has_answers_file=path.with_name(ANSWERS_FILE).exists(),
        credit=credit_for(course, name),
        file_names=tuple(f"{stem}.ipynb" for stem in notebooks),
        around=(*header, *footer),
    )


def sheet_title(cells: tuple[SheetCell, ...]) -> str:
    return next((text for cell in cells if cell.kind == "markdown" for text in headings(cell.public)), "")


def _validate(cells: tuple[SheetCell, ...], where: str) -> None:
    ids = [cell.grade_id for cell in cells if cell.grade_id]
    for number, cell in enumerate(cells, 1):
        at = f"{where}, cell {number}"
        points = cell.metadata.get("points")
        if (cell.has_points or cell.is_solution) and not re.fullmatch(r"[\w-]+", cell.grade_id):
            raise CourseError(f"{at}: needs a grade_id of letters, digits, - and _")
        if ids.count(cell.grade_id) > 1:
            raise CourseError(f"{at}: the grade_id `{cell.grade_id}` is used twice")
        if cell.has_points and not (isinstance(points, int | float) and 0 <= points < math.inf):
            raise CourseError(f"{at}: needs a number of points")
        # Elsewhere it may be meant, as code to mend; and IPython allows `await` outside a function.
        for error in (s.error for s in cell.statements if s.error and cell.role == "test"):
            if not re.search("await|async", error.message):
                raise CourseError(
                    f"{at}: {error.kind} in line {error.line}: {error.message}; "
                    "no answer could pass this test, so mend that line and run the command again. "
                    "Students' copies need no change"
                )


def _setup_cells(cells: tuple[SheetCell, ...]) -> set[int]:
    """The given cells before the first answer, and later ones that could as well stand there."""
    setup, bound, personal = set(), set[str](), set[str]()
    answered = False
    for index, cell in enumerate(cells):
        own = [s for s in cell.statements if s.kind != "import"]
        reads = {name for s in own for name in s.reads}
        writes = {name for s in own for name in s.writes}
        if cell.role == "given" and not (answered and (reads & personal or writes & bound)):
            setup.add(index)
        elif cell.kind == "code":
            answered = True
            personal |= {name for s in own for name in s.binds} if cell.role != "test" else set()
        bound |= writes
    return setup


def _steps(cells: tuple[SheetCell, ...], setup: set[int]) -> dict[int, Step]:
    steps: dict[int, Step] = {}
    owner: dict[str, Step | None] = {}  # who bound a name last; None for the student
    helpers: dict[str, Statement] = {}  # the sheet's own functions, as last defined
    modules = {name for cell in cells for s in cell.statements if s.kind == "import" for name in s.binds}
    for index, cell in enumerate(cells):
        writes = {name for s in cell.statements for name in s.writes} - modules
        if cell.is_solution:
            owner |= dict.fromkeys(writes)
        elif index in setup:
            helpers |= {name: s for s in cell.statements if s.kind == "definition" for name in s.binds}
        elif cell.kind == "code":
            inputs: set[str] = set()
            bound: set[str] = set()
            for statement in cell.statements:
                if isinstance(loop := statement.node, ast.For):  # binds its variable before it reads it
                    bound |= {node.id for node in ast.walk(loop.target) if isinstance(node, ast.Name)}
                inputs |= needed_for(statement.reads, helpers.values()) - bound
                helpers |= dict.fromkeys(statement.binds if statement.kind == "definition" else (), statement)
                bound |= statement.binds
            earlier = {step for name in inputs if (step := owner.get(name))}
            steps[index] = Step(
                cell,
                names=frozenset(name for name in inputs if name in owner and owner[name] is None),
                after=frozenset(earlier.union(*(step.after for step in earlier))),
            )
            owner |= dict.fromkeys(bound | (writes - steps[index].names), steps[index])
    return steps


def _own_title(task: Task, tasks: list[Task]) -> str:
    parts = [other.name for other in tasks if other.title == task.title]
    return f"{task.title}, Teil {parts.index(task.name) + 1}" if task.name != parts[0] else task.title


def _tasks(cells: tuple[SheetCell, ...], steps: dict[int, Step]) -> Iterator[Task]:
    title = ""
    answer_cells: list[SheetCell] = []
    for index, cell in enumerate(cells):
        if cell.notebook != cells[index - 1].notebook:
            title, answer_cells = "", []
        if cell.kind == "markdown" and (found := headings(cell.public)):
            title = POINTS_IN_TITLE.sub("", found[-1])
        if cell.is_solution:
            answer_cells.append(cell)
        if cell.has_points:
            step = steps[index] if cell.role == "test" else None
            later = (s for c in cells[index:] if c.role != "test" for s in c.statements)
            yield Task(
                name=cell.grade_id,
                title=f"{cell.notebook}: {title}" if cell.notebook and title else title or cell.grade_id,
                points=float(cell.metadata["points"]),
                cell=cell,
                answer_cells=tuple(answer_cells),
                step=step,
                answers=Answers(),
                reuses_name=step is not None and any(s.writes & step.names for s in later),
            )
            answer_cells = []
