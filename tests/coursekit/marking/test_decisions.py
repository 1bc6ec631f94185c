"""The lecturer's other decisions: on files, people, rules and admission, and undoing them."""

import csv
import io
import shutil

import pytest

from coursekit.course.folder import load_course
from coursekit.errors import CourseError
from tests.coursekit.marking.cohort import RIGHT, Marker, notebook, open_desk


def test_the_overview_counts_what_needs_the_lecturer_and_answering_leads_through_all_of_it(root):
    lecturer = Marker(root, "own", "zwei")
    assert lecturer.text("h1") == "13 things need you"
    lecturer.follow("Start")
    met = []
    while not lecturer.address.startswith("/?") and len(met) < 20:
        met.append(lecturer.text("h1").partition(":")[0])
        lecturer.press("Save", {"points": "1", "choice": "0"})
    questions = ["Who is who", "Proposed partners", "Which file counts", "Unreadable files"]
    assert sorted(met) == sorted([*questions, "Verdoppeln", *["Begründen"] * 5])
    assert lecturer.text("h1") == "Nothing needs you"
    assert {row["status"] for row in lecturer.outputs().rows.values()} == {"ok"}


def test_the_lecturer_sees_where_two_files_differ_and_chooses_one(lecturer):
    assert lecturer.row("Emil Zweifach")["double"] == "4"
    lecturer.follow("Which file counts")
    assert [line.text.strip() for line in lecturer.page.select("mark")] == ["return x + x", "return x"]
    assert lecturer.choose("own.ipynb counts").row("Emil Zweifach")["lms"] == "0,00"
    lecturer.person("Emil").press("Let this one count")
    assert lecturer.row("Emil Zweifach")["lms"] == "4,00"


def test_a_mailed_file_is_graded_at_once_and_can_be_undone(lecturer, root):
    data = notebook(load_course(root), RIGHT)
    lecturer.person("Gina").press("Add and grade", file=(io.BytesIO(data), "../per Mail.ipynb"))
    assert "4 of 7 points" in lecturer.text("main")
    assert lecturer.row("Gina Ohne")["lms"] == "4,00"
    download = lecturer.client.get(lecturer.page.find("a", string="download")["href"])
    assert (download.data, download.headers["Content-Disposition"][:10]) == (data, "attachment")
    assert lecturer.press("Undo").row("Gina Ohne") is None


def test_someone_whom_no_download_names_is_added_with_a_mailed_file(lecturer, root):
    assert "Anna Alt_300 is on" in lecturer.follow("People").press("Add this", name="alt, anna").text(
        "[role=alert]"
    )
    lecturer.press("Add this", name="Ida  Post", number="007")
    lecturer.press("Add and grade", file=(io.BytesIO(notebook(load_course(root), RIGHT)), "own.ipynb"))
    assert lecturer.outputs().rows["Ida Post"]["points"] == "4"
    assert "007" in lecturer.open("/admission?q=ida").text("td")


def test_a_persons_page_that_is_out_of_date_overrules_nobody(lecturer, root):
    lecturer.person("Fritz")
    Marker(root, "own", marker="Max").person("Fritz").press("Save the points", {"task double": "3"})
    assert "Nothing was saved" in lecturer.press("Save the points", {"task why": "1"}).text("[role=alert]")
    assert lecturer.row("Fritz Kaputt")["double"] == "3"


def test_the_lecturer_admits_and_excuses_on_the_list_and_one_undo_reaches_all_folders(root):
    def ben():
        rows = csv.DictReader(lecturer.client.get("/admission.csv").text.lstrip("\ufeff").splitlines())
        return next(row["admitted"] for row in rows if row["name"] == "Ben Beispiel")

    lecturer = Marker(root, "own", "zwei")
    assert ben() == "open"
    assert lecturer.open("/admission?pass=200/3&q=ben").text("td .wrong") == ben() == "no"
    assert "Ben Beispiel: admitted by hand" in lecturer.press("Admit").text("[role=status]")
    assert ben() == "yes"
    lecturer.press("Undo")
    assert ben() == "no"
    lecturer.press("Admit").follow("History").follow("Change").press("Leave it to the points")
    assert ben() == "no"
    assert "4 / 14" in lecturer.open("/admission?pass=50&q=emil").text("td")
    assert "excused 4 / 7 open" in lecturer.press("Excuse from zwei").text("td")
    assert "4 / 14" in lecturer.press("Undo").text("td")
    assert "no percentage" in lecturer.open("/admission?pass=halb").text("[role=alert]")


def test_signs_of_copying_stand_side_by_side_and_a_note_changes_nothing(root):
    lecturer = Marker(root, "zwei")
    before = lecturer.outputs().rows
    lecturer.follow("Copying").follow("Clara Muster and Dora O'Probe")
    left, right = (side.select("mark") for side in lecturer.page.select(".sides > div"))
    assert "stapel" in str(left) and "liste" in str(right)
    assert "Gespräch am Montag" in lecturer.press("Looked at", why="Gespräch am Montag").text("table")
    assert lecturer.outputs().rows == before
    assert not any("Gespräch" in lecturer.outputs().page(student) for student in before)


