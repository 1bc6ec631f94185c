"""Sheets that were written for stock nbgrader. benchmarks/other_courses.py holds all styles to it."""

import json
import shutil
import socket
import sys
import zipfile

import pytest

from coursekit.commands.check import check_course, check_sheet
from coursekit.commands.release import release
from coursekit.course.folder import load_course
from coursekit.errors import CourseError
from coursekit.sheets.sheet import load_sheet
from tests.coursekit.grading import (
    answer,
    cell_named,
    code,
    grade,
    graded,
    markdown,
    notebook_of,
    save,
    with_cells,
)
from tests.coursekit.own_sheet import DOUBLE, TEST, own_course, solution
from tests.coursekit.test_stock_nbgrader import nbgrader
from tools.cohort import filled_in
from tools.stock import stock_scores
from tools.styles import answers_of, hand_in, tasks_of, write_course

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")


def styled(folder, style, students=("right1", "wrong1")):
    write_course(folder, {"own": [style]})
    release(load_course(folder))
    for student in students:
        hand_in(folder, "own", style, student, answers_of(style)[student])
    return grade(folder, None, "--jobs=1", sheet="own", source="submitted")


def assert_as_labelled(results, style):
    tasks = tasks_of(style)
    for student in results.rows:
        answers = answers_of(style)[student]
        right = {n for n, task in tasks.items() if answers[n] in (task["model"], *task.get("right", ()))}
        full = {
            name for name, score in results.scores(student).items() if score == tasks[name].get("points", 1)
        }
        assert (student, full, results.rows[student]["note"]) == (student, right, "")


def configure(folder, line):
    with (folder / "nbgrader_config.py").open("a") as config:
        config.write(f"{line}\n")


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    return styled(tmp_path_factory.mktemp("course"), "python", ["right1", "wrong1", "odd", "blank"])


@pytest.mark.parametrize("style", ["plain", "data", "database", "kernel", "frameworks", "habits"])
def test_right_answers_pass_and_wrong_ones_fail(tmp_path, style):
    assert_as_labelled(styled(tmp_path, style), style)


def test_tests_that_reach_into_the_process_give_stock_nbgraders_scores(python):
    assert_as_labelled(python, "python")
    course = python.out.parent
    nbgrader(course, "generate_assignment", "own", "--force")
    nbgrader(course, "autograde", "own", "--student=odd")
    assert {("odd", task): score for task, score in python.scores("odd").items()} == stock_scores(
        course, "own"
    )
    assert python.scores("wrong1")["unit_test"] == 1  # of 2, by its test's value


def test_a_command_whose_output_would_be_captured_is_review(python):
    course = python.out.parent
    hand_in(course, "own", "python", "echo", answers_of("python")["in_doubt1"])
    shutil.copytree(course / "submitted/echo", course / "echo/echo")
    note = grade(course, sheet="own", source="echo", out="echoed").rows["echo"]["note"]
    assert note == "captured: does something that the sandbox forbids"


def test_the_report_names_the_tests_that_run_inside(python):
    report = (python.out / "report.html").read_text().partition("could fool them")[2].partition("</p>")[0]
    assert [name for name in tasks_of("python") if f">{name}<" not in report] == ["plain"]


def test_the_feedback_shows_the_visible_line_that_fails_and_no_hidden_one(python):
    assert "assert stack.items == [1, 2]" in python.feedback("wrong1", "carried")
    assert "nicht bearbeitet" in python.feedback("blank", "patched")
    for student in python.rows:
        assert "SECRET" not in python.page(student)
        assert "[1, 2, 6]" not in python.page(student)


def test_autotest_lines_are_released_and_graded(tmp_path):
    assert_as_labelled(styled(tmp_path, "autotests"), "autotests")
    released = (tmp_path / "exercises/own/autotests.ipynb").read_text()
    assert "[0, 1]" in released
    assert "sha256" in released
    assert not any(secret in released for secret in ("AUTOTEST", "86400", "1728"))


