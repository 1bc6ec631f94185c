"""Who may reach the page: a browser on this machine that knows the token, and no other site."""

import re
import secrets
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug import Request, Response
from werkzeug.utils import redirect

LOOPBACK = "127.0.0.1"
OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")  # any port, for the near end of an SSH tunnel
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """The token is the first part of every address. A cookie would go to each port of this machine."""

    def __init__(self, page: WSGIApplication) -> None:
        self.page = page
        self.token = secrets.token_urlsafe(24)
        # For opening the browser, whose command line other users can read. It leads to the token once.
        self.ticket = secrets.token_urlsafe(24)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        response = self._answer(Request(environ, shallow=True))
        response.headers.update(HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response(environ, start_response)

    def _answer(self, request: Request) -> Response:
        first, _, rest = request.environ["PATH_INFO"].lstrip("/").partition("/")
        if not OWN_HOST.fullmatch(request.headers.get("Host", "")):
            return _refusal(f"This page answers only at {LOOPBACK}.")
        if _is_from_elsewhere(request):
            return _refusal("This page takes no requests from other sites.")
        if _matches(first, self.ticket):
            self.ticket = secrets.token_urlsafe(24)
            return redirect(f"/{self.token}/")
        if not _matches(first, self.token):
            return _refusal("Open the address that `course review` printed. It changes with each start.")
        inner = request.environ | {"SCRIPT_NAME": f"/{self.token}", "PATH_INFO": f"/{rest}"}
        return Response.from_app(self.page, inner)


def _is_from_elsewhere(request: Request) -> bool:
    """Following a link is harmless: it needs the token too, and changes nothing."""
    own = f"http://{request.headers['Host']}"
    follows_link = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
    is_own_site = request.headers.get("Sec-Fetch-Site", "none") in ("same-origin", "none")
    return request.headers.get("Origin", own) != own or not (is_own_site or follows_link)


def _matches(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(), secret.encode())


def _refusal(reason: str) -> Response:
    return Response(reason, 403, mimetype="text/plain")
