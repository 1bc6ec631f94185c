"""`course grade`: takes a download through the stations, from collecting to what goes back into the LMS."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path

from coursekit.commands.batch import Batch
from coursekit.commands.grade_remarks import on_copying, on_download
from coursekit.commands.wrong_download import (
    accept_as_one_semester,
    require_this_semester,
    require_this_sheet,
)
from coursekit.course.folder import Course, Credit
from coursekit.errors import CourseError
from coursekit.exports.outputs import Publication, Publisher
from coursekit.exports.summary import summary
from coursekit.grader.grader import open_grader
from coursekit.grader.notebook.identify import Identifier, identifier
from coursekit.grader.notebook.pick import pick_notebook
from coursekit.lms import Worksheet, read_participants, read_worksheet
from coursekit.lms.download import Download, collect
from coursekit.lms.participants import ParticipantList
from coursekit.lms.submissions import Participant
from coursekit.lms.worksheet_table import refuse_errors
from coursekit.records.arrivals import count_taken_in
from coursekit.records.confirming import confirming, shown_in, student_named
from coursekit.records.decisions import Comment, Count, Points, last_words, of_kind
from coursekit.records.fingerprint import sheet_hash
from coursekit.records.folder import Results, open_results, task_points
from coursekit.records.intake import Intake
from coursekit.records.journal import Journal
from coursekit.records.keeping import fetch_kept_marks
from coursekit.records.locks import only_grader
from coursekit.records.people.cohorts import cohort_of_download, days_in_folder
from coursekit.records.people.one_semester import Cohort
from coursekit.records.readiness import require_all_decisions, require_ready
from coursekit.records.recovery import lost_arrivals, points_in_grades, require_own_folder
from coursekit.records.standing import Standing
from coursekit.records.store import FORMAT, OLDEST_FORMAT, OUTPUT_FOLDERS, OUTPUTS, STATE_FOLDER, Index, Store
from coursekit.records.upgrade.results import stored_results
from coursekit.sheets.required import first_credit, require_answers
from coursekit.sheets.sheet import Sheet, load_sheet


@dataclass(frozen=True)
class Order:
    sheet: str
    source: Path | None  # None grades the files that the results folder has stored
    out: Path
    jobs: int
    worksheet: Path | None = None
    confirm: Sequence[str] = ()
    confined: bool = True
    credit: Credit | None = None  # the lecturer's choice for this results folder
    roster: Path | None = None
    regrade: bool = False  # even what has a current result
    same_semester: bool = False  # the lecturer's word, against the dates or the people


@dataclass(frozen=True)
class Delivery:
    """What the lecturer has given to this run."""

    download: Download
    worksheet: Worksheet | None
    roster: Sequence[Participant]
    warnings: Sequence[str]
    cohort: Cohort


def grade(course: Course, order: Order) -> None:
    sheet, out = load_sheet(course, order.sheet), order.out
    _keep_apart(order)
    require_own_folder(out, sheet)
    index = _index(course, sheet, order)
    credit = order.credit or index.credit  # a folder keeps its rule, so that no new setting moves a semester
    require_answers(course, sheet, credit)
    identify = identifier(course, sheet.name)
    with _delivery(order, sheet, identify) as given:
        fetch_kept_marks(course, sheet.name, out)  # before the grader reads them
        jobs = max(1, min(order.jobs, len(given.download.submissions) + len(index.points)))
        with (
            open_grader(course, sheet, jobs, order.confined, [order.source or out, out]) as grader,
            only_grader(out / STATE_FOLDER),
        ):
            _note_start(order, given)
            results = _open(course, sheet, out, Store(out).read_index() or index)
            if not order.same_semester:
                require_this_semester(results, given.cohort)
            confirm = [student_named(text, _names(results, given.download)) for text in order.confirm]
            _begin(results, credit, order.confined)
            present = _take_in(results, order, given, identify)
            batch = Batch(results, grader.giving(credit), identify)
            batch.grade_what_changed(everything=order.regrade)
            _note_lost_files(results)
            named = [s for s in results.standings().values() if _labels(results, s).intersection(confirm)]
            confirmed = confirming(named, results.index)
            if confirmed.accepts:
                results.decide(confirmed.accepts, why="--confirm")
            remarks = [*confirmed.refused, *given.warnings]
            remarks += on_download(results, given.download, present) if order.source else ()
            remarks += on_copying(results) if batch.graded else ()
            remarks += [f"`{task}` {cause}" for task, cause in grader.unproven.items()]
            published = Publisher(results).refresh(remarks)
            graded_now = sum(g.version.record in batch.graded for g in published.grades if g.version)
            print("\n".join(summary(results, published, graded_now)))
            _finish(results, published, present, confirmed.keys)
    batch.raise_if_the_machine_failed()


def regrade(course: Course, out: Path) -> None:
    """Grade the files that a marker has added on the marking page."""
    results = open_results(course, out)
    index, sheet = results.index, results.sheet
    with open_grader(course, sheet, 1, index.confined, [out]) as grader, only_grader(out / STATE_FOLDER):
        results.snapshot(reread=True)
        require_ready(results)
        batch = Batch(results, grader.giving(results.index.credit), identifier(course, sheet.name))
        batch.grade_what_changed()
        Publisher(results).refresh()
    batch.raise_if_the_machine_failed()


@contextmanager
def _delivery(order: Order, sheet: Sheet, identify: Identifier) -> Iterator[Delivery]:
    if not order.source and (order.worksheet or not Store(order.out).read_index()):
        raise CourseError("give the download as SOURCE; without it, only stored files can be graded again")
    if order.worksheet:
        refuse_errors(order.worksheet)
    roster = read_participants(order.roster) if order.roster else ParticipantList((), ())
    nothing = Download("folder", sheet.name, (), (), {}, ExitStack())
    with collect(order.source, sheet.name) if order.source else nothing as download:
        if order.source:
            require_this_sheet(sheet, download, identify, order.source, order.out)
        worksheet = read_worksheet(order.worksheet, download) if order.worksheet else None
        warnings = [*(worksheet.warnings if worksheet else ()), *roster.warnings]
        cohort = cohort_of_download(str(order.source), download, worksheet, roster.people)
        yield Delivery(download, worksheet, roster.people, warnings, cohort)


def _note_start(order: Order, delivery: Delivery) -> None:
    """Date a new folder before its decisions are read, so that last year's are not taken in."""
    journal = Journal(order.out, order.sheet)
    if order.same_semester:
        journal.note_start(date.min)
    elif not Store(order.out).record_files():
        journal.note_start(min([date.today(), *delivery.cohort.days]))


