"""A made-up semester with two tutors, whose commands are killed at random moments: is anything lost?"""

import argparse
import csv
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import timedelta
from functools import partial
from pathlib import Path
from urllib.parse import parse_qs, urlencode, urlsplit

from cohort import measure
from killing import Killer, Page

from coursekit.commands.init import init
from coursekit.course.folder import load_course
from tools.semester import SHEETS, Student, Week, write_semester

TUTORS = ("Tina", "Theo")
COSTS = {"Tina": 0.5, "Theo": 1.0}  # what each takes off for a forgotten module
LATE_PERCENT = 10  # for each of the two days begun


def person(page: Page, week: Week, student: Student) -> Page:
    return page.open(f"{week.sheet.name}/people?q={student.email}")


def comment_of(tutor: str, student: Student) -> str:
    return f"Modul fehlt ({tutor}, Nummer {student.index})"


def mark(week: Week, tutor: str, student: Student, page: Page) -> None:
    task = week.sheet.tasks[-1]
    key = parse_qs(urlsplit(person(page, week, student).address).query)["key"][0]
    page.open(f"{week.sheet.name}/task/{task.name}?{urlencode({'person': key})}")
    points = f"{task.points - COSTS[tutor]:g}".replace(".", ",")
    page.send("[name=points]", points=points, comment=comment_of(tutor, student))


def shares(week: Week) -> dict[str, Sequence[Student]]:
    return {tutor: week.doubtful[number :: len(TUTORS)] for number, tutor in enumerate(TUTORS)}


def lecturers_steps(week: Week) -> list[Callable[[Page], None]]:
    due, until = (f"{week.due + timedelta(days):%Y-%m-%dT%H:%M}" for days in (0, 3))

    def once(student: Student, done: str, button: str, page: Page, **typed: str) -> None:
        if not person(page, week, student).html.select(f"[value='{done}']"):
            page.send(f"[value={button}]", **typed)

    return [
        lambda page: page.open(f"{week.sheet.name}/rules").send(
            "[name=due]", due=due, percent=str(LATE_PERCENT), per_day="on"
        ),
        lambda page: person(page, week, week.extended).send("[value=extend]", until=until),
        partial(once, week.sick, "no excuse", "excuse", why="Attest"),
        partial(once, week.pair[0], "alone", "partner", partner=week.pair[1].email),
    ]


def one_week(killer: Killer, week: Week) -> None:
    name, root = week.sheet.name, killer.root
    out = f"results/{name}"

    def grade(kind: str, download: str) -> None:
        flags = "--worksheet", f"moodle/{download}.csv", "--roster", "moodle/teilnehmer.csv"
        printed = killer.run(kind, "grade", name, f"moodle/{download}.zip", "--out", out, *flags)
        (root / f"{download}.log").write_text(printed)

    grade("all", name)
    for tutor, students in shares(week).items():
        shutil.copytree(root / out, root / tutor / name)
        killer.review(f"{tutor}/{name}", tutor, [partial(mark, week, tutor, s) for s in students])
    killer.review(out, "Erika", lecturers_steps(week))
    killer.run("few", "grade", name, f"moodle/{name}-mail", "--out", out)
    for tutor in TUTORS:
        shutil.copytree(root / tutor / name / "decisions", root / out / "decisions", dirs_exist_ok=True)
    grade("few", f"{name}-later")


def table(path: Path, key: str) -> dict[str, dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row[key]: row for row in csv.DictReader(file)}


def undisturbed(root: Path, week: Week) -> dict[Student, dict[str, str]]:
    """Each notebook's grades from a run of its own, without kills and decisions."""
    name = week.sheet.name
    for source in (f"moodle/{name}-later.zip", f"moodle/{name}-mail"):
        measure(["course", "grade", name, source, "--out", f"undisturbed/{name}"], root)
    rows = table(root / "undisturbed" / name / "grades.csv", "student")
    return {s: rows[week.label(s)] for s in week.students if s not in week.absent}


