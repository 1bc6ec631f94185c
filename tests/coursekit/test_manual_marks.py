"""The lecturer's own judgement: through nbgrader's formgrader in a real browser, and through --confirm."""

import csv
import json
import os
import re
import subprocess
import sys
import time
import zipfile
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

from coursekit.sheets.release import release
from tests.coursekit.grading import assert_refused, cell_named, grade, markdown, run, save
from tests.coursekit.own_sheet import DOUBLE, TEST, own_course
from tools.cohort import WORKSHEET_HEADER, filled_in

ERIKA, MAX = "Erika Müller_11", "Max O'Muster_12"
WRITTEN = markdown("Weil darum.", grade_id="why", grade=True, solution=True, points=3)
SCRIPT = "Darum. ``` <img src=x onerror='window.hacked = true'><script>window.hacked = true</script>"


class Week:
    def __init__(self, folder):
        self.folder, self.course = folder, own_course(folder, [DOUBLE, TEST, WRITTEN])
        release(self.course)
        self.files = {
            f"{ERIKA}_assignsubmission_file/own.ipynb": {"a": "def double(x): return x", "why": SCRIPT},
            f"{MAX}_assignsubmission_file/own.ipynb": {"a": "def double(x): return x + x"},
            f"{MAX}_assignsubmission_file/own (1).ipynb": {"a": "def double(x): return x * 2"},
        }
        with (folder / "sheet.csv").open("w", newline="", encoding="utf-8") as table:
            people = (student.split("_") for student in (ERIKA, MAX))
            rows = [[f"Teilnehmer/in{n}", name, "", "", "100,00", "Ja", "-", "-", ""] for name, n in people]
            csv.writer(table).writerows([WORKSHEET_HEADER, *rows])

    def grade(self, *flags):
        with zipfile.ZipFile(self.folder / "in.zip", "w") as archive:
            for name, answers in self.files.items():
                archive.writestr(name, json.dumps(filled_in(self.course, "own", answers)))
        results = grade(self.folder, {}, "--worksheet=sheet.csv", *flags, sheet="own", source="in.zip")
        with (results.out / "worksheet.csv").open(encoding="utf-8-sig") as table:
            return results, [row["Bewertung"] for row in csv.DictReader(table)]

    def change_sheet(self, grade_id, change):
        sheet = json.loads(self.course.solution("own").read_bytes())
        change(cell_named(sheet, grade_id))
        save(self.course.solution("own"), sheet)


@contextmanager
def jupyter_lab(folder, home):
    command = [
        Path(sys.executable).with_name("jupyter-lab"),
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
    ]
    environment = os.environ | {"HOME": str(home), "JUPYTER_RUNTIME_DIR": str(home)}
    with subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL) as server:
        try:
            while not (found := [path for path in home.glob("jpserver-*.json") if path.stat().st_size]):
                assert server.poll() is None
                time.sleep(0.1)
            yield json.loads(found[0].read_text())
        finally:
            server.kill()


def mark_in_formgrader(page, server):
    page.route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), lambda route: route.abort())  # nbgrader's MathJax
    page.goto(f"{server['url']}formgrader/gradebook?token={server['token']}")
    page.get_by_role("link", name="own").click()
    page.wait_for_url("**/gradebook/own")
    page.get_by_role("link", name="own", exact=True).click()
    expect(page.get_by_role("link", name=re.compile("Submission #"))).to_have_count(2, timeout=30_000)
    listed = page.request.get(
        f"{server['url']}formgrader/api/submitted_notebooks/own/own?token={server['token']}"
    ).json()
    own = next(entry["id"] for entry in listed if entry["student"] == ERIKA)
    page.goto(f"{server['url']}formgrader/submissions/{own}/?index=0", wait_until="networkidle")
    expect(page.get_by_text("Darum.")).to_be_visible()
    assert page.evaluate("window.hacked") is None
    for field, text in (("#double", "0,5"), ("#why", "2"), ("#a-comment", "Fast <b>richtig</b>.")):
        with page.expect_response(lambda response: response.request.method == "PUT"):
            page.locator(field).focus()
            page.keyboard.type(text)
            page.locator(field).blur()


def test_marks_from_the_formgrader_reach_everything_and_survive_regrading(tmp_path, browser):
    week = Week(tmp_path)
    results, uploaded = week.grade()
    assert (results.rows[ERIKA]["status"], results.rows[ERIKA]["why"], uploaded[0]) == ("review", "", "")
    assert week.grade("--confirm", ERIKA)[0].rows[ERIKA]["note"] == "not marked yet: why"

    with jupyter_lab(results.out, tmp_path / "home") as server, browser.new_page() as page:
        mark_in_formgrader(page, server)

    week.change_sheet("double", lambda cell: cell.update(source="assert double(3) == 6"))
    results, uploaded = week.grade()
    assert "2 graded now" in results.printed
    assert (results.rows[ERIKA]["status"], results.rows[ERIKA]["points"], uploaded[0]) == (
        "ok",
        "2.5",
        "62,50",
    )
    assert "Fast &lt;b&gt;richtig&lt;/b&gt;." in results.page(ERIKA)
    with zipfile.ZipFile(results.out / "feedback.zip") as archive:
        assert "2,5 von 4 Punkten" in archive.read(f"{ERIKA}_assignsubmission_file/feedback.html").decode()

    week.files[f"{ERIKA}_assignsubmission_file/own.ipynb"]["why"] = "Eine neue Antwort."
    results, uploaded = week.grade()
    assert (results.rows[ERIKA]["points"], uploaded[0]) == ("2.5", "")
    assert "earlier submission" in results.rows[ERIKA]["note"]

    week.change_sheet("why", lambda cell: cell["metadata"]["nbgrader"].update(grade_id="renamed"))
    assert_refused(run(tmp_path, "grade", "own", "in.zip", "--out=out"), "your marks for `why`")


def test_a_review_reaches_the_worksheet_once_confirmed_and_until_it_changes(tmp_path):
    week = Week(tmp_path)
    results, uploaded = week.grade()
    assert (results.rows[MAX]["status"], uploaded[1]) == ("review", "")
    assert "--confirm=" in results.printed
    assert week.grade("--confirm", "Max O'Muster")[1][1] == "25,00"
    week.change_sheet("double", lambda cell: cell.update(source="assert double(3) == 6"))
    assert week.grade()[1][1] == "25,00"
    week.files[f"{MAX}_assignsubmission_file/own (2).ipynb"] = {"a": "def double(x): return 6"}
    assert week.grade("--confirm", MAX)[1][1] == ""


def test_a_download_with_one_student_leaves_the_others_in_the_uploads(tmp_path):
    week = Week(tmp_path)
    assert week.grade("--confirm", MAX)[1] == ["", "25,00"]
    week.files = {f"{ERIKA}_assignsubmission_file/own.ipynb": {"a": "def double(x): return x + x"}}
    results, uploaded = week.grade()
    assert uploaded == ["25,00", "25,00"]
    with zipfile.ZipFile(results.out / "feedback.zip") as archive:
        assert len(archive.namelist()) == 2
