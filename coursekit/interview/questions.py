"""Finds questions about one excerpt by running it. Each kind yields its best question first."""

import ast
import random
import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from coursekit.grader.sandbox.host.session import Session
from coursekit.interview import wording
from coursekit.interview.cases import Material, cases_for, depends_on_the_outside, real_cases
from coursekit.interview.changes import LONGEST_QUOTE, Change, changes_to
from coursekit.interview.excerpts import Excerpt
from coursekit.interview.runs import ENDLESS, ENDLESS_STEPS, Case, Note, Run, Runner, Seen
from coursekit.interview.tracer import computed_in
from coursekit.interview.values import MOST_ITEMS, as_answer, is_easy_input, is_guessable, is_round, size_of
from coursekit.interview.wording import Question
from evalkit.selfcheck.observe import alike, as_code, canonical

EASY_STEPS = 45  # statements that one can follow in the head, in a minute or two
MOST_COSTLY_CASES = 3  # that never end, or that are repeated often since they use chance
MOST_CHANGES = 20
CASES_PER_CHANGE = 4
STEPS_ON_REAL_DATA = 10**6
SHOWN_STEPS = 5
MOST_PUT_OFF = 3

Changed = tuple[Change, Case, Run, Seen]  # with the run before the change, and the result after it


class Asker:
    def __init__(self, excerpt: Excerpt, material: Material, session: Session, rng: random.Random) -> None:
        self.excerpt, self.material, self.rng = excerpt, material, rng
        self.runner = Runner(session, first_line=excerpt.lines[0][0])
        self.asked_cases: set[Case] = set()
        self.asked_lines: set[int] = set()
        self._has_asked_about_failure = False
        self._results: set[str] = set()
        self._runs: dict[Case, Run | None] = {}

    def results(self) -> Iterator[Question]:
        """Ask what the code returns, or where it fails."""
        for case, run in self._best_first():
            if run.result and self._has_a_result and _can_be_followed(run) and self._is_news(run.result):
                steps = [note for note in run.last_values() if note.name != case.expression]
                yield self._on(case, wording.about_result(case, run, steps[-SHOWN_STEPS:]))
            elif run.error and not case.assumed:  # made-up data may be what it fails on
                yield from self._about_failure(case, run)

    def failures(self) -> Iterator[Question]:
        """Ask where the code fails on the sheet's own data."""
        for case, first in self._real_runs:
            has_crashed = first.error and first.error not in ENDLESS  # on large data, it may only be slow
            if has_crashed and self.runner.steady(self.excerpt.code, case, first):
                yield from self._about_failure(case, first)

    def changes(self) -> Iterator[Question]:
        """Ask what it returns after a small change that makes a difference."""
        for change, case, run, after in _rather_not_guessable(self._telling_changes()):
            if change.line not in self.asked_lines and case not in self.asked_cases:
                yield self._on(case, wording.about_change(case, change, run, after), change.line)

    def variables(self) -> Iterator[Question]:
        """Ask what a variable holds at a line, rather late in the run than early."""
        for case, run in self._best_first():
            candidates = [*self._computed(run), *self._after_loops(run)]
            if notes := [note for note in candidates if _is_worth_asking(note, run)]:
                [note] = self.rng.choices(notes, weights=[rank**2 for rank in range(1, len(notes) + 1)])
                yield self._on(case, wording.about_variable(case, run, note), note.line)

    def counts(self) -> Iterator[Question]:
        """Ask how often a line runs."""
        for case, run in self._best_first():
            lines = [line for line, count in run.counts.items() if count > 1 and self._is_plain_line(line)]
            if lines and not run.error and _can_be_followed(run):
                line = self.rng.choice(lines)
                yield self._on(case, wording.about_count(case, line, run.counts[line]), line)

    def lengths(self) -> Iterator[Question]:
        """Ask how long a sequence is whose items hang on chance."""
        for case, run in self._best_first():
            notes = [note for note in self._computed(run) if note.seen.length and not note.seen.is_whole]
            if notes and run.uses_chance:
                note = self.rng.choice(notes)
                yield self._on(case, wording.about_length(case, run, note), note.line)

    def expressions(self) -> Iterator[Question]:
        """Ask what one expression gives for small values, which needs none of the other lines."""
        # Without the student's functions, an expression that calls one fails, and is not asked.
        imports = "\n".join(s.text for s in self.excerpt.statements if s.kind == "import")
        for _, run in self._any_runs():
            for line in self.rng.sample(sorted(run.counts), len(run.counts)):
                case = self._expression_at(line, run)
                seen = case and self._steady(imports, case)
                if case and seen and seen.result and not seen.uses_chance and self._is_news(seen.result):
                    yield self._on(case, wording.about_expression(case, line, seen.result), line)

    def types(self) -> Iterator[Question]:
        """Ask what kind of thing a variable holds."""
        for case, run in self._any_runs():
            while notes := [note for note in self._computed(run) if note.time == 1 and self._assigns(note)]:
                note = self.rng.choice(notes)
                yield self._on(case, wording.about_type(case, run, note), note.line)

    def open_questions(self) -> Iterator[Question]:
        """Ask what needs no run, for code about which the runs tell too little."""
        heads = ("def ", "class ", "import ", "from ", "else:", "try:")
        lines = [line for line in self.excerpt.lines if line[0] in self.excerpt.own_lines - self.asked_lines]
        lines = [line for line in lines if not line[1].strip().startswith(heads)]
        longest = sorted(lines, key=lambda line: len(line[1].strip()), reverse=True)[:3]
        for number, _ in self.rng.sample(longest, min(len(longest), 2)):
            yield wording.about_purpose(number)
        yield from wording.about_the_way(self.excerpt.name)

    def _on(self, case: Case, question: Question, line: int = 0) -> Question:
        """Remember the case and the line, so that no question gives away the answer to another."""
        self.asked_cases.add(case)
        self.asked_lines.add(line)
        return wording.with_note_on_sets(question) if self._uses_sets else question

    def _is_news(self, result: Seen) -> bool:
        """Return whether the result is easy, and comes for the first time."""
        is_new = _is_easy(result) and _text_of(result) not in self._results
        self._results.add(_text_of(result))
        return is_new

    def _assigns(self, note: Note) -> bool:
        return isinstance(self.excerpt.statement_at[note.line], ast.Assign)

    @cached_property
    def _has_a_result(self) -> bool:
        """Whether there is one to work out, unlike for a typed number or a function that only draws."""
        if not self.excerpt.definition:
            return not all(
                isinstance(computed_in(s.node), ast.Constant) for s in self.excerpt.statements if s.node
            )
        return bool(re.search(r"\b(return|print|lambda)\b", self.excerpt.code))

    @cached_property
    def _uses_sets(self) -> bool:
        nodes = self.excerpt.source.nodes if self.excerpt.source else ()
        return any(isinstance(n, ast.Set | ast.SetComp) or getattr(n, "id", "") == "set" for n in nodes)

    @cached_property
    def _cases(self) -> list[Case]:
        return cases_for(self.excerpt, self.material, self.rng)

    def _steady(self, code: str, case: Case) -> Run | None:
        first = self.runner.once(code, case)
        return first and self.runner.steady(code, case, first)

    def _best_first(self) -> Iterator[tuple[Case, Run]]:
        """Yield the cases that no question has used, last those that fail or whose result can be guessed."""
        later = []
        for case in self._cases:
            costly = [run for run in self._runs.values() if run and (run.error in ENDLESS or run.uses_chance)]
            if case not in self._runs and len(costly) < MOST_COSTLY_CASES:
                self._runs[case] = self._steady(self.excerpt.code, case)
            if not (run := self._runs.get(case)) or case in self.asked_cases:
                continue
            if run.error or (run.result and run.result.is_whole and is_guessable(run.result.value)):
                later.append((case, run))
            else:
                yield case, run
        yield from (entry for entry in later if entry[0] not in self.asked_cases)

    def _any_runs(self) -> Iterator[tuple[Case, Run]]:
        """Yield two runs, even of code that is too long to print or that works on large data."""
        yield from islice(self._best_first(), 2)
        yield from self._real_runs

    @cached_property
    def _real_runs(self) -> list[tuple[Case, Run]]:
        runs = []
        for case in real_cases(self.excerpt, self.material, self.rng):
            steps = ENDLESS_STEPS if self.excerpt.definition else STEPS_ON_REAL_DATA
            if run := self.runner.once(self.excerpt.code, case, steps):
                runs.append((case, run))
        return runs

    def _about_failure(self, case: Case, run: Run) -> Iterator[Question]:
        """Yield the one question on a failure that an excerpt gets, if the student can see its line."""
        is_misfit = run.error == "TypeError" and not run.line  # the function takes other arguments
        if (is_misfit or run.line in dict(self.excerpt.lines)) and not self._has_asked_about_failure:
            self._has_asked_about_failure = True
            about = wording.about_no_end if run.error in ENDLESS else wording.about_error
            yield self._on(case, about(case, run))

    def _telling_changes(self) -> Iterator[Changed]:
        for change in islice(changes_to(self.excerpt, self.material.secret_lines, self.rng), MOST_CHANGES):
            for case, run in islice(self._best_first(), CASES_PER_CHANGE):
                if after := self._result_after(change, case, run):
                    yield change, case, run, after
                    break

    def _result_after(self, change: Change, case: Case, before: Run) -> Seen | None:
        """Return the changed code's result, if that is another one and is easy to find."""
        if before.uses_chance or not (before.result and before.result.is_whole and _can_be_followed(before)):
            return None
        first = self.runner.once(change.code, case, EASY_STEPS)
        if not (first and first.result and _is_easy(first.result) and _can_be_followed(first)):
            return None
        if alike(canonical(first.result.value), canonical(before.result.value)):
            return None
        after = self.runner.steady(change.code, case, first)
        return after.result if after and not after.uses_chance else None

    def _computed(self, run: Run) -> list[Note]:
        """Return the notes on lines that work something out, as opposed to `count = 0` or `x = list(x)`."""
        before: dict[int, list[str]] = {}
        for note in run.notes:
            if not note.is_after:
                before.setdefault(note.line, []).append(_text_of(note.seen))
        notes = []
        for note in run.notes:
            if note.is_after and self._is_plain_line(note.line):
                statement = self.excerpt.statement_at[note.line]
                is_start = isinstance(statement, ast.Assign) and note.line not in before
                is_copy = note.seen.is_whole and _text_of(note.seen) in before.get(note.line, ())
                notes += [] if is_start or is_copy else [note]
        return notes

    def _after_loops(self, run: Run) -> Iterator[Note]:
        """Yield what a `return` finds in a variable that a loop has changed."""
        looped = {note.name for note in run.notes if note.is_after and note.time > 1}
        for note in run.notes:
            is_return = isinstance(self.excerpt.statement_at.get(note.line), ast.Return)
            if is_return and note.name in looped and self._is_plain_line(note.line):
                yield note

    def _is_plain_line(self, line: int) -> bool:
        """Return whether the line holds one whole statement of the student's, and has had no question."""
        statement = self.excerpt.statement_at.get(line)
        is_plain = statement and statement.end_lineno == line and not hasattr(statement, "body")
        return bool(is_plain) and line not in self.asked_lines

    def _expression_at(self, line: int, run: Run) -> Case | None:
        """Return the expression of that line, with small values like those that it met in the run."""
        statement, source = self.excerpt.statement_at.get(line), self.excerpt.source
        node = statement and computed_in(statement)
        if not (node and source) or isinstance(node, ast.Name | ast.Tuple) or line in self.asked_lines:
            return None
        if isinstance(statement, ast.Expr) or "\n" in source.of(node) or len(source.of(node)) > LONGEST_QUOTE:
            return None
        if depends_on_the_outside(ast.walk(node)):
            return None
        met = {note.name: note.seen for note in run.notes if note.line == line and not note.is_after}
        values = {name: _rounded(seen.value) for name, seen in met.items() if seen.extent != "nothing"}
        if not met or len(values) < len(met) or not is_easy_input(list(values.values())):
            return None
        return Case(source.of(node), tuple(f"{name} = {as_code(value)}" for name, value in values.items()))