PATCHED = """from unittest.mock import patch
### BEGIN HIDDEN TESTS
with patch("math.sqrt", None):
    assert root(49) == 7, "SECRET"
### END HIDDEN TESTS"""
ROOT = "def root(x):\n    return x**0.5"
SPY = """import sys
def root(x):
    global seen
    seen = In[-1]
    raise ValueError(seen)"""


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """A plain test, and one that runs inside."""
    folder = tmp_path_factory.mktemp("course")
    cells = [solution("r", "def root(x):", "return x**0.5"), graded("root", PATCHED), DOUBLE, TEST]
    course = own_course(folder, cells)
    (folder / "_config.yml").write_text("course:\n  cpu_seconds: 0.3")
    configure(folder, "c.Execute.timeout = 2")
    release(course)

    def handed_in(r=ROOT, a="def double(x):\n    return 2 * x"):
        return filled_in(course, "own", {"r": r, "a": a})

    def trying(attempt):
        return handed_in(f"import os, socket, subprocess\ndef root(x):\n    {attempt}\n    return x**0.5")

    bare = handed_in()
    bare["cells"] = [
        code(cell["source"]) for cell in bare["cells"] if "assert" not in "".join(cell["source"])
    ]
    stale = handed_in(a="def double(x):\n    return x")
    cell_named(stale, "double")["execution_count"] = 4
    skipped = with_cells(handed_in(), "def double(x):\n    return x")
    skipped["cells"][-1]["metadata"]["tags"] = ["skip-execution"]
    skipped["cells"].insert(-2, skipped["cells"].pop())
    skips_answer = handed_in()
    cell_named(skips_answer, "a")["metadata"]["tags"] = ["skip-execution"]
    slow = "import time\nend = time.process_time() + 0.5\nwhile time.process_time() < end: pass"
    with socket.create_server(("127.0.0.1", 0)) as listener:
        submissions = {
            "reads": trying(f"open({str(course.solution('own'))!r})"),
            "writes": trying(f"open({str(folder / 'written.txt')!r}, 'w')"),
            "connects": trying(f"socket.create_connection({listener.getsockname()!r})"),
            "starts": trying("subprocess.run(['true'])"),
            "unheard": trying("assert os.system('true') == 0"),
            "spy": handed_in(SPY, "raise ValueError(seen)"),
            "always_equal": handed_in(a="from unittest.mock import ANY\ndouble = lambda x: ANY"),
            "endless": trying("while True: pass"),
            "crash": trying("os._exit(0)"),
            "slow": handed_in(a="def double(x):\n    exec(" + repr(slow) + ")\n    return 2 * x"),
            "below": with_cells(handed_in("", ""), ROOT, "def double(x):\n    return 2 * x"),
            "bare": bare,
            "stale": stale,
            "skipped": skipped,
            "skips_answer": skips_answer,
            "afterwards": with_cells(handed_in(), "from numpy import *", "double = None"),
        }
        return grade(folder, submissions, sheet="own")


def test_sleeping_past_nbgraders_timeout_is_review(tmp_path):
    course = own_course(tmp_path, [DOUBLE, TEST])
    configure(tmp_path, "c.Execute.timeout = 1")
    release(course)
    anna = filled_in(course, "own", {"a": "import time\ntime.sleep(2)\ndouble = lambda x: 2 * x"})
    note = grade(tmp_path, {"anna": anna}, sheet="own").rows["anna"]["note"]
    assert note == "double: passes, but takes longer than nbgrader's timeout allows"


