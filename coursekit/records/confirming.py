"""`--confirm`: accepts what an earlier run showed the lecturer, and never what has come since."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from coursekit.errors import CourseError
from coursekit.records.decisions import Accept
from coursekit.records.marks import OUTDATED_CODE
from coursekit.records.standing import Standing, Version
from coursekit.records.store import Index, Shown


@dataclass
class Confirming:
    accepts: list[Accept] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)  # sentences
    keys: set[str] = field(default_factory=set)  # for whom the flag is used up while it stays in the command


def student_named(text: str, names: Iterable[tuple[str, str]]) -> str:
    """`names` pairs each first column of grades.csv with a name that it goes by."""
    pairs = set(names)
    found = {label for label, _ in pairs if label == text} or {label for label, name in pairs if name == text}
    if len(found) != 1:
        raise CourseError(f"--confirm {text!r}: give one student as in the first column of grades.csv")
    return found.pop()


def shown_in(standings: Iterable[Standing]) -> Shown:
    """Return the file and the questions of each person, as a run lists them."""
    return {s.person.key: (s.file, tuple(question.id for question in s.questions)) for s in standings}


def confirming(named: Sequence[Standing], index: Index) -> Confirming:
    found = Confirming()
    last_run = index.shown or {}
    for standing in named:
        keys, version = standing.person.keys, standing.version or Version("", standing.result)
        found.keys |= keys
        asked = [question for question in standing.questions if question.can_accept]
        shown = next((last_run[key] for key in sorted(keys) if key in last_run), None)
        if standing.status == "unreadable":
            found.refused.append(
                f"unreadable, so --confirm does nothing; use `course review`: {standing.student}"
            )
        if not asked or standing.status == "unreadable":
            continue
        if keys.intersection(index.confirming):
            seen = []
        elif shown:
            seen = [
                q
                for q in asked
                if version.is_named(shown[0]) and (q.id in shown[1] or q.code == OUTDATED_CODE)
            ]
        else:  # the lecturer names a student who has had no other file here
            files = {v.digest for v in standing.versions if not v.part_of}
            seen = asked if len(files) == 1 else []
        if seen:
            found.accepts.append(Accept(standing.person.key, version.digest, tuple(q.id for q in seen)))
        if len(seen) < len(asked):
            found.refused.append(
                f"--confirm does not cover a new file or doubt of {standing.student}; "
                "look at it in `course review`, or run this once without that flag, and then with it"
            )
    return found
