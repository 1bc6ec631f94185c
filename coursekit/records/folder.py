"""A results folder as the commands use it: read where everyone stands, and add a decision."""

import math
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from coursekit.course.folder import Course
from coursekit.errors import CourseError
from coursekit.grader.judge.results import Result
from coursekit.grader.notebook.cells import Cell
from coursekit.lms import limits
from coursekit.lms.submissions import File
from coursekit.records.arrivals import (
    Arrival,
    Listing,
    account_key,
    accounts_of,
    arrival_of,
    digest_of,
    listings_of,
    unlogged,
)
from coursekit.records.behind import Signs
from coursekit.records.confirming import shown_in
from coursekit.records.decisions import (
    Action,
    Add,
    Choose,
    Decision,
    Enrol,
    Keep,
    Points,
    Same,
    Step,
    Undo,
    decisions_of,
    in_force,
    of_kind,
    people_in,
)
from coursekit.records.formgrader_marks import GRADEBOOK, Readback, Subject, marked_subject, transaction
from coursekit.records.grading import cases_of, max_points, rules_of, standings_of
from coursekit.records.journal import Journal, login_name
from coursekit.records.keeping import carry_over_kept_marks
from coursekit.records.lines import Lines, stamp
from coursekit.records.locks import locked
from coursekit.records.people import answers
from coursekit.records.people.mentions import mentions_in
from coursekit.records.people.partners import Proposer
from coursekit.records.people.person import Mention, Person, Unsure
from coursekit.records.people.table import people_of
from coursekit.records.people.teams import not_as_listed
from coursekit.records.recovery import is_purged, is_results_folder
from coursekit.records.scope import as_typed, with_assumed_scope, with_scope
from coursekit.records.standing import Case, Rules, Standing, Version
from coursekit.records.store import FORMAT, STATE_FOLDER, Index, Store, StoredFile, sha256
from coursekit.records.upgrade import conversion
from coursekit.records.versions import added_arrival, versions_of
from coursekit.sheets.kept import kept_marks_path
from coursekit.sheets.sheet import Sheet, load_sheet

MAILED_BYTES = 20 * limits.MB


def open_results(course: Course, out: Path) -> "Results":
    if not (index := Store(out).read_index()):
        if is_purged(out):
            raise CourseError(f"{out} is purged; grade it again, or name the other folders one by one")
        if is_results_folder(out):
            raise CourseError(
                f"{out} has lost its {STATE_FOLDER}/index.json; grade its downloads into it again"
            )
        raise CourseError(f"{out} has no results; give a folder that `course grade --out` has written")
    sheet = load_sheet(course, index.sheet)
    if index.tasks and index.tasks != task_points(sheet):
        raise CourseError(
            f"the tasks or points of {sheet.name} have changed since {out} was graded; "
            f"`course grade {sheet.name} --out {out}` grades the stored files again"
        )
    return Results(course, sheet, out, index)


def task_points(sheet: Sheet) -> dict[str, float]:
    return {task.name: task.points for task in sheet.tasks}


