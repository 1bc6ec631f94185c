"""Runs the `course` command as a user does, and ends it at random moments."""

import os
import random
import re
import signal
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode, urljoin
from urllib.request import ProxyHandler, Request, build_opener

from bs4 import BeautifulSoup

KILLS = 2  # before a command may finish
FIRST_GUESS = 3.0  # seconds, until a command of its kind has been timed


class Page:
    """The marking page, by its links and forms."""

    def __init__(self, home: str) -> None:
        self.home = self.address = home
        self.html: Any = None

    def open(self, address: str, form: dict[str, Any] | None = None) -> "Page":
        data = urlencode(form, doseq=True).encode() if form else None
        request = Request(urljoin(self.home, address), data, {"Origin": urljoin(self.home, "/")[:-1]})
        try:
            with build_opener(ProxyHandler({})).open(request) as response:
                self.address, self.html = response.url, BeautifulSoup(response.read(), "html.parser")
        except HTTPError as error:
            sys.exit(f"{request.full_url}: {error.code} {BeautifulSoup(error.read(), 'html.parser').text}")
        return self

    def send(self, button: str, **typed: str) -> None:
        """Sends the form that holds this selector, with its other fields as they stand."""
        pressed = self.html.select_one(button)
        form = pressed.find_parent("form")
        fields: dict[str, list[str]] = {}
        for field in (*form.select("input, textarea"), *[pressed] * (pressed.name == "button")):
            if field.get("name") and (field.get("type") != "checkbox" or field.has_attr("checked")):
                fields.setdefault(field["name"], []).append(field.get("value", field.text))
        self.open(form.get("action", self.address), fields | typed)


class Killer:
    def __init__(self, root: Path, seed: int) -> None:
        self.root, self.rng = root, random.Random(seed)
        self.kills = Counter[str]()
        self.steps = 0  # that the page has answered
        self._seconds: dict[str, float] = {}

    def run(self, kind: str, *arguments: str) -> str:
        """Repeats the command until it ends by itself. Commands of one `kind` take about equally long."""
        for attempt in range(KILLS + 1):
            start, process = time.monotonic(), self._start(arguments)
            timer = self._kill_within(self._seconds.get(kind, FIRST_GUESS), process)
            if attempt < KILLS:
                timer.start()
            printed = process.communicate()[0]
            timer.cancel()
            if not process.returncode:
                self._seconds[kind] = time.monotonic() - start
                return printed
            if attempt == KILLS or process.returncode not in (-signal.SIGKILL, -signal.SIGINT, 130):
                break
            self.kills[arguments[0]] += 1
        sys.exit(f"course {' '.join(arguments)} failed:\n{printed}")

    def review(self, folder: str, marker: str, steps: Sequence[Callable[[Page], None]]) -> None:
        """A step is taken again only if the page has not answered it."""
        waiting = list(steps)
        while waiting:
            process = self._start(("review", folder, "--no-browser", "--marker", marker))
            try:
                lines = process.stdout or ()
                page = Page(next(found[0] for line in lines if (found := re.search(r"http://\S+", line))))
                start = time.monotonic()
                waiting.pop(0)(page)
                self.steps += 1
                timer = self._kill_within((time.monotonic() - start) * (1 + len(waiting)), process)
                timer.start()
                with suppress(OSError, HTTPException):
                    while waiting:
                        waiting[0](page)
                        del waiting[0]
                        self.steps += 1
                timer.join()
            except BaseException:
                process.kill()
                raise
            process.communicate()
            self.kills["review"] += 1

    def _start(self, arguments: Sequence[str]) -> "subprocess.Popen[str]":
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "coursekit", *arguments],
            cwd=self.root,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
            env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])},
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
        )

    def _kill_within(self, seconds: float, process: "subprocess.Popen[str]") -> threading.Timer:
        """The whole group of processes, as Ctrl-C or a closed terminal does."""
        how = self.rng.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGINT])

        def kill() -> None:
            with suppress(ProcessLookupError):
                if process.returncode is None:
                    os.killpg(process.pid, how)

        return threading.Timer(self.rng.uniform(0, seconds), kill)
