"""Fill in Moodle's grading worksheet."""

import csv
import html
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import ROUND_HALF_UP, Decimal
from functools import cached_property
from pathlib import Path
from typing import Literal

from coursekit.errors import CourseError
from coursekit.lms.dates import parse_time
from coursekit.lms.download import Download
from coursekit.lms.matching import is_renamed, match_rows
from coursekit.lms.participants import Columns
from coursekit.lms.spreadsheet import as_text
from coursekit.lms.submissions import Participant, Submission
from coursekit.lms.worksheet_table import COLUMNS, Row, Table, parse_number, read_table

# The frame tells a comment of an earlier run, which is replaced, from the lecturer's own, which stays.
_COMMENT = "Auswertung: {} (automatisch erstellt)"
_EARLIER_COMMENT = re.compile(r"Auswertung: .*?\(automatisch erstellt\)", re.DOTALL)
_SUBMITTED = re.compile(r"submitted|zur bewertung abgegeben", re.IGNORECASE)
_LATE = r"\blate\b|zu spät"
_EXTENSION = re.compile(r"(?:extension|verläng)[^:]*:(.*?[0-9]:[0-9]{2}(?:\s?[AP]M)?)", re.IGNORECASE)
_STATUS_WARNINGS = {
    "Moodle shows no submission (is the worksheet old, or another assignment's?)": r"^(no subm|keine abgabe)",
    "Moodle shows a draft that was never submitted": r"^(draft|entwurf)",
    "Moodle shows a late submission": _LATE,
}
_DATES = {
    "handed_in": "the time of the submission is unknown",
    "graded_at": 'Moodle skips the row unless you tick "Allow updating records"',
}


@dataclass(frozen=True)
class Mark:
    submission: Submission
    status: Literal["ok", "review", "unreadable"]
    points: float | None
    max_points: float
    comment: str  # one German line of plain text


@dataclass(frozen=True)
class Worksheet:
    table: Table
    submitted: dict[str, Submission]  # by participant's number
    without_submission: tuple[str, ...]
    warnings: tuple[str, ...]
    submissions: tuple[Submission, ...] = ()  # the download's, with their times and members
    participants: tuple[Participant, ...] = ()

    @cached_property
    def dues(self) -> dict[str, datetime | None]:
        return {row.number: _due(row) for row in self.table.rows}

    def filled(self, marks: Iterable[Mark]) -> bytes:
        """The file to upload: UTF-8 and commas, whatever the worksheet was saved as."""
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(self.table.header)
        for row, mark in self._marked_rows(marks):
            cells = [as_text(cell) for cell in row.cells]
            # Moodle stores the comment as it stands, so the lecturer's own gets no apostrophe.
            written = {
                "id": as_text(row.values["id"]),
                "grade": self._grade(row, mark),
                "graded_at": _for_strtotime(row.values["graded_at"]),
                "comment": _comment(row, mark, self.table),
            }
            for role in written.keys() & self.table.columns.keys():
                cells[self.table.columns[role]] = written[role]
            writer.writerow(cells)
        return text.getvalue().encode("utf-8-sig")

    def changes(self, marks: Iterable[Mark]) -> tuple[str, ...]:
        """For the summary: the worksheet's grades that `filled` does not keep, and those Moodle may skip."""
        replaced, cleared, zeros, withdrawn = [], [], [], []
        for row, mark in self._marked_rows(marks):
            old, new = row.values["grade"], self._grade(row, mark)
            if row.number not in self.submitted and self._number(old) and _is_ours(row):
                withdrawn.append(f"{row.who} ({old})")
            if mark and self._number(new) == 0 != self._number(old):
                zeros.append(row.who)
            if mark and old not in ("", "-") and self._number(old) != self._number(new):
                if new:
                    replaced.append(f"{row.who} ({old} -> {new})")
                else:
                    cleared.append(f"{row.who} ({old})")
        return (
            *_listed("the upload replaces grades that the worksheet held", replaced),
            *_listed("earlier grades are left out, so Moodle keeps what it has", cleared),
            *_listed("Moodle keeps an uploaded grade that no longer stands, so delete it there", withdrawn),
            *_listed("Moodle after 5.1 skips a grade of 0, so there enter it by hand", zeros),
        )

    def _marked_rows(self, marks: Iterable[Mark]) -> Iterator[tuple[Row, Mark | None]]:
        by_student = {mark.submission.student: mark for mark in marks}
        for row in self.table.rows:
            submission = self.submitted.get(row.number)
            mark = by_student.get(submission.student) if submission else None
            # Moodle would skip a locked grade, but take the comment that announces it.
            yield row, None if mark and mark.status == "ok" and _is_locked(row) else mark

    def _grade(self, row: Row, mark: Mark | None) -> str:
        if mark is None:
            kept = row.values["grade"]
            number = self._number(kept)
            return as_text(kept) if number is None else self._localised(f"{number:f}")
        if mark.status != "ok" or mark.points is None or not mark.max_points:
            return ""  # Moodle skips an empty grade
        share = Decimal(str(mark.points)) / Decimal(str(mark.max_points))
        grade = (max(share, Decimal(0)) * self.table.maximum).quantize(Decimal("0.01"), ROUND_HALF_UP)
        return self._localised(f"{min(grade, self.table.maximum):.2f}")  # Moodle skips one that is too high

    def _number(self, text: str) -> Decimal | None:
        return parse_number(text, self.table.german)

    def _localised(self, number: str) -> str:
        return number.replace(".", ",") if self.table.german else number


