"""Finds dead links in a built site and in its unpacked ZIP."""

import re
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit
from urllib.request import url2pathname

import nbformat

from coursekit.book.plain import headings
from tests.book.support import read_html


def local_file(url):
    return Path(url2pathname(urlsplit(url).path))


def dead_links_of_site(site):
    paths = [site / "search.html", *site.glob("chapters/*.html"), *site.glob("folien/*.html")]
    pages = {path: read_html(path) for path in paths}
    anchors = {path: {"", *(node["id"] for node in page.select("[id]"))} for path, page in pages.items()}
    dead = []
    for path, page in pages.items():
        for node in page.select("[href], [src], [action]"):
            url = urljoin(path.as_uri(), node.get("href") or node.get("src") or node.get("action"))
            target, anchor = local_file(url), unquote(urlsplit(url).fragment)
            if url.startswith("file:") and not (target.is_file() and anchor in anchors.get(target, {""})):
                dead.append((path.name, url))
    return dead


def dead_links_of_zip(unpacked):
    notebooks = {path: nbformat.read(path, 4) for path in unpacked.rglob("*.ipynb")}
    anchors = {
        path: {"", *(text.replace(" ", "-") for text in headings(notebook))}
        for path, notebook in notebooks.items()
    }
    dead = []
    for path, notebook in notebooks.items():
        text = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
        for target, anchor in re.findall(r"\]\(<?(?!https?:|mailto:)([^)#>]*)#?([^)>]*)>?\)", text):
            if unquote(anchor) not in anchors.get((path.parent / target).resolve() if target else path, ()):
                dead.append((path.name, target, anchor))
    return dead
