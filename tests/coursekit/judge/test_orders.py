"""Which statements run when a notebook is put in the order that a live kernel would allow."""

import pytest

from coursekit.grader.judge.orders import as_saved, tidied
from coursekit.grader.notebook.cells import Cell
from coursekit.grader.notebook.notebook import Notebook
from coursekit.sheets.code.statements import split_cell
from coursekit.sheets.sheet import load_sheet
from tests.coursekit.grading import answer, code, graded
from tests.coursekit.own_sheet import own_course, solution

F, STUB = "def f():\n    return 1", "def f():\n    s = 0\n    raise NotImplementedError\n    return s"
MODEL = "def f():\n    s = 0\n    ### BEGIN SOLUTION\n    s = 1\n    ### END SOLUTION\n    return s"
CELLS = [
    code("data = [1, 2]"),
    answer("a", MODEL),
    graded("f", "assert f() == 1"),
    solution("b", "", "v = f()"),
    graded("v", "assert v == 1"),
]


@pytest.fixture(scope="module")
def sheet(tmp_path_factory):
    return load_sheet(own_course(tmp_path_factory.mktemp("course"), CELLS), "own")


def notebook(sheet, sources, counts=None):
    counts = counts or [0] * len(sources)
    return Notebook(sheet, [Cell("code", text, count=n) for text, n in zip(sources, counts, strict=True)])


def texts(statements):
    return [statement.text for statement in statements]


@pytest.mark.parametrize(
    "cells",
    [
        ["v = f()", F],
        ["def f():\n    return 2", "v = f()", F],
        [F, STUB, "v = f()"],
        [F, "v = f()", "v = None"],
        [F, "f = f()", "v = f()"],
        ["v = a", "a = b - 1", "b = len(data)"],
        ["v = 0\nn = size()\nfor _ in range(n):\n    v += 1", "size = lambda: 1"],
    ],
)
def test_a_notebook_that_only_a_live_kernel_could_run_is_put_in_order(sheet, cells):
    names = {"data": [1, 2]}
    for statement in tidied(notebook(sheet, cells), sheet.tasks[1]):
        eval(statement.code, names)
    assert names["v"] == 1


def test_a_function_runs_with_what_it_needs_and_nothing_else(sheet):
    cells = ["data = [1, 2]", "k = 1", "print(1)", "def f():\n    return k", "assert f() == 1", "v = f()"]
    assert {*texts(tidied(notebook(sheet, cells), sheet.tasks[0]))} == {cells[1], cells[3]}


def test_a_lent_function_is_left_out(sheet):
    assert texts(tidied(notebook(sheet, [F, "v = f()"]), sheet.tasks[1], without={"f"})) == ["v = f()"]


def test_the_saved_counts_give_an_order_only_if_it_is_another_one(sheet):
    cells = ["v = k", "k = 1"]
    assert texts(as_saved(notebook(sheet, cells, [2, 1]), sheet.tasks[1])) == cells[::-1]
    assert as_saved(notebook(sheet, cells, [1, 2]), sheet.tasks[1]) == []


@pytest.mark.parametrize(
    ("source", "expected"),
    [(STUB, True), ("v = None", True), (F, False), (STUB.replace("s = 0", "s = 1"), False), ("v = 1", False)],
)
def test_a_stub_is_what_adds_nothing_to_the_given_lines(sheet, source, expected):
    assert notebook(sheet, []).is_stub(split_cell(source)[0]) == expected
