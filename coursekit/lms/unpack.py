"""Open the ZIPs that a student handed in, in memory and within the limits."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from coursekit.lms import formats, limits
from coursekit.lms.entries import ZIP_ERRORS, Whole, damaged, list_zip, load
from coursekit.lms.submissions import File, Unreadable

_DIRECTORY_RECORD = b"PK\1\2"


class Unpacker:
    """Yields one submission's files one by one. What cannot be opened is noted in `faults`."""

    def __init__(self, whole: Whole | None = None) -> None:
        self._whole = whole
        self.faults: list[Unreadable] = []
        self._entries = 0
        self._bytes = 0

    def walk(self, files: Iterable[File], depth: int = 1) -> Iterator[File]:
        for file in files:
            if not formats.is_zip(file.name, file.data) or formats.starts_as_notebook(file.data):
                yield file
                continue
            limits.check_count(
                depth, limits.NESTING, "ZIPs nested in each other", "verschachtelte ZIP-Dateien"
            )
            with self._noting_faults():
                yield from self.walk(self._open(file), depth + 1)

    @contextmanager
    def _noting_faults(self) -> Iterator[None]:
        try:
            yield
        except limits.OverLimit:
            raise
        except Unreadable as fault:
            self.faults.append(fault)

    def _open(self, file: File) -> Iterator[File]:
        # zipfile builds an object per entry before one can count them, so a flood is refused unopened.
        self._check_entries(file.data.count(_DIRECTORY_RECORD) // 2)
        try:
            archive = zipfile.ZipFile(io.BytesIO(file.data))
        except ZIP_ERRORS as error:
            raise formats.other_format(file) or damaged(file.name, error) from error
        with archive:
            infos = archive.infolist()
            self._entries += len(infos)
            self._bytes += sum(max(info.file_size, info.compress_size) for info in infos)
            self._check_entries(self._entries)
            limits.check_size(f"{file.name}, unpacked,", self._bytes, limits.UNPACKED_BYTES)
            _check_methods(file, infos)
            for entry in list_zip(archive):
                if entry.kind == "file":
                    with self._noting_faults():
                        yield load(replace(entry, parts=(file.name, *entry.parts)), self._whole)

    @staticmethod
    def _check_entries(count: int) -> None:
        limits.check_count(count, limits.ENTRIES, "entries in the ZIP", "Dateien")


def _check_methods(file: File, infos: list[zipfile.ZipInfo]) -> None:
    """zipfile puts no bound on what bzip2 and LZMA unpack in one step."""
    if any(info.compress_type in (zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA) for info in infos):
        raise Unreadable(
            f"{file.name} is packed with bzip2 or LZMA; only ordinary ZIPs are opened",
            f"Die Datei „{file.name}“ ist mit einem unüblichen Verfahren gepackt. {formats.ADVICE}",
        )
