"""A static server as plain as a university's: no special header, and no type for .wasm or .mjs."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

CHUNK = 64_000


@contextmanager
def serving(folder: Path, bytes_a_second: float | None = None) -> Iterator[str]:
    """Yields the address. All connections share one line of the given speed."""
    line = threading.Lock()

    class Handler(SimpleHTTPRequestHandler):
        def guess_type(self, path: Any) -> str:
            is_unknown = Path(path).suffix in (".wasm", ".mjs")
            return "application/octet-stream" if is_unknown else super().guess_type(path)

        def copyfile(self, source: Any, outputfile: Any) -> None:
            with suppress(ConnectionError):  # the tab was closed
                while chunk := source.read(CHUNK):
                    if bytes_a_second:
                        with line:
                            time.sleep(len(chunk) / bytes_a_second)
                    outputfile.write(chunk)

        def log_message(self, *_arguments: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=str(folder))) as server:
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