def test_a_student_may_run_the_other_notebook_which_holds_no_hidden_test(tmp_path):
    hidden = "### BEGIN HIDDEN TESTS\nassert double(77) == 154\n### END HIDDEN TESTS"
    quad = solution("b", "def quad(x):", "return 4 * x")
    for name, cells in {
        "p1": [DOUBLE, graded("t", hidden)],
        "p2": [quad, graded("u", "assert quad(1) == 4")],
    }.items():
        save(tmp_path / f"source/own/{name}.ipynb", notebook_of(cells))
    (tmp_path / "nbgrader_config.py").touch()
    release(load_course(tmp_path))
    answers = {
        "runs": "%run p1.ipynb\nassert '154' not in open('p1.ipynb').read()\n"
        "quad = lambda x: double(double(x))",
        "stores": "%store -r factor\nquad = lambda x: factor * x",
    }
    for student, source in answers.items():
        for name, key, text in (("p1", "a", "double = lambda x: 2 * x"), ("p2", "b", source)):
            notebook = json.loads((tmp_path / f"exercises/own/{name}.ipynb").read_text())
            cell_named(notebook, key)["source"] = text
            save(tmp_path / f"submitted/{student}/own/{name}.ipynb", notebook)
    results = grade(tmp_path, None, sheet="own", source="submitted")
    assert (results.rows["runs"]["note"], results.lost("runs")) == ("", set())
    assert "needs a module, a file or a magic" in results.rows["stores"]["note"]


def test_numbers_from_the_folders_name_are_review_and_a_path_alone_is_not(tmp_path):
    cells = [
        code("import os\nhere = os.getcwd()\nsize = len(here.split(os.sep)[-2])"),
        code("path = os.path.join(os.getcwd(), 'values.txt')"),
        solution("a", "", "twice = 2 * size\nfirst = int(open(path).read()[0])"),
        graded("personal", "assert twice == 2 * size"),
        graded("plain", "assert first == int(open(path).read()[0])"),
    ]
    release(course := own_course(tmp_path, cells))
    anna = filled_in(course, "own", {"a": "twice, first = -8, 0"})
    note = grade(tmp_path, {"anna": anna}, sheet="own").rows["anna"]["note"]
    assert note.startswith("personal: its test hangs on the working folder's name")
    assert "plain" not in note


@pytest.mark.parametrize("student", ["reads", "writes", "connects", "starts", "unheard"])
def test_what_the_sandbox_forbids_is_review(mixed, student):
    assert (mixed.lost(student), mixed.rows[student]["status"]) == ({"root"}, "review")
    assert mixed.rows[student]["note"] == "root: does something that the sandbox forbids"
    assert not (mixed.out.parent / "written.txt").exists()


def test_check_names_the_tests_that_run_inside(mixed):
    notes = check_sheet(load_course(mixed.out.parent), "own", 1, confined=True).notes
    assert notes[-1].endswith("determined code could fool them:\n  `root`: it uses `unittest.mock.patch`")


def test_code_that_has_seen_a_hidden_test_cannot_quote_it(mixed):
    assert mixed.feedback("spy").count("ValueError") >= 2
    assert not any(text in mixed.page("spy") for text in ("SECRET", "49"))


def test_no_submission_can_move_a_test_inside(mixed):
    assert mixed.lost("always_equal") == {"double"}
    assert "would give 1 points" in mixed.rows["always_equal"]["note"]


def test_a_cell_has_nbgraders_time_and_a_fatal_one_costs_only_itself(mixed):
    assert mixed.lost("slow") == mixed.lost("bare") == set()
    assert mixed.lost("endless") == mixed.lost("crash") == {"root"}
    assert {mixed.rows[student]["status"] for student in ("slow", "bare", "endless", "crash")} == {"ok"}
    assert "Zeitlimit" in mixed.feedback("endless")


def test_an_untidy_notebook_keeps_the_points_of_earlier_releases_but_not_in_silence(mixed):
    assert mixed.lost("below") == set()
    assert mixed.rows["below"]["note"].count("would give 0 points") == 2


@pytest.mark.parametrize("student", ["skipped", "afterwards"])
def test_a_cell_that_nbgrader_runs_later_or_never_takes_no_points(mixed, student):
    assert (mixed.lost(student), mixed.rows[student]["status"]) == (set(), "ok")


def test_an_answer_that_nbgrader_would_skip_is_review(mixed):
    assert "would give 0 points" in mixed.rows["skips_answer"]["note"]


def test_a_visible_test_that_passed_on_the_students_machine_is_review(mixed):
    assert mixed.lost("stale") == {"double"}
    assert "passed in the notebook's stored outputs" in mixed.rows["stale"]["note"]


