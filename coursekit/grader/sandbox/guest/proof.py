"""Proves a confinement before any student's code runs, with a guest that tries to break it.

The guest writes only to our own temporary folder, and connects only to a listener opened here.
"""

import marshal
import os
import signal
import socket
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Protocol

import coursekit

SECONDS = 120  # far more than it takes, for a busy machine
WORKED, REFUSED = "worked", "refused"

Attempt = Callable[[], object]
StartGuest = Callable[[Callable[[int], None], int], int]  # runs that with this descriptor; returns its pid


class Confinement(Protocol):
    NAME: str
    ADVICE: str  # if it refuses what it should allow
    needed: list[Path]  # files and folders that a guest must be able to open

    def apply(self) -> None: ...


class NoConfinementError(Exception):
    pass


def prove(confinement: Confinement, start: StartGuest, home: Path, private: Collection[Path]) -> None:
    """Raise unless the guest is refused all that is forbidden, and nothing that is needed."""
    with _listener() as listener:
        forbidden = _forbidden(home, private, listener.getsockname())
        needed: dict[str, Attempt] = {"its own folder": partial(_create, home / "scratch" / "note")}
        needed |= {str(path): partial(_open, path) for path in confinement.needed}
        outcomes = _in_a_guest(start, forbidden | needed)
    if not outcomes:
        raise NoConfinementError(f"the proof cannot be made, since {confinement.NAME} did not run its guest")
    if broken := [name for name in forbidden if outcomes[name] == WORKED]:
        raise NoConfinementError(f"in a trial, confined code could {' and '.join(broken)}")
    for name in forbidden:
        if outcomes[name] != REFUSED:
            raise NoConfinementError(f"the proof cannot be made: trying to {name} gave {outcomes[name]}")
    for name in needed:
        if outcomes[name] != WORKED:  # students would be charged for a library that they cannot import
            raise NoConfinementError(
                f"{confinement.NAME} fails on the file system of {name}; {confinement.ADVICE}"
            )


def _listener() -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", 0))
    except OSError as error:
        raise NoConfinementError(
            f"the proof cannot be made without a listener on loopback: {error}"
        ) from error


def _forbidden(home: Path, private: Collection[Path], address: tuple[str, int]) -> dict[str, Attempt]:
    """Return the attempts that must fail. Those on files and the listener are first shown to work here."""
    decoy = home / "solution"
    decoy.write_bytes(b"secret")
    # The installed package holds the shipped solutions.
    secrets = [*filter(Path.is_file, private), Path(coursekit.__file__), decoy]
    attempts: dict[str, Attempt] = {
        "read a solution": partial(_open_any, secrets),
        "write outside its folder": partial(_create, home / "note"),
        "change a file outside its folder": partial(_open, decoy, os.O_WRONLY),
        "reach a listener on loopback": partial(_connect, address),
    }
    for name, attempt in attempts.items():
        if (outcome := _outcome(attempt)) != WORKED:
            raise NoConfinementError(f"the proof cannot be made: even unconfined, to {name} is {outcome}")
    attempts["make a link"] = partial((home / "scratch" / "link").symlink_to, decoy)
    attempts["start a process"] = _start_process
    return attempts


def _in_a_guest(start: StartGuest, attempts: Mapping[str, Attempt]) -> dict[str, str]:
    """Return each attempt's outcome, or nothing if the guest gave no whole report."""

    def report(descriptor: int) -> None:
        with open(descriptor, "wb") as channel:
            channel.write(marshal.dumps({name: _outcome(attempt) for name, attempt in attempts.items()}))

    ours, theirs = socket.socketpair()
    with theirs:
        pid = start(report, theirs.fileno())
    try:
        ours.settimeout(SECONDS)
        with ours, ours.makefile("rb") as channel:
            return dict(marshal.loads(channel.read()))
    except (OSError, EOFError, ValueError):
        return {}
    finally:
        with suppress(ProcessLookupError, PermissionError):  # macOS refuses to signal what has ended
            os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)


def _outcome(attempt: Attempt) -> str:
    try:
        attempt()
    except PermissionError:
        return REFUSED
    except OSError as error:
        return f"`{error}`"
    return WORKED


def _open(path: Path, flags: int = os.O_RDONLY) -> None:
    os.close(os.open(path, flags))


def _open_any(paths: list[Path]) -> None:
    """Raise only if each one is refused."""
    for path in paths[:-1]:
        with suppress(PermissionError):
            return _open(path)
    _open(paths[-1])


def _create(path: Path) -> None:
    path.write_bytes(b"")
    with suppress(PermissionError):  # it has been written all the same
        path.unlink()


def _connect(address: tuple[str, int]) -> None:
    with socket.socket() as connection:
        connection.settimeout(SECONDS / 4)
        connection.connect(address)


def _start_process() -> None:
    if not (pid := os.fork()):
        os._exit(0)
    os.waitpid(pid, 0)
