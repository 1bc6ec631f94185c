"""German spelling, by hunspell, of the pages, the slides and the sheets. words.txt adds terms."""

import os
import re
import subprocess
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from coursekit.course.folder import load_course
from tests.book.support import DECKS, PAGES, ROOT, read_html

COURSE = load_course(ROOT)
TERMS = set(Path(__file__).with_name("words.txt").read_text(encoding="utf-8").lower().split())
NOT_PROSE = "script, style, pre, code, .math, em, #quellen li"  # italics and citations are mostly English
LABELS = ["alt", "title", "aria-label", "placeholder", "data-tooltip", "data-bs-original-title"]


def misspelt(text):
    words = {word for word in re.findall(r"[^\W\d_]{2,}", text) if word.lower() not in TERMS}
    command = ["hunspell", "-d", "de_DE", "-i", "utf-8", "-l"]
    environment = {**os.environ, "LC_ALL": "C.UTF-8"}
    listed = subprocess.check_output(command, input="\n".join(words), env=environment, encoding="utf-8")
    return sorted(listed.split())


def prose(page):
    for node in page.select(NOT_PROSE):
        node.extract()
    return " ".join(
        [page.get_text(" "), *(node.get(label, "") for node in page.select("*") for label in LABELS)]
    )


def test_a_typo_and_an_english_label_are_found():
    assert misspelt("Die Größe der Matriks. Toggle sidebar") == ["Matriks", "Toggle", "sidebar"]


@pytest.mark.parametrize("page", [*PAGES, *DECKS])
def test_a_page_is_spelt_right(site, page):
    assert misspelt(prose(read_html(site / f"{page}.html"))) == []


@pytest.mark.parametrize("address", ["chapters/04-recall-precision-accuracy.html", "search.html?q=Xylophon"])
def test_the_labels_that_scripts_add_are_german(visit, address):
    assert misspelt(prose(BeautifulSoup(visit(address).content(), "html.parser"))) == []


@pytest.mark.parametrize("sheet", COURSE.sheets)
def test_a_sheet_is_spelt_right(sheet):
    cells = nbformat.read(COURSE.solution(sheet), 4).cells
    markdown = "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    html = MarkdownIt("commonmark").use(dollarmath_plugin, double_inline=True).render(markdown)
    assert misspelt(prose(BeautifulSoup(html, "html.parser"))) == []
