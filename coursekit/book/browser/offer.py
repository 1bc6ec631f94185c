"""Which sheets one build offers in the browser. The runtime is fetched while Sphinx reads the chapters."""

import os
import shutil
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from urllib.parse import quote

from sphinx.util import logging

from coursekit.book.browser.fetch import Unavailable
from coursekit.book.browser.folder import write_folder
from coursekit.book.browser.needs import lacking
from coursekit.book.browser.runtime import Runtime, provide_runtime
from coursekit.course.folder import Course

FOLDER = "browser"
SWITCH = "COURSE_BROWSER"

logger = logging.getLogger(__name__)


class Offer:
    def __init__(self, course: Course, titles: Mapping[str, str]) -> None:
        """`titles` are those of the published sheets, by name."""
        self._course, self._titles = course, titles
        self._notes: list[str] = []
        wanted = bool(titles) and os.environ.get(SWITCH) != "off"
        self._runtime = ThreadPoolExecutor(1).submit(self._provide) if wanted else None

    def _provide(self) -> Runtime | None:
        try:
            return provide_runtime()
        except Unavailable as reason:
            self._notes.append(f'The site has no links "Im Browser öffnen": {reason}')
            return None

    @cached_property
    def runtime(self) -> Runtime | None:
        return self._runtime.result() if self._runtime else None

    @cached_property
    def addresses(self) -> dict[str, str]:
        """By the sheet's name, from the site's top folder."""
        if not self.runtime:
            return {}
        addresses = {}
        for name in self._titles:
            if needs := lacking(self._course, name, self.runtime.modules):
                self._notes.append(f'{name} has no link "Im Browser öffnen": it needs {", ".join(needs)}')
            else:
                addresses[name] = f"{FOLDER}/index.html?blatt={quote(name)}"
        return addresses

    def write(self, site: Path, *, with_sheets: bool) -> None:
        shutil.rmtree(site / FOLDER, ignore_errors=True)
        if self.runtime and self.addresses and with_sheets:
            titles = {name: self._titles[name] for name in self.addresses}
            write_folder(site / FOLDER, self._course, self.runtime, titles)
        for note in self._notes:
            logger.info("%s", note)  # a warning would fail the build
