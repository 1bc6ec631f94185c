"""Each person's files, with their results."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from pathlib import PurePath

from coursekit.grader.doubts import doubt
from coursekit.grader.judge.results import Result
from coursekit.lms import formats
from coursekit.lms.submissions import File
from coursekit.records.arrivals import Account, Arrival, digest_of
from coursekit.records.decisions import Add, Decision
from coursekit.records.people.person import Person
from coursekit.records.recovery import LOST_DIGEST
from coursekit.records.standing import Version
from coursekit.records.store import Index, Store
from coursekit.records.which_file import may_replace

OUR_FAULT = "Bei der automatischen Bewertung ist auf unserer Seite ein Fehler aufgetreten."
NOT_GRADED = Result(unreadable="not graded yet; run `course grade` again", unreadable_german=OUR_FAULT)
LOST = Result(
    unreadable="its result is damaged; grade the download that holds it", unreadable_german=OUR_FAULT
)
NOT_LOGGED = doubt("text", "when and how its file came is lost; grade the download that holds it")


def added_arrival(decision: Decision[Add], store: Store) -> Arrival:
    files = store.keep([File(decision.action.name, decision.action.data, is_whole=True)])
    digest = digest_of(files)
    return Arrival(decision.action.person, digest, f"added.{digest}", decision.step.by, files)


def versions_of(
    people: Sequence[Person],
    accounts: Mapping[str, Account],
    added: Sequence[Arrival],
    store: Store,
    index: Index,
    ungraded: Mapping[str, Result],
) -> dict[str, list[Version]]:
    def version(arrival: Arrival, by_hand: bool) -> Version:
        record = store.records.get(arrival.record)
        if arrival.unreadable:
            record, result = (
                None,
                Result(unreadable=arrival.unreadable[0], unreadable_german=arrival.unreadable[1]),
            )
        else:
            result = record.result if record else NOT_GRADED if arrival.files else LOST
        if record and record.digest and not arrival.source:
            result = replace(result, doubts=(*result.doubts, NOT_LOGGED))
        return Version(
            arrival.digest,
            ungraded.get(arrival.record, result),
            arrival.account,
            arrival.record,
            arrival.files,
            PurePath(arrival.source).name or "an earlier run",
            arrival.former,
            arrival.part_of,
            arrival.handed_in,
            arrival.late,
            arrival.due,
            by_hand,
            is_outdated=bool(record and index.sheet_hash and record.sheet_hash != index.sheet_hash),
        )

    def is_displaced(found: Version, account: Account) -> bool:
        """Return whether a file from another folder has taken this one's place, perhaps wrongly."""
        in_folders = {a.digest for a in account.by_source.values() if a.source and a.system == "folder"}
        if found.digest not in in_folders - {account.current}:
            return False
        return not may_replace(version(account.versions[account.current], found.by_hand), found)

    def of_person(person: Person) -> Iterator[Version]:
        in_lms = any(mention.kind not in ("folder", "list") for mention in person.mentions)
        own = [accounts[mention.key] for mention in person.mentions if mention.is_account]
        with_copies = {mention.key for mention in person.mentions if mention.has_joined}
        for account in own:
            has_later_file = account.current != LOST_DIGEST or any(other.rank > account.rank for other in own)
            for digest, arrival in account.versions.items():
                if digest == LOST_DIGEST and has_later_file:  # which replaces the lost one
                    continue
                found = version(arrival, by_hand=in_lms and arrival.system == "folder")
                is_current = digest == account.current and arrival.account not in with_copies
                found = _dated(found, account)
                is_rival = digest == account.returned or is_displaced(found, account)
                yield replace(found, rank=account.rank if is_current else None, has_returned=is_rival)
        for key in sorted(person.keys):
            yield from (version(arrival, by_hand=True) for arrival in mailed.get(key, ()))

    mailed = defaultdict(list)
    for arrival in added:
        mailed[arrival.account].append(arrival)
    return {person.key: list(of_person(person)) for person in people}


def _dated(version: Version, account: Account) -> Version:
    """Dates a version. The LMS gives one time for all of a student's files; only Stud.IP dates each."""
    whole = account.versions.get(version.part_of) or account.versions[version.digest]
    has_parts = any(other.part_of == whole.digest for other in account.versions.values())
    version = replace(version, handed_in=whole.handed_in, late=whole.late, due=whole.due)
    work, graded = [f for f in whole.files if formats.named_as_work(f.name)], version.result.files
    own = [file for file in work if any(f"{name}/".startswith(f"{file.name}/") for name in graded)]
    if whole.system != "studip" or not (whole.handed_in and own and all(file.modified for file in work)):
        return replace(version, may_be_earlier=has_parts)
    time = max(min(copy.modified for copy in work if copy.sha256 == file.sha256) for file in own)
    return replace(
        version,
        handed_in=whole.handed_in - timedelta(seconds=max(file.modified for file in work) - time),
        # An earlier file that is no version of its own may hold the same cells.
        may_be_earlier=not has_parts and any(f.modified < time for f in work if f not in own),
    )
