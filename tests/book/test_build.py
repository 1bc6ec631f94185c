"""Real builds of a small course, in an environment that is not activated and has a foreign kernel."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest
import yaml

from tests.book.support import ROOT, code, read_html, run_python, store, write_notebook

TITLE = 'Kurs <b>fett</b> & "mehr"'
AUTHOR = "<i>Erika</i> & Co"
IMPRESSUM = 'https://example.org/impressum?a=1&b="2"'
SOLUTION = "### BEGIN SOLUTION\ngeheimer_wert = 1\n### END SOLUTION"
CHAPTER = [
    "# Kapitel\n\nDas Resultat ist {glue:text}`ergebnis`.",
    code("import sys\nwith open('../runs.txt', 'a') as runs:\n    print(sys.prefix, file=runs)"),
    code(
        "import numpy\nfrom myst_nb import glue\nglue('ergebnis', numpy.int64(6) * 7, display=False)",
        "remove-cell",
    ),
    code("import matplotlib.pyplot as plt\nplt.plot([1, 2]);", mystnb={"image": {"alt": "Eine Linie"}}),
]
TRAINING = "if False:\n    import tensorflow\nprint('Frisch', 'gelaufen')"
READING = "from pathlib import Path\nprint(*map(Path.read_text, Path().glob('*.csv')))"


class SmallCourse:
    def __init__(self, root):
        self.root, self.site = root, root / "_build" / "html"
        self.evalkit = root / ".packages" / "evalkit"
        self.environment = os.environ | {
            "PATH": os.defpath,
            "JUPYTER_PATH": str(root / ".jupyter"),
            "PYTHONPATH": os.pathsep.join(map(str, [self.evalkit.parent, ROOT])),
        }

    def configure(self, **settings):
        config = yaml.safe_load((ROOT / "_config.yml").read_bytes()) | {"title": TITLE, "author": AUTHOR}
        config["course"] = {
            "impressum": IMPRESSUM,
            "privacy": "/datenschutz",
            "published": ["eins"],
        } | settings
        (self.root / "_config.yml").write_text(yaml.dump(config))

    def list_pages(self, *names):
        toc = {"format": "jb-book", "root": "chapters/start", "chapters": [{"file": name} for name in names]}
        (self.root / "_toc.yml").write_text(yaml.dump(toc))

    def build(self, without=()):
        statements = f"import sys; sys.modules.update(dict.fromkeys({without})); "
        statements += "from coursekit.book.build import build; assert build(course) == course.site"
        return run_python(statements, self.root, env=self.environment)

    def runs(self):
        return (self.root / "runs.txt").read_text().splitlines()

    def files(self):
        """Everything that the site hands out, the ZIP's entries included."""
        files = {
            path.relative_to(self.site).as_posix(): path for path in self.site.rglob("*") if path.is_file()
        }
        with zipfile.ZipFile(files["modelle-bewerten.zip"]) as archive:
            entries = {name: archive.read(name) for name in archive.namelist()}
        return entries | {name: path.read_bytes() for name, path in files.items()}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    course = SmallCourse(tmp_path_factory.mktemp("course") / "Kurs [WS] für alle")
    chapter = write_notebook(course.root / "chapters/kapitel.ipynb", *CHAPTER)
    chapter.write_text(chapter.read_text().replace('"name": "python3"', '"name": "conda-env-ki"'))
    (course.root / "chapters/start.md").write_text("# Start\n\n```{sheet-list}\n```\n")
    answer = code(SOLUTION, nbgrader={"solution": True, "grade_id": "wert"})
    for sheet in ["eins", "zwei"]:
        write_notebook(course.root / f"exercises/{sheet}/{sheet}.ipynb", f"# Blatt-{sheet}-Titel")
        write_notebook(course.root / f"solutions/{sheet}/{sheet}.ipynb", "# Geheim", answer)
    shutil.copytree(ROOT / "evalkit", course.evalkit)
    foreign = course.root / ".jupyter/kernels/python3/kernel.json"
    foreign.parent.mkdir(parents=True)
    foreign.write_text(json.dumps({"argv": ["false"], "display_name": "Other", "language": "python"}))
    course.configure()
    store(write_notebook(course.root / "chapters/netz.ipynb", "# Netz", code(TRAINING)), "Gespeichert")
    store(
        write_notebook(
            course.root / "chapters/daten.ipynb", "# Daten\n\nZum [Ziel](kapitel.ipynb)", code(READING)
        ),
        "Alte Daten",
    )
    course.list_pages("chapters/kapitel", "chapters/netz", "chapters/daten")
    result = course.build()
    assert result.returncode == 0, result.stderr
    return course


