"""What nbgrader's formgrader needs beside the gradebook: a config, and each submission as a tidy notebook."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from coursekit.files import safe_name, write_atomically
from coursekit.grader.judge.results import TaskResult
from coursekit.grader.notebook.cells import Cell
from coursekit.records.standing import Standing
from coursekit.sheets.cells import SheetCell
from coursekit.sheets.sheet import Sheet

CONFIG = '''"""Start `jupyter lab` in this folder, and choose Nbgrader > Formgrader > Manual Grading."""

from pathlib import Path

c = get_config()  # noqa: F821
c.CourseDirectory.root = str(Path(__file__).resolve().parent)
c.CourseDirectory.course_id = "default_course"
c.CourseDirectory.submitted_directory = "autograded"
'''
# The browser drops the comma of "2,5" in a number field, and the formgrader cuts 25 down to full marks.
DECIMAL_COMMA = """<script>
const isScore = (field) => field.matches("input.score, input.extra-credit");
document.addEventListener("focusin", ({ target }) => isScore(target) && (target.type = "text"));
document.addEventListener("change", (event) => {
  const field = event.target;
  if (!isScore(field)) return;
  field.value = field.value.trim().replace(",", ".");
  field.setCustomValidity(Number.isFinite(Number(field.value)) ? "" : "Not a number, so it is not saved.");
  if (!field.reportValidity()) event.stopPropagation();
}, true);
</script>"""
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def prepare_folder(out: Path, sheet: Sheet) -> None:
    if not (config := out / "nbgrader_config.py").exists():
        write_atomically(config, CONFIG.encode())
    (out / "source" / sheet.name).mkdir(parents=True, exist_ok=True)  # the formgrader lists sheets by this


def notebook_path(out: Path, sheet: Sheet, student: str) -> Path:
    return out / "autograded" / safe_name(student) / sheet.name / f"{sheet.name}.ipynb"


def tidy_notebook(sheet: Sheet, cells: Sequence[Cell], standing: Standing) -> bytes:
    """The student's cells, with each of the sheet's answer and test cells exactly once."""
    expected = {cell.grade_id: cell for cell in sheet.cells if cell.is_solution or cell.has_points}
    by_id = {cell.id: cell for cell in expected.values() if cell.id}
    originals = [expected.get(cell.grade_id) or by_id.get(cell.id) for cell in cells]
    last = {original.grade_id: index for index, original in enumerate(originals) if original}
    prose = {cell.public for cell in sheet.cells if cell.kind == "markdown"}
    verdicts = {grade.task.name: _verdict(grade.result) for grade in standing.tasks}
    shown = [_cell("markdown", f"{_as_text(heading(standing))}\n\n{DECIMAL_COMMA}", None, [])]
    for index, (cell, original) in enumerate(zip(cells, originals, strict=True)):
        counts = original and last[original.grade_id] == index
        if not (original and counts and not original.is_solution and cell.source == original.public):
            role = original.metadata if original and counts and original.is_solution else None
            text = cell.source if cell.kind == "code" or cell.source in prose else _as_text(cell.source)
            outputs = [_printed(cell.printed)] * bool(cell.printed) + [*map(_picture, cell.pictures)]
            shown.append(_cell(cell.kind, text, role, outputs))
        if original and counts and not original.is_solution:
            shown.append(_sheets_cell(original, verdicts))
    shown += [_sheets_cell(cell, verdicts) for name, cell in expected.items() if name not in last]
    numbered = [cell | {"id": f"cell-{number}"} for number, cell in enumerate(shown)]
    notebook = {"cells": numbered, "metadata": {"kernelspec": KERNEL}, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook).encode()


def heading(standing: Standing) -> str:
    who = " with ".join(filter(None, (standing.person.name, ", ".join(standing.partners))))
    return "\n".join([who, *(f"Please look: {question.text}" for question in standing.questions)])


def _sheets_cell(cell: SheetCell, verdicts: dict[str, str]) -> dict[str, Any]:
    if cell.is_solution:
        return _cell("markdown", "*This cell is missing; the answer may stand above.*", cell.metadata, [])
    return _cell(cell.kind, cell.public, cell.metadata, [_printed(verdicts.get(cell.grade_id, ""))])


def _cell(
    kind: str, source: str, role: dict[str, Any] | None, outputs: list[dict[str, Any]]
) -> dict[str, Any]:
    cell: dict[str, Any] = {"source": source, "metadata": {"nbgrader": role} if role else {}}
    if kind == "code":
        return cell | {"cell_type": "code", "execution_count": None, "outputs": outputs}
    pictures = (picture for output in outputs for picture in output.get("data", {}).items())
    images = "".join(f"\n\n![picture](data:{kind};base64,{data})" for kind, data in pictures)
    return cell | {"cell_type": "markdown", "source": source + images}


def _picture(data: str) -> dict[str, Any]:
    kind = "image/jpeg" if data.startswith("/9j/") else "image/png"
    return {"output_type": "display_data", "data": {kind: data}, "metadata": {}}


def _printed(text: str) -> dict[str, Any]:
    return {"output_type": "stream", "name": "stdout", "text": text}


def _as_text(markdown: str) -> str:
    """The formgrader would run the HTML in a student's Markdown, with access to all grades."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", markdown))])
    wrapped = re.sub(r"(.{60,100}) (?=.{10})", "\\1\n", markdown)
    return f"{fence}text\n{wrapped}\n{fence}"


def _verdict(result: TaskResult) -> str:
    examples = result.examples
    faults = filter(None, (result.fault, *(example.fault for example in examples)))
    lines = [
        f"{result.state}: {result.points:g} points",
        *(f"Please look: {doubt}" for doubt in result.doubts),
        *(f"Follows from {task}" for task in result.follows_from),
        *(mistake.says for mistake in result.mistakes),
        *(f"{m.line}\nis right as\n{m.corrected}" for m in result.mistakes if m.corrected),
        *(f"{f.kind} {f.detail}" + (f" in line {f.line}: {f.code}" if f.line else "") for f in faults),
        *(f"{e.call} gives {e.got or 'no result'}\n{e.broken or f'right is {e.expected}'}" for e in examples),
    ]
    return "\n".join(lines)
