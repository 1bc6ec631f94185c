"""A mark for a task, and the decisions that it amounts to for each answer."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from coursekit.marking.groups import AnswerGroup, Member
from coursekit.records.decisions import Accept, Action, Comment, Points
from coursekit.records.standing import Standing, TaskGrade
from coursekit.sheets.sheet import Task

OFFERED = 8


@dataclass(frozen=True)
class Mark:
    points: float | None  # None leaves the task to its test
    comment: str

    def actions(self, member: Member) -> Iterator[Action]:
        """Points that she merely accepts stay the test's, so that a corrected test can still move them."""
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
    # By points, so that a mark keeps its place while she goes through a task.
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
