"""What the marker sees when a request fails. Whatever was typed comes back with the cause."""

from flask import current_app, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from coursekit.marking.desk import Purged
from coursekit.marking.guarded import Outdated, typed
from coursekit.marking.views.common import desk, go, show
from coursekit.marking.wording import sentence
from coursekit.records.folder import MAILED_BYTES


def no_page(error: HTTPException) -> ResponseReturnValue:
    text = error.description
    if isinstance(error, RequestEntityTooLarge):
        text = f"A file may have {MAILED_BYTES // 10**6} MB. Nothing was saved."
    elif request.method == "POST":
        desk().problem = f"nothing was saved{_what_was_typed()}"
    return show("problem.html", title=error.name, text=text), error.code or 500


def refused(error: Exception) -> ResponseReturnValue:
    """Show the form again as the marker filled it in, with the cause above it."""
    try:
        desk().require_folders()  # a purge in the middle of a request is the cause of any error
    except Purged as purged:
        return render_template("purged.html", text=str(purged)), 410
    if request.method != "POST":
        return show("problem.html", title="This cannot be shown", text=sentence(str(error))), 500
    # On an outdated page the form may be gone, or stand for other answers.
    desk().problem = str(error) + (_what_was_typed() if isinstance(error, Outdated) else "")
    response = _page_of_the_form()
    if response.location:
        desk().problem = f"{error}{_what_was_typed()}"
        return response
    return response, 400


def _page_of_the_form() -> Response:
    try:
        endpoint, arguments = current_app.url_map.bind("").match(request.path, "GET")
        view = current_app.ensure_sync(current_app.view_functions[endpoint])
        return current_app.make_response(view(**arguments))
    except HTTPException:
        return go(url_for("overview.overview"))


def _what_was_typed() -> str:
    texts = ", ".join(f"“{text}”" for text in typed().values() if text.strip())
    return texts and f". You had typed: {texts}"
