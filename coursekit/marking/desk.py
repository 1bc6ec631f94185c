"""The state behind the page: the folders, the marker's steps since the start, and the next messages."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from coursekit.errors import CourseError
from coursekit.marking.asks import Ask, asks_across, asks_of
from coursekit.marking.folder import Folder, Kept
from coursekit.marking.outputs import Outputs
from coursekit.marking.wording import describe
from coursekit.records.admission import AdmissionList, Rule, admission_list
from coursekit.records.admission.by_hand import admit
from coursekit.records.decisions import Action, Admit, Same, Step, Undo
from coursekit.records.folder import Results
from coursekit.records.people.semester import counted, join
from coursekit.records.versions import NOT_GRADED


class Purged(CourseError):
    """A results folder was deleted while the page was open."""


@dataclass(frozen=True)
class Taken:
    steps: Sequence[tuple[Folder, Step]]  # admitting takes one in each folder
    text: str
    page: str  # where the marker took it, and where undoing it leads back to

    @property
    def id(self) -> str:
        return self.steps[0][1].id


class Desk:
    def __init__(self, results: Sequence[Results], marker: str, regrade: Callable[[Path], object]) -> None:
        self.folders: dict[str, Folder] = {}
        for one in results:
            if twin := self.folders.get(one.sheet.name):
                raise CourseError(f"{twin.results.out} and {one.out} both hold {twin.name}; name one of them")
            self.folders[one.sheet.name] = Folder(one)
        self.marker, self.regrade = marker, regrade
        self.outputs = Outputs()
        self.taken: list[Taken] = []
        self.notice = self.problem = ""
        # Over the sheets that the admission list joins. Its points are out of date.
        self.identities = Kept(partial(join, counted(results) or results), self._who)
        self._admission: tuple[object, AdmissionList] | None = None
        self._published: dict[str, object] = {}
        self._grading, self._tried = threading.Lock(), set[tuple[str, str]]()

    def require_folders(self) -> None:
        """Raise `Purged` once a folder is gone."""
        for folder in self.folders.values():
            if folder.is_gone():
                raise Purged(f"{folder.results.out} has been purged or moved")

    def admission(self, rule: Rule) -> AdmissionList:
        results = [folder.results for folder in self.folders.values()]
        basis, known = (rule, [one.standings() for one in results]), self._admission
        if not known or known[0] != basis:
            self._admission = known = basis, admission_list(results, rule)
        return known[1]

    def asks(self) -> list[Ask]:
        own = (ask for folder in self.folders.values() for ask in asks_of(folder))
        return [*asks_across(self.identities(), self.folders), *own]

    def decide(self, folder: Folder, actions: Sequence[Action], page: str, why: str = "") -> None:
        self._took(folder, folder.results.decide(actions, by=self.marker, why=why), page)

    def admit(self, key: str, admitted: bool | None, page: str) -> None:
        participant = next(one for one in self.identities().participants if key in one.person.keys)
        with self.taking(page):
            admit([folder.results for folder in self.folders.values()], participant, admitted, self.marker)

    def add_file(self, folder: Folder, person: str, name: str, data: bytes, page: str) -> None:
        self._took(folder, folder.results.add_file(person, name, data, by=self.marker), page)
        self._grade_what_came(folder)

    @contextmanager
    def taking(self, page: str) -> Iterator[None]:
        """Join the steps that are taken in the marker's name meanwhile, so that they are undone as one."""
        before = {step.id for folder in self.folders.values() for step in folder.results.steps()}
        yield
        steps = ((folder, step) for folder in self.folders.values() for step in folder.results.steps())
        if new := [
            (folder, step) for folder, step in steps if step.id not in before and step.by == self.marker
        ]:
            self.taken.append(Taken(new, describe(new[0][1].actions[-1:], new[0][0]), page))

    def take_back(self) -> str:
        """Undo the marker's last step, and return the page on which it was taken."""
        last = self.taken[-1]
        for folder, step in last.steps:
            folder.results.decide([Undo(step.id)], by=self.marker)
        self.taken.pop()
        self.notice = f"Undone: {last.text}"
        return last.page

    def follow_changes(self) -> None:
        """Update the outputs after a step by the marker, another command, or a tutor's copied file."""
        for name, folder in self.folders.items():
            if folder.is_gone():
                continue
            if (standings := folder.results.standings()) is not self._published.get(name):
                self._published[name] = standings
                self.outputs.ask_for(folder.publish)
                if self._ungraded(folder):
                    self.outputs.ask_for(self._grade_all)

    def _ungraded(self, folder: Folder) -> set[tuple[str, str]]:
        versions = (v for standing in folder.results.standings().values() for v in standing.versions)
        return {
            (folder.name, v.digest) for v in versions if v.by_hand and v.result is NOT_GRADED
        } - self._tried

    def _grade_what_came(self, folder: Folder) -> None:
        with self._grading:
            if not folder.is_gone() and (ungraded := self._ungraded(folder)):
                self.regrade(folder.results.out)
                self._tried |= ungraded

    def _grade_all(self) -> None:
        """Grade files that a tutor added in a copy, or the marker just before the command was ended."""
        for folder in self.folders.values():
            self._grade_what_came(folder)

    def _who(self) -> object:
        on_people = (
            d
            for f in self.folders.values()
            for d in f.results.decisions()
            if isinstance(d.action, Same | Admit)
        )
        return [folder.who() for folder in self.folders.values()], list(on_people)

    def _took(self, folder: Folder, step: Step, page: str) -> None:
        self.taken.append(Taken([(folder, step)], describe(step.actions, folder), page))
