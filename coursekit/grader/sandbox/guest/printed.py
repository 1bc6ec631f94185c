"""The guest's stdout and stderr."""

import io
from collections.abc import Callable

from coursekit.grader.sandbox.quotas import PRINTED_CHARACTERS

FLOOD = 16 * PRINTED_CHARACTERS


class Printed(io.TextIOBase):
    """Stands in for stdout, and keeps only the beginning."""

    encoding = "utf-8"

    def __init__(self, on_flood: Callable[[], object] = lambda: None) -> None:
        self.text, self.count, self.on_flood = "", 0, on_flood

    def write(self, text: str) -> int:
        if len(self.text) < PRINTED_CHARACTERS:
            self.text += text[:PRINTED_CHARACTERS]
        if self.count <= FLOOD < self.count + len(text):
            self.on_flood()
        self.count += len(text)
        return len(text)

    def take(self) -> str:
        text, self.text, self.count = self.text, "", 0
        return text

    def close(self) -> None:
        """Stays open, whatever a notebook does."""
