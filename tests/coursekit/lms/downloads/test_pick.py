import json
import zipfile

import pytest

from coursekit.grader.notebook.pick import alternatives, pick_notebook
from coursekit.lms import limits
from coursekit.lms.submissions import File, Unreadable
from tests.coursekit.lms.downloads.made_up import identify, notebook, pick, zipped

SOLVED = notebook("x = 1")
EARLIER = notebook("x = 0")
STUB = "x = None\nraise NotImplementedError()"
BLANK = notebook(STUB)
CHECKPOINT = ".ipynb_checkpoints/blatt1-checkpoint.ipynb"


def nested(depth):
    return zipped({"a.zip": nested(depth - 1)} if depth > 1 else {"blatt1.ipynb": SOLVED})


def encrypted():
    data = bytearray(zipped({"blatt1.ipynb": SOLVED}))
    data[data.index(b"PK\1\2") + 8] |= 1
    return bytes(data)


@pytest.mark.parametrize(
    "files",
    [
        *(
            {name: SOLVED}
            for name in ["blatt1 (1).ipynb", "B.IPYNB", "b.ipynb.txt", "b.json", "abgabe", "b.zip"]
        ),
        {
            "a.zip": zipped(
                {"b/blatt1.ipynb": SOLVED, f"b/{CHECKPOINT}": EARLIER, "__MACOSX/b/._blatt1.ipynb": b"x"}
            )
        },
        {"a.zip": zipped({"../../blatt1.ipynb": SOLVED})},
        {"blatt1.ipynb": zipped({"blatt1.ipynb": SOLVED})},
        {"a.zip": nested(limits.NESTING)},
        {"a.ipynb": SOLVED, "b.ipynb": notebook("x = 1\n", ""), "c.zip": zipped({"a.ipynb": SOLVED})},
        {"a.ipynb": SOLVED, "blatt1.ipynb": notebook(sheet="blatt2"), "k.ipynb": notebook(sheet="Kapitel")},
        {"a.ipynb": SOLVED, "Untitled.ipynb": b'{"cells": [], "metadata": {}}'},
        {"a.ipynb": SOLVED, "a.pdf": b"%PDF", "settings.json": b"{", "a.docx": b"PK\3\4", CHECKPOINT: b""},
    ],
)
def test_the_solution_is_found_without_a_doubt(files):
    hand_in = pick(files)
    assert (hand_in.cells[1].source.strip(), hand_in.doubts) == ("x = 1", ())


