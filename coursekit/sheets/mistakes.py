"""The mistakes that any task can have, with the share of the points that each leaves."""

import math
from dataclasses import dataclass

SLIP, IDEA, APPROACH, NOTHING = 0.75, 0.5, 0.25, 0.0


@dataclass(frozen=True)
class KnownMistake:
    name: str
    credit: float  # the share of the points that it leaves
    says: str
    why: str = ""
    see: str = ""


def _by_name(*mistakes: KnownMistake) -> dict[str, KnownMistake]:
    return {mistake.name: mistake for mistake in mistakes}


COMMON = _by_name(
    KnownMistake(
        "no-return",
        SLIP,
        "Ihre Funktion gibt nichts zurück.",
        "Ohne eine return-Anweisung liefert eine Funktion None, auch wenn sie richtig gerechnet hat.",
    ),
    KnownMistake(
        "prints",
        SLIP,
        "Ihre Funktion gibt etwas mit print aus, aber nichts mit return zurück.",
        "print schreibt nur auf den Bildschirm. Weiterrechnen lässt sich allein mit dem Rückgabewert.",
    ),
    KnownMistake(
        "constant",
        NOTHING,
        "Ihre Funktion liefert für alle geprüften Eingaben dasselbe Ergebnis.",
        "Das Ergebnis muss von den Werten der Argumente abhängen. Vielleicht geben Sie feste Zahlen "
        "zurück oder rechnen mit einer Variablen von außerhalb der Funktion. Oder Sie zählen immer "
        "alles: `len(maske)` zählt auch die `False`, `maske.sum()` nur die `True`.",
    ),
    KnownMistake(
        "percent",
        SLIP,
        "Ihr Ergebnis steht in Prozent statt als Anteil.",
        "Verlangt ist ein Anteil zwischen 0 und 1. Rechnen Sie erst für die Ausgabe in Prozent um.",
    ),
    KnownMistake(
        "rounded",
        SLIP,
        "Ihre Lösung rundet das Ergebnis zu stark.",
        "Wer mit gerundeten Werten weiterrechnet, häuft Fehler an. Runden Sie erst bei der Ausgabe.",
    ),
    KnownMistake(
        "text",
        SLIP,
        "Ihre Lösung liefert einen Text statt einer Zahl oder eines anderen Werts.",
        "Mit einem Text lässt sich nicht weiterrechnen. Formatieren Sie erst bei der Ausgabe.",
    ),
    KnownMistake(
        "zero-division",
        SLIP,
        "Ihre Funktion scheitert an einem Randfall, in dem durch null geteilt wird.",
        "Ein Quotient mit dem Nenner 0 ist nicht definiert, ebenso der Mittelwert einer leeren Auswahl. "
        "Die Aufgabe sagt, was dann gelten soll; fangen Sie diesen Fall vorher ab.",
    ),
    KnownMistake(
        "hard-coded",
        NOTHING,
        "In Ihrer Funktion steht das Ergebnis eines sichtbaren Tests als fester Wert.",
        "Die sichtbaren Tests sind nur Beispiele. Ihre Funktion muss jedes Ergebnis selbst berechnen.",
    ),
    KnownMistake(
        "leftover-state",
        IDEA,
        "Ihre Funktion rechnet mit Resten aus früheren Aufrufen weiter.",
        "Eine Liste oder ein Zähler außerhalb der Funktion behält seinen Inhalt, ebenso ein Standardwert "
        "wie `=[]`. Legen Sie solche Variablen in der Funktion an.",
    ),
    KnownMistake(
        "decimal-comma",
        SLIP,
        "Ihre Zahl ist mit einem Komma geschrieben.",
        "Python schreibt Dezimalzahlen mit Punkt. Ein Komma trennt zwei Werte.",
    ),
    KnownMistake(
        "not-one-number",
        SLIP,
        "Ihre Variable enthält keine einzelne Zahl, sondern eine Liste, ein Tupel oder ein Array.",
        "Speichern Sie nur die Zahl, nach der die Aufgabe fragt.",
    ),
    KnownMistake(
        "not-stored",
        SLIP,
        "Ihr Ergebnis steht nicht in der verlangten Variablen.",
        "Sie geben es nur aus oder speichern es unter einem anderen Namen.",
    ),
)

# Findings that say what the evidence is, and not which thought went wrong. The instant help has none of them.
FINDINGS = _by_name(
    KnownMistake("small-slip", SLIP, "Hier steckt ein kleiner Fehler."),
    KnownMistake("one-change", IDEA, "Hier berechnet Ihr Code etwas anderes, als die Aufgabe verlangt."),
    KnownMistake("edge-case", SLIP, "Ihre Funktion behandelt einen Randfall nicht richtig."),
    KnownMistake(
        "returns-input", NOTHING, "Ihre Funktion gibt nur eines ihrer Argumente unverändert zurück."
    ),
    KnownMistake("typed", NOTHING, "Ihre Antwort stimmt nicht, und ein Lösungsweg ist nicht zu erkennen."),
)

# Format 3 gave these by likeness. Its results and an `answers.toml` from then may still hold them.
RETIRED = ("layout", "partly-right", "approach", "unrelated")
UNSPECIFIC = frozenset({*FINDINGS, *RETIRED})  # two answers with such a name need have nothing in common

_OF_VALUES_ALONE = ("decimal-comma", "not-one-number", "not-stored", "typed")
OF_FUNCTIONS = tuple(name for name in COMMON | FINDINGS if name not in _OF_VALUES_ALONE)
OF_VALUES = ("percent", "rounded", "text", *_OF_VALUES_ALONE, "small-slip")


def in_halves(share: float, points: float) -> float:
    """Return that share of the points, to the nearest half, a tie going to the student.

    A wrong answer loses at least half a point.
    """
    return max(0, min(math.floor(2 * share * points + 0.5), math.floor(2 * points - 1))) / 2


def share_left(credits: list[float]) -> float:
    """Return the share that several mistakes leave: their losses add up, down to a quarter."""
    return min([*credits, max(APPROACH, 1 - sum(1 - credit for credit in credits))])
