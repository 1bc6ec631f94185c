"""Writes down how an unexplained answer behaves, so that like answers can share one mark."""

import hashlib
from collections.abc import Sequence
from typing import Any

from coursekit.sheets.kept import Signature
from coursekit.sheets.model.catalogue import Catalogue
from evalkit.selfcheck.observe import Behaviour

DIGITS = 6
LONGEST = 200  # characters of one result; a longer one is stored as its digest


def function_signature(catalogue: Catalogue, seen: Sequence[Behaviour]) -> Signature | None:
    if not catalogue.calls:
        return None
    given = " ".join(catalogue.calls) + " ".join(catalogue.right[n].shown for n in catalogue.public)
    right = [_sketch(catalogue.right[number], given) for number in catalogue.public]
    results = tuple(_sketch(seen[number], given) for number in catalogue.public)
    return Signature(_digest(ascii((catalogue.calls, right))), results)


def tells_enough(catalogue: Catalogue, seen: Sequence[Behaviour]) -> bool:
    """Return whether the probes show the fault, and more than a crash, a hang or None."""
    if catalogue.broken:
        return False  # junk and a near miss can break the same property
    has_results = any(seen[number].is_result for number in catalogue.public if number not in catalogue.edges)
    return has_results and bool(catalogue.failing(seen, catalogue.public))


def value_signature(value: Any, right: Any) -> Signature:
    return Signature(_digest(_text(right, "")), (_shortened(_text(value, "")),))


def _sketch(behaviour: Behaviour, given: str) -> str:
    if behaviour.kind == "value":
        return _shortened(_text(behaviour.key, given))
    if behaviour.kind == "broken":
        return "breaks " + (", ".join(finding.kind for finding in behaviour.key) or "nothing")
    return f"error: {behaviour.key}" if behaviour.kind == "error" else behaviour.kind


def _text(value: Any, given: str) -> str:
    """Return a canonical value as text. It hides strings that the task does not give, such as names."""
    if isinstance(value, float):
        return f"{round(value, 9) + 0.0:.{DIGITS}g}"
    if isinstance(value, list):
        return f"[{', '.join(_text(item, given) for item in value)}]"
    if isinstance(value, dict | set | frozenset):
        items = map(list, value.items()) if isinstance(value, dict) else value
        return f"{{{', '.join(sorted(_text(item, given) for item in items))}}}"
    return ascii(value) if repr(value) in given or value is None else _digest(ascii(value))


def _shortened(text: str) -> str:
    return text if len(text) <= LONGEST else _digest(text)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
