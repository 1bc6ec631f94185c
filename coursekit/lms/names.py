"""Tell whether two spellings may be one person's name."""

import re
import unicodedata
from functools import lru_cache
from html.entities import codepoint2name

_UMLAUTS = str.maketrans({"Ä": "Ae", "Ö": "Oe", "Ü": "Ue", "ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"})
_WITHOUT_DECOMPOSITION = str.maketrans("ıłøđ", "ilod")


@lru_cache(maxsize=2**16)
def name_keys(name: str) -> frozenset[str]:
    """Two spellings share a key if they differ only in order, case, accents, or as ILIAS spells a folder."""
    name = unicodedata.normalize("NFC", name)
    spellings = _bare(name), _bare(name.translate(_UMLAUTS)), as_ilias_spells(name)
    keys = {_sorted_words(spelling) for spelling in spellings[: 3 if _is_mostly_latin(name) else 2]}
    return frozenset(keys - {""})


def as_ilias_spells(name: str) -> str:
    """A letter with an HTML entity becomes that entity's first letter; any other, an underscore a byte."""

    def ascii_for(letter: str) -> str:
        if letter == '"' or ord(letter) not in codepoint2name:
            return letter if letter < "\x7f" else "_" * len(letter.encode(errors="replace"))
        return codepoint2name[ord(letter)][0]

    return re.sub(r'[:\\/*?"|]', "_", "".join(map(ascii_for, name.translate(_UMLAUTS))))


def _bare(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.casefold()).translate(_WITHOUT_DECOMPOSITION)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _sorted_words(name: str) -> str:
    return " ".join(sorted(re.findall(r"[^\W_]+", re.sub("['’`´]", "", name.casefold()))))


def _is_mostly_latin(name: str) -> bool:
    """Of any other name, ILIAS leaves too little to know it by."""
    letters = [letter for letter in _bare(name) if letter.isalpha()]
    return 4 * sum(map(str.isascii, letters)) >= 3 * len(letters)
