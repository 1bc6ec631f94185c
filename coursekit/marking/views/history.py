"""Every marker's steps, and undoing them."""

from collections.abc import Iterator
from dataclasses import dataclass

from flask import Blueprint, abort, request
from werkzeug import Response

from coursekit.marking import forms
from coursekit.marking.folder import Folder
from coursekit.marking.guarded import Form, require_unchanged
from coursekit.marking.views.common import desk, go, part_of, show, this_page, undoing_form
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

    @property
    def form(self) -> Form:
        return _form(self.step.id, self.is_undone)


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
    step, undoing = request.form["step"], _undoing(folder)
    require_unchanged(_form(step, step in undoing))
    # To redo a step is to undo its undoing.
    desk().decide(folder, [Undo(one) for one in undoing.get(step, [step])], this_page())
    return go(this_page())


@pages.post("/")
def take_back() -> Response:
    require_unchanged(undoing_form())
    return go(desk().take_back())


def _form(step: str, is_undone: bool) -> Form:
    return Form(f"step {step}", is_undone)


def _entries(folder: Folder, text: str) -> Iterator[Entry]:
    found = forms.searched(text, folder.results.standings().values()) if text else ()
    keys, undoing = {key for standing in found for key in standing.person.keys}, _undoing(folder)
    for step in folder.results.steps():
        if text.casefold() in step.by.casefold() or any(
            key in keys for action in step.actions for key in people_in(action)
        ):
            yield Entry(folder, step, step.id in undoing)


def _undoing(folder: Folder) -> dict[str, list[str]]:
    """Return for each undone step the steps that undo it and are not undone themselves."""
    undoing: dict[str, list[str]] = {}
    for step in sorted(folder.results.steps(), key=lambda step: -sum(step.seen.values())):
        for action in step.actions if step.id not in undoing else ():
            if isinstance(action, Undo):
                undoing.setdefault(action.of, []).append(step.id)
    return undoing
