"""Find each submission's rows in the worksheet, and notice a worksheet of another assignment."""

import re
import unicodedata
from collections import Counter, defaultdict
from pathlib import Path
from typing import NoReturn

from coursekit.errors import CourseError
from coursekit.lms.submissions import Submission
from coursekit.lms.tables import refuse_garbled
from coursekit.lms.worksheet_table import Row, Table

_ANONYMOUS = re.compile(r"(participant|teilnehme[a-z]*)[0-9]*$")  # blind marking


def match_rows(path: Path, table: Table, submissions: tuple[Submission, ...]) -> dict[str, Submission]:
    """The submission of each participant's number that has one."""
    by_number = {row.number: row for row in table.rows}
    groups = _group_rows(table, submissions)
    matched: dict[str, Submission] = {}
    lost, confirmed = [], 0
    for submission in submissions:
        row = by_number.get(submission.lms_id)
        # Groups come first, and go by name: a group's number may well equal some participant's.
        if submission in groups:
            rows = groups[submission]
        elif row and _same_person(submission.name, row.values["name"]):
            rows = [row]
            confirmed += 1
        elif row and (is_anonymous(submission.name) or _unnamed(row)):
            rows = [row]
        elif row and not groups:
            if not _may_be_renamed(submission, row, submissions, table):
                _refuse(
                    path, f"number {row.number} is {row.who!r} there, but {submission.name!r} in the download"
                )
            rows = [row]
        else:
            rows = []
        for row in rows:
            if (rival := matched.setdefault(row.number, submission)) is not submission:
                raise CourseError(
                    f"{rival.student!r} and {submission.student!r} both fit line {row.line} of {path}; "
                    "grade one download at a time"
                )
        if not rows:
            lost.append(submission)
    _check_lost(path, lost, [row for row in table.rows if row.number not in matched])
    if not confirmed and 2 * len(lost) > len(submissions):
        _refuse(
            path,
            f"it has no row for {len(lost)} of {len(submissions)} submissions, such as {lost[0].student!r}",
        )
    return matched


def _group_rows(table: Table, submissions: tuple[Submission, ...]) -> dict[Submission, list[Row]]:
    """The members of each submission that is named for a group; none if the name is ambiguous."""
    members: dict[str, list[Row]] = defaultdict(list)
    for row in table.rows:
        if row.values["group"]:
            members[row.values["group"]].append(row)
    found: dict[Submission, list[Row]] = {}
    for key in (_letters, _words):  # the closer fit comes last and wins
        names: dict[str, list[str]] = defaultdict(list)
        for name in members:
            names[key(name)].append(name)
        claims = Counter(key(submission.name) for submission in submissions)
        for submission in submissions:
            if fitting := names.get(key(submission.name)):
                is_clear = len(fitting) == claims[key(submission.name)] == 1
                found[submission] = members[fitting[0]] if is_clear else []
    return found


def _check_lost(path: Path, lost: list[Submission], free_rows: list[Row]) -> None:
    free = {_letters(row.values["name"]): row for row in free_rows if not _unnamed(row)}
    for submission in lost:
        if row := free.get(_letters(submission.name)):
            _refuse(
                path, f"{row.who!r} has number {row.number} there, but {submission.lms_id} in the download"
            )


def _same_person(in_download: str, in_worksheet: str) -> bool:
    if not in_worksheet or is_anonymous(in_worksheet):
        return False
    # The old group layout puts "Gruppe A-" first. Sites may turn names round or add a login.
    pieces = in_download.split("-")
    if any(_letters("".join(pieces[start:])) == _letters(in_worksheet) for start in range(len(pieces))):
        return True
    first, second = (set(map(_letters, _words(name).split())) for name in (in_download, in_worksheet))
    return len(first & second) >= 2 and (first <= second or second <= first)


def _may_be_renamed(
    submission: Submission, row: Row, submissions: tuple[Submission, ...], table: Table
) -> bool:
    """Whether the name may have changed: part of it stays, neither name is another's, most others fit."""
    old, new = submission.name, row.values["name"]
    names = {other.number: other.values["name"] for other in table.rows}
    return (
        not set(_words(old).split()).isdisjoint(_words(new).split())
        and not any(_same_person(old, name) for name in names.values())
        and not any(_same_person(other.name, new) for other in submissions)
        and 2 * sum(_same_person(s.name, names.get(s.lms_id, "")) for s in submissions) > len(submissions)
    )


def is_renamed(submission: Submission, row: Row) -> bool:
    names = submission.name, row.values["name"]
    is_named = row.values["name"] and not any(map(is_anonymous, names))
    is_groups = _letters(submission.name) == _letters(row.values["group"])
    return bool(is_named) and not is_groups and not _same_person(*names)


def _unnamed(row: Row) -> bool:
    """Blind marking. A team's row is not matched by its number alone, which could be another group's."""
    return not row.values["group"] and (not row.values["name"] or is_anonymous(row.values["name"]))


def is_anonymous(name: str) -> bool:
    return bool(_ANONYMOUS.search(_letters(name)))


def _words(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().replace("_", " ").split())


def _letters(name: str) -> str:
    """What is left of a name in any file name: Moodle drops quotes and slashes, and turns & into amp;."""
    return "".join(filter(str.isalnum, _words(name).replace("amp;", "")))


def _refuse(path: Path, finding: str) -> NoReturn:
    refuse_garbled(str(path), finding)
    raise CourseError(
        f"{path} seems to belong to another assignment: {finding}; download both from the same assignment"
    )
