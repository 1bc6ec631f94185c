"""The one rule of who is who, for a sheet and for the semester. What is unsure stays apart, and is asked."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product

from coursekit.lms.names import name_keys
from coursekit.records.decisions import Action, Decision, Same, last_words, of_kind
from coursekit.records.people.person import Mention, Person, Unsure

NAMESAKES = "they have the same name or number"
ONE_NUMBER = "they have the same matriculation number"
NEW_NAME = "their names are alike, and no list holds both"
LEFT_OVER = "nobody else with work is missing from the roster, and nobody else on it from Moodle"
DISPUTED = "two markers have answered this differently"
BLIND = "it was marked blind; grade it again with a download or worksheet that shows the names"
MOST_WORDS = 12  # of a name


def people_of(
    mentions: Sequence[Mention],
    decisions: Iterable[Decision[Action]],
    known: Iterable[Person] = (),
    answered: Iterable[Same] = (),
) -> tuple[list[Person], list[Unsure]]:
    """Join mentions into people: by a marker's word, else an exact id, else a unique name. The rest is asked.

    `known` are people who are joined already, and `answered` is what other sheets have settled.
    """
    present = {key: mention.key for mention in mentions for key in mention.keys}
    verdicts = {pair: {one.same} for one in answered if (pair := _pair(one, present))}
    verdicts |= _verdicts(decisions, present)
    crowd = _Crowd(mentions, [pair for pair, said in verdicts.items() if said != {True}])
    for person in known:
        crowd.merge(mention.key for mention in person.mentions)
    for (one, other), said in verdicts.items():
        if said == {True}:
            crowd.merge([one, other])
    by_id, by_name = _sharing(mentions, by_name=False), _sharing(mentions, by_name=True)

    for keys in by_id:
        crowd.merge_where_clear(keys, by_name=False)
    for keys in _with_one_id_and_name(mentions):
        crowd.merge_unless_told_apart(keys)
    for keys in by_id:  # a list's entry that fitted two rows fits one now
        crowd.merge_where_clear(keys, by_name=False)
    for keys in (*by_name, *by_name):  # one spelling may clear the way for another
        crowd.merge_where_clear(keys, by_name=True)
    for alias, keys in _with_an_alias(mentions):  # last, since today's names and addresses are surer
        crowd.merge_where_clear(keys, by_name="@" not in alias)

    doubts: dict[tuple[str, str], str] = {}  # a later reason replaces an earlier one
    for keys in _left_over(crowd):
        doubts |= dict.fromkeys(crowd.possible(keys, by_name=False), LEFT_OVER)
    for keys in _alike(crowd):
        doubts |= dict.fromkeys(_perhaps_renamed(crowd, keys), NEW_NAME)
    for keys in (*by_name, *by_id):
        doubts |= dict.fromkeys(crowd.possible(keys, by_name=False, by_number=False), NAMESAKES)
    for keys in _with_one_number(mentions):
        doubts |= dict.fromkeys(crowd.undecided(keys), ONE_NUMBER)
    for pair, said in verdicts.items():
        one, other = sorted(map(crowd.root, pair))
        if len(said) > 1 and one != other:
            doubts[one, other] = DISPUTED
    people = {root: Person(tuple(sorted(own, key=_precedence))) for root, own in crowd.members.items()}
    return sorted(people.values(), key=lambda person: person.label), list(_questions(people, doubts))


def joined_blindly(people: Sequence[Person]) -> Iterator[str]:
    """List entries that a sheet took for somebody without knowing of the namesakes that another one shows."""
    named = (m for person in people for m in person.mentions if m.kind != "folder")  # one may mail twice
    holders = Counter((key, m.sheet, m.kind, m.assignment) for m in named for key in m.name_keys)
    sheets_with_two: dict[str, set[str]] = defaultdict(set)
    for (key, sheet, *_), count in holders.items():
        sheets_with_two[key] |= {sheet} if count > 1 else set()
    for person in (person for person in people if any(m.kind != "list" for m in person.mentions)):
        for listed in (mention for mention in person.mentions if mention.kind == "list"):
            sheets = {sheet for key in listed.name_keys for sheet in sheets_with_two[key]}
            if sheets and listed.sheet not in sheets:
                yield listed.key


def _precedence(mention: Mention) -> tuple[bool, bool, bool, str]:
    return not mention.is_account, mention.kind == "folder", mention.kind == "list", mention.key


def _verdicts(
    decisions: Iterable[Decision[Action]], known: dict[str, str]
) -> dict[tuple[str, str], set[bool]]:
    on_pair = defaultdict(list)
    for decision in of_kind(Same, decisions):
        if pair := _pair(decision.action, known):
            on_pair[pair].append(decision)
    return {pair: {word.action.same for word in last_words(said)} for pair, said in on_pair.items()}


def _pair(word: Same, known: dict[str, str]) -> tuple[str, str] | None:
    one, other = sorted(known.get(key, "") for key in (word.person, word.other))
    return (one, other) if one and other else None


def _sharing(mentions: Sequence[Mention], by_name: bool) -> list[list[str]]:
    """The keys of those who have a trait in common; within a sheet first, where ties are surest."""
    holders = defaultdict(list)
    for m in mentions:
        ids = (m.key, m.number, m.email.casefold(), m.login.casefold(), m.site_id, *m.links)
        for trait in sorted({*(m.name_keys if by_name else ids)} - {""}):
            holders[trait].append(m.key)
    order = sorted(holders, key=lambda trait: (":" not in trait, trait))
    return [holders[trait] for trait in order if len(holders[trait]) > 1]


def _with_one_id_and_name(mentions: Sequence[Mention]) -> list[list[str]]:
    """Return the keys of those who are one person even within one source, as after a late-work assignment."""
    holders = defaultdict(list)
    for mention in mentions:
        for trait in product({mention.number, mention.email.casefold()} - {""}, mention.name_keys):
            holders[trait].append(mention.key)
    return [keys for _, keys in sorted(holders.items()) if len(keys) > 1]


def _with_one_number(mentions: Sequence[Mention]) -> list[list[str]]:
    holders = defaultdict(list)
    for mention in mentions:
        holders[mention.number].append(mention.key)
    return [keys for number, keys in holders.items() if number and len(keys) > 1]


def _with_an_alias(mentions: Sequence[Mention]) -> list[tuple[str, list[str]]]:
    """Return each name or address that only an earlier list gave somebody, with its holders' keys."""
    aliases = {alias for mention in mentions for alias in mention.aliases}
    holders = defaultdict(list)
    for mention in mentions if aliases else ():
        for alias in mention.aliases | (mention.names_and_address & aliases):
            holders[alias].append(mention.key)
    return sorted(holders.items())


