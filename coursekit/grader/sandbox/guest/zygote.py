"""A fresh interpreter with the sheet's setup loaded, which forks one student's process at a time.

It never sees a test, a solution or a submission, so a fork of it holds none of them.
"""

import gc
import marshal
import os
import select
import shutil
import signal
import socket
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from coursekit.grader.sandbox import quotas, scratch
from coursekit.grader.sandbox.guest import absent, chance
from coursekit.grader.sandbox.guest.lending import lend
from coursekit.grader.sandbox.guest.printed import Printed
from coursekit.grader.sandbox.guest.proof import Confinement, NoConfinementError, prove
from coursekit.grader.sandbox.guest.shell import open_shell, preload

READY = b"ready"

Guest = tuple[Callable[..., None], list[int]]  # what a fork runs, and with which descriptors


@dataclass(frozen=True)
class Prepared:
    home: Path
    names: dict[str, Any]
    confinement: Confinement | None
    copied: Collection[Path]  # of the sheet's files


def main() -> None:
    control = socket.socket(fileno=int(sys.argv[1]))
    home = Path.cwd().parent
    try:
        settings = marshal.loads((home / "settings").read_bytes())
        try:
            absent.install(settings["libraries"])
            # Only now, since it imports a part of evalkit, which must not load the rest.
            from coursekit.grader.sandbox.guest.server import serve

            prepared = _prepare(home, **settings)
        except Exception as error:
            control.sendall(f"{type(error).__name__}: {error}".encode(errors="replace"))
            return
        control.sendall(READY)
        while fds := socket.recv_fds(control, 1, 6)[1]:
            lease, student, lender = fds[0], fds[1:4], fds[4:]
            guests: list[Guest] = [(serve, student), (lend, lender)] if lender else [(serve, student)]
            _run(prepared, lease, guests)
    finally:
        shutil.rmtree(home, ignore_errors=True)


def _prepare(
    home: Path,
    cells: list[str],
    modules: list[str],
    libraries: list[str],
    private: list[str],
    confined: bool,
    follows_nbgrader: bool,
) -> Prepared:
    confinement = _proven_confinement(home, libraries, [*map(Path, private)]) if confined else None
    chance.install(with_clock=not follows_nbgrader)
    sys.stdout, sys.stderr = Printed(), Printed()
    # A module, since dataclasses and doctest look a notebook's names up in `__main__`.
    sys.modules["__main__"] = notebook = ModuleType("__main__")
    sys.path.insert(0, "")
    shell = open_shell(notebook, home, follows_nbgrader)
    chance.rewind()
    preload(shell, cells, modules, libraries)
    chance.keep_through_forks()
    sys.path_importer_cache.clear()
    gc.freeze()  # a collection after the fork would copy every page
    return Prepared(home, vars(notebook), confinement, scratch.worth_copying(home / "files"))


def _proven_confinement(home: Path, libraries: list[str], private: list[Path]) -> Confinement:
    """Return this system's confinement, tried on a guest that is started just as a student's process is."""
    folder = home / "scratch"
    try:
        confinement = _kind_of_confinement()(folder, home / "files", libraries, private)

        def start(run: Callable[[int], None], descriptor: int) -> int:
            return _fork((lambda _, own: run(own), [descriptor]), folder, {}, confinement)

        prove(confinement, start, home, private)
    except Exception as error:
        raise NoConfinementError(error) from error
    return confinement


def _kind_of_confinement() -> Callable[[Path, Path, list[str], list[Path]], Confinement]:
    if sys.platform == "darwin":
        from coursekit.grader.sandbox.guest.seatbelt import Seatbelt

        return Seatbelt
    from coursekit.grader.sandbox.guest.confine import LinuxGuards

    return LinuxGuards


def _run(prepared: Prepared, lease: int, guests: list[Guest]) -> None:
    """The processes live as long as the judge holds the lease, so they end even if the judge is killed."""
    folder = prepared.home / "scratch"
    scratch.furnish(folder, prepared.home / "files", prepared.copied)
    pids = [_fork(guest, folder, prepared.names, prepared.confinement) for guest in guests]
    for descriptor in (descriptor for _, descriptors in guests for descriptor in descriptors):
        os.close(descriptor)
    with socket.socket(fileno=lease) as held, suppress(ConnectionError):
        held.sendall(" ".join(map(str, pids)).encode())
        if held.recv(1):  # the judge asks why they ended
            held.sendall(" ".join(map(str, _reap(pids))).encode() + b"\n")
            held.recv(1)
    for pid in pids:
        for kill in (os.kill, os.killpg):
            with suppress(ProcessLookupError, PermissionError):
                kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
    scratch.empty(folder)


def _fork(guest: Guest, folder: Path, names: dict[str, Any], confinement: Confinement | None) -> int:
    if pid := os.fork():
        return pid
    try:
        run, descriptors = guest
        os.setsid()
        os.chdir(folder)
        quotas.limit_student()
        if confinement:
            confinement.apply()
        kept = sorted(descriptors)
        for below, above in zip([2, *kept], [*kept, quotas.OPEN_FILES], strict=True):
            os.closerange(below + 1, above)
        run(names, *descriptors)
    finally:
        os._exit(1)


def _reap(pids: list[int]) -> Iterator[int]:
    """Takes those that have ended off the list, and yields their exit codes."""
    for _ in range(1000):  # a process closes its channel a moment before it has ended
        for pid in [*pids]:
            ended, status = os.waitpid(pid, os.WNOHANG)
            if ended:
                pids.remove(pid)
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(pid, signal.SIGKILL)
                yield os.waitstatus_to_exitcode(status)
        if not pids:
            return
        select.select([], [], [], 0.001)  # `time.sleep` would move the guests' clock
