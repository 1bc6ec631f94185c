"""Joins the sheets into one row a person, and says what keeps a row open."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations

from coursekit.errors import CourseError
from coursekit.lms.points import PointsTable
from coursekit.records.admission.points_column import PointsColumn
from coursekit.records.admission.rule import Cell, Rule, Verdict
from coursekit.records.admission.sheet_column import SheetColumn
from coursekit.records.decisions import Admit, Remove
from coursekit.records.folder import Results
from coursekit.records.people.person import Person, Unsure
from coursekit.records.people.semester import Participant, counted, join

Column = SheetColumn | PointsColumn


@dataclass(frozen=True)
class Row:
    participant: Participant
    id: str
    name: str
    cells: dict[str, Cell]  # by column
    points: Fraction
    max_points: Fraction
    admitted: Verdict
    notes: tuple[str, ...]  # what is unsettled, and what was decided by hand

    def status(self, column: str) -> str:
        return self.cells[column].status


@dataclass(frozen=True)
class AdmissionList:
    rule: Rule
    columns: dict[str, Fraction]  # the sheets and the tables of points, with their maxima
    rows: tuple[Row, ...]
    unsure: tuple[Unsure, ...]
    staff: tuple[Person, ...]  # who are left out
    tables: tuple[PointsColumn, ...]

    @property
    def counts(self) -> str:
        count = Counter(row.admitted for row in self.rows)
        return f"{count['yes']} yes, {count['no']} no, {count['open']} open"


def admission_list(
    folders: Sequence[Results], rule: Rule, tables: Sequence[PointsTable] = ()
) -> AdmissionList:
    """Return the list. The sheets keep the folders' order, and practice sheets are left out."""
    if not (folders := counted(folders)):
        raise CourseError("these are only practice sheets, which never count")
    semester = join(folders)
    if rule.sheets > len(folders):
        raise CourseError(f"{rule.sheets} sheets are required, but only {len(folders)} count here")
    worksheets = (listing for folder in folders for listing in folder.listings.get("worksheet", ()))
    groups = {entry.person.group for listing in worksheets for entry in listing.entries}
    columns: list[Column] = [SheetColumn(folder, groups) for folder in folders]
    participants = list(semester.participants)
    from_elsewhere = tuple(PointsColumn(table, semester.participants) for table in tables)
    for column in from_elsewhere:
        if any(other.name == column.name for other in columns):
            raise CourseError(f"the list has a column {column.name} already; rename {column.table.path}")
        columns.append(column)
        participants += column.strangers
    for earlier, later in combinations(from_elsewhere, 2):
        later.require_other_test(earlier)
    rows = sorted((_row(participant, columns, rule) for participant in participants), key=_by_surname)
    maxima = {column.name: column.max_points for column in columns}
    return AdmissionList(rule, maxima, tuple(rows), semester.unsure, semester.staff, from_elsewhere)


def _row(participant: Participant, columns: Sequence[Column], rule: Rule) -> Row:
    person = participant.person
    cells = {column.name: column.cell(participant) for column in columns}
    by_points = rule.verdict([column.outcomes(participant) for column in columns])
    return Row(
        participant,
        person.matriculation or person.label,
        person.name,
        cells,
        sum((cell.points or Fraction(0) for cell in cells.values()), Fraction(0)),
        sum((column.max_points for column in columns if cells[column.name].status != "excused"), Fraction(0)),
        _with_lecturers_word(participant, by_points) if participant.standings else "open",
        tuple(dict.fromkeys(_notes(participant, columns, rule))),
    )


def _with_lecturers_word(participant: Participant, by_points: Verdict) -> Verdict:
    disputed = [decision.action for question in participant.conflicts for decision in question.decisions]
    words = {action.admitted for action in disputed if isinstance(action, Admit)} or {participant.admitted}
    verdicts: set[Verdict] = {by_points if word is None else "yes" if word else "no" for word in words}
    if any(isinstance(action, Remove) for action in disputed):
        verdicts.add("no")
    return verdicts.pop() if len(verdicts) == 1 else "open"


def _notes(participant: Participant, columns: Sequence[Column], rule: Rule) -> Iterator[str]:
    if participant.admitted is not None:
        yield "admitted by hand" if participant.admitted else "refused by hand"
    if participant.person.is_anonymous and participant.standings:
        yield "marked blind, so this person's sheets cannot be joined"
    for column in columns:
        yield from (f"{column.name}: {note}" for note in column.notes(participant))
    on_sheets = {question for standing in participant.standings.values() for question in standing.questions}
    yield from (question.text for question in participant.conflicts if question not in on_sheets)
    if all(column.cell(participant).status == "excused" for column in columns):
        yield "excused from every sheet, so only you can decide"
    if rule.sheets:
        done = sum(all(map(rule.is_done, column.outcomes(participant))) for column in columns)
        if done < rule.sheets:
            yield f"{done} of the {rule.sheets} required sheets"


def _by_surname(row: Row) -> tuple[list[str], str]:
    return row.name.casefold().translate(str.maketrans("äöü", "aou")).split()[::-1], row.id
