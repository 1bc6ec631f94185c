"""`course init`: a new course folder, copied from the installed package."""

from pathlib import Path

from coursekit.course.update.gitignore import admit_only_the_course
from coursekit.course.update.shipped import SOURCES, files_of, save_base, snapshot
from coursekit.errors import CourseError
from coursekit.files import template

PARTS = (*SOURCES, "exercises")


def init(folder: Path) -> None:
    files = {folder / path: data for path, data in files_of(template(), PARTS).items()}
    if taken := [part for part in PARTS if (folder / part).exists() or (folder / part).is_symlink()]:
        raise CourseError(f"{folder / taken[0]} exists already, and `course init` never overwrites")
    for path, data in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(data)
    admit_only_the_course(folder)
    save_base(folder, snapshot(files_of(template())))
