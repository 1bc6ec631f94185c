"""What the site offers students: the ZIP, the sheets in the browser, and the directives that link to them."""

import html
import re
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from docutils import nodes
from docutils.statemachine import StringList
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective
from sphinx.util.osutil import relative_uri

from coursekit.book.abridging import abridge_cells
from coursekit.book.archive import NAME, write_archive
from coursekit.book.browser.offer import Offer
from coursekit.book.elements import tag
from coursekit.book.execution import executed
from coursekit.book.front_page import titled
from coursekit.book.plain import headings, markdown_notebook, plain_notebook
from coursekit.book.reference import reference
from coursekit.book.stored import read_chapter
from coursekit.book.trainer.notebook import trainer_stand_ins
from coursekit.course.folder import SETTINGS_FILE, Course, load_course
from coursekit.errors import CourseError
from coursekit.files import files_in
from coursekit.named_files import named_files
from coursekit.sheets.credit import SENTENCES, credit_for, stated_rule
from coursekit.sheets.leaks import find_leaks
from coursekit.sheets.practice import gives_verdict
from coursekit.sheets.release import students_files

ZIP_FILE = f"{NAME}.zip"
ALREADY_UNPACKED = "*Sie lesen diese Seite gerade im Kurspaket, haben es also schon heruntergeladen.*"
ONLY_ON_THE_SITE = "*Den Link zum Blatt finden Sie auf der Website des Buchs.*"
NO_BROWSER = (
    "Auf dieser Website lassen sich die Blätter zurzeit nicht im Browser öffnen. Nehmen Sie das Kurspaket."
)
BEGIN_WITH = "Fangen Sie am besten mit „{}“ an. Es ist zum Üben und sagt Ihnen sofort, ob eine Lösung stimmt."
PRACTICE = "zum Üben, ohne Abgabe"

logger = logging.getLogger(__name__)
_offers: WeakKeyDictionary[Sphinx, Offer] = WeakKeyDictionary()


@dataclass(frozen=True)
class Sheet:
    name: str
    title: str
    file: str
    points: float
    is_practice: bool


def published_sheets(course: Course) -> list[Sheet]:
    """The published sheets, as far as they are released."""
    released = {folder.name for folder in course.root.glob("exercises/*/")}
    names = [name for name in dict.fromkeys(course.published) if name in released]
    return [_read_sheet(course, name) for name in names if course.exercise(name).is_file()]


def sheet_table(sheets: list[Sheet], *, linked: bool, in_browser: Mapping[str, str] | None = None) -> str:
    """`linked` leads to the ZIP's notebooks. `in_browser` holds addresses, by the sheet's name."""
    if not sheets:
        return "Zurzeit ist noch kein Übungsblatt veröffentlicht."
    rows = [f"| Blatt | {'Bearbeiten' if in_browser else 'Datei'} | Punkte |", "|:--|:--|--:|"]
    for sheet in sheets:
        title = re.sub(r"([|\[\]<])", r"\\\1", sheet.title)
        if linked:
            title = f"[{title}](<../exercises/{sheet.name}/{sheet.file}>)"
        way = f"`{sheet.file}`"
        if in_browser:
            address = html.escape(in_browser.get(sheet.name, ""))
            way = (
                f'<a class="in-browser" href="{address}">Im Browser öffnen</a>'
                if address
                else "nur im Kurspaket"
            )
        points = PRACTICE if sheet.is_practice else f"{sheet.points:g}".replace(".", ",")
        rows.append(f"| {title} | {way} | {points} |")
    return "\n".join(rows)


