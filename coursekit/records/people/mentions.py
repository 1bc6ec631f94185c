"""Turns a results folder's accounts, worksheets and lists into mentions of people."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from msgspec import structs

from coursekit.lms import is_anonymous
from coursekit.lms.submissions import Participant
from coursekit.records.arrivals import Account, Entry, Listing
from coursekit.records.decisions import Enrol
from coursekit.records.people.lists import assignments_of, late_joiners, on_lists
from coursekit.records.people.person import Mention
from coursekit.records.recovery import LOST_DIGEST

Listings = Mapping[str, Sequence[Listing]]


def mentions_in(
    sheet: str,
    accounts: Mapping[str, Account],
    listings: Listings,
    enrolled: Sequence[Enrol],
    decided_on: frozenset[str],
) -> list[Mention]:
    rows = worksheet_rows(listings)
    groups = {entry.account for entry, _ in rows.values() if entry.in_group}
    joiners = late_joiners(listings.get("worksheet", ()))
    mentions = [_of_account(sheet, key, account, key in groups, joiners) for key, account in accounts.items()]
    mentions += [_of_row(sheet, entry, names, groups) for entry, names in rows.values()]
    assignments = assignments_of(listings.get("worksheet", ()))
    mentions = [
        replace(m, assignment=number)
        if (number := assignments.get(m.key.rpartition(":")[2])) and not m.is_group
        else m
        for m in mentions
    ]
    absent = {e.person.name: e.person for listing in listings.get("download", ()) for e in listing.entries}
    absent |= {one.name: Participant(one.name, one.matriculation, one.email) for one in enrolled}
    by_key = {mention.key: mention for mention in mentions}
    for name, person in absent.items():
        key, links = f"{sheet}:folder:{name}", (name.casefold(), name.lstrip("0").casefold())
        known = by_key.get(key) or _mention(key, sheet, "folder", name, person, links)
        by_key[key] = replace(
            known,
            matriculation=known.matriculation or person.matriculation,
            email=known.email or person.email,
        )
    mentions = list(by_key.values())
    mentions += on_lists([[*_of_list(sheet, listing)] for listing in listings.get("list", ())], decided_on)
    return list(_with_distinct_labels(mentions))


def worksheet_rows(listings: Listings) -> dict[str, tuple[Entry, tuple[str, ...]]]:
    """The rows by participant's number, with all names. A filtered worksheet takes nobody off the roster."""
    rows: dict[str, tuple[Entry, tuple[str, ...]]] = {}
    for listing in listings.get("worksheet", ()):
        known = {entry.account for entry, _ in rows.values()}
        for entry in listing.entries:
            before, names = rows.get(entry.person.lms_id, (entry, ()))
            is_blind = not entry.person.name or is_anonymous(entry.person.name)
            person = replace(before.person, group=entry.person.group) if is_blind else entry.person
            names = names if is_blind else (*(name for name in names if name != person.name), person.name)
            rows[person.lms_id] = (
                structs.replace(_work(before, entry, known), person=person, due=entry.due),
                names,
            )
    return rows


def _work(before: Entry, now: Entry, known: set[str]) -> Entry:
    """Moodle shows today's groups, which may already be those for the next sheet."""
    has_changed = before.person.group != now.person.group
    if now.account == before.account:
        return now if has_changed else before
    if not before.in_group:
        return structs.replace(now, has_moved=has_changed and now.in_group and now.account in known)
    if has_changed or before.has_moved:
        return structs.replace(before, has_moved=True)
    return now if now.account else before


def row_key(sheet: str, number: str) -> str:
    return f"{sheet}:worksheet:{number}"


def _mention(
    key: str, sheet: str, kind: str, label: str, person: Participant, links: Iterable[str] = ()
) -> Mention:
    names = (person.name,) if person.name else ()
    ids = person.matriculation, person.email, person.login
    return Mention(key, sheet, kind, label, names, *ids, links=tuple(links))


def _of_account(
    sheet: str, key: str, account: Account, is_group: bool, joiners: set[tuple[str, str]]
) -> Mention:
    last = account.last
    team = key if is_group else account.versions[account.current if account.has_moved else last.digest].group
    has_joined = (last.lms_id, team) in joiners
    links = [f"{sheet}:{label.casefold()}" for label in account.labels]
    if last.system == "folder":  # the lecturer may have named it by a login or a matriculation number
        links += [last.student.casefold(), last.student.lstrip("0").casefold()]
    return replace(
        _mention(key, sheet, last.system, last.student, last.member or Participant(""), links),
        names=(*(n for n in account.names if n != last.name), last.name)
        if last.name in account.names
        else tuple(account.names),
        site_id=f"ilias:{last.lms_id}" if last.system == "ilias" and last.lms_id else "",
        team=team,
        has_moved=account.has_moved or has_joined,
        has_joined=has_joined,
        is_group=is_group,
        is_account=True,
        assignment=-1 if account.current == LOST_DIGEST else 0,  # so that a mailed file can join it
    )


def _of_row(sheet: str, entry: Entry, names: tuple[str, ...], groups: set[str]) -> Mention:
    number = entry.person.lms_id
    label = f"{entry.person.name or 'Participant'}_{number}"
    own = f"{sheet}:moodle:{number}"
    links = [f"{sheet}:{label.casefold()}"]
    if not entry.in_group and own not in groups:  # a group's number may well equal a participant's
        links.append(entry.account or own)
    mention = _mention(row_key(sheet, number), sheet, "worksheet", label, entry.person, links)
    return replace(
        mention,
        names=names,
        team=entry.account if entry.in_group else "",
        has_moved=entry.has_moved,
        due=entry.due,
    )


def _of_list(sheet: str, listing: Listing) -> Iterator[Mention]:
    seen = Counter[str]()
    for person in (entry.person for entry in listing.entries):
        known_by = person.matriculation.lstrip("0") or person.email or person.login or person.name
        seen[known_by] += 1
        key = f"{sheet}:list:{known_by}" + (f"#{seen[known_by]}" if seen[known_by] > 1 else "")
        label = "_".join(filter(None, (person.name, person.matriculation))) or known_by
        team = f"list:{person.group.casefold()}" if person.group else ""
        yield replace(_mention(key, sheet, "list", label, person), team=team, maybe_staff=person.maybe_staff)


def _with_distinct_labels(mentions: Iterable[Mention]) -> Iterator[Mention]:
    """A label names a row and a feedback page, so only a person's own row and account may share one."""
    taken: dict[str, list[Mention]] = defaultdict(list)
    for mention in sorted(mentions, key=lambda m: (m.kind == "list", m.kind == "folder", not m.is_account)):
        same = taken[mention.label.casefold()]  # as macOS and Windows compare the names of files
        rivals = [other for other in same if other.key not in mention.links]
        same.append(mention)
        yield replace(mention, label=f"{mention.label} ({len(rivals) + 1})") if rivals else mention
