"""Carries the marks that any marker has kept over to the sheet's file, which outlives the results folder."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import msgspec

from coursekit.course.folder import Course
from coursekit.files import write_atomically
from coursekit.records.decisions import Action, Decision, Keep, decisions_of, in_force, last_words, of_kind
from coursekit.records.journal import Journal
from coursekit.records.store import STATE_FOLDER
from coursekit.sheets.kept import KeptMark, change_kept_marks, kept_marks_path

CARRIED_OVER_FILE = "kept.json"
CarriedOver = dict[str, list[KeptMark]]  # by the sheet's file, since a results folder travels between courses


def carry_over_kept_marks(decisions: Sequence[Decision[Action]], state: Path, kept_marks: Path) -> None:
    """Add to `kept_marks` what was kept since the last time, and remove what is no longer kept.

    Only the change is carried over, so that a mark which the lecturer has deleted there stays deleted.
    `state` is the results folder's own folder.
    """
    memory, target = state / CARRIED_OVER_FILE, kept_marks.resolve().as_uri()
    carried_over = _read(memory)
    before, now = carried_over.get(target, []), _agreed_marks(decisions)
    if set(before) != set(now):
        change_kept_marks(kept_marks, [mark for mark in now if mark not in before], set(before) - set(now))
        write_atomically(memory, msgspec.json.encode(carried_over | {target: now}))


def fetch_kept_marks(course: Course, sheet: str, out: Path) -> None:
    """Carry the kept marks of a results folder over, without reading its results."""
    if (out / STATE_FOLDER).is_dir():
        journal = Journal(out, sheet)
        journal.read()
        decisions = in_force(decision for step in journal.steps.values() for decision in decisions_of(step))
        carry_over_kept_marks(decisions, journal.state, kept_marks_path(course, sheet))


def _agreed_marks(decisions: Sequence[Decision[Action]]) -> list[KeptMark]:
    """Return the last mark kept for each behaviour. Where markers disagree, later work is asked about."""
    by_behaviour = defaultdict(list)
    for decision in of_kind(Keep, decisions):
        mark = decision.action.mark
        by_behaviour[mark.task, mark.signature].append(decision)
    agreed: list[KeptMark] = []
    for on_behaviour in by_behaviour.values():
        marks = {decision.action.mark for decision in last_words(on_behaviour)}
        if len(marks) == 1:
            agreed += marks
    return agreed


def _read(memory: Path) -> CarriedOver:
    try:
        return msgspec.json.decode(memory.read_bytes(), type=CarriedOver)
    except (FileNotFoundError, msgspec.DecodeError):
        return {}
