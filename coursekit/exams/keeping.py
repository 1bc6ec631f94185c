"""Writes an exam's files beside a record of its seed, and never replaces what could not be made again."""

import hashlib
import secrets
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import msgspec

from coursekit.course.folder import Course
from coursekit.course.private import require_private
from coursekit.errors import CourseError, listed
from coursekit.exams.tasks import Task
from coursekit.files import write_atomically
from coursekit.validation import validated
from coursekit.validation.documents import naming, read_json


class Record(msgspec.Struct):
    seed: str
    options: str = ""  # as on the command line
    tasks: str = ""  # a digest of their texts
    written: dict[str, list[str]] = {}  # for each file, the digests of what the command has put there


@dataclass(frozen=True)
class Keeper:
    course: Course
    path: Path  # of the record; the files lie beside it
    earlier: Record

    @property
    def seed(self) -> str:
        return self.earlier.seed

    def write(self, files: Mapping[str, bytes], options: str, tasks: Iterable[Task]) -> list[str]:
        """Write the files and remove those no longer due. Return a sentence on each thing worth knowing."""
        folder, earlier = self.path.parent, self.earlier
        for name in (*files, self.path.name):
            require_private(self.course, folder / name)
        record = Record(self.seed, options, digest_of(tasks))
        edited = [name for name in sorted({*files, *earlier.written}) if self._is_edited(name)]
        notes = [
            f"{name} has been edited, so it stays as it is; delete it to get it anew." for name in edited
        ]
        if record.tasks != earlier.tasks:
            self._require_replaceable(options, edited)
            if earlier.tasks:
                notes.append(
                    f"This replaces what was made with {earlier.options}; those options bring it back."
                )

        if not folder.exists():  # then drafts beside the exam stay out of git too, wherever the folder moves
            write_atomically(folder / ".gitignore", b"*\n")
        # The record comes first and knows both versions, so that an interrupted run is not taken for an edit.
        record.written = dict(earlier.written)
        for name, data in files.items():
            record.written[name] = sorted({*earlier.written.get(name, []), digest(data)})
        write_atomically(self.path, msgspec.json.format(msgspec.json.encode(record)))
        for name in sorted(record.written.keys() - edited):
            if name in files:
                write_atomically(folder / name, files[name])
            else:
                (folder / name).unlink(missing_ok=True)
        return notes

    def _is_edited(self, name: str) -> bool:
        path = self.path.with_name(name)
        return path.exists() and digest(path.read_bytes()) not in self.earlier.written.get(name, [])

    def _require_replaceable(self, options: str, edited: list[str]) -> None:
        if options == self.earlier.options:
            raise CourseError(
                f"this release draws other tasks from {self.path} than the one that wrote it, "
                "so the files stay as they are; for new tasks, choose another --out"
            )
        if edited:
            raise CourseError(
                f"{listed(edited)} in {self.path.parent.resolve()} is edited or not from this command, "
                "and would not fit the new tasks; move it away, or choose another --out"
            )


def open_keeper(course: Course, path: Path, seed: str | None) -> Keeper:
    """Read the record at `path`, or start one with the given seed or else a secret one."""
    if seed is not None and not (seed.strip() and seed.isprintable()):
        raise CourseError("--seed needs a line of text; without it, a secret one is drawn")
    if not path.exists():
        return Keeper(course, path, Record(seed or secrets.token_hex(16)))
    with naming(path):
        earlier = validated(read_json(path), Record, str(path))
    if seed not in (None, earlier.seed):
        raise CourseError(f"{path} keeps another seed, which would be lost; choose another --out")
    earlier.written = {name: known for name, known in earlier.written.items() if Path(name).name == name}
    return Keeper(course, path, earlier)


def tag_of(tasks: Iterable[Task]) -> str:
    """Return four characters by which the lecturer can tell one draw of tasks from another."""
    return digest_of(tasks)[:4].upper()


def digest_of(tasks: Iterable[Task]) -> str:
    return digest("".join(task.text for task in tasks).encode())


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
