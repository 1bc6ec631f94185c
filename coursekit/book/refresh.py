"""Executes chapters and stores their outputs, so that the same code always gives the same file."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from coursekit.book.kernel import prefer_own_kernel
from coursekit.book.stored import NO_TENSORFLOW, STAMP, Outputs, read_chapter
from coursekit.course.folder import Course
from coursekit.errors import CourseError
from coursekit.files import write_atomically

CELL_SECONDS = 900
MACHINE_SPECIFIC = re.compile(r"site-packages|ipykernel_\d+| at 0x[0-9a-fA-F]+|/(?:home|Users|tmp)/\S+")


def refresh(course: Course) -> None:
    for path in sorted(course.root.glob("chapters/*.ipynb")):
        chapter = read_chapter(path)
        if chapter.lacks_tensorflow and chapter.outputs is Outputs.CURRENT:
            print(f"{path.relative_to(course.root)} is current, and not run, since it needs {NO_TENSORFLOW}")
        else:
            print(path.relative_to(course.root), flush=True)
            refresh_notebook(path)


def refresh_notebook(path: Path) -> None:
    """Execute a notebook in its folder and store the outputs. On a fault the file stays as it was."""
    chapter = read_chapter(path)
    if chapter.lacks_tensorflow:
        raise CourseError(f"{path.name} needs {NO_TENSORFLOW}")
    notebook = chapter.notebook
    _execute(notebook, path)
    if fault := next(output_faults(notebook, path.resolve().parent.parent), None):
        raise CourseError(f"{path.name}: {fault}")
    notebook.metadata["language_info"] = {"name": "python", "pygments_lexer": "ipython3"}
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
    notebook.metadata[STAMP] = chapter.stamp()
    write_atomically(path, f"{nbformat.writes(notebook)}\n".encode())


def output_faults(notebook: NotebookNode, root: Path) -> Iterator[str]:
    """The outputs that would differ on another machine, or show a reader this one's paths."""
    for number, cell in enumerate(notebook.cells, start=1):
        for output in cell.get("outputs", []):
            texts = [text for kind, text in output.get("data", {}).items() if kind.endswith("text/plain")]
            for line in "\n".join([output.get("text", ""), *texts]).splitlines():
                if output.get("name") == "stderr":
                    yield f"cell {number} writes to stderr: {line}"
                elif MACHINE_SPECIFIC.search(line) or any(f"{top}/" in line for top in (root, sys.prefix)):
                    yield f"cell {number} shows a path or a memory address: {line}"


def _execute(notebook: NotebookNode, path: Path) -> None:
    prefer_own_kernel()
    started: list[int] = []
    client = NotebookClient(
        notebook,
        timeout=CELL_SECONDS,
        startup_timeout=CELL_SECONDS,
        record_timing=False,
        coalesce_streams=True,
        store_widget_state=False,
        resources={"metadata": {"path": str(path.parent)}},
        on_cell_start=lambda cell, cell_index: started.append(cell_index + 1),
    )
    try:
        client.execute()
    except CellExecutionError as error:
        cause = " ".join(f"{error.ename}: {error.evalue}".split())
        raise CourseError(f"{path.name}: cell {started[-1]} raised {cause}") from error
    except (CellTimeoutError, DeadKernelError) as error:
        raise CourseError(f"{path.name}: cell {started[-1]} did not finish") from error
