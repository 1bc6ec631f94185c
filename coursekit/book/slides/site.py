"""Sphinx extension: writes each chapter's deck to `folien/`, and links it below the chapter's heading."""

import shutil
import sys
from html import escape
from itertools import accumulate
from pathlib import Path
from typing import Any
from urllib.parse import quote

from docutils import nodes
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.osutil import relative_uri

from coursekit.book.execution import executed
from coursekit.book.plain import markdown_notebook
from coursekit.book.slides.deck import FOLDER, Deck, make_deck, source_of, strays
from coursekit.book.slides.parts import Picture, parts_of
from coursekit.book.slides.render import Renderer
from coursekit.errors import CourseError
from coursekit.files import copy_files, template

HERE = Path(__file__).parent
ASSETS = HERE.parent / "static" / "slides"  # reveal.js reaches the site with the rest of vendor/
TEMPLATES = Environment(loader=FileSystemLoader(HERE), autoescape=True, undefined=StrictUndefined)

logger = logging.getLogger(__name__)


def setup(app: Sphinx) -> dict[str, Any]:
    decks = Decks()
    app.connect("doctree-resolved", decks.link)
    app.connect("build-finished", decks.write, priority=950)  # late, so that a fault is the last thing said
    return {}


class Decks:
    def __init__(self) -> None:
        self.pictures: dict[str, dict[int, Picture]] = {}  # of each page that has slides

    def link(self, app: Sphinx, doctree: nodes.document, page: str) -> None:
        chapter, heading = Path(app.env.doc2path(page)), doctree.next_node(nodes.title)
        if app.builder.name != "html" or not heading or not source_of(chapter).is_file():
            return
        self.pictures[page] = _pictures(app, doctree)
        address = quote(relative_uri(page, f"{FOLDER}/{chapter.stem}.html"))
        link = f'<p class="to-slides"><a href="{address}">Folien zu diesem Kapitel</a></p>'
        heading.parent.insert(heading.parent.index(heading) + 1, nodes.raw("", link, format="html"))

    def write(self, app: Sphinx, error: Exception | None) -> None:
        if error or app.builder.name != "html":
            return
        shutil.rmtree(Path(app.outdir, FOLDER), ignore_errors=True)
        if self.pictures:
            shutil.copytree(ASSETS, Path(app.outdir, "_static", "slides"), dirs_exist_ok=True)
        for source in strays(Path(app.srcdir)):
            print(f"Note: {source} is not built, since no chapter's file has this name.", file=sys.stderr)
        for page, pictures in self.pictures.items():
            source = source_of(Path(app.env.doc2path(page))).relative_to(app.srcdir).as_posix()
            try:
                deck = _deck(app, page, pictures)
            except CourseError as problem:
                logger.warning("%s: %s", source, problem)
                continue
            for fault in deck.faults:
                logger.warning("%s, line %d: %s", source, fault.line, fault)
            for fault in deck.left_out:
                print(
                    f"Note: {source}, line {fault.line}: {fault}, so this slide is left out.", file=sys.stderr
                )
            if not deck.faults:
                _write_page(app, page, deck)


def _pictures(app: Sphinx, doctree: nodes.document) -> dict[int, Picture]:
    """Return each code cell's plot, as HTML that points at the file which the chapter's page uses."""
    pictures = {}
    for cell in doctree.findall(nodes.container):
        image = cell.next_node(nodes.image) if cell.get("nb_element") == "cell_code" else None
        if not image or image["uri"] not in app.env.images:
            continue
        address = quote(f"../_images/{app.env.images[image['uri']][1]}")
        html = f'<img src="{address}" alt="{escape(image.get("alt", ""))}">'
        width, height = (str(image.get(side, "")).removesuffix("px") for side in ("width", "height"))
        shape = int(width) / int(height) if width.isdigit() and height.isdigit() else 1
        match [node for node in image.parent.children if isinstance(node, nodes.raw)]:
            case [opening, closing] if "figure_kind" in opening:
                html = opening.astext() + html + closing.astext()
                pictures[cell["cell_index"]] = Picture(html, shape, opening["figure_kind"])
            case _:
                pictures[cell["cell_index"]] = Picture(html, shape)
    return pictures


def _deck(app: Sphinx, page: str, pictures: dict[int, Picture]) -> Deck:
    chapter = Path(app.env.doc2path(page))
    if chapter.suffix == ".ipynb":
        notebook = executed(chapter, app.config)
    else:
        notebook = markdown_notebook(chapter.read_text(encoding="utf-8-sig"))
    pages = {Path(name).name: _address(name) for name in app.env.found_docs}
    renderer = Renderer(chapter, source_of(chapter), notebook, parts_of(notebook, pictures), pages)
    return make_deck(renderer, shipped_chapter=template() / chapter.relative_to(app.srcdir))


def _write_page(app: Sphinx, page: str, deck: Deck) -> None:
    html = TEMPLATES.get_template("deck.html").render(
        course=app.config.project,
        author=app.config.html_context["course_author"],
        legal_links=app.config.html_context["legal_links"],
        title=app.env.titles[page].astext(),
        number=".".join(map(str, app.env.toc_secnumbers.get(page, {}).get("") or ())),
        chapter=_address(page),
        slides=deck.slides,
        starts=list(accumulate((slide.minutes for slide in deck.slides), initial=0)),
        figure_kinds=sorted({slide.figure_kind for slide in deck.slides} - {""}),
    )
    folder = Path(app.outdir, FOLDER)
    folder.mkdir(exist_ok=True)
    (folder / f"{Path(page).name}.html").write_text(html, encoding="utf-8")
    for slide in deck.slides:
        copy_files(slide.files, folder)


def _address(page: str) -> str:
    return quote(f"../{page}.html")