@pytest.fixture
def course(built, tmp_path):
    """The built course, put back as it was after the test."""
    shutil.copytree(built.root, tmp_path / "saved")
    yield built
    shutil.rmtree(built.root)
    shutil.move(tmp_path / "saved", built.root)


def test_chapters_run_in_this_interpreter_and_their_results_reach_site_and_zip(built):
    assert built.runs() == [sys.prefix]
    assert "Das Resultat ist 42." in read_html(built.site / "chapters/kapitel.html").text
    assert b"Das Resultat ist 42." in built.files()["modelle-bewerten/chapters/kapitel.ipynb"]


def test_the_site_shows_a_plot_as_svg_and_the_zip_as_png(built):
    page = read_html(built.site / "chapters/kapitel.html")
    assert page.select_one(".cell_output img")["src"] == "../_images/kapitel.svg"
    assert [link["href"][-11:] for link in page.select(".picture-tools a")] == ["kapitel.png", "kapitel.svg"]
    notebook = nbformat.reads(built.files()["modelle-bewerten/chapters/kapitel.ipynb"].decode(), 4)
    assert set(notebook.cells[-1].outputs[0].data) == {"image/png", "text/plain"}


def test_settings_stay_text(built):
    for name in ["chapters/kapitel.html", "search.html"]:
        page = read_html(built.site / name)
        assert page.title.text.endswith(TITLE)
        assert page.select_one(".logo__title").text == TITLE
        assert page.select_one(".course-footer span").text == AUTHOR
        links = {link.text: link["href"] for link in page.select(".course-footer a")}
        assert links == {"Impressum": IMPRESSUM, "Datenschutz": "/datenschutz"}


def test_only_published_sheets_are_handed_out_and_no_source(built):
    files = built.files()
    assert "modelle-bewerten/exercises/eins/eins.ipynb" in files
    assert b"Blatt-eins-Titel" in files["chapters/start.html"]
    for unwanted in [b"Blatt-zwei-Titel", b"geheimer_wert", b"{glue:text}"]:
        assert [name for name, content in files.items() if unwanted in content] == []


def test_plain_jupyter_book_gives_the_same_site(course):
    before = course.files()
    shutil.rmtree(course.site)
    shutil.rmtree(course.root / "_build/.doctrees")
    command = [Path(sys.executable).with_name("jupyter-book"), "build", "."]
    subprocess.run(command, cwd=course.root, env=course.environment, check=True, capture_output=True)
    after = course.files()
    assert [name for name in before | after if before.get(name) != after.get(name)] == []


def test_new_prose_and_settings_show_without_executing(course):
    path = course.root / "chapters/kapitel.ipynb"
    chapter = nbformat.read(path, as_version=4)
    chapter.cells[0].source += " Ein neuer Satz."
    nbformat.write(chapter, path)
    course.configure(published=["zwei"])
    assert course.build().returncode == 0
    assert len(course.runs()) == 1
    page = read_html(course.site / "chapters/kapitel.html")
    assert "42. Ein neuer Satz." in page.text
    assert page.select_one(".cell_output img")["alt"] == "Eine Linie"
    assert not any(b"Blatt-eins-Titel" in content for content in course.files().values())
    assert b"Blatt-zwei-Titel" in course.files()["chapters/start.html"]


