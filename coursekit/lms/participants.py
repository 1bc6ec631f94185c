"""Read who takes part from an LMS's export or the exam office's list."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from coursekit.errors import CourseError, listed
from coursekit.lms import tables
from coursekit.lms.names import name_keys
from coursekit.lms.spreadsheet import is_error, is_not_available, refuse_error
from coursekit.lms.submissions import Participant

# A column's titles, in lower case and without all but letters. An earlier pattern is the better fit.
_TITLES = {
    "matriculation": (
        r"(im)?matr(ikel|ikulations|iculation)?(nummer|nr|number|no)?|(mtk|mat|m)(nr|no)",
        r"(student|studierenden|studenten|registration|enroll?ment)(id|nummer|nr|number|no)",
        r"id(nummer|number)",  # Moodle's field, which most universities fill with that number
    ),
    "first": (r"vornamen?|(first|given|fore)names?", r"rufname"),
    "last": (r"(nach|familien|zu|last|sur|family)name",),
    "name": (
        r"(vollstaendiger|voller|full|display)name|vor(name)?(und)?nachname|firstname(last|sur)name",
        r"(nach)?namevorname|(last|sur)namefirstname|name|student(in|name)?|studierender?|teilnehmer(in)?",
    ),
    "email": (r"e?mail(adresse|address)?", r"(uni|hochschul|university|student)e?mail(adresse|address)?"),
    "login": (r"(be)?nutzer(name|kennung)|(anmelde|user|login)name|login|kennung|account", r"(user|net)id"),
    # Not Gruppe, which mostly is a tutorial's.
    "group": (r"(abgabe)?team(name|nummer|nr|number|no|id)?|abgabegruppe|submission(group|team)",),
    "role": (r"(kurs|course)?(rollen?|roles?)(status)?", r"status|position"),
    "id": (r"id",),  # nbgrader's and our own lists: a matriculation number or a login
}
_ANY_TITLE = re.compile("|".join(pattern for patterns in _TITLES.values() for pattern in patterns))
_IDENTIFYING = {"matriculation", "last", "name", "email", "login"}
_NOTHING = re.compile(r"[-–—?./]*|n/?a|k\.? ?a\.?|keine|none|null", re.IGNORECASE)
_NO_TEAM = re.compile(
    r"[-–—_?!*#./0 ]+|nein|falsch|false|alleine?|einzel\w*|alone|solo|single"
    r"|(noch )?(kein\w*|ohne|no)( (team|gruppe|group|partner|angabe).*)?"
    r"|(noch )?(offen|unbekannt|unklar)|fehlt|n\.? ?[nv]\.?|tb[ad]|todo|open|unknown|nan",
    re.IGNORECASE,
)
_TICK = re.compile(r"x+|ja|yes|wahr|true|ok")
# As Moodle, ILIAS and Stud.IP call those who teach, in the form of `_letters`.
_STAFF = re.compile(
    r"(kurs|course|gruppen|group|nonediting)?"
    r"(trainer|teacher|dozent|dozierende|lehrende|lecturer|tutor|admin|administrator|manager)"
    r"(in|innen|en|r|s)?(ohnebearbeitungsrechte?)?"
)
# The titles in Moodle's export of participants, likewise.
_MOODLE_GROUPS = {"gruppen", "groups"}
_MOODLE_EMAIL = {"emailadresse", "emailaddress"}
_MOODLE_OTHERS = {
    *("vorname", "nachname", "anmeldename", "idnummer", "institution", "abteilung"),
    *("firstname", "lastname", "surname", "username", "idnumber", "department"),
}
_FOOTER = re.compile(
    r"(summe|(ins)?gesamt\w*|anzahl|total|sum|count|stand|seite|page|erstellt|exportiert|exported|printed)"
    r"(\b[^,]*[:0-9].*)?|[0-9]+ [a-z*/:]+",
    re.IGNORECASE,
)
_ROUNDED = re.compile(r"[0-9][.,][0-9]+E\+[0-9]+", re.IGNORECASE)
MAX_TEAM = 8
_ADVICE = "save it as `CSV UTF-8` or as .xlsx"


@dataclass(frozen=True)
class ParticipantList:
    people: tuple[Participant, ...]
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class Columns:
    places: dict[str, int]  # by role

    @classmethod
    def of(cls, header: Sequence[str]) -> Self:
        titles = [_title(text) for text in header]
        places = {}
        for role, patterns in _TITLES.items():
            fitting = (i for pattern in patterns for i, t in enumerate(titles) if re.fullmatch(pattern, t))
            if (place := next(fitting, None)) is not None:
                places[role] = place
        if "first" in places and "last" not in places and "name" in titles:
            places["last"] = titles.index("name")
        return cls(places)

    def person(self, cells: Sequence[str]) -> Participant:
        """Return whom the row names, leaving out error values."""
        cell = dict.fromkeys(_TITLES, "")
        cell |= {role: _clean(cells[i]) for role, i in self.places.items() if not is_error(cells[i])}
        name = f"{cell['first']} {cell['last']}".strip()
        if cell["name"] and not {"first", "last"} <= self.places.keys():
            last, _, first = cell["name"].partition(",")
            name = f"{first.strip()} {last.strip()}".strip()
        known = {role: "" if _NOTHING.fullmatch(text) else text for role, text in cell.items()}
        if known["id"].isdecimal() and "matriculation" not in self.places:
            known["matriculation"] = known["id"]
        elif re.fullmatch(r"[a-z][a-z0-9._-]*", known["id"]) and "login" not in self.places:
            known["login"] = known["id"]
        team = "" if _NO_TEAM.fullmatch(known["group"]) else known["group"]
        return Participant(name, _number(known["matriculation"]), known["email"], known["login"], team)

    def refuse_errors(self, where: str, header: Sequence[str], cells: Sequence[str]) -> None:
        """Refuse an error value in one of these columns. #N/A only says that there is nothing to enter."""
        for place in self.places.values():
            if not is_not_available(cells[place]):
                refuse_error(where, header[place], cells[place])

    def is_staff(self, cells: Sequence[str]) -> bool:
        """Return whether the row names roles, and only those of people who teach."""
        if "role" not in self.places:
            return False
        roles = re.split("[,;]", cells[self.places["role"]])
        return all(_STAFF.fullmatch(_letters(role)) for role in roles)


