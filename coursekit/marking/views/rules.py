"""What holds for everyone on a sheet: the deadline, the rule for late work, and how each task counts."""

from flask import Blueprint, request
from werkzeug import Response

from coursekit.errors import CourseError
from coursekit.marking import forms
from coursekit.marking.folder import Folder
from coursekit.marking.views.common import desk, go, show, this_page
from coursekit.marking.wording import COUNTS
from coursekit.records.decisions import Action, Count, Deadline

MINUTES_A_WEEK = 7 * 24 * 60

pages = Blueprint("rules", __name__)


@pages.get("/<folder:folder>/rules")
def rules(folder: Folder) -> bytes:
    now = folder.results.rules()
    untimed = sum(
        bool(s.version and not (s.version.handed_in or s.version.by_hand)) for s in folder.handed_in
    )
    deadline = now.deadline or Deadline(None)
    return show(
        "rules.html", folder=folder, deadline=deadline, counts=now.counts, ways=COUNTS, untimed=untimed
    )


@pages.post("/<folder:folder>/rules")
def change(folder: Folder) -> Response:
    actions: list[Action] = []
    if request.form["do"] == "deadline":
        actions += {_deadline()} - {folder.results.rules().deadline or Deadline(None)}
    else:
        for task in folder.sheet.tasks:
            # Only what the marker changed, so that an old page takes back nobody's step.
            wanted, shown = request.form.get(f"task {task.name}"), request.form.get(f"was {task.name}")
            actions += [Count(task.name, way) for way in COUNTS if way == wanted != shown]
    if actions:
        desk().decide(folder, actions, this_page())
    return go(this_page())


def _deadline() -> Deadline:
    due = forms.moment(request.form["due"], "the deadline")
    percent = forms.number(request.form["percent"].replace("%", ""), "the percentage", 100) or 0.0
    grace = forms.number(request.form["grace"], "the grace in minutes", MINUTES_A_WEEK) or 0.0
    if (percent or grace) and not due:
        raise CourseError("a rule for late work needs a deadline; give its date and time")
    return Deadline(due, percent, "per_day" in request.form and bool(due), grace)
