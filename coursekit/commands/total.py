"""`course total`: joins the sheets' results folders into the admission list."""

import shlex
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from coursekit.course.folder import Course
from coursekit.errors import CourseError, listed, printable
from coursekit.exports.outputs import Publisher
from coursekit.files import write_atomically
from coursekit.lms.points import read_points
from coursekit.lms.worksheet import has_work
from coursekit.lms.worksheet_table import read_table
from coursekit.records.admission import AdmissionList, Rule, admission_list, csv_file, workbook_file
from coursekit.records.admission.by_hand import admit, excuse, participant_named
from coursekit.records.admission.export import is_admission_list
from coursekit.records.admission.tried import remembered_rule
from coursekit.records.decisions import Admit, Excuse, last_words, of_kind
from coursekit.records.folder import Results
from coursekit.records.opening import open_all
from coursekit.records.people.cohorts import telling_days
from coursekit.records.people.mentions import row_key
from coursekit.records.people.one_semester import FEWEST_PEOPLE, OVERRULE, Cohort, require_one_semester
from coursekit.records.people.semester import Participant, counted
from coursekit.records.recovery import require_outside_results

MAX_SHOWN = 15
FORMATS = {".xlsx": workbook_file, ".csv": csv_file}


@dataclass(frozen=True)
class PointsFile:
    path: Path
    maximum: str | None = None
    column: str | None = None


@dataclass(frozen=True)
class Order:
    results: Sequence[Path]
    out: Path
    rule: Rule | None = None  # None if the lecturer has given no part of it
    excuse: Sequence[Sequence[str]] = ()  # pairs of a person and a sheet
    admit: Sequence[str] = ()
    points: Sequence[PointsFile] = ()
    same_semester: bool = False


def total(course: Course, order: Order) -> None:
    _check_out(order)
    tables = [read_points(file.path, file.maximum, file.column) for file in order.points]
    folders = open_all(course, order.results, order.same_semester)
    rule = order.rule or _default_rule(folders)
    admission = admission_list(folders, rule, tables)
    if not order.same_semester:
        _require_this_semesters_tables(admission, folders)
    if order.excuse or order.admit:
        _record(order, {folder.sheet.name: folder for folder in counted(folders)}, admission)
        admission = admission_list(folders, rule, tables)
    for folder in folders:
        Publisher(folder).catch_up()
    write_atomically(order.out, FORMATS[order.out.suffix.lower()](admission))
    for line in _summary(course, folders, admission, order.out):
        print(printable(line))


def _default_rule(folders: Sequence[Results]) -> Rule:
    if (on_page := remembered_rule(folders)) != Rule():
        raise CourseError(
            f"the marking page last admitted with {on_page}; say which rule holds with --pass, "
            "and with --min-sheets and --min-each if you need them"
        )
    return Rule()


def _require_this_semesters_tables(admission: AdmissionList, folders: Sequence[Results]) -> None:
    """Refuse a table of points whose dates or people suggest another semester than the sheets'."""
    sheets = Cohort("the sheets", (), days=[day for one in counted(folders) for day in telling_days(one)])
    for column in admission.tables:
        table = Cohort(str(column.table.path), (), days=column.table.days)
        require_one_semester([sheets, table], "give this semester's table")
        with_points = len({row.person for row in column.table.rows if row.entry != "absent"})
        if with_points >= FEWEST_PEOPLE and 2 * len(column.strangers) > with_points:
            raise CourseError(
                f"most people in {column.table.path} are not on the sheets, so it seems to be another "
                f"semester's, or to name them in another way; {OVERRULE}"
            )


def _check_out(order: Order) -> None:
    out = order.out
    if any(out.resolve() == file.path.resolve() for file in order.points):
        raise CourseError(f"--out {out} would overwrite the table of points; choose another name")
    if out.suffix.lower() not in FORMATS or out.is_dir():
        raise CourseError(f"--out {out}: give a file that ends in .xlsx or .csv")
    require_outside_results(out)
    if out.exists() and out.stat().st_size and not is_admission_list(out):
        raise CourseError(
            f"--out {out} would overwrite a file that is not just an admission list; choose another name"
        )


def _record(order: Order, folders: dict[str, Results], admission: AdmissionList) -> None:
    """Nothing is saved unless all the names are clear."""
    everyone = [row.participant for row in admission.rows if row.participant.standings]
    if unknown := [sheet for _, sheet in order.excuse if sheet not in folders]:
        raise CourseError(f"--excuse takes a person and then one of {', '.join(folders)}, not `{unknown[0]}`")
    excused = [(participant_named(who, everyone), sheet) for who, sheet in order.excuse]
    admitted = [participant_named(who, everyone) for who in order.admit]
    for participant, sheet in excused:
        _refuse_overruling("--excuse", participant, Excuse, [folders[sheet]])
    for participant in admitted:
        _refuse_overruling("--admit", participant, Admit, folders.values())
    for participant, sheet in excused:
        excuse(folders[sheet], participant)
    for participant in admitted:
        admit(list(folders.values()), participant, True)


