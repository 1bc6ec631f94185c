"""A handed-in notebook as plain data."""

from dataclasses import dataclass, field
from typing import Literal

from coursekit.grader.doubts import Doubt


@dataclass(frozen=True)
class Cell:
    kind: Literal["code", "markdown", "raw"]
    source: str
    id: str = ""
    grade_id: str = ""
    pictures: tuple[str, ...] = ()  # PNGs and JPEGs, in base64; a JPEG starts with /9j/
    # Its stored outputs show a run without an error.
    ran_clean: bool = field(default=False, compare=False)
    printed: str = field(default="", compare=False)  # the start of its stored text output
    notebook: str = ""  # which of the sheet's, if it has several
    is_skipped: bool = field(default=False, compare=False)  # by the tag with which nbgrader does not run it
    count: int = field(default=0, compare=False)  # in the kernel's order of running; 0 if it was not run


@dataclass(frozen=True)
class HandIn:
    file: str
    cells: tuple[Cell, ...]
    doubts: tuple[Doubt, ...] = ()
