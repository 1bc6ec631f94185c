import csv
import io
import os
import shutil
from contextlib import suppress
from itertools import count

import pytest

from coursekit.commands.cli import main
from coursekit.errors import CourseError
from coursekit.exports.outputs import Publisher
from tests.coursekit.records.office import DOUBTFUL, ERIKA, MAX, RIGHT, WRONG, Office
from tests.coursekit.records.test_kills import Killed, stop_at

FIGURES = [
    ["own", "double", "3", "1", "2", "0", "same", "Nicht verdoppelt.", "2"],
    ["own", "why", "3", "0", "0", "3", "", "", "0"],
]


@pytest.fixture
def out(office, monkeypatch):
    office = Office(office.root, "results/own")
    office.grade({ERIKA: DOUBTFUL, MAX: WRONG, "Otto Probe_13": WRONG})
    office.mark(MAX, 1, "Fast.")
    office.grade({ERIKA: RIGHT})
    monkeypatch.chdir(office.root)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    return office.out


def figures(out):
    assert [path.name for path in out.iterdir() if path.name != "notizen.txt"] == ["mistakes.csv"]
    with (out / "mistakes.csv").open(encoding="utf-8-sig", newline="") as table:
        return list(csv.reader(table))[1:]


@pytest.mark.parametrize("answer", ["", "\n", "no\n"])
def test_nothing_is_deleted_without_a_yes(out, monkeypatch, answer):
    before = set(out.rglob("*"))
    monkeypatch.setattr("sys.stdin", io.StringIO(answer))
    assert main(["purge", "results/own"]) == 1
    assert set(out.rglob("*")) == before


def test_only_the_figures_and_the_lecturers_own_files_stay(out, monkeypatch, capsys):
    (out / "notizen.txt").write_text("Meins")
    (out / ".grades.csv.partial").write_text(ERIKA)
    monkeypatch.setattr("sys.stdin", io.StringIO("Yes\n"))
    assert main(["purge", "results"]) == main(["purge", "results"]) == 0
    assert figures(out) == FIGURES
    assert (out / "notizen.txt").read_text() == "Meins"
    printed = capsys.readouterr().out
    assert all(part in printed for part in ("notizen.txt", "in.zip", "nothing left to purge"))


def test_one_folder_that_holds_no_results_stops_all(out):
    assert main(["purge", "--yes", "results/own", "solutions"]) == 1
    assert (out / "grades.csv").exists()


def test_the_sheet_may_be_gone(out):
    shutil.rmtree("solutions/own")
    assert main(["purge", "--yes", "results/own"]) == 0
    assert figures(out) == FIGURES


def test_a_marking_page_that_is_still_open_brings_nothing_back(out):
    publisher = Publisher(Office(out.parents[1], "results/own").open())
    assert main(["purge", "--yes", "results/own"]) == 0
    for step in (publisher.results.standings, publisher.refresh):
        with pytest.raises((CourseError, OSError)):
            step()
    assert figures(out) == FIGURES


def test_the_same_command_finishes_after_a_kill(out, monkeypatch):
    start, code = shutil.copytree(out, "start"), None
    for number in count(step=3):
        shutil.rmtree(out)
        shutil.copytree(start, out)
        with monkeypatch.context() as patch, suppress(Killed):
            stop_at(number, patch, (os, "unlink"), (os, "rmdir"))
            code = main(["purge", "--yes", "results/own"])
        assert main(["purge", "--yes", "results/own"]) == 0
        assert figures(out) == FIGURES
        if code == 0:
            break
    assert number > 20
