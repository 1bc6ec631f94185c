import base64
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coursekit.grader.notebook.cells import Cell
from coursekit.grader.notebook.reading import read_cells
from coursekit.lms.submissions import File, Unreadable
from tests.coursekit.lms.downloads.made_up import notebook

SOURCE = "größe = 1\nprint(größe)"
TEXT = notebook(SOURCE).decode()


def read(document):
    return read_cells(File("blatt1.ipynb", json.dumps(document).encode()))


def png(size=10):
    return base64.b64encode(b"\x89PNG\r\n\x1a\n" + bytes(size)).decode()


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.encode() + b"\0\0\0",
        notebook(SOURCE.replace("\n", "\r\n")),
        notebook(SOURCE.splitlines(keepends=True)),
    ],
)
def test_the_way_of_saving_changes_nothing(data):
    assert read_cells(File("blatt1.ipynb", data)) == (Cell("markdown", "# blatt1"), Cell("code", SOURCE))


@pytest.mark.parametrize(
    ("fields", "cell_id", "grade_id"),
    [
        ({"id": "a", "metadata": {"id": "colab", "nbgrader": {"grade_id": "recall"}}}, "a", "recall"),
        ({"metadata": {"id": "colab"}}, "colab", ""),
        ({"id": 3, "metadata": {"nbgrader": []}, "outputs": None, "attachments": []}, "", ""),
        ({"metadata": None}, "", ""),
    ],
)
def test_ids_come_from_whatever_metadata_is_there(fields, cell_id, grade_id):
    cells = read({"cells": [{"cell_type": "code", "source": "x", **fields}]})
    assert cells == (Cell("code", "x", cell_id, grade_id),)


def test_nbformat_3():
    cells = [
        {"cell_type": "heading", "source": ["Titel"]},
        {"cell_type": "code", "input": ["x = 1\n", "x"], "outputs": [{"png": png()}]},
    ]
    expected = (Cell("markdown", "Titel"), Cell("code", "x = 1\nx", pictures=(png(),)))
    assert read({"worksheets": [{"cells": cells}]}) == expected


def test_what_no_file_or_compiler_takes_is_replaced():
    assert read({"cells": [{"cell_type": "code", "source": "# \ud83d \0 😀"}]})[0].source == "# ? ? 😀"


def test_only_real_pngs_are_kept_up_to_a_megabyte():
    large = png(450_000)
    pictures = [large, large, '"><script>', base64.b64encode(b"GIF89a").decode(), "ä", png(1) + "\n"]
    cell = {
        "cell_type": "code",
        "attachments": {"a.png": {"image/png": png(2)}},
        "outputs": [{"data": {"image/png": picture}} for picture in pictures],
    }
    assert read({"cells": [cell]})[0].pictures == (png(2), large, png(1))


@pytest.mark.parametrize("length", range(1, len(notebook(SOURCE)), 7))
def test_a_notebook_cut_anywhere_is_called_truncated(length):
    with pytest.raises(Unreadable, match="truncated"):
        read_cells(File("blatt1.ipynb", notebook(SOURCE)[:length]))


KEYS = [
    "cells",
    "worksheets",
    "cell_type",
    "source",
    "input",
    "metadata",
    "outputs",
    "attachments",
    "data",
    "id",
]
ANY_JSON = st.recursive(
    st.none() | st.integers() | st.sampled_from(["code", "markdown", "x\r\n", ""]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=4),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.dictionaries(st.sampled_from(KEYS), ANY_JSON, max_size=4))
def test_a_cell_of_any_shape_is_read_or_refused_with_a_cause(fields):
    try:
        (cell,) = read({"cells": [{"cell_type": "code"} | fields]})
    except Unreadable as error:
        assert "cell 1" in error.cause
    else:
        assert "\r" not in cell.source + cell.id + cell.grade_id


def test_photos_and_printed_output_are_kept_for_marking():
    jpeg = base64.b64encode(b"\xff\xd8\xff\xe0").decode()
    outputs = [
        {"output_type": "stream", "text": ["\x1b[1ma\n", "b\n"]},
        {"output_type": "display_data", "data": {"image/png": png(), "text/plain": "<Figure>"}},
        {"output_type": "execute_result", "data": {"text/plain": "0.5"}},
        {"output_type": "error", "ename": "KeyError", "evalue": "1"},
    ]
    cells = [
        {"cell_type": "markdown", "source": "", "attachments": {"a.jpg": {"image/jpeg": jpeg}}},
        {"cell_type": "code", "source": "", "outputs": outputs},
        *[{"cell_type": "code", "source": "", "outputs": [{"text": "x" * 5000}]}] * 60,
    ]
    photo, code, *long = read({"cells": cells})
    assert (photo.pictures, code.pictures, code.printed) == ((jpeg,), (png(),), "a\nb\n0.5\nKeyError: 1\n")
    assert (len(long[0].printed), long[-1].printed) == (2001, "")
