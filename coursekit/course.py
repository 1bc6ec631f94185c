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
        folders = self.root.glob("solutions/*/")
        return sorted(folder.name for folder in folders if self.solution(folder.name).is_file())

    def solution(self, sheet: str) -> Path:
        return self.root / "solutions" / sheet / f"{sheet}.ipynb"

    def exercise(self, sheet: str) -> Path:
        return self.root / "exercises" / sheet / f"{sheet}.ipynb"

    def require_sheet(self, sheet: str) -> None:
        if sheet not in self.sheets:
            raise CourseError(
                f"there is no solutions/{sheet}/{sheet}.ipynb; the sheets are: {', '.join(self.sheets)}"
            )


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
