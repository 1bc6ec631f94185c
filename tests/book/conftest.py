"""The built site, made once, and ways to look at it."""

import os
import shutil
from pathlib import Path

import pytest

from tests.book.support import ROOT, Visit, run_python


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The site that COURSE_SITE names, or one from the stored outputs. A warning fails its build."""
    if built := os.environ.get("COURSE_SITE"):
        return Path(built).resolve()
    folder = tmp_path_factory.mktemp("site")
    build = run_python(
        f"from coursekit.book.build import preview; preview(course, Path({str(folder)!r}))", ROOT
    )
    assert build.returncode == 0, build.stderr
    return folder / "html"


@pytest.fixture
def visit(browser, site):
    """Opens a page of the site from file://; the test fails on a script error or an outside request."""
    visits = []

    def open_page(address, **context_options):
        visits.append(Visit(browser, f"{site.as_uri()}/{address}", **context_options))
        return visits[-1].page

    yield open_page
    for done in visits:
        done.page.context.close()
    assert [fault for done in visits for fault in done.faults] == []


@pytest.fixture(scope="session")
def unpacked(site, tmp_path_factory):
    """The course folder that a student has after unpacking the site's ZIP."""
    folder = tmp_path_factory.mktemp("student") / "Übungen und mehr"
    shutil.unpack_archive(site / "modelle-bewerten.zip", folder)
    return folder / "modelle-bewerten"
