"""The marks that stay with a student after a group has parted.

A mark names the member for whom it was entered. The others get it through the group, and must not lose it
on leaving if they have handed in that same file. If theirs may be a changed copy, the lecturer is asked.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from coursekit.records.decisions import Accept, Action, Comment, Decision, Group, Points, Undo, of_kind
from coursekit.records.people.person import Person
from coursekit.records.people.teams import teams_of
from coursekit.records.standing import Version

Mark = Points | Comment | Accept


@dataclass(frozen=True)
class Partnership:
    keys: frozenset[str]  # every key of every member
    began: Decision[Group] | None = None  # None if it came from the LMS or the roster
    undone_by: tuple[Decision[Undo], ...] = ()


class Partnerships:
    """Every group that there has been on a sheet. `history` holds the undone decisions too."""

    def __init__(
        self,
        people: Sequence[Person],
        versions: Mapping[str, Sequence[Version]],
        decisions: Sequence[Decision[Action]],
        history: Collection[Decision[Action]],
    ) -> None:
        self._versions = versions
        self._keys_of = {key: person.keys for person in people for key in person.keys}
        self._groupings: dict[str, list[Decision[Group]]] = defaultdict(list)
        self._marks: dict[str, list[Decision[Mark]]] = defaultdict(list)
        self._of_person: dict[str, list[Partnership]] = defaultdict(list)
        groupings = of_kind(Group, decisions)
        partnerships = [*self._undone(groupings, history)]
        if not (groupings or partnerships):
            return  # nobody has parted
        for grouping in groupings:
            partnerships.append(Partnership(self._members(grouping), grouping))
            for key in self._members(grouping):
                self._groupings[key].append(grouping)
        given_teams, _ = teams_of(people, ())
        for team in given_teams:
            partnerships.append(Partnership(frozenset(key for person in team for key in person.keys)))
        for partnership in partnerships:
            for key in partnership.keys:
                self._of_person[key].append(partnership)
        marks: list[Decision[Mark]] = [*of_kind(Points, decisions), *of_kind(Comment, decisions)]
        marks += of_kind(Accept, decisions)
        for mark in marks:
            self._marks[mark.action.person].append(mark)

    def marks_taken_along(self, team: Sequence[Person], versions: Sequence[Version]) -> list[Decision[Mark]]:
        """Return former partners' marks that bear on this team's files, unless the team has its own."""
        if not self._marks:
            return []
        keys = {key for person in team for key in person.keys}
        own = [mark.action for key in keys for mark in self._marks.get(key, ())]
        found = []
        for person in team:
            for mark in self._shared_with(person.key, keys):
                if self._bears_on(mark.action, versions, own) and mark not in found:
                    found.append(mark)
        return found

    def _bears_on(self, mark: Mark, versions: Sequence[Version], own: Sequence[Mark]) -> bool:
        """Return whether a mark is for one of these files, or gives points on what may be the same answer."""
        if any(version.is_named(mark.file) for version in versions):
            return _matter(mark) not in map(_matter, own)
        if not isinstance(mark, Points) or any(isinstance(m, Points) and m.task == mark.task for m in own):
            return False
        marked = (
            one for of_person in self._versions.values() for one in of_person if one.is_named(mark.file)
        )
        return bool(_outcomes(mark.task, marked) & _outcomes(mark.task, versions))

    def _shared_with(self, key: str, present_team: set[str]) -> Iterator[Decision[Mark]]:
        for partnership in self._of_person.get(key, ()):
            for partner in sorted(partnership.keys - present_team):
                for mark in self._marks.get(partner, ()):
                    if self._was_shared(mark, partnership, key, partner):
                        yield mark

    def _was_shared(self, mark: Decision[Mark], partnership: Partnership, key: str, partner: str) -> bool:
        """Return whether the mark was given before the two parted."""
        began = partnership.began
        if began and partnership.undone_by:  # undoing restores what each had before
            return mark.follows(began) and not all(map(mark.follows, partnership.undone_by))
        with_only_one = set(self._groupings.get(key, ())) ^ set(self._groupings.get(partner, ()))
        partings = [grouping for grouping in with_only_one if not began or grouping.follows(began)]
        return not any(map(mark.follows, partings))

    def _undone(
        self, in_force: Sequence[Decision[Group]], history: Collection[Decision[Action]]
    ) -> Iterator[Partnership]:
        undos = of_kind(Undo, history)
        for grouping in set(of_kind(Group, history)).difference(in_force) if undos else ():
            undone_by = tuple(undo for undo in undos if undo.action.of in (grouping.id, grouping.step.id))
            if undone_by:
                yield Partnership(self._members(grouping), grouping, undone_by)

    def _members(self, grouping: Decision[Group]) -> frozenset[str]:
        return frozenset(key for member in grouping.action.members for key in self._keys_of.get(member, ()))


def _outcomes(task: str, versions: Iterable[Version]) -> set[tuple[str, float]]:
    """Return what the task's test has found in these files."""
    results = (result for version in versions for result in version.result.tasks if result.name == task)
    return {(result.state, result.points) for result in results if result.state != "manual"}


def _matter(mark: Mark) -> tuple[type, str, object]:
    return type(mark), mark.file, mark.questions if isinstance(mark, Accept) else mark.task
