"""A made-up cohort, put together from a sheet's known answers: `python -m tools.cohort DIR`."""

import csv
import json
import random
import sys
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from coursekit.course.folder import Course, load_course
from coursekit.sheets.sheet import Sheet, load_sheet

WORKSHEET_HEADER = [
    *("ID", "Vollständiger Name", "Status", "Bewertung", "Bestwertung", "Bewertung kann geändert werden"),
    *("Zuletzt geändert (Abgabe)", "Zuletzt geändert (Bewertung)", "Feedback als Kommentar"),
]


def filled_in(course: Course, sheet: str, answers: Mapping[str, str]) -> dict[str, Any]:
    """The released notebook, with other code in the cells of the given grade_ids."""
    notebook: dict[str, Any] = json.loads(course.exercise(sheet).read_bytes())
    for cell in notebook["cells"]:
        cell["source"] = answers.get(
            cell["metadata"].get("nbgrader", {}).get("grade_id"), "".join(cell["source"])
        )
    return notebook


def has_mistakes(number: int) -> bool:
    return number % 3 == 2


def made_up_cohort(course: Course, sheet: Sheet, size: int) -> Iterator[dict[str, Any]]:
    """Distinct notebooks in mixed styles; every third has one or two mistakes."""
    rng = random.Random(0)
    tasks = [task for task in sheet.tasks if task.answers.right and task.answers.wrong]
    for number in range(size):
        answers = {
            task.answer_cells[-1].grade_id: rng.choice(task.answers.right_answers).code for task in tasks
        }
        for task in rng.sample(tasks, rng.randint(1, 2)) if has_mistakes(number) else ():
            answers[task.answer_cells[-1].grade_id] = rng.choice(task.answers.wrong_answers[:4]).code
        marked = {cell: f"# Ausgedachte Abgabe {number}\n{code}" for cell, code in answers.items()}
        yield filled_in(course, sheet.name, marked)


def write_moodle_download(course: Course, sheet: Sheet, folder: Path, size: int = 30) -> None:
    """With three mishaps: two versions, a file that was cut short, and no submission."""
    folder.mkdir(parents=True, exist_ok=True)
    texts = [json.dumps(notebook) for notebook in made_up_cohort(course, sheet, size)]
    handed_in = [{f"{sheet.name}.ipynb": text} for text in texts]
    handed_in[-3][f"{sheet.name} (1).ipynb"] = texts[-1]
    handed_in[-2:] = [{f"{sheet.name}.ipynb": texts[-2][:5000]}, {}]
    rows = [WORKSHEET_HEADER]
    with zipfile.ZipFile(folder / "download.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for number, files in enumerate(handed_in, 1):
            name, participant = f"Beispiel {number:02}", 4700 + number
            for file, text in files.items():
                archive.writestr(f"{name}_{participant}_assignsubmission_file/{file}", text)
            status = "Zur Bewertung abgegeben" if files else "Keine Abgabe"
            rows.append([f"Teilnehmer/in{participant}", name, status, "", "100,00", "Ja", "-", "-", ""])
    with (folder / "bewertungen.csv").open("w", encoding="utf-8-sig", newline="") as table:
        csv.writer(table).writerows(rows)


if __name__ == "__main__":
    here = load_course(Path.cwd())
    write_moodle_download(here, load_sheet(here, "blatt1"), Path(sys.argv[1]))
