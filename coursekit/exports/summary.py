"""The last words of `course grade`: what was done, who needs a look, and what to do next."""

import shlex
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from coursekit.errors import listed, printable
from coursekit.exports.outputs import Publication
from coursekit.exports.report import summarise_tasks
from coursekit.exports.uploads import kept_worksheet
from coursekit.lms.filling import COMMENTS_FILE
from coursekit.lms.upload import upload_advice
from coursekit.records.folder import Results
from coursekit.records.standing import Standing, points_text

MAX_FLAGGED = 25


def summary(results: Results, published: Publication, graded_now: int) -> list[str]:
    grades, before, sheet = published.grades, results.index.points, results.sheet
    count = Counter(grade.status for grade in grades)
    total = f"{len(grades)} submission{'s' * (len(grades) != 1)}"
    unchanged = f" ({graded_now} graded now, {len(grades) - graded_now} unchanged)" if before else ""
    statuses = f"{count['ok']} ok, {count['review']} review, {count['unreadable']} unreadable"
    worksheet = kept_worksheet(results)
    sections = {
        "Need a look": list(_flagged(grades)),
        "Points moved": list(_moved(results, grades, before)),
        "Mind": [*_suspect_tests(results, grades), *_absent(published), *published.warnings],
        "To settle a review": list(_how_to_settle(results, grades, worksheet is not None)),
        f"In {results.out}": [
            "grades.csv, report.html, feedback/",
            *upload_advice(published.addresses, worksheet, (results.out / COMMENTS_FILE).exists()),
        ],
    }
    lines = [f"{sheet.name}: {total}{unchanged}: {statuses}. Credit: {results.index.credit}."]
    for title, entries in sections.items():
        lines += ["", f"{title}:", *(f"  {entry}" for entry in entries)] if entries else []
    return [printable(line) for line in lines]


def _flagged(grades: Sequence[Standing]) -> Iterator[str]:
    flagged = [grade for grade in grades if grade.status != "ok"]
    flagged.sort(key=lambda grade: grade.status != "unreadable")  # these have no points at all
    yield from (f"{grade.student} ({grade.status}): {grade.note}" for grade in flagged[:MAX_FLAGGED])
    if len(flagged) > MAX_FLAGGED:
        yield f"and {len(flagged) - MAX_FLAGGED} more in report.html"


def _moved(results: Results, grades: Sequence[Standing], before: Mapping[str, float | None]) -> Iterator[str]:
    vanished = {label: points for label, points in before.items() if points}
    for grade in grades if before else ():
        now = points_text(grade.points) or "none"
        own = (results.accounts[key] for key in sorted(grade.person.keys) if key in results.accounts)
        labels = [*(m.label for m in grade.person.mentions), *(label for a in own for label in a.labels)]
        for known in labels:
            vanished.pop(known, None)
        if (label := next((label for label in labels if label in before), None)) is None:
            yield f"{grade.student}: new, {now}"
        elif label != grade.student:
            yield f"{grade.student}, formerly {label}: {points_text(before[label]) or 'none'} -> {now}"
        elif before[label] != grade.points:
            yield f"{grade.student}: {points_text(before[label]) or 'none'} -> {now}"
    yield from (f"{label}: {points_text(points)} -> no row" for label, points in vanished.items())


def _suspect_tests(results: Results, grades: Sequence[Standing]) -> Iterator[str]:
    for task in summarise_tasks(grades, results.sheet):
        if task.is_suspect:
            yield f"{task.states['right']} of {task.tried} passed {task.task.name}; is its test at fault?"


def _absent(published: Publication) -> list[str]:
    return [f"no submission: {listed(published.absent)}"] if published.absent else []


def _how_to_settle(results: Results, grades: Sequence[Standing], has_worksheet: bool) -> Iterator[str]:
    if all(grade.status == "ok" for grade in grades):
        return
    yield f"To see the work and give points: course review {shlex.quote(str(results.out))}"
    if doubtful := [grade.student for grade in grades if any(q.can_accept for q in grade.questions)]:
        yield f"To accept the points as they are, add --confirm={shlex.quote(doubtful[0])}, and so on."
    if has_worksheet:
        yield "Until then, a review has no grade in worksheet.csv."
