import shutil

import openpyxl
import pytest

from coursekit.commands.cli import main
from coursekit.course.folder import load_course
from coursekit.records.decisions import Admit, Count, Excuse, Group, Remove, Same, Undo
from coursekit.records.folder import open_results
from tests.coursekit.grading import save
from tests.coursekit.lms.made_up_lms import grade_moodle, grade_zip, read_csv, row, tiny_course, work
from tests.coursekit.marking.cohort import Marker

BROKEN = "broken"
FORMULA = "=1+1 Zett"
# By matriculation number: the name, and the right tasks of blatt1 and blatt2.
PEOPLE = {
    "001": ("Erika Alt", "abcd", "a"),
    "002": ("Max Muster", "abcd", None),
    "003": ("Max Muster", "d", "ad"),
    "004": ("Bea Beispiel", "a", BROKEN),
    "005": ("Cem Page", "abcd", BROKEN),
    "006": (FORMULA, None, None),
}


@pytest.fixture(scope="module")
def semester(tmp_path_factory):
    """Erika marries before blatt2. Moodle numbers the participants anew for each sheet."""
    course = tiny_course(tmp_path_factory.mktemp("semester"), "blatt0", "blatt1", "blatt2")
    grade_moodle(course, "blatt0", {"Max Muster_1": work("blatt0")}, [row(1, "Max Muster", "003")])
    for week, sheet in enumerate(["blatt1", "blatt2"]):
        files, rows = {}, []
        for participant, (number, (name, *tasks)) in enumerate(PEOPLE.items(), 10 + 10 * week):
            name = name.replace("Alt", "Neu") if week else name
            rows.append(row(participant, name, number, grade="3,00" * (name == FORMULA and week)))
            if right := tasks[week]:
                files[f"{name}_{participant}"] = b"{" if right == BROKEN else work(sheet, right)
        grade_moodle(course, sheet, files, rows)
    return course


@pytest.fixture
def course(semester, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(semester, tmp_path / "course"))
    return tmp_path / "course"


@pytest.fixture
def total(course):
    def run(*flags, folders=("results",)):
        assert main(["total", *folders, "--out", "list.csv", *flags]) == 0
        return {cells.pop("id"): [*cells.values()] for cells in read_csv(course / "list.csv")}

    return run


def decide(course, sheet, action):
    """`action` is given each person's key by matriculation number."""
    results = open_results(load_course(course), course / "results" / sheet)
    results.decide([action({s.person.matriculation: key for key, s in results.standings().items()})])


def admitted(rows):
    return " ".join(rows[number][-1] for number in sorted(rows))


def test_the_list(total, course, capsys):
    assert total() == {
        "001": ["Erika Neu", "10", "1", "11", "20", "yes"],
        "002": ["Max Muster", "10", "", "10", "20", "yes"],
        "003": ["Max Muster", "4", "5", "9", "20", "no"],
        "004": ["Bea Beispiel", "1", "", "1", "20", "open"],
        "005": ["Cem Page", "10", "", "10", "20", "yes"],
        "006": [f"'{FORMULA}", "", "", "0", "20", "no"],
    }
    assert ",".join(read_csv(course / "list.csv")[0]) == "id,name,blatt1,blatt2,points,max_points,admitted"
    printed = capsys.readouterr().out
    assert "3 yes, 2 no, 1 open" in printed
    assert "Bea Beispiel (004): blatt2: " in printed
    assert f"blatt2: Moodle shows a submission or a grade that is not here for {FORMULA}" in printed
    assert "practice sheets never count: blatt0" in printed


def test_the_workbook_holds_text_as_text_and_points_as_numbers(course):
    assert main(["total", "results", "--out", "list.xlsx"]) == 0
    tab = openpyxl.load_workbook(course / "list.xlsx").worksheets[0]
    assert [cell.value for cell in tab[2]] == ["004", "Bea Beispiel", 1, None, 1, 20, "open"]
    assert [(cell.value, cell.data_type) for cell in tab[7][:2]] == [("006", "s"), (FORMULA, "s")]


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["--pass", "45"], "yes yes yes open yes no"),
        (["--pass", "55,5"], "no no no no open no"),
        (["--min-sheets", "2"], "yes no no open open no"),
        (["--pass", "40", "--min-sheets", "2", "--min-each", "40"], "no no yes no open no"),
    ],
)
def test_the_lecturers_rule(total, flags, expected):
    assert admitted(total(*flags)) == expected


def test_the_folders_order_and_repeats_do_not_matter(total):
    assert total(folders=["results/blatt2", "results/blatt1", "results/blatt2/"]) == total()


def test_sick_notes_and_admissions_by_hand_are_kept(total):
    rows = total("--excuse", "3", "blatt1", "--admit", "beispiel, bea")
    assert rows["003"] == ["Max Muster", "excused", "5", "5", "10", "yes"]
    assert admitted(rows) == "yes yes yes yes yes no"
    assert total() == rows
    assert total(folders=["results/blatt1"])["004"][-1] == "yes"


