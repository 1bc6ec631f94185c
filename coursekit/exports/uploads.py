"""What goes back into the LMS, for the people as they stand now: worksheet.csv and feedback.zip."""

import zipfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from coursekit.exports.feedback import one_line
from coursekit.files import replacing, write_atomically
from coursekit.lms.filling import COMMENTS_FILE, GRADES_FILE, Filling, Mark
from coursekit.lms.upload import Addresses, feedback_entries, moodle_folder
from coursekit.lms.worksheet_table import Table, read_table
from coursekit.records.folder import Results
from coursekit.records.lines import Stamp, stamp
from coursekit.records.people.mentions import row_key, worksheet_rows
from coursekit.records.people.person import Mention
from coursekit.records.standing import Standing


def addresses(results: Results, grades: Sequence[Standing]) -> Addresses:
    """Return where each page goes, as if the latest download had held them all.

    Moodle reads a folder's number as a group's or as a participant's, as the assignment is set up. A number
    of the other kind would send the page to strangers, so such a page gets no folder.
    """
    sheet, accounts = results.sheet.name, results.accounts
    in_lms = [key for key, account in accounts.items() if account.last.system != "folder"]
    if not in_lms:
        return Addresses("folder", sheet, {})
    latest_key = max(in_lms, key=lambda key: accounts[key].rank)
    latest = accounts[latest_key].last
    rows = {row_key(sheet, number): row for number, (row, _) in worksheet_rows(results.listings).items()}
    groups = {row.account for row in rows.values() if row.in_group}
    singles = {row.account for row in rows.values() if not row.in_group}
    by_group = bool(groups) and latest_key not in singles
    other_kind = singles if by_group else groups

    folders, has_teams = {}, False
    for grade in grades:
        found = []
        for key in (mention.key for mention in grade.person.mentions):
            if key in accounts and accounts[key].last.system == latest.system and key not in other_kind:
                found.append(accounts[key].last.lms_folder)
                has_teams = has_teams or bool(accounts[key].last.group)
            elif key in rows and not by_group:  # the student's file came by mail, or from a partner
                person = rows[key].person
                found.append(moodle_folder(person.name, person.lms_id, like=latest.lms_folder))
        folders[grade.student] = found[0] if found else ""
    return Addresses(latest.system, sheet, folders, has_teams)


def write_feedback_zip(path: Path, to: Addresses, page: Callable[[str], bytes]) -> None:
    if entries := feedback_entries(to):
        with (
            replacing(path) as partial,
            zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        ):
            for name, student in entries:
                archive.writestr(name, page(student))
    else:
        path.unlink(missing_ok=True)


def kept_worksheet(results: Results) -> Table | None:
    """Return the worksheet that `course grade` was last given."""
    path = results.store.worksheet
    return _table(path, stamp(path)) if path.exists() else None


def fill_worksheet(results: Results, standings: Iterable[Standing]) -> list[str]:
    """Write worksheet.csv, and worksheet-comments.csv where it is needed. Returns warnings."""
    table = kept_worksheet(results)
    if table is None:
        is_left = (results.out / GRADES_FILE).exists()
        return [f"{GRADES_FILE} is from an earlier run; add --worksheet FILE to renew it"] if is_left else []
    by_key: Mapping[str, Standing] = {key: grade for grade in standings for key in grade.person.keys}
    mentions = {mention.key: mention for mention in results.mentions}
    marks, remarks = {}, {}
    for row in table.rows:
        key = row_key(results.sheet.name, row.number)
        grade = by_key.get(key)
        if grade is None or grade.removed or not _is_for(key, grade, mentions):
            continue
        if grade.status != "absent":
            most = grade.max_points or sum(g.task.points for g in grade.tasks if g.counts == "bonus")
            marks[row.number] = Mark(grade.points if grade.status == "ok" else None, most, one_line(grade))
        elif grade.has_feedback:
            remarks[row.number] = one_line(grade)
    filling = Filling(table, marks, remarks)
    files = filling.files()
    if COMMENTS_FILE not in files:
        (results.out / COMMENTS_FILE).unlink(missing_ok=True)
    for name, content in files.items():
        write_atomically(results.out / name, content)
    return list(filling.changes())


def _is_for(row: str, grade: Standing, mentions: Mapping[str, Mention]) -> bool:
    """Whether this row gets the grade: that of the assignment with the student's work, or else the first."""
    owner = mentions.get(grade.version.owner) if grade.version else None
    if not (owner and grade.version):
        return mentions[row].assignment == 0
    in_moodle = owner.kind == "moodle" and not grade.version.by_hand
    return owner.is_group or mentions[row].assignment == (owner.assignment if in_moodle else 0)


@lru_cache(maxsize=16)
def _table(path: Path, as_of: Stamp) -> Table:
    return read_table(path)