def read_worksheet(path: Path, download: Download) -> Worksheet:
    """Raises a `CourseError` if the worksheet cannot be read or does not belong to the download."""
    table = read_table(path)
    if download.system != "moodle":
        raise CourseError(
            f"{path} is Moodle's worksheet, but the submissions are not named as in Moodle's download "
            "(Name_4711_assignsubmission_file); grade the ZIP as it came, or leave out --worksheet"
        )
    submitted = match_rows(path, table, download.submissions)
    absent = tuple(row.who for row in table.rows if row.number not in submitted)
    columns = Columns.of(table.header)
    people = {
        row.number: replace(
            columns.person(row.cells),
            name=" ".join(row.values["name"].split()),
            group=" ".join(row.values["group"].split()),
            lms_id=row.number,
        )
        for row in table.rows
    }
    rows: dict[Submission, list[Row]] = defaultdict(list)
    for row in table.rows:
        if row.number in submitted:
            rows[submitted[row.number]].append(row)
    submissions = tuple(
        _described(submission, rows[submission], people) for submission in download.submissions
    )
    warnings = tuple(_warnings(table, submitted, download))
    return Worksheet(table, submitted, absent, warnings, submissions, tuple(people.values()))


def _described(submission: Submission, rows: list[Row], people: dict[str, Participant]) -> Submission:
    """A group is in time if any of its members is."""
    if not rows:
        return submission
    return replace(
        submission,
        handed_in=max(filter(None, (parse_time(row.values["handed_in"]) for row in rows)), default=None),
        late=all(re.search(_LATE, row.values["status"].lower()) for row in rows),
        due=max(filter(None, map(_due, rows)), default=None),
        group=rows[0].values["group"],
        members=tuple(people[row.number] for row in rows),
    )


def _due(row: Row) -> datetime | None:
    extension = _EXTENSION.search(row.values["status"])
    return parse_time(extension[1] if extension else row.values["due"])


def _for_strtotime(text: str) -> str:
    """Moodle skips a row if it cannot parse this date, and it cannot parse its own German ones."""
    time = parse_time(text)
    return f"{time:%Y-%m-%d %H:%M}" if time else as_text(text)


def _comment(row: Row, mark: Mark | None, table: Table) -> str:
    old = row.cells[table.columns["comment"]] if "comment" in table.columns else ""
    if mark is None or mark.status != "ok" or mark.points is None:
        return old  # an empty cell would delete the comment in Moodle
    ours = _COMMENT.format(as_text(html.escape(" ".join(mark.comment.split()), quote=False)))
    return f"{_EARLIER_COMMENT.sub('', old).strip()} {ours}".lstrip()


def has_work(row: Row) -> bool:
    """Moodle shows a submission, or a grade above 0."""
    return bool(_SUBMITTED.match(row.values["status"]) or re.search("[1-9]", row.values["grade"]))


def _is_ours(row: Row) -> bool:
    return bool(_EARLIER_COMMENT.search(row.values["comment"]))


def _is_locked(row: Row) -> bool:
    return row.values["changeable"].casefold() in ("no", "nein")


def _warnings(table: Table, submitted: dict[str, Submission], download: Download) -> Iterator[str]:
    with_row = set(submitted.values())
    without_row = [submission.student for submission in download.submissions if submission not in with_row]
    present = [row for row in table.rows if row.number in submitted]
    absent = [row for row in table.rows if row.number not in submitted]
    yield from _listed("no row of the worksheet clearly fits, so enter the grade by hand", without_row)
    yield from _listed(
        "taken for one person with a new name, since the number is the same",
        [f"{submitted[r.number].name} -> {r.who}" for r in present if is_renamed(submitted[r.number], r)],
    )
    yield from _listed(
        "the grade is locked in Moodle and stays as it is", [r.who for r in present if _is_locked(r)]
    )
    yield from _listed(
        "Moodle shows a submission that the download lacks",
        [row.who for row in absent if _SUBMITTED.match(row.values["status"])],
    )
    for warning, pattern in _STATUS_WARNINGS.items():
        yield from _listed(
            warning, [r.who for r in present if re.search(pattern, r.values["status"].lower())]
        )
    yield from _listed(
        "Moodle will skip identifiers that have lost their prefix",
        [row.number for row in table.rows if row.values["id"] == row.number],
    )
    yield from _listed(
        "worksheet lines without a participant are left out", list(map(str, table.skipped_lines))
    )
    for role, consequence in _DATES.items():
        unclear = [r.who for r in present if r.values[role].strip("-'") and not parse_time(r.values[role])]
        yield from _listed(f"`{COLUMNS[role][table.german]}` is no clear date, so {consequence}", unclear)
    if "name" not in table.columns and "group" not in table.columns:
        yield "the worksheet has no names, so its rows were matched by number alone"
    if "comment" not in table.columns:
        yield "the worksheet has no comment column; enable `Feedback comments` in the assignment to get one"


def _listed(finding: str, names: list[str]) -> tuple[str, ...]:
    return (f"{finding}: {', '.join(names)}",) if names else ()
