"""Who gets through to the marking page."""

import pytest
from werkzeug import Request, Response
from werkzeug.test import Client

from coursekit.marking.guard import Guard

OWN = "127.0.0.1:8123"


@pytest.fixture
def guard():
    return Guard(Request.application(lambda request: Response(f"reached {request.path}")))


def ask(guard, path, method="GET", **headers):
    headers = {"Host": OWN} | {name.replace("_", "-"): value for name, value in headers.items()}
    return Client(guard).open(path, method=method, headers=headers)


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"Host": "localhost:9000"},
        {"method": "POST", "Origin": f"http://{OWN}", "Sec_Fetch_Site": "same-origin"},
        {"Sec_Fetch_Site": "cross-site", "Sec_Fetch_Dest": "document"},
    ],
)
def test_the_lecturers_own_browser_gets_through(guard, headers):
    assert ask(guard, f"/{guard.token}/history", **headers).text == "reached /history"


@pytest.mark.parametrize(
    "path", ["/", "/history", "/static/page.js", "/{short}/", "/{token}x/", "/ü/", "/?{token}"]
)
def test_nothing_is_served_without_the_token(guard, path):
    response = ask(guard, path.format(token=guard.token, short=guard.token[:-1]))
    assert response.status_code == 403
    assert "`course review` printed" in response.text
    assert guard.token not in response.text


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example:8123"},
        {"Host": "localhost.other.example"},
        {"Origin": "http://other.example"},
        {"method": "POST", "Origin": "null"},
        {"method": "POST", "Origin": "http://127.0.0.1:8888"},
        {"method": "POST", "Sec_Fetch_Site": "same-site", "Sec_Fetch_Dest": "document"},
        {"Sec_Fetch_Site": "cross-site", "Sec_Fetch_Dest": "iframe"},
    ],
)
def test_other_hosts_and_origins_are_refused_even_with_the_token(guard, headers):
    assert ask(guard, f"/{guard.token}/", **headers).status_code == 403


def test_the_address_for_opening_the_browser_works_once(guard):
    path = f"/{guard.ticket}/"
    assert ask(guard, path).location == f"/{guard.token}/"
    assert ask(guard, path).status_code == 403


def test_the_policy_allows_nothing_inline_or_from_elsewhere(guard):
    headers = ask(guard, f"/{guard.token}/").headers
    policy = dict(part.split(maxsplit=1) for part in headers["Content-Security-Policy"].split("; "))
    assert policy["default-src"] == policy["frame-ancestors"] == "'none'"
    assert set(policy.values()) == {"'none'", "'self'", "data:"}
    assert headers["Cache-Control"] == "no-store"
    assert guard.token != Guard(guard.page).token
