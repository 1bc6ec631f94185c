"""A small made-up course of two sheets with one of each question, and the page as a browser would use it."""

import base64
import csv
import io
import json
import shutil
import zipfile
from functools import partial

from bs4 import BeautifulSoup
from PIL import Image

from coursekit.commands.regrade import regrade_apart
from coursekit.course.folder import load_course
from coursekit.marking.app import create_app
from coursekit.marking.desk import Desk
from coursekit.records.folder import open_results
from coursekit.sheets.release import release
from tests.coursekit.grading import Results, cell_named, grade, graded, markdown
from tests.coursekit.own_sheet import DOUBLE, own_course
from tools.cohort import WORKSHEET_HEADER, filled_in

CELLS = [
    markdown("## Verdoppeln\nSchreiben Sie `double`."),
    DOUBLE,
    graded("double", "assert double(2) == 4", 4),
    markdown("## Begründen\nWarum ist das so?"),
    markdown("Weil darum.", grade_id="why", grade=True, solution=True, points=3),
]
RIGHT, WRONG = "def double(x):\n    return x + x", "def double(x):\n    return x"
FOREIGN = "def double(x):\n    import fremd\n    return fremd.mal(x, {})"
HTML = "<img src=x onerror='window.ran = true'>"
WRITTEN = (
    rf"Es gilt $\frac{{TP}}{{TP + FN}} \le 1$, nicht $\href{{https://other.example}}{{x}}$. {HTML}"
    "\n\n![Skizze](attachment:skizze.jpg) ![fern](https://other.example/bild.png)"
)
# Each person's files, as the answers to the two tasks, as bytes, or by the name of some other file.
FIRST = {
    "Anna Alt": [(RIGHT, WRITTEN)],
    "Ben Beispiel": [(FOREIGN.format(2), "Darum.")],
    "Clara Muster": [(FOREIGN.format(2).replace(", ", " , "), "Darum.\n")],
    "Dora O'Probe": [(FOREIGN.format(3) + f"  # {HTML}" + "\n# lang" * 60, "Darum nicht.")],
    "Emil Zweifach": [(WRONG, None), (RIGHT, None)],
    "Fritz Kaputt": [b'{"cells": ['],
    "Gina Ohne": [],
    "Hans Spät": [(f"# zusammen mit Gina Ohne\n{WRONG}", None)],
}
ODD = """def double(x):
    {0} = [abs(x), abs(x)]
    {1} = 0
    while len({0}) > 0:
        {1} = {1} + {0}.pop(len({0}) - 1)
    if str(x).startswith("-") and not x == 0:
        {1} = {1} - {1} - {1}
    for stelle in reversed(range(0)):
        print("Kontrolle", stelle, {1})
    return type(x)({1} * 10 / 10)"""
SECOND = {
    "Anna Neu": [(RIGHT, None)],
    "Ben Beispiel": [(WRONG, None)],
    "Clara Muster": [(ODD.format("stapel", "summe"), "Siehe Foto."), "foto.jpg"],
    "Dora O'Probe": [(ODD.format("liste", "wert"), "Siehe Foto."), "foto.jpg"],
}


def notebook(course, code, text=None, sheet="own"):
    filled = filled_in(course, sheet, {"a": code} | ({"why": text} if text else {}))
    if text == WRITTEN:
        Image.new("RGB", (40, 30), "teal").save(photo := io.BytesIO(), "JPEG")
        bundle = {"image/jpeg": base64.b64encode(photo.getvalue()).decode()}
        cell_named(filled, "why")["attachments"] = {"skizze.jpg": bundle}
    return json.dumps(filled).encode()


def hand_in(root, sheet, people):
    """Grades a Moodle download into the folder of the sheet's name."""
    course, rows = load_course(root), [WORKSHEET_HEADER]
    with zipfile.ZipFile(root / f"{sheet}.zip", "w") as archive:
        for number, (name, files) in enumerate(people.items(), 100 * len(sheet)):
            for version, file in enumerate(files):
                if isinstance(file, str):
                    archive.writestr(f"{name}_{number}_assignsubmission_file/{file}", name * 5000)
                    continue
                data = file if isinstance(file, bytes) else notebook(course, *file, sheet=sheet)
                archive.writestr(
                    f"{name}_{number}_assignsubmission_file/{sheet}{'_neu' * version}.ipynb", data
                )
            time = f"2026-11-0{4 if name == 'Hans Spät' else 1} 10:00" if files else "-"
            rows.append([f"Teilnehmer/in{number}", name, "", "", "7,00", "Ja", time, "-", ""])
    with (root / f"{sheet}.csv").open("w", newline="", encoding="utf-8") as table:
        csv.writer(table).writerows(rows)
    grade(root, {}, f"--worksheet={sheet}.csv", "--jobs=1", sheet=sheet, source=f"{sheet}.zip", out=sheet)


def make_semester(root):
    own_course(root, CELLS)
    (root / "solutions/zwei").mkdir()
    shutil.copy(root / "solutions/own/own.ipynb", root / "solutions/zwei/zwei.ipynb")
    release(load_course(root))
    hand_in(root, "own", FIRST)
    hand_in(root, "zwei", SECOND)


def open_desk(root, *folders, marker="Erika"):
    course = load_course(root)
    return Desk(
        [open_results(course, root / name) for name in folders], marker, partial(regrade_apart, course)
    )


class Marker:
    """Follows links and sends forms as they stand on the page."""

    def __init__(self, root, *folders, marker="Erika"):
        self.out, self.desk = root / folders[0], open_desk(root, *folders, marker=marker)
        self.client = create_app(self.desk).test_client()
        self.open("/")

    def open(self, address, **request):
        response = self.client.open(address, follow_redirects=True, **request)
        self.status, self.address = response.status_code, response.request.full_path
        self.page = BeautifulSoup(response.data, "html.parser")
        return self

    def text(self, selector="body"):
        return " ".join(" ".join(tag.text for tag in self.page.select(selector)).split())

    def follow(self, text):
        return self.open(self._named("a", text)["href"])

    def person(self, name):
        return self.open(f"/own/people?q={name}")

    def press(self, text, fields=None, **more):
        button = self._named("button", text)
        form, data = button.find_parent("form") or self.page.find(id=button["form"]), {}
        for field in (button, *form.select("input, textarea, select")):
            if field.get("name") and (
                field.get("type") not in ("checkbox", "radio") or field.has_attr("checked")
            ):
                value = (
                    field.text
                    if field.name == "textarea"
                    else (field.select_one("[selected]") or field).get("value", "")
                )
                data.setdefault(field["name"], []).append(value)
        return self.open(form.get("action", self.address), method="POST", data=data | (fields or {}) | more)

    def choose(self, text):
        return self.press("Save", choice=self._named("label", text).input["value"])

    def ticket(self, name):
        return self._named("label", name).input["value"]

    def outputs(self):
        self.desk.outputs.catch_up()
        assert self.desk.outputs.state["state"] == "done", self.desk.outputs.problem
        return Results(self.out)

    def row(self, name):
        """In grades.csv, with the worksheet's grade."""
        rows = self.outputs().rows
        with (self.out / "worksheet.csv").open(encoding="utf-8-sig") as table:
            lms = next(row["Bewertung"] for row in csv.DictReader(table) if row["Vollständiger Name"] == name)
        return next((row | {"lms": lms} for student, row in rows.items() if student.startswith(name)), None)

    def _named(self, tag, text):
        tags = [*self.page.select(f"main {tag}"), *self.page.select(f"header {tag}")]
        found = next((one for one in tags if text in " ".join(one.text.split())), None)
        assert found, f"no {tag} “{text}” in: {self.text()}"
        return found
