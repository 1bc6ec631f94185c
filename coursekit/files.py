"""Lists and names files, and writes them so that a kill or a full disk leaves the old version whole."""

import hashlib
import re
import shutil
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

MAX_NAME_BYTES = 120
WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)[\d¹²³]) *(\..*)?", re.IGNORECASE)  # with any ending
REPLACE_PAUSES = (0.01, 0.05, 0.2, 0.7)  # seconds
# What systems and tools leave, and is never anybody's work.
SYSTEM_LITTER = re.compile(
    r"__macosx|\.ds_store|\._.*|\.trash(es)?|\.directory|thumbs\.db|desktop\.ini|\$recycle\.bin"
    r"|.*zone\.identifier|~\$.*|\.~.*|\.git(keep)?|\.venv|site-packages|__pycache__"
    r"|\.idea|\.vscode|\.virtual_documents",
    re.IGNORECASE,
)
# With hidden files and backups, which in a submission may be all that is left of the work.
LITTER = re.compile(rf"{SYSTEM_LITTER.pattern}|\..*|.*~|.*\.(pyc|bak|orig)", re.IGNORECASE)


def template() -> Path:
    """The course as it is shipped: the wheel carries it, and a checkout is one itself."""
    package = Path(__file__).parent
    return package / "template" if (package / "template").is_dir() else package.parent


def in_order(paths: Iterable[Path]) -> list[Path]:
    """Sort as Linux does, since a sheet's hash follows the order. Windows would ignore letter case."""
    return sorted(paths, key=lambda path: path.parts)


def files_in(top: Path) -> list[Path]:
    """The files below a folder, without litter; or the file itself."""
    paths = (path for path in (top, *top.rglob("*")) if path.is_file())
    return in_order(path for path in paths if not any(map(LITTER.fullmatch, path.relative_to(top).parts)))


def copy_files(files: Mapping[str, Path], folder: Path) -> None:
    """Copy the files into the folder, each to the path by which it is keyed."""
    folder.mkdir(exist_ok=True)
    for name, path in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, folder / name)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a path to write to, which takes the place of `path` once it is complete."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        yield partial
        _replace(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def _replace(partial: Path, path: Path) -> None:
    """Windows replaces no open file. A virus scanner or another reader lets go soon, but Excel does not."""
    for pause in REPLACE_PAUSES:
        with suppress(PermissionError):
            partial.replace(path)
            return
        time.sleep(pause)
    try:
        partial.replace(path)
    except PermissionError as error:
        advice = "cannot be replaced; if a program such as Excel has it open, close it there"
        raise PermissionError(error.errno, advice, str(path)) from error


def write_atomically(path: Path, data: bytes) -> None:
    if not (path.is_file() and path.read_bytes() == data):
        with replacing(path) as partial:
            partial.write_bytes(data)


def safe_name(student: str) -> str:
    """The student's id, if harmless as a file name and in the formgrader's pages; else a unique stand-in."""
    safe = re.sub(r"[^\w .,'()+@=&-]|^[. ]|[. ]$", "_", student)
    if WINDOWS_DEVICE.fullmatch(safe):
        safe = f"_{safe}"
    safe = safe.encode()[:MAX_NAME_BYTES].decode(errors="ignore")
    return safe if safe == student else f"{safe}-{hashlib.sha256(ascii(student).encode()).hexdigest()[:8]}"
