"""What the site offers students: the ZIP, and the directives `course-zip` and `sheet-list`."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from docutils.statemachine import StringList
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective
from sphinx.util.osutil import relative_uri

from coursekit.book.abridging import abridge_cells
from coursekit.book.archive import NAME, write_archive
from coursekit.book.elements import tag
from coursekit.book.execution import executed
from coursekit.book.plain import headings, markdown_notebook, plain_notebook
from coursekit.book.trainer.notebook import trainer_stand_ins
from coursekit.course import SETTINGS_FILE, Course, load_course
from coursekit.errors import CourseError
from coursekit.files import files_in
from coursekit.sheets.credit import SENTENCES, credit_for, stated_rule
from coursekit.sheets.leaks import find_leaks

ZIP_FILE = f"{NAME}.zip"
ALREADY_UNPACKED = "*Sie lesen diese Seite gerade im Kurspaket, haben es also schon heruntergeladen.*"

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Sheet:
    name: str
    title: str
    points: float


def published_sheets(course: Course) -> list[Sheet]:
    """The published sheets, as far as they are released."""
    released = {folder.name for folder in course.root.glob("exercises/*/")}
    names = [name for name in dict.fromkeys(course.published) if name in released]
    return [_read_sheet(course.exercise(name)) for name in names if course.exercise(name).is_file()]


def sheet_table(sheets: list[Sheet], *, linked: bool) -> str:
    if not sheets:
        return "Zurzeit ist noch kein Übungsblatt veröffentlicht."
    rows = ["| Blatt | Datei | Punkte |", "|:--|:--|--:|"]
    for sheet in sheets:
        title = re.sub(r"([|\[\]<])", r"\\\1", sheet.title)
        if linked:
            title = f"[{title}](<../exercises/{sheet.name}/{sheet.name}.ipynb>)"
        rows.append(f"| {title} | `{sheet.name}.ipynb` | {f'{sheet.points:g}'.replace('.', ',')} |")
    return "\n".join(rows)


class SheetList(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        self.env.note_reread()
        table = sheet_table(published_sheets(load_course(Path(self.env.srcdir))), linked=False)
        block = tag("div", "sheet-list")
        self.state.nested_parse(StringList(table.splitlines()), self.content_offset, block)
        return [block]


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
    app.add_directive("credit-rule", CreditRule)
    app.add_directive("course-zip", CourseZip)
    app.connect("config-inited", lambda _app, config: config.html_context.update(zip_file=ZIP_FILE))
    app.connect("build-finished", _write_zip)
    return {}


def _read_sheet(path: Path) -> Sheet:
    notebook = nbformat.read(path, as_version=4)
    points = sum(cell.metadata.get("nbgrader", {}).get("points", 0) for cell in notebook.cells)
    return Sheet(path.stem, next(iter(headings(notebook)), path.stem), points)


def _write_zip(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    course = load_course(Path(app.srcdir))
    sheets = published_sheets(course)
    for name in sorted(set(course.published) - {sheet.name for sheet in sheets}):
        logger.warning("%s publishes %r, which exercises/ lacks; run `course release`", SETTINGS_FILE, name)
    for sheet in sheets:
        if stated_rule(course.exercise(sheet.name)) not in (None, credit_for(course, sheet.name)):
            logger.warning("exercises/%s states another rule of credit; run `course release`", sheet.name)
    files = [path for sheet in sheets for path in files_in(course.exercise(sheet.name).parent)]
    for leak in find_leaks(course, files):  # as after trying a solution out in exercises/
        logger.warning("exercises/: %s, so the ZIP has no sheets; run `course release`", leak)
        files = []
    files += [
        path for path in files_in(course.root / "chapters") if path.suffix not in app.config.source_suffix
    ]
    extras = {path.relative_to(course.root).as_posix(): path for path in files}
    write_archive(Path(app.outdir, ZIP_FILE), _plain_chapters(app, course, sheets), extras)


def _plain_chapters(app: Sphinx, course: Course, sheets: list[Sheet]) -> dict[str, NotebookNode]:
    paths = [Path(app.env.doc2path(name)) for name in sorted(app.env.found_docs)]
    book = {
        path.stem: executed(path, app.config)
        if path.suffix == ".ipynb"
        else markdown_notebook(path.read_text(encoding="utf-8-sig"))
        for path in paths
    }
    for name in app.env.found_docs:
        abridge_cells(book[Path(name).name].cells, name, app.env)
    directives = {"sheet-list": sheet_table(sheets, linked=True), "course-zip": ALREADY_UNPACKED}
    directives["credit-rule"] = SENTENCES[course.credit]
    directives |= trainer_stand_ins(app.env)
    chapters = {}
    for path in paths:
        try:
            chapters[path.stem] = plain_notebook(path.stem, book, directives)
        except CourseError as problem:
            logger.warning("%s cannot go into the students' ZIP: %s", path.name, problem)
    return chapters