def _take_in(results: Results, order: Order, delivery: Delivery, identify: Identifier) -> set[str]:
    """Store the files and lists, and return the keys of the download's accounts."""
    intake, sheet, present = Intake(results), results.sheet, set[str]()
    if order.source:
        present = intake.take_download(
            delivery.download,
            order.source,
            partial(delivery.download.files, whole=sheet.takes_file),
            partial(pick_notebook, sheet=sheet.name, identify=identify),
            (order.worksheet, delivery.worksheet) if order.worksheet and delivery.worksheet else None,
        )
    intake.take_list(delivery.roster)
    results.save_index(logged=count_taken_in(results.log.read()))
    if order.same_semester:
        accept_as_one_semester(results)
    days = [*days_in_folder(results), *(step.at.date() for step in results.steps())]
    results.journal.note_start(min([date.today(), *days]))
    return present


def _note_lost_files(results: Results) -> None:
    """After the loss of the hidden folder, ask about all whose points differ from the old grades.csv."""
    before = results.index.points
    if before and not results.index.shown:
        unchanged = set()
        for standing in results.standings().values():
            for label in _labels(results, standing):
                if standing.removed or (standing.status != "absent" and before.get(label) == standing.points):
                    unchanged.add(label)
        results.note(lost_arrivals(results.sheet.name, sorted(before.keys() - unchanged)))


def _index(course: Course, sheet: Sheet, order: Order) -> Index:
    """Return the folder's index, or make one for a new folder, or for one that has lost it."""
    store = Store(order.out)
    if index := store.read_index():
        return index
    records = [stored.record for stored in stored_results(store).values()]
    graded = (record.result.credit for record in records if record.result.tasks)
    credit = next(graded, None) or order.credit or first_credit(course, sheet)
    # Results without an index may be of any format.
    return Index(OLDEST_FORMAT if records else FORMAT, sheet.name, points_in_grades(order.out), credit)


def _open(course: Course, sheet: Sheet, out: Path, index: Index) -> Results:
    results = Results(course, sheet, out, index)
    require_all_decisions(results)
    decisions = results.decisions()
    marks = (d.action.task for d in of_kind(Points, decisions) if d.action.points is not None)
    tasks = {*marks, *(d.action.task for d in of_kind(Comment, decisions) if d.action.text)}
    for task in sorted(tasks - {"", *task_points(sheet)}):
        words = last_words([d for d in of_kind(Count, decisions) if d.action.task == task])
        if {word.action.counts for word in words} != {"dropped"}:
            raise CourseError(
                f"{out} holds your marks for `{task}`, which the sheet no longer has; "
                "restore that grade_id, and drop the task in `course review` if it is not to count"
            )
    return results


def _begin(results: Results, credit: Credit, confined: bool) -> None:
    """Store by which sheet and rule this run grades, which outdates all results of another."""
    sheet = results.sheet
    current = sheet_hash(results.course, sheet, credit, confined)
    tasks = task_points(sheet)
    first = tasks | results.index.tasks | results.index.first_tasks  # each task keeps its oldest known points
    results.save_index(credit=credit, sheet_hash=current, tasks=tasks, first_tasks=first, confined=confined)


def _finish(results: Results, published: Publication, present: set[str], named: set[str]) -> None:
    """A `--confirm` is fresh again once that download has been graded without it."""
    here = (s.person.keys for s in results.standings().values() if s.person.keys & present)
    still_named = {*results.index.confirming}.difference(*here) | named
    points = {grade.student: grade.points for grade in published.grades}
    results.save_index(points=points, shown=shown_in(published.grades), confirming=tuple(sorted(still_named)))


def _labels(results: Results, standing: Standing) -> set[str]:
    own = (results.accounts[key] for key in standing.person.keys if key in results.accounts)
    return {standing.student, *(label for account in own for label in account.labels)}


def _names(results: Results, download: Download) -> list[tuple[str, str]]:
    renamed = {
        submission.lms_id: submission.student for submission in download.submissions if submission.lms_id
    }
    names = [(submission.student, submission.name) for submission in download.submissions]
    for standing in (standing for standing in results.standings().values() if standing.has_row):
        own = results.accounts.get(standing.person.key)
        label = renamed.get(own.last.lms_id if own else "", standing.student)
        names += [(label, name) for name in (standing.person.name, *_labels(results, standing))]
    return names


def _keep_apart(order: Order) -> None:
    out = order.out.resolve()
    if order.source and out.is_relative_to(order.source.resolve()):
        raise CourseError(f"--out must not lie in {order.source}, which is never changed")
    written = [out / name for name in (*OUTPUTS, *OUTPUT_FOLDERS)]
    for given in filter(None, (order.source, order.worksheet, order.roster)):
        if any(given.resolve().is_relative_to(path) for path in written):
            raise CourseError(
                f"{given} would be overwritten by the results; move it, or choose another --out"
            )
