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
from coursekit.exams.solution import answer, lettered
from coursekit.exams.tasks import Kind, Question, Task

ROOM, ROOM_PER_POINT, ROOM_FOR_A_REASON = 7, 8, 22  # in mm
RULES = (
    "Erlaubt ist ein Taschenrechner. Formeln, die nicht in der Aufgabe stehen, müssen Sie kennen.",
    "Schreiben Sie jedes Ergebnis in sein Kästchen. Ist es keine ganze Zahl, dann als Bruch, mit drei "
    "Nachkommastellen oder in Prozent mit einer Nachkommastelle. Runden Sie möglichst erst am Schluss.",
    "Notieren Sie Ihren Rechenweg. Er kann auch bei einem falschen Ergebnis Punkte bringen, und ein "
    "Folgefehler kostet nichts. Reicht der Platz nicht, bitten Sie die Aufsicht um Papier.",
    "Kreuzen Sie bei Auswahlfragen genau eine Antwort an. Zum Korrigieren streichen Sie die Antwort durch.",
)
MARKING_RULES = (
    "Ein richtiges Ergebnis erhält alle Punkte seiner Teilaufgabe, auch als Bruch, in Prozent oder innerhalb "
    "der genannten Abweichung. Nur eine verlangte Begründung wird eigens bewertet.",
    "Ein Fehler kostet in einer Aufgabe nur einmal, dort, wo er zuerst auftritt. Das gilt auch für falsches "
    "Ablesen und zu grobes Runden. Was daraus richtig folgt, ob Zahl oder Kreuz, erhält alle Punkte, selbst "
    "wenn es unter den typischen Fehlern steht.",
    "Ein typischer Fehler erhält die Punkte seiner Zeile, wenn der Rechenweg ihn zeigt.",
    "Sonst zählt jeder erkennbar richtige Schritt, auch auf einem anderen Weg.",
    "Eine Begründung zählt nur zu einem Kreuz, das Punkte erhält. Ein sinngemäß richtiger Grund genügt. Ist "
    "sie zwei Punkte wert, gibt es einen für das bloße Stichwort.",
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
        Paragraph([Text("Es gilt die erste Regel, die passt.")]),
        Listing([[Text(rule)] for rule in MARKING_RULES], is_numbered=True),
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
    if question.options:
        for_reason = _points_for_a_reason(question)
        steps = [(question.points - for_reason, f"das Kreuz bei „{answer(question)}“")]
        if for_reason:
            steps.append((for_reason, "die Begründung"))
    else:
        leeway = f" (± {figure(question.tolerance)})" if question.form == "share" else ""
        steps = [(1, step) for step in (*question.steps, f"das Ergebnis {answer(question)}{leeway}")]
    blocks: list[Block] = [
        Heading(label, 2, points(question.points)),
        *from_markdown(question.working),
        Listing([[Text(f"{worth} P.", is_bold=True), Text(f"\N{EN SPACE}{step}")] for worth, step in steps]),
    ]
    if question.mistakes:
        rows = [["Antwort", "Punkte", "Typischer Fehler"], *_mistakes(question)]
        widths = [45, 15, 110] if question.options else [20, 15, 135]
        blocks.append(plain_table(rows, ["left", "right", "left"], widths))
    return blocks


def _mistakes(question: Question) -> list[list[str]]:
    """Return a row for each wrong answer. Mistakes that print alike and earn the same share one."""
    reasons: dict[tuple[str, str], list[str]] = {}
    for why, wrong in sorted(question.mistakes.items(), key=lambda mistake: mistake[1]):
        printed = question.options[int(wrong)] if question.options else figure(wrong)
        reasons.setdefault((printed, str(question.points_despite(why))), []).append(why)
    return [[*row, " Oder: ".join(whys)] for row, whys in reasons.items()]
