"""Decisions and findings in the lecturer's words."""

import re
from collections.abc import Sequence
from datetime import datetime
from fractions import Fraction
from typing import assert_never

from coursekit.exports.report import FAULTS
from coursekit.grader.doubts import UNEXPLAINED
from coursekit.grader.sandbox.faults import Fault
from coursekit.marking.folder import Folder
from coursekit.marking.groups import AnswerGroup
from coursekit.records import decisions as d
from coursekit.records.decisions import Action
from coursekit.records.standing import Candidate, Counts, Standing, TaskGrade, Version, points_text

COUNTS: dict[Counts, str] = {"normal": "counts as usual", "bonus": "is a bonus", "dropped": "is dropped"}
ADMITTED = {True: "admitted by hand", False: "not admitted, by hand", None: "admission by points"}
OTHER_FAULTS = {
    "input": "Waits for typed input",
    "memory": "Ran out of memory",
    "exit": "Ended its process",
    "resources": "Needs more processes, files or disk than the sandbox gives",
}
NAMES_SHOWN = 3
COMMENT_SHOWN = 60
RESULT_SHOWN = 40


def counted(count: float, one: str, many: str = "") -> str:
    return f"{count:,.10g} {one if count == 1 else many or f'{one}s'}"


def percent_text(percent: Fraction) -> str:
    """Return the exact percentage, so that it can be sent back in a form."""
    return text if Fraction(text := f"{float(percent):.12g}") == percent else str(percent)


def time_text(time: datetime | None) -> str:
    return f"{time.astimezone() if time.tzinfo else time:%a %d %b %Y, %H:%M}" if time else ""


def sentence(text: str) -> str:
    """Return the text with a capital, unless it begins with a name from a notebook or a file."""
    return text[0].upper() + text[1:] if re.match(r"[a-z]+[ ,]", text) else text


def file_name(version: Version, standing: Standing) -> str:
    """Return the file's name, and in a group also who handed it in, since partners name their files alike."""
    candidate = _candidate(version, standing)
    if candidate and len(standing.team) > 1:
        return f"{version.name} of {' and '.join(candidate.authors)}"
    return version.name


def version_text(version: Version, standing: Standing) -> str:
    """Return what the file gives if it counts, and where and when it came from."""
    outcome = _candidate(version, standing) or standing  # which has no candidates for a single file
    parts = [version.result.unreadable]
    if outcome.points is not None:
        parts.append(counted(outcome.points, "point"))
        if outcome.late and outcome.late.deduction:
            parts[-1] += f" after {points_text(outcome.late.deduction)} off for being late"
    parts += ["added by hand" if version.by_hand else f"from {version.source}", time_text(version.handed_in)]
    return ", ".join(filter(None, parts))


def _candidate(version: Version, standing: Standing) -> Candidate | None:
    return next((one for one in standing.candidates if one.version.digest == version.digest), None)


def behaviour_text(grade: TaskGrade) -> str:
    result = grade.result
    if result.state == "manual":
        return "No file that could be tested" if grade.task.step else "Written answer"
    if result.state == "blank":
        return "Not attempted"
    if result.mistakes:
        return " + ".join(mistake.name for mistake in result.mistakes)
    if result.kept_comment:
        return "Like an answer whose mark was kept"
    if result.only_follows:
        return f"Right, but for `{result.follows_from[0]}`" if result.follows_from else "Right in itself"
    if fault := result.fault or (result.example and result.example.fault):
        return (FAULTS | OTHER_FAULTS).get(fault.kind) or fault.detail or "Ended with an error"
    return "Passes the tests" if result.state == "right" else "Wrong result"


def group_text(group: AnswerGroup) -> str:
    """Return the few words by which a list tells this group from the others."""
    grade, example = group.first.grade, group.first.grade.result.example
    if not group.is_open:
        return grade.comment or behaviour_text(grade)
    if (question := group.first.questions[0]).code != UNEXPLAINED:
        return sentence(question.headline)
    return f"Gives `{example.got[:RESULT_SHOWN]}`" if example and example.got else behaviour_text(grade)


