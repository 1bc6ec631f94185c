"""Made-up sheets in the styles of other nbgrader courses, each with right and wrong answers."""

import json
import shutil
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
STYLES = sorted(path.stem for path in HERE.glob("*.toml"))
STUB = "# YOUR CODE HERE\nraise NotImplementedError()"
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
AUTOTESTS = {
    "setup": "import hashlib",
    "dispatch": "type({{snippet}})",
    "normalize": "str({{snippet}})",
    "hash": "hashlib.sha256(({{snippet}} + '{{salt}}').encode()).hexdigest()",
    "check": 'assert {{snippet}} == """{{value}}""", "{{message}}"',
    "templates": {"default": [{"test": "{{snippet}}", "fail": "{{snippet}} is wrong"}]},
}


def tasks_of(style: str) -> dict[str, dict[str, Any]]:
    return tomllib.loads((HERE / f"{style}.toml").read_text(encoding="utf-8"))


def write_course(root: Path, sheets: dict[str, Sequence[str]]) -> None:
    """Each sheet has a notebook for each of its styles."""
    root.mkdir(parents=True, exist_ok=True)
    shutil.copy(HERE.parents[1] / "nbgrader_config.py", root)
    (root / "_config.yml").write_text("title: Kurs")
    (root / "autotests.yml").write_text(json.dumps({"python3": AUTOTESTS}))
    for sheet, styles in sheets.items():
        for style in styles:
            save(root / "solutions" / sheet / f"{style}.ipynb", _source(style))


def answers_of(style: str) -> dict[str, dict[str, str]]:
    """By student and task. `wrong1` has each task's first wrong answer; `odd` every other one of these."""
    tasks = tasks_of(style)
    found = {"model": {}, "blank": dict.fromkeys(tasks, STUB)}
    for kind in ("right", "wrong", "in_doubt"):
        for name, task in tasks.items():
            for number, code in enumerate(task.get(kind, ()), 1):
                found.setdefault(f"{kind}{number}", {})[name] = code
    found["odd"] = dict(list(found["wrong1"].items())[::2])
    return {who: {name: task["model"] for name, task in tasks.items()} | own for who, own in found.items()}


def hand_in(root: Path, sheet: str, style: str, student: str, answers: dict[str, str]) -> None:
    """The released notebook, filled in, in nbgrader's `submitted` folder."""
    notebook = json.loads((root / "exercises" / sheet / f"{style}.ipynb").read_bytes())
    for cell in notebook["cells"]:
        grade_id = cell["metadata"].get("nbgrader", {}).get("grade_id", "")
        if grade_id.endswith("_answer"):
            cell["source"] = answers[grade_id.removesuffix("_answer")]
    save(root / "submitted" / student / sheet / f"{style}.ipynb", notebook)


def _source(style: str) -> dict[str, Any]:
    cells = []
    for name, task in tasks_of(style).items():
        cells += [cell_of(task["given"], f"{name}_given", locked=True)] if "given" in task else []
        cells.append(cell_of(task["model"], f"{name}_answer", solution=True))
        cells += [cell_of(task["after"])] if "after" in task else []
        cells.append(cell_of(task["test"], name, grade=True, locked=True, points=task.get("points", 1)))
    return notebook_of(cells)


def notebook_of(cells: list[dict[str, Any]]) -> dict[str, Any]:
    return {"cells": cells, "metadata": {"kernelspec": KERNEL}, "nbformat": 4, "nbformat_minor": 4}


def cell_of(source: str, grade_id: str = "", **role: Any) -> dict[str, Any]:
    marks = {"schema_version": 3, "grade_id": grade_id, "grade": False, "solution": False, "locked": False}
    metadata = {"nbgrader": marks | role} if grade_id else {}
    return {
        "cell_type": "code",
        "source": source,
        "metadata": metadata,
        "outputs": [],
        "execution_count": None,
    }


def save(path: Path, notebook: dict[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook), encoding="utf-8")
