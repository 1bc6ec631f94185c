"""Shows conflicts to the lecturer."""

from collections.abc import Iterator
from typing import Any

from coursekit.course.update.merge import Conflict


def shown(path: str, conflict: Conflict, most_lines: int | None = None) -> str:
    sides = {"before": conflict.before, "yours": conflict.yours, "new": conflict.ours}
    lines = (line for label, side in sides.items() for line in _side(label, side, most_lines))
    return "\n".join([f"{path}, {conflict.place}", *lines])


def _side(label: str, side: Any, most_lines: int | None) -> Iterator[str]:
    text = side["source"] if isinstance(side, dict) and "source" in side else side
    parts = text if isinstance(text, list) else [] if text is None else [text]
    lines = "\n".join(map(str, parts or ["(nothing)"])).split("\n")
    for number, line in enumerate(lines[:most_lines]):
        yield f"  {'' if number else label:>6} | {line}"
    if most_lines and len(lines) > most_lines:
        yield f"         | ... and {len(lines) - most_lines} more lines"
