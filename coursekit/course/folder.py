"""A course folder: where its parts are, and its settings from `_config.yml`."""

import re
import sys
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PureWindowsPath
from typing import Literal, get_args

from traitlets.config.loader import Config, PyFileConfigLoader

from coursekit.course.settings import SETTINGS_FILE as SETTINGS_FILE
from coursekit.course.settings import read_config, settings_in
from coursekit.errors import CourseError
from coursekit.files import files_in, in_order

CONFIG_FILE = "nbgrader_config.py"
NBGRADERS_SOURCES = "source"
NOTEBOOKS = "[!.]*.ipynb"
RUNS_A_NOTEBOOK = re.compile(r"""%run +(?:-\w +)*(?:\\"|')?(?:\./)?([^"'\\]+\.ipynb)""")  # in the file's JSON

Credit = Literal["tutor", "all-or-nothing"]
CREDITS: tuple[Credit, ...] = get_args(Credit)


@dataclass(frozen=True)
class Course:
    root: Path
    title: str
    author: str
    url: str
    impressum: str
    privacy: str
    published: tuple[str, ...]
    practice: tuple[str, ...]  # sheets that give their whole verdict in the notebook, and never count
    cpu_seconds: float
    credit: Credit
    files: tuple[str, ...] = ()  # patterns of further files that students get
    lacks_credit: bool = False  # there are settings, and `credit` is not among them

    @cached_property
    def listed_files(self) -> frozenset[Path]:
        """The files that `files` names. A folder stands for all that is in it."""
        matches = (match for pattern in self.files for match in self.root.glob(pattern))
        return frozenset(path for match in matches for path in files_in(match))

    @property
    def site(self) -> Path:
        return self.root / "_build" / "html"

    @property
    def is_online(self) -> bool:
        return self.url.lower().startswith(("https://", "http://"))

    @property
    def sheets(self) -> list[str]:
        return sorted({folder.name for folder in self._folders if self.solution(folder.name).is_file()})

    @property
    def passed_over(self) -> list[str]:
        """A sentence on each folder that is no sheet, and on each notebook with points outside of one."""
        hidden = [path for path in self._folders if path != self.folder(path.name)]
        loose = [path for top in self._tops for path in sorted(top.glob(NOTEBOOKS)) if _has_points(path)]
        return [
            *(self._no_sheet(path.name) for path in self._folders if path.name not in self.sheets),
            *(f"{self.shown(path)} gives way to {self.shown(self.folder(path.name))}" for path in hidden),
            *(f"{self.shown(path)} is no sheet; move it into a folder of its own" for path in loose),
            *(["there is no sheet in solutions/ or in nbgrader's source folder"] * (not self._folders)),
        ]

    def folder(self, sheet: str) -> Path:
        """In solutions/, or else where nbgrader keeps its sources."""
        return next((top / sheet for top in self._tops if (top / sheet).is_dir()), self._tops[0] / sheet)

    def shown(self, path: Path) -> str:
        return (path.relative_to(self.root) if path.is_relative_to(self.root) else path).as_posix()

    def solutions(self, sheet: str) -> list[Path]:
        """A sheet's notebooks, in the order in which nbgrader runs them."""
        folder = self.folder(sheet)
        main = folder / f"{sheet}.ipynb"
        found = in_order(folder.glob(NOTEBOOKS))
        if main not in found:
            return found or [main]
        # Beside NAME.ipynb, another may be a draft or a copy, and must not change a sheet that is in use.
        released = self.root / "exercises" / sheet
        is_settled = (released / main.name).exists() or (folder / "answers.toml").exists()
        others = [path for path in found if not is_settled or (released / path.name).exists()]
        used = [main, *filter(_has_points, others)]
        if len(found) > len({*used}):
            run = RUNS_A_NOTEBOOK.findall("".join(path.read_text("utf-8", "replace") for path in used))
            used += [folder / name for name in run]
        return [path for path in found if path in used]

    def left_out_of(self, sheet: str) -> list[str]:
        """A sentence on each notebook with points that lies in the sheet's folder, but is no part of it."""
        used = self.solutions(sheet)
        return [
            f"{self.shown(path)} is neither released nor graded; "
            f"for a sheet of several notebooks, give {sheet}.ipynb another name"
            for path in sorted(used[0].parent.glob(NOTEBOOKS))
            if path not in used and _has_points(path)
        ]

    def exercises(self, sheet: str) -> list[Path]:
        return [self.root / "exercises" / sheet / path.name for path in self.solutions(sheet)]

    def solution(self, sheet: str) -> Path:
        return self.solutions(sheet)[0]

    def exercise(self, sheet: str) -> Path:
        return self.exercises(sheet)[0]

    def require_sheet(self, sheet: str) -> None:
        if sheet not in self.sheets:
            raise CourseError(f"{self._no_sheet(sheet)}; the sheets are: {', '.join(self.sheets)}")

    @cached_property
    def _tops(self) -> list[Path]:
        sources = NBGRADERS_SOURCES
        with suppress(CourseError):  # which reading a sheet reports
            sources = nbgrader_config(self.root).CourseDirectory.get("source_directory", sources)
        return [self.root / name for name in dict.fromkeys(["solutions", sources, NBGRADERS_SOURCES])]

    @property
    def _folders(self) -> list[Path]:
        return sorted(
            {path for top in self._tops for path in top.glob("[!.]*/") if path.name != "__pycache__"}
        )

    def _no_sheet(self, name: str) -> str:
        folder = self.folder(name)
        if folder not in self._folders:
            return f"there is no solutions/{name}/{name}.ipynb"
        below = sorted(path.relative_to(folder) for path in folder.glob(f"[!.]*/{NOTEBOOKS}"))
        hint = f" (move {below[0]} up)" if below else ""
        return f"{self.shown(folder)} is no sheet, since no .ipynb file lies directly in it{hint}"


