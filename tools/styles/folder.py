"""A made-up course folder as stock nbgrader keeps it, and students who treat its notebooks in many ways."""

import json
import shutil
from pathlib import Path
from typing import Any

from tools.styles import cell_of, notebook_of, save

CONFIG = """c = get_config()
c.IncludeHeaderFooter.header = "source/header.ipynb"
c.ClearSolutions.begin_solution_delimeter = "# LOESUNG AB HIER"
c.ClearSolutions.end_solution_delimeter = "# LOESUNG BIS HIER"
c.ClearHiddenTests.begin_test_delimeter = "GEHEIM AB"
c.ClearHiddenTests.end_test_delimeter = "GEHEIM BIS"
c.LateSubmissionPlugin.penalty_method = "zero"
"""
ANSWERS = {
    "area_answer": "def area(r):\n    return math.pi * r**2",
    "ring_answer": "def ring(a, b):\n    return area(b) - area(a)",
}
AREA = """assert area(0) == 0
# GEHEIM AB
assert round(area(17), 1) == float(open(".expected/area.txt").read())
# GEHEIM BIS"""
SCHEME = "Zeichnen Sie.\n=== BEGIN MARK SCHEME ===\nSECRET\n=== END MARK SCHEME ==="


def _test(source: str, grade_id: str, points: float = 1) -> dict[str, Any]:
    return cell_of(source, grade_id, grade=True, locked=True, points=points)


def _text(source: str, grade_id: str = "", **role: Any) -> dict[str, Any]:
    return {"cell_type": "markdown", "source": source, "metadata": cell_of("", grade_id, **role)["metadata"]}


def _answer(grade_id: str) -> dict[str, Any]:
    head, body = ANSWERS[grade_id].split("\n")
    return cell_of(f"{head}\n    # LOESUNG AB HIER\n{body}\n    # LOESUNG BIS HIER", grade_id, solution=True)


def write_folder(root: Path) -> None:
    notebooks = {
        "header": [_text("Tragen Sie Ihren Namen ein."), cell_of('NAME = ""')],
        "ps1/intro": [_text("# Zum Einlesen"), cell_of("print(1)")],
        "ps1/part1": [
            cell_of("import math"),
            cell_of("DIGITS = 2", "digits", locked=True),
            cell_of("DIGITS = 0") | {"metadata": {"tags": ["skip-execution"]}},
            _answer("area_answer"),
            _test(AREA, "area", 2),
            _test("assert round(area(1), DIGITS) == 3.14", "rounded", 0.5),
            _text("SECRET", "why", grade=True, solution=True, points=1),
            cell_of("print('SECRET')", "sketch", grade=True, solution=True, points=1),
            _text(SCHEME, "drawing", task=True, locked=True, points=3),
        ],
        "ps1/part2": [
            cell_of("%run part1.ipynb"),
            _answer("ring_answer"),
            _test("assert round(ring(1, 2), 1) == 9.4", "ring"),
            _test("import os\nassert os.path.getsize('essay.pdf') > 3000", "essay"),
        ],
    }
    for name, cells in notebooks.items():
        save(root / "source" / f"{name}.ipynb", notebook_of(cells))
    (root / "source/ps1/.expected").mkdir()
    (root / "source/ps1/.expected/area.txt").write_text("907.9")
    (root / "nbgrader_config.py").write_text(CONFIG)


def hand_in_all(root: Path, released: Path) -> None:
    """By student, the cells that the student changes: by their grade_id or text, and None to delete one."""
    changes: dict[str, dict[str, str | None]] = {
        "right": {'NAME = ""': 'NAME = "Student A"'},
        "hidden": {"area_answer": "def area(r):\n    return 3.14 * r * r"},
        "unlocks": {"digits": "DIGITS = 9", "ring": "pass", "ring_answer": "ring = max"},
        "unimports": {"import math": None},
        "deletes": {"rounded": None},
        "half": {},
    }
    for student, own in changes.items():
        folder = shutil.copytree(released, root / "submitted" / student / "ps1")
        for path in folder.glob("*.ipynb"):
            save(path, _changed(json.loads(path.read_bytes()), ANSWERS | own))
        (folder / "essay.pdf").write_bytes(b"%PDF" + bytes(10 if student == "hidden" else 9000))
    for name in ("half/ps1/part2.ipynb", "right/ps1/intro.ipynb"):
        (root / "submitted" / name).unlink()


def _changed(notebook: dict[str, Any], sources: dict[str, Any]) -> dict[str, Any]:
    for cell in notebook["cells"]:
        text = "".join(cell["source"])
        cell["source"] = sources.get(cell["metadata"].get("nbgrader", {}).get("grade_id", text), text)
    return notebook | {"cells": [cell for cell in notebook["cells"] if cell["source"] is not None]}
