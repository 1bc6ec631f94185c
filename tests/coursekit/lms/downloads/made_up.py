"""Made-up notebooks and downloads."""

import io
import json
import zipfile

import openpyxl

from coursekit.grader.notebook.pick import pick_notebook
from coursekit.lms.download import collect
from coursekit.lms.submissions import File


def notebook(*sources, sheet="blatt1"):
    cells = [{"cell_type": "markdown", "metadata": {}, "source": f"# {sheet}"}]
    cells += [{"cell_type": "code", "metadata": {}, "outputs": [], "source": source} for source in sources]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4}, indent=1, ensure_ascii=False).encode()


def identify(cells):
    title = cells[0].source.removeprefix("# ")
    return title if title.startswith("blatt") else None


def zipped(entries, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, data in entries.items():
            archive.writestr(zipfile.ZipInfo(name), data, method)
    return buffer.getvalue()


def workbook(*tabs, formats=()):
    """Each tab is a list of rows; `formats` holds pairs of a cell in the first tab and its number format."""
    book = openpyxl.Workbook()
    for number, rows in enumerate(tabs):
        tab = book.create_sheet(f"Tab {number + 1}", number)
        for row in rows:
            tab.append(row)
    for cell, number_format in formats:
        book.worksheets[0][cell].number_format = number_format
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def as_zip(folder, entries):
    path = folder / "download.zip"
    path.write_bytes(zipped(entries))
    return path


def as_folder(folder, entries):
    root = folder / "download"
    for name, data in entries.items():
        path = root / name
        (path if name.endswith("/") else path.parent).mkdir(parents=True, exist_ok=True)
        if not name.endswith("/"):
            path.write_bytes(data)
    return root


def listed(folder, names):
    """The download of these entries, for tests that read no file."""
    with collect(as_zip(folder, dict.fromkeys(names, notebook())), "blatt1") as download:
        return download


def pick(files):
    return pick_notebook([File(name, data) for name, data in files.items()], "blatt1", identify)
