"""Turns a slide into HTML, with what it borrows from its chapter."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from docutils.nodes import make_id
from markdown_it.token import Token
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from coursekit.book.plain import with_glued_values
from coursekit.book.quiz import Quiz, parse_quiz
from coursekit.book.slides.parts import Part, Picture, find
from coursekit.book.slides.source import Block, Slide, SlideError, markdown_parser
from coursekit.course.contents import ENDINGS
from coursekit.errors import CourseError

PICTURE_ENDINGS = (".png", ".jpg", ".jpeg", ".svg", ".gif", ".webp")
WIDE = 2.1  # a picture that is this much wider than high stands above the text, any other beside it
CODE_STYLE = HtmlFormatter(style="a11y-high-contrast-light", noclasses=True, nowrap=True)

MARKDOWN = markdown_parser()
for _rule, _html in {
    "math_inline": r'<span class="math">\({}\)</span>',
    "math_inline_double": r'<span class="math">\[{}\]</span>',
    "math_block": r'<div class="math">\[{}\]</div>',
}.items():
    MARKDOWN.add_render_rule(
        _rule, lambda _self, tokens, at, *_, html=_html: html.format(escape(tokens[at].content))
    )


@dataclass
class Rendered:
    """A slide, ready for the page's template."""

    minutes: float
    heading: str = ""
    layout: str = "text"
    picture: str = ""
    steps: list[str] = field(default_factory=lambda: [""])  # each further one appears on a key press
    notes: str = ""
    figure_kind: str = ""
    files: dict[str, Path] = field(default_factory=dict)  # the lecturer's pictures, by their name on the site


@dataclass(frozen=True)
class Renderer:
    chapter: Path
    deck: Path
    notebook: NotebookNode
    parts: list[Part]
    pages: Mapping[str, str]  # the addresses of the book's pages, by their files' stems

    def slide(self, slide: Slide) -> Rendered:
        """Return the slide as HTML, or raise a `SlideError`."""
        result = Rendered(slide.minutes)
        with _faults_at(slide.heading.line):
            result.heading = self._html(self._filled(slide.heading), result, inline=True)
        for block in slide.blocks:
            with _faults_at(block.line):
                if block.kind == "pause":
                    result.steps.append("")
                elif block.kind == "reference":
                    self._borrow(find(self.parts, block.text), result)
                else:
                    self._add_text(self._filled(block), result)
        for block in reversed(slide.notes):  # before the reasons that a quiz has added
            with _faults_at(block.line):
                result.notes = self._html(self._filled(block), result) + result.notes
        return result

    def _add_text(self, markdown: str, result: Rendered) -> None:
        html = self._html(markdown, result)
        is_picture = html.startswith("<p><img ") and html.count("<") == 3 and html.endswith("/></p>\n")
        if is_picture and not result.picture:
            _place(Picture(html.removeprefix("<p>").removesuffix("</p>\n"), shape=1), result)
        else:
            result.steps[-1] += html

    def _borrow(self, part: Part, result: Rendered) -> None:
        if isinstance(part.content, Picture):
            _place(part.content, result)
            return
        if part.kind == "quiz":
            html = self._quiz(parse_quiz(part.content), result)
        elif part.kind == "code":
            html = f'<pre class="code">{highlight(part.content, PythonLexer(), CODE_STYLE).rstrip()}</pre>'
        elif part.is_html:
            html = f'<div class="output">{part.content}</div>'
        elif part.kind == "output":
            html = f'<pre class="output">{escape(part.content)}</pre>'
        else:
            html = self._from_chapter(part.content, result)
        result.steps[-1] += html

    def _quiz(self, quiz: Quiz, result: Rendered) -> str:
        options = ""
        for option in quiz.options:
            text = self._from_chapter(option.text, result, inline=True)
            css_class = "right" if option.correct else "wrong"
            options += f'<li class="{css_class}"><b>{option.letter}</b><span>{text}</span></li>'
            if not option.correct:
                result.notes += self._from_chapter(f"**{option.letter} ist falsch.** {option.why}", result)
        question = self._from_chapter(quiz.question, result)
        answer = self._from_chapter(f"**{quiz.answer.letter} ist richtig.** {quiz.answer.why}", result)
        result.notes = answer + result.notes
        return (
            f'<div class="quiz">{question}<ol>{options}</ol><div class="answer fragment">{answer}</div></div>'
        )

    def _filled(self, block: Block) -> str:
        lines = []
        for number, line in enumerate(block.text.split("\n"), start=block.line):
            with _faults_at(number):
                lines.append(self._with_values(line))
        return "\n".join(lines)

    def _with_values(self, markdown: str) -> str:
        return with_glued_values(markdown, self.chapter.stem, {self.chapter.stem: self.notebook})

    def _from_chapter(self, markdown: str, result: Rendered, inline: bool = False) -> str:
        return self._html(self._with_values(markdown), result, inline, self.chapter)

    def _html(self, markdown: str, result: Rendered, inline: bool = False, origin: Path | None = None) -> str:
        """`origin` is the file that links and pictures start from, if that is not the deck."""
        tokens = MARKDOWN.parseInline(markdown) if inline else MARKDOWN.parse(markdown)
        for token in (child for parent in tokens for child in parent.children or []):
            if token.type == "text":
                for unit in "%€":
                    token.content = token.content.replace(f" {unit}", f"\N{NO-BREAK SPACE}{unit}")
            elif token.type == "image":
                token.attrs["src"] = self._own_picture(str(token.attrs["src"]), origin or self.deck, result)
            elif token.type == "link_open":
                self._point_at_site(token)
        return str(MARKDOWN.renderer.render(tokens, MARKDOWN.options, {}))

    def _own_picture(self, address: str, origin: Path, result: Rendered) -> str:
        file, folder = (origin.parent / unquote(address)).resolve(), self.chapter.parent.resolve()
        if not (file.is_relative_to(folder) and file.suffix.lower() in PICTURE_ENDINGS and file.is_file()):
            raise CourseError(f"{unquote(address)} is not a picture file within {folder.name}/")
        name = f"bilder/{hashlib.sha256(file.read_bytes()).hexdigest()[:8]}-{file.name}"
        result.files[name] = file
        return quote(name)

    def _point_at_site(self, link: Token) -> None:
        address = urlsplit(unquote(str(link.attrs["href"])))
        if address.scheme or address.netloc:
            return
        target = Path(address.path or self.chapter)
        if target.suffix not in ENDINGS:
            raise CourseError(f"a link leads to a page of the book or to the web, and not to {target}")
        if target.stem in self.pages:
            link.attrs["href"] = f"{self.pages[target.stem]}#{make_id(address.fragment)}".rstrip("#")
        else:
            del link.attrs["href"]  # the page was taken out, so the link becomes its text


def _place(picture: Picture, result: Rendered) -> None:
    if result.picture:
        raise CourseError("a slide has room for one picture; start another slide with ##")
    result.picture, result.figure_kind = picture.html, picture.figure_kind
    if picture.figure_kind:
        result.layout = "figure"
    else:
        result.layout = "above" if picture.shape >= WIDE else "beside"


@contextmanager
def _faults_at(line: int) -> Iterator[None]:
    try:
        yield
    except SlideError:
        raise
    except CourseError as error:
        raise SlideError(line, str(error)) from error
