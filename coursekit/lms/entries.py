"""The files of a folder or a ZIP, listed alike and read without unpacking them to disk."""

import lzma
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Literal

from coursekit.files import SYSTEM_LITTER
from coursekit.lms import formats, limits
from coursekit.lms.submissions import File, Unreadable

ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError, RuntimeError)
CHECKPOINTS = ".ipynb_checkpoints"
DOS_NAMES = "cp850"  # how German Windows, and Stud.IP for Windows, write names into a ZIP

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800  # bits of a ZIP entry's flags

Whole = Callable[[str], bool]  # by a file's name


@dataclass(frozen=True)
class Entry:
    parts: tuple[str, ...]
    kind: Literal["file", "folder", "link"]  # "link" stands for all that is never opened, such as pipes too
    size: int
    modified: float
    read: Callable[[int], bytes]  # the first so many bytes

    @property
    def name(self) -> str:
        return "/".join(self.parts)

    @property
    def folders(self) -> tuple[str, ...]:
        return self.parts if self.kind == "folder" else self.parts[:-1]

    def below(self, depth: int) -> "Entry":
        return replace(self, parts=self.parts[depth:])


def list_folder(root: Path) -> list[Entry]:
    entries = []
    pending: list[tuple[Path, tuple[str, ...]]] = [(root, ())]
    while pending:
        folder, above = pending.pop()
        try:
            children = [
                (path, path.lstat()) for path in folder.iterdir() if not SYSTEM_LITTER.fullmatch(path.name)
            ]
        except OSError as error:
            if not above:
                raise
            entries.append(Entry((*above, "*"), "file", 0, 0, partial(_fail, error)))
            continue
        for path, status in children:
            parts = (*above, _nfc(os.fsencode(path.name).decode(errors="backslashreplace")))
            entry = Entry(parts, _kind(status.st_mode), status.st_size, status.st_mtime, partial(_read, path))
            entries.append(entry)
            if entry.kind == "folder":
                pending.append((path, parts))
    return sorted(entries, key=lambda entry: entry.parts)


def list_zip(archive: zipfile.ZipFile) -> Iterator[Entry]:
    for info in archive.infolist():
        name = _zip_name(info)
        parts = tuple(part for part in re.split(r"[/\\]", name) if part not in ("", ".", ".."))
        if parts and not any(map(SYSTEM_LITTER.fullmatch, parts)):
            mode = stat.S_IFDIR if name.endswith(("/", "\\")) else info.external_attr >> 16
            kind = _kind(mode if stat.S_ISDIR(mode) or stat.S_ISLNK(mode) else stat.S_IFREG)
            yield Entry(parts, kind, info.file_size, _zip_time(info), partial(_unzip, archive, info))


def load(entry: Entry, whole: Whole | None = None) -> File:
    """All of a notebook, a ZIP or a file that is wanted `whole`, and of any other just enough to name it."""
    try:
        data = entry.read(formats.HEAD_BYTES)
        notebook = formats.is_notebook(entry.name, data)
        if notebook or formats.is_zip(entry.name, data):
            limits.check_size(
                entry.name, entry.size, limits.NOTEBOOK_BYTES if notebook else limits.HANDED_IN_BYTES
            )
            data = entry.read(entry.size + 1)  # one more, so that a ZIP's checksum is reached
        elif whole and whole(entry.name) and entry.size <= limits.SIDE_FILE_BYTES:
            data = entry.read(entry.size + 1)
    except PermissionError as error:
        raise Unreadable(
            f"{entry.name} cannot be opened: {error.strerror}",
            f"Die Datei „{entry.name}“ ließ sich nicht öffnen. Ist sie mit einem Passwort geschützt?",
        ) from error
    except ZIP_ERRORS as error:
        raise damaged(entry.name, error) from error
    return File(entry.name, data, entry.modified, is_whole=len(data) == entry.size)


def damaged(name: str, error: Exception) -> Unreadable:
    return Unreadable(
        f"{name} is damaged ({error})", f"Die Datei „{name}“ ist beschädigt und ließ sich nicht öffnen."
    )


def _nfc(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def _kind(mode: int) -> Literal["file", "folder", "link"]:
    return "folder" if stat.S_ISDIR(mode) else "file" if stat.S_ISREG(mode) else "link"


def _read(path: Path, count: int) -> bytes:
    with path.open("rb") as stream:
        return stream.read(count)


def _fail(error: OSError, count: int) -> bytes:
    raise error


def _unzip(archive: zipfile.ZipFile, info: zipfile.ZipInfo, count: int) -> bytes:
    if info.flag_bits & _ENCRYPTED:
        raise PermissionError(0, "it is encrypted with a password")
    with archive.open(info) as stream:
        return stream.read(count)


def _zip_name(info: zipfile.ZipInfo) -> str:
    name = info.filename
    if not info.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):
            written = name.encode("cp437")  # as which zipfile has read it
            name = written.decode(DOS_NAMES)
            name = written.decode()  # macOS writes UTF-8 without saying so
    return _nfc(name)


def _zip_time(info: zipfile.ZipInfo) -> float:
    try:
        return datetime(*info.date_time).timestamp()
    except ValueError:
        return 0.0
