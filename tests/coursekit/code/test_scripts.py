"""Which statements run in each of the ways to run a notebook."""

import pytest

from coursekit.sheets.code.scripts import Frame, Notebook
from coursekit.sheets.code.statements import split_cell
from coursekit.sheets.code.stubs import is_stub

FRAME = Frame(
    split_cell("data = [1, 2]"),
    (),
    frozenset({"assert f() == 1"}),
    frozenset("fv"),
    frozenset("f"),
    frozenset({"s = 0", "return s"}),
)
F, STUB = "def f():\n    return 1", "def f():\n    s = 0\n    raise NotImplementedError\n    return s"


def texts(script):
    return [statement.text for statement in script.statements]


def value_after(script):
    names = {"data": [1, 2]}
    for statement in script.statements:
        eval(statement.code, names)
    return names["v"]


def test_as_written_nothing_is_left_out_but_the_setup_that_has_run():
    cells = ["data = [1, 2]", "import tqdm", F, "assert f() == 1", "print(1)", "v = f()"]
    notebook = Notebook(FRAME, cells)
    assert texts(notebook.as_written) == cells[1:]
    assert texts(notebook.needed("v")) == [F, "v = f()"]
    assert texts(notebook.up_to(3)) == cells[1:4]
    assert not notebook.is_out_of_order("v")


@pytest.mark.parametrize(
    "cells",
    [
        ["v = f()", F],
        ["def f():\n    return 2", "v = f()", F],
        [F, STUB, "v = f()"],
        [F, "v = f()", "v = None"],
        [F, "f = f()", "v = f()"],
        ["sum = 3", "v = sum([1])"],
        ["v = a", "a = b - 1", "b = len(data)"],
        ["v = 0\nn = size()\nfor _ in range(n):\n    v += 1", "size = lambda: 1"],
    ],
)
def test_a_notebook_that_only_a_live_kernel_could_run_is_put_in_order(cells):
    notebook = Notebook(FRAME, cells)
    assert notebook.is_out_of_order("v")
    assert value_after(notebook.definitions_first) == 1


def test_a_lent_function_needs_nothing_of_hers():
    notebook = Notebook(FRAME, ["k = 1", "def f():\n    return k", "v = f()"])
    assert texts(notebook.needed("v", lent=frozenset("f"))) == ["v = f()"]


@pytest.mark.parametrize(
    ("code", "expected"),
    [(STUB, True), ("v = None", True), (F, False), (STUB.replace("s = 0", "s = 1"), False), ("v = 1", False)],
)
def test_a_stub_is_what_adds_nothing_to_the_given_lines(code, expected):
    assert is_stub(split_cell(code)[0], FRAME.answer_lines) == expected
