"""Times as LMSs, spreadsheets and people write them, in German or English.

dateutil parses them. This module gives it the German words, and refuses what it would have to guess.
dateparser knows German, but reads `1.3.2027 14:05 MEZ` as January where English is allowed too.
"""

import re
import warnings
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any

from dateutil import parser, tz

_MAX_LENGTH = 80
_DAY_FIRST = re.compile(r"\b[0-9]{1,2}\.\s*(?P<month>[0-9]{1,2})\.\s*[0-9]{2}")
_YEAR_FIRST = re.compile(r"\b[0-9]{4}[-/.][0-9]")
_FULL_HOUR = re.compile(r"(?<![0-9:.])([0-9]{1,2})(?:\.([0-9]{2}))? ?Uhr", re.IGNORECASE)
_BEFORE_OFFSET = re.compile(r"(UTC|GMT) ?(?=[-+])")  # dateutil reads UTC+1 as POSIX does: an hour behind
_ZONES = {
    name: tz.tzoffset(name, 3600 * hours)
    for hours, names in enumerate(["UTC GMT", "CET MEZ", "CEST MESZ"])
    for name in names.split()
}


def _with_german(english: Sequence[tuple[str, ...]], german: str) -> list[Any]:
    """dateutil takes any number of names for each, though its types allow two or three."""
    return [(*names, *more.split()) for names, more in zip(english, german.split(","), strict=True)]


class _Bilingual(parser.parserinfo):
    JUMP = [*parser.parserinfo.JUMP, "um", "den", "Uhr"]  # noqa: RUF012
    WEEKDAYS = _with_german(
        parser.parserinfo.WEEKDAYS,
        "Montag Mo, Dienstag Di, Mittwoch Mi, Donnerstag Do, Freitag Fr, Samstag Sonnabend Sa, Sonntag So",
    )
    MONTHS = _with_german(
        parser.parserinfo.MONTHS,
        "Januar Jänner Jän, Februar, März Maerz Mär Mrz,, Mai, Juni, Juli,,, Oktober Okt,, Dezember Dez",
    )


_PARSER = parser.parser(_Bilingual())


@lru_cache(maxsize=4096)
def parse_time(text: str) -> datetime | None:
    """Return the time on this machine's wall clock; a day without a time is its last second.

    None unless the text names one whole date: `01/02/2027` and `2. Dezember` do not.
    """
    text = " ".join(text.split())
    if len(text) > _MAX_LENGTH:
        return None
    text = _FULL_HOUR.sub(lambda hour: f"{hour[1]}:{hour[2] or '00'}", _BEFORE_OFFSET.sub("", text))
    # Whatever the text leaves out shows as a difference between two defaults.
    readings = []
    try:
        for day_first in _orders(text):
            readings.append(_read(text, day_first, default=datetime(2000, 1, 1)))
            readings.append(_read(text, day_first, default=datetime(2004, 3, 3, 1)))
    except (ValueError, OverflowError, parser.UnknownTimezoneWarning):
        return None
    if len({reading.date() for reading in readings}) != 1:
        return None
    time = readings[0]
    if len(set(readings)) > 1:
        time = time.replace(hour=23, minute=59, second=59)
    return time.astimezone().replace(tzinfo=None) if time.tzinfo else time


def _orders(text: str) -> list[bool]:
    """Return dateutil's `dayfirst` for each way to read the text."""
    if _YEAR_FIRST.search(text):
        return [False]
    if dotted := _DAY_FIRST.search(text):
        return [True] if int(dotted["month"]) <= 12 else []  # dateutil would swap day and month
    return [True, False]


def _read(text: str, day_first: bool, default: datetime) -> datetime:
    with warnings.catch_warnings(action="error", category=parser.UnknownTimezoneWarning):
        return _PARSER.parse(text, default, tzinfos=_ZONES, dayfirst=day_first)
