"""The cells of a sheet's source notebook, by their role in nbgrader's metadata."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from coursekit.errors import CourseError
from coursekit.sheets.code.statements import SKIP_TAG, Statement, split_cell
from coursekit.validation.documents import Unreadable, read_json

Role = Literal["text", "given", "answer", "test", "manual"]

SOLUTION = ("BEGIN SOLUTION", "END SOLUTION")
HIDDEN_TESTS = ("BEGIN HIDDEN TESTS", "END HIDDEN TESTS")
MARK_SCHEME = ("BEGIN MARK SCHEME", "END MARK SCHEME")


@dataclass(frozen=True)
class SheetCell:
    kind: str
    source: str
    id: str
    metadata: dict[str, Any]  # nbgrader's
    notebook: str = ""  # its name without ending, in a sheet of several
    is_generated: bool = False  # from AUTOTEST lines
    is_skipped: bool = False  # a given cell with the tag by which nbgrader does not run it

    @property
    def grade_id(self) -> str:
        return str(self.metadata.get("grade_id", ""))

    @property
    def is_solution(self) -> bool:
        return bool(self.metadata.get("solution"))

    @property
    def is_locked(self) -> bool:
        """Whether grading restores its text."""
        return not self.is_solution and bool(self.metadata.get("locked") or self.has_points)

    @property
    def has_points(self) -> bool:
        return bool(self.metadata.get("grade") or self.metadata.get("task"))

    @property
    def role(self) -> Role:
        if self.has_points:
            automatic = self.kind == "code" and not self.is_solution and not self.metadata.get("task")
            return "test" if automatic else "manual"
        if self.kind != "code" or self.is_skipped:
            return "text"
        return "answer" if self.is_solution else "given"

    @property
    def statements(self) -> tuple[Statement, ...]:
        return split_cell(self.source) if self.kind == "code" and not self.is_skipped else ()

    @cached_property
    def public(self) -> str:
        """What students see of the cell, apart from the stub for their answer."""
        return "\n".join(line for line, secret in self._lines() if not secret)

    @property
    def without_markers(self) -> str:
        return "\n".join(line for line, _ in self._lines() if not any(marker in line for marker in SOLUTION))

    @property
    def secret(self) -> str:
        markers = (*SOLUTION, *HIDDEN_TESTS, *MARK_SCHEME)
        lines = (line for line, secret in self._lines() if secret)
        return "\n".join(line for line in lines if not any(marker in line for marker in markers))

    @property
    def secret_line_numbers(self) -> set[int]:
        return {number for number, (_, secret) in enumerate(self._lines(), 1) if secret}

    def _lines(self) -> list[tuple[str, bool]]:
        whole = self.is_solution and SOLUTION[0] not in self.source
        lines, inside = [], False
        for line in self.source.split("\n"):
            inside = inside or any(begin in line for begin, _ in (SOLUTION, HIDDEN_TESTS, MARK_SCHEME))
            lines.append((line, whole or inside))
            inside = inside and not any(end in line for _, end in (SOLUTION, HIDDEN_TESTS, MARK_SCHEME))
        return lines


def read_cells(path: Path) -> tuple[SheetCell, ...]:
    try:
        return tuple(map(_cell, read_json(path)["cells"]))
    except Unreadable as error:
        raise CourseError(f"{path} is not a readable notebook: it {error}") from error
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise CourseError(f"{path} is not a readable notebook: {error!r}") from error


def _cell(stored: dict[str, Any]) -> SheetCell:
    metadata, source = stored.get("metadata", {}), "".join(stored["source"]).replace("\r\n", "\n")
    cell = SheetCell(stored["cell_type"], source, stored.get("id", ""), dict(metadata.get("nbgrader", {})))
    return replace(cell, is_skipped=cell.role == "given" and SKIP_TAG in metadata.get("tags", ()))


def headings(markdown: str) -> list[str]:
    prose = re.sub(r"^```.*?^```", "", markdown, flags=re.MULTILINE | re.DOTALL)
    return [text.replace("`", "").strip() for text in re.findall(r"^#{1,6} +(.+)", prose, re.MULTILINE)]
