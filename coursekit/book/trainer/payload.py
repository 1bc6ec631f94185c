"""All that the trainer's scripts know: tasks, answers and mistakes, computed and set as HTML."""

import base64
import gzip
import json
from collections.abc import Callable
from typing import Any

from coursekit.exams.exam import MINUTES, exam_kinds
from coursekit.exams.kinds import KINDS
from coursekit.exams.notation import MARKDOWN
from coursekit.exams.solution import lettered, worked_solution
from coursekit.exams.tasks import PUBLIC_VARIANTS, Section, Task

Linker = Callable[[Section], dict[str, str] | None]


def payload(link: Linker) -> dict[str, Any]:
    """Mock exam number i takes variant i of its kinds, so no two share a task."""
    kinds: list[dict[str, Any]] = [
        {
            "name": kind.name,
            "title": kind.title,
            "link": link(kind.section),
            "variants": [
                _task(task) | {"link": link(task.section or kind.section)} for task in kind.public_variants
            ],
        }
        for kind in KINDS
    ]
    minutes = {kind["name"]: kind["variants"][0]["points"] for kind in kinds}
    taught = [kind["name"] for kind in kinds if kind["link"]]
    exams = [exam_kinds(number, minutes, taught) for number in range(1, PUBLIC_VARIANTS + 1)]
    return {"kinds": kinds, "exams": exams, "minutes": MINUTES}


def packed(data: dict[str, Any]) -> str:
    """As gzip in base64. Variants differ in little but their numbers, so this is a tenth of the JSON."""
    return base64.b64encode(gzip.compress(json.dumps(data, ensure_ascii=False).encode(), mtime=0)).decode()


def _task(task: Task) -> dict[str, Any]:
    questions = [
        {
            "form": question.form,
            "label": heading,
            "options": question.options,
            "points": question.points,
            "value": round(float(question.value), 8),
            "tolerance": question.tolerance,
            "mistakes": [[round(float(value), 8), why] for why, value in question.mistakes.items()],
        }
        for heading, question in lettered(task)
    ]
    return {
        "text": MARKDOWN.render(task.text),
        "solution": MARKDOWN.render(worked_solution(task)),
        "points": task.points,
        "questions": questions,
    }
