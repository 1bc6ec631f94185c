"""Serves the page on loopback until the marker ends the command."""

import errno
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from waitress.server import BaseWSGIServer, create_server

from coursekit.errors import CourseError
from coursekit.lms.limits import HANDED_IN_BYTES
from coursekit.marking.app import create_app
from coursekit.marking.desk import Desk
from coursekit.marking.guard import LOOPBACK, Guard


@dataclass(frozen=True)
class Served:
    server: BaseWSGIServer
    address: str
    one_time_address: str


@contextmanager
def serving(desk: Desk, port: int = 0) -> Iterator[Served]:
    """Listens at once, and answers while `server.run()` runs. Leaves the outputs up to date."""
    guard = Guard(create_app(desk))
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns of every page with a few files
    try:
        server = create_server(guard, host=LOOPBACK, port=port, max_request_body_size=HANDED_IN_BYTES)
    except OSError as error:
        if error.errno not in (errno.EADDRINUSE, errno.EACCES):
            raise
        raise CourseError(f"port {port} is not free; choose another, or leave out --port") from None
    desk.follow_changes()
    desk.outputs.start()
    threading.Thread(target=_read_ahead, args=[desk], daemon=True).start()
    origin = f"http://{LOOPBACK}:{server.effective_port}"
    try:
        yield Served(server, f"{origin}/{guard.token}/", f"{origin}/{guard.ticket}/")
    finally:
        server.close()
        desk.follow_changes()
        desk.outputs.close()


def _read_ahead(desk: Desk) -> None:
    """Read the open answers, so that equal ones share a screen in a large course too, and find copying."""
    for folder in desk.folders.values():
        for member in (member for group in folder.open_groups() for member in group.members):
            folder.likeness(member)
    for folder in desk.folders.values():
        if not folder.is_gone():
            folder.pairs()
