"""Finds a result of format 1 again in a later download. That format stored no files and no digest."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from coursekit.grader.notebook.cells import Cell
from coursekit.lms.submissions import Submission, Unreadable
from coursekit.records.arrivals import Account, Arrival
from coursekit.records.fingerprint import submission_hash
from coursekit.records.store import Store, StoredFile
from coursekit.sheets.sheet import Sheet


class Recogniser:
    """`cells` reads a submission's notebook, and may raise `Unreadable`."""

    def __init__(self, sheet: Sheet, store: Store, cells: Callable[[Submission], Sequence[Cell]]) -> None:
        self._store, self._cells = store, cells
        self._given = {_squeezed(cell.public) for cell in sheet.cells if not cell.is_solution}

    def earlier_keys(
        self, keys: Mapping[Submission, str], accounts: Mapping[str, Account], system: str
    ) -> dict[Submission, str]:
        """Return the accounts that keep their old key, which lacked an ILIAS id or had a garbled name."""
        if system not in ("ilias", "studip"):
            return {}
        new = [submission for submission, key in keys.items() if key not in accounts]
        found = {}
        for key in accounts.keys() - keys.values():
            account = accounts[key]
            is_old = any(version.former or not version.source for version in account.versions.values())
            if is_old and account.last.system == system:
                matches = [
                    submission for submission in new if self._is_same_student(submission, account.last)
                ]
                if len(matches) == 1:
                    found[matches[0]] = key
        return found

    def earlier_version(
        self, account: Account, submission: Submission, files: Sequence[StoredFile]
    ) -> Arrival | None:
        """Return the account's version without stored files that is this very submission."""
        for old in reversed(account.versions.values()):
            if not old.source and (record := self._store.records.get(old.record)):
                # Its hash covers the download's doubts too, which stand first among the result's.
                doubts = tuple(map(str, record.result.doubts))
                hashes = (submission_hash(doubts[:count], files) for count in range(len(doubts) + 1))
                if record.submission_hash in hashes or self._is_same_notebook(old, submission):
                    return old
        return None

    def _is_same_student(self, submission: Submission, last: Arrival) -> bool:
        if last.student == submission.student or last.lms_id == submission.lms_id != "":
            return True
        is_garbled = not (last.source or last.student.isascii())
        return is_garbled and self._is_same_notebook(last, submission)

    def _is_same_notebook(self, old: Arrival, submission: Submission) -> bool:
        """Compare the notebooks alone, since the other files or their names may have changed."""
        kept = self._store.cells(old.record)
        with suppress(Unreadable):
            return bool(kept) and self._own_texts(kept) == self._own_texts(self._cells(submission))
        return False

    def _own_texts(self, cells: Sequence[Cell]) -> list[str]:
        texts = (_squeezed(cell.source.partition("\n\n![picture](data:")[0]) for cell in cells)
        return [text for text in texts if text and text not in self._given]


def _squeezed(text: str) -> str:
    return "".join(text.split())
