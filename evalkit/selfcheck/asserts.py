"""The assertions of the sheets' test cells."""

import copy
import math
import re
import traceback
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evalkit.selfcheck.compare import LIST_LIKE, SEQUENCES, UNROLLED, as_floats, same, unrolled
from evalkit.selfcheck.watch import has_overflowed

NOT_YET = "Das stimmt noch nicht."
_NO_RETURN = "Ihre Funktion gibt hier nichts zurück. Fehlt ein return, vielleicht nur für diesen Fall?"
_NOT_CALLED = "Sie geben eine Funktion zurück statt ihres Ergebnisses. Fehlen Klammern wie in `.sum()`?"


@dataclass(frozen=True)
class FailedCall:
    """Goes with the exception, as its `failed_call`, for the help in the notebook."""

    function: str
    text: str
    expected: str
    got: str | None = None
    remark: str = ""
    overflowed: bool = False


def returns(function: Callable[..., object], *args: object, expected: object) -> None:
    """Assert that the function, called with copies of the arguments, returns what is expected."""

    def failed() -> FailedCall:
        name = getattr(function, "__name__", "Funktion")
        text = f"{name}({', '.join(map(_argument, args))})"
        return FailedCall(name, text, _result(expected), overflowed=has_overflowed(raised))

    with warnings.catch_warnings(record=True) as raised:  # NumPy's English would stand above the help
        try:
            actual = unrolled(function(*copy.deepcopy(args)))
        except (Exception, KeyboardInterrupt) as error:
            error.failed_call = failed()  # type: ignore[union-attr]
            raise
    if not same(actual, expected):
        call = replace(failed(), got=_result(actual), remark=_remark(actual, expected))
        wrong = AssertionError(
            f"{NOT_YET}{call.remark}\n"
            f"  Aufruf:       {call.text}\n"
            f"  Ihr Ergebnis: {call.got}\n"
            f"  Erwartet:     {call.expected}"
        )
        wrong.failed_call = call  # type: ignore[attr-defined]
        raise wrong


def is_ours(error: BaseException) -> bool:
    """Whether one of these assertions raised it."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    return isinstance(error, AssertionError) and bool(frames) and frames[-1].f_globals is globals()


def numbers(result: object) -> NDArray[np.float64]:
    """A result as an array of floats, for tests of properties. Asserts that it holds finite numbers."""
    values = as_floats(unrolled(result))
    if values is None or not np.isfinite(values).all():
        raise AssertionError(f"{NOT_YET} Erwartet werden Zahlen, nicht {_shown(result)}.")
    return values


def parts(result: Any, count: int, wanted: str) -> list[Any]:
    """A result's parts, ready to unpack. Asserts that there are `count`; `wanted` says so in German."""
    if result is None:
        raise AssertionError(f"{NOT_YET} {_NO_RETURN}")
    found = list(result) if isinstance(result, UNROLLED) else result
    if not isinstance(found, SEQUENCES) or getattr(found, "ndim", 1) == 0 or len(found) != count:
        raise AssertionError(f"{NOT_YET} Erwartet wird {wanted}. Bei Ihnen steht {_shown(found)}.")
    return [unrolled(part) if isinstance(part, LIST_LIKE) else part for part in found]


def choice(name: str, value: object, options: Sequence[str]) -> str:
    """Assert that the variable holds one of the options, and return it. Case and outer spaces are ignored."""
    _require_attempt(name, value)
    for option in options:
        if isinstance(value, str) and str.strip(value).casefold() == option.casefold():
            return option
    allowed = ", ".join(f'"{option}"' for option in options)
    raise AssertionError(f"{name} muss einer dieser Texte sein: {allowed}. Bei Ihnen steht {_shown(value)}.")


def number(name: str, value: object, low: float = -math.inf, high: float = math.inf) -> float:
    """Assert that the variable holds one finite number from low to high, and return it."""
    _require_attempt(name, value)
    values = as_floats(value)
    if values is None or values.ndim or not np.isfinite(values):
        tip = " Speichern Sie eine Zahl, keinen Text." if isinstance(value, str) else ""
        has_comma = isinstance(value, tuple) and all(isinstance(part, int) for part in value)  # as in 0,75
        if has_comma or (isinstance(value, str) and "," in value):
            tip += " Python schreibt Dezimalzahlen mit Punkt."
        raise AssertionError(f"{name} muss eine einzelne Zahl sein. Bei Ihnen steht {_shown(value)}.{tip}")
    if not low <= values <= high:
        bound = f"mindestens {low:g} sein" if values < low else f"höchstens {high:g} sein"
        tip = " Geben Sie einen Anteil an, keine Prozentzahl." if high == 1 and 1 < values <= 100 else ""
        raise AssertionError(f"{name} muss {bound}. Bei Ihnen steht {_shown(value)}.{tip}")
    return float(values)


def _result(value: object) -> str:
    """Without the last digits, in which a right part of a result may differ from the expected one."""
    return re.sub(r"\d+\.\d{13,}", lambda found: repr(round(float(found[0]), 12)), _shown(value))


def _argument(value: object) -> str:
    """So that the student can paste the call into a cell."""
    return re.sub(r"(?<![\w.])array\(", "np.array(", _shown(value))


def _require_attempt(name: str, value: object) -> None:
    if value is None:
        raise NotImplementedError(f"Noch nicht bearbeitet: {name} hat noch keinen Wert.")


def _remark(actual: object, expected: object) -> str:
    """A pointer for the faults that two printed values do not explain."""
    if actual is None:
        return f" {_NO_RETURN}"
    if callable(actual) and not callable(expected):
        return f" {_NOT_CALLED}"
    got, wanted = as_floats(actual), as_floats(expected)
    if wanted is not None and isinstance(actual, str):
        return " Ihre Funktion gibt einen Text zurück, keine Zahl."
    if got is None or wanted is None:
        return ""
    if got.shape != wanted.shape:
        if not wanted.ndim:
            is_pair = isinstance(actual, tuple) and len(actual) == 2 and isinstance(actual[0], int)
            return " Erwartet wird eine einzelne Zahl." + " Python schreibt 0,5 als 0.5." * is_pair
        return f" Ihr Ergebnis hat die Form {got.shape}, erwartet wird {wanted.shape}."
    if not np.isfinite(got).all() and np.isfinite(wanted).all():
        return " Ihr Ergebnis enthält nan oder inf. Wird irgendwo durch 0 geteilt?"
    return ""


def _shown(value: object) -> str:
    with np.printoptions(threshold=40, legacy="1.25"):  # 0.5, not np.float64(0.5)
        text = " ".join(repr(value).split())
    if not isinstance(value, str):
        text = re.sub(r"(?<=\[) | (?=[,\]])", "", text)  # NumPy pads its numbers to one width
    return text if len(text) <= 200 else text[:200] + " ..."
