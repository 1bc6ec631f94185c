"""How a task's model and its known wrong answers behave. They run in the judge, never in a sandbox."""

import copy
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from inspect import signature
from typing import Any

import numpy as np

from coursekit.grader.judge.testing import JudgeHung, cpu_limit
from coursekit.grader.sandbox.host.session import is_small
from coursekit.grader.sandbox.wire import NotPlainError
from coursekit.sheets.answers import Answers, KnownAnswer, double_mistakes
from evalkit.selfcheck.naming import Suspect
from evalkit.selfcheck.observe import Behaviour, Finding, as_code, observe

MAX_HIDDEN_INPUTS = 40
MAX_WITH_PROPERTIES = 10  # their check calls a function many times
SECRET_SEEDS = (1, 2)  # for the probes' random inputs; the public ones have seed 0
SECONDS, SLOWER = 0.03, 30  # a changed function may never end: it gets so long, and so many times the model's
SEEN_WITHOUT_A_MODEL = ("no-return", "prints", "text", "constant")  # their behaviour hides what is computed

Arguments = tuple[Any, ...]


class Catalogue:
    """For a task that asks for a function. Its inputs are the public probes, then the hidden ones."""

    def __init__(
        self,
        answers: Answers,
        model: dict[str, Any],
        tested: Sequence[Arguments],
        visible: Sequence[Arguments],
    ) -> None:
        self.answers, self.name = answers, answers.function
        self.model: dict[str, Any] = model | {"np": np}
        self.broken = self._run(answers.properties, Finding=Finding)["broken"] if answers.properties else None
        self.parameters = list(signature(model[self.name]).parameters)
        self.visible_numbers = {n for args in visible for n in observe(model[self.name], args).numbers}
        probes = self.probes(0)
        self.calls = [self.call(probe) for probe in probes]
        self.inputs: list[Arguments] = []
        self.right: list[Behaviour] = []
        self._seconds: list[float] = []
        for probe in probes:
            self._add(self.arguments(probe), is_public=True)
        fresh = (p for seed in SECRET_SEEDS for p in self.probes(seed) if not isinstance(p, str))
        unseen = list(self._unseen([*_spread(tested, MAX_HIDDEN_INPUTS), *map(tuple, fresh)]))
        for args in _spread(unseen, MAX_WITH_PROPERTIES) if self.broken else unseen:
            self._add(args, is_public=False)
        self.forms = [answer for answer in answers.wrong_answers if answer.name not in SEEN_WITHOUT_A_MODEL]
        self.singles = [self.suspect(answer) for answer in self.forms]  # compiled once, not in every judge

    @property
    def public(self) -> range:
        return range(len(self.calls))

    @property
    def hidden(self) -> range:
        return range(len(self.calls), len(self.inputs))

    @property
    def telling(self) -> range:
        """Those on which one mistake always looks the same. Which property breaks can hang on chance."""
        return self.public if self.broken else range(len(self.inputs))

    def failing(self, seen: Sequence[Behaviour], among: range | None = None) -> list[int]:
        numbers = range(len(self.inputs)) if among is None else among
        return [number for number in numbers if not seen[number].like(self.right[number])]

    def pairs(self, may_be_in_it: Callable[[Suspect], bool]) -> Iterator[Suspect]:
        forms = [form for form, single in zip(self.forms, self.singles, strict=True) if may_be_in_it(single)]
        yield from map(self.suspect, double_mistakes(forms))

    def seconds_for(self, number: int, least: float = SECONDS) -> float:
        return least + SLOWER * self._seconds[number]

    def within_time(
        self, function: Callable[..., Any], args: Arguments, number: int | None = None
    ) -> Behaviour:
        """On the input of that number, or with its bare result on another."""
        seconds = self.seconds_for(number) if number is not None else SECONDS + SLOWER * max(self._seconds)
        for _ in range(2):  # a garbage collection or a first import can use up the time, but not twice
            with suppress(JudgeHung), cpu_limit(seconds):
                return observe(function, args, None if number is None else self.broken)
        return Behaviour("error", "does not end")

    def call(self, probe: str | Arguments) -> str:
        return f"{self.name}({probe if isinstance(probe, str) else ', '.join(map(as_code, probe))})"

    def _add(self, args: Arguments, is_public: bool) -> None:
        start = time.process_time()
        right = observe(self.model[self.name], args, self.broken)
        # A check of properties may be made for its probes alone.
        if is_public or (right.is_result and not (self.broken and right.key)):
            self.inputs.append(args)
            self.right.append(right)
            self._seconds.append(time.process_time() - start)

    def suspect(self, answer: KnownAnswer) -> Suspect:
        try:
            function = self._run(answer.code)[self.name]
        except Exception:  # two edits may not go together
            return Suspect(frozenset(answer.names), lambda _: Behaviour("error", "does not load"))
        return Suspect(
            frozenset(answer.names), cache(lambda i: self.within_time(function, self.inputs[i], i))
        )

    def probes(self, seed: int) -> list[Any]:
        code = self.answers.probes
        return list(self._run(code, rng=np.random.default_rng(seed))["probes"]) if code else []

    def arguments(self, probe: Any) -> Arguments:
        return eval(f"({probe},)", dict(self.model)) if isinstance(probe, str) else tuple(probe)

    def _unseen(self, candidates: Sequence[Arguments]) -> Iterator[Arguments]:
        seen = set(self.calls)
        for args in candidates:
            if (call := self.call(args)) not in seen:
                seen.add(call)
                yield args

    def _run(self, code: str, **more: Any) -> dict[str, Any]:
        names = self.model | more
        exec(code, names)
        return names


def recording(function: Callable[..., Any], calls: list[Arguments]) -> Callable[..., Any]:
    """The function, noting the small inputs with which a test calls it."""

    def recorded(*args: Any, **kwargs: Any) -> Any:
        with suppress(NotPlainError, TypeError):
            if is_small(given := signature(function).bind(*args, **kwargs).args):
                calls.append(copy.deepcopy(given))
        return function(*args, **kwargs)

    recorded.__name__, recorded.__doc__ = function.__name__, function.__doc__
    return recorded


def _spread(items: Sequence[Arguments], most: int) -> list[Arguments]:
    # Drawn, since a test's cases come in cycles that a fixed step could follow.
    return [items[i] for i in sorted(np.random.default_rng(0).permutation(len(items))[:most])]
