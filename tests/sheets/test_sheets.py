"""The course's own sheets are fair, current, and keep their secrets."""

import html
import random
import zipfile

import pytest

from coursekit.course.folder import load_course
from coursekit.sheets.leaks import find_leaks
from coursekit.sheets.release import is_stale
from coursekit.sheets.sheet import load_sheet
from tests.coursekit.grading import ROOT, grade, make_course, run, solved

COURSE = load_course(ROOT)


@pytest.mark.parametrize("name", COURSE.sheets)
def test_the_release_is_current(name):
    assert not is_stale(COURSE, name), "run `course release`"


def test_course_check_proves_every_sheet():
    done = run(ROOT, "check")
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count(": ok") == len(COURSE.sheets)
    assert "note:" not in done.stdout


@pytest.mark.parametrize("name", COURSE.sheets)
def test_every_task_can_give_feedback(name):
    tasks = load_sheet(COURSE, name).tasks
    assert 5 <= len(tasks) <= 8
    assert [task.names for task in tasks] == [{task.name} for task in tasks]
    for answers in (task.answers for task in tasks):
        assert len(answers.right) >= 2
        assert len(answers.wrong) >= 2
        assert answers.see
        assert answers.probes if answers.function else answers.hint


@pytest.mark.parametrize("name", COURSE.sheets)
def test_a_leak_would_be_found_in_a_page_and_in_a_zip(name, tmp_path):
    task = max(load_sheet(COURSE, name).tasks, key=lambda task: len(task.answer_cells[-1].secret))
    (tmp_path / "page.html").write_text(f"<pre><span>{html.escape(task.cell.secret)}</span></pre>")
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("notes.md", task.answer_cells[-1].secret)
    leaks = "\n".join(find_leaks(COURSE, [tmp_path]))
    assert f"page.html holds the hidden test of {name}/{task.name}" in leaks
    assert f"all.zip/notes.md holds the solution of {name}/{task.name}" in leaks


@pytest.mark.parametrize("name", COURSE.sheets)
def test_right_styles_work_together(name, tmp_path):
    functions = [task for task in load_sheet(COURSE, name).tasks if task.answers.function]
    rng = random.Random(0)
    mixes = [
        {task.name: rng.choice(task.answers.right_answers).code for task in functions} for _ in range(12)
    ]
    cohort = {f"mix{number}": solved(name, **mix) for number, mix in enumerate(mixes)}
    results = grade(make_course(tmp_path, 5), cohort, sheet=name)
    assert [results.feedback(student) for student in cohort if results.lost(student)] == []
