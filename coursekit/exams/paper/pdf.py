"""Sets a document with Typst. It gets there as JSON, so no text can be taken for Typst's code."""

from functools import cache
from pathlib import Path

import msgspec
import typst

from coursekit.exams.paper.document import Document

LAYOUT = Path(__file__).with_name("layout.typ")
PICTURE = b"""
#set page(width: auto, height: auto, margin: 0pt)
#image(bytes(sys.inputs.svg), format: "svg", width: 90mm)
"""


def as_pdf(document: Document) -> bytes:
    data = {"document": msgspec.json.encode(document).decode()}
    return _single(typst.compile(LAYOUT, font_paths=_fonts(), sys_inputs=data))


def as_png(svg: str) -> bytes:
    return _single(
        typst.compile(PICTURE, font_paths=_fonts(), format="png", ppi=300, sys_inputs={"svg": svg})
    )


@cache
def _fonts() -> typst.Fonts:
    """Return Typst's own fonts, and the system's for letters that those lack."""
    return typst.Fonts()


def _single(output: bytes | list[bytes] | None) -> bytes:
    assert isinstance(output, bytes)
    return output
