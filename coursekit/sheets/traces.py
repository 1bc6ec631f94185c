"""What a model solution leaves outside its own lines, and nbgrader would release: pictures and metadata."""

import re
from typing import Any
from urllib.parse import quote

# Editors store results under ever new keys, such as `widgets` and `user_expressions`. So these alone stay.
NOTEBOOK_METADATA = {"kernelspec", "language_info", "title", "authors", "rise", "toc", "latex_envs"}
CELL_METADATA = {
    *("nbgrader", "deletable", "editable", "tags", "slideshow", "jupyter", "name", "format", "raw_mimetype"),
    *("cellView", "hide_input"),
}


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
