"""Assesses a function that failed its test: names its mistakes, and finds its share of the points."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from coursekit.grader.faults import HANGS
from coursekit.grader.judge.catalogue import Catalogue
from coursekit.grader.judge.evidence import Assessment, found_mistake
from coursekit.grader.judge.examples import example, example_of, first_example
from coursekit.grader.judge.nearness import OFTEN, Sample, broken_properties, nearness, nearness_by_properties
from coursekit.grader.judge.repair import Repair, apply, find_repair
from coursekit.grader.judge.subject import MAX_STOPS, Subject
from coursekit.grader.sandbox.host.reports import RaisedError, Stopped
from coursekit.grader.sandbox.host.session import Session, is_small
from coursekit.sheets.code.statements import constants_in
from coursekit.sheets.mistakes import IDEA, SLIP, share_left
from evalkit.selfcheck.naming import Suspect, certain, evident_mistake, fitting_mistakes
from evalkit.selfcheck.observe import Behaviour


def assess_function(session: Session, catalogue: Catalogue, others: frozenset[str]) -> Assessment:
    """`others` are the other tasks' functions."""
    subject = Subject(session, catalogue)
    try:
        session.start()
        if not catalogue.inputs or session.get(catalogue.name, session.budget())[0] != "function":
            return Assessment()
        found = _assess(subject, others)
    except (Stopped, RaisedError):
        found = Assessment()
    return Assessment(library=subject.library) if subject.library else found


def _assess(subject: Subject, others: frozenset[str]) -> Assessment:
    catalogue = subject.catalogue
    # The probes come first: the feedback quotes them, so the process must not have seen a hidden input.
    seen = subject.on_all(catalogue.public)
    if leftover := subject.second_call_that_differs(seen):
        subject.afresh = True
        seen = subject.on_all(catalogue.public)
    never_ends = subject.stops >= MAX_STOPS
    seen += [seen[-1]] * len(catalogue.hidden) if never_ends else subject.on_all(catalogue.hidden)
    if subject.library:
        return Assessment()
    failing = catalogue.failing(seen)
    found = Assessment(1.0) if leftover and not failing else Observed(subject, seen).assessment(others)
    if leftover:
        twice = replace(example(catalogue, *leftover), call="\n".join([catalogue.calls[leftover[0]]] * 2))
        found = found.with_also(catalogue.answers.mistake("leftover-state"), twice)
    has_examples = found.mistakes and all(mistake.example for mistake in found.mistakes)
    return replace(
        found,
        example=None if has_examples else first_example(catalogue, seen),
        right_when_small=all(seen[i].key in HANGS and not is_small(catalogue.inputs[i]) for i in failing),
    )