def _has_points(notebook: Path) -> bool:
    return bool(re.search(rb'"(grade|task)":\s*true', notebook.read_bytes()))


def nbgrader_config(root: Path) -> Config:
    if not (root / CONFIG_FILE).is_file():
        return Config()
    sys.path.append(str(root))  # as in nbgrader, it may import a module that lies beside it
    try:
        config: Config = PyFileConfigLoader(CONFIG_FILE, str(root)).load_config()
    except Exception as error:
        raise CourseError(f"{CONFIG_FILE} cannot be read: {type(error).__name__}: {error}") from error
    finally:
        sys.path.pop()
    return config


def _is_nbgraders(root: Path) -> bool:
    """A results folder looks like one, for the formgrader's sake."""
    has_sheets = (root / CONFIG_FILE).is_file() or any(root.glob(f"{NBGRADERS_SOURCES}/*/{NOTEBOOKS}"))
    return has_sheets and not (root / ".course").exists() and not (root / "_toc.yml").exists()


def load_course(root: Path, with_book: bool = False) -> Course:
    """Without a book, a course folder of stock nbgrader will do."""
    path = root / SETTINGS_FILE
    if not (path.is_file() or (_is_nbgraders(root) and not with_book)):
        raise CourseError(f"{root} is no course folder (no {SETTINGS_FILE}); `course init DIR` makes one")
    config = read_config(path) if path.is_file() else {}
    settings = settings_in(config)
    return Course(
        root=root.resolve(),
        title=str(config.get("title") or ""),
        author=str(config.get("author") or ""),
        url=_with_scheme(settings.url.strip()),
        impressum=settings.impressum,
        privacy=settings.privacy,
        published=tuple(map(str, settings.published)),
        practice=tuple(map(str, settings.practice)),
        cpu_seconds=settings.cpu_seconds,
        credit=credit_named(settings.credit or "all-or-nothing", f"{SETTINGS_FILE}: `credit`"),
        files=tuple(map(_pattern_inside, settings.files)),
        lacks_credit=path.is_file() and not settings.credit,
    )


def _pattern_inside(pattern: str) -> str:
    """Return the pattern with forward slashes, and refuse one that leaves the course folder."""
    path = PureWindowsPath(pattern)
    if (
        path.anchor
        or not path.parts
        or ".." in path.parts
        or re.search(r"[^/]\*\*|\*\*[^/]", path.as_posix())
    ):
        raise CourseError(
            f"{SETTINGS_FILE}: `files` takes paths from the course folder, "
            f"such as solutions/blatt8/daten/*.csv, not `{pattern}`"
        )
    return path.as_posix()


def _with_scheme(address: str) -> str:
    """As a browser takes `example.org/buch`."""
    return f"https://{address}" if re.match(r"[\w-]+(\.[\w-]+)+(:\d+)?(/|$)", address) else address


def credit_named(text: str, where: str) -> Credit:
    for credit in CREDITS:
        if re.split(r"[\s_-]+", text.strip().lower()) == credit.split("-"):
            return credit
    raise CourseError(f"{where} must be {' or '.join(CREDITS)}, not `{text}`")
