"""Looks into a wrong value: is it the right one in another form, or where a known wrong way leads?"""

import ast
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from itertools import islice
from typing import Any

from coursekit.grader.judge.attempt import Attempt
from coursekit.grader.judge.calling import Caller
from coursekit.grader.judge.evidence import Evidence, Explanation, explained_by, mistake_named
from coursekit.grader.judge.follow_on import Judged
from coursekit.grader.judge.orders import tidied
from coursekit.grader.judge.repair import corrections, sparing_given_code
from coursekit.grader.judge.signature import value_signature
from coursekit.grader.judge.testing import TEST_CPU_SECONDS
from coursekit.grader.sandbox.host.reports import Stopped
from coursekit.sheets.code.statements import Statement, file_name, needed_for, statements_behind
from coursekit.sheets.edits import Edit
from coursekit.sheets.edits.typos import WANTS_AN_ARRAY, error_edits, syntax_edits
from coursekit.sheets.model.trusted import TookTooLong, cpu_limit, with_copies
from coursekit.sheets.model.ways import Ways
from evalkit.selfcheck.naming import NUMBER, certain
from evalkit.selfcheck.observe import alike, canonical, numbers_in
from evalkit.selfcheck.values import EXACT_DIGITS, TELLING_DIGITS, Reading, as_given, comparable

PAIR_DIGITS = 4  # there are many more pairs of wrong ways than single ones
MINUS_ZERO = re.compile(r"=\s*\(?\s*-\s*0\s*,")
ROUNDING = re.compile(r"round|trunc|floor|ceil|\bint\(|//|\.\d+[fg%]")
MAX_EDITS = 8  # that are tried for one error; each takes a run of the notebook


@dataclass(frozen=True)
class ShownWay:
    """What a notebook shows of the way to its value."""

    attempt: Attempt

    @property
    def value(self) -> Any:
        return self.attempt.values.get(self.attempt.answer.task.answers.value)

    @cached_property
    def shown(self) -> list[float]:
        """The numbers that it computes from the data and leaves in a variable, or prints."""
        variables = [number for name, number in self.attempt.numbers.items() if self._draws_on_data([name])]
        return [*variables, *(float(found[0]) for text in self._printed for found in NUMBER.finditer(text))]

    @property
    def is_typed(self) -> bool:
        return not self._draws_on_data(self.attempt.answer.task.own_names)

    def is_computed(self, reading: Reading) -> bool:
        """Return whether the value comes from the data. One that is copied from the own output does."""
        if not self.is_typed:
            return True
        if isinstance(reading.meant, Decimal):
            return any(reading.fits(number) or reading.fits(number / 100) for number in self.shown)
        return any(str(reading.meant) in text.lower() for text in self._printed)

    @property
    def has_any_computation(self) -> bool:
        """Whether the student's own statements touch the data at all, or calculate with copied numbers."""
        own = [s for s in self._own_statements if s.kind not in ("definition", "import")]
        touches_data = any(s.error or self._draws_on_data(s.reads | (s.binds - self._data)) for s in own)
        return touches_data or self._calculates(self.attempt.answer.task.own_names)

    def is_near_by_chance(self, reading: Reading, right: Any) -> bool:
        """Return whether a computed number looks like the right one rounded, though no code rounds."""
        is_short = reading.digits <= PAIR_DIGITS and not alike(float(reading.meant), right)
        return is_short and not any(ROUNDING.search(statement.text) for statement in self._own_statements)

    @cached_property
    def _own_statements(self) -> list[Statement]:
        return [statement for statement in self.attempt.answer.statements if not self._is_given(statement)]

    def _is_given(self, statement: Statement) -> bool:
        return any(statement.text in cell.public for cell in self.attempt.answer.prepared.sheet.cells)

    @cached_property
    def _printed(self) -> list[str]:
        statements = self.attempt.answer.statements
        texts = ((statement, self.attempt.printed_by(statement)) for statement in statements)
        return [text for statement, text in texts if text and self._draws_on_data(statement.reads)]

    def _draws_on_data(self, names: Iterable[str]) -> bool:
        """Return whether these names are computed from the sheet's data, or at all if the task has none."""
        if not self._task_has_data:  # the task's text gives the numbers, so any arithmetic is a way
            return self._calculates(names)
        return bool(needed_for(names, self.attempt.answer.statements) & self._data)

    def _calculates(self, names: Iterable[str]) -> bool:
        trees = (s.node for s in statements_behind(names, self.attempt.answer.statements) if s.node)
        return any(isinstance(node, ast.BinOp | ast.Call) for tree in trees for node in ast.walk(tree))

    @cached_property
    def _task_has_data(self) -> bool:
        answer = self.attempt.answer
        return bool(needed_for(answer.task.own_names, answer.prepared.sheet.model) & self._data)

    @cached_property
    def _data(self) -> set[str]:
        task, sheet = self.attempt.answer.task, self.attempt.answer.prepared.sheet
        given = {name for statement in sheet.setup if statement.kind != "import" for name in statement.binds}
        return given | {"datasets", *sheet.personal_names(task)}


