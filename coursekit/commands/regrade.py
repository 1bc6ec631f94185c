"""Grades a results folder from its own files, as after the lecturer has added one on the marking page."""

import os
import subprocess
import sys
from pathlib import Path

from coursekit.course.folder import Course, load_course
from coursekit.errors import CourseError
from coursekit.grader.sandbox.host.sandbox import NUMERIC_ENVIRONMENT


def regrade_apart(course: Course, out: Path) -> None:
    """In a process of its own, since grading forks, which a server's threads would not survive."""
    if not hasattr(os, "fork"):
        return  # Windows cannot grade: the file is saved, and waits for the lecturer's next `course grade`
    command = [sys.executable, "-P", "-m", __name__, str(course.root), str(out.resolve())]
    package = str(Path(__file__).parents[2])
    paths = os.pathsep.join(filter(None, (os.environ.get("PYTHONPATH"), package)))
    environment = os.environ | NUMERIC_ENVIRONMENT | {"PYTHONPATH": paths}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise CourseError(done.stderr.strip().rpartition("\n")[2] or "the grader was stopped")


if __name__ == "__main__":
    from coursekit.commands.grade import regrade

    try:
        regrade(load_course(Path(sys.argv[1])), Path(sys.argv[2]))
    except (CourseError, OSError) as error:
        sys.exit(str(error))
