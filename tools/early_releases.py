"""Packs what the earlier releases shipped, for course folders without a base. Needs the git history."""

import io
import subprocess
import tarfile
import tempfile
from pathlib import Path

from coursekit.course.update.shipped import EARLY_RELEASES, SOURCES, Snapshot, files_of, packed, snapshot

COMMITS = ("754a88e", "c7c069c")  # the first recorded no base, and a later one may get lost


def shipped_by(commit: str) -> Snapshot:
    command = ["git", "-C", str(Path(__file__).parents[1]), "archive", commit, *SOURCES]
    archive = subprocess.run(command, capture_output=True, check=True).stdout
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
        return snapshot(files_of(Path(folder)))


if __name__ == "__main__":
    EARLY_RELEASES.write_bytes(packed([shipped_by(commit) for commit in COMMITS], preset=6))
