"""For a task that asks for a value: where the model solution's way leads, and the known wrong ways."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import groupby, islice
from typing import Any

import numpy as np

from coursekit.sheets.answers import Answers, KnownAnswer, double_mistakes
from coursekit.sheets.model.trusted import TookTooLong, cpu_limit, seed_chance, with_copies
from evalkit.selfcheck.values import Reading, comparable

FORMS_IN_PAIRS = 2  # of each way, since there are many more pairs than single ways
SECONDS_PER_WAY = 10


class Ways:
    def __init__(self, answers: Answers, model: Mapping[str, Any]) -> None:
        """`model` holds the names after the model solution has run."""
        self.answers, self.model = answers, {**model, "np": np}
        self.right = comparable(model[answers.value])
        self._ends: dict[str, Any] = {}

    def with_data(self, data: Mapping[str, Any]) -> "Ways":
        """Return the ways for a student who has other data than the model solution."""
        ways = Ways(self.answers, self.model | dict(data))
        ways.right = ways.end_of(self.answers.model)
        return ways

    def fitting(self, reading: Reading, known: Iterable[KnownAnswer]) -> set[frozenset[str]]:
        """Return the mistakes of each known way that leads to the value."""
        return {frozenset(way.names) for way in known if reading.fits(self.end_of(way.code))}

    def pairs(self) -> Iterator[KnownAnswer]:
        by_name = groupby(self.answers.wrong_answers, lambda way: way.name)
        return double_mistakes(way for _, forms in by_name for way in islice(forms, FORMS_IN_PAIRS))

    def end_of(self, code: str) -> Any:
        """Return the value that the code arrives at, or None if it fails."""
        if code not in self._ends:
            names = with_copies(self.model, re.findall(r"\w+", code))
            names.pop(self.answers.value, None)
            seed_chance()
            with (
                suppress(Exception, TookTooLong),
                cpu_limit(SECONDS_PER_WAY),
            ):  # two edits may not go together
                exec(code, names)
            self._ends[code] = comparable(names.get(self.answers.value))
        return self._ends[code]
