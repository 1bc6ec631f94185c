"""Grades, as a pure function of results and decisions."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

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
    is_meant_for,
    last_words,
    of_kind,
    person_in,
)
from coursekit.records.lateness import lateness
from coursekit.records.marks import Marked, Marking, agreed, conflict
from coursekit.records.parting import Partnerships
from coursekit.records.people.person import Mention, Person
from coursekit.records.people.teams import teams_of
from coursekit.records.standing import Candidate, Case, Counts, Late, Question, Rules, Standing, Version
from coursekit.records.which_file import listed_files, question_about, select_file
from coursekit.sheets.sheet import Sheet

ON_PERSON = "person"  # the code of a conflict that is not about points


@dataclass(frozen=True)
class Participation:
    """What the markers have decided on a person. While they disagree on a matter, neither side holds."""

    removal: Remove | None
    excused: bool
    admitted: bool | None
    conflicts: list[Question]


def cases_of(
    people: Sequence[Person],
    versions: Mapping[str, Sequence[Version]],
    decisions: Sequence[Decision[Action]],
    rules: Rules,
    history: Collection[Decision[Action]],
) -> Iterator[Case]:
    """Yield each team with its files and decisions. `history` holds the undone decisions too."""
    teams, disputed = teams_of(people, decisions)
    partnerships = Partnerships(people, versions, decisions, history)
    team_of = {key: number for number, team in enumerate(teams) for person in team for key in person.keys}
    on_team = defaultdict(list)
    for decision in decisions:
        on_team[team_of.get(person_in(decision.action))].append(decision)
    for number, team in enumerate(teams):
        files = tuple(version for person in team for version in versions.get(person.key, ()))
        own = (*partnerships.marks_taken_along(team, files), *on_team.get(number, ()))
        groups = dict.fromkeys(decision for person in team for decision in disputed.get(person.key, ()))
        yield Case(tuple(team), files, own, tuple(groups), rules)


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
    """Yield each member's standing, first of those who handed in. Whoever only repeats one is an echo."""
    shown: set[object] = set()
    for person in sorted(case.members, key=lambda member: not case.has_handed_in(member)):
        standing, work = _standing(case, person, sheet)
        if work in shown or (shown and not case.has_handed_in(person)):
            standing = replace(standing, is_echo=True)
        yield standing
        if not standing.removed:
            shown.add(work)


def unmarked_standing(result: Result, sheet: Sheet) -> Standing:
    """Return the standing for the tasks in a result, before anybody has decided anything."""
    names = {task.name for task in result.tasks}
    sheet = replace(sheet, tasks=tuple(task for task in sheet.tasks if task.name in names))
    nobody, version = Person((Mention("", sheet.name, "folder", ""),)), Version("", result, rank=0)
    return next(standings_of(Case((nobody,), (version,), (), (), Rules({})), sheet))


def _standing(case: Case, person: Person, sheet: Sheet) -> tuple[Standing, object]:
    """Return the person's standing, and a value that is equal for members with the same file and marks."""
    group_keys = case.group_keys
    own = [d for d in case.decisions if person_in(d.action) in person.keys | group_keys]
    participation = _participation(own)
    # In format 1, each member who handed in had separate marks.
    apart = [d for d in case.decisions if d.is_taken_over] if case.has_handed_in(person) else []
    decisions = [d for d in case.decisions if d in own or d not in apart]
    decisions = [d for d in decisions if is_meant_for(d.action, person.keys | group_keys)]

    selection = select_file(case, person)
    version, rivals = selection.version, selection.rivals
    marking = Marking(version, case, decisions)
    marked = marking.marked(sheet.tasks, case.rules)
    late, on_time = lateness(case, version, marked)
    on_time = marking.still_open(on_time)
    candidates = _candidates(case, decisions, sheet)

    which_file = marking.still_open(selection.questions)
    if version and late and late.percent and not which_file:
        rivals = _worth_more(case, candidates, version, marked.points - late.deduction)
        text = f"it is late, and {listed_files(case, rivals)} could give more points"
        which_file = marking.still_open(question_about(rivals, text))
    options = [Marking(rival, case, decisions).marked(sheet.tasks, case.rules) for rival in rivals]

    came_since = _files_since(participation.removal, case)
    returns = marking.still_open(came_since)
    on_team = [*_disputed_groups(case), *(case.rules.conflicts if version else ())]
    moves = {key: asked for key, asked in _moves(case, version).items() if marking.still_open([asked])}
    missing = marking.still_open(case.missing)
    if not (version or marked.tasks):  # there are no points that could be accepted
        missing = [replace(question, kind="unreadable") for question in missing]
    if on_team or returns or missing or person.key in moves:
        low, high = 0.0, max(marked.high, sheet.max_points)
    else:
        low, high = _span(marked, options if which_file else [], late, bool(on_time))

    questions = [*returns, *which_file, *marked.questions, *missing, *on_time, *on_team, *moves.values()]
    is_stood_for = bool(group_keys) and not case.has_handed_in(person)
    standing = Standing(
        person,
        max_points(sheet, case.rules),
        version,
        case.different_versions,
        marked.tasks,
        marked.comment,
        (*questions, *participation.conflicts),
        low,
        high,
        late,
        team=tuple(member.key for member in case.members),
        partners=tuple(m.name for m in case.members if m is not person and not m.is_group),
        has_row=bool(version or marked.tasks or missing) and not is_stood_for,
        removed=bool(participation.removal and not came_since),
        excused=participation.excused,
        admitted=participation.admitted,
        candidates=candidates,
    )
    return standing, (standing.file, bool(returns), *(d for d in apart if d in own))


