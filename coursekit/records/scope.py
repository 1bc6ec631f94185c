"""Writes into a decision what it was taken in view of, so that later groups and files cannot move it."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import structs

from coursekit.records.decisions import Accept, Action, Comment, Points, Remove
from coursekit.records.standing import Standing, Version


def with_scope(
    actions: Sequence[Action], standings: Mapping[str, Standing], versions: Mapping[str, Sequence[Version]]
) -> Iterator[Action]:
    """A mark goes to each partner who handed in that file, and a removal names the files known by then."""
    standing_of = {key: standing for standing in standings.values() for key in standing.person.keys}

    def matter(mark: Points | Comment | Accept, key: str) -> tuple[type, str, str, str]:
        return type(mark), standing_of[key].person.key, mark.file, getattr(mark, "task", "")

    marks = [a for a in actions if isinstance(a, Points | Comment | Accept) and a.person in standing_of]
    said = {matter(mark, mark.person) for mark in marks}
    for action in actions:
        if isinstance(action, Remove) and action.removed and action.person in standing_of:
            action = structs.replace(
                action, among=tuple(v.digest for v in standing_of[action.person].versions)
            )
        yield action
    for mark in marks:
        for key in standing_of[mark.person].team:
            if matter(mark, key) not in said and any(v.is_named(mark.file) for v in versions.get(key, ())):
                said.add(matter(mark, key))
                yield structs.replace(mark, person=key)
