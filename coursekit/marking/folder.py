"""One sheet's results folder as the page reads it, with what is worth keeping between two requests."""

import statistics
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from typing import Generic, TypeVar

from coursekit.exports.outputs import Publisher
from coursekit.grader.notebook.cells import Cell
from coursekit.marking.answers import Answer, Finder
from coursekit.marking.groups import AnswerGroup, Member, Screen, groups_of, screen_of
from coursekit.marking.notebook import Enclosure, ShownCell, as_graded, as_handed_in, enclosed
from coursekit.records.copying import pairs_in
from coursekit.records.decisions import Comment, Group, Points, of_kind
from coursekit.records.folder import Results
from coursekit.records.people.partners import Directory, file_names, typed_lines
from coursekit.records.standing import Standing, Version
from coursekit.sheets.sheet import Sheet, Task

Value = TypeVar("Value")


class Kept(Generic[Value]):
    """Something slow to compute, which holds as long as its basis stays equal."""

    def __init__(self, compute: Callable[[], Value], basis: Callable[[], object]) -> None:
        self._compute, self._basis, self._lock = compute, basis, threading.Lock()
        self._known: tuple[object, Value] | None = None

    def __call__(self) -> Value:
        with self._lock:
            basis = self._basis()
            if not self._known or self._known[0] != basis:
                self._known = basis, self._compute()
            return self._known[1]

    @property
    def latest(self) -> Value | None:
        """Without waiting."""
        return self._known[1] if self._known else None


class Folder:
    def __init__(self, results: Results) -> None:
        self.results, self.name = results, results.sheet.name
        self.publisher = Publisher(results)
        self.finder = Kept(lambda: Finder(self.sheet), lambda: id(self.sheet))
        self.proposals = Kept(results.proposals, lambda: (self.who(), of_kind(Group, results.decisions())))
        self.pairs = Kept(partial(pairs_in, results), self.who)
        self.notebook = lru_cache(maxsize=4)(self._notebook)
        self._likeness: dict[object, str] = {}
        self._is_gone = False

    def is_gone(self) -> bool:
        """Return whether the folder has been purged or moved.

        That is final, since what is still in memory must not get into a new folder of the same name.
        """
        self._is_gone = self._is_gone or not (self.results.store.folder / "index.json").exists()
        return self._is_gone

    def publish(self) -> None:
        if not self.is_gone():
            self.publisher.refresh()

    @property
    def sheet(self) -> Sheet:
        return self.results.sheet

    @property
    def handed_in(self) -> list[Standing]:
        """One for each file that counts."""
        standings = self.results.standings().values()
        return [s for s in standings if (s.version or s.tasks) and not (s.is_echo or s.removed)]

    def who(self) -> object:
        """Return who takes part with which file; no mark changes it."""
        return [(s.person, s.version, s.team, s.removed) for s in self.results.standings().values()]

    def task(self, name: str) -> Task | None:
        return next((task for task in self.sheet.tasks if task.name == name), None)

    def standing(self, key: str) -> Standing | None:
        standings = self.results.standings()
        return standings.get(key) or next((s for s in standings.values() if key in s.person.keys), None)

    def name_of(self, key: str) -> str:
        standing = self.standing(key)
        return standing.person.name if standing else key.rpartition(":")[2]

    def mean_points(self) -> dict[str, float]:
        """Return the mean of each task on which everyone has points."""
        points, unmarked = defaultdict(list), set()
        for grade in (grade for standing in self.handed_in for grade in standing.tasks):
            if (reached := grade.points) is None:
                unmarked.add(grade.task.name)
            else:
                points[grade.task.name].append(reached)
        return {task: statistics.fmean(reached) for task, reached in points.items() if task not in unmarked}

    def naming_lines(self, team: Sequence[Standing]) -> Iterator[tuple[Standing, list[str]]]:
        """Yield the lines in which one of them names another, since "Danke an …" makes no partner."""
        for author in team:
            if not author.version:
                continue
            others = Directory([standing.person for standing in team if standing.file != author.file])
            cells = self.results.cells(author.version)
            own = [cells[at] for at in self.finder().students_cells([*map(ShownCell, cells)])]
            found = []
            for cell in (file_names(author.version), *own):
                for line in cell.source.splitlines():
                    if any(others.named_in(typed_lines([Cell(cell.kind, line)], frozenset()), author.person)):
                        found.append(line)
            if found:
                yield author, found

    def groups(self, task: Task) -> list[AnswerGroup]:
        return groups_of(task, self.handed_in)

    def open_groups(self) -> Iterator[AnswerGroup]:
        asking = defaultdict(list)
        for standing in self.handed_in:
            for task in {question.task for question in standing.questions}:
                asking[task].append(standing)
        return (group for task in self.sheet.tasks for group in groups_of(task, asking[task.name]))

    def screen(self, group: AnswerGroup, start: int) -> Screen:
        return screen_of(group, start, self.likeness, lambda member: _key(member) in self._likeness)

    def answer(self, member: Member) -> Answer:
        return self._answer(member, member.standing.version)

    def earlier_answers(self, member: Member) -> list[Answer]:
        """Return the answers for which the marks in question were given."""
        marks = (d.action for q in member.questions if q.kind == "earlier" for d in q.decisions)
        files = {mark.file for mark in marks if isinstance(mark, Points | Comment)}
        return [self._answer(member, v) for v in member.standing.versions if any(map(v.is_named, files))]

    def likeness(self, member: Member) -> str:
        if (key := _key(member)) not in self._likeness:
            answers = (self.answer(member), *self.earlier_answers(member))
            likeness = " ".join(answer.likeness or member.ticket for answer in answers)
            version = member.standing.version  # "siehe Foto" is another answer with each photo
            self._likeness[key] = member.ticket if version and self.enclosures(version) else likeness
        return self._likeness[key]

    def enclosures(self, version: Version) -> tuple[Enclosure, ...]:
        graded = version.result.files or [file.name for file in version.files[:1]]
        if [file.name for file in version.files] == [*graded]:
            return ()
        return enclosed(self.results.files(version), version.result.files)

    def _answer(self, member: Member, version: Version | None) -> Answer:
        task, cells = member.grade.task, tuple[ShownCell, ...]()
        if version and task.step:
            cells = tuple(map(as_graded, self.results.cells(version)))
        elif version:
            cells = self.notebook(version)
        return self.finder().answer(task, member.grade.result, cells)

    def _notebook(self, version: Version) -> tuple[ShownCell, ...]:
        return as_handed_in(self.results.cells(version), self.results.files(version), version.result.files)


def _key(member: Member) -> object:
    return member.ticket, member.grade.result, *(q.decisions for q in member.questions if q.kind == "earlier")
