"""Made-up courses and submissions, and the `course` command as a lecturer runs it."""

import csv
import html
import json
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from coursekit.course.folder import load_course
from coursekit.sheets.sheet import load_sheet
from tools.cohort import filled_in

ROOT = Path(__file__).resolve().parents[2]
COMMAND = [sys.executable, "-m", "coursekit"]

# Each stands alone, so that a fault in one costs one task.
ANSWERS = {
    "count_outcomes": """def count_outcomes(y_true, y_pred):
    pairs = list(zip(y_true.tolist(), y_pred.tolist()))
    return [pairs.count(pair) for pair in [(1, 1), (0, 1), (0, 0), (1, 0)]]""",
    "recall": """def recall(y_true, y_pred):
    found = y_pred[y_true == 1].tolist()
    return sum(found) / len(found) if found else 0.0""",
    "precision": """def precision(y_true, y_pred):
    hits = y_true[y_pred == 1]
    return hits.mean() if len(hits) else 0.0""",
    "accuracy": """def accuracy(y_true, y_pred):
    return np.mean(y_true == y_pred)""",
}


def make_course(folder, cpu_seconds=1, credit="all-or-nothing"):
    for part in ("solutions", "exercises"):
        shutil.copytree(ROOT / part, folder / part)
    (folder / "chapters").symlink_to(ROOT / "chapters")
    shutil.copy(ROOT / "nbgrader_config.py", folder)
    (folder / "_config.yml").write_text(
        f"title: Kurs\ncourse:\n  cpu_seconds: {cpu_seconds}\n  credit: {credit}\n"
    )
    return folder


def solved(sheet="blatt1", **replaced):
    """The released sheet with right answers, but for the tasks given."""
    course = load_course(ROOT)
    source = json.loads(course.solution(sheet).read_bytes())["cells"]
    answers = {
        c["id"]: "".join(c["source"]) for c in source if c["metadata"].get("nbgrader", {}).get("solution")
    }
    own = (ANSWERS if sheet == "blatt1" else {}) | replaced
    return filled_in(course, sheet, answers | {f"{task}_answer": text for task, text in own.items()})


def built_on_task_1(**replaced):
    """blatt1 with the model's answers, of which tasks 2 to 4 and 8 use the earlier ones."""
    model = {
        task.name: task.answer_cells[-1].without_markers
        for task in load_sheet(load_course(ROOT), "blatt1").tasks
    }
    return solved(**model | replaced)


def code(source, **nbgrader):
    metadata = {
        "nbgrader": {"schema_version": 3, "grade": False, "solution": False, "locked": False} | nbgrader
    }
    cell = {"cell_type": "code", "source": source, "metadata": metadata if nbgrader else {}}
    return cell | {"outputs": [], "execution_count": None}


def markdown(source, **nbgrader):
    return {"cell_type": "markdown", "source": source, "metadata": code(source, **nbgrader)["metadata"]}


def answer(grade_id, source):
    return code(source, grade_id=grade_id, solution=True)


def graded(grade_id, source, points=1):
    return code(source, grade_id=grade_id, grade=True, locked=True, points=points)


def notebook_of(cells):
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 4}


def cell_named(notebook, grade_id):
    return next(c for c in notebook["cells"] if c["metadata"].get("nbgrader", {}).get("grade_id") == grade_id)


def with_cells(notebook, *sources, after=None):
    """Adds cells of the student's own, at the end or after the cell of a grade_id."""
    cells = notebook["cells"]
    at = cells.index(cell_named(notebook, after)) + 1 if after else len(cells)
    cells[at:at] = [code(source) if isinstance(source, str) else source for source in sources]
    return notebook


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())


def run(course, *arguments, **options):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)], cwd=course, capture_output=True, text=True, **options
    )


@dataclass
class Results:
    out: Path
    printed: str = ""

    def __post_init__(self):
        with (self.out / "grades.csv").open(encoding="utf-8", newline="") as table:
            self.rows = {row["student"]: row for row in csv.DictReader(table)}

    def scores(self, student):
        return {task: float(points or "nan") for task, points in list(self.rows[student].items())[5:]}

    def lost(self, student):
        return {task for task, points in self.scores(student).items() if not points > 0}

    def page(self, student):
        return (self.out / "feedback" / f"{student}.html").read_text()

    def feedback(self, student, task=None):
        body = self.page(student).partition(f'id="{task}">' if task else "<main>")[2]
        body = body.partition("</section>")[0] if task else body
        return " ".join(html.unescape(re.sub("<[^>]+>", "", body)).split())


def grade(course, submissions=None, *flags, sheet="blatt1", source="in", out="out", **options):
    """`submissions` maps a student to a notebook, or a path below the source to its content."""
    for name, content in (submissions or {}).items():
        save(course / source / (name if "/" in name else f"{name}/{sheet}.ipynb"), content)
    done = run(course, "grade", sheet, source, "--out", out, *flags, **options)
    assert done.returncode == 0, done.stderr
    return Results(course / out, done.stdout)


def assert_refused(done, *words):
    assert done.returncode != 0
    assert len(done.stderr.splitlines()) == 1, done.stderr
    assert all(word in done.stderr for word in words), done.stderr
