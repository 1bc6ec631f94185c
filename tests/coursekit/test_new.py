"""`course new` gives a sheet that works at once."""

import shutil

import pytest

from coursekit.commands.check import check_sheet
from coursekit.commands.new import new
from coursekit.course.folder import load_course
from coursekit.errors import CourseError
from coursekit.sheets.credit import SENTENCES
from coursekit.sheets.sheet import load_sheet
from tests.coursekit.grading import ROOT, grade
from tools.cohort import filled_in


def empty_course(folder, credit):
    shutil.copy(ROOT / "nbgrader_config.py", folder)
    (folder / "_config.yml").write_text(f"course: {{credit: {credit}}}")
    return load_course(folder)


def test_a_new_sheet_passes_the_check_and_names_its_wrong_answer(tmp_path):
    course = empty_course(tmp_path, "tutor")
    new(course, "übung-8")
    found = check_sheet(course, "übung-8", 1, confined=True)
    assert (found.problems, found.notes, found.wrong, len(found.advice)) == ([], [], 1, 1)
    text = course.exercise("übung-8").read_text()
    assert "# Übung 8" in text and "(2 Punkte)" in text and '"2 Punkte ·' in text and "SHEET_" not in text
    assert "Für eine Lösung mit scikit-learn" in text
    [wrong] = load_sheet(course, "übung-8").tasks[0].answers.wrong_answers
    handed_in = {"a": filled_in(course, "übung-8", {"miss_rate_answer": wrong.code})}
    results = grade(tmp_path, handed_in, sheet="übung-8")
    assert results.scores("a") == {"miss_rate": 1}
    assert "teilt durch die Anzahl aller Beispiele" in results.feedback("a")


def test_odd_and_taken_names_are_refused(tmp_path):
    course = empty_course(tmp_path, "all-or-nothing")
    new(course, "blatt8")
    assert SENTENCES["all-or-nothing"] in course.solution("blatt8").read_text()
    before = sorted(tmp_path.rglob("*"))
    odd = ["", "../x", "a/b", "Blatt 9", "b.ipynb", ".x", "-x", "a+b", 'a"', "x\n", "x" * 300]
    for name in [*odd, "no", "010", "2026-12-01", "2026-13-45", "evalkit", "NUL", "blatt8", "Blatt8"]:
        with pytest.raises(CourseError, match=r"cannot name a sheet|means something else|exists already"):
            new(course, name)
    assert sorted(tmp_path.rglob("*")) == before
