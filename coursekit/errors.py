"""The one exception that is meant for the lecturer's eyes, and a short list of names for such messages."""

from collections.abc import Sequence


class CourseError(Exception):
    """A problem that the user can mend. The command prints it as one line, without a traceback."""


def listed(names: Sequence[str], most: int = 20) -> str:
    """Return the first names with commas, and how many more there are."""
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def printable(line: str) -> str:
    """Return the line without control codes, which a student's name could send to the terminal."""
    return "".join(character if character.isprintable() else "?" for character in line)
