"""The semester's table of people: the same people across the sheets' results folders."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from coursekit.errors import CourseError
from coursekit.records.decisions import Action, Admit, Decision, last_words, of_kind
from coursekit.records.folder import Results
from coursekit.records.grading import ON_PERSON
from coursekit.records.marks import conflict
from coursekit.records.people import answers
from coursekit.records.people.person import Person, Unsure
from coursekit.records.people.table import BLIND, joined_blindly, people_of
from coursekit.records.standing import Question, Standing, is_staff


@dataclass(frozen=True)
class Participant:
    person: Person
    standings: dict[str, Standing] = field(default_factory=dict)  # by sheet
    maybe: dict[str, tuple[Standing, ...]] = field(default_factory=dict)  # work that may be this person's too
    admitted: bool | None = None  # by hand
    conflicts: tuple[Question, ...] = ()


@dataclass(frozen=True)
class Semester:
    participants: tuple[Participant, ...]
    unsure: tuple[Unsure, ...]
    staff: tuple[Person, ...]  # on Moodle's list of participants, but no students


def counted(folders: Sequence[Results]) -> list[Results]:
    return [folder for folder in folders if folder.sheet.name not in folder.course.practice]


def join(folders: Sequence[Results]) -> Semester:
    """Return the semester's table of people, each with a standing in the sheets that know the person.

    Whoever is removed from a sheet has no standing there, and no place in the table without another.
    Each folder learns what the table settles of its own questions.
    """
    _require_each_sheet_once(folders)
    decisions = [decision for folder in folders for decision in folder.decisions()]
    people, unsure, taken_apart = _table(folders, decisions)
    _share_answers(folders, people, unsure)
    standings = (s for folder in folders for s in folder.standings().values() if not s.removed)
    standing_of = {m.key: s for s in standings for m in s.person.mentions if m.key not in taken_apart}
    own = {person.key: _by_sheet(person, standing_of) for person in people}
    maybe = _work_that_may_be_theirs(people, unsure, own)
    on_admitting = defaultdict(list)
    for decision in of_kind(Admit, decisions):
        on_admitting[decision.action.person].append(decision)
    has_worksheet = any(folder.has_named_worksheet for folder in folders)
    in_question = {one.key for doubt in unsure for one in (doubt.person, *doubt.others)}
    participants, staff = [], []
    for person in people:
        if is_staff(person, own[person.key].values(), has_worksheet) and person.key not in in_question:
            staff.append(person)
        else:
            words = last_words([word for key in sorted(person.keys) for word in on_admitting.get(key, ())])
            participants.append(_participant(person, own[person.key], maybe[person.key], words))
    return Semester(tuple(participants), tuple(unsure), tuple(staff))


def _table(
    folders: Sequence[Results], decisions: Sequence[Decision[Action]]
) -> tuple[list[Person], list[Unsure], set[str]]:
    """Return the people, the questions on them, and the list entries that a sheet has joined too readily."""
    standings = (standing for folder in folders for standing in folder.standings().values())
    removed = {key for standing in standings if standing.removed for key in standing.person.keys}
    everyone = (person for folder in folders for person in folder.own_roster()[0])
    on_sheets = [person for person in everyone if person.key not in removed and not person.is_group]
    taken_apart = set(joined_blindly(on_sheets))
    mentions = [mention for person in on_sheets for mention in person.mentions]
    known = [Person(tuple(m for m in person.mentions if m.key not in taken_apart)) for person in on_sheets]
    return *people_of(mentions, decisions, known), taken_apart


def _share_answers(folders: Sequence[Results], people: Sequence[Person], unsure: Sequence[Unsure]) -> None:
    """Tell each sheet's folder what the table has settled of its questions on who is who."""
    person_of = {key: person.key for person in people for key in person.keys}
    sheets = frozenset(folder.sheet.name for folder in folders)
    for folder in folders:
        said = answers.answers_to(folder.own_roster()[1], person_of, unsure)
        answers.store(folder.store.answers, answers.Answers(sheets, said))


def _require_each_sheet_once(folders: Sequence[Results]) -> None:
    by_sheet: dict[str, Results] = {}
    for folder in folders:
        if (first := by_sheet.setdefault(folder.sheet.name, folder)) is not folder:
            raise CourseError(
                f"{first.out} and {folder.out} both hold {folder.sheet.name}. For two tutorials, grade both "
                "downloads into one folder. To merge a tutor's work, copy the files in decisions/"
            )


def _work_that_may_be_theirs(
    people: Sequence[Person], unsure: Sequence[Unsure], own: Mapping[str, Mapping[str, Standing]]
) -> dict[str, dict[str, tuple[Standing, ...]]]:
    """Return by person and sheet the standings of those who may be the same person."""
    blind: dict[str, tuple[Standing, ...]] = defaultdict(tuple)
    twins: dict[str, list[Person]] = defaultdict(list)
    for doubt in unsure:
        if doubt.why == BLIND:
            for sheet, standing in own[doubt.person.key].items():
                blind[sheet] += (standing,)
        for other in doubt.others:
            twins[doubt.person.key].append(other)
            twins[other.key].append(doubt.person)
    found = {}
    for person in people:
        mine, maybe = own[person.key], {}
        for sheet, standings in blind.items():
            if sheet not in mine or (mine[sheet].status == "absent" and not person.is_anonymous):
                maybe[sheet] = standings
        for twin in twins.get(person.key, ()):
            for sheet, standing in own[twin.key].items():
                maybe[sheet] = (*maybe.get(sheet, ()), standing)
        found[person.key] = maybe
    return found


def _participant(
    person: Person,
    standings: dict[str, Standing],
    maybe: dict[str, tuple[Standing, ...]],
    words: Sequence[Decision[Admit]],
) -> Participant:
    conflicts = [q for standing in standings.values() for q in standing.questions if q.code == ON_PERSON]
    is_disputed = len({word.action.admitted for word in words}) > 1
    if is_disputed and not conflicts:
        conflicts.append(conflict("admitting", [(word, word.action.admitted) for word in words]))
    admitted = words[0].action.admitted if words and not is_disputed else None
    return Participant(person, standings, maybe, admitted, tuple(conflicts))


def _by_sheet(person: Person, standing_of: dict[str, Standing]) -> dict[str, Standing]:
    """The person's standing in each sheet. Of two in one sheet, a sick note counts, or else the work."""
    own = (
        (mention.sheet, standing_of[mention.key]) for mention in person.mentions if mention.key in standing_of
    )
    return dict(sorted(own, key=lambda pair: (pair[1].excused, pair[1].high, pair[1].status != "absent")))
