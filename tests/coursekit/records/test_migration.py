"""Results folders that the releases wrote, with their own code, open whole."""

import shutil
import zipfile

import pytest

from coursekit.records.decisions import Points, Undo, of_kind
from tests.coursekit.lms.made_up_lms import row
from tests.coursekit.records.office import DOUBTFUL, ERIKA, MAX, RIGHT, WRONG, Graded, Office, without_sandbox
from tests.coursekit.releases import FORMAT_1, FORMAT_3, release_of

WRITER, TWICE, AGAIN, BROKEN = "Wera Text_13", "Theo Zwei_14", "Nora Neu_15", "Karl Kaputt_16"
EXPECTED = {
    ERIKA: ("ok", "2.5", "2,50"),
    BROKEN: ("unreadable", "", ""),
    MAX: ("ok", "0", "0,00"),
    AGAIN: ("review", "1", ""),
    TWICE: ("ok", "4", "4,00"),
    WRITER: ("ok", "6", "6,00"),
}


# Format 3 kept the files, and had its marks in the journal already.
ONLY_FORMAT_1 = pytest.mark.parametrize("written", [FORMAT_1], indirect=True)


def people(office):
    return {
        ERIKA: DOUBTFUL,
        MAX: DOUBTFUL + "  # auch",
        WRITER: [office.notebook(RIGHT, "Darum.")],
        TWICE: [office.notebook(WRONG), office.notebook(RIGHT)],
        AGAIN: WRONG + "  # neu",
        BROKEN: ["{"],
    }


@pytest.fixture(scope="module", params=[FORMAT_1, FORMAT_3])
def written(request, released_course, tmp_path_factory):
    """With marks, comments, confirmations, a mark for an earlier file, and one that no run has read yet."""
    course = release_of(request.param, tmp_path_factory.mktemp("release"))
    office = Office(shutil.copytree(released_course, tmp_path_factory.mktemp("old") / "kurs"))
    command = "grade", "own", "in.zip", "--worksheet=in.csv", "--out=out", "--jobs=1"
    office.download(people(office) | {AGAIN: WRONG})
    course(office.root, *command)
    office.enter_in_formgrader(AGAIN, 1)
    office.download(people(office))
    course(office.root, *command, *(f"--confirm={student}" for student in (ERIKA, MAX, TWICE)))
    office.enter_in_formgrader(ERIKA, 2.5, "Fast richtig.")
    course(office.root, *command)
    before = Graded(office.out)
    assert {student: before.of(student) for student in before.rows} == EXPECTED | {
        WRITER: ("review", "4", "")
    }
    office.enter_in_formgrader(WRITER, 2, "Gut begründet.", task="why", box="why")
    return office.root


@pytest.fixture
def old(written, tmp_path):
    return Office(shutil.copytree(written, tmp_path / "kurs"))


def assert_whole(results, expected=EXPECTED, erika=ERIKA):
    assert {student: results.of(student) for student in results.rows} == expected
    assert "Fast richtig." in results.feedback(erika)
    assert "Gut begründet." in results.feedback(WRITER)


def test_the_usual_command_keeps_every_decision(old):
    assert_whole(old.grade())
    (old.out / "gradebook.db").unlink()
    assert_whole(old.grade())
    assert old.grade(confirm=[AGAIN]).of(AGAIN) == ("ok", "1", "1,00")


def test_it_opens_without_its_download(old):
    standings = old.open().standings().values()
    found = {s.student: (s.status, "" if s.points is None else f"{s.points:g}") for s in standings}
    assert found == {student: row[:2] for student, row in EXPECTED.items()}


def test_a_new_name_with_the_first_run_after_the_update(old, monkeypatch):
    def renamed(entries):
        return {"Erika Neu_11" if student == ERIKA else student: entry for student, entry in entries.items()}

    without_sandbox(monkeypatch)
    assert_whole(old.grade(renamed(people(old))), renamed(EXPECTED), "Erika Neu_11")


def test_a_new_file_with_the_first_run_after_the_update_is_a_question(old, monkeypatch):
    without_sandbox(monkeypatch)
    results = old.grade(people(old) | dict.fromkeys((ERIKA, MAX), DOUBTFUL + " + 0"), confirm=[MAX])
    assert (results.of(ERIKA), results.of(MAX)) == (("review", "2.5", ""), ("review", "0", ""))


