"""`course interview`: a page of questions about each student's own code, and the answers for the tutor."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from coursekit.course.folder import Course
from coursekit.course.private import require_private
from coursekit.errors import CourseError, listed, printable
from coursekit.files import write_atomically
from coursekit.grader.grader import Grader, open_grader
from coursekit.grader.notebook.identify import identifier
from coursekit.grader.notebook.notebook import Notebook
from coursekit.grader.pool import Crash
from coursekit.grader.sandbox.host.sandbox import Sandbox
from coursekit.interview.cases import material_of
from coursekit.interview.inputs import inputs_by_function
from coursekit.interview.page import Talk, page
from coursekit.interview.students import Student, everyone_in, named, work_of
from coursekit.interview.talk import Section, talk_about
from coursekit.records.folder import Results, open_results
from coursekit.records.recovery import require_outside_results


@dataclass(frozen=True)
class Order:
    results: Path
    out: Path
    sample: int | None = None
    students: Sequence[str] = ()
    jobs: int = 1
    confined: bool = True


def interview(course: Course, order: Order) -> None:
    _check_out(course, order.out)
    results = open_results(course, order.results.resolve())
    everyone = everyone_in(results)
    wanted = named(order.students, results, everyone) if order.students or order.sample else everyone
    others = [student for student in everyone if student not in wanted and not student.obstacle]
    random.shuffle(others)

    jobs = max(1, min(order.jobs, len(wanted) + (order.sample or 0)))
    with open_grader(course, results.sheet, jobs, order.confined, [order.results, order.out]) as grader:
        talks = Talks(results, grader)
        talks.prepare(wanted)
        size = len(talks.ready) + (order.sample or 0)
        while others and (missing := size - len(talks.ready)):  # a drawn notebook may hold no code
            talks.prepare(others[:missing])
            others = others[missing:]

    if not talks.ready:
        reasons = "; ".join(talks.reasons()) or f"{order.results} holds no answers"
        raise CourseError(f"nothing was written; {reasons}")
    ready = [talks.ready[student] for student in everyone if student in talks.ready]
    write_atomically(order.out, page(course.title, results.sheet.title, ready))
    for line in _summary(order, ready, size, talks):
        print(printable(line))


class Talks:
    """Prepares students' talks in the grader's sandboxes, and keeps why some have none."""

    def __init__(self, results: Results, grader: Grader) -> None:
        self.results, self.grader = results, grader
        self.identify = identifier(results.course, results.sheet.name)
        [(_, inputs)] = grader.run(inputs_by_function, [grader.prepared])
        if isinstance(inputs, Crash):
            raise CourseError(f"{results.sheet.name}: no inputs for questions were found: {inputs.cause}")
        self.material = material_of(grader.prepared, inputs)
        self.ready: dict[Student, Talk] = {}
        self.left_out: dict[str, list[str]] = {}  # names, by reason

    def prepare(self, students: Sequence[Student]) -> None:
        possible = [student for student in students if not student.obstacle]
        outcomes = dict(self.grader.run(self._sections, possible))
        for student in students:
            outcome = outcomes.get(student)
            if isinstance(outcome, Crash):
                self._leave_out(student, f"this program failed ({outcome.cause})")
            elif outcome:
                self.ready[student] = Talk(student.name, student.standing.partners, outcome)
            else:
                self._leave_out(student, student.obstacle or "no code to ask about")

    def reasons(self) -> list[str]:
        return [f"{reason}: {listed(names)}" for reason, names in self.left_out.items()]

    def _leave_out(self, student: Student, reason: str) -> None:
        self.left_out.setdefault(reason, []).append(student.name)

    def _sections(self, student: Student, sandbox: Sandbox) -> list[Section]:
        """Prepare one talk, in a judge's process. The same work gives the same student the same page."""
        cells, files = work_of(student, self.results, self.identify)
        seed = f"{student.standing.person.key} {student.standing.file}"
        notebook = Notebook(self.results.sheet, cells)
        return talk_about(notebook, files, self.grader.prepared, self.material, sandbox, seed)


def _check_out(course: Course, out: Path) -> None:
    if out.suffix.lower() not in (".html", ".htm") or out.is_dir():
        raise CourseError(f"--out {out}: give a file that ends in .html")
    require_private(course, out)
    require_outside_results(out)


def _summary(order: Order, ready: Sequence[Talk], size: int, talks: Talks) -> Iterator[str]:
    count = "1 student" if len(ready) == 1 else f"{len(ready)} students"
    yield f"Questions for {count} are in {order.out}. Print it one-sided; the answers follow the last page."
    if order.sample and len(ready) < size:
        yield f"--sample {order.sample}: there are no more students with code to ask about."
    if order.sample:
        yield f"It is for: {listed([talk.student for talk in ready], 50)}"
    for reason in talks.reasons():
        yield f"No page, {reason}"
