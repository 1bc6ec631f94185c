"""A student's feedback: one German page, and one line for the LMS.

The lecturer's mark has the last word. Where there is one, the page says nothing about what the tests would
give, and passes on the grader's finding only as far as the mark agrees with it.
"""

from dataclasses import dataclass
from functools import partial

from coursekit.course.folder import Course
from coursekit.exports.comments import comment_html
from coursekit.exports.pages import german_number, template
from coursekit.records.standing import Standing, TaskGrade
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
LABELS = {
    "right": "✓ richtig",
    "partly": "teilweise richtig",
    "wrong": "✗ falsch",
    "blank": "nicht bearbeitet",
    "manual": "wird noch bewertet",
}
BY_HAND_COUNTS = "Wo die Kursleitung die Punkte selbst vergeben hat, gelten diese."


@dataclass(frozen=True)
class TaskFeedback:
    """What the page may say about one task."""

    grade: TaskGrade
    standing: Standing

    @property
    def is_by_hand(self) -> bool:
        return self.grade.given is not None or bool(self.grade.extra)

    @property
    def is_by_rule(self) -> bool:
        """Whether its points follow from the rule of credit, so that the page may explain them by it."""
        return not self.is_by_hand and self.grade.counts != "dropped"

    @property
    def is_marked_down(self) -> bool:
        """Whether the lecturer withholds points for a reason that the grader has not found."""
        result = self.grade.result
        is_faultless = result.state == "right" or result.only_follows
        return self.is_by_hand and is_faultless and self.grade.state != "right"

    @property
    def state(self) -> str:
        """Empty where the points say nothing of the answer, as for copying or a file that cannot be read."""
        grade = self.grade
        if grade.points is not None and (self.is_marked_down or not self.standing.result.tasks):
            return ""
        if grade.result.state == "blank" and not grade.points:
            return "blank"
        return grade.state

    @property
    def label(self) -> str:
        if self.state == "right" and self.grade.result.only_follows and self.builds_on:
            return "✓ folgerichtig"
        return LABELS.get(self.state, "")

    @property
    def needs_help(self) -> bool:
        """Whether the page explains the answer's own mistake, and says what to read."""
        is_unsolved = self.state not in ("right", "") and self.grade.counts != "dropped"
        return is_unsolved and not self.grade.result.only_follows

    @property
    def builds_on(self) -> list[TaskGrade]:
        """The earlier tasks that made this one fail, as far as the page tells of them."""
        result = self.grade.result
        if self.is_marked_down or (self.state == "right" and result.state != "right"):
            return []
        earlier = [grade for grade in self.standing.tasks if grade.task.name in result.follows_from]
        if self.state == "right":
            return [grade for grade in earlier if not _is_called_right(grade)]
        return earlier

    @property
    def earlier_is_called_right(self) -> bool:
        return any(map(_is_called_right, self.builds_on))

    @property
    def why_this_share(self) -> str:
        result = self.grade.result
        if not (result.share and self.is_by_rule):
            return ""
        if len(result.mistakes) > 1:
            return "Die Abzüge für mehrere Fehler addieren sich; für den Ansatz bleibt ein Teil der Punkte."
        return SHARES.get(result.share, "Für das, was stimmt, gibt es einen Teil der Punkte.")


@dataclass(frozen=True)
class FeedbackWriter:
    course: Course
    sheet: Sheet

    def page(self, grade: Standing) -> bytes:
        tasks = [TaskFeedback(task, grade) for task in grade.tasks]
        text = template("feedback.html").render(
            course=self.course,
            sheet=self.sheet,
            grade=grade,
            tasks=tasks,
            titles={task.name: task.title for task in self.sheet.tasks},
            rule=_rule(grade, tasks),
            has_points_by_hand=any(task.given for task in grade.tasks),
            unspecific=UNSPECIFIC,
            advice=lambda fault: advice(fault.detail, fault.message),
            reading=partial(reading, self.course),
        )
        return text.encode(errors="replace")


def one_line(grade: Standing) -> str:
    """Return the points and the markers' comments in one line of plain text."""
    if grade.status == "absent":
        sentences = ["Keine Abgabe."]
    else:
        points = f"{german_number(grade.points)} von {german_number(grade.max_points)} Punkten"
        if grade.late and grade.late.deduction:
            points += f" (Abzug wegen Verspätung: {german_number(grade.late.deduction)})"
        sentences = [f"{points}. Einzelheiten stehen in der Datei feedback.html."]
    if grade.comment:
        sentences.append(f"Kommentar: {comment_html(grade.comment).striptags()}")
    for part in grade.tasks:
        if part.comment:
            sentences.append(f"Kommentar zu „{part.task.title}“: {comment_html(part.comment).striptags()}")
    return " ".join(sentences)


def _rule(grade: Standing, tasks: list[TaskFeedback]) -> str:
    """Return the rule of credit, if any of the student's points follow from it."""
    tested = [task for task in tasks if task.grade.task.step]
    if not grade.result.tasks or all(task.is_by_hand for task in tested):
        return ""
    rule = SENTENCES[grade.result.credit]
    return f"{rule} {BY_HAND_COUNTS}" if any(task.is_by_hand for task in tested) else rule


def _is_called_right(grade: TaskGrade) -> bool:
    return grade.state == "right" and grade.result.state != "right"
