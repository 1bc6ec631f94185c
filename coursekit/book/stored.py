"""Whether a chapter's stored outputs still belong to its code, its data and the installed evalkit.

`course refresh` stamps a chapter with digests of these. No digest covers the prose.
"""

import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from fnmatch import fnmatch
from functools import cache, cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

import evalkit
from coursekit.book.kernel import KERNELSPEC
from coursekit.errors import CourseError
from coursekit.files import files_in
from coursekit.sheets.code.statements import SKIP_TAG
from coursekit.validation.documents import read_json

EVALKIT = Path(evalkit.__file__).parent
FOR_SHEETS = "selfcheck"  # the part of evalkit that the rest of it does not import
STAMP = "stored_outputs"
UNSTAMPED_RELEASES = Path(__file__).with_name("unstamped.txt")
STEERING_TAGS = {"raises-exception", SKIP_TAG}
IMPORT = re.compile(r"^[ \t]*(?:from|import)[ \t]+([^#\n]+)", re.MULTILINE)
QUOTED = re.compile(r"""(?=["']([^"'\n]{1,200})["'])""")
NO_TENSORFLOW = "TensorFlow, which is not installed (`pip install '.[train]'` in the repository adds it)"


class Outputs(Enum):
    CURRENT = auto()
    FROM_OTHER_EVALKIT = auto()  # the chapter is as it was when they were stored
    OUTDATED = auto()


@dataclass(frozen=True)
class Chapter:
    path: Path
    notebook: NotebookNode

    @cached_property
    def outputs(self) -> Outputs:
        stored, due = self.notebook.metadata.get(STAMP), self.stamp()
        if stored == due:
            return Outputs.CURRENT
        stamped = stored.get("chapter") if isinstance(stored, dict) else None
        if due["chapter"] in (stamped, *_unstamped_releases()):
            return Outputs.FROM_OTHER_EVALKIT
        return Outputs.OUTDATED

    @property
    def lacks_tensorflow(self) -> bool:
        imports = " ".join(IMPORT.findall(self._code))
        trains = re.search(r"\b(tensorflow|evalkit\.training|evalkit import [\w, ]*training)\b", imports)
        needed = ["tensorflow", "keras"] if trains else re.findall(r"\bkeras\b", imports)
        return not all(map(find_spec, needed))

    def stamp(self) -> dict[str, str]:
        cells = [
            [cell.source, sorted(STEERING_TAGS & set(cell.metadata.get("tags", []))), cell.get("outputs")]
            for cell in self._cells
        ]
        return {
            "chapter": _digest([json.dumps(cells, sort_keys=True).encode(), *self._data()]),
            "evalkit": fingerprint(EVALKIT, "" if FOR_SHEETS in self._code else FOR_SHEETS),
        }

    def data_digest(self) -> str:
        return _digest(self._data())

    def data_files(self) -> list[Path]:
        """The course's files that the code imports or names in quotes, by path, folder or pattern."""
        folder = self.path.parent.resolve()
        quoted = {text for text in QUOTED.findall(self._code) if re.search(r"\w", text)}
        modules = set(re.findall(r"\w+", " ".join(IMPORT.findall(self._code))))
        names = [*quoted, *(f"{module}.py" for module in modules)]
        # Unlike Path.exists, this takes any text for a name.
        named = {(folder / name).resolve() for name in names if os.path.lexists(folder / name)}
        found = {
            file for path in named - {folder} if folder.parent in path.parents for file in files_in(path)
        }
        patterns = [re.sub(r"\{.*?\}", "*", text) for text in quoted if re.search(r"\.\w+$", text)]
        for file in files_in(folder):
            top = file.relative_to(folder).parts[0]
            is_in_package = top in modules and file.suffix == ".py"
            if is_in_package or any(fnmatch(file.name, Path(pattern).name) for pattern in patterns):
                found.add(file)
        return sorted(file for file in found if file.suffix != ".ipynb")

    def _data(self) -> Iterator[bytes]:
        return (_content(file) for file in self.data_files())

    @property
    def _cells(self) -> list[Any]:
        return [cell for cell in self.notebook.cells if cell.cell_type == "code"]

    @property
    def _code(self) -> str:
        return "\n".join(cell.source for cell in self._cells)


def read_chapter(path: Path) -> Chapter:
    try:
        read_json(path)  # within limits of size and nesting, which nbformat lacks
        notebook = nbformat.read(path, as_version=4)
    except (OSError, ValueError, TypeError, AttributeError, nbformat.ValidationError) as error:
        raise CourseError(f"cannot read {path.name}: {str(error).splitlines()[0]}") from error
    notebook.metadata["kernelspec"] = KERNELSPEC  # an editor stores the name of whichever kernel it used
    return Chapter(path, notebook)


@cache
def fingerprint(folder: Path, without: str = "") -> str:
    files = {file.relative_to(folder).as_posix(): file for file in files_in(folder)}
    names = sorted(name for name in files if name.partition("/")[0] != without)
    return _digest(part for name in names for part in (name.encode(), _content(files[name])))


def _content(file: Path) -> bytes:
    return file.read_bytes().replace(b"\r\n", b"\n")  # git may check text out with either


def _digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()[:16]


def _unstamped_releases() -> list[str]:
    return re.findall(r"^\w+", UNSTAMPED_RELEASES.read_text(encoding="utf-8"), re.MULTILINE)
