"""The files beside a sheet's notebooks: which ship, which serve grading, and which students edit."""

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cached_property
from itertools import groupby, takewhile
from pathlib import Path

from coursekit.files import SYSTEM_LITTER, files_in
from coursekit.named_files import mentions, named_files
from coursekit.sheets.answers import LECTURERS_FILES
from coursekit.sheets.cells import SOLUTION, SheetCell
from coursekit.sheets.code.statements import needed_for
from coursekit.sheets.settings import NbgraderSettings

TEXT_SIZE = 2**20  # a larger file is data, and is not searched for a solution
ONLY_TO_READ = (".pdf", ".html", ".htm", ".doc", ".docx", ".odt")


@dataclass(frozen=True)
class SideFiles:
    """The files of a sheet's folder, each by its path from there."""

    folder: Path
    shipped: tuple[str, ...]  # students get these
    for_grading: tuple[str, ...]  # the shipped ones, and those that only a solution or a hidden test reads
    left_behind: tuple[str, ...]  # all that are not shipped
    edited: tuple[str, ...]  # the student's copy of these counts
    code: str  # all of the sheet's

    @cached_property
    def paths(self) -> dict[str, Path]:
        """The files that are there while the sheet is graded."""
        return {name: self.folder / name for name in self.for_grading}

    @cached_property
    def fixed(self) -> dict[str, Path]:
        """The sheet's own copy of these counts, whatever a student hands in."""
        return {name: path for name, path in self.paths.items() if name not in self.edited}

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


def side_files(
    folder: Path, cells: Sequence[SheetCell], settings: NbgraderSettings, listed: Collection[Path] = ()
) -> SideFiles:
    """Sort the folder's files by who gets them. `listed` are the files of the setting `course.files`."""
    files = _files_beside(folder, settings)
    code = "\n".join(cell.source for cell in cells if cell.kind == "code")
    not_overwritten = {*map(posixpath.normpath, settings.not_overwritten)}
    chosen = {name for name, path in files.items() if path in listed} | not_overwritten
    shipped = named_files(files, "\n".join(cell.public for cell in cells), chosen)
    named = named_files(files, code, shipped)
    for_grading = named | {name for name in files if _may_be_computed(name, code)}
    edited = not_overwritten | {name for name in named if holds_a_solution(files[name], settings)}
    edited = edited or named & {*_all_there_is_to_test(cells)}
    return SideFiles(
        folder,
        shipped=tuple(sorted(shipped)),
        for_grading=tuple(sorted(for_grading)),
        left_behind=tuple(sorted(files.keys() - shipped)),
        edited=tuple(sorted(edited)),
        code=code,
    )


def _files_beside(folder: Path, settings: NbgraderSettings) -> dict[str, Path]:
    """All but the notebooks and the lecturer's own files, which never ship, whoever names them."""
    kept_back = ("*.ipynb", *LECTURERS_FILES, ".ipynb_checkpoints", *settings.ignored)
    found: dict[str, Path] = {}
    for top in folder.iterdir():
        if SYSTEM_LITTER.fullmatch(top.name) or any(fnmatch(top.name, pattern) for pattern in kept_back):
            continue
        found |= {path.relative_to(folder).as_posix(): path for path in files_in(top)}
    return found


def _may_be_computed(name: str, code: str) -> bool:
    """Return whether the code may put this path together, as from a folder's name or from an ending."""
    if "/" in name:
        return mentions(code, name.partition("/")[0])
    ending = posixpath.splitext(name)[1]
    return ending not in ("", ".py") and bool(re.search(rf"""[*}}sd"']{re.escape(ending)}["']""", code))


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
