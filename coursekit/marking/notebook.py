"""A handed-in notebook as its student saw it: the cells with their attachments and stored outputs.

The grader's cells keep only small pictures and the start of what was printed. To mark by hand needs all.
"""

import base64
import mimetypes
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal

from coursekit.grader.notebook.cells import Cell
from coursekit.grader.notebook.reading import raw_cells, read_cells
from coursekit.lms.entries import CHECKPOINTS, Whole
from coursekit.lms.submissions import File, Unreadable
from coursekit.lms.unpack import Unpacker

PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp")
DRAWING = "image/svg+xml"  # as an <img>, it runs no script and loads nothing
MODULE = "text/x-python"
COLOUR_CODE = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
MAX_PRINTED = 6_000  # characters of one output


@dataclass(frozen=True)
class Output:
    kind: Literal["text", "error", "prose", "picture"]
    content: str  # of a picture, a data: address


@dataclass(frozen=True)
class ShownCell:
    cell: Cell
    attachments: Mapping[str, str] = field(default_factory=dict)  # data: addresses by name
    outputs: tuple[Output, ...] = ()


@dataclass(frozen=True)
class Enclosure:
    """What came with the notebook. Outside of a ZIP, only what `Sheet.takes_file` asks for is whole."""

    file: File

    @property
    def shown(self) -> ShownCell | None:
        name, data = self.file.name, self.file.data
        if not (self.file.is_whole and _can_be_shown(name)):
            return None
        if (kind := mimetypes.guess_type(name)[0]) == MODULE:
            return ShownCell(Cell("code", data.decode("utf-8-sig", errors="replace")))
        return ShownCell(
            Cell("markdown", ""), {name: f"data:{kind};base64,{base64.b64encode(data).decode()}"}
        )


def as_graded(cell: Cell) -> ShownCell:
    pictures = [
        f"data:image/{'jpeg' if data.startswith('/9j/') else 'png'};base64,{data}" for data in cell.pictures
    ]
    printed = [Output("text", cell.printed.rstrip())] if cell.printed.strip() else []
    if cell.kind != "code":
        return ShownCell(cell, {str(number): address for number, address in enumerate(pictures, 1)})
    return ShownCell(cell, outputs=(*printed, *(Output("picture", address) for address in pictures)))


def as_handed_in(
    cells: Sequence[Cell], files: Sequence[File], graded: Collection[str]
) -> tuple[ShownCell, ...]:
    """Return the cells with their stored outputs, as far as the files are there. `graded` names those."""
    stored: dict[object, list[dict[str, Any]]] = {}
    for file in (file for file in _unpacked(files) if file.name in graded):
        with suppress(Unreadable):
            for cell, raw in zip(read_cells(file), raw_cells(file), strict=True):
                stored.setdefault((cell.kind, cell.source), []).append(raw)
    found = ((cell, stored.get((cell.kind, cell.source))) for cell in cells)
    return tuple(_shown(cell, raw.pop(0)) if raw else as_graded(cell) for cell, raw in found)


def enclosed(files: Sequence[File], graded: Collection[str]) -> tuple[Enclosure, ...]:
    others = (file for file in _unpacked(files, _can_be_shown) if file.name not in graded)
    return tuple(Enclosure(file) for file in others if CHECKPOINTS not in file.name.split("/"))


def _can_be_shown(name: str) -> bool:
    return mimetypes.guess_type(name)[0] in (*PICTURES, MODULE)


def _unpacked(files: Sequence[File], whole: Whole | None = None) -> Iterator[File]:
    with suppress(Unreadable):
        yield from Unpacker(whole).walk(files)


def _shown(cell: Cell, raw: dict[str, Any]) -> ShownCell:
    return ShownCell(cell, _attachments(raw), tuple(_outputs(raw)))


def _attachments(raw: dict[str, Any]) -> dict[str, str]:
    bundles = raw["attachments"] if isinstance(raw.get("attachments"), dict) else {}
    return {name: address for name, bundle in bundles.items() if (address := _picture(bundle))}


def _outputs(raw: dict[str, Any]) -> Iterator[Output]:
    for output in raw["outputs"] if isinstance(raw.get("outputs"), list) else ():
        match output:
            case {"data": bundle} if address := _picture(bundle):
                yield Output("picture", address)
            case {"data": {"text/markdown": text}} | {"data": {"text/latex": text}}:
                yield Output("prose", _text(text))
            case {"data": {"text/plain": text}} | {"data": {"text/html": text}} | {"text": text}:
                yield Output("text", _printed(_text(text)))
            case {"ename": name, "evalue": message}:
                yield Output("error", _printed(f"{_text(name)}: {_text(message)}"))


def _picture(bundle: Any) -> str:
    if not isinstance(bundle, dict):
        return ""
    for kind in PICTURES:
        if data := "".join(_text(bundle.get(kind)).split()):
            return f"data:{kind};base64,{data}"
    drawing = _text(bundle.get(DRAWING))
    if "<" in drawing:  # an output holds it as text, an attachment in base64
        drawing = base64.b64encode(drawing.encode(errors="replace")).decode()
    return drawing and f"data:{DRAWING};base64,{drawing}"


def _text(value: Any) -> str:
    return "".join(part for part in (value if isinstance(value, list) else [value]) if isinstance(part, str))


def _printed(text: str) -> str:
    text, half = COLOUR_CODE.sub("", text).rstrip(), MAX_PRINTED // 2
    if len(text) <= MAX_PRINTED:
        return text
    return f"{text[:half]}\n[{len(text) - MAX_PRINTED:,} characters left out]\n{text[-half:]}"
