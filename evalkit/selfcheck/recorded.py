"""The help file beside a sheet: its visible tests, and how the right and the known wrong answers behave."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from evalkit.selfcheck.naming import Suspect
from evalkit.selfcheck.observe import Behaviour, Finding, canonical

ENDING = ".hilfe.json"
FORMAT = 1
CHANCE = "rng = np.random.RandomState(0)"  # unlike default_rng, it draws alike in every NumPy version


@dataclass(frozen=True)
class RecordedMistake:
    says: str
    why: str = ""
    see: str = ""


@dataclass(frozen=True)
class RecordedSection:
    text: str
    address: str  # below the book's own


@dataclass(frozen=True)
class RecordedFunction:
    inputs: list[str]  # arguments, as code
    behaviours: list[list[Any]]  # for each input, the right one first
    shown: list[str]  # the right results
    known: list[tuple[list[str], list[int]]]  # mistakes, and for each input one of its behaviours
    telling: int  # the inputs after so many are large, and have the right behaviour only
    properties: str = ""

    @cached_property
    def broken(self) -> Any:
        names: dict[str, Any] = {"np": np, "Finding": Finding}
        exec(self.properties, names)
        return names.get("broken")

    @cached_property
    def right(self) -> list[Behaviour]:
        return [each[0] for each in self._decoded]

    def suspects(self, mistakes: int) -> Iterator[Suspect]:
        for names, picks in self.known:
            if len(names) == mistakes:
                on = [each[pick] for each, pick in zip(self._decoded, picks, strict=False)]
                yield Suspect(frozenset(names), on.__getitem__)

    @cached_property
    def _decoded(self) -> list[list[Behaviour]]:
        return [[*map(decoded, each)] for each in self.behaviours]


@dataclass(frozen=True)
class RecordedValue:
    """Only a practice sheet has this."""

    right: Any
    bounds: list[float]  # of the numbers that count as right; none for a text
    known: list[tuple[str, Any]]  # a mistake, and where it leads


@dataclass(frozen=True)
class RecordedTask:
    name: str
    title: str
    points: float
    test: str = ""  # the visible one; none where the lecturer marks by hand
    answer: str = ""  # the function's or variable's name
    is_value: bool = False
    hint: str = ""
    see: str = ""
    mistakes: dict[str, RecordedMistake] = field(default_factory=dict)
    function: RecordedFunction | None = None
    value: RecordedValue | None = None


@dataclass(frozen=True)
class RecordedSheet:
    name: str
    is_practice: bool
    tasks: list[RecordedTask]
    sections: dict[str, RecordedSection]
    book: str  # its address, if it has one
    libraries: list[str]  # that may not do the student's work
    seconds: float  # the grader's time limit for a task


def sheets_here() -> list[RecordedSheet]:
    """Those in the working folder, which is the notebook's."""
    paths = sorted(Path.cwd().glob(f"*{ENDING}"))
    return [sheet for path in paths if (sheet := read_sheet(path, path.stat().st_mtime_ns))]


@cache
def read_sheet(path: Path, _version: int = 0) -> RecordedSheet | None:
    """None if it is damaged, or from another version of the course. The tests work without it."""
    try:
        data = json.loads(path.read_bytes())
        if data["format"] != FORMAT:
            return None
        sheet, recorded = data["sheet"], data["recorded"]
        tasks = [_task(task, recorded.get(task["name"], {})) for task in sheet["tasks"]]
        sections = {see: RecordedSection(**section) for see, section in sheet["sections"].items()}
        return RecordedSheet(**sheet | {"tasks": tasks, "sections": sections})
    except (OSError, ValueError, LookupError, TypeError):
        return None


def arguments(code: str) -> tuple[Any, ...]:
    names: dict[str, Any] = {"np": np}
    exec(CHANCE if "rng" in code else "", names)
    return tuple(eval(f"({code},)", names)) if code else ()


def encoded(behaviour: Behaviour, digits: int = 17) -> Any:
    """What `like` compares, for JSON. Most are plain results, which stand for themselves."""
    kind, changes = behaviour.kind, behaviour.changes_arguments
    key = _packed([each.kind for each in behaviour.key] if kind == "broken" else behaviour.key, digits)
    return key if kind == "value" and not changes else {"kind": kind, "key": key, "changes": changes}


def decoded(stored: Any) -> Behaviour:
    match stored:
        case {"kind": kind, "key": key, "changes": changes}:
            key = [Finding(each, "") for each in key] if kind == "broken" else _unpacked(key)
            return Behaviour(kind, key, changes_arguments=changes)
    return Behaviour("value", _unpacked(stored))


def _packed(key: Any, digits: int) -> Any:
    if isinstance(key, float):
        return int(key) if key.is_integer() else key if abs(key) > 1e4 else float(f"{key:.{digits}g}")
    if isinstance(key, list):
        return [_packed(item, digits) for item in key]
    if isinstance(key, dict):
        return {"dict": _packed(canonical([*key.items()]), digits)}
    if isinstance(key, set | frozenset):
        return {"set": sorted(_packed(canonical([*key]), digits), key=repr)}
    return key if key is None or isinstance(key, str) else {"object": type(key).__name__}


def _unpacked(stored: Any) -> Any:
    match stored:
        case {"dict": items}:
            return {_hashable(key): value for key, value in _unpacked(items)}
        case {"set": items}:
            return {*map(_hashable, _unpacked(items))}
        case list():
            return [*map(_unpacked, stored)]
    return float(stored) if isinstance(stored, int) else stored


def _hashable(key: Any) -> Any:
    return tuple(map(_hashable, key)) if isinstance(key, list) else key


def _task(described: dict[str, Any], recorded: dict[str, Any]) -> RecordedTask:
    kinds: dict[str, Any] = {"function": RecordedFunction, "value": RecordedValue}
    parts = {kind: kinds[kind](**data) for kind, data in recorded.items()}
    parts["mistakes"] = {name: RecordedMistake(**texts) for name, texts in described["mistakes"].items()}
    return RecordedTask(**described | parts)
