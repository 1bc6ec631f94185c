"""Everyone on a sheet, and adding a person whom no download names."""

from collections.abc import Callable

from flask import Blueprint, abort, request, url_for
from werkzeug import Response

from coursekit.errors import CourseError
from coursekit.lms.names import name_keys
from coursekit.marking import forms
from coursekit.marking.folder import Folder
from coursekit.marking.guarded import Form, require_unchanged
from coursekit.marking.views.common import desk, go, part_of, show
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
        return go(url_for("person.person", folder=folder, key=found[0].person.key))
    counts = {name: sum(bool(fits(standing)) for standing in everyone) for name, fits in FILTERS.items()}
    form = _form(folder)
    return show("people.html", folder=folder, part=part_of(found), counts=counts, shown=shown, form=form)


@pages.post("/<folder:folder>/people")
def add_person(folder: Folder) -> Response:
    require_unchanged(_form(folder))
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
    return go(url_for("person.person", folder=folder, key=new.person))


def _form(folder: Folder) -> Form:
    return Form(f"{folder.name} new person", fields={"name": "", "number": ""})
