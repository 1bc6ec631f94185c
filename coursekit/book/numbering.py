"""Sphinx extension: chapters keep the numbers by which the prose calls them, whatever comes or goes."""

import re
from collections.abc import Callable
from itertools import count
from math import inf
from pathlib import PurePosixPath
from string import ascii_lowercase
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from coursekit.course.contents import chapter_number, file_of
from coursekit.files import template


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("env-get-updated", _keep_numbers, priority=900)  # after Sphinx has counted
    return {}


def is_shipped(page: str) -> bool:
    return file_of(template(), page) is not None


def chapter_labels(pages: list[str], is_ours: Callable[[str], bool] = is_shipped) -> dict[str, int | str]:
    """Return each chapter's number, for `pages` in the order of the book.

    A shipped chapter has the number that its file's name starts with, and so has another if that number is
    free and in order. Any other counts on if it follows all shipped ones, or else gets a letter: 5, 5a, 6.
    """
    fixed: dict[str, int] = {}
    for page in sorted(
        filter(is_ours, pages), key=lambda page: not re.match(r"\d+-", PurePosixPath(page).name)
    ):
        if (number := chapter_number(page)) is not None and number not in fixed.values():
            fixed[page] = number
    labels: dict[str, int | str] = {}
    last = 0
    for position, page in enumerate(pages):
        following = min((fixed[later] for later in pages[position + 1 :] if later in fixed), default=inf)
        own = chapter_number(page)
        if page in fixed:
            labels[page] = last = fixed[page]
        elif own is not None and last < own < following and own not in fixed.values():
            labels[page] = last = own
        elif following == inf:
            labels[page] = last = max([last, *fixed.values()]) + 1
        else:
            lettered = (f"{last}{letter * times}" for times in count(1) for letter in ascii_lowercase)
            labels[page] = next(label for label in lettered if label not in labels.values())
    return labels


def _keep_numbers(_app: Sphinx, env: BuildEnvironment) -> list[str]:
    counted = {page: numbers[""] for page, numbers in env.toc_secnumbers.items() if numbers.get("")}
    chapters = {numbers[0]: page for page, numbers in counted.items() if len(numbers) == 1}
    if sorted(chapters.values()) != sorted(page for page in counted if len(counted[page]) == 1):
        return []  # the lecturer has each part start anew
    if not all(isinstance(place, int) for place in chapters):
        return []
    labels = chapter_labels([chapters[place] for place in sorted(chapters)])
    kept = {place: labels[page] for place, page in chapters.items()}

    def renumbered(numbers: Any) -> Any:
        return numbers and (kept.get(numbers[0], numbers[0]), *numbers[1:])

    for page in counted:
        numbers = env.toc_secnumbers[page] = {
            anchor: renumbered(number) for anchor, number in env.toc_secnumbers[page].items()
        }
        env.titles[page]["secnumber"] = list(numbers[""])
        for entry in env.tocs[page].findall(nodes.reference):
            entry["secnumber"] = list(numbers.get(entry["anchorname"]) or ()) or None
    return []
