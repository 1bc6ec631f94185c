"""Runs a submission from top to bottom as stock nbgrader does, with every test inside her process."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from coursekit.grader.faults import HANGS, Fault
from coursekit.grader.notebook.align import Placed, arranged, as_file
from coursekit.grader.notebook.cells import Cell
from coursekit.grader.sandbox import scratch
from coursekit.grader.sandbox.host.process import Budget
from coursekit.grader.sandbox.host.reports import Stopped
from coursekit.grader.sandbox.host.session import MAX_FATAL_STATEMENTS, Ran, Runner, Session
from coursekit.sheets.code.scripts import Script
from coursekit.sheets.code.statements import file_name, split_cell
from coursekit.sheets.sheet import Sheet

SPARE_CELLS = 5  # a submission may take as long as this many cells beyond the sheet's, each at its limit


@dataclass(frozen=True)
class Played:
    cell: Placed
    ran: Ran
    is_cut_short: bool = False  # by a limit of ours that nbgrader does not have
    may_quote: bool = False  # a hidden test, which its process has seen


class Replay:
    def __init__(self, sheet: Sheet, runner: Runner, already_run: Sequence[str]) -> None:
        """`already_run` are the cells that each process of the sandbox starts with."""
        self.sheet, self.already_run = sheet, already_run
        self.runner = replace(runner, prelude=())
        self.patience = max(runner.cpu_seconds, 0 if sheet.is_native else sheet.nbgrader.cell_seconds)
        whole = self.patience * (SPARE_CELLS + sum(cell.kind == "code" for cell in sheet.cells))
        self.whole = Budget(whole, whole)
        self.has_hung = self.has_seen_secret = False
        self.endless: set[tuple[str, str]] = set()  # the functions that have had the whole time

    def notebooks(self, cells: Sequence[Cell]) -> Iterator[list[Played]]:
        """Each in a new process, which finds the files that the one before has left."""
        parts = {
            name: (
                [c for c in self.sheet.cells if c.notebook == name],
                [c for c in cells if c.notebook == name],
            )
            for name in self.sheet.notebooks
        }
        is_read_by_her = any("ipynb" in cell.source for cell in cells if cell.kind == "code")
        if self.sheet.reads_notebooks or is_read_by_her:
            # She gets the hidden tests only where the sheet itself needs them.
            files = {
                file: as_file(parts[name][0] if self.sheet.reads_notebooks else (), parts[name][1])
                for name, file in zip(parts, self.sheet.file_names, strict=True)
                if parts[name][1]
            }
            self.runner = replace(self.runner, files={**self.runner.files, **files})
            self.has_seen_secret = self.sheet.reads_notebooks
        for name, (originals, own) in parts.items():
            if own:
                yield self._notebook(arranged(originals, own), name == self.sheet.notebooks[-1])

    @property
    def _is_out_of_time(self) -> bool:
        return self.whole.cpu_used > self.whole.cpu or self.whole.waited > self.whole.waiting

    def _notebook(self, placed: list[Placed], is_last: bool) -> list[Played]:
        sources = {file_name(cell.source): cell.source for cell in placed if cell.is_hers}
        played = {cell: Played(cell, Ran()) for cell in self._leading(placed)}
        for _ in range(MAX_FATAL_STATEMENTS):
            with Session(self.runner, Script("as written", (), sources)) as session:
                session.start()
                if missing := self._not_hers(placed):
                    session.forget(missing)
                run = self._until_the_process_ends(placed, played, session)
                if session.process:
                    if not is_last:
                        self.runner = replace(self.runner, files=scratch.written(session.process.scratch))
                    return run
            played[run[-1].cell] = run[-1]  # and start again without it
            if self._is_out_of_time:
                break
        return [*run, *(Played(cell, Ran(Fault("exit")), True) for cell in placed[len(run) :])]

    def _until_the_process_ends(
        self, placed: Sequence[Placed], left_out: Mapping[Placed, Played], session: Session
    ) -> list[Played]:
        run: list[Played] = []
        for cell in placed:
            run.append(left_out.get(cell) or self._cell(cell, session))
            if not session.process:
                break
        return run

    def _leading(self, placed: Sequence[Placed]) -> Iterator[Placed]:
        """Those that need not run again. Her name in a header changes nothing for the cells below."""
        read = {name for source in self.already_run for s in split_cell(source) for name in s.reads}
        for cell, source in zip(placed, self.already_run, strict=False):
            if cell.source.strip() == source.strip() and not cell.is_test:
                yield cell
            elif not all(_only_fills_in(text, read) for text in (cell.source, source)):
                return

    def _not_hers(self, placed: Sequence[Placed]) -> set[str]:
        """What the process starts with, though she has deleted or changed the cell that sets it."""
        kept = {cell.source.strip() for cell in placed}
        bound: dict[bool, set[str]] = {True: set(), False: set()}
        for source in self.already_run:
            bound[source.strip() in kept] |= {name for s in split_cell(source) for name in s.binds}
        return bound[False] - bound[True]

    def _cell(self, cell: Placed, session: Session) -> Played:
        """Only the first endless loop gets nbgrader's long time limit."""
        self.has_seen_secret |= cell.is_secret
        seconds = self.runner.cpu_seconds if self.has_hung else self.patience
        try:
            ran = session.run_cell(cell.source, seconds, self.whole, is_test=cell.is_test)
        except Stopped as stopped:
            ran = Ran(stopped.fault, stopped.frames)
        if ran.fault:
            session.require_sound_machine()
        is_cut_short = bool(ran.fault and ran.fault.kind in ("memory", "resources"))
        if ran.fault and ran.fault.kind in HANGS:
            functions = {(file, name) for file, _, name in ran.frames if name[0] != "<"}
            hers = {each for each in functions if each[0] in session.script.sources}
            is_cut_short = self._is_out_of_time or (seconds < self.patience and not hers & self.endless)
            self.endless |= set() if is_cut_short else hers
            self.has_hung = True
        return Played(cell, ran, is_cut_short, self.has_seen_secret)


def _only_fills_in(source: str, read: set[str]) -> bool:
    return all(
        isinstance(s.node, ast.Assign) and isinstance(s.node.value, ast.Constant) and not s.writes & read
        for s in split_cell(source)
    )
