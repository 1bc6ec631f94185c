"""Grades variants of the model solution, to find the mistakes that a sheet's tests let through."""

import ast
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from coursekit.grader.grader import Grader
from coursekit.grader.judge.observing import Observer
from coursekit.grader.judge.orders import closing_tests, one_by_one
from coursekit.grader.judge.prepared import PreparedSheet
from coursekit.grader.judge.run import run
from coursekit.grader.judge.testing import Wrappers
from coursekit.grader.pool import Crash
from coursekit.grader.sandbox.faults import HANGS
from coursekit.grader.sandbox.host.reports import RaisedError, Stopped
from coursekit.grader.sandbox.host.sandbox import Sandbox
from coursekit.grader.sandbox.host.session import Session, TimeLimits, Workspace
from coursekit.sheets.advice import (
    Mutation,
    Survivor,
    Variant,
    in_words,
    read_by,
    tests_of,
    variants,
    written_by,
)
from coursekit.sheets.cells import SheetCell
from coursekit.sheets.code.statements import split_cell, statements_behind
from coursekit.sheets.model.inputs import Arguments, drawn_like, shrunk_to_edges
from coursekit.sheets.model.run import recording
from evalkit.selfcheck.observe import Behaviour, as_code, observe

SECONDS_PER_ANSWER = 2.0
SECONDS, SLOWER = 0.05, 5  # a variant may never end: it gets so long, and so many times the usual
ENOUGH_PROBES = 10  # from here on they are taken to show each mistake, and which inputs the task allows
DRAWS = 100
SHOWN_CALL = 200  # characters


def advice_on(grader: Grader) -> list[str]:
    sheet = grader.prepared.sheet
    answers = [c for c in sheet.cells if c.kind == "code" and c.role == "answer" and tests_of(sheet, c)]

    def mutate(number: int, sandbox: Sandbox) -> Mutation:
        return Mutator(grader.prepared, sandbox, answers[number]).mutation()

    found = [Mutation(name, obstacle="it is no answer cell") for name in sheet.side_files.edited]
    for number, outcome in sorted(grader.run(mutate, range(len(answers))), key=lambda pair: pair[0]):
        task = tests_of(sheet, answers[number])[0].name
        found.append(Mutation(task, obstacle=outcome.cause) if isinstance(outcome, Crash) else outcome)
    return in_words(found)


@dataclass(frozen=True)
class Probe:
    """A call of one of the answer's functions, or one of its variables."""

    name: str
    args: Arguments | None
    broken: Any = None  # the task's check of properties

    def behaviour(self, session: Session) -> Behaviour:
        if self.args is not None:
            return Observer(session, self.name, self.broken, stops=1).on(self.args)
        with suppress(RaisedError, Stopped):
            _, value = session.get(self.name, session.budget())
            return observe(lambda: value, ())
        return Behaviour("error", "no plain data")

    def difference(self, seen: Behaviour, right: Behaviour) -> str:
        shown = self.name
        if self.args is not None:
            arguments = ", ".join(map(as_code, seen.args or self.args))
            shown += f"({arguments[:SHOWN_CALL]}{' ...' * (len(arguments) > SHOWN_CALL)})"
        if seen.kind == "broken" and seen.key:
            return f"{shown} breaks a property: {seen.key[0].sentence}"
        return f"{shown} {_does(seen)}; the model solution {_does(right)}"


Expectations = Sequence[tuple[Probe, Behaviour]]  # how the model solution behaves


