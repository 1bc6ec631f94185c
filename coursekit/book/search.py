"""The search index: the sections' text and the glossary's terms, which `static/site/search/` looks through.

Sphinx's own search fetches its snippets, which fails from file://, shows them with raw LaTeX, and ranks a
page that mentions a word once as high as the chapter that explains it.
"""

import json
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import sphinx.search
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.search.de import SearchGerman

from coursekit.book.formula_text import formula_text
from coursekit.course.contents import chapter_number

HERE = Path(__file__).parent
STEMMER = [
    Path(sphinx.search.__file__).parent / "minified-js" / name
    for name in ("base-stemmer.js", "german-stemmer.js")
]
GLOSSARY = "glossar"
UNSEARCHED_CLASSES = {"quiz", "cell_output", "tag_hide-input", "toctree-wrapper"}
UNSEARCHED_NODES = (nodes.section, nodes.raw, nodes.comment, nodes.image, nodes.system_message)
Record = dict[str, Any]


def setup(app: Sphinx) -> dict[str, Any]:
    places: dict[str, list[Record]] = {}

    def add_page(app: Sphinx, doctree: nodes.document, docname: str) -> None:
        is_glossary = posixpath.basename(docname) == GLOSSARY
        terms = list(_terms(doctree, docname)) if is_glossary else []
        places[docname] = [*_sections(doctree, docname), *terms]

    def write_index(app: Sphinx, error: Exception | None) -> None:
        if error:
            return
        index = {
            "places": [place for name in sorted(places) for place in places[name]],
            "synonyms": _synonyms(),
            "stopwords": sorted(SearchGerman.stopwords),
        }
        script = f"window.bookIndex = {json.dumps(index, ensure_ascii=False, separators=(',', ':'))};\n"
        Path(app.outdir, "searchindex.js").write_text(script, encoding="utf-8")

    app.connect("config-inited", _add_libraries)
    app.connect("builder-inited", _replace_search)
    app.connect("doctree-resolved", add_page)
    app.connect("build-finished", write_index)
    return {}


def _add_libraries(_app: Sphinx, config: Config) -> None:
    config.html_static_path.extend(map(str, [HERE / "vendor", *STEMMER]))


def _replace_search(app: Sphinx) -> None:
    app.builder.search = False  # type: ignore[attr-defined]
    app.config.html_additional_pages["search"] = "search.html"


def _synonyms() -> list[list[str]]:
    lines = (HERE / "synonyms.txt").read_text(encoding="utf-8").splitlines()
    return [line.split(", ") for line in lines if line and not line.startswith("#")]


def _sections(doctree: nodes.document, docname: str) -> Iterator[Record]:
    sections = list(doctree.findall(nodes.section))
    for section in sections:
        blocks = [block for child in section.children[1:] for block in _blocks(child)]
        code = [block for block in blocks if isinstance(block, nodes.literal_block)]
        if blocks or section.next_node(nodes.section):  # not the glossary's letters
            yield {
                "url": f"{docname}.html" + ("" if section is sections[0] else f"#{section['ids'][0]}"),
                "page": _text(sections[0][0]),
                "chapter": chapter_number(docname),
                "heading": _text(section[0]),
                "paragraphs": _paragraphs([block for block in blocks if block not in code]),
                "code": " ".join(map(_text, code)),
            }


def _paragraphs(blocks: list[nodes.Element]) -> list[Record]:
    paragraphs: list[Record] = []
    for block in blocks:
        if paragraphs and isinstance(block, nodes.math_block):  # it ends the sentence before it
            paragraphs[-1]["text"] += f" {_text(block)}"
        else:
            paragraphs.append({"text": _text(block), "introduces": _introduced(block)})
    return paragraphs


def _introduced(block: nodes.Element) -> list[str]:
    """The book prints a term in bold where it explains it. A sheet is introduced by its row in a table."""
    if isinstance(block, nodes.row) and (sheet := re.match(r"Blatt\s(\d+):", _text(block))):
        return [f"Blatt {sheet[1]}", f"Übungsblatt {sheet[1]}"]
    bold = [_text(strong) for strong in block.findall(nodes.strong)]
    return [term for term in bold if len(term.split()) <= 3 and term[-1:] not in ".?!:"]


def _terms(doctree: nodes.document, docname: str) -> Iterator[Record]:
    """Reads each `**Term, Short** (*English*): Text. Auch A oder B. [Link]`, and gives it an anchor."""
    for entry in filter(_is_term, doctree.findall(nodes.paragraph)):
        term, *rest = (child for child in entry.children if child.astext())
        anchor = nodes.make_id(f"begriff-{_text(term)}")
        entry["ids"].append(anchor)
        links = [node for node in rest if isinstance(node, nodes.reference) and node.get("internal")]
        english = [_text(node) for node in rest[:2] if isinstance(node, nodes.emphasis)]
        text = _text(*(node for node in [term, *rest] if node is not rest[-1] or node not in links))
        others = [*english, *re.findall(r"\. Auch ([^.:]+)\.", text)]
        yield {
            "url": f"{docname}.html#{anchor}",
            "page": _text(doctree.next_node(nodes.title)),
            "heading": _text(term),
            "paragraphs": [{"text": text, "introduces": []}],
            "names": _text(term).split(", "),
            "aliases": [name for names in others for name in re.split(", | oder ", names)],
            "explained": [posixpath.normpath(f"{docname}/../{link.get('refuri')}") for link in links],
        }


def _is_term(node: nodes.Node) -> bool:
    parts = [child for child in node.children if child.astext()]
    return isinstance(node.parent, nodes.section) and len(parts) > 1 and isinstance(parts[0], nodes.strong)


def _is_searched(node: nodes.Element) -> bool:
    return not isinstance(node, UNSEARCHED_NODES) and not UNSEARCHED_CLASSES.intersection(node["classes"])


def _blocks(node: nodes.Node) -> Iterator[nodes.Element]:
    """The paragraphs, table rows, formulas and listings, without the glossary's entries."""
    if not isinstance(node, nodes.Element) or not _is_searched(node):
        return
    if any(anchor.startswith("begriff-") for anchor in node["ids"]):
        return
    holds_text = isinstance(node, nodes.TextElement) and not node.next_node(nodes.paragraph)
    if holds_text or isinstance(node, nodes.row):
        yield node
    else:
        for child in node.children:
            yield from _blocks(child)


def _text(*parts: nodes.Node) -> str:
    return re.sub(r"[ \t\n]+", " ", "".join(piece for part in parts for piece in _pieces(part))).strip()


def _pieces(node: nodes.Node) -> Iterator[str]:
    if isinstance(node, nodes.math | nodes.math_block):
        yield formula_text(node.astext())
    elif isinstance(node, nodes.row):
        yield " – ".join(filter(None, map(_text, node.children)))
    elif not isinstance(node, nodes.Element):
        yield node.astext()
    elif _is_searched(node):
        for child in node.children:
            yield from _pieces(child)
