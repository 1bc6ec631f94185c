"""`course new`: a small working sheet to edit."""

import re
from pathlib import Path

import yaml

from coursekit.commands.release import release
from coursekit.course.folder import SETTINGS_FILE, Course
from coursekit.errors import CourseError
from coursekit.files import write_atomically
from coursekit.sheets.answers import ANSWERS_FILE
from coursekit.sheets.credit import with_rule

STARTER = Path(__file__).with_name("starter")
NAME = re.compile(r"[^\W_][\w-]{0,49}")
RESERVED = re.compile(r"evalkit|con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)  # the library, Windows' devices


def new(course: Course, name: str) -> None:
    _require_free(course, name)
    title = re.sub(r"(?<=[^\W\d_])(?=\d)|[-_]+", " ", name)
    notebook = (STARTER / "sheet.ipynb").read_text(encoding="utf-8")
    notebook = notebook.replace("SHEET_TITLE", title[0].upper() + title[1:]).replace("SHEET_NAME", name)
    folder = course.root / "solutions" / name
    write_atomically(folder / ANSWERS_FILE, (STARTER / ANSWERS_FILE).read_bytes())
    write_atomically(folder / f"{name}.ipynb", with_rule(notebook, course.credit).encode())
    print(f"solutions/{name}/{name}.ipynb\nsolutions/{name}/{ANSWERS_FILE}")
    release(course, [name])
    print(f"Edit the two files in solutions/, then run `course release {name}` and `course check {name}`.")
    if name not in course.published:
        print(f"Students get it once you add it to `published` in {SETTINGS_FILE}.")


def _require_free(course: Course, name: str) -> None:
    if not NAME.fullmatch(name):
        raise CourseError(
            f"{name!r} cannot name a sheet; use up to 50 letters, digits, - and _, such as blatt8, "
            "without a folder or an ending"
        )
    if RESERVED.fullmatch(name) or not _stays_text(name):
        raise CourseError(
            f"{name!r} means something else to Python, Windows or {SETTINGS_FILE}; choose another name"
        )
    taken = [path for part in ("solutions", "exercises") for path in course.root.glob(f"{part}/*")]
    for path in (*taken, *map(course.folder, course.sheets)):
        if path.name.casefold() == name.casefold():  # as on macOS and Windows
            raise CourseError(f"{course.shown(path)} exists already, and `course new` never overwrites")


def _stays_text(name: str) -> bool:
    """In a list of YAML, where `no` is false and `010` is 8."""
    return bool(yaml.resolver.Resolver().resolve(yaml.ScalarNode, name, (True, False)).endswith(":str"))
