"""Follow-on errors: which functions of the model solution stand in for a student's failed earlier ones."""

from collections.abc import Mapping
from dataclasses import replace

from coursekit.grader.doubts import doubt
from coursekit.grader.judge.attempt import Answer
from coursekit.grader.judge.evidence import Evidence
from coursekit.grader.judge.orders import tidied
from coursekit.grader.sandbox.faults import HANGS
from coursekit.sheets.code.statements import needed_for
from coursekit.sheets.sheet import Task

Judged = Mapping[Task, Evidence]  # the tasks above


def with_loans(own: Answer, judged: Judged) -> list[Answer]:
    """Return the answer with all failed functions lent that it uses, and then with each of them alone.

    It may rely on a quirk of one of them, or on the containers that they return.
    """
    functions = own.prepared.sheet.functions
    needed = needed_for(own.task.names, own.behind)
    used = [task for task in judged if task.own_names <= functions & needed and not task.reuses_name]
    failed = [task for task in used if not judged[task].passed]
    choices = [failed, *([task] for task in failed if len(failed) > 1)] if failed else []
    loans: dict[frozenset[str], None] = {}
    for chosen in choices:
        names = frozenset().union(*(task.own_names for task in chosen))
        # A function that passes may do so by making up for a failed one.
        callers = [task.own_names for task in used if needed_for(task.own_names, own.behind) & names]
        loans[names.union(*callers)] = None
    answers = []
    for names in loans:
        statements = tidied(own.notebook, own.task, without=names)
        answers.append(replace(own, statements=statements, loan=own.prepared.loan(names)))
    if failed and all(_gives_results(judged[task]) for task in failed):
        answers.insert(1, replace(own, loan=replace(answers[0].loan, in_students_form=True)))
    return answers


def blamed(answer: Answer, judged: Judged) -> tuple[str, ...]:
    """Return the lent tasks that have a mistake of their own."""
    failed = [task for task in judged if task.own_names & answer.loan.functions and not judged[task].passed]
    roots = [task for task in failed if not judged[task].only_follows]
    return tuple(task.name for task in roots or failed)


def charged_once(evidence: Evidence, answer: Answer, judged: Judged) -> Evidence:
    """Return the evidence so that a mistake in a helper that two tasks share does not cost twice.

    It is a follow-on error if the same corrections of the helper mend both tasks. If the two only have
    a mistake in common, the lecturer is asked.
    """
    if not evidence.explanation or evidence.worthless:
        return evidence
    ours = evidence.explanation.mistakes
    for task, earlier in judged.items():
        if not (earlier.explanation and (helpers := _shared_helpers(answer, task))):
            continue
        theirs = earlier.explanation.mistakes
        mended = {(each.line, each.corrected) for each in theirs if each.line and each.line in helpers}
        in_helpers = [(each.line, each.corrected) in mended for each in ours]
        if ours and all(in_helpers):
            return Evidence(only_follows=True, follows_from=(task.name,))
        unplaced = {each.name for each in ours if not each.line or each.line in helpers}
        if any(in_helpers) or unplaced & {each.name for each in theirs}:
            return replace(evidence, doubts=(*evidence.doubts, doubt("shared-helper", task.name)))
    return evidence


def _shared_helpers(answer: Answer, earlier: Task) -> str:
    """Return the text of the student's own helpers that both the answer and the earlier task call."""
    used_there = needed_for(earlier.own_names, answer.notebook.statements) - answer.prepared.sheet.functions
    return "\n".join(s.text for s in answer.behind if s.kind == "definition" and s.binds & used_there)


def _gives_results(evidence: Evidence) -> bool:
    faults = [evidence.fault, evidence.example and evidence.example.fault]
    hangs = any(fault and fault.kind in HANGS for fault in faults)
    return not (evidence.is_untouched or evidence.calls_library or hangs)