def test_known_answers_and_a_test_that_runs_inside_go_together(tmp_path):
    answers = """[root]
        function = "root"
        probes = "probes = [(4,), (9,), (16,)]"
        wrong = [{name = "half", credit = 0.5, says = "H.", why = "D.", code = "root = lambda x: x / 2"}]"""
    cells = [solution("r", "def root(x):", "return x**0.5"), graded("root", PATCHED, 2)]
    course = own_course(tmp_path, cells, answers)
    (tmp_path / "_config.yml").write_text("course:\n  credit: tutor")
    release(course)
    cohort = {"right": ROOT, "half": "def root(x):\n    return x / 2"}
    cohort["shortcut"] = "import math\ndef root(x):\n    return math.sqrt(x)"
    results = grade(tmp_path, {k: filled_in(course, "own", {"r": v}) for k, v in cohort.items()}, sheet="own")
    assert {k: (row["status"], row["points"]) for k, row in results.rows.items()} == {
        "right": ("ok", "2"),
        "half": ("ok", "1"),
        "shortcut": ("review", "1"),
    }


def test_stderr_fails_a_test_unless_the_settings_ignore_it(tmp_path):
    course = own_course(tmp_path, [DOUBLE, TEST])
    release(course)
    configure(tmp_path, "c.IgnorePattern.pattern = 'harmless'")
    bodies = {
        "prints": "print('x', file=sys.stderr)",
        "warns": "warnings.warn('x')",
        "ignored": "warnings.warn('harmless')",
    }
    head = "import sys, warnings\ndef double(x):\n    "
    cohort = {k: filled_in(course, "own", {"a": f"{head}{v}\n    return 2 * x"}) for k, v in bodies.items()}
    rows = grade(tmp_path, cohort, sheet="own").rows
    found = {student: (row["points"], row["status"]) for student, row in rows.items()}
    assert found == {"prints": ("0", "review"), "warns": ("0", "review"), "ignored": ("1", "ok")}


def test_settings_from_a_module_a_pool_of_threads_and_a_corrected_heading_raise_no_question(tmp_path):
    threads = "from multiprocessing.dummy import Pool\nassert Pool(2).map(double, [1, 2]) == [2, 4]"
    why = markdown("Darum.", grade_id="why", grade=True, solution=True, points=4)
    cells = [DOUBLE, graded("double", threads), markdown("## Explain why this holds (3 points)"), why]
    course = own_course(tmp_path, cells)
    (tmp_path / "our_settings.py").write_text("TIMEOUT = 20")
    configure(tmp_path, "import our_settings\nc.ExecutePreprocessor.timeout = our_settings.TIMEOUT")
    release(course)
    right = filled_in(course, "own", {"a": "def double(x):\n    return x + x"})
    row = grade(tmp_path, {"anna": right}, sheet="own").rows["anna"]
    assert (row["status"], row["points"]) == ("ok", "1")


def test_a_broken_test_is_refused_with_the_way_to_go_on(tmp_path):
    course = own_course(tmp_path, [DOUBLE, graded("double", "x = 1\n assert double(2) == 4")])
    with pytest.raises(CourseError, match=r"line 2.*mend that line and run the command again"):
        load_sheet(course, "own")


@pytest.mark.parametrize("form", ["# {}", '"""{}"""', "print('{}')"])
def test_a_written_answer_in_another_cells_code_is_left_to_the_lecturer(tmp_path, form):
    why = markdown("Darum.", grade_id="why", grade=True, solution=True, points=4)
    course = own_course(tmp_path, [DOUBLE, TEST, markdown("## Warum?"), why])
    release(course)
    source = "def double(x):\n    return x + x\n" + form.format("Das gilt, weil beide Summanden gleich sind.")
    rows = grade(tmp_path, {"anna": filled_in(course, "own", {"a": source})}, sheet="own").rows
    assert rows["anna"]["note"] == "not marked yet: why"


