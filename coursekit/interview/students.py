"""Whom the interview is for, and the work that each of them has handed in."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from coursekit.errors import CourseError
from coursekit.grader.notebook.cells import Cell
from coursekit.grader.notebook.identify import Identifier
from coursekit.grader.notebook.work import in_sheets_terms, pick_work
from coursekit.lms.submissions import Unreadable
from coursekit.records.admission.by_hand import participant_named
from coursekit.records.folder import Results
from coursekit.records.people.semester import Participant
from coursekit.records.standing import Standing


@dataclass(frozen=True)
class Student:
    name: str  # with the matriculation number, or with the id if someone else has that name
    standing: Standing

    @property
    def obstacle(self) -> str:
        """Why there is nothing to ask about, as far as grading has shown."""
        tasks = self.standing.result.tasks
        if self.standing.status == "absent":
            return "nothing handed in"
        if not tasks:
            return "no readable notebook was graded"
        return "no answer in the notebook" if all(task.state == "blank" for task in tasks) else ""


def everyone_in(results: Results) -> list[Student]:
    """Return each member of a group, and the group itself only if its members are unknown."""
    standings = [s for s in _standings(results) if not (s.person.is_group and s.partners)]
    bearers = Counter(standing.person.name for standing in standings)
    students = []
    for standing in standings:
        person = standing.person
        addition = person.matriculation or (person.label if bearers[person.name] > 1 else "")
        name = person.name if addition in ("", person.name) else f"{person.name} ({addition})"
        students.append(Student(name, standing))
    return students


def named(names: Sequence[str], results: Results, everyone: Sequence[Student]) -> list[Student]:
    """Return those students, each once. A group's name stands for its members."""
    people = {s.person.key: s for s in _standings(results)}
    participants = [Participant(s.person) for s in people.values()]
    keys: list[str] = []
    for name in names:
        try:
            person = participant_named(name, participants).person
        except CourseError as error:
            raise CourseError(f"--student: {error} (see {results.out / 'grades.csv'})") from error
        keys += people[person.key].team if person.is_group else [person.key]
    by_key = {student.standing.person.key: student for student in everyone}
    return [by_key[key] for key in dict.fromkeys(keys) if key in by_key]


def _standings(results: Results) -> list[Standing]:
    return [standing for standing in results.standings().values() if not standing.removed]


def work_of(
    student: Student, results: Results, identify: Identifier
) -> tuple[Sequence[Cell], Mapping[str, bytes]]:
    """Return the cells that were graded, and the student's files beside them."""
    version, sheet = student.standing.version, results.sheet
    assert version
    try:
        work = pick_work(results.files(version), sheet, identify)
    except Unreadable:  # an earlier release has kept only the cells
        return results.cells(version), {}
    return in_sheets_terms(sheet, {name: each.cells for name, each in work.notebooks.items()}), work.files
