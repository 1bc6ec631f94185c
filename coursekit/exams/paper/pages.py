"""What stands on the students' paper and in the marker's copy."""

from collections.abc import Sequence
from dataclasses import dataclass

from coursekit.exams.notation import figure, points
from coursekit.exams.paper.document import (
    Blank,
    Block,
    Document,
    Field,
    Heading,
    Listing,
    Paragraph,
    Section,
    Text,
    from_markdown,
    plain_table,
)
from coursekit.exams.solution import answer, lettered, reasons_by_result
from coursekit.exams.tasks import Kind, Question, Task

ROOM, ROOM_PER_POINT, ROOM_FOR_A_REASON = 8, 10, 22  # in mm
PRINTED_ALIKE = 0.0001
RULES = (
    "Erlaubt ist ein Taschenrechner. Ein Punkt entspricht etwa einer Minute.",
    "Schreiben Sie jedes Ergebnis in sein Kästchen: Anteile als Bruch, mit drei Nachkommastellen oder in "
    "Prozent mit einer Nachkommastelle. Rechnen Sie mit mindestens vier Nachkommastellen weiter.",
    "Notieren Sie Ihren Rechenweg. Er kann auch bei einem falschen Ergebnis Punkte bringen, und ein "
    "Folgefehler kostet nichts. Reicht der Platz nicht, bitten Sie die Aufsicht um Papier.",
    "Bei Auswahlfragen ist genau eine Antwort richtig.",
)
MARKING_RULES = (
    "Ein richtiges Ergebnis erhält alle Punkte seiner Teilaufgabe, auch als Bruch, in Prozent oder innerhalb "
    "der genannten Abweichung. Sonst zählt jeder erkennbar richtige Schritt.",
    "Wer ein falsches früheres Ergebnis richtig verwendet, verliert dafür keinen weiteren Punkt.",
    "Ein typischer Fehler kostet den Punkt für das Ergebnis und den Schritt, in dem er steckt.",
    "Eine Begründung zählt nur zum richtigen Kreuz. Sie muss sinngemäß stimmen, nicht wörtlich.",
)


@dataclass(frozen=True)
class Paper:
    """One group's exam."""

    course: str
    group: str
    minutes: int
    tasks: Sequence[tuple[Kind, Task]]
    mark: str  # printed on both copies, so that nobody marks a resit with the first exam's solutions

    @property
    def points(self) -> int:
        return sum(task.points for _, task in self.tasks)

    @property
    def footer(self) -> str:
        return f"Gruppe {self.group} · Fassung {self.mark}"


def students_copy(paper: Paper) -> Document:
    """Return the exam. Its tasks have no titles, since these would give some answers away."""
    rows = [[str(place), str(task.points), ""] for place, (_, task) in enumerate(paper.tasks, start=1)]
    cover: list[Block] = [
        Heading(f"Klausur, Gruppe {paper.group}", 0),
        Paragraph([Text(paper.course, is_bold=True)]),
        *map(Field, ("Name, Vorname", "Matrikelnummer", "Unterschrift")),
        Paragraph([Text(f"Sie haben {paper.minutes} Minuten für {points(paper.points)}.", is_bold=True)]),
        Listing([[Text(rule)] for rule in RULES]),
        plain_table(
            [["Aufgabe", "Punkte", "erreicht"], *rows, ["Summe", str(paper.points), ""]],
            ["left", "right", "right"],
            [30, 30, 30],
        ),
    ]
    sections = []
    for place, (_, task) in enumerate(paper.tasks, start=1):
        heading = Heading(f"Aufgabe {place}", 1, points(task.points))
        blanks = [_blank(label, question) for label, question in lettered(task)]
        sections.append(Section([heading, *from_markdown(task.text), *blanks]))
    title = f"{paper.course}: Klausur, Gruppe {paper.group}"
    return Document(title, "Matrikelnummer: " + "_" * 18, paper.footer, cover, sections)


def markers_copy(paper: Paper) -> Document:
    rows, sections = [], []
    for place, (kind, task) in enumerate(paper.tasks, start=1):
        results = []
        heading = Heading(f"Aufgabe {place}: {kind.title}", 1, points(task.points))
        blocks = [heading, *from_markdown(task.text)]
        if task.approach:
            blocks += [Heading("Ansatz", 2), *from_markdown(task.approach)]
        for label, question in lettered(task):
            results.append(
                f"{label.removesuffix(question.label).strip()}\N{NO-BREAK SPACE}{answer(question)}"
            )
            sections.append(Section([*blocks, *_solution(f"{place}\N{EN SPACE}{label}", question)]))
            blocks = []
        rows.append([str(place), "\N{EM SPACE}".join(results).strip(), str(task.points)])
    cover: list[Block] = [
        Heading(f"Lösungen, Gruppe {paper.group}", 0),
        Paragraph([Text(paper.course, is_bold=True)]),
        Listing([[Text(rule)] for rule in MARKING_RULES]),
        plain_table(
            [["Aufgabe", "Ergebnisse", "Punkte"], *rows, ["Summe", "", str(paper.points)]],
            ["left", "left", "right"],
            [20, 132, 18],
        ),
    ]
    title = f"{paper.course}: Lösungen, Gruppe {paper.group}"
    return Document(title, "Lösungen, nur für die Korrektur", paper.footer, cover, sections)


def _points_for_a_reason(question: Question) -> int:
    """Return half of a choice's points: on paper, a lucky tick must not earn several."""
    return question.points // 2


def _blank(label: str, question: Question) -> Blank:
    worth = f"{question.points} P."
    if not question.options:
        return Blank(label, worth, ROOM + ROOM_PER_POINT * question.points)
    if _points_for_a_reason(question):
        return Blank(label, worth, ROOM_FOR_A_REASON, list(question.options), "Begründung in einem Satz:")
    return Blank(label, worth, 0, list(question.options))


def _solution(label: str, question: Question) -> list[Block]:
    reasons = reasons_by_result(question, PRINTED_ALIKE)
    if question.options:
        for_reason = _points_for_a_reason(question)
        steps = [(question.points - for_reason, f"das Kreuz bei „{answer(question)}“")]
        if for_reason:
            steps.append((for_reason, "die Begründung"))
        mistakes = [[question.options[int(wrong)], why] for wrong, why in reasons.items()]
    else:
        leeway = f" (± {figure(question.tolerance)})" if question.form == "share" else ""
        steps = [(1, step) for step in (*question.steps, f"das Ergebnis {answer(question)}{leeway}")]
        mistakes = [[figure(wrong), why] for wrong, why in reasons.items()]
    blocks: list[Block] = [
        Heading(label, 2, points(question.points)),
        *from_markdown(question.working),
        Listing([[Text(f"{worth} P.", is_bold=True), Text(f"\N{EN SPACE}{step}")] for worth, step in steps]),
    ]
    if mistakes:
        widths = [50, 120] if question.options else [22, 148]
        blocks.append(plain_table([["Antwort", "Typischer Fehler"], *mistakes], ["left", "left"], widths))
    return blocks
