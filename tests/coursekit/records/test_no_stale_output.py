"""No output is made from results or decisions that are out of date or incomplete."""

import shutil
import signal
import subprocess
import sys

import pytest

from coursekit.commands.cli import main
from coursekit.errors import CourseError
from coursekit.exports.outputs import Publisher
from coursekit.records.admission import Rule
from coursekit.records.decisions import Points
from tests.coursekit.grading import save
from tests.coursekit.marking.cohort import Marker
from tests.coursekit.records.office import ERIKA, MAX, RIGHT, WRONG, Graded

BOTH = {ERIKA: RIGHT, MAX: RIGHT}
LISTED = {f"{ERIKA} Erika Muster 4 yes", f"{MAX} Max Beispiel 4 yes"}


def test_a_corrected_test_stops_every_output_until_the_stored_files_are_graded_again(office):
    office.grade(BOTH)
    results, page = office.open(), Marker(office.root, "out")
    office.change_test()
    for output in (office.admitted, Publisher(results).refresh):
        with pytest.raises(CourseError, match=r"own has changed since .*`course grade own --out "):
            output()
    assert "has changed since" in page.open("/admission.csv").text()
    (office.root / "in.zip").unlink()
    assert "2 graded now" in office.grade(source=None).printed
    assert office.admitted() == LISTED


def test_the_download_may_follow_a_flag_or_be_left_out(office, monkeypatch, capsys):
    monkeypatch.chdir(office.root)
    office.download(BOTH)
    assert main(["grade", "own", "--out", "out"]) == 1
    assert "give the download as SOURCE" in capsys.readouterr().err
    assert main(["grade", "own", "--out", "out", "in.zip"]) == main(["grade", "own", "--out", "out"]) == 0


def test_a_run_that_was_killed_while_regrading_leaves_the_rest_open(office, monkeypatch):
    office.grade(BOTH)
    office.change_test()
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("coursekit.commands.batch.Batch.grade_what_changed", lambda *_, **__: 1 / 0)
        office.grade()
    assert office.admitted() == {line.replace("yes", "open") for line in LISTED}


@pytest.fixture
def tutor(office):
    office.grade(BOTH)
    tutor = office.copy_for("Tina")
    tutor.mark(ERIKA, 0)
    tutor.mark(MAX, 0)
    return tutor


@pytest.mark.parametrize(
    ("cut", "cause"),
    [
        (lambda lines: b"", "is empty"),
        (lambda lines: lines[1], "has step 2, but not step 1"),
        (lambda lines: lines[0] + lines[1][:40], "ends in the middle of a line"),
        (lambda lines: b"\0" * 40 + b"\n" + lines[1], "is damaged in line 1"),
    ],
)
def test_an_incomplete_decisions_file_stops_every_output_until_it_is_whole(office, tutor, cut, cause):
    (sent,) = (tutor.out / "decisions").iterdir()
    (office.out / "decisions").mkdir(exist_ok=True)
    (office.out / "decisions" / sent.name).write_bytes(cut(sent.read_bytes().splitlines(keepends=True)))
    for output in (office.admitted, office.grade, office.admitted):
        with pytest.raises(CourseError, match=f"{sent.name} {cause}"):
            output()
    office.take_decisions_of(tutor)
    assert office.admitted() == {line.replace("4 yes", "0 no") for line in LISTED}


def test_a_failed_copy_over_a_known_file_is_not_mended_in_silence(office, tutor):
    office.take_decisions_of(tutor)
    office.grade()
    (file,) = (office.out / "decisions").iterdir()
    file.write_bytes(b"")
    with pytest.raises(CourseError, match="is empty"):
        office.grade()
    file.unlink()
    assert office.grade().of(MAX) == ("ok", "0", "0,00")


def test_a_file_that_builds_on_a_missing_one_names_it_and_can_be_deleted(office, tutor):
    second = tutor.copy_for("Theo")
    second.mark(MAX, 1)
    (office.out / "decisions").mkdir(exist_ok=True)
    copied = shutil.copy(next((second.out / "decisions").glob("theo*")), office.out / "decisions")
    with pytest.raises(CourseError, match=r"builds on steps in tina-\w+.jsonl"):
        office.admitted()
    (office.out / copied).unlink()
    assert office.admitted() == LISTED