def shown(course, page):
    """What the page's one cell printed, which site and ZIP must agree on."""
    on_site = read_html(course.site / f"chapters/{page}.html").select_one(".cell_output").text.strip()
    notebook = nbformat.reads(course.files()[f"modelle-bewerten/chapters/{page}.ipynb"].decode(), 4)
    assert notebook.cells[1].outputs[0].text.strip() == on_site
    return on_site


def test_current_outputs_are_taken_as_stored(built):
    assert (shown(built, "netz"), shown(built, "daten")) == ("Gespeichert", "Alte Daten")


def test_a_changed_evalkit_runs_the_chapters_again_or_names_those_that_cannot(course):
    (course.evalkit / "data/spambase.csv").write_text("changed")
    course.list_pages("chapters/kapitel", "chapters/netz")
    result = course.build(without=["tensorflow"])
    assert (result.returncode, len(course.runs()), shown(course, "netz")) == (0, 2, "Gespeichert")
    assert "netz.ipynb: the site shows outputs from another version of evalkit" in result.stderr
    result = course.build()
    assert (result.stderr, len(course.runs()), shown(course, "netz")) == ("", 2, "Frisch gelaufen")


def test_changed_data_runs_its_chapter_again(course):
    for data in ["Erste Zahlen", "Zweite Zahlen"]:
        (course.root / "chapters/zahlen.csv").write_text(data)
        assert course.build().returncode == 0
        assert shown(course, "daten") == data
    assert len(course.runs()) == 1


def test_changed_code_that_needs_a_missing_tensorflow_says_so(course):
    path = course.root / "chapters/netz.ipynb"
    path.write_text(path.read_text().replace("Frisch", "Neu"))
    result = course.build(without=["tensorflow"])
    assert result.returncode != 0
    assert "netz.ipynb: the code, data or outputs were changed, and a run needs TensorFlow" in result.stderr


def test_a_page_taken_out_of_the_toc_leaves_the_site(course):
    (course.root / "chapters/neu.md").write_text("# Neu\n")
    course.list_pages("chapters/neu", "chapters/daten")
    result = course.build()
    assert result.returncode == 0, result.stderr
    assert [name for name, content in course.files().items() if b"Das Resultat" in content] == []
    assert read_html(course.site / "chapters/daten.html").article.p.decode_contents() == "Zum Ziel"


def test_a_warning_fails_the_build_every_time(course):
    (course.root / "chapters/start.md").write_text("# Start\n\n[Link](fehlt.md)\n")
    for _ in range(2):
        result = course.build()
        assert "fehlt.md" in result.stderr
        assert "CourseError: the book did not build" in result.stderr.splitlines()[-1]


def test_a_solution_left_in_a_released_sheet_is_not_handed_out(course):
    shutil.copy(course.root / "solutions/eins/eins.ipynb", course.root / "exercises/eins/eins-Copy1.ipynb")
    write_notebook(
        course.root / "exercises/eins/eins.ipynb",
        "# Eins",
        code(SOLUTION),
        code("selfcheck.verdict('eins', 'a')"),
    )
    result = course.build()
    assert result.returncode != 0
    assert "eins.ipynb holds" in result.stderr
    assert "exercises/eins reveals its verdict" in result.stderr
    assert not any(b"geheimer_wert" in content for content in course.files().values())


def test_each_fault_of_the_course_is_named(course):
    course.configure(published=["eins", "drei", "../solutions/eins"], impressum="www.example.org")
    write_notebook(course.root / "chapters/kapitel.ipynb", "# K", code("1 / 0"))
    result = course.build()
    assert result.returncode != 0
    for cause in ["'drei'", "'../solutions/eins'", "`impressum` must", "ZeroDivisionError"]:
        assert cause in result.stderr
