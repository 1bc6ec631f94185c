"""The admission list of the open sheets, at a threshold to try, and the lecturer's word on single people."""

import io
from collections.abc import Callable

from flask import Blueprint, abort, request, send_file
from werkzeug import Response

from coursekit.errors import CourseError
from coursekit.marking import forms
from coursekit.marking.views.common import Outdated, desk, go, part_of, show, this_page
from coursekit.records.admission import AdmissionList, Row, Rule, csv_file, parse_percent, workbook_file
from coursekit.records.admission.by_hand import excuse
from coursekit.records.admission.tried import remember_rule, remembered_rule
from coursekit.records.folder import Results
from coursekit.records.readiness import require_ready

FORMATS = {"xlsx": workbook_file, "csv": csv_file}
WORDS = {"admit": True, "refuse": False, "by points": None}
FILTERS: dict[str, Callable[[Row], bool]] = {
    "everyone": lambda row: True,
    "open": lambda row: row.admitted == "open",
    "admitted": lambda row: row.admitted == "yes",
    "not admitted": lambda row: row.admitted == "no",
    "by hand": lambda row: row.participant.admitted is not None,
}

pages = Blueprint("admission", __name__)


@pages.get("/admission")
def admission() -> bytes | tuple[bytes, int]:
    try:
        listed = _listed()
    except CourseError as error:
        desk().problem = str(error)
        return show("admission.html", listed=None, rule=remembered_rule(_folders())), 400
    shown, words = request.args.get("show", "everyone"), request.args.get("q", "")
    rows = [
        row
        for row in filter(FILTERS.get(shown) or abort(404), listed.rows)
        if forms.is_found(words, row.participant.person)
    ]
    counts = {name: sum(map(fits, listed.rows)) for name, fits in FILTERS.items()}
    return show(
        "admission.html", listed=listed, rule=listed.rule, part=part_of(rows), counts=counts, shown=shown
    )


@pages.post("/admission")
def decide() -> Response:
    listed, at = _listed(), desk()
    people = (row.participant for row in listed.rows)
    if not (found := next((p for p in people if request.form["key"] in p.person.keys), None)):
        raise Outdated
    if sheet := request.form.get("excuse"):
        with at.taking(this_page()):
            excuse((at.folders.get(sheet) or abort(404)).results, found, at.marker)
    else:
        word = WORDS[request.form["word"]] if request.form["word"] in WORDS else abort(400)
        at.admit(found.person.key, word, this_page())
    return go(this_page())


@pages.get("/admission.<any(xlsx, csv):ending>")
def download(ending: str) -> Response:
    data = io.BytesIO(FORMATS[ending](_listed()))
    return send_file(data, as_attachment=True, download_name=f"admission.{ending}", max_age=0)


def _listed() -> AdmissionList:
    """The list by the rule in the address, or else by the one that the lecturer tried last."""
    folders = _folders()
    for folder in folders:
        require_ready(folder)
    listed = desk().admission(_rule_in_address() if "pass" in request.args else remembered_rule(folders))
    remember_rule(folders, listed.rule)
    return listed


def _folders() -> list[Results]:
    return [folder.results for folder in desk().folders.values()]


def _rule_in_address() -> Rule:
    sheets = forms.number(request.args.get("sheets", ""), "the number of sheets", len(desk().folders)) or 0
    if sheets % 1:
        raise CourseError("the number of sheets must be a whole one")
    each = parse_percent(request.args.get("each", "").strip() or "0")
    return Rule(parse_percent(request.args["pass"]), int(sheets), each)
