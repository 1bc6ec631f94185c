"""Every marker's steps, and undoing them."""

from collections.abc import Iterator
from dataclasses import dataclass

from flask import Blueprint, abort, request
from werkzeug import Response

from coursekit.marking import forms
from coursekit.marking.folder import Folder
from coursekit.marking.views.common import Outdated, desk, go, part_of, show, this_page
from coursekit.records.decisions import Admit, Step, Undo, people_in

pages = Blueprint("history", __name__)


@dataclass(frozen=True)
class Entry:
    folder: Folder
    step: Step
    is_undone: bool

    @property
    def admitted(self) -> str:
        """Whom it admits or refuses. That is in each of the person's folders, so undoing one does nothing."""
        return next((action.person for action in self.step.actions if isinstance(action, Admit)), "")


@pages.get("/history")
def history() -> bytes:
    entries = [
        entry
        for folder in desk().folders.values()
        for entry in _entries(folder, request.args.get("q", "").strip())
    ]
    return show("history.html", part=part_of(sorted(entries, key=lambda entry: entry.step.at)[::-1]))


@pages.post("/history")
def undo() -> Response:
    folder = desk().folders.get(request.form["sheet"]) or abort(404)
    undoing = _undoing(folder)
    if step := request.form.get("undo"):
        actions = [] if step in undoing else [Undo(step)]
    else:
        actions = [Undo(one) for one in undoing.get(request.form["redo"], ())]
    if not actions:
        raise Outdated
    desk().decide(folder, actions, this_page())
    return go(this_page())


@pages.post("/")
def take_back() -> Response:
    if [request.form["step"]] != [taken.id for taken in desk().taken[-1:]]:
        raise Outdated
    return go(desk().take_back())


def _entries(folder: Folder, text: str) -> Iterator[Entry]:
    found = forms.searched(text, folder.results.standings().values()) if text else ()
    keys, undoing = {key for standing in found for key in standing.person.keys}, _undoing(folder)
    for step in folder.results.steps():
        if text.casefold() in step.by.casefold() or any(
            key in keys for action in step.actions for key in people_in(action)
        ):
            yield Entry(folder, step, step.id in undoing)


def _undoing(folder: Folder) -> dict[str, list[str]]:
    """By a step that is undone, the steps that undo it and are not undone themselves."""
    undoing: dict[str, list[str]] = {}
    for step in sorted(folder.results.steps(), key=lambda step: -sum(step.seen.values())):
        for action in step.actions if step.id not in undoing else ():
            if isinstance(action, Undo):
                undoing.setdefault(action.of, []).append(step.id)
    return undoing
