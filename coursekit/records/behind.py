"""Finds the signs that a results folder lacks somebody's latest file, or the time at which a file came.

Moodle's worksheets and the markers' decisions both tell of files, and may be newer or older than the
downloads. Each sign is compared with what the folder holds now, so grading what was lacking removes it.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from coursekit.lms.worksheet import Upload
from coursekit.records.arrivals import Account, Listing, account_key, digest_of
from coursekit.records.decisions import Accept, Action, Add, Comment, Decision, Enrol, Group, Points, Same
from coursekit.records.marks import EARLIER_FILE
from coursekit.records.people.mentions import Listings, row_key, worksheet_rows
from coursekit.records.people.person import Person
from coursekit.records.recovery import LOST_DIGEST
from coursekit.records.standing import Case, Question, Version
from coursekit.records.store import StoredFile, sha256

NOT_DOWNLOADED = "Moodle shows a submission that the download lacks; grade a fresh download"
LATER_UPLOAD = (
    "Moodle shows a later upload ({:%Y-%m-%d %H:%M}) than this file; "
    "grade a fresh download, or accept if it is the same file"
)
MARKED_ELSEWHERE = "{} marked a file that is not in this folder; grade the download that holds it"
ZONE_STEP = timedelta(minutes=15)  # any two time zones differ by a multiple of it


class Signs:
    """What a folder's worksheets and marks tell beyond its downloads."""

    def __init__(self, sheet: str, accounts: Mapping[str, Account], listings: Listings) -> None:
        self._sheet, self._accounts = sheet, accounts
        self._rows = {number: entry for number, (entry, _) in worksheet_rows(listings).items()}
        self._groups = {entry.account for entry in self._rows.values() if entry.in_group}
        self._on_rows: dict[str, Question] = {}  # by the row's key
        self._on_marks: dict[str, list[Question]] = {}  # by any key of the person
        self._undated: dict[str, set[str]] = {}  # digests, by account
        self.unplaced: list[str] = []  # the markers of work that fits nobody in this folder
        self._read_worksheets(listings.get("worksheet", ()))

    def added_to(self, case: Case) -> Case:
        """Return the case with the signs that concern its members."""
        keys = sorted(key for member in case.members for key in member.keys)
        questions = [self._on_rows[key] for key in keys if key in self._on_rows]
        questions += [question for key in keys for question in self._on_marks.get(key, ())]
        undated = frozenset(digest for key in keys for digest in self._undated.get(key, ()))
        if not (questions or undated):
            return case
        return replace(case, missing=tuple(dict.fromkeys(questions)), undated=undated)

    def read_marks(
        self,
        decisions: Sequence[Decision[Action]],
        history: Collection[Decision[Action]],
        people: Sequence[Person],
        versions: Mapping[str, Sequence[Version]],
    ) -> None:
        """Note the marks for files or accounts that this folder lacks.

        `history` holds the undone decisions too. A mark may be for the file of a present or former partner.
        """
        undone = [decision.action for decision in set(history).difference(decisions)]
        taken_back = {action.person for action in undone if isinstance(action, Enrol)}
        not_missed = {digest_of([StoredFile(a.name, sha256(a.data))]) for a in undone if isinstance(a, Add)}
        not_missed |= {EARLIER_FILE, LOST_DIGEST}
        anyones, joined = _digests(one for own in versions.values() for one in own), _ever_joined(history)
        files: dict[str, set[str]] = {}
        for person in people:
            has_shared = person.keys & joined or any(mention.team for mention in person.mentions)
            files |= dict.fromkeys(person.keys, anyones if has_shared else _digests(versions[person.key]))
        on_marks, unplaced = defaultdict(list), set()
        for marker, key, file in _last_marked(decisions):
            if key in taken_back or file in not_missed or file in files.get(key, ()):
                continue
            owner = key if key in files else self._row_of(key)
            if owner:
                on_marks[owner].append(Question("doubt", MARKED_ELSEWHERE.format(marker), code=f"no {file}"))
            else:
                unplaced.add(marker)
        self._on_marks, self.unplaced = on_marks, sorted(unplaced)

    def _row_of(self, account: str) -> str:
        """Return the key of the worksheet's row for a Moodle account. A group's number tells no row."""
        number = account.rpartition(":")[2]
        is_a_row = number in self._rows and not self._groups and account == self._own_account(number)
        return row_key(self._sheet, number) if is_a_row else ""

    def _own_account(self, number: str) -> str:
        return account_key(self._sheet, "moodle", "", number)

    def _read_worksheets(self, worksheets: Sequence[Listing]) -> None:
        """Compare every worksheet with the files, since the one that was given last may be an old one."""
        latest: dict[str, datetime] = {}
        dated = set()  # the accounts whose times a worksheet should tell
        for worksheet in worksheets:
            times = {}
            for row, upload, key in self._uploads(worksheet):
                account = self._accounts.get(key)
                if not account:
                    if upload.is_submitted:
                        self._on_rows[row] = Question("doubt", NOT_DOWNLOADED, code=f"upload {upload.time}")
                    continue
                if upload.time or upload.is_absent:
                    dated.add(key)
                if upload.time and (of_file := account.versions[account.current].handed_in):
                    times[row] = of_file, upload.time
            for row, time in _later(times).items():
                latest[row] = max(time, latest.get(row, time))
        for row, time in latest.items():
            self._on_rows[row] = Question("doubt", LATER_UPLOAD.format(time), code=f"upload {time}")
        self._undated = {key: _undated(self._accounts[key]) for key in dated}

    def _uploads(self, worksheet: Listing) -> Iterator[tuple[str, Upload, str]]:
        """Yield each row's key, what it shows, and the account that holds its work or would hold it."""
        for entry in worksheet.entries:
            if entry.upload:
                number = entry.person.lms_id
                key = entry.account or self._rows[number].account
                if not key and self._own_account(number) not in self._groups:
                    key = self._own_account(number)
                yield row_key(self._sheet, number), entry.upload, key


