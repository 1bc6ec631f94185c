"""A course of tiny sheets with 10 points each, and Moodle's files for it."""

import csv
import io
import json
import shutil

from tests.coursekit.grading import ROOT, answer, grade, graded, markdown, notebook_of, save
from tests.coursekit.lms.downloads.made_up import zipped
from tests.coursekit.own_sheet import solution

POINTS = {"a": 1, "b": 2, "c": 3, "d": 4}
WORKSHEET = {
    "id": "ID",
    "name": "Vollständiger Name",
    "number": "ID-Nummer",
    "status": "Status",
    "group": "Gruppe",
    "grade": "Bewertung",
    "maximum": "Bestwertung",
    "handed_in": "Zuletzt geändert (Abgabe)",
    "graded_at": "Zuletzt geändert (Bewertung)",
    "comment": "Feedback als Kommentar",
}


def _notebook(sheet, answer_to):
    cells = [markdown(f"# {sheet}")]
    for task, points in POINTS.items():
        name = f"{sheet}_{task}"
        cells += [answer_to(task, name), graded(name, f"assert {name}(2) == 4", points)]
    return notebook_of(cells)


def tiny_course(folder, *sheets):
    shutil.copy(ROOT / "nbgrader_config.py", folder)
    (folder / "_config.yml").write_text("title: Kurs\ncourse:\n  practice: [blatt0]\n")
    for sheet in sheets:
        source = _notebook(
            sheet, lambda _, name: solution(f"{name}_answer", f"def {name}(x):", "return 2 * x")
        )
        save(folder / f"solutions/{sheet}/{sheet}.ipynb", source)
    return folder


def work(sheet, right="abcd", more=""):
    """A notebook in which these tasks are right."""

    def answer_to(task, name):
        return answer(f"{name}_answer", f"def {name}(x):\n    return x + {2 if task in right else 1}\n{more}")

    return json.dumps(_notebook(sheet, answer_to)).encode()


def row(participant, name, number="", **cells):
    usual = dict.fromkeys(WORKSHEET, "") | {"maximum": "10,00", "handed_in": "-", "graded_at": "-"}
    return usual | {"id": f"Teilnehmer/in{participant}", "name": name, "number": number, **cells}


def as_csv(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode("utf-8-sig")


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as table:
        return list(csv.DictReader(table))


def grade_zip(course, sheet, entries, *flags):
    save(course / f"{sheet}.zip", entries if isinstance(entries, bytes) else zipped(entries))
    return grade(
        course, None, *flags, "--jobs", 1, sheet=sheet, source=f"{sheet}.zip", out=f"results/{sheet}"
    )


def grade_moodle(course, sheet, files, rows, *flags):
    save(course / f"{sheet}.csv", as_csv(cells.values() for cells in [WORKSHEET, *rows]))
    entries = {f"{student}_assignsubmission_file/{sheet}.ipynb": data for student, data in files.items()}
    return grade_zip(course, sheet, entries, "--worksheet", f"{sheet}.csv", *flags)
