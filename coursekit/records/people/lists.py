"""Moodle's worksheets and the lists of participants, each kind read in the order in which they came."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

from coursekit.lms.names import name_keys
from coursekit.records.arrivals import Listing
from coursekit.records.people.person import Mention

IDS: tuple[Callable[[Mention], Hashable], ...] = (
    lambda mention: mention.key,
    lambda mention: mention.email.casefold(),
    lambda mention: mention.login.casefold(),
)
TRAITS = (*IDS, lambda mention: frozenset(key for name in mention.names for key in name_keys(name)))


def assignments_of(worksheets: Sequence[Listing]) -> dict[str, int]:
    """By participant's number. A second assignment for one sheet, as for late work, numbers everyone anew."""
    found: dict[str, int] = {}
    names: set[str] = set()
    for place, worksheet in enumerate(worksheets):
        people = [entry.person for entry in worksheet.entries]
        # Either may be the short one, with just those who were late.
        is_another = 2 * sum(person.name in names for person in people) > min(len(people), len(names))
        known = (found[person.lms_id] for person in people if person.lms_id in found)
        assignment = next(known, place if is_another else 0)
        found = {person.lms_id: assignment for person in people} | found
        names |= {person.name for person in people if person.name}
    return found


def late_joiners(worksheets: Sequence[Listing]) -> set[tuple[str, str]]:
    """Return the number and new group of each participant who joined a group after its work had come."""
    found = set()
    group_of: dict[str, str] = {}
    with_work: set[str] = set()  # groups
    handed_in: set[str] = set()  # participants
    for worksheet in worksheets:
        for person in (entry.person for entry in worksheet.entries):
            has_changed = group_of.get(person.lms_id, person.group) != person.group
            if has_changed and person.group in with_work and person.lms_id not in handed_in:
                found.add((person.lms_id, person.group))
            group_of[person.lms_id] = person.group
        authors = [entry.person for entry in worksheet.entries if entry.account]
        with_work |= {person.group for person in authors if person.group and person.lms_id not in handed_in}
        handed_in |= {person.lms_id for person in authors}
    return found


def on_lists(lists: Sequence[Sequence[Mention]], decided_on: frozenset[str]) -> list[Mention]:
    """The last list corrects the earlier ones, but takes away no decision and changes no team.

    Its teams may already be those for the next sheet.
    """
    present: list[Mention] = []
    gone: list[Mention] = []
    for place, now in enumerate(lists):
        earlier = [*present, *gone]
        before = _predecessors(now, earlier)
        sizes, has_teams = Counter(m.team for m in earlier if m.team), any(m.team for m in now)
        fixed = {key: old.team for key, old in before.items() if sizes[old.team] > 1}
        was, will_be = _mates(fixed), _mates({m.key: m.team for m in now})
        keys = {mention.key for mention in now}
        in_use = {trait for mention in now for trait in mention.names_and_address}
        present = [
            replace(
                new,
                former=before.get(new.key, new).keys - keys,
                aliases=_aliases(new, before.get(new.key, new), in_use),
                team=fixed.get(new.key) or (new.team and f"{place}:{new.team}"),
                has_moved=has_teams and new.key in fixed and was[new.key] != will_be[new.key],
            )
            for new in now
        ]
        followed = {old.key for old in before.values()}
        gone = [m if sizes[m.team] > 1 else replace(m, team="") for m in earlier if m.key not in followed]
    return [*present, *(mention for mention in gone if mention.team or mention.keys & decided_on)]


def _aliases(new: Mention, old: Mention, in_use: set[str]) -> frozenset[str]:
    """Return the names and addresses that an entry has had, and that nobody on the list has now.

    Both an id and a part of the name must have stayed the same. An id alone may have been a typo for
    another student's, and a name alone may be a namesake's.
    """
    words = ({word for key in mention.name_keys for word in key.split()} for mention in (old, new))
    names_fit = set.intersection(*words) or not (old.names and new.names)
    ids_fit = any(trait(old) and trait(old) == trait(new) for trait in IDS)
    return (old.aliases | old.names_and_address) - in_use if names_fit and ids_fit else frozenset()


def _mates(teams: dict[str, str]) -> dict[str, set[str]]:
    members = defaultdict(set)
    for key, team in teams.items():
        members[team or key].add(key)
    return {key: members[team or key] for key, team in teams.items()}


def _predecessors(now: Sequence[Mention], earlier: Sequence[Mention]) -> dict[str, Mention]:
    """By the new entry's key: the one earlier entry that shares a trait with it alone."""
    found: dict[str, Mention] = {}
    for trait in TRAITS:
        taken = {old.key for old in found.values()}
        sides: dict[Hashable, tuple[list[Mention], list[Mention]]] = defaultdict(lambda: ([], []))
        for new in (mention for mention in now if mention.key not in found):
            sides[trait(new)][0].append(new)
        for old in (mention for mention in earlier if mention.key not in taken):
            sides[trait(old)][1].append(old)
        for shared, (news, olds) in sides.items():
            if shared and len(news) == len(olds) == 1:
                found[news[0].key] = olds[0]
    return found
