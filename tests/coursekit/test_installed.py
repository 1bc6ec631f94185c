"""Installed outside the checkout, from a wheel and from a git URL, `course init` gives a working course."""

import importlib.metadata
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from tests.book.support import code, write_notebook
from tests.coursekit.grading import ROOT, Results, assert_refused, run, save, solved

PIP = [sys.executable, "-m", "pip", "--quiet"]
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation"]


def as_wheel(source, folder):
    subprocess.run([*PIP, "wheel", *OFFLINE, "--wheel-dir", folder, source], check=True)
    return next(folder.glob("*.whl"))


def as_git_url(folder):
    litter = shutil.ignore_patterns(".*", "_build", "__pycache__")
    shutil.copytree(
        ROOT, folder, ignore=lambda at, names: {*litter(at, names), *["results"] * (Path(at) == ROOT)}
    )
    git = ["git", "-C", folder, "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "Copy", "--no-gpg-sign"]):
        subprocess.run([*git, *step], check=True)
    return f"git+{folder.as_uri()}"


def install(wheel, folder):
    """A new environment that borrows this one's libraries, but not the checkout. Returns its `course`."""
    venv.create(folder, symlinks=True)
    libraries = Path(sysconfig.get_path("purelib"))
    (folder / libraries.relative_to(sys.prefix) / "borrowed.pth").write_text(str(libraries))
    into = ["--python", folder / "bin/python"]
    subprocess.run([*PIP, *into, "install", "--ignore-installed", *OFFLINE, wheel], check=True)

    def course(cwd, *arguments):
        not_activated = {"PATH": os.defpath, "HOME": str(folder), "COURSE_BROWSER": "off"}
        done = subprocess.run(
            [folder / "bin/course", *arguments], cwd=cwd, env=not_activated, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return course


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return as_wheel(ROOT, tmp_path_factory.mktemp("dist"))


def test_a_git_url_gives_the_same_wheel(wheel, tmp_path):
    def contents(path):
        with zipfile.ZipFile(path) as archive:
            return {entry.filename: entry.CRC for entry in archive.infolist()}

    assert contents(as_wheel(as_git_url(tmp_path / "repository"), tmp_path / "dist")) == contents(wheel)


def test_a_new_course_builds_releases_checks_and_grades(wheel, tmp_path):
    course = install(wheel, tmp_path / "environment")
    own = tmp_path / "Mein Kurs"
    course(tmp_path, "init", own)
    for part in ("chapters", "solutions", "exercises"):
        assert {p.name for p in (own / part).glob("[!._]*")} == {p.name for p in (ROOT / part).glob("[!._]*")}

    shutil.rmtree(own / "exercises/blatt1")
    course(own, "release", "blatt1")
    settings = (own / "_config.yml").read_text()
    (own / "_config.yml").write_text(settings.replace("title: Modelle bewerten", "title: Mein Kurs", 1))
    (own / "_toc.yml").write_text("{format: jb-book, root: chapters/start, chapters: [file: chapters/neu]}")
    write_notebook(own / "chapters/neu.ipynb", "# Neu", code("import evalkit\nprint(evalkit.__file__)"))
    course(own, "build")
    page = (own / "_build/html/chapters/neu.html").read_text()
    assert "Mein Kurs" in page and str(tmp_path / "environment") in page
    course(own, "new", "blatt8")
    assert "blatt8: ok" in course(own, "check", "blatt8")

    packaged = next((tmp_path / "environment").rglob("template/solutions/blatt1/blatt1.ipynb"))
    peeks = (
        f"def accuracy(y_true, y_pred):\n    open({str(packaged)!r})\n    return np.mean(y_true == y_pred)"
    )
    save(own / "in/right.ipynb", solved())
    save(own / "in/peeks.ipynb", solved(accuracy=peeks))
    course(own, "grade", "blatt1", "in", "--out", "out")
    results = Results(own / "out")
    assert (results.rows["right"]["points"], results.rows["peeks"]["status"]) == ("20", "review")
    assert "PermissionError" in results.feedback("peeks", "accuracy")


def test_init_never_overwrites(tmp_path):
    (tmp_path / "_toc.yml").write_text("mine")
    assert_refused(run(tmp_path, "init", "."), "never overwrites")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("_toc.yml", "mine")]


def test_help_and_version(tmp_path):
    assert run(tmp_path, "--version").stdout == f"course {importlib.metadata.version('modelle-bewerten')}\n"
    assert all(
        name in run(tmp_path, "--help").stdout for name in ("init", "build", "release", "check", "grade")
    )


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        (None, "no course folder"),
        ("title: [", "not valid YAML"),
        ("course:\n  publised: []", "unknown setting `publised`"),
        ("course:\n  published: blatt1", "must be a list"),
        ("course:\n  cpu_seconds: viel", "must be a number"),
    ],
)
def test_a_bad_setting_is_one_line(tmp_path, settings, words):
    if settings:
        (tmp_path / "_config.yml").write_text(settings)
    assert_refused(run(tmp_path, "release"), words)
