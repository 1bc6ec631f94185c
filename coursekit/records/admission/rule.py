"""Who is admitted, as a pure function of the rule and of all that each sheet may yet come to."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple

from coursekit.errors import CourseError

Verdict = Literal["yes", "no", "open"]

DEFAULT_PERCENT = Fraction(50)


class Outcome(NamedTuple):
    """One way in which a sheet may end for a person."""

    points: Fraction
    max_points: Fraction
    is_excused: bool = False
    is_sheet: bool = True  # points from elsewhere join the sum, but are none of the required sheets


class Cell(NamedTuple):
    """What the list shows for a person in one column."""

    points: Fraction | None  # None if excused, unreadable, or nothing was handed in
    status: Literal["ok", "review", "unreadable", "absent", "excused"]


EXCUSED = Outcome(Fraction(0), Fraction(0), is_excused=True)


@dataclass(frozen=True)
class Rule:
    percent: Fraction = DEFAULT_PERCENT  # of all points
    sheets: int = 0  # how many must be done
    each: Fraction = Fraction(0)  # the percentage from which a sheet is done

    def __str__(self) -> str:
        done = f"at least {float(self.each):g} %" if self.each else "points"
        sheets = f", and {done} on {self.sheets} of the sheets" if self.sheets else ""
        return f"at least {float(self.percent):g} % of the points{sheets}"

    def is_done(self, outcome: Outcome) -> bool:
        reaches = outcome.points > 0 and 100 * outcome.points >= self.each * outcome.max_points
        return outcome.is_sheet and (reaches or outcome.is_excused)

    def surplus(self, outcome: Outcome) -> Fraction:
        return outcome.points - self.percent * outcome.max_points / 100

    def verdict(self, sheets: Sequence[Collection[Outcome]]) -> Verdict:
        """`open` if one choice of an outcome per sheet admits the student and another does not."""
        if not any(outcome.max_points for outcomes in sheets for outcome in outcomes):
            return "open"  # excused from all: no share of nothing can decide
        least = sum(min(map(self.surplus, outcomes)) for outcomes in sheets)
        fewest = sum(all(map(self.is_done, outcomes)) for outcomes in sheets)
        if least >= 0 and fewest >= self.sheets:
            return "yes"
        most = {0: Fraction(0)}  # the highest surplus, by the number of sheets done
        for outcomes in sheets:
            ways = [
                (done + self.is_done(outcome), surplus + self.surplus(outcome))
                for done, surplus in most.items()
                for outcome in outcomes
            ]
            most = dict(sorted(ways))
        return "open" if any(done >= self.sheets and surplus >= 0 for done, surplus in most.items()) else "no"


def exact(points: float) -> Fraction:
    """0.1 is a tenth and 0.333333 a third, so that no rounding decides at the threshold."""
    return Fraction(points).limit_denominator(10_000)


def parse_percent(text: str) -> Fraction:
    number = re.fullmatch(r"\s*([0-9]{1,3}(?:[.,][0-9]{1,9})?|[0-9]{1,6}/[1-9][0-9]{0,3})\s*%?\s*", text)
    if not number or (percent := Fraction(number[1].replace(",", "."))) > 100:
        raise CourseError(f"`{text}` is no percentage: give one from 0 to 100, such as 50, 62,5 or 200/3")
    if 0 < percent < 1:
        raise CourseError(f"`{text}` would be less than one percent; did you mean {100 * percent}?")
    return percent


def rule_from(percent: str | None, sheets: int | None, each: str | None) -> Rule:
    if each is not None and not sheets:
        raise CourseError("--min-each needs --min-sheets, the number of sheets that must reach it")
    share = DEFAULT_PERCENT if percent is None else parse_percent(percent)
    return Rule(share, sheets or 0, parse_percent(each or "0"))