@dataclass(frozen=True)
class Observed:
    """The function's behaviour on all of a catalogue's inputs."""

    subject: Subject
    seen: Sequence[Behaviour]

    @property
    def catalogue(self) -> Catalogue:
        return self.subject.catalogue

    @property
    def hidden(self) -> range:
        return self.catalogue.hidden or self.catalogue.public

    def assessment(self, others: frozenset[str] | None) -> Assessment:
        """By known mistakes; else by how near it comes or, given `others`, by a repair that shows more."""
        if self.evident != "constant" and self._holds_a_visible_result():
            return Assessment(mistakes=(found_mistake(self.catalogue.answers.mistake("hard-coded")),))
        if known := self._known():
            return known
        if self._is_guess():
            return Assessment(
                mistakes=(found_mistake(self.catalogue.answers.mistake("unrelated")),), is_guess=True
            )
        found = self._assessment_for("unrelated" if self.evident else self.nearness)
        repair = (
            find_repair(self.subject, self.seen, others)
            if others is not None and found.share < SLIP
            else None
        )
        return max(found, self._repaired(repair), key=lambda each: each.share) if repair else found

    @cached_property
    def evident(self) -> str:
        return evident_mistake(
            *([each[i] for i in self.hidden] for each in (self.seen, self.catalogue.right))
        )

    @cached_property
    def nearness(self) -> str:
        if self.catalogue.broken:
            known = [(credit, broken_properties(each)) for credit, each in self._known_forms(self._showing)]
            return nearness_by_properties(self.sample.seen, known)
        return nearness(self.sample)

    @cached_property
    def sample(self) -> Sample:
        right = [self.catalogue.right[i] for i in self.hidden]
        return Sample(
            [self.catalogue.inputs[i] for i in self.hidden],
            [self.seen[i] for i in self.hidden],
            right,
            known=lambda: [
                (credit, {i for i, behaviour in enumerate(each) if not behaviour.like(right[i])})
                for credit, each in self._known_forms(self.hidden)
            ],
            ignored_arguments=lambda: self._ignored_arguments,
        )

    @cached_property
    def _ignored_arguments(self) -> int:
        return self.subject.ignored_arguments([i for i in self.hidden if self.seen[i].is_result])

    def _known(self) -> Assessment | None:
        catalogue, answers = self.catalogue, self.catalogue.answers
        seen, right = self.seen[: len(catalogue.telling)], catalogue.right[: len(catalogue.telling)]
        fits = fitting_mistakes(
            seen,
            right,
            catalogue.singles,
            () if self.evident == "constant" else catalogue.pairs(self._may_be_in_it),
        )
        if not fits:
            return None
        # Two edits can leave nothing of a task, and broken properties say little about the rest.
        if min(map(len, fits)) > 1 and self._ignores_most_arguments and len(catalogue.parameters) > 1:
            return None
        names = certain(fits)
        examples = {name: example_of(name, names, catalogue, self.seen) for name in names if len(names) > 1}
        mistakes = tuple(found_mistake(answers.mistake(name), examples.get(name)) for name in names)
        share = max(share_left([self._credit(name) for name in fit]) for fit in fits)
        is_idle = catalogue.broken and self._ignores_most_arguments
        return Assessment(0.0 if is_idle else share, mistakes, fitting=frozenset.union(*fits))

    @property
    def _ignores_most_arguments(self) -> bool:
        return not self.subject.stops and self._ignored_arguments > len(self.catalogue.parameters) / 2

    @cached_property
    def _showing(self) -> list[int]:
        """The first input for each set of properties that it breaks."""
        failing = self.catalogue.failing(self.seen)
        first = {frozenset(broken_properties([self.seen[i]])): i for i in reversed(failing)}
        return sorted(first.values())

    def _may_be_in_it(self, suspect: Suspect) -> bool:
        """Checking properties is too slow for all pairs, and a mistake among two still breaks its own."""
        if not self.catalogue.broken:
            return True
        theirs = broken_properties([suspect.on(i) for i in self._showing])
        return not theirs.isdisjoint(broken_properties(self.seen))

    def _holds_a_visible_result(self) -> bool:
        """Whether its code holds a number that a visible test expects, and that nobody writes by chance."""
        definitions = (s.code for s in self.subject.statements if s.code and self.catalogue.name in s.binds)
        constants = {round(number, 4) for code in definitions for number in constants_in(code)}
        return any(round(n, 4) in constants and round(n * 200, 6) % 1 for n in self.catalogue.visible_numbers)

    def _is_guess(self) -> bool:
        if self.subject.stops or not any(self.seen[i].is_result for i in self.hidden):
            return False
        if self.catalogue.broken:
            return self._ignores_most_arguments
        return self.sample.passes < OFTEN and self.subject.is_random(self.hidden)

    def _repaired(self, repair: Repair) -> Assessment:
        slip = self.evident if self.evident in ("no-return", "prints") else "small-slip"
        if repair.is_complete:
            return self._assessment_for(slip if repair.mutant.is_slip else "one-change", repair.line)
        apply(self.subject, repair.mutant)
        rest = Observed(self.subject, self.subject.on_all(range(len(self.seen)))).assessment(None)
        return rest.without_examples().with_also(self.catalogue.answers.mistake(slip))

    def _assessment_for(self, reason: str, line: str = "") -> Assessment:
        # A name must be true of the probes too.
        is_plain = self.evident and self.evident == evident_mistake(self.seen, self.catalogue.right)
        names = [self.evident] if is_plain and self.evident != reason else []
        names += [] if names and reason == "unrelated" else [reason]
        mistakes = [found_mistake(self.catalogue.answers.mistake(name)) for name in names]
        return Assessment(
            self._credit(names[-1] if names[-1] == "constant" else reason),
            (*mistakes[:-1], replace(mistakes[-1], line=line)),
        )

    def _credit(self, name: str) -> float:
        stated = self.catalogue.answers.mistake(name).credit
        return self._credit(self.nearness) if stated is None else stated

    def _known_forms(self, numbers: Sequence[int]) -> Iterator[tuple[float, list[Behaviour]]]:
        for suspect in self.catalogue.singles:
            credit = self.catalogue.answers.mistake(min(suspect.names)).credit
            yield IDEA if credit is None else credit, [suspect.on(i) for i in numbers]
