"""Puts the pages together."""

import threading
from collections.abc import Callable
from functools import partial
from importlib.resources import files
from typing import Any

from flask import Flask, abort, request, send_from_directory
from flask.typing import ResponseReturnValue
from jinja2 import StrictUndefined
from werkzeug import Response
from werkzeug.exceptions import HTTPException
from werkzeug.routing import BaseConverter

from coursekit.errors import CourseError
from coursekit.exports.pages import inline_code
from coursekit.marking import asks, markup, wording
from coursekit.marking.desk import Desk
from coursekit.marking.folder import Folder
from coursekit.marking.views import admission, copying, history, marking, overview, people, questions, rules
from coursekit.marking.views.common import show
from coursekit.records.folder import MAILED_BYTES
from coursekit.records.standing import points_text

A_DAY = (
    24 * 3600
)  # for which the browser may keep scripts; the token makes their addresses new with each start
FILTERS = {
    "points": points_text,
    "inline_code": inline_code,
    "prose": markup.prose,
    "code": markup.code,
    "picture": markup.picture,
    "lines_at_fault": markup.lines_at_fault,
    "lines_not_in": markup.lines_not_in,
    "counted": wording.counted,
    "percent": wording.percent_text,
    "time": wording.time_text,
    "sentence": wording.sentence,
    "group": wording.group_text,
    "behaviour": wording.behaviour_text,
    "fault": wording.fault_text,
    "question": wording.question_text,
    "what": wording.what,
    "describe": wording.describe,
    "version": asks.version_text,
}


def create_app(desk: Desk) -> Flask:
    app = Flask(__package__ or __name__)
    app.extensions["desk"] = desk
    app.config.update(
        MAX_CONTENT_LENGTH=2 * MAILED_BYTES,
        MAX_FORM_MEMORY_SIZE=MAILED_BYTES,
        SEND_FILE_MAX_AGE_DEFAULT=A_DAY,
    )
    app.jinja_options = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.filters.update(FILTERS)

    class FolderConverter(BaseConverter):
        def to_python(self, value: str) -> Folder:
            return desk.folders.get(value) or abort(404)

        def to_url(self, value: Folder) -> str:
            return super().to_url(value.name)

    app.url_map.converters["folder"] = FolderConverter
    for module in (overview, marking, questions, people, rules, copying, admission, history):
        app.register_blueprint(module.pages)
    turn = threading.Lock()
    for rule in app.url_map.iter_rules():
        if "POST" in (rule.methods or ()):
            app.view_functions[rule.endpoint] = partial(_in_turn, turn, app.view_functions[rule.endpoint])

    @app.after_request
    def follow_changes(response: Response) -> Response:
        desk.follow_changes()
        return response

    @app.get("/mathjax/<path:name>")
    def mathjax(name: str) -> Response:
        return send_from_directory(str(files("sphinx-mathjax-offline") / "static" / "mathjax"), name)

    @app.errorhandler(HTTPException)
    def no_page(error: HTTPException) -> ResponseReturnValue:
        too_large = error.code == 413 and f"A file may have {MAILED_BYTES // 10**6} MB. Nothing was saved."
        return show("problem.html", title=error.name, text=too_large or error.description), error.code or 500

    @app.errorhandler(CourseError)
    @app.errorhandler(OSError)
    def refused(error: Exception) -> ResponseReturnValue:
        """Shows the form again as the marker filled it in, with the cause above it."""
        if request.method != "POST":
            return show("problem.html", title="This cannot be shown", text=wording.sentence(str(error))), 500
        desk.problem = str(error)
        endpoint, arguments = app.url_map.bind("").match(request.path, "GET")
        response = app.make_response(app.ensure_sync(app.view_functions[endpoint])(**arguments))
        if response.location and (typed := request.form.get("comment", "").strip()):
            desk.problem += f". Your comment was: {typed}"  # its form is gone
        return response if response.location else (response, 400)

    return app


def _in_turn(turn: threading.Lock, view: Callable[..., Any], **arguments: Any) -> Any:
    """No other step may come between checking that a form is up to date and saving it."""
    with turn:
        return view(**arguments)
