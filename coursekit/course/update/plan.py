"""Decides what an update does to each file and each sheet. Writes nothing."""

import os
import shutil
import tempfile
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path

from ruamel.yaml.error import YAMLError

from coursekit.course.folder import SETTINGS_FILE, Course, Credit
from coursekit.course.update.answers import merge_answers
from coursekit.course.update.merge import Conflict, Merge
from coursekit.course.update.notebooks import merge_notebook, same_cells
from coursekit.course.update.settings import is_listed, merge_config, merge_toc, page_of
from coursekit.course.update.shipped import Snapshot, essence, is_text, sheet_of, snapshot, text_of
from coursekit.errors import CourseError
from coursekit.files import files_in, write_atomically
from coursekit.sheets.answers import ANSWERS_FILE
from coursekit.sheets.credit import SENTENCES, with_rule
from coursekit.sheets.release import released_files
from coursekit.validation.documents import Unreadable, parse_yaml

TOC_FILE = "_toc.yml"
UNREADABLE = (ValueError, KeyError, TypeError, AttributeError, YAMLError)

Merger = Callable[[Merge, str, str, str], str]


@dataclass(frozen=True)
class Step:
    """For one file, or for a sheet's folder, whose files only work together."""

    name: str
    outcome: str = ""  # empty if there is nothing to tell
    files: Mapping[str, bytes | None] = field(default_factory=dict)  # None removes one
    is_done: bool = True  # ours is its base from now on
    needs_lecturer: bool = False
    conflicts: tuple[tuple[str, Conflict], ...] = ()  # with their file
    has_own_edits: bool = False
    to_release: str = ""  # a sheet's name

    def covers(self, path: str) -> bool:
        return f"{path}/".startswith(f"{self.name}/")


