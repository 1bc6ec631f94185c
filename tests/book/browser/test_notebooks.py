"""The page's rules for carrying answers into a corrected sheet, and for reading a student's file."""

import json

import pytest

from coursekit.book.browser.folder import PAGE
from coursekit.grader.notebook.reading import read_cells
from coursekit.lms.submissions import File
from tests.coursekit.grading import answer, code, markdown, notebook_of
from tools.plain_server import serving

CALL = """async ([expression, names]) => {
    const all = { ...(await import("./notebooks.js")), ...(await import("./upload.js")), ...names };
    all.file = new Uint8Array(names.file);
    return new Function(...Object.keys(all), `return ${expression}`)(...Object.values(all));
}"""
FROM_FILE = "fromFile(file, normalized(sheet))"


def saved(notebook, encoding="utf-8"):
    return [*json.dumps(notebook).encode(encoding)]


def given(name, text):
    cell = markdown(text, grade_id=name, locked=True)
    cell["metadata"]["editable"] = False
    return cell


def own(text):
    return code(text) | {"id": text}


TEXT, STUB, NEXT = given("text", "Aufgabe"), answer("a", "Vorlage"), given("next", "Weiter")
SHEET, MINE, CORRECTED = [TEXT, STUB, NEXT], answer("a", "meins"), given("text", "korrigiert")


@pytest.fixture(scope="module")
def call(browser):
    with serving(PAGE) as address, browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{address}page.css")
        yield lambda expression, **names: page.evaluate(CALL, [expression, names])


@pytest.mark.parametrize(
    ("hers", "corrected", "expected"),
    [
        ([TEXT, MINE, NEXT], [CORRECTED, STUB, NEXT], ["korrigiert", "meins", "Weiter"]),
        (
            [own("x"), TEXT, MINE, own("y"), NEXT],
            [NEXT, TEXT, STUB],
            ["x", "Weiter", "Aufgabe", "meins", "y"],
        ),
        ([TEXT, STUB, NEXT], [TEXT, answer("a", "neu"), NEXT], ["Aufgabe", "neu", "Weiter"]),
        ([TEXT, MINE, NEXT], [TEXT, answer("a", "neu")], ["Aufgabe", "neu", "meins"]),
        ([TEXT, MINE, NEXT], [TEXT, NEXT], ["Aufgabe", "meins", "Weiter"]),
        ([TEXT, MINE, answer("a", "Kopie"), NEXT], SHEET, ["Aufgabe", "meins", "Kopie", "Weiter"]),
        ([given("text", "Notiz"), MINE], [CORRECTED, STUB], ["korrigiert", "Notiz", "meins"]),
        ([TEXT, MINE], [TEXT, given("a", "entfällt")], ["Aufgabe", "entfällt", "meins"]),
    ],
    ids=["text", "own cells", "untouched", "template", "task gone", "copy", "edited text", "no answer now"],
)
def test_a_correction_keeps_all_that_she_wrote(call, hers, corrected, expected):
    work = call(
        "carryOver({ notebook: normalized(hers), base: normalized(base) }, normalized(corrected)).work",
        hers=notebook_of(hers),
        base=notebook_of(SHEET),
        corrected=notebook_of(corrected),
    )
    cells = work["notebook"]["cells"]
    assert [cell["source"].split()[-1] for cell in cells] == expected
    names = [cell["metadata"]["nbgrader"]["grade_id"] for cell in cells if cell["metadata"].get("nbgrader")]
    assert names == [cell["metadata"]["nbgrader"]["grade_id"] for cell in corrected]
    assert len({cell["id"] for cell in cells}) == len(cells)


@pytest.mark.parametrize(
    ("hers", "outdated"),
    [
        ([TEXT, MINE, own("x"), NEXT], False),
        ([NEXT, TEXT, MINE, MINE], False),
        ([given("text", ["Auf", "gabe"]), MINE, NEXT], False),
        ([given("text", "alt"), MINE, NEXT], True),
        ([TEXT, MINE], True),
    ],
)
def test_a_file_tells_whether_its_sheet_was_this_one(call, hers, outdated):
    expression = f"isOutdated({FROM_FILE}, normalized(sheet))"
    assert call(expression, file=saved(notebook_of(hers)), sheet=notebook_of(SHEET)) == outdated


