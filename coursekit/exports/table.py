"""grades.csv."""

import csv
import io
from collections.abc import Iterable

from coursekit.lms.spreadsheet import as_text
from coursekit.records.standing import Standing, points_text
from coursekit.sheets.notebooks import TABLE_COLUMNS
from coursekit.sheets.sheet import Sheet


def grades_table(grades: Iterable[Standing], sheet: Sheet) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*TABLE_COLUMNS, *(as_text(task.name) for task in sheet.tasks)])
    for grade in grades:
        by_task = {part.task.name: part.points for part in grade.tasks if part.counts != "dropped"}
        totals = [points_text(grade.points), points_text(grade.max_points)]
        tasks = [points_text(by_task.get(task.name)) for task in sheet.tasks]
        writer.writerow([as_text(grade.student), grade.status, *totals, as_text(grade.note), *tasks])
    return text.getvalue().encode(errors="replace")
