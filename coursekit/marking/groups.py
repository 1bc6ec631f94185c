"""Sorts the answers to a task by how they behave, and says which of them are marked on one screen.

Like behaviour alone does not prove like merit: two answers may stop at the same missing module, and only
one be right behind it. So a screen shows each different answer that its mark goes to.
"""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from coursekit.grader.judge.results import TaskResult
from coursekit.records.standing import Question, Standing, TaskGrade
from coursekit.sheets.mistakes import COMMON, UNSPECIFIC
from coursekit.sheets.sheet import Task

PER_SCREEN = 5  # different answers in code; written ones come one at a time
READ_AHEAD = 40  # notebooks that are read for a screen, in search of the same answers


@dataclass(frozen=True)
class Member:
    standing: Standing
    grade: TaskGrade

    @property
    def questions(self) -> list[Question]:
        return [question for question in self.standing.questions if question.task == self.grade.task.name]

    @property
    def ticket(self) -> str:
        """Names the file too, so that a mark cannot reach one that came after the page was shown."""
        return f"{self.standing.file} {self.standing.person.key}"


@dataclass(frozen=True)
class AnswerGroup:
    id: str
    members: list[Member]

    @property
    def first(self) -> Member:
        return self.members[0]

    @property
    def is_open(self) -> bool:
        return bool(self.first.questions)

    @property
    def is_proven(self) -> bool:
        """Whether all pass, or all equal one of the task's known wrong answers on every probe."""
        result = self.first.grade.result
        if self.is_open or self.first.grade.given is not None:
            return False
        is_known = all(mistake.name not in {*COMMON, *UNSPECIFIC} for mistake in result.mistakes)
        return result.state in ("right", "blank") or (bool(result.mistakes) and is_known and not result.fault)

    @property
    def can_be_kept(self) -> bool:
        """Whether their mark can hold for all later answers that behave alike."""
        return all(member.grade.result.can_be_kept for member in self.members)

    @property
    def roll(self) -> str:
        return short_id(sorted(member.ticket for member in self.members))


@dataclass(frozen=True)
class Screen:
    same: list[list[Member]]  # each with one and the same answer
    before: int | None  # where the neighbouring screens start
    after: int | None

    @property
    def members(self) -> list[Member]:
        return [member for members in self.same for member in members]


def key_in(ticket: str) -> str:
    """Return the key of the person whom a member's ticket names."""
    return ticket.partition(" ")[2]


def short_id(content: object) -> str:
    return hashlib.sha256(ascii(content).encode()).hexdigest()[:12]


def groups_of(task: Task, standings: Iterable[Standing]) -> list[AnswerGroup]:
    """Return the groups: open ones first, then from few points to many, the large before the small."""
    found: dict[object, list[Member]] = {}
    for standing in standings:
        for grade in (grade for grade in standing.tasks if grade.task.name == task.name):
            # A dropped task is marked as if it counted, since the lecturer may take it back in.
            member = Member(standing, replace(grade, counts="normal") if grade.counts == "dropped" else grade)
            found.setdefault(_behaviour(member), []).append(member)
    groups = (AnswerGroup(short_id(behaviour), members) for behaviour, members in found.items())
    return sorted(groups, key=lambda g: (not g.is_open, g.first.grade.points or 0, -len(g.members), g.id))


def screen_of(
    group: AnswerGroup, start: int, likeness: Callable[[Member], str], is_read: Callable[[Member], bool]
) -> Screen:
    """Return the different answers from `start` on that fit on one screen.

    It reads no more notebooks than it needs. One that is passed over comes on a later screen.
    """
    size = PER_SCREEN if group.first.grade.task.step else 1
    found: dict[object, list[Member]] = {}
    for number, member in enumerate(group.members):
        if number < READ_AHEAD or len(found) <= start + size or is_read(member):
            found.setdefault((likeness(member), _evidence(member.grade.result)), []).append(member)
    same = list(found.values())
    before, after = max(start - size, 0), start + size
    return Screen(same[start:after], before if start else None, after if after < len(same) else None)


def _behaviour(member: Member) -> object:
    grade, result = member.grade, member.grade.result
    names = tuple(mistake.name for mistake in result.mistakes)
    example = None if names and UNSPECIFIC.isdisjoint(names) else result.example
    fault = result.fault or (example and example.fault)
    shown = fault and (fault.kind, fault.detail), example and (example.call, example.got)
    return (
        (result.state, result.points, result.share, names),
        result.signature if result.can_be_kept else (result.follows_from, result.signature, shown),
        (grade.points, grade.given, grade.comment),
        tuple((q.kind, q.text, *(decision.step.id for decision in q.decisions)) for q in member.questions),
    )


def _evidence(result: TaskResult) -> object:
    """What is shown beside an answer, and so must be true of all who share it."""
    faults = (result.fault, result.example and result.example.fault)
    return *((e.call, e.got) for e in result.examples), *(fault and fault.message for fault in faults)
