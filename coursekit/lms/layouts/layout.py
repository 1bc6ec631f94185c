"""What each system's module finds, and the questions about folders that they share."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from coursekit.lms import formats
from coursekit.lms.entries import Entry
from coursekit.lms.submissions import Participant, Submission

Owned = dict[Submission, list[Entry]]

PAPERWORK = re.compile(
    r"\..*|(readme|liesmich)(\.\w+)?|.*\.(csv|tsv|xlsx?|ods|md|log|db|ya?ml|toml|ini)", re.IGNORECASE
)


class Layout(NamedTuple):
    owned: Owned
    rest: list[Entry]  # what belongs to nobody
    absent: tuple[Participant, ...] = ()  # known from the download, but without work for this sheet


def shared_folders(entries: list[Entry]) -> tuple[str, ...]:
    """The folders that lie around all entries."""
    shared: tuple[str, ...] = ()
    while True:
        paths = {entry.folders[: len(shared) + 1] for entry in entries if len(entry.parts) > len(shared)}
        if len(paths) != 1 or shared in paths:
            return shared
        shared = paths.pop()


def inside(shared: tuple[str, ...], entries: list[Entry]) -> list[Entry]:
    depth = len(shared)
    return [
        entry.below(depth) if entry.parts[:depth] == shared else entry
        for entry in entries
        if entry.parts != shared[: len(entry.parts)]
    ]


def owners(entries: Iterable[Entry]) -> set[str]:
    """Who would have handed in a notebook or a ZIP, if these entries were a plain folder."""
    return {
        entry.parts[0]
        for entry in entries
        if formats.named_as_work(entry.name) and not entry.parts[0].startswith(".")
    }


def work_among(entries: Iterable[Entry]) -> list[Entry]:
    """The notebooks and ZIPs, so that a PDF sent afterwards makes nobody late; else all files."""
    files = [entry for entry in entries if entry.kind == "file"]
    return [entry for entry in files if formats.named_as_work(entry.name)] or files
