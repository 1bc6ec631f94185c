import os
import pickle
import subprocess
import sys
import zipfile

import pytest

from coursekit.errors import CourseError
from coursekit.lms import limits
from coursekit.lms.download import collect
from coursekit.lms.submissions import Unreadable
from tests.coursekit.lms.downloads.made_up import as_folder, as_zip, notebook, zipped


def causes(source):
    """Per student, why the files cannot be read, or None."""
    found = {}
    with collect(source, "blatt1") as download:
        for submission in download.submissions:
            try:
                download.files(submission)
                found[submission.student] = None
            except Unreadable as error:
                found[submission.student] = error.cause
    return found


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("missing.zip", None, "there is no ZIP or folder"),
        ("half.zip", zipped({"a.ipynb": notebook()})[:-30], "damaged or incomplete"),
        ("nothing.zip", zipped({".DS_Store": b""}), "holds no submissions"),
        ("blatt1.ipynb", notebook(), "put it into a folder"),
    ],
)
def test_a_source_that_is_none_is_refused(tmp_path, name, data, message):
    if data:
        (tmp_path / name).write_bytes(data)
    with pytest.raises(CourseError, match=message):
        collect(tmp_path / name, "blatt1")


def test_only_notebooks_and_zips_are_held_whole(tmp_path):
    large = notebook("x = 1\n" * 5000)
    entries = {"a/blatt1.ipynb": large, "a/ohne_endung": large, "a/film.mp4": b"x" * 50_000}
    with collect(as_zip(tmp_path, entries), "blatt1") as download:
        sizes = [len(file.data) for file in download.files(download.submissions[0])]
    assert sizes == [len(large), 2048, len(large)]


@pytest.mark.parametrize(
    ("size", "cause"),
    [(101, "blatt1.ipynb is too large: 101 MB, the limit is 100 MB"), (5000, "the submission is too large")],
)
def test_a_notebook_past_the_limit_concerns_one_student(tmp_path, size, cause):
    source = as_folder(tmp_path, {"a/blatt1.ipynb": notebook(), "b/blatt1.ipynb": notebook()})
    os.truncate(source / "a/blatt1.ipynb", size * limits.MB)
    found = causes(source)
    assert cause in found["a"]
    assert found["b"] is None


def test_a_corrupt_entry_concerns_one_student(tmp_path):
    data = zipped({"a.ipynb": notebook("x = 1"), "b.ipynb": notebook()}, zipfile.ZIP_STORED)
    (tmp_path / "d.zip").write_bytes(data.replace(b"x = 1", b"x = 2"))
    assert causes(tmp_path / "d.zip") == {
        "a": "a.ipynb is damaged (Bad CRC-32 for file 'a.ipynb')",
        "b": None,
    }


def test_links_and_pipes_are_never_opened(tmp_path):
    (tmp_path / "secret").mkdir()
    (tmp_path / "secret/blatt1.ipynb").write_bytes(notebook())
    source = as_folder(tmp_path, {"a/": b"", "b/own.ipynb": notebook(), "c/": b""})
    for student in "ab":
        (source / student / "blatt1.ipynb").symlink_to(tmp_path / "secret/blatt1.ipynb")
    (source / "b/more").symlink_to(tmp_path / "secret")
    (source / "d").symlink_to(tmp_path / "secret")
    os.mkfifo(source / "c/blatt1.ipynb")
    found = causes(source)
    assert [student for student, cause in found.items() if cause and "not followed" in cause] == [
        "a",
        "c",
        "d",
    ]
    with collect(source, "blatt1") as download:
        assert [file.name for file in download.files(download.submissions[1])] == ["own.ipynb"]
        assert download.submissions[1].doubts == ("the symbolic link blatt1.ipynb was not followed",)


def test_unreadable_crosses_a_process_boundary():
    error = pickle.loads(pickle.dumps(Unreadable("empty", "leer")))
    assert (error.cause, error.german, str(error)) == ("empty", "leer", "empty")


def test_collecting_loads_no_heavy_library():
    code = "import sys, coursekit.lms.download; print({'numpy', 'nbformat'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
