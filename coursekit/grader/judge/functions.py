"""Looks into a failed function: known mistakes, an edge input alone, a repair, or no attempt."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from coursekit.grader.judge import worthless
from coursekit.grader.judge.attempt import Answer, Attempt
from coursekit.grader.judge.calling import students_fault
from coursekit.grader.judge.evidence import Evidence, Explanation, explained_by, mistake_named
from coursekit.grader.judge.known import known_mistakes
from coursekit.grader.judge.observing import Observer, example
from coursekit.grader.judge.repair import RepairSearch, is_right, own_definitions
from coursekit.grader.judge.results import Example, Mistake
from coursekit.grader.judge.signature import function_signature, tells_enough
from coursekit.grader.sandbox.faults import HANGS, library_fault
from coursekit.grader.sandbox.host.reports import Stopped
from coursekit.grader.sandbox.host.session import Session
from coursekit.sheets.code.statements import Statement
from coursekit.sheets.model.catalogue import Catalogue
from coursekit.sheets.model.inputs import Arguments, is_small, shrunk_to_edges
from evalkit.selfcheck.naming import evident_mistake
from evalkit.selfcheck.observe import CHANGED_ARGUMENTS, Behaviour, observe

MISSING = Behaviour("error", "NameError")


@dataclass(frozen=True)
class Observed:
    seen: Sequence[Behaviour]  # on each of the catalogue's inputs
    library: str = ""
    leftover: Mistake | None = None  # if it keeps something between calls; then `seen` is of first calls


def look_into_function(attempt: Attempt, facts: Evidence) -> Evidence:
    """Return `facts` with an explanation if there is one, and with what the feedback and the lecturer see."""
    catalogue = attempt.answer.prepared.model.catalogues[attempt.answer.task.name]
    with attempt.answer.loaded() as session:
        observed = _observe(session, attempt.answer, catalogue)
        if observed.library:
            return replace(facts, fault=library_fault(observed.library, None))
        seen = observed.seen
        search = RepairSearch(attempt.answer, catalogue, seen, session)
        evidence = _with_explanation(facts, attempt, catalogue, observed, search)
    shown = _first_example(catalogue, seen)
    if not shown and any(behaviour is not MISSING for behaviour in seen):
        shown = _example_beyond_the_probes(attempt, catalogue, with_edges=bool(evidence.only_on_edge))
    evident = evident_mistake(seen, catalogue.right)
    # A fault on a public input can be shown in full, and tried out.
    is_superseded = (
        shown and facts.fault not in attempt.loading_faults.values() and (shown.fault or evidence.explanation)
    )
    return replace(
        evidence,
        example=shown,
        fault=None if is_superseded else facts.fault,
        remarks=(mistake_named(catalogue.answers, evident),) if evident else (),
        signature=function_signature(catalogue, seen),
        can_be_kept=tells_enough(catalogue, seen),
    )


def _observe(session: Session, answer: Answer, catalogue: Catalogue) -> Observed:
    probes, hidden = catalogue.inputs[: len(catalogue.public)], catalogue.inputs[len(catalogue.public) :]
    missing = Observed([MISSING] * len(catalogue.inputs))
    observer = Observer(session, catalogue.name, catalogue.broken)
    if not observer.finds_function():
        return missing
    try:
        # The probes come first: the feedback quotes them, so no hidden input may have been seen.
        seen, leftover = observer.on_all(probes), None
        if differing := observer.second_call_that_differs(probes, seen, answer.cells):
            before, number, second = differing
            calls = f"{catalogue.calls[before]}\n{catalogue.calls[number]}"
            twice = example(catalogue, calls, second, catalogue.right[number])
            leftover = replace(mistake_named(catalogue.answers, "leftover-state"), example=twice)
            observer.before_each_call = answer.cells
            seen = observer.on_all(probes)
        return Observed([*seen, *observer.on_all(hidden)], observer.library, leftover)
    except Stopped:
        return missing


def _with_explanation(
    facts: Evidence, attempt: Attempt, catalogue: Catalogue, observed: Observed, search: RepairSearch
) -> Evidence:
    answer, answers, seen = attempt.answer, catalogue.answers, observed.seen
    definitions = own_definitions(answer)
    idle = worthless.idle_behaviour(catalogue, seen)
    if idle and worthless.computes_nothing(definitions):
        is_hard_coded = idle != "returns-input" and worthless.answers_only_the_visible_test(catalogue, seen)
        named = explained_by(answers, ["hard-coded" if is_hard_coded else idle])
        return replace(facts, worthless=replace(named, share=0.0))
    if idle != "constant" and worthless.holds_a_visible_result(definitions, catalogue):
        return replace(facts, worthless=explained_by(answers, ["hard-coded"]))
    faults = [*attempt.loading_faults.values(), attempt.test.fault, *(students_fault(b.error) for b in seen)]
    if any(fault and fault.may_be_ours for fault in faults):
        return facts

    fails_on_small = any(is_small(catalogue.inputs[number]) for number in catalogue.failing(seen))
    if facts.fault and facts.fault.kind in HANGS and not fails_on_small:
        return facts  # it may be right, and only slow

    if known := _known(attempt, catalogue, observed):
        return replace(facts, known=search.shown_in(known))
    if set(catalogue.failing(seen)) <= catalogue.edges and is_right(answer, catalogue, but_for_edges=True):
        edge = explained_by(answers, ["edge-case"])
        return replace(facts, only_on_edge=search.shown_in(edge))
    if repaired := search.repair():
        return replace(facts, repaired=repaired)
    if idle in ("constant", "returns-input") and not worthless.is_an_attempt(idle, definitions, catalogue):
        return replace(facts, worthless=explained_by(answers, [idle]))
    return facts


def _known(attempt: Attempt, catalogue: Catalogue, observed: Observed) -> Explanation | None:
    known = known_mistakes(catalogue, observed.seen)
    if known and _may_fit_by_chance(known, own_definitions(attempt.answer), catalogue):
        return None
    if not observed.leftover or (not known and catalogue.failing(observed.seen)):
        return known
    leftover = Explanation(catalogue.answers.mistake("leftover-state").credit, (observed.leftover,))
    return leftover + known if known else leftover


def _may_fit_by_chance(known: Explanation, definitions: Sequence[Statement], catalogue: Catalogue) -> bool:
    """Return whether the known mistakes may fit although the function hardly computes.

    Several mistakes at once leave little of a task, and the first broken property hides all others.
    """
    if catalogue.broken and not known.share:
        return False  # it earns nothing either way
    if catalogue.broken and worthless.ignores_more_than(known.candidates, definitions, catalogue):
        return True
    is_loose = bool(catalogue.broken) or len(known.mistakes) != 1
    return is_loose and worthless.ignores_most_arguments(definitions, catalogue)


def _first_example(catalogue: Catalogue, seen: Sequence[Behaviour]) -> Example | None:
    for number in catalogue.failing(seen, catalogue.public):
        if seen[number] is not MISSING:
            return example(catalogue, catalogue.calls[number], seen[number], catalogue.right[number])
    for number in catalogue.public:
        if seen[number].changes_arguments and not catalogue.right[number].changes_arguments:
            return Example(catalogue.calls[number], broken=CHANGED_ARGUMENTS)
    return None


def _example_beyond_the_probes(attempt: Attempt, catalogue: Catalogue, with_edges: bool) -> Example | None:
    """Return a failing call from the visible test, or a public input that is cut down to an edge case."""
    if catalogue.broken:
        return None
    inputs: list[Arguments] = list(catalogue.visible_inputs)
    if with_edges:
        inputs += shrunk_to_edges([*catalogue.inputs[: len(catalogue.public)], *inputs])
    with attempt.answer.loaded() as session:
        observer = Observer(session, catalogue.name)
        for args in inputs:
            right = observe(catalogue.function, args)
            if right.is_result and not (seen := observer.on(args)).like(right):
                return example(catalogue, catalogue.call(args), seen, right)
    return None
