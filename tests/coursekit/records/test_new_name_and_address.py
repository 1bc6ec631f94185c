"""A student whose name and address have changed stands on the admission list once, or is asked about."""

import pytest

from coursekit.records.decisions import Same
from coursekit.records.people.person import Mention
from coursekit.records.people.table import people_of
from tests.coursekit.records.office import RIGHT, WRONG, Office

OLD, NEW, BEN = "Anna Alt", "Anna Neu", "Ben Beispiel"


@pytest.fixture
def second(office):
    return Office(office.root, "zwei")


def address(name):
    return f"{name.replace(' ', '.')}@uni.example"


def grade(office, sheet, work, listed=()):
    """`work` is by name, and those who are `listed` get the numbers from 1."""
    rows = "".join(f"{name},{number},{address(name)}\n" for number, name in enumerate(listed, 1))
    (roster := office.root / "liste.csv").write_text(f"Name,Matrikelnummer,E-Mail\n{rows}")
    labels = {name: f"{name}_{number}" for number, name in enumerate(work, 10 * len(sheet))}
    mails = {label: address(name) for name, label in labels.items()}
    people = {labels[name]: code for name, code in work.items()}
    office.grade(people, sheet, mails=mails, roster=roster if listed else None)


def test_an_updated_roster_keeps_what_the_earlier_one_has_joined(office, second):
    grade(office, "own", {OLD: RIGHT, BEN: RIGHT}, [OLD, BEN])
    grade(second, "zwei", {NEW: RIGHT, BEN: RIGHT}, [NEW, BEN])
    for listed in ([NEW, BEN], [NEW, BEN, "Cem Dritt"]):
        grade(office, "own", {OLD: RIGHT, BEN: RIGHT}, listed)
        assert office.admitted(second) - {"3 Cem Dritt 0 no"} == {f"1 {NEW} 8 yes", f"2 {BEN} 8 yes"}
        assert not office.open().unsure()


@pytest.mark.parametrize(
    ("new", "listed"),
    [(NEW, [OLD, BEN]), (NEW, [NEW, BEN]), (NEW, []), ("Kim Neu", [OLD, BEN]), ("Kim Neu", ["Kim Neu", BEN])],
)
def test_without_a_list_that_joins_them_the_lecturer_is_asked(office, second, new, listed):
    grade(office, "own", {OLD: RIGHT, BEN: RIGHT}, listed)
    grade(second, "zwei", {new: RIGHT, BEN: RIGHT}, listed)
    assert sorted(line[-6:] for line in office.admitted(second)) == [" 8 yes", "4 open", "4 open"]
    office.decide(Same("own:moodle:30", "zwei:moodle:40"))
    assert [line[-5:] for line in office.admitted(second)] == ["8 yes", "8 yes"]


@pytest.mark.parametrize("other", [BEN, "Anna Andere"])
def test_a_list_that_corrects_swapped_numbers_joins_nobody(office, other):
    for listed in ([OLD, other], [other, OLD]):
        grade(office, "own", {OLD: RIGHT, other: WRONG}, listed)
    assert office.admitted() == {f"2 {OLD} 4 yes", f"1 {other} 0 no"}


@pytest.mark.parametrize(("other", "work"), [(BEN, {}), ("Anna Andere", {"Anna Andere": WRONG})])
def test_a_number_that_goes_to_somebody_else_takes_no_work_along(office, other, work):
    for listed in ([OLD, "Cem Dritt"], [other, "Cem Dritt"]):
        grade(office, "own", {OLD: RIGHT, "Cem Dritt": RIGHT} | work, listed)
    assert f"{OLD}_30 {OLD} 4 yes" in office.admitted()


@pytest.mark.parametrize(("numbers", "has_work"), [(("1", "2"), True), (("", ""), False)])
def test_like_names_are_no_question_with_two_numbers_or_without_work(numbers, has_work):
    mentions = [
        Mention(name, sheet, "worksheet", name, (name,), number, address(name), is_account=has_work)
        for name, sheet, number in zip((OLD, NEW), ("own", "zwei"), numbers, strict=True)
    ]
    mentions += [Mention(s, s, "worksheet", BEN, (BEN,), "3", address(BEN)) for s in ("own", "zwei")]
    assert people_of(mentions, [])[1] == []


def test_a_namesake_on_a_later_list_gets_no_work_unasked(office):
    roster = office.root / "liste.csv"
    mails = {f"{OLD}_1": "1@uni.example", f"{BEN}_2": address(BEN)}
    for number in "13":
        roster.write_text(
            f"Name,Matrikelnummer,E-Mail\n{OLD},{number},{number}@uni.example\n{BEN},2,{address(BEN)}\n"
        )
        office.grade(dict.fromkeys(mails, RIGHT), mails=mails, roster=roster)
    assert f"3 {OLD} 0 open" in office.admitted()