BARE = [{"cell_type": cell["cell_type"], "source": cell["source"]} for cell in (TEXT, MINE, NEXT)]
ODD = {"cell_type": "Code ", "source": "meins", "metadata": MINE["metadata"], "outputs": [None, {}]}
FORMAT_3 = [BARE[0], {"cell_type": "code", "input": ["meins"]}, BARE[2]]


@pytest.mark.parametrize(
    "file",
    [
        saved({"cells": BARE}),
        saved({"cells": [TEXT | {"id": "a"}, ODD | {"id": "a"}, NEXT], "metadata": None}),
        saved({"nbformat": 3, "worksheets": [{"cells": FORMAT_3}]}),
        saved({"cells": BARE}, "utf-16"),
        saved({"cells": BARE}, "utf-8-sig"),
        [*json.dumps({"cells": BARE, "metadata": {"note": "\t"}}).replace("\\t", "\t").encode(), 0, 0],
    ],
    ids=["bare", "odd cells", "format 3", "UTF-16", "BOM", "raw tab and padding"],
)
def test_a_file_that_the_grader_reads_opens_as_the_sheet(call, file):
    assert len(read_cells(File("a.ipynb", bytes(file)))) == 3
    cells = call(FROM_FILE, file=file, sheet=notebook_of(SHEET))["notebook"]["cells"]
    assert [(c["source"], c["metadata"]) for c in cells] == [
        (c["source"], c["metadata"]) for c in (TEXT, MINE, NEXT)
    ]
    assert (cells[1]["outputs"], len({cell["id"] for cell in cells})) == ([], 3)


def test_an_export_from_marimo_gets_the_sheets_cells_back(call):
    test = code('for x in ["a"]:\n    assert f(x)', grade_id="test", grade=True)
    test["metadata"]["editable"] = False
    sheet = [TEXT, answer("f", "def f(x):\n    ..."), test, answer("v", "v = None")]
    rewritten = "# Cell tags: raises-exception\nfor _x in ['a']:\n    assert f(_x)"
    sources = ["import marimo as mo", "v = 3", "print(v)", "def f(x):\n    return x", rewritten]
    exported = [BARE[0], *(code(source) | {"id": f"m{n}"} for n, source in enumerate(sources))]
    work = call(FROM_FILE, file=saved(notebook_of(exported)), sheet=notebook_of(sheet))
    found = [
        (c["metadata"].get("nbgrader", {}).get("grade_id"), c["source"]) for c in work["notebook"]["cells"]
    ]
    assert found == [
        ("text", "Aufgabe"),
        ("v", "v = 3"),
        (None, "print(v)"),
        ("f", "def f(x):\n    return x"),
        ("test", test["source"]),
    ]
    with pytest.raises(Exception, match="nicht zu diesem Blatt"):
        other = [NEXT, answer("g", "def g(x):\n    ...")]
        call(FROM_FILE, file=saved(notebook_of(exported)), sheet=notebook_of(other))


@pytest.mark.parametrize("text", ["", "null", "[]", '{"nbformat": 4, "cells": [1]}', '{"nbformat": 3}'])
def test_other_files_are_refused_in_german(call, text):
    with pytest.raises(Exception, match="kein Notebook"):
        call(FROM_FILE, file=[*text.encode()], sheet=notebook_of(SHEET))


def test_a_file_cannot_declare_its_outputs_trusted(call):
    hers = notebook_of([MINE | {"metadata": MINE["metadata"] | {"trusted": True}}])
    work = call(FROM_FILE, file=saved(hers), sheet=notebook_of(SHEET))
    assert work["notebook"]["cells"][0]["metadata"] == MINE["metadata"]
