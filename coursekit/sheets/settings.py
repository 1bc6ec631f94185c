"""What of the course's `nbgrader_config.py` bears on a grade."""

from dataclasses import dataclass
from typing import Any

from traitlets.config.loader import Config, LazyConfigValue

from coursekit.course.folder import Course, nbgrader_config
from coursekit.sheets.cells import HIDDEN_TESTS, MARK_SCHEME, SOLUTION

LONGEST_CELL = 600.0  # seconds, where nbgrader is told to wait for ever
DELIMITERS = {
    (section, f"{side}_{kind}_delimeter"): usual
    for section, kind, pair in [
        ("ClearSolutions", "solution", SOLUTION),
        ("ClearHiddenTests", "test", HIDDEN_TESTS),
        ("ClearMarkScheme", "mark_scheme", MARK_SCHEME),
    ]
    for side, usual in zip(("begin", "end"), pair, strict=True)
}
# They change stock nbgrader's points, but not ours.
UNHEEDED = """
Autograde.sanitize_preprocessors Autograde.autograde_preprocessors Autograde.pre_convert_hook
Autograde.post_convert_hook GenerateAssignment.preprocessors AssignLatePenalties.plugin_class
LateSubmissionPlugin.penalty_method Execute.extra_arguments ExecutePreprocessor.extra_arguments
"""


@dataclass(frozen=True)
class NbgraderSettings:
    cell_seconds: float
    harmless_stderr: str  # a pattern; all other text on stderr fails a test
    restores_tests: bool  # that a student has deleted
    not_overwritten: tuple[str, ...]
    ignored: tuple[str, ...]  # patterns of files that are not part of the sheet
    header: str
    footer: str
    markers: tuple[tuple[str, str], ...]  # each delimiter, the lecturer's and nbgrader's, with nbgrader's
    unheeded: tuple[str, ...]

    def with_usual_markers(self, text: str) -> str:
        """Adds nbgrader's delimiter to each line that has the lecturer's, so no other code need know it."""
        lines = []
        for line in text.split("\n"):
            usual = next((usual for marker, usual in self.markers if marker in line), "")
            lines.append(line if usual in line else f"{line} # {usual}")
        return "\n".join(lines)


def release_config(course: Course) -> Config:
    """For texts that have the usual markers."""
    config = nbgrader_config(course.root)
    for (section, key), usual in DELIMITERS.items():
        config[section][key] = usual
    for key, name in list(config.IncludeHeaderFooter.items()):
        config.IncludeHeaderFooter[key] = (
            str(course.root / name) if key in ("header", "footer") and name else name
        )
    config.ClearMarkScheme.check_attachment_leakage = False  # the release removes them
    return config


def nbgrader_settings(course: Course, sheet: str) -> NbgraderSettings:
    config = nbgrader_config(course.root)

    def setting(section: str, key: str, default: Any) -> Any:
        value = config.Autograde[section].get(key, config[section].get(key, default))
        return value.get_value(default) if isinstance(value, LazyConfigValue) else value

    seconds = 30
    for section in ("NotebookClient", "ExecutePreprocessor", "Execute"):
        seconds = setting(section, "timeout", seconds)
    ignores_stderr = setting("IgnorePattern", "enabled", False)
    own = [(setting(*where, usual), usual) for where, usual in DELIMITERS.items()]
    return NbgraderSettings(
        cell_seconds=min(seconds, LONGEST_CELL) if seconds and seconds > 0 else LONGEST_CELL,
        harmless_stderr=setting("IgnorePattern", "pattern", "") if ignores_stderr else "",
        restores_tests=setting("OverwriteCells", "add_missing_cells", False),
        not_overwritten=tuple(setting("Autograde", "exclude_overwriting", {}).get(sheet, ())),
        ignored=tuple(setting("CourseDirectory", "ignore", [])),
        header=setting("IncludeHeaderFooter", "header", ""),
        footer=setting("IncludeHeaderFooter", "footer", ""),
        markers=tuple(dict.fromkeys([*own, *((usual, usual) for usual in DELIMITERS.values())])),
        unheeded=tuple(
            name
            for name in UNHEEDED.split()
            if config[name.partition(".")[0]].get(name.partition(".")[2]) not in (None, "none", [])
        ),
    )
