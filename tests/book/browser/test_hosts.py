"""The work follows the student through Moodle's revisions (simulated), and a host's faults are named."""

import json

import pytest
from playwright.sync_api import expect

from tests.book.browser.released import moodle, restore, stored_in
from tests.book.browser.student import cell_with, download, downloaded_text, press, sees, write


@pytest.fixture
def at(student, course, host):
    """Serves the site in a further folder, and gives its address."""
    student.do_without_python()

    def serve(folder=""):
        if not (host / folder).exists():
            (host / folder).parent.mkdir(parents=True, exist_ok=True)
            (host / folder).symlink_to(course / "_build/html")
        return student.site.removesuffix("lehre/kurs ä/") + folder

    return serve


def content(notebook):
    return [(cell["id"], cell["source"], cell.get("outputs")) for cell in notebook["cells"]]


def downloaded(page, button):
    with page.expect_download() as started:
        button.click()
    return content(json.loads(started.value.path().read_bytes()))


def test_the_released_sites_work_is_found_whole_and_follows_further_revisions(student, at):
    restore(student.context, at())
    page = student.open("blatt1", at(moodle(12)))
    (latest,), older = stored_in(moodle(10)), stored_in(moodle(9))
    assert downloaded(page, page.locator("#download")) == content(latest["notebook"])
    sees(page, "noch ein anderer Stand")
    press(page, "Ansehen")
    buttons = page.get_by_role("dialog").get_by_role("button", name="Herunterladen")
    expect(buttons).to_have_count(len(older))
    found = [downloaded(page, button) for button in buttons.all()]
    assert found == [content(work["notebook"]) for work in older]

    press(page, "Mit leerem Blatt neu beginnen")
    cell_with(page, "def precision").wait_for()
    page.close()
    page = student.open("blatt1", at(moodle(13)))
    assert "Antwort in" not in downloaded_text(page)  # it is taken over only once
    assert page.locator("#notice-found").count() == 0
    write(cell_with(page, "def recall"), "# Antwort in 13")
    later = student.open("blatt1", at(moodle(14)))
    sees(page, "in einem anderen Tab geöffnet")
    assert "# Antwort in 13" in downloaded_text(later)

    other_course = student.open("blatt1", at(moodle(10, resource=4)))
    assert "Antwort in" not in downloaded_text(other_course)
    press(other_course, "Frühere Stände")
    sees(other_course, "keinen früheren Stand")


def test_the_released_sites_work_on_a_plain_server_opens_unchanged(student, at):
    restore(student.context, at())
    file = download(student.open("blatt1", at("kurs/")))
    assert content(json.loads(file.path().read_bytes())) == content(stored_in("kurs/")[0]["notebook"])


@pytest.mark.parametrize(
    ("file", "answer", "words"),
    [
        ("main.js", {"content_type": "text/plain", "body": "export {}"}, "als „text/plain“ statt"),
        ("store.js", {"status": 404}, "Ein Teil der Seite ließ sich nicht laden"),
        ("sheets.json", {"status": 302, "headers": {"Location": "../search.html"}}, "Melden Sie sich neu an"),
        ("main.js", {"content_type": "text/javascript", "body": "newer syntax"}, "vielleicht zu alt"),
    ],
)
def test_the_page_blames_the_browser_only_for_the_browsers_faults(student, file, answer, words):
    student.context.route(f"**/browser/{file}", lambda route: route.fulfill(**answer))
    page = student.context.new_page()
    page.goto(f"{student.site}browser/index.html?blatt=probe")
    sees(page, words)