@pytest.mark.parametrize(
    "files",
    [
        [File("b.ipynb", BLANK, 2), File("a.ipynb", SOLVED, 1)],
        [File("b.ipynb", EARLIER, 1), File("a.ipynb", SOLVED, 2)],
        [File("blatt1.ipynb", EARLIER), File("blatt1 (2).ipynb", SOLVED)],
        [File("blatt1 (2).ipynb", EARLIER), File("blatt1 (10).ipynb", SOLVED)],
        [File("blatt1.ipynb", EARLIER), File("blatt1_final.ipynb", SOLVED)],
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_among_versions_the_fullest_then_the_newest_then_the_last_by_name_wins(files, order):
    hand_in = pick_notebook(files[::order], "blatt1", identify)
    assert hand_in.file == files[1].name
    assert hand_in.doubts[0].text.startswith(
        f"several versions: graded {files[1].name}, not {files[0].name} (rule"
    )


@pytest.mark.parametrize(
    ("files", "doubt"),
    [
        ({CHECKPOINT: SOLVED, "k.ipynb": notebook(sheet="Kapitel")}, "only Jupyter's checkpoint"),
        ({CHECKPOINT: SOLVED, "blatt1.ipynb": b""}, "blatt1.ipynb is empty"),
        ({"a.ipynb": SOLVED, "b.ipynb": SOLVED[:-9]}, "b.ipynb is truncated"),
        ({"a.ipynb": SOLVED, "b.rar": b"Rar!"}, "b.rar is a RAR archive"),
        ({"a.ipynb": SOLVED, "b.zip": encrypted()}, "encrypted"),
        ({"a.ipynb": notebook("x = 1", "größe = 2").decode().encode("cp1252")}, "not saved as UTF-8"),
        (
            {
                "a.zip": zipped({"a.txt": b"right", "b.ipynb": SOLVED}, zipfile.ZIP_STORED).replace(
                    b"right", b"wrong"
                )
            },
            "a.zip/a.txt is damaged",
        ),
    ],
)
def test_the_solution_is_found_with_a_doubt(files, doubt):
    hand_in = pick(files)
    assert hand_in.cells[1].source == "x = 1"
    assert doubt in " ".join(map(str, hand_in.doubts))


def test_a_scratch_notebook_does_not_beat_a_sheet_with_an_open_task():
    sheet = notebook("def f(): ...", "def g(): ...", "def h(): ...", STUB)
    hand_in = pick({"blatt1.ipynb": sheet, "versuch.ipynb": notebook("def f(): ...")})
    assert (hand_in.file, len(hand_in.doubts)) == ("blatt1.ipynb", 1)


def test_another_sheet_is_returned_if_there_is_no_better():
    assert pick({"a.ipynb": notebook(sheet="blatt2"), "k.ipynb": notebook(sheet="Kapitel")}).file == "a.ipynb"


@pytest.mark.parametrize(
    ("files", "cause", "german"),
    [
        ({}, "the submission is empty", "kein Notebook"),
        ({"b.ipynb": b""}, "b.ipynb is empty", "ist leer"),
        ({"b.ipynb": b"\xef\xbb\xbf\r\n"}, "b.ipynb is empty", "ist leer"),
        ({"b.ipynb": bytes(500)}, "b.ipynb is empty", "ist leer"),
        ({"b.ipynb": b"%PDF-1.7\n\xe2"}, "is a PDF", "ein PDF"),
        ({"onlinetext.html": b"<html>", "b.pdf": b"%PDF"}, "b.pdf is a PDF", "ein PDF"),
        ({"b.ipynb": b"\n<!DOCTYPE html>"}, "is an HTML page", "eine HTML-Seite"),
        ({"b.py": b"x = 1"}, "is a Python script", "ein Python-Skript"),
        ({"b.ipynb": b"#!/usr/bin/env python\nx = 1"}, "is a Python script", "ein Python-Skript"),
        ({"b.zip": b"7z\xbc\xaf"}, "is a 7z archive", "ein 7z-Archiv"),
        ({"onlinetext.html": b"<html>"}, "only online text", "Eingabefeld"),
        ({"b.csv": b"1,2"}, "no notebook: only b.csv", "kein Notebook"),
        ({"b.ipynb": b'{"cells": [],}'}, "invalid JSON in line 1", "beschädigt"),
        ({"b.ipynb": b'{"cells": [nu'}, "truncated", "bricht mittendrin ab"),
        ({"b.ipynb": b"[1]"}, "holds no notebook cells", "keine Notebook-Zellen"),
        ({"b.ipynb": SOLVED.replace(b"[\n", b"[\n<<<<<<< HEAD\n")}, "invalid JSON in line 3", "beschädigt"),
        ({"b.ipynb": b"[" * 100_000}, "cannot be loaded", "beschädigt"),
        ({"b.zip": nested(1)[:-30]}, "b.zip is damaged", "beschädigt"),
        ({"b.zip": encrypted()}, "encrypted", "Passwort"),
        ({"b.zip": zipped({"b.ipynb": SOLVED}, zipfile.ZIP_BZIP2)}, "bzip2", "Verfahren"),
        ({"b.zip": nested(limits.NESTING + 1), "a.ipynb": SOLVED}, "nested", "verschachtelte"),
    ],
)
def test_what_cannot_be_read_has_a_cause_in_both_languages(files, cause, german):
    with pytest.raises(Unreadable) as refusal:
        pick(files)
    assert cause in refusal.value.cause
    assert german in refusal.value.german


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [
        ("ENTRIES", 5, "too many entries"),
        ("UNPACKED_BYTES", 6 * len(SOLVED) - 1, "unpacked, is too large"),
        ("NOTEBOOK_BYTES", len(SOLVED) - 1, r"0\.ipynb is too large"),
        ("NOTEBOOKS", 5, "too many notebooks"),
        ("CELLS", 1, "too many cells"),
        ("SOURCE_CHARACTERS", len("# blatt1x = 1") - 1, "the text of the cells"),
    ],
)
def test_limits_are_exact_and_count_all_of_a_students_zips(monkeypatch, limit, value, cause):
    files = dict.fromkeys(["a.zip", "b.zip"], zipped({f"{number}.ipynb": SOLVED for number in range(3)}))
    monkeypatch.setattr(limits, limit, value + 1)
    assert pick(files).doubts == ()
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(Unreadable, match=cause):
        pick(files)


def test_fifty_megabytes_of_output_pass():
    document = json.loads(SOLVED)
    document["cells"][1]["outputs"] = [{"output_type": "stream", "text": ["x" * 999 + "\n"] * 50_000}]
    hand_in = pick({"a.zip": zipped({"blatt1.ipynb": json.dumps(document)})})
    assert hand_in.cells[1].source == "x = 1"


@pytest.mark.parametrize("byte", [0x00, 0x0C, 0xFF])
def test_a_zip_with_any_byte_changed_gives_the_true_notebook_or_a_cause(byte):
    archive = zipped({"lösung.ipynb": SOLVED})
    results = set()
    for position in range(len(archive)):
        try:
            hand_in = pick({"a.zip": archive[:position] + bytes([byte]) + archive[position + 1 :]})
            results.add(hand_in.cells[1].source)
        except Unreadable:
            results.add("refused")
    assert results == {"x = 1", "refused"}


def test_each_other_version_can_be_graded_on_its_own():
    inner = zipped({"blatt1.ipynb": EARLIER, "copy.ipynb": EARLIER, "data.csv": b"1"})
    files = [File("a.zip", inner), File("blatt1.ipynb", BLANK), File("z.ipynb", SOLVED, 2e9)]
    found = alternatives(files, "blatt1", identify)
    picked = [pick_notebook(other, "blatt1", identify) for other in found]
    assert [(one.file, one.doubts) for one in picked] == [("a.zip/copy.ipynb", ()), ("blatt1.ipynb", ())]
    assert "a.zip/data.csv" in [file.name for file in found[1]]
    assert alternatives(files[:1], "blatt1", identify) == []
