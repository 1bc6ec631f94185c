"""What a person settled. These are stored for good: add kinds and fields, but never change one.

`person` is any of a person's keys, and `file` the digest of what that person handed in.
"""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Generic, Literal, TypeVar, cast

from msgspec import Meta, Struct

from coursekit.sheets.kept import KeptMark

WallTime = Annotated[datetime, Meta(tz=False)]  # as the LMS shows it
Clock = dict[str, int]  # how many steps of each marker's file
TAKEN_OVER = "earlier-version-"  # starts the name of a file of decisions from format 1


class _Action(Struct, frozen=True, tag=str.lower, tag_field="do", omit_defaults=True):
    pass


class Points(_Action, frozen=True):
    person: str
    file: str
    task: str
    points: float | None  # None gives the task back to its test
    extra: float = 0.0
    out_of: float | None = None  # the task's points at that time; earlier releases did not note them


class Comment(_Action, frozen=True):
    person: str
    file: str
    task: str  # empty for the whole sheet
    text: str  # Markdown
    readers: tuple[str, ...] = ()  # of one on the whole sheet: the keys of the team at that time


class Accept(_Action, frozen=True):
    """The proposed points stand, in spite of these questions."""

    person: str
    file: str
    questions: tuple[str, ...]


class Choose(_Action, frozen=True):
    person: str
    file: str
    among: tuple[str, ...]  # any other file makes it a question again


class Add(_Action, frozen=True):
    """A file that came by mail. It stands in the decision, so that it reaches the other markers."""

    person: str
    name: str
    data: bytes


class Remove(_Action, frozen=True):
    person: str
    removed: bool = True
    among: tuple[str, ...] = ()  # the person's files by then; any other makes it a question again


class Enrol(_Action, frozen=True):
    """Someone whom no download or list names. `person` is the new key."""

    person: str
    name: str
    matriculation: str = ""
    email: str = ""


class Excuse(_Action, frozen=True):
    person: str
    excused: bool = True


class Admit(_Action, frozen=True):
    person: str
    admitted: bool | None = True  # None leaves it to the points


class Extend(_Action, frozen=True):
    person: str
    until: WallTime | None  # None: whenever it comes
    granted: bool = True  # False withdraws an earlier extension


class Group(_Action, frozen=True):
    """Takes its members out of any other group. A group of one works alone."""

    members: tuple[str, ...]


class Same(_Action, frozen=True):
    person: str
    other: str
    same: bool = True


class Seen(_Action, frozen=True):
    """A marker has looked at the signs of copying between two files. It never changes points."""

    files: tuple[str, str]


class Count(_Action, frozen=True):
    task: str
    counts: Literal["normal", "dropped", "bonus"]


class Deadline(_Action, frozen=True):
    due: WallTime | None
    percent: Annotated[float, Meta(ge=0, le=100)] = 0.0  # of the points reached
    per_day: bool = False  # for each day begun
    grace_minutes: Annotated[float, Meta(ge=0)] = 0.0


class Keep(_Action, frozen=True):
    """Work that comes later and behaves alike gets this mark unasked."""

    mark: KeptMark


class Undo(_Action, frozen=True):
    of: str  # the id of a step, or of one decision in it


Action = (
    (Points | Comment | Accept | Choose | Add)
    | (Enrol | Remove | Excuse | Admit | Extend | Group | Same)
    | (Count | Deadline | Seen | Keep | Undo)
)
A_co = TypeVar("A_co", bound=Action, covariant=True)


class Step(Struct, frozen=True, omit_defaults=True):
    """One line of a marker's file: all of it is saved, or nothing."""

    id: str
    at: datetime  # only to be shown; clocks differ
    by: str
    sheet: str
    actions: tuple[Action, ...]
    log: str  # the name of that file
    number: int  # its place there, from 1
    seen: Clock  # what the marker knew
    why: str = ""


@dataclass(frozen=True, eq=False)
class Decision(Generic[A_co]):
    step: Step
    index: int
    action: A_co

    @property
    def id(self) -> str:
        return f"{self.step.id}.{self.index}"

    def is_twin_of(self, other: "Decision[Action]") -> bool:
        """Two copies of a folder that were migrated apart have both taken over the marks that they share."""
        return self.is_taken_over and other.is_taken_over and self.action == other.action

    @property
    def is_taken_over(self) -> bool:
        return self.step.log.startswith(TAKEN_OVER)

    def follows(self, other: "Decision[Action]") -> bool:
        return other.step.number <= self.step.seen.get(other.step.log, 0)


def person_in(action: Action) -> str:
    """Return the key of the one person whom it is about, or nothing."""
    return "" if isinstance(action, Group | Count | Deadline | Seen | Keep | Undo) else action.person


def people_in(action: Action) -> tuple[str, ...]:
    if isinstance(action, Group):
        return action.members
    return (person_in(action),) if person_in(action) else ()


def is_meant_for(action: Action, keys: Set[str]) -> bool:
    """Return whether a team's decision holds for this member. A comment may be from before they joined."""
    return not (isinstance(action, Comment) and action.readers and keys.isdisjoint(action.readers))


def decisions_of(step: Step) -> list[Decision[Action]]:
    return [Decision(step, index, action) for index, action in enumerate(step.actions)]


def in_force(decisions: Iterable[Decision[Action]]) -> list[Decision[Action]]:
    """Without those that are undone, and without the undoing. To undo an undo is to redo."""
    undone: set[str] = set()
    kept, twins = [], set[Action]()
    for decision in sorted(decisions, key=_place, reverse=True):
        if decision.id in undone and decision.is_taken_over:
            twins.add(decision.action)
        if decision.step.id in undone or decision.id in undone:
            continue
        if isinstance(decision.action, Undo):
            undone.add(decision.action.of)
        else:
            kept.append(decision)
    return [d for d in reversed(kept) if not (twins and d.is_taken_over and d.action in twins)]


def _place(decision: Decision[Action]) -> tuple[int, str, int]:
    """An order that is the same in every copy, and puts a step after those that its marker knew."""
    step = decision.step
    return sum(step.seen.values()), step.id, decision.index


def last_words(on_one_matter: Sequence[Decision[A_co]]) -> list[Decision[A_co]]:
    """Those that nobody has overruled knowingly. If they differ, that is a conflict."""
    overruled = [one for one in on_one_matter if any(other.follows(one) for other in on_one_matter)]
    return [one for one in on_one_matter if one not in overruled and not any(map(one.is_twin_of, overruled))]


def of_kind(kind: type[A_co], decisions: Iterable[Decision[Action]]) -> list[Decision[A_co]]:
    return [cast("Decision[A_co]", d) for d in decisions if isinstance(d.action, kind)]
