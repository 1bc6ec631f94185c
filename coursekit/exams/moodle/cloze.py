"""A task as the HTML of Moodle's question type "Cloze": its text, and a gap for each question."""

from html import escape

from coursekit.exams.notation import MARKDOWN
from coursekit.exams.solution import lettered, worked_solution
from coursekit.exams.tasks import Question, Task

NOISE = 1e-7
RIGHT = "Richtig."
TOO_ROUND = "Das ist zu grob gerundet. Verlangt sind drei Nachkommastellen."
UNKNOWN = "Zu dieser Zahl führt keiner der typischen Fehler. Vergleichen Sie mit dem Lösungsweg."
WHERE_TO_LOOK = "Klicken Sie bei einer falschen Zahl auf das Kreuz. Dort steht, welcher Fehler zu ihr führt."
HOW_TO_TYPE = {
    "count": "Schreiben Sie ganze Zahlen ohne Tausenderpunkt und Einheit, etwa 1200.",
    "share": "Schreiben Sie Anteile als Dezimalzahl mit drei Nachkommastellen, etwa 0,125, "
    "nicht als Bruch und nicht in Prozent.",
}


def cloze(task: Task) -> str:
    parts = [as_html(task.text)]
    for label, question in lettered(task):
        gap = _choice(question) if question.options else _number(question)
        # A group of radio buttons may not stand in a paragraph.
        parts.append(f'<div class="mb-3">{escape(label)} <small>({question.points} P.)</small> {gap}</div>')
    forms = {question.form for question in task.questions}
    if advice := [sentence for form, sentence in HOW_TO_TYPE.items() if form in forms]:
        parts.append(f"<p><em>{' '.join(advice)}</em></p>")
    return "\n".join(parts)


def general_feedback(task: Task) -> str:
    """Return the worked solution. Moodle hides a gap's own feedback behind an icon, so it points there."""
    has_gaps = any(not question.options for question in task.questions)
    return as_html(worked_solution(task)) + (f"<p><em>{WHERE_TO_LOOK}</em></p>" if has_gaps else "")


def as_html(markdown: str) -> str:
    """Return HTML whose tables have lines in Moodle's themes."""
    html: str = MARKDOWN.render(markdown)
    return html.replace("<table>", '<table class="table table-bordered table-sm" style="width:auto">')


def _choice(question: Question) -> str:
    reasons = {int(place): why for why, place in question.mistakes.items()}
    alternatives = []
    for place, option in enumerate(question.options):
        if place == question.value:
            alternatives.append(f"={_text(option)}#{RIGHT}")
        else:
            alternatives.append(f"%0%{_text(option)}#{_text(reasons[place])}")
    return f"{{{question.points}:MULTICHOICE_V:{'~'.join(alternatives)}}}"


def _number(question: Question) -> str:
    """Return a gap for a number. Moodle takes the first alternative that fits."""
    near = question.tolerance + NOISE  # for mistakes: 37,5 may have been rounded to either side
    alternatives = [f"={_range(value, leeway)}#{RIGHT}" for value, leeway in _right_answers(question)]
    if question.form == "share":  # before the mistakes, since the rounded result may equal one of theirs
        alternatives.append(f"%0%{_range(round(float(question.value), 2), 0)}#{TOO_ROUND}")
    for wrong in sorted({round(float(wrong), 8) for wrong in question.mistakes.values()}):
        fitting = " Oder: ".join(
            why for why, other in question.mistakes.items() if abs(other - wrong) <= near
        )
        alternatives.append(f"%0%{_range(wrong, near)}#{_text(fitting)}")
    alternatives.append(f"%0%*#{UNKNOWN}")
    return f"{{{question.points}:NUMERICAL:{'~'.join(alternatives)}}}"


def _right_answers(question: Question) -> list[tuple[float, float]]:
    """Return the result with its leeway, and what Moodle reads if it is typed against the advice.

    Moodle takes 75 % for 75, and 1.200 for 1.2. Such a reading counts unless a wrong answer could mean it.
    """
    value, near = float(question.value), question.tolerance - NOISE
    if question.form == "count":
        right, misread = (value, 0.0), (value / 1000, 0.0)
        is_telling = value > 1000 and value % 1000 != 0  # 2.000 cannot be told from 2
    else:
        right, misread = (value, near), (100 * value, 100 * near)
        is_telling = 100 * (value - near) > 1
    is_mistake = any(abs(wrong - misread[0]) <= misread[1] + near for wrong in question.mistakes.values())
    return [right, misread] if is_telling and not is_mistake else [right]


def _range(value: float, leeway: float) -> str:
    return ":".join(f"{number:z.8f}".rstrip("0").rstrip(".") for number in (value, leeway))


def _text(text: str) -> str:
    """Return plain text for within a gap. Moodle decodes it once on import, and then shows it as HTML."""
    html = escape(escape(text, quote=False), quote=False)
    return html.translate(str.maketrans({"}": r"\}", "#": r"\#", "~": "&#126;", "\\": "&#92;"}))
