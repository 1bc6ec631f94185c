"""Shows that a variant is wrong: by a call, or a variable, in which it differs from the model."""

import ast
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from coursekit.grader.judge.catalogue import Arguments, Catalogue
from coursekit.grader.mutation.inputs import near
from coursekit.grader.mutation.replay import Replay, within
from coursekit.grader.mutation.variants import Variant
from evalkit.selfcheck.observe import Behaviour, as_code, observe

ENOUGH_PROBES = 10  # from here on they are taken to show each mistake, and which inputs the task allows
SHOWN_CALL = 200  # characters


@dataclass(frozen=True)
class Case:
    name: str
    args: Arguments | None  # None for a variable
    broken: Callable[..., Any] | None

    def behaviour(self, names: Mapping[str, Any]) -> Behaviour:
        if self.args is None:
            return observe(lambda: names[self.name], ())
        return observe(names[self.name], self.args, self.broken)

    def difference(self, seen: Behaviour, right: Behaviour) -> str:
        shown = self.name
        if self.args is not None:
            arguments = ", ".join(map(as_code, seen.args or self.args))
            shown += f"({arguments[:SHOWN_CALL]}{' ...' * (len(arguments) > SHOWN_CALL)})"
        if seen.kind == "broken" and seen.key:
            return f"{shown} breaks a property: {seen.key[0].sentence}"
        return f"{shown} {_does(seen)}; the model {_does(right)}"


class Evidence:
    """To be made while the model is loaded."""

    def __init__(
        self, replay: Replay, catalogues: Mapping[str, Catalogue], tested: Mapping[str, Sequence[Arguments]]
    ) -> None:
        self.replay = replay
        self.tree = ast.Module([s.node for s in replay.answer.statements if s.node], [])
        probed = {name for name, catalogue in catalogues.items() if len(catalogue.calls) >= ENOUGH_PROBES}
        self.right: list[tuple[Case, Behaviour]] = []
        for name in replay.asked:
            catalogue = catalogues.get(name)
            inputs = list(catalogue.inputs) if catalogue else []
            inputs += [] if name in probed else near([*inputs, *tested.get(name, ())], self.tree)
            calls = inputs if callable(replay.names.get(name)) else [None]
            broken = catalogue.broken if catalogue else None
            self.right += self._settled([Case(name, args, broken) for args in calls])
        told = {case.name for case, _ in self.right if case.args is None or case.name in probed}
        self.is_conclusive = told == set(replay.asked) != set()
        self.is_ample = len({repr(case.args) for case, _ in self.right}) >= ENOUGH_PROBES

    def clears(self, variant: Variant) -> bool:
        """Whether it counts as right if no case shows otherwise. Drawn inputs can miss a boundary."""
        return self.is_conclusive or (self.is_ample and not isinstance(variant.change.old, ast.Compare))

    def against_loaded(self) -> str:
        for case, right in self.right:
            if not _alike(seen := case.behaviour(self.replay.names), right):
                return case.difference(seen, right)
        return ""

    def _settled(self, cases: Sequence[Case]) -> Iterator[tuple[Case, Behaviour]]:
        """Those on which the model has one answer, which can be compared, or raises an error on purpose."""
        raises = (node.exc for node in ast.walk(self.tree) if isinstance(node, ast.Raise) and node.exc)
        meant = {ast.unparse(error).partition("(")[0] for error in raises}
        runs = []
        for _ in range(2):
            self.replay.load()
            runs.append([within(0, partial(case.behaviour, self.replay.names)) for case in cases])
        # One difference is enough to show chance, which may agree with itself on any short input.
        if all(not (first and again) or _alike(first, again) for first, again in zip(*runs, strict=True)):
            for case, right in zip(cases, runs[0], strict=True):
                is_answer = right and (right.is_result or type(right.error).__name__ in meant)
                if right and is_answer and not (case.broken and right.key):
                    yield case, right


def _does(behaviour: Behaviour) -> str:
    if behaviour.error:
        return f"raises {type(behaviour.error).__name__}"
    return f"gives {' '.join(behaviour.shown.split())}"


def _alike(first: Behaviour, second: Behaviour) -> bool:
    try:
        return first.like(second)
    except ValueError:  # a data frame has no truth value
        return first.shown == second.shown