def _digests(versions: Iterable[Version]) -> set[str]:
    """Return every name by which a decision may know these files."""
    return {name for version in versions for name in (version.digest, version.former)}


def _ever_joined(history: Iterable[Decision[Action]]) -> set[str]:
    """Return the keys of those whom a marker has put into a group, or taken for one person."""
    keys: set[str] = set()
    for action in (decision.action for decision in history):
        if isinstance(action, Group):
            keys.update(action.members)
        elif isinstance(action, Same):
            keys.update((action.person, action.other))
    return keys


def _last_marked(decisions: Sequence[Decision[Action]]) -> list[tuple[str, str, str]]:
    """Return the marker, the person and the file that was marked last, for each copy of the folder.

    A file that was marked before another in the same copy has been replaced there.
    """
    last = {}
    for decision in decisions:
        mark = decision.action
        if isinstance(mark, Points | Comment | Accept) and mark.file and not decision.is_taken_over:
            last[decision.step.log, mark.person] = decision.step.by, mark.person, mark.file
    return list(last.values())


def _later(times: Mapping[str, tuple[datetime, datetime]]) -> dict[str, datetime]:
    """Return the worksheet's times that are later than the file's. Each pair has the file's first.

    Moodle writes times in the zone of whoever downloads. So where most of them have moved as they would
    between two zones, such a move is no upload.
    """
    later = {row: shown for row, (of_file, shown) in times.items() if shown > of_file}
    moves = {row: shown - times[row][0] for row, shown in later.items()}
    by_zone = {row for row, move in moves.items() if move < timedelta(days=1) and not move % ZONE_STEP}
    if len(by_zone) > max(1, len(times) / 2):
        return {row: shown for row, shown in later.items() if row not in by_zone}
    return later


def _undated(account: Account) -> set[str]:
    """Return the digests of the files that have no time of their own: none at all, or an earlier file's."""
    taken: set[datetime | None] = {None}
    found = set()
    for arrival in account.versions.values():
        if arrival.source and not arrival.part_of:
            if arrival.handed_in in taken:
                found.add(arrival.digest)
            taken.add(arrival.handed_in)
    return found