class SheetList(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        self.env.note_reread()
        sheets = published_sheets(load_course(Path(self.env.srcdir)))
        table = sheet_table(sheets, linked=False, in_browser=_browser_addresses(self.env))
        block = tag("div", "sheet-list")
        self.state.nested_parse(StringList(table.splitlines()), self.content_offset, block)
        return [block]


class BrowserStart(SphinxDirective):
    """A button to the sheet to begin with: the first for practice, or else the first."""

    def run(self) -> list[nodes.Node]:
        self.env.note_reread()
        addresses = _browser_addresses(self.env)
        sheets = [s for s in published_sheets(load_course(Path(self.env.srcdir))) if s.name in addresses]
        if not sheets:
            return [nodes.note("", nodes.paragraph(text=NO_BROWSER))]
        first = min(sheets, key=lambda sheet: not sheet.is_practice)
        label = nodes.Text(f"{first.title.partition(':')[0]} im Browser beginnen")
        link = tag("a", "browser-start", label, href=addresses[first.name])
        advice = [nodes.paragraph(text=BEGIN_WITH.format(first.title))] if first.is_practice else []
        return [*advice, nodes.paragraph("", "", link)]


class CreditRule(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        self.env.note_reread()
        return [nodes.paragraph(text=SENTENCES[load_course(Path(self.env.srcdir)).credit])]


class CourseZip(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        address = relative_uri(self.env.docname, ZIP_FILE)
        link = tag("a", "course-zip", nodes.Text("Kurspaket herunterladen (ZIP)"), href=address, download="")
        return [nodes.paragraph("", "", link)]


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_directive("sheet-list", SheetList)
    app.add_directive("browser-start", BrowserStart)
    app.add_directive("credit-rule", CreditRule)
    app.add_directive("course-zip", CourseZip)
    app.connect("config-inited", lambda _app, config: config.html_context.update(zip_file=ZIP_FILE))
    app.connect("builder-inited", _prepare_offer)
    app.connect("build-finished", _write_downloads)
    return {}


def _prepare_offer(app: Sphinx) -> None:
    course = load_course(Path(app.srcdir))
    sheets = published_sheets(course) if app.builder.format == "html" else []
    _offers[app] = Offer(course, {sheet.name: sheet.title for sheet in sheets})


def _browser_addresses(env: BuildEnvironment) -> dict[str, str]:
    top = "../" * env.docname.count("/")
    return {name: top + address for name, address in _offers[env.app].addresses.items()}


def _read_sheet(course: Course, name: str) -> Sheet:
    path = course.exercise(name)
    notebook = read_chapter(path).notebook
    points = sum(cell.metadata.get("nbgrader", {}).get("points", 0) for cell in notebook.cells)
    return Sheet(name, next(iter(headings(notebook)), name), path.name, points, name in course.practice)


def _write_downloads(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    course = load_course(Path(app.srcdir))
    sheets = published_sheets(course)
    for name in sorted(set(course.published) - {sheet.name for sheet in sheets}):
        logger.warning("%s publishes %r, which exercises/ lacks; run `course release`", SETTINGS_FILE, name)
    for sheet in sheets:
        if stated_rule(course.exercise(sheet.name)) not in (None, credit_for(course, sheet.name)):
            logger.warning("exercises/%s states another rule of credit; run `course release`", sheet.name)
    files = [path for sheet in sheets for path in students_files(course, sheet.name)]
    for leak in find_leaks(course, files):  # as after trying a solution out in exercises/
        logger.warning("exercises/: %s, so the site has no sheets; run `course release`", leak)
        files = []
    for name in (sheet.name for sheet in sheets if sheet.name not in course.practice):
        if gives_verdict(course.exercise(name)):  # `course build` has seen to that, but not `jupyter-book`
            logger.warning(
                "exercises/%s reveals its verdict, so the site has no sheets; run `course release`", name
            )
            files = []
    _offers[app].write(Path(app.outdir), with_sheets=bool(files))
    chapters = _plain_chapters(app, course, sheets)
    files += _files_beside(chapters.values(), course, app.config.source_suffix)
    extras = {path.relative_to(course.root).as_posix(): path for path in files}
    write_archive(Path(app.outdir, ZIP_FILE), chapters, extras)


def _files_beside(
    chapters: Iterable[NotebookNode], course: Course, page_endings: Container[str]
) -> list[Path]:
    """Return the files in chapters/ that a page names or the lecturer lists."""
    folder = course.root / "chapters"
    beside = (path for path in files_in(folder) if path.suffix not in page_endings)
    files = {path.relative_to(folder).as_posix(): path for path in beside}
    text = "\n".join(cell.source for chapter in chapters for cell in chapter.cells)
    listed = [name for name, path in files.items() if path in course.listed_files]
    return [files[name] for name in named_files(files, text, listed)]


def _plain_chapters(app: Sphinx, course: Course, sheets: list[Sheet]) -> dict[str, NotebookNode]:
    paths = [Path(app.env.doc2path(name)) for name in sorted(app.env.found_docs)]
    book = {
        path.stem: executed(path, app.config)
        if path.suffix == ".ipynb"
        else markdown_notebook(path.read_text(encoding="utf-8-sig"))
        for path in paths
    }
    for cell in book[Path(app.config.root_doc).name].cells[:1]:
        cell.source = titled(cell.source, course.title)
    for name in app.env.found_docs:
        abridge_cells(book[Path(name).name].cells, name, app.env)
    directives = {"sheet-list": sheet_table(sheets, linked=True), "course-zip": ALREADY_UNPACKED}
    directives |= {"credit-rule": SENTENCES[course.credit], "browser-start": ONLY_ON_THE_SITE}
    directives |= trainer_stand_ins(app.env) | {"evalkit-reference": reference()}
    chapters = {}
    for path in paths:
        try:
            chapters[path.stem] = plain_notebook(path.stem, book, directives)
        except CourseError as problem:
            logger.warning("%s cannot go into the students' ZIP: %s", path.name, problem)
    return chapters