def test_a_sick_note_for_a_sheet_that_does_not_know_the_student(total, course):
    (course / "_config.yml").write_text("title: Kurs")
    assert total()["001"][-3:] == ["11", "30", "no"]
    rows = total("--excuse", "001", "blatt0")
    assert (len(rows), rows["001"]) == (6, ["Erika Neu", "excused", "10", "1", "11", "20", "yes"])


def test_decisions_from_the_marking_page(total, course):
    decide(course, "blatt1", lambda _: Count("blatt1_d", "bonus"))
    decide(course, "blatt2", lambda _: Count("blatt2_a", "dropped"))
    decide(course, "blatt2", lambda keys: Admit(keys["001"], False))
    for sheet in ("blatt1", "blatt2"):
        decide(course, sheet, lambda keys: Remove(keys["006"]))
    rows = total()
    assert rows["003"] == ["Max Muster", "4", "4", "8", "15", "yes"]
    assert admitted(rows) == "no yes yes open yes"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (
            ["results", "--admit", "004", "--admit", "Max Muster"],
            "fits 2 people; give one of their ids: 002, 003",
        ),
        (["results", "--admit", "Nobody"], "nobody on the list"),
        (["results", "--excuse", "001", "blatt0"], "one of blatt1, blatt2"),
        (["results", "--min-sheets", "3"], "only 2 count"),
        (["results/blatt0"], "only practice sheets"),
        (["results/blatt1", "copy"], "both hold blatt1"),
        (["solutions"], "has no results"),
        (["results", "--out", "list.pdf"], ".xlsx or .csv"),
        (["results", "--out", "results/blatt1/grades.csv"], "belongs to a sheet's results"),
        (["results", "--out", "results/blatt1/feedback/alle.csv"], "belongs to a sheet's results"),
    ],
)
def test_a_refusal_names_the_cause_and_saves_nothing(course, capsys, arguments, cause):
    shutil.copytree(course / "results/blatt1", course / "copy")
    assert main(["total", "--out", "list.csv", *arguments]) == 1
    assert cause in capsys.readouterr().err
    assert not [*course.glob("list.*"), *course.glob("results/*/decisions/*.jsonl")]


def test_a_partner_whom_a_notebook_names_is_open_until_the_lecturer_decides(total, course):
    rows = [row(1, "Erika Neu", "001"), row(2, "Max Muster", "002"), row(3, "Otto Ohne", "007")]
    files = {"Erika Neu_1": work("blatt3", more="# mit Otto Ohne")}
    grade_moodle(tiny_course(course, "blatt3"), "blatt3", files, rows)
    only = {"folders": ["results/blatt3"]}
    assert total(**only)["007"] == ["Otto Ohne", "", "0", "10", "open"]
    decide(course, "blatt3", lambda keys: Group((keys["001"], keys["007"])))
    assert admitted(total(**only)) == "yes no yes"
    decide(course, "blatt3", lambda keys: Group((keys["001"],)))
    assert admitted(total(**only)) == "yes no no"


def test_a_groups_work_without_the_worksheet_may_be_anybodys(total, course):
    entries = {"Gruppe A_7_assignsubmission_file/b.ipynb": work("blatt3")}
    grade_zip(tiny_course(course, "blatt3"), "blatt3", entries)
    rows = total()
    assert (rows["001"][-1], rows["006"][-1]) == ("open", "no")


def test_a_possible_twin_without_work_takes_nothing_away(total, course):
    save(course / "roster.csv", b"Matrikelnummer,Name\n008,Ida Maria Wolf\n")
    files, rows = {"Ida Wolf_1": work("blatt3")}, [row(1, "Ida Wolf")]
    grade_moodle(tiny_course(course, "blatt3"), "blatt3", files, rows, "--roster=roster.csv")
    assert admitted(total(folders=["results/blatt3"])) == "open yes"


def test_who_is_one_person_on_one_sheet_is_one_on_the_next(total, course):
    save(course / "roster.csv", b"Matrikelnummer,Name\n008,Ida Maria Wolf\n")
    folders = ["results/blatt3", "results/blatt4"]
    for sheet in ("blatt3", "blatt4"):
        files, rows = {"Ida Wolf_1": work(sheet, "bd" if sheet == "blatt3" else "a")}, [row(1, "Ida Wolf")]
        grade_moodle(tiny_course(course, sheet), sheet, files, rows, "--roster=roster.csv")
    decide(course, "blatt3", lambda keys: Same(keys[""], keys["008"]))
    decide(course, "blatt4", lambda keys: Excuse(keys["008"]))
    assert total(folders=folders) == {"008": ["Ida Wolf", "6", "excused", "6", "10", "yes"]}
    assert Marker(course, *folders).desk.asks() == []
    fourth = open_results(load_course(course), course / "results/blatt4")
    assert (len(fourth.standings()), fourth.unsure()) == (1, [])

    third = open_results(load_course(course), course / "results/blatt3")
    third.decide([Undo(third.steps()[0].id)])
    assert len(total(folders=folders)) == len(fourth.standings()) == 2


def test_a_purged_sheet_is_not_passed_over(course, capsys):
    assert main(["purge", "results/blatt2", "--yes"]) == 0
    assert main(["total", "results", "--out", "list.csv"]) == 1
    assert "blatt2 is purged" in capsys.readouterr().err
