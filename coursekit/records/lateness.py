"""Whether a file is late, and what that costs by the lecturer's rule."""

import math
from collections.abc import Sequence
from datetime import datetime

from coursekit.records.decisions import Deadline, Extend, of_kind
from coursekit.records.marks import Marked, agreed
from coursekit.records.standing import Case, Late, Question, Version

DAY = 24 * 3600
NEVER = datetime.max
LATE = "late"  # the code of its questions
MAY_BE_IN_TIME = "it is late by the time of the last of several files; this one may have come in time"
TIME_IS_UNKNOWN = "the LMS calls it late but gives no time, so nothing is taken off"
TIME_IS_OLD = "this file is newer than the worksheet, so it may be late; grade with a fresh worksheet"


def lateness(case: Case, version: Version | None, marked: Marked) -> tuple[Late | None, list[Question]]:
    """Return how late the file is, if at all, and what the lecturer has to settle about that.

    A team has the latest of its members' extensions, and the earliest of their times.
    """
    copies = [copy for copy in case.versions if version and copy.digest == version.digest]
    if not version or any(copy.by_hand for copy in copies):
        return None, []
    rule = case.rules.deadline or Deadline(None)
    extensions, questions = _extensions(case)
    time = min((copy.handed_in for copy in copies if copy.handed_in), default=None)
    due = _due(case, version, copies, extensions)
    may_lose_more = due and _percent(rule, time or due, due) < _percent(rule, NEVER, due)
    if may_lose_more and _is_undated(case, copies):
        questions.append(Question("doubt", TIME_IS_OLD, code="undated"))
    if time and due:
        seconds, percent = (time - due).total_seconds(), _percent(rule, time, due)
        if seconds <= 60 * rule.grace_minutes:
            return None, questions
        if percent and version.may_be_earlier:
            questions.append(Question("doubt", MAY_BE_IN_TIME, code=LATE))
        return Late(seconds, percent, round(max(0.0, marked.points) * percent / 100, 2)), questions
    if extensions or not (copies and all(copy.late for copy in copies)):
        return None, questions
    if rule.percent:
        questions.append(Question("doubt", TIME_IS_UNKNOWN, code=LATE))
    return Late(0.0), questions


def _percent(rule: Deadline, time: datetime, due: datetime) -> float:
    """Return how many percent of its points a file loses if it comes at this time."""
    seconds = (time - due).total_seconds()
    if seconds <= 60 * rule.grace_minutes:
        return 0.0
    times = math.ceil(seconds / DAY) if rule.per_day else 1
    return min(100.0, rule.percent * times)


def _is_undated(case: Case, copies: Sequence[Version]) -> bool:
    return any((copy.part_of or copy.digest) in case.undated for copy in copies)


def _extensions(case: Case) -> tuple[list[datetime], list[Question]]:
    """Return the ends of the members' extensions, and the markers' conflicts about them."""
    ends, conflicts = [], []
    for member in case.members:
        own = [d for d in of_kind(Extend, case.decisions) if d.action.person in member.keys]
        word, disputed = agreed(own, "the extension", _extension_text)
        conflicts += disputed
        if word and word.granted:
            ends.append(word.until or NEVER)
    return ends, conflicts


def _extension_text(word: Extend) -> str:
    return str(word.until or "no limit") if word.granted else "none"


def _due(
    case: Case, version: Version, copies: Sequence[Version], extensions: Sequence[datetime]
) -> datetime | None:
    """Return the team's deadline. The LMS's dates count only once a marker has set one."""
    deadline = case.rules.deadline.due if case.rules.deadline else None
    if not (deadline or extensions):
        return None
    mentions = [mention for member in case.members for mention in member.mentions]
    assignment = next((m.assignment for m in mentions if m.key == version.owner), 0)
    in_lms = [*(copy.due for copy in copies), *(m.due for m in mentions if m.assignment == assignment)]
    return max(filter(None, [*extensions, deadline, *in_lms]), default=None)
