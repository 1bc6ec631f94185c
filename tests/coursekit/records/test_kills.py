"""A command may end at any write, and several may run at once."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from pathlib import Path

from coursekit.errors import CourseError
from coursekit.exports.outputs import Publisher
from coursekit.records.decisions import Points
from tests.coursekit.records.office import DOUBTFUL, ERIKA, MAX, RIGHT, WRONG, Graded


class Killed(BaseException):
    pass


def stop_at(number, patch, *functions):
    """Lets that many calls through, and none after them: a kill runs no clean-up."""
    calls = count()

    def guarded(original):
        def call(*arguments, **options):
            if next(calls) >= number:
                raise Killed
            return original(*arguments, **options)

        return call

    for owner, name in functions:
        patch.setattr(owner, name, guarded(getattr(owner, name)))


def test_grading_may_be_killed_at_every_write(office, monkeypatch):
    office.grade({"Erika Alt_11": DOUBTFUL, MAX: WRONG})
    office.enter_in_formgrader("Erika Alt_11", 2.5, "Fast.")
    office.download({ERIKA: DOUBTFUL, MAX: RIGHT})
    start, finished = office.copy_for("start").out, None
    for number in count():
        shutil.rmtree(office.out)
        shutil.copytree(start, office.out)
        with monkeypatch.context() as patch, suppress(Killed):
            stop_at(number, patch, (Path, "replace"), (Path, "unlink"), (os, "fsync"))
            finished = office.grade()
        results = office.grade()
        assert [*map(results.of, results.rows)] == [("ok", "2.5", "2,50"), ("ok", "4", "4,00")], number
        assert "Fast." in results.feedback(ERIKA)
        if finished:
            break
    assert number > 15


def test_a_step_that_a_kill_cut_short_harms_no_other(office):
    office.grade({ERIKA: DOUBTFUL, MAX: WRONG})
    office.mark(ERIKA, 3)
    for path in (office.out / ".course/journal.jsonl", *(office.out / "decisions").iterdir()):
        path.write_bytes(path.read_bytes() + path.read_bytes()[:50])
    results = office.mark(MAX, 1)
    assert (results.of(ERIKA)[1], results.of(MAX)[1], office.open().warnings) == ("3", "1", [])


def test_markers_and_the_grader_work_in_one_folder_at_once(office):
    people = {f"Nummer {n}_{n}": f"{DOUBTFUL}  # {n}" for n in range(1, 9)}
    office.grade(people)
    standings = list(office.open().standings().values())

    def mark(standing):
        results = office.open()
        results.decide([Points(standing.person.key, standing.file, "double", 2)], by=standing.student)
        with suppress(CourseError):  # until the grader has begun, the sheet is newer than the results
            Publisher(results).refresh()

    office.change_test()
    with ThreadPoolExecutor(4) as pool:
        for job in [pool.submit(office.grade), *(pool.submit(mark, standing) for standing in standings)]:
            job.result()
    assert [*map(Graded(office.out).of, people)] == [("ok", "2", "2,00")] * 8
