"""The cohort at a glance: who needs a look, how the points fell, and what to explain again."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from urllib.parse import quote

from coursekit.course.folder import Credit
from coursekit.exports.pages import template
from coursekit.files import safe_name
from coursekit.grader.judge.results import TaskResult
from coursekit.records.standing import Counts, Standing, TaskGrade
from coursekit.sheets.mistakes import OF_FUNCTIONS, OF_VALUES, KnownMistake, in_halves
from coursekit.sheets.sheet import Sheet, Task

SUSPECT_SHARE = 0.15  # solved by no more than this share of those who tried
SUSPECT_ATTEMPTS = 5
MAX_BARS = 21
COMMON_MISTAKES = 6
FAULTS = {
    "syntax": "Syntax error",
    "library": "Handed the task to a library",
    "undefined": "The name is not defined",
    "not-code": "The answer is not in a code cell",
    "not-plain": "The result is not plain data",
    "timeout": "Ran out of time",
    "slow": "Right on small inputs, but too slow",
    "output": "Ran out of time",
    "waiting": "Ran out of time",
}


@dataclass(frozen=True)
class Cause:
    text: str
    name: str = ""  # as in answers.toml
    points: float | None = None  # that it leaves


@dataclass(frozen=True)
class TaskSummary:
    task: Task
    states: Counter[str]
    mistakes: list[tuple[Cause, int]]
    counts: Counts

    @property
    def tried(self) -> int:
        return self.states["right"] + self.states["partly"] + self.states["wrong"]

    @property
    def credits(self) -> list[tuple[KnownMistake, float | None]]:
        """Every mistake that the task knows, with the points that it leaves where that is stated."""
        answers = self.task.answers
        general = OF_FUNCTIONS if answers.function else OF_VALUES if answers.value else ()
        known = map(answers.mistake, dict.fromkeys([*(entry.name for entry in answers.wrong), *general]))
        return [(m, _points_left(self.task, m.name)) for m in known]

    @property
    def is_suspect(self) -> bool:
        failed_by_most = self.states["right"] <= SUSPECT_SHARE * self.tried
        is_tested = self.task.step is not None and self.counts == "normal"
        return is_tested and self.tried >= SUSPECT_ATTEMPTS and failed_by_most


def summarise_tasks(grades: Sequence[Standing], sheet: Sheet) -> list[TaskSummary]:
    summaries, by_task = [], defaultdict(list)
    for part in (part for grade in grades for part in grade.tasks):
        by_task[part.task.name].append(part)
    for task in sheet.tasks:
        parts = by_task[task.name]
        failed = (part for part in parts if part.state in ("wrong", "partly") and task.step)
        mistakes = Counter(cause for part in failed for cause in _causes(part))
        states = Counter[str](part.state for part in parts)
        summaries.append(
            TaskSummary(
                task, states, mistakes.most_common(COMMON_MISTAKES), parts[0].counts if parts else "normal"
            )
        )
    return summaries


def causes_of(result: TaskResult) -> list[Cause]:
    """In words of the course's own, never of a student's."""
    if result.mistakes:
        return [Cause(mistake.says, mistake.name) for mistake in result.mistakes]
    if result.follows_from:
        return [Cause(f"Builds on a failed `{result.follows_from[0]}`")]
    fault = result.fault or (result.example and result.example.fault)
    return [Cause(FAULTS.get(fault.kind, "Ended with an error") if fault else "Another wrong result")]


def _causes(part: TaskGrade) -> list[Cause]:
    found = causes_of(part.result)
    return [
        replace(cause, points=_points_left(part.task, cause.name)) if cause.name else cause for cause in found
    ]


def _points_left(task: Task, mistake: str) -> float | None:
    credit = task.answers.mistake(mistake).credit
    return None if credit is None else in_halves(credit, task.points)


def distribution(points: Sequence[float], max_points: float) -> list[tuple[str, int]]:
    """Return the histogram's bars as (lowest points, students). A bonus takes it beyond the maximum."""
    highest = max([max_points, *points])
    width = math.ceil((int(highest) + 1) / MAX_BARS)
    counts = Counter(max(int(value // width), 0) for value in points)
    return [(str(bar * width), counts[bar]) for bar in range(int(highest // width) + 1)]


def report_page(
    grades: Sequence[Standing], sheet: Sheet, credit: Credit, absent: Sequence[str], warnings: Sequence[str]
) -> bytes:
    points = [grade.points for grade in grades if grade.points is not None]
    max_points = grades[0].max_points if grades else sheet.max_points
    text = template("report.html").render(
        sheet=sheet,
        credit=credit,
        grades=grades,
        flagged=[grade for grade in grades if grade.status != "ok"],
        inside=dict.fromkeys(
            part.task.name for grade in grades for part in grade.tasks if part.result.inside
        ),
        absent=absent,
        warnings=warnings,
        graded=len(points),
        median=statistics.median(points) if points else None,
        bars=distribution(points, max_points),
        max_points=max_points,
        has_more=any(reached > max_points for reached in points),
        tasks=summarise_tasks(grades, sheet),
        feedback=lambda grade: f"feedback/{quote(safe_name(grade.student))}.html",
    )
    return text.encode(errors="replace")
