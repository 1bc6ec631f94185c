"""Checks the lecturer's settings against their types, and words what is wrong."""

import re
from typing import Any, TypeVar

import msgspec

from coursekit.errors import CourseError

Table = TypeVar("Table", bound=msgspec.Struct)

TYPES = {"array": "a list", "object": "a table", "str": "a string", "float": "a number", "int": "a number"}


def validated(data: Any, kind: type[Table], where: str, noun: str = "key") -> Table:
    try:
        return msgspec.convert(data, kind)
    except msgspec.ValidationError as error:
        problem, _, path = str(error).partition(" - at `$.")
        at = f"`{path} " if path else ""
        if unknown := re.fullmatch("Object contains unknown field (.*)", problem):
            known = "" if path else f"; known: {', '.join(kind.__struct_fields__)}"
            problem = f"{at and f'{at}has the '}unknown {noun} {unknown[1]}{known}"
        elif expected := re.match(r"Expected `(\w+)[^`]*`([^,]*)", problem):
            problem = f"{at}must be {TYPES.get(expected[1], expected[1])}{expected[2]}"
        else:
            problem = at + problem.replace("Object missing required field", "needs the key")
        raise CourseError(f"{where}: {problem}") from None
