"""A person, made of all the mentions in downloads and lists that are that person's."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from coursekit.lms.names import name_keys


@dataclass(frozen=True)
class Mention:
    """Somebody as one source knows them: an account with work, a worksheet's row, or a list's entry."""

    key: str
    sheet: str
    kind: str  # the LMS, "folder", "worksheet" or "list". Within a sheet, none names a person twice
    label: str
    names: tuple[str, ...] = ()  # the present one last; none under blind marking
    matriculation: str = ""
    email: str = ""
    login: str = ""
    site_id: str = ""  # an LMS's number that holds for all sheets
    links: tuple[str, ...] = ()  # further ids; who shares one is the same person
    team: str = ""
    has_moved: bool = False  # into or out of that team, after its work came
    has_joined: bool = False  # so that the account's files are only copies of that team's
    due: datetime | None = None  # the student's own deadline in Moodle
    is_group: bool = False
    is_account: bool = False
    maybe_staff: bool = False  # on a list from Moodle, which tells no roles
    assignment: int = 0  # in Moodle, where a sheet may have several, each of which names a person once
    former: frozenset[str] = frozenset()  # the person's keys on earlier lists
    aliases: frozenset[str] = frozenset()  # the addresses and keys of names that those lists gave the person

    @property
    def keys(self) -> frozenset[str]:
        return self.former | {self.key}

    @property
    def name_keys(self) -> set[str]:
        return set() if self.is_group else {key for name in self.names for key in name_keys(name)}

    @property
    def names_and_address(self) -> set[str]:
        return {*self.name_keys, self.email.casefold()} - {""}

    @property
    def number(self) -> str:
        """A spreadsheet may have eaten the leading zeros."""
        return self.matriculation.lstrip("0").casefold()


@dataclass(frozen=True)
class Person:
    mentions: tuple[Mention, ...]  # accounts first

    @property
    def key(self) -> str:
        return self.mentions[0].key

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(key for mention in self.mentions for key in mention.keys)

    @property
    def label(self) -> str:
        return self.mentions[0].label

    @cached_property
    def name(self) -> str:
        named = [m for m in self.mentions if m.names]
        trust = {"folder": -2, "ilias": -1}  # ILIAS respells all that is not ASCII
        best = max(named, key=lambda m: (trust.get(m.kind, 0), m.sheet, not m.is_account), default=None)
        return best.names[-1] if best else self.label

    @property
    def name_keys(self) -> set[str]:
        return {key for mention in self.mentions for key in mention.name_keys}

    @property
    def matriculation(self) -> str:
        listed = [m for m in self.mentions if m.matriculation]
        best = max(listed, key=lambda m: (m.kind == "list", m.sheet), default=None)
        return max((m.matriculation for m in listed if best and m.number == best.number), key=len, default="")

    @property
    def email(self) -> str:
        return next((mention.email for mention in self.mentions if mention.email), "")

    @property
    def is_group(self) -> bool:
        return any(mention.is_group for mention in self.mentions)

    @cached_property
    def is_anonymous(self) -> bool:
        return not any(m.names or m.matriculation or m.email for m in self.mentions)


@dataclass(frozen=True)
class Unsure:
    """A question on who is who."""

    person: Person
    others: tuple[Person, ...]  # who may be the same; not listed under blind marking, where anyone may
    why: str
