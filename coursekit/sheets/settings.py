"""The course's `nbgrader_config.py`, and what of it bears on a grade."""

from dataclasses import dataclass
from typing import Any

from traitlets.config.loader import Config, LazyConfigValue, PyFileConfigLoader

from coursekit.course import Course
from coursekit.errors import CourseError

CONFIG_FILE = "nbgrader_config.py"
LONGEST_CELL = 600.0  # seconds, where nbgrader is told to wait for ever


@dataclass(frozen=True)
class NbgraderSettings:
    """The defaults are nbgrader's."""

    cell_seconds: float = 30.0
    harmless_stderr: str = ""  # a pattern; all other text on stderr fails a test
    not_overwritten: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()  # patterns of files that are not part of the sheet
    header: str = ""
    footer: str = ""


def nbgrader_config(course: Course) -> Config:
    if not (course.root / CONFIG_FILE).is_file():
        return Config()
    try:
        config: Config = PyFileConfigLoader(CONFIG_FILE, str(course.root)).load_config()
    except Exception as error:
        raise CourseError(f"{CONFIG_FILE} cannot be read: {type(error).__name__}: {error}") from error
    return config


def nbgrader_settings(course: Course, sheet: str) -> NbgraderSettings:
    config = nbgrader_config(course)

    def setting(section: str, key: str, default: Any) -> Any:
        value = config[section].get(key, default)
        return value.get_value(default) if isinstance(value, LazyConfigValue) else value

    seconds = setting("Execute", "timeout", setting("ExecutePreprocessor", "timeout", 30))
    ignores_stderr = setting("IgnorePattern", "enabled", False)
    return NbgraderSettings(
        cell_seconds=min(seconds, LONGEST_CELL) if seconds and seconds > 0 else LONGEST_CELL,
        harmless_stderr=setting("IgnorePattern", "pattern", "") if ignores_stderr else "",
        not_overwritten=tuple(setting("Autograde", "exclude_overwriting", {}).get(sheet, ())),
        ignored=tuple(setting("CourseDirectory", "ignore", [])),
        header=setting("IncludeHeaderFooter", "header", ""),
        footer=setting("IncludeHeaderFooter", "footer", ""),
    )
