"""Which files a student's process may read, on any system."""

import sys
import sysconfig
from collections.abc import Collection, Iterable
from pathlib import Path

from coursekit.grader.sandbox.guest.absent import EVALKIT, OPEN_MODULES

PACKAGE_FOLDERS = ("site-packages", "dist-packages")


def python_folders() -> list[Path]:
    """Return the standard library's folder, and those of the installed packages."""
    packages = [entry for entry in sys.path if Path(entry).name in PACKAGE_FOLDERS]
    folders = [sysconfig.get_path("stdlib"), *packages]
    return [Path(folder).resolve() for folder in folders if Path(folder).is_dir()]


def readable(
    system_paths: Iterable[str], absent: Collection[str], private: Collection[Path]
) -> dict[Path, set[Path]]:
    """Return each readable file or folder, with what is hidden below it.

    Readable are Python, its packages and the system's paths. Hidden are the absent libraries, the packages
    of other Pythons and the lecturer's folders.
    """
    python = python_folders()
    system = [Path(path).resolve() for path in (*system_paths, f"{sys.base_prefix}/lib")]
    hidden = set(private)
    for folder in python:
        # The installed coursekit holds the solutions.
        hidden.update(folder / name for name in (*absent, "coursekit", *PACKAGE_FOLDERS))
    for folder in system:
        hidden.update(folder.glob("python*"))
    of_evalkit = [EVALKIT / "data", *OPEN_MODULES.values()] if "evalkit" in absent else [EVALKIT]
    return {
        root: {path for path in hidden if root in path.parents} for root in (*python, *system, *of_evalkit)
    }
