"""Looks for one or two small edits to the student's own text after which a function is right.

Hundreds of edits are screened on a few inputs in one process. Only the promising ones get the real test.
"""

import copy
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from coursekit.grader.judge.attempt import Answer
from coursekit.grader.judge.calling import students_fault
from coursekit.grader.judge.evidence import Explanation, explained_by
from coursekit.grader.judge.known import known_mistakes
from coursekit.grader.judge.observing import SECONDS_PER_CALL, Observer
from coursekit.grader.judge.testing import Function
from coursekit.grader.sandbox.faults import Fault
from coursekit.grader.sandbox.host.reports import Stopped
from coursekit.grader.sandbox.host.session import Code, Session
from coursekit.grader.sandbox.wire import OTHER_TYPE, RETURNS_NONE, RIGHT
from coursekit.sheets.answers import Answers
from coursekit.sheets.code.statements import Statement
from coursekit.sheets.edits import Edit, small_edits
from coursekit.sheets.edits.source import changed_lines
from coursekit.sheets.edits.typos import error_edits, syntax_edits
from coursekit.sheets.model.catalogue import Catalogue
from coursekit.sheets.model.inputs import is_edge, is_small
from evalkit.selfcheck.naming import evident_mistake
from evalkit.selfcheck.observe import Behaviour, observe

MAX_CHARACTERS = 4000  # of the code that is edited
MAX_EDITS = 600  # of one text
SCREENED_INPUTS = 14  # beside the edge inputs
AT_A_TIME = 60
FIRST_EDITS = 4  # that get a second one on top
MAX_TESTED = 4  # versions that get the real test
SECONDS, SLOWER = 0.012, 10  # a version gets so long, and so many times what the model solution takes
DIFFER_BY_VERSION = ("AttributeError", "TypeError", "ValueError")
FEWEST_INPUTS = 3  # beside the edge inputs, on which a function must be right to be called so


@dataclass(frozen=True)
class EditedText:
    """The student's text after some edits."""

    texts: tuple[str, ...]  # the original, and the text after each edit
    edits: tuple[Edit, ...] = ()
    scores: tuple[float, ...] = ()  # from the screening
    follows_an_error: bool = False  # its last edit mends what Python complained of

    @property
    def text(self) -> str:
        return self.texts[-1]

    def scored(self, scores: Sequence[float]) -> "EditedText":
        return EditedText(self.texts, self.edits, tuple(scores), self.follows_an_error)

    def after(self, edit: Edit, follows_an_error: bool) -> "EditedText":
        text = edit.applied_to(self.text)
        if self.edits and edit.only_rewrites(self.edits[-1]):  # one place was wrong, so it is one mistake
            return EditedText((*self.texts[:-1], text), (*self.edits[:-1], edit), (), follows_an_error)
        return EditedText((*self.texts, text), (*self.edits, edit), (), follows_an_error)


def own_definitions(answer: Answer) -> list[Statement]:
    """Return the task's function and its helpers, also where Python cannot read them."""
    others = answer.prepared.sheet.functions - answer.task.own_names
    return [s for s in answer.behind if (s.kind == "definition" or s.error) and not s.binds & others]


def is_right(answer: Answer, catalogue: Catalogue, but_for_edges: bool = False) -> bool:
    """Return whether the function passes its test, and agrees with the model solution on all other inputs."""
    numbers = [n for n in range(len(catalogue.inputs)) if not (but_for_edges and n in catalogue.edges)]
    if len(catalogue.regular) < FEWEST_INPUTS or (
        but_for_edges and answer.task.step in answer.prepared.inside
    ):
        return False
    wrappers = {catalogue.name: partial(_helped_on_edges, catalogue=catalogue)} if but_for_edges else {}
    with answer.tested(wrappers) as (session, attempt):
        observer = Observer(session, catalogue.name, catalogue.broken)
        return attempt.passed and all(
            observer.on(catalogue.inputs[n]).like(catalogue.right[n]) for n in numbers
        )


