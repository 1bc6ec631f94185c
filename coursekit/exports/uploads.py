"""What goes back into the LMS, for the people as they stand now: worksheet.csv and feedback.zip."""

import zipfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from functools import lru_cache
from pathlib import Path
from typing import cast

from coursekit.exports.feedback import one_line
from coursekit.files import replacing, write_atomically
from coursekit.lms import Mark, Worksheet, feedback_entries
from coursekit.lms.download import Download
from coursekit.lms.submissions import Submission, System
from coursekit.lms.worksheet_table import Table, read_table
from coursekit.records.folder import Results
from coursekit.records.identity import Mention
from coursekit.records.lines import Stamp, stamp
from coursekit.records.roster import row_key, worksheet_rows
from coursekit.records.standing import Standing


def addresses(results: Results, grades: Sequence[Standing]) -> Download:
    """Where each page goes, as if one download had held them all."""
    accounts = results.accounts
    in_lms = [account for account in accounts.values() if account.last.system != "folder"]
    latest = max(in_lms, key=lambda account: account.rank).last if in_lms else None
    system = latest.system if latest else "folder"
    closing = "_" if latest and latest.lms_folder.endswith("_") else ""
    rows = {
        row_key(results.sheet.name, number): row
        for number, (row, _) in worksheet_rows(results.listings).items()
    }
    submissions = []
    for grade in grades:
        keys = [mention.key for mention in grade.person.mentions]
        own = [accounts[key].last for key in keys if key in accounts and accounts[key].last.system == system]
        # The student's file came by mail, or from a partner.
        listed = (rows[key].person for key in keys if key in rows)
        folders = [
            *(arrival.lms_folder for arrival in own),
            *(f"{_plain(p.name) or 'Participant'}_{p.lms_id}_assignsubmission_file{closing}" for p in listed),
        ]
        group = own[0].group if own else ""
        submissions.append(
            Submission(grade.student, grade.person.name, lms_folder=next(iter(folders), ""), group=group)
        )
    return Download(cast(System, system), results.sheet.name, tuple(submissions), (), {}, ExitStack())


def _plain(name: str) -> str:
    return "".join(letter if letter.isalnum() or letter == "-" else " " for letter in name).strip()


def write_feedback_zip(path: Path, to: Download, page: Callable[[str], bytes]) -> None:
    if entries := feedback_entries(to):
        with (
            replacing(path) as partial,
            zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        ):
            for name, student in entries:
                archive.writestr(name, page(student))
    else:
        path.unlink(missing_ok=True)


def fill_worksheet(results: Results, standings: Iterable[Standing]) -> list[str]:
    """Returns warnings."""
    path, kept = results.out / "worksheet.csv", results.store.worksheet
    if not kept.exists():
        return ["worksheet.csv is from an earlier run; add --worksheet FILE to renew it"] * path.exists()
    table = _table(kept, stamp(kept))
    by_key: Mapping[str, Standing] = {key: grade for grade in standings for key in grade.person.keys}
    mentions = {mention.key: mention for mention in results.mentions}
    submitted, marks = {}, []
    for row in table.rows:
        grade = by_key.get(key := row_key(results.sheet.name, row.number))
        if (
            grade
            and not grade.removed
            and (status := grade.status) != "absent"
            and _is_for(key, grade, mentions)
        ):
            submitted[row.number] = submission = Submission(grade.person.key, grade.person.name)
            most = grade.max_points or sum(g.task.points for g in grade.tasks if g.counts == "bonus")
            marks.append(Mark(submission, status, grade.points, most, one_line(grade)))
    worksheet = Worksheet(table, submitted, (), ())
    write_atomically(path, worksheet.filled(marks))
    return list(worksheet.changes(marks))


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
