"""Sets up the grading of one sheet: the sandboxes, the known answers, and a trial with the model solution."""

import sys
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, chdir, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from coursekit.course.folder import Course, Credit
from coursekit.errors import CourseError
from coursekit.files import copy_files
from coursekit.grader.judge.prepared import PreparedSheet, prepare
from coursekit.grader.pool import Crash, Item, Outcome, in_parallel
from coursekit.grader.sandbox.host.sandbox import Preload, Sandbox
from coursekit.grader.trial import NOT_THE_MODELS, Trial, try_model
from coursekit.sheets.boundary import inside_tests
from coursekit.sheets.code.libraries import absent_libraries
from coursekit.sheets.kept import kept_marks_path, read_kept_marks
from coursekit.sheets.model.trusted import quietly
from coursekit.sheets.sheet import Sheet, Step

NOT_PLAIN = "the model solution passes it only there"
LATE_IMPORTS = {"numpy.ma"}  # `np.unique` and `np.median` would import it anew in each student's process


@dataclass(frozen=True)
class Grader:
    prepared: PreparedSheet
    sandboxes: Sequence[Sandbox]
    folder: Path  # in which the judges work
    unproven: Mapping[str, str] = field(default_factory=dict)  # tasks that the model solution fails, and why

    def run(
        self, work: Callable[[Item, Sandbox], Outcome], items: Sequence[Item]
    ) -> Iterator[tuple[Item, Outcome | Crash]]:
        return in_parallel(work, items, self.sandboxes, self.folder)

    def giving(self, credit: Credit) -> "Grader":
        return replace(self, prepared=replace(self.prepared, credit=credit))


@contextmanager
def open_grader(
    course: Course, sheet: Sheet, jobs: int, confined: bool, private: Iterable[Path] = ()
) -> Iterator[Grader]:
    """Yield a grader, or refuse a sheet whose model solution loses points: no grade could be trusted."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="course-")))
        copy_files(sheet.files, folder)
        sys.path.append(str(folder))
        stack.callback(sys.path.remove, str(folder))
        secret = [course.root, *course.solutions(sheet.name), *private]
        sandboxes = Sandboxes(sheet, jobs, confined, secret)
        stack.callback(sandboxes.close)
        inside = inside_tests(sheet)
        sandboxes.start(inside, _head_starts(sheet)[0])  # they load while the model solution runs here
        kept_marks = read_kept_marks(kept_marks_path(course, sheet.name))
        with chdir(folder), quietly():
            prepared = prepare(sheet, course.cpu_seconds, inside, kept_marks)
        yield _proven(prepared, sandboxes, folder)


def absent_from(sheet: Sheet, inside: Iterable[Step]) -> list[str]:
    """Return the libraries that would do a student's work, unless the sheet needs them in the sandbox."""
    return absent_libraries(_imports(sheet, inside)) if sheet.policy.bans_libraries else []


class Sandboxes:
    """One for each job. They are started anew if the trial calls for another preload."""

    def __init__(self, sheet: Sheet, jobs: int, confined: bool, private: list[Path]) -> None:
        self.sheet, self.jobs, self.confined, self.private = sheet, jobs, confined, private
        self.running: list[Sandbox] = []
        self.preload: Preload | None = None

    def start(self, inside: Collection[Step], cells: tuple[str, ...]) -> None:
        sheet = self.sheet
        follows_nbgrader = sheet.policy.follows_nbgrader or bool(inside)
        preload = Preload(cells, _modules(sheet, inside), tuple(absent_from(sheet, inside)), follows_nbgrader)
        if preload != self.preload:
            self.close()
            self.preload = preload
            for _ in range(self.jobs):
                self.running.append(Sandbox(preload, sheet.side_files.fixed, self.private, self.confined))

    def ready(self, inside: Collection[Step], cells: tuple[str, ...]) -> list[Sandbox]:
        self.start(inside, cells)
        for sandbox in self.running:
            sandbox.wait_until_ready()
        return self.running

    def close(self) -> None:
        while self.running:
            self.running.pop().close()


def _proven(prepared: PreparedSheet, sandboxes: Sandboxes, folder: Path) -> Grader:
    """Return a grader with the head start and the tests' places with which the model solution passes."""
    sheet = prepared.sheet
    trials: dict[tuple[str, ...], Trial] = {}
    for cells in _head_starts(sheet):
        grader = Grader(replace(prepared, preloaded=cells), sandboxes.ready(prepared.inside, cells), folder)
        [(_, trial)] = grader.run(try_model, [grader.prepared])
        if isinstance(trial, Crash):
            raise CourseError(f"{sheet.name}: the model solution cannot be graded: {trial.cause}")
        trials[cells] = trial
        if not (trial.failures or trial.is_refused):
            break
    cells = min(trials, key=lambda cells: (len(trials[cells].failures), len(trials[cells].unproven)))
    trial = trials[cells]
    if moved := {task.step: NOT_PLAIN for task in sheet.tasks if task.step and task.name in trial.not_plain}:
        return _proven(replace(prepared, inside=moved | dict(prepared.inside)), sandboxes, folder)
    if trial.failures:
        causes = "\n".join(f"the model solution, {cause}" for cause in trial.failures.values())
        raise CourseError(
            f"{sheet.name}: {causes}\nMend that test or the solution, and run the command again"
        )
    settled = replace(
        prepared,
        preloaded=cells,
        in_place={sheet.steps[number] for number in trial.changers},
        usual_doubts=trial.usual_doubts,
        untried={task for task, cause in trial.unproven.items() if cause == NOT_THE_MODELS},
    )
    return Grader(settled, sandboxes.ready(prepared.inside, cells), folder, trial.unproven)


def _head_starts(sheet: Sheet) -> list[tuple[str, ...]]:
    """Return the given cells that a sandbox might run once for all students, the best choice first.

    None helps where they open a file or a connection, which no fork keeps. All help where a later one
    needs what the sandbox forbids, such as a download.
    """
    whole = tuple(cell.source for cell in sheet.setup_cells)
    first = whole[: len(sheet.opening_cells)] if sheet.policy.follows_nbgrader else whole
    return list(dict.fromkeys([first, (), whole]))


def _imports(sheet: Sheet, inside: Iterable[Step]) -> set[str]:
    """Return the modules that the sheet imports in the student's process."""
    tests = sheet.steps if sheet.policy.follows_nbgrader else inside
    return sheet.student_imports | {
        module for step in tests for s in step.cell.statements for module in s.imports
    }


def _modules(sheet: Sheet, inside: Iterable[Step]) -> tuple[str, ...]:
    """Return the modules to import once for all students, unless a test looks at what is imported."""
    if any("sys.modules" in cell.source for cell in sheet.cells if cell.role == "test"):
        return ()
    own = {Path(name).parts[0].removesuffix(".py") for name in (*sheet.files, *sheet.side_files.edited)}
    modules = _imports(sheet, inside) | LATE_IMPORTS
    return tuple(sorted(module for module in modules if module.partition(".")[0] not in own))
