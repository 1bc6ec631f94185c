"""The questions that are not about one task's answer, each with the choices that settle it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from coursekit.marking.folder import Folder
from coursekit.marking.groups import short_id
from coursekit.marking.wording import describe, file_name, time_text, version_text
from coursekit.records.decisions import Accept, Action, Choose, Extend, Group, Points, Remove, Same
from coursekit.records.lateness import LATE
from coursekit.records.people.person import Person, Unsure
from coursekit.records.people.semester import Semester
from coursekit.records.standing import Question, Standing, Version, points_text

# In the order in which the marker meets them: a mark is lost work while the person or the file is unsure.
TOPICS = IDENTITY, CONFLICT, PARTNERS, WHICH_FILE, UNREADABLE, WHOLE_FILE = (
    "Who is who",
    "Markers disagree",
    "Proposed partners",
    "Which file counts",
    "Unreadable files",
    "Doubts about a whole file",
)
MANY_PROPOSALS = 3
TOPIC_OF = {"conflict": CONFLICT, "which-file": WHICH_FILE, "unreadable": UNREADABLE}


@dataclass(frozen=True)
class Choice:
    label: str
    actions: tuple[Action, ...]
    detail: str = ""
    is_proposed: bool = False


@dataclass(frozen=True)
class Ask:
    folder: Folder  # keeps the answer
    topic: str
    text: str
    choices: tuple[Choice, ...]
    standings: tuple[Standing, ...] = ()  # whose work it is about
    people: tuple[Person, ...] = ()  # who may be one
    teams: tuple[tuple[Standing, ...], ...] = ()

    def is_about(self, standing: Standing) -> bool:
        people = (*self.people, *(one.person for one in self.standings))
        return any(not person.keys.isdisjoint(standing.team) for person in people)

    @cached_property
    def id(self) -> str:
        """Changes with the choices, so that a page that is out of date settles nothing."""
        return short_id((self.folder.name, self.text, [choice.actions for choice in self.choices]))


def asks_of(folder: Folder) -> Iterator[Ask]:
    on_rules = folder.results.rules().conflicts
    yield from (_conflict(folder, question, ()) for question in on_rules)
    seen, choosing_teams = set(on_rules), set[tuple[str, ...]]()
    standings = folder.results.standings()
    for standing in (s for s in standings.values() if s.questions and not s.removed):
        for question in standing.questions:
            if question.kind == "conflict" and not question.task and question not in seen:
                seen.add(question)
                yield _conflict(folder, question, (standing,))
        for ask in () if _is_asked_through_partner(standing, standings) else _on_file(folder, standing):
            if ask.topic != WHICH_FILE:
                yield ask
            elif standing.team not in choosing_teams:  # one choice settles it for all partners
                choosing_teams.add(standing.team)
                yield ask
    teams = [[standings[key] for key in keys] for keys in folder.proposals() if standings.keys() >= {*keys}]
    yield from _plain_partners(folder, teams)
    yield from (_partners(folder, team) for team in teams)


def asks_across(semester: Semester, folders: dict[str, Folder]) -> Iterator[Ask]:
    for unsure in semester.unsure:
        if unsure.others:
            yield _identity(folders[unsure.person.mentions[0].sheet], unsure)
    for question in (question for one in semester.participants for question in one.conflicts):
        sheets = {decision.step.sheet for decision in question.decisions}
        if len(sheets) > 1:
            yield _conflict(folders[min(sheets)], question, (), folders)


def choosing(standing: Standing, version: Version) -> Choose:
    return Choose(standing.person.key, version.digest, tuple(one.digest for one in standing.versions))


def _is_asked_through_partner(standing: Standing, standings: Mapping[str, Standing]) -> bool:
    """Return whether a partner's questions cover this student's.

    They may not, since a student who joined later does not share the team's earlier comments.
    """
    partners = (standings[key] for key in standing.team if not standings[key].is_echo)
    theirs = {question.id for partner in partners for question in partner.questions}
    return standing.is_echo and all(q.id in theirs for q in standing.questions if q.kind == "earlier")


def _conflict(
    folder: Folder,
    question: Question,
    standings: tuple[Standing, ...],
    others: dict[str, Folder] | None = None,
) -> Ask:
    choices = (
        Choice(
            describe([side.action], (others or {}).get(side.step.sheet, folder)),
            (side.action,),
            f"{side.step.by}, {time_text(side.step.at)}",
        )
        for side in question.decisions
    )
    return Ask(folder, CONFLICT, question.headline, tuple(choices), standings)


def _on_file(folder: Folder, standing: Standing) -> Iterator[Ask]:
    """Ask about a file, one topic at a time, since the others may go with a change of file."""
    own = [question for question in standing.questions if not question.task and question.kind != "conflict"]
    if not own:
        return
    key, topic = standing.person.key, TOPIC_OF.get(own[0].kind, WHOLE_FILE)
    questions = [question for question in own if TOPIC_OF.get(question.kind, WHOLE_FILE) == topic]
    accept = Accept(key, standing.file, tuple(question.id for question in questions))
    files = [
        Choice(
            f"{file_name(version, standing)} counts",
            (choosing(standing, version),),
            version_text(version, standing),
            version is standing.version,
        )
        for version in sorted(standing.versions, key=lambda version: version is not standing.version)
    ]
    if topic == WHICH_FILE:
        choices = files
    else:
        nothing: list[Action] = [Points(key, standing.file, task.name, 0.0) for task in folder.sheet.tasks]
        if not standing.version:
            nothing.append(accept)  # which settles that a file is missing
        stand = Choice(f"The {points_text(standing.points)} points stand", (accept,), is_proposed=True)
        first = Choice("Give 0 points", tuple(nothing)) if topic == UNREADABLE else stand
        choices = [first, *files[1:], Choice("Remove this person from the sheet", (Remove(key),))]
        if any(question.code == LATE for question in questions):
            in_time = Extend(key, standing.version.handed_in if standing.version else None)
            choices.insert(1, Choice("It came in time", (in_time,), "Nothing is taken off."))
    yield Ask(folder, topic, "; ".join(question.text for question in questions), tuple(choices), (standing,))


def _partners(folder: Folder, standings: Sequence[Standing]) -> Ask:
    keys, names = tuple(s.person.key for s in standings), [s.person.name for s in standings]
    teams = dict.fromkeys(s.team for s in standings)  # a no must not break up the LMS's groups
    no = "Each works alone" if all(len(team) == 1 for team in teams) else "The groups stay as they are"
    choices = (
        Choice("They are one group", (Group(keys),), "One file counts for all, and each gets its points."),
        Choice(no, tuple(map(Group, teams))),
    )
    text = f"did {', '.join(names[:-1])} and {names[-1]} work together? A notebook suggests it."
    return Ask(folder, PARTNERS, text, choices, tuple(standings))


def _plain_partners(folder: Folder, teams: Sequence[Sequence[Standing]]) -> Iterator[Ask]:
    """Ask about all plain pairs at once, so that the lecturer need not accept each by itself."""
    named = Counter(standing for team in teams for standing in team)
    plain = [t for t in teams if all(named[s] == 1 for s in t) and len({s.file for s in t} - {""}) == 1]
    if len(plain) >= MANY_PROPOSALS:
        groups = tuple(Group(tuple(standing.person.key for standing in team)) for team in plain)
        text = f"in {len(plain)} proposed groups there is one file, and no member is named by another group"
        choice = Choice(f"Accept these {len(plain)} groups", groups, "Skip this to see them one by one.")
        yield Ask(folder, PARTNERS, text, (choice,), teams=tuple(map(tuple, plain)))


def _identity(folder: Folder, unsure: Unsure) -> Ask:
    person, others = unsure.person, unsure.others
    same = [
        Choice(
            f"The same person as {other.name}",
            (Same(person.key, other.key),),
            other.matriculation or other.email or other.label,
        )
        for other in others
    ]
    apart = Choice("Somebody else", tuple(Same(person.key, other.key, False) for other in others))
    text = f"who is {person.name}? {unsure.why[0].upper()}{unsure.why[1:]}."
    return Ask(folder, IDENTITY, text, (*same, apart), people=(person, *others))
