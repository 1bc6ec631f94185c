"""Checks the lecturer's settings against their types, and words what is wrong."""

import re
from collections.abc import Collection
from difflib import get_close_matches
from typing import Any, TypeVar

import msgspec

from coursekit.errors import CourseError

Table = TypeVar("Table", bound=msgspec.Struct)

TYPES = {"array": "a list", "object": "a table", "str": "a string", "float": "a number", "int": "a number"}


def validated(data: Any, kind: type[Table], where: str) -> Table:
    """Return the data as that kind of table, or refuse them with the place of the first fault."""
    try:
        return msgspec.convert(data, kind, strict=False)  # a number may stand in quotes
    except msgspec.ValidationError as error:
        problem, _, path = str(error).partition(" - at `$.")
        at = f"`{path} " if path else ""
        if expected := re.match(r"Expected `(\w+)[^`]*`([^,]*)", problem):
            problem = f"must be {TYPES.get(expected[1], expected[1])}{expected[2]}"
        problem = problem.replace("Object missing required field", "needs the key")
        raise CourseError(f"{where}: {at}{problem}") from None


def meant(name: object, known: Collection[str]) -> str:
    """Return the known name of which this one is a misspelling, or an empty text."""
    by_lower_case = {each.lower(): each for each in known}
    close = get_close_matches(str(name).lower(), by_lower_case, n=1, cutoff=0.7)
    return by_lower_case[close[0]] if close else ""


def spelling_advice(name: object, known: Collection[str]) -> str:
    """Return what to write in place of an unknown name."""
    if right := meant(name, known):
        return f"write `{right}`"
    return f"known here: {', '.join(known)}"
