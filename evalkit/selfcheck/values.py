"""Whether a value, with the digits that the student gave, is one that a known way leads to."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np

from evalkit.selfcheck.observe import alike, canonical

TELLING_DIGITS = 3  # with fewer, a typed number fits by chance
EXACT_DIGITS = 7


@dataclass(frozen=True)
class Reading:
    """What the student may have meant, and the mistakes of form that this takes."""

    meant: Any  # a `Decimal` keeps the digits as they were given
    forms: tuple[str, ...] = ()

    @property
    def digits(self) -> int:
        return len(self.meant.as_tuple().digits) if isinstance(self.meant, Decimal) else EXACT_DIGITS

    @property
    def is_whole(self) -> bool:
        return isinstance(self.meant, Decimal) and self.meant == self.meant.to_integral()

    def fits(self, known: Any) -> bool:
        if not (isinstance(self.meant, Decimal) and isinstance(known, float)):
            return alike(self.meant, known)
        places = -int(self.meant.as_tuple().exponent)
        if known.is_integer() or self.digits >= EXACT_DIGITS:
            return alike(float(self.meant), known)
        return (
            places > 0
            and -0.5001 <= (abs(known) - abs(float(self.meant))) * 10**places < 1
            and (known < 0) == (self.meant < 0)
        )


def comparable(value: Any) -> Any:
    return " ".join(value.lower().split()) if isinstance(value, str) else canonical(value)


def as_given(value: Any) -> Any:
    key = comparable(value)
    return Decimal(repr(key)).normalize() if isinstance(key, float) and np.isfinite(key) else key
