"""Fill Moodle's grading worksheet with grades and comments, and say what the upload will change."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal

from coursekit.lms import comments
from coursekit.lms.dates import parse_time
from coursekit.lms.spreadsheet import as_text
from coursekit.lms.worksheet_table import Row, Table, parse_number

GRADES_FILE = "worksheet.csv"
COMMENTS_FILE = "worksheet-comments.csv"


@dataclass(frozen=True)
class Mark:
    points: float | None  # None until they are settled
    max_points: float
    comment: str  # German plain text


@dataclass(frozen=True)
class Filling:
    table: Table
    marks: Mapping[str, Mark]  # by participant's number
    remarks: Mapping[str, str] = field(default_factory=dict)  # likewise: comments that come without a grade

    def files(self) -> dict[str, bytes]:
        """Return the files to upload, by name. `worksheet.csv` always holds every grade.

        Moodle overwrites the comment of each row in a file with that column. So once anyone has written a
        comment in Moodle, the automatic ones move to a second file, which has only the other rows.
        """
        rows = self.table.rows
        if not any(row.has_lecturers_comment for row in rows):
            return {GRADES_FILE: self._csv(rows, with_comments=True)}
        files = {GRADES_FILE: self._csv(rows, with_comments=False)}
        if renewed := [row for row in rows if self._has_new_comment(row) and not row.has_lecturers_comment]:
            files[COMMENTS_FILE] = self._csv(renewed, with_comments=True)
        return files

    def changes(self) -> Iterator[str]:
        """Yield a line for each kind of thing that the upload replaces, or leaves to the lecturer."""
        replaced, cleared, withdrawn, zeros, outdated = [], [], [], [], []
        for row in self.table.rows:
            old, new = row.values["grade"], self._grade(row)
            was_uploaded = comments.has_automatic(row.comment)
            if row.number not in self.marks and self._number(old) and was_uploaded:
                withdrawn.append(f"{row.who} ({old})")
            if self._number(old) != self._number(new):
                if self._number(new) == 0:
                    zeros.append(row.who)
                if not new:
                    cleared.append(f"{row.who} ({old})")
                elif old not in ("", "-"):
                    replaced.append(f"{row.who} ({old} -> {new})")
            if row.has_lecturers_comment and was_uploaded and self._has_new_comment(row):
                outdated.append(row.who)
        findings = {
            "the upload replaces grades that the worksheet held": replaced,
            "earlier grades are left out, so Moodle keeps what it has": cleared,
            "Moodle keeps an uploaded grade that no longer stands, so delete it there": withdrawn,
            "Moodle after 5.1 skips a grade of 0, so there enter it by hand": zeros,
            "your comment in Moodle stays, so delete the outdated `Auswertung` in it": outdated,
        }
        for finding, names in findings.items():
            if names:
                yield f"{finding}: {', '.join(names)}"

    def _csv(self, rows: Sequence[Row], with_comments: bool) -> bytes:
        """Return these rows in UTF-8 and with commas, whatever the worksheet was saved as."""
        lines = [list(self.table.header), *(self._cells(row) for row in rows)]
        if not with_comments:
            for cells in lines:
                del cells[self.table.columns["comment"]]
        text = io.StringIO()
        csv.writer(text).writerows(lines)
        return text.getvalue().encode("utf-8-sig")

    def _cells(self, row: Row) -> list[str]:
        cells = [_passed_on(cell) for cell in row.cells]
        written = {
            "id": as_text(row.values["id"]),
            "grade": self._grade(row),
            "graded_at": _for_strtotime(row.values["graded_at"]),
            "comment": comments.as_html(self._comment(row)),
        }
        for role in written.keys() & self.table.columns.keys():
            cells[self.table.columns[role]] = written[role]
        return cells

    def _mark(self, row: Row) -> Mark | None:
        """Return none for a locked row: Moodle would skip the grade, but take the comment that tells it."""
        return None if row.is_locked else self.marks.get(row.number)

    def _grade(self, row: Row) -> str:
        mark = self._mark(row)
        if mark is None:
            kept = self._number(row.values["grade"])
            return as_text(row.values["grade"]) if kept is None else self._localised(f"{kept:f}")
        if mark.points is None or not mark.max_points:
            return ""  # Moodle skips an empty grade
        share = Decimal(str(mark.points)) / Decimal(str(mark.max_points))
        grade = (max(share, Decimal(0)) * self.table.maximum).quantize(Decimal("0.01"), ROUND_HALF_UP)
        return self._localised(f"{min(grade, self.table.maximum):.2f}")  # Moodle skips one that is too high

    def _comment(self, row: Row) -> str:
        if row.number in self.remarks:
            return comments.framed(self.remarks[row.number])
        mark = self._mark(row)
        if mark is None or mark.points is None:
            return row.values["comment"]  # an empty cell would delete it
        return comments.framed(mark.comment)

    def _has_new_comment(self, row: Row) -> bool:
        return self._comment(row) not in row.comment

    def _number(self, text: str) -> Decimal | None:
        return parse_number(text, self.table.german)

    def _localised(self, number: str) -> str:
        return number.replace(".", ",") if self.table.german else number


def _passed_on(cell: str) -> str:
    """Return a cell that Moodle ignores. A backslash before a quote would make it refuse the whole file."""
    return re.sub(r'\\(?="|\Z)', r"\\ ", as_text(cell))


def _for_strtotime(text: str) -> str:
    """Return a date that PHP can parse. Moodle skips a row without one, and cannot parse its German ones."""
    time = parse_time(text)
    return f"{time:%Y-%m-%d %H:%M}" if time else as_text(text)
