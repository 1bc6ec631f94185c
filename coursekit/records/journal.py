"""The decisions of a results folder: a file per marker in decisions/, so that merging is copying a file.

Every step that was ever read is also kept in the folder's own journal. So a file that is deleted, or
overwritten by an older copy, loses nothing, and is written again.
"""

import getpass
import hashlib
import platform
import re
import secrets
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path

import msgspec

from coursekit.records.decisions import TAKEN_OVER, Action, Clock, Step
from coursekit.records.lines import Lines, Stamp, stamp
from coursekit.records.locks import locked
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
        self._all = Lines[Step](self.state / "journal.jsonl", Step)
        self._files: dict[Path, Lines[Step]] = {}

    def stamp(self) -> list[Stamp]:
        return [stamp(path) for path in (self._all.path, *self._paths())]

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

    def take_over(self, actions: Sequence[Action], why: str) -> Step:
        """Decisions of formats 1 and 2. They become the same step in every copy that holds them."""
        mark = hashlib.sha256(b"\n".join(sorted(map(msgspec.json.encode, actions)))).hexdigest()[:12]
        step = Step(mark, _now(), login_name(), self.sheet, tuple(actions), f"{TAKEN_OVER}{mark}", 1, {}, why)
        self.read([step])
        return self.steps[mark]

    def _read(self, more: Iterable[Step] = ()) -> None:
        files = [self._file(path) for path in self._paths()]
        visible = {step.id: step for file in files for step in file.read()}
        kept = {step.id: step for step in self._all.read()}
        found = visible | {step.id: step for step in more}
        new = {key: step for key, step in found.items() if key not in kept and step.sheet == self.sheet}
        self._all.append(new.values())
        self.steps = kept | new
        missing = defaultdict(list)
        for step in self.steps.values():
            if step.id not in visible:
                missing[self.folder / f"{_plain(step.log)}.jsonl"].append(step)
        for path, steps in missing.items():
            self._file(path).append(steps)
        self.warnings = [warning for file in files for warning in self._faults(file)]

    def _faults(self, file: Lines[Step]) -> Iterable[str]:
        name = f"{DECISIONS_FOLDER}/{file.path.relative_to(self.folder)}"
        if others := sorted({step.sheet for step in file.read()} - {self.sheet}):
            yield f"{name} holds decisions on {others[0]}, which do not count here; move it to that folder"
        if file.damaged:
            yield f"{name}, line {file.damaged[0]}: damaged or from a newer version, and left out"
        if file.is_torn:
            yield f"{name} ends in the middle of a line; if it is a copy, copy it again"

    def _paths(self) -> list[Path]:
        # Whatever a mail program or a file manager has made of the name.
        paths = (path for path in self.folder.rglob("*") if not path.name.startswith("."))
        return sorted(path for path in paths if ".jsonl" in path.name.lower() and path.is_file())

    def _file(self, path: Path) -> Lines[Step]:
        return self._files.setdefault(path, Lines(path, Step))

    def _own_log(self, marker: str) -> str:
        """Differs in every copy of the folder, since no copy keeps a file's inode and time of change."""
        if not (birthmark := self.state / "copy").exists():
            birthmark.touch()
        copy = repr((marker, platform.node(), str(self.state.resolve()), stamp(birthmark)))
        return f"{_plain(marker)[:40]}-{hashlib.sha256(copy.encode(errors='replace')).hexdigest()[:8]}"


def _now() -> datetime:
    return datetime.now().astimezone().replace(microsecond=0)


def _plain(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:60] or "marker"
