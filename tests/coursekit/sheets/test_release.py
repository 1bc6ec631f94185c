"""A release holds no trace of the solution, names the cells' points, and waits for no draft."""

import base64
import json
import shutil

import pytest

from coursekit.book.downloads import published_sheets
from coursekit.commands.check import check_course
from coursekit.commands.release import release
from coursekit.course.folder import load_course
from coursekit.errors import CourseError
from coursekit.files import files_in
from coursekit.sheets.leaks import find_leaks
from tests.coursekit.grading import ROOT, cell_named, grade, markdown, notebook_of, save
from tests.coursekit.own_sheet import DOUBLE, TEST, own_course, solution


def pasted(cell, *names):
    return cell | {"attachments": {name: {"image/png": picture(name)} for name in names}}


def picture(name):
    return base64.b64encode(name.encode() * 20).decode()


def written(grade_id, text):
    return markdown(text, grade_id=grade_id, grade=True, solution=True, points=1)


def test_no_picture_output_or_metadata_of_a_solution_is_released(tmp_path, capsys):
    scheme = "Zeichnen Sie.\n=== BEGIN MARK SCHEME ===\n![](attachment:c.png)\n=== END MARK SCHEME ==="
    mixed = "![](attachment:die%20frage.png)\n### BEGIN SOLUTION\n![](attachment:b.png)\n### END SOLUTION"
    ran = {"outputs": [{"output_type": "stream", "name": "stdout", "text": "GEHEIM"}], "execution_count": 1}
    cells = [
        pasted(written("whole", "![](attachment:a.png)"), "a.png"),
        pasted(written("mixed", mixed), "die frage.png", "b.png", "die", "deleted.png"),
        pasted(markdown(scheme, grade_id="task", task=True, locked=True, points=1), "c.png"),
        written("files", '![](<die lösung.png>) <img src="./bilder/b.png"> ![](skizze.png)'),
        markdown("![](skizze.png)") | {"metadata": {"user_expressions": ["GEHEIM"], "tags": ["kept"]}},
        solution("saves", "def save():", "open('result.csv', 'w')") | ran,
    ]
    course = own_course(tmp_path, cells)
    save(course.solution("own"), notebook_of(cells) | {"metadata": {"widgets": {"state": "GEHEIM"}}})
    for name in ("die lösung.png", "bilder/b.png", "skizze.png", "result.csv"):
        save(tmp_path / "solutions/own" / name, b"")
    release(course)
    text = course.exercise("own").read_text()
    attached = [list(cell.get("attachments", ())) for cell in json.loads(text)["cells"]]
    assert attached == [[], ["die frage.png"], [], [], [], []]
    assert "GEHEIM" not in text and "kept" in text
    released = {path.name for path in files_in(tmp_path / "exercises")}
    assert released == {"own.ipynb", "skizze.png"}
    assert "for grading only: result.csv" in capsys.readouterr().out
    assert find_leaks(course, [tmp_path / "exercises"]) == []

    save(course.exercise("own"), notebook_of([pasted(markdown("As released earlier"), "a.png")]))
    assert "holds a picture of own's solution" in find_leaks(course, [tmp_path / "exercises"])[0]


def test_changed_points_reach_the_heading_the_sum_and_the_book(tmp_path, capsys):
    shutil.copy(ROOT / "nbgrader_config.py", tmp_path)
    shutil.copytree(ROOT / "solutions/blatt1", tmp_path / "solutions/blatt1")
    (tmp_path / "_config.yml").write_text("course: {published: [blatt1]}")
    course = load_course(tmp_path)
    notebook = json.loads(course.solution("blatt1").read_bytes())
    cell_named(notebook, "accuracy")["metadata"]["nbgrader"]["points"] = 2.5
    save(course.solution("blatt1"), notebook)
    release(course)
    text = course.exercise("blatt1").read_text()
    assert "Accuracy (2,5 Punkte)" in text and "· 21,5 Punkte ·" in text
    assert published_sheets(course)[0].points == 21.5
    assert "students read `## Aufgabe 4: Accuracy (2,5 Punkte)`" in capsys.readouterr().out


DRAFTS = {
    "a-empty": b"",
    "b-no-points": notebook_of([markdown("# Bald")]),
    "c-syntax": notebook_of([DOUBLE | {"source": "def ("}, TEST]),
    "d-open-region": notebook_of([DOUBLE | {"source": "### BEGIN SOLUTION\ndouble = abs"}, TEST]),
    "e-no-format": {"cells": [DOUBLE, TEST]},
}


def test_drafts_are_named_and_block_no_other_sheet(tmp_path, capsys):
    course = own_course(tmp_path, [DOUBLE, TEST])
    for name, content in DRAFTS.items():
        save(course.solution(name), content)
    with pytest.raises(CourseError, match=f"{', '.join(DRAFTS)} cannot be released"):
        release(course)
    assert capsys.readouterr().out.count("NOT RELEASED\n  ") == len(DRAFTS)
    assert [path.name for path in (tmp_path / "exercises").iterdir()] == ["own"]
    assert find_leaks(course, [tmp_path / "exercises"]) == []  # as the build does

    save(course.exercise("a-empty"), b"### BEGIN SOLUTION")
    assert check_course(course, ["own"], 1, confined=True)
    assert not check_course(course, ["a-empty", "own"], 1, confined=True)
    assert "a-empty: FAILED" in capsys.readouterr().out
    assert grade(tmp_path, {"a": notebook_of([DOUBLE])}, sheet="own").scores("a") == {"double": 1}
