"""Whether a file is late, and what that costs by the lecturer's rule."""

import math
from datetime import datetime

from coursekit.records.decisions import Deadline, Extend, of_kind
from coursekit.records.marks import Marked, agreed
from coursekit.records.standing import Case, Late, Question, Version

DAY = 24 * 3600
LATE = "late"  # the code of its questions


def lateness(case: Case, version: Version | None, marked: Marked) -> tuple[Late | None, list[Question]]:
    """A team has the latest of its members' extensions, and the earliest of their times."""
    copies = [copy for copy in case.versions if version and copy.digest == version.digest]
    if not version or any(copy.by_hand for copy in copies):
        return None, []
    time = min((copy.handed_in for copy in copies if copy.handed_in), default=None)
    extensions, questions = [], []
    for member in case.members:
        own = [d for d in of_kind(Extend, case.decisions) if d.action.person in member.keys]
        word, disputed = agreed(own, "the extension", lambda word: word.until or "no limit")
        extensions += [word.until or datetime.max] if word else []
        questions += disputed
    rule = case.rules.deadline or Deadline(None)
    mentions = [mention for member in case.members for mention in member.mentions]
    assignment = next((m.assignment for m in mentions if m.key == version.owner), 0)
    in_lms = [*(copy.due for copy in copies), *(m.due for m in mentions if m.assignment == assignment)]
    dates = [*extensions, *([rule.due, *in_lms] if rule.due or extensions else [])]
    if time and (due := max(filter(None, dates), default=None)):
        seconds = (time - due).total_seconds()
        if seconds <= 60 * rule.grace_minutes:
            return None, questions
        percent = min(100.0, rule.percent * (math.ceil(seconds / DAY) if rule.per_day else 1))
        reached = max(0.0, marked.points)
        if percent and version.may_be_earlier:
            text = "it is late by the time of the last of several files; this one may have come in time"
            questions.append(Question("doubt", text, code=LATE))
        return Late(seconds, percent, round(reached * percent / 100, 2)), questions
    if extensions or not (copies and all(copy.late for copy in copies)):
        return None, questions
    if rule.percent:
        text = "the LMS calls it late but gives no time, so nothing is taken off"
        questions.append(Question("doubt", text, code=LATE))
    return Late(0.0), questions
