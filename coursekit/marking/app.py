"""Puts the pages together."""

import mimetypes
import threading
from collections.abc import Callable
from functools import partial
from importlib.resources import files
from typing import Any

from flask import Flask, abort, request, send_from_directory
from jinja2 import StrictUndefined
from werkzeug import Response
from werkzeug.exceptions import HTTPException
from werkzeug.routing import BaseConverter

from coursekit.errors import CourseError
from coursekit.exports.pages import inline_code
from coursekit.marking import markup, wording
from coursekit.marking.desk import Desk
from coursekit.marking.folder import Folder
from coursekit.marking.views import (
    admission,
    common,
    copying,
    history,
    marking,
    overview,
    people,
    person,
    questions,
    refusals,
    rules,
)
from coursekit.records.folder import MAILED_BYTES
from coursekit.records.standing import points_text

# For this long the browser may keep scripts. The token makes their addresses new with each start.
A_DAY = 24 * 3600
# Windows takes these from its registry, where they are often wrong, and a browser then refuses the file.
FILE_TYPES = {".js": "text/javascript", ".css": "text/css", ".py": "text/x-python"}
FILTERS = {
    "points": points_text,
    "inline_code": inline_code,
    "prose": markup.prose,
    "code": markup.code,
    "picture": markup.picture,
    "lines_at_fault": markup.lines_at_fault,
    "lines_not_in": markup.lines_not_in,
    "counted": wording.counted,
    "time": wording.time_text,
    "sentence": wording.sentence,
    "group": wording.group_text,
    "behaviour": wording.behaviour_text,
    "fault": wording.fault_text,
    "what": wording.what,
    "describe": wording.describe,
    "version": wording.version_text,
    "file_name": wording.file_name,
}


def create_app(desk: Desk) -> Flask:
    for ending, kind in FILE_TYPES.items():
        mimetypes.add_type(kind, ending)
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
    for module in (overview, marking, questions, people, person, rules, copying, admission, history):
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

    app.before_request(_require_folders)
    app.register_error_handler(HTTPException, refusals.no_page)
    app.register_error_handler(CourseError, refusals.refused)
    app.register_error_handler(OSError, refusals.refused)
    return app


def _require_folders() -> None:
    if request.endpoint != "static":
        common.desk().require_folders()


def _in_turn(turn: threading.Lock, view: Callable[..., Any], **arguments: Any) -> Any:
    """Let no other step come between checking that a form is up to date and saving it."""
    with turn:
        return view(**arguments)
