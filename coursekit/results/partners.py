"""Finds other participants' names in a notebook. That is only ever a proposal for a group."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from coursekit.collect import Cell, name_keys
from coursekit.results.identity import Person

MOST_PARTNERS = 6  # more is a list of some other kind
MOST_CHARACTERS = 20_000
_PROSE_IN_CODE = re.compile(r"""#.*|["'].*""")


def typed_lines(cells: Iterable[Cell], given: frozenset[str]) -> list[frozenset[str]]:
    """The words of each line of her own text, comments and strings, in all their spellings."""
    own = ((cell.kind, line) for cell in cells for line in cell.source.splitlines() if line not in given)
    texts = ("".join(_PROSE_IN_CODE.findall(line)) if kind == "code" else line for kind, line in own)
    lines = "\n".join(filter(None, texts))[:MOST_CHARACTERS].splitlines()
    return [frozenset().union(*map(_spellings, re.findall(r"[\w'’]+", line))) for line in lines]


@lru_cache(maxsize=2**15)
def _spellings(word: str) -> frozenset[str]:
    return frozenset(part for key in name_keys(word) for part in key.split())


class Directory:
    def __init__(self, people: Sequence[Person]) -> None:
        self._by_word: dict[str, list[tuple[frozenset[str], str]]] = defaultdict(list)
        for person in (person for person in people if not person.is_group):
            names = {
                key for m in person.mentions for name in m.names for key in name_keys(name) if " " in key
            }
            for words in (
                *map(str.split, names),
                *([person.matriculation],) * (len(person.matriculation) > 4),
            ):
                self._by_word[max(words, key=len)].append((frozenset(words), person.key))

    def named_in(self, lines: Iterable[frozenset[str]]) -> Iterator[str]:
        for line in lines:
            for word in line & self._by_word.keys():
                yield from (key for words, key in self._by_word[word] if words <= line)
