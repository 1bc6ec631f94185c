"""The `course` command of earlier releases, from the repository's history."""

import io
import os
import subprocess
import sys
import tarfile

import pytest

from tests.coursekit.grading import ROOT

FORMAT_1, FORMAT_3 = "754a88e", "c7c069c"


def release_of(commit, folder):
    archive = subprocess.run(["git", "-C", ROOT, "archive", commit], capture_output=True)
    if archive.returncode and not os.environ.get("CI"):
        pytest.skip("needs the repository's history")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")

    def course(cwd, *arguments):
        command = [sys.executable, "-m", "coursekit", *arguments]
        subprocess.run(command, cwd=cwd, env=os.environ | {"PYTHONPATH": str(folder)}, check=True)

    return course
