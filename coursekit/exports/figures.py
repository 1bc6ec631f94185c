"""mistakes.csv: how each task went, without anything that tells who or shows a student's work."""

import csv
import io
from collections import Counter, defaultdict
from collections.abc import Iterable

from coursekit.exports.report import causes_of
from coursekit.grader.judge.results import Result
from coursekit.lms.spreadsheet import as_text

STATES = ("right", "wrong", "blank")


def figures_table(sheet: str, results: Iterable[Result]) -> bytes:
    """A row for each mistake, by the tests' verdicts; a task without any has one row."""
    by_task = defaultdict(list)
    for task in (task for result in results for task in result.tasks):
        by_task[task.name].append(task)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["sheet", "task", "submissions", *STATES, "mistake", "says", "count"])
    for name, tasks in by_task.items():
        states = Counter[str](task.state for task in tasks)
        head = [as_text(sheet), as_text(name), len(tasks), *(states[state] for state in STATES)]
        found = Counter((c.name, c.text) for task in tasks if task.state == "wrong" for c in causes_of(task))
        rows = [[*map(as_text, cause), count] for cause, count in found.most_common()]
        writer.writerows([*head, *row] for row in rows or [["", "", 0]])
    return text.getvalue().encode("utf-8-sig", errors="replace")