def _participation(own: Sequence[Decision[Action]]) -> Participation:
    remove, on_removing = agreed(of_kind(Remove, own), "removing", lambda word: word.removed)
    excuse, on_excusing = agreed(of_kind(Excuse, own), "excusing", lambda word: word.excused)
    admit, on_admitting = agreed(of_kind(Admit, own), "admitting", lambda word: word.admitted)
    return Participation(
        remove if remove and remove.removed and not on_removing else None,
        bool(excuse and excuse.excused and not on_excusing),
        admit.admitted if admit and not on_admitting else None,
        [replace(question, code=ON_PERSON) for question in (*on_removing, *on_excusing, *on_admitting)],
    )


def _files_since(removal: Remove | None, case: Case) -> list[Question]:
    """Ask about the files that have come since the person was removed."""
    if not removal:
        return []
    keys = next(member.keys for member in case.members if removal.person in member.keys)
    own = (v for v in case.versions if v.owner in keys and (v.rank is not None or v.is_added))
    new = [version for version in own if not any(map(version.is_named, removal.among))]
    text = f"you removed this person, but {listed_files(case, new)} has come since"
    return [replace(q, kind="doubt", code=f"removed {q.code}") for q in question_about(new, text)]


def _candidates(case: Case, decisions: Sequence[Decision[Action]], sheet: Sheet) -> tuple[Candidate, ...]:
    """Return what each file would give if it counted, or nothing where there is no choice."""
    if len(case.different_versions) < 2:
        return ()
    found = []
    for version in case.different_versions:
        marked = Marking(version, case, decisions).marked(sheet.tasks, case.rules)
        late, _ = lateness(case, version, marked)
        cost = late or Late(0.0)
        points = round(marked.points - cost.deduction, 6) if marked.tasks else None
        high = marked.high * (1 - cost.percent / 100)
        found.append(Candidate(version, case.authors_of(version), points, high, late))
    return tuple(found)


def _worth_more(
    case: Case, candidates: Sequence[Candidate], late_one: Version, points: float
) -> list[Version]:
    """Return the files that a late one has replaced at a loss, unless a marker has chosen under this rule."""
    seen = [late_one.digest]
    for choice in of_kind(Choose, case.decisions):
        if all(map(choice.follows, case.rules.on_deadline)):
            seen += choice.action.among
    better = (one.version for one in candidates if one.high > points + 0.005)
    return [version for version in better if version.result.tasks and not any(map(version.is_named, seen))]


def _span(
    marked: Marked, options: Sequence[Marked], late: Late | None, may_be_in_time: bool
) -> tuple[float, float]:
    """Return the least and the most points that the open questions allow. `options` are other files'."""
    lost_share = late.percent / 100 if late else 0.0
    low = 0.0 if may_be_in_time else min(each.low for each in (marked, *options))
    high = max(each.high for each in (marked, *options))
    if not options and not may_be_in_time:  # another file may have been in time
        high -= round(high * lost_share, 2)
    return round(low - round(max(low, 0) * lost_share, 2), 6), round(high, 6)


def _moves(case: Case, version: Version | None) -> dict[str, Question]:
    """Ask, by member, about those who share a Moodle group's work but have joined or left it since."""
    text = "{} has changed Moodle groups; this work counts unless you give that student another group"
    in_folders = {m.team for member in case.members for m in member.mentions if m.kind == "moodle" and m.team}
    # With a folder for each member, a second group in the team shows that a marker has regrouped it.
    groups = case.group_keys | (in_folders if version and len(in_folders) == 1 else set())
    questions = {}
    for member in case.members:
        for mention in member.mentions:
            if mention.has_moved and mention.team in groups:
                # A further file in the member's own folder does not count by itself, so it is asked about.
                copies = sorted(copy.digest for copy in case.versions if copy.owner == mention.key)
                code = " ".join(["moved", mention.key, *copies])
                questions[member.key] = Question("doubt", text.format(member.name), code=code)
    return questions


def _disputed_groups(case: Case) -> list[Question]:
    sides = [(decision, f"a group of {len(decision.action.members)}") for decision in case.disputed_groups]
    return [conflict("the group", sides)] if sides else []


def _deadline_text(rule: Deadline) -> str:
    return f"{rule.due}, {rule.percent:g} %{' a day' * rule.per_day}, grace {rule.grace_minutes:g} min"
