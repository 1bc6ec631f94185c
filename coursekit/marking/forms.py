"""Reads what the marker types into the page, and words what is wrong with it."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import datetime

from coursekit.errors import CourseError
from coursekit.records.people.person import Person
from coursekit.records.standing import Standing

NUMBER = re.compile(r"\d+(?:[.,]\d*)?|[.,]\d+")
MAX_COMMENT = 10_000


def number(text: str, what: str, most: float) -> float | None:
    """Read a number with a decimal comma or point. Return None for an empty field."""
    if not (text := text.strip()):
        return None
    if not NUMBER.fullmatch(text) or float(text.replace(",", ".")) > most:
        raise CourseError(f"{what} must be a number from 0 to {most:g}, not “{text[:20]}”")
    return float(text.replace(",", "."))


def moment(text: str, what: str) -> datetime | None:
    """Read what a browser's field for a date and time sends. Return None for an empty field."""
    try:
        return datetime.strptime(text[:16], "%Y-%m-%dT%H:%M") if text else None
    except ValueError:
        raise CourseError(f"{what} must be a date with a time, not “{text[:30]}”") from None


def moment_text(time: datetime | None) -> str:
    """Return the time as a browser's field for a date and time takes it."""
    return time.isoformat(timespec="minutes") if time else ""


def comment(text: str) -> str:
    if len(text) > MAX_COMMENT:
        raise CourseError(f"a comment may have {MAX_COMMENT:,} characters, and this one has {len(text):,}")
    return text.replace("\r\n", "\n").strip()


def searched(text: str, standings: Iterable[Standing]) -> list[Standing]:
    return [standing for standing in standings if is_found(text, standing.person)]


def is_found(text: str, person: Person) -> bool:
    """Whether each of the words occurs in the person's name, number or address."""
    words = _folded(text).replace(",", " ").split()
    known = words and _folded(f"{person.label} {person.name} {person.matriculation} {person.email}")
    return all(word in known for word in words)


def _folded(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return letters if letters.isascii() else "".join(c for c in letters if not unicodedata.combining(c))
