"""Turns a page of the book into a notebook that runs and reads well in Jupyter, without Sphinx."""

import ast
import html
import re
import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.colon_fence import colon_fence_plugin
from myst_parser.mdit_to_docutils.base import default_slugify
from nbformat import NotebookNode, from_dict, v4

from coursekit.book.kernel import KERNELSPEC
from coursekit.book.quiz import parse_quiz
from coursekit.errors import CourseError

MARKDOWN = MarkdownIt("commonmark").use(colon_fence_plugin)
DIRECTIVE = re.compile(r"\{([\w:-]+)\}\s*(.*)")
OPTIONS = re.compile(r"\A(?:---\n(?:.*\n)*?---\n|(?::[\w-]+:.*\n)*)")
ROLE = re.compile(r"(?<!`)\{([a-z][\w:-]*)\}`([^`\n]+)`")
PAGE_LINK = re.compile(r"\]\((?:([\w./-]+)\.(?:md|ipynb))?(?:#([^)\s]+))?\)")
BOX_TITLES = {"note": "Hinweis", "tip": "Tipp", "warning": "Achtung", "important": "Wichtig"}
FIGURE_DATA = "application/vnd.evalkit.figure"


def markdown_notebook(text: str) -> NotebookNode:
    notebook: NotebookNode = v4.new_notebook(cells=[v4.new_markdown_cell(text, id="text")])
    return notebook


def as_markdown(text: str) -> str:
    """Return Markdown that shows this text as it is."""
    return re.sub(r"([*_$<|`\[\]\\&#])", r"\\\1", text)


def directives_in(markdown: str) -> Iterator[tuple[Token, str, str]]:
    """Yield each outermost directive with its name and its title."""
    for token in MARKDOWN.parse(markdown):
        if token.type.endswith("fence") and (found := DIRECTIVE.match(token.info.strip())):
            yield token, found[1], found[2]


