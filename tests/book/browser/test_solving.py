"""From the book's start page to a grade, with Python running in Chromium."""

import nbformat

from coursekit.course.folder import load_course
from coursekit.sheets.sheet import load_sheet
from tests.book.browser.student import cell_with, download, press, run_new_cell, sees, write
from tests.coursekit.grading import grade

BESIDE = "print(open('daten/größe #1.txt').read().upper())"
OVERFLOWING = "import numpy\ncount = numpy.int32(2_000_000_000)\ncount + count"
STUBBORN = "while True:\n    try:\n        while True: pass\n    except: pass"


def test_a_sheet_is_solved_from_the_click_to_the_graded_download(student, course, tmp_path):
    requests = []
    student.context.on("request", lambda request: requests.append(request.url))
    page = student.context.new_page()
    page.goto(f"{student.site}index.html")
    page.locator("article").get_by_role("link", name="Übungsblätter").click()
    link = page.get_by_role("row", name="Blatt 1").get_by_role("link", name="Im Browser öffnen")
    assert link.get_attribute("href").endswith("=blatt1")
    assert [url for url in requests if "/browser/" in url] == []
    link.click()
    sees(page, "nur in diesem Browser")
    sees(run_new_cell(page, f"gemerkt = 6 * 7; {BESIDE}"), "ERSTE FASSUNG")
    sees(run_new_cell(page, "selfcheck.returns"), "die Zellen darüber erst wieder laufen")
    write(page.locator(".jp-CodeCell").last, OVERFLOWING)
    page.keyboard.press("Control+Enter")
    sees(page, "nur bis zwei Milliarden")

    cell_with(page, "def count_outcomes").locator(".jp-InputPrompt").click()
    page.keyboard.type("rm1")  # it stays a code cell, or the download would lose its points

    output = run_new_cell(page, "while True: print('noch einmal')")
    sees(output, "Der Rest wird nicht angezeigt")
    press(page, "Anhalten")
    sees(output, "KeyboardInterrupt")
    write(cell_with(page, "noch einmal"), "print(gemerkt)")
    page.keyboard.press("Control+Enter")
    sees(output, "42")

    sees(run_new_cell(page, f"print('los' * 2)\n{STUBBORN}"), "loslos")
    press(page, "Anhalten")
    sees(page, "nur durch einen Neustart")
    write(cell_with(page, "except: pass"), "print('Ende' * 2)")

    published = nbformat.read(course / "exercises/blatt1/blatt1.ipynb", 4)
    places = {cell.id: index for index, cell in enumerate(published.cells)}
    sheet = load_sheet(load_course(course), "blatt1")
    for answer in (cell for task in sheet.tasks for cell in task.answer_cells):
        write(page.locator(".jp-Cell").nth(places[answer.id]), answer.without_markers)
    page.get_by_role("menuitem", name="Ausführen").click()
    page.get_by_role("menuitem", name="Alle Zellen ausführen", exact=True).click()
    sees(page.locator(".jp-OutputArea"), "EndeEnde")
    page.keyboard.press("Escape")
    write(cell_with(page, "'Ende'"), "# der letzte Tastendruck")

    file = download(page)
    assert file.suggested_filename == "blatt1.ipynb"
    notebook = nbformat.reads(file.path().read_text(encoding="utf-8"), 4)
    nbformat.validate(notebook)
    assert notebook.cells[-1].source == "# der letzte Tastendruck"
    assert notebook.metadata.kernelspec == published.metadata.kernelspec
    assert [o for cell in notebook.cells for o in cell.get("outputs", []) if o.output_type == "error"] == []
    assert [url for url in requests if "modelle-bewerten.zip" in url] == []
    file.save_as(tmp_path / "in/ada/blatt1.ipynb")
    results = grade(course, source=tmp_path / "in", out=tmp_path / "out")
    assert results.scores("ada") == {task.name: task.points for task in sheet.tasks}
