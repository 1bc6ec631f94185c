"""What the semester's table of people says on one sheet's questions, so that nobody is asked twice.

A sheet's folder keeps these answers, since it is also graded alone. They are computed anew from the markers'
decisions whenever the sheets are opened together, so undoing a decision takes its answers along.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path

import msgspec

from coursekit.files import write_atomically
from coursekit.records.decisions import Same
from coursekit.records.people.person import Unsure


class Answers(msgspec.Struct, frozen=True):
    sheets: frozenset[str] = frozenset()  # from which the table was made
    said: tuple[Same, ...] = ()


def read(path: Path) -> Answers:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Answers)
    except (FileNotFoundError, msgspec.DecodeError):
        return Answers()


def store(path: Path, answers: Answers) -> None:
    """Store the answers, unless those that are there came from a sheet that is not open now."""
    before = read(path)
    if answers.sheets >= before.sheets and answers.said != before.said:
        write_atomically(path, msgspec.json.encode(answers))


def answers_to(
    questions: Iterable[Unsure], person_of: Mapping[str, str], still_open: Iterable[Unsure]
) -> tuple[Same, ...]:
    """Return what the table settles of these questions. `person_of` leads from any key to its person's."""
    open_pairs = {frozenset((one.person.key, other.key)) for one in still_open for other in one.others}
    said = []
    for question in questions:
        for other in question.others:
            pair = frozenset(person_of.get(key, "") for key in (question.person.key, other.key))
            if "" not in pair and pair not in open_pairs:
                said.append(Same(question.person.key, other.key, same=len(pair) == 1))
    return tuple(said)
