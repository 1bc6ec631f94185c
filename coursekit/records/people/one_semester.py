"""Tells whether downloads and results folders are of one semester: by their dates, or else their people."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import combinations, pairwise

from dateutil.relativedelta import relativedelta

from coursekit.errors import CourseError
from coursekit.lms import is_anonymous
from coursekit.lms.names import name_keys
from coursekit.lms.submissions import Participant

SEMESTER = relativedelta(months=6)
CLOSE = timedelta(days=45)
FEWEST_PEOPLE = 3  # fewer may be files that came by mail
GROUP_NAME = re.compile(r"(\w*gruppe|group|team)(?![a-z])[^-]*(-[0-9]+)?", re.IGNORECASE)
OVERRULE = "if all of it does belong to this semester, add --same-semester"

Traits = frozenset[str]  # the numbers, addresses and names by which one person is known


@dataclass(frozen=True)
class Cohort:
    """The people of one download or results folder."""

    name: str
    handed_in: Sequence[Traits]  # with everyone in Moodle's worksheet
    listed: Sequence[Traits] = ()  # on the roster
    days: Sequence[date] = ()  # one for each file with a date

    def knows(self, other: "Cohort") -> bool:
        # This year's roster may have been given with last year's download, and then proves nothing.
        roster_fits = _are_mostly_among(self.handed_in, self.listed)
        return _are_mostly_among(other.handed_in, [*self.handed_in, *(self.listed if roster_fits else ())])


def traits_of(people: Iterable[Participant]) -> Traits:
    """Return all that tells one person from others. A group's name or a blind number tells nothing."""
    traits: set[str] = set()
    for person in people:
        traits |= {person.matriculation.lstrip("0"), person.email.casefold(), person.login.casefold()}
        if not (is_anonymous(person.name) or GROUP_NAME.fullmatch(person.name)):
            # A folder's name may be a number or a login.
            traits |= {*name_keys(person.name), person.name.lstrip("0").casefold()}
    return frozenset(traits - {""})


def require_one_semester(cohorts: Sequence[Cohort], advice: str) -> None:
    if difference := _by_dates(cohorts) or _by_people(cohorts):
        raise CourseError(f"{difference}, so that seems to be another semester; {advice}; {OVERRULE}")


def is_another_semester(earlier: date, later: date) -> bool:
    return later > earlier + SEMESTER


def far_days(days: Sequence[date]) -> set[date]:
    """Return the days that a gap of over six months parts from most of the others."""
    stretches: list[list[date]] = []
    for day in sorted(days):
        if not stretches or is_another_semester(stretches[-1][-1], day):
            stretches.append([])
        stretches[-1].append(day)
    return set(days) - set(max(stretches, key=len, default=()))


def _by_dates(cohorts: Sequence[Cohort]) -> str:
    dated = sorted({(day, cohort.name) for cohort in cohorts for day in cohort.days})
    for (before, earlier), (after, later) in pairwise(dated):
        if is_another_semester(before, after):
            return f"work in {earlier} dates from {before}, and the next, in {later}, from {after}"
    return ""


def _by_people(cohorts: Sequence[Cohort]) -> str:
    large_enough = (cohort for cohort in cohorts if sum(map(bool, cohort.handed_in)) >= FEWEST_PEOPLE)
    for one, other in combinations(large_enough, 2):
        if not _are_close_in_time(one, other) and not (one.knows(other) or other.knows(one)):
            return f"most people in {other.name} are not those in {one.name}"
    return ""


def _are_close_in_time(one: Cohort, other: Cohort) -> bool:
    """Return whether the dates alone show one semester, as for two tutorials that hand in within days.

    Six months would be too wide: July's sheet and October's are nearer than that.
    """
    return any(abs(first - second) <= CLOSE for first in set(one.days) for second in set(other.days))


def _are_mostly_among(people: Sequence[Traits], others: Sequence[Traits]) -> bool:
    known = frozenset[str]().union(*others)
    is_known = [not traits.isdisjoint(known) for traits in people if traits]
    return 2 * sum(is_known) >= len(is_known)
