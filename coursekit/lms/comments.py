"""The feedback comments in Moodle's worksheet, which Moodle exports as plain text and imports as HTML.

A comment that has been through the worksheet has lost its links, pictures and formatting, and an empty cell
deletes it. So only comments that this program wrote may go back; any other needs a file without that column.
"""

import hashlib
import html
import re

# Moodle has no field in which to mark a comment as ours, so a frame does.
_START, _END = "Auswertung: ", " (automatisch erstellt)"
_SEALED = re.compile(r"(.*) \[([b-t]{4})\]", re.DOTALL)
_PARAGRAPH_END = "   "  # in Moodle's export; its editor adds one whenever a grade is saved
# A German Excel starts a new cell after a semicolon, and computes it if it starts like this.
_FORMULA_START = re.compile(r'(?<=;)[ "]*[-+=@＝＋－＠][-+=@＝＋－＠ "]*')


def framed(text: str) -> str:
    """Return the automatic comment that says this, as one line of plain text."""
    return f"{_START}{' '.join(text.split())} [{_seal(text)}]{_END}"


def has_automatic(exported: str) -> bool:
    """Return whether an automatic comment stands anywhere in the exported one."""
    return _END in exported.partition(_START)[2]


def is_lecturers(exported: str) -> bool:
    """Return whether somebody wrote in Moodle. A comment of only a picture is exported as blanks."""
    text = exported.removesuffix(_PARAGRAPH_END)
    if not (text.startswith(_START) and text.endswith(_END)) or _PARAGRAPH_END in text:
        return bool(exported)
    sealed = _SEALED.fullmatch(text.removeprefix(_START).removesuffix(_END))
    return sealed is not None and sealed[2] != _seal(sealed[1])  # earlier releases uploaded no seal


def as_html(text: str) -> str:
    """Return a cell that Moodle shows as exactly this text, and that no spreadsheet computes."""
    escaped = html.escape(text, quote=False)
    escaped = escaped.replace("\\", "&#92;")  # PHP's CSV reader takes a backslash for an escape
    return _FORMULA_START.sub(lambda start: "".join(f"&#{ord(sign)};" for sign in start[0]), escaped)


def _seal(text: str) -> str:
    """Return four consonants by which an edit of the text shows.

    Only ASCII letters and digits count, since Excel may change other characters.
    """
    digest = hashlib.sha256(re.sub(r"[^A-Za-z0-9]", "", text).encode()).digest()
    return "".join("bcdfghjklmnpqrst"[byte % 16] for byte in digest[:4])
