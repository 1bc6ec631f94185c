"""A lecturer's course with made-up Moodle downloads. All is real but the judge, which only reads the code."""

import csv
import io
import json
import shutil
import sqlite3
import zipfile
from contextlib import closing, contextmanager, redirect_stdout
from dataclasses import dataclass, replace

from coursekit.commands import total
from coursekit.commands.grade import Order, grade
from coursekit.course.folder import load_course
from coursekit.exports.outputs import Publisher
from coursekit.grader.doubts import doubt
from coursekit.grader.grader import Grader
from coursekit.grader.judge.results import Mistake, TaskResult
from coursekit.grader.notebook.notebook import Notebook
from coursekit.grader.notebook.written import is_unanswered
from coursekit.records.decisions import Comment, Points
from coursekit.records.folder import open_results
from coursekit.sheets.release import release
from tests.coursekit.grading import Results, graded, markdown, notebook_of, save
from tests.coursekit.lms.made_up_lms import WORKSHEET, as_csv
from tests.coursekit.own_sheet import DOUBLE, own_course, solution
from tools.cohort import WORKSHEET_HEADER, filled_in

CELLS = [
    DOUBLE,
    graded("double", "assert double(2) == 4", 4),
    markdown("## Begründen\nWarum ist das so?"),
    markdown("Weil darum.", grade_id="why", grade=True, solution=True, points=3),
]
OTHER_CELLS = [solution("b", "def triple(x):", "return 3 * x"), graded("triple", "assert triple(2) == 6", 4)]
RIGHT, WRONG = "def double(x):\n    return x + x", "def double(x):\n    return x"
DOUBTFUL = "def double(x):\n    import fremd\n    return fremd.mal(x, 2)"
ERIKA, MAX = "Erika Muster_11", "Max Beispiel_12"


@dataclass(frozen=True)
class Reader:
    """Stands in for a prepared sheet, and for an examination."""

    sheet: object
    credit: str = "all-or-nothing"
    cells: tuple = ()

    def results(self, tasks):
        return tuple(self._tested(task) if task.step else self._written(task) for task in tasks)

    def _written(self, task):
        is_blank = is_unanswered(task, Notebook(self.sheet, self.cells))
        return TaskResult(task.name, "blank" if is_blank else "manual")

    def _tested(self, task):
        code = "\n".join(cell.source for cell in self.cells)
        if "x + x" in code:
            return TaskResult(task.name, "right", task.points)
        if "import fremd" in code:
            return TaskResult(task.name, "wrong", doubts=(doubt("unexplained"),))
        return TaskResult(task.name, "wrong", mistakes=(Mistake("same", "Nicht verdoppelt."),))


def without_sandbox(monkeypatch):
    @contextmanager
    def open_grader(course, sheet, *_):
        yield Grader(Reader(sheet), (), course.root)

    monkeypatch.setattr(Grader, "run", lambda _, work, items: ((item, work(item, None)) for item in items))
    monkeypatch.setattr("coursekit.commands.grade.open_grader", open_grader)
    monkeypatch.setattr(
        "coursekit.grader.submission.Examination",
        lambda reader, _, cells, *__: replace(reader, cells=cells),
    )


def make_course(root):
    own_course(root, CELLS)
    save(root / "solutions/zwei/zwei.ipynb", notebook_of(OTHER_CELLS))
    release(load_course(root))


@dataclass
class Graded(Results):
    def __post_init__(self):
        super().__post_init__()
        self.lms = {}
        if (path := self.out / "worksheet.csv").exists():
            with path.open(encoding="utf-8-sig", newline="") as table:
                rows = csv.DictReader(table)
                self.lms = {f"{r['Vollständiger Name']}_{r['ID'].rpartition('in')[2]}": r for r in rows}

    def of(self, student):
        """The status and points in grades.csv, and the grade that goes to Moodle."""
        row = self.rows[student]
        return row["status"], row["points"], self.lms.get(student, {}).get("Bewertung", "")