def read_participants(path: Path) -> ParticipantList:
    """Raises a `CourseError` that names the cause if the list cannot be read without guessing."""
    (_, header), *body = read_lines(path, "roster")
    columns = Columns.of(header)
    is_moodles = _is_moodles_export(header, columns)
    rows, skipped, staff = [], [], []
    for number, cells in _until_end_mark(body):
        person = replace(columns.person(cells), maybe_staff=is_moodles)
        tables.refuse_garbled(str(path), person.name)
        if _ROUNDED.fullmatch(person.matriculation):
            raise CourseError(
                f"{path}, line {number}: a spreadsheet has rounded the number {person.matriculation}; "
                "use the list as it was exported"
            )
        if _is_footer(cells):
            skipped.append(str(number))
            continue
        columns.refuse_errors(f"{path}, line {number}", header, cells)
        if not _is_person(person):
            skipped.append(str(number))
        elif columns.is_staff(cells):
            staff.append(person.name or person.email or person.login)
        elif cells != header:  # a printed list repeats it on each page
            rows.append((number, person))
    if not rows:
        raise CourseError(f"{path} lists nobody below its header{' but staff' if staff else ''}")
    people = _each_once(path, rows)
    warnings = list(_warnings(path, columns, people, skipped))
    if staff:
        warnings.append(f"{path}: left out, since their role is not a student's: {listed(staff)}")
    teams = [person.group for person in people if person.group]
    _refuse_placeholders(path, teams)
    if large := [team for team, size in Counter(teams).items() if size > MAX_TEAM]:
        warnings.append(f"{path}: its teams are left out, since {large[0]} has more than {MAX_TEAM} members")
        people = tuple(replace(person, group="") for person in people)
    return ParticipantList(people, tuple(warnings))


def read_lines(path: Path, what: str) -> list[tables.Line]:
    """Return the header and the rows of a CSV file or workbook whose columns name people."""
    data = tables.read_bytes(path, what)
    if data.startswith(tables.OLD_EXCEL_START):
        raise CourseError(f"{path} is an old .xls workbook or has a password; {_ADVICE}, without one")
    if data.startswith(tables.ZIP_START):
        tabs = tables.workbook_tables(str(path), data, _known)
        tabs = {tab: lines for tab, lines in tabs.items() if len(lines) > 1} or tabs
        best = max((_known(lines[0].cells) for lines in tabs.values()), default=0)
        lists = {tab: lines for tab, lines in tabs.items() if _known(lines[0].cells) == best}
        if len(lists) > 1:
            raise CourseError(
                f"{path} has a list in each of the tabs {', '.join(lists)}; keep or join them in one"
            )
        lines = next(iter(lists.values()), [])
    else:
        lines = tables.csv_lines(str(path), data, _known, _ADVICE)
    if not lines:
        raise CourseError(
            f"{path} has no header that names the people: give it columns such as Matrikelnummer, Nachname "
            "and Vorname, or Name, E-Mail or Login"
        )
    return lines


def _known(titles: Sequence[str]) -> int:
    roles = Columns.of(titles).places.keys()
    return len(roles) if roles & _IDENTIFYING else 0


def _is_moodles_export(header: Sequence[str], columns: Columns) -> bool:
    """Return whether the list is Moodle's. Newer versions add the groups; older ones have only its fields."""
    if not {"first", "last"} <= columns.places.keys():
        return False
    titles = {_letters(title) for title in header} - {""}
    if titles & _MOODLE_GROUPS:
        return True
    return bool(titles & _MOODLE_EMAIL) and titles <= _MOODLE_EMAIL | _MOODLE_OTHERS


