"""The real book, after a lecturer has taken pages out of `_toc.yml`, on a machine without TensorFlow."""

import json
import os
import re
import shutil

import pytest

from coursekit.book.abridging import abridged
from coursekit.book.numbering import chapter_labels
from coursekit.commands.init import init
from coursekit.course.contents import read_contents
from coursekit.course.folder import load_course
from coursekit.errors import CourseError
from coursekit.sheets.lint import faults_in
from coursekit.sheets.reading import reading
from coursekit.sheets.sheet import load_sheet
from tests.book.links import dead_links_of_site, dead_links_of_zip
from tests.book.support import ROOT, read_html, run_python

GONE = r"(0[136-9]|1[0-3]|1[5-9])-[\w-]+|formeln"
TITLE = "KI *für* <b>alle</b> & [mehr]"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    init(root := tmp_path_factory.mktemp("abridged"))
    toc = re.sub(r'  - caption: "Teil II:.*\n.*\n.*\n', "", (root / "_toc.yml").read_text())
    toc = re.sub(r".*chapters/04-.*\n", r"\g<0>      - file: chapters/04-eigenes\n", toc)
    (root / "_toc.yml").write_text(re.sub(rf".*chapters/({GONE})\n", "", toc))
    (root / "chapters/04-eigenes.md").write_text("# Eigenes")
    settings = root / "_config.yml"
    settings.write_text(settings.read_text().replace("title: Modelle bewerten", f"title: '{TITLE}'"))
    next(root.glob("chapters/13-*")).unlink()
    return load_course(root)


@pytest.fixture(scope="module")
def site(course):
    statements = "import sys; sys.modules.update(tensorflow=None, keras=None); "
    statements += "from coursekit.commands.build import build; build(course)"
    environment = os.environ | {"PYTHONPATH": str(ROOT), "COURSE_BROWSER": "off"}
    done = run_python(statements, course.root, env=environment)
    assert (done.returncode, done.stderr) == (0, "")
    return course.site


def test_site_zip_and_instant_help_have_no_dead_link(site, tmp_path):
    shutil.unpack_archive(site / "modelle-bewerten.zip", tmp_path)
    assert dead_links_of_site(site) == dead_links_of_zip(tmp_path) == []
    helps = [json.loads(path.read_bytes())["sheet"] for path in tmp_path.rglob("*.hilfe.json")]
    pages = {
        section["address"].partition("#")[0] for sheet in helps for section in sheet["sections"].values()
    }
    assert pages and all((site / page).is_file() for page in pages)


def test_chapters_keep_the_numbers_by_which_the_prose_calls_them(site):
    page = read_html(site / "chapters/14-lernkurven.html")
    assert page.select_one("article h1").text.startswith("14. ")
    assert re.findall(r"\d+a?(?=\. )", page.select_one("nav.bd-links").text) == ["2", "4", "4a", "5", "14"]


@pytest.mark.parametrize(
    ("names", "labels"),
    [
        ("01 01-own 02", "1 1a 2"),
        ("01 02-own 02", "1 1a 2"),
        ("01 own 20-own 02 extra-own", "1 1a 1b 2 3"),
        ("01 03-own 05 02-own 09-own", "1 3 5 6 9"),
        ("02 01", "2 1"),
    ],
)
def test_an_inserted_chapter_has_a_number_of_its_own_in_order(names, labels):
    found = chapter_labels(names.split(), is_ours=lambda name: "own" not in name)
    assert " ".join(map(str, found.values())) == labels


def test_the_first_page_bears_the_courses_title(site):
    assert read_html(site / "chapters/start.html").select_one("article h1").text.rstrip("#") == TITLE


def test_the_guide_on_the_first_page_lists_what_is_left(site):
    page = read_html(site / "chapters/start.html").article
    assert [row.td.text for row in page.select("tbody tr")] == ["2", "4", "5", "14"]
    assert "Teil II führt" not in page.text and "Mit Kapitel 1 beginnen" not in page.text


def test_feedback_sends_nobody_to_a_missing_chapter_and_the_check_agrees(course):
    assert reading(course, "04-recall-precision-accuracy#Recall").text.startswith("Kapitel 4 ")
    for see in ("08-kreuzvalidierung", "13-fallstricke"):
        assert reading(load_course(ROOT), see) and reading(course, see) is None
    assert faults_in(course, load_sheet(course, "blatt3")) == []


@pytest.mark.parametrize(
    ("link", "left"),
    [
        ("[Kapitel 13](13-fallstricke.ipynb#lecks)", "Kapitel 13"),
        ("[`a[0]`](<../chapters/formeln.md>)", "`a[0]`"),
        ("[Kapitel 4](04-recall-precision-accuracy.ipynb)", None),
        ("[vertippt](13-falstricke.ipynb)", None),  # stays, so that the build names it
        ("[fremd](https://example.org/formeln.md)", None),
    ],
)
def test_only_a_link_to_a_page_that_was_taken_out_becomes_text(course, link, left):
    text = abridged(f"Siehe {link}.", "chapters/eigenes", read_contents(course.root), is_start=False)
    assert text == f"Siehe {left or link}."


@pytest.mark.parametrize(
    "toc", ["root: [", "", "format: jb-book\nroot: a\nparts:\n- caption: Leer\n  chapters:\n"]
)
def test_a_broken_toc_is_named_and_stops_no_feedback(tmp_path, toc):
    (tmp_path / "_config.yml").write_text("title: Kurs")
    (tmp_path / "_toc.yml").write_text(toc)
    (tmp_path / "chapters").symlink_to(ROOT / "chapters")
    with pytest.raises(CourseError, match=r"cannot read _toc\.yml"):
        read_contents(tmp_path)
    assert reading(load_course(tmp_path), "08-kreuzvalidierung") is None