def _rather_not_guessable(changes: Iterator[Changed]) -> Iterator[Changed]:
    """Put off the first few changes that lead to 0, 1 or nothing."""
    put_off: list[Changed] = []
    for changed in changes:
        if is_guessable(changed[-1].value):
            put_off.append(changed)
        else:
            yield changed
        if len(put_off) > MOST_PUT_OFF:
            yield put_off.pop(0)
    yield from put_off


def _is_easy(seen: Seen) -> bool:
    return seen.is_whole and size_of(seen.value) <= MOST_ITEMS and is_round(seen.value)


def _can_be_followed(run: Run) -> bool:
    """Return whether the run is short, and needs no calculator on its way."""
    return run.steps <= EASY_STEPS and all(is_round(note.seen.value) for note in run.notes)


def _is_worth_asking(note: Note, run: Run) -> bool:
    """Return whether the value takes some thought, but no calculator and no long way."""
    only_counts = note.is_after and as_answer(note.seen.value) == str(note.time)
    if not _is_easy(note.seen) or is_guessable(note.seen.value) or only_counts or note.step > EASY_STEPS:
        return False
    return all(is_round(earlier.seen.value) for earlier in run.notes if earlier.step <= note.step)


def _text_of(seen: Seen) -> str:
    return as_answer(canonical(seen.value))


def _rounded(value: Any) -> Any:
    if isinstance(value, np.ndarray) and value.dtype.kind == "f":
        return value.astype(float).round(2)
    if isinstance(value, list | tuple):
        return type(value)(map(_rounded, value))
    return round(value, 2) if isinstance(value, float) else value
