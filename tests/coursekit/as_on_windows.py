"""Runs the `course` command on Unix with what Windows lacks or refuses.

Start it with `-X warn_default_encoding`, so that text without a stated encoding is an error.
Modules and functions are absent only for our own packages: libraries choose their own ways on a real Windows.
"""

import builtins
import errno
import mimetypes
import os
import re
import sys
import warnings
from pathlib import Path
from types import ModuleType

import psutil

OURS = ("coursekit", "evalkit")
ABSENT_MODULES = {"fcntl", "resource", "termios", "pwd", "grp", "pty", "tty", "landlock", "pyseccomp"}
ABSENT_NAMES = {
    "os": "fork register_at_fork getuid geteuid getgid killpg setsid nice uname statvfs pread pwrite fchmod "
    "fdatasync sync lockf mkfifo chown sched_getaffinity WNOHANG O_NOFOLLOW O_DIRECTORY O_CLOEXEC O_NONBLOCK",
    "signal": "SIGKILL SIGHUP SIGALRM SIGPROF SIGVTALRM SIGUSR1 SIGUSR2 SIGPIPE SIGCHLD alarm setitimer",
    "socket": "AF_UNIX send_fds recv_fds",
    "time": "tzset",
}
REFUSED_NAME = re.compile(r'.*[<>:"|?*\\\0-\x1f].*|.*[^.][. ]|(con|prn|aux|nul|com\d|lpt\d)(\..*)?', re.I)
real_import = builtins.__import__


class Lacking(ModuleType):
    def __getattr__(self, name):
        if name in ABSENT_NAMES[self.__name__].split():
            raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")
        return getattr(sys.modules[self.__name__], name)


def windows_import(name, importer=None, *more, **named):
    if not (importer or {}).get("__name__", "").startswith(OURS):
        return real_import(name, importer, *more, **named)
    if name in ABSENT_MODULES:
        raise ModuleNotFoundError(f"No module named {name!r}")
    module = real_import(name, importer, *more, **named)
    return Lacking(name) if name in ABSENT_NAMES else module


def audit(event, arguments):
    if event not in ("open", "os.mkdir", "os.rename", "os.remove") or isinstance(arguments[0], int):
        return
    caller = sys._getframe(1).f_globals.get("__name__", "")
    if caller.startswith(("filelock", "psutil", "shutil", "tempfile")):
        return
    paths = [Path(os.fsdecode(path)) for path in arguments[: 2 if event == "os.rename" else 1]]
    for path in paths:
        if REFUSED_NAME.fullmatch(path.name):
            raise OSError(errno.EINVAL, "Windows refuses this name", str(path))
        if event == "open" and path.is_dir():
            raise PermissionError(errno.EACCES, "Windows opens no folder", str(path))
        if event in ("os.rename", "os.remove") and str(path.resolve()) in open_files():
            raise PermissionError(errno.EACCES, "it is open", str(path))


def open_files():
    return {file.path for file in psutil.Process().open_files()}


if __name__ == "__main__":
    warnings.filterwarnings("error", category=EncodingWarning, module="|".join(OURS))
    warnings.filterwarnings("ignore", category=EncodingWarning, append=True)
    sys.stdout.reconfigure(encoding="cp1252")
    mimetypes.add_type("text/plain", ".js")  # as the registry says on many machines
    mimetypes.add_type("text/plain", ".css")
    builtins.__import__ = windows_import
    sys.addaudithook(audit)
    from coursekit.commands.cli import main

    sys.exit(main())
