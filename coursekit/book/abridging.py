"""Sphinx extension: the book stays whole when pages are taken out of `_toc.yml`.

Links to them become text, and the other chapters keep the numbers by which the prose calls them.
"""

import json
import posixpath
import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from coursekit.book.search import GLOSSARY
from coursekit.course.contents import Contents, chapter_number, read_contents

LINK = re.compile(r"\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\(<?([^\s:<>()#]+)\.(?:md|ipynb)(?:#[^\s>)]*)?>?\)")
SOURCE_OF_A_TERM = re.compile(rf"(?<=[.?!]) {LINK.pattern}(?:\.|$)", re.MULTILINE)


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("env-get-outdated", _read_again_for_other_contents)
    app.connect("source-read", _abridge_source)
    app.connect("env-get-updated", _keep_numbers, priority=900)  # after Sphinx has counted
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


def _keep_numbers(_app: Sphinx, env: BuildEnvironment) -> list[str]:
    """A chapter has the number that its file's name starts with; one without comes after all others."""
    counted = {page: numbers[""] for page, numbers in env.toc_secnumbers.items() if numbers.get("")}
    chapters = {numbers[0]: page for page, numbers in counted.items() if len(numbers) == 1}
    if sorted(chapters.values()) != sorted(page for page in counted if len(counted[page]) == 1):
        return []  # she has each part start anew
    named = {count: number for count, page in chapters.items() if (number := chapter_number(page))}
    if not named or not all(isinstance(count, int) for count in chapters):
        return []
    others = enumerate(sorted(set(chapters) - set(named)), start=max(named.values()) + 1)
    kept = named | {count: number for number, count in others}

    def renumbered(numbers: Any) -> Any:
        return numbers and (kept.get(numbers[0], numbers[0]), *numbers[1:])

    for page in counted:
        numbers = env.toc_secnumbers[page] = {
            anchor: renumbered(number) for anchor, number in env.toc_secnumbers[page].items()
        }
        env.titles[page]["secnumber"] = list(numbers[""])
        for entry in env.tocs[page].findall(nodes.reference):
            entry["secnumber"] = list(numbers.get(entry["anchorname"]) or ()) or None
    return []