class Results:
    """Each method sees what other threads and processes have written by then."""

    def __init__(self, course: Course, sheet: Sheet, out: Path, index: Index) -> None:
        self.course, self.sheet, self.out, self.index = course, sheet, out, index
        self.store, self.journal = Store(out), Journal(out, sheet.name)
        self.log = Lines[Arrival | Listing](self.store.arrivals, Arrival | Listing)
        self.accounts, self.listings = accounts_of(()), listings_of(())
        self._signs = Signs(sheet.name, self.accounts, self.listings)
        self.mentions: list[Mention] = []
        self.added: list[Arrival] = []
        self.ungraded: Mapping[str, Result] = {}  # by record; through a fault of ours, so never stored
        self._mutex = threading.RLock()
        self._stamps: dict[str, object] = {}
        self._strangers: list[str] = []
        self.subjects: dict[str, Subject] = {}
        self._decisions: list[Decision[Action]] = []
        self._versions: dict[str, list[Version]] = {}
        self._roster: tuple[list[Person], list[Unsure]] = [], []
        self._own_roster = self._roster  # without the answers from other sheets
        self._answers = answers.Answers()
        self._rules = Rules({})
        self._standings: dict[str, Standing] = {}
        self._memo: dict[str, tuple[Case, list[Standing]]] = {}
        self._each: dict[str, list[Decision[Action]]] = {}
        self._proposer = Proposer(sheet, self.cells)
        if index.format < FORMAT:
            self._convert()
        self._update()

    def stamp(self) -> object:
        return self.store.stamp(), self.journal.stamp(), stamp(self.log.path), stamp(self.out / GRADEBOOK)

    def standings(self) -> dict[str, Standing]:
        return self.snapshot()[0]

    def snapshot(self, reread: bool = False) -> tuple[dict[str, Standing], dict[str, Step]]:
        """The standings, and the steps from which they follow."""
        with self._mutex:
            if reread:
                self._stamps.pop("results", None)
                self._stamps.pop("gradebook", None)
            self._update()
            return self._standings, self.journal.steps

    def steps(self) -> list[Step]:
        return list(self.snapshot()[1].values())

    def decisions(self) -> list[Decision[Action]]:
        self.snapshot()
        return self._decisions

    def rules(self) -> Rules:
        self.snapshot()
        return self._rules

    def unsure(self) -> list[Unsure]:
        self.snapshot()
        return self._roster[1]

    def markers_of_unplaced_work(self) -> list[str]:
        """Return who has marked work that is not in this folder, and fits none of its people."""
        self.snapshot()
        return self._signs.unplaced

    def own_roster(self) -> tuple[list[Person], list[Unsure]]:
        """Return the people and the questions on them that follow from this folder alone."""
        self.snapshot()
        return self._own_roster

    @property
    def has_named_worksheet(self) -> bool:
        """Whether a Moodle worksheet tells who the students are, which a blind one does not."""
        return any(mention.kind == "worksheet" and mention.names for mention in self.mentions)

    @property
    def max_points(self) -> float:
        return max_points(self.sheet, self.rules())

    @property
    def warnings(self) -> list[str]:
        standings, log = self.standings(), f"{STATE_FOLDER}/{self.log.path.name}"
        known = {key for standing in standings.values() for key in standing.person.keys}
        strangers = {
            key for d in self._decisions if not isinstance(d.action, Same) for key in people_in(d.action)
        }
        lost = sorted(self.store.damaged - {a.record for a in self.log.values if isinstance(a, Arrival)})
        moved = not_as_listed(self._roster[0], self._decisions)
        findings = {
            "the roster has other teams; this sheet keeps its own, which `course review` can change": moved,
            f"{log} is damaged, so grade each download again; line": list(map(str, self.log.damaged)),
            "these results are damaged and left out, so grade the download that holds them": lost,
            "the gradebook keeps marks for students whom this folder does not know": self._strangers,
            "decisions wait for people whom this folder does not know yet": sorted(strangers - known),
        }
        found = [f"{finding}: {', '.join(names[:20])}" for finding, names in findings.items() if names]
        return [*self.journal.warnings, *found]

    def cells(self, version: Version) -> tuple[Cell, ...]:
        return self.store.cells(version.record)

    def files(self, version: Version) -> tuple[File, ...]:
        return self.store.files(version.files)

    def decide(self, actions: Sequence[Action], by: str = "", why: str = "") -> Step:
        with self._mutex:
            seen = self.journal.clock  # before looking again: the marker has not seen what came since
            self._update()
            scoped = with_scope([*self._checked(actions)], self._standings, self._versions, self.sheet)
            step = self.journal.append(list(scoped), by or login_name(), why, seen)
            if any(isinstance(action, Keep | Undo) for action in actions):
                self._update()  # which carries a kept mark over to the sheet's file
            return step

    def add_file(self, person: str, name: str, data: bytes, by: str = "") -> Step:
        if len(data) > MAILED_BYTES:
            raise CourseError(f"{name} is too large to add: the limit is {MAILED_BYTES // limits.MB} MB")
        own = (s.versions for s in self.standings().values() if person in s.person.keys)
        among = tuple(version.digest for version in next(own, ()))
        digest = digest_of([StoredFile(name, sha256(data))])
        return self.decide([Add(person, name, data), Choose(person, digest, among)], by)

    def save_index(self, **changes: Any) -> None:
        with self._mutex:
            self.index = replace(self.index, **changes)
            self.store.save_index(self.index)
            self._stamps.pop("results", None)

    def note(self, lines: Iterable[Arrival | Listing]) -> None:
        with self._mutex, locked(self.store.folder / "appending"):
            self.log.append(lines)

    def enrolling(self, name: str, matriculation: str = "", email: str = "") -> Enrol:
        key = account_key(self.sheet.name, "folder", name, "")
        if any(key in standing.person.keys for standing in self.standings().values()):
            raise CourseError(f"{self.out} has a {name} already, who may be another person")
        return Enrol(key, name, matriculation, email)

    def proposals(self) -> list[tuple[str, ...]]:
        """Groups that the notebooks name, and on which nobody has decided."""
        return self._proposer.groups(self.standings(), self.decisions())

    def _checked(self, actions: Sequence[Action]) -> Iterator[Action]:
        known = {key for person in self._roster[0] for key in person.keys}
        known |= {action.person for action in actions if isinstance(action, Enrol)}
        for action in actions:
            try:  # what is saved must be readable again
                action = msgspec.json.decode(msgspec.json.encode(action), type=type(action))
            except (msgspec.ValidationError, UnicodeError) as error:
                raise CourseError(f"this decision cannot be saved: {error}") from error
            if not isinstance(action, Same) and (unknown := {*people_in(action)} - known):
                raise CourseError(f"{self.out} does not know {min(unknown)}")
            if getattr(action, "task", "") not in ("", *task_points(self.sheet)):
                raise CourseError(f"{self.sheet.name} has no task `{getattr(action, 'task', '')}`")
            if isinstance(action, Undo) and action.of.partition(".")[0] not in self.journal.steps:
                raise CourseError(f"there is no step {action.of} to undo")
            yield action
        if not all(math.isfinite(a.points or 0) for a in actions if isinstance(a, Points)):
            raise CourseError("points must be a number")

    def _changed(self, part: str, now: object) -> bool:
        before, self._stamps[part] = self._stamps.get(part, self), now
        return before != now

    def _update(self) -> None:
        try:
            found = self._changed("results", (self.store.stamp(), stamp(self.log.path), dict(self.ungraded)))
            if found:
                self._read_results()
            if self._changed("journal", self.journal.stamp()):
                self.journal.read()
            if self._changed("gradebook", stamp(self.out / GRADEBOOK)) or found:
                self._read_back()
            if self._changed("steps", frozenset(self.journal.steps)) or found:
                self._compute(found)
        except BaseException:
            self._stamps.clear()
            raise

    def _read_results(self) -> None:
        self.store.read_records()  # first: a result is saved only after its arrival
        before, self.index = self.index, self.store.read_index() or self.index
        if self.index.sheet_hash != before.sheet_hash:  # another process has graded with other tests
            self.sheet, self._memo = load_sheet(self.course, self.sheet.name), {}
        self._log_unlogged_results()
        self._answers = answers.read(self.store.answers)
        self.accounts, self.listings = accounts_of(self.log.read()), listings_of(self.log.values)
        self._signs = Signs(self.sheet.name, self.accounts, self.listings)
        arrivals = [line for line in self.log.values if isinstance(line, Arrival) and not line.part_of]
        self.subjects = dict(map(marked_subject, reversed(arrivals)))

    def _log_unlogged_results(self) -> None:
        """Keep the students whose lines a damaged log, or an older copy of it, has lost."""
        records = self.store.records
        names = sorted(
            unlogged(records, self.log.read()), key=lambda n: self.store.path(n).stat().st_mtime_ns
        )
        if names:
            self.note([arrival_of(self.sheet.name, name, records[name]) for name in names])

    def _convert(self) -> None:
        """Bring a folder of an earlier format into today's."""
        index = conversion.convert_results(
            self.course, self.sheet, self.index, self.store, self.journal, self.log
        )
        self.save_index(**vars(index))
        conversion.convert_confirmations(self.journal, self.decisions(), self.standings().values())
        shown = index.shown if index.shown is not None else shown_in(self.standings().values())
        self.save_index(format=FORMAT, shown=shown)

    def _read_back(self) -> None:
        if (path := self.out / GRADEBOOK).exists():
            with transaction(path) as db:
                entered = Readback(db, self.sheet, self.subjects)
                self._strangers = entered.strangers
                if carried := entered.steps_besides(self.journal.steps):
                    self.journal.read(carried)
                if entered.changed:
                    actions, why = list(entered.actions()), "entered in the formgrader"
                    if entered.shown:
                        # A tutor's gradebook may come a second time, after a step from it was undone.
                        steps, clock = self.journal.steps.values(), entered.clock
                        earlier = (step for step in steps if (step.why, step.seen) == (why, clock))
                        read = {as_typed(action) for step in earlier for action in step.actions}
                        actions = [action for action in actions if as_typed(action) not in read]
                        self._compute(found=True)
                        actions = list(with_scope(actions, self._standings, self._versions, self.sheet))
                        entered.done(self.journal.append(actions, login_name(), why, entered.clock))
                    else:
                        entered.done(self.journal.take_over(actions, why))

    def _compute(self, found: bool) -> None:
        self._each = {
            key: self._each.get(key) or decisions_of(step) for key, step in self.journal.steps.items()
        }
        history = [decision for each in self._each.values() for decision in each]
        self._decisions = decisions = in_force(history)
        carry_over_kept_marks(decisions, self.store.folder, kept_marks_path(self.course, self.sheet.name))
        enrolled = [decision.action for decision in of_kind(Enrol, decisions)]
        listed = frozenset(key for d in decisions for key in people_in(d.action) if ":list:" in key)
        if self._changed("enrolled", (enrolled, listed)) or found:
            self.mentions = mentions_in(self.sheet.name, self.accounts, self.listings, enrolled, listed)
        same = of_kind(Same, decisions)
        if self._changed("people", (self.mentions, same, self._answers)):
            self._roster = self._own_roster = people_of(self.mentions, same)
            if self._answers.said:
                self._roster = people_of(self.mentions, same, answered=self._answers.said)
            found = True
        if self._changed("added", added := of_kind(Add, decisions)) or found:
            self.added = [added_arrival(decision, self.store) for decision in added]
            self._versions = versions_of(
                self._roster[0], self.accounts, self.added, self.store, self.index, self.ungraded
            )
        if (rules := rules_of(self.sheet, decisions)) != self._rules:
            self._rules = rules
        self._signs.read_marks(decisions, history, self._roster[0], self._versions)
        memo = {}
        decisions = list(with_assumed_scope(decisions, self._roster[0], self.sheet, self.index.first_tasks))
        cases = cases_of(self._roster[0], self._versions, decisions, self._rules, history)
        for case in map(self._signs.added_to, cases):
            before = self._memo.get(key := case.members[0].key)
            memo[key] = before if before and before[0] == case else (case, [*standings_of(case, self.sheet)])
        standings = (standing for _, team in memo.values() for standing in team)
        self._memo, self._standings = (
            memo,
            {s.person.key: s for s in sorted(standings, key=lambda s: s.student)},
        )
