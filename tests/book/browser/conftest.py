"""A small course, built once with the real runtime, and a server that knows nothing of it."""

import os
import shutil

import pytest
import yaml

from tests.book.browser.student import Student
from tests.book.support import ROOT, code, run_python, write_notebook
from tools.plain_server import serving

START = "# Start\n\n```{browser-start}\n```\n\n## Größe (1) der Matrix\n\n[Übungsblätter](uebungen.md)\n"


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    if not shutil.which("npm"):
        pytest.skip("the runtime comes through npm")
    root = tmp_path_factory.mktemp("browser")
    for part in ["solutions/blatt1", "exercises/blatt1"]:
        shutil.copytree(ROOT / part, root / part)
    link = "# Probe <b>\n\n[Nachlesen](../../chapters/start.ipynb#Größe-%281%29-der-Matrix)"
    write_notebook(root / "exercises/probe/probe.ipynb", link, code("x = 1"))
    write_notebook(root / "exercises/tabellen/tabellen.ipynb", "# Tabellen", code("import pandas"))
    for top in ["solutions", "exercises"]:
        (root / top / "blatt1/daten").mkdir()
        (root / top / "blatt1/daten/größe #1.txt").write_text("erste Fassung")
    (root / "chapters").mkdir()
    (root / "chapters/start.md").write_text(START, encoding="utf-8")
    (root / "chapters/uebungen.md").write_text("# Übungsblätter\n\n```{sheet-list}\n```\n", encoding="utf-8")
    toc = {"format": "jb-book", "root": "chapters/start", "chapters": [{"file": "chapters/uebungen"}]}
    (root / "_toc.yml").write_text(yaml.dump(toc))
    config = yaml.safe_load((ROOT / "_config.yml").read_bytes())
    config["course"] |= {"published": ["blatt1", "probe", "tabellen"], "practice": ["probe"]}
    config["course"]["files"] = ["solutions/blatt1/daten"]
    (root / "_config.yml").write_text(yaml.dump(config))
    statements = "from coursekit.book.build import build; build(course)"
    done = run_python(statements, root, env=os.environ | {"COURSE_BROWSER": "on"})
    assert (root / "_build/html/browser").is_dir(), done.stdout + done.stderr
    (root / "build.log").write_text(done.stdout, encoding="utf-8")
    return root


@pytest.fixture
def host(course, tmp_path):
    """The folder that is served. It holds the site twice, as two courses."""
    shutil.copytree(course / "_build/html", tmp_path / "www/lehre/kurs ä")
    (tmp_path / "www/lehre/anderer").symlink_to(course / "_build/html")
    return tmp_path / "www"


@pytest.fixture
def student(browser, host):
    with serving(host) as address, browser.new_context() as context:
        visitor = Student(context, f"{address}lehre/kurs ä/")
        yield visitor
    assert visitor.faults == []
