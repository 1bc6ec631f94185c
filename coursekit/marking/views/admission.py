"""The admission list of the open sheets, at a threshold to try, and the lecturer's word on single people."""

import io
from collections.abc import Callable, Mapping

from flask import Blueprint, abort, request, send_file, url_for
from werkzeug import Response

from coursekit.errors import CourseError
from coursekit.marking import forms
from coursekit.marking.guarded import Form, Outdated, require_unchanged
from coursekit.marking.views.common import desk, go, part_of, show, this_page
from coursekit.marking.wording import percent_text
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
def admission() -> bytes | tuple[bytes, int] | Response:
    try:
        if "pass" in request.args:
            # The rule leaves the address, so that a reload of this tab cannot set it again.
            remember_rule(_folders(), _rule_in(request.args))
            return go(_without_rule())
        listed = _listed(remembered_rule(_folders()))
    except CourseError as error:
        desk().problem = str(error)
        return show("admission.html", listed=None, rule=_rule_form()), 400
    shown, words = request.args.get("show", "everyone"), request.args.get("q", "")
    fitting = filter(FILTERS.get(shown) or abort(404), listed.rows)
    return show(
        "admission.html",
        listed=listed,
        rule=_rule_form(),
        form_of=_form_of,
        part=part_of([row for row in fitting if forms.is_found(words, row.participant.person)]),
        counts={name: sum(map(fits, listed.rows)) for name, fits in FILTERS.items()},
        shown=shown,
    )


@pages.post("/admission")
def decide() -> Response:
    if "pass" in request.form:
        require_unchanged(_rule_form())
        remember_rule(_folders(), _rule_in(request.form))
    else:
        _decide_on_person()
    return go(_without_rule())


@pages.get("/admission.<any(xlsx, csv):ending>")
def download(ending: str) -> Response:
    """Send the list by the rule in the link, which is the one that the page showed."""
    rule = _rule_in(request.args) if "pass" in request.args else remembered_rule(_folders())
    data = io.BytesIO(FORMATS[ending](_listed(rule)))
    return send_file(data, as_attachment=True, download_name=f"admission.{ending}", max_age=0)


def _decide_on_person() -> None:
    rows, at = _listed(remembered_rule(_folders())).rows, desk()
    if not (row := next((row for row in rows if _form_of(row).is_unchanged), None)):
        raise Outdated
    if sheet := request.form.get("excuse"):
        with at.taking(this_page()):
            excuse((at.folders.get(sheet) or abort(404)).results, row.participant, at.marker)
    else:
        word = WORDS[request.form["word"]] if request.form["word"] in WORDS else abort(400)
        at.admit(row.participant.person.key, word, this_page())


def _form_of(row: Row) -> Form:
    return Form(
        f"admission {row.participant.person.key}", (row.participant.admitted, row.admitted, row.cells)
    )


def _rule_form() -> Form:
    rule = remembered_rule(_folders())
    fields = {"pass": percent_text(rule.percent), "sheets": str(rule.sheets), "each": percent_text(rule.each)}
    return Form("admission rule", fields=fields)


def _without_rule() -> str:
    given = request.args
    return url_for("admission.admission", q=given.get("q"), show=given.get("show"), start=given.get("start"))


def _listed(rule: Rule) -> AdmissionList:
    for folder in _folders():
        require_ready(folder)
    return desk().admission(rule)


def _folders() -> list[Results]:
    return [folder.results for folder in desk().folders.values()]


def _rule_in(fields: Mapping[str, str]) -> Rule:
    sheets = forms.number(fields.get("sheets", ""), "the number of sheets", len(desk().folders)) or 0
    if sheets % 1:
        raise CourseError("the number of sheets must be a whole one")
    each = parse_percent(fields.get("each", "").strip() or "0")
    return Rule(parse_percent(fields["pass"]), int(sheets), each)
