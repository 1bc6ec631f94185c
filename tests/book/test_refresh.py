"""Stored outputs: how they are written, and that nbval really holds the chapters to them."""

import re
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbval.plugin import find_comment_markers, find_metadata_tags

from conftest import TrainedText
from coursekit.book.refresh import output_faults, refresh_notebook
from coursekit.book.stored import Outputs, read_chapter
from coursekit.errors import CourseError
from tests.book.support import CHAPTERS, ROOT, code, write_notebook

GLUE = "from myst_nb import glue\nglue('a', '87,5 %', display=False)"


def test_refreshing_twice_gives_the_same_file(tmp_path):
    path = write_notebook(tmp_path / "a.ipynb", code("print(6, flush=True)\nprint(7)"))
    refresh_notebook(path)
    first = path.read_bytes()
    refresh_notebook(path)
    assert path.read_bytes() == first
    assert read_chapter(path).outputs is Outputs.CURRENT
    assert [output.text for output in nbformat.read(path, as_version=4).cells[0].outputs] == ["6\n7\n"]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("1 / 0", "cell 2 raised ZeroDivisionError"),
        ("import warnings\nwarnings.warn('x')", "cell 2 writes to stderr"),
        ("import os\nos.getcwd()", "cell 2 shows a path"),
        ("object()", "cell 2 shows a path or a memory address"),
    ],
)
def test_a_faulty_cell_is_named_and_nothing_is_stored(tmp_path, source, cause):
    path = write_notebook(tmp_path / "chapters/a.ipynb", "# A", code(source))
    before = path.read_bytes()
    with pytest.raises(CourseError, match=cause):
        refresh_notebook(path)
    assert path.read_bytes() == before


def test_nbval_fails_exactly_the_cells_whose_stored_output_is_wrong(tmp_path):
    cases = [  # a cell, the change to its stored output, and the outcome
        (code("print(584)"), ("584", "584"), "PASSED"),
        (code("print(584)"), ("584", "585"), "FAILED"),
        (code("0.9693"), ("0.9693", "0.9694"), "FAILED"),
        (code(GLUE, "remove-cell"), ("87,5", "87,6"), "FAILED"),
        (code(GLUE, "remove-cell", "trained"), ("87,5", "87,6"), "PASSED"),
        (code("print('Recall', 0.7455)", "trained"), ("0.7455", "0.744"), "PASSED"),
        (code("print('Recall', 0.7455)", "trained"), ("0.7455", "0.9455"), "FAILED"),
        (code("print('Recall', 0.7455)", "trained"), ("Recall", "Precision"), "FAILED"),
    ]
    path = write_notebook(tmp_path / "chapters/a.ipynb", *(cell for cell, _, _ in cases))
    refresh_notebook(path)
    stored = nbformat.read(path, as_version=4)
    for cell, (_, change, _) in zip(stored.cells, cases, strict=True):
        texts = cell.outputs[0].get("data", cell.outputs[0])
        texts.update({kind: text.replace(*change) for kind, text in texts.items()})
    nbformat.write(stored, path)
    for folder in ["solutions", "exercises", "_build"]:
        write_notebook(tmp_path / folder / "blatt/blatt.ipynb", code("1 / 0"))
    shutil.copy(ROOT / "conftest.py", tmp_path)
    command = [sys.executable, "-m", "pytest", "--nbval", "-v", "--color=no"]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert re.findall(r"Cell \d+ (PASSED|FAILED) ", report) == [outcome for _, _, outcome in cases]


@pytest.mark.parametrize(
    ("stored", "fresh", "same"),
    [
        ("[[9031   77]\n [ 227  665]]", "[[9029   79]\n [ 225  667]]", True),
        ("[[9031   77]\n [ 227  665]]", "[[9031  177]\n [ 227  665]]", False),
        ("[ 99 100]", "[98 99]", True),
        ("[1 2 3]", "[1 2]", False),
        ("[0.    0.998]", "[0.001 1.   ]", True),
        ("'1.002'", "'998'", True),
        ("'9.031'", "'8.031'", False),
        ("'1.234.567'", "'1.234.570'", True),
        ("'0,3 %'", "'0,4 %'", True),
        ("'96,9 %'", "'86,9 %'", False),
        ("1.2e-05", "3e-06", True),
        ("1.2e-05", "0.5", False),
        ("0.83", "-0.83", False),
    ],
)
def test_trained_numbers_may_move_only_a_little(stored, fresh, same):
    assert (TrainedText(stored) == TrainedText(fresh)) is same


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_every_cell_is_stored_clean_and_compared(chapter):
    stored = nbformat.read(ROOT / f"{chapter}.ipynb", as_version=4)
    cells = [cell for cell in stored.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in cells] == list(
        range(1, len(cells) + 1)
    )  # nbval ignores unrun cells
    assert list(output_faults(stored, ROOT)) == []
    for cell in cells:
        assert [*find_comment_markers(cell.source), *find_metadata_tags(cell.metadata)] == []
        assert "skip-execution" not in cell.metadata.get("tags", [])


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_only_cells_after_a_training_are_masked_and_their_range_is_asserted(chapter):
    cells = [cell for cell in nbformat.read(ROOT / f"{chapter}.ipynb", 4).cells if cell.cell_type == "code"]
    masked = [index for index, cell in enumerate(cells) if "trained" in cell.metadata.get("tags", [])]
    if masked:
        assert re.search(r"fit\(|cross_val", "".join(cell.source for cell in cells[: masked[0] + 1]))
        assert any("assert " in cell.source for cell in cells[masked[0] :])
