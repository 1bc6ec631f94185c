"""The help files: what they hold, what they must not hold, and that they agree with the grader."""

import json
import re
import shutil
import subprocess
import sys
import time
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coursekit.commands import build as build_command
from coursekit.commands.check import check_sheet
from coursekit.commands.release import release_one
from coursekit.course.folder import load_course
from coursekit.errors import CourseError
from coursekit.sheets.answers import Answers, KnownAnswer
from coursekit.sheets.cells import read_cells
from coursekit.sheets.help import recording
from coursekit.sheets.help.file import help_is_stale, help_path
from coursekit.sheets.model import catalogue
from coursekit.sheets.model.run import ModelRun
from coursekit.sheets.sheet import load_sheet
from evalkit.selfcheck.message import MAX_LINES
from evalkit.selfcheck.observe import as_code, observe
from evalkit.selfcheck.recorded import arguments, decoded, encoded, read_sheet
from tests.coursekit.grading import ROOT, answer, code, graded, notebook_of, save
from tests.help.student import student_at

COURSE = load_course(ROOT)
RESULTS = st.recursive(
    st.integers() | st.floats() | st.text(max_size=3) | st.booleans() | st.frozensets(st.integers(0, 9)),
    lambda parts: st.lists(parts, max_size=3) | st.dictionaries(st.sampled_from(["kind", "set", 1]), parts),
    max_leaves=6,
)


@settings(derandomize=True, max_examples=150)
@given(RESULTS)
def test_a_behaviour_is_the_same_after_recording(result):
    behaviour = observe(lambda: result, ())
    assert behaviour.like(decoded(json.loads(json.dumps(encoded(behaviour)))))


@pytest.mark.parametrize("name", COURSE.sheets)
def test_the_help_is_current_and_has_no_hidden_input_no_value_and_no_known_code(name, monkeypatch):
    sheet, text = load_sheet(COURSE, name), help_path(COURSE, name).read_text()
    assert not help_is_stale(COURSE, sheet), "run `course release`"
    assert "does not end" not in text
    monkeypatch.setattr(
        "coursekit.sheets.model.run.is_small", lambda args: sum(map(np.size, args[:2])) < 2000
    )
    run = ModelRun(sheet, ())
    for task, shipped in zip(sheet.tasks, read_sheet(help_path(COURSE, name)).tasks, strict=True):
        codes = [each.code.strip() for each in (*task.answers.right_answers, *task.answers.wrong_answers)]
        assert not any(json.dumps(each, ensure_ascii=False)[1:-1] in text for each in codes)
        if task.answers.value:
            assert (shipped.value, shipped.mistakes, shipped.hint) == (None, {}, "")
        else:
            hidden = {as_code(args) for args in run.tested[task.name]}
            assert hidden
            assert not hidden & {as_code(arguments(each)) for each in shipped.function.inputs}


@pytest.mark.parametrize("name", COURSE.sheets)
def test_a_known_mistake_that_a_visible_test_catches_gets_the_graders_name_and_no_other(name):
    with student_at(COURSE, name) as student:
        student.solve()
        for task in (task for task in student.sheet.tasks if task.answers.function):
            known = {each.name: each for each in task.answers.wrong_answers}
            texts = {each: " ".join(task.answers.mistake(each).says.split()) for each in known}
            named = 0
            for each in known.values():
                with student.trying():
                    output = student.answer(task.name, each.code)
                said = {text for text in texts.values() if text in output.text}
                assert said <= {texts[each.name]}, f"{task.name}, {each.name}: {output.shown}"
                assert "Traceback" not in output.text
                assert not output.error or len(output.error._render_traceback_()) <= MAX_LINES
                assert not output.error or "Zum Nachlesen" in output.text
                named += bool(said)
            assert named > len(known) / 2, task.name


ANSWERS = """
[total]
function = "total"
probes = "probes = [(np.arange(n),) for n in range(1, 8)] + [(rng.integers(0, 9, 4),)]"
large = ["rng.randint(0, 9, 5000)"]

[[total.wrong]]
name = "mean"
says = "Das ist der Mittelwert."
why = "Gefragt ist die Summe."
edits = [{ "sum" = "mean" }]

[share]
value = "share"

[[share.wrong]]
name = "rest"
says = "Das ist der Rest."
why = "Gefragt ist der andere Teil."
edits = [{ "3 / 7" = "4 / 7" }]
"""


def hidden(test):
    return f"\n### BEGIN HIDDEN TESTS\n{test}\n### END HIDDEN TESTS"


@pytest.fixture
def own(tmp_path):
    """Makes a course with a sheet of a lecturer's own, which never heard of the help."""
    cells = [
        code("import numpy as np", grade_id="setup", locked=True),
        answer(
            "total_answer", "def total(x):\n    ### BEGIN SOLUTION\n    return x.sum()\n    ### END SOLUTION"
        ),
        graded("total", "assert total(np.array([2])) == 2" + hidden("assert total(np.arange(5)) == 10")),
        answer("share_answer", "### BEGIN SOLUTION\nshare = 3 / 7\n### END SOLUTION"),
        graded("share", "assert 0 < share < 1" + hidden("assert abs(share - 3 / 7) < 0.002")),
    ]
    save(tmp_path / "solutions/own/own.ipynb", notebook_of(cells))
    shutil.copy(ROOT / "nbgrader_config.py", tmp_path)

    def course(practice="own", answers=ANSWERS):
        (tmp_path / "solutions/own/answers.toml").write_text(answers)
        (tmp_path / "_config.yml").write_text(f"course:\n  published: [own]\n  practice: [{practice}]\n")
        return load_course(tmp_path)

    return course


