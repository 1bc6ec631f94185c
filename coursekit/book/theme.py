"""The site's look: sphinx-book-theme, wholly in German, with the course's settings in the footer."""

import re
import shutil
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from coursekit.course.folder import SETTINGS_FILE, load_course

HERE = Path(__file__).parent
SPHINX_SETTINGS = {
    "html_copy_source": False,  # sources hold glue and hidden cells; the ZIP has the readable notebooks
    "html_use_index": False,
    "html_scaled_image_link": False,
    "html_favicon": str(HERE / "static" / "site" / "favicon.svg"),
    "myst_heading_anchors": 3,
    "nb_merge_streams": True,
    "nb_code_prompt_show": "Code anzeigen",
    "nb_code_prompt_hide": "Code verbergen",
    "mathjax3_config": {"options": {"enableMenu": False}},  # its menu is English
}
THEME_OPTIONS = {
    "search_bar_text": "Im Buch suchen",
    "toc_title": "Auf dieser Seite",
    "footer_content_items": ["course-footer.html"],
    "use_download_button": False,
    "use_fullscreen_button": False,
    "navigation_with_keys": False,  # the arrow keys belong to the sliders
    "pygments_light_style": "a11y-high-contrast-light",
    "pygments_dark_style": "a11y-high-contrast-dark",
}
# Labels that the theme and its extensions hard-code, or that their German catalogues lack.
GERMAN = {
    'title="Toggle primary sidebar"': 'title="Menü" aria-label="Menü"',
    'title="Toggle secondary sidebar"': 'title="Auf dieser Seite" aria-label="Auf dieser Seite"',
    'title="Link to this heading"': 'title="Link zu diesem Abschnitt"',
    'title="Link to this equation"': 'title="Link zu dieser Formel"',
    ' aria-label="Toggle hidden content"': "",
    'aria-label="Main"': 'aria-label="Kapitel"',
    'aria-label="Page"': 'aria-label="Abschnitte"',
    'aria-label="Version warning"': 'aria-label="Hinweis"',
    '="light/dark"': '="Hell oder dunkel"',
    'title="previous page"': 'title="Vorige Seite"',
    'title="next page"': 'title="Nächste Seite"',
    'subtitle">previous<': 'subtitle">Zurück<',
    'subtitle">next<': 'subtitle">Weiter<',
    ">Ctrl</kbd>": ">Strg</kbd>",
    ">Skip to main content<": ">Zum Inhalt springen<",
    ">Back to top<": ">Nach oben<",
}
# The icon font draws every icon; this script would draw them again, for half of a page's 3 MB.
# Preloading that font is an error from file://.
UNUSED_ASSETS = re.compile(r"<script [^>]*fontawesome[^>]*></script>|<link [^>]*\.woff2[^>]*>")

logger = logging.getLogger(__name__)


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_css_file("book.css", priority=800)
    app.add_js_file("book.js", loading_method="defer")
    app.add_js_file("found.js", loading_method="defer")
    app.connect("config-inited", _configure)
    app.connect("env-updated", _rewrite_all_pages)
    app.connect("doctree-resolved", _keep_percent_with_its_number)
    app.connect("build-finished", _finish_pages)
    return {}


def _configure(app: Sphinx, config: Config) -> None:
    course = load_course(Path(app.srcdir))
    for name, value in SPHINX_SETTINGS.items():
        config[name] = value
    config.project = config.html_title = course.title
    config.html_theme_options.update(THEME_OPTIONS)
    config.templates_path.insert(0, str(HERE / "templates"))
    config.html_static_path.append(str(HERE / "static" / "site"))
    links = [("impressum", "Impressum", course.impressum), ("privacy", "Datenschutz", course.privacy)]
    config.html_context.update(course_author=course.author, default_mode="auto")
    config.html_context["legal_links"] = [
        (label, address) for setting, label, address in links if address and _is_link(setting, address)
    ]


def _is_link(setting: str, address: str) -> bool:
    if address.lower().startswith(("https://", "http://", "mailto:", "/")):
        return True
    logger.warning("%s: `%s` must be an address that starts with https://", SETTINGS_FILE, setting)
    return False


def _rewrite_all_pages(_app: Sphinx, env: BuildEnvironment) -> list[str]:
    # Every page shows the titles of all the others, and the search index is made while writing.
    return sorted(env.found_docs)


def _keep_percent_with_its_number(_app: Sphinx, doctree: nodes.document, _docname: str) -> None:
    for text in list(doctree.findall(nodes.Text)):
        if " %" in text and not isinstance(text.parent, nodes.FixedTextElement | nodes.literal | nodes.math):
            text.parent.replace(text, nodes.Text(text.replace(" %", "\N{NO-BREAK SPACE}%")))


def _finish_pages(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.name != "html":
        return
    site = Path(app.outdir)
    pages = {site / f"{name}.html" for name in [*app.env.found_docs, "search"]}
    for withdrawn in set(site.glob("chapters/**/*.html")) - pages:
        withdrawn.unlink()
    if not app._warncount:
        shutil.rmtree(site / "reports", ignore_errors=True)  # tracebacks of an earlier, failed build
    for page in pages:
        html = UNUSED_ASSETS.sub("", page.read_text(encoding="utf-8"))
        for english, german in GERMAN.items():
            html = html.replace(english, german)
        page.write_text(html, encoding="utf-8")
