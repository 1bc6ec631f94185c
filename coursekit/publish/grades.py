"""A student's grade: the judge's result, with the lecturer's own marks on top."""

import csv
import io
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from coursekit.lms.spreadsheet import as_text
from coursekit.results.records import TaskResult
from coursekit.results.store import Record
from coursekit.sheets.notebooks import TABLE_COLUMNS
from coursekit.sheets.sheet import Sheet, Task

OLDER_MARKS = "your marks in the formgrader were given for an earlier submission"


@dataclass(frozen=True)
class Manual:
    """What the lecturer entered in the formgrader for one task."""

    points: float | None = None
    extra: float = 0.0
    comment: str = ""


@dataclass(frozen=True)
class TaskGrade:
    task: Task
    result: TaskResult
    manual: Manual

    @property
    def points(self) -> float | None:
        """None while a written answer is not marked."""
        if self.manual.points is not None:
            return self.manual.points + self.manual.extra
        return None if self.result.state == "manual" else self.result.points + self.manual.extra

    @property
    def state(self) -> Literal["right", "partly", "wrong", "blank", "manual"]:
        points = self.points
        if points is None or (self.manual.points is None and points == 0):
            return self.result.state
        return "right" if points >= self.task.points else "partly" if points > 0 else "wrong"

    @property
    def doubts(self) -> list[str]:
        if self.manual.points is None:
            return [str(doubt) for doubt in self.result.doubts]
        in_range = 0 <= self.manual.points <= self.task.points
        return [] if in_range else [f"you gave {self.manual.points:g} of {self.task.points:g} points"]


@dataclass(frozen=True)
class Grade:
    record: Record
    tasks: tuple[TaskGrade, ...]
    max_points: float
    doubts: tuple[str, ...] = ()  # those not yet confirmed

    @property
    def student(self) -> str:
        return self.record.student

    @property
    def unmarked(self) -> list[str]:
        return [grade.task.name for grade in self.tasks if grade.points is None]

    @property
    def status(self) -> Literal["ok", "review", "unreadable"]:
        if self.record.result.unreadable:
            return "unreadable"
        return "review" if self.doubts or self.unmarked else "ok"

    @property
    def points(self) -> float | None:
        if self.status == "unreadable":
            return None
        return round(sum(grade.points or 0.0 for grade in self.tasks), 6)

    @property
    def note(self) -> str:
        unmarked = [f"not marked yet: {', '.join(self.unmarked)}"] if self.unmarked else []
        return self.record.result.unreadable or "; ".join([*self.doubts, *unmarked])


def grade_of(record: Record, sheet: Sheet, manual: Mapping[str, Manual]) -> Grade:
    results = {result.name: result for result in record.result.tasks}
    tasks = tuple(
        TaskGrade(task, results[task.name], manual.get(task.name, Manual()))
        for task in sheet.tasks
        if task.name in results
    )
    doubts = [str(doubt) for doubt in record.result.doubts]
    doubts += [f"{grade.task.name}: {doubt}" for grade in tasks for doubt in grade.doubts]
    doubts += [OLDER_MARKS] if record.marks_are_older else []
    return Grade(record, tasks, sheet.max_points, tuple(d for d in doubts if d not in record.confirmed))


def outdated(grade: Grade) -> Grade:
    return replace(grade, doubts=(*grade.doubts, "graded with earlier tests, and missing from this download"))


def points_text(points: float | None) -> str:
    return "" if points is None else f"{points:.10g}"


def grades_table(grades: Iterable[Grade], sheet: Sheet) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*TABLE_COLUMNS, *(as_text(task.name) for task in sheet.tasks)])
    for grade in grades:
        by_task = {part.task.name: part.points for part in grade.tasks}
        totals = [points_text(grade.points), points_text(grade.max_points)]
        tasks = [points_text(by_task.get(task.name)) for task in sheet.tasks]
        writer.writerow([as_text(grade.student), grade.status, *totals, as_text(grade.note), *tasks])
    return text.getvalue().encode(errors="replace")
