"""The German text under a failed test."""

import os
import sys
import textwrap
import traceback
from collections.abc import Iterator
from typing import Any

import numpy as np

from evalkit.selfcheck.advice import advice
from evalkit.selfcheck.diagnosis import Diagnosis, FailingCall
from evalkit.selfcheck.recorded import RecordedSheet, RecordedTask

MAX_LINES = 15
UNWRAPPED = 10_000
WIDTHS = (80, 110, UNWRAPPED)  # the first fits a tablet
MAX_QUOTED = 240  # characters
BOLD, PLAIN = "\x1b[1m", "\x1b[0m"
OVERFLOW = (
    "Eine ganze Zahl ist für NumPy zu groß geworden. Im Browser liegt die Grenze schon bei zwei Milliarden. "
    "Wandeln Sie Anzahlen mit `int()` oder `float()` um, bevor Sie sie multiplizieren."
)

Paragraph = tuple[str, str]  # a label, and the text beside it


def explanation(
    headline: str,
    example: FailingCall,
    namespace: dict[str, Any],
    about: tuple[RecordedSheet, RecordedTask, Diagnosis] | None = None,
) -> list[str]:
    paragraphs = [("", _bold(headline)), *_example(example, namespace)]
    reasons = [*_reasons(*about)] if about else []
    if example.error and not reasons:
        reasons = [("", text) for text in [advice(type(example.error).__name__, str(example.error))] if text]
    if about:
        sheet, task, diagnosis = about
        reasons = reasons or ([("Hinweis:", task.hint)] if task.hint and not example.error else [])
        reasons += _reading(sheet, task, diagnosis)
    # The sheet's page in the browser wraps lines itself, to the width of the screen.
    for width in [UNWRAPPED] if sys.platform == "emscripten" else WIDTHS:
        lines = [line for paragraph in paragraphs + reasons for line in _lines(*paragraph, width)]
        if len(lines) <= MAX_LINES:
            break
    return lines[:MAX_LINES]


def library_note(library: str) -> str:
    return f"Ihre Funktion ruft {library} auf. Punkte gibt es nur für die eigene Rechnung."


def _example(example: FailingCall, namespace: dict[str, Any]) -> Iterator[Paragraph]:
    rows = [("Aufruf:", example.call), ("Ihr Ergebnis:", example.got)]
    if error := example.error:
        said = f"{type(error).__name__}: {error}".removesuffix(": ")
        rows.append(("Abbruch:", "" if example.never_ends else said))
        rows.append(("In der Zeile:", _her_line(error, namespace)))
    if example.never_ends:
        rows.append(("Das Problem:", "Der Aufruf dauert zu lange. Oft steckt eine Endlosschleife dahinter."))
    rows += [("Erwartet:", example.expected), ("Das Problem:", example.problem)]
    for label, text in rows:
        if text:
            yield f"  {label:13}", text if len(text) <= MAX_QUOTED else f"{text[:MAX_QUOTED]} …"


def _her_line(error: BaseException, namespace: dict[str, Any]) -> str:
    frames = traceback.walk_tb(error.__traceback__)
    own = [(f, line) for f, line in frames if f.f_globals is namespace and f.f_code.co_name != "<module>"]
    return traceback.StackSummary.extract(iter(own[-1:]))[0].line or "" if own else ""


def _reasons(sheet: RecordedSheet, task: RecordedTask, diagnosis: Diagnosis) -> Iterator[Paragraph]:
    for mistake in (task.mistakes[name] for name in diagnosis.mistakes):
        yield from [("", _bold(mistake.says)), ("", mistake.why)]
    if earlier := diagnosis.follows_from:
        yield "", _bold(f"Ihre Funktion ruft `{earlier.answer}` auf, und dort stimmt etwas noch nicht.")
        yield "", f"Das kann ein Folgefehler sein. Beginnen Sie mit „{earlier.title}“."
    if diagnosis.overflowed and np.dtype(int).itemsize < 8:
        yield "", OVERFLOW
    if diagnosis.library:
        yield "", library_note(diagnosis.library)


def _reading(sheet: RecordedSheet, task: RecordedTask, diagnosis: Diagnosis) -> Iterator[Paragraph]:
    own = (task.mistakes[name].see for name in diagnosis.mistakes)
    sections = (sheet.sections.get(see) for see in (*own, (diagnosis.follows_from or task).see))
    if section := next(filter(None, sections), None):
        yield "Zum Nachlesen:", section.text
        if book := os.environ.get("EVALKIT_BOOK") or sheet.book:  # the browser knows where it is
            yield "", f"{book.rstrip('/')}/{section.address}"


def _bold(text: str) -> str:
    return f"{BOLD}{text}{PLAIN}"


def _lines(label: str, text: str, width: int) -> list[str]:
    """Jupyter would break a long line within a word."""
    text = " ".join(text.split())
    if text.startswith(BOLD):
        return [text]
    start = f"{label} " if label else ""
    indent = " " * len(start) if label.startswith(" ") else ""
    return textwrap.wrap(
        text,
        width,
        initial_indent=start,
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )
