"""Records that a person is excused from a sheet, or admitted by hand."""

from collections.abc import Sequence

from coursekit.errors import CourseError
from coursekit.lms.names import name_keys
from coursekit.records.decisions import Action, Admit, Excuse, Same
from coursekit.records.folder import Results
from coursekit.records.people.semester import Participant


def participant_named(text: str, participants: Sequence[Participant]) -> Participant:
    """By the list's id, an address or a name."""
    wanted, keys = text.strip().casefold(), name_keys(text)
    by_id = [
        p
        for p in participants
        if any(wanted in (m.label.casefold(), m.email.casefold()) for m in p.person.mentions)
        or wanted.lstrip("0") in {m.number for m in p.person.mentions} - {""}
    ]
    by_name = [p for p in participants if keys & name_keys(p.person.name)]
    found = by_name if by_name[1:] else by_id or by_name  # a namesake's label may be just the name
    if not wanted or not found:
        raise CourseError(f"nobody on the list is `{text}`; give an id or a name as it stands there")
    if found[1:]:
        ids = ", ".join(p.person.matriculation or p.person.label for p in found[:5])
        raise CourseError(f"`{text}` fits {len(found)} people; give one of their ids: {ids}")
    return found[0]


def excuse(folder: Results, participant: Participant, by: str = "") -> None:
    """Who was ill may be unknown to that sheet's folder, and is then put on its roster."""
    sheet, person = folder.sheet.name, participant.person
    if standing := participant.standings.get(sheet):
        actions: list[Action] = [] if standing.excused else [Excuse(standing.person.key)]
    else:
        new = folder.enrolling(person.label, person.matriculation, person.email)
        actions = [new, Same(new.person, person.key), Excuse(new.person)]
    if actions:
        folder.decide(actions, by)


def admit(folders: Sequence[Results], participant: Participant, admitted: bool | None, by: str = "") -> None:
    """Decides in all the person's folders, to hold for any choice of sheets and overrule what is there."""
    for folder in folders:
        standing = participant.standings.get(folder.sheet.name)
        if standing and (standing.admitted is not admitted or participant.conflicts):
            folder.decide([Admit(standing.person.key, admitted)], by)