def _left_over(crowd: "_Crowd") -> Iterator[list[str]]:
    """Yield pairs that may be one student, because each is the only one left over on a sheet.

    One has work but is on no roster. The other is on the roster, but not in Moodle's worksheet.
    """
    unlisted, missing = defaultdict(list), defaultdict(list)
    for root, own in crowd.members.items():
        on_list = {m.sheet for m in own if m.kind == "list" and (m.number or not m.maybe_staff)}
        in_worksheet = {m.sheet for m in own if m.kind == "worksheet" and m.names}
        for sheet in on_list - in_worksheet:
            missing[sheet].append(root)
        if _has_work(own) and all(m.kind != "list" for m in own):
            for sheet in in_worksheet:
                unlisted[sheet].append(root)
    for sheet, roots in unlisted.items():
        if len(roots) == len(missing[sheet]) == 1:
            yield roots + missing[sheet]


def _perhaps_renamed(crowd: "_Crowd", keys: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yield the pairs that may be one person.

    An address may change with the name. So two addresses leave a question if joining the two would bring
    work together with other work or with a matriculation number.
    """
    for pair in crowd.possible(keys, by_name=False):
        both = [crowd.members[root] for root in pair]
        has_weight = all(_has_work(own) or any(m.number for m in own) for own in both)
        if (has_weight and any(map(_has_work, both))) or crowd.possible(pair, by_name=True):
            yield pair


def _has_work(mentions: Sequence[Mention]) -> bool:
    return any(mention.is_account or mention.team for mention in mentions)


def _alike(crowd: "_Crowd") -> Iterator[list[str]]:
    """Those with one or two words of their names in common, unless many have the same."""
    holders = defaultdict(list)
    for root, own in crowd.members.items():
        names = (name for m in own if not m.is_group for name in m.names)
        spellings = (key.split()[:MOST_WORDS] for name in names for key in name_keys(name))
        words = [[word for word in spelling if len(word) > 2 and word.isalpha()] for spelling in spellings]
        for shared in {some for each in words for count in (1, 2) for some in combinations(each, count)}:
            holders[shared].append(root)
    common = max(4, min(len(crowd.members) // 4, 100))
    for roots in holders.values():
        if 1 < len(roots) <= common and any(m.kind != "folder" for r in roots for m in crowd.members[r]):
            yield roots


def _questions(people: dict[str, Person], doubts: dict[tuple[str, str], str]) -> Iterator[Unsure]:
    """A pair is asked once, about the one of whom less is known."""
    pairs = Counter(root for pair in doubts for root in pair)
    asked = defaultdict(list)
    for pair, why in sorted(doubts.items()):
        one, other = sorted(pair, key=lambda r: (bool(people[r].matriculation), -pairs[r], r))
        asked[one, why].append(people[other])
    yield from (Unsure(people[root], tuple(others), why) for (root, why), others in asked.items())
    yield from (Unsure(p, (), BLIND) for p in people.values() if p.is_anonymous and not p.is_group)


class _Crowd:
    """The mentions, gathered into people step by step."""

    def __init__(self, mentions: Sequence[Mention], apart: Iterable[tuple[str, str]]) -> None:
        self.members = {mention.key: [mention] for mention in mentions}
        self._roots = {key: key for key in self.members}
        self._sources = {m.key: {(m.sheet, m.kind, m.assignment)} for m in mentions}
        self._apart = defaultdict(set)
        for one, other in apart:
            self._apart[one].add(other)
            self._apart[other].add(one)
        # The exam office may know everyone by another address or number than the LMS does.
        self._same_mail = _kinds_that_share((m.email.casefold(), m.kind) for m in mentions)
        self._same_numbers = _kinds_that_share((m.number, m.kind) for m in mentions)

    def root(self, key: str) -> str:
        return self._roots[key]

    def merge(self, keys: Iterable[str]) -> None:
        first, *others = sorted({self._roots[key] for key in keys})
        for other in others:
            self._sources[first] |= self._sources.pop(other)
            for mention in self.members.pop(other):
                self.members[first].append(mention)
                self._roots[mention.key] = first

    def merge_unless_told_apart(self, keys: Sequence[str]) -> None:
        for pair in self.undecided(keys):
            if self.undecided(pair):  # an earlier merge may have changed that
                self.merge(pair)

    def undecided(self, keys: Sequence[str]) -> list[tuple[str, str]]:
        """Return the pairs among these that are two people so far, though no marker has said so."""
        roots = sorted({self._roots[key] for key in keys})
        return [(one, other) for one, other in combinations(roots, 2) if not self._are_told_apart(one, other)]

    def _are_told_apart(self, one: str, other: str) -> bool:
        others = (key for mention in self.members[one] for key in self._apart.get(mention.key, ()))
        return any(self._roots[key] == other for key in others)

    def merge_where_clear(self, keys: Sequence[str], by_name: bool) -> None:
        """Merges those who can each be the others, and nobody else."""
        could_be: dict[str, set[str]] = {}
        for pair in self.possible(keys, by_name):
            for root in pair:
                could_be.setdefault(root, set()).update(pair)
        for circle in could_be.values():
            if all(could_be[root] == circle for root in circle):
                self.merge(circle)

    def possible(self, keys: Sequence[str], by_name: bool, by_number: bool = True) -> list[tuple[str, str]]:
        roots = sorted({self._roots[key] for key in keys})
        pairs = (p for p in combinations(roots, 2) if self._sources[p[0]].isdisjoint(self._sources[p[1]]))
        return [(one, other) for one, other in pairs if self._fit(one, other, by_name, by_number)]

    def _fit(self, one: str, other: str, by_name: bool, by_number: bool) -> bool:
        return not self._are_told_apart(one, other) and not any(
            a.is_group != b.is_group
            or (by_number and (a.kind, b.kind) in self._same_numbers and _differ(a.number, b.number))
            or _differ(a.site_id, b.site_id)
            or (by_name and (a.kind, b.kind) in self._same_mail and _differ(a.email, b.email))
            for a in self.members[one]
            for b in self.members[other]
        )


def _kinds_that_share(values: Iterable[tuple[str, str]]) -> set[tuple[str, str]]:
    kinds = defaultdict(set)
    for value, kind in values:
        kinds[value].add(kind)
    return {(a, b) for value, found in kinds.items() if value for a in found for b in found}


def _differ(one: str, other: str) -> bool:
    return bool(one and other) and one.casefold() != other.casefold()