def _helped_on_edges(function: Function, catalogue: Catalogue) -> Function:
    """Return the student's function, with the model solution in its place on an edge input."""

    def helped(*args: Any, **kwargs: Any) -> Any:
        given = (*args, *kwargs.values())
        if is_small(given):
            right = observe(lambda: catalogue.function(*copy.deepcopy(args), **copy.deepcopy(kwargs)), ())
            if is_edge(given, right.key):
                return catalogue.function(*args, **kwargs)
        return function(*args, **kwargs)

    return helped


def corrections(answers: Answers, texts: Sequence[str], edits: Sequence[Edit]) -> Explanation:
    """Return the edits as mistakes, each with the student's line and the corrected one."""
    found = explained_by(answers, ["small-slip" if edit.is_slip else "one-change" for edit in edits])
    mistakes = []
    for mistake, before, after in zip(found.mistakes, texts, texts[1:], strict=False):
        line, corrected = changed_lines(before, after)
        mistakes.append(replace(mistake, line=line, corrected=corrected))
    return replace(found, mistakes=tuple(mistakes))


def sparing_given_code(edits: Iterable[Edit], text: str, answer: Answer) -> Iterator[Edit]:
    """Yield the edits that change no line that the sheet has put into the answer cell."""
    lines = [line.strip() for line in text.split("\n")]
    given = answer.prepared.sheet.answer_lines & set(lines)
    numbers = {number for number, line in enumerate(lines, 1) if line in given}
    for edit in edits:
        is_elsewhere = numbers.isdisjoint(edit.lines_in(text))
        if is_elsewhere or given <= {line.strip() for line in edit.applied_to(text).split("\n")}:
            yield edit