def test_total_writes_the_worksheet_that_a_killed_page_did_not(office):
    office.grade(BOTH)
    office.open().decide([Points(office.key(MAX), office.standing(MAX).file, "double", 1)])
    office.admitted()
    assert Graded(office.out).of(MAX) == ("ok", "1", "1,00")


def test_closing_the_terminal_writes_the_outputs(office):
    office.grade(BOTH)
    command = [sys.executable, "-m", "coursekit", "review", "out", "--no-browser"]
    with subprocess.Popen(command, cwd=office.root, stdout=subprocess.PIPE, text=True) as page:
        assert any("Ctrl-C" in line for line in page.stdout)
        office.open().decide([Points(office.key(MAX), office.standing(MAX).file, "double", 1)])
        page.send_signal(signal.SIGHUP)
    assert Graded(office.out).of(MAX) == ("ok", "1", "1,00")


@pytest.mark.parametrize(
    "name", ["{} (conflicted copy 2026-11-02)", "{}.sync-conflict-1-ABC", "{}-LAPTOP", "{} 2"]
)
def test_a_sync_programs_conflict_copy_is_no_submission(office, name):
    office.grade({MAX: WRONG})
    record = office.out / f".course/students/{MAX}.json"
    earlier = record.read_bytes()
    office.grade({MAX: RIGHT})
    record.with_stem(name.format(MAX)).write_bytes(earlier)
    assert office.admitted() == {f"{MAX} Max Beispiel 4 yes"}


def test_an_older_copy_of_the_log_of_arrivals_stops_the_outputs_and_loses_nobody(office):
    office.grade({MAX: RIGHT})
    earlier = (log := office.out / ".course/arrivals.jsonl").read_bytes()
    office.grade(BOTH)
    log.write_bytes(earlier)
    with pytest.raises(CourseError, match="has lost files, times or lists"):
        office.admitted()
    assert office.grade({MAX: RIGHT}).of(ERIKA)[:2] == ("review", "4")
    assert office.grade(BOTH).of(ERIKA)[:2] == ("ok", "4")


@pytest.mark.parametrize("place", [".", "decisions 2", "decisions/von Tina"])
def test_a_tutors_file_counts_beside_decisions_too(office, tutor, place):
    shutil.copytree(tutor.out / "decisions", office.out / place, dirs_exist_ok=True)
    assert office.grade().of(MAX) == ("ok", "0", "0,00")


def test_an_emptied_gradebook_is_named_with_the_way_out(office):
    office.grade(BOTH)
    (office.out / "gradebook.db").write_bytes(b"")
    with pytest.raises(CourseError, match="move it away"):
        office.admitted()


def test_a_mailed_file_that_was_lost_with_the_hidden_part_is_a_question_until_it_is_back(office):
    office.grade({MAX: WRONG})
    for name in ("Max Beispiel", "Otto Post"):
        save(office.root / f"mail/{name}/own.ipynb", office.notebook(RIGHT).encode())
    office.grade(source="mail")
    shutil.rmtree(office.out / ".course")
    results = office.grade()
    assert (results.of(MAX)[0], results.of("Otto Post")[0]) == ("review", "unreadable")
    results = office.grade(source="mail")
    assert results.of(MAX)[:2] == results.of("Otto Post")[:2] == ("ok", "4")


def test_a_folder_without_its_hidden_part_is_graded_again_and_keeps_marks_and_people(office):
    office.grade(BOTH)
    office.mark(MAX, 1)
    shutil.rmtree(office.out / ".course")
    with pytest.raises(CourseError, match="grade its downloads into it again"):
        office.admitted()
    with pytest.raises(CourseError, match="results of another sheet"):
        office.grade({MAX: RIGHT}, "zwei")
    results = office.grade({MAX: RIGHT})
    assert (results.of(MAX), results.of(ERIKA)[0]) == (("ok", "1", "1,00"), "unreadable")
    assert office.grade(BOTH).of(ERIKA) == ("ok", "4", "4,00")


def test_the_threshold_outlasts_a_restart_and_total_asks_which_one_holds(office):
    office.grade(BOTH)
    Marker(office.root, "out").open("/admission?pass=62,5")
    page = Marker(office.root, "out")
    assert b",no" in page.client.get("/admission.csv").data
    with pytest.raises(CourseError, match=r"last admitted with at least 62.5 %.*--pass"):
        office.admitted()
    assert office.admitted(rule=Rule()) == LISTED
