"""The scratch folder, with whatever a student's files and code can make of it."""

import os

import pytest

from coursekit.grader.sandbox import quotas, scratch


@pytest.fixture
def folders(tmp_path):
    own, files = tmp_path / "scratch", tmp_path / "files"
    own.mkdir()
    (files / "data").mkdir(parents=True)
    for name in ("data/a.txt", "data/b.txt", "top.txt"):
        (files / name).write_text("sheet")
    scratch.furnish(own, files, ())
    return own, files


def test_a_students_files_never_change_the_sheets_or_leave_the_folder(folders, tmp_path):
    own, files = folders
    students = {"data/a.txt": b"student", "top.txt": b"student", "new/c.txt": b"student"}
    odd = ["../out.txt", f"{tmp_path}/out.txt", "top.txt/below", "data/b.txt/below", "data", "x" * 300, "a\0"]
    scratch.place(own, students | dict.fromkeys(odd, b"odd"))
    assert scratch.written(own) == students
    assert (own / "data/b.txt").read_text() == "sheet"
    assert {path.read_text() for path in files.rglob("*.txt")} == {"sheet"}
    assert not (tmp_path / "out.txt").exists()


def test_folders_of_any_depth_count_and_are_emptied(folders, monkeypatch):
    own, files = folders
    assert not scratch.is_full(own)
    monkeypatch.chdir(own)
    for _ in range(quotas.SCRATCH_FILES + 200):
        os.mkdir("deeper")  # noqa: PTH102
        os.chdir("deeper")
    os.chdir(own)
    assert scratch.is_full(own)
    (own / "deeper").chmod(0)
    scratch.empty(own)
    assert list(own.iterdir()) == []
    assert len(list(files.rglob("*.txt"))) == 3
