"""Tells which of a student's cells stands for which of the sheet's."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from coursekit.grader.notebook.cells import Cell
from coursekit.sheets.cells import SheetCell

DEFINITION = re.compile(r"^def (\w+)", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class Placed:
    """A cell of the student's, one of the sheet's that the student has deleted, or both together."""

    cell: Cell | None
    original: SheetCell | None
    is_copy: bool = False  # another cell counts for its original

    @property
    def stands_for(self) -> SheetCell | None:
        return None if self.is_copy else self.original

    @property
    def text(self) -> str:
        """What the student handed in at this place."""
        return self.cell.source if self.cell else ""

    @property
    def is_code(self) -> bool:
        """As nbgrader sees it, which restores the type of a cell that it knows."""
        if self.stands_for and (self.stands_for.grade_id or not self.cell):
            return self.stands_for.kind == "code"
        return bool(self.cell and self.cell.kind == "code")

    @property
    def is_test(self) -> bool:
        return bool(self.stands_for and self.stands_for.role == "test")

    @property
    def is_skipped(self) -> bool:
        """Whether it has the tag with which nbgrader does not run a cell."""
        return bool((self.stands_for and self.stands_for.is_skipped) or (self.cell and self.cell.is_skipped))

    @property
    def is_given(self) -> bool:
        return bool(
            self.original and self.original.role == "given" and restored(self) == self.original.source
        )

    @property
    def is_unchanged(self) -> bool:
        return bool(self.original and self.text.strip() == self.original.public.strip())


def align(originals: Sequence[SheetCell], cells: Sequence[Cell]) -> list[Placed]:
    """Return the student's cells in their order. A deleted cell stands before the next one left."""
    positions = _positions(originals, cells)
    counted = {position: originals[number] for number, position in positions.items()}
    deleted: dict[int, list[Placed]] = {}
    following = len(cells)
    for number in reversed(range(len(originals))):
        if number in positions:
            following = positions[number]
        else:
            deleted.setdefault(following, []).insert(0, Placed(None, originals[number]))
    by_id = {key: original for original in originals for key in (original.id, original.grade_id) if key}
    placed: list[Placed] = []
    for position, cell in enumerate(cells):
        placed += deleted.get(position, ())
        original = counted.get(position) or by_id.get(cell.grade_id) or by_id.get(cell.id)
        placed.append(Placed(cell, original, is_copy=bool(original) and position not in counted))
    return [*placed, *deleted.get(len(cells), ())]


def _positions(originals: Sequence[SheetCell], cells: Sequence[Cell]) -> dict[int, int]:
    """Return where each of the sheet's cells stands. Of copies, the last counts, as in nbgrader."""
    by_grade_id = {cell.grade_id: position for position, cell in enumerate(cells) if cell.grade_id}
    found = {
        n: by_grade_id[cell.grade_id] for n, cell in enumerate(originals) if cell.grade_id in by_grade_id
    }
    free = [position for position, cell in enumerate(cells) if not cell.grade_id]
    signs: list[Callable[[SheetCell, Cell], bool]] = [_has_its_id, _has_its_text, _defines_its_function]
    for sign in signs:  # for cells that never had metadata, or have lost it
        for number, original in enumerate(originals):
            if number in found:
                continue
            fitting = (at for at in free if cells[at].kind == original.kind and sign(original, cells[at]))
            if (position := next(fitting, None)) is not None:
                found[number] = position
                free.remove(position)
    return found


def _has_its_id(original: SheetCell, cell: Cell) -> bool:
    return original.id == cell.id != ""


def _has_its_text(original: SheetCell, cell: Cell) -> bool:
    return original.public.strip() == cell.source.strip() != ""


def _defines_its_function(original: SheetCell, cell: Cell) -> bool:
    functions = set(DEFINITION.findall(original.source)) if original.role == "answer" else set()
    return not functions.isdisjoint(DEFINITION.findall(cell.source))


def restored(placed: Placed) -> str:
    """Return the text that nbgrader runs at this place: the sheet's own, if the cell is locked."""
    original = placed.stands_for
    return original.source if original and original.is_locked else placed.text


def as_file(notebook: Sequence[Placed], with_hidden_tests: bool) -> bytes:
    """Return the notebook that nbgrader leaves in the folder, where a cell may read or `%run` it."""
    stored: list[object] = []
    for placed in notebook:
        if not placed.cell:
            continue
        original = placed.stands_for if with_hidden_tests else None
        cell = {
            "cell_type": placed.cell.kind,
            "metadata": {"nbgrader": original.metadata} if original and original.grade_id else {},
            "source": (restored(placed) if original else placed.text).splitlines(keepends=True),
        }
        stored.append(cell | ({"outputs": [], "execution_count": None} if placed.cell.kind == "code" else {}))
    return json.dumps(
        {"cells": stored, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}, indent=1
    ).encode()
