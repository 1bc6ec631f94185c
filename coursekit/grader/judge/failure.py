"""Looks into an answer that has failed every attempt: what stopped it, and what explains that."""

from collections.abc import Sequence
from dataclasses import replace

from coursekit.grader.doubts import doubt
from coursekit.grader.judge.attempt import Attempt
from coursekit.grader.judge.decide import PROPOSED_SHARE
from coursekit.grader.judge.evidence import Evidence, explained_by
from coursekit.grader.judge.follow_on import Judged, blamed, charged_once
from coursekit.grader.judge.functions import look_into_function
from coursekit.grader.judge.results import Example
from coursekit.grader.judge.values import inherited_from, look_into_value
from coursekit.grader.sandbox.faults import Fault, library_fault
from coursekit.sheets.code.statements import split_cell
from coursekit.sheets.mistakes import SLIP


def look_into(own: Attempt, lent: Sequence[Attempt], judged: Judged) -> Evidence:
    """Return the evidence on the answer's own mistakes, which show best with the earlier functions lent."""
    if earlier := inherited_from(own, judged):
        return Evidence(only_follows=True, follows_from=earlier)
    attempt, evidence = _best_explained(own, lent) if lent else (own, _evidence_from(own))
    fails_alike = (attempt.test.error, attempt.test.fault) == (own.test.error, own.test.fault)
    evidence = replace(evidence, follows_from=() if fails_alike else blamed(attempt.answer, judged))
    return charged_once(evidence, attempt.answer, judged)


def _best_explained(own: Attempt, lent: Sequence[Attempt]) -> tuple[Attempt, Evidence]:
    """Return the attempt with all functions lent, unless another one is explained at a smaller loss.

    The answer may rely on the form of the student's own functions, or make up for their mistake.
    """
    best, evidence = lent[0], _evidence_from(lent[0])
    in_own_form = [each for each in lent if each.answer.loan.in_students_form and evidence.breaks_off]
    # Without loans, a repair would only undo the earlier task's mistake.
    unlent = replace(own, answer=replace(own.answer, may_repair=False))
    for other in [*in_own_form, unlent]:
        share = evidence.explanation.share if evidence.explanation else PROPOSED_SHARE
        if share >= SLIP or evidence.calls_library:
            break
        found = _evidence_from(other)
        if found.explanation and found.explanation.share > share:
            best, evidence = other, found
    return best, evidence


def _evidence_from(attempt: Attempt) -> Evidence:
    answer, test = attempt.answer, attempt.test
    task, model = answer.task, answer.prepared.model
    facts = Evidence(score=test.score, fault=_fault_of(attempt), cpu_seconds=test.cpu_seconds)
    if facts.calls_library or test.score is not None:
        return facts
    if facts.fault and facts.fault.kind in ("undefined", "not-code"):
        return _with_right_name(attempt, facts)
    if task.name in model.catalogues:
        evidence = look_into_function(attempt, facts)
    elif task.name in model.ways:
        evidence = look_into_value(attempt, facts)
    else:
        is_public = test.failed_at in task.visible_test and not facts.fault
        evidence = replace(facts, example=Example(test.failed_at) if is_public else None)
    if evidence.can_be_kept:
        kept = (mark for mark in answer.prepared.kept_marks if mark.task == task.name)
        evidence = replace(evidence, kept=next((m for m in kept if m.signature == evidence.signature), None))
    return evidence


def _fault_of(attempt: Attempt) -> Fault | None:
    """Return what kept the answer from giving a result, if anything did."""
    task, notebook, test = attempt.answer.task, attempt.answer.notebook, attempt.test
    statement, loading = next(iter(attempt.loading_faults.items()), (None, None))
    if test.library:
        return library_fault(test.library, test.fault)
    if statement and loading and loading.kind == "library":
        if statement.binds & task.own_names and statement.is_assignment:
            return library_fault(loading.message, loading)
        return replace(loading, kind="exception")  # it may only have been a check
    if unset := min(test.unset & task.own_names, default=""):
        if notebook.is_in_prose(task) and not notebook.versions(task):
            return Fault("not-code")
        if not (loading or notebook.versions(task)) and (misspelt := notebook.misspelling(task)):
            return Fault("undefined", unset, misspelt)
    if loading and (loading.kind == "syntax" or not test.fault or test.fault.detail == "NameError"):
        return loading
    return test.fault and replace(test.fault, message="")  # its text could quote a hidden input


def _with_right_name(attempt: Attempt, facts: Evidence) -> Evidence:
    """Ask about an answer under another name. If it passes under the right one, propose a slip."""
    answer, fault = attempt.answer, facts.fault
    assert fault
    if fault.kind != "undefined":
        return facts
    wanted, written = fault.detail, fault.message
    facts = replace(facts, doubts=(doubt("misspelt", wanted, written),))
    renamed = replace(answer, statements=[*answer.notebook.statements, *split_cell(f"{wanted} = {written}")])
    if not renamed.attempt().passed:
        return facts
    return replace(facts, repaired=replace(explained_by(answer.task.answers, ["small-slip"]), mistakes=()))
