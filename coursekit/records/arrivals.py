"""What came into a results folder, in order: each handed-in file, and each list of participants."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from msgspec import Struct, structs

from coursekit.files import safe_name
from coursekit.lms import Worksheet, is_anonymous
from coursekit.lms.layouts.moodle import name_other_groups
from coursekit.lms.names import name_keys
from coursekit.lms.submissions import Participant, Submission
from coursekit.lms.worksheet import Upload
from coursekit.records.store import Record, StoredFile, sha256


class Arrival(Struct, frozen=True, omit_defaults=True, tag="file"):
    account: str  # who handed it in, as the source tells people apart
    digest: str
    record: str  # the name of its result's file
    source: str = ""  # the download, as seen from the results folder
    files: tuple[StoredFile, ...] = ()
    system: str = "folder"
    student: str = ""
    name: str = ""
    lms_id: str = ""
    lms_folder: str = ""
    member: Participant | None = None  # what else the download tells of that person
    group: str = ""
    handed_in: datetime | None = None
    late: bool = False
    due: datetime | None = None
    doubts: tuple[str, ...] = ()
    unreadable: tuple[str, str] | None = None  # the cause in English and German, if not even listed
    part_of: str = ""  # the submission in which this version was passed over
    former: str = ""  # its name in decisions that were taken before the file itself was stored
    marks_are_older: bool = False  # than this file, in the gradebook


class Entry(Struct, frozen=True, omit_defaults=True):
    person: Participant
    account: str = ""  # of the submission that counts for this person
    in_group: bool = False  # that account is a group's
    has_moved: bool = False  # the person's group has changed since that work came
    due: datetime | None = None  # an extension or an override
    upload: Upload | None = None  # None from earlier releases, so that an upgrade reopens no grade


class Listing(Struct, frozen=True, tag="list"):
    kind: Literal["worksheet", "download", "list"]
    entries: tuple[Entry, ...]


def count_taken_in(log: Iterable[Arrival | Listing]) -> int:
    """Return how many lines came from downloads and lists, and were not made up for lost ones."""
    return sum(isinstance(line, Listing) or bool(line.source) for line in log)


def unlogged(records: Mapping[str, Record], log: Iterable[Arrival | Listing]) -> list[str]:
    """Return the names of the results that the log lacks, without a sync program's conflict copies."""
    logged = {line.record for line in log if isinstance(line, Arrival)}
    found = []
    for name, record in records.items():
        if record.student and name not in logged:
            is_named_by_us = re.fullmatch(
                rf"{re.escape(safe_name(record.student))}(\.\w{{8}}\.[0-9]+)?", name
            )
            if is_named_by_us or not any(name != other and name.startswith(other) for other in records):
                found.append(name)
    return found


def arrival_of(sheet: str, name: str, record: Record) -> Arrival:
    """Return what a result tells of its arrival, for one that the log of arrivals lacks."""
    return Arrival(
        account_key(sheet, record.system, record.student, record.lms_id),
        record.digest or record.submission_hash or "unreadable",
        name,
        system=record.system,
        student=record.student,
        name=record.name,
        lms_id=record.lms_id,
        lms_folder=record.lms_folder,
    )


def worksheet_listing(worksheet: Worksheet, accounts: Mapping[Submission, str]) -> Listing:
    def entry(person: Participant) -> Entry:
        due = worksheet.dues.get(person.lms_id)
        if not (submission := worksheet.submitted.get(person.lms_id)):
            return Entry(person, due=due)
        is_named_so = bool(name_keys(submission.name) & name_keys(person.group))
        return Entry(person, accounts[submission], is_named_so or submission.lms_id != person.lms_id, due=due)

    return Listing("worksheet", tuple(map(entry, worksheet.participants)))


def digest_of(files: Sequence[StoredFile]) -> str:
    """Of the content alone, since names and times change with the download."""
    return sha256(" ".join(sorted({file.sha256 for file in files})).encode())[:20]


