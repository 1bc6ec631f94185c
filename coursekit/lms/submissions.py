"""What a download holds, as plain data: people, submissions and files."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

System = Literal["moodle", "ilias", "studip", "folder"]


@dataclass(frozen=True)
class Participant:
    """A person as one source knows them. What it does not tell is empty."""

    name: str
    matriculation: str = ""
    email: str = ""
    login: str = ""
    group: str = ""
    lms_id: str = ""  # Moodle's participant number, which holds for one assignment; ILIAS's user id
    maybe_staff: bool = False  # from Moodle's export of participants, which holds everyone and no roles


@dataclass(frozen=True, order=True)
class Submission:
    student: str  # unique in a download, and the same in a later one
    name: str
    doubts: tuple[str, ...] = ()
    lms_id: str = ""  # Moodle's participant or group number, ILIAS's user id
    lms_folder: str = ""  # where the LMS looks for this student's feedback
    # What the LMS says besides. Times are those on the wall clock, and never a file's or the download's.
    handed_in: datetime | None = field(default=None, compare=False)
    late: bool = field(default=False, compare=False)
    due: datetime | None = field(default=None, compare=False)  # an extension or an override
    group: str = field(default="", compare=False)  # a group's submissions are one piece of work
    members: tuple[Participant, ...] = field(default=(), compare=False)  # whom this one counts for


@dataclass(frozen=True)
class File:
    name: str
    data: bytes  # all of a notebook or ZIP, the first bytes of anything else
    modified: float = 0.0  # seconds since the epoch; 0 where the source does not tell
    is_whole: bool = field(default=False, compare=False)  # of anything else


class Unreadable(Exception):
    """One student's work cannot be graded. `cause` is for the lecturer, `german` for the student."""

    def __init__(self, cause: str, german: str) -> None:
        super().__init__(cause, german)
        self.cause = cause
        self.german = german

    def __str__(self) -> str:
        return self.cause