def look_into_value(attempt: Attempt, facts: Evidence) -> Evidence:
    """Return `facts` with an explanation if there is one, and with the value's signature."""
    way, answers = ShownWay(attempt), attempt.answer.task.answers
    if any(fault.may_be_ours for fault in attempt.loading_faults.values()) or attempt.test.fault:
        return facts
    if attempt.loading_faults:  # whatever the value is, it is not what the code was meant to give
        return replace(facts, repaired=_repaired(attempt) if attempt.answer.may_repair else None)
    ways = _ways_for(attempt)
    if way.value is None:
        last_variable = [number for number in attempt.numbers.values() if number in way.shown][-1:]
        is_shown = any(_is_rounded(way, number, ways.right) for number in (*way.shown[-1:], *last_variable))
        return replace(facts, known=explained_by(answers, ["not-stored"]) if is_shown else None)
    if known := _known(way, ways):
        return replace(facts, known=known)
    reading = Reading(as_given(way.value))
    is_computed = way.is_computed(reading)
    is_choice = isinstance(ways.right, str) and isinstance(way.value, str)
    is_nearly_right = is_choice and reading.fits(ways.right)  # such as " b" for "B"
    if not (is_computed or is_nearly_right) and (is_choice or not way.has_any_computation):
        return replace(facts, worthless=explained_by(answers, ["typed"]))
    return replace(
        facts, signature=value_signature(comparable(way.value), ways.right), can_be_kept=is_computed
    )


def _ways_for(attempt: Attempt) -> Ways:
    """Return the known ways, on the student's own data if the sheet draws them for each student."""
    task = attempt.answer.task
    ways = attempt.answer.prepared.model.ways[task.name]
    own_data = {name: value for name, value in attempt.values.items() if name != task.answers.value}
    return ways.with_data(own_data) if own_data else ways


def readings(way: ShownWay) -> Iterator[Reading]:
    """Yield what the student may have meant, first the value as it stands."""
    value = way.value
    if value is None:
        return
    yield Reading(number := as_given(value))
    forms: tuple[str, ...] = ()
    if isinstance(value, tuple) and [*map(type, value)] == [int, int]:
        # `-0,25` is the tuple (0, 25), so only the code shows its sign.
        is_negative = not value[0] and any(MINUS_ZERO.search(s.text) for s in way.attempt.answer.behind)
        yield Reading(
            number := Decimal(f"{'-' * is_negative}{value[0]}.{abs(value[1])}"), forms := ("decimal-comma",)
        )
    elif isinstance(value, str) and (found := NUMBER.search(value.replace(",", "."))):
        yield Reading(number := Decimal(found[0]), forms := ("text",))
    elif isinstance(number, list | dict) and len(parts := numbers_in(number)) <= 2:
        yield from (Reading(as_given(part), ("not-one-number",)) for part in parts)
    if isinstance(number, Decimal):  # "93,0 %" is one slip of form, not three
        yield Reading(number.scaleb(-2), forms or ("percent",))


def _known(way: ShownWay, ways: Ways) -> Explanation | None:
    found = (_explain_reading(reading, way, ways) for reading in readings(way))
    return max(filter(None, found), key=lambda explanation: explanation.share, default=None)


