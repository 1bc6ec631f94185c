"""Writes into a decision what it was taken in view of, so that later groups and files cannot move it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from msgspec import structs

from coursekit.records.decisions import (
    Accept,
    Action,
    Comment,
    Decision,
    Group,
    Points,
    Remove,
    of_kind,
    person_in,
)
from coursekit.records.people.person import Person
from coursekit.records.people.teams import teams_of
from coursekit.records.standing import Standing, Version
from coursekit.sheets.sheet import Sheet


def with_scope(
    actions: Sequence[Action],
    standings: Mapping[str, Standing],
    versions: Mapping[str, Sequence[Version]],
    sheet: Sheet,
) -> Iterator[Action]:
    """Yield the decisions as they are stored.

    A mark goes to each partner who handed in that file. Points name the task's worth, a comment on the sheet
    names its readers, and a removal names the files known by then.
    """
    worth = {task.name: task.points for task in sheet.tasks}
    standing_of = {key: standing for standing in standings.values() for key in standing.person.keys}

    def matter(mark: Points | Comment | Accept, key: str) -> tuple[type, str, str, str]:
        return type(mark), standing_of[key].person.key, mark.file, getattr(mark, "task", "")

    def scoped(action: Action) -> Action:
        if isinstance(action, Points) and action.out_of is None:
            return structs.replace(action, out_of=worth.get(action.task))
        if not (standing := standing_of.get(person_in(action))):
            return action
        if isinstance(action, Comment) and not (action.task or action.readers):
            return structs.replace(action, readers=_keys(standings[key].person for key in standing.team))
        if isinstance(action, Remove) and action.removed:
            return structs.replace(action, among=tuple(v.digest for v in standing.versions))
        return action

    actions = [scoped(action) for action in actions]
    marks = [a for a in actions if isinstance(a, Points | Comment | Accept) and a.person in standing_of]
    said = {matter(mark, mark.person) for mark in marks}
    yield from actions
    for mark in marks:
        for key in standing_of[mark.person].team:
            if matter(mark, key) not in said and any(v.is_named(mark.file) for v in versions.get(key, ())):
                said.add(matter(mark, key))
                yield structs.replace(mark, person=key)


def with_assumed_scope(
    decisions: Sequence[Decision[Action]], people: Sequence[Person], sheet: Sheet, first: Mapping[str, float]
) -> Iterator[Decision[Action]]:
    """Yield the decisions with the scope that earlier releases did not note, where it has changed since.

    `first` has the tasks' points when the folder first noted them.
    """
    changed = {task.name for task in sheet.tasks if first.get(task.name, task.points) != task.points}
    groupings = of_kind(Group, decisions)
    for decision in decisions:
        action = decision.action
        if isinstance(action, Points) and action.out_of is None and action.task in changed:
            action = structs.replace(action, out_of=first[action.task])
        elif isinstance(action, Comment) and not (action.task or action.readers):
            own = next((person.keys for person in people if action.person in person.keys), frozenset())
            if any(own.intersection(g.action.members) and not decision.follows(g) for g in groupings):
                teams, _ = teams_of(people, filter(decision.follows, groupings))
                readers = next(keys for keys in map(_keys, teams) if action.person in keys)
                action = structs.replace(action, readers=readers)
        yield decision if action is decision.action else replace(decision, action=action)


def as_typed(action: Action) -> Action:
    """Return a mark without the task's worth, so that it equals the same mark of an earlier release."""
    return structs.replace(action, out_of=None) if isinstance(action, Points) else action


def _keys(team: Iterable[Person]) -> tuple[str, ...]:
    return tuple(sorted(key for person in team for key in person.keys))
