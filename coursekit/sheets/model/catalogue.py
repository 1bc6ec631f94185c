"""For a task that asks for a function: its inputs, and how the model solution and known mistakes behave."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
from inspect import signature
from typing import Any

import numpy as np

from coursekit.sheets.answers import Answers, KnownAnswer, double_mistakes
from coursekit.sheets.model.inputs import Arguments, drawn_like, is_edge
from coursekit.sheets.model.trusted import TookTooLong, cpu_limit, seed_chance
from evalkit.selfcheck.naming import Suspect
from evalkit.selfcheck.observe import Behaviour, Finding, as_code, observe

MAX_TESTED_INPUTS = 20
FRESH_INPUTS = 20  # drawn as the probes are; or, if those are fixed, made of the known inputs
MAX_WITH_PROPERTIES = 10  # their check calls a function many times
SECRET_SEEDS = (1, 2)  # for the probes' random inputs; the public ones have seed 0
SECONDS, SLOWER = 0.03, 30  # a known mistake may never end: it gets so long, and so many times the usual
SEEN_WITHOUT_A_MODEL = ("no-return", "prints", "text", "constant")  # their behaviour hides what is computed


class Catalogue:
    """Inputs go by their number: first the public probes, then hidden ones from the test and fresh ones."""

    def __init__(
        self,
        answers: Answers,
        model: dict[str, Any],
        tested: Sequence[Arguments],
        visible: Sequence[Arguments],
    ) -> None:
        """`model` holds the names after the model solution has run; the others are its test's calls."""
        self.answers, self.name = answers, answers.function
        self.model: dict[str, Any] = model | {"np": np}
        self.function = model[self.name]
        self.broken = self._run(answers.properties, Finding=Finding)["broken"] if answers.properties else None
        self.parameters = list(signature(self.function).parameters)
        self.visible_inputs = visible
        self.visible_numbers = {number for args in visible for number in observe(self.function, args).numbers}
        self.inputs: list[Arguments] = []
        self.right: list[Behaviour] = []
        self.seconds: list[float] = []  # that the model solution takes
        self.forms = [answer for answer in answers.wrong_answers if answer.name not in SEEN_WITHOUT_A_MODEL]
        self.explained: dict[str, set[frozenset[str]]] = {}  # the known mistakes that fit, by behaviour
        self._suspects: dict[tuple[tuple[str, ...], str], Suspect] = {}
        probes = self.probes(0)
        self.calls = [self.call(probe) for probe in probes]
        for probe in probes:
            self._add(self.arguments(probe), is_public=True)
        for args in self._hidden_inputs(tested, visible):
            self._add(args, is_public=False)

    @property
    def public(self) -> range:
        return range(len(self.calls))

    @property
    def hidden(self) -> range:
        return range(len(self.calls), len(self.inputs))

    @property
    def telling(self) -> range:
        """The inputs on which one mistake always looks the same. Which property breaks can hang on chance."""
        return self.public if self.broken else range(len(self.inputs))

    @cached_property
    def edges(self) -> frozenset[int]:
        # With properties, an empty key says that none is broken, and not that the result is empty.
        results = [None if self.broken else right.key for right in self.right]
        return frozenset(number for number, args in enumerate(self.inputs) if is_edge(args, results[number]))

    @cached_property
    def regular(self) -> list[int]:
        """The inputs that are no edge cases, and on which the model solution gives a result."""
        return [n for n, right in enumerate(self.right) if right.is_result and n not in self.edges]

    @cached_property
    def visible(self) -> frozenset[int]:
        """The inputs that the visible test uses too."""
        calls = {self.call(args) for args in self.visible_inputs}
        return frozenset(number for number, args in enumerate(self.inputs) if self.call(args) in calls)

    @cached_property
    def singles(self) -> list[Suspect]:
        return [self.suspect(form) for form in self.forms]

    @cached_property
    def pairs(self) -> list[KnownAnswer]:
        return list(double_mistakes(self.forms))

    def failing(self, seen: Sequence[Behaviour], among: range | None = None) -> list[int]:
        """Return the inputs on which a function with this behaviour differs from the model solution."""
        numbers = range(len(self.inputs)) if among is None else among
        return [number for number in numbers if not seen[number].like(self.right[number])]

    def suspect(self, answer: KnownAnswer) -> Suspect:
        """Return how a known answer behaves. Each input is tried when first asked for, and remembered."""
        key = answer.names, answer.code
        if key not in self._suspects:
            self._suspects[key] = Suspect(frozenset(answer.names), self._behaviour_of(answer.code))
        return self._suspects[key]

    def call(self, probe: str | Arguments) -> str:
        return f"{self.name}({probe if isinstance(probe, str) else ', '.join(map(as_code, probe))})"

    def probes(self, seed: int) -> list[Any]:
        code = self.answers.probes
        return list(self._run(code, rng=np.random.default_rng(seed))["probes"]) if code else []

    def arguments(self, probe: Any) -> Arguments:
        return eval(f"({probe},)", dict(self.model)) if isinstance(probe, str) else tuple(probe)

    def _behaviour_of(self, code: str) -> Callable[[int], Behaviour]:
        try:
            function = self._run(code)[self.name]
        except Exception:  # two edits may not go together
            return lambda _: Behaviour("error", "does not load")
        uses_chance = "random" in code

        @cache
        def behaviour(number: int) -> Behaviour:
            for _ in range(2):  # a garbage collection or a first import can use up the time, but not twice
                if uses_chance:
                    seed_chance()
                with suppress(TookTooLong), cpu_limit(SECONDS + SLOWER * self.seconds[number]):
                    return observe(function, self.inputs[number], self.broken)
            return Behaviour("error", "does not end")

        return behaviour

    def _hidden_inputs(self, tested: Sequence[Arguments], visible: Sequence[Arguments]) -> list[Arguments]:
        seen = set(self.calls)

        def unseen(candidates: Sequence[Arguments] | Iterator[Arguments]) -> Iterator[Arguments]:
            for args in candidates:
                if (call := self.call(args)) not in seen:
                    seen.add(call)
                    yield args

        from_test = list(unseen(_some_of(tested, MAX_TESTED_INPUTS)))
        redrawn = [tuple(p) for seed in SECRET_SEEDS for p in self.probes(seed) if not isinstance(p, str)]
        fresh = list(unseen(redrawn))
        if not fresh and not self.broken:
            fresh = list(unseen(drawn_like([*self.inputs, *visible, *from_test], 3 * FRESH_INPUTS)))
        hidden = [*from_test, *_some_of(fresh, FRESH_INPUTS)]
        return _some_of(hidden, MAX_WITH_PROPERTIES) if self.broken else hidden

    def _add(self, args: Arguments, is_public: bool) -> None:
        start = time.process_time()
        try:
            with cpu_limit(60 if is_public else 1):  # a drawn input may lie outside of what the task allows
                right = observe(self.function, args, self.broken)
        except TookTooLong:
            right = Behaviour("error", "does not end")
        # A check of properties may be made for its probes alone.
        if is_public or (right.is_result and not (self.broken and right.key)):
            self.inputs.append(args)
            self.right.append(right)
            self.seconds.append(time.process_time() - start)

    def _run(self, code: str, **more: Any) -> dict[str, Any]:
        names = self.model | more
        exec(code, names)
        return names


def _some_of(items: Sequence[Arguments], most: int) -> list[Arguments]:
    # Drawn, since a test's cases come in cycles that a fixed step could follow.
    return [items[i] for i in sorted(np.random.default_rng(0).permutation(len(items))[:most])]