def _explain_reading(reading: Reading, way: ShownWay, ways: Ways) -> Explanation | None:
    answers, is_computed = ways.answers, way.is_computed(reading)
    is_count = is_computed and not reading.forms and reading.is_whole  # and so not a rounded share
    if reading.digits < (2 if is_computed else TELLING_DIGITS) and not is_count:
        return None
    if "percent" in reading.forms and not (isinstance(ways.right, float) and abs(ways.right) <= 1):
        return None
    if reading.fits(ways.right):
        is_rounded = reading.digits < EXACT_DIGITS and not reading.is_whole
        if is_rounded and not way.is_typed and way.is_near_by_chance(reading, ways.right):
            return None
        return explained_by(answers, reading.forms or ["rounded"]) if reading.forms or is_rounded else None
    if not is_computed:
        return None
    fits = ways.fitting(reading, answers.wrong_answers)
    if not fits and not reading.forms and reading.digits >= (2 if is_count else PAIR_DIGITS):
        fits = ways.fitting(reading, ways.pairs())
    if not fits:
        return None
    share = max(explained_by(answers, [*reading.forms, *fit]).share for fit in fits)
    mistakes = tuple(mistake_named(answers, name) for name in (*reading.forms, *certain(fits)))
    return Explanation(share, mistakes, frozenset.union(*fits))


def _repaired(attempt: Attempt, edits_left: int = 2) -> Explanation | None:
    """Return the edits, each of which follows from an error, after which the value is right or known."""
    answer = attempt.answer
    fault = next(iter(attempt.loading_faults.values()))
    text = next((s.cell for s in answer.statements if file_name(s.cell) == fault.cell), "")
    if not text or answer.notebook.task_at(fault.cell, fault.line):
        return None
    names = {name for s in (*answer.prepared.sheet.setup, *answer.statements) for name in s.binds}
    edits: Iterator[Edit] = error_edits(text, fault.detail, fault.message, fault.line, names)
    if fault.kind == "syntax":
        edits = syntax_edits(text)
    unfinished = []
    for edit in islice(sparing_given_code(edits, text, answer), MAX_EDITS):
        notebook = answer.notebook.with_text(text, edit.applied_to(text))
        without = () if answer.loan.in_students_form else answer.loan.functions
        again = replace(
            answer, notebook=notebook, statements=tidied(notebook, answer.task, without)
        ).attempt()
        correction = corrections(answer.task.answers, [text, edit.applied_to(text)], [edit])
        if again.passed:
            return correction
        runs_through = not (again.loading_faults or again.test.fault)
        if runs_through and (known := _known(ShownWay(again), _ways_for(again))):
            # The earlier tasks may return lists, so one that is handed on is no second mistake.
            return known if WANTS_AN_ARRAY.search(fault.message) else correction + known
        if any(later.line > fault.line for later in list(again.loading_faults.values())[:1]):
            unfinished.append((correction, again))
    for correction, again in unfinished[:1] if edits_left > 1 else ():
        if rest := _repaired(again, edits_left - 1):
            return correction + rest
    return None


def inherited_from(own: Attempt, judged: Judged) -> tuple[str, ...]:
    """Return the failed tasks whose functions lead to the value on the model solution's way.

    Then the student has picked it by eye from their results and typed it, so no loan can change it.
    """
    task, sheet = own.answer.task, own.answer.prepared.sheet
    used = needed_for(task.own_names, sheet.model)
    failed = {other: found for other, found in judged.items() if other.own_names & used and not found.passed}
    way = ShownWay(own)
    reading = next(readings(way), None)
    if not (failed and reading and reading.digits >= TELLING_DIGITS and way.is_computed(reading)):
        return ()
    # A worthless function could make any number follow.
    if any(found.worthless or found.is_untouched or found.calls_library for found in failed.values()):
        return ()
    if reading.fits(_ways_for(own).right):  # then the earlier mistake has not changed it
        return ()
    if not reading.fits(canonical(_model_solutions_way(own))):
        return ()
    roots = [other for other, found in failed.items() if not found.only_follows]
    return tuple(other.name for other in roots or failed)


def _model_solutions_way(own: Attempt) -> Any:
    """Return the value that the model solution's cell gets from the student's functions."""
    answer, sheet = own.answer, own.answer.prepared.sheet
    statements = [statement for cell in answer.task.answer_cells for statement in cell.statements]
    names = with_copies(_ways_for(own).model, (name for statement in statements for name in statement.reads))
    with answer.loaded() as session, suppress(Exception, Stopped, TookTooLong):
        caller = Caller(session, session.budget())
        for name in sheet.functions:
            caller.bind(name, names)
        with cpu_limit(TEST_CPU_SECONDS):
            for statement in statements:
                exec(statement.code or "", names)
        return names[answer.task.answers.value]
    return None


def _is_rounded(way: ShownWay, number: float, right: Any) -> bool:
    reading = Reading(as_given(number))
    return (
        reading.digits >= TELLING_DIGITS and reading.fits(right) and not way.is_near_by_chance(reading, right)
    )
