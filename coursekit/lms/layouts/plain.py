"""A folder or ZIP with a subfolder or a file per student, such as nbgrader's `submitted/`."""

import re
from collections import defaultdict
from contextlib import suppress
from datetime import datetime
from itertools import chain

from coursekit.lms import formats
from coursekit.lms.dates import parse_time
from coursekit.lms.entries import ZIP_ERRORS, Entry
from coursekit.lms.layouts.layout import PAPERWORK, Layout, inside, owners, shared_folders
from coursekit.lms.submissions import Participant, Submission

_TIMESTAMP = "timestamp.txt"


def find(entries: list[Entry], sheet: str) -> Layout:
    work: dict[str, list[Entry]] = defaultdict(list)
    rest = []
    for entry in entries:
        top = entry.parts[0]
        if top.startswith(".") or (not entry.folders and PAPERWORK.fullmatch(top)):
            rest.append(entry)
        elif entry.folders:
            work[top].append(entry.below(1))
        else:
            work[formats.stem(top)].append(entry)
    others = _other_assignments(list(chain(*work.values())), sheet)
    owned, absent = {}, []
    for student, files in work.items():
        own = [entry for entry in files if not _lies_in(others, entry, sheet)]
        if len(own) < len(files) and all(entry.kind == "folder" for entry in own):
            absent.append(Participant(student))
        else:
            owned[Submission(student, student, handed_in=_timestamp(own))] = own
    return Layout(owned, rest, tuple(absent))


def _other_assignments(entries: list[Entry], sheet: str) -> set[str]:
    """nbgrader keeps a folder per assignment in each student's. One of them must be this sheet's."""
    folders = {entry.folders[0] for entry in entries if entry.folders}
    stamped = {entry.parts[0] for entry in entries if entry.parts[1:] == (_TIMESTAMP,)}
    siblings = {folder for folder in folders if re.sub("[0-9]", "", folder) == re.sub("[0-9]", "", sheet)}
    # A student's own `blatt01/` or `blatt1_2/` is no other assignment: it has no notebook of that name.
    named = {e.parts[0] for e in entries if len(e.parts) == 2 and e.parts[1] == f"{e.parts[0]}.ipynb"}
    others = stamped | {folder for folder in siblings & named if _numbers(folder) != _numbers(sheet)}
    return others - {sheet} if sheet in folders else set()


def _numbers(name: str) -> list[int]:
    return [int(number) for number in re.findall("[0-9]{1,9}", name)]


def _lies_in(assignments: set[str], entry: Entry, sheet: str) -> bool:
    """A notebook with this sheet's name counts even if it was handed in for another assignment."""
    return bool(assignments.intersection(entry.folders[:1])) and entry.parts[1:] != (f"{sheet}.ipynb",)


def _timestamp(files: list[Entry]) -> datetime | None:
    stamps = [entry for entry in files if entry.kind == "file" and entry.parts[1:] == (_TIMESTAMP,)]
    if len(stamps) == 1:
        with suppress(*ZIP_ERRORS):
            text = stamps[0].read(100).decode("utf-8-sig").strip()
            return parse_time(f"{text} UTC" if re.search(r" [0-9:.]+$", text) else text)  # as nbgrader does
    return None


def without_wrapper(entries: list[Entry], sheet: str) -> list[Entry]:
    """A plain ZIP's entries without the folders around them all, unless those are a single student's."""
    shared = shared_folders([entry for entry in entries if not PAPERWORK.fullmatch(entry.parts[-1])])
    names = {formats.stem(name).lower() for name in owners(inside(shared, entries))}
    if names and all(re.fullmatch(rf"{re.escape(sheet.lower())}( \([0-9]+\))?", name) for name in names):
        shared = shared[: -2 if shared[-1:] == (sheet,) else -1]
    return inside(shared, entries)
