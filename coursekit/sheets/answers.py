"""Reads `answers.toml`: per task the probes, the known right answers, and the mistakes with their credit."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import reduce
from itertools import combinations
from pathlib import Path
from typing import Annotated, Any

import msgspec

from coursekit.errors import CourseError
from coursekit.sheets.mistakes import COMMON, FINDINGS, IDEA, RETIRED, KnownMistake
from coursekit.validation import spelling_advice, validated
from coursekit.validation.documents import naming, read_toml

ANSWERS_FILE = "answers.toml"
KEPT_MARKS_FILE = "kept-marks.json"
LECTURERS_FILES = (ANSWERS_FILE, KEPT_MARKS_FILE)

Edit = Mapping[str, str]  # old text and new


class Entry(msgspec.Struct, frozen=True):
    """A `[[task.right]]` or `[[task.wrong]]` table."""

    name: str
    code: str = ""
    edits: tuple[dict[Annotated[str, msgspec.Meta(min_length=1)], str], ...] = ()
    credit: Annotated[float, msgspec.Meta(ge=0, lt=1)] | None = None
    says: str = ""
    why: str = ""
    see: str = ""


@dataclass(frozen=True)
class KnownAnswer:
    """One form of a right answer, of a mistake, or of several mistakes at once."""

    names: tuple[str, ...]
    code: str
    edits: tuple[Edit, ...] = ()  # that make it from the model solution; none if it is written out

    @property
    def name(self) -> str:
        return " + ".join(self.names)


class Answers(msgspec.Struct, frozen=True):
    """A task's table."""

    function: str = ""
    value: str = ""
    see: str = ""
    hint: str = ""
    probes: str = ""
    properties: str = ""
    large: tuple[str, ...] = ()  # further arguments for a practice sheet's verdict
    model: str = ""  # the text that edits change
    right: tuple[Entry, ...] = ()
    wrong: tuple[Entry, ...] = ()

    @property
    def right_answers(self) -> list[KnownAnswer]:
        return list(self._forms(self.right))

    @property
    def wrong_answers(self) -> list[KnownAnswer]:
        return list(self._forms(self.wrong))

    def mistake(self, name: str) -> KnownMistake:
        """Return the mistake of that name. Of several tables, the first texts and the last credit count."""
        mistake = (COMMON | FINDINGS).get(name) or KnownMistake(name, IDEA, "")
        entries = [entry for entry in self.wrong if entry.name == name]
        if worded := next((entry for entry in entries if entry.says), None):
            mistake = replace(mistake, says=worded.says, why=worded.why, see=worded.see)
        credits = [mistake.credit, *(entry.credit for entry in entries if entry.credit is not None)]
        return replace(mistake, credit=credits[-1])

    def _forms(self, entries: tuple[Entry, ...]) -> Iterator[KnownAnswer]:
        for entry in entries:
            yield from [KnownAnswer((entry.name,), entry.code)] if entry.code else []
            yield from (KnownAnswer((entry.name,), edited(self.model, edit), (edit,)) for edit in entry.edits)


def double_mistakes(forms: Iterable[KnownAnswer]) -> Iterator[KnownAnswer]:
    """Yield each two mistakes that can be made at once."""
    for first, second in combinations(forms, 2):
        if both := combined(first, second):
            yield both


def combined(first: KnownAnswer, second: KnownAnswer) -> KnownAnswer | None:
    """Return the one's edits on top of the other's code, if their old texts are still there."""
    names = (*first.names, *second.names)
    if len(set(names)) < len(names) or not COMMON.keys().isdisjoint(names):
        return None
    for below, above in ((first, second), (second, first)):
        if above.edits and (code := reduce(edited, above.edits, below.code)):
            return KnownAnswer(names, code, (*below.edits, *above.edits) if below.edits else ())
    return None


def edited(code: str, edit: Edit) -> str:
    """Return the code with all old texts replaced at once, or nothing if one does not occur."""
    if not all(old in code for old in edit):
        return ""
    if len(edit) == 1:  # spares compiling a pattern, which takes longer than trying the result
        return code.replace(*next(iter(edit.items())))
    longest_first = sorted(edit, key=len, reverse=True)
    return re.sub("|".join(map(re.escape, longest_first)), lambda found: edit[found[0]], code)


def read_answers(path: Path, models: Mapping[str, str]) -> dict[str, Answers]:
    """Return each task's table. `models` holds each task's answer cell."""
    if not path.exists():
        return {}
    with naming(path):
        tables = read_toml(path)
    for name, table in tables.items():
        if not isinstance(table, dict):
            raise CourseError(f"{path}: `{name}` must stand in a task's table, below a line `[grade_id]`")
        if name not in models:
            advice = spelling_advice(name, models)
            raise CourseError(f"{path}: [{name}] is not the grade_id of a test cell; {advice}")
    return {task: _answers(table, task, models[task], f"{path}, [{task}]") for task, table in tables.items()}


def _require_known_keys(table: dict[str, Any], task: str, where: str) -> None:
    """Refuse a key that is misspelt, or that stands below the wrong header."""
    of_task, of_entry = Answers.__struct_fields__, Entry.__struct_fields__
    for key in table:
        if key in of_task:
            continue
        advice = f"it belongs below `[[{task}.wrong]]`" if key in of_entry else spelling_advice(key, of_task)
        raise CourseError(f"{where}: unknown key `{key}`; {advice}")
    for kind, number, entry in _entries(table):
        for key in entry:
            if key in of_entry:
                continue
            advice = (
                f"move it up, right below `[{task}]`" if key in of_task else spelling_advice(key, of_entry)
            )
            raise CourseError(f"{where}: `{kind}[{number}]` has the unknown key `{key}`; {advice}")
        if kind == "right" and "credit" in entry:
            raise CourseError(
                f"{where}: `right[{number}]` has a `credit`, but a right answer earns all points; "
                f"delete it, or make the table `[[{task}.wrong]]`"
            )


def _entries(table: dict[str, Any]) -> Iterator[tuple[str, int, dict[str, Any]]]:
    """Yield the tables of known answers, before their types are checked."""
    for kind in ("right", "wrong"):
        entries = table.get(kind)
        for number, entry in enumerate(entries if isinstance(entries, list) else ()):
            if isinstance(entry, dict):
                yield kind, number, entry


def _answers(table: dict[str, Any], task: str, model: str, where: str) -> Answers:
    # `[task.wrong]` in single brackets is a list of one.
    single = {key: [table[key]] for key in ("right", "wrong") if isinstance(table.get(key), dict)}
    table = {"model": model} | table | single
    _require_known_keys(table, task, where)
    answers = validated(table, Answers, where)
    if bool(answers.function) == bool(answers.value):
        raise CourseError(f"{where}: set either `function` or `value`")
    for entry in (*answers.right, *answers.wrong):
        if not (entry.code or entry.edits or entry.credit is not None):
            raise CourseError(f"{where}: the answer `{entry.name}` needs `edits` or `code`")
        if entry.edits and not all(entry.edits):
            raise CourseError(f"{where}: `{entry.name}` has an empty edit")
        for old in (old for edit in entry.edits for old in edit if old not in answers.model):
            raise CourseError(
                f"{where}: `{entry.name}` edits `{old}`, which the model does not hold; "
                "fit that known answer to the model, or delete it"
            )
    for entry in answers.wrong:
        if entry.name not in RETIRED and not answers.mistake(entry.name).says:
            raise CourseError(f"{where}: the wrong answer `{entry.name}` needs `says` and `why`")
    return answers
