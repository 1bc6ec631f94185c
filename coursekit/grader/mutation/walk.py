"""Runs a notebook's model solution once from the top, and forks off the mutation of each answer."""

import linecache
import multiprocessing
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import ModuleType

from coursekit.grader.judge.examination import PreparedSheet
from coursekit.grader.mutation.replay import Replay, tests_of, timed
from coursekit.grader.mutation.survivors import Mutation, mutate
from coursekit.grader.sandbox.jupyter import run_setup
from coursekit.sheets.code.statements import file_name

PATIENCE = 120  # seconds for one answer; a changed line may wait for ever, which costs no computing time


def mutations(prepared: PreparedSheet, notebook: str, files: Path, confined: bool) -> Iterator[Mutation]:
    """Takes over `__main__` and the working folder, so it needs a process of its own."""
    sheet = prepared.sheet
    cells = [cell for cell in sheet.cells if cell.kind == "code" and cell.notebook == notebook]
    answers = [cell for cell in cells if cell.role == "answer" and tests_of(sheet, cell)]
    sys.modules["__main__"] = ModuleType("__main__")
    run_setup([], names := vars(sys.modules["__main__"]))
    with tempfile.TemporaryDirectory(prefix="course-") as folder:
        (work := Path(folder, "work")).mkdir()
        for path in files.iterdir():
            (work / path.name).symlink_to(path)
        os.chdir(work)
        for number, cell in enumerate(cells[: cells.index(answers[-1]) + 1] if answers else ()):
            linecache.cache[file_name(cell.source)] = (0, None, cell.source.splitlines(True), "")  # `inspect`
            if cell in answers:
                replay = Replay(sheet, cell, names)
                scratch = shutil.copytree(work, Path(folder, str(number)), symlinks=True)
                job = partial(mutate, prepared, replay, partial(_confine, scratch, files, confined))
                yield _forked(job, scratch) or Mutation(
                    replay.tests[0].name, obstacle="a mutation hangs or crashes"
                )
            for statement in cell.statements:
                timed(partial(exec, statement.code or "", names))


def _confine(scratch: Path, files: Path, confined: bool) -> None:
    """A changed line may delete or overwrite other files than she meant."""
    if confined:
        from coursekit.grader.sandbox.guest.confine import Confinement

        Confinement(scratch, files, (), (), folders=True).apply()


def _forked(job: Callable[[], Mutation], scratch: Path) -> Mutation | None:
    context = multiprocessing.get_context("fork")
    reader, writer = context.Pipe(duplex=False)

    def run() -> None:
        os.chdir(scratch)
        tempfile.tempdir = str(scratch)
        writer.send(job())

    (process := context.Process(target=run)).start()
    writer.close()
    try:
        with reader, suppress(EOFError):
            return reader.recv() if reader.poll(PATIENCE) else None
        return None
    finally:
        process.kill()
        process.join()
