"""The page's rules for carrying her answers into a corrected sheet, and for reading her file."""

import json

import pytest

from coursekit.book.browser.folder import PAGE
from tests.coursekit.grading import answer, code, markdown, notebook_of
from tools.plain_server import serving

CALL = """async ([expression, names]) => {
    const module = await import("./notebooks.js");
    const all = { ...module, ...names };
    return new Function(...Object.keys(all), `return ${expression}`)(...Object.values(all));
}"""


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
    expression = "isOutdated(fromFile(text, normalized(sheet)), normalized(sheet))"
    assert call(expression, text=json.dumps(notebook_of(hers)), sheet=notebook_of(SHEET)) == outdated


@pytest.mark.parametrize("text", ["", "null", "[]", '{"nbformat": 4, "cells": [1]}', '{"nbformat": 3}'])
def test_other_files_are_refused_in_german(call, text):
    with pytest.raises(Exception, match="kein Notebook"):
        call("fromFile(text, normalized(sheet))", text=text, sheet=notebook_of(SHEET))


def test_a_file_cannot_declare_its_outputs_trusted(call):
    hers = notebook_of([MINE | {"metadata": MINE["metadata"] | {"trusted": True}}])
    work = call("fromFile(text, normalized(sheet))", text=json.dumps(hers), sheet=notebook_of(SHEET))
    assert work["notebook"]["cells"][0]["metadata"] == MINE["metadata"]
