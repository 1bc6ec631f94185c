"""Confinement of one process on macOS, by the system's sandbox.

Apple does not document this interface; Chromium compiles and applies its profiles with the same calls.
No Mac has run this code, so nothing may rely on it before `proof.py` has tried it.
"""

import ctypes
import os
from collections.abc import Collection
from pathlib import Path
from typing import Any

from coursekit.grader.sandbox.guest.absent import EVALKIT
from coursekit.grader.sandbox.guest.readable import python_folders, readable

LIBRARY = "/usr/lib/libsandbox.1.dylib"
# Not all of /System: /System/Volumes/Data holds the users' files.
SYSTEM_PATHS = (
    *("/usr/lib", "/System/Library", "/System/Cryptexes", "/System/Volumes/Preboot/Cryptexes"),
    *("/private/var/db/timezone", "/usr/share/zoneinfo.default", "/usr/share/locale", "/dev/urandom"),
)
# A Python from Homebrew or MacPorts loads SQLite, OpenSSL and others from there.
SHARED_LIBRARIES = ("/opt/homebrew", "/usr/local", "/opt/local")
# Whatever is not allowed fails with EPERM: the network, new processes, signals, the system's services ...
# No rule takes back what another allows, so their order does not matter.
RULES = """(version 1)
(deny default)
; `default` does not cover all of these.
(deny process-info* nvram* iokit-get-properties file-link file-clone)
(allow process-info-pidinfo (target self))
(allow process-info-setcontrol (target self))
; By name, since others give away the environment of the lecturer's processes.
(allow sysctl-read
  (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.cpu.") (sysctl-name-prefix "kern.os")
  (sysctl-name "kern.hostname") (sysctl-name "kern.version") (sysctl-name "kern.usrstack64")
  (sysctl-name "kern.maxfilesperproc"))
(allow file-read-metadata)
(allow file-read-data file-write-data (literal "/dev/null"))
"""


class Seatbelt:
    """Compiled once, and applied after each fork, where little else of macOS is safe to call."""

    NAME = "the sandbox of macOS"
    ADVICE = "install Python and the course below your home folder"

    def __init__(
        self, scratch: Path, files: Path, absent: Collection[str], private: Collection[Path]
    ) -> None:
        self.needed = [files, *python_folders(), EVALKIT, Path(os.__file__)]
        self.library = open_library()
        text, paths = profile(scratch, {files: set(), **readable(SYSTEM_PATHS, absent, private)})
        parameters = self.library.sandbox_create_params()
        # The library may keep the pointers, so the texts must outlive the compiling.
        pairs = [(name.encode(), os.fsencode(path)) for path, name in paths.items()]
        for name, value in pairs:
            if self.library.sandbox_set_param(parameters, name, value):
                raise OSError(f"{self.NAME} does not take the path {os.fsdecode(value)}")
        error = ctypes.c_char_p()
        self.compiled = self.library.sandbox_compile_string(text.encode(), parameters, ctypes.byref(error))
        if not self.compiled:
            raise OSError(f"{self.NAME} rejects our rules: {(error.value or b'').decode(errors='replace')}")

    def apply(self) -> None:
        if self.library.sandbox_apply(self.compiled):
            raise OSError(ctypes.get_errno(), "sandbox_apply")


def profile(scratch: Path, roots: dict[Path, set[Path]]) -> tuple[str, dict[Path, str]]:
    """Return the rules, and the parameter that stands for each path. So no path is ever read as code."""
    paths: dict[Path, str] = {}

    def parameter(path: Path) -> str:
        name = paths.setdefault(path, f"PATH_{len(paths)}")
        return f'(param "{name}")'

    rules = [RULES]
    for root, hidden in {**roots, scratch: set[Path]()}.items():
        filters = [f"(subpath {parameter(root)})"]
        filters += [f"(require-not (subpath {parameter(path)}))" for path in sorted(hidden)]
        rules.append(f"(allow file-read-data file-map-executable (require-all {' '.join(filters)}))")
    for folder in SHARED_LIBRARIES:
        libraries = rf'(require-all (subpath "{folder}") (regex #"\.dylib$"))'
        rules.append(f"(allow file-read-data file-map-executable {libraries})")
    rules.append(f"(allow file-read-data (literal {parameter(EVALKIT)}))")  # its list of files
    inside = f"(subpath {parameter(scratch)}) (require-not (literal {parameter(scratch)}))"
    rules.append(f"(allow file-write-data file-write-unlink (require-all {inside}))")
    for kind in ("REGULAR-FILE", "DIRECTORY"):  # and no link, which the judge might follow
        rules.append(f"(allow file-write-create (require-all {inside} (vnode-type {kind})))")
    return "\n".join(rules), paths


def open_library() -> Any:
    library = ctypes.CDLL(LIBRARY, use_errno=True)
    pointer, text = ctypes.c_void_p, ctypes.c_char_p
    library.sandbox_create_params.restype = pointer
    library.sandbox_set_param.argtypes = [pointer, text, text]
    library.sandbox_compile_string.argtypes = [text, pointer, ctypes.POINTER(text)]
    library.sandbox_compile_string.restype = pointer
    library.sandbox_apply.argtypes = [pointer]
    return library