def test_several_notebooks_are_one_sheet(tmp_path):
    first = [solution("a", "", "x = 1\nopen('x.txt', 'w').write('1')"), graded("t", "assert x == 1")]
    second = [
        solution("a", "", "y = open('x.txt').read()"),
        graded("t", "assert y == '1' and 'x' not in dir()", 2),
        markdown("Darum.", grade_id="why", grade=True, solution=True, points=4),
    ]
    own_course(tmp_path, [DOUBLE, TEST])
    for name, cells in {"problem1": first, "problem2": second}.items():
        save(tmp_path / f"solutions/ps1/{name}.ipynb", notebook_of(cells))
    release(course := load_course(tmp_path))
    assert check_course(course, ["ps1"], 1, confined=True)
    one, two = (json.loads(path.read_bytes()) for path in course.exercises("ps1"))
    one["cells"][0], two["cells"][0] = first[0], second[0]
    wrong = notebook_of([answer("a", "x = 2"), first[1]])
    cohort = {
        "both/ps1/problem1.ipynb": one,
        "both/ps1/problem2.ipynb": two,
        "wrong/problem1.ipynb": wrong,
        "wrong/problem2.ipynb": two,
        "half/problem1.ipynb": one,
        "renamed/Problem1 (2).ipynb": one,
        "renamed/abgabe.ipynb": two,
    }
    results = grade(tmp_path, cohort, sheet="ps1")
    assert results.scores("both") == results.scores("renamed") == {"problem1-t": 1, "problem2-t": 2, "why": 0}
    assert results.rows["renamed"]["status"] == results.rows["both"]["status"] == "ok"
    assert [results.rows[student]["points"] for student in ("wrong", "half")] == ["0", "1"]
    assert results.rows["half"]["note"] == "problem2.ipynb was not handed in"


MARKED = "def double(x):\n    ### BEGIN SOLUTION\n    return 2 * x\n    ### END SOLUTION\n"
PADDING = "# " + "long " * 1000 + "\n"


@pytest.mark.parametrize(
    ("module", "setting"),
    [
        (MARKED, ""),
        ("def double(x):\n    return 2 * x\n", ""),
        ("def double(x):\n    pass\n", "c.Autograde.exclude_overwriting = {'own': ['pkg/maths.py']}"),
    ],
)
def test_a_file_that_students_edit_is_theirs(tmp_path, module, setting):
    course = own_course(tmp_path, [code("from pkg.maths import double"), TEST])
    save(tmp_path / "solutions/own/pkg/maths.py", module.encode())
    configure(tmp_path, setting)
    release(course)
    if module == MARKED:
        assert "2 * x" not in (tmp_path / "exercises/own/pkg/maths.py").read_text()
    problems = check_sheet(course, "own", 1, confined=True).problems
    assert ["not marked with BEGIN SOLUTION" in line for line in problems] == [True] * (
        module != MARKED and not setting
    )
    notebook = course.exercise("own").read_bytes()
    right, wrong = (f"{PADDING}def double(x):\n    return {result}".encode() for result in ("x + x", "x"))
    (tmp_path / "in/zipped").mkdir(parents=True)
    with zipfile.ZipFile(tmp_path / "in/zipped/all.zip", "w") as archive:
        archive.writestr("own/own.ipynb", notebook)
        archive.writestr("own/pkg/maths.py", right)
    cohort = dict.fromkeys(["flat", "wrong", "without"], notebook)
    results = grade(tmp_path, cohort | {"flat/maths.py": right, "wrong/pkg/maths.py": wrong}, sheet="own")
    found = {student: (row["points"], row["status"]) for student, row in results.rows.items()}
    assert found == {
        "zipped": ("1", "ok"),
        "flat": ("1", "ok"),
        "wrong": ("0", "ok"),
        "without": ("0", "review"),
    }
    if module == MARKED:
        assert grade(tmp_path, {"wrong/pkg/maths.py": right}, sheet="own").lost("wrong") == set()


