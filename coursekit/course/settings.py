"""Reads `_config.yml`. A name that is misspelt or misplaced is refused: it would have no effect."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any

import msgspec

from coursekit.errors import CourseError
from coursekit.validation import meant, spelling_advice, validated
from coursekit.validation.documents import Malformed, naming, read_yaml

SETTINGS_FILE = "_config.yml"
TOP = ""


class Settings(msgspec.Struct):
    """The `course:` section."""

    url: str = ""
    impressum: str = ""
    privacy: str = ""
    published: tuple[str | int, ...] = ()
    practice: tuple[str | int, ...] = ()
    files: tuple[str, ...] = ()
    cpu_seconds: Annotated[float, msgspec.Meta(gt=0, le=86_400)] = 5.0
    credit: str | None = None


# What Jupyter Book reads, beside our own section. It passes over any other name without a word.
SECTIONS = {
    "course": " ".join(Settings.__struct_fields__),
    "execute": "execute_notebooks cache exclude_patterns timeout run_in_temp allow_errors stderr_output "
    "raise_on_error show_tb eval_regex",
    "parse": "myst_enable_extensions myst_url_schemes myst_dmath_double_inline",
    "html": "favicon use_edit_page_button use_repository_button use_issues_button use_multitoc_numbering "
    "extra_footer navbar_footer_text home_page_in_navbar baseurl analytics google_analytics_id comments "
    "announcement",
    "latex": "latex_engine latex_documents use_jupyterbook_latex",
    "launch_buttons": "notebook_interface binderhub_url jupyterhub_url thebe colab_url deepnote_url",
    "repository": "url path_to_book branch",
    "sphinx": "extra_extensions local_extensions recursive_update config",
}
PLAIN = "title author copyright logo project exclude_patterns only_build_toc_files bibtex_bibfiles"
NAMES = {TOP: [*PLAIN.split(), *SECTIONS]} | {section: names.split() for section, names in SECTIONS.items()}


def read_config(path: Path) -> dict[str, Any]:
    """Return the whole file, once each name in it is known to stand in its place."""
    with naming(SETTINGS_FILE):
        try:
            config = read_yaml(path)
        except Malformed:
            _require_indented(path.read_text("utf-8-sig", "replace"))
            raise
    if not isinstance(config, dict):
        raise CourseError(f"{SETTINGS_FILE} must hold `name: value` lines")
    _require_known(config, TOP)
    for section in SECTIONS:
        table = config.get(section) or {}
        if not isinstance(table, dict):
            raise CourseError(f"{SETTINGS_FILE}: `{section}:` must hold indented `name: value` lines")
        _require_known(table, section)
    _require_none_of_ours(config)
    return config


def settings_in(config: dict[str, Any]) -> Settings:
    """Return the `course:` section. A name without a value counts as not given."""
    given = {name: value for name, value in (config.get("course") or {}).items() if value is not None}
    return validated(given, Settings, SETTINGS_FILE)


def _require_indented(text: str) -> None:
    """A line of ours that has lost its indent breaks the next one, which is all that YAML would name."""
    if found := re.search(rf"^ ?({'|'.join(NAMES['course'])}) *:", text, re.MULTILINE):
        line = text.count("\n", 0, found.start()) + 1
        raise CourseError(f"{SETTINGS_FILE}, line {line}: {_move(found[1], 'course')}")


def _require_known(table: Collection[Any], section: str) -> None:
    for name in table:
        if name in NAMES[section] or (section == "parse" and str(name).startswith("myst_")):
            continue
        where = f"under `{section}:`" if section else "at the top level"
        raise CourseError(f"{SETTINGS_FILE}: unknown setting `{name}` {where}; {_advice(name, section)}")


def _advice(name: object, section: str) -> str:
    """Return how to mend a name: by moving it, by spelling it anew, or by both."""
    homes = [home for home in ("course", *NAMES) if name in NAMES[home]]
    if homes:
        return _move(name, homes[0])
    if not meant(name, NAMES[section]) and (ours := meant(name, NAMES["course"])):
        return _move(ours, "course")
    return spelling_advice(name, NAMES[section])


def _move(name: object, home: str) -> str:
    if home == TOP:
        return f"`{name}` belongs at the start of its line, not indented"
    return f"`{name}` belongs under `{home}:`, indented by two spaces"


def _require_none_of_ours(config: dict[str, Any]) -> None:
    """Sphinx's own settings take any name, and a line added at the end of the file lands among them."""
    of_sphinx = (config.get("sphinx") or {}).get("config")
    if not isinstance(of_sphinx, dict):
        return
    for name in of_sphinx:
        if ours := meant(name, [*NAMES["course"], "course"]):
            advice = _move(ours, TOP if ours == "course" else "course")
            raise CourseError(f"{SETTINGS_FILE}: `{name}` has no effect under `sphinx:`; {advice}")