def headings(notebook: NotebookNode) -> list[str]:
    tokens = MARKDOWN.parse(
        "\n\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    )
    return [tokens[index + 1].content for index, token in enumerate(tokens) if token.type == "heading_open"]


def with_glued_values(markdown: str, name: str, book: Mapping[str, NotebookNode]) -> str:
    """Return the Markdown with the value of each `glue:text` role, as seen from the page `name` of `book`."""

    def value_of(role: re.Match[str]) -> str:
        if role[1] != "glue:text":
            raise CourseError(f"Jupyter cannot show the role {{{role[1]}}}; use plain Markdown")
        page, _, reference = role[2].rpartition("::")
        key, _, number_format = reference.partition(":")
        notebook = book.get(Path(page).stem or name)
        for cell in notebook.cells if notebook else []:
            for output in cell.get("outputs", []):
                if (glued := output.get("metadata", {}).get("scrapbook", {})).get("name") == key:
                    value = _literal(output.data[f"{glued['mime_prefix']}text/plain"])
                    try:
                        return as_markdown(format(value, number_format))
                    except (ValueError, TypeError) as error:
                        raise CourseError(f"the format {number_format!r} does not fit {key!r}") from error
        raise CourseError(f"no cell glues {key!r}")

    return ROLE.sub(value_of, markdown)


def plain_notebook(
    name: str, book: Mapping[str, NotebookNode], directives: Mapping[str, str]
) -> NotebookNode:
    """The page `name` of `book`. `directives` holds the Markdown that stands in for the site's own ones."""
    page = _Page(name, book, directives)
    cells = [
        page.cell(cell) for cell in book[name].cells if "remove-cell" not in cell.metadata.get("tags", [])
    ]
    for count, cell in enumerate((cell for cell in cells if cell.cell_type == "code"), start=1):
        for counted in (cell, *cell.outputs):
            if "execution_count" in counted:
                counted.execution_count = count
    notebook: NotebookNode = v4.new_notebook(cells=cells, metadata={"kernelspec": KERNELSPEC})
    return notebook


@dataclass
class _Page:
    name: str
    book: Mapping[str, NotebookNode]
    directives: Mapping[str, str]
    questions: int = 0

    def cell(self, original: NotebookNode) -> NotebookNode:
        cell: NotebookNode = from_dict({**original, "metadata": {}})
        if cell.cell_type == "markdown":
            filled = with_glued_values(self._blocks(cell.source), self.name, self.book)
            cell.source = PAGE_LINK.sub(self._link, filled)
        elif cell.cell_type == "code":
            if re.search(r"\bmyst_nb\b|\bglue\(", cell.source):
                raise CourseError("a cell that uses glue needs the tag `remove-cell`")
            if {"hide-input", "remove-input", "hide-cell"}.intersection(original.metadata.get("tags", [])):
                cell.metadata.jupyter = {"source_hidden": True}
            for output in cell.outputs:
                data = output.get("data", {})
                data.pop(FIGURE_DATA, None)
                if "image/png" in data:  # it shows in a notebook that is not trusted, too
                    data.pop("image/svg+xml", None)
        return cell

    def _blocks(self, markdown: str) -> str:
        lines, parts, done = markdown.split("\n"), [], 0
        for token, name, title in directives_in(markdown):
            assert token.map
            start, end = token.map
            indent = " " * (len(lines[start]) - len(lines[start].lstrip()))
            text = self._directive(name, title, token.content)
            parts += [*lines[done:start], "", textwrap.indent(text, indent), ""]
            done = end
        return "\n".join(parts + lines[done:]).strip()

    def _directive(self, name: str, title: str, content: str) -> str:
        if name in self.directives:
            return self.directives[name]
        if name == "quiz":
            return self._quiz(content)
        if name not in ("admonition", "figure", "image", *BOX_TITLES):
            raise CourseError(f"Jupyter cannot show the directive {{{name}}}; use plain Markdown")
        options = "".join(OPTIONS.findall(content))
        body = content.removeprefix(options)
        if name in ("figure", "image"):
            alt = "".join(re.findall(r"^:?alt:(.*)", options, re.MULTILINE)).strip()
            return f"![{as_markdown(alt)}](<{title}>)\n\n{self._blocks(body)}".strip()
        if name in BOX_TITLES:
            title, body = BOX_TITLES[name], f"{title}\n{body}"
        if "dropdown" in options:
            return _details(title, self._blocks(body))
        return textwrap.indent(f"**{title}**\n\n{self._blocks(body)}", "> ", lambda _: True)

    def _quiz(self, content: str) -> str:
        quiz = parse_quiz(content)
        self.questions += 1
        options = "\n".join(f"- **{option.letter}:** {option.text}" for option in quiz.options)
        reasons = "\n\n".join(
            f"**{option.letter} ist {'richtig' if option.correct else 'falsch'}.** {option.why}"
            for option in quiz.options
        )
        question = f"**Frage {self.questions}**\n\n{quiz.question}"
        return f"{question}\n\n{options}\n\n{_details('Lösung anzeigen', reasons)}"

    def _link(self, link: re.Match[str]) -> str:
        page, slug = link[1], link[2]
        target = self.book.get(Path(page).name if page else self.name)
        if target is None:
            return link[0]
        # Jupyter's anchor of a heading is its text, with dashes for spaces.
        anchors = {default_slugify(text): text.replace(" ", "-") for text in headings(target)}
        anchor = f"#{anchors[slug]}" if slug in anchors else ""
        return f"]({Path(page).name if page else self.name}.ipynb{anchor})"


def _literal(text: str) -> object:
    try:
        return ast.literal_eval(text)
    except (SyntaxError, ValueError):
        return text


def _details(title: str, body: str) -> str:
    return f"<details>\n<summary><b>{html.escape(title, quote=False)}</b></summary>\n\n{body}\n\n</details>"
