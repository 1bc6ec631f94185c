"""Puts categories and questions together in Moodle XML."""

import base64
import html
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from lxml.etree import CDATA, Element, SubElement, tostring

from coursekit.errors import CourseError
from coursekit.exams.chart import SOURCE_PREFIX
from coursekit.exams.moodle.cloze import as_html, cloze, general_feedback
from coursekit.exams.notation import NOT_IN_XML, one_line
from coursekit.exams.tasks import Task

LONGEST_NAME = 200  # Moodle's columns hold 255 characters
PICTURE = re.compile(r'(?<=<img src=")(?!https?:)[^"]*')
PICTURE_ENDINGS = (".gif", ".jpeg", ".jpg", ".png", ".svg", ".webp")
ANGLE_BRACKETS = str.maketrans("<>", "‹›")  # Moodle would drop what stands between them in a name


@dataclass(frozen=True)
class Choice:
    """An option of a chapter's quiz, in Markdown."""

    text: str
    feedback: str
    is_right: bool


class Bank:
    """A question goes into the category that was opened last."""

    def __init__(self) -> None:
        self.root = Element("quiz")

    def open_category(self, path: Sequence[str], description: str = "") -> None:
        category = SubElement(self.root, "question", type="category")
        # Two slashes stand for one within a name. A space keeps one at its edge apart from the separator.
        names = (re.sub("^/|/$", r" \g<0> ", _name(name)).replace("/", "//") for name in path)
        _add_text(category, "category", "/".join(["$course$", "top", *names]))
        _add_html(category, "info", html.escape(description))

    def add_task(self, name: str, task: Task) -> None:
        question = self._question("cloze", name)
        _add_html(question, "questiontext", cloze(task))
        _add_html(question, "generalfeedback", general_feedback(task))

    def add_quiz(self, name: str, text: str, choices: Sequence[Choice], solution: str, page: Path) -> None:
        """Add a question with one right option. Its pictures are looked for beside `page`."""
        question = self._question("multichoice", name)
        _add_html(question, "questiontext", as_html(text), page)
        _add_html(question, "generalfeedback", as_html(solution), page)
        # Not shuffled, since an option may refer to those above it.
        settings = {
            "defaultgrade": "1",
            "single": "true",
            "shuffleanswers": "false",
            "answernumbering": "ABCD",
        }
        for setting, value in settings.items():
            SubElement(question, setting).text = value
        for choice in choices:
            answer = _add_html(question, "answer", as_html(choice.text), page)
            answer.set("fraction", "100" if choice.is_right else "0")
            _add_html(answer, "feedback", as_html(choice.feedback), page)

    def as_xml(self) -> bytes:
        xml: bytes = tostring(self.root, encoding="utf-8", xml_declaration=True, pretty_print=True)
        return xml

    def _question(self, kind: str, name: str) -> Element:
        question = SubElement(self.root, "question", type=kind)
        _add_text(question, "name", _name(name))
        return question


def _name(text: str) -> str:
    """Return a name of a length that Moodle takes. The end stays, as it tells names apart."""
    name = one_line(text).translate(ANGLE_BRACKETS)
    half = LONGEST_NAME // 2
    return name if len(name) <= LONGEST_NAME else f"{name[:half]}…{name[-half:]}"


def _add_text(parent: Element, tag: str, text: str) -> Element:
    element = SubElement(parent, tag)
    # Outside of CDATA, Moodle drops a space between two entities, and so between two tags.
    SubElement(element, "text").text = CDATA(NOT_IN_XML.sub(" ", text))
    return element


def _add_html(parent: Element, tag: str, markup: str, page: Path | None = None) -> Element:
    """Add the HTML, with its pictures as files of the question."""
    files: dict[str, bytes] = {}

    def attach(source: re.Match[str]) -> str:
        address = unquote(html.unescape(source[0]))
        if address.startswith(SOURCE_PREFIX):
            ending, data = ".svg", address.removeprefix(SOURCE_PREFIX).encode()
        elif page and not address.startswith("data:"):
            ending, data = Path(address).suffix.lower(), _picture_beside(page, address)
        else:
            return source[0]
        name = f"bild{len(files) + 1}{ending}"
        files[name] = data
        return f"@@PLUGINFILE@@/{name}"

    element = _add_text(parent, tag, PICTURE.sub(attach, markup))
    element.set("format", "html")
    for name, data in files.items():
        SubElement(element, "file", name=name, path="/", encoding="base64").text = base64.b64encode(
            data
        ).decode()
    return element


def _picture_beside(page: Path, address: str) -> bytes:
    path = page.parent / address
    if path.suffix.lower() not in PICTURE_ENDINGS or not path.is_file():
        raise CourseError(f"a quiz in {page.name} shows {address}, but no such picture lies beside it")
    return path.read_bytes()
