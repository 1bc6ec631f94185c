"""Regrouping in Moodle moves no points unasked, also where each member has a folder."""

import pytest

from coursekit.lms.layouts.moodle import name_other_groups
from coursekit.records.decisions import Accept, Choose, Group
from tests.coursekit.lms.made_up_lms import row
from tests.coursekit.records.office import RIGHT, WRONG

NAMES = "Anna Alt", "Ben Beispiel", "Cem Dritt", "Dora Viert"
WORK = {"A": RIGHT, "B": WRONG}
ANNA, BEN, CEM, DORA = (f"own:moodle:{number}" for number in range(1, 5))


def graded(office, groups, work=WORK, shown=None):
    """Grade the download for these groups. The worksheet may show others."""
    members = enumerate(zip(NAMES, groups, strict=True), 1)
    files = {f"{group}-{name}_{number}": work[group] for number, (name, group) in members if group in work}
    listed = groups if shown is None else shown
    office.grade_moodle(files, [row(i + 1, NAMES[i], str(i + 1), group=g) for i, g in enumerate(listed)])
    return outcomes(office)


def outcomes(office):
    return [" ".join(line.split()[-2:]) for line in sorted(office.admitted())]


def accept(office, key):
    standing = office.open().standings()[key]
    office.decide(Accept(key, standing.file, tuple(question.id for question in standing.questions)))


@pytest.mark.parametrize("worksheet_came_first", [False, True])
def test_the_first_groups_work_stays_and_the_lecturer_is_asked(office, worksheet_came_first):
    assert graded(office, "AABC") == ["4 yes", "4 yes", "0 no", "0 no"]
    if worksheet_came_first:
        graded(office, "AABC", shown="ABBA")
    assert graded(office, "ABBA") == ["4 yes", "4 open", "0 no", "4 open"]
    assert office.open().standings()[ANNA].note.count("has changed Moodle groups") == 2
    accept(office, ANNA)
    assert graded(office, "ABBA") == ["4 yes", "4 yes", "0 no", "4 yes"]


@pytest.mark.parametrize("shown", ["", "AABC"])
def test_the_folders_name_shows_a_move_without_a_fresh_worksheet(office, shown):
    graded(office, "AABC")
    assert graded(office, "ABBC", shown=shown) == ["4 yes", "4 open", "0 no", "0 no"]


def test_the_lecturer_can_give_those_who_moved_another_group(office):
    graded(office, "AABC")
    graded(office, "ABBA")
    office.decide(Group((BEN, CEM)), Group((DORA,)))
    cem = office.open().standings()[CEM]
    office.decide(Choose(CEM, cem.file, tuple(version.digest for version in cem.versions)))
    assert outcomes(office) == ["4 yes", "0 no", "0 no", "0 no"]
    assert not any(standing.questions for standing in office.open().standings().values())


def test_a_further_file_of_one_who_moved_is_asked_about(office):
    graded(office, "AABC")
    graded(office, "AAAC")
    accept(office, CEM)
    assert outcomes(office)[2] == "0 no"
    assert graded(office, "AAAC", {"A": f"{RIGHT} # v2"})[2] == "0 open"


def test_new_uploads_new_groups_and_new_names_of_groups_are_no_move(office):
    graded(office, "AABC")
    assert graded(office, "XXBD", {"X": RIGHT, "B": RIGHT, "D": RIGHT}) == ["4 yes"] * 4
    assert not any(standing.questions for standing in office.open().standings().values())


@pytest.mark.parametrize(
    ("one", "other", "is_moved"),
    [
        ("1-Anna Alt", "11-Anna Alt", True),
        ("Team-1-Anna-Lena Alt", "Team-2-Anna-Lena Alt", True),
        ("A-Anna Alt", "B-Anna Neu", True),
        ("A-Anna Alt", "A-Anna Alt-Neu", False),
        ("Anna Alt", "Anna Neu-Alt", False),
        ("Anna-Lena Alt", "Anna-Lena Neu", False),
    ],
)
def test_a_new_name_is_no_new_group(one, other, is_moved):
    assert name_other_groups(one, other) == name_other_groups(other, one) == is_moved
