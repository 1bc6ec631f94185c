"""What this release ships, and what a course folder was last given: the base of every merge."""

import hashlib
import json
import lzma
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from coursekit.errors import CourseError
from coursekit.files import files_in, write_atomically
from coursekit.validation.documents import parse_json

SOURCES = ("_config.yml", "_toc.yml", "nbgrader_config.py", "chapters", "solutions")
TEXT_ENDINGS = {".ipynb", ".md", ".py", ".toml", ".yml", ".txt", ".bib"}
OWN_FOLDER = ".course-update"
BASE_FILE = f"{OWN_FOLDER}/base.json.xz"
EARLY_RELEASES = Path(__file__).with_name("early_releases.json.xz")  # for a folder without a base

Snapshot = dict[str, str]  # by path: a text, a notebook without its outputs, or another file's digest


def files_of(root: Path, parts: Iterable[str] = SOURCES) -> dict[str, bytes]:
    paths = (path for part in parts for path in files_in(root / part))
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}


def is_text(path: str) -> bool:
    return PurePosixPath(path).suffix in TEXT_ENDINGS


def text_of(data: bytes) -> str:
    return data.decode("utf-8-sig").replace("\r\n", "\n")


def essence(path: str, data: bytes) -> str:
    """Raises `ValueError` for a file that is not what its name says."""
    if not is_text(path):
        return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()
    if not path.endswith(".ipynb"):
        return text_of(data)
    notebook = parse_json(data)
    try:
        for cell in notebook["cells"]:
            cell["source"] = "".join(cell["source"]).replace("\r\n", "\n").split("\n")
            cell["source"] = [*(f"{line}\n" for line in cell["source"][:-1]), cell["source"][-1]]
            if cell["cell_type"] == "code":
                cell.update(outputs=[], execution_count=None)
    except (KeyError, TypeError) as error:
        raise ValueError("it is not a notebook") from error
    return json.dumps(notebook, indent=0, sort_keys=True, ensure_ascii=False)


def snapshot(files: Mapping[str, bytes]) -> Snapshot:
    return {path: essence(path, data) for path, data in files.items()}


def sheet_of(path: str) -> str:
    parts = path.split("/")
    return parts[1] if parts[0] == "solutions" and len(parts) > 2 else ""


def packed(content: object, preset: int = 1) -> bytes:
    return lzma.compress(json.dumps(content, sort_keys=True, ensure_ascii=False).encode(), preset=preset)


def early_releases() -> list[Snapshot]:
    """The oldest first."""
    return list(json.loads(lzma.decompress(EARLY_RELEASES.read_bytes())))


def save_base(root: Path, base: Snapshot) -> None:
    write_atomically(root / BASE_FILE, packed(base))


def load_base(root: Path, current: Snapshot) -> Snapshot:
    if not (root / BASE_FILE).exists():
        return _recognised(root, [*early_releases(), current])
    try:
        return dict(parse_json(lzma.decompress((root / BASE_FILE).read_bytes())))
    except (lzma.LZMAError, ValueError, TypeError) as error:
        raise CourseError(
            f"{BASE_FILE} is damaged; restore it, or delete it and the release is told from your files"
        ) from error


def _recognised(root: Path, releases: Sequence[Snapshot]) -> Snapshot:
    """The release most like the course folder. Each sheet is told by itself, as a published one may lag."""
    own = {}
    for path in {path for release in releases for path in release}:
        with suppress(OSError, ValueError):
            own[path] = set(essence(path, (root / path).read_bytes()).split("\n"))

    def nearest(paths: set[str], candidates: Sequence[Snapshot]) -> Snapshot:
        return min(
            candidates,
            key=lambda release: sum(len(own[p] ^ set(release.get(p, "").split("\n"))) for p in paths),
        )

    # Only what all releases ship can vote: the lecturer may have deleted a later chapter, or written one.
    voting = {path for path in own if all(path in release for release in releases)}
    book = nearest({path for path in voting if path.startswith("chapters/")} or voting, releases)
    base = {path: text for path, text in book.items() if not sheet_of(path)}
    for name in set(map(sheet_of, book)) - {""}:
        candidates = [release for release in (book, *releases) if name in map(sheet_of, release)]
        release = nearest({path for path in own if sheet_of(path) == name}, candidates)
        base |= {path: text for path, text in release.items() if sheet_of(path) == name}
    return base