def faults_of_week(out: Path, week: Week, graded: Mapping[Student, Mapping[str, str]]) -> Iterator[str]:
    """Against what the notebooks and steps must give."""
    last = week.sheet.tasks[-1]
    due = {student: float(row["points"]) for student, row in graded.items()}
    for tutor, student in ((tutor, s) for tutor, students in shares(week).items() for s in students):
        due[student] += last.points - COSTS[tutor] - float(graded[student][last.name])
    due[week.pair[1]] = due[week.pair[0]]
    due[week.late] = round(due[week.late] * (100 - 2 * LATE_PERCENT) / 100, 2)
    rows, uploaded = table(out / "grades.csv", "student"), table(out / "worksheet.csv", "E-Mail-Adresse")
    if odd := rows.keys() ^ {*map(week.label, due)}:
        yield f"rows too many or missing: {sorted(odd)}"
    for student, points in due.items():
        row = rows.get(week.label(student), {"points": "", "status": ""})
        got, lms = float(row["points"] or "nan"), uploaded[student.email]["Bewertung"].replace(",", ".")
        status = "ok" if student in (*week.doubtful, week.pair[1]) else graded[student]["status"]
        is_right = (got, row["status"]) == (points, status)
        if not is_right or (row["status"] == "ok" and float(lms or "nan") != got):
            yield f"{week.label(student)} has {row}, and {lms or 'nothing'} in the worksheet"
    for tutor, student in ((tutor, s) for tutor, students in shares(week).items() for s in students):
        page = (out / "feedback" / f"{week.label(student)}.html").read_text()
        texts = page, uploaded[student.email]["Feedback als Kommentar"]
        if not all(comment_of(tutor, student) in text for text in texts):
            yield f"{week.label(student)} lacks {tutor}'s comment"


def faults_of_list(root: Path, weeks: Sequence[Week]) -> Iterator[str]:
    listed = table(root / "zulassung.csv", "id")
    grades = [table(root / "results" / week.sheet.name / "grades.csv", "student") for week in weeks]
    if odd := listed.keys() ^ {student.matriculation for student in weeks[0].students}:
        yield f"rows too many or missing in the admission list: {sorted(odd)}"
        return
    for student in weeks[0].students:
        own = (rows.get(week.label(student), {}) for week, rows in zip(weeks, grades, strict=True))
        points = sum(float(row.get("points") or 0) for row in own)
        most = sum(week.sheet.max_points for week in weeks if student != week.sick)
        row = listed[student.matriculation]
        verdicts = ("yes",) if 2 * points >= most > 0 else ("no", "open")
        if (float(row["points"]), float(row["max_points"])) != (points, most) or row[
            "admitted"
        ] not in verdicts:
            yield f"{student.name} should have {points} of {most}, but has {row}"


def faults_of_purge(folder: Path, students: Sequence[Student]) -> Iterator[str]:
    for path in (path for path in folder.rglob("*") if path.is_file()):
        text = f"{path.relative_to(folder)} {path.read_text(errors='replace')}"
        if any(part in text for s in students for part in (s.name, s.email, s.matriculation)):
            yield f"{path} still names a student"


def semester(root: Path, size: int, sheets: int, seed: int) -> list[str]:
    init(root)
    weeks = write_semester(load_course(root), root / "moodle", size, sheets)
    killer, faults = Killer(root, seed), list[str]()
    for week in weeks:
        one_week(killer, week)
        faults += faults_of_week(root / "results" / week.sheet.name, week, undisturbed(root, week))
        print(f"{week.sheet.name}: {killer.kills.total()} kills and {len(faults)} faults so far", flush=True)
    print(killer.run("total", "total", "results", "--out", "zulassung.csv", "--pass", "50"))
    faults += faults_of_list(root, weeks)
    copies = [f"{tutor}/{week.sheet.name}" for tutor in TUTORS for week in weeks]
    killer.run("purge", "purge", "--yes", *copies)
    faults += (fault for tutor in TUTORS for fault in faults_of_purge(root / tutor, weeks[0].students))
    print(f"{size} students, {sheets} sheets, {killer.steps} steps on the page; kills: {dict(killer.kills)}")
    return faults


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=200, choices=range(40, 201), metavar="40..200")
    parser.add_argument("--sheets", type=int, default=len(SHEETS), choices=range(1, len(SHEETS) + 1))
    parser.add_argument("--seed", type=int, default=0, help="of the kills")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="a new folder in which the course stays")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        found = semester(options.keep or Path(scratch), options.students, options.sheets, options.seed)
    print("\n".join(found) or "Nothing was lost.")
    sys.exit(bool(found))
