"""`course grade`: takes a download through the stations, from collecting to what goes back into the LMS."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from tqdm import tqdm

from coursekit.collect import Cell, Download, Submission, Unreadable, collect
from coursekit.course import Course, Credit
from coursekit.errors import CourseError
from coursekit.files import safe_name, write_atomically
from coursekit.judge.grader import Grader, open_grader
from coursekit.judge.pool import Crash
from coursekit.judge.submission import grade_files, identifier, unreadable
from coursekit.lms import read_worksheet
from coursekit.publish.formgrader import notebook_path, tidy_notebook
from coursekit.publish.gradebook import read_manual
from coursekit.publish.outputs import Publication, publish
from coursekit.publish.summary import summary
from coursekit.results.doubts import doubt
from coursekit.results.fingerprint import sheet_hash, submission_hash
from coursekit.results.records import Result
from coursekit.results.store import Record, Store, open_store
from coursekit.sandbox.host.sandbox import Sandbox
from coursekit.sheets.sheet import Sheet, load_sheet

tqdm.monitor_interval = 0  # its thread would not survive the forks


@dataclass(frozen=True)
class Order:
    sheet: str
    source: Path
    out: Path
    jobs: int
    worksheet: Path | None = None
    confirm: Sequence[str] = ()
    confined: bool = True
    credit: Credit | None = None  # her explicit choice for this results folder


def grade(course: Course, order: Order) -> None:
    sheet = load_sheet(course, order.sheet)
    _keep_apart(order)
    with collect(order.source, sheet.name) as download:
        if order.worksheet:
            read_worksheet(order.worksheet, download)  # refuses before anything is written
        jobs = max(1, min(order.jobs, len(download.submissions)))
        with (
            open_grader(course, sheet, jobs, order.confined, [order.source, order.out]) as grader,
            open_store(order.out, sheet.name) as store,
        ):
            confirmed = _students_named(order.confirm, download, store)
            everyone = replace(download, submissions=(*download.submissions, *_kept(download, store)))
            worksheet = read_worksheet(order.worksheet, everyone) if order.worksheet else None
            credit = _credit(order, sheet, store)
            store.save_index(credit, store.published)
            current = sheet_hash(course, sheet, credit, order.confined)
            batch = Batch(course, grader.giving(credit), download, store, order.out, current)
            graded_now = batch.grade_what_changed()
            kept = sorted(store.records.keys() - {submission.student for submission in download.submissions})
            publication = Publication(
                course, sheet, credit, everyone, worksheet, order.out, current, kept, batch.ungraded
            )
            # She cannot have looked at a submission that arrives with this very run.
            grades, warnings = publish(publication, store, set(confirmed) - batch.replaced)
            print("\n".join(summary(publication, grades, warnings, store.published, graded_now)))
            store.save_index(credit, {grade.student: grade.points for grade in grades})
    if faults := batch.machine_faults:
        raise CourseError(
            f"this machine failed on {len(faults)} of the submissions ({faults[0]}); "
            "nothing was stored for them, so mend that and run the same command again"
        )


def _credit(order: Order, sheet: Sheet, store: Store) -> Credit:
    """A results folder keeps its first rule, so that no update or new setting moves a running semester."""
    credit = order.credit or store.credit or sheet.credit
    if credit == "tutor" and not sheet.has_answers_file:
        raise CourseError(
            f"the rule `tutor` needs solutions/{sheet.name}/answers.toml; add it, or --credit all-or-nothing"
        )
    return credit


class Batch:
    def __init__(
        self, course: Course, grader: Grader, download: Download, store: Store, out: Path, current: str
    ) -> None:
        self.grader, self.download, self.store, self.out, self.current = grader, download, store, out, current
        self.sheet = grader.prepared.sheet
        self.identify = identifier(course, self.sheet.name)
        self.marked = read_manual(out / "gradebook.db", self.sheet).keys()
        self.replaced: set[str] = set()  # students whose files differ from those of the last run
        self.ungraded: dict[str, Record] = {}
        self.machine_faults: list[str] = []

    def grade_what_changed(self) -> int:
        count = 0
        total = len(self.download.submissions)
        with tqdm(
            total=total, desc=self.sheet.name, unit=" submissions", leave=False, disable=None
        ) as progress:
            for (submission, files_hash), outcome in self.grader.run(self._jobs(progress.update)):
                if isinstance(outcome, Crash):
                    self._note_crash(submission, outcome)
                else:
                    self._save(submission, files_hash, *outcome)
                    count += 1
                progress.update()
        return count

    def _jobs(
        self, skip: Callable[[], object]
    ) -> Iterator[tuple[tuple[Submission, str], Callable[[Sandbox], tuple[Result, Sequence[Cell]]]]]:
        for submission in self.download.submissions:
            try:
                files = self.download.files(submission, self.sheet.takes_file)
            except Unreadable as error:
                self._save(submission, "", unreadable(error), ())
                skip()
                continue
            files_hash = submission_hash(submission, files)
            if self._is_current(self.store.records.get(submission.student), files_hash):
                skip()
            else:
                yield (
                    (submission, files_hash),
                    partial(grade_files, self.grader.prepared, self.identify, files),
                )

    def _is_current(self, record: Record | None, files_hash: str) -> bool:
        if not record or (record.submission_hash, record.sheet_hash) != (files_hash, self.current):
            return False
        return bool(record.result.unreadable) or notebook_path(self.out, self.sheet, record.student).exists()

    def _note_crash(self, submission: Submission, crash: Crash) -> None:
        culprit = "this machine" if crash.is_machines else "the grader"
        result = Result(
            unreadable=f"not the student's fault: {culprit} failed on it ({crash.cause})",
            unreadable_german="Bei der automatischen Bewertung ist auf unserer Seite ein Fehler aufgetreten.",
        )
        self.ungraded[submission.student] = Record(
            submission.student, submission.name, "", self.current, result
        )
        self.machine_faults += [crash.cause] if crash.is_machines else []

    def _save(self, submission: Submission, files_hash: str, result: Result, cells: Sequence[Cell]) -> None:
        student = submission.student
        result = replace(
            result, doubts=(*(doubt("text", text) for text in submission.doubts), *result.doubts)
        )
        way_back = self.download.system, submission.lms_id, submission.lms_folder
        record = Record(student, submission.name, files_hash, self.current, result, *way_back)
        if earlier := self.store.records.get(student):
            if earlier.submission_hash == files_hash:
                record = replace(record, marks_are_older=earlier.marks_are_older, confirmed=earlier.confirmed)
            else:
                record = replace(record, marks_are_older=safe_name(student) in self.marked)
                self.replaced.add(student)
        if cells:
            notebook = tidy_notebook(self.sheet, cells, result.tasks)
            write_atomically(notebook_path(self.out, self.sheet, student), notebook)
        self.store.save(record)


def _kept(download: Download, store: Store) -> Iterator[Submission]:
    """Students from an earlier download, who stay in the worksheet and in feedback.zip."""
    present = {submission.student for submission in download.submissions}
    numbers = {submission.lms_id for submission in download.submissions}
    for record in store.records.values():
        if (
            record.system == download.system
            and record.student not in present
            and record.lms_id not in numbers
        ):
            yield Submission(record.student, record.name, (), record.lms_id, record.lms_folder)


def _keep_apart(order: Order) -> None:
    source, out = order.source.resolve(), order.out.resolve()
    if out.is_relative_to(source):
        raise CourseError(f"--out must not lie in {order.source}, which is never changed")
    written = [
        out / name for name in ("autograded", "feedback", "feedback.zip", "worksheet.csv", "grades.csv")
    ]
    for given in filter(None, (order.source, order.worksheet)):
        if any(given.resolve().is_relative_to(path) for path in written):
            raise CourseError(
                f"{given} would be overwritten by the results; move it, or choose another --out"
            )


def _students_named(wanted: Sequence[str], download: Download, store: Store) -> list[str]:
    names = {record.student: record.name for record in store.records.values()}
    names |= {submission.student: submission.name for submission in download.submissions}
    students = []
    for text in wanted:
        found = [text] if text in names else [student for student, name in names.items() if name == text]
        if len(found) != 1:
            raise CourseError(f"--confirm {text!r}: give one student as in the first column of grades.csv")
        students += found
    return students
