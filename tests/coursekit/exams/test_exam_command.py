"""`course exam`: its files, reruns and refusals."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from pypdf import PdfReader

from coursekit.commands import exam

SHORT = "exam --minutes 5 --chapters 8 --out"


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def text_of(path):
    return " ".join(page.extract_text() for page in PdfReader(path).pages)


def test_a_rerun_gives_the_same_exam_and_a_resit_another(course):
    printed = course(f"{SHORT} first")
    first = contents("first")
    papers = {f"klausur-{group}.{ending}" for group in "AB" for ending in ("pdf", "docx")}
    assert first.keys() == {*papers, "loesung-A.pdf", "loesung-B.pdf", "seed.json", ".gitignore"}
    seed = json.loads(first["seed.json"])["seed"]
    assert seed not in printed

    for name in papers:
        Path("first", name).unlink()
    course(f"{SHORT} first")
    course(f"{SHORT} copy --seed {seed}")
    course(f"{SHORT} resit")
    assert contents("first") == contents("copy") == first
    assert text_of("resit/klausur-A.pdf") != text_of("first/klausur-A.pdf")


def test_chapters_that_cannot_fill_the_time_are_named(course):
    printed = course("exam --out k --chapters 7-9 --groups 1")
    assert "chapters 7-9 cannot fill 90 minutes, only 12" in printed
    assert "No task is from chapters 7." in printed
    assert "12 Minuten für 12 Punkte" in text_of("k/klausur-A.pdf")


@pytest.mark.parametrize("name", ["klausur-A.docx", "klausur-A.pdf"])
def test_an_edited_file_is_never_replaced(course, name):
    course(f"{SHORT} k")
    Path("k", name).write_bytes(b"with my own task")
    before = contents("k")
    assert f"{name} has been edited" in course(f"{SHORT} k")
    assert name in course(f"{SHORT} k --chapters 11", status=1)
    assert contents("k") == before


def test_other_options_replace_the_exam_and_name_the_way_back(course):
    course(f"{SHORT} k")
    before = contents("k")
    assert "--minutes 5 --groups 2 --chapters 8;" in course(f"{SHORT} k --chapters 11 --groups 1")
    assert not list(Path("k").glob("*-B.*"))
    course(f"{SHORT} k")
    assert contents("k")["loesung-B.pdf"] == before["loesung-B.pdf"]


def test_neither_another_seed_nor_another_release_replaces_an_exam(course, monkeypatch):
    course(f"{SHORT} k")
    before = contents("k")
    assert "another seed" in course(f"{SHORT} k --seed neu", status=1)
    monkeypatch.setattr(exam, "private_variants", lambda kind, wanted, _: kind.public_variants[:wanted])
    assert "this release draws other tasks" in course(f"{SHORT} k", status=1)
    assert contents("k") == before


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--chapters 1-2", "no tasks"),
        ("--minutes 2", "the shortest takes 3"),
        ("--groups 13", "at most 12"),
        ("--seed=", "--seed"),
        ("--out _toc.yml", "is a file"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(course, options, words):
    assert words in course(f"exam --out k {options}", status=1)
    assert not Path("k").exists()


@pytest.mark.parametrize(
    "folder", ["chapters", "solutions/blatt1/k", "_build/html/k", "_static", "k/../chapters/k"]
)
def test_nothing_is_written_where_the_site_takes_files_from(course, folder):
    before = sorted(Path().rglob("*"))
    assert "students" in course(f"{SHORT} {folder}", status=1)
    assert "students" in course(f"quiz --chapters 8 --out {folder}/bank.xml", status=1)
    assert sorted(Path().rglob("*")) == before


def test_git_takes_nothing(course):
    def untracked():
        return subprocess.check_output(["git", "status", "--porcelain", "--untracked-files=all"])

    subprocess.run(["git", "init", "--quiet"], check=True)
    before = untracked()
    course(f"{SHORT} klausur")
    course(f"{SHORT} .")
    course("quiz --chapters 8 --out bank.xml")
    assert "git" in course(f"{SHORT} .course-update/k", status=1)
    assert untracked() == before


def test_both_commands_import_without_the_modules_that_windows_lacks():
    script = (
        "import sys, coursekit.commands.exam, coursekit.commands.quiz\n"
        "print([name for name in sys.modules if name.startswith('coursekit.grader.sandbox')])"
    )
    lacking = "import sys; sys.modules.update(dict.fromkeys(['fcntl', 'resource', 'pwd', 'grp', 'termios']))"
    assert subprocess.check_output([sys.executable, "-c", f"{lacking}\n{script}"], text=True) == "[]\n"