def test_an_unreadable_file_gets_the_lecturers_points_and_comment(lecturer):
    lecturer.person("Fritz").press("Save the points", {"task double": "3,5", "task why": "1"})
    lecturer.press("Save the comment", comment="Vom Ausdruck bewertet")
    assert lecturer.row("Fritz Kaputt")["lms"] == "4,50"
    assert "Vom Ausdruck bewertet" in lecturer.outputs().feedback("Fritz Kaputt_305")


def test_a_removed_person_leaves_the_outputs_and_the_questions_until_taken_back(lecturer):
    assert lecturer.person("Fritz").press("Remove").row("Fritz Kaputt") is None
    assert "Unreadable" not in lecturer.open("/").text("main")
    assert lecturer.person("Fritz").press("Take back in").row("Fritz Kaputt")["status"] == "unreadable"


def test_a_name_in_a_notebook_counts_only_once_the_lecturer_accepts_it(lecturer):
    lecturer.person("Hans").follow("Verdoppeln").press("Save", points="2")
    assert lecturer.row("Gina Ohne") is None
    lecturer.open("/").follow("Proposed partners").press("Save")
    assert lecturer.text("pre") == "# zusammen mit Gina Ohne"
    assert "Pick a choice" in lecturer.text("[role=alert]")
    assert lecturer.choose("one group").row("Gina Ohne")["lms"] == "2,00"
    assert lecturer.person("Gina").press("Take out of the group").row("Gina Ohne") is None
    assert "fits 7 people" in lecturer.press("Add a partner", partner="_30").text("[role=alert]")
    assert lecturer.press("Add a partner", partner="spat, hans").row("Gina Ohne")["lms"] == "2,00"


def test_late_work_costs_what_the_lecturer_says_unless_it_has_an_extension(lecturer):
    lecturer.person("Hans").follow("Verdoppeln").press("Save", points="4")
    lecturer.follow("Rules").press("Save the deadline", percent="10")
    assert "needs a deadline" in lecturer.text("[role=alert]")
    lecturer.press("Save the deadline", due="2026-11-02T23:59", percent="")
    assert "Hans Spät" in lecturer.follow("1 late").text("main")
    assert lecturer.row("Hans Spät")["points"] == "4"
    lecturer.follow("Rules").press("Save the deadline", percent="12,5 %", per_day="on")
    assert lecturer.row("Hans Spät")["points"] == "3"
    assert lecturer.person("Hans").press("Extend", until="2026-11-05T12:00").row("Hans Spät")["points"] == "4"


@pytest.mark.parametrize(("counts", "points"), [("dropped", "0"), ("bonus", "4")])
def test_a_task_is_dropped_or_made_a_bonus_for_everyone(lecturer, counts, points):
    lecturer.follow("Rules").press("Save the tasks", {"task double": counts})
    assert [lecturer.row("Anna Alt")[column] for column in ("points", "max_points")] == [points, "3"]
    assert lecturer.press("Undo").row("Anna Alt")["max_points"] == "7"


def test_markers_who_disagree_on_a_rule_are_asked(lecturer, root):
    shutil.copytree(root / "own", root / "copy")
    Marker(root, "copy", marker="Max").follow("Rules").press("Save the deadline", due="2026-11-09T12:00")
    lecturer.follow("Rules").press("Save the deadline", due="2026-11-02T12:00")
    shutil.copytree(root / "copy/decisions", root / "own/decisions", dirs_exist_ok=True)
    lecturer.open("/").follow("Markers disagree").choose("Max")
    assert "disagree" not in lecturer.open("/").text("table")
    assert lecturer.follow("Rules").page.select_one("[name=due]")["value"] == "2026-11-09T12:00"


def test_the_history_outlasts_the_command_and_undoes_and_redoes_any_step(lecturer, root):
    lecturer.person("Fritz").press("Remove", why="Testkonto")
    lecturer.person("Anna").press("Excuse from this sheet")
    later = Marker(root, "own", marker="Max").open("/history?q=fritz")
    assert "Erika own Fritz Kaputt: removed(Testkonto)" in later.text("td")
    assert "Anna" not in later.text("table")
    assert later.press("Undo").row("Fritz Kaputt")
    assert later.press("Redo").row("Fritz Kaputt") is None
    assert "excused" in later.row("Anna Alt")["note"]


def test_outputs_that_cannot_be_written_are_reported_and_caught_up(lecturer):
    (lecturer.out / "grades.csv").unlink()
    (lecturer.out / "grades.csv").mkdir()
    lecturer.person("Fritz").press("Remove").desk.outputs.catch_up()
    assert "saved, but the outputs are behind" in lecturer.open("/").text("#outputs")
    (lecturer.out / "grades.csv").rmdir()
    assert lecturer.row("Fritz Kaputt") is None


def test_two_folders_of_one_sheet_are_refused(root):
    shutil.copytree(root / "own", root / "copy")
    with pytest.raises(CourseError, match="both hold own"):
        open_desk(root, "own", "copy")


@pytest.mark.parametrize("address", ["/other/people", "/own/task/other", "/own/person?key=x", "/own/person"])
def test_a_wrong_address_leads_back(lecturer, address):
    assert lecturer.open(address).status in (400, 404)
    assert lecturer.follow("To the overview").status == 200