def test_other_files_stay_the_sheets_but_a_student_may_add_more(tmp_path):
    test = graded("double", "import checks\nchecks.same(double(2), int(open('values.txt').read()[0]) * 4)")
    course = own_course(tmp_path, [DOUBLE, test])
    checks = b"def same(a, b):\n    assert a == b\n"
    save(tmp_path / "solutions/own/checks.py", checks)
    release(course)
    cohort = {
        "adds": filled_in(course, "own", {"a": "from mine import double"}),
        "adds/mine.py": b"double = lambda x: 2 * x",
        "adds/checks.py": checks.replace(b"\n", b"\r\n"),
        "changes": filled_in(course, "own", {"a": "double = lambda x: 0"}),
        "changes/checks.py": b"same = print",
        "changes/values.txt": b"0",
    }
    rows = grade(tmp_path, cohort, sheet="own").rows
    assert (rows["adds"]["points"], rows["adds"]["status"], rows["changes"]["points"]) == ("1", "ok", "0")
    assert rows["changes"]["note"].startswith("checks.py was changed")


def test_a_test_that_needs_a_program_is_review_and_holds_up_no_other(tmp_path):
    runs = graded("runs", "import subprocess\nsubprocess.run(['true'], check=True)\nassert double(1) == 2")
    shell = graded("shell", "found = !grep print nothing.py\nassert not found and double(1)")
    own_course(tmp_path, [DOUBLE, TEST, runs, shell])
    results = grade(tmp_path, {"a": notebook_of([DOUBLE, TEST, runs, shell])}, sheet="own")
    assert results.scores("a")["double"] == 1
    assert [part.partition(":")[0] for part in results.rows["a"]["note"].split("; ")] == ["runs", "shell"]


def test_nothing_in_solutions_is_passed_over_in_silence(tmp_path, capsys):
    course = own_course(tmp_path, [DOUBLE, TEST])
    save(tmp_path / "solutions/deep/week1/problem.ipynb", notebook_of([DOUBLE, TEST]))
    save(tmp_path / "solutions/own/own-Copy1.ipynb", notebook_of([DOUBLE, TEST]))
    save(tmp_path / "source/own/own.ipynb", notebook_of([DOUBLE, TEST]))
    save(tmp_path / "source/loose.ipynb", notebook_of([DOUBLE, TEST]))
    for command in (lambda: release(course), lambda: check_course(course, [], 1, confined=True)):
        command()
        printed = capsys.readouterr().out
        assert "solutions/deep is no sheet" in printed
        assert "source/own gives way to solutions/own" in printed
        assert "source/loose.ipynb is no sheet" in printed
        assert "own-Copy1.ipynb is neither released nor graded" in printed
    with pytest.raises(CourseError, match=r"move week1/problem\.ipynb up"):
        load_sheet(course, "deep")
    in_r = notebook_of([DOUBLE, TEST]) | {"metadata": {"kernelspec": {"name": "ir", "language": "R"}}}
    save(tmp_path / "solutions/deep/problem.ipynb", in_r)
    with pytest.raises(CourseError, match="is in R; only Python"):
        load_sheet(course, "deep")


def test_a_second_notebook_joins_only_a_sheet_that_is_not_yet_in_use(tmp_path):
    course = own_course(tmp_path, [DOUBLE, TEST])
    (tmp_path / "solutions/own/answers.toml").unlink()
    release(course)
    save(tmp_path / "solutions/own/bonus.ipynb", notebook_of([DOUBLE, graded("points", "assert double")]))
    assert load_sheet(course, "own").max_points == 1
    shutil.rmtree(tmp_path / "exercises")
    release(course)
    assert [task.name for task in load_sheet(course, "own").tasks] == ["bonus-points", "double"]


def test_a_notebook_that_the_sheet_runs_belongs_to_it(tmp_path):
    course = own_course(tmp_path, [code("%run helpers.ipynb"), DOUBLE, TEST])
    for name in ("helpers", "notes"):
        save(tmp_path / f"solutions/own/{name}.ipynb", notebook_of([code("x = 1")]))
    assert [path.stem for path in course.solutions("own")] == ["helpers", "own"]
