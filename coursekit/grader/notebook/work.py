"""What of a student's files counts for a sheet: a notebook for each of its own, and the files beside them."""

import posixpath
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from coursekit.grader.doubts import Doubt, doubt
from coursekit.grader.notebook.cells import Cell, HandIn
from coursekit.grader.notebook.identify import traits
from coursekit.grader.notebook.pick import pick_notebook
from coursekit.grader.notebook.reading import read_cells
from coursekit.grader.sandbox import quotas
from coursekit.lms import formats
from coursekit.lms.submissions import File, Unreadable
from coursekit.lms.unpack import Unpacker
from coursekit.sheets.notebooks import qualified
from coursekit.sheets.sheet import Sheet

Identify = Callable[[Sequence[Cell]], str | None]


@dataclass(frozen=True)
class Work:
    notebooks: Mapping[str, HandIn]  # by the sheet's name for each
    files: Mapping[str, bytes]  # by their path from the notebook
    doubts: tuple[Doubt, ...]

    @property
    def names(self) -> tuple[str, ...]:
        """Those of the notebooks' files."""
        return tuple(hand_in.file for hand_in in self.notebooks.values())


def in_sheets_terms(sheet: Sheet, notebooks: Mapping[str, Iterable[Cell]]) -> list[Cell]:
    """One row of cells, with the grade_ids under which the sheet knows them."""
    known = {(cell.notebook, cell.grade_id) for cell in sheet.cells}

    def placed(cell: Cell, notebook: str) -> Cell:
        renamed = qualified(notebook, cell.grade_id)
        is_foreign = notebook and (notebook, cell.grade_id) not in known  # copied from another notebook
        grade_id = renamed if (notebook, renamed) in known else "" if is_foreign else cell.grade_id
        return replace(cell, notebook=notebook, grade_id=grade_id)

    return [placed(cell, notebook) for notebook, cells in notebooks.items() for cell in cells]


def pick_work(files: Sequence[File], sheet: Sheet, identify: Identify) -> Work:
    """Raises `Unreadable` if there is no notebook at all."""
    anyone = pick_notebook(files, sheet.name, identify)
    has_modules = sheet.side_files.edited or sheet.side_files.modules
    if sheet.notebooks == [""] and not (sheet.policy.takes_any_file or has_modules):
        return Work({"": anyone}, {}, anyone.doubts)
    unpacker = Unpacker(sheet.takes_file)
    unpacked = list(unpacker.walk(files))
    notebooks, doubts = {"": anyone}, list[Doubt]()
    if sheet.notebooks != [""]:
        notebooks, doubts = _notebooks(unpacked, sheet, identify)
        doubts += [doubt("text", fault.cause) for fault in unpacker.faults]
        notebooks = notebooks or {sheet.notebooks[0]: anyone}
    doubts += [each for hand_in in notebooks.values() for each in hand_in.doubts]
    others = [file for file in unpacked if not formats.is_notebook(file.name, file.data)]
    beside = _beside([hand_in.file for hand_in in notebooks.values()], others, sheet)
    doubts += _about_files(beside, sheet)
    own = {name: file.data for name, file in beside.items() if name not in sheet.side_files.fixed}
    fitting = dict(_fitting(own, sheet))
    too_large = [f.name for f in others if not f.is_whole and sheet.takes_file(f.name)]
    too_large += sorted(own.keys() - fitting.keys())
    doubts += [doubt("large-file", name) for name in too_large if sheet.side_files.is_named(name)]
    return Work(notebooks, fitting, tuple(doubts))


def _notebooks(files: list[File], sheet: Sheet, identify: Identify) -> tuple[dict[str, HandIn], list[Doubt]]:
    versions: dict[str | None, list[File]] = {}
    for file in (file for file in files if formats.is_notebook(file.name, file.data)):
        versions.setdefault(_which_notebook(file, sheet, identify), []).append(file)
    found, doubts = {}, []
    for name in sheet.notebooks:
        try:
            found[name] = pick_notebook(versions.get(name, ()), sheet.name, identify)
        except Unreadable as error:
            is_there = name in versions
            if any(task.cell.notebook == name for task in sheet.tasks):
                doubts.append(
                    doubt("text", error.cause) if is_there else doubt("missing-part", f"{name}.ipynb")
                )
    return found, doubts


def _which_notebook(file: File, sheet: Sheet, identify: Identify) -> str | None:
    """By its name, as in nbgrader, unless it has another name or holds nothing of that notebook."""
    cells: Sequence[Cell] = ()
    with suppress(Unreadable):
        cells = read_cells(file)
    stem = formats.stem(posixpath.basename(file.name)).casefold()
    is_ours = identify(cells) in (None, sheet.name)

    def fit(name: str) -> tuple[bool, int, bool, int]:
        own = traits(c for c in sheet.cells if c.notebook == name and (c.is_solution or c.has_points))
        shared = len(own & traits(in_sheets_terms(sheet, {name: cells}))) * is_ours
        is_named = stem == name.casefold()
        return is_named and shared > 0, shared, is_named, len(name) * (name.casefold() in stem)

    return best if any(fit(best := max(sheet.notebooks, key=fit))) else None


def _beside(notebooks: Sequence[str], files: Sequence[File], sheet: Sheet) -> dict[str, File]:
    """An upload has no folders, so one of the sheet's files is also known by its name alone."""
    whole = [file for file in files if file.is_whole and sheet.takes_file(file.name)]
    folders = sorted({name[: name.rfind("/") + 1] for name in notebooks}, key=len)
    found = {f.name.removeprefix(top): f for top in folders for f in whole if f.name.startswith(top)}
    for name in (*sheet.side_files.edited, *sheet.side_files.fixed):
        namesakes = [file for file in whole if posixpath.basename(file.name) == posixpath.basename(name)]
        if name not in found and len(namesakes) == 1:
            found[name] = namesakes[0]
    return found


def _about_files(beside: Mapping[str, File], sheet: Sheet) -> Iterator[Doubt]:
    yield from (doubt("missing-part", name) for name in sheet.side_files.edited if name not in beside)
    for name, path in sheet.side_files.fixed.items():
        if name.endswith(".py") and name in beside and beside[name].data.split() != path.read_bytes().split():
            yield doubt("changed-file", name)


def _fitting(files: Mapping[str, bytes], sheet: Sheet) -> Iterator[tuple[str, bytes]]:
    """As many as fill half of the scratch folder, the sheet's and the smallest first."""
    size = entries = 0
    for name in sorted(files, key=lambda name: (name not in sheet.side_files.edited, len(files[name]), name)):
        size, entries = size + len(files[name]), entries + 1 + name.count("/")
        if 2 * size <= quotas.SCRATCH_SIZE and 2 * entries <= quotas.SCRATCH_FILES:
            yield name, files[name]
