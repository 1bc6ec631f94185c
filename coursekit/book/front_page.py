"""Sphinx extension: the first page bears the course's `title`, unless its heading was changed."""

import re
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from coursekit.book.plain import as_markdown
from coursekit.course.folder import load_course

SHIPPED_HEADING = re.compile(r"\A# Modelle bewerten[ \t]*$", re.MULTILINE)


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("source-read", _retitle)
    return {}


def titled(markdown: str, title: str) -> str:
    heading = f"# {as_markdown(' '.join(title.split()))}"
    return SHIPPED_HEADING.sub(lambda _: heading, markdown) if title.strip() else markdown


def _retitle(app: Sphinx, page: str, source: list[str]) -> None:
    if page == app.config.root_doc:
        source[0] = titled(source[0], load_course(Path(app.srcdir)).title)
