"""One question on a screen, with what the marker needs to answer it."""

import difflib

from flask import Blueprint, request, url_for
from werkzeug import Response

from coursekit.errors import CourseError
from coursekit.marking.asks import Ask
from coursekit.marking.folder import Folder
from coursekit.marking.guarded import Form, Outdated, require_unchanged
from coursekit.marking.views.common import Item, agenda, desk, go, neighbours, show, this_page
from coursekit.marking.views.person import files_form
from coursekit.records.decisions import Admit
from coursekit.records.standing import Version

pages = Blueprint("questions", __name__)


@pages.get("/question/<ask>")
def question(ask: str) -> bytes | Response:
    items = agenda()
    if not (found := _named(ask, items)):
        return go(items[0].url if items else url_for("overview.overview"))
    before, after = neighbours(items, found)
    left = sum(item.folder is found.folder and item.topic == found.topic for item in items)
    return show(
        "question.html",
        folder=found.folder,
        ask=found,
        form=_form(found),
        files_form=files_form,
        left=left,
        before=before,
        after=after,
        differences=_differences,
    )


@pages.post("/question/<ask>")
def answer(ask: str) -> Response:
    items = agenda()
    if not (found := _named(ask, items)):
        raise Outdated
    require_unchanged(_form(found))
    numbered = {str(number): choice for number, choice in enumerate(found.choices)}
    if not (choice := numbered.get(request.form.get("choice", ""))):
        raise CourseError("pick a choice by its number first, or skip this with →")
    if isinstance(word := choice.actions[0], Admit):
        desk().admit(word.person, word.admitted, this_page())
    else:
        desk().decide(found.folder, choice.actions, this_page())
    # The answer may raise or settle questions, so the next is the first that the marker has not passed.
    passed = {item.url for item in items[: [item.subject for item in items].index(found)]}
    return go(
        next((url for item in agenda() if (url := item.url) not in passed), url_for("overview.overview"))
    )


def _form(ask: Ask) -> Form:
    """Return the question's form. Its choices and people show points, which may have moved since."""
    work = [(standing.file, standing.points) for standing in ask.standings]
    return Form(f"question {ask.id}", (ask.choices, work))


def _named(ask: str, items: list[Item]) -> Ask | None:
    return next(
        (item.subject for item in items if isinstance(item.subject, Ask) and item.subject.id == ask), None
    )


def _differences(folder: Folder, one: Version, other: Version) -> list[tuple[str, str]]:
    """Return the stretches of cells in which two files differ, side by side."""
    first, second = ([cell.source for cell in folder.results.cells(version)] for version in (one, other))
    stretches = difflib.SequenceMatcher(None, first, second, autojunk=False).get_opcodes()
    return [
        ("\n\n".join(first[a:b]), "\n\n".join(second[c:d])) for tag, a, b, c, d in stretches if tag != "equal"
    ]
