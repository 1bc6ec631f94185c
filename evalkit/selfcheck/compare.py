"""When two results count as the same. Tests, feedback and partial credit all compare in this one way."""

from array import array as typed_array
from collections import deque
from collections.abc import Iterator, MappingView
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

# Wide enough for float32 arithmetic, too narrow for rounding to four places.
_RELATIVE, _ABSOLUTE = 5e-6, 1e-6
SEQUENCES = (list, tuple, range, np.ndarray)
# The grader receives these as lists, so the visible tests must take them as lists too.
LIST_LIKE: Any = (MappingView, deque, typed_array)
UNROLLED: Any = (Iterator, *LIST_LIKE)


def same(actual: object, expected: object) -> bool:
    """Whether both hold the same values in the same shape, whatever their containers and number types."""
    if isinstance(expected, str):
        return isinstance(actual, str) and str.__eq__(expected, actual)
    if isinstance(expected, dict):
        return (
            isinstance(actual, dict)
            and actual.keys() == expected.keys()
            and all(same(actual[key], value) for key, value in expected.items())
        )
    actual = unrolled(actual)
    wanted = as_floats(expected)
    if wanted is None:  # parts of different lengths or kinds
        if not isinstance(expected, SEQUENCES):
            raise TypeError(
                f"Ein Sollwert vom Typ {type(expected).__name__} lässt sich nicht vergleichen. "
                "Ist er so gemeint, prüfen Sie ihn mit assert."
            )
        if not isinstance(actual, SEQUENCES) or getattr(actual, "ndim", 1) == 0:
            return False
        return len(actual) == len(expected) and all(map(same, actual, expected))
    got = as_floats(actual)
    if got is None or got.shape != wanted.shape:
        return False
    if (got == wanted).all():
        return True
    with np.errstate(invalid="ignore"):
        return bool(((got == wanted) | (np.abs(got - wanted) <= tolerance(wanted))).all())


def tolerance(wanted: Any) -> Any:
    """How far a result may be from a number, or from each of an array's numbers."""
    allowed = _ABSOLUTE + _RELATIVE * abs(wanted)
    # The cap keeps a large count from passing when it is off by one.
    return min(allowed, 0.25) if type(allowed) is float else np.minimum(allowed, 0.25)


def unrolled(value: Any) -> object:
    """Generators, `zip`, dict views and the like become lists, to be both compared and shown."""
    if isinstance(value, UNROLLED):
        value = list(value)
    if isinstance(value, list | tuple) and any(issubclass(kind, UNROLLED) for kind in {*map(type, value)}):
        return [unrolled(part) for part in value]
    return value


def as_floats(value: Any) -> NDArray[np.float64] | None:
    """None unless the value is a number or a rectangular nest of numbers."""
    try:
        array = np.asarray(value)
        if array.dtype == object and all(isinstance(item, Real | Decimal) for item in array.flat):
            return array.astype(np.float64)
    except (ValueError, OverflowError):
        return None
    return array.astype(np.float64) if array.dtype.kind in "biuf" else None
