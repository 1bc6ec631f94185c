"""Merges a notebook cell by cell. What opening, running and saving it leaves behind is no edit."""

import json
from collections.abc import Callable, Mapping
from difflib import SequenceMatcher
from functools import partial
from typing import Any

from coursekit.course.update.merge import Merge
from coursekit.validation.documents import parse_json

LEFT_BY_EDITORS = {
    *("collapsed", "scrolled", "trusted", "execution", "ExecuteTime", "vscode", "pycharm", "metadata"),
    *("id", "colab", "outputId", "executionInfo"),
}
DEFAULTS = {
    "tags": [],
    "editable": True,
    "deletable": True,
    "slideshow": {"slide_type": ""},
    "jupyter": {"outputs_hidden": False},
}
ALIKE = 0.6  # a cell that has lost its id is the same cell if this share of its words is

Cell = dict[str, Any]


def merge_notebook(merge: Merge, before: str, yours: str, ours: str) -> str:
    notebooks = [parse_json(text) for text in (before, yours, ours)]
    old, new = ({cell["id"]: cell for cell in notebooks[at]["cells"]} for at in (0, 2))
    own = _by_our_ids(notebooks[1]["cells"], old | new, old)
    versions = [{key: _written(cell) for key, cell in cells.items()} for cells in (old, own, new)]
    cells = merge.blocks(versions, partial(_place, own, new), partial(_merge_cell, merge))
    sides = [side for conflict in merge.conflicts for side in (conflict.yours, conflict.ours)]
    has_code = any(isinstance(side, dict) and side.get("cell_type") == "code" for side in sides)
    merge.must_wait |= has_code or ("{glue" in str(sides) and _code(versions[0]) != _code(versions[2]))
    # Outputs, and the metadata that vouches for them, come from one side: ours, if the code is ours.
    is_our_code = _code(cells) == _code(versions[2])
    first, second = (notebook["metadata"] for notebook in notebooks[1:][:: -1 if is_our_code else 1])
    ran = own | new if is_our_code else new | own
    merged = notebooks[2] | {
        "metadata": second | first,
        "cells": [_stored(key, cell, ran[key]) for key, cell in cells.items()],
    }
    return json.dumps(merged, indent=1, sort_keys=True, ensure_ascii=False) + "\n"


def same_cells(first: str, second: str) -> bool:
    cells = [[_written(cell) for cell in parse_json(text)["cells"]] for text in (first, second)]
    return [cell for cell in cells[0] if cell["source"]] == [cell for cell in cells[1] if cell["source"]]


def _merge_cell(merge: Merge, place: str, before: Cell, yours: Cell, ours: Cell) -> Cell:
    known = len(merge.conflicts)
    source = merge.passage(place, before["source"], yours["source"], ours["source"])
    rest = merge.nested(f"{place},", *(cell | {"source": ""} for cell in (before, yours, ours)))
    merge.must_wait |= len(merge.conflicts) > known and "code" in (yours["cell_type"], ours["cell_type"])
    return dict(rest, source=source)


def _written(cell: Cell) -> Cell:
    metadata = {
        key: value
        for key, value in cell.get("metadata", {}).items()
        if key not in LEFT_BY_EDITORS and (key not in DEFAULTS or value != DEFAULTS[key])
    }
    attached = {"attachments": cell["attachments"]} if cell.get("attachments") else {}
    return {"cell_type": cell["cell_type"], "source": _source(cell), "metadata": metadata, **attached}


def _stored(key: str, cell: Cell, ran: Cell) -> Cell:
    stored = cell | {"id": key, "source": cell["source"].splitlines(keepends=True)}
    if cell["cell_type"] == "code":
        stored |= {"outputs": ran.get("outputs", []), "execution_count": ran.get("execution_count")}
    return stored


def _source(cell: Cell) -> str:
    return "".join(cell["source"]).replace("\r\n", "\n")


def _code(cells: Mapping[str, Cell]) -> list[str]:
    return [cell["source"] for cell in cells.values() if cell["cell_type"] == "code"]


def _grade_id(cell: Cell) -> str:
    return str(cell.get("metadata", {}).get("nbgrader", {}).get("grade_id", ""))


def _place(own: Mapping[str, Cell], new: Mapping[str, Cell], key: str) -> str:
    number = f"cell {list(own).index(key) + 1}" if key in own else "a new cell"
    return f"{number} ({_grade_id(new.get(key) or own[key]) or key})"


def _by_our_ids(cells: list[Cell], shipped: Mapping[str, Cell], old: Mapping[str, Cell]) -> dict[str, Cell]:
    """The lecturer's cells, by our ids. Cutting and pasting, Colab and old Jupyters change or drop ids."""
    cells = [cell for cell in cells if _source(cell).strip() or cell.get("id") in shipped]
    keys: dict[int, str] = {}
    signs: list[Callable[[Cell, Cell], float]] = [
        lambda cell, ours: cell.get("id") == ours["id"],
        lambda cell, ours: _grade_id(cell) == _grade_id(ours) != "",
        lambda cell, ours: _source(cell) == _source(ours),
        lambda cell, ours: SequenceMatcher(None, _source(cell).split(), _source(ours).split()).ratio(),
    ]
    for sign in signs:
        free = [ours for key, ours in {**shipped, **old}.items() if key not in keys.values()]
        pairs = [
            (sign(c, ours), at, ours["id"]) for at, c in enumerate(cells) if at not in keys for ours in free
        ]
        for likeness, at, key in sorted(pairs, key=lambda pair: -pair[0]):
            if likeness >= ALIKE and at not in keys and key not in keys.values():
                keys[at] = key
    found: dict[str, Cell] = {}
    for at, cell in enumerate(cells):
        key = keys.get(at) or cell.get("id") or "own"
        while at not in keys and (key in found or key in shipped or key == "own"):
            key = f"{key[:50]}-{at}"
        found[key] = cell
    return found
