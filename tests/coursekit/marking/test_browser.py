"""`course review` as the lecturer runs it, in Chromium."""

import re
import signal
import socket
import subprocess
from urllib.parse import urlsplit

import psutil
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.coursekit.grading import COMMAND, Results, assert_refused, run
from tests.coursekit.marking.cohort import HTML, Marker

ON_PURPOSE = re.compile("status of 400|ERR_CONNECTION_REFUSED")  # a refused form, and an ended command


@pytest.fixture
def command(root):
    arguments = [*COMMAND, "review", "own", "zwei", "--marker", "Erika"]
    with subprocess.Popen(arguments, cwd=root, stdout=subprocess.PIPE, text=True) as process:
        process.address = next(line.strip() for line in process.stdout if "http" in line)
        yield process
        process.kill()


@pytest.fixture
def page(browser, command):
    """Fails on a script error, a breach of the policy, or a request to anywhere else."""
    faults = []
    with browser.new_context(viewport={"width": 1366, "height": 768}, base_url=command.address) as context:
        elsewhere = re.compile(f"^(?!{re.escape(command.address)})")
        context.route(elsewhere, lambda route: (faults.append(route.request.url), route.abort()))
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        yield page
    assert [fault for fault in faults if not ON_PURPOSE.search(fault)] == []


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def test_the_lecturer_marks_by_keyboard_alone_and_a_kill_loses_nothing(page, command, root):
    page.goto("own/task/double")
    page.keyboard.type("2,5 Fast richtig")
    page.keyboard.press("Enter")
    expect(page.locator("#unseen")).to_contain_text("Not saved yet")  # Dora's long answer is not all in view
    page.keyboard.press("Escape")
    page.keyboard.press("Shift+Digit2")
    expect(page.get_by_role("button", name="Save for 2 answers")).to_be_visible()
    press(page, "Enter")
    expect(page.locator(".answer h2")).to_have_text("Dora O'Probe")
    page.keyboard.press("ArrowDown")
    for key in ("ArrowRight", "Control+z"):  # they must not leave a page with something typed on it
        page.keyboard.press(key)
    page.keyboard.press("Escape")
    expect(page.locator("#comment")).to_have_value("")
    page.keyboard.press("ArrowDown")
    expect(page.locator("#comment")).to_have_value("Fast richtig")
    press(page, "Enter")
    press(page, "Control+z")
    expect(page.locator(".answer h2")).to_have_text("Dora O'Probe")
    page.keyboard.press("+")
    press(page, "Enter")
    expect(page.locator("#outputs")).to_have_text("Outputs up to date", timeout=20_000)
    command.kill()
    results = Results(root / "own")
    assert [results.scores(s)["double"] for s in list(results.rows)[1:4]] == [2.5, 2.5, 4]
    assert "Fast richtig" in results.feedback("Ben Beispiel_301")


def test_typed_text_stays_with_its_student_through_back_and_reload(page):
    page.goto("own/task/why")
    page.keyboard.type("2 Gut so")
    page.reload()
    expect(page.locator("#comment")).to_have_value("Gut so")
    expect(page.locator(".draft")).to_be_visible()
    press(page, "Enter")
    page.keyboard.type("1 Entwurf")
    page.get_by_role("link", name="Skip →").click()
    expect(page.locator(".answer h2")).to_have_text("Dora O'Probe")
    expect(page.locator("#comment")).to_have_value("")
    for _ in range(2):
        page.go_back()
        expect(page.locator(".answer")).to_contain_text("Ben Beispiel")
        expect(page.locator("#comment")).to_have_value("Entwurf")

    page.goto("own/people?q=Anna")
    page.get_by_role("link", name="Begründen").click()
    expect(page.locator("#points")).to_be_focused()
    page.wait_for_load_state()
    expect(page.locator(".draft")).to_be_hidden()
    page.keyboard.type("auch")
    expect(page.locator("#comment")).to_have_value("Gut so auch")
    for key in ("Escape", "Escape"):
        page.keyboard.press(key)
    page.keyboard.type("3 neu")
    expect(page.locator("#comment")).to_have_value("neu")


