"""Writes a results folder's outputs from results and decisions. Each is replaced whole or not at all."""

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from coursekit.course.folder import SETTINGS_FILE
from coursekit.errors import CourseError, listed
from coursekit.exports.feedback import FeedbackWriter
from coursekit.exports.formgrader import prepare_folder
from coursekit.exports.gradebook import Gradebook
from coursekit.exports.report import report_page
from coursekit.exports.table import grades_table
from coursekit.exports.uploads import addresses, fill_worksheet, write_feedback_zip
from coursekit.files import safe_name, write_atomically
from coursekit.lms.upload import Addresses
from coursekit.records.folder import Results
from coursekit.records.locks import locked
from coursekit.records.people.table import BLIND
from coursekit.records.readiness import require_ready
from coursekit.records.standing import Standing, is_staff
from coursekit.records.store import sha256

TRIES = 10  # each fails only if a mark is entered in the formgrader at that very moment


@dataclass(frozen=True)
class Publication:
    grades: Sequence[Standing]  # the rows of grades.csv
    absent: Sequence[str]
    warnings: Sequence[str]
    addresses: Addresses


class Publisher:
    """Remembers what it wrote, so that the next time costs only the people who changed."""

    def __init__(self, results: Results) -> None:
        self.results, self.out = results, results.out
        self._gradebook = Gradebook(results)
        self._pages: dict[Standing, bytes] = {}
        self._signature = b""
        self._basis_file = results.store.folder / "published-from"

    def refresh(self, remarks: Sequence[str] = ()) -> Publication:
        """`remarks` on the download go into the report too."""
        results = self.results
        with locked(results.store.folder / "publishing"):
            if not (results.store.folder / "index.json").exists():  # purged while this waited for the lock
                raise CourseError(f"{self.out} has been purged")
            require_ready(results)
            basis = self._basis()
            is_lost = bool(results.index.points) and not self._gradebook.path.exists()
            standings, grades = self._write_gradebook()
            prepare_folder(self.out, results.sheet)
            results.journal.make_folder()
            readers = [standing for standing in standings if standing.has_feedback]
            self._write_pages(readers)
            to, pages = addresses(results, readers), {one.student: self._pages[one] for one in readers}
            write_feedback_zip(self.out / "feedback.zip", to, pages.__getitem__)
            warnings = [*self._warnings(grades, is_lost), *remarks, *fill_worksheet(results, standings)]
            absent = self._absent(standings)
            report = report_page(grades, results.sheet, results.index.credit, absent, warnings)
            write_atomically(self.out / "report.html", report)
            write_atomically(self.out / "grades.csv", grades_table(grades, results.sheet))
            write_atomically(self._basis_file, basis)
        return Publication(grades, absent, warnings, to)

    def catch_up(self) -> None:
        """Write the outputs if a step has come since, as when the marking page was killed after a mark."""
        if not (self._basis_file.exists() and self._basis_file.read_bytes() == self._basis()):
            self.refresh()

    def _basis(self) -> bytes:
        """Return a hash of all that the outputs follow from."""
        standings, steps = self.results.snapshot()
        people = [(sorted(s.person.keys), s.file, s.points) for s in standings.values()]
        return sha256(ascii((sorted(steps), people, self.results.index.sheet_hash)).encode()).encode()

    def _write_gradebook(self) -> tuple[list[Standing], list[Standing]]:
        for attempt in range(TRIES):
            standings, steps = self.results.snapshot(reread=attempt > 0)
            grades = [grade for grade in standings.values() if grade.has_row and not grade.removed]
            if self._gradebook.write(grades, steps):
                return list(standings.values()), grades
        raise CourseError(f"{self._gradebook.path} keeps changing; close the formgrader and try again")

    def _absent(self, standings: Sequence[Standing]) -> list[str]:
        without_work = (s for s in standings if s.status == "absent" and not s.removed)
        has_worksheet = self.results.has_named_worksheet
        return [s.person.name for s in without_work if not is_staff(s.person, [s], has_worksheet)]

    def _write_pages(self, grades: Sequence[Standing]) -> None:
        results, last_writer = self.results, self.results.store.folder / "published"
        are_ours = last_writer.exists() and last_writer.read_bytes() == self._signature != b""
        known, self._signature = self._pages if are_ours else {}, secrets.token_hex().encode()
        last_writer.write_bytes(b"")  # until all are written
        writer = FeedbackWriter(results.course, results.sheet)
        self._pages = {grade: self._pages.get(grade) or writer.page(grade) for grade in grades}
        for grade, page in self._pages.items():
            if grade not in known:
                write_atomically(self._page(grade.student), page)
        labels = {label for account in results.accounts.values() for label in account.labels}
        labels |= {mention.label for mention in results.mentions}
        current = {grade.student.casefold() for grade in grades}
        for label in (label for label in labels if label.casefold() not in current):
            self._page(label).unlink(missing_ok=True)  # of a former name, or of someone removed
        last_writer.write_bytes(self._signature)

    def _page(self, student: str) -> Path:
        return self.out / "feedback" / f"{safe_name(student)}.html"

    def _warnings(self, grades: Sequence[Standing], lost_gradebook: bool) -> Iterator[str]:
        results, credit = self.results, self.results.index.credit
        if credit != results.sheet.credit:
            yield (
                f"this folder keeps its rule of credit, {credit}; "
                f"--credit {results.sheet.credit} regrades it by the course's"
            )
        if results.course.url and not results.course.is_online:
            yield f"`url` in {SETTINGS_FILE} must start with https://; until then the feedback has no links"
        if lost_gradebook:
            yield (
                "gradebook.db was missing and is made anew from decisions/; "
                "only what was entered in the formgrader since the last command is not in it"
            )
        yield from results.warnings
        if unsure := [doubt for doubt in results.unsure() if doubt.why != BLIND]:
            pairs = [f"{d.person.label} ({' or '.join(other.label for other in d.others)}?)" for d in unsure]
            yield f"say in `course review` who is who: {listed(pairs)}"
        if late := [f"{grade.student} ({grade.late})" for grade in grades if grade.late]:
            yield f"late: {listed(late)}"
        versions = ((grade.student, grade.version) for grade in grades if not grade.late and grade.version)
        untimed = [student for student, v in versions if not (v.handed_in or v.by_hand or v.part_of)]
        if untimed and results.rules().deadline:
            yield f"no time of handing in is known, so the deadline does not apply to: {listed(untimed)}"
