"""Moodle, ILIAS and Stud.IP: their downloads and tables, and what goes back into them."""

from coursekit.lms.matching import is_anonymous
from coursekit.lms.participants import read_participants
from coursekit.lms.worksheet import Worksheet, read_worksheet

__all__ = [
    "Worksheet",
    "is_anonymous",
    "read_participants",
    "read_worksheet",
]
