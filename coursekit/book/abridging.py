"""Sphinx extension: the book stays whole when pages are taken out of `_toc.yml`.

Links to them become text, and the first page and the glossary no longer lead there.
"""

import json
import posixpath
import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from coursekit.book.search import GLOSSARY
from coursekit.course.contents import Contents, read_contents

LINK = re.compile(r"\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\(<?([^\s:<>()#]+)\.(?:md|ipynb)(?:#[^\s>)]*)?>?\)")
SOURCE_OF_A_TERM = re.compile(rf"(?<=[.?!]) {LINK.pattern}(?:\.|$)", re.MULTILINE)


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("env-get-outdated", _read_again_for_other_contents)
    app.connect("source-read", _abridge_source)
    return {}


def abridge_cells(cells: list[Any], page: str, env: BuildEnvironment) -> None:
    contents = read_contents(Path(env.srcdir))
    for cell in (cell for cell in cells if cell["cell_type"] == "markdown"):
        cell["source"] = abridged("".join(cell["source"]), page, contents, page == env.config.root_doc)


def abridged(markdown: str, page: str, contents: Contents, is_start: bool) -> str:
    def is_dead(link: re.Match[str]) -> bool:
        target = posixpath.join(posixpath.dirname(page), unquote(link[2]))
        return contents.has_taken_out(posixpath.normpath(target).lstrip("/"))

    def leads_nowhere(text: str) -> bool:
        links = list(LINK.finditer(text))
        return bool(links) and all(map(is_dead, links))

    if not any(map(is_dead, LINK.finditer(markdown))):
        return markdown
    kept: list[str] = []
    for block in markdown.split("\n\n"):
        if is_start and block.startswith("|") and any(map(leads_nowhere, block.splitlines())):
            # A guide to the chapters: without rows, it goes with the paragraph that introduces it.
            rows = [row for row in block.splitlines() if not leads_nowhere(row)]
            if len(rows) > 2:
                kept.append("\n".join(rows))
            elif kept and not kept[-1].startswith(("#", "|", "`")):
                kept.pop()
        elif not (LINK.fullmatch(block.strip("*\n")) and leads_nowhere(block)):
            kept.append(block)
    markdown = "\n\n".join(kept)
    if posixpath.basename(page) == GLOSSARY:
        markdown = SOURCE_OF_A_TERM.sub(lambda link: "" if is_dead(link) else link[0], markdown)
    return LINK.sub(lambda link: link[1] if is_dead(link) else link[0], markdown)


def _read_again_for_other_contents(app: Sphinx, env: BuildEnvironment, *_: object) -> list[str]:
    before, vars(env)["abridged_to"] = getattr(env, "abridged_to", None), sorted(env.found_docs)
    return [] if before == sorted(env.found_docs) else sorted(env.found_docs)


def _abridge_source(app: Sphinx, page: str, source: list[str]) -> None:
    if Path(app.env.doc2path(page)).suffix == ".ipynb":
        notebook = json.loads(source[0])
        abridge_cells(notebook.get("cells", []), page, app.env)
        source[0] = json.dumps(notebook)
    else:
        source[0] = abridged(source[0], page, read_contents(Path(app.srcdir)), page == app.config.root_doc)
