"""How students' text, formulas and pictures reach the page."""

import base64
import io
import json
import zipfile

import pytest
from bs4 import BeautifulSoup

from coursekit.grader.notebook.reading import read_cells
from coursekit.lms.submissions import File
from coursekit.marking.markup import MAX_STYLED, code, prose
from coursekit.marking.notebook import MAX_PRINTED, as_handed_in, enclosed
from tests.coursekit import grading

JPEG = base64.b64encode(b"\xff\xd8\xff" + bytes(30)).decode()


def parsed(html):
    return BeautifulSoup(html, "html.parser")


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        '<img src="https://other.example/x.png" onerror="alert(1)">',
        "[hier](https://other.example/) und <https://other.example/>",
        "[1]: https://other.example/quelle",
        "<!-- verborgen -->",
        "<b>" + "x" * MAX_STYLED,
    ],
    ids=lambda text: text[:20],
)
def test_html_and_links_stay_text(text):
    page = parsed(prose(text))
    assert {tag.name for tag in page.find_all()} <= {"p", "pre"}
    assert page.text.strip() == text
    assert parsed(code(text)).text == text


def test_markdown_and_formulas_are_set_without_styles_or_headings():
    text = "# Titel\n**fett** $a_1 < b_1$\n\n$$x*y*z$$\n\n\\begin{align}</span>\\end{align}\n\n|a|\n|-:|\n|1|"
    page = parsed(prose(text))
    assert [tag.text for tag in page.select(".formula")] == [
        "a_1 < b_1",
        "x*y*z",
        r"\begin{align}</span>\end{align}",
    ]
    assert (page.strong.text, page.td.text, page.select_one("p.heading").text) == ("fett", "1", "Titel")
    assert not page.select("[style], h1")


def test_only_pictures_in_the_notebook_are_shown_and_each_once():
    text = "![a](attachment:mein%20bild.jpg) ![b](https://other.example/x.png) ![c](skizze.png)"
    page = parsed(prose(text, {"mein bild.jpg": "data:one", "nirgends.png": "data:two"}))
    assert [image["src"] for image in page.select("img")] == ["data:one", "data:two"]
    assert ["skizze.png" in tag.text for tag in page.select(".missing")] == [False, True]


def test_code_keeps_its_lines_and_marks_those_asked_for():
    lines = parsed(code('x = """a\n\nb"""\n  y = 1\n', {"y = 1"})).pre.contents
    assert [(line.name, line.text) for line in lines[2:]] == [
        ("span", 'b"""'),
        ("mark", "  y = 1"),
        ("span", ""),
    ]


def notebook_file(name, *cells):
    return File(name, json.dumps(grading.notebook_of(list(cells))).encode())


def test_a_large_photo_comes_from_the_graded_version_in_a_zip():
    photo = JPEG + "A" * 2_000_000
    versions = [
        notebook_file(
            name, grading.markdown("![](attachment:a)") | {"attachments": {"a": {"image/jpeg": data}}}
        )
        for name, data in (("alt.ipynb", JPEG), ("neu.ipynb", photo))
    ]
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for file in versions:
            archive.writestr(file.name, file.data)
    (shown,) = as_handed_in(read_cells(versions[1]), [File("x.zip", packed.getvalue())], "x.zip/neu.ipynb")
    assert shown.attachments == {"a": f"data:image/jpeg;base64,{photo}"}


@pytest.mark.parametrize("has_files", [True, False])
def test_stored_outputs_are_shown_and_odd_ones_passed_over(has_files):
    outputs = [
        {"output_type": "stream", "text": ["\x1b[31m0.93\n", "x" * 9000]},
        {"output_type": "display_data", "data": {"image/jpeg": JPEG, "text/plain": "<Figure>"}},
        *(None, 3, {"data": []}),
    ]
    file = notebook_file("a.ipynb", grading.code("plot()") | {"outputs": outputs, "attachments": 1})
    (shown,) = as_handed_in(read_cells(file), [file] * has_files, "a.ipynb")
    printed, picture = shown.outputs
    assert printed.content.startswith("0.93\nxx") and len(printed.content) < MAX_PRINTED + 50
    assert picture.content == f"data:image/jpeg;base64,{JPEG}"


def test_pictures_and_modules_in_a_zip_are_shown_and_other_files_named():
    contents = {
        "b1.ipynb": "{}",
        "1.ipynb": "{}",
        "Foto.JPG": "x" * 90_000,
        "hilfe.py": "x = 1",
        "a.html": "<b>",
    }
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    found = enclosed([File("a.zip", data.getvalue())], "a.zip/b1.ipynb")
    shown = {one.file.name.removeprefix("a.zip/"): one.shown for one in found}
    assert {name for name in shown if not shown[name]} == {"1.ipynb", "a.html"}
    assert shown["hilfe.py"].cell.source == "x = 1"
    assert shown["Foto.JPG"].attachments == {"a.zip/Foto.JPG": "data:image/jpeg;base64," + "eHh4" * 30_000}
