"""Assesses a wrong value: is it the right one in another form, or where a known wrong way leads?"""

import hashlib
import pickle
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import groupby, islice
from pathlib import Path
from typing import Any

import numpy as np

from coursekit.files import replacing
from coursekit.grader.judge.attempt import Attempt
from coursekit.grader.judge.evidence import Assessment, found_mistake
from coursekit.grader.judge.results import Mistake
from coursekit.grader.judge.testing import JudgeHung, cpu_limit
from coursekit.sheets.answers import Answers, KnownAnswer, double_mistakes
from coursekit.sheets.code.statements import Statement, needed_for
from coursekit.sheets.mistakes import IDEA, share_left
from coursekit.sheets.sheet import Sheet
from evalkit.selfcheck.naming import NUMBER, certain
from evalkit.selfcheck.observe import numbers_in
from evalkit.selfcheck.values import TELLING_DIGITS, Reading, as_given, comparable

PAIR_DIGITS = 4  # there are many more pairs of wrong ways than single ones
FORMS_IN_PAIRS = 2  # of each way, for the same reason
MILESTONES = 3  # so many of the model's interim results show an approach
SECONDS_PER_WAY = 10


class Ways:
    """For a task that asks for a value: where the model's way leads, and the known wrong ones."""

    def __init__(
        self, answers: Answers, model: dict[str, Any], milestones: Sequence[float], memory: Path
    ) -> None:
        self.answers, self.model, self.memory = answers, model | {"np": np}, memory
        self.right = comparable(model[answers.value])
        self.milestones = {number for number in milestones if round(number, TELLING_DIGITS) != number}

    def fitting(self, reading: Reading, known: Iterable[KnownAnswer]) -> set[frozenset[str]]:
        return {frozenset(way.names) for way in known if reading.fits(self.end_of(way.code))}

    def pairs(self) -> Iterator[KnownAnswer]:
        by_name = groupby(self.answers.wrong_answers, lambda way: way.name)
        return double_mistakes(way for _, forms in by_name for way in islice(forms, FORMS_IN_PAIRS))

    def end_of(self, code: str) -> Any:
        """Remembered in a file, since each judge ends with its submission and a way can take long."""
        path = self.memory / hashlib.sha256(code.encode()).hexdigest()
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            return pickle.loads(path.read_bytes())  # written by a judge, where no student's code can write
        names = {name: value for name, value in self.model.items() if name != self.answers.value}
        with suppress(Exception, JudgeHung), cpu_limit(SECONDS_PER_WAY):  # two edits may not go together
            exec(code, names)
        value = comparable(names.get(self.answers.value))
        with suppress(OSError), replacing(path) as partial:
            partial.write_bytes(pickle.dumps(value))
        return value


@dataclass(frozen=True)
class Work:
    """What a notebook shows of the way to its value."""

    attempt: Attempt
    sheet: Sheet

    @cached_property
    def data(self) -> set[str]:
        """The names that the sheet gives."""
        return {name for s in self.sheet.setup if s.kind != "import" for name in s.binds} | {"datasets"}

    @cached_property
    def shown(self) -> list[float]:
        """The numbers that it computes from the data and prints, or leaves in a variable."""
        numbers = [float(found[0]) for text in self._printed for found in NUMBER.finditer(text)]
        return [*(n for name, n in self.attempt.numbers.items() if self._draws_on_data([name])), *numbers]

    @cached_property
    def assignment(self) -> Statement | None:
        """The last statement that gives the answer its value."""
        names = self.attempt.task.own_names
        return next((s for s in reversed(self.attempt.script.statements) if s.writes & names), None)

    def is_computed(self, reading: Reading) -> bool:
        """A value that she copied from her own output is computed too."""
        if self.assignment and self._draws_on_data(self.assignment.reads):
            return True
        if isinstance(reading.meant, Decimal):
            return any(reading.fits(number) or reading.fits(number / 100) for number in self.shown)
        return any(str(reading.meant) in text.lower() for text in self._printed)

    @property
    def _printed(self) -> list[str]:
        return [text for s, text in self.attempt.outputs.items() if text and self._draws_on_data(s.reads)]

    def _draws_on_data(self, names: Iterable[str]) -> bool:
        statements = [
            s for s in self.attempt.script.statements if s.text not in self.attempt.task.visible_test
        ]
        return bool(needed_for(names, statements) & self.data)


