"""The folder in which a student's process works. It can make no link there, but rename ours."""

import os
import shutil
import tempfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from coursekit.grader.sandbox import quotas

COPIED_SIZE = 16 * quotas.MEGABYTE
COPIED_FILES = 200


def worth_copying(files: Path) -> set[Path]:
    """The smallest of the sheet's files and folders. A notebook may change a copy, but only read a link."""
    sizes = {top: [path.stat().st_size for path in (top, *top.rglob("*"))] for top in files.iterdir()}
    chosen, taken = set(), list[int]()
    for top in sorted(sizes, key=lambda top: (sum(sizes[top]), top)):
        if len(taken) + len(sizes[top]) <= COPIED_FILES and sum(taken + sizes[top]) <= COPIED_SIZE:
            chosen.add(top)
            taken += sizes[top]
    return chosen


def furnish(scratch: Path, files: Path, copied: Collection[Path]) -> None:
    for path in files.iterdir():
        if path in copied:
            (shutil.copytree if path.is_dir() else shutil.copyfile)(path, scratch / path.name)
        else:
            (scratch / path.name).symlink_to(path)


def place(scratch: Path, files: Mapping[str, bytes]) -> None:
    """Adds the student's files, before any of their code has run. Nothing is written through a link."""
    for name, data in files.items():
        path = scratch
        # Such as a name that is too long, or a file's and a folder's at once: it is then missing.
        with suppress(ValueError, FileExistsError, NotADirectoryError, IsADirectoryError):
            if len(os.fsencode(name)) > 255 or {"", ".", ".."} & {*name.split("/")}:
                continue
            for part in name.split("/")[:-1]:
                path = _own_folder(path / part)
            path /= name.rpartition("/")[2]
            if path.is_symlink():
                path.unlink()
            path.write_bytes(data)


def written(scratch: Path) -> dict[str, bytes]:
    """Its files, for the next notebook of the sheet."""
    found, room = {}, quotas.SCRATCH_SIZE
    with suppress(OSError):
        for entry in _entries(scratch):
            if entry.is_file(follow_symlinks=False):
                with open(
                    entry, "rb", opener=lambda path, flags: os.open(path, flags | os.O_NOFOLLOW)
                ) as file:
                    found[os.path.relpath(entry, scratch)] = data = file.read(room)
                room -= len(data)
    return found


def is_full(scratch: Path) -> bool:
    size = 0
    try:
        for count, entry in enumerate(_entries(scratch)):
            with suppress(FileNotFoundError):
                size += entry.stat(follow_symlinks=False).st_size
            if count >= quotas.SCRATCH_FILES or size > quotas.SCRATCH_SIZE:
                return True
    except OSError:  # a folder that cannot be measured could hide anything
        return True
    return False


def empty(scratch: Path) -> None:
    """Without recursion or long paths, however deep the folders go: each one's content moves to the top."""
    while paths := list(scratch.iterdir()):
        for path in paths:
            if path.is_symlink() or not path.is_dir():
                path.unlink()
                continue
            path.chmod(0o700)
            for inner in list(path.iterdir()):
                if inner.is_symlink() or not inner.is_dir():
                    inner.unlink()
                else:
                    inner.chmod(0o700)
                    inner.rename(tempfile.mkdtemp(dir=scratch))
            path.rmdir()


def _entries(scratch: Path) -> Iterator[os.DirEntry[str]]:
    folders = [str(scratch)]
    for folder in folders:
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folder) as entries:
            for entry in entries:
                yield entry
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)


def _own_folder(path: Path) -> Path:
    """In place of a link to one of the sheet's folders, a folder of links."""
    linked = list(path.resolve().iterdir()) if path.is_symlink() else []
    if path.is_symlink():
        path.unlink()
    path.mkdir(exist_ok=True)
    for entry in linked:
        (path / entry.name).symlink_to(entry)
    return path
