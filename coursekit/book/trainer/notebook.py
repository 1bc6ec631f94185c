"""The trainer in the students' ZIP, where no script runs: fixed tasks with folded solutions."""

import re
from pathlib import PurePosixPath

from sphinx.environment import BuildEnvironment

from coursekit.book.trainer.links import find_link
from coursekit.exams.exam import MINUTES, exam_kinds
from coursekit.exams.kinds import KINDS
from coursekit.exams.notation import paragraphs
from coursekit.exams.solution import lettered, worked_solution
from coursekit.exams.tasks import Kind, Task

PRACTICE = (
    "*Hier im Kurspaket steht von jeder Art eine Aufgabe. Auf der Website des Buchs bekommen Sie wechselnde "
    "Zahlen, und Ihre Antworten werden geprüft.*"
)
EXAM = f"*Dies ist die Probeklausur Nr. 1 mit {MINUTES} Punkten. Weitere können Sie auf der Website drucken.*"


def trainer_stand_ins(env: BuildEnvironment) -> dict[str, str]:
    """The Markdown that stands in for the trainer's two directives."""
    for_exam, for_practice = {}, []
    for kind in KINDS:
        variants = kind.variants()
        for_exam[kind.name] = kind, next(variants)
        for_practice.append(_task(env, kind.title, kind, next(variants)))
    minutes = {name: task.points for name, (_, task) in for_exam.items()}
    taught = [kind.name for kind in KINDS if find_link(env, kind.section)]
    exam = [
        _task(env, f"Aufgabe {place} ({minutes[name]} Punkte)", *for_exam[name])
        for place, name in enumerate(exam_kinds(1, minutes, taught), start=1)
    ]
    return {"exam-trainer": paragraphs(PRACTICE, *for_practice), "mock-exam": paragraphs(EXAM, *exam)}


def _task(env: BuildEnvironment, title: str, kind: Kind, task: Task) -> str:
    questions = [
        paragraphs(f"**{heading}**", "\n".join(f"- {option}" for option in question.options))
        for heading, question in lettered(task)
    ]
    reading = ""
    if link := find_link(env, task.section or kind.section):
        text = re.sub(r"([\[\]*_$<`\\])", r"\\\1", link.text)
        reading = (
            f"Nachlesen: [{text}]({PurePosixPath(link.page).name}.ipynb{'#' * bool(link.slug)}{link.slug})"
        )
    fold = "<details>\n<summary><b>Lösung anzeigen</b></summary>"
    return paragraphs(
        f"### {title}", task.text, *questions, fold, worked_solution(task), reading, "</details>"
    )
