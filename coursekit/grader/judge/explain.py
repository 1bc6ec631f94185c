"""Turns evidence and its verdict into what student and lecturer are told. It never changes the points."""

from dataclasses import replace

from coursekit.grader.judge.decide import Verdict
from coursekit.grader.judge.evidence import Evidence
from coursekit.grader.judge.results import TaskResult
from coursekit.sheets.sheet import Task


def explain(task: Task, evidence: Evidence, verdict: Verdict) -> TaskResult:
    doubts = tuple(dict.fromkeys([*evidence.doubts, *filter(None, [verdict.question])]))
    has_all_points = evidence.passed or 0 < task.points == verdict.points
    result = TaskResult(
        task.name,
        "right" if has_all_points else "wrong",
        verdict.points,
        doubts=doubts,
        cpu_seconds=evidence.cpu_seconds,
    )
    if evidence.passed:
        return result
    if evidence.is_untouched:
        return replace(result, state="blank")
    result = replace(result, follows_from=evidence.follows_from)
    if evidence.only_follows:
        return replace(result, only_follows=True)
    result = replace(result, fault=evidence.fault, example=evidence.example, mistakes=evidence.remarks)
    if verdict.question:
        return replace(result, signature=evidence.signature, can_be_kept=evidence.can_be_kept)
    if explanation := evidence.explanation:
        has_own_examples = explanation.mistakes and all(mistake.example for mistake in explanation.mistakes)
        return replace(
            result,
            share=explanation.share if verdict.points else 0.0,
            mistakes=explanation.mistakes,
            example=None if has_own_examples else evidence.example,
        )
    return replace(result, kept_comment=evidence.kept.comment if evidence.kept else "")
