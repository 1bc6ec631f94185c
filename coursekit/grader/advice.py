"""Grades variants of the model solution, to find the mistakes that a sheet's tests let through."""

import ast
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any

from coursekit.grader.grader import Grader
from coursekit.grader.judge.observing import Observer
from coursekit.grader.judge.orders import closing_tests, one_by_one
from coursekit.grader.judge.prepared import PreparedSheet
from coursekit.grader.judge.run import run
from coursekit.grader.pool import Crash
from coursekit.grader.sandbox.faults import HANGS
from coursekit.grader.sandbox.host.process import Budget
from coursekit.grader.sandbox.host.reports import RaisedError, Stopped
from coursekit.grader.sandbox.host.sandbox import Sandbox
from coursekit.grader.sandbox.host.session import Returned, Session, TimeLimits, Workspace
from coursekit.sheets.advice import Mutation, Survivor, in_words, read_by, tests_of, variants, written_by
from coursekit.sheets.cells import SheetCell
from coursekit.sheets.code.statements import split_cell, statements_behind
from coursekit.sheets.model.inputs import Arguments, drawn_like, is_small, shrunk_to_edges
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
class Case:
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


class RecordingSession(Session):
    """Notes the small inputs with which the tests call each function."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.calls: dict[str, list[Arguments]] = defaultdict(list)

    def call(self, name: str, args: Any, kwargs: Any, budget: Budget, seconds: float = 0) -> Returned:
        if not kwargs and is_small(args):
            self.calls[name].append(args)
        return super().call(name, args, kwargs, budget, seconds)


class Mutator:
    """Tries the variants of one answer cell, each in a fresh process."""

    def __init__(self, prepared: PreparedSheet, sandbox: Sandbox, answer: SheetCell) -> None:
        self.prepared, self.sandbox, self.answer, self.limits = prepared, sandbox, answer, prepared.limits
        self.tests = tests_of(prepared.sheet, answer)
        self.read = {name for task in self.tests for name in read_by(task)}
        self.asked = sorted(written_by(answer) & self.read)
        self.catalogues = {catalogue.name: catalogue for catalogue in prepared.model.catalogues.values()}

    def mutation(self) -> Mutation:
        found, start = Mutation(self.tests[0].name), time.monotonic()
        with self._loaded(self.answer.source) as session:
            if not self._passes(session):
                return replace(found, obstacle="its tests need more of the notebook than this answer")
            usual, tested = time.monotonic() - start, dict(session.calls)
            cases = [case for name in self.asked for case in self._cases(name, session, tested.get(name, []))]
        if usual > SECONDS_PER_ANSWER:
            return replace(found, obstacle="it takes too long")
        right = self._settled(cases)
        is_conclusive = bool(self.asked) and self._told(right) == set(self.asked)
        is_ample = len(right) >= ENOUGH_PROBES
        seconds = SECONDS + SLOWER * usual
        self.limits = TimeLimits(seconds, seconds, seconds, seconds)
        waiting, end = list(variants(self.answer)), time.monotonic() + SECONDS_PER_ANSWER
        found.total = len(waiting)
        for variant in waiting:
            if time.monotonic() > end:
                break
            found.tried += 1
            with self._loaded(variant.source) as session:
                # The evidence is cheaper than the tests, which a harmless variant runs to their end.
                evidence = _first_difference(session, right)
                is_harmless = is_conclusive or (is_ample and not variant.moves_a_boundary)
                if evidence is not None and (evidence or not is_harmless) and self._passes(session):
                    found.survivors.append(Survivor(variant, evidence))
        return found

    @contextmanager
    def _loaded(self, source: str) -> Iterator[RecordingSession]:
        """Yield a process that has run what the tests need of the sheet, with `source` for the answer."""
        sheet = self.prepared.sheet
        above = sheet.cells[: sheet.cells.index(self.tests[-1].cell)]
        cells = [c for c in above if c.kind == "code" and c.role != "test" and c not in sheet.setup_cells]
        own = [cell for cell in cells if cell.notebook == self.answer.notebook]
        statements = [s for cell in own for s in split_cell(source if cell is self.answer else cell.source)]
        with RecordingSession(Workspace(self.sandbox, self.limits, sheet.side_files.model)) as session:
            run(one_by_one(self.prepared, statements_behind(self.read, statements)), session, self.prepared)
            yield session

    def _passes(self, session: Session) -> bool:
        for task in self.tests:
            assert task.step
            trace = run(closing_tests(self.prepared, task.step), session, self.prepared)
            if not trace.tests[task.step].earns(task.points):
                return False
        return True

    def _cases(self, name: str, session: Session, tested: Sequence[Arguments]) -> list[Case]:
        if not Observer(session, name).finds_function():
            return [Case(name, None)]
        catalogue = self.catalogues.get(name)
        inputs = list(catalogue.inputs) if catalogue else []
        if not self._is_probed(name):
            known = [*inputs, *tested]
            drawn = drawn_like(known, DRAWS, _boundaries(self.answer))
            inputs += sorted(
                [*drawn, *shrunk_to_edges(known[:ENOUGH_PROBES])], key=lambda args: len(repr(args))
            )
        distinct = {repr(args): args for args in inputs}.values()
        return [Case(name, args, catalogue.broken if catalogue else None) for args in distinct]

    def _is_probed(self, name: str) -> bool:
        return name in self.catalogues and len(self.catalogues[name].calls) >= ENOUGH_PROBES

    def _told(self, right: Sequence[tuple[Case, Behaviour]]) -> set[str]:
        """Return the names for which agreeing on all cases proves a variant right."""
        return {case.name for case, _ in right if case.args is None or self._is_probed(case.name)}

    def _settled(self, cases: Sequence[Case]) -> list[tuple[Case, Behaviour]]:
        """Return the cases on which the model solution has one result, or raises an error on purpose."""
        with self._loaded(self.answer.source) as session:
            runs = [[case.behaviour(session) for case in cases] for _ in range(2)]
        # One difference is enough to show chance, which may agree with itself on any short input.
        by_chance = {case.name for case, one, other in zip(cases, *runs, strict=True) if not one.like(other)}
        settled = []
        for case, right in zip(cases, runs[0], strict=True):
            is_meant = right.is_result or f"raise {type(right.error).__name__}" in self.answer.source
            if is_meant and case.name not in by_chance and not (case.broken and right.key):
                settled.append((case, right))
        return settled


def _first_difference(session: Session, right: Sequence[tuple[Case, Behaviour]]) -> str | None:
    """Return where the loaded variant differs from the model solution, or None if it hangs."""
    for case, behaviour in right:
        if not (seen := case.behaviour(session)).like(behaviour):
            return None if seen.kind == "error" and seen.key in HANGS else case.difference(seen, behaviour)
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
