"""The two steps of a conversion. Both repeat harmlessly after a kill, until the index has the new format."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from coursekit.course.folder import Course
from coursekit.records.arrivals import Arrival, Listing, unlogged
from coursekit.records.decisions import Accept, Action, Decision, Points, Undo, of_kind
from coursekit.records.fingerprint import sheet_hash
from coursekit.records.journal import Journal
from coursekit.records.lines import Lines
from coursekit.records.locks import locked
from coursekit.records.marks import asked_about, is_about_versions
from coursekit.records.standing import Standing
from coursekit.records.store import Index, Store
from coursekit.records.upgrade import format_1
from coursekit.records.upgrade.hashes import earlier_hashes
from coursekit.records.upgrade.results import stored_results
from coursekit.sheets.sheet import Sheet


def convert_results(
    course: Course, sheet: Sheet, index: Index, store: Store, journal: Journal, log: Lines[Arrival | Listing]
) -> Index:
    """Write the results in today's shape, and return the index that goes with them."""
    if not (results := stored_results(store)):
        return index
    names = unlogged({name: stored.record for name, stored in results.items()}, log.read())
    without_files = {name: results[name] for name in names if not results[name].record.digest}
    lines = format_1.take_in(store, journal, without_files)
    with locked(store.folder / "appending"):
        log.append(lines)
    # A result that was graded with this very sheet gets today's hash, and so stands.
    today = {confined: sheet_hash(course, sheet, index.credit, confined) for confined in (True, False)}
    renewed = {earlier: today[confined] for earlier, confined in earlier_hashes(course, sheet, index.credit)}
    latest = ""
    for name, stored in results.items():
        own = renewed.get(stored.record.sheet_hash, stored.record.sheet_hash)
        store.save(name, replace(stored.record, sheet_hash=own))
        latest = latest if latest in today.values() else own or latest
    current = renewed.get(index.sheet_hash, index.sheet_hash) or latest  # format 1 had none in its index
    return replace(index, sheet_hash=current, confined=index.confined and current != today[False])


def convert_confirmations(
    journal: Journal, decisions: Sequence[Decision[Action]], standings: Iterable[Standing]
) -> None:
    """Replace each confirmation of format 1 that today's rules would read differently.

    It named a doubt by its sentence, and any mark overruled it.
    """
    taken_over = [decision for decision in decisions if decision.is_taken_over]
    standing_of = {key: standing for standing in standings for key in standing.person.keys}
    marks = [
        decision.action for decision in of_kind(Points, taken_over) if decision.action.points is not None
    ]
    marked = {(mark.person, mark.task) for mark in marks}
    for decision in of_kind(Accept, taken_over):
        accept = decision.action
        if not (standing := standing_of.get(accept.person)):
            continue
        result = standing.result
        questions = [asked_about(doubt) for doubt in result.doubts if not is_about_versions(doubt)]
        questions += [asked_about(doubt, task.name) for task in result.tasks for doubt in task.doubts]
        by_sentence = {question.text: question for question in (*questions, *standing.questions)}
        ids = []
        for sentence in accept.questions:
            question = by_sentence.get(sentence)
            if not (question and (accept.person, question.task) in marked):
                ids.append(question.id if question else sentence)
        if tuple(ids) != accept.questions:
            replacement: list[Action] = [Undo(decision.id), Accept(accept.person, accept.file, tuple(ids))]
            journal.take_over(replacement, decision.step.why, seen={decision.step.log: decision.step.number})
