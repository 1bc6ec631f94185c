"""Sphinx extension: the directives `exam-trainer` and `mock-exam`, and what their page must load."""

from functools import cache
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective
from sphinx.util.fileutil import copy_asset

from coursekit.book.trainer.links import find_link
from coursekit.book.trainer.payload import packed, payload
from coursekit.exams.tasks import Section

HERE = Path(__file__).parent
ASSETS = HERE.parent / "static" / "trainer"
SCRIPTS = ("answers", "memory", "view", "practice", "exam", "start")


class Frame(SphinxDirective):
    """The controls in `<directive>.html`, which the scripts fill."""

    def run(self) -> list[nodes.Node]:
        html = (HERE / f"{self.name}.html").read_text(encoding="utf-8")
        self.env.note_dependency(str(HERE / f"{self.name}.html"))
        return [nodes.raw("", html, format="html", trainer=True)]


def _has_trainer(doctree: nodes.document | None) -> bool:
    return doctree is not None and any("trainer" in node for node in doctree.findall(nodes.raw))


def _add_tasks(app: Sphinx, doctree: nodes.document, page: str) -> None:
    if app.builder.format != "html" or not _has_trainer(doctree):
        return

    @cache
    def link(section: Section) -> dict[str, str] | None:
        if (found := find_link(app.env, section)) is None:
            return None
        address = app.builder.get_relative_uri(page, found.page)
        return {"href": f"{address}#{found.anchor}".rstrip("#"), "text": found.text}

    # Within the page, since a page from file:// may not fetch.
    script = f'<script type="application/gzip" id="trainer-tasks">{packed(payload(link))}</script>'
    doctree.append(nodes.raw("", script, format="html"))
    # Sphinx loads MathJax only for a page that has formulas, and cannot see those of the tasks.
    app.env.get_domain("math").data["has_equations"][page] = True


def _link_assets(
    app: Sphinx, _page: str, _template: str, _context: dict[str, Any], doctree: nodes.document | None
) -> None:
    if _has_trainer(doctree):
        copy_asset(ASSETS, Path(app.outdir, "_static", "trainer"))
        app.add_css_file("trainer/trainer.css", priority=900)
        for script in SCRIPTS:
            app.add_js_file(f"trainer/{script}.js", loading_method="defer")


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_directive("exam-trainer", Frame)
    app.add_directive("mock-exam", Frame)
    app.connect("doctree-resolved", _add_tasks)
    app.connect("html-page-context", _link_assets)
    return {}
