"""Helpers for the tests of the book."""

import re
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import nbformat
import yaml
from bs4 import BeautifulSoup
from nbformat import v4

from coursekit.book.kernel import KERNELSPEC
from coursekit.book.stored import STAMP, read_chapter

ROOT = Path(__file__).parents[2]
LAPTOP = {"width": 1366, "height": 850}
PHONE = {"width": 390, "height": 800}

_toc = yaml.safe_load((ROOT / "_toc.yml").read_bytes())
PAGES = [_toc["root"], *(entry["file"] for part in _toc["parts"] for entry in part["chapters"])]
CHAPTERS = [page for page in PAGES if re.search(r"/\d\d-", page)]
DECKS = [page.replace("chapters/", "folien/") for page in CHAPTERS]


def run_python(statements, folder, **options):
    """Runs statements that see `course` and `Path` in a new process, since Sphinx keeps global state."""
    start = "from pathlib import Path; from coursekit.course.folder import load_course"
    start += "; course = load_course(Path())"
    command = [sys.executable, "-c", f"{start}; {statements}"]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", **options)


class Visit:
    """A loaded page, the files it asked for, and its faults. No request leaves the machine."""

    def __init__(self, browser, url, **context_options):
        self.faults, self.requests = [], set()
        self.page = browser.new_context(**{"viewport": LAPTOP, **context_options}).new_page()
        self.page.context.route(re.compile(r"^(?!file:|data:|blob:)"), self._refuse)
        self.page.on("request", lambda request: self.requests.add(request.url))
        self.page.on("requestfailed", self._failed)
        self.page.on("pageerror", lambda error: self.faults.append(f"script error: {error}"))
        self.page.on("console", lambda message: message.type == "error" and self.faults.append(message.text))
        self.page.goto(url)
        self.page.evaluate(
            "async () => { await window.MathJax?.startup?.promise; await document.fonts.ready }"
        )

    def _refuse(self, route):
        self.faults.append(f"outside request: {route.request.url}")
        route.abort()

    def _failed(self, request):
        if request.failure != "net::ERR_ABORTED":  # as happens to what still loads when a link is followed
            self.faults.append(f"failed request: {request.url}")


@contextmanager
def serving(folder):
    """Serves the folder on a free port of this machine, and gives its address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def code(source, *tags, **metadata):
    return v4.new_code_cell(source, metadata={"tags": list(tags), **metadata})


def notebook(*cells):
    """A notebook of code cells and, for each string, a Markdown cell."""
    cells = [v4.new_markdown_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    return v4.new_notebook(cells=cells, metadata={"kernelspec": KERNELSPEC})


def write_notebook(path, *cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook(*cells), path)
    return path


def store(path, printed=""):
    """Stamps a notebook as `course refresh` does, as if its first code cell had printed this."""
    chapter = read_chapter(path)
    first = next(cell for cell in chapter.notebook.cells if cell.cell_type == "code")
    first.outputs = [v4.new_output("stream", text=printed)]
    chapter.notebook.metadata[STAMP] = chapter.stamp()
    nbformat.write(chapter.notebook, path)
    return path


def read_html(path):
    return BeautifulSoup(path.read_bytes(), "html.parser")


def box_once_drawn(chart, part, text=""):
    """Return the box of a chart's part. A chart redraws when it gets its size, which detaches its parts."""
    chart.locator(part, has_text=text).wait_for()
    return chart.evaluate(
        """async (chart, [part, text]) => {
          for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
          const parts = [...chart.querySelectorAll(part)];
          return parts.find((one) => one.textContent.includes(text)).getBoundingClientRect().toJSON();
        }""",
        [part, text],
    )
