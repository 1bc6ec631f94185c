"""Joins the sheets into one row a person, and says what keeps a row open."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import permutations

from coursekit.errors import CourseError
from coursekit.lms.names import name_keys
from coursekit.records.admission.rule import EXCUSED, Outcome, Rule, Verdict, exact
from coursekit.records.decisions import Admit, Excuse, Remove
from coursekit.records.folder import Results
from coursekit.records.identity import Person, Unsure
from coursekit.records.semester import Participant, counted, join
from coursekit.records.standing import Standing

_GROUP = re.compile(r"(\w*gruppe|group|team)(?![a-z])[^-]*(-[0-9]+)?", re.IGNORECASE)


@dataclass(frozen=True)
class Row:
    participant: Participant
    id: str
    name: str
    sheets: dict[str, Fraction | None]  # None without points: excused, unreadable, or nothing handed in
    points: Fraction
    max_points: Fraction
    admitted: Verdict
    notes: tuple[str, ...]  # what is unsettled, and what was decided by hand

    def status(self, sheet: str) -> str:
        standing = self.participant.standings.get(sheet)
        return "absent" if not standing else "excused" if standing.excused else standing.status


@dataclass(frozen=True)
class AdmissionList:
    rule: Rule
    sheets: dict[str, Fraction]  # with their maxima
    rows: tuple[Row, ...]
    unsure: tuple[Unsure, ...]

    @property
    def counts(self) -> str:
        count = Counter(row.admitted for row in self.rows)
        return f"{count['yes']} yes, {count['no']} no, {count['open']} open"


def admission_list(folders: Sequence[Results], rule: Rule) -> AdmissionList:
    """The sheets keep the folders' order. Practice sheets are left out."""
    if not (folders := counted(folders)):
        raise CourseError("these are only practice sheets, which never count")
    semester = join(folders)
    if rule.sheets > len(folders):
        raise CourseError(f"{rule.sheets} sheets are required, but only {len(folders)} count here")
    worksheets = (listing for folder in folders for listing in folder.listings.get("worksheet", ()))
    groups = {entry.person.group for listing in worksheets for entry in listing.entries}
    sheets = [_Sheet(folder, groups) for folder in folders]
    rows = sorted((_row(participant, sheets, rule) for participant in semester.participants), key=_by_surname)
    return AdmissionList(
        rule, {sheet.name: sheet.max_points for sheet in sheets}, tuple(rows), semester.unsure
    )


class _Sheet:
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
    def _groups_without_members(self) -> tuple[Standing, ...]:
        """Only Moodle's worksheet tells who is in a group."""
        standings = (s for s in self.folder.standings().values() if not s.removed and not s.partners)
        return tuple(s for s in standings if self._seems_a_group(s.person))

    def _seems_a_group(self, person: Person) -> bool:
        only_moodle = all(mention.kind == "moodle" for mention in person.mentions)
        return only_moodle and (person.name in self.groups or bool(_GROUP.fullmatch(person.name)))

    def possible_groups(self, participant: Participant) -> tuple[Standing, ...]:
        is_placed = self._has_own(participant) or self._seems_a_group(participant.person)
        return () if is_placed else self._groups_without_members

    def outcomes(self, participant: Participant) -> set[Outcome]:
        own, maybe = participant.standings.get(self.name), participant.maybe.get(self.name, ())
        if not own and participant.person.is_anonymous:  # this may be anybody
            return self._between(0, float(max(self.maxima))) | self._of_all(maybe)
        shared = [self._between(p.low, p.high) for p in self.proposed_partners(participant)]
        if self.may_lie_with_a_namesake(participant):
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
        return self._between(standing.low, standing.high) | excused

    def _between(self, low: float, high: float) -> set[Outcome]:
        return {Outcome(exact(points), most) for points in {low, high} for most in self.maxima}


def _row(participant: Participant, sheets: Sequence[_Sheet], rule: Rule) -> Row:
    person, standings = participant.person, participant.standings
    excused = {name for name, standing in standings.items() if standing.excused}
    points = {
        name: exact(standing.points)
        for name, standing in standings.items()
        if standing.points is not None and name not in excused
    }
    by_points = rule.verdict([sheet.outcomes(participant) for sheet in sheets])
    return Row(
        participant,
        person.matriculation or person.label,
        person.name,
        {sheet.name: points.get(sheet.name) for sheet in sheets},
        sum(points.values(), Fraction(0)),
        sum((sheet.max_points for sheet in sheets if sheet.name not in excused), Fraction(0)),
        _with_lecturers_word(participant, by_points),
        tuple(dict.fromkeys(_notes(participant, sheets, rule))),
    )


def _with_lecturers_word(participant: Participant, by_points: Verdict) -> Verdict:
    disputed = [decision.action for question in participant.conflicts for decision in question.decisions]
    words = {action.admitted for action in disputed if isinstance(action, Admit)} or {participant.admitted}
    verdicts: set[Verdict] = {by_points if word is None else "yes" if word else "no" for word in words}
    if any(isinstance(action, Remove) for action in disputed):
        verdicts.add("no")
    return verdicts.pop() if len(verdicts) == 1 else "open"


def _notes(participant: Participant, sheets: Sequence[_Sheet], rule: Rule) -> Iterator[str]:
    if participant.admitted is not None:
        yield "admitted by hand" if participant.admitted else "refused by hand"
    if participant.person.is_anonymous:
        yield "marked blind, so this person's sheets cannot be joined"
    standings = participant.standings
    for sheet in sheets:
        standing = standings.get(sheet.name)
        if standing and standing.excused:
            yield f"{sheet.name}: excused"
        elif standing and standing.questions:
            yield f"{sheet.name}: {standing.note}"
        elif len(sheet.maxima) > 1:
            yield f"{sheet.name}: markers disagree on whether a task counts"
        if partners := sheet.proposed_partners(participant):
            yield f"{sheet.name}: the notebook of {partners[0].student} names this person as a partner"
        if sheet.may_lie_with_a_namesake(participant):
            way = (
                "add it on the person's page, or give 0 points"
                if standing
                else "grade it with a --roster that has this person"
            )
            yield f"{sheet.name}: one of a namesake's files may be this person's; {way}"
        if sheet.possible_groups(participant):
            yield f"{sheet.name}: may be in a Moodle group; grade that sheet again with --worksheet"
        if others := [other for other in participant.maybe.get(sheet.name, ()) if _has_weight(other)]:
            more = f" or {len(others) - 1} more" if others[1:] else ""
            yield f"{sheet.name}: may be the same person as {others[0].student}{more}"
    yield from (
        q.text for q in participant.conflicts if not any(q in s.questions for s in standings.values())
    )
    if all(sheet.name in standings and standings[sheet.name].excused for sheet in sheets):
        yield "excused from every sheet, so only you can decide"
    if rule.sheets:
        done = sum(all(map(rule.is_done, sheet.outcomes(participant))) for sheet in sheets)
        yield from [f"{done} of the {rule.sheets} required sheets"] if done < rule.sheets else []


def _has_weight(other: Standing) -> bool:
    """Being one with somebody who handed in nothing takes no points away."""
    return other.status != "absent" or other.excused or bool(other.questions)


def _by_surname(row: Row) -> tuple[list[str], str]:
    return row.name.casefold().translate(str.maketrans("äöü", "aou")).split()[::-1], row.id
