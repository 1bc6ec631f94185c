"""The students' ZIP, unpacked."""

import importlib.metadata
import os
import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import pytest
from packaging.requirements import Requirement

import evalkit
from coursekit.book.plain import headings
from coursekit.book.provisioner import SOCKETS
from coursekit.course.folder import load_course
from tests.book.links import dead_links_of_zip
from tests.book.support import PAGES, ROOT, code, read_html, write_notebook

COURSE = load_course(ROOT)


def installed_closure(requirements):
    """The installed distributions that pip would install for these requirements."""
    found, pending = {}, [Requirement(line) for line in requirements]
    while pending:
        wanted = pending.pop()
        distribution = importlib.metadata.distribution(wanted.name)
        assert wanted.specifier.contains(distribution.version, prereleases=True)
        if (key := (distribution.name, *sorted(wanted.extras))) not in found:
            found[key] = distribution
            for needed in map(Requirement, distribution.requires or []):
                extras = ["", *wanted.extras]
                if not needed.marker or any(needed.marker.evaluate({"extra": extra}) for extra in extras):
                    pending.append(needed)
    return found.values()


@pytest.fixture(scope="module")
def run_as_student(unpacked, tmp_path_factory):
    """Executes a notebook in an environment into which only the students' requirements are linked."""
    home = tmp_path_factory.mktemp("home")
    venv.create(home / "venv", symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": home / "venv"}))
    lines = (unpacked / "requirements.txt").read_text(encoding="utf-8").splitlines()
    for distribution in installed_closure(line for line in lines if not line.startswith("#")):
        for top in {file.parts[0] for file in distribution.files} - {"..", "__pycache__"}:
            if not (packages / top).exists():
                (packages / top).symlink_to(distribution.locate_file(top))

    def run(path):
        script = (
            "import sys, nbclient, nbformat, traitlets.config\n"
            "config = traitlets.config.Config(KernelManager={'transport': 'ipc', 'ip': sys.argv[2]})\n"
            "notebook = nbclient.execute(nbformat.read(sys.argv[1], 4), allow_errors=True, config=config)\n"
            "print(nbformat.writes(notebook))"
        )
        environment = {"HOME": str(home), "PATH": os.defpath}
        # Unix sockets, since a test that runs beside this one could take the kernel's TCP port.
        with TemporaryDirectory(dir=SOCKETS) as sockets:
            command = [home / "venv/bin/python", "-X", "utf8", "-c", script, path.name, f"{sockets}/socket"]
            result = subprocess.run(
                command, cwd=path.parent, env=environment, capture_output=True, encoding="utf-8"
            )
        assert result.returncode == 0, result.stderr
        return nbformat.reads(result.stdout, 4)

    return run


def errors(notebook):
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return [f"{output.ename}: {output.evalue}" for output in outputs if output.output_type == "error"]


def test_students_get_evalkit_from_the_zip_and_none_of_the_lecturers_packages(unpacked, run_as_student):
    absent = ["coursekit", "keras", "myst_nb", "nbgrader", "tensorflow"]
    cells = [
        code("import evalkit.datasets\nprint(evalkit.__file__)"),
        *(code(f"import {name}") for name in absent),
    ]
    path = write_notebook(unpacked / "exercises" / COURSE.published[0] / "own.ipynb", *cells)
    result = run_as_student(path)
    path.unlink()
    assert result.cells[0].outputs[0].text.strip() == str(unpacked / "evalkit/__init__.py")
    assert errors(result) == [f"ModuleNotFoundError: No module named '{name}'" for name in absent]


def test_pip_installs_evalkit_from_the_unpacked_zip(unpacked, tmp_path):
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--no-compile", "--quiet"]
    subprocess.run(
        [sys.executable, "-m", "pip", "install", *offline, "--target", tmp_path, unpacked], check=True
    )
    assert {path.name for path in tmp_path.iterdir()} == {
        "evalkit",
        f"evalkit-{evalkit.__version__}.dist-info",
    }
    script = "import evalkit; print(evalkit.__file__, len(evalkit.datasets.spambase()[1]))"
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert printed.split() == [str(tmp_path / "evalkit/__init__.py"), "4601"]


@pytest.mark.parametrize("sheet", COURSE.published)
def test_a_solved_sheet_runs_in_its_folder(unpacked, run_as_student, sheet):
    path = unpacked / "exercises" / sheet / f"{sheet}.ipynb"
    assert path.read_bytes() == COURSE.exercise(sheet).read_bytes()
    solution = nbformat.read(COURSE.solution(sheet), 4)
    answers = {cell.id: cell for cell in solution.cells if cell.metadata.get("nbgrader", {}).get("solution")}
    cells = [answers.get(cell.id, cell) for cell in nbformat.read(path, 4).cells]
    solved = write_notebook(path.with_name("solved.ipynb"), *cells)
    result = run_as_student(solved)
    solved.unlink()
    assert errors(result) == []


@pytest.mark.parametrize("chapter", ["04-recall-precision-accuracy", "09-roc-und-auc"])
def test_a_chapter_runs_without_its_hidden_cells(unpacked, run_as_student, chapter):
    assert errors(run_as_student(unpacked / f"chapters/{chapter}.ipynb")) == []


@pytest.mark.parametrize("page", PAGES)
def test_a_chapter_needs_no_name_from_a_hidden_cell(unpacked, page):
    ruff = Path(sysconfig.get_path("scripts"), "ruff")
    command = [ruff, "check", "--isolated", "--no-cache", "--select=F821", unpacked / f"{page}.ipynb"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


def test_notebooks_hold_no_myst_and_no_dead_link(unpacked):
    notebooks = {path: nbformat.read(path, 4) for path in unpacked.rglob("*.ipynb")}
    assert len(notebooks) == len(PAGES) + len(COURSE.published)
    faults = []
    for path, notebook in notebooks.items():
        nbformat.validate(notebook)
        text = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
        faults += [(path.name, myst) for myst in re.findall(r"\{glue\S*|(?:```|:::)\{\S*|:class:", text)]
    assert faults == dead_links_of_zip(unpacked) == []


def test_the_page_of_sheets_lists_the_published_ones_and_offers_the_zip(site, visit):
    titles = [headings(nbformat.read(COURSE.exercise(sheet), 4))[0] for sheet in COURSE.published]
    rows = read_html(site / "chapters/uebungen.html").select(".sheet-list tbody tr")
    assert [row.td.text for row in rows] == titles
    link = visit("chapters/uebungen.html").get_by_role("link", name="Kurspaket herunterladen (ZIP)")
    assert link.evaluate("link => link.href") == (site / "modelle-bewerten.zip").as_uri()