@ONLY_FORMAT_1
def test_confirm_settles_a_result_that_cannot_be_graded_again(old, monkeypatch):
    without_sandbox(monkeypatch)
    (old.root / "_config.yml").write_text("title: Kurs\ncourse:\n  cpu_seconds: 9")
    assert "graded with earlier tests" in old.grade({MAX: people(old)[MAX]}).rows[ERIKA]["note"]
    assert old.grade(confirm=[ERIKA]).of(ERIKA)[:2] == ("ok", "2.5")


@ONLY_FORMAT_1
def test_copies_that_were_migrated_apart_merge(old, monkeypatch):
    without_sandbox(monkeypatch)
    tutor = old.copy_for("Tina")
    tutor.enter_in_formgrader(MAX, 3)  # so that the two gradebooks differ
    tutor.mark(ERIKA, 2)
    old.grade()
    old.take_decisions_of(tutor)
    assert_whole(old.grade(), EXPECTED | {MAX: ("ok", "3", "3,00"), ERIKA: ("ok", "2", "2,00")})
    entered = (s for s in tutor.open().steps() if s.why == "entered in the formgrader")
    latest = max(entered, key=lambda step: step.at)
    assert old.decide(Undo(latest.id)).of(WRITER) == EXPECTED[WRITER]
    old.decide(Undo(old.step.id))
    marks = (d for d in of_kind(Points, old.open().decisions()) if d.action.task == "why")
    assert old.decide(Undo(next(marks).id)).of(WRITER) == ("review", "4", "")


def test_the_worksheet_follows_a_mark_without_another_command(old):
    assert old.mark(MAX, 3).of(MAX) == ("ok", "3", "3,00")


MEMBERS = "Gruppe A-Anna Alt_11", "Gruppe A-Ben Beispiel_12"
STUDIP_LIST = "Name;Größe;Vorname;Nachname;Downloads;Datum;Pfad\nJoão.ipynb;1;João;Silva;0;-;João.ipynb\n"


@pytest.fixture(scope="module")
def first_release(tmp_path_factory):
    return release_of(FORMAT_1, tmp_path_factory.mktemp("release"))


@pytest.mark.parametrize(
    ("entries", "marked", "points"),
    [
        (
            [
                "B/Abgaben/Alt_Anna_aa_1/a.ipynb",
                "B/Abgaben/Alt_Ben_ba_2/a.ipynb",
                "B/Abgaben/__ahin_Emre_es_12/a.ipynb",
            ],
            "*ahin*",
            ["0", "0", "3"],
        ),
        (["JoQo.ipynb", "archive_filelist.csv"], "Jo*", ["3"]),
    ],
)
def test_a_mark_stays_with_a_student_whose_name_the_release_misread(
    first_release, office, entries, marked, points
):
    with zipfile.ZipFile(download := office.root / "lms.zip", "w") as archive:
        for name in entries:
            archive.writestr(name, STUDIP_LIST if name.endswith(".csv") else office.notebook(WRONG))
    download.write_bytes(download.read_bytes().replace(b"JoQo", "João".encode("cp850")))
    first_release(office.root, "grade", "own", "lms.zip", "--out=out", "--jobs=1")
    office.enter_in_formgrader(next((office.out / "autograded").glob(marked)).name, 3)
    for _ in range(2):
        rows = office.grade(source="lms.zip").rows.values()
        assert sorted((row["status"], row["points"]) for row in rows) == [("ok", each) for each in points]


def test_a_mark_for_one_member_of_a_group_stays_with_that_member(first_release, office):
    files = dict.fromkeys(MEMBERS, RIGHT)
    rows = [row(11, "Anna Alt", group="Gruppe A"), row(12, "Ben Beispiel", group="Gruppe A")]
    Office(office.root, "unused").grade_moodle(files, rows)
    first_release(
        office.root, "grade", "own", "moodle.zip", "--worksheet=moodle.csv", "--out=out", "--jobs=1"
    )
    office.enter_in_formgrader(next((office.out / "autograded").glob("*Anna*")).name, 0)
    graded = office.grade_moodle(files, rows)
    assert [graded.of(member)[:2] for member in MEMBERS] == [("ok", "0"), ("ok", "4")]