def test_saving_one_form_keeps_the_text_in_the_others_and_a_draft_overrules_nobody(page, root):
    page.goto("own/people?q=Fritz")
    page.get_by_label("Comment on the whole sheet").fill("Entwurf")
    page.get_by_label("Verdoppeln").fill("2")
    page.get_by_label("Reason").fill("Attest")
    with page.expect_navigation():
        page.get_by_role("button", name="Excuse from").click()
    expect(page.get_by_label("Verdoppeln")).to_have_value("2")
    expect(page.get_by_label("Reason")).to_have_value("")
    Marker(root, "own", marker="Max").person("Fritz").press("Save the comment", comment="Von Max")
    page.reload()
    expect(page.get_by_label("Comment on the whole sheet")).to_have_value("Entwurf")
    with page.expect_navigation():
        page.get_by_role("button", name="Save the comment").click()
    expect(page.locator(".unsaved q")).to_have_text("Von Max")
    with page.expect_navigation():
        page.get_by_role("button", name="Discard").click()
    expect(page.get_by_label("Verdoppeln")).to_have_value("")
    expect(page.get_by_label("Comment on the whole sheet")).to_have_value("Entwurf")


def test_the_text_stays_on_the_page_when_the_command_has_ended(page, command):
    page.goto("own/task/why")
    page.keyboard.type("2 Lang bedacht")
    command.kill()
    command.wait()
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Not saved")
    expect(page.locator("#comment")).to_have_value("Lang bedacht")


def test_a_written_answer_shows_its_formula_and_photo_and_runs_nothing(page):
    page.goto("own/task/why")
    answer = page.locator(".answer")
    expect(answer.get_by_role("img", name=r"\frac{TP}{TP + FN} \le 1")).to_be_visible()
    assert answer.locator("img").evaluate_all("all => all.map(image => image.naturalWidth)") == [40]
    expect(answer).to_contain_text(HTML)
    expect(answer.locator(".prose a")).to_have_count(0)
    assert page.evaluate("window.ran") is None


def test_every_kind_of_page_is_accessible(page):
    def check(*more_schemes):
        for scheme in ("light", *more_schemes):
            page.emulate_media(color_scheme=scheme)
            found = Axe().run(page, options={"runOnly": ["color-contrast"]} if scheme == "dark" else {})
            assert not found.violations_count, f"{page.url}\n{found.generate_report()}"

    for address in ("", "own/rules", "own/people", "own/people?q=Emil", "admission"):
        page.goto(address)
        check()
    page.goto("own/task/double")
    check("dark")
    page.goto("zwei/copying")
    page.get_by_role("link", name="Clara Muster and").click()
    check()
    page.goto("")
    page.get_by_role("link", name="Which file counts").click()
    check()
    page.keyboard.press("2")
    press(page, "Enter")
    page.goto("history")
    expect(page.get_by_role("table")).to_contain_text("Emil Zweifach: own.ipynb counts")
    check()


def test_it_listens_on_loopback_only_and_ends_with_the_outputs_up_to_date(page, command, root):
    listening = [c.laddr for c in psutil.Process(command.pid).net_connections() if c.status == "LISTEN"]
    assert listening == [("127.0.0.1", urlsplit(command.address).port)]
    page.goto("own/people?q=Fritz")
    page.get_by_role("button", name="Remove").click()
    command.send_signal(signal.SIGINT)
    page.close()
    assert command.wait(30) == 0
    assert "Fritz Kaputt_305" not in Results(root / "own").rows


def test_a_taken_port_or_a_folder_without_results_is_refused(root):
    assert_refused(run(root, "review", "solutions"), "solutions", "course grade")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert_refused(run(root, "review", "own", "--port", taken.getsockname()[1]), "is not free")
