"""Writes AUTOTEST lines out as assertions, with nbgrader's own preprocessor and a real kernel.

The result is kept, since that takes seconds, and since grading must use the very values that were released.
"""

import hashlib
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from coursekit.course.folder import CONFIG_FILE, Course, nbgrader_config
from coursekit.errors import CourseError
from coursekit.files import files_in, write_atomically
from coursekit.sheets.cells import SheetCell
from coursekit.validation.documents import naming, read_json

TEMPLATES = "autotests.yml"
AUTOTEST = re.compile(r"^[ \t]*#.*AUTOTEST", re.MULTILINE)
START = "import sys; sys.path[:] = sys.argv[4:]; from coursekit.sheets.autotests import main; main()"


def with_autotests(course: Course, notebook: Path, cells: Sequence[SheetCell]) -> tuple[SheetCell, ...]:
    if not any(cell.role == "test" and AUTOTEST.search(cell.source) for cell in cells):
        return tuple(cells)
    beside = [path for path in files_in(notebook.parent) if path.suffix != ".ipynb"]
    shared = [path for name in (TEMPLATES, CONFIG_FILE) if (path := course.root / name).is_file()]
    digest = hashlib.sha256(ascii([cell.source for cell in cells]).encode())
    for path in (*beside, *shared):
        digest.update(path.read_bytes())
    kept = course.root / "_build" / "autotests" / f"{digest.hexdigest()[:32]}.json"
    if not kept.is_file():
        _instantiate(course, notebook, kept)
    with naming(course.shown(kept)):
        sources = read_json(kept)
    pairs = zip(cells, sources, strict=True)
    return tuple(replace(cell, source=text, is_generated=text != cell.source) for cell, text in pairs)


def _instantiate(course: Course, notebook: Path, kept: Path) -> None:
    """In a process of its own, which takes its kernel's threads with it, and in a copy of the folder."""
    where = course.shown(notebook)
    with tempfile.TemporaryDirectory(prefix="course-") as folder:
        copy = shutil.copytree(notebook.parent, Path(folder, notebook.parent.name)) / notebook.name
        path = [str(Path(entry).resolve()) for entry in sys.path]
        command = [sys.executable, "-c", START, str(course.root), str(copy), str(kept), *path]
        done = subprocess.run(command, cwd=course.root, capture_output=True, text=True, errors="replace")
    if not kept.is_file():
        cause = done.stdout.strip() or done.stderr.strip().rpartition("\n")[2]
        raise CourseError(f"{where}: its AUTOTEST lines cannot be written out: {cause}")


def main() -> None:
    import nbformat
    from nbgrader.preprocessors import IncludeHeaderFooter, InstantiateTests

    root, path, kept = map(Path, sys.argv[1:4])
    config = nbgrader_config(root)
    resources = {"metadata": {"path": str(path.parent)}}
    step = InstantiateTests(config=config)
    try:
        notebook = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
        own = list(notebook.cells)
        IncludeHeaderFooter(config=config).preprocess(notebook, resources)
        step.preprocess(notebook, resources)
        write_atomically(kept, json.dumps([cell.source for cell in own]).encode())
    except FileNotFoundError as error:
        print(f"there is no {error.filename} beside it or in the course folder")
    except Exception as error:
        is_cells = hasattr(error, "ename")
        print(f"{error.ename}: {error.evalue}" if is_cells else repr(error))  # type: ignore[attr-defined]
    finally:
        if step.kc:  # nbgrader leaves its kernel running after an error
            step.kc.shutdown(reply=True, timeout=5)
