"""One file's tasks: the judge's result, with the markers' points and comments on top."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from coursekit.grader.doubts import Doubt
from coursekit.grader.judge.results import TaskResult
from coursekit.records.decisions import A_co, Accept, Action, Comment, Decision, Points, last_words, of_kind
from coursekit.records.standing import Case, Question, Rules, TaskGrade, Version, points_text
from coursekit.sheets.sheet import Task

EARLIER_FILE = "earlier"  # in place of a digest, if a mark is for a file of which nothing is stored
OUTDATED = "graded with earlier tests, and missing from this download"
OUTDATED_CODE = "outdated"

Mark = TypeVar("Mark", Points, Comment)


def agreed(
    decisions: Sequence[Decision[A_co]], matter: str, said: Callable[[A_co], Hashable], task: str = ""
) -> tuple[A_co | None, list[Question]]:
    """The last word on a matter, and the conflict if there are several that differ."""
    return _one_of(last_words(decisions), matter, said, task)


def _one_of(
    words: Sequence[Decision[A_co]], matter: str, said: Callable[[A_co], Hashable], task: str
) -> tuple[A_co | None, list[Question]]:
    if len({said(word.action) for word in words}) > 1:
        return words[-1].action, [conflict(matter, [(word, said(word.action)) for word in words], task)]
    return words[-1].action if words else None, []


def conflict(matter: str, sides: Sequence[tuple[Decision[Action], object]], task: str = "") -> Question:
    sides = list({(decision.step.id, said): (decision, said) for decision, said in sides}.values())
    who = ", ".join(f"{decision.step.by}: {_in_words(said)}" for decision, said in sides)
    decisions = tuple(decision for decision, _ in sides)
    return Question("conflict", f"markers disagree on {matter}", task, decisions=decisions, sides=who)


def _in_words(said: object) -> str:
    if isinstance(said, bool):
        return "yes" if said else "no"
    return "by points" if said is None else str(said)[:60]


@dataclass(frozen=True)
class Marked:
    tasks: tuple[TaskGrade, ...]
    comment: str
    questions: tuple[Question, ...]
    low: float
    high: float

    @property
    def points(self) -> float:
        return sum(grade.points or 0.0 for grade in self.tasks)


class Marking:
    """`decisions` are those on the whole team."""

    def __init__(self, version: Version | None, case: Case, decisions: Sequence[Decision[Action]]) -> None:
        self.version, self.versions = version, case.versions
        owners = {copy.owner for copy in case.versions if self._is_this(copy.digest)}
        self.holders = [member.keys for member in case.members if member.keys & owners]
        self.points, self.comments = of_kind(Points, decisions), of_kind(Comment, decisions)
        self.accepts = [d for d in of_kind(Accept, decisions) if self._is_this(d.action.file)]
        self.accepted = {name for decision in self.accepts for name in decision.action.questions}

    def still_open(self, questions: Sequence[Question]) -> list[Question]:
        return [q for q in questions if not q.can_accept or q.id not in self.accepted]

    def marked(self, tasks: Sequence[Task], rules: Rules) -> Marked:
        results = self._results(tasks)
        most = sum(task.points for task in tasks if rules.counts.get(task.name) != "dropped")
        comment, disputed = self._comment("")
        if not results:
            cause = self.version.result.unreadable if self.version else ""
            unreadable = (Question("unreadable", cause),) if cause else ()
            return Marked((), comment, unreadable, 0.0, most if cause else 0.0)
        on_file = self.still_open([*self._doubts_on_file()])
        grades, questions, low, high = [], [*on_file, *disputed], 0.0, 0.0
        for task in tasks:
            result, counts = results[task.name], rules.counts.get(task.name, "normal")
            grade = TaskGrade(task, result, comment=result.kept_comment, counts=counts)
            grade, asked = self._marked_task(grade)
            asked = self.still_open(asked) if grade.counts != "dropped" else []
            least, most = _span(grade, asked, bool(on_file))
            grades.append(grade)
            questions += asked
            low, high = low + least, high + most
        return Marked(tuple(grades), comment, tuple(questions), low, high)

    def _is_this(self, digest: str) -> bool:
        return self.version.is_named(digest) if self.version else not digest

    def _last_words(self, marks: Sequence[Decision[Mark]]) -> list[Decision[Mark]]:
        """Partners with the same file may have been marked apart. Then neither mark overrules the other."""
        if len(self.holders) < 2:
            return last_words(marks)
        anyones = frozenset().union(*self.holders)
        each = ([d for d in marks if d.action.person not in anyones - keys] for keys in self.holders)
        words = {word for own in each for word in last_words(own)}
        return [mark for mark in marks if mark in words]

    def _results(self, tasks: Sequence[Task]) -> dict[str, TaskResult]:
        """The result of each task. Without a readable file, there are none until a marker gives points."""
        found = self.version.result.tasks if self.version else ()
        own = [d for d in self.points if self._is_this(d.action.file)]
        on_task = ([d for d in own if d.action.task == task.name] for task in tasks)
        if not found and all(w.action.points is None for said in on_task for w in last_words(said)):
            return {}
        return {task.name: TaskResult(task.name, "manual") for task in tasks} | {r.name: r for r in found}

    def _doubts_on_file(self) -> Iterator[Question]:
        if self.version:
            yield from (
                asked_about(doubt) for doubt in self.version.result.doubts if not is_about_versions(doubt)
            )
        if self.version and self.version.is_outdated:
            yield Question("doubt", OUTDATED, code=OUTDATED_CODE)

    def _comment(self, task: str, kept: str = "") -> tuple[str, list[Question]]:
        own = [d for d in self.comments if d.action.task == task and self._is_this(d.action.file)]
        word, disputed = _one_of(self._last_words(own), "the comment", lambda comment: comment.text, task)
        if word or task:
            return word.text if word else kept, disputed
        earlier = [d for d in last_words([d for d in self.comments if not d.action.task]) if d.action.text]
        text = "your comment on the sheet was for an earlier submission"
        asked = [Question("earlier", text, "", "earlier", tuple(earlier))] if earlier else []
        return earlier[-1].action.text if earlier else "", self.still_open(asked)

    def _marked_task(self, grade: TaskGrade) -> tuple[TaskGrade, list[Question]]:
        name, questions = grade.task.name, list[Question]()
        if self.points or self.comments:
            own = [d for d in self.points if d.action.task == name and self._is_this(d.action.file)]
            word, questions = _one_of(self._last_words(own), "the points", _given, name)
            questions = questions or self._against_accepting(own, grade.result)
            comment, disputed = self._comment(name, grade.result.kept_comment)
            given, extra = (word.points, word.extra) if word else (None, 0.0)
            questions += disputed
            grade = replace(grade, given=given, extra=extra, comment=comment, is_settled=not questions)
            if not word:
                grade, earlier = self._with_earlier_marks(grade)
                questions += earlier
            if on_worth := self.still_open(self._for_other_worth(grade, own)):
                grade, questions = replace(grade, is_settled=False), [*questions, *on_worth]
        if grade.given is None:
            questions += [asked_about(doubt, name) for doubt in grade.result.doubts]
        elif not 0 <= grade.given <= grade.task.points:
            text = f"you gave {grade.given:g} of {grade.task.points:g} points"
            questions.append(Question("doubt", text, name))
        if grade.points is None:
            questions.append(Question("unmarked", "not marked yet", name))
        return grade, questions

    def _for_other_worth(self, grade: TaskGrade, own: Sequence[Decision[Points]]) -> list[Question]:
        """Ask about a mark that was given while the task had other points."""
        name, given, most = grade.task.name, grade.given, grade.task.points
        if not given or given > most:  # 0 stays 0, and too many points are asked about anyway
            return []
        words = self._last_words(own) or last_words([d for d in self.points if d.action.task == name])
        marks = tuple(d for d in words if d.action.points == given and d.action.out_of not in (None, most))
        if not marks:
            return []
        before = marks[-1].action.out_of
        text = f"you gave {given:g} of {before:g} points, but the task now has {most:g}"
        return [Question("doubt", text, name, f"{given:g} of {before:g}, now {most:g}", marks)]

    def _against_accepting(self, own: Sequence[Decision[Points]], result: TaskResult) -> list[Question]:
        """One marker let the test's points stand, while another gave different ones."""
        names = {asked_about(doubt, result.name).id for doubt in result.doubts}
        accepts = [d for d in self.accepts if names.intersection(d.action.questions)]
        said: list[Decision[Action]] = [*own, *accepts]
        words = last_words(said)
        marks = [d for d in own if d in words and d.action.points not in (None, result.points)]
        if marks and (accepts := [d for d in accepts if d in words and d.step is not marks[-1].step]):
            sides: list[tuple[Decision[Action], object]]
            sides = [(accepts[-1], points_text(result.points)), (marks[-1], _given(marks[-1].action))]
            return [conflict("the points", sides, result.name)]
        return []

    def _with_earlier_marks(self, grade: TaskGrade) -> tuple[TaskGrade, list[Question]]:
        """They are proposed again, unless the test finds something else in the new file."""
        name, result = grade.task.name, grade.result
        on_task = [d for d in self.points if d.action.task == name]
        points = [d for d in last_words(on_task)[-1:] if d.action.points is not None or d.action.extra]
        last = last_words([d for d in self.comments if d.action.task == name])[-1:]
        comments = [d for d in last if d.action.text and not self._is_this(d.action.file)]
        marks: list[Decision[Action]] = [*points, *comments]
        if not marks:
            return grade, []
        file = (points[0].action if points else comments[0].action).file
        before = (r for v in self.versions if v.is_named(file) for r in v.result.tasks if r.name == name)
        old = next(before, None)
        was_passed = result.state == "right" and file != EARLIER_FILE
        was_unread = not file or any(v.is_named(file) and not v.result.tasks for v in self.versions)
        holds = (
            (old.state, old.points) == (result.state, result.points)
            if old
            else not (was_passed or was_unread)
        )
        if holds and points:
            grade = replace(grade, given=points[0].action.points, extra=points[0].action.extra)
        if holds and comments:
            grade = replace(grade, comment=comments[0].action.text)
        what = f"mark of {_given(points[0].action)}" if points else "comment"
        now = (
            ""
            if holds or result.state == "manual"
            else f", and the test now gives {points_text(result.points)}"
        )
        text = f"your {what} was for an earlier submission{now}"
        return replace(grade, is_settled=False), [Question("earlier", text, name, "earlier", tuple(marks))]


