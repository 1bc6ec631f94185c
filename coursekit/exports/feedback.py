"""A student's feedback: one German page, and one line for the LMS."""

from dataclasses import dataclass
from functools import partial

from coursekit.course.folder import Course
from coursekit.exports.pages import german_number, markdown, template
from coursekit.grader.judge.results import TaskResult
from coursekit.records.standing import Standing
from coursekit.sheets.credit import SENTENCES
from coursekit.sheets.mistakes import APPROACH, IDEA, SLIP, UNSPECIFIC
from coursekit.sheets.reading import reading
from coursekit.sheets.sheet import Sheet
from evalkit.selfcheck.advice import advice

SHARES = {
    SLIP: "Das zählt als Flüchtigkeitsfehler und kostet etwa ein Viertel der Punkte, "
    "mindestens aber einen halben Punkt.",
    IDEA: "Das zählt als Denkfehler und kostet etwa die Hälfte der Punkte.",
    APPROACH: "Für den Ansatz bleibt etwa ein Viertel der Punkte.",
}


@dataclass(frozen=True)
class FeedbackWriter:
    course: Course
    sheet: Sheet

    def page(self, grade: Standing) -> bytes:
        text = template("feedback.html").render(
            course=self.course,
            sheet=self.sheet,
            grade=grade,
            titles={task.name: task.title for task in self.sheet.tasks},
            rule=SENTENCES[grade.result.credit],
            unspecific=UNSPECIFIC,
            advice=lambda fault: advice(fault.detail, fault.message),
            why_this_share=_why_this_share,
            reading=partial(reading, self.course),
        )
        return text.encode(errors="replace")


def one_line(grade: Standing) -> str:
    points = f"{german_number(grade.points)} von {german_number(grade.max_points)} Punkten"
    late = (
        f" (Abzug wegen Verspätung: {german_number(grade.late.deduction)})"
        if grade.late and grade.late.deduction
        else ""
    )
    comments = [
        ("Kommentar", grade.comment),
        *((f"Kommentar zu „{part.task.title}“", part.comment) for part in grade.tasks),
    ]
    said = "".join(f" {about}: {markdown(text).striptags()}" for about, text in comments if text)
    return f"{points}{late}. Einzelheiten stehen in der Datei feedback.html.{said}"


def _why_this_share(result: TaskResult) -> str:
    if len(result.mistakes) > 1:
        return "Die Abzüge für mehrere Fehler addieren sich; für den Ansatz bleibt ein Teil der Punkte."
    return SHARES.get(result.share, "Für das, was stimmt, gibt es einen Teil der Punkte.")
