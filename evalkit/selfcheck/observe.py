"""How a function behaves on an input, in a form that can be compared and shown."""

import copy
import io
import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from numbers import Real
from typing import Any, Literal

import numpy as np

from evalkit.selfcheck.compare import same, tolerance

SHOWN_CHARACTERS = 400
SHORT_RESULT = 4  # numbers


@dataclass(frozen=True)
class Finding:
    """A broken property. Only its kind is compared, so the sentence may quote chance evidence."""

    kind: str
    sentence: str = field(compare=False)
    call: int = field(default=0, compare=False)  # which of the check's calls shows it


CHANGED_ARGUMENTS = "Die Funktion verändert ihre Argumente."
SHAPELESS = Finding("shapeless", "Das Ergebnis hat nicht die Form, die die Aufgabe verlangt.")


@dataclass(frozen=True)
class Behaviour:
    kind: Literal["value", "undefined", "error", "nothing", "prints", "broken"]
    key: Any = None  # what is compared
    results: Sequence[Any] = ()  # as returned, for showing
    error: BaseException | None = None
    printed: str = ""
    changes_arguments: bool = False
    args: tuple[Any, ...] | None = None  # where a check of properties found the fault with other arguments

    @property
    def shown(self) -> str:
        text = as_code(self.results[0], results=True) if self.results else ""
        return text if len(text) <= SHOWN_CHARACTERS else f"{text[:SHOWN_CHARACTERS]} …"

    @property
    def complaint(self) -> str:
        return " ".join(finding.sentence for finding in self.key) if self.kind == "broken" else ""

    @property
    def is_result(self) -> bool:
        """Whether there is something to judge. Any slip of the pen can lead to the other kinds."""
        return self.kind == "value" or (self.kind == "broken" and self.key != [SHAPELESS])

    @cached_property
    def numbers(self) -> list[float]:
        return numbers_in(self.key) if self.kind == "value" else []

    def like(self, other: "Behaviour") -> bool:
        if (self.kind, other.kind) == ("prints", "nothing"):  # both return None, and printing is no mistake
            return True
        return self.kind == other.kind and alike(self.key, other.key)


def observe(
    function: Callable[..., Any], args: tuple[Any, ...], broken: Callable[..., Any] | None = None
) -> Behaviour:
    """Calls `function`, directly or through the task's check of properties."""
    results: list[Any] = []
    errors: list[Exception] = []
    calls: list[tuple[Any, ...]] = []

    def watched(*args: Any) -> Any:
        calls.append(copy.deepcopy(args) if broken else args)
        try:
            result = function(*args)
            results.append(list(result) if isinstance(result, Iterator) else result)
        except Exception as error:
            errors.append(error)
            raise
        return results[-1]

    given, printed = copy.deepcopy(args), io.StringIO()
    try:
        with redirect_stdout(printed):
            complaints = list(broken(watched, *given)) if broken else watched(*given)
    except Exception:
        complaints = [SHAPELESS]
    if errors:
        error, culprit = errors[0], calls[len(results)] if results else None
        if isinstance(error, ZeroDivisionError):
            return Behaviour("undefined", error=error, args=culprit)
        return Behaviour("error", type(error).__name__, error=error, args=culprit)
    if results and results[0] is None:
        text = printed.getvalue()
        return Behaviour("prints" if text else "nothing", results=results, printed=text)
    changes = _differ(given, args)
    if broken:
        findings = [Finding(c, c) if isinstance(c, str) else c for c in complaints]
        call = findings[0].call if findings else 0
        shown_args = calls[call] if call else None
        return Behaviour("broken", findings, results[call:], changes_arguments=changes, args=shown_args)
    behaviour = Behaviour("value", canonical(results[0]), results, changes_arguments=changes)
    # A long result may hold infinity on purpose, as the first of a curve's thresholds.
    is_faulty = math.isnan if len(behaviour.numbers) > SHORT_RESULT else lambda x: not math.isfinite(x)
    return Behaviour("undefined", None, results) if any(map(is_faulty, behaviour.numbers)) else behaviour


def canonical(value: Any) -> Any:
    """Nested lists of numbers and strings, whatever containers and number types the answer chose."""
    if type(value) is float:  # the most common kind, which the tests below would be slow to find
        return value
    if isinstance(value, np.ndarray | np.generic):
        if value.dtype.kind in "biuf":
            return value.astype(float).tolist()
        value = value.tolist()
    if isinstance(value, list | tuple | range | Iterator):
        return [canonical(item) for item in value]
    if isinstance(value, dict):
        return {key: canonical(item) for key, item in value.items()}
    try:
        return float(value) if isinstance(value, Real | Decimal) else value
    except OverflowError:
        return math.inf


def numbers_in(key: Any) -> list[float]:
    if isinstance(key, list | dict):
        parts = list(key.values()) if isinstance(key, dict) else key
        return parts if {*map(type, parts)} == {float} else [x for part in parts for x in numbers_in(part)]
    return [key] if isinstance(key, float) else []


def alike(a: Any, b: Any) -> bool:
    """`same` for canonical values, which may be of any type."""
    # The grader compares with thousands of known answers, and NumPy is slow for a few numbers.
    if type(a) is float and type(b) is float:
        return a == b or abs(a - b) <= tolerance(b)
    if type(a) is list and type(b) is list:
        return len(a) == len(b) and all(map(alike, a, b))
    if {type(a), type(b)} == {list, float}:
        return False
    try:
        return bool(a == b) or same(a, b)
    except (TypeError, ValueError):
        return False


def overlap(a: Any, b: Any) -> float:
    """Return from 0 to 1 how much two canonical values have in common. It steers searches, never points."""
    if alike(a, b):
        return 1.0
    ours, theirs = (Counter(round(number, 6) for number in numbers_in(key)) for key in (a, b))
    shared = (ours & theirs).total() / max(ours.total(), theirs.total(), 1)
    return 0.8 * shared + 0.1 * (type(a) is type(b))


def _differ(after: Any, before: Any) -> bool:
    if after is before:  # `deepcopy` copies nothing that cannot change
        return False
    if isinstance(before, np.ndarray):
        return not np.array_equal(after, before, equal_nan=before.dtype.kind == "f")
    if isinstance(before, list | tuple):
        return len(after) != len(before) or any(map(_differ, after, before))
    return isinstance(before, dict | set) and canonical(after) != canonical(before)


def as_code(value: Any, results: bool = False) -> str:
    """Python text for a value. An argument can be pasted into a notebook; a result is kept short."""
    if isinstance(value, np.ndarray) and value.ndim and not results:
        plain = np.array(value.tolist())
        dtype = "" if plain.dtype == value.dtype else f", dtype={value.dtype.name!r}"
        shape = "" if plain.shape == value.shape else f".reshape{value.shape}"
        return f"np.array({as_code(value.tolist())}{dtype}){shape}"
    if isinstance(value, np.ndarray | np.generic):
        return as_code(value.tolist(), results)
    if isinstance(value, list | tuple):
        items = ", ".join(as_code(item, results) for item in value[: SHOWN_CHARACTERS if results else None])
        return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
    if isinstance(value, float) and results:
        return repr(round(value, 8))
    return f"float('{value}')" if isinstance(value, float) and not math.isfinite(value) else repr(value)