class Mutator:
    """Tries the variants of one answer cell, each in a fresh process."""

    def __init__(self, prepared: PreparedSheet, sandbox: Sandbox, answer: SheetCell) -> None:
        self.prepared, self.sandbox, self.answer, self.limits = prepared, sandbox, answer, prepared.limits
        self.tests = tests_of(prepared.sheet, answer)
        self.read = {name for task in self.tests for name in read_by(task)}
        self.asked = sorted(written_by(answer) & self.read)
        self.catalogues = {catalogue.name: catalogue for catalogue in prepared.model.catalogues.values()}

    def mutation(self) -> Mutation:
        """Try as many variants as there is time for, and return those that earn full marks."""
        task, start = self.tests[0].name, time.monotonic()
        tested: dict[str, list[Arguments]] = {name: [] for name in self.asked}
        with self._loaded(self.answer.source) as session:
            if not self._passes(session, {name: partial(recording, calls=tested[name]) for name in tested}):
                return Mutation(task, obstacle="its tests need more of the notebook than this answer")
            usual = time.monotonic() - start
            probes = [probe for name in self.asked for probe in self._probes(name, session, tested[name])]
        if usual > SECONDS_PER_ANSWER:
            return Mutation(task, obstacle="it takes too long")
        right = self._settled(probes)
        seconds = SECONDS + SLOWER * usual
        self.limits = TimeLimits(seconds, seconds, seconds, seconds)
        return self._tried(list(variants(self.answer)), right)

    def _tried(self, waiting: Sequence[Variant], right: Expectations) -> Mutation:
        found, end = Mutation(self.tests[0].name, total=len(waiting)), time.monotonic() + SECONDS_PER_ANSWER
        for variant in waiting:
            if time.monotonic() > end:
                break
            found.tried += 1
            if survivor := self._survivor(variant, right):
                found.survivors.append(survivor)
        return found

    def _survivor(self, variant: Variant, right: Expectations) -> Survivor | None:
        """Return the variant with its evidence, if it passes the tests and may be wrong."""
        with self._loaded(variant.source) as session:
            # The evidence is cheaper than the tests, which a harmless variant runs to their end.
            evidence = _first_difference(session, right)
            if evidence is None or (not evidence and self._agreeing_proves(variant, right)):
                return None
            return Survivor(variant, evidence) if self._passes(session) else None

    def _agreeing_proves(self, variant: Variant, right: Expectations) -> bool:
        """Return whether a variant that behaves as expected on all probes can be taken for right."""
        told = {probe.name for probe, _ in right if probe.args is None or self._is_probed(probe.name)}
        is_conclusive = bool(self.asked) and told == set(self.asked)
        return is_conclusive or (len(right) >= ENOUGH_PROBES and not variant.moves_a_boundary)

    @contextmanager
    def _loaded(self, source: str) -> Iterator[Session]:
        """Yield a process that has run what the tests need of the sheet, with `source` for the answer."""
        sheet = self.prepared.sheet
        above = sheet.cells[: sheet.cells.index(self.tests[-1].cell)]
        cells = [c for c in above if c.kind == "code" and c.role != "test" and c not in sheet.setup_cells]
        own = [cell for cell in cells if cell.notebook == self.answer.notebook]
        statements = [s for cell in own for s in split_cell(source if cell is self.answer else cell.source)]
        with Session(Workspace(self.sandbox, self.limits, sheet.side_files.model)) as session:
            run(one_by_one(self.prepared, statements_behind(self.read, statements)), session, self.prepared)
            yield session

    def _passes(self, session: Session, wrappers: Wrappers | None = None) -> bool:
        for task in self.tests:
            assert task.step
            trace = run(closing_tests(self.prepared, task.step), session, self.prepared, wrappers)
            if not trace.tests[task.step].earns(task.points):
                return False
        return True

    def _probes(self, name: str, session: Session, tested: Sequence[Arguments]) -> list[Probe]:
        if not Observer(session, name).finds_function():
            return [Probe(name, None)]
        catalogue = self.catalogues.get(name)
        inputs = list(catalogue.inputs) if catalogue else []
        if not self._is_probed(name):
            known = [*inputs, *tested]
            drawn = drawn_like(known, DRAWS, _boundaries(self.answer))
            inputs += sorted(
                [*drawn, *shrunk_to_edges(known[:ENOUGH_PROBES])], key=lambda args: len(repr(args))
            )
        distinct = {repr(args): args for args in inputs}.values()
        return [Probe(name, args, catalogue.broken if catalogue else None) for args in distinct]

    def _is_probed(self, name: str) -> bool:
        return name in self.catalogues and len(self.catalogues[name].calls) >= ENOUGH_PROBES

    def _settled(self, probes: Sequence[Probe]) -> Expectations:
        """Return the probes on which the model solution has one result, or raises an error on purpose."""
        with self._loaded(self.answer.source) as session:
            runs = [[probe.behaviour(session) for probe in probes] for _ in range(2)]
        # One difference is enough to show chance, which may agree with itself on any short input.
        by_chance = {
            probe.name for probe, one, other in zip(probes, *runs, strict=True) if not one.like(other)
        }
        settled = []
        for probe, right in zip(probes, runs[0], strict=True):
            is_meant = right.is_result or f"raise {type(right.error).__name__}" in self.answer.source
            if is_meant and probe.name not in by_chance and not (probe.broken and right.key):
                settled.append((probe, right))
        return settled


def _first_difference(session: Session, right: Expectations) -> str | None:
    """Return where the loaded variant differs from the model solution, or None if it hangs."""
    for probe, behaviour in right:
        if not (seen := probe.behaviour(session)).like(behaviour):
            return None if seen.kind == "error" and seen.key in HANGS else probe.difference(seen, behaviour)
    return ""


def _boundaries(answer: SheetCell) -> list[float]:
    """Return the numbers with which the code compares, and those next to them."""
    nodes = (node for statement in answer.statements if statement.node for node in ast.walk(statement.node))
    parts = (part for node in nodes if isinstance(node, ast.Compare) for part in ast.walk(node))
    numbers = [p.value for p in parts if isinstance(p, ast.Constant) and isinstance(p.value, int | float)]
    return [number + step for number in numbers for step in (0, 1, -1) if number + step >= min(number, 0)]


def _does(behaviour: Behaviour) -> str:
    if behaviour.error:
        return f"raises {type(behaviour.error).__name__}"
    return f"gives {' '.join(behaviour.shown.split())}"
