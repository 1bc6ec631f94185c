"""Which of a team's files counts, and when the lecturer has to be asked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from coursekit.grader.judge.results import Result
from coursekit.records.decisions import Add, Choose, Decision, of_kind
from coursekit.records.marks import agreed, is_about_versions
from coursekit.records.people.person import Person
from coursekit.records.standing import Case, Question, Version

CHOSEN_FILE_IS_MISSING = "a marker chose a file that is not in this folder; grade the download that holds it"


@dataclass(frozen=True)
class Selection:
    version: Version | None = None  # the one that counts for now
    rivals: Sequence[Version] = ()  # those that may yet count instead
    questions: Sequence[Question] = ()


def select_file(case: Case, person: Person) -> Selection:
    """Return the file that a marker chose, or else the latest readable one, preferring the person's own."""
    own_first = sorted(case.versions, key=lambda version: version.owner not in person.keys)
    current = _current_files(case)

    def named(digest: str) -> Version | None:
        return next((version for version in own_first if version.is_named(digest)), None)

    def name_of(word: Choose) -> str:
        version = named(word.file)
        return f"{version.name} [{version.digest[:6]}]" if version else word.file

    choice, disputed = agreed(_choices(case), "which file counts", name_of)
    added = [version for version in case.versions if version.is_added]
    if choice and (chosen := named(choice.file)):
        if disputed:
            return Selection(chosen, own_first, disputed)
        seen = (choice.file, *choice.among)
        new = [version for version in (*current, *added) if not any(map(version.is_named, seen))]
        text = f"you chose {file_label(case, chosen)}, but {listed_files(case, new)} has come since"
        return Selection(chosen, new, question_about(new, text))
    if not current:
        return Selection()
    best = max(current, key=lambda v: (not v.result.unreadable, v.owner in person.keys, v.rank))
    if choice:
        missing = replace(best, result=Result(unreadable=CHOSEN_FILE_IS_MISSING))
        return Selection(best, [missing], [Question("which-file", CHOSEN_FILE_IS_MISSING)])
    return _without_a_choice(case, best, [*current, *added])


def question_about(rivals: Sequence[Version], text: str) -> list[Question]:
    """Return the question whether one of these files counts instead, if there are any."""
    code = " ".join(sorted({version.digest for version in rivals}))
    return [Question("which-file", text, code=code)] if rivals else []


def file_label(case: Case, version: Version) -> str:
    """Return the file's name, and in a team also who handed it in, since partners name their files alike."""
    if len(case.members) == 1:
        return version.name
    return f"{version.name} of {' and '.join(case.authors_of(version))}"


def listed_files(case: Case, versions: Sequence[Version]) -> str:
    labels = (f"{file_label(case, version)} from {version.source}" for version in versions)
    return ", ".join(dict.fromkeys(labels))


def may_replace(new: Version, old: Version) -> bool:
    """Return whether a student's file is known to be later than another of theirs, or else costs no points.

    The order of grading does not tell which is later, nor does the time at which a mail was saved.
    """
    if new.handed_in and old.handed_in and new.handed_in > old.handed_in:
        return True
    unsolved = {task.name for task in new.result.tasks if task.state not in ("right", "manual")}
    undecided = {task.name for task in old.result.tasks if task.doubts or task.state == "manual"}
    return new.tested_points >= old.tested_points and unsolved.isdisjoint(undecided)


def _current_files(case: Case) -> list[Version]:
    """Return each account's latest file, the oldest first, without uploads that a mailed file replaces."""
    current = [version for version in case.versions if version.rank is not None]
    current.sort(key=lambda version: version.rank or 0)
    if current and (last := current[-1]).by_hand and not last.result.unreadable:
        return [version for version in current if not _is_replaced(version, last, case)]
    return current


def _is_replaced(upload: Version, mailed: Version, case: Case) -> bool:
    """Return whether a mailed file replaces the upload.

    It replaces the sender's or a Moodle group's if that costs no points, and never a partner's.
    """
    owner = next(member for member in case.members if upload.owner in member.keys)
    is_open = upload.result.doubts or any(t.doubts or t.state == "manual" for t in upload.result.tasks)
    is_no_loss = owner.is_group and not is_open and upload.tested_points <= mailed.tested_points
    is_own_update = mailed.owner in owner.keys and may_replace(mailed, upload)
    return not upload.by_hand and bool(upload.result.unreadable or is_own_update or is_no_loss)


def _choices(case: Case) -> list[Decision[Choose]]:
    """Return the markers' choices of a file.

    Adding a file also chooses it, before anyone knows whether it can be graded. If it cannot, as a PDF,
    that choice must not push aside a graded notebook.
    """
    choices = of_kind(Choose, case.decisions)
    if not any(version.result.tasks for version in case.versions):
        return choices
    ungraded = {version.digest for version in case.versions if not version.result.tasks}
    adding_steps = {decision.step.id for decision in of_kind(Add, case.decisions)}
    return [c for c in choices if not (c.step.id in adding_steps and c.action.file in ungraded)]


def _without_a_choice(case: Case, best: Version, present: Sequence[Version]) -> Selection:
    """Ask about every other file that could count instead of the best."""
    others = [version for version in present if version.digest != best.digest]
    back = [version for version in case.versions if version.has_returned and not version.result.unreadable]
    questions = [Question("which-file", str(d)) for d in best.result.doubts if is_about_versions(d)]
    parts = [version for version in case.versions if version.part_of == best.digest]
    if questions and not parts:  # the files that were passed over are not stored, so may be worth anything
        parts = [replace(best, result=Result(unreadable=questions[0].text))]
    graded = f"graded {file_label(case, best)}"
    questions += question_about(
        others, f"there are different files: {graded}, not {listed_files(case, others)}"
    )
    questions += question_about(
        back, f"{graded} from {best.source}, but there is also the earlier {listed_files(case, back)}"
    )
    return Selection(best, [*parts, *others, *back], questions)
