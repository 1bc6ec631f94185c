"""The signs of copying among the files that count in a results folder."""

from dataclasses import replace

from coursekit.records.copying.pairs import Pair, signs_of_copying
from coursekit.records.copying.traits import Work
from coursekit.records.copying.usual import usual_code
from coursekit.records.folder import Results


def pairs_in(results: Results) -> list[Pair]:
    """By the people's keys."""
    works = {
        key: Work(
            # A large course's pictures would fill the memory.
            [replace(cell, pictures=()) if cell.pictures else cell for cell in results.cells(s.version)],
            s.result,
            frozenset(s.team),
        )
        for key, s in results.standings().items()
        if s.version and not s.removed
    }
    return signs_of_copying(results.sheet, works, usual_code(results.course, results.sheet))
