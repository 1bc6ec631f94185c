"""A course folder: where its parts are, and its settings from `_config.yml`."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import msgspec
import yaml

from coursekit.errors import CourseError
from coursekit.validation import validated

SETTINGS_FILE = "_config.yml"
NOTEBOOKS = "[!.]*.ipynb"

Credit = Literal["tutor", "all-or-nothing"]
CREDITS: tuple[Credit, ...] = get_args(Credit)


class Settings(msgspec.Struct, forbid_unknown_fields=True):
    """The `course:` section."""

    url: Any = ""
    impressum: Any = ""
    privacy: Any = ""
    published: tuple[Any, ...] = ()
    practice: tuple[Any, ...] = ()
    cpu_seconds: Annotated[float, msgspec.Meta(gt=0)] = 5.0
    credit: str = "all-or-nothing"  # what a course from before this setting gives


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

    @property
    def site(self) -> Path:
        return self.root / "_build" / "html"

    @property
    def sheets(self) -> list[str]:
        return [folder.name for folder in self._folders if self.solution(folder.name).is_file()]

    @property
    def passed_over(self) -> list[str]:
        """A sentence on each folder in solutions/ that is no sheet."""
        return [self._no_sheet(folder.name) for folder in self._folders if folder.name not in self.sheets]

    def solutions(self, sheet: str) -> list[Path]:
        """A sheet's notebooks, in the order in which nbgrader runs them."""
        folder = self.root / "solutions" / sheet
        main = folder / f"{sheet}.ipynb"
        found = sorted(folder.glob(NOTEBOOKS))
        if main not in found:
            return found or [main]
        # Beside NAME.ipynb, another may be a draft or a copy, and must not change a sheet that is in use.
        released = self.root / "exercises" / sheet
        is_settled = (released / main.name).exists() or (folder / "answers.toml").exists()
        others = [path for path in found if not is_settled or (released / path.name).exists()]
        return [path for path in found if path == main or (path in others and _has_points(path))]

    def left_out_of(self, sheet: str) -> list[str]:
        """A sentence on each notebook with points that lies in the sheet's folder, but is no part of it."""
        used = self.solutions(sheet)
        return [
            f"solutions/{sheet}/{path.name} is neither released nor graded; "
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

    @property
    def _folders(self) -> list[Path]:
        return sorted(path for path in self.root.glob("solutions/[!.]*/") if path.name != "__pycache__")

    def _no_sheet(self, name: str) -> str:
        folder = self.root / "solutions" / name
        if folder not in self._folders:
            return f"there is no solutions/{name}/{name}.ipynb"
        below = sorted(path.relative_to(folder) for path in folder.glob(f"[!.]*/{NOTEBOOKS}"))
        hint = f" (move {below[0]} up)" if below else ""
        return f"solutions/{name} is no sheet, since no .ipynb file lies directly in it{hint}"


def _has_points(notebook: Path) -> bool:
    return bool(re.search(rb'"(grade|task)":\s*true', notebook.read_bytes()))


def load_course(root: Path) -> Course:
    path = root / SETTINGS_FILE
    if not path.is_file():
        raise CourseError(f"{root} is no course folder (no {SETTINGS_FILE}); `course init DIR` makes one")
    try:
        config = yaml.safe_load(path.read_bytes())
    except yaml.YAMLError as error:
        raise CourseError(f"{SETTINGS_FILE} is not valid YAML: {error}") from error
    if not isinstance(config, dict) or not isinstance(config.get("course") or {}, dict):
        raise CourseError(f"{SETTINGS_FILE} and its `course:` section must hold `name: value` lines")
    given = {key: value for key, value in (config.get("course") or {}).items() if value is not None}
    settings = validated(given, Settings, SETTINGS_FILE, "setting")
    return Course(
        root=root.resolve(),
        title=str(config.get("title") or ""),
        author=str(config.get("author") or ""),
        url=str(settings.url),
        impressum=str(settings.impressum),
        privacy=str(settings.privacy),
        published=tuple(map(str, settings.published)),
        practice=tuple(map(str, settings.practice)),
        cpu_seconds=settings.cpu_seconds,
        credit=credit_named(settings.credit, f"{SETTINGS_FILE}: `credit`"),
    )


def credit_named(text: str, where: str) -> Credit:
    for credit in CREDITS:
        if re.split(r"[\s_-]+", text.strip().lower()) == credit.split("-"):
            return credit
    raise CourseError(f"{where} must be {' or '.join(CREDITS)}, not `{text}`")
