"""`course grade`: takes a download through the stations, from collecting to what goes back into the LMS."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from coursekit.commands.batch import Batch
from coursekit.commands.wrong_download import require_this_sheet
from coursekit.course.folder import Course, Credit
from coursekit.errors import CourseError, listed
from coursekit.exports.outputs import Publication, Publisher
from coursekit.exports.summary import summary
from coursekit.grader.grader import open_grader
from coursekit.grader.notebook.identify import identifier
from coursekit.grader.notebook.pick import pick_notebook
from coursekit.lms import read_participants, read_worksheet
from coursekit.lms.download import Download, collect
from coursekit.records.confirming import confirming, student_named
from coursekit.records.copying import pairs_in
from coursekit.records.decisions import Comment, Count, Points, last_words, of_kind
from coursekit.records.fingerprint import sheet_hash
from coursekit.records.folder import Results, open_results, task_points
from coursekit.records.intake import Intake
from coursekit.records.locks import only_grader
from coursekit.records.standing import Standing
from coursekit.records.store import FORMAT, STATE_FOLDER, Index, Store, require_own_folder
from coursekit.sheets.sheet import Sheet, load_sheet


@dataclass(frozen=True)
class Order:
    sheet: str
    source: Path
    out: Path
    jobs: int
    worksheet: Path | None = None
    confirm: Sequence[str] = ()
    confined: bool = True
    credit: Credit | None = None  # the lecturer's choice for this results folder
    roster: Path | None = None
    regrade: bool = False  # even what has a current result


def grade(course: Course, order: Order) -> None:
    sheet = load_sheet(course, order.sheet)
    _keep_apart(order)
    require_own_folder(order.out, sheet.name)
    identify = identifier(course, sheet.name)
    roster = read_participants(order.roster) if order.roster else None
    with collect(order.source, sheet.name) as download:
        require_this_sheet(sheet, download, identify, order.source, order.out)
        worksheet = read_worksheet(order.worksheet, download) if order.worksheet else None
        jobs = max(1, min(order.jobs, len(download.submissions)))
        with (
            open_grader(course, sheet, jobs, order.confined, [order.source, order.out]) as grader,
            only_grader(order.out / STATE_FOLDER),
        ):
            results = _open(course, sheet, order.out)
            confirm = [student_named(text, _names(results, download)) for text in order.confirm]
            # Format 1 did not store what a run had shown, so `--confirm` goes by the files that it had.
            is_from_format_1 = results.index.shown is None
            migrated = {s.file for s in results.standings().values() if is_from_format_1}
            _begin(results, order.credit or results.index.credit, order.confined)
            intake = Intake(results)
            present = intake.take_download(
                download,
                order.source,
                partial(download.files, whole=sheet.takes_file),
                partial(pick_notebook, sheet=sheet.name, identify=identify),
                (order.worksheet, worksheet) if order.worksheet and worksheet else None,
            )
            intake.take_list(roster.people if roster else ())
            batch = Batch(results, grader.giving(results.index.credit), identify)
            batch.grade_what_changed(everything=order.regrade)
            named = [s for s in results.standings().values() if _labels(results, s).intersection(confirm)]
            confirmed = confirming(named, results.index, migrated)
            if confirmed.accepts:
                results.decide(confirmed.accepts, why="--confirm")
            remarks = [*confirmed.refused, *_remarks(results, download, present)]
            remarks += [*(worksheet.warnings if worksheet else ()), *(roster.warnings if roster else ())]
            remarks += _copying(results) if batch.graded else ()
            remarks += [f"`{task}` {cause}" for task, cause in grader.unproven.items()]
            published = Publisher(results).refresh(remarks)
            graded_now = sum(g.version.record in batch.graded for g in published.grades if g.version)
            print("\n".join(summary(results, published, graded_now)))
            _finish(results, published, present, confirmed.keys)
    batch.raise_if_the_machine_failed()


def regrade(course: Course, out: Path) -> None:
    results = open_results(course, out)
    index, sheet = results.index, results.sheet
    with open_grader(course, sheet, 1, index.confined, [out]) as grader, only_grader(out / STATE_FOLDER):
        results.snapshot(reread=True)
        if results.index.sheet_hash != sheet_hash(course, sheet, results.index.credit, index.confined):
            raise CourseError(
                f"the file is saved, but {sheet.name} has changed since {out} was graded; "
                "run your `course grade` command again"
            )
        batch = Batch(results, grader.giving(results.index.credit), identifier(course, sheet.name))
        batch.grade_what_changed()
        Publisher(results).refresh()
    batch.raise_if_the_machine_failed()


def _open(course: Course, sheet: Sheet, out: Path) -> Results:
    store = Store(out)
    if not (index := store.read_index()):
        store.read_records()  # they remember the rule of credit if the index is deleted
        graded = (record.result.credit for record in store.records.values() if record.result.tasks)
        index = Index(FORMAT, sheet.name, credit=next(graded, sheet.credit))
    results = Results(course, sheet, out, index)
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
    """A results folder keeps its first rule, so that no update or new setting moves a running semester."""
    sheet = results.sheet
    if credit == "tutor" and not sheet.has_answers_file:
        raise CourseError(
            f"the rule `tutor` needs solutions/{sheet.name}/answers.toml; add it, or --credit all-or-nothing"
        )
    current = sheet_hash(results.course, sheet, credit, confined)
    results.save_index(credit=credit, sheet_hash=current, tasks=task_points(sheet), confined=confined)


def _finish(results: Results, published: Publication, present: set[str], named: set[str]) -> None:
    """A `--confirm` is fresh again once that download has been graded without it."""
    here = (s.person.keys for s in results.standings().values() if s.person.keys & present)
    still_named = {*results.index.confirming}.difference(*here) | named
    shown = {g.person.key: (g.file, tuple(q.id for q in g.questions)) for g in published.grades}
    points = {grade.student: grade.points for grade in published.grades}
    results.save_index(points=points, shown=shown, confirming=tuple(sorted(still_named)))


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


def _remarks(results: Results, download: Download, present: set[str]) -> Iterator[str]:
    standings = results.standings()
    own = [s for s in standings.values() if not s.removed and s.person.key in results.accounts]
    if kept := [s.student for s in own if present.isdisjoint(s.person.keys)]:
        yield f"not in this download, so kept from an earlier run: {listed(kept)}"
    brought = {key: results.accounts[key].last.digest for key in present}
    mine = ((s, {brought[key] for key in s.person.keys & present}) for s in own if s.version)
    if others := [
        f"{s.student} ({s.version.name} from {s.version.source})"
        for s, files in mine
        if s.version and files and s.file not in files
    ]:
        yield f"another file counts than the one in this download: {listed(others)}"
    if behind := sorted(a.last.student for key in present if (a := results.accounts[key]).is_behind):
        yield f"the same file, but a later time in the LMS; is the download old? {listed(behind)}"
    if unheeded := results.sheet.nbgrader.unheeded:
        yield f"these settings of stock nbgrader have no effect here: {listed(unheeded)}"
    if download.ignored:
        yield f"these files belong to no student and were left out: {listed(download.ignored)}"
    if groups := [" + ".join(standings[key].person.name for key in group) for group in results.proposals()]:
        yield f"notebooks name partners, who get nothing until you agree in `course review`: {listed(groups)}"
    in_teams = {key for key in present if download.system == "ilias" and results.accounts[key].last.group}
    if lone := [s.student for s in own if in_teams & s.person.keys and not s.partners]:
        yield (
            "ILIAS names only who uploaded, so name any partners in `course review` or in the roster's "
            f"column Team: {listed(lone)}"
        )


def _copying(results: Results) -> Iterator[str]:
    if count := len(pairs_in(results)):
        yield f"signs of copying in {count} pair{'s' * (count > 1)}; `course review` shows them side by side"


def _keep_apart(order: Order) -> None:
    source, out = order.source.resolve(), order.out.resolve()
    if out.is_relative_to(source):
        raise CourseError(f"--out must not lie in {order.source}, which is never changed")
    written = [
        out / name for name in ("autograded", "feedback", "feedback.zip", "worksheet.csv", "grades.csv")
    ]
    for given in filter(None, (order.source, order.worksheet, order.roster)):
        if any(given.resolve().is_relative_to(path) for path in written):
            raise CourseError(
                f"{given} would be overwritten by the results; move it, or choose another --out"
            )
