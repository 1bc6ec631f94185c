"""When the build may take a chapter's stored outputs."""

import shutil

import nbformat
import pytest
from nbformat import v4

from coursekit.book import stored
from coursekit.book.refresh import refresh_notebook
from coursekit.book.stored import STAMP, Outputs, fingerprint, read_chapter
from coursekit.errors import CourseError
from tests.book.support import CHAPTERS, ROOT, code, store, write_notebook


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_the_shipped_outputs_are_current(chapter):
    assert read_chapter(ROOT / f"{chapter}.ipynb").outputs is Outputs.CURRENT, "run `course refresh`"


EDITS = {
    "prose": (lambda n: n.cells[0].update(source="# Anders"), Outputs.CURRENT),
    "new prose": (lambda n: n.cells.append(v4.new_markdown_cell("Neu")), Outputs.CURRENT),
    "folded": (lambda n: n.cells[1].metadata.update(tags=["hide-input"], scrolled=True), Outputs.CURRENT),
    "saved by Jupyter": (lambda n: n.metadata.update(language_info={"name": "python"}), Outputs.CURRENT),
    "code": (lambda n: n.cells[1].update(source="print(2)"), Outputs.OUTDATED),
    "order": (lambda n: n.cells.reverse(), Outputs.OUTDATED),
    "cell deleted": (lambda n: n.cells.pop(), Outputs.OUTDATED),
    "cell skipped": (lambda n: n.cells[1].metadata.update(tags=["skip-execution"]), Outputs.OUTDATED),
    "outputs cleared": (lambda n: n.cells[1].outputs.clear(), Outputs.OUTDATED),
    "output of a trial": (lambda n: n.cells[1].outputs[0].update(text="2\n"), Outputs.OUTDATED),
    "no stamp": (lambda n: n.metadata.pop(STAMP), Outputs.OUTDATED),
    "damaged stamp": (lambda n: n.metadata.update({STAMP: "?"}), Outputs.OUTDATED),
    "evalkit": (lambda n: n.metadata[STAMP].update(evalkit="0"), Outputs.FROM_OTHER_EVALKIT),
}


@pytest.mark.parametrize(("edit", "outputs"), EDITS.values(), ids=EDITS)
def test_only_what_a_run_depends_on_outdates_them(tmp_path, edit, outputs):
    path = store(write_notebook(tmp_path / "a.ipynb", "# A", code("print(1)"), code("x = 1")), "1\n")
    notebook = nbformat.read(path, 4)
    edit(notebook)
    nbformat.write(notebook, path)
    assert read_chapter(path).outputs is outputs


@pytest.mark.parametrize(
    ("source", "file", "counts"),
    [
        ("pd.read_csv('Größen.csv')", "chapters/Größen.csv", True),
        ('open("../daten/a.txt")', "daten/a.txt", True),
        ("Path('daten') / name", "chapters/daten/a", True),
        ("open(f'{year}.csv')", "chapters/2026.csv", True),
        ("Path().glob('*.csv')", "chapters/a.csv", True),
        ("from helfer import f", "chapters/helfer.py", True),
        ("import helfer.plots", "chapters/helfer/plots.py", True),
        ("images = text.replace('.', '..') + f'{x}' + '/'", "chapters/images/logo.png", False),
        (f"print('{'ä' * 150}')", "chapters/a.csv", False),
    ],
)
def test_a_file_that_the_code_names_counts_as_its_data(tmp_path, source, file, counts):
    path = write_notebook(tmp_path / "chapters/a.ipynb", code(source))
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).write_text("1")
    store(path)
    (tmp_path / file).write_text("2")
    assert (read_chapter(path).outputs is Outputs.OUTDATED) is counts


def test_the_fingerprint_ignores_bytecode_line_ends_and_what_only_sheets_use(tmp_path):
    for name, text in {"a/m.py": "1\n", "b/m.py": "1\r\n", "b/__pycache__/m.pyc": "", "b/own/x": ""}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
    assert fingerprint(tmp_path / "a") == fingerprint(tmp_path / "b", "own") != fingerprint(tmp_path / "b")


@pytest.fixture
def no_tensorflow(monkeypatch):
    monkeypatch.setattr(stored, "find_spec", lambda name: None)


@pytest.mark.parametrize(
    ("source", "needs"),
    [
        ("from evalkit.training import keras", True),
        ("from evalkit import plots, training", True),
        ("def f():\n    import tensorflow as tf", True),
        ("from keras import layers", True),
        ("import evalkit  # ohne keras\nprint('import tensorflow')", False),
    ],
)
def test_a_chapter_needs_tensorflow_if_it_imports_it(tmp_path, no_tensorflow, source, needs):
    assert read_chapter(write_notebook(tmp_path / "a.ipynb", code(source))).lacks_tensorflow is needs


def test_refreshing_without_tensorflow_says_so(tmp_path, no_tensorflow):
    path = shutil.copy(ROOT / "chapters/05-keras-binaer.ipynb", tmp_path / "a.ipynb")
    with pytest.raises(CourseError, match=r"a\.ipynb needs TensorFlow"):
        refresh_notebook(path)


@pytest.mark.parametrize("content", [b"", b"{", b"[]", b'{"nbformat": 4}', b"\xff"])
def test_a_broken_chapter_is_named(tmp_path, content):
    (tmp_path / "a.ipynb").write_bytes(content)
    with pytest.raises(CourseError, match=r"cannot read a\.ipynb"):
        read_chapter(tmp_path / "a.ipynb")
