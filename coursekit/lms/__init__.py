"""Moodle, ILIAS and Stud.IP: their downloads and tables, and what goes back into them."""

from coursekit.lms.matching import is_anonymous
from coursekit.lms.participants import read_participants
from coursekit.lms.upload import feedback_entries, upload_advice
from coursekit.lms.worksheet import Mark, Worksheet, read_worksheet

__all__ = [
    "Mark",
    "Worksheet",
    "feedback_entries",
    "is_anonymous",
    "read_participants",
    "read_worksheet",
    "upload_advice",
]
