"""Mutates each answer of a sheet, and words what gets through."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from coursekit.judge.grader import Grader
from coursekit.judge.pool import Crash
from coursekit.mutation.replay import tests_of
from coursekit.mutation.survivors import Mutation, Survivor, mutate
from coursekit.sandbox.host.sandbox import Sandbox
from coursekit.sheets.cells import SheetCell

SHOWN = 3  # per answer


def advice_on(grader: Grader, confined: bool) -> list[str]:
    sheet = grader.prepared.sheet
    answers = [cell for cell in sheet.cells if cell.role == "answer" and tests_of(sheet, cell)]
    with tempfile.TemporaryDirectory(prefix="course-") as folder:

        def job(answer: SheetCell, _: Sandbox) -> Mutation:
            return mutate(
                grader.prepared, answer, grader.folder, Path(tempfile.mkdtemp(dir=folder)), confined
            )

        outcomes = dict(grader.run((at, partial(job, answer)) for at, answer in enumerate(answers)))
    found = [
        Mutation(answers[at].grade_id, obstacle=outcome.cause) if isinstance(outcome, Crash) else outcome
        for at, outcome in sorted(outcomes.items())
    ]
    return [*(line for mutation in found for line in _worded(mutation)), _summary(found)] if found else []


def _worded(mutation: Mutation) -> Iterator[str]:
    if mutation.obstacle:
        yield f"advice: {mutation.task}: cannot be mutated, as {mutation.obstacle}"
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
