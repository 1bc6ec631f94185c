"""Nothing is lost: second runs, interruptions, a full disk and two runs at once."""

import json
import os
import resource
import signal
import subprocess
import time

import pytest

from coursekit.commands import cli
from tests.coursekit.grading import COMMAND, assert_refused, cell_named, grade, make_course, run, save, solved

WRONG = "def accuracy(y_true, y_pred):\n    return 0.5"
SLOW = "import time\ntime.sleep(0.6)\ndef accuracy(y_true, y_pred):\n    return np.mean(y_true == y_pred)"
GRADE = ["grade", "blatt1", "in", "--out", "out"]


@pytest.fixture
def course(tmp_path):
    course = make_course(tmp_path)
    grade(course, {"anna": solved(), "ben": solved(accuracy=WRONG)})
    return course


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_second_run_grades_only_what_changed(course):
    handed_in = contents(course / "in")
    assert "0 graded now, 2 unchanged" in grade(course).printed
    assert contents(course / "in") == handed_in
    printed = grade(course, {"ben": solved(), "late": solved()}).printed
    assert "2 graded now, 1 unchanged" in printed
    assert "ben: 19 -> 20" in printed
    assert "late: new, 20" in printed


def test_corrected_tests_regrade_everyone(course):
    path = course / "solutions/blatt1/blatt1.ipynb"
    sheet = json.loads(path.read_bytes())
    cell_named(sheet, "accuracy")["source"] = "assert accuracy(np.array([0, 1]), np.array([1, 1])) == 0.5"
    save(path, sheet)
    printed = grade(course).printed
    assert "2 graded now" in printed
    assert "ben: 19 -> 20" in printed
    assert "anna" not in printed


def test_a_download_with_only_the_late_student_keeps_the_others(course):
    results = grade(course, {"late": solved()}, source="late")
    assert {student: row["points"] for student, row in results.rows.items()} == {
        "anna": "20",
        "ben": "19",
        "late": "20",
    }
    assert "kept from an earlier run: anna, ben" in results.printed


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_the_same_command_finishes_an_interrupted_run(course, stop):
    before = (course / "out/grades.csv").read_bytes()
    for number in range(5):
        save(course / f"in/slow{number}/blatt1.ipynb", solved(accuracy=SLOW))
    with subprocess.Popen(
        [*COMMAND, *GRADE, "--jobs=1"], cwd=course, stderr=subprocess.PIPE, text=True
    ) as grader:
        while grader.poll() is None and not (course / "out/.course/students/slow0.json").exists():
            time.sleep(0.02)
        grader.send_signal(stop)
        assert "Traceback" not in grader.stderr.read()
    assert grader.returncode != 0
    assert (course / "out/grades.csv").read_bytes() == before
    results = grade(course)
    assert [row["points"] for row in results.rows.values()] == ["20", "19", *["20"] * 5]
    assert "5 graded now" not in results.printed
    assert "slow0: new, 20" in results.printed


def test_two_runs_at_once_are_refused(course):
    save(course / "in/late/blatt1.ipynb", solved())
    save(course / "in/slow/blatt1.ipynb", solved(accuracy=SLOW))
    with subprocess.Popen([*COMMAND, *GRADE, "--jobs=1"], cwd=course) as first:
        while first.poll() is None and not (course / "out/.course/students/late.json").exists():
            time.sleep(0.02)
        first.send_signal(signal.SIGSTOP)
        second = run(course, *GRADE)
        first.send_signal(signal.SIGCONT)
    assert_refused(second, "another `course grade`")
    assert first.returncode == 0


def test_a_full_disk_leaves_the_earlier_results(course):
    def allow_small_files_only():
        resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000))

    before = contents(course / "out")
    save(course / "in/ben/blatt1.ipynb", solved())
    assert_refused(run(course, *GRADE, preexec_fn=allow_small_files_only), "same command again")
    after = contents(course / "out")
    assert {path.name for path in before if after[path] != before[path]} <= {"arrivals.jsonl", "index.json"}
    assert "ben: 19 -> 20" in grade(course).printed


def test_a_damaged_record_is_graded_again(course):
    (course / "out/.course/students/ben.json").write_text("")
    results = grade(course)
    assert "1 graded now" in results.printed
    assert results.rows["ben"]["points"] == "19"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["grade", "blatt2", "in", "--out", "out"], "holds the results of blatt1"),
        (["grade", "blatt1", "in", "--out", "in/out"], "never changed"),
        (["grade", "blatt1", "in", "--out", "."], "already holds a nbgrader_config.py"),
        (["grade", "blatt1", "out/autograded", "--out", "out"], "would be overwritten"),
        (["grade", "blatt1", "nowhere.zip", "--out", "out"], "nowhere.zip"),
        (["grade", "blatt9", "in", "--out", "out"], "the sheets are: blatt0, blatt1"),
        ([*GRADE, "--confirm", "nobody"], "nobody"),
        ([*GRADE, "--jobs", "0"], "--jobs"),
    ],
)
def test_a_slip_on_the_command_line_changes_nothing(course, arguments, words):
    before = contents(course / "out")
    assert_refused(run(course, *arguments), words)
    assert contents(course / "out") == before


def test_a_failed_clean_up_does_not_hide_the_interrupt(tmp_path, monkeypatch, capsys):
    def closes_twice(*_):
        try:
            raise KeyboardInterrupt
        finally:
            os.close(-1)

    monkeypatch.setattr("coursekit.commands.init.init", closes_twice)
    assert cli.main(["init", str(tmp_path / "new")]) == cli.INTERRUPTED
    assert "the same command finishes the job" in capsys.readouterr().err
