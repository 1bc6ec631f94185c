"""Sphinx extension: names each plot's files after its chapter and section, and links them below it."""

import re
import shutil
import unicodedata
from collections import Counter
from pathlib import Path
from typing import Any
from urllib.parse import quote

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util.osutil import relative_uri

from coursekit.book.elements import Tag, tag
from coursekit.book.figures import MIME_TYPE as FIGURE_DATA

FORMATS = {"image/png": "PNG", "image/svg+xml": "SVG"}  # a page shows the last that a plot has
UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"})


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_js_file("pictures.js", loading_method="defer")
    app.connect("doctree-read", _name_and_link, priority=400)  # before Sphinx collects the files
    app.connect("doctree-resolved", _link_shown_files)
    return {"env_version": 2}  # an existing build reads its pages again


def file_stem(page: str, heading: str) -> str:
    """As `09-roc-und-auc_gleichstaende`: in ASCII, which every file system and web server leaves alone."""
    plain = unicodedata.normalize("NFKD", heading.lower().translate(UMLAUTS))
    words = re.findall(r"[a-z0-9]+", "".join(char for char in plain if not unicodedata.combining(char)))
    return "_".join(filter(None, [page, "-".join(words)[:60]]))


def _name_and_link(app: Sphinx, doctree: nodes.document) -> None:
    taken: Counter[str] = Counter()
    for output in list(doctree.findall(nodes.container)):
        if output.get("nb_element") != "mime_bundle":
            continue
        versions = {
            version["mime_type"]: version for version in output.children if isinstance(version, nodes.Element)
        }
        images = {
            name: versions[kind].next_node(nodes.image) for kind, name in FORMATS.items() if kind in versions
        }
        if not images:
            continue
        stem = file_stem(Path(app.env.docname).name, _heading(output))
        taken[stem] += 1
        stem += f"-{taken[stem]}" if taken[stem] > 1 else ""
        links = tag("p", "picture-tools")
        label = "Startbild als {}" if FIGURE_DATA in versions else "{} speichern"  # not what the sliders show
        for name, image in images.items():
            image["uri"] = _copy_as(stem, image["uri"], app)
            text = label.format(name)
            if name == list(images)[-1]:  # the page shows this one, so the site has its file anyway
                link = tag("a", "reference", nodes.Text(text), download="")
                link["picture"] = app.env.relfn2path(image["uri"])[0]
                links += link
            else:
                links += addnodes.download_reference("", text, reftarget=image["uri"], refdoc=app.env.docname)
        output.parent.insert(output.parent.index(output) + 1, links)


def _link_shown_files(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """Point each link at its picture in `_images`, where Sphinx has only now given it a name."""
    for link in doctree.findall(Tag):
        if "picture" in link:
            link["html"]["href"] = quote(relative_uri(page, f"_images/{app.env.images[link['picture']][1]}"))


def _heading(node: nodes.Element) -> str:
    """Of the section around `node`; none for the page's first, which the page's name stands for."""
    while node.parent and not isinstance(node, nodes.section):
        node = node.parent
    return node[0].astext() if isinstance(node.parent, nodes.section) else ""


def _copy_as(stem: str, uri: str, app: Sphinx) -> str:
    """myst-nb names a picture by its hash, and "Save image as" would offer that."""
    source = Path(app.env.relfn2path(uri)[1])
    shutil.copyfile(source, source.with_stem(stem))
    return uri.removesuffix(source.name) + source.with_stem(stem).name