def is_about_versions(doubt: Doubt) -> bool:
    return doubt.code == "versions"


def asked_about(doubt: Doubt, task: str = "") -> Question:
    return Question("doubt", str(doubt), task, "" if doubt.code == "text" else doubt.code)


def _given(points: Points) -> str:
    return (points_text(points.points) or "the test's") + (f" + {points.extra:g}" if points.extra else "")


def _span(grade: TaskGrade, questions: Sequence[Question], doubts_file: bool) -> tuple[float, float]:
    """A doubt is there to give points back; only where it was raised on full marks can it cost them."""
    now, most = grade.points or 0.0, grade.task.points
    if grade.counts == "dropped" or not (questions or (doubts_file and grade.given is None)):
        return now, now
    said = [d.action for question in questions for d in question.decisions if isinstance(d.action, Points)]
    values = [now, *((grade.result.points if p.points is None else p.points) + p.extra for p in said)]
    values += [p.points * most / p.out_of for p in said if p.points and p.out_of and p.out_of > most]
    if any(isinstance(d.action, Accept) for question in questions for d in question.decisions):
        values.append(grade.result.points)
    kinds = {question.kind for question in questions}
    if kinds != {"conflict"}:
        values.append(most)
    if kinds & {"earlier", "unmarked"}:
        values.append(grade.result.points)
    if "doubt" in kinds and now >= most:
        values.append(0.0)
    return min(values), max(values)
