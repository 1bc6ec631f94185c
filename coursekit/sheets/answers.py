"""Reads `answers.toml`: per task the probes, the known right answers, and the mistakes with their credit."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import reduce
from itertools import combinations
from pathlib import Path
from typing import Annotated, Any

import msgspec

from coursekit.errors import CourseError
from coursekit.sheets.mistakes import COMMON, FINDINGS, IDEA, RETIRED, KnownMistake
from coursekit.validation import validated

ANSWERS_FILE = "answers.toml"
KEPT_MARKS_FILE = "kept-marks.json"
LECTURERS_FILES = (ANSWERS_FILE, KEPT_MARKS_FILE)

Edit = Mapping[str, str]  # old text and new


class Entry(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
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


class Answers(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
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
    """`models` holds each task's answer cell."""
    if not path.exists():
        return {}
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise CourseError(f"{path} is not valid TOML in UTF-8: {error}") from error
    if unknown := sorted(tables.keys() - models.keys()):
        raise CourseError(f"{path}: [{unknown[0]}] is not the grade_id of a test cell")
    return {task: _answers(table, models[task], f"{path}, [{task}]") for task, table in tables.items()}


def _answers(table: Any, model: str, where: str) -> Answers:
    if isinstance(table, dict):  # `[task.wrong]` in single brackets is a list of one
        single = {key: [table[key]] for key in ("right", "wrong") if isinstance(table.get(key), dict)}
        table = {"model": model} | table | single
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
