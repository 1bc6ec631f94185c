"""Looks for model solutions and hidden tests in what students get."""

import html
import re
import zipfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from coursekit.course.folder import Course
from coursekit.errors import CourseError
from coursekit.sheets.answers import LECTURERS_FILES
from coursekit.sheets.cells import HIDDEN_TESTS, SOLUTION, SheetCell, read_cells
from coursekit.sheets.notebooks import marked
from coursekit.sheets.settings import nbgrader_settings
from coursekit.sheets.traces import is_shown
from coursekit.validation.documents import parse_json, read_json

TEXT_ENDINGS = {".html", ".ipynb", ".md", ".txt", ".py", ".js", ".json", ".toml", ".csv", ".yml"}
TELLING_CHARACTERS = (
    60  # shorter runs of code, such as `return tp / (tp + fn)`, rightly stand in the book too
)
MARKUP = re.compile(r"</?(?:span|pre|code|div|p|br)\b[^>]*>")


def find_leaks(course: Course, paths: Iterable[Path], sheets: Collection[str] | None = None) -> list[str]:
    """One line per file that holds a secret of those sheets, or of any. Folders and ZIPs are searched."""
    secrets = _secrets(course, course.sheets if sheets is None else sheets)
    leaks = []
    for name, text in (found for path in paths for found in _texts(path)):
        if name.endswith(LECTURERS_FILES):
            leaks.append(f"{name} is the list of known answers")
        elif not re.search(r"(^|/)evalkit/", name):
            dense = _dense(text)
            leaks += [
                f"{name} holds {what}" for what in dict.fromkeys(secrets[s] for s in secrets if s in dense)
            ]
    return leaks


def _secrets(course: Course, names: Collection[str]) -> dict[str, str]:
    secrets = {
        _dense(f"### {marker}"): f"nbgrader's marker {marker}" for marker in (SOLUTION[0], HIDDEN_TESTS[0])
    }
    notebooks = {}
    for path in (path for name in course.sheets for path in course.folder(name).glob("*.ipynb")):
        with suppress(CourseError):  # a draft, which `release` and `check` name
            notebooks[path] = marked(read_cells(path), nbgrader_settings(course, path.parent.name))
    public = _dense("".join(cell.public for cells in notebooks.values() for cell in cells))
    for path in sorted(path for path in notebooks if path.parent.name in names):
        name = path.parent.name
        for cell in notebooks[path]:
            what = f"the {'solution' if cell.is_solution else 'hidden test'} of {name}/{cell.grade_id}"
            secrets |= {run: what for run in _runs(cell.secret) if run not in public}
        secrets |= dict.fromkeys(_unshown_pictures(path, notebooks[path]), f"a picture of {name}'s solution")
    return secrets


def _unshown_pictures(path: Path, cells: Sequence[SheetCell]) -> set[str]:
    shown, secret = set[str](), set[str]()
    for cell, stored in zip(cells, read_json(path)["cells"], strict=True):
        for name, bundle in (stored.get("attachments") or {}).items():
            (shown if is_shown(name, cell.public) else secret).add(_dense("".join(_strings(bundle))))
    return {picture for picture in secret - shown if len(picture) >= TELLING_CHARACTERS}


def _runs(code: str) -> Iterator[str]:
    """From each line on, as many whole lines as it takes to be telling."""
    lines = [_dense(line) for line in code.split("\n") if not re.match(r"\s*(import|from) ", line)]
    for start in range(len(lines)):
        run = ""
        for line in lines[start:]:
            if len(run := run + line) >= TELLING_CHARACTERS:
                yield run
                break


def _dense(text: str) -> str:
    return "".join(text.split())


def _texts(path: Path) -> Iterator[tuple[str, str]]:
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        shown = file.relative_to(path.parent).as_posix()
        if file.suffix == ".zip":
            with zipfile.ZipFile(file) as archive:
                for entry in (name for name in archive.namelist() if Path(name).suffix in TEXT_ENDINGS):
                    yield f"{shown}/{entry}", _readable(entry, archive.read(entry))
        elif file.suffix in TEXT_ENDINGS and file.is_file():
            yield shown, _readable(file.name, file.read_bytes())


def _readable(name: str, data: bytes) -> str:
    text = data.decode(errors="replace")
    if name.endswith((".ipynb", ".json")):
        with suppress(ValueError):
            return "".join(_strings(parse_json(text)))
    return html.unescape(MARKUP.sub("", text)) if name.endswith(".html") else text


def _strings(node: object) -> Iterator[str]:
    if isinstance(node, str):
        yield node
    elif isinstance(node, list | dict):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _strings(child)
