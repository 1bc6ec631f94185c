"""Builds the site as `jupyter-book build .` does. What is particular to it is in `extension`."""

from pathlib import Path
from typing import Any

from jupyter_book.sphinx import build_sphinx
from sphinx.util.console import color_terminal, nocolor

from coursekit.book.proofreading import check_quizzes
from coursekit.course.contents import CONTENTS_FILE, read_contents
from coursekit.course.folder import SETTINGS_FILE, Course
from coursekit.errors import CourseError


def build(course: Course) -> Path:
    """Run the chapters whose outputs are neither stored nor cached, and return the site's folder."""
    return _run_sphinx(course, course.site)


def preview(course: Course, folder: Path) -> Path:
    """Build the site into `folder/html` from the chapters' stored outputs, executing nothing."""
    return _run_sphinx(course, folder.resolve() / "html", nb_execution_mode="off")


def _run_sphinx(course: Course, site: Path, **overrides: Any) -> Path:
    toc = course.root / CONTENTS_FILE
    if not toc.is_file():
        raise CourseError(f"there is no {toc.name} in {course.root}; it lists the book's pages")
    check_quizzes(read_contents(course.root))  # both name a fault in one line, before any chapter runs
    if not color_terminal():
        nocolor()
    failure = build_sphinx(
        course.root,
        site,
        noconfig=True,
        warningiserror=True,
        keep_going=True,
        path_config=course.root / SETTINGS_FILE,
        confoverrides={"external_toc_path": toc.as_posix(), "latex_individualpages": False, **overrides},
    )
    if isinstance(failure, KeyboardInterrupt):
        raise failure
    if failure:
        raise CourseError("the book did not build; the warnings and errors above name the cause")
    return site
