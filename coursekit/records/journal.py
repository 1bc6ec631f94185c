"""The decisions of a results folder: a file per marker in decisions/, so that merging is copying a file.

Every step that was ever read is also kept in a backup. Copying a tutor's whole decisions/ overwrites the
lecturer's file with an older copy, and the backup then writes the missing steps again.
"""

import getpass
import hashlib
import platform
import re
import secrets
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from pathlib import Path

import msgspec

from coursekit.files import write_atomically
from coursekit.records.decisions import TAKEN_OVER, Action, Clock, Step
from coursekit.records.lines import Lines, Stamp, stamp
from coursekit.records.locks import locked
from coursekit.records.people.one_semester import is_another_semester
from coursekit.records.store import STATE_FOLDER

DECISIONS_FOLDER = "decisions"


def login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "marker"


class Journal:
    def __init__(self, out: Path, sheet: str) -> None:
        self.folder, self.state, self.sheet = out / DECISIONS_FOLDER, out / STATE_FOLDER, sheet
        self.steps: dict[str, Step] = {}
        self.warnings: list[str] = []
        self.incomplete: list[str] = []  # a sentence on each file with steps that cannot be taken in
        self._backup = Lines[Step](self.state / "journal.jsonl", Step)
        self._start_file = self.state / "since"
        self._files: dict[Path, Lines[Step]] = {}

    def stamp(self) -> list[Stamp]:
        return [stamp(path) for path in (self._backup.path, self._start_file, self.folder, *self._paths())]

    @property
    def clock(self) -> Clock:
        clock: Clock = {}
        for step in self.steps.values():
            clock[step.log] = max(step.number, clock.get(step.log, 0))
        return clock

    def read(self, found_elsewhere: Iterable[Step] = ()) -> None:
        with locked(self.state / "appending"):
            self._read(found_elsewhere)

    def append(self, actions: Sequence[Action], by: str, why: str, seen: Clock) -> Step:
        """`seen` is what the marker knew: a step that has come in since is not overruled."""
        with locked(self.state / "appending"):
            self._read()
            log = self._own_log(by)
            number = self.clock.get(log, 0) + 1
            step = Step(secrets.token_hex(6), _now(), by, self.sheet, tuple(actions), log, number, seen, why)
            self._read([step])
        return step

    def take_over(self, actions: Sequence[Action], why: str, seen: Clock | None = None) -> Step:
        """Add decisions of format 1. They become the same step in every copy that holds them."""
        mark = hashlib.sha256(b"\n".join(sorted(map(msgspec.json.encode, actions)))).hexdigest()[:12]
        log = f"{TAKEN_OVER}{mark}"
        step = Step(mark, _now(), login_name(), self.sheet, tuple(actions), log, 1, seen or {}, why)
        self.read([step])
        return self.steps[mark]

    def make_folder(self) -> None:
        """Make decisions/ before the first step, so that a tutor's files can be copied into it."""
        with locked(self.state / "appending"):
            self._move_stray_file()
            self.folder.mkdir(exist_ok=True)

    def note_start(self, day: date) -> None:
        """Note that the folder's work goes back to this day. Steps from long before are not taken in."""
        write_atomically(self._start_file, min(day, self._start() or day).isoformat().encode())

    def _start(self) -> date | None:
        try:
            return date.fromisoformat(self._start_file.read_text(encoding="utf-8"))
        except (FileNotFoundError, ValueError):
            return None

    def _read(self, more: Iterable[Step] = ()) -> None:
        self._move_stray_file()
        files = [self._file(path) for path in self._paths()]
        visible = {step.id: step for file in files for step in file.read() if step.sheet == self.sheet}
        backed_up = {step.id: step for step in self._backup.read()}
        found = visible | {step.id: step for step in more if step.sheet == self.sheet} | backed_up
        unbroken = _unbroken(found.values())
        gaps = {key: gap for key, step in found.items() if (gap := _gap(step, unbroken, key in backed_up))}
        start = self._start()
        for key in found.keys() - backed_up.keys():
            day = found[key].at.date()
            if start and is_another_semester(day, start):
                gaps[key] = f"dates from {day}: another semester (if not, grade with --same-semester)"
        # A step behind a gap is not taken in, so that deleting its file is a way out.
        self.steps = {key: step for key, step in found.items() if key not in gaps}
        self._backup.append(step for key, step in self.steps.items() if key not in backed_up)
        self._write_again(step for key, step in self.steps.items() if key not in visible)
        self.incomplete = [f"{self._name(file)} {fault}" for file in files if (fault := _fault(file, gaps))]
        self.warnings = [
            f"{self._name(file)} holds decisions on {other}, which do not count here; move it to that folder"
            for file in files
            for other in sorted({step.sheet for step in file.values} - {self.sheet})
        ]

    def _move_stray_file(self) -> None:
        """Put a file called decisions into decisions/. `cp` makes one if the folder is not there."""
        if self.folder.is_file():
            beside = self.folder.rename(self.folder.with_name(f"copied-{secrets.token_hex(4)}.jsonl"))
            self.folder.mkdir()
            beside.rename(self.folder / beside.name)

    def _write_again(self, steps: Iterable[Step]) -> None:
        by_log = defaultdict(list)
        for step in steps:
            by_log[step.log].append(step)
        for log, missing in by_log.items():
            file = self._file(self.folder / f"{_plain(log)}.jsonl")
            # A failed copy may lack steps that the backup has never seen, so mending it would hide the loss.
            is_failed_copy = file.path.exists() and _fault(file, {}) and log != self._own_log(missing[0].by)
            if not is_failed_copy:
                file.append(missing)

    def _name(self, file: Lines[Step]) -> str:
        return file.path.relative_to(self.folder.parent).as_posix()

    def _paths(self) -> list[Path]:
        # Whatever a mail program or a file manager has made of the name, and also beside decisions/.
        out = self.folder.parent
        everything = (*out.glob(f"{DECISIONS_FOLDER}*/**/*"), *out.glob("*"))
        paths = (path for path in everything if not path.name.startswith("."))
        return sorted(path for path in paths if ".jsonl" in path.name.lower() and path.is_file())

    def _file(self, path: Path) -> Lines[Step]:
        return self._files.setdefault(path, Lines(path, Step))

    def _own_log(self, marker: str) -> str:
        """Differs in every copy of the folder, since no copy keeps a file's inode and time of change."""
        if not (birthmark := self.state / "copy").exists():
            birthmark.touch()
        copy = repr((marker, platform.node(), str(self.state.resolve()), stamp(birthmark)))
        return f"{_plain(marker)[:40]}-{hashlib.sha256(copy.encode(errors='replace')).hexdigest()[:8]}"