def _refuse_overruling(
    flag: str, participant: Participant, kind: type[Admit | Excuse], folders: Iterable[Results]
) -> None:
    """The flag may have been left in the command."""
    said = (decision for folder in folders for decision in of_kind(kind, folder.decisions()))
    for word in last_words([d for d in said if d.action.person in participant.person.keys]):
        if word.action != kind(word.action.person):
            raise CourseError(
                f"{word.step.by} has decided otherwise about {participant.person.name}; "
                f"leave out {flag}, or change that in `course review`"
            )


def _summary(
    course: Course, folders: Sequence[Results], admission: AdmissionList, out: Path
) -> Iterator[str]:
    rows, most = admission.rows, float(sum(admission.columns.values()))
    yield f"{_people(len(rows))}: {admission.counts}. Written to {out}."
    yield f"Admitted with {admission.rule}; {most:g} points in {', '.join(admission.columns)}."
    for table in (column.table for column in admission.tables):
        yield f"The column `{table.title}` of {table.path} counts, out of {float(table.maximum):g}."
    still_open = [
        f"{row.name} ({row.id}): {'; '.join(row.notes)}"
        for row in rows
        if row.admitted == "open" and row.participant.standings
    ]
    strangers = [f"{row.name}: {row.notes[0]}" for row in rows if not row.participant.standings]
    settle = f"`course review {shlex.join(str(folder.out) for folder in counted(folders))}`"
    settle += ", or in the table of points" if admission.tables else ""
    sections = {
        f"Open, until you settle it with {settle}": still_open,
        "Open, with a row of their own": strangers,
        "Mind": list(_remarks(course, folders, admission)),
    }
    for title, entries in sections.items():
        yield from ["", f"{title}:", *(f"  {entry}" for entry in entries[:MAX_SHOWN])] if entries else []
        yield from [f"  and {len(entries) - MAX_SHOWN} more"] if entries[MAX_SHOWN:] else []


def _remarks(course: Course, folders: Sequence[Results], admission: AdmissionList) -> Iterator[str]:
    given = [folder.sheet.name for folder in folders]
    if practice := [sheet for sheet in given if sheet not in admission.columns]:
        yield f"practice sheets never count: {', '.join(practice)}"
    if lacking := [sheet for sheet in course.published if sheet not in (*given, *course.practice)]:
        yield f"published, but not in this list: {', '.join(lacking)}"
    for column in (column for column in admission.tables if column.left_out):
        yield f"{column.name}: no points and on no sheet, so left out: {listed(column.left_out)}"
    if staff := [person.name for person in admission.staff]:
        yield f"only on Moodle's list of participants, so taken for staff and left out: {listed(staff)}"
    without = [row.id for row in admission.rows if not row.participant.person.matriculation]
    if not any(folder.listings.keys() & {"worksheet", "list"} for folder in folders):
        yield "`course grade … --roster FILE` adds matriculation numbers, and those who never handed in"
    elif without and len(without) == len(admission.rows):
        yield "no matriculation numbers are known; `course grade … --roster FILE` adds them"
    elif without:
        yield f"no matriculation number, so check whose work this is: {listed(without)}"
    for folder in (folder for folder in folders if folder.sheet.name in admission.columns):
        yield from _maybe_missed(folder, admission)
    if admission.unsure:
        yield f"{_people(len(admission.unsure))} may be on the list twice; `course review` asks who is who"
    settled = (row for row in admission.rows if row.admitted != "open")
    if doubts := sum(
        any(row.status(s) in ("review", "unreadable") for s in admission.columns) for row in settled
    ):
        yield f"the points of {_people(doubts)} may still change, but not their admission"
    yield from (f"{folder.out}: {warning}" for folder in folders for warning in folder.warnings)


def _maybe_missed(folder: Results, admission: AdmissionList) -> Iterator[str]:
    """Those who are refused and have no work on this sheet, though the LMS may hold some."""
    sheet = folder.sheet.name
    refused = [row for row in admission.rows if row.admitted == "no" and row.status(sheet) == "absent"]
    if refused and any(a.last.system == "ilias" and a.last.group for a in folder.accounts.values()):
        yield f"{sheet}: ILIAS names only who uploaded for a team; check {listed([r.name for r in refused])}"
    if refused and folder.store.worksheet.exists():
        keys = {
            row_key(sheet, row.number) for row in read_table(folder.store.worksheet).rows if has_work(row)
        }
        if lacking := [row.name for row in refused if keys & row.participant.person.keys]:
            yield f"{sheet}: Moodle shows a submission or a grade that is not here for {listed(lacking)}"


def _people(count: int) -> str:
    return "1 person" if count == 1 else f"{count} people"
