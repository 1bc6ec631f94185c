"""Choose the one notebook to grade among all that a student handed in."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum

from coursekit.errors import listed
from coursekit.grader.doubts import Doubt, doubt
from coursekit.grader.notebook.cells import Cell, HandIn
from coursekit.grader.notebook.reading import Empty, read_cells
from coursekit.lms import formats, limits
from coursekit.lms.entries import CHECKPOINTS, Whole
from coursekit.lms.submissions import File, Unreadable
from coursekit.lms.unpack import Unpacker
from coursekit.sheets.code.stubs import OPEN_TASK

Identify = Callable[[tuple[Cell, ...]], str | None]

MAX_ALTERNATIVES = 5

_FUNCTION = re.compile(r"^def (\w+)", re.MULTILINE)


class Fit(IntEnum):
    """How likely a notebook is the one that was meant; the highest wins."""

    OTHER_CHECKPOINT = 0
    UNKNOWN = 1
    OTHER_SHEET = 2
    NAMED_AS_SHEET = 3
    CHECKPOINT = 4
    SHEET = 5


@dataclass(frozen=True)
class Candidate:
    name: str
    modified: float
    cells: tuple[Cell, ...]
    fit: Fit

    @property
    def functions(self) -> int:
        return len(
            {name for cell in self.cells if cell.kind == "code" for name in _FUNCTION.findall(cell.source)}
        )

    @property
    def content(self) -> tuple[tuple[str, str], ...]:
        return tuple((cell.kind, cell.source.rstrip()) for cell in self.cells if cell.source.strip())


def pick_notebook(files: Iterable[File], sheet: str, identify: Identify) -> HandIn:
    """Raises `Unreadable` if there is no notebook. `identify` names the sheet that cells belong to."""
    (chosen, *rivals), faults = _candidates(files, sheet, identify)
    return HandIn(chosen.name, chosen.cells, tuple(_doubts(chosen, rivals, faults)))


def alternatives(
    files: Sequence[File], sheet: str, identify: Identify, whole: Whole | None = None
) -> list[tuple[File, ...]]:
    """For each version that `pick_notebook` passes over, the files as if it were the only one."""
    try:
        candidates, _ = _candidates(files, sheet, identify)
    except Unreadable:
        return []
    versions: dict[object, str] = {}
    for candidate in candidates:
        versions.setdefault(candidate.content, candidate.name)
    passed_over = list(versions.values())[1 : 1 + MAX_ALTERNATIVES]
    unpacked = list(Unpacker(whole).walk(files)) if passed_over else []
    rivals = {candidate.name for candidate in candidates}
    return [tuple(file for file in unpacked if file.name not in rivals - {name}) for name in passed_over]


def _candidates(
    files: Iterable[File], sheet: str, identify: Identify
) -> tuple[list[Candidate], list[Unreadable]]:
    """The notebooks that fit best, the one to grade first; and what could not be read."""
    unpacker = Unpacker()
    faults = unpacker.faults
    best: list[Candidate] = []
    others: list[File] = []
    notebooks = 0
    for file in unpacker.walk(files):
        if not formats.is_notebook(file.name, file.data):
            others.append(file)
            if formats.is_other_archive(file) and (fault := formats.other_format(file)):
                faults.append(fault)
            continue
        notebooks += 1
        limits.check_count(notebooks, limits.NOTEBOOKS, "notebooks", "Notebooks")
        try:
            cells = read_cells(file)
        except limits.OverLimit:
            raise
        except Unreadable as fault:
            if not _is_checkpoint(file.name):
                faults.append(fault)
            continue
        best.append(Candidate(file.name, file.modified, cells, _fit(file.name, identify(cells), sheet)))
        highest = max(candidate.fit for candidate in best)
        best = [candidate for candidate in best if candidate.fit == highest]
    if not best:
        raise faults[0] if faults else _no_notebook(others)
    faults = [fault for fault in faults if not isinstance(fault, Empty)]
    # A scratch notebook with one of the functions has no unanswered task, yet is not the hand-in.
    most = max(candidate.functions for candidate in best)
    return sorted(best, key=lambda one: (2 * one.functions >= most, _preference(one)), reverse=True), faults


def _is_checkpoint(name: str) -> bool:
    return CHECKPOINTS in name.split("/") or name.lower().endswith("-checkpoint.ipynb")


def _fit(name: str, identified: str | None, sheet: str) -> Fit:
    if _is_checkpoint(name):
        return Fit.CHECKPOINT if identified == sheet else Fit.OTHER_CHECKPOINT
    if identified == sheet:
        return Fit.SHEET
    if sheet.lower() in name.rpartition("/")[2].lower():
        return Fit.NAMED_AS_SHEET
    return Fit.OTHER_SHEET if identified else Fit.UNKNOWN


def _preference(candidate: Candidate) -> tuple[int, float, list[str], str]:
    """Fewest unanswered tasks, then the newest, then the last by name: `(10)` after `(2)` after none."""
    unanswered = sum(cell.kind == "code" and bool(OPEN_TASK.search(cell.source)) for cell in candidate.cells)
    pieces = re.split(r"([0-9]+)", formats.stem(candidate.name).casefold())
    return (
        -unanswered,
        candidate.modified,
        [p.zfill(20) if p.isdigit() else p for p in pieces],
        candidate.name,
    )


def _doubts(chosen: Candidate, rivals: list[Candidate], faults: list[Unreadable]) -> Iterable[Doubt]:
    content = chosen.content
    if versions := sorted(rival.name for rival in rivals if rival.content != content):
        what = "versions" if chosen.fit >= Fit.NAMED_AS_SHEET else "notebooks"
        rule = "rule: fewest unanswered tasks, then newest, then last by name"
        yield doubt("versions", f"several {what}: graded {chosen.name}, not {listed(versions, 3)} ({rule})")
    if _is_checkpoint(chosen.name):
        yield doubt(
            "text", f"only Jupyter's checkpoint {chosen.name} could be graded, which may be an earlier state"
        )
    if any(cell.kind == "code" and "\ufffd" in cell.source for cell in chosen.cells):
        yield doubt("text", f"{chosen.name} was not saved as UTF-8, so the umlauts in its code are lost")
    if faults:
        yield doubt("text", f"graded {chosen.name}, but {listed([fault.cause for fault in faults], 3)}")


def _no_notebook(files: list[File]) -> Unreadable:
    # What was uploaded explains more than a remark in the online text, or an empty file, beside it.
    for file in sorted(files, key=lambda file: (not file.data, file.name.endswith("onlinetext.html"))):
        if fault := formats.other_format(file):
            return fault
    found = f"only {listed([file.name for file in files], 3)}" if files else "the submission is empty"
    return Unreadable(f"no notebook: {found}", f"Ihre Abgabe enthält kein Notebook. {formats.ADVICE}")
