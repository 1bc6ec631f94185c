"""Turns a verdict into what the student is told. It never changes the points."""

from dataclasses import replace

from coursekit.grader.judge.decide import Verdict
from coursekit.grader.judge.evidence import Evidence
from coursekit.grader.judge.results import TaskResult


def explain(task: str, verdict: Verdict) -> TaskResult:
    own, best = verdict.case.own, verdict.case.best
    seconds = max(attempt.cpu_seconds for attempt in verdict.case.attempts)
    result = TaskResult(task, verdict.state, verdict.points, doubts=verdict.doubts, cpu_seconds=seconds)
    if own.passed or verdict.state == "blank":
        return result
    if best.share == 1:
        return replace(result, follows_from=best.lent, only_follows=True)
    # Where an earlier mistake makes no difference, the student is not sent there.
    shown = own if _shows(own) == _shows(best) else best
    example, fault = shown.assessment.example, shown.fault
    has_example = example or any(mistake.example for mistake in shown.assessment.mistakes)
    return replace(
        result,
        share=best.share if verdict.points and verdict.case.credit == "tutor" else 0.0,
        follows_from=shown.lent,
        mistakes=shown.assessment.mistakes,
        example=example,
        # A fault on a public input can be shown in full, and tried out.
        fault=None if has_example and shown.fault_was_in_test else fault,
    )


def _shows(attempt: Evidence) -> object:
    return attempt.assessment, attempt.fault
