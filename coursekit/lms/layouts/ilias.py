"""ILIAS's download: a folder per user who uploaded, inside a folder per team if there are teams.

    Blatt 1/Abgaben/Mustermann_Erika_emuster_4711/blatt1.ipynb
    Blatt 1/Abgaben/Team 12/Mustermann_Erika_emuster_4711/blatt1.ipynb

The user's folder is the student's id. Names are respelt in ASCII, so the real one comes from the roster or
the workbook. Written after SubmissionManager.php, ilExerciseManagementCollectFilesJob.php and
ilFileUtils::getASCIIFilename; the wording of translated names, such as a late file's prefix, is not checked.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime

from coursekit.errors import CourseError
from coursekit.lms import formats, tables
from coursekit.lms.dates import parse_time
from coursekit.lms.entries import CHECKPOINTS, ZIP_ERRORS, Entry
from coursekit.lms.layouts.layout import Layout, owners, work_among
from coursekit.lms.names import as_ilias_spells
from coursekit.lms.submissions import Participant, Submission

# Any part may hold underscores: ILIAS writes one for each byte of a letter such as Ş.
_USER = re.compile(r"(?P<names>.+_.*_.+)_(?P<id>[0-9]+)")
_NAMES = re.compile(r"(?P<last>_*[^_]+(?:__+[^_]+)*)_(?P<first>(?:__+)?[^_]*(?:__+[^_]+)*)_.+")
_TEAM = re.compile(r"Team[ _][0-9]+")
_SUBMISSIONS = {"Abgaben", "Submissions"}
_LATE = re.compile(r"(late|versp|zu[ _]sp)[\w ]{0,30}[ _]-[ _]", re.IGNORECASE)


@dataclass(frozen=True)
class _Row:
    """Of the workbook, which ILIAS adds only if the assignment has peer feedback and no teams."""

    person: Participant
    handed_in: datetime


def find(entries: list[Entry]) -> Layout | None:
    roots = _roots(entries)
    teams: dict[tuple[str, ...], list[Entry]] = defaultdict(list)
    members: dict[tuple[str, ...], set[str]] = defaultdict(set)
    rest = []
    depths = sorted({len(root) for root in roots})
    for entry in entries:
        depth = next((depth for depth in depths if entry.folders[:depth] in roots), len(entry.folders))
        if not (folders := entry.folders[depth:]) or folders[0].startswith("."):
            rest.append(entry)
            continue
        team = entry.folders[: depth + 1]
        teams[team].append(replace(entry.below(depth + 1), modified=0))
        members[team].update(folders[1:2] if _TEAM.fullmatch(folders[0]) else folders[:1])
    work: dict[str, list[Entry]] = defaultdict(list)
    group_of = {}
    for team, files in teams.items():
        for student in members[team] - {CHECKPOINTS} or {team[-1]}:
            work[student] += files
            group_of[student] = team[-1] if _TEAM.fullmatch(team[-1]) else ""
    users = sum(bool(_USER.fullmatch(student)) for student in work)
    others = len(work) - users + len(owners(rest))
    translated = not all(root and root[-1] in _SUBMISSIONS for root in roots)
    if users <= others or (translated and (others or len(roots) > 1)):
        return None
    # One folder that holds a folder of ILIAS's form is more likely one student's own.
    if translated and users == 1 and depths == [1] and len(teams) == 1:
        return None
    rows = _workbook_rows(rest)
    owned = {_submission(s, own, group_of[s], rows.get(s.rpartition("_")[0])): own for s, own in work.items()}
    return Layout(owned, rest)


def _roots(entries: list[Entry]) -> set[tuple[str, ...]]:
    """The folders that hold the users' or the teams' folders."""
    roots = set()
    for folders in {entry.folders for entry in entries}:
        for depth, folder in enumerate(folders):
            is_title = not _SUBMISSIONS.isdisjoint(folders[depth + 1 : depth + 2])
            if _USER.fullmatch(folder) and not is_title:
                above = folders[:depth]
                roots.add(above[:-1] if above and _TEAM.fullmatch(above[-1]) else above)
                break
    # An assignment's title may look like a user's folder too, as in Blatt_1_WS_2024.
    return {root for root in roots if root and root[-1] in _SUBMISSIONS} or roots


def _submission(student: str, files: list[Entry], group: str, row: _Row | None) -> Submission:
    late = any(_LATE.match(entry.parts[-1]) for entry in work_among(files))
    submission = Submission(student, student, late=late, group=group)
    if not (user := _USER.fullmatch(student)):
        return submission
    person = replace(row.person if row else _person(user["names"]), group=group, lms_id=user["id"])
    return replace(
        submission,
        name=person.name,
        lms_id=user["id"],
        lms_folder=student,
        handed_in=row.handed_in if row else None,
        members=(person,),
    )


def _person(names: str) -> Participant:
    """Without the workbook. The login is certain only if no part has an underscore."""
    parts = _NAMES.fullmatch(names)
    name = f"{parts['first']} {parts['last']}".strip() if parts else names
    return Participant(name, login=names.rpartition("_")[2] if names.count("_") == 2 else "")


def _workbook_rows(rest: list[Entry]) -> dict[str, _Row]:
    """By the name of the user's folder, without the id. Columns go by position, as titles are translated."""
    rows: dict[str, _Row] = {}
    for entry in rest:
        if entry.kind == "file" and formats.ending(entry.name) == ".xlsx":
            for _, (last, first, login, time, *_) in _lines(entry):
                if handed_in := parse_time(time):
                    person = Participant(" ".join(f"{first} {last}".split()), login=login.strip())
                    folder = as_ilias_spells("_".join(map(str.strip, (last, first, login))))
                    rows.setdefault(folder, _Row(person, handed_in))
    return rows


def _lines(workbook: Entry) -> list[tables.Line]:
    try:
        tabs = tables.workbook_tables(
            workbook.name, workbook.read(tables.MAX_BYTES), lambda row: len(row) > 3
        )
    except (CourseError, *ZIP_ERRORS):
        return []  # the work can be graded without it
    return [line for lines in tabs.values() for line in lines]
