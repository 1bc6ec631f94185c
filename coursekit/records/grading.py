"""Grades, as a pure function of results and decisions."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from coursekit.grader.judge.results import Result
from coursekit.records.decisions import (
    Action,
    Admit,
    Choose,
    Count,
    Deadline,
    Decision,
    Excuse,
    Remove,
    last_words,
    of_kind,
)
from coursekit.records.identity import Mention, Person
from coursekit.records.lateness import lateness
from coursekit.records.marks import Marked, Marking, agreed, conflict, is_about_versions
from coursekit.records.roster import teams_of
from coursekit.records.standing import Case, Counts, Late, Question, Rules, Standing, Version
from coursekit.sheets.sheet import Sheet

ON_PERSON = "person"  # the code of a conflict that is not about points


def cases_of(
    people: Sequence[Person],
    versions: Mapping[str, Sequence[Version]],
    decisions: Sequence[Decision[Action]],
    rules: Rules,
) -> Iterator[Case]:
    teams, disputed = teams_of(people, decisions)
    team_of = {key: number for number, team in enumerate(teams) for person in team for key in person.keys}
    on_team = defaultdict(list)
    for decision in decisions:
        on_team[team_of.get(getattr(decision.action, "person", ""))].append(decision)
    for number, team in enumerate(teams):
        files = tuple(version for person in team for version in versions.get(person.key, ()))
        groups = {decision: None for person in team for decision in disputed.get(person.key, ())}
        yield Case(tuple(team), files, tuple(on_team.get(number, ())), tuple(groups), rules)


def rules_of(sheet: Sheet, decisions: Sequence[Decision[Action]]) -> Rules:
    on_deadline = last_words(of_kind(Deadline, decisions))
    deadline, conflicts = agreed(on_deadline, "the deadline", _deadline_text)
    counts: dict[str, Counts] = {}
    on_tasks = of_kind(Count, decisions)
    for task in sheet.tasks:
        own = [decision for decision in on_tasks if decision.action.task == task.name]
        word, disputed = agreed(own, "how it counts", lambda count: count.counts, task.name)
        conflicts += disputed
        if word and word.counts != "normal":
            counts[task.name] = word.counts
    return Rules(
        counts, deadline if deadline and deadline.due else None, tuple(conflicts), tuple(on_deadline)
    )


def max_points(sheet: Sheet, rules: Rules) -> float:
    return sum(task.points for task in sheet.tasks if task.name not in rules.counts)


def standings_of(case: Case, sheet: Sheet) -> Iterator[Standing]:
    versions = tuple({version.digest: version for version in reversed(case.versions)}.values())[::-1]
    groups = {key for member in case.members if member.is_group for key in member.keys}
    owners = {version.owner for version in case.versions}
    shown: set[tuple[object, ...]] = set()
    for person in sorted(case.members, key=lambda member: not member.keys & owners):
        own = [d for d in case.decisions if getattr(d.action, "person", "") in person.keys | groups]
        removal, excused, admitted, disputed = _on_person(own)
        version, rivals, which = _file_that_counts(case, person)
        # In formats 1 and 2, each member who handed in had separate marks.
        apart = [d for d in case.decisions if d.is_taken_over] if person.keys & owners else []
        decisions = [d for d in case.decisions if d in own or d not in apart]
        marking = Marking(version, case, decisions)
        returns = _since(removal, case) if removal else []
        removed = bool(removal and not returns)
        marked = marking.marked(sheet.tasks, case.rules)
        late, on_time = lateness(case, version, marked)
        if version and late and late.percent and not marking.still_open(which):
            rivals = list(_worth_more(case, decisions, version, marked.points - late.deduction, sheet))
            which = _which("it is late, and {} could give more points", rivals)
        returns = marking.still_open(returns)
        which, on_time = marking.still_open(which), marking.still_open(on_time)
        options = [Marking(v, case, decisions).marked(sheet.tasks, case.rules) for v in rivals]
        on_team = [*_disputed_groups(case), *(case.rules.conflicts if version else ())]
        moves = {key: question for key, question in _moves(case).items() if marking.still_open([question])}
        is_unplaced = bool(on_team or returns) or person.key in moves
        low, high = _span(marked, options if which else [], late, bool(on_time), is_unplaced, sheet)
        work = version.digest if version else "", bool(returns), *(d for d in apart if d in own)
        yield Standing(
            person,
            max_points(sheet, case.rules),
            version,
            versions,
            marked.tasks,
            marked.comment,
            (*returns, *which, *marked.questions, *on_time, *on_team, *moves.values(), *disputed),
            low,
            high,
            late,
            team=tuple(member.key for member in case.members),
            partners=tuple(m.name for m in case.members if m is not person and not m.is_group),
            is_echo=work in shown or bool(shown and not person.keys & owners),
            has_row=bool(version or marked.tasks) and not (groups and not person.keys & owners),
            removed=removed,
            excused=excused,
            admitted=admitted,
        )
        if not removed:
            shown.add(work)


def unmarked_standing(result: Result, sheet: Sheet) -> Standing:
    """Of the tasks in a result, before anybody has decided anything."""
    names = {task.name for task in result.tasks}
    sheet = replace(sheet, tasks=tuple(task for task in sheet.tasks if task.name in names))
    nobody, version = Person((Mention("", sheet.name, "folder", ""),)), Version("", result, rank=0)
    return next(standings_of(Case((nobody,), (version,), (), (), Rules({})), sheet))


def _on_person(own: Sequence[Decision[Action]]) -> tuple[Remove | None, bool, bool | None, list[Question]]:
    """Whether the person is removed, excused or admitted. While markers disagree, none of these holds."""
    remove, on_removing = agreed(of_kind(Remove, own), "removing", lambda word: word.removed)
    excuse, on_excusing = agreed(of_kind(Excuse, own), "excusing", lambda word: word.excused)
    admit, on_admitting = agreed(of_kind(Admit, own), "admitting", lambda word: word.admitted)
    return (
        remove if remove and remove.removed and not on_removing else None,
        bool(excuse and excuse.excused and not on_excusing),
        admit.admitted if admit and not on_admitting else None,
        [replace(question, code=ON_PERSON) for question in (*on_removing, *on_excusing, *on_admitting)],
    )


def _since(removal: Remove, case: Case) -> list[Question]:
    keys = next(member.keys for member in case.members if removal.person in member.keys)
    own = (v for v in case.versions if v.owner in keys and (v.rank is not None or v.is_added))
    new = [version for version in own if not any(map(version.is_named, removal.among))]
    text = "you removed this person, but {} has come since"
    return [replace(q, kind="doubt", code=f"removed {q.code}") for q in _which(text, new)]


def _file_that_counts(case: Case, person: Person) -> tuple[Version | None, list[Version], list[Question]]:
    """That file, those that may yet count instead, and the question if there are any."""
    own_first = sorted(case.versions, key=lambda version: version.owner not in person.keys)
    current = sorted((v for v in case.versions if v.rank is not None), key=lambda v: v.rank or 0)
    if current and (last := current[-1]).by_hand and not last.result.unreadable:
        current = [version for version in current if not _is_replaced(version, last, case)]

    def named(digest: str) -> Version | None:
        return next((version for version in own_first if version.is_named(digest)), None)

    def name_of(word: Choose) -> str:
        return f"{version.name} [{version.digest[:6]}]" if (version := named(word.file)) else word.file

    choice, disputed = agreed(of_kind(Choose, case.decisions), "which file counts", name_of)
    if choice and (chosen := named(choice.file)):
        if disputed:
            return chosen, own_first, disputed
        rivals = [*current, *(version for version in case.versions if version.is_added)]
        new = [v for v in rivals if not any(map(v.is_named, (choice.file, *choice.among)))]
        return chosen, new, _which(f"you chose {chosen.name}, but {{}} has come since", new)
    if not current:
        return None, [], []
    best = max(current, key=lambda v: (not v.result.unreadable, v.owner in person.keys, v.rank))
    if choice:
        lost = "a marker chose a file that is not in this folder; grade the download that holds it"
        return best, [replace(best, result=Result(unreadable=lost))], [Question("which-file", lost)]
    others = [version for version in current if version.digest != best.digest]
    back = [version for version in case.versions if version.has_returned and not version.result.unreadable]
    doubts = [Question("which-file", str(d)) for d in best.result.doubts if is_about_versions(d)]
    parts = [version for version in case.versions if version.part_of == best.digest]
    if doubts and not parts:  # formats 1 and 2 did not keep them
        parts = [replace(best, result=Result(unreadable=doubts[0].text))]
    questions = [
        *doubts,
        *_which(f"there are different files: graded {best.name}, not {{}}", others),
        *_which(f"graded {best.name} from {best.source}, but there is also the earlier {{}}", back),
    ]
    return best, [*parts, *others, *back], questions


def _is_replaced(upload: Version, mailed: Version, case: Case) -> bool:
    """Whether a mailed file replaces the upload: the sender's, a group's at no loss, never a partner's."""
    owner = next(member for member in case.members if upload.owner in member.keys)
    is_open = upload.result.doubts or any(t.doubts or t.state == "manual" for t in upload.result.tasks)
    is_no_loss = owner.is_group and not is_open and upload.tested_points <= mailed.tested_points
    return not upload.by_hand and bool(upload.result.unreadable or mailed.owner in owner.keys or is_no_loss)


