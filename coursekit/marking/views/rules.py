"""What holds for everyone on a sheet: the deadline, the rule for late work, and how each task counts."""

from flask import Blueprint, request
from werkzeug import Response

from coursekit.errors import CourseError
from coursekit.marking import forms
from coursekit.marking.folder import Folder
from coursekit.marking.guarded import Form, require_unchanged
from coursekit.marking.views.common import desk, go, show, this_page
from coursekit.marking.wording import COUNTS
from coursekit.records.decisions import Action, Count, Deadline
from coursekit.records.standing import Rules, points_text

MINUTES_A_WEEK = 7 * 24 * 60

pages = Blueprint("rules", __name__)


@pages.get("/<folder:folder>/rules")
def rules(folder: Folder) -> bytes:
    now = folder.results.rules()
    files = (standing.version for standing in folder.handed_in if standing.version)
    return show(
        "rules.html",
        folder=folder,
        deadline=_deadline_form(folder, now),
        tasks=_tasks_form(folder, now),
        ways=COUNTS,
        untimed=sum(not (version.handed_in or version.by_hand) for version in files),
    )


@pages.post("/<folder:folder>/rules")
def change(folder: Folder) -> Response:
    now = folder.results.rules()
    deadline = _deadline_form(folder, now)
    require_unchanged(deadline, _tasks_form(folder, now))
    if actions := _new_deadline(now) if deadline.is_sent else _new_counts(folder, now):
        desk().decide(folder, actions, this_page())
    return go(this_page())


def _deadline_form(folder: Folder, now: Rules) -> Form:
    rule = now.deadline or Deadline(None)
    fields = {
        "due": forms.moment_text(rule.due),
        "grace": points_text(rule.grace_minutes),
        "percent": points_text(rule.percent),
        "per_day": "on" if rule.per_day else "",
    }
    return Form(f"{folder.name} deadline", [decision.action for decision in now.on_deadline], fields)


def _tasks_form(folder: Folder, now: Rules) -> Form:
    fields = {f"task {task.name}": now.counts.get(task.name, "normal") for task in folder.sheet.tasks}
    return Form(
        f"{folder.name} tasks", [conflict.text for conflict in now.conflicts if conflict.task], fields
    )


def _new_deadline(now: Rules) -> list[Action]:
    due = forms.moment(request.form["due"], "the deadline")
    percent = forms.number(request.form["percent"].replace("%", ""), "the percentage", 100) or 0.0
    grace = forms.number(request.form["grace"], "the grace in minutes", MINUTES_A_WEEK) or 0.0
    if (percent or grace) and not due:
        raise CourseError("a rule for late work needs a deadline; give its date and time")
    wanted = Deadline(due, percent, "per_day" in request.form and bool(due), grace)
    return [] if wanted == (now.deadline or Deadline(None)) else [wanted]


def _new_counts(folder: Folder, now: Rules) -> list[Action]:
    actions: list[Action] = []
    for task in folder.sheet.tasks:
        wanted = request.form[f"task {task.name}"]
        if wanted != now.counts.get(task.name, "normal"):
            actions += [Count(task.name, way) for way in COUNTS if way == wanted]
    return actions
