"""What a model solution leaves outside its own lines, and nbgrader would release: pictures and metadata."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from coursekit.sheets.cells import SheetCell

# Editors store results under ever new keys, such as `widgets` and `user_expressions`. So these alone stay.
NOTEBOOK_METADATA = {"kernelspec", "language_info", "title", "authors", "rise", "toc", "latex_envs"}
CELL_METADATA = {
    *("nbgrader", "deletable", "editable", "tags", "slideshow", "jupyter", "name", "format", "raw_mimetype"),
    *("cellView", "hide_input"),
}
PICTURE = re.compile(
    r"""!\[[^\]]*\]\(\s*(?:<([^>]+)>|([^)\s]+))|<img\b[^>]*?\bsrc=["']([^"']+)""", re.IGNORECASE
)


def remove_traces(notebook: Any) -> None:
    """From a notebook whose secret lines are gone."""
    notebook.metadata = {key: notebook.metadata[key] for key in notebook.metadata.keys() & NOTEBOOK_METADATA}
    for cell in notebook.cells:
        cell.metadata = {key: cell.metadata[key] for key in cell.metadata.keys() & CELL_METADATA}
        attached = cell.pop("attachments", {})
        if shown := {name: attached[name] for name in attached if is_shown(name, cell.source)}:
            cell.attachments = shown


def is_shown(attachment: str, text: str) -> bool:
    spellings = "|".join(map(re.escape, {attachment, quote(attachment), attachment.replace(" ", "%20")}))
    return bool(re.search(rf"""attachment:({spellings})([)>"'\s]|$)""", text))


def secret_pictures(cells: Sequence[SheetCell], folder: Path) -> set[Path]:
    """The files that a model answer or a mark scheme shows, and that nothing else names."""
    public = unquote("\n".join(cell.public for cell in cells))
    secrets = (cell.secret for cell in cells if cell.kind != "code")
    pictures = {folder / unquote("".join(found)) for text in secrets for found in PICTURE.findall(text)}
    return {path for path in pictures if not re.search(rf"(?<![\w.-]){re.escape(path.name)}", public)}