def _worth_more(
    case: Case, decisions: Sequence[Decision[Action]], late_one: Version, points: float, sheet: Sheet
) -> Iterator[Version]:
    """The files that a late one has replaced at a loss, unless a marker has chosen under this rule."""
    choices = (c for c in of_kind(Choose, decisions) if all(map(c.follows, case.rules.on_deadline)))
    seen = [late_one.digest, *(digest for choice in choices for digest in choice.action.among)]
    for version in case.versions:
        if version.result.tasks and not any(map(version.is_named, seen)):
            marked = Marking(version, case, decisions).marked(sheet.tasks, case.rules)
            late, _ = lateness(case, version, marked)
            if marked.high * (1 - (late.percent if late else 0) / 100) > points + 0.005:
                yield version


def _which(sentence: str, others: Sequence[Version]) -> list[Question]:
    names = ", ".join(dict.fromkeys(f"{version.name} from {version.source}" for version in others))
    code = " ".join(sorted({version.digest for version in others}))
    head, _, tail = sentence.rpartition("{}")
    return [Question("which-file", head + names + tail, code=code)] if others else []


def _span(
    marked: Marked, options: Sequence[Marked], late: Late | None, on_time: bool, on_team: bool, sheet: Sheet
) -> tuple[float, float]:
    if on_team:
        return 0.0, max(marked.high, sheet.max_points)
    share = 1 - late.percent / 100 if late else 1.0
    low = 0.0 if on_time else min(each.low for each in (marked, *options))
    high = max([marked.high, *(option.high for option in options)])
    if not options and not on_time:  # another file may have been in time
        high -= round(high * (1 - share), 2)
    return round(low - round(max(low, 0) * (1 - share), 2), 6), round(high, 6)


def _moves(case: Case) -> dict[str, Question]:
    """By member: those who share this group's work, though they have joined or left it since."""
    groups = {key for member in case.members if member.is_group for key in member.keys}
    text = "{} has changed Moodle groups; this work counts unless you give that student another group"
    return {
        member.key: Question("doubt", text.format(member.name), code=f"moved {mention.key}")
        for member in case.members
        for mention in member.mentions
        if mention.has_moved and mention.team in groups
    }


def _disputed_groups(case: Case) -> list[Question]:
    sides = [(decision, f"a group of {len(decision.action.members)}") for decision in case.disputed_groups]
    return [conflict("the group", sides)] if sides else []


def _deadline_text(rule: Deadline) -> str:
    return f"{rule.due}, {rule.percent:g} %{' a day' * rule.per_day}, grace {rule.grace_minutes:g} min"
