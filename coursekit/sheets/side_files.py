"""The files beside a sheet's notebooks: which are released, and which of them students edit."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cached_property
from itertools import groupby, takewhile
from pathlib import Path

from coursekit.code.statements import needed_for
from coursekit.files import LITTER, SYSTEM_LITTER, files_in
from coursekit.sheets.answers import ANSWERS_FILE
from coursekit.sheets.cells import SOLUTION, SheetCell
from coursekit.sheets.settings import NbgraderSettings

TEXT_SIZE = 2**20  # a larger file is data, and is not searched for a solution
ONLY_TO_READ = (".pdf", ".html", ".htm", ".doc", ".docx", ".odt")


@dataclass(frozen=True)
class SideFiles:
    folder: Path
    tops: tuple[Path, ...]  # files and folders
    edited: tuple[str, ...]  # by their path in the folder; the student's copy counts
    code: str  # all of the sheet's

    @cached_property
    def fixed(self) -> dict[str, Path]:
        """The sheet's own copy of these counts, whatever a student hands in."""
        found = {
            path.relative_to(self.folder).as_posix(): path for top in self.tops for path in files_in(top)
        }
        return {name: path for name, path in found.items() if name not in self.edited}

    @property
    def model(self) -> dict[str, bytes]:
        paths = {name: self.folder / name for name in self.edited}
        return {name: path.read_bytes() for name, path in paths.items() if path.is_file()}

    @cached_property
    def modules(self) -> set[str]:
        return {path.name for path in self.fixed.values() if path.suffix == ".py"}

    @cached_property
    def _data_names(self) -> set[str]:
        return {path.name for path in self.fixed.values()} - {*map(posixpath.basename, self.edited)}

    def is_named(self, name: str) -> bool:
        """Whether the sheet's code names that file, or any of its type."""
        base = posixpath.basename(name)
        return (posixpath.splitext(base)[1] or base) in self.code

    def may_count(self, name: str) -> bool:
        """Whether the content of a file that was handed in can matter."""
        base = posixpath.basename(name)
        if base.endswith(".py") or base in map(posixpath.basename, self.edited):
            return True
        return base not in self._data_names and (
            self.is_named(base) or not base.lower().endswith(ONLY_TO_READ)
        )


def side_files(folder: Path, cells: Sequence[SheetCell], settings: NbgraderSettings) -> SideFiles:
    """Not other notebooks, which may hold solutions."""
    kept_back = ("*.ipynb", ANSWERS_FILE, ".ipynb_checkpoints", *settings.ignored)
    code = "\n".join(cell.source for cell in cells if cell.kind == "code")
    quoted = {*re.findall(r"""["'](?:\./)?([^"'/\s]+)(?=["'/])""", code)}  # such as a hidden folder of tests
    beside = (
        path
        for path in folder.iterdir()
        if not (SYSTEM_LITTER if path.name in quoted else LITTER).fullmatch(path.name)
    )
    tops = tuple(sorted(path for path in beside if not any(fnmatch(path.name, each) for each in kept_back)))
    files = {path.relative_to(folder).as_posix(): path for top in tops for path in files_in(top)}
    edited = {*map(posixpath.normpath, settings.not_overwritten)}
    edited |= {name for name, path in files.items() if holds_a_solution(path, settings)}
    edited = edited or files.keys() & {*_all_there_is_to_test(cells)}
    return SideFiles(folder, tops, tuple(sorted(edited)), code)


def holds_a_solution(path: Path, settings: NbgraderSettings) -> bool:
    begins = "|".join(
        re.escape(text.lstrip("# ")) for text, usual in settings.markers if usual == SOLUTION[0]
    )
    marker = re.compile(rf"^[ \t]*#+ *({begins})".encode(), re.MULTILINE)
    return path.is_file() and path.stat().st_size < TEXT_SIZE and bool(marker.search(path.read_bytes()))


def _all_there_is_to_test(cells: Sequence[SheetCell]) -> Iterator[str]:
    """The modules from which a test takes a name although there is no answer cell above it."""
    for _, notebook in groupby(cells, lambda cell: cell.notebook):
        above = list(takewhile(lambda cell: not (cell.is_solution and cell.kind == "code"), notebook))
        tests = [cell for cell in above if cell.role == "test" and cell.metadata.get("points")]
        statements = [s for cell in above for s in cell.statements]
        read = needed_for((name for cell in tests for s in cell.statements for name in s.reads), statements)
        used = (s for s in statements if tests and (s.binds & read or not s.binds))
        for parts in (module.split(".") for s in used for module in s.imports):
            yield from ("/".join(parts[:end]) + ".py" for end in range(1, len(parts) + 1))
        for cell in above if tests else ():
            yield from re.findall(r"^%run +(?:-\w +)*(?:\./)?([\w/]+\.py)", cell.source, re.MULTILINE)
