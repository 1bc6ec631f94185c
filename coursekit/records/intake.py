"""Takes a download and its lists into a results folder, before anything is graded."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path

from msgspec import structs

from coursekit.files import safe_name, write_atomically
from coursekit.grader.notebook.cells import HandIn
from coursekit.lms import Worksheet
from coursekit.lms.download import Download
from coursekit.lms.submissions import File, Participant, Submission, Unreadable
from coursekit.records.arrivals import Arrival, Entry, Listing, account_key, digest_of, worksheet_listing
from coursekit.records.folder import Results
from coursekit.records.store import sha256
from coursekit.records.upgrade.recognising import Recogniser


class Intake:
    def __init__(self, results: Results) -> None:
        self.results = results
        self._taken = {line.record.casefold() for line in results.log.read() if isinstance(line, Arrival)}

    def take_download(
        self,
        download: Download,
        source: Path,
        read: Callable[[Submission], Sequence[File]],
        pick: Callable[[Sequence[File]], HandIn],
        worksheet: tuple[Path, Worksheet] | None,
    ) -> set[str]:
        """Returns the keys of its accounts."""
        results = self.results
        submissions = worksheet[1].submissions if worksheet else download.submissions
        numbers = Counter(submission.lms_id for submission in submissions)
        keys = {
            s: account_key(
                results.sheet.name, download.system, s.student, s.lms_id * (numbers[s.lms_id] == 1)
            )
            for s in submissions
        }
        recogniser = Recogniser(results.sheet, results.store, lambda submission: pick(read(submission)).cells)
        keys |= recogniser.earlier_keys(keys, results.accounts, download.system)
        seen_from = os.path.relpath(source.resolve(), results.out.resolve()).encode(errors="replace").decode()
        lines: list[Arrival | Listing] = []
        for submission in submissions:
            arrival = self._with_files(
                _described(keys[submission], submission, download, seen_from), submission, read, recogniser
            )
            account = results.accounts.get(arrival.account)
            if not account or account.by_source.get(seen_from) != arrival:
                lines.append(arrival)
        lines += self._if_new(Listing("download", tuple(map(Entry, download.absent))))
        if worksheet:
            lines += self._if_new(_with_uploads(worksheet_listing(worksheet[1], keys), worksheet[1]))
        results.note(lines)
        if worksheet:
            write_atomically(results.store.worksheet, worksheet[0].read_bytes())
        return set(keys.values())

    def take_list(self, people: Sequence[Participant]) -> None:
        self.results.note(self._if_new(Listing("list", tuple(map(Entry, people)))))

    def take_passed_over(self, whole: Arrival, versions: Sequence[Sequence[File]]) -> None:
        account, lines = self.results.accounts.get(whole.account), []
        for files in map(self.results.store.keep, versions):
            if account and (digest := digest_of(files)) not in account.versions:
                record = self._record(whole.student, digest)
                lines.append(
                    structs.replace(
                        whole, digest=digest, record=record, files=files, part_of=whole.digest, former=""
                    )
                )
        self.results.note(lines)

    def _if_new(self, listing: Listing) -> list[Listing]:
        return (
            [listing]
            if listing.entries and [listing] != self.results.listings.get(listing.kind, [])[-1:]
            else []
        )

    def _with_files(
        self,
        arrival: Arrival,
        submission: Submission,
        read: Callable[[Submission], Sequence[File]],
        recogniser: Recogniser,
    ) -> Arrival:
        try:
            files = read(submission)
        except Unreadable as error:
            digest = sha256(ascii(error.cause).encode())[:20]
            return structs.replace(arrival, digest=digest, unreadable=(error.cause, error.german))
        stored = self.results.store.keep(files)
        arrival = structs.replace(arrival, digest=digest_of(stored), files=stored)
        account = self.results.accounts.get(arrival.account)
        versions = account.versions if account else {}
        if known := versions.get(arrival.digest):
            return structs.replace(arrival, record=known.record, former=known.former)
        if account and (old := recogniser.earlier_version(account, submission, stored)):
            return structs.replace(arrival, record=old.record, former=old.digest)
        return structs.replace(arrival, record=self._record(arrival.student, arrival.digest))

    def _record(self, student: str, digest: str) -> str:
        plain = safe_name(student)
        names = (f"{plain}.{digest[:8]}.{number}" if number else plain for number in count())
        name = next(name for name in names if name.casefold() not in self._taken)
        self._taken.add(name.casefold())
        return name


def _with_uploads(listing: Listing, worksheet: Worksheet) -> Listing:
    """Return the listing with what each row shows of its work, to be compared with the downloads."""
    entries = (structs.replace(e, upload=worksheet.uploads[e.person.lms_id]) for e in listing.entries)
    return structs.replace(listing, entries=tuple(entries))


def _described(key: str, submission: Submission, download: Download, source: str) -> Arrival:
    is_own = download.system != "moodle" and len(submission.members) == 1  # Moodle's have worksheet rows
    return Arrival(
        key,
        "",
        "",
        source,
        system=download.system,
        student=submission.student,
        name=submission.name,
        lms_id=submission.lms_id,
        lms_folder=submission.lms_folder,
        member=submission.members[0] if is_own else None,
        group=submission.group,
        handed_in=submission.handed_in,
        late=submission.late,
        due=submission.due,
        doubts=submission.doubts,
    )
