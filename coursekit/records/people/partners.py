"""Finds other participants' names in a notebook. That is only ever a proposal for a group."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from coursekit.grader.notebook.cells import Cell
from coursekit.lms import formats
from coursekit.lms.names import name_keys
from coursekit.records.decisions import Action, Decision, Group, of_kind
from coursekit.records.people.person import Person
from coursekit.records.standing import Standing, Version
from coursekit.sheets.sheet import Sheet

MOST_PARTNERS = 6  # more is a list of some other kind
MOST_CHARACTERS = 20_000
_WORD = re.compile(r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+|[\w'’]+")  # an address is one
_PROSE_IN_CODE = re.compile(r"""#.*|["'].*""")


class Proposer:
    """Reads each notebook once. `cells` gives a version's cells."""

    def __init__(self, sheet: Sheet, cells: Callable[[Version], Sequence[Cell]]) -> None:
        self._cells = cells
        self._given = frozenset(line for cell in sheet.cells for line in cell.public.splitlines())
        self._typed: dict[str, list[frozenset[str]]] = {}  # by the file's digest

    def groups(
        self, standings: Mapping[str, Standing], decisions: Sequence[Decision[Action]]
    ) -> list[tuple[str, ...]]:
        """Return the groups that the notebooks name, and on which nobody has decided."""
        decided = {key for decision in of_kind(Group, decisions) for key in decision.action.members}
        directory = Directory([standing.person for standing in standings.values() if not standing.removed])
        found = {}
        for key, standing in standings.items():
            is_open = not (standing.is_echo or standing.removed or decided & standing.person.keys)
            if standing.version and standing.result.tasks and is_open:
                named = directory.named_in(self._lines(standing.version), standing.person)
                others = sorted({*named} - {*standing.team})
                if 0 < len(others) <= MOST_PARTNERS:
                    members = tuple(dict.fromkeys((key, *standing.team, *others)))
                    found[frozenset(members)] = members
        return list(found.values())

    def _lines(self, version: Version) -> list[frozenset[str]]:
        if version.digest not in self._typed:
            cells = file_names(version), *self._cells(version)
            self._typed[version.digest] = typed_lines(cells, self._given)
        return self._typed[version.digest]


def typed_lines(cells: Iterable[Cell], given: frozenset[str]) -> list[frozenset[str]]:
    """The words of each line of the student's own text, comments and strings, in all their spellings."""
    own = ((cell.kind, line) for cell in cells for line in cell.source.splitlines() if line not in given)
    texts = ("".join(_PROSE_IN_CODE.findall(line)) if kind == "code" else line for kind, line in own)
    lines = "\n".join(filter(None, texts))[:MOST_CHARACTERS].splitlines()
    return [frozenset().union(*map(_spellings, _WORD.findall(line))) for line in lines]


def file_names(version: Version) -> Cell:
    """As one more cell, since partners name themselves there too."""
    names = version.name, *(file.name for file in version.files)
    return Cell("raw", "\n".join(dict.fromkeys(map(formats.stem, names))))


@lru_cache(maxsize=2**15)
def _spellings(word: str) -> frozenset[str]:
    if "@" in word:
        return frozenset([word.casefold()])
    return frozenset(part.lstrip("0") for key in name_keys(word) for part in key.split())


def _surname(person: Person) -> frozenset[str]:
    return _spellings(person.name.rpartition(" ")[2]) if " " in person.name else frozenset()


class Directory:
    def __init__(self, people: Sequence[Person]) -> None:
        self._by_word: dict[str, list[tuple[frozenset[str], str]]] = defaultdict(list)
        self._by_surname: dict[str, set[str]] = defaultdict(set)
        for person in (person for person in people if not person.is_group):
            names = {key for mention in person.mentions for key in mention.name_keys if " " in key}
            numbers = [person.matriculation] * (len(person.matriculation) > 4)
            for words in (*map(str.split, names), *map(_spellings, (*numbers, person.email))):
                if words:
                    self._by_word[max(sorted(words), key=len)].append((frozenset(words), person.key))
            for word in _surname(person):
                self._by_surname[word].add(person.key)

    def named_in(self, lines: Iterable[frozenset[str]], author: Person) -> Iterator[str]:
        """By full name, number or address; or by a unique surname in a list with the author's."""
        surname, own = _surname(author), _spellings(author.name)
        for line in lines:
            for word in line & self._by_word.keys():
                yield from (key for words, key in self._by_word[word] if words <= line and not words <= own)
            others = (word for word in line if word not in self._by_surname and word.isalpha())
            if line & surname and len([*others]) <= 1:  # such as "Gruppe"
                holders = (self._by_surname.get(word, set()) for word in line - own)
                yield from (key for keys in holders if len(keys) == 1 for key in keys)
