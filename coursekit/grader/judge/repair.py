"""Looks for a change at one place after which a function is right. Then it has just one mistake."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from coursekit.grader.judge.subject import SECONDS_PER_CALL, Subject
from coursekit.grader.sandbox.host.reports import RaisedError
from coursekit.sheets.code.mutants import Mutant, mutants
from evalkit.selfcheck.observe import Behaviour

MAX_MUTANTS = 400  # per definition
MAX_STOPPED = 15  # mutants that hang or crash
SECONDS_AT_FIRST = 0.05  # for the first input, a short one, on which most mutants fail


@dataclass(frozen=True)
class Repair:
    mutant: Mutant
    line: str
    is_complete: bool  # otherwise the function now gives results, where it gave none


def find_repair(subject: Subject, seen: Sequence[Behaviour], others: frozenset[str]) -> Repair | None:
    """`others` are the other tasks' functions, in which no mistake is sought."""
    session, right = subject.session, subject.catalogue.right
    is_blocked = sum(behaviour.is_result for behaviour in seen) < len(seen) / 2
    order = sorted(range(len(seen)), key=lambda i: (seen[i].like(right[i]), is_blocked and seen[i].is_result))
    subject.stops, unblocking = 0, None
    for definition in (s for s in reversed(subject.statements) if not s.binds & others):
        for mutant in islice(mutants(definition), MAX_MUTANTS):
            if subject.stops > MAX_STOPPED:
                break
            lines = session.script.sources.get(mutant.code.co_filename, "").split("\n")
            line = "".join(lines[mutant.line - 1 : mutant.line]).strip()[:200]
            with suppress(RaisedError):
                apply(subject, mutant)
                failure = _first_failure(subject, order)
                if not failure:
                    return Repair(mutant, line, is_complete=True)
                number, behaviour = failure
                if is_blocked and mutant.is_slip and behaviour.is_result and not seen[number].is_result:
                    unblocking = unblocking or Repair(mutant, line, is_complete=False)
                order.insert(
                    1 if number != order[0] else 0, order.pop(order.index(number))
                )  # it may stop more
        session.start()
        subject.run([definition])
    return unblocking


def apply(subject: Subject, mutant: Mutant) -> None:
    subject.session.start()
    subject.session.run(mutant.code, subject.budget())


def _first_failure(subject: Subject, order: Sequence[int]) -> tuple[int, Behaviour] | None:
    catalogue = subject.catalogue
    for number in order:
        seconds = catalogue.seconds_for(number, SECONDS_AT_FIRST if number == order[0] else SECONDS_PER_CALL)
        if not (behaviour := subject.on(catalogue.inputs[number], seconds)).like(catalogue.right[number]):
            return number, behaviour
    return None