def _unbroken(steps: Iterable[Step]) -> Clock:
    """Return for each marker's file how many of its steps are there, counted from the first."""
    clock: Clock = {}
    for step in sorted(steps, key=lambda step: step.number):
        if step.number == clock.get(step.log, 0) + 1:
            clock[step.log] = step.number
    return clock


def _gap(step: Step, unbroken: Clock, is_taken_in: bool) -> str:
    """Return which earlier step is missing, if one is: of the same file, or one that its marker had seen."""
    if step.number > (there := unbroken.get(step.log, 0)):
        return f"has step {step.number}, but not step {there + 1}"
    lacking = [log for log, number in step.seen.items() if number > unbroken.get(log, 0)]
    if lacking and not is_taken_in:
        return f"builds on steps in {_plain(lacking[0])}.jsonl that are not here"
    return ""


def _fault(file: Lines[Step], gaps: Mapping[str, str]) -> str:
    """Return what shows that a marker's file is incomplete, if anything does."""
    steps = file.read()
    if file.damaged:
        return f"is damaged in line {file.damaged[0]}, or comes from a newer version"
    if file.is_torn:
        return "ends in the middle of a line"
    if not steps:
        return "is empty"
    return next((gaps[step.id] for step in steps if step.id in gaps), "")


def _now() -> datetime:
    return datetime.now().astimezone().replace(microsecond=0)


def _plain(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:60] or "marker"
