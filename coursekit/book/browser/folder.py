"""Writes the site's folder `browser/`: the page, the runtime, the sheets, and their list `sheets.json`."""

import hashlib
import json
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

from coursekit.book.archive import NAME, write_zip
from coursekit.book.browser.runtime import Runtime
from coursekit.book.stored import EVALKIT
from coursekit.course.contents import read_contents
from coursekit.course.folder import Course
from coursekit.files import files_in
from coursekit.sheets.release import students_files

PAGE = Path(__file__).parents[1] / "static" / "browser"
MORE_GERMAN = Path(__file__).with_name("german.txt")
SHEET_LIST = "chapters/uebungen"
PYTHON = {"wasm": "pyodide.asm.wasm.xz", "library": "library.zip.xz", "numpy": "numpy.zip.xz"}
LARGE = 2e6  # bytes; such a data file is fetched only when Python opens it


def write_folder(folder: Path, course: Course, runtime: Runtime, titles: Mapping[str, str]) -> None:
    """`titles` are those of the sheets to offer, by name."""
    version = runtime.folder.name  # in the address, so that no browser mixes two versions
    shutil.copytree(runtime.served, folder / version)
    shutil.copytree(PAGE, folder, dirs_exist_ok=True)
    _write_translation(folder / "api" / "translations", runtime)

    code = [path for path in files_in(EVALKIT) if not path.is_relative_to(EVALKIT / "data")]
    names = (path.relative_to(EVALKIT.parent).as_posix() for path in code)
    write_zip(folder / "evalkit.zip", zip(names, map(Path.read_bytes, code), strict=True))
    python = {part: _entry(folder, f"{version}/{name}") for part, name in PYTHON.items()}
    listing = {
        "back": f"../{SHEET_LIST if read_contents(course.root).lists(SHEET_LIST) else 'index'}.html",
        "runtime": f"{version}/",
        "kernel": runtime.kernel,
        "python": python | {"evalkit": _entry(folder, "evalkit.zip")},
        "data": _provide_data(folder),
        "sheets": [_copy_sheet(course, name, folder) | {"title": title} for name, title in titles.items()],
    }
    (folder / "sheets.json").write_text(json.dumps(listing, indent=1))


def _provide_data(folder: Path) -> list[dict[str, Any]]:
    """List evalkit's data. The page takes large arrays from the students' ZIP, which holds them unpacked."""
    paths = files_in(EVALKIT / "data")
    large = [path for path in paths if path.suffix == ".npz" and path.stat().st_size >= LARGE]
    entries = _copy([path for path in paths if path not in large], EVALKIT.parent, folder, "files")
    for path in large:
        name = path.relative_to(EVALKIT.parent).as_posix()
        place = {"url": f"../{NAME}.zip", "member": f"{NAME}/{name}"}
        entries.append({"name": name, "size": path.stat().st_size, "large": True} | place)
    return entries


def _copy_sheet(course: Course, name: str, folder: Path) -> dict[str, Any]:
    notebook = course.exercise(name)
    files = _copy(students_files(course, name), notebook.parent, folder, f"files/exercises/{name}")
    return {"name": name, "notebook": notebook.name, "practice": name in course.practice, "files": files}


def _copy(paths: list[Path], root: Path, folder: Path, place: str) -> list[dict[str, Any]]:
    entries = []
    for path in paths:
        name = path.relative_to(root).as_posix()
        (folder / place / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, folder / place / name)
        entries.append({"name": name} | _entry(folder, f"{place}/{name}"))
    return entries


def _entry(folder: Path, name: str) -> dict[str, Any]:
    """The address changes with the content, so that a browser's cache never holds a stale file."""
    content = (folder / name).read_bytes()
    url = f"{quote(name)}?v={hashlib.sha256(content).hexdigest()[:12]}"
    return {"url": url, "size": len(content), "large": len(content) >= LARGE}


def _write_translation(folder: Path, runtime: Runtime) -> None:
    domains = json.loads(runtime.translation.read_bytes())
    rows = [line.split(" = ") for line in MORE_GERMAN.read_text(encoding="utf-8").splitlines()[1:]]
    for domain in domains.values():
        domain |= {english: german for english, *german in rows}
    names = {"de_DE": "Deutsch", "en": "English"}
    languages = {code: {"displayName": name, "nativeName": name} for code, name in names.items()}
    folder.mkdir(parents=True)
    for name, data in {"de_DE": domains, "en": {}, "all": languages}.items():
        (folder / f"{name}.json").write_text(json.dumps({"data": data, "message": ""}))
