"""Moodle's "Download all submissions". Times and a group's members stand only in its worksheet.

    4.1 and later    Erika Mustermann_4711_assignsubmission_file/blatt1.ipynb
    3.1 to 4.0       Erika Mustermann_4711_assignsubmission_file_/blatt1.ipynb
    without folders  Erika Mustermann_4711_assignsubmission_file_blatt1.ipynb
    once per group   Gruppe A_17_assignsubmission_file/blatt1.ipynb
    once per member  Gruppe A-Erika Mustermann_4711_assignsubmission_file_/blatt1.ipynb
    blind marking    Participant_4711_assignsubmission_file/blatt1.ipynb

The student's id is what stands before `_assignsubmission`. See mod/assign/classes/downloader.php. The layouts
before 4.1 are known only from what mod/assign/feedback/file/importziplib.php says of them, and whether each
release with a folder per group also imports by group is not checked.
"""

import re
from collections import defaultdict
from dataclasses import replace

from coursekit.lms.entries import Entry
from coursekit.lms.layouts.layout import Layout, Owned, owners
from coursekit.lms.submissions import Submission

# Moodle's default group has no number.
_MOODLE = re.compile(
    r"(?P<student>(?P<name>.*?)(?:_(?P<id>[0-9]+))?)_assignsubmission_(?P<plugin>[a-z0-9]+)(?P<rest>_.*)?"
)


def name_other_groups(one: str, other: str) -> bool:
    """Return whether two names of one member's folder, such as "Gruppe A-Erika", begin with different groups.

    A person's name may hold a hyphen too, so a beginning that only grows or shrinks tells nothing.
    """
    shorter, longer = sorted((name.rpartition("-")[0] for name in (one, other)), key=len)
    return bool(shorter) and f"-{shorter}-" not in f"-{longer}-"


def find(entries: list[Entry]) -> Layout | None:
    found: dict[str, list[tuple[re.Match[str], Entry]]] = defaultdict(list)
    rest = []
    for entry in entries:
        for depth, part in enumerate(entry.parts):
            if match := _MOODLE.fullmatch(part):
                inner = entry.parts[depth + 1 :] or ((match["rest"] or "")[1:] or part,)
                # The ZIP's times are those of the download, which say nothing about versions.
                found[match["student"]].append((match, replace(entry, parts=inner, modified=0)))
                break
        else:
            rest.append(entry)
    at_top = any(_MOODLE.fullmatch(entry.parts[0]) for entry in entries)
    if not found or len(found) + at_top <= len(owners(rest)):
        return None
    owned: Owned = {}
    for student, items in found.items():
        match = items[0][0]
        # Before 4.1 the importer needs the closing underscore; later ones take both forms.
        closing = "" if match["rest"] is None else "_"
        name = match["name"].replace("_", " ")  # the importer takes what follows the first underscore
        folder = f"{name}_{match['id']}_assignsubmission_file{closing}" if match["id"] else ""
        owned[Submission(student, name, (), match["id"] or "", folder)] = [item[1] for item in items]
    return Layout(owned, rest)
