"""Points from elsewhere, such as a supervised test, as one more column of the admission list."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction

from coursekit.errors import CourseError
from coursekit.lms.points import Entry, PointsRow, PointsTable
from coursekit.records.admission.rule import Cell, Outcome
from coursekit.records.people.person import Mention, Person
from coursekit.records.people.semester import Participant
from coursekit.records.people.table import people_of


class PointsColumn:
    """Gives each row of the table to its person. A row that is not clearly one person's may be anybody's."""

    def __init__(self, table: PointsTable, participants: Sequence[Participant]) -> None:
        self.table, self.name, self.max_points = table, table.path.stem, table.maximum
        self._own: dict[str, list[PointsRow]] = defaultdict(list)  # by the person's key
        self._maybe: dict[str, list[PointsRow]] = defaultdict(list)
        self.strangers: list[Participant] = []  # who are in the table, but not clearly on the sheets
        self.left_out: list[str] = []  # the same, but without points
        rows_of = _attempts(self.name, table.rows)
        owners, candidates = _owners([*rows_of], [participant.person for participant in participants])
        without_row = {participant.person.key for participant in participants} - {*owners.values()}
        for mention, rows in rows_of.items():
            self._own[owners.get(mention, mention.key)] += rows
            if mention in owners:
                continue
            if all(row.entry == "absent" for row in rows):
                self.left_out.append(mention.label)
                continue
            self.strangers.append(Participant(Person((mention,))))
            may_be_anybody = not (candidates[mention] or mention.names)
            for key in without_row if may_be_anybody else candidates[mention]:
                self._maybe[key] += rows

    def require_other_test(self, earlier: "PointsColumn") -> None:
        """Refuse a table that would add the same test's maximum a second time."""
        both = f"{earlier.table.path} and {self.table.path}"
        results, other = self._results(), earlier._results()
        if min(len(results), len(other)) < 2:
            return
        if results == other and self.table.title == earlier.table.title:
            raise CourseError(f"{both} hold the same points; give only one")
        if results.keys().isdisjoint(other):
            raise CourseError(
                f"{both} have nobody in common, as for one test in two groups; join them in one file"
            )

    def _results(self) -> dict[str, set[Entry]]:
        entries = {key: {row.entry for row in rows} - {"absent"} for key, rows in self._own.items()}
        return {key: own for key, own in entries.items() if own}

    def cell(self, participant: Participant) -> Cell:
        own = self._own.get(participant.person.key, [])
        entries = {row.entry for row in own} - {"absent"}
        if entries == {"excused"}:
            return Cell(None, "excused")
        points = max((entry for entry in entries if isinstance(entry, Fraction)), default=None)
        if len(self._outcomes_of(own)) > 1:
            return Cell(points, "review")
        return Cell(points, "ok" if entries else "absent")

    def notes(self, participant: Participant) -> Iterator[str]:
        key, status = participant.person.key, self.cell(participant).status
        if any(mention.sheet == self.name for mention in participant.person.mentions):
            yield f"{_lines(self._own[key])} fits nobody on the sheets for sure; correct or delete it"
        elif status == "review":
            yield f"unmarked, or several results, in {_lines(self._own[key])}; leave only the one that counts"
        elif status == "excused":
            yield "excused"
        if rows := self._maybe.get(key):
            yield f"{_lines(rows)} may be this person's; correct its name or number in the table"

    def outcomes(self, participant: Participant) -> set[Outcome]:
        key = participant.person.key
        own = self._outcomes_of(self._own.get(key, []))
        return own | self._outcomes_of(self._maybe[key]) if key in self._maybe else own

    def _outcomes_of(self, rows: Sequence[PointsRow]) -> set[Outcome]:
        """Return what these rows may come to. Without any points in them, that is 0."""
        nothing = Fraction(0)
        found: set[tuple[Fraction, Fraction]] = set()
        for entry in (row.entry for row in rows):
            if isinstance(entry, Fraction):
                found.add((entry, self.max_points))
            elif entry == "excused":
                found.add((nothing, nothing))
            elif entry == "unmarked":
                found |= {(nothing, self.max_points), (self.max_points, self.max_points)}
        return {Outcome(*each, is_sheet=False) for each in found or [(nothing, self.max_points)]}


def _attempts(column: str, rows: Sequence[PointsRow]) -> dict[Mention, list[PointsRow]]:
    """Return the rows by whom they name. Moodle has a row for each attempt."""
    by_person = defaultdict(list)
    for row in rows:
        by_person[row.person].append(row)
    mentions = {}
    for person, own in by_person.items():
        label = person.name or person.email or person.login or f"line {own[0].line}"
        names, ids = (person.name,) if person.name else (), (person.matriculation, person.email, person.login)
        mentions[Mention(f"{column}:points:{own[0].line}", column, "points", label, names, *ids)] = own
    return mentions


def _owners(
    mentions: Sequence[Mention], known: Sequence[Person]
) -> tuple[dict[Mention, str], dict[Mention, set[str]]]:
    """Return the key of each row's person, and for the other rows the keys of those whose they may be."""
    key_of = {mention.key: person.key for person in known for mention in person.mentions}
    named = defaultdict(set)
    for person in known:
        for name in person.name_keys:
            named[name].add(person.key)

    def keys(*people: Person) -> set[str]:
        return {key_of[key] for person in people for key in person.keys if key in key_of}

    people, unsure = people_of([*(m for person in known for m in person.mentions), *mentions], (), known)
    owners, candidates = {}, defaultdict[Mention, set[str]](set)
    for person in people:
        for row in _rows(person):
            by_id = keys(person)
            by_name = {key for name in row.name_keys for key in named[name]}
            # A mistyped number may be a fellow student's.
            if len(by_id) == 1 and (not by_name or by_id <= by_name):
                owners[row] = min(by_id)
            candidates[row] |= by_id | by_name
    for doubt in unsure:
        for other in doubt.others:
            for one, two in ((doubt.person, other), (other, doubt.person)):
                for row in _rows(one):
                    candidates[row] |= keys(two)
    return owners, candidates


def _rows(person: Person) -> list[Mention]:
    return [mention for mention in person.mentions if mention.kind == "points"]


def _lines(rows: Sequence[PointsRow]) -> str:
    return "line " + " and ".join(str(row.line) for row in rows[:5])
