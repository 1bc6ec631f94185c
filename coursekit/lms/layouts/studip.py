"""Stud.IP's folder as a ZIP: the files side by side, and a list of who uploaded each and when.

Written after Stud.IP's FileArchiveManager; plugins that rename files are not checked. Without the list, the
ZIP is a plain one, in which each file is one student.
"""

import re
import unicodedata
from collections import defaultdict
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from coursekit.errors import CourseError
from coursekit.lms import formats, tables
from coursekit.lms.dates import parse_time
from coursekit.lms.entries import CHECKPOINTS, DOS_NAMES, ZIP_ERRORS, Entry
from coursekit.lms.layouts.layout import PAPERWORK, Layout, Owned, inside, shared_folders, work_among
from coursekit.lms.submissions import Submission

LIST = "archive_filelist.csv"

_COLUMNS = 7
_COUNTER = re.compile(r"^\[[0-9]+\]_")  # older versions number the files
_AS_WRITTEN = "use the file as Stud.IP wrote it"


class _Upload(NamedTuple):
    who: str
    time: float  # 0 if the list does not tell


def find(entries: list[Entry]) -> Layout | None:
    parts, rest = _parts(entries)
    if not parts or not all(any(entry.parts == (LIST,) for entry in part) for part in parts):
        return None
    files: list[tuple[Entry, _Upload | None]] = []
    for part in parts:
        listing = next(entry for entry in part if entry.parts == (LIST,))
        own = [entry for entry in part if entry is not listing and entry.kind != "folder"]
        uploads = _uploads(own, _claims(listing))
        files += [(entry, uploads.get(entry.name)) for entry in own]
    work: dict[str, list[Entry]] = defaultdict(list)
    owned: Owned = {}
    for entry, upload in files:
        if upload:
            work[upload.who].append(replace(entry, modified=upload.time))
        elif PAPERWORK.fullmatch(entry.parts[-1]) or CHECKPOINTS in entry.parts:
            rest.append(entry)
        else:
            doubt = f"{LIST} does not say for certain who uploaded {entry.name}"
            owned.setdefault(Submission(entry.name, entry.name, (doubt,)), []).append(entry)
    return Layout(owned | {_submission(name, own): own for name, own in work.items()}, rest)


def _parts(entries: list[Entry]) -> tuple[list[list[Entry]], list[Entry]]:
    """Return the entries of each download, and those beside them.

    By default Stud.IP packs at most 400 files, so a folder may hold several downloads, each unpacked.
    """
    entries = inside(shared_folders(entries), entries)
    if any(entry.parts == (LIST,) for entry in entries):
        return [entries], []
    by_folder, beside = defaultdict(list), []
    for entry in entries:
        if entry.folders:
            by_folder[entry.folders[0]].append(entry)
        else:
            beside.append(entry)
    if len(by_folder) < 2:
        return [], entries
    return [inside(shared_folders(part), part) for part in by_folder.values()], beside


def _submission(name: str, files: list[Entry]) -> Submission:
    several = sum(formats.named_as_work(entry.name) for entry in files) > 1
    doubts = ("several uploads under this name; Stud.IP does not tell namesakes apart",) if several else ()
    time = max((entry.modified for entry in work_among(files)), default=0)
    return Submission(name, name, doubts, handed_in=datetime.fromtimestamp(time) if time else None)


def _claims(listing: Entry) -> dict[str, list[_Upload]]:
    """By path and by name. Columns go by position, as their titles are translated."""
    try:
        data = listing.read(tables.MAX_BYTES)
    except ZIP_ERRORS as error:
        raise CourseError(f"{LIST} cannot be read ({error}); download the folder again") from error
    lines = tables.csv_lines(LIST, data, lambda row: sum(map(bool, row)) >= _COLUMNS, _AS_WRITTEN)
    if not lines:
        raise CourseError(f"{LIST} lacks some of Stud.IP's seven columns; download the folder again")
    claims: dict[str, list[_Upload]] = defaultdict(list)
    for _, cells in lines[1:]:
        name, _, first, last, _, date, path, *_ = (unicodedata.normalize("NFC", cell) for cell in cells)
        time = parse_time(date)
        for key in {name, path.strip("/")}:
            claims[key].append(_Upload(" ".join(f"{first} {last}".split()), time.timestamp() if time else 0))
    return claims


def _uploads(files: list[Entry], claims: dict[str, list[_Upload]]) -> dict[str, _Upload]:
    """The upload behind each file, where one person claims it."""
    present = {key for entry in files for key in _keys(entry)}
    respelled = {_as_packed(key): found for key, found in claims.items() if key not in present}
    uploads = {}
    for entry in files:
        for key in _keys(entry):
            found = claims.get(key) or [
                upload for pattern, some in respelled.items() if pattern.fullmatch(key) for upload in some
            ]
            if found and {upload.who for upload in found} == {found[0].who} != {""}:
                uploads[entry.name] = max(found)
                break
    return uploads


def _keys(entry: Entry) -> tuple[str, ...]:
    return entry.name, entry.parts[-1], _COUNTER.sub("", entry.parts[-1])


def _as_packed(name: str) -> re.Pattern[str]:
    """For Windows, Stud.IP replaces each letter that the code page lacks by one that is like it, or `?`."""
    pieces = re.split(r"(\?+)", name.encode(DOS_NAMES, errors="replace").decode(DOS_NAMES))
    return re.compile(
        "".join(f".{{1,{3 * len(piece)}}}" if "?" in piece else re.escape(piece) for piece in pieces)
    )
