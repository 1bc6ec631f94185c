"""The students' ZIP: the chapters, the published sheets, evalkit, and what to install for them."""

import zipfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from coursekit.book.stored import EVALKIT
from coursekit.files import files_in, replacing

NAME = "modelle-bewerten"
STUDENTS = Path(__file__).with_name("students")
FIXED_TIME = (2020, 1, 1, 0, 0, 0)


def write_archive(path: Path, chapters: Mapping[str, NotebookNode], extras: Mapping[str, Path]) -> None:
    """`extras` maps names in the ZIP to the course's files."""
    write_zip(path, ((f"{NAME}/{name}", content) for name, content in _entries(chapters, extras)))


def write_zip(path: Path, entries: Iterable[tuple[str, bytes]]) -> None:
    """Byte for byte the same each time."""
    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        for name, content in sorted(entries):
            entry = zipfile.ZipInfo(name, FIXED_TIME)
            entry.external_attr = 0o100644 << 16
            archive.writestr(
                entry, content, zipfile.ZIP_STORED if name.endswith(".npz") else zipfile.ZIP_DEFLATED
            )


def _entries(chapters: Mapping[str, NotebookNode], extras: Mapping[str, Path]) -> Iterator[tuple[str, bytes]]:
    for path in STUDENTS.glob("*.txt"):
        yield path.name, path.read_bytes()
    yield "pyproject.toml", (STUDENTS / "package.toml").read_bytes()
    for path in files_in(EVALKIT):
        yield path.relative_to(EVALKIT.parent).as_posix(), path.read_bytes()
    for name, notebook in chapters.items():
        yield f"chapters/{name}.ipynb", nbformat.writes(notebook).encode()
    for name, path in extras.items():
        yield name, path.read_bytes()
    for folder in _notebook_folders(extras):
        yield f"{folder}/evalkit.py", (STUDENTS / "find_evalkit.py").read_bytes()


def _notebook_folders(extras: Iterable[str]) -> set[str]:
    return {"chapters"} | {name.rpartition("/")[0] for name in extras if name.endswith(".ipynb")}
