"""Grades files of made-up answers in a scratch course, and pairs each answer with its result."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any

from cohort import measure

from coursekit.course.folder import load_course
from coursekit.grader.judge.results import TaskResult
from coursekit.records.folder import open_results
from coursekit.sheets.mistakes import FINDINGS
from tools.cohort import filled_in

Answer = Mapping[str, Any]  # `code`, and what is known of it
Submissions = Mapping[str, Mapping[str, Answer]]  # by student and task


@dataclass(frozen=True)
class Graded:
    sheet: str
    student: str
    answer: Answer
    result: TaskResult

    @property
    def names(self) -> set[str]:
        return {mistake.name for mistake in self.result.mistakes} - FINDINGS.keys()

    @property
    def false_names(self) -> set[str]:
        """Those that are not among the model-labelled true ones."""
        return self.names - {*self.answer.get("named", ())}

    def __str__(self) -> str:
        return f"{self.sheet} {self.student} {self.result.name}: {self.answer.get('did', 'untouched')}"


def side_by_side(answers: Mapping[str, list[Answer]]) -> Submissions:
    """The n-th submission holds the n-th answer to every task."""
    return {
        f"student{number}": {task: answer for task, answer in zip(answers, row, strict=True) if answer}
        for number, row in enumerate(zip_longest(*answers.values()), 1)
    }


def hand_in(root: Path, sheet: str, submissions: Submissions, folder: Path) -> None:
    for student, answers in submissions.items():
        cells = {f"{task}_answer": answer["code"] for task, answer in answers.items()}
        path = folder / student / sheet / f"{sheet}.ipynb"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(filled_in(load_course(root), sheet, cells)))


def graded(root: Path, label: str, sheet: str, submissions: Submissions) -> Iterator[Graded]:
    source, out = root / "submitted" / label / sheet, root / "results" / label / sheet
    hand_in(root, sheet, submissions, source)
    measure(["course", "grade", sheet, str(source), "--out", str(out)], root)
    results = {s.student: s.result for s in open_results(load_course(root), out).standings().values()}
    for student, answers in submissions.items():
        for result in results[student].tasks:
            yield Graded(sheet, student, answers.get(result.name, {}), result)
