"""The one exception that is meant for the lecturer's eyes, and a short list of names for such messages."""

from collections.abc import Sequence


class CourseError(Exception):
    """A problem that the user can mend. The command prints it as one line, without a traceback."""


def listed(names: Sequence[str], most: int = 20) -> str:
    """Return the first names with commas, and how many more there are."""
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
