"""A course with one small sheet, `own`, as a lecturer might write it."""

import copy
import shutil

from coursekit.course.folder import load_course
from tests.coursekit.grading import ROOT, answer, graded, notebook_of, save


def solution(grade_id, head, body):
    indent = "    " if head.endswith(":") else ""
    lines = ["### BEGIN SOLUTION", *body.split("\n"), "### END SOLUTION"]
    return answer(grade_id, "\n".join([head, *(indent + line for line in lines)]))


def own_course(folder, cells, answers=""):
    shutil.copy(ROOT / "nbgrader_config.py", folder)
    (folder / "_config.yml").write_text("title: Kurs" + "\ncourse: {credit: all-or-nothing}" * bool(answers))
    save(folder / "solutions/own/own.ipynb", notebook_of(copy.deepcopy(cells)))
    (folder / "solutions/own/values.txt").write_text("1 3 2")
    (folder / "solutions/own/answers.toml").write_text(answers)
    return load_course(folder)


DOUBLE = solution("a", "def double(x):", "return 2 * x")
TEST = graded("double", "assert double(2) == 4")
