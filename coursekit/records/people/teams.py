"""Who works with whom on one sheet."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from coursekit.records.decisions import Action, Decision, Group, last_words, of_kind
from coursekit.records.people.person import Person


def _given_teams(people: Sequence[Person]) -> dict[str, str]:
    """The LMS's, completed from the list, since ILIAS shows only the members who have uploaded."""
    in_lms = {person.key: _team(person, on_list=False) for person in people}
    on_list = {person.key: _team(person, on_list=True) for person in people}
    sizes = Counter(filter(None, in_lms.values()))
    listed_as, parts = defaultdict(set), defaultdict(list)
    for key, team in in_lms.items():
        listed_as[team].add(on_list[key])
    for team, names in listed_as.items():
        if sizes[team] > 1 and len(names) == 1:
            parts[min(names)].append(team)
    alone = {key: team for key, team in on_list.items() if team and sizes[in_lms[key]] < 2}
    return in_lms | {key: parts[team][0] if len(parts[team]) == 1 else team for key, team in alone.items()}


def _team(person: Person, on_list: bool) -> str:
    return next((m.team for m in person.mentions if m.team and (m.kind == "list") == on_list), "")


def not_as_listed(people: Sequence[Person], decisions: Iterable[Decision[Action]]) -> list[str]:
    """Those whom the last list gives other partners than the sheet does, unless a marker has grouped them."""
    grouped = {key for decision in of_kind(Group, decisions) for key in decision.action.members}
    free, given = [person for person in people if not person.keys & grouped], _given_teams(people)
    parts = defaultdict(set)
    for person in free:
        parts[_team(person, on_list=True)].add(given[person.key])
    split = {team for team, own in parts.items() if team and len(own) > 1}
    return [
        person.name
        for person in free
        if any(m.kind == "list" and (m.has_moved or m.team in split) for m in person.mentions)
    ]


def teams_of(
    people: Sequence[Person], decisions: Iterable[Decision[Action]]
) -> tuple[list[list[Person]], dict[str, list[Decision[Group]]]]:
    """Returns the groups and, by person, contradicting groupings. A marker's groups overrule the LMS's."""
    owner = {key: person.key for person in people for key in person.keys}
    said = defaultdict(list)
    for decision in of_kind(Group, decisions):
        for key in {owner[member] for member in decision.action.members if member in owner}:
            said[key].append(decision)

    def members(decision: Decision[Group]) -> frozenset[str]:
        return frozenset(owner.get(member, member) for member in decision.action.members)

    words = {key: last_words(own) for key, own in said.items()}
    teams, given = defaultdict(list), _given_teams(people)
    for person in people:
        in_lms = given[person.key]
        word = words.get(person.key) or words.get(owner.get(in_lms, ""))
        teams[members(word[-1]) if word else in_lms or person.key].append(person)
    return list(teams.values()), {key: own for key, own in words.items() if len({*map(members, own)}) > 1}
