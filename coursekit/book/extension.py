"""The Sphinx extension that `_config.yml` names: it loads all the others, and makes warnings errors."""

import logging
from pathlib import Path
from typing import Any

from sphinx.application import ENV_PICKLE_FILENAME, Sphinx
from sphinx.config import Config

# Jupyter Book's own list, less those that call a third party, throw script errors or speak only English.
EXTENSIONS = [
    "myst_nb",
    "jupyter_book",
    "sphinx_book_theme",
    "sphinx_comments",
    "sphinx_copybutton",
    "sphinx_external_toc",
    "sphinx.ext.mathjax",
    "sphinx-mathjax-offline",
    "coursekit.book.execution",
    "coursekit.book.abridging",
    "coursekit.book.numbering",
    "coursekit.book.front_page",
    "coursekit.book.elements",
    "coursekit.book.pictures",
    "coursekit.book.theme",
    "coursekit.book.quiz",
    "coursekit.book.reference",
    "coursekit.book.figures",
    "coursekit.book.slides.site",
    "coursekit.book.trainer.page",
    "coursekit.book.search",
    "coursekit.book.downloads",
    "coursekit.book.hosting",
]


def setup(app: Sphinx) -> dict[str, Any]:
    logging.basicConfig()  # or else importing a11y_pygments sets every library's log level to INFO
    for name in EXTENSIONS:
        app.setup_extension(name)
    app.warningiserror, app.keep_going = False, True  # Sphinx's state after `-W --keep-going`
    app.connect("config-inited", _read_only_listed_pages, priority=999)
    app.connect("build-finished", _remember_warnings, priority=999)
    return {}


def _read_only_listed_pages(_app: Sphinx, config: Config) -> None:
    # `only_build_toc_files` excludes nothing if the course's path holds a bracket.
    listed = [*config.external_site_map, *config.external_site_map.globs()]
    config.include_patterns = [name + suffix for name in listed for suffix in ["", *config.source_suffix]]


def _remember_warnings(app: Sphinx, _error: Exception | None) -> None:
    # Sphinx does not read an unchanged page again, so its warning would vanish on the second try.
    if app._warncount:
        Path(app.doctreedir, ENV_PICKLE_FILENAME).unlink(missing_ok=True)
