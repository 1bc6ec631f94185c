"""Where a person stands on one sheet. `grading` computes it from results and decisions."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Literal

from coursekit.grader.judge.results import Result, TaskResult
from coursekit.records.decisions import Action, Deadline, Decision, Group
from coursekit.records.people.person import Person
from coursekit.records.store import StoredFile
from coursekit.sheets.sheet import Task

Kind = Literal["doubt", "unmarked", "earlier", "which-file", "conflict", "unreadable"]
Counts = Literal["normal", "dropped", "bonus"]


def points_text(points: float | None) -> str:
    return "" if points is None else f"{points:.10g}"


@dataclass(frozen=True)
class Question:
    """Something that the lecturer has to settle."""

    kind: Kind
    headline: str
    task: str = ""
    code: str = ""  # tells it apart even if it is reworded
    decisions: tuple[Decision[Action], ...] = ()
    sides: str = ""  # of a conflict: who said what

    @property
    def text(self) -> str:
        """The whole question, for where it stands by itself."""
        text = f"{self.task}: {self.headline}" if self.task else self.headline
        return f"{text} ({self.sides})" if self.sides else text

    @property
    def id(self) -> str:
        return f"{self.task}:{self.code}" if self.code else self.text

    @property
    def can_accept(self) -> bool:
        return self.kind in ("doubt", "earlier", "which-file")


@dataclass(frozen=True)
class Version:
    """A file that a person handed in, which may be several files, and what the judge found in it."""

    digest: str
    result: Result
    owner: str = ""
    record: str = ""
    files: tuple[StoredFile, ...] = ()
    source: str = ""
    former: str = ""
    part_of: str = ""
    handed_in: datetime | None = None
    late: bool = False
    due: datetime | None = None
    by_hand: bool = False  # it did not come through the LMS
    is_outdated: bool = False
    rank: int | None = None  # for an account's current file: the later it came, the higher
    has_returned: bool = False
    may_be_earlier: bool = False  # its time is that of the last of several files

    @property
    def name(self) -> str:
        return ", ".join(self.result.files or [file.name for file in self.files[:3]]) or "the submission"

    @property
    def tested_points(self) -> float:
        return sum(task.points for task in self.result.tasks)

    @property
    def is_added(self) -> bool:
        return self.by_hand and self.rank is None and not self.part_of

    def is_named(self, digest: str) -> bool:
        return digest == self.digest or digest == self.former != ""


@dataclass(frozen=True)
class Rules:
    """What holds for everyone."""

    counts: dict[str, Counts]
    deadline: Deadline | None = None
    conflicts: tuple[Question, ...] = ()
    on_deadline: tuple[Decision[Deadline], ...] = ()  # by which it was set


@dataclass(frozen=True)
class Case:
    """All that the standings of one team hang on. Most teams are one person."""

    members: tuple[Person, ...]
    versions: tuple[Version, ...]
    decisions: tuple[Decision[Action], ...]
    disputed_groups: tuple[Decision[Group], ...]
    rules: Rules
    missing: tuple[Question, ...] = ()  # about work that a worksheet or a mark tells of, and that is not here
    undated: frozenset[str] = frozenset()  # the digests of the files that are newer than the worksheet

    @property
    def different_versions(self) -> tuple[Version, ...]:
        """Each file once, though several members may have handed it in."""
        return tuple({version.digest: version for version in reversed(self.versions)}.values())[::-1]

    @property
    def group_keys(self) -> set[str]:
        """The keys of the Moodle groups among the members."""
        return {key for member in self.members if member.is_group for key in member.keys}

    def has_handed_in(self, member: Person) -> bool:
        return any(version.owner in member.keys for version in self.versions)

    def authors_of(self, version: Version) -> tuple[str, ...]:
        """Return the names of the members who handed in this file."""
        owners = {copy.owner for copy in self.versions if copy.digest == version.digest}
        return tuple(member.name for member in self.members if member.keys & owners)


@dataclass(frozen=True)
class Late:
    seconds: float  # 0 if the LMS only says that it is
    percent: float = 0.0
    deduction: float = 0.0

    def __str__(self) -> str:
        minutes = int(-(-self.seconds // 60))
        spans = zip((minutes // 1440, minutes // 60 % 24, minutes % 60), ("d", "h", "min"), strict=True)
        by = " ".join(f"{count} {unit}" for count, unit in spans if count)
        cost = f", which costs {points_text(self.deduction)} points" if self.deduction else ""
        return f"late{by and f' by {by}'}{cost}"


@dataclass(frozen=True)
class Candidate:
    """One of several files, with what it would give if it counted."""

    version: Version
    authors: tuple[str, ...]
    points: float | None  # with the markers' points, and after a deduction for late work
    high: float  # the most that its open questions allow
    late: Late | None


@dataclass(frozen=True)
class TaskGrade:
    task: Task
    result: TaskResult
    given: float | None = None  # the marker's points
    extra: float = 0.0
    comment: str = ""
    counts: Counts = "normal"
    is_settled: bool = True  # the marks are for this very file, and nobody contradicts them

    @property
    def points(self) -> float | None:
        """None while a written answer is not marked."""
        if self.counts == "dropped":
            return 0.0
        if self.given is not None:
            return self.given + self.extra
        return None if self.result.state == "manual" else self.result.points + self.extra

    @property
    def state(self) -> Literal["right", "partly", "wrong", "blank", "manual"]:
        points = self.points
        if points is None or self.counts == "dropped" or (self.given is None and points == 0):
            return self.result.state
        return "right" if points >= self.task.points else "partly" if points > 0 else "wrong"


@dataclass(frozen=True, eq=False)
class Standing:
    person: Person
    max_points: float
    version: Version | None = None  # the one that counts
    versions: tuple[Version, ...] = ()
    tasks: tuple[TaskGrade, ...] = ()
    comment: str = ""
    questions: tuple[Question, ...] = ()
    low: float = 0.0  # the least and the most that the open questions still allow
    high: float = 0.0
    late: Late | None = None
    team: tuple[str, ...] = ()
    partners: tuple[str, ...] = ()  # the others' names
    is_echo: bool = False  # another member's standing has the same file and marks
    has_row: bool = True  # in grades.csv, where an LMS's group stands for its members
    removed: bool = False
    excused: bool = False
    admitted: bool | None = None
    candidates: tuple[Candidate, ...] = ()  # one for each of its versions, if there are several

    @property
    def student(self) -> str:
        return self.person.label

    @property
    def file(self) -> str:
        return self.version.digest if self.version else ""

    @property
    def result(self) -> Result:
        return self.version.result if self.version else Result()

    @property
    def status(self) -> Literal["ok", "review", "unreadable", "absent"]:
        if not self.tasks:
            is_missing = any(question.kind == "unreadable" for question in self.questions)
            return "unreadable" if self.version or is_missing else "absent"
        return "review" if self.questions else "ok"

    @property
    def has_feedback(self) -> bool:
        """Whether the person gets a page. Whoever handed in nothing gets one only for a comment."""
        return not self.removed and (self.has_row or (self.status == "absent" and bool(self.comment)))

    @cached_property
    def points(self) -> float | None:
        if not self.tasks:
            return None
        deduction = self.late.deduction if self.late else 0.0
        return round(sum(grade.points or 0.0 for grade in self.tasks) - deduction, 6)

    @cached_property
    def note(self) -> str:
        unmarked = [question.task for question in self.questions if question.kind == "unmarked"]
        parts = [question.text for question in self.questions if question.kind != "unmarked"]
        parts += [f"not marked yet: {', '.join(unmarked)}"] if unmarked else []
        parts += [str(self.late)] if self.late else []
        return "; ".join([*parts, *["excused"] * self.excused])


def is_staff(person: Person, standings: Iterable[Standing], has_worksheet: bool) -> bool:
    """Return whether this is somebody who teaches, as far as Moodle's list of participants lets one tell.

    That list has no roles. The worksheet has only students, and without one a number must do.
    """
    is_only_listed = all(mention.maybe_staff for mention in person.mentions)
    takes_part = any(s.status != "absent" or s.excused or s.admitted is not None for s in standings)
    return is_only_listed and not takes_part and (has_worksheet or not person.matriculation)
