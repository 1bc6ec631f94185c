"""Locks on a results folder, between processes and threads. A lock ends with its process, even on a kill."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from coursekit.errors import CourseError

POLL_SECONDS = 0.005


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold the lock at this path, after waiting for whoever has it."""
    path.parent.stat()  # fails for a purged folder, which filelock would make anew
    with FileLock(path, poll_interval=POLL_SECONDS):
        yield


@contextmanager
def only_grader(state_folder: Path) -> Iterator[None]:
    """Hold the right to grade into a results folder, or refuse at once if another command has it."""
    try:
        lock = FileLock(state_folder / "lock").acquire(blocking=False)
    except Timeout:
        raise CourseError(
            f"another `course grade` is writing to {state_folder.parent}; wait until it has finished"
        ) from None
    with lock:
        yield
