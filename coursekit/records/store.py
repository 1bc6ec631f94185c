"""The results folder's memory of files and results. Each is written as soon as it is known."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from coursekit.course.folder import Credit
from coursekit.errors import CourseError
from coursekit.files import write_atomically
from coursekit.grader.judge.results import Result
from coursekit.grader.notebook.cells import Cell
from coursekit.lms.filling import COMMENTS_FILE, GRADES_FILE
from coursekit.lms.submissions import File
from coursekit.records.lines import Stamp, stamp
from coursekit.records.locks import locked

FORMAT, OLDEST_FORMAT = 4, 1
STATE_FOLDER = ".course"
FIGURES = "mistakes.csv"  # all that a purge leaves
OUTPUTS = (
    "grades.csv",
    "gradebook.db",
    "nbgrader_config.py",
    "report.html",
    "feedback.zip",
    GRADES_FILE,
    COMMENTS_FILE,
)
OUTPUT_FOLDERS = ("autograded", "feedback")

Shown = dict[str, tuple[str, tuple[str, ...]]]


@dataclass(frozen=True)
class Record:
    """The result of one version of a student's work."""

    student: str  # empty for a file that is no submission of its own
    name: str
    submission_hash: str
    sheet_hash: str
    result: Result
    system: str = "folder"  # with the next two, the way back into the LMS
    lms_id: str = ""
    lms_folder: str = ""
    digest: str = ""


@dataclass(frozen=True)
class StoredFile:
    name: str
    sha256: str
    modified: float = 0.0
    is_whole: bool = False


@dataclass(frozen=True)
class Index:
    format: int
    sheet: str
    points: dict[str, float | None] = field(default_factory=dict)  # at the end of the last complete run
    credit: Credit = "all-or-nothing"  # format 1 knew no other
    sheet_hash: str = ""
    tasks: dict[str, float] = field(default_factory=dict)
    first_tasks: dict[str, float] = field(default_factory=dict)  # for marks of earlier releases
    confined: bool = True
    shown: Shown | None = None  # by person, the file and questions that that run listed
    confirming: tuple[str, ...] = ()  # whose --confirm has stood in the command since it was used
    logged: int = 0  # how many lines the downloads and lists have left in the log of arrivals
    far_days: tuple[str, ...] = ()  # days of handing in that belong to this semester by the lecturer's word


class Store:
    def __init__(self, out: Path) -> None:
        self.folder = out / STATE_FOLDER
        self._files = (self.folder / "files").absolute()  # a judge reads them from a folder of its own
        self.worksheet = self.folder / "worksheet.csv"  # as Moodle gave it
        self.arrivals = self.folder / "arrivals.jsonl"
        self.answers = self.folder / "people.json"
        self.records: dict[str, Record] = {}  # by the name of their file
        self.damaged: set[str] = set()
        self._stamps: dict[str, Stamp] = {}

    def stamp(self) -> list[Stamp]:
        return [stamp(self.folder / name) for name in ("index.json", "students", self.answers.name)]

    def record_files(self) -> list[Path]:
        return list((self.folder / "students").glob("[!.]*.json"))

    def read_records(self) -> None:
        stamps = {path.stem: stamp(path) for path in self.record_files()}
        records = {
            name: self.records.get(name) if now == self._stamps.get(name) else _read_record(self.path(name))
            for name, now in stamps.items()
        }
        self.records = {name: record for name, record in records.items() if record}
        self.damaged, self._stamps = records.keys() - self.records.keys(), stamps

    def path(self, name: str, part: str = "students") -> Path:
        return self.folder / part / f"{name}.json"

    def save(self, name: str, record: Record) -> None:
        self._write(self.path(name), _as_json(record))

    def save_cells(self, name: str, cells: Sequence[Cell]) -> None:
        self._write(self.path(name, "cells"), msgspec.json.encode(cells))

    def cells(self, name: str) -> tuple[Cell, ...]:
        try:
            return msgspec.json.decode(self.path(name, "cells").read_bytes(), type=tuple[Cell, ...])
        except (FileNotFoundError, msgspec.DecodeError):
            return ()

    def keep(self, files: Sequence[File]) -> tuple[StoredFile, ...]:
        stored = tuple(StoredFile(f.name, sha256(f.data), f.modified, f.is_whole) for f in files)
        for file, entry in zip(files, stored, strict=True):
            self._write(self._files / entry.sha256, file.data)
        return stored

    def files(self, stored: Sequence[StoredFile]) -> tuple[File, ...]:
        """None of them if one is lost or damaged: the rest would be graded as if it were all."""
        paths = [self._files / Path(entry.sha256).name for entry in stored]
        data = [path.read_bytes() if path.is_file() else b"" for path in paths]
        files = [
            File(e.name, d, e.modified, e.is_whole)
            for e, d in zip(stored, data, strict=True)
            if sha256(d) == e.sha256
        ]
        return tuple(files) if len(files) == len(stored) else ()

    def read_index(self) -> Index | None:
        out, path = self.folder.parent, self.folder / "index.json"
        if not path.exists():
            return None
        try:
            data = json.loads(path.read_bytes())
            if data["format"] > FORMAT:
                raise CourseError(f"{out} was written by a newer version of this program; upgrade it")
            return msgspec.convert(data, Index)
        except (ValueError, KeyError, TypeError, RecursionError, msgspec.ValidationError) as error:
            raise CourseError(f"{path} is damaged; delete that file and run `course grade` again") from error

    def save_index(self, index: Index) -> None:
        self._write(self.folder / "index.json", _as_json(index))

    def _write(self, path: Path, data: bytes) -> None:
        with locked(self.folder / "storing"):  # two commands may write the same file
            write_atomically(path, data)


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _read_record(path: Path) -> Record | None:
    try:
        return msgspec.convert(json.loads(path.read_bytes()), Record)
    except (FileNotFoundError, ValueError, RecursionError, msgspec.ValidationError):
        return None  # cut short by a power failure; that student is graded again


def _as_json(content: Record | Index) -> bytes:
    return json.dumps(content, default=vars).encode()
