"""All that can be decided about one person on one sheet."""

import io
from collections.abc import Sequence
from typing import NamedTuple

from flask import Blueprint, abort, request, send_file
from werkzeug import Response
from werkzeug.utils import secure_filename

from coursekit.errors import CourseError
from coursekit.marking import forms
from coursekit.marking.asks import choosing
from coursekit.marking.folder import Folder
from coursekit.marking.guarded import Form, require_unchanged
from coursekit.marking.views.common import desk, go, show, this_page
from coursekit.records.decisions import (
    Action,
    Comment,
    Excuse,
    Extend,
    Group,
    Points,
    Remove,
    last_words,
    of_kind,
)
from coursekit.records.standing import Standing, points_text

pages = Blueprint("person", __name__)


class PersonForms(NamedTuple):
    """Each relies on no more than it must, so that saving one does not outdate the others."""

    points: Form
    comment: Form
    files: Form
    leaving: Form
    partner: Form
    extension: Form
    taking_part: Form


@pages.get("/<folder:folder>/person")
def person(folder: Folder) -> bytes:
    standing = _standing(folder)
    team = [member for key in standing.team if (member := folder.standing(key))]
    extensions = {member: extension for member in team if (extension := _extension(folder, member))}
    return show(
        "person.html",
        folder=folder,
        standing=standing,
        asks=[ask for ask in desk().asks() if ask.is_about(standing)],
        forms=_forms(folder, standing),
        extensions=extensions,
        comments_differ=any(member.comment != standing.comment for member in team),
        elsewhere=_on_other_sheets(folder, standing),
    )


@pages.post("/<folder:folder>/person")
def decide(folder: Folder) -> Response:
    standing, what = _standing(folder), request.form["do"]
    require_unchanged(*_forms(folder, standing))
    if what == "add":
        upload = request.files["file"]
        if not upload.filename:
            raise CourseError("choose a file first")
        desk().add_file(folder, standing.person.key, upload.filename, upload.read(), this_page())
    elif actions := _actions(what, folder, standing):
        desk().decide(folder, actions, this_page(), forms.comment(request.form.get("why", "")))
    return go(this_page())


@pages.get("/<folder:folder>/file")
def download(folder: Folder) -> Response:
    """Send a handed-in file as a download. It is never shown in the page, whatever it holds."""
    versions = (v for v in _standing(folder).versions if v.digest == request.args["version"])
    files = (file for version in versions for file in folder.results.files(version))
    file = next((file for file in files if file.name == request.args["name"]), None) or abort(404)
    name = secure_filename(file.name) or "file"
    return send_file(
        io.BytesIO(file.data), "application/octet-stream", as_attachment=True, download_name=name
    )


def files_form(standing: Standing) -> Form:
    """Return the form for choosing or adding a file, which the questions show too."""
    return Form(f"{standing.person.key} files", (standing.file, [v.digest for v in standing.versions]))


def _standing(folder: Folder) -> Standing:
    return folder.standing(request.args["key"]) or abort(404)


def _on_other_sheets(folder: Folder, standing: Standing) -> list[tuple[Folder, Standing]]:
    for participant in desk().identities().participants:
        if participant.person.keys & standing.person.keys:
            others = (other for other in desk().folders.values() if other is not folder)
            known = participant.standings
            return [(other, known[other.name]) for other in others if other.name in known]
    return []


def _extension(folder: Folder, standing: Standing) -> Extend | None:
    own = [d for d in of_kind(Extend, folder.results.decisions()) if d.action.person in standing.person.keys]
    words = last_words(own)
    return words[-1].action if words and words[-1].action.granted else None


def _forms(folder: Folder, standing: Standing) -> PersonForms:
    key, files, extension = standing.person.key, files_form(standing), _extension(folder, standing)
    given = {grade.task.name: grade.given for grade in standing.tasks}
    points = {f"task {task.name}": points_text(given.get(task.name)) for task in folder.sheet.tasks}
    work = standing.file, standing.team
    return PersonForms(
        Form(f"{key} points", (work, [task.points for task in folder.sheet.tasks]), points),
        Form(f"{key} comment", work, {"comment": standing.comment}),
        files,
        Form(f"{key} leaving", standing.team),
        Form(f"{key} partner", standing.team, {"partner": ""}),
        Form(
            f"{key} extension",
            extension,
            {"until": forms.moment_text(extension.until if extension else None)},
        ),
        Form(f"{key} taking part", (standing.excused, standing.removed, files.about), {"why": ""}),
    )


def _actions(what: str, folder: Folder, standing: Standing) -> Sequence[Action]:
    key, form = standing.person.key, request.form
    match what:
        case "choose":
            return [choosing(standing, v) for v in standing.versions if v.digest == form["version"]]
        case "points" | "comment" if standing.removed:
            raise CourseError("a removed person is in no output; take this person back in first")
        case "points":
            return _changed_points(folder, standing)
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
        case "never late" | "no extension":
            return [Extend(key, None, granted=what == "never late")]
        case "excuse" | "no excuse":
            return [Excuse(key, what == "excuse")]
        case "remove" | "restore":
            return [Remove(key, what == "remove")]
    abort(400)


def _changed_points(folder: Folder, standing: Standing) -> list[Points]:
    given, changed = {grade.task.name: grade.given for grade in standing.tasks}, []
    for task in folder.sheet.tasks:
        points = forms.number(request.form[f"task {task.name}"], f"the points for {task.name}", task.points)
        if points != given.get(task.name):
            changed.append(Points(standing.person.key, standing.file, task.name, points))
    return changed


def _partner(folder: Folder, standing: Standing) -> Standing:
    """Return the one other person whom the typed name or number fits."""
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
