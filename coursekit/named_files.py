"""Finds the files that a text names. Only those reach students, never a file that merely lies beside it."""

import posixpath
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from urllib.parse import unquote

IMPORT = re.compile(r"(?:\b(?:from|import)|%load_ext|%aimport|import_module\(|__import__\()[ \t]*[^\n#;]+")


def named_files(files: Mapping[str, Path], text: str, listed: Iterable[str] = ()) -> set[str]:
    """Return those of `files` that are listed, that the text names, or that a module among these names.

    `files` are keyed by their path from the text's own folder.
    """
    named = files.keys() & set(listed)
    searched: set[str] = set()
    text = unquote(text)
    while True:
        for module in sorted(name for name in named - searched if name.endswith(".py")):
            text += "\n" + files[module].read_text(encoding="utf-8", errors="replace")
            searched.add(module)
        imported = {word for line in IMPORT.findall(text) for word in re.findall(r"\w+", line)}
        found = {name for name in files.keys() - named if _is_named(name, text, imported)}
        if not found:
            return named
        named |= found


def mentions(text: str, name: str) -> bool:
    """Return whether the text holds the name of a file or folder, and not only as part of a longer name."""
    if name not in text:
        return False
    if "." in name:
        return bool(re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w-]|\.\w)", text))
    # A name without an ending may be an ordinary word, so it must stand in quotes or in a path.
    return bool(re.search(rf"""["'`/(<]{re.escape(name)}["'`/)>]|(?<![\w.-]){re.escape(name)}/""", text))


def _is_named(path: str, text: str, imported: set[str]) -> bool:
    """Each folder on the way must be named too: `daten.csv` does not name `loesung/daten.csv`."""
    if all(mentions(text, part) for part in path.split("/")):
        return True
    stem, ending = posixpath.splitext(path)
    module = stem.removesuffix("/__init__")
    return ending == ".py" and imported.issuperset(module.split("/"))