def account_key(sheet: str, system: str, student: str, lms_id: str) -> str:
    """The same in every tutor's copy, and without the name wherever the LMS gives a number."""
    return f"{sheet}:{system}:{lms_id or student}"


@dataclass
class Account:
    last: Arrival  # tells its present name
    names: dict[str, None] = field(default_factory=dict)  # all that it has had, as an ordered set
    labels: dict[str, None] = field(default_factory=dict)
    versions: dict[str, Arrival] = field(default_factory=dict)  # by digest
    current: str = ""
    rank: int = 0  # when that became the current one
    returned: str = ""  # an earlier version that a new download holds, or that came by another way
    by_source: dict[str, Arrival] = field(default_factory=dict)

    def take(self, arrival: Arrival, rank: int) -> None:
        if arrival.former in self.versions:
            del self.versions[arrival.former]
            self.current = arrival.digest if self.current == arrival.former else self.current
            self.versions[arrival.digest] = arrival
        known, before = self.versions.get(arrival.digest), self.by_source.get(arrival.source)
        self.versions[arrival.digest] = self._dated(_completed(arrival, known), known) if known else arrival
        if arrival.part_of:
            return
        self.last, self.by_source[arrival.source] = arrival, arrival
        self.labels[arrival.student] = None
        if not (arrival.system == "moodle" and is_anonymous(arrival.name)):
            self.names[arrival.name] = None
        if self.has_moved:  # the first group's work stays
            return
        # Repeating the usual command must not push aside a file that has come since, by another way.
        is_new = not known or known.part_of or (before and arrival.digest != before.digest)
        current = self.versions.get(self.current, arrival)
        is_older = arrival.handed_in and current.handed_in and arrival.handed_in < current.handed_in
        if is_new and not is_older:
            was_mailed = before and arrival.system == "folder" and before.digest != self.current
            self.returned = self.current if was_mailed and self.current != arrival.digest else ""
            self.current, self.rank = arrival.digest, rank
        elif (is_new or not before) and arrival.digest != self.current:
            self.returned = arrival.digest

    def _dated(self, arrival: Arrival, known: Arrival) -> Arrival:
        """A file keeps its first time: a fresh worksheet beside the old download tells a later file's."""
        others = (v for v in self.versions.values() if v is not known and not v.part_of)
        was_stale = any(other.handed_in == known.handed_in for other in others)  # the old worksheet's
        if known.handed_in and arrival.handed_in and known.handed_in < arrival.handed_in and not was_stale:
            return structs.replace(arrival, handed_in=known.handed_in, late=known.late and arrival.late)
        return arrival

    @property
    def has_moved(self) -> bool:
        """Whether the last file is another group's. Moodle fills a member's folder from today's group."""
        last, current = self.last, self.versions.get(self.current, self.last)
        is_members_folder = last.system == "moodle" and last.name != last.group
        return is_members_folder and name_other_groups(current.name, last.name)


def _completed(arrival: Arrival, known: Arrival) -> Arrival:
    """A run without the worksheet knows less than the one before, and Moodle shows today's groups."""
    return structs.replace(
        arrival,
        handed_in=arrival.handed_in or known.handed_in,
        late=arrival.late if arrival.handed_in else arrival.late or known.late,
        due=arrival.due if arrival.handed_in else arrival.due or known.due,
        former=arrival.former or known.former,
        group=known.group or arrival.group if arrival.system == "moodle" else arrival.group,
    )


def accounts_of(log: Iterable[Arrival | Listing]) -> dict[str, Account]:
    accounts: dict[str, Account] = {}
    for rank, line in enumerate(log):
        if isinstance(line, Arrival):
            accounts.setdefault(line.account, Account(line)).take(line, rank)
    return {key: account for key, account in accounts.items() if account.current}


def listings_of(log: Iterable[Arrival | Listing]) -> dict[str, list[Listing]]:
    listings: dict[str, list[Listing]] = defaultdict(list)
    for line in log:
        if isinstance(line, Listing):
            listings[line.kind].append(line)
    return listings
