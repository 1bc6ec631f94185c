"""What one sheet gives each person on the admission list, and what it may yet come to."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from itertools import permutations

from coursekit.lms.names import name_keys
from coursekit.records.admission.rule import EXCUSED, Cell, Outcome, exact
from coursekit.records.decisions import Excuse
from coursekit.records.folder import Results
from coursekit.records.marks import OUTDATED_CODE
from coursekit.records.people.one_semester import GROUP_NAME
from coursekit.records.people.person import Person
from coursekit.records.people.semester import Participant
from coursekit.records.standing import Standing


class SheetColumn:
    """One sheet as a column of the list."""

    def __init__(self, folder: Results, groups: set[str]) -> None:
        self.groups = groups  # their names on any sheet
        self.folder, self.name, self.max_points = folder, folder.sheet.name, exact(folder.max_points)
        self._of_others: dict[int, set[Outcome]] = {}

    @cached_property
    def maxima(self) -> set[Fraction]:
        """Several while markers disagree on whether a task counts."""
        rules, tasks = self.folder.rules(), self.folder.sheet.tasks
        disputed = {question.task for question in rules.conflicts}
        sure = sum(exact(t.points) for t in tasks if t.name not in disputed and t.name not in rules.counts)
        return {Fraction(sure), Fraction(sure + sum(exact(t.points) for t in tasks if t.name in disputed))}

    @cached_property
    def _proposed(self) -> dict[str, list[Standing]]:
        standings, partners = self.folder.standings(), defaultdict(list)
        for group in self.folder.proposals():
            for key, other in permutations(group, 2):
                if standings[other].version and standings[other].file != standings[key].file:
                    partners[key].append(standings[other])
        return partners

    def proposed_partners(self, participant: Participant) -> list[Standing]:
        """Those whose notebook names the participant, if the participant handed in nothing."""
        own = participant.standings.get(self.name)
        is_empty = own and own.status == "absent" and not own.excused
        return self._proposed.get(own.person.key, []) if own and is_empty else []

    @cached_property
    def _shared_names(self) -> set[str]:
        """Stud.IP puts the files of namesakes together."""
        several = (s for s in self.folder.standings().values() if len(s.versions) > 1 and not s.removed)
        in_studip = (m for s in several for m in s.person.mentions if m.kind == "studip")
        return {key for mention in in_studip for key in mention.name_keys}

    def _has_own(self, participant: Participant) -> bool:
        own = participant.standings.get(self.name)
        return bool(own and (own.status != "absent" or own.excused))

    def may_lie_with_a_namesake(self, participant: Participant) -> bool:
        is_possible = self._shared_names and not self._has_own(participant)
        return bool(is_possible and self._shared_names & name_keys(participant.person.name))

    @cached_property
    def _markers_of_unplaced_work(self) -> list[str]:
        return self.folder.markers_of_unplaced_work()

    def may_own_unplaced_work(self, participant: Participant) -> bool:
        """Return whether work that was marked in another copy of the folder may be the participant's."""
        return bool(self._markers_of_unplaced_work) and not self._has_own(participant)

    @cached_property
    def _groups_without_members(self) -> tuple[Standing, ...]:
        """Only Moodle's worksheet tells who is in a group."""
        standings = (s for s in self.folder.standings().values() if not s.removed and not s.partners)
        return tuple(s for s in standings if self._seems_a_group(s.person))

    def _seems_a_group(self, person: Person) -> bool:
        only_moodle = all(mention.kind == "moodle" for mention in person.mentions)
        return only_moodle and (person.name in self.groups or bool(GROUP_NAME.fullmatch(person.name)))

    def possible_groups(self, participant: Participant) -> tuple[Standing, ...]:
        is_placed = self._has_own(participant) or self._seems_a_group(participant.person)
        return () if is_placed else self._groups_without_members

    def cell(self, participant: Participant) -> Cell:
        if not (standing := participant.standings.get(self.name)):
            return Cell(None, "absent")
        if standing.excused:
            return Cell(None, "excused")
        return Cell(None if standing.points is None else exact(standing.points), standing.status)

    def notes(self, participant: Participant) -> Iterator[str]:
        standing = participant.standings.get(self.name)
        if standing and standing.excused:
            yield "excused"
        elif standing and standing.questions:
            yield standing.note
        elif len(self.maxima) > 1:
            yield "markers disagree on whether a task counts"
        if partners := self.proposed_partners(participant):
            yield f"the notebook of {partners[0].student} names this person as a partner"
        if self.may_lie_with_a_namesake(participant):
            way = (
                "add it on the person's page, or give 0 points"
                if standing
                else "grade it with a --roster that has this person"
            )
            yield f"one of a namesake's files may be this person's; {way}"
        if self.may_own_unplaced_work(participant):
            yield (
                f"{' and '.join(self._markers_of_unplaced_work)} marked work that is not in this folder, "
                "and may be this person's; grade the download that holds it"
            )
        if self.possible_groups(participant):
            yield "may be in a Moodle group; grade that sheet again with --worksheet"
        if others := [other for other in participant.maybe.get(self.name, ()) if _has_weight(other)]:
            more = f" or {len(others) - 1} more" if others[1:] else ""
            yield f"may be the same person as {others[0].student}{more}"

    def outcomes(self, participant: Participant) -> set[Outcome]:
        """Return the ways in which this sheet may yet end for the participant."""
        own, maybe = participant.standings.get(self.name), participant.maybe.get(self.name, ())
        if not own and participant.person.is_anonymous:  # this may be anybody
            return self._between(0, float(max(self.maxima))) | self._of_all(maybe)
        shared = [self._between(p.low, p.high) for p in self.proposed_partners(participant)]
        if self.may_lie_with_a_namesake(participant) or self.may_own_unplaced_work(participant):
            shared.append(self._between(0, float(max(self.maxima))))
        others = self._of_all(maybe) | self._of_all(self.possible_groups(participant))
        return (self._of(own) if own else self._between(0, 0)).union(others, *shared)

    def _of_all(self, standings: tuple[Standing, ...]) -> set[Outcome]:
        """Only the extremes, and only once: under blind marking everyone shares one long tuple."""
        if id(standings) not in self._of_others:
            found = sorted({outcome for each in filter(_has_weight, standings) for outcome in self._of(each)})
            highest, lowest = (
                {(o.max_points, o.is_excused): o for o in order} for order in (found, found[::-1])
            )
            self._of_others[id(standings)] = {*lowest.values(), *highest.values()}
        return self._of_others[id(standings)]

    def _of(self, standing: Standing) -> set[Outcome]:
        if standing.excused:
            return {EXCUSED}
        disputed = (decision.action for question in standing.questions for decision in question.decisions)
        excused = {EXCUSED} if any(isinstance(action, Excuse) for action in disputed) else set()
        if any(question.code == OUTDATED_CODE for question in standing.questions):  # today's tests may differ
            return self._between(0, float(max(self.maxima))) | excused
        return self._between(standing.low, standing.high) | excused

    def _between(self, low: float, high: float) -> set[Outcome]:
        return {Outcome(exact(points), most) for points in {low, high} for most in self.maxima}


def _has_weight(other: Standing) -> bool:
    """Being one with somebody who handed in nothing takes no points away."""
    return other.status != "absent" or other.excused or bool(other.questions)
