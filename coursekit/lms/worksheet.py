"""What Moodle's grading worksheet adds to a download: people, groups, times and warnings."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path

from coursekit.errors import CourseError
from coursekit.lms.dates import parse_time
from coursekit.lms.download import Download
from coursekit.lms.matching import is_renamed, match_rows
from coursekit.lms.participants import Columns
from coursekit.lms.submissions import Participant, Submission
from coursekit.lms.worksheet_table import COLUMNS, Row, Table, read_table

# The status is one text, which Moodle joins from its language pack.
_SUBMITTED = re.compile(r"submitted|zur bewertung abgegeben", re.IGNORECASE)
_ABSENT = r"^(no subm|keine abgabe)"
_LATE = r"\blate\b|zu spät"
_EXTENSION = re.compile(r"(?:extension|verläng)[^:]*:(.*?[0-9]:[0-9]{2}(?:\s?[AP]M)?)", re.IGNORECASE)
_STATUS_WARNINGS = {
    "Moodle shows no submission (is the worksheet old, or another assignment's?)": _ABSENT,
    "Moodle shows a draft that was never submitted": r"^(draft|entwurf)",
    "Moodle shows a late submission": _LATE,
}
_DATES = {
    "handed_in": "the time of the submission is unknown",
    "graded_at": 'Moodle skips the row unless you tick "Update von Datensätzen zulassen"',
}


@dataclass(frozen=True)
class Upload:
    """What a row shows of the participant's work. A draft is neither submitted nor absent."""

    time: datetime | None
    is_submitted: bool
    is_absent: bool


@dataclass(frozen=True)
class Worksheet:
    table: Table
    submitted: dict[str, Submission]  # by participant's number
    warnings: tuple[str, ...]
    submissions: tuple[Submission, ...]  # the download's, with their times and members
    participants: tuple[Participant, ...]

    @cached_property
    def dues(self) -> dict[str, datetime | None]:
        return {row.number: _due(row) for row in self.table.rows}

    @cached_property
    def uploads(self) -> dict[str, Upload]:
        return {row.number: _upload(row) for row in self.table.rows}


def read_worksheet(path: Path, download: Download) -> Worksheet:
    """Raises a `CourseError` if the worksheet cannot be read or does not belong to the download."""
    table = read_table(path)
    if download.system != "moodle":
        raise CourseError(
            f"{path} is Moodle's worksheet, but the submissions are not named as in Moodle's download "
            "(Name_4711_assignsubmission_file); grade the ZIP as it came, or leave out --worksheet"
        )
    submitted = match_rows(path, table, download.submissions)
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
    return Worksheet(table, submitted, warnings, submissions, tuple(people.values()))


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


def _upload(row: Row) -> Upload:
    status = row.values["status"].lower()
    time = parse_time(row.values["handed_in"])
    return Upload(time, bool(_SUBMITTED.match(status)), bool(re.search(_ABSENT, status)))


def has_work(row: Row) -> bool:
    """Moodle shows a submission, or a grade above 0."""
    return bool(_SUBMITTED.match(row.values["status"]) or re.search("[1-9]", row.values["grade"]))


def _warnings(table: Table, submitted: dict[str, Submission], download: Download) -> Iterator[str]:
    with_row = set(submitted.values())
    without_row = [submission.student for submission in download.submissions if submission not in with_row]
    present = [row for row in table.rows if row.number in submitted]
    yield from _listed("no row of the worksheet clearly fits, so enter the grade by hand", without_row)
    yield from _listed(
        "taken for one person with a new name, since the number is the same",
        [f"{submitted[r.number].name} -> {r.who}" for r in present if is_renamed(submitted[r.number], r)],
    )
    yield from _listed(
        "the grade is locked in Moodle and stays as it is", [r.who for r in present if r.is_locked]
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
        yield 'the worksheet has no comment column; "Feedback als Kommentar" in the assignment adds one'


def _listed(finding: str, names: list[str]) -> tuple[str, ...]:
    return (f"{finding}: {', '.join(names)}",) if names else ()
