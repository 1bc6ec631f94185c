"""Everyone on a sheet, and all that can be decided about one person."""

import io
from collections.abc import Callable, Sequence

from flask import Blueprint, abort, request, send_file, url_for
from werkzeug import Response
from werkzeug.utils import secure_filename

from coursekit.errors import CourseError
from coursekit.lms.names import name_keys
from coursekit.marking import forms
from coursekit.marking.asks import choosing
from coursekit.marking.folder import Folder
from coursekit.marking.groups import short_id
from coursekit.marking.views.common import Outdated, desk, go, part_of, show, this_page
from coursekit.records.decisions import Action, Comment, Excuse, Extend, Group, Points, Remove, of_kind
from coursekit.records.standing import Standing

FILTERS: dict[str, Callable[[Standing], object]] = {
    "everyone": lambda standing: True,
    "open": lambda standing: standing.questions and not standing.removed,
    "late": lambda standing: standing.late,
    "in a group": lambda standing: len(standing.team) > 1,
    "nothing handed in": lambda standing: standing.status == "absent",
    "excused": lambda standing: standing.excused,
    "removed": lambda standing: standing.removed,
}

MAX_NAME = 200

pages = Blueprint("people", __name__)


@pages.get("/<folder:folder>/people")
def people(folder: Folder) -> bytes | Response:
    everyone, text = list(folder.results.standings().values()), request.args.get("q", "")
    shown = request.args.get("show", "everyone")
    found = forms.searched(text, filter(FILTERS.get(shown) or abort(404), everyone))
    if text and len(found) == 1:
        return go(url_for("people.person", folder=folder, key=found[0].person.key))
    counts = {name: sum(bool(fits(standing)) for standing in everyone) for name, fits in FILTERS.items()}
    return show("people.html", folder=folder, part=part_of(found), counts=counts, shown=shown)


@pages.post("/<folder:folder>/people")
def add_person(folder: Folder) -> Response:
    name, number = (" ".join(request.form[field].split()) for field in ("name", "number"))
    if not name or len(name + number) > MAX_NAME:
        raise CourseError(f"give the person's full name, in at most {MAX_NAME} characters")
    for known in (standing.person for standing in folder.results.standings().values()):
        numbers = {number.lstrip("0"), known.matriculation.lstrip("0")}
        is_namesake = len(numbers - {""}) == 2
        if (number and len(numbers) == 1) or (name_keys(name) & name_keys(known.name) and not is_namesake):
            raise CourseError(f"{known.label} is on this sheet already")
    new = folder.results.enrolling(name, number)
    desk().decide(folder, [new], url_for("people.people", folder=folder))
    return go(url_for("people.person", folder=folder, key=new.person))


@pages.get("/<folder:folder>/person")
def person(folder: Folder) -> bytes:
    standing = _standing(folder)
    keys = standing.person.keys
    asks = [ask for ask in desk().asks() if ask.is_about(standing)]
    extensions = [d.action for d in of_kind(Extend, folder.results.decisions()) if d.action.person in keys]
    everywhere = next(
        (one.standings for one in desk().identities().participants if keys & one.person.keys), {}
    )
    return show(
        "person.html",
        folder=folder,
        standing=standing,
        asks=asks,
        state=_state(standing),
        extension=extensions[-1] if extensions else None,
        elsewhere=[
            (other, everywhere[name])
            for name, other in desk().folders.items()
            if name in everywhere.keys() - {folder.name}
        ],
    )


@pages.post("/<folder:folder>/person")
def decide(folder: Folder) -> Response:
    standing, what = _standing(folder), request.form["do"]
    if what == "add":
        upload = request.files["file"]
        if not upload.filename:
            raise CourseError("choose a file first")
        desk().add_file(folder, standing.person.key, upload.filename, upload.read(), this_page())
    elif request.form.get("about") != _state(standing):
        raise Outdated
    elif actions := _actions(what, folder, standing):
        desk().decide(folder, actions, this_page(), forms.comment(request.form.get("why", "")))
    return go(this_page())


@pages.get("/<folder:folder>/file")
def download(folder: Folder) -> Response:
    """Never shown in the page, whatever it holds."""
    versions = (
        version for version in _standing(folder).versions if version.digest == request.args["version"]
    )
    files = (file for version in versions for file in folder.results.files(version))
    file = next((file for file in files if file.name == request.args["name"]), None) or abort(404)
    name = secure_filename(file.name) or "file"
    return send_file(
        io.BytesIO(file.data), "application/octet-stream", as_attachment=True, download_name=name
    )


def _standing(folder: Folder) -> Standing:
    return folder.standing(request.args["key"]) or abort(404)


def _state(standing: Standing) -> str:
    """An id of what the page shows, so that an outdated page overrules no step and marks no unseen file."""
    marks = [grade.given for grade in standing.tasks], standing.comment
    return short_id((standing.file, [v.digest for v in standing.versions], marks, standing.team))


def _actions(what: str, folder: Folder, standing: Standing) -> Sequence[Action]:
    key, form = standing.person.key, request.form
    match what:
        case "choose":
            return [choosing(standing, v) for v in standing.versions if v.digest == form["version"]]
        case "points":
            given = {grade.task: grade.given for grade in standing.tasks}
            typed = {
                t: forms.number(form[f"task {t.name}"], f"the points for {t.name}", t.points)
                for t in folder.sheet.tasks
            }
            return [
                Points(key, standing.file, t.name, points)
                for t, points in typed.items()
                if points != given.get(t)
            ]
        case "comment":
            text = forms.comment(form["comment"])
            return [Comment(key, standing.file, "", text)] if text != standing.comment else []
        case "partner":
            return [Group(tuple(dict.fromkeys((*standing.team, key, *_partner(folder, standing).team))))]
        case "alone":
            return [Group((key,))]
        case "extend":
            if not (until := forms.moment(form["until"], "the extension")):
                raise CourseError("give the date and time until which the extension runs")
            return [Extend(key, until)]
        case "never late":
            return [Extend(key, None)]
        case "excuse" | "no excuse":
            return [Excuse(key, what == "excuse")]
        case "remove" | "restore":
            return [Remove(key, what == "remove")]
    abort(400)


def _partner(folder: Folder, standing: Standing) -> Standing:
    text = request.form["partner"].strip()
    others = [
        s for s in folder.results.standings().values() if s.person.key not in standing.team and not s.removed
    ]
    found = [s for s in others if text in (s.person.label, s.person.name)] or forms.searched(text, others)
    if not (text and found):
        raise CourseError(
            f"nobody else on this sheet fits “{text}”; `course grade --roster` adds who handed in nothing"
        )
    if len(found) > 1:
        raise CourseError(
            f"“{text}” fits {len(found)} people, such as {found[0].person.label} and {found[1].person.label}"
        )
    return found[0]
