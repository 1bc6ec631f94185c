"""Finds the variants of one answer cell that earn full marks."""

import os
import time
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from types import CodeType

from coursekit.judge.catalogue import Catalogue
from coursekit.judge.examination import PreparedSheet
from coursekit.mutation.evidence import Evidence
from coursekit.mutation.replay import Replay, timed, within
from coursekit.mutation.variants import variants
from coursekit.sheets.cells import SheetCell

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


def mutate(
    prepared: PreparedSheet, answer: SheetCell, files: Path, scratch: Path, confined: bool
) -> Mutation:
    """In a process of its own."""
    os.chdir(scratch)
    for path in files.iterdir():
        (scratch / path.name).symlink_to(path)
    replay = Replay(prepared.sheet, answer)
    found, tested = Mutation(replay.tests[0].name), replay.tested_calls()
    if confined:  # a changed line may delete or overwrite other files than she meant
        from coursekit.sandbox.guest.confine import Confinement

        Confinement(scratch, files, (), ()).apply()
    testing, passes = timed(replay.passes)
    if not passes:
        found.obstacle = "its tests need a real kernel, or cannot run twice"
        return found
    catalogues = {each.name: each for each in prepared.catalogues.values() if isinstance(each, Catalogue)}
    evidence = Evidence(replay, catalogues, tested)

    def against(code: CodeType | None) -> str:
        replay.load(code)
        return evidence.against_loaded()

    calling, _ = timed(partial(against, None))
    waiting, end = list(variants(answer)), time.process_time() + SECONDS_PER_ANSWER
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
