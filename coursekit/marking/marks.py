"""A mark for a task, and the decisions that it amounts to for each answer."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from coursekit.course.folder import Credit
from coursekit.errors import CourseError
from coursekit.marking.groups import AnswerGroup, Member
from coursekit.records.decisions import Accept, Action, Comment, Keep, Points
from coursekit.records.standing import Standing, TaskGrade
from coursekit.sheets.kept import KeptMark
from coursekit.sheets.sheet import Task

OFFERED = 8


@dataclass(frozen=True)
class Mark:
    points: float | None  # None leaves the task to its test
    comment: str

    def actions(self, member: Member) -> Iterator[Action]:
        """Yield the decisions. Accepted points stay the test's, so that a corrected test can move them."""
        grade, questions = member.grade, member.questions
        about = member.standing.person.key, member.standing.file
        doubts = [question for question in questions if question.kind == "doubt"]
        in_question = {type(decision.action) for question in questions for decision in question.decisions}
        needs_points = in_question - {Comment} or any(question.kind == "earlier" for question in questions)
        if self.points is None:
            if grade.given is not None:
                yield Points(*about, grade.task.name, None)
        elif self.points != grade.points or needs_points:
            yield Points(*about, grade.task.name, self.points)
        elif doubts:
            yield Accept(*about, tuple(question.id for question in doubts))
        if self.comment != grade.comment or Comment in in_question:
            yield Comment(*about, grade.task.name, self.comment)


def keeping(mark: Mark, group: AnswerGroup, credit: Credit) -> Keep:
    """Return the decision by which later answers that behave like this group's get the mark unasked."""
    task, signature = group.first.grade.task, group.first.grade.result.signature
    if not (group.can_be_kept and signature):
        raise CourseError("this mark cannot be kept, since too many different programs behave like this")
    if mark.points is None or not 0 <= mark.points <= task.points or not task.points:
        raise CourseError(f"a mark that is kept needs between 0 and {task.points:g} points")
    if credit != "tutor" and 0 < mark.points < task.points:
        raise CourseError("this sheet gives all or nothing, so a part of the points cannot be kept")
    names = {word for member in group.members for word in _words(member.standing.person.name)}
    if named := [word for word in _words(mark.comment) if word in names and len(word) > 2]:
        raise CourseError(f"other students will read this comment, so leave out the name {named[0].title()}")
    return Keep(KeptMark(task.name, signature, mark.points / task.points, mark.comment))


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def with_proposal(groups: Iterable[AnswerGroup]) -> list[Member]:
    """Return the answers for which the grader has proposed points, and nothing else is open."""
    members = (member for group in groups for member in group.members)
    return [m for m in members if m.grade.given is None and {q.kind for q in m.questions} == {"doubt"}]


def given_before(group: AnswerGroup, standings: Iterable[Standing]) -> list[Mark]:
    """To be given again: first those for the same doubt, also on other tasks; then this task's commonest."""
    task, doubts = group.first.grade.task, _doubts(group.first.grade)
    alike, others = Counter[Mark](), Counter[Mark]()
    for grade in (grade for standing in standings for grade in standing.tasks):
        if grade.is_settled and grade.counts != "dropped" and (grade.given is not None or grade.comment):
            if doubts and _doubts(grade) == doubts:
                alike[Mark(_carried_over(grade, task), grade.comment)] += 1
            elif grade.task.name == task.name:
                others[Mark(grade.points, grade.comment)] += 1
    # By points, so that a mark keeps its place while the marker goes through a task.
    ordered = (
        sorted(dict(uses.most_common(OFFERED)), key=lambda mark: (-(mark.points or 0), mark.comment))
        for uses in (alike, others)
    )
    marks = dict.fromkeys(mark for some in ordered for mark in some)
    return [mark for mark in marks if mark != Mark(None, "")][:OFFERED]


def _doubts(grade: TaskGrade) -> set[str]:
    return {doubt.code for doubt in grade.result.doubts}


def _carried_over(grade: TaskGrade, to: Task) -> float | None:
    """Between tasks of different worth, only all and nothing mean the same."""
    if grade.task.points == to.points or not grade.points:
        return grade.points
    return to.points if grade.points == grade.task.points else None
