"""What a student does on a sheet's page."""

import json
import re

from playwright.sync_api import expect

PATIENCE = 60_000  # milliseconds; other tests share the machine


class Student:
    """One browser. Its faults are script errors and requests to anywhere but the site's host."""

    def __init__(self, context, site):
        self.context, self.site, self.faults = context, site, []
        context.set_default_timeout(PATIENCE)
        context.route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), self._refuse)
        context.on("weberror", lambda fault: self.faults.append(str(fault.error)))

    def _refuse(self, route):
        self.faults.append(f"outside request: {route.request.url}")
        route.abort()

    def do_without_python(self):
        """Spares a test of the editor some seconds."""
        self.context.route("**/pyodide.asm.wasm*", lambda route: route.abort())

    def open(self, sheet, site=None):
        page = self.context.new_page()
        page.goto(f"{site or self.site}browser/index.html?blatt={sheet}")
        page.locator("#bar").wait_for()
        return page


def sees(place, text):
    expect(place.get_by_text(text).first).to_be_visible(timeout=PATIENCE)


def press(page, label):
    page.get_by_role("button", name=label).last.click()


def cell_with(page, text):
    return page.locator(".jp-CodeCell").filter(has=page.locator(".cm-content", has_text=text)).first


def write(cell, source):
    cell.locator(".cm-content").click()
    cell.page.keyboard.press("ControlOrMeta+a")
    cell.page.keyboard.insert_text(source)


def run_new_cell(page, source):
    page.locator(".jp-Notebook-footer").click()
    cell = page.locator(".jp-CodeCell").last
    write(cell, source)
    page.keyboard.press("Control+Enter")
    return cell.locator(".jp-OutputArea")


def download(page, label="Zur Abgabe herunterladen"):
    with page.expect_download() as started:
        press(page, label)
    return started.value


def downloaded_text(page, label="Zur Abgabe herunterladen"):
    cells = json.loads(download(page, label).path().read_bytes())["cells"]
    return "\n".join(cell["source"] for cell in cells)


def upload(page, notebook):
    content = notebook if isinstance(notebook, bytes) else json.dumps(notebook).encode()
    with page.expect_file_chooser() as chooser:
        page.locator("#bar").get_by_role("button", name="Datei öffnen").click()
    chooser.value.set_files({"name": "meins.ipynb", "mimeType": "", "buffer": content})
