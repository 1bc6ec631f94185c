"""A student's notebook as nbgrader runs it: in her order, with the sheet's own tests and locked cells."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from coursekit.grader.notebook.cells import Cell
from coursekit.sheets.cells import SheetCell


@dataclass(frozen=True, eq=False)
class Placed:
    source: str
    original: SheetCell | None = None  # None for a cell that she has added
    handed_in: str = ""  # her text in that place
    is_marked: bool = False  # by its grade_id, which is all that nbgrader goes by
    ran_clean: bool = False  # by her stored outputs

    @property
    def is_test(self) -> bool:
        return bool(self.original and self.original.role == "test")

    @property
    def is_hers(self) -> bool:
        return not (self.original and self.original.is_locked)

    @property
    def is_given(self) -> bool:
        return bool(self.original and self.original.role == "given" and self.original.source == self.source)

    @property
    def is_secret(self) -> bool:
        """Whether it holds anything that her copy lacks, such as a hidden test."""
        return self.source.strip() != self.handed_in.strip()


def arranged(originals: Sequence[SheetCell], cells: Sequence[Cell]) -> list[Placed]:
    """The code cells. A test that she has deleted stands before the sheet's next cell that she still has."""
    positions = _positions(originals, cells)
    at: dict[int, SheetCell] = {}
    deleted: dict[int, list[SheetCell]] = {}
    for number, original in enumerate(originals):
        if number in positions:
            at[positions[number]] = original
        elif original.role == "test":
            later = (positions[other] for other in range(number, len(originals)) if other in positions)
            deleted.setdefault(next(later, len(cells)), []).append(original)
    placed = []
    for position, cell in enumerate([*cells, Cell("raw", "")]):
        placed += [Placed(test.source, test) for test in deleted.get(position, ())]
        own = at.get(position)
        # nbgrader would give a skipped test its points.
        is_skipped = (own and own.is_skipped) or (cell.is_skipped and not (own and own.role == "test"))
        if (own.kind if own and own.grade_id else cell.kind) == "code" and not is_skipped:
            source = own.source if own and own.is_locked else cell.source
            placed.append(Placed(source, own, cell.source, bool(cell.grade_id), cell.ran_clean))
    return [each for each in placed if each.source.strip() or each.is_test]


def as_file(originals: Sequence[SheetCell], cells: Sequence[Cell]) -> bytes:
    """The notebook that nbgrader leaves in the folder, where a cell may read or `%run` it."""
    at = {position: originals[number] for number, position in _positions(originals, cells).items()}
    stored: list[object] = []
    for position, cell in enumerate(cells):
        own = at.get(position)
        stored.append(
            {
                "cell_type": cell.kind,
                "metadata": {"nbgrader": own.metadata} if own and own.grade_id else {},
                "source": (own.source if own and own.is_locked else cell.source).splitlines(keepends=True),
            }
            | ({"outputs": [], "execution_count": None} if cell.kind == "code" else {})
        )
    return json.dumps(
        {"cells": stored, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}, indent=1
    ).encode()


def _positions(originals: Sequence[SheetCell], cells: Sequence[Cell]) -> dict[int, int]:
    """Where each of the sheet's cells stands. Of copies, the last keeps its grade_id, as in nbgrader."""
    by_grade_id = {cell.grade_id: position for position, cell in enumerate(cells) if cell.grade_id}
    found = {
        n: by_grade_id[cell.grade_id] for n, cell in enumerate(originals) if cell.grade_id in by_grade_id
    }
    signs: list[Callable[[SheetCell, Cell], bool]] = [
        lambda original, cell: original.id == cell.id != "",
        lambda original, cell: original.public.strip() == cell.source.strip() != "",
    ]
    for is_copy in signs:  # for cells that never had metadata, or have lost it
        free = sorted({at for at, cell in enumerate(cells) if not cell.grade_id} - {*found.values()})
        for number, original in enumerate(originals):
            copies = (at for at in free if cells[at].kind == original.kind and is_copy(original, cells[at]))
            if number not in found and (position := next(copies, None)) is not None:
                found[number] = position
                free.remove(position)
    return found