@pytest.mark.parametrize(
    ("task", "answer", "words"),
    [
        ("total", "total = lambda x: sum(x.tolist())", "Richtig!"),
        ("total", "total = lambda x: x.mean()", "Das ist der Mittelwert. Gefragt ist die Summe."),
        ("total", "total = lambda x: x.sum(dtype='int8')", "rng.randint(0, 9, 5000)"),
        (
            "total",
            "import evalkit\ntotal = lambda x: x.sum() * evalkit.accuracy([1], [1])",
            "ruft evalkit auf",
        ),
        ("share", "share = 0.427", "Richtig!"),
        ("share", "share = 0.426", "stimmt noch nicht"),
        ("share", "share = 0.571", "Das ist der Rest."),
    ],
)
def test_a_practice_sheet_gives_its_whole_verdict(own, task, answer, words):
    release_one(course := own(), "own")
    with student_at(course, "own") as student:
        output = student.solve().answer(task, answer)
        assert words in output.text
        assert bool(output.error) == (words != "Richtig!")
        assert f"Gelöst: {1 if output.error else 2} von 2" in student.run("selfcheck.progress('own')").text
        assert "0.4285" not in output.text


def test_each_notebook_of_a_practice_sheet_gets_the_verdict_of_its_own_tasks(own):
    course = own(answers=ANSWERS.replace("[total", "[first-total").replace("[share", "[first-share"))
    course.solution("own").rename(course.root / "solutions/own/first.ipynb")
    cells = [answer("total_answer", "### BEGIN SOLUTION\nn = 1\n### END SOLUTION")]
    cells += [graded("total", "assert n == 1"), graded("share", "assert n")]
    save(course.root / "solutions/own/second.ipynb", notebook_of(cells))
    first, second = release_one(course, "own")
    assert """verdict("own", "first-total")""" in read_cells(first)[2].source
    tests = {task.name: task.test for task in read_sheet(help_path(course, "own")).tasks}
    assert tests["second-total"] == read_cells(second)[1].source


def test_the_check_says_when_a_sheet_lacks_its_help(own):
    release_one(course := own(), "own")
    help_path(course, "own").unlink()
    assert check_sheet(course, "own", 1, True).problems == [
        "exercises/own is out of date; run `course release`"
    ]


def test_the_build_follows_the_list_of_practice_sheets_and_warns(own, monkeypatch, capsys):
    monkeypatch.setattr(build_command, "build_site", lambda course: course.site)
    release_one(own(practice=""), "own")
    build_command.build(course := own())
    assert "reveals the answer to `share`" in capsys.readouterr().out
    assert "0.4285" in help_path(course, "own").read_text()
    build_command.build(course := own(practice=""))
    assert "reveals" not in capsys.readouterr().out
    assert not help_path(course, "own").exists()
    assert "verdict" not in course.exercise("own").read_text()


def test_a_practice_sheet_without_a_stand_in_for_its_hidden_tests_is_refused(own):
    with pytest.raises(CourseError, match="`share` neither"):
        release_one(own(answers=ANSWERS.partition("[share]")[0]), "own")


def test_answers_run_again_only_after_a_change(own, monkeypatch):
    release_one(course := own(), "own")
    assert help_is_stale(course, load_sheet(own(answers=ANSWERS.replace("mean", "max")), "own"))
    monkeypatch.setattr(recording, "record", lambda *_: pytest.fail("it recorded again"))
    release_one(own(), "own")
    assert not help_is_stale(course, load_sheet(course, "own"))


def test_a_sheet_as_we_ship_it_takes_our_recording(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "solutions/blatt1", tmp_path / "solutions/blatt1")
    shutil.copy(ROOT / "nbgrader_config.py", tmp_path)
    monkeypatch.setattr(recording, "record", lambda *_: pytest.fail("it recorded again"))
    release_one(course := replace(COURSE, root=tmp_path), "blatt1")
    assert read_sheet(help_path(course, "blatt1")).tasks == read_sheet(help_path(COURSE, "blatt1")).tasks


def test_a_pause_of_the_machine_is_not_taken_for_an_endless_loop():
    pauses = [0.2]

    def paused(x):
        end = time.process_time() + (pauses.pop() if pauses else 0)
        while time.process_time() < end or x < 0:
            pass
        return x

    answers = Answers(function="f", probes="probes = [(1,), (-1,)]")
    known = catalogue.Catalogue(answers, {"f": abs, "paused": paused}, [], [])
    suspect = known.suspect(KnownAnswer(("paused",), "f = paused"))
    assert (suspect.on(0).key, suspect.on(1).key) == (1, "does not end")


def test_windows_still_releases_and_builds_but_records_nothing(own, monkeypatch, capsys):
    imports = "from coursekit.commands import build, init, new, release, update"
    modules = subprocess.check_output([sys.executable, "-c", f"{imports}; import sys; print(*sys.modules)"])
    assert not re.findall(rb"coursekit\.(?:grader|records)\S*", modules)
    monkeypatch.setattr("coursekit.sheets.help.file.sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr("coursekit.sheets.help.file.wants_help", lambda *_: True)
    assert release_one(own(practice=""), "own")
    assert "released without instant help" in capsys.readouterr().out
