"""How much one student may hand in. docs/lms.md states these numbers."""

from coursekit.lms.submissions import Unreadable

MB = 1_000_000
NOTEBOOK_BYTES = 100 * MB
SIDE_FILE_BYTES = 20 * MB  # a larger file does not reach the sandbox
HANDED_IN_BYTES = 200 * MB  # notebooks and ZIPs together, as uploaded
UNPACKED_BYTES = 500 * MB  # all that the student's ZIPs hold
ENTRIES = 10_000
NESTING = 3
NOTEBOOKS = 200
CELLS = 5_000
SOURCE_CHARACTERS = 5 * MB
PICTURE_CHARACTERS = 1 * MB
PRINTED_PER_CELL, PRINTED_CHARACTERS = 2_000, 100_000


class OverLimit(Unreadable):
    """Ends the reading of a submission, even if it holds a readable notebook as well."""


def check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        megabytes = -(-size // MB)
        raise OverLimit(
            f"{name} is too large: {megabytes} MB, the limit is {limit // MB} MB",
            f"Ihre Abgabe ist zu groß: {megabytes} MB, erlaubt sind {limit // MB} MB. "
            "Löschen Sie lange Ausgaben und geben Sie nur das Notebook ab.",
        )


def check_count(count: int, limit: int, things: str, german_things: str) -> None:
    if count > limit:
        raise OverLimit(
            f"too many {things}: the limit is {limit}",
            f"Ihre Abgabe enthält zu viele {german_things}; erlaubt sind {limit}. "
            "Geben Sie nur das Notebook des Übungsblatts ab.",
        )
