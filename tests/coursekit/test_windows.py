"""A tutor's commands on a simulated Windows, with a results folder that was graded elsewhere."""

import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from urllib.parse import urlencode, urljoin
from urllib.request import ProxyHandler, build_opener

import pytest
from bs4 import BeautifulSoup

from coursekit import files
from coursekit.sheets.release import release
from tests.coursekit.grading import Results, run
from tests.coursekit.marking.cohort import CELLS, RIGHT, hand_in
from tests.coursekit.own_sheet import own_course

SIMULATION = Path(__file__).with_name("as_on_windows.py")
ON_WINDOWS = [sys.executable, "-P", "-X", "warn_default_encoding", str(SIMULATION)]
NAMES = ("Łukasz Żak", "Wer? <Ich>")
BROWSER = build_opener(ProxyHandler({}))


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    release(own_course(root, CELLS))
    hand_in(root, "own", {name: [(RIGHT, "Darum ≠ 0.")] for name in NAMES})
    return root


@pytest.fixture
def root(graded, tmp_path):
    """The tutor's copy, in which git has changed the line ends."""
    root = shutil.copytree(graded, tmp_path / "Kurs für alle")
    for path in (*files.files_in(root / "solutions"), root / "_config.yml", root / "nbgrader_config.py"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    return root


def on_windows(root, *arguments):
    return subprocess.run([*ON_WINDOWS, *arguments], cwd=root, capture_output=True, encoding="cp1252")


@contextmanager
def reviewing(root):
    command = [*ON_WINDOWS, "review", "own", "--marker=Jürgen: Tutor", "--no-browser"]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, encoding="cp1252") as review:
        try:
            yield next(line.strip() for line in review.stdout if "http://127.0.0.1" in line)
        finally:
            review.send_signal(signal.SIGTERM)
            review.communicate()
    assert review.returncode == 0


def page_at(address, fields=None):
    with BROWSER.open(address, fields and urlencode(fields).encode()) as response:
        return BeautifulSoup(response.read(), "html.parser")


def mark(address, points):
    """Send the task's form as it stands on the page."""
    form = page_at(f"{address}own/task/why").select_one("#points").find_parent("form")
    sent = form.select("input[name][type=hidden], input[name][checked]")
    fields = [(field["name"], field.get("value", "")) for field in sent]
    page_at(
        urljoin(f"{address}own/task/why", form.get("action", "")),
        [*fields, ("points", points), ("comment", "Größe ≠ 0")],
    )


def test_a_tutor_marks_totals_and_purges(root):
    with reviewing(root) as address:
        start = page_at(address)
        links = {urljoin(address, link["href"]) for link in start.select("a[href]")}
        assert all(page_at(link).select("h1") for link in links if link.startswith(address))
        mark(address, "2,5")
    assert [row["points"] for row in Results(root / "own").rows.values()] == ["6.5", "6.5"]

    for command in (["total", "own", "--out=windows.csv"], ["total", "own", "--out=liste.xlsx"]):
        done = on_windows(root, *command)
        assert (done.returncode, done.stderr) == (0, "")
    run(root, "total", "own", "--out=unix.csv", check=True)
    assert (root / "windows.csv").read_bytes() == (root / "unix.csv").read_bytes()
    assert NAMES[0] in (root / "windows.csv").read_text(encoding="utf-8")

    assert on_windows(root, "purge", "own", "--yes").stderr == ""
    assert not (root / "own/.course").exists()


def test_scripts_are_served_as_scripts(root):
    """A browser would refuse them as plain text."""
    with reviewing(root) as address:
        tags = page_at(address).select("script[src], link[rel=stylesheet]")
        types = set()
        for tag in tags:
            with BROWSER.open(urljoin(address, tag.get("src") or tag["href"])) as response:
                types.add(response.headers.get_content_type())
    assert types == {"text/javascript", "text/css"}


def test_a_course_is_made_and_updated_and_gives_exams_but_is_not_graded(tmp_path):
    assert on_windows(tmp_path, "init", ".").returncode == 0
    assert "up to date" in on_windows(tmp_path, "update").stdout
    assert "klausur-A.pdf" in on_windows(tmp_path, "exam", "--out=klausur", "--groups=1").stdout
    assert "Moodle XML" in on_windows(tmp_path, "quiz", "--out=quiz.xml", "--variants=1").stdout
    assert "on Windows, use WSL 2" in on_windows(tmp_path, "grade", "blatt1", "in", "--out=out").stderr


@pytest.mark.parametrize("student", ["Con", "aux.ipynb", "NUL .x", "com1", "LPT²", "a:b", "Ende.", 'a"|?*'])
def test_no_student_gets_a_file_name_that_windows_refuses(student):
    name = files.safe_name(student)
    assert re.fullmatch(r"[\w .-]+-[0-9a-f]{8}", name)
    assert name.partition(".")[0].strip().lower() not in ("con", "aux", "nul")
    assert files.safe_name("Conrad Aux") == "Conrad Aux"


def test_files_have_the_same_order_as_on_linux():
    paths = [PureWindowsPath(name) for name in ("a.csv", "B.csv")]
    assert files.in_order(paths) == paths[::-1] != sorted(paths)


@pytest.mark.parametrize("refusals", [2, 99])
def test_a_file_that_is_open_elsewhere_is_waited_for_or_named(tmp_path, monkeypatch, refusals):
    replace, left = Path.replace, iter(range(refusals))

    def while_open(path, target):
        if next(left, None) is not None:
            raise PermissionError(13, "Access is denied", str(path))
        return replace(path, target)

    (path := tmp_path / "grades.csv").write_text("old")
    monkeypatch.setattr(Path, "replace", while_open)
    monkeypatch.setattr(files, "REPLACE_PAUSES", (0, 0, 0))
    if refusals == 2:
        files.write_atomically(path, b"new")
    else:
        with pytest.raises(PermissionError, match=r"Excel.*/grades\.csv"):
            files.write_atomically(path, b"new")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["new" if refusals == 2 else "old"]
