"""One Chromium for all tests, their order, and no runtime for the browser in the sites that they build."""

import os
import shutil
import signal

import pytest
from playwright.sync_api import sync_playwright

# The headless shell, which Playwright itself prefers, opens a page with a third of the CPU time.
CHROMIUM_NAMES = [
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
]

os.environ["COURSE_BROWSER"] = "off"  # tests/book/browser turns it on
# A background job ignores Ctrl-C and nohup a hangup, and so would the commands to which tests send them.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)


def pytest_collection_modifyitems(items):
    # evalkit's many short files come last, so that no worker waits for another's long one.
    items.sort(key=lambda item: item.nodeid.startswith("tests/evalkit/"))


@pytest.fixture(scope="session")
def browser():
    """The Chromium that CHROMIUM names, or the one on PATH, or else Playwright's own."""
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])
        yield chromium
        chromium.close()
