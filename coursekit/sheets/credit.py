"""The rules of credit, as students read them in the sheets, the book and the feedback."""

from pathlib import Path

from coursekit.course.folder import Course, Credit
from coursekit.sheets.answers import ANSWERS_FILE
from coursekit.sheets.cells import read_cells

SENTENCES: dict[Credit, str] = {
    "all-or-nothing": "Die Punkte einer Aufgabe gibt es, wenn alle ihre Tests bestehen.",
    "tutor": (
        "Es gibt Teilpunkte: Ein Flüchtigkeitsfehler kostet etwa ein Viertel der Punkte einer Aufgabe, ein "
        "Denkfehler die Hälfte. Für einen erkennbaren Ansatz gibt es ein Viertel, für Raten nichts. "
        "Folgefehler kosten nichts."
    ),
}


def credit_for(course: Course, sheet: str) -> Credit:
    return course.credit if course.solution(sheet).with_name(ANSWERS_FILE).exists() else "all-or-nothing"


def stated_rule(notebook: Path) -> Credit | None:
    text = "\n".join(cell.source for cell in read_cells(notebook))
    return next((credit for credit, sentence in SENTENCES.items() if sentence in text), None)


def with_rule(text: str, credit: Credit) -> str:
    """A text that states either rule, made to state this one."""
    for sentence in SENTENCES.values():
        text = text.replace(sentence, SENTENCES[credit])
    return text