class Office:
    def __init__(self, root, out="out", marker="Lena"):
        self.root, self.out, self.marker = root, root / out, marker

    def notebook(self, code, text=None, sheet="own"):
        answers = {"a": code, "b": code} | ({"why": text} if text else {})
        return json.dumps(filled_in(load_course(self.root), sheet, answers))

    def download(self, people, sheet="own", times=None, mails=None):
        """`people` gives each a notebook's code, a list of whole files, or None."""
        rows = [[*WORKSHEET_HEADER, "E-Mail-Adresse"]]
        with zipfile.ZipFile(self.root / "in.zip", "w") as archive:
            for student, work in people.items():
                files = [self.notebook(work, sheet=sheet)] if isinstance(work, str) else work or []
                for number, file in enumerate(files):
                    archive.writestr(f"{student}_assignsubmission_file/{sheet}{'_neu' * number}.ipynb", file)
                name, number = student.split("_")
                time = (times or {}).get(student, "2026-11-01 10:00") if files else "-"
                mail = (mails or {}).get(student, "")
                rows.append([f"Teilnehmer/in{number}", name, "", "", "7,00", "Ja", time, "-", "", mail])
        with (self.root / "in.csv").open("w", encoding="utf-8", newline="") as table:
            csv.writer(table).writerows(rows)

    def grade(self, people=None, sheet="own", source="in.zip", times=None, mails=None, **flags):
        if people:
            self.download(people, sheet, times, mails)
        worksheet = self.root / "in.csv" if source == "in.zip" else None
        with redirect_stdout(io.StringIO()) as printed:
            grade(
                load_course(self.root),
                Order(sheet, source and self.root / source, self.out, 1, worksheet, **flags),
            )
        return Graded(self.out, printed.getvalue())

    def grade_moodle(self, codes, rows, sheet="own", name="moodle", **flags):
        """With any layout of folders, and a worksheet of `rows` if there are any."""
        with zipfile.ZipFile(self.root / f"{name}.zip", "w") as archive:
            for student, code in codes.items():
                archive.writestr(
                    f"{student}_assignsubmission_file_/x.ipynb", self.notebook(code, sheet=sheet)
                )
        (worksheet := self.root / f"{name}.csv").write_bytes(as_csv(r.values() for r in [WORKSHEET, *rows]))
        order = Order(sheet, self.root / f"{name}.zip", self.out, 1, worksheet if rows else None, **flags)
        with redirect_stdout(io.StringIO()) as printed:
            grade(load_course(self.root), order)
        return Graded(self.out, printed.getvalue())

    def admitted(self, *others, rule=None, **flags):
        """The rows of the admission list as `id name points admitted`."""
        folders = [office.out for office in (self, *others)]
        total.total(load_course(self.root), total.Order(folders, self.root / "z.csv", rule, **flags))
        with (self.root / "z.csv").open(encoding="utf-8-sig", newline="") as table:
            return {f"{r['id']} {r['name']} {r['points']} {r['admitted']}" for r in csv.DictReader(table)}

    def open(self):
        return open_results(load_course(self.root), self.out)

    def standing(self, student):
        return next(s for s in self.open().standings().values() if s.student == student)

    def key(self, student):
        return self.standing(student).person.key

    def decide(self, *actions):
        results = self.open()
        self.step = results.decide(actions, by=self.marker)
        Publisher(results).refresh()
        return Graded(self.out)

    def mark(self, student, points, comment="", task="double"):
        about = self.key(student), self.standing(student).file, task
        return self.decide(Points(*about, points), *[Comment(*about, comment)] * bool(comment))

    def copy_for(self, tutor):
        shutil.copytree(self.out, self.root / tutor)
        return Office(self.root, tutor, tutor)

    def take_decisions_of(self, *tutors):
        for tutor in tutors:
            shutil.copytree(tutor.out / "decisions", self.out / "decisions", dirs_exist_ok=True)

    def enter_in_formgrader(self, student, points, comment=None, task="double", box="a"):
        where = """cell_id IN (SELECT id FROM base_cell WHERE name = ?) AND notebook_id IN (
            SELECT n.id FROM submitted_notebook n JOIN submitted_assignment a ON a.id = n.assignment_id
            WHERE student_id = ?)"""
        with closing(sqlite3.connect(self.out / "gradebook.db")) as db, db:
            changed = db.execute(f"UPDATE grade SET manual_score = ? WHERE {where}", [points, task, student])
            assert changed.rowcount == 1
            if comment:
                db.execute(f"UPDATE comment SET manual_comment = ? WHERE {where}", [comment, box, student])

    def change_test(self):
        path = self.root / "solutions/own/own.ipynb"
        path.write_text(path.read_text().replace("double(2) == 4", "double(3) == 6"))
