"""A task's worked solution, the same on the site, on paper and in the students' ZIP."""

from string import ascii_lowercase

from coursekit.exams.notation import paragraphs
from coursekit.exams.tasks import Question, Task


def lettered(task: Task) -> list[tuple[str, Question]]:
    """Each question with its heading, such as "a) Recall"."""
    letters = [f"{letter}) " for letter in ascii_lowercase] if len(task.questions) > 1 else [""]
    return [(letter + q.label, q) for letter, q in zip(letters, task.questions, strict=False)]


def worked_solution(task: Task) -> str:
    parts = []
    for heading, question in lettered(task):
        answer = f"Antwort: {question.options[int(question.value)]}. " if question.options else ""
        parts.append(f"**{heading}**<br>{answer}{question.working}")
    return paragraphs(task.approach, *parts)
