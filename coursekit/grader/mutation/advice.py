"""Mutates each answer of a sheet, and words what gets through."""

from collections.abc import Iterator
from functools import partial

from coursekit.grader.judge.grader import Grader
from coursekit.grader.judge.pool import Crash
from coursekit.grader.mutation.survivors import Mutation, Survivor
from coursekit.grader.mutation.walk import mutations
from coursekit.grader.sandbox.host.sandbox import Sandbox

SHOWN = 3  # per answer


def advice_on(grader: Grader, confined: bool) -> list[str]:
    sheet = grader.prepared.sheet

    def job(notebook: str, _: Sandbox) -> list[Mutation]:
        return list(mutations(grader.prepared, notebook, grader.folder, confined))

    outcomes = dict(grader.run((notebook, partial(job, notebook)) for notebook in sheet.notebooks))
    found = [Mutation(name, obstacle="it is no answer cell") for name in sheet.side_files.edited]
    for notebook in sheet.notebooks:
        outcome = outcomes[notebook]
        found += (
            [Mutation(notebook or sheet.name, obstacle=outcome.cause)]
            if isinstance(outcome, Crash)
            else outcome
        )
    lines = [line for mutation in found for line in _worded(mutation)]
    return [*lines, _summary(found)] if any(mutation.tried for mutation in found) else lines


def _worded(mutation: Mutation) -> Iterator[str]:
    if mutation.obstacle:
        yield f"{mutation.task} was not mutated: {mutation.obstacle}"
    wrong = [survivor for survivor in mutation.survivors if survivor.evidence]
    if survivors := wrong or mutation.survivors:
        what = "wrong answers" if wrong else "changes that could not be shown to be wrong"
        more = f" ({SHOWN} of {len(survivors)})" if len(survivors) > SHOWN else ""
        lines = [f"advice: {mutation.task} gives full marks to {what}{more}:"]
        for survivor in _varied(survivors):
            lines.append(f"  line {survivor.line}: {survivor.change}")
            lines += [f"    {survivor.evidence}"] if survivor.evidence else []
        yield "\n".join(lines)


def _varied(survivors: list[Survivor]) -> list[Survivor]:
    """One per line first."""
    firsts = list({each.line: each for each in reversed(survivors)}.values())
    ranked = sorted(survivors, key=lambda each: each not in firsts)
    return sorted(ranked[:SHOWN], key=lambda each: each.line)


def _summary(found: list[Mutation]) -> str:
    tried, total = sum(each.tried for each in found), sum(each.total for each in found)
    wrong = sum(bool(survivor.evidence) for each in found for survivor in each.survivors)
    untried = f"; there was no time for {total - tried} more" if tried < total else ""
    return f"{tried} mutations of the model solution: {wrong or 'none'} proved wrong and passed{untried}"
