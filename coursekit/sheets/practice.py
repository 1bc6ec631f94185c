"""How a practice sheet's release differs: its test cells give the whole verdict, and its text says so."""

import json
from pathlib import Path

from coursekit.sheets.cells import SheetCell, read_cells
from coursekit.sheets.credit import SENTENCES
from coursekit.sheets.notebooks import qualified
from coursekit.sheets.sheet import Sheet

VERDICT = "selfcheck.verdict("
REWORDED = {
    "Nach der Abgabe kommen weitere Tests mit anderen Eingaben dazu. Sie verlangen nur,": (
        "Sie sagt Ihnen gleich, ob Ihre Lösung richtig ist, und verlangt nur,"
    ),
    " Ob die Antwort richtig ist, erfahren Sie nach der Abgabe.": "",
    **{f" {sentence}": "" for sentence in SENTENCES.values()},
}


def for_practice(source: str, cell: SheetCell, notebook: str, sheet: Sheet) -> str:
    for old, new in REWORDED.items():
        source = source.replace(old, new)
    if cell.role != "test":
        return source
    is_imported = any("selfcheck" in statement.binds for statement in sheet.setup)
    lines = [source.rstrip(), *([] if is_imported else ["from evalkit import selfcheck"])]
    names = qualified(notebook, cell.grade_id), qualified("", cell.grade_id), cell.grade_id
    task = next(name for name in names if any(task.name == name for task in sheet.tasks))
    return "\n".join([*lines, f"{VERDICT}{json.dumps(sheet.name)}, {json.dumps(task)})"])


def gives_verdict(released: Path) -> bool:
    return any(VERDICT in cell.source for cell in read_cells(released))
