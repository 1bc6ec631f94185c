"""Finds the variants of one answer cell that earn full marks."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from types import CodeType

from coursekit.grader.judge.catalogue import Catalogue
from coursekit.grader.judge.examination import PreparedSheet
from coursekit.grader.mutation.evidence import Evidence
from coursekit.grader.mutation.replay import Replay, timed, within
from coursekit.grader.mutation.variants import variants

SECONDS_PER_ANSWER = 2.0


@dataclass(frozen=True)
class Survivor:
    line: int
    change: str
    evidence: str  # empty if no input was found on which it differs


@dataclass
class Mutation:
    task: str
    total: int = 0
    tried: int = 0
    survivors: list[Survivor] = field(default_factory=list)
    obstacle: str = ""


def mutate(prepared: PreparedSheet, replay: Replay, confine: Callable[[], None]) -> Mutation:
    found, tested = Mutation(replay.tests[0].name), replay.tested_calls()
    confine()  # only now, when all that the model and the tests need is loaded
    testing, passes = timed(replay.passes)
    if not passes or testing > SECONDS_PER_ANSWER:
        cause = "it takes too long" if passes else "its tests need a real kernel, or cannot run twice"
        return Mutation(found.task, obstacle=cause)
    catalogues = {each.name: each for each in prepared.catalogues.values() if isinstance(each, Catalogue)}
    evidence = Evidence(replay, catalogues, tested)

    def against(code: CodeType | None) -> str:
        replay.load(code)
        return evidence.against_loaded()

    calling, _ = timed(partial(against, None))
    waiting, end = list(variants(replay.answer)), time.process_time() + SECONDS_PER_ANSWER
    found.total = len(waiting)
    for variant in waiting:
        if time.process_time() > end:
            break
        found.tried += 1
        # The evidence comes first: it is cheaper than the tests, which a harmless variant runs to their end.
        if not (code := variant.compiled()) or (shown := within(calling, partial(against, code))) is None:
            continue
        if (shown or not evidence.clears(variant)) and within(testing, partial(replay.passes, code)):
            found.survivors.append(Survivor(variant.line, variant.text, shown))
    if not within(testing, replay.passes) or within(calling, partial(against, None)) != "":
        return Mutation(found.task, obstacle="a mutation changes the given data for all others")
    return found
