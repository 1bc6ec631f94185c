"""`course check`: proves that a sheet's tests are fair both ways, with the grader that students will meet."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from textwrap import indent

from coursekit.course.folder import Course
from coursekit.errors import CourseError
from coursekit.exports.feedback import FeedbackWriter
from coursekit.grader.advice import advice_on
from coursekit.grader.grader import Grader, absent_from, open_grader
from coursekit.grader.judge.examination import Examination
from coursekit.grader.judge.prepared import PreparedSheet
from coursekit.grader.judge.results import Result, TaskResult
from coursekit.grader.notebook.cells import Cell
from coursekit.grader.notebook.work import in_sheets_terms
from coursekit.grader.pool import Crash
from coursekit.grader.sandbox.faults import HANGS
from coursekit.grader.sandbox.host.sandbox import Sandbox
from coursekit.grader.trial import as_handed_in
from coursekit.records.grading import unmarked_standing
from coursekit.sheets.answers import ANSWERS_FILE, KnownAnswer
from coursekit.sheets.cells import read_cells
from coursekit.sheets.code.libraries import LIBRARIES
from coursekit.sheets.help.file import help_is_stale, lacks_help
from coursekit.sheets.leaks import find_leaks
from coursekit.sheets.lint import faults_in, notes_on
from coursekit.sheets.release import is_stale
from coursekit.sheets.required import require_answers
from coursekit.sheets.sheet import Sheet, Task, load_sheet

HEADROOM = 5  # a right answer must be this many times as fast as the time limit asks


@dataclass(frozen=True)
class Examined:
    result: TaskResult
    fitting: frozenset[str]  # all names of mistakes that fit


@dataclass
class SheetCheck:
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)
    right: int = 0
    wrong: int = 0
    slowest: float = 0.0


@dataclass(frozen=True)
class KnownTrial:
    task: Task
    answer: KnownAnswer
    is_right: bool


def check_course(course: Course, names: Sequence[str], jobs: int, confined: bool) -> bool:
    """Prints what it finds, and tells whether all is well."""
    for name in names:
        course.require_sheet(name)
    for sentence in () if names else course.passed_over:
        print(f"note: {sentence}")
    sound = True
    for name in names or course.sheets:
        found = check_sheet(course, name, jobs, confined)
        tried = f"{found.right} right answers (slowest {found.slowest:.2f} s) and {found.wrong} wrong ones"
        print(f"{name}: FAILED" if found.problems else f"{name}: ok, with the blank sheet, {tried}")
        for line in (*found.problems, *(f"note: {note}" for note in found.notes), *found.advice):
            print(indent(line, "  "))
        sound = sound and not found.problems
    leaks = _leaks(course, names)
    for leak in leaks:
        print(f"LEAK: {leak}")
    return sound and not leaks


def _leaks(course: Course, names: Sequence[str]) -> list[str]:
    """With names, what belongs to other unpublished sheets is left out: they may be drafts."""
    sheets = sorted({*names, *course.published}) if names else None
    exercises = course.root / "exercises"
    folders = [exercises / name for name in sheets] if sheets else [exercises]
    return find_leaks(course, [path for path in (*folders, course.site) if path.exists()], sheets)


def check_sheet(course: Course, name: str, jobs: int, confined: bool) -> SheetCheck:
    findings = SheetCheck()
    try:
        sheet = load_sheet(course, name)
        require_answers(course, sheet, sheet.credit)
        findings.problems += faults_in(course, sheet)
        findings.notes += [*_notes(sheet), *notes_on(course, sheet)]
        with open_grader(course, sheet, jobs, confined) as grader:
            findings.notes += _where_tests_run(grader)
            if is_stale(course, name) or help_is_stale(course, sheet):
                state = "out of date" if course.exercise(name).parent.exists() else "missing"
                findings.problems.append(f"exercises/{name} is {state}; run `course release`")
            else:
                findings.problems += _blank_sheet(course, grader)
                if lacks_help(course, sheet):
                    findings.notes.append("students get no instant help; `course release` adds it")
            _known_answers(course, grader, findings)
            findings.advice += advice_on(grader)
    except CourseError as error:
        findings.problems.append(str(error).removeprefix(f"{name}: "))
    return findings


def _notes(sheet: Sheet) -> Iterator[str]:
    bare = [task.name for task in sheet.tasks if task.step and not task.answers.wrong]
    if bare and not sheet.has_answers_file:
        yield f"the sheet has no {ANSWERS_FILE}, so no wrong answers are tried or named"
    elif bare:
        yield f"answers.toml has no wrong answers for {', '.join(bare)}, so none are tried or named"


def _where_tests_run(grader: Grader) -> Iterator[str]:
    sheet, inside = grader.prepared.sheet, grader.prepared.inside
    for library in (
        sorted({*LIBRARIES} - {*absent_from(sheet, inside)}) if sheet.policy.bans_libraries else ()
    ):
        yield f"the sheet imports {library}, so students can hand their tasks to it"
    if lines := [f"  `{step.cell.grade_id}`: {inside[step]}" for step in sheet.steps if step in inside]:
        head = "these tests run inside the student's process, where determined code could fool them:"
        yield "\n".join([head, *lines])
    yield from (f"`{task}` {cause}" for task, cause in grader.unproven.items())


def _examine(prepared: PreparedSheet, cells: Sequence[Cell], task: Task, sandbox: Sandbox) -> Examined:
    examination = Examination(prepared, sandbox, cells, may_repair=False)  # it must be known by its behaviour
    [result] = examination.results([task])
    explanation = examination.judged[task].explanation
    return Examined(result, explanation.candidates if explanation else frozenset())


def _blank_sheet(course: Course, grader: Grader) -> list[str]:
    sheet = grader.prepared.sheet
    released = [as_handed_in(read_cells(path)) for path in course.exercises(sheet.name)]
    cells = in_sheets_terms(sheet, dict(zip(sheet.notebooks, released, strict=True)))
    folder = course.exercise(sheet.name).parent
    files = {
        name: (folder / name).read_bytes() for name in sheet.side_files.model if (folder / name).exists()
    }

    def results(cells: Sequence[Cell], sandbox: Sandbox) -> Sequence[TaskResult]:
        return Examination(grader.prepared, sandbox, cells, files).results(sheet.tasks)

    [(_, outcome)] = grader.run(results, [cells])
    if isinstance(outcome, Crash):
        return [f"the blank sheet cannot be graded: {outcome.cause}"]
    hint = f"; is a solution in {min(files)} not marked with BEGIN SOLUTION?" if files else ""
    return [f"the blank sheet gets points for `{task.name}`{hint}" for task in outcome if task.points]


def _known_answers(course: Course, grader: Grader, findings: SheetCheck) -> None:
    sheet = grader.prepared.sheet
    proven = (task for task in sheet.tasks if task.step and task.name not in grader.unproven)
    trials = [KnownTrial(task, KnownAnswer(("model solution",), ""), True) for task in proven]
    for task in sheet.tasks:
        if any(entry.edits for entry in task.answers.wrong):
            trials.append(KnownTrial(task, KnownAnswer(("model",), task.answers.model), True))
        trials += [KnownTrial(task, answer, True) for answer in task.answers.right_answers]
        trials += [KnownTrial(task, answer, False) for answer in task.answers.wrong_answers]
    problems, pages, writer = [], grader.folder / "feedback", FeedbackWriter(course, sheet)
    pages.mkdir(exist_ok=True)
    seconds = max(course.cpu_seconds, sheet.nbgrader.cell_seconds if sheet.policy.follows_nbgrader else 0)
    for number, (trial, outcome) in enumerate(_outcomes(grader, trials)):
        if isinstance(outcome, Crash):
            problem = f"cannot be graded: {outcome.cause}"
        elif trial.is_right:
            problem = _problem_with_right(outcome.result, seconds)
            findings.right += 1
            findings.slowest = max(findings.slowest, outcome.result.cpu_seconds)
        else:
            problem = _problem_with_wrong(trial, outcome.result, outcome.fitting)
            findings.wrong += 1
            grade = unmarked_standing(Result((outcome.result,), credit=sheet.credit), sheet)
            (pages / f"{trial.task.name}-{number}.html").write_bytes(writer.page(grade))
        if problem:
            kind = "right" if trial.is_right else "wrong"
            form = "".join(f" (the edit {edit})" for edit in trial.answer.edits)
            problems.append(f"{trial.task.name}: the {kind} answer `{trial.answer.name}` {problem}{form}")
    findings.problems += [*sorted(problems), *find_leaks(course, [pages], [sheet.name])]


def _outcomes(grader: Grader, trials: Sequence[KnownTrial]) -> Iterator[tuple[KnownTrial, Examined | Crash]]:
    notebooks = [_cells_with(grader.prepared.sheet, trial) for trial in trials]

    def examine(number: int, sandbox: Sandbox) -> Examined:
        return _examine(grader.prepared, notebooks[number], trials[number].task, sandbox)

    for number, outcome in grader.run(examine, range(len(trials))):
        yield trials[number], outcome


def _cells_with(sheet: Sheet, trial: KnownTrial) -> list[Cell]:
    task = trial.task
    answers = [
        c for c in sheet.cells if c.is_solution and any(s.writes & task.own_names for s in c.statements)
    ]
    own = [cell for cell in answers if cell in task.answer_cells] or answers
    if not trial.answer.code:
        return as_handed_in(sheet.cells)
    if not own:
        raise CourseError(f"no answer cell defines `{min(task.own_names)}`, which answers.toml names")
    return as_handed_in(sheet.cells, {own[-1].grade_id: trial.answer.code})


def _problem_with_right(result: TaskResult, cpu_seconds: float) -> str:
    if result.state != "right":
        details = [*vars(result.fault or result.example or Result()).values()]
        said = " ".join(detail for detail in details if detail and isinstance(detail, str))
        return f"loses points: {said if result.fault or result.example else 'a test fails'}"
    if result.cpu_seconds > cpu_seconds / HEADROOM:
        return f"takes {result.cpu_seconds:.1f} s, over a fifth of the time limit; use smaller inputs"
    return ""


def _problem_with_wrong(trial: KnownTrial, result: TaskResult, fitting: frozenset[str]) -> str:
    answers, name = trial.task.answers, trial.answer.name
    example = next(iter(result.examples), None)
    if result.state == "right":
        return "gets full marks"
    if any(fault and fault.kind in HANGS for fault in (result.fault, example and example.fault)):
        return "hangs; leave it out, since the feedback explains a time-out anyway"
    if answers.function and not answers.probes:
        return ""
    if answers.function and not example:
        return "fails on no probe, so the feedback has no example; add one"
    if others := sorted(fitting - {name}):
        return f"behaves like `{others[0]}`; add a probe that tells them apart, or give them one name"
    if name not in (mistake.name for mistake in result.mistakes):
        return "is not recognised; an answer that fails alike on every input cannot be"
    return ""