def assess_value(work: Work, ways: Ways) -> Assessment:
    value = work.attempt.value
    found = [_assess_reading(reading, work, ways) for reading in readings(value)]
    if best := max(filter(None, found), key=lambda assessment: assessment.share, default=None):
        return best
    if value is not None and not work.is_computed(Reading(as_given(value))):
        return _assessment(ways.answers, ["typed"], is_guess=True)
    if value is None and work.assignment not in work.attempt.faults:
        last_variable = [number for number in work.attempt.numbers.values() if number in work.shown][-1:]
        if any(_is_rounded(number, ways.right) for number in (*work.shown[-1:], *last_variable)):
            return _assessment(ways.answers, ["not-stored"])
    reached = {m for m in ways.milestones for number in work.shown if _is_rounded(number, m)}
    if len(reached) >= MILESTONES or any(_is_rounded(number, ways.right) for number in work.shown):
        return _assessment(ways.answers, ["approach"])
    return Assessment()


def readings(value: Any) -> Iterator[Reading]:
    """As it stands first."""
    if value is None:
        return
    yield Reading(number := as_given(value))
    forms: tuple[str, ...] = ()
    if isinstance(value, tuple) and [*map(type, value)] == [int, int]:
        yield Reading(number := Decimal(f"{value[0]}.{abs(value[1])}"), forms := ("decimal-comma",))
    elif isinstance(value, str) and (found := NUMBER.search(value.replace(",", "."))):
        yield Reading(number := Decimal(found[0]), forms := ("text",))
    elif isinstance(number, list | dict) and len(parts := numbers_in(number)) <= 2:
        yield from (Reading(as_given(part), ("not-one-number",)) for part in parts)
    if isinstance(number, Decimal):  # "93,0 %" is one slip of form, not three
        yield Reading(number.scaleb(-2), forms or ("percent",))


def _assess_reading(reading: Reading, work: Work, ways: Ways) -> Assessment | None:
    answers, computed = ways.answers, work.is_computed(reading)
    is_exact = computed and not reading.forms and reading.is_whole  # a count or a sum, not a rounded share
    if reading.digits < (2 if computed else TELLING_DIGITS) and not is_exact:
        return None
    if "percent" in reading.forms and not (isinstance(ways.right, float) and abs(ways.right) <= 1):
        return None
    if reading.fits(ways.right):
        return _assessment(answers, reading.forms or ["rounded"])
    fits = ways.fitting(reading, answers.wrong_answers)
    if not fits and computed and not reading.forms and reading.digits >= (2 if is_exact else PAIR_DIGITS):
        fits = ways.fitting(reading, ways.pairs())
    if not fits:
        return None
    names = [*reading.forms, *certain(fits)]
    if not computed:
        return _assessment(answers, ["typed", *names], is_guess=True)
    share = max(_assessment(answers, [*reading.forms, *fit]).share for fit in fits)
    return Assessment(share, _mistakes(answers, names), fitting=frozenset.union(*fits))


def _assessment(answers: Answers, names: Sequence[str], is_guess: bool = False) -> Assessment:
    credits = (answers.mistake(name).credit for name in names)
    share = share_left([IDEA if credit is None else credit for credit in credits])
    return Assessment(share, _mistakes(answers, names), is_guess=is_guess)


def _mistakes(answers: Answers, names: Sequence[str]) -> tuple[Mistake, ...]:
    return tuple(found_mistake(answers.mistake(name)) for name in names)


def _is_rounded(number: float, known: Any) -> bool:
    reading = Reading(as_given(number))
    return reading.digits >= TELLING_DIGITS and reading.fits(known)