@dataclass(frozen=True)
class Planner:
    course: Course
    base: Snapshot
    shipped: Mapping[str, bytes]
    named: Collection[str] = ()  # the published sheets that may be replaced
    keep: Collection[str] = ()  # files or folders in which the lecturer's side of each conflict is final
    accept: Collection[str] = ()  # and in which ours is

    @cached_property
    def ours(self) -> Snapshot:
        return snapshot(self.shipped)

    def steps(self) -> list[Step]:
        paths = sorted(self.base.keys() | self.ours.keys())
        single = [path for path in paths if not sheet_of(path) and path not in (SETTINGS_FILE, TOC_FILE)]
        files = [self._file(path) for path in single]
        sheets = [self._sheet(name) for name in sorted(set(map(sheet_of, paths)) - {""})]
        new_sheets = {step.to_release for step in sheets} - {"", *map(sheet_of, self.base)}
        without = [
            page_of(step.name)
            for step in files
            if None in step.files.values() or (step.name not in self.base and not step.is_done)
        ]
        needs_a_line = bool(new_sheets) or self.course.lacks_credit
        config = self._file(SETTINGS_FILE, partial(merge_config, new_sheets=new_sheets), always=needs_a_line)
        toc = self._file(TOC_FILE, partial(merge_toc, without=without), always=bool(without))
        # In the order of writing: a practice sheet is one before it exists, and a listed page exists.
        steps = [config, *self._with_unlisted(files, toc), *sheets, toc]
        return sorted(steps, key=lambda step: None in step.files.values())

    def _file(self, path: str, merger: Merger | None = None, always: bool = False) -> Step:
        before, file = self.base.get(path), self.course.root / path
        if before == self.ours.get(path) and not always:
            return Step(path)
        if not file.exists():
            if before is None:
                return Step(path, "new", {path: self._with_own_rule(path, self.shipped[path])})
            return Step(path, "stays deleted" if path in self.ours else "")
        try:
            if before is None and not self._is_ours(path):
                return Step(path, "yours has the name of a new file; rename it to get that", is_done=False)
            return Step(path) if before is None else self._merged(path, file.read_bytes(), merger)
        except UNREADABLE as error:
            cause = " ".join(str(error).split())
            return Step(path, f"cannot be read ({cause}); mend it", is_done=False, needs_lecturer=True)

    def _merged(self, path: str, yours: bytes, merger: Merger | None) -> Step:
        merge, before, ours = (
            Merge(accept=_is_among(path, self.accept)),
            self.base[path],
            self.shipped.get(path),
        )
        if ours is None or not is_text(path):
            is_edited = not _same(path, before, essence(path, yours))
            is_own = is_edited and essence(path, yours) != self.ours.get(path)
            if is_own:
                merge.conflicts.append(Conflict("the whole file", None, "(edited)", ours and "(replaced)"))
            merged = yours if is_own and not merge.accept else ours
        else:
            texts = (self._with_own_rule(path, before.encode()), yours, self._with_own_rule(path, ours))
            text = (merger or _merger_for(path))(merge, *map(text_of, texts))
            merged = text.replace("\n", "\r\n" if b"\r\n" in yours else "\n").encode()
            merged = yours if text == text_of(yours) else merged
            is_edited = not any(_same(path, text_of(texts[at]), text_of(yours)) for at in (0, 2))
        files = {} if merged == yours else {path: merged}
        if merge.conflicts and not (merge.accept or _is_among(path, self.keep)):
            waits = merge.must_wait or path.endswith(".py") or not files
            outcome = (
                "CONFLICT; left as it is" if waits else "CONFLICT; yours stays there, the rest is updated"
            )
            conflicts = tuple((path, conflict) for conflict in merge.conflicts)
            return Step(path, outcome, {} if waits else files, False, True, conflicts)
        outcome = "removed" if merged is None else "updated, with your edits" if is_edited else "updated"
        return Step(
            path, outcome if files else "settled" if merge.conflicts else "", files, has_own_edits=is_edited
        )

    def _sheet(self, name: str) -> Step:
        folder = f"solutions/{name}"
        paths = sorted(path for path in self.base.keys() | self.ours.keys() if sheet_of(path) == name)
        present = [
            path.relative_to(self.course.root).as_posix() for path in files_in(self.course.root / folder)
        ]
        is_new = not any(path in self.base for path in paths)
        if all(self.base.get(path) == self.ours.get(path) for path in paths):
            return Step(folder)
        if not is_new and not any(path.endswith(".ipynb") for path in present):
            return Step(folder, "stays deleted")
        if not any(path in self.ours for path in paths):
            return Step(folder, "is no longer shipped, and stays yours")
        if is_new and not all(map(self._is_ours, present)):
            return Step(folder, "yours has the name of a new sheet; rename it to get that", is_done=False)
        # Whether a sheet has this file is part of its rule of credit.
        answers = f"{folder}/{ANSWERS_FILE}"
        is_fixed = not is_new and not (answers in present and answers in self.ours)
        steps = [self._file(path) for path in paths if not (is_fixed and path == answers)]
        files = {path: data for step in steps for path, data in step.files.items()}
        conflicts = tuple(conflict for step in steps for conflict in step.conflicts)
        if name in self.course.published and name not in self.named:
            outcome = f"is published, so left as it is; `course update {name}` brings the new version"
            return Step(folder, outcome, is_done=False) if files or conflicts else Step(folder)
        if open_step := next((step for step in steps if not step.is_done), None):
            outcome = "CONFLICT" if conflicts else f"{Path(open_step.name).name}: {open_step.outcome}"
            return Step(folder, f"{outcome}; the sheet is left as it is", {}, False, True, conflicts)
        if files and not is_new and (fault := self._fault_of(name, files)):
            outcome = f"left as it is, since with your edits it would not work ({fault})"
            return Step(folder, outcome, is_done=False, needs_lecturer=True)
        if is_new:
            outcome = "new" if name in self.course.published else "new; add it to `published` when it is due"
            return Step(folder, outcome, files, to_release=name)
        is_edited = any(step.has_own_edits for step in steps)
        outcome = f"updated, with your edits; run `course check {name}`" if is_edited else "updated"
        return Step(folder, outcome if files else "", files, to_release=name)

    def _fault_of(self, name: str, files: Mapping[str, bytes | None]) -> str:
        with tempfile.TemporaryDirectory(prefix="course-") as scratch:
            trial = replace(self.course, root=Path(scratch))
            shutil.copytree(self.course.root / "solutions" / name, trial.root / "solutions" / name)
            write_atomically(trial.root / "nbgrader_config.py", self.shipped["nbgrader_config.py"])
            for path, data in files.items():
                (trial.root / path).unlink() if data is None else write_atomically(trial.root / path, data)
            try:
                released_files(trial, name)
            except CourseError as error:
                return " ".join(str(error).replace(f"{scratch}{os.sep}", "").split())
        return ""

    def _with_unlisted(self, steps: list[Step], toc: Step) -> Iterator[Step]:
        try:
            own = parse_yaml(toc.files.get(TOC_FILE) or (self.course.root / TOC_FILE).read_bytes())
        except (OSError, Unreadable):
            own = None
        for step in steps:
            is_page = step.outcome == "new" and is_listed(page_of(step.name), parse_yaml(self.ours[TOC_FILE]))
            unlisted = is_page and not is_listed(page_of(step.name), own)
            yield replace(step, outcome=f"new, and not in your {TOC_FILE}") if unlisted else step

    def _is_ours(self, path: str) -> bool:
        """As after an interrupted update."""
        try:
            ours = self._with_own_rule(path, self.shipped[path])
            return _same(path, essence(path, ours), essence(path, (self.course.root / path).read_bytes()))
        except UNREADABLE:
            return False

    def _with_own_rule(self, path: str, data: bytes) -> bytes:
        """Our sheet, stating the rule of credit that the lecturer's sheet states."""
        if not (sheet_of(path) and path.endswith(".ipynb")):
            return data
        file = self.course.root / path
        own = essence(path, file.read_bytes()) if file.exists() else ""
        stated: list[Credit] = [credit for credit, sentence in SENTENCES.items() if sentence in own]
        return with_rule(text_of(data), [*stated, self.course.credit][0]).encode()


def _merger_for(path: str) -> Merger:
    if path.endswith(".ipynb"):
        return merge_notebook
    return merge_answers if path.endswith(ANSWERS_FILE) else lambda merge, *texts: merge.text("", *texts)


def _same(path: str, first: str, second: str) -> bool:
    return same_cells(first, second) if path.endswith(".ipynb") else first == second


def _is_among(path: str, chosen: Collection[str]) -> bool:
    return any(Path(path).is_relative_to(other) for other in chosen)
