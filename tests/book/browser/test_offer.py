"""Which sheets get a link, and what a build does without the runtime."""

import json
import logging
import sys
import zlib

import pytest

from coursekit.book.browser.needs import lacking
from coursekit.book.browser.offer import Offer
from coursekit.book.browser.runtime import provide_runtime
from coursekit.course.folder import load_course
from tests.book.support import ROOT, code, read_html, write_notebook

MODULES = frozenset({*sys.stdlib_module_names, "numpy"})


@pytest.fixture
def own(tmp_path):
    (tmp_path / "_config.yml").write_text("title: Kurs")
    write_notebook(tmp_path / "exercises/eins/eins.ipynb", "# Eins")
    return load_course(tmp_path)


@pytest.mark.parametrize(
    ("source", "needs"),
    [
        ("import numpy.linalg, math\nfrom evalkit import datasets, selfcheck, report", []),
        ("%time x = 1\ny = (1\n  != 2)\nimport helfer", []),
        ("try:\n    import tqdm\nexcept ImportError:\n    pass", []),
        ("import os, pandas as pd", ["pandas"]),
        ("def f():\n    from sklearn.metrics import f1_score", ["sklearn"]),
        ("import scipy\ndef f(x):\n    ___ = ?", ["scipy"]),
        ("from paket import zeichnen", ["seaborn"]),
        ("from evalkit.plots import style", ["matplotlib"]),
        ("%matplotlib inline", ["matplotlib"]),
        ("import multiprocessing", ["multiprocessing"]),
        ("!ls", ["a shell"]),
    ],
)
def test_what_a_sheet_needs(own, source, needs):
    folder = write_notebook(own.exercise("eins"), code(source)).parent
    (folder / "helfer.py").write_text("import numpy, helfer")
    (folder / "paket").mkdir()
    (folder / "paket/zeichnen.py").write_text("from .farben import rot")
    (folder / "paket/farben.py").write_text("def rot():\n    import seaborn")
    assert lacking(own, "eins", MODULES) == needs


def test_the_model_answer_counts_and_a_hidden_test_does_not(own):
    answer = code("import scipy", nbgrader={"solution": True})
    write_notebook(own.solution("eins"), answer, code("import sklearn", nbgrader={"grade": True}))
    assert lacking(own, "eins", MODULES) == ["scipy"]


@pytest.mark.usefixtures("course")
def test_all_sheets_of_this_course_run_in_the_browser():
    ours, modules = load_course(ROOT), provide_runtime().modules
    assert {sheet: needs for sheet in ours.sheets if (needs := lacking(ours, sheet, modules))} == {}


def test_the_site_links_only_to_what_runs(course):
    site = course / "_build/html"
    rows = read_html(site / "chapters/uebungen.html").select(".sheet-list tbody tr")
    assert [[cell.text for cell in row.select("td")[1:]] for row in rows] == [
        ["Im Browser öffnen", "20"],
        ["Im Browser öffnen", "zum Üben, ohne Abgabe"],
        ["nur im Kurspaket", "0"],
    ]
    assert read_html(site / "chapters/start.html").select_one("a.browser-start")["href"].endswith("=probe")
    log = (course / "build.log").read_text(encoding="utf-8")
    assert 'tabellen has no link "Im Browser öffnen": it needs pandas' in log
    listed = json.loads((site / "browser/sheets.json").read_bytes())["sheets"]
    assert [sheet["name"] for sheet in listed] == ["blatt1", "probe"]
    sheet = "exercises/blatt1/blatt1.ipynb"
    assert (site / "browser/files" / sheet).read_bytes() == (course / sheet).read_bytes()


def test_the_browsers_folder_stays_small_enough_to_upload(course):
    files = [path for path in (course / "_build/html/browser").rglob("*") if path.is_file()]
    assert 10e6 < sum(len(zlib.compress(path.read_bytes(), 1)) for path in files) < 18e6


@pytest.mark.parametrize(
    ("npm", "cause"),
    [
        (None, "npm is not installed"),
        (
            "echo 'npm error code ENOTFOUND' >&2; echo more >&2; exit 1",
            "npm failed: npm error code ENOTFOUND",
        ),
        ("echo other > pyodide-314.0.7.tgz", "is not the pinned file"),
    ],
)
def test_without_the_runtime_there_is_one_line_and_no_link(own, tmp_path, monkeypatch, caplog, npm, cause):
    (tmp_path / "bin").mkdir()
    for name, script in {"node": "exit 0", "npm": npm}.items():
        if script:
            (tmp_path / "bin" / name).write_text(f"#!/bin/sh\n{script}\n")
            (tmp_path / "bin" / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.delenv("COURSE_BROWSER")
    (own.site / "browser").mkdir(parents=True)
    with caplog.at_level(logging.INFO):
        offer = Offer(own, {"eins": "Eins"})
        offer.write(own.site, with_sheets=True)
    assert offer.addresses == {}
    assert list(own.site.iterdir()) == list((tmp_path / "cache").glob("*/*")) == []
    ((_, level, line),) = caplog.record_tuples
    assert (level, line.count("\n")) == (logging.INFO, 0)
    assert cause in line