def _until_end_mark(body: list[tables.Line]) -> Iterator[tables.Line]:
    for line in body:
        if "endhissheet" in (cell.strip().casefold() for cell in line.cells):  # the exam offices' HIS
            return
        yield line


def _is_footer(cells: list[str]) -> bool:
    """Return whether the row is a sum, a date or a remark below the list."""
    first, *more = (cell.strip() for cell in cells if cell.strip())
    rest = "".join(cell for cell in more if not is_error(cell))
    return bool(_FOOTER.fullmatch(first)) and not any(letter.isalpha() for letter in rest)


def _is_person(person: Participant) -> bool:
    is_number = re.search("[0-9]", person.matriculation) and " " not in person.matriculation
    return bool(is_number or re.search(r"[^\W\d]", person.name) or "@" in person.email or person.login)


def _each_once(path: Path, rows: list[tuple[int, Participant]]) -> tuple[Participant, ...]:
    """Some exports have a row per group. Rows with nothing but the same name may be namesakes, and stay."""
    seen: dict[str | int, tuple[int, Participant]] = {}
    for number, person in rows:
        has_digits = re.search("[0-9]", person.matriculation)
        person = person if has_digits else replace(person, matriculation="")
        key = person.matriculation or person.login.casefold() or person.email.casefold() or number
        first_number, first = seen.setdefault(key, (number, person))
        if (
            person.name not in ("", first.name)
            and first.name
            and not name_keys(first.name) & name_keys(person.name)
        ):
            raise CourseError(
                f"{path}: {key} is {first.name!r} in line {first_number}, "
                f"but {person.name!r} in line {number}"
            )
        if first.group and person.group and first.group.casefold() != person.group.casefold():
            raise CourseError(f"{path}: lines {first_number} and {number} put {key} into two teams")
        both = replace(first, name=first.name or person.name, group=first.group or person.group)
        seen[key] = first_number, both
    return tuple(person for _, person in seen.values())


def _refuse_placeholders(path: Path, entries: Sequence[str]) -> None:
    """Refuse an entry in the team column that several people share, but that may name no team.

    That is a tick, or an entry without a number that is unlike most others, as `später` among 1, 2 and 3.
    """
    sizes = Counter(entry.casefold() for entry in entries)
    shapes = Counter(map(_shape, sizes))
    for entry in entries:
        team, shape = entry.casefold(), _shape(entry.casefold())
        is_tick = _TICK.fullmatch(team) and not (team == "x" and sizes.keys() & {"w", "y"})  # lettered teams
        is_odd = shape != "numbered" and 2 * (shapes[shape] - 1) < len(sizes) - 1
        if sizes[team] > 1 and (is_tick or is_odd):
            raise CourseError(
                f"{path}: are the {sizes[team]} people with the team `{entry}` one team? "
                "If so, add a number to its name; if not, empty those cells"
            )


def _shape(team: str) -> str:
    if re.search("[0-9]", team):
        return "numbered"
    return "letter" if len(team) == 1 else "word"


def _warnings(
    path: Path, columns: Columns, people: Sequence[Participant], skipped: list[str]
) -> Iterator[str]:
    if skipped:
        yield f"{path}: lines that name no person are left out: {', '.join(skipped)}"
    if "first" in columns.places and not {"last", "name"} & columns.places.keys():
        yield f"{path} has first names but no surnames; their column should be called Nachname"
    numbers = [person.matriculation for person in people if person.matriculation]
    if not numbers:
        yield f"{path} has no matriculation numbers; their column should be called Matrikelnummer"
    elif "matriculation" not in columns.places:
        yield f"{path}: the column `id` is taken for the matriculation number"


def _title(text: str) -> str:
    """Of a title in two languages, the first."""
    whole = _letters(text)
    return whole if _ANY_TITLE.fullmatch(whole) else _letters(re.split(r"[/|\n]", text)[0])


def _letters(title: str) -> str:
    title = re.sub(r"\(.*\)", "", unicodedata.normalize("NFC", title)).casefold()
    return re.sub("[^a-z]", "", title.replace("ä", "ae").replace("ü", "ue"))


def _clean(cell: str) -> str:
    return " ".join(re.sub("[\u200b\ufeff]", "", unicodedata.normalize("NFC", cell)).split())


def _number(text: str) -> str:
    """Without what spreadsheets put around digits: `="0123"`, `'0123`, `123.0`, `1.234.567`."""
    digits = re.fullmatch(r"[='\"]*([0-9]+|[0-9]{1,3}(?:[., '][0-9]{3})+)(?:[.,]00?)?\"?", text)
    return re.sub("[^0-9]", "", digits[1]) if digits else text
