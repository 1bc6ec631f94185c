"""Grades whatever a results folder holds that has no current result."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tqdm import tqdm

from coursekit.errors import CourseError
from coursekit.grader.doubts import doubt
from coursekit.grader.grader import Grader
from coursekit.grader.judge.results import Result
from coursekit.grader.notebook.cells import Cell
from coursekit.grader.notebook.identify import Identifier
from coursekit.grader.notebook.pick import alternatives
from coursekit.grader.pool import Crash
from coursekit.grader.sandbox.host.sandbox import Sandbox
from coursekit.grader.submission import grade_files
from coursekit.lms.submissions import File
from coursekit.records.arrivals import Arrival
from coursekit.records.fingerprint import submission_hash
from coursekit.records.folder import Results
from coursekit.records.intake import Intake
from coursekit.records.marks import is_about_versions
from coursekit.records.store import Record
from coursekit.records.versions import OUR_FAULT

tqdm.monitor_interval = 0  # its thread would not survive the forks
tqdm.set_lock(threading.RLock())  # its own would start a helper process, on macOS and from Python 3.14 on

Graded = tuple[Result, Sequence[Cell], Sequence[Sequence[File]]]  # and the versions that were passed over


class Batch:
    def __init__(self, results: Results, grader: Grader, identify: Identifier) -> None:
        self.results, self.grader, self.identify = results, grader, identify
        self.graded: set[str] = set()  # records
        self._failed: dict[str, Result] = {}
        self._machine_faults: list[str] = []

    def grade_what_changed(self, everything: bool = False) -> None:
        tried: set[str] = set()
        # A round may find other versions in a submission, and the lecturer may add a file meanwhile.
        while waiting := {a.record: a for a in self._out_of_date(everything) if a.record not in tried}:
            tried |= waiting.keys()
            intake, name = Intake(self.results), self.results.sheet.name
            with tqdm(
                total=len(waiting), desc=name, unit=" submissions", leave=False, disable=None
            ) as progress:
                for arrival, outcome in self.grader.run(self._grade, list(waiting.values())):
                    if isinstance(outcome, Crash):
                        self._note_crash(arrival, outcome)
                    elif outcome:
                        self._save(arrival, outcome, intake)
                    progress.update()
        self.results.ungraded = self._failed

    def raise_if_the_machine_failed(self) -> None:
        if faults := self._machine_faults:
            raise CourseError(
                f"this machine failed on {len(faults)} of the submissions ({faults[0]}); "
                "no result was stored for them, so mend that and run the same command again"
            )

    def _out_of_date(self, everything: bool) -> Iterator[Arrival]:
        results, store = self.results, self.results.store
        results.snapshot(reread=True)
        handed_in = (
            arrival for account in results.accounts.values() for arrival in account.versions.values()
        )
        for arrival in (*handed_in, *results.added):
            record = store.records.get(arrival.record)
            wanted = submission_hash(arrival.doubts, arrival.files), results.index.sheet_hash
            is_current = record and (record.submission_hash, record.sheet_hash) == wanted
            has_cells = record and (record.result.unreadable or store.path(arrival.record, "cells").exists())
            if arrival.source and not arrival.unreadable and (everything or not (is_current and has_cells)):
                yield arrival

    def _grade(self, arrival: Arrival, sandbox: Sandbox) -> Graded | None:
        """Grade one submission, in a judge's process. One whose stored files are lost keeps its result."""
        files, sheet = self.results.store.files(arrival.files), self.grader.prepared.sheet
        if len(files) != len(arrival.files):
            return None
        result, cells = grade_files(self.grader.prepared, self.identify, files, sandbox)
        if any(map(is_about_versions, result.doubts)):
            return result, cells, alternatives(files, sheet.name, self.identify, sheet.takes_file)
        return result, cells, []

    def _note_crash(self, arrival: Arrival, crash: Crash) -> None:
        culprit = "this machine" if crash.is_machines else "the grader"
        cause = f"not the student's fault: {culprit} failed on it ({crash.cause})"
        self._failed[arrival.record] = Result(unreadable=cause, unreadable_german=OUR_FAULT)
        self._machine_faults += [crash.cause] if crash.is_machines else []

    def _save(self, arrival: Arrival, graded: Graded, intake: Intake) -> None:
        (result, cells, passed_over), store = graded, self.results.store
        result = replace(result, doubts=(*(doubt("text", text) for text in arrival.doubts), *result.doubts))
        if passed_over and not arrival.part_of:
            intake.take_passed_over(arrival, passed_over)
        if cells:
            store.save_cells(arrival.record, cells)
        hashes = submission_hash(arrival.doubts, arrival.files), self.results.index.sheet_hash
        student = "" if arrival.part_of else arrival.student
        way_back = arrival.system, arrival.lms_id, arrival.lms_folder
        store.save(arrival.record, Record(student, arrival.name, *hashes, result, *way_back, arrival.digest))
        self.graded.add(arrival.record)
