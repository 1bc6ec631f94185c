"""Open a source, tell its layout, and hand out one student's files at a time."""

import zipfile
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from coursekit.errors import CourseError
from coursekit.lms import formats, limits
from coursekit.lms.entries import CHECKPOINTS, ZIP_ERRORS, Entry, Whole, list_folder, list_zip, load
from coursekit.lms.layouts import ilias, moodle, plain, studip
from coursekit.lms.layouts.layout import Layout
from coursekit.lms.submissions import File, Participant, Submission, System, Unreadable


@dataclass(frozen=True)
class Download:
    system: System
    sheet: str
    submissions: tuple[Submission, ...]
    ignored: tuple[str, ...]
    _entries: dict[str, list[Entry]] = field(repr=False)
    _opened: ExitStack = field(repr=False)
    absent: tuple[Participant, ...] = ()  # known from the download, but without work for this sheet

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._opened.close()

    def files(self, submission: Submission, whole: Whole | None = None) -> tuple[File, ...]:
        """Read one student's files. Raises `Unreadable`, which concerns that student alone."""
        entries = self._entries[submission.student]
        limits.check_count(len(entries), limits.ENTRIES, "files", "Dateien")
        links = [entry.name for entry in entries if entry.kind == "link"]
        regular = [entry for entry in entries if entry.kind == "file"]
        if links and not regular:
            raise Unreadable(
                f"{links[0]} is a symbolic link or a special file, and is not followed",
                f"„{links[0]}“ ist nur eine Verknüpfung. {formats.ADVICE}",
            )
        declared = sum(entry.size for entry in regular if formats.named_as_work(entry.name))
        limits.check_size("the submission", declared, limits.HANDED_IN_BYTES)
        files, held = [], 0
        for entry in regular:
            files.append(load(entry, whole))
            held += len(files[-1].data)
            limits.check_size("the submission", held, limits.HANDED_IN_BYTES)
        return tuple(sorted(files, key=lambda file: file.name))


def collect(source: Path, sheet: str) -> Download:
    """List the submissions in an LMS's ZIP or a folder. Nothing is unpacked or changed."""
    with ExitStack() as opened:
        system, (owned, rest, absent) = _layout(_list(source, opened), sheet, is_zip=not source.is_dir())
        if not owned:
            raise CourseError(
                f"{source} holds no submissions: expected a subfolder or a notebook per student"
            )
        submissions = sorted(_with_link_doubts(submission, entries) for submission, entries in owned.items())
        ignored = {entry.name for entry in rest if entry.kind != "folder" and CHECKPOINTS not in entry.parts}
        by_student = {submission.student: entries for submission, entries in owned.items()}
        return Download(
            system, sheet, tuple(submissions), tuple(sorted(ignored)), by_student, opened.pop_all(), absent
        )


def _list(source: Path, opened: ExitStack) -> list[Entry]:
    try:
        if source.is_dir():
            return list_folder(source)
        if not source.is_file():
            raise CourseError(f"there is no ZIP or folder {source}")
        return list(list_zip(opened.enter_context(zipfile.ZipFile(source))))
    except OSError as error:
        raise CourseError(f"{source} cannot be read: {error.strerror or error}") from error
    except ZIP_ERRORS as error:
        if formats.ending(source.name) == ".zip":
            raise CourseError(f"{source} is damaged or incomplete ({error}); download it again") from error
        raise CourseError(
            f"{source} is neither a ZIP nor a folder; to grade a single notebook, put it into a folder"
        ) from error


def _layout(entries: list[Entry], sheet: str, is_zip: bool) -> tuple[System, Layout]:
    if layout := moodle.find(entries):
        return "moodle", layout
    if layout := studip.find(entries):
        return "studip", layout
    if layout := ilias.find(entries):
        return "ilias", layout
    return "folder", plain.find(plain.without_wrapper(entries, sheet) if is_zip else entries, sheet)


def _with_link_doubts(submission: Submission, entries: list[Entry]) -> Submission:
    links = [entry.name for entry in entries if entry.kind == "link" and formats.named_as_work(entry.name)]
    if not links or all(entry.kind != "file" for entry in entries):
        return submission
    return replace(submission, doubts=(*submission.doubts, f"the symbolic link {links[0]} was not followed"))
