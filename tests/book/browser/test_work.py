"""No work is lost: to a closed tab, a second tab, a file, a correction, or a closed or blocked storage."""

import json
from pathlib import Path

from coursekit.book.browser.folder import write_folder
from coursekit.book.browser.runtime import provide_runtime
from coursekit.course.folder import load_course
from tests.book.browser.student import cell_with, downloaded_text, press, sees, upload, write
from tests.coursekit.grading import cell_named, solved

HERS = "def recall(y_true, y_pred):\n    return 'meine Antwort'"
BLOCK_STORAGE = """for (const name of ["localStorage", "sessionStorage", "indexedDB"]) {
    if (!location.pathname.includes("/browser/")) break
    Object.defineProperty(window, name, { get() { throw new DOMException("blocked", "SecurityError") } })
}"""
WATCH_STORAGE = """
    const open = IDBFactory.prototype.open;
    IDBFactory.prototype.open = function (...names) {
        if (window.isAway) throw new DOMException("lost", "UnknownError");
        const request = open.apply(this, names);
        request.addEventListener("success", () => { window.connection = request.result });
        return request;
    };
    if (navigator.storage) navigator.storage.persist = async () => { window.wasAskedToKeep = true };
"""


def test_it_is_saved_again_after_the_browser_has_closed_the_connection(student):
    student.do_without_python()
    student.context.add_init_script(WATCH_STORAGE)
    page = student.open("probe")
    sees(page, "Gespeichert.")
    assert not page.evaluate("window.wasAskedToKeep")
    page.evaluate("connection.close()")  # without an event, as in Safari
    write(cell_with(page, "x = 1"), "x = 2")
    page.wait_for_function("window.wasAskedToKeep")  # which follows the first change that is saved
    assert page.locator("#notice-storage").count() == 0

    page.evaluate("connection.close(); window.isAway = true")
    write(cell_with(page, "x = 2"), "x = 3")
    sees(page, "Nicht gespeichert!")
    page.evaluate("window.isAway = false")
    page.locator("#notice-storage").wait_for(state="detached")  # with no further change

    page.evaluate("window.deleted = connection; indexedDB.deleteDatabase(connection.name); 0")
    page.wait_for_function("connection !== deleted")
    assert "x = 3" in downloaded_text(page, "Herunterladen")
    page.add_init_script("window.isAway = true")
    page.reload()
    sees(page, "Nicht gespeichert!")
    page.evaluate("window.isAway = false")
    sees(page, "x = 3")


def test_it_outlives_a_closed_tab_and_belongs_to_one_tab_and_one_course(student):
    student.do_without_python()
    first = student.open("blatt1")
    sees(first, "Python ließ sich nicht starten")
    write(cell_with(first, "def recall"), HERS)
    second = student.open("blatt1")
    sees(first, "in einem anderen Tab geöffnet")
    cell_with(second, "meine Antwort").locator(".cm-content").click()
    second.keyboard.press("ControlOrMeta+End")
    second.keyboard.type(" # zuletzt")
    second.close()
    first.evaluate("jupyterapp.shell.currentWidget.model.sharedModel.deleteCell(0)")  # as a late output would
    press(first, "Hier weiterarbeiten")
    sees(first, "# zuletzt")
    other = student.open("blatt1", student.site.replace("kurs ä", "anderer"))
    assert "meine Antwort" not in downloaded_text(other)
    assert f"{HERS} # zuletzt" in downloaded_text(first)


def test_neither_a_file_nor_a_correction_overwrites_it(student, host, course, tmp_path):
    student.do_without_python()
    page = student.open("blatt1")
    write(cell_with(page, "def recall"), HERS)
    for content, cause in [(b"%PDF", "kein Notebook"), (solved("blatt2"), "nicht zu diesem Blatt")]:
        upload(page, content)
        sees(page, cause)
        press(page, "Schließen")
    from_home = solved(recall="# von zu Hause")
    upload(page, from_home)
    press(page, "Abbrechen")
    assert HERS in downloaded_text(page)
    upload(page, from_home)
    page.get_by_role("dialog").get_by_role("button", name="Datei öffnen").click()
    sees(page, "# von zu Hause")
    assert page.locator("#notice-correction").count() == 0
    press(page, "Frühere Stände")
    sees(page, "vor dem Öffnen einer Datei")
    press(page, "Wiederherstellen")
    sees(page, "meine Antwort")

    publish_correction(course, tmp_path, host / "lehre/kurs ä/browser")
    assert "Nachtrag" not in downloaded_text(page)
    press(page, "Seite neu laden")
    sees(page, "Es gibt eine neue Fassung")
    assert "Nachtrag" not in downloaded_text(page)
    press(page, "Neue Fassung mit meinen Antworten öffnen")
    sees(page.locator(".corrected .jp-RenderedMarkdown"), "Nachtrag")
    assert HERS in downloaded_text(page)

    listing = host / "lehre/kurs ä/browser/sheets.json"
    listing.write_text(json.dumps(json.loads(listing.read_bytes()) | {"sheets": []}))
    page.reload()
    sees(page, "gibt es hier zurzeit nicht")
    rescued = downloaded_text(page, "Meine gespeicherte Arbeit herunterladen")
    assert HERS in rescued
    assert "Nachtrag" in rescued


def publish_correction(course: Path, scratch: Path, folder: Path):
    notebook = json.loads((course / "exercises/blatt1/blatt1.ipynb").read_bytes())
    cell_named(notebook, "recall_text")["source"] += ["\n\nNachtrag"]
    (scratch / "exercises/blatt1").mkdir(parents=True)
    (scratch / "exercises/blatt1/blatt1.ipynb").write_text(json.dumps(notebook))
    (scratch / "_config.yml").write_text("title: Kurs")
    folder.rename(scratch / "before")
    write_folder(folder, load_course(scratch), provide_runtime(), {"blatt1": "Blatt 1"})


def test_a_practice_sheet_in_a_browser_that_stores_nothing(student):
    student.do_without_python()
    student.context.add_init_script(BLOCK_STORAGE)
    page = student.open("probe")
    sees(page, "Probe <b>")
    sees(page, "Sie müssen es nicht abgeben")
    sees(page, "kann Ihre Arbeit nicht speichern")
    write(cell_with(page, "x = 1"), "x = 2")
    assert "x = 2" in downloaded_text(page, "Herunterladen")
    with student.context.expect_page() as opened:
        page.get_by_role("link", name="Nachlesen").click()
    sees(opened.value.locator(":target"), "Größe (1) der Matrix")


def test_from_a_file_the_page_says_why_it_cannot_start(student, course):
    page = student.context.new_page()
    page.goto((course / "_build/html/chapters/start.html").as_uri())
    page.get_by_role("link", name="im Browser beginnen").click()
    sees(page, "Von der Festplatte startet Python nicht")
