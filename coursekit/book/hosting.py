"""Sphinx extension: readies the built site for its host, and drops the files that no page loads."""

import re
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

PLACE = Path(__file__).parent / "static" / "browser" / "place.js"
# Paths in `_static`. The theme and MathJax copy all that they have.
UNUSED = re.compile(
    r"""
    mathjax/(?!tex-chtml\.js|input/tex/extensions/|output/chtml/fonts/).*  # other notations, and the menu's
    | vendor/fontawesome/[^/]+/(js/.*|webfonts/.*\.ttf)                    # browsers take the .woff2
    | locales/.*                                                           # Sphinx reads them while building
    | (scripts|styles)/.*\.map
    """,
    re.VERBOSE,
)


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("config-inited", lambda _app, config: config.html_static_path.append(str(PLACE)))
    app.add_js_file(PLACE.name, priority=400, loading_method="defer")  # before the scripts that store
    app.connect("build-finished", _finish_site, priority=900)  # after MathJax is copied
    return {}


def _finish_site(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    Path(app.outdir, ".nojekyll").touch()  # else GitHub Pages leaves out each folder that starts with _
    static = Path(app.outdir, "_static")
    for path in sorted(static.rglob("*"), reverse=True):  # a folder's files come before it
        if path.is_file() and UNUSED.fullmatch(path.relative_to(static).as_posix()):
            path.unlink()
        elif path.is_dir() and not any(path.iterdir()):
            path.rmdir()
