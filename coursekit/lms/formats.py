"""What a file is, going by its name and its first bytes, and why it is no notebook."""

import json
import re
from pathlib import PurePosixPath

from coursekit.lms.submissions import File, Unreadable

HEAD_BYTES = 2048
ADVICE = "Geben Sie das Notebook selbst ab, also die Datei mit der Endung .ipynb."

_NOTEBOOK_NAME = re.compile(r"\.ipynb(\.txt|\.json)?$", re.IGNORECASE)
_NOTEBOOK_START = re.compile(r'\s*\{.*"(cells|nbformat|worksheets)"\s*:', re.DOTALL)
_ARCHIVES = {
    b"Rar!": ("a RAR archive", "ein RAR-Archiv"),
    b"7z\xbc\xaf": ("a 7z archive", "ein 7z-Archiv"),
    b"\x1f\x8b": ("a gzip archive", "ein gzip-Archiv"),
}
_BY_START = _ARCHIVES | {b"%PDF": ("a PDF", "ein PDF")}
_BY_ENDING = {
    ".pdf": _BY_START[b"%PDF"],
    ".rar": _ARCHIVES[b"Rar!"],
    ".7z": _ARCHIVES[b"7z\xbc\xaf"],
    ".tar": ("a tar archive", "ein tar-Archiv"),
    ".py": ("a Python script", "ein Python-Skript"),
    **dict.fromkeys((".html", ".htm"), ("an HTML page", "eine HTML-Seite")),
    **dict.fromkeys((".doc", ".docx", ".odt", ".rtf"), ("a text document", "ein Textdokument")),
    **dict.fromkeys((".png", ".jpg", ".jpeg", ".heic"), ("a picture", "ein Bild")),
    **dict.fromkeys((".lnk", ".url", ".webloc"), ("a shortcut", "eine Verknüpfung")),
}


def ending(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def stem(name: str) -> str:
    """The name without its ending, where `.ipynb.txt` and `.tar.gz` count as one ending."""
    return re.sub(r"(?<=.)(\.ipynb|\.tar)?\.[^.\s]+$", "", name, flags=re.IGNORECASE)


def as_unicode(data: bytes) -> str:
    return data.decode(json.detect_encoding(data), errors="replace")


def named_as_work(name: str) -> bool:
    return bool(_NOTEBOOK_NAME.search(name)) or ending(name) == ".zip"


def is_zip(name: str, data: bytes) -> bool:
    # Word documents and NumPy's .npz start alike, so the content alone does not decide.
    return ending(name) == ".zip" or (
        data.startswith(b"PK\3\4") and (named_as_work(name) or not ending(name))
    )


def starts_as_notebook(data: bytes) -> bool:
    return bool(_NOTEBOOK_START.match(as_unicode(data[:HEAD_BYTES])))


def is_notebook(name: str, data: bytes) -> bool:
    """Whether the file is meant as a notebook; it may still be broken."""
    return starts_as_notebook(data) or (bool(_NOTEBOOK_NAME.search(name)) and not is_zip(name, data))


def is_other_archive(file: File) -> bool:
    # A .gz beside a notebook is most often data, so only a .tar.gz counts.
    return file.name.lower().endswith((".rar", ".7z", ".tar", ".tgz", ".tar.gz"))


def other_format(file: File) -> Unreadable | None:
    """The refusal for a file that is empty or has a format that we can name."""
    head = as_unicode(file.data[:HEAD_BYTES]).lstrip().lower()
    if file.name.endswith("onlinetext.html"):
        return Unreadable(
            "only online text was handed in, no notebook",
            f"Ihre Abgabe enthält nur einen Text aus dem Eingabefeld. {ADVICE}",
        )
    if not head.strip("\0") and not file.data.strip(b"\0 \t\r\n\xef\xbb\xbf\xff\xfe"):
        return Unreadable(f"{file.name} is empty", f"Die Datei „{file.name}“ ist leer.")
    kind = next((names for start, names in _BY_START.items() if file.data.startswith(start)), None)
    if head.startswith(("<!doctype html", "<html")):
        kind = _BY_ENDING[".html"]
    elif head.startswith(("#!/usr/bin/env python", "# -*- coding", "# %%", "import ", "from ", "def ")):
        kind = _BY_ENDING[".py"]
    if kind := kind or _BY_ENDING.get(ending(file.name)):
        return Unreadable(
            f"{file.name} is {kind[0]}, not a notebook",
            f"Die Datei „{file.name}“ ist {kind[1]} und kein Notebook. {ADVICE}",
        )
    return None
