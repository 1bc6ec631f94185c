"""Reads YAML, TOML and JSON that people may have edited, within limits of size and nesting.

Each reader raises `Unreadable`, whose text goes on from the file's name: "is not valid YAML: ...".
"""

import json
import re
import tomllib
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml

from coursekit.errors import CourseError

DEEPEST = 100
YAML_BYTES = 100_000
TOML_BYTES = 2_000_000
JSON_BYTES = 200_000_000
YAML_VALUES = 100_000  # aliases can make a small file stand for billions
TOO_DEEP = f"is nested more than {DEEPEST} levels deep"
# tomllib takes quadratic time and memory for a key such as a.a.a.a.
ENDLESS_KEY = re.compile(rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{DEEPEST}}}""")


class Unreadable(ValueError):
    """A document that is malformed or past a limit."""


class Malformed(Unreadable):
    """YAML with a fault of syntax. The line that is named may lie below the cause."""


@contextmanager
def naming(name: object) -> Iterator[None]:
    """Turn `Unreadable` into a message for the user that begins with the document's name."""
    try:
        yield
    except Unreadable as error:
        raise CourseError(f"{name} {error}") from error


def read_yaml(path: Path) -> Any:
    return parse_yaml(_bytes_of(path, YAML_BYTES))


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return parse_toml(_bytes_of(path, TOML_BYTES).decode("utf-8-sig"))
    except UnicodeError as error:
        raise Unreadable(f"is not valid TOML in UTF-8: {error}") from error


def read_json(path: Path) -> Any:
    return parse_json(_bytes_of(path, JSON_BYTES))


def parse_yaml(text: str | bytes, loader: Callable[[Any], Any] = yaml.SafeLoader) -> Any:
    """Return the document. Unlike PyYAML, refuse a key that stands twice, since one value would be lost."""
    _require_size(len(text), YAML_BYTES)
    try:
        _require_shallow_yaml(text)
        reader = loader(text)
        if (top := reader.get_single_node()) is None:
            return None
        _require_distinct_keys(top)
        return reader.construct_document(top)
    except Unreadable:
        raise
    except yaml.MarkedYAMLError as error:
        raise Malformed(f"is not valid YAML: {_yaml_fault(error)}") from error
    except (yaml.YAMLError, ValueError, LookupError, AttributeError) as error:  # such as the date 2027-13-01
        raise Unreadable(f"is not valid YAML: {' '.join(str(error).split())}") from error


def parse_toml(text: str) -> dict[str, Any]:
    _require_size(len(text), TOML_BYTES)
    if ENDLESS_KEY.search(text):
        raise Unreadable(TOO_DEEP)
    try:
        tables = tomllib.loads(text)
    except RecursionError:
        raise Unreadable(TOO_DEEP) from None
    except ValueError as error:
        raise Unreadable(f"is not valid TOML: {_toml_fault(str(error), text)}") from error
    _require_shallow(tables)
    return tables


def parse_json(text: str | bytes) -> Any:
    try:
        document = json.loads(text)
    except RecursionError:
        raise Unreadable(TOO_DEEP) from None
    except ValueError as error:
        raise Unreadable(f"is not valid JSON: {error}") from error
    _require_shallow(document)
    return document


def _bytes_of(path: Path, most: int) -> bytes:
    _require_size(path.stat().st_size, most)
    return path.read_bytes()


def _require_size(size: int, most: int) -> None:
    if size > most:
        raise Unreadable(f"is larger than {most / 1e6:g} MB")


def _require_shallow(document: Any) -> None:
    """What a parser has managed may still be too deep for the code that copies or prints it."""
    level = [document]
    for _ in range(DEEPEST + 1):
        below: list[Any] = []
        for value in level:
            if isinstance(value, dict):
                below.extend(value.values())
            elif isinstance(value, list):
                below.extend(value)
        if not below:
            return
        level = below
    raise Unreadable(TOO_DEEP)


def _require_shallow_yaml(text: str | bytes) -> None:
    """Count the levels before anything is built, since building recurses."""
    depth = 0
    for event in yaml.parse(text, yaml.BaseLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > DEEPEST:
            raise Unreadable(TOO_DEEP)


def _require_distinct_keys(top: yaml.Node) -> None:
    """Visit each value as often as aliases repeat it, which also bounds their expansion."""
    nodes = [(top, 0)]
    for node, depth in nodes:
        if depth > DEEPEST:
            raise Unreadable(TOO_DEEP)
        if len(nodes) > YAML_VALUES:
            raise Unreadable(f"stands for more than {YAML_VALUES:,} values")
        if isinstance(node, yaml.SequenceNode):
            nodes.extend((item, depth + 1) for item in node.value)
        elif isinstance(node, yaml.MappingNode):
            lines: dict[Hashable, int] = {}
            for key, value in node.value:
                name = key.value if isinstance(key, yaml.ScalarNode) else key
                line = key.start_mark.line + 1
                if name in lines:
                    raise Unreadable(f"has `{name}` twice, in lines {lines[name]} and {line}; keep one")
                lines[name] = line
                nodes += [(key, depth + 1), (value, depth + 1)]


def _yaml_fault(error: yaml.MarkedYAMLError) -> str:
    """Return the fault with its line. A key without its colon shows only in the line after it."""
    lacks_colon = error.context == "while scanning a simple key"
    mark = error.context_mark if lacks_colon else error.problem_mark
    if mark is None or mark.buffer is None:
        return str(error.problem)
    start = mark.buffer.rfind("\n", 0, mark.pointer) + 1
    line = mark.buffer[start:].partition("\n")[0].strip("\0 \t\r")
    shown = f" (`{line[:60]}`)" if line else ""
    return (
        f"line {mark.line + 1}{shown}: {error.problem}. Write `name: value`, indent with spaces like the "
        "lines around it, and put quotes around a text that holds `: `"
    )


def _toml_fault(message: str, text: str) -> str:
    """Return tomllib's message, with the line that it means."""
    lines = text.rstrip().split("\n")
    place = re.search(r"at line (\d+)", message)
    number = min(int(place[1]), len(lines)) if place else len(lines)
    fault = f"{message}: `{lines[number - 1].strip()[:60]}`"
    if re.match("Cannot (overwrite|declare|mutate)|Duplicate", message):
        fault += "; that key or table stands twice, so keep one"
    return fault
