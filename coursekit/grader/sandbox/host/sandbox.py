"""Starts a zygote, and hands out students' processes from it."""

import marshal
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from coursekit.errors import CourseError
from coursekit.files import copy_files

PACKAGE_ROOT = Path(__file__).resolve().parents[4]
# Needed to load libraries on some machines. Nothing else of the lecturer's environment is passed on.
MACHINE_VARIABLES = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
NUMERIC_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",  # NumPy on macOS
    "MPLBACKEND": "Agg",
}
NEEDS = {
    "linux": "It takes Linux 5.13 or newer with Landlock, and libseccomp. ",
    "darwin": "It takes the sandbox of macOS, which does not start within another one. ",
}
START = (
    "import sys; sys.path[:] = sys.argv[2:]; from coursekit.grader.sandbox.guest.zygote import main; main()"
)


@dataclass(frozen=True)
class Preload:
    """What a zygote starts with, for all students."""

    cells: tuple[str, ...]
    modules: tuple[str, ...]
    libraries: tuple[str, ...]  # are absent, and have stand-ins
    follows_nbgrader: bool  # with the real clock, and noting each thing that the sandbox refuses


class Sandbox:
    def __init__(
        self, preload: Preload, files: Mapping[str, Path], private: Iterable[Path], confined: bool
    ) -> None:
        """Students' code may read `files`, but no `private` file or folder. That is proven before it runs."""
        if confined and sys.platform not in NEEDS:
            raise _refusal("that needs Linux or macOS")
        self.files = files
        hidden = [str(path.resolve()) for path in private]
        self.settings = asdict(preload) | {"private": hidden, "confined": confined}
        self._start()

    def restart(self) -> None:
        self.close()
        self._start()
        self.wait_until_ready()

    def _start(self) -> None:
        self.is_ready = False
        self.home = Path(tempfile.mkdtemp(prefix="course-")).resolve()
        self.scratch = self.home / "scratch"
        self.scratch.mkdir()
        copy_files(self.files, self.home / "files")
        (self.home / "settings").write_bytes(marshal.dumps(self.settings))
        self.control, theirs = socket.socketpair()
        prefixes = (sys.prefix, sys.base_prefix)
        path = [entry for entry in sys.path if entry.startswith(prefixes) or entry.endswith("-packages")]
        with theirs:
            self.zygote = subprocess.Popen(
                [sys.executable, "-BsP", "-c", START, str(theirs.fileno()), *path, str(PACKAGE_ROOT)],
                cwd=self.home / "files",
                env=self._environment(),
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )

    def _environment(self) -> dict[str, str]:
        return {
            **{name: os.environ[name] for name in MACHINE_VARIABLES if name in os.environ},
            **dict.fromkeys(("HOME", "TMPDIR", "MPLCONFIGDIR"), str(self.scratch)),
            **NUMERIC_ENVIRONMENT,
            "PYTHONHASHSEED": "0",
            "PYTHONUTF8": "1",
            "MALLOC_ARENA_MAX": "1",  # each thread's own arena would count 64 MB against the memory limit
        }

    def wait_until_ready(self) -> None:
        if self.is_ready:
            return
        kind, _, message = self.control.recv(4096).decode(errors="replace").partition(": ")
        if kind == "NoConfinementError":
            raise _refusal(message)
        if kind != "ready":
            raise CourseError(f"the sandbox does not start: {kind or 'it ended'}: {message}")
        self.is_ready = True

    def close(self) -> None:
        self.control.close()
        try:
            self.zygote.wait(5)
        except subprocess.TimeoutExpired:
            self.zygote.kill()
            self.zygote.wait()
        shutil.rmtree(self.home, ignore_errors=True)


def _refusal(cause: str) -> CourseError:
    return CourseError(
        f"students' code cannot be confined here ({cause}). "
        f"{NEEDS.get(sys.platform, '')}"
        "--no-sandbox grades with the time limits alone, and runs their code with your rights"
    )