class RepairSearch:
    def __init__(
        self, answer: Answer, catalogue: Catalogue, seen: Sequence[Behaviour], session: Session
    ) -> None:
        """`session` has the answer loaded. Edits are screened there, which saves starting a process."""
        self.answer, self.catalogue, self.seen, self.session = answer, catalogue, seen, session
        self.original = EditedText(("\n".join(statement.text for statement in own_definitions(answer)),))
        # The inputs on which it fails come first, since most edits fail there too.
        failing = [number for number in catalogue.failing(seen) if number in catalogue.regular]
        passing = [number for number in catalogue.regular if number not in failing]
        self.regular = [*_spread(failing, SCREENED_INPUTS // 2), *_spread(passing, SCREENED_INPUTS)]
        self.regular = list(dict.fromkeys([*self.regular, *failing]))[:SCREENED_INPUTS]
        self.edges = [number for number in sorted(catalogue.edges) if catalogue.right[number].is_result]
        self.tests_left = MAX_TESTED

    def shown_in(self, explanation: Explanation) -> Explanation:
        """Return the explanation with the line and its correction, if one edit mends its one mistake."""
        if len(explanation.mistakes) != 1 or not self._is_possible:
            return explanation
        with suppress(Stopped):
            versions = self._until_one_passes(self._next_versions(self.original))
            for version in self._promising(versions, with_edges=True):
                if is_right(replace(self.answer, edited=version.text), self.catalogue):
                    line, corrected = changed_lines(*version.texts)
                    mistake = replace(explanation.mistakes[0], line=line, corrected=corrected)
                    return replace(explanation, mistakes=(mistake,))
        return explanation

    def repair(self) -> Explanation | None:
        """Return the cheapest repair: one edit, or two, or one with an edge case or known mistakes left."""
        if not self._is_possible:
            return None
        with suppress(Stopped):
            original, *once = self._screened([self.original, *self._next_versions(self.original)])
            if found := self._proven(once):
                return found
            self.session.close()  # the first edits may have left names behind, such as an import
            twice = []
            for version in _worth_a_second_edit(once, original):
                twice += self._until_one_passes(self._next_versions(version))
                if any(map(self._passes_all, twice)):
                    break
            return self._proven(twice) or self._with_known_mistakes(once)
        return None

    @property
    def _is_possible(self) -> bool:
        can_be_proven = len(self.catalogue.regular) >= FEWEST_INPUTS
        return self.answer.may_repair and can_be_proven and 0 < len(self.original.text) <= MAX_CHARACTERS

    def _next_versions(self, version: EditedText) -> list[EditedText]:
        """Return the version after each further edit, first those that Python's error suggests."""
        text, fault = version.text, self._fault_of(version)
        from_error: Iterable[Edit] = ()
        others = small_edits(text)[:MAX_EDITS]
        if fault and fault.kind == "syntax":
            from_error = syntax_edits(text)
        elif fault and fault.kind == "exception":
            names = {name for statement in self.answer.statements for name in statement.binds}
            from_error = error_edits(text, fault.detail, fault.message, fault.line, names)
            others = [edit for edit in others if not _only_avoids(fault, edit, text)]
        versions: dict[str, EditedText] = {}
        for edits, follows_an_error in ((from_error, True), (others, False)):
            for edit in sparing_given_code(edits, text, self.answer):
                edited = version.after(edit, follows_an_error)
                versions.setdefault(edited.text, edited)
        return [edited for edited in versions.values() if edited.text not in version.texts]

    def _fault_of(self, version: EditedText) -> Fault | None:
        """Return the first error of that text, with its line there."""
        if fault := self.session.run(Code(version.text, version.text), SECONDS_PER_CALL).fault:
            return fault
        if not version.edits and not any(behaviour.error for behaviour in self.seen):
            return None
        observer = Observer(self.session, self.catalogue.name, self.catalogue.broken, stops=1)
        numbers = [n for n in (*self.regular, *self.edges) if version.edits or self.seen[n].error]
        for number in numbers[:2]:
            if fault := students_fault(observer.on(self.catalogue.inputs[number]).error):
                return fault
        return None

    def _screened(self, versions: Sequence[EditedText], misses: int = 2) -> list[EditedText]:
        catalogue, numbers = self.catalogue, [*self.regular, *self.edges]
        cases = []
        for number in numbers:
            right = catalogue.right[number]
            result = None if catalogue.broken else right.results[0]
            cases.append((catalogue.inputs[number], result, "list" if type(result) is list else ""))
        seconds = SECONDS + SLOWER * sum(catalogue.seconds[number] for number in numbers)
        texts = [version.text for version in versions]
        scores = self.session.screen(
            catalogue.name, cases, catalogue.answers.properties, texts, seconds, misses
        )
        return [version.scored(own) for version, own in zip(versions, scores, strict=True)]

    def _until_one_passes(self, versions: Sequence[EditedText]) -> list[EditedText]:
        """Screen the versions a few at a time, and return the first few among which one passes."""
        for start in range(0, len(versions), AT_A_TIME):
            some = self._screened(versions[start : start + AT_A_TIME], misses=1)
            if any(map(self._passes_all, some)):
                return some
        return []

    def _passes(self, version: EditedText, count: int) -> bool:
        return len(version.scores) >= count and all(score >= OTHER_TYPE for score in version.scores[:count])

    def _passes_all(self, version: EditedText) -> bool:
        return self._passes(version, len(self.regular) + len(self.edges))

    def _promising(self, versions: Sequence[EditedText], with_edges: bool) -> Iterator[EditedText]:
        """Yield the versions that passed the screening, as long as real tests are left."""
        if with_edges:
            passing = [version for version in versions if self._passes_all(version)]
        else:
            passing = [version for version in versions if self._passes(version, len(self.regular))]
        # A result in another container than the model solution's may or may not pass the test.
        passing.sort(
            key=lambda v: (min(v.scores[: len(self.regular)]) < RIGHT, sum(not e.is_slip for e in v.edits))
        )
        for version in passing[: min(2, self.tests_left)]:
            self.tests_left -= 1
            yield version

    def _proven(self, versions: Sequence[EditedText]) -> Explanation | None:
        answers = self.catalogue.answers
        self.tests_left = MAX_TESTED
        for version in self._promising(versions, with_edges=True):
            if is_right(replace(self.answer, edited=version.text), self.catalogue):
                return self._worded(version)
        for version in self._promising(versions, with_edges=False):
            if is_right(replace(self.answer, edited=version.text), self.catalogue, but_for_edges=True):
                return self._worded(version) + explained_by(answers, ["edge-case"])
        return None

    def _with_known_mistakes(self, versions: Sequence[EditedText]) -> Explanation | None:
        """A slip that stops the function may hide known mistakes behind it."""
        running = [v for v in versions if v.edits[0].is_slip and v.scores and v.scores[0] > RETURNS_NONE]
        if any(self.seen[number].is_result for number in self.regular):
            # It stops on some inputs only, so Python's error must point to the slip.
            running = [version for version in running if version.follows_an_error]
        for version in sorted(running, key=lambda version: -sum(version.scores))[:2]:
            with replace(self.answer, edited=version.text).loaded() as session:
                seen = Observer(session, self.catalogue.name, self.catalogue.broken).on_all(
                    self.catalogue.inputs
                )
            if known := known_mistakes(self.catalogue, seen):
                # Its examples would show results that the student's own code does not give.
                unshown = tuple(replace(mistake, example=None) for mistake in known.mistakes)
                return self._worded(version) + replace(known, mistakes=unshown)
        return None

    def _worded(self, version: EditedText) -> Explanation:
        """Return the version's corrections. One that adds a missing `return` says so."""
        found = corrections(self.catalogue.answers, version.texts, version.edits)
        first, *others = found.mistakes
        evident = evident_mistake(self.seen, self.catalogue.right)
        adds_return = first.name == "small-slip" and "return" in (first.corrected or "")
        if adds_return and evident in ("no-return", "prints"):
            found = explained_by(self.catalogue.answers, [evident, *(other.name for other in others)])
            first = replace(found.mistakes[0], line=first.line, corrected=first.corrected)
        if others and not {*others[0].line.split("\n")} <= {*self.original.text.split("\n")}:
            # The second edit is in a line that the first has changed, and the student never wrote that line.
            line, corrected = changed_lines(self.original.text, version.text)
            first = replace(first, line="", corrected=None)
            others = [replace(others[0], line=line, corrected=corrected)]
        return replace(found, mistakes=(first, *others))


def _only_avoids(fault: Fault, edit: Edit, text: str) -> bool:
    """Return whether the edit just steps around an error, which need not arise on the student's machine."""
    changes_numbers = all(text[start:end].isdigit() for start, end, _ in edit.replacements)
    may_differ = fault.detail in DIFFER_BY_VERSION and not changes_numbers
    return fault.line in edit.lines_in(text) and (edit.removes_code or (may_differ and not edit.is_slip))


def _worth_a_second_edit(versions: Sequence[EditedText], original: EditedText) -> list[EditedText]:
    """Return the versions that mend Python's error or come nearer, of each behaviour at most two."""
    nearer = [v for v in versions if v.follows_an_error or sum(v.scores) > sum(original.scores)]
    chosen: list[EditedText] = []
    for version in sorted(nearer, key=lambda v: (-round(sum(v.scores), 6), not v.follows_an_error)):
        if sum(other.scores == version.scores for other in chosen) < 2:
            chosen.append(version)
    return chosen[:FIRST_EDITS]


def _spread(numbers: Sequence[int], most: int) -> list[int]:
    """Return some of the numbers, from the middle on: the shortest inputs tell the least."""
    some = list(numbers[:: max(1, len(numbers) // most)])[:most]
    return some[len(some) // 2 :] + some[: len(some) // 2]
