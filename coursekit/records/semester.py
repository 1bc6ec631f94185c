"""The same people across several sheets' results folders."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from coursekit.course.folder import Course
from coursekit.errors import CourseError
from coursekit.records.decisions import Admit, last_words, of_kind
from coursekit.records.folder import Results, open_results
from coursekit.records.grading import ON_PERSON
from coursekit.records.identity import BLIND, Person, Unsure, joined_blindly, people_of
from coursekit.records.marks import conflict
from coursekit.records.standing import Question, Standing
from coursekit.records.store import STATE_FOLDER


@dataclass(frozen=True)
class Participant:
    person: Person
    standings: dict[str, Standing]  # by sheet
    maybe: dict[str, tuple[Standing, ...]]  # work that may be this person's too
    is_unsure: bool  # the person's own standings may belong to someone else on the list
    admitted: bool | None  # by hand
    conflicts: tuple[Question, ...]


@dataclass(frozen=True)
class Semester:
    participants: tuple[Participant, ...]
    unsure: tuple[Unsure, ...]


def folders_in(given: Sequence[Path], signs: Sequence[str] = (STATE_FOLDER,)) -> list[Path]:
    """Each once. `results` and `results/*` both do, even with lists lying there."""

    def has_sign(path: Path) -> bool:
        return any((path / sign).exists() for sign in signs)

    paths = []
    for path in given:
        inner = [] if has_sign(path) else sorted(filter(has_sign, path.glob("*/")))
        is_list = path.is_file() and path.suffix.lower() in (".xlsx", ".csv") and len(given) > 1
        paths += inner or ([] if is_list else [path])
    return list({path.resolve(): path for path in paths or given}.values())


def open_all(course: Course, given: Sequence[Path]) -> list[Results]:
    """In the sheets' order."""
    folders = [open_results(course, path) for path in folders_in(given)]
    return sorted(folders, key=lambda f: re.sub("[0-9]+", lambda digits: digits[0].zfill(9), f.sheet.name))


def counted(folders: Sequence[Results]) -> list[Results]:
    return [folder for folder in folders if folder.sheet.name not in folder.course.practice]


def join(folders: Sequence[Results]) -> Semester:
    """Whoever is removed from a sheet has no standing there, and no place on the list without another."""
    by_sheet: dict[str, Results] = {}
    for folder in folders:
        if (first := by_sheet.setdefault(folder.sheet.name, folder)) is not folder:
            raise CourseError(
                f"{first.out} and {folder.out} both hold {folder.sheet.name}; give only one. "
                "To merge a tutor's work, copy the files in decisions/"
            )
    kept = [s for folder in folders for s in folder.standings().values() if not s.removed]
    standing_of = {m.key: s for s in kept if not s.person.is_group for m in s.person.mentions}
    decisions = [decision for folder in folders for decision in folder.decisions()]
    mentions = {m.key: m for standing in standing_of.values() for m in standing.person.mentions}
    for key in joined_blindly([s.person for s in kept]):
        del standing_of[key]
    known = [Person(tuple(m for m in s.person.mentions if m.key in standing_of)) for s in kept]
    people, unsure = people_of(list(mentions.values()), decisions, [one for one in known if one.mentions])
    own = {person.key: _by_sheet(person, standing_of) for person in people}
    blind: dict[str, tuple[Standing, ...]] = defaultdict(tuple)
    others: dict[str, list[Person]] = defaultdict(list)
    for doubt in unsure:
        for sheet, standing in own[doubt.person.key].items() if doubt.why == BLIND else ():
            blind[sheet] += (standing,)
        others[doubt.person.key] += doubt.others
        for other in doubt.others:
            others[other.key].append(doubt.person)
    on_admitting = defaultdict(list)
    for decision in of_kind(Admit, decisions):
        on_admitting[decision.action.person].append(decision)
    participants = []
    for person in people:
        mine = own[person.key]
        lacking = (sheet for sheet in blind if sheet not in mine or mine[sheet].status == "absent")
        maybe = {sheet: blind[sheet] for sheet in lacking if sheet not in mine or not person.is_anonymous}
        for other in others.get(person.key, ()):
            for sheet, standing in own[other.key].items():
                maybe[sheet] = (*maybe.get(sheet, ()), standing)
        words = last_words(
            [decision for key in sorted(person.keys) for decision in on_admitting.get(key, ())]
        )
        conflicts = [q for s in mine.values() for q in s.questions if q.code == ON_PERSON]
        is_disputed = len({word.action.admitted for word in words}) > 1
        if is_disputed and not conflicts:
            conflicts.append(conflict("admitting", [(word, word.action.admitted) for word in words]))
        admitted = words[0].action.admitted if words and not is_disputed else None
        participants.append(Participant(person, mine, maybe, person.key in others, admitted, (*conflicts,)))
    return Semester(tuple(participants), tuple(unsure))


def _by_sheet(person: Person, standing_of: dict[str, Standing]) -> dict[str, Standing]:
    """The person's standing in each sheet. Of two in one sheet, a sick note counts, or else the work."""
    own = (
        (mention.sheet, standing_of[mention.key]) for mention in person.mentions if mention.key in standing_of
    )
    return dict(sorted(own, key=lambda pair: (pair[1].excused, pair[1].high, pair[1].status != "absent")))
