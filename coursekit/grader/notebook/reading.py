"""Read a notebook's cells from its JSON, whichever program saved it.

nbformat would refuse many notebooks that run well, and takes long to import.
"""

import base64
import json
import re
from collections.abc import Iterator
from typing import Any, Literal

from coursekit.grader.notebook.cells import Cell
from coursekit.lms import formats, limits
from coursekit.lms.submissions import File, Unreadable
from coursekit.sheets.code.statements import SKIP_TAG

_KINDS: dict[str, Literal["code", "markdown", "raw"]] = {
    "code": "code",
    "markdown": "markdown",
    "heading": "markdown",  # nbformat 3
    "raw": "raw",
}
_PICTURE_KEYS = ("image/png", "image/jpeg", "png", "jpeg")  # the last two in nbformat 3
_PICTURE_STARTS = (b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff")
_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_HALF_A_TOKEN = re.compile(r"[\w.+\\-]*\s*")
_UNENCODABLE = re.compile("[\0\ud800-\udfff]")


class Empty(Unreadable):
    """A sound notebook without a cell, which cannot have been the work."""


def read_cells(file: File) -> tuple[Cell, ...]:
    stored = raw_cells(file)
    limits.check_count(len(stored), limits.CELLS, f"cells in {file.name}", "Zellen")
    cells = []
    room, text_room = limits.PICTURE_CHARACTERS, limits.PRINTED_CHARACTERS
    for number, raw in enumerate(stored, start=1):
        kind = _KINDS.get(_text(_get(raw, "cell_type")).strip().lower())
        source = _get(raw, "input") if _get(raw, "source") is None else raw["source"]
        # Skipping a broken cell could cost its points without a word.
        if kind is None or not (source is None or _is_text(source)):
            raise _damaged(file, f"cell {number} has no valid type or source")
        pictures = []
        for picture in _pictures(raw):
            if len(picture) <= room and _is_picture(picture):
                pictures.append(picture)
                room -= len(picture)
        cell_id = _text(_get(raw, "id")) or _text(_get(raw, "metadata", "id"))
        grade_id = _text(_get(raw, "metadata", "nbgrader", "grade_id"))
        text = _text(source)
        printed = _printed(raw, min(text_room, limits.PRINTED_PER_CELL))
        text_room -= len(printed)
        count = _get(raw, "execution_count")
        cells.append(
            Cell(
                kind,
                text,
                cell_id,
                grade_id,
                tuple(pictures),
                _ran_clean(raw, text),
                printed,
                is_skipped=SKIP_TAG in _list(_get(raw, "metadata", "tags")),
                count=count if type(count) is int and 0 < count < 2**31 else 0,
            )
        )
    size = sum(len(cell.source) + len(cell.id) + len(cell.grade_id) for cell in cells)
    limits.check_size(f"the text of the cells in {file.name}", size, limits.SOURCE_CHARACTERS)
    return tuple(cells)


def raw_cells(file: File) -> list[Any]:
    try:
        notebook = json.loads(formats.as_unicode(file.data).rstrip("\0\x1a"), strict=False)
    except json.JSONDecodeError as error:
        raise _not_json(file, error) from None
    except (RecursionError, ValueError, MemoryError) as error:
        raise _damaged(file, f"its JSON cannot be loaded: {type(error).__name__}") from None
    cells = _get(notebook, "cells")
    if cells is None:  # nbformat 3
        cells = [
            cell for sheet in _list(_get(notebook, "worksheets")) for cell in _list(_get(sheet, "cells"))
        ]
    if not _list(cells):
        raise (Empty if _get(notebook, "cells") == [] else Unreadable)(
            f"{file.name} holds no notebook cells", f"Die Datei „{file.name}“ enthält keine Notebook-Zellen."
        )
    return _list(cells)


def _not_json(file: File, error: json.JSONDecodeError) -> Unreadable:
    if not error.doc[: formats.HEAD_BYTES].lstrip().startswith("{"):
        return formats.other_format(file) or Unreadable(
            f"{file.name} is not a notebook: it does not hold JSON",
            f"Die Datei „{file.name}“ heißt wie ein Notebook, ist aber keines. {formats.ADVICE}",
        )
    if error.msg.startswith("Unterminated") or _HALF_A_TOKEN.fullmatch(error.doc, error.pos):
        return Unreadable(
            f"{file.name} is truncated: its JSON breaks off in line {error.lineno}",
            f"Die Datei „{file.name}“ bricht mittendrin ab. "
            "Vermutlich wurde sie nicht vollständig gespeichert oder hochgeladen.",
        )
    return _damaged(file, f"invalid JSON in line {error.lineno}")


def _damaged(file: File, detail: str) -> Unreadable:
    return Unreadable(
        f"{file.name} is damaged: {detail}",
        f"Die Datei „{file.name}“ ist beschädigt und lässt sich nicht als Notebook lesen.",
    )


def _ran_clean(cell: dict[str, Any], source: str) -> bool:
    kinds = [_get(output, "output_type") for output in _list(cell.get("outputs"))]
    if not kinds:  # a cell that prints and shows nothing had its outputs cleared
        return bool(cell.get("execution_count")) and "print(" not in source
    return "error" not in kinds and "pyerr" not in kinds


def _pictures(cell: dict[str, Any]) -> Iterator[str]:
    attachments = cell.get("attachments")
    bundles = list(attachments.values()) if isinstance(attachments, dict) else []
    bundles += [_get(output, "data") or output for output in _list(cell.get("outputs"))]
    for bundle in bundles:
        picture = next(filter(None, (_get(bundle, key) for key in _PICTURE_KEYS)), None)
        if picture and _is_text(picture):
            yield "".join(_joined(picture).split())


def _is_picture(picture: str) -> bool:
    try:
        return base64.b64decode(picture, validate=True).startswith(_PICTURE_STARTS)
    except ValueError:
        return False


def _printed(cell: dict[str, Any], room: int) -> str:
    text = ""
    for output in _list(cell.get("outputs")):
        if name := _text(_get(output, "ename")):
            piece = f"{name}: {_text(_get(output, 'evalue'))}\n"
        elif value := _text(_get(output, "data", "text/plain")):
            piece = "" if any(_get(output, "data", key) for key in _PICTURE_KEYS) else f"{value}\n"
        else:
            piece = _text(_get(output, "text"))
        if len(text := text + _COLOUR.sub("", piece)) > room:
            return f"{text[:room]}…" if room > 0 else ""
    return text


def _get(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _is_text(value: Any) -> bool:
    return isinstance(value, str) or (
        isinstance(value, list) and all(isinstance(line, str) for line in value)
    )


def _joined(value: str | list[str]) -> str:
    return value if isinstance(value, str) else "".join(value)


def _text(value: Any) -> str:
    if not value or not _is_text(value):
        return ""
    text = _UNENCODABLE.sub("?", _joined(value))
    return text.replace("\r\n", "\n").replace("\r", "\n").removeprefix("\ufeff")
