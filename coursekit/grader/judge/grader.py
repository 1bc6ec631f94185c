"""Sets up the grading of one sheet: the sandboxes, the judge's names, and a trial with the model solution."""

import sys
import tempfile
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, chdir, contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from coursekit.course.folder import Course, Credit
from coursekit.errors import CourseError
from coursekit.grader.judge.examination import PreparedSheet
from coursekit.grader.judge.model import prepare
from coursekit.grader.judge.pool import Crash, Key, Outcome, in_parallel
from coursekit.grader.judge.trial import NOT_THE_MODELS, Trial, try_model
from coursekit.grader.judge.trial import as_handed_in as as_handed_in
from coursekit.grader.sandbox.guest.absent import absent_libraries
from coursekit.grader.sandbox.host.sandbox import Kernel, Sandbox, copy_files
from coursekit.grader.sandbox.jupyter import Printed
from coursekit.sheets.boundary import inside_tests
from coursekit.sheets.sheet import Sheet, Step

NOT_PLAIN = "the model solution passes it only there"


@dataclass(frozen=True)
class Grader:
    prepared: PreparedSheet
    sandboxes: Sequence[Sandbox]
    folder: Path
    unproven: Mapping[str, str] = field(default_factory=dict)  # tasks in which the model fails, and why

    def run(
        self, jobs: Iterable[tuple[Key, Callable[[Sandbox], Outcome]]]
    ) -> Iterator[tuple[Key, Outcome | Crash]]:
        return in_parallel(jobs, self.sandboxes, self.folder)

    def giving(self, credit: Credit) -> "Grader":
        return replace(self, prepared=replace(self.prepared, credit=credit))


@contextmanager
def open_grader(
    course: Course, sheet: Sheet, jobs: int, confined: bool, private: Iterable[Path] = ()
) -> Iterator[Grader]:
    """Refuses a sheet whose model solution loses points here: no grade from it could be trusted."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="course-")))
        copy_files(sheet.files, folder)
        sys.path.append(str(folder))
        stack.callback(sys.path.remove, str(folder))
        setup = Setup(sheet, jobs, confined, [course.root, *private], folder)
        stack.callback(setup.close)
        inside = inside_tests(sheet)
        setup.start(inside, next(_head_starts(sheet, inside)))
        with chdir(folder), quietly():
            prepared = prepare(sheet, course.cpu_seconds, folder / ".ways", inside)
        yield setup.proven(prepared)


def absent_from(sheet: Sheet, inside: Iterable[Step]) -> list[str]:
    """The libraries that would do a student's work, unless the sheet needs them in her process."""
    tests = {module for step in inside for s in step.cell.statements for module in s.imports}
    return absent_libraries(sheet.student_imports | tests) if sheet.is_native else []


class Setup:
    """Finds the sandboxes in which the model solution passes."""

    def __init__(self, sheet: Sheet, jobs: int, confined: bool, private: list[Path], folder: Path) -> None:
        self.sheet, self.jobs, self.confined, self.private, self.folder = (
            sheet,
            jobs,
            confined,
            private,
            folder,
        )
        self.sandboxes: list[Sandbox] = []
        self.started: object = None

    def start(self, inside: Iterable[Step], cells: tuple[str, ...] | None) -> None:
        sheet, absent = self.sheet, absent_from(self.sheet, inside)
        if self.started != (absent, cells):
            self.close()
            self.started = absent, cells
            kernel = None if cells is None else Kernel(_libraries(sheet), cells, sheet.side_files.edited)
            for _ in range(self.jobs):
                setup = [s.code for s in sheet.setup]
                self.sandboxes.append(
                    Sandbox(setup, sheet.files, absent, self.private, self.confined, kernel)
                )

    def close(self) -> None:
        while self.sandboxes:
            self.sandboxes.pop().close()

    def proven(self, prepared: PreparedSheet) -> Grader:
        sheet, trials = self.sheet, {}
        for cells in _head_starts(sheet, prepared.inside):
            trials[cells] = trial = self._try(prepared, cells)
            if not (trial.failures or trial.is_refused):
                break
        cells = min(trials, key=lambda cells: (len(trials[cells].failures), len(trials[cells].unproven)))
        trial = trials[cells]
        moved = {task.step: NOT_PLAIN for task in sheet.tasks if task.step and task.name in trial.not_plain}
        if moved and cells is None:
            return self.proven(replace(prepared, inside=moved))
        if trial.failures:
            causes = "\n".join(f"the model solution, {cause}" for cause in trial.failures.values())
            raise CourseError(f"{sheet.name}: {causes}")
        grader = self._ready(replace(prepared, inside=moved | dict(prepared.inside)), cells)
        settled = replace(
            grader.prepared,
            in_place={sheet.steps[i] for i in trial.changers},
            usual=trial.usual,
            untried={task for task, cause in trial.unproven.items() if cause == NOT_THE_MODELS},
            forgives=prepared.forgives and (sheet.is_native or not moved),
        )
        return replace(grader, prepared=settled, unproven=trial.unproven)

    def _try(self, prepared: PreparedSheet, cells: tuple[str, ...] | None) -> Trial:
        grader = self._ready(prepared, cells)
        [(_, outcome)] = grader.run([(None, partial(try_model, grader.prepared, cells is not None))])
        if isinstance(outcome, Crash):
            raise CourseError(f"{self.sheet.name}: the model solution cannot be graded: {outcome.cause}")
        return outcome

    def _ready(self, prepared: PreparedSheet, cells: tuple[str, ...] | None) -> Grader:
        self.start(prepared.inside, cells)
        for sandbox in self.sandboxes:
            sandbox.wait_until_ready()
        rest = () if cells is None else [cell.source for cell in self.sheet.setup_cells[len(cells) :]]
        return Grader(replace(prepared, already_run=cells or (), prelude=rest), self.sandboxes, self.folder)


def _head_starts(sheet: Sheet, inside: Mapping[Step, str]) -> Iterator[tuple[str, ...] | None]:
    """The given cells that a kernel might run once for all students, the best choice first; or no kernel.

    Those at the top save the most. None helps where they open a file or a connection, which no fork keeps.
    All help where a later one needs what the sandbox forbids, such as a download.
    """
    whole = tuple(cell.source for cell in sheet.setup_cells)
    if sheet.is_native and not inside:
        yield None
    else:
        first = whole if sheet.is_native else whole[: len(sheet.opening_cells)]
        yield from dict.fromkeys([first, (), whole])


def _libraries(sheet: Sheet) -> tuple[str, ...]:
    """To import once for all students, unless a test looks at what is imported."""
    if any("sys.modules" in cell.source for cell in sheet.cells if cell.role == "test"):
        return ()
    own = {
        Path(name).parts[0].removesuffix(".py")
        for name in (*sheet.side_files.fixed, *sheet.side_files.edited)
    }
    imports = {module for cell in sheet.cells for s in cell.statements for module in s.imports}
    return tuple(sorted(module for module in imports if module.partition(".")[0] not in own))


@contextmanager
def quietly() -> Iterator[None]:
    with redirect_stdout(Printed()), redirect_stderr(Printed()), warnings.catch_warnings(action="ignore"):
        yield
