"""Files that only grow, one JSON value a line. A kill can tear no more than the last line."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

Line = TypeVar("Line")
Stamp = tuple[int, int, int] | None


class Lines(Generic[Line]):
    """Remembers what it has read, so that a longer file costs only its new lines."""

    def __init__(self, path: Path, kind: Any) -> None:
        self.path, self._decoder = path, msgspec.json.Decoder(kind)
        self.values: list[Line] = []
        self.damaged: list[int] = []  # line numbers
        self.is_torn = False
        self._known: dict[bytes, Line] = {}
        self._stamp: Stamp = None

    def read(self) -> list[Line]:
        if (now := stamp(self.path)) != self._stamp:
            lines = (self.path.read_bytes() if now else b"").split(b"\n")
            self._stamp, self.values, self.damaged = now, [], []
            for number, line in enumerate(lines, 1):
                if line.strip():
                    self._take(number, line)
            self.is_torn = len(lines) in self.damaged
            self.damaged = self.damaged[: len(self.damaged) - self.is_torn]
        return self.values

    def _take(self, number: int, line: bytes) -> None:
        try:
            if line not in self._known:
                self._known[line] = self._decoder.decode(line.decode("utf-8-sig"))
            self.values.append(self._known[line])
        except (ValueError, msgspec.DecodeError, RecursionError):
            self.damaged.append(number)

    def append(self, values: Iterable[Line]) -> None:
        """Returns once they are on the disk. The caller holds the folder's lock."""
        if not (data := b"".join(msgspec.json.encode(value) + b"\n" for value in values)):
            return
        self.read()
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("a+b") as file:
            if size := file.tell():
                file.seek(0 if self.is_torn else size - 1)
                tail = file.read()
                if self.is_torn:  # nobody was ever told that it is saved
                    file.truncate(tail.rfind(b"\n") + 1)
                elif tail != b"\n":
                    data = b"\n" + data
            file.write(data)
            file.flush()
            os.fsync(file.fileno())


def stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    # On Windows, st_ctime is the time of creation.
    return status.st_ino, status.st_size, max(status.st_ctime_ns, status.st_mtime_ns)
