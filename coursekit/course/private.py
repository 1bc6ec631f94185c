"""Keeps exams and personal data away from the places that reach students or git."""

import subprocess
from pathlib import Path

from coursekit.course.folder import Course
from coursekit.course.settings import SETTINGS_FILE, read_config
from coursekit.errors import CourseError

# Jupyter Book copies `_static` to the site, and nbgrader hands out `release`.
PUBLISHED = ("_build", "_static", "chapters", "exercises", "solutions", "release")


def require_private(course: Course, out: Path) -> None:
    """Refuse an `--out` from where the file could reach the site or a git repository."""
    path = out.resolve()
    others = [folder for folder in path.parents if (folder / SETTINGS_FILE).is_file()]
    for folder in [*_published_folders(course), *(other / name for other in others for name in PUBLISHED)]:
        if _lies_in(path, folder):
            raise CourseError(
                f"--out {out}: what lies in {course.shown(folder)} can reach students; "
                "choose another place, such as the folder results"
            )
    if repository := _repository_that_takes(path):
        raise CourseError(
            f"--out {out}: git would take it into the repository {repository}; "
            "choose a place outside of it, or one that its .gitignore names"
        )


def _published_folders(course: Course) -> list[Path]:
    """Return the folders that the site and its ZIP are made from, and the site's own."""
    packages = [Path(__file__).parents[2] / name for name in ("evalkit", "coursekit")]
    sheets = [course.folder(sheet) for sheet in course.sheets]
    return [*(course.root / name for name in (*PUBLISHED, *_copied(course))), course.site, *sheets, *packages]


def _copied(course: Course) -> list[str]:
    """Return the paths that the lecturer has told Sphinx to copy to the site."""
    path = course.root / SETTINGS_FILE
    sphinx = (read_config(path).get("sphinx") if path.is_file() else None) or {}
    config = sphinx["config"] if isinstance(sphinx.get("config"), dict) else {}
    paths = []
    for setting in ("html_static_path", "html_extra_path"):
        given = config.get(setting) or []
        paths += given if isinstance(given, list) else [given]
    return list(map(str, paths))


def _lies_in(path: Path, folder: Path) -> bool:
    """Return whether the path is in the folder, ignoring letter case as macOS and Windows do."""
    return Path(str(path).casefold()).is_relative_to(str(folder.resolve()).casefold())


def _repository_that_takes(path: Path) -> Path | None:
    """Return the repository in which `git add .` would stage a file at that path."""
    repository = next((folder for folder in path.parents if (folder / ".git").exists()), None)
    if not repository:
        return None
    try:
        asked = subprocess.run(["git", "check-ignore", "--quiet", path], cwd=repository, capture_output=True)
    except FileNotFoundError:  # git is not installed
        return None
    return repository if asked.returncode else None
