"""Packs what the releases shipped whose `course init` recorded no base. Needs the git history."""

import io
import subprocess
import tarfile
import tempfile
from pathlib import Path

from coursekit.course.update.shipped import EARLY_RELEASES, SOURCES, Snapshot, files_of, packed, snapshot

COMMITS = ("754a88e", "1af6044")  # later releases record their base, so this list is complete


def shipped_by(commit: str) -> Snapshot:
    command = ["git", "-C", str(Path(__file__).parents[1]), "archive", commit, *SOURCES]
    archive = subprocess.run(command, capture_output=True, check=True).stdout
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
        return snapshot(files_of(Path(folder)))


if __name__ == "__main__":
    EARLY_RELEASES.write_bytes(packed([shipped_by(commit) for commit in COMMITS], preset=6))