def fault_text(fault: Fault) -> str:
    if fault.kind in ("exception", "syntax"):
        return ": ".join(filter(None, (fault.detail or FAULTS.get(fault.kind), fault.message)))
    if fault.kind == "undefined":
        return f"{fault.detail} is not defined"
    what = (FAULTS | OTHER_FAULTS).get(fault.kind, fault.kind)
    return f"{what} ({fault.detail})" if fault.detail else what


def describe(actions: Sequence[Action], folder: Folder) -> str:
    """Say once what was decided alike for several people."""
    people: dict[str, list[str]] = {}
    if any(isinstance(action, d.Add) for action in actions):
        # The choice that comes with an added file holds only if that can be graded.
        actions = [action for action in actions if not isinstance(action, d.Choose)]
    for action in actions:
        people.setdefault(what(action, folder), []).extend(d.people_in(action))
    said: dict[tuple[str, ...], list[str]] = {}
    for text, keys in people.items():
        said.setdefault(tuple(keys), []).append(text)
    return "; ".join(_named(keys, folder) + ", ".join(texts) for keys, texts in said.items())


def _named(keys: Sequence[str], folder: Folder) -> str:
    more = f" and {len(keys) - NAMES_SHOWN:,} more" if len(keys) > NAMES_SHOWN else ""
    return f"{', '.join(map(folder.name_of, keys[:NAMES_SHOWN]))}{more}: " if keys else ""


def _chosen_name(standing: Standing | None, digest: str) -> str:
    if standing and (named := [version for version in standing.versions if version.is_named(digest)]):
        return file_name(named[0], standing)
    return "another file"


def what(action: Action, folder: Folder) -> str:
    """Return one decision in words, without the people whom it is about."""
    match action:
        case d.Points(task=task, points=points, extra=extra):
            given = "the test's points" if points is None else counted(points, "point")
            return f"{given}{f' and {extra:g} extra' if extra else ''} for {task}"
        case d.Comment(task=task, text=text):
            shown = text if len(text) <= COMMENT_SHOWN else f"{text[:COMMENT_SHOWN]} …"
            return f"“{shown}” on {task or 'the sheet'}" if text else f"no comment on {task or 'the sheet'}"
        case d.Accept():
            return "the proposed points stand"
        case d.Choose(person=person, file=file):
            return f"{_chosen_name(folder.standing(person), file)} counts"
        case d.Add():
            return f"added {action.name}"
        case d.Enrol():
            return "put on this sheet"
        case d.Remove():
            return "removed" if action.removed else "no longer removed"
        case d.Excuse():
            return "excused" if action.excused else "no longer excused"
        case d.Admit(admitted=admitted):
            return ADMITTED[admitted]
        case d.Extend(granted=False):
            return "no extension"
        case d.Extend(until=until):
            return f"extension until {time_text(until)}" if until else "never late"
        case d.Group(members=members):
            return "one group" if len(members) > 1 else "works alone"
        case d.Same(other=other, same=same):
            return f"{'the same person as' if same else 'not the same person as'} {folder.name_of(other)}"
        case d.Seen():
            return "looked at a pair's signs of copying"
        case d.Keep(mark=mark):
            return f"kept this mark on {mark.task} for later work"
        case d.Count(task=task, counts=counts):
            return f"{task} {COUNTS[counts]}"
        case d.Deadline(due=due, percent=percent):
            cost = f"{percent:g} %{' a day' if action.per_day else ''}" if percent else "nothing"
            grace = f" after {action.grace_minutes:g} min" if action.grace_minutes else ""
            return f"deadline {time_text(due)}, late work costs {cost}{grace}" if due else "no deadline"
        case d.Undo(of=of):
            step = next((step for step in folder.results.steps() if step.id == of.partition(".")[0]), None)
            return f"undid ({describe(step.actions, folder) if step else 'a step that is not in this copy'})"
        case _:
            assert_never(action)
