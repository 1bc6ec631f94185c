"""A task's worked solution, the same on the site, on paper and in the students' ZIP."""

from string import ascii_lowercase

from coursekit.exams.notation import figure, paragraphs
from coursekit.exams.tasks import Question, Task


def lettered(task: Task) -> list[tuple[str, Question]]:
    """Each question with its heading, such as "a) Recall"."""
    letters = [f"{letter}) " for letter in ascii_lowercase] if len(task.questions) > 1 else [""]
    return [(letter + q.label, q) for letter, q in zip(letters, task.questions, strict=False)]


def worked_solution(task: Task) -> str:
    parts = []
    for heading, question in lettered(task):
        verdict = f"Antwort: {answer(question)}. " if question.options else ""
        parts.append(f"**{heading}**<br>{verdict}{question.working}")
    return paragraphs(task.approach, *parts)


def answer(question: Question) -> str:
    """Return the right answer as plain text."""
    return question.options[int(question.value)] if question.options else figure(question.value)
