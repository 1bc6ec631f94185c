"""Her other decisions: on files, people, rules and admission, and undoing them."""

import csv
import io
import shutil

import pytest

from coursekit.course.folder import load_course
from coursekit.errors import CourseError
from tests.coursekit.marking.cohort import RIGHT, Marker, notebook, open_desk


def test_the_overview_counts_what_needs_her_and_answering_leads_through_all_of_it(root):
    her = Marker(root, "own", "zwei")
    assert her.text("h1") == "13 things need you"
    her.follow("Start")
    met = []
    while not her.address.startswith("/?") and len(met) < 20:
        met.append(her.text("h1").partition(":")[0])
        her.press("Save", {"points": "1", "choice": "0"})
    questions = ["Who is who", "Proposed partners", "Which file counts", "Unreadable files"]
    assert sorted(met) == sorted([*questions, "Verdoppeln", *["Begründen"] * 5])
    assert her.text("h1") == "Nothing needs you"
    assert {row["status"] for row in her.outputs().rows.values()} == {"ok"}


def test_she_sees_where_two_files_differ_and_chooses_one(her):
    assert her.row("Emil Zweifach")["double"] == "4"
    her.follow("Which file counts")
    assert [line.text.strip() for line in her.page.select("mark")] == ["return x + x", "return x"]
    assert her.choose("own.ipynb counts").row("Emil Zweifach")["lms"] == "0,00"
    her.person("Emil").press("Let this one count")
    assert her.row("Emil Zweifach")["lms"] == "4,00"


def test_a_mailed_file_is_graded_at_once_and_can_be_undone(her, root):
    data = notebook(load_course(root), RIGHT)
    her.person("Gina").press("Add and grade", file=(io.BytesIO(data), "../per Mail.ipynb"))
    assert "4 of 7 points" in her.text("main")
    assert her.row("Gina Ohne")["lms"] == "4,00"
    download = her.client.get(her.page.find("a", string="download")["href"])
    assert (download.data, download.headers["Content-Disposition"][:10]) == (data, "attachment")
    assert her.press("Undo").row("Gina Ohne") is None


def test_someone_whom_no_download_names_is_added_with_a_mailed_file(her, root):
    assert "Anna Alt_300 is on" in her.follow("People").press("Add this", name="alt, anna").text(
        "[role=alert]"
    )
    her.press("Add this", name="Ida  Post", number="007")
    her.press("Add and grade", file=(io.BytesIO(notebook(load_course(root), RIGHT)), "own.ipynb"))
    assert her.outputs().rows["Ida Post"]["points"] == "4"
    assert "007" in her.open("/admission?q=ida").text("td")


def test_a_persons_page_that_is_out_of_date_overrules_nobody(her, root):
    her.person("Fritz")
    Marker(root, "own", marker="Max").person("Fritz").press("Save the points", {"task double": "3"})
    assert "Nothing was saved" in her.press("Save the points", {"task why": "1"}).text("[role=alert]")
    assert her.row("Fritz Kaputt")["double"] == "3"


def test_she_admits_and_excuses_on_the_list_and_one_undo_reaches_all_folders(root):
    def ben():
        rows = csv.DictReader(her.client.get("/admission.csv").text.lstrip("\ufeff").splitlines())
        return next(row["admitted"] for row in rows if row["name"] == "Ben Beispiel")

    her = Marker(root, "own", "zwei")
    assert ben() == "open"
    assert her.open("/admission?pass=200/3&q=ben").text("td .wrong") == ben() == "no"
    assert "Ben Beispiel: admitted by hand" in her.press("Admit").text("[role=status]")
    assert ben() == "yes"
    her.press("Undo")
    assert ben() == "no"
    her.press("Admit").follow("History").follow("Change").press("Leave it to the points")
    assert ben() == "no"
    assert "4 / 14" in her.open("/admission?pass=50&q=emil").text("td")
    assert "excused 4 / 7 open" in her.press("Excuse from zwei").text("td")
    assert "4 / 14" in her.press("Undo").text("td")
    assert "no percentage" in her.open("/admission?pass=halb").text("[role=alert]")


def test_signs_of_copying_stand_side_by_side_and_her_note_changes_nothing(root):
    her = Marker(root, "zwei")
    before = her.outputs().rows
    her.follow("Copying").follow("Clara Muster and Dora O'Probe")
    left, right = (side.select("mark") for side in her.page.select(".sides > div"))
    assert "stapel" in str(left) and "liste" in str(right)
    assert "Gespräch am Montag" in her.press("Looked at", why="Gespräch am Montag").text("table")
    assert her.outputs().rows == before
    assert not any("Gespräch" in her.outputs().page(student) for student in before)


def test_an_unreadable_file_gets_her_own_points_and_comment(her):
    her.person("Fritz").press("Save the points", {"task double": "3,5", "task why": "1"})
    her.press("Save the comment", comment="Vom Ausdruck bewertet")
    assert her.row("Fritz Kaputt")["lms"] == "4,50"
    assert "Vom Ausdruck bewertet" in her.outputs().feedback("Fritz Kaputt_305")


def test_a_removed_person_leaves_the_outputs_and_the_questions_until_taken_back(her):
    assert her.person("Fritz").press("Remove").row("Fritz Kaputt") is None
    assert "Unreadable" not in her.open("/").text("main")
    assert her.person("Fritz").press("Take back in").row("Fritz Kaputt")["status"] == "unreadable"


def test_a_name_in_a_notebook_counts_only_once_she_accepts_it(her):
    her.person("Hans").follow("Verdoppeln").press("Save", points="2")
    assert her.row("Gina Ohne") is None
    her.open("/").follow("Proposed partners").press("Save")
    assert her.text("pre") == "# zusammen mit Gina Ohne"
    assert "Pick a choice" in her.text("[role=alert]")
    assert her.choose("one group").row("Gina Ohne")["lms"] == "2,00"
    assert her.person("Gina").press("Take out of the group").row("Gina Ohne") is None
    assert "fits 7 people" in her.press("Add a partner", partner="_30").text("[role=alert]")
    assert her.press("Add a partner", partner="spat, hans").row("Gina Ohne")["lms"] == "2,00"


def test_late_work_costs_what_she_says_unless_it_has_an_extension(her):
    her.person("Hans").follow("Verdoppeln").press("Save", points="4")
    her.follow("Rules").press("Save the deadline", percent="10")
    assert "needs a deadline" in her.text("[role=alert]")
    her.press("Save the deadline", due="2026-11-02T23:59", percent="")
    assert "Hans Spät" in her.follow("1 late").text("main")
    assert her.row("Hans Spät")["points"] == "4"
    her.follow("Rules").press("Save the deadline", percent="12,5 %", per_day="on")
    assert her.row("Hans Spät")["points"] == "3"
    assert her.person("Hans").press("Extend", until="2026-11-05T12:00").row("Hans Spät")["points"] == "4"


@pytest.mark.parametrize(("counts", "points"), [("dropped", "0"), ("bonus", "4")])
def test_a_task_is_dropped_or_made_a_bonus_for_everyone(her, counts, points):
    her.follow("Rules").press("Save the tasks", {"task double": counts})
    assert [her.row("Anna Alt")[column] for column in ("points", "max_points")] == [points, "3"]
    assert her.press("Undo").row("Anna Alt")["max_points"] == "7"


def test_markers_who_disagree_on_a_rule_are_asked(her, root):
    shutil.copytree(root / "own", root / "copy")
    Marker(root, "copy", marker="Max").follow("Rules").press("Save the deadline", due="2026-11-09T12:00")
    her.follow("Rules").press("Save the deadline", due="2026-11-02T12:00")
    shutil.copytree(root / "copy/decisions", root / "own/decisions", dirs_exist_ok=True)
    her.open("/").follow("Markers disagree").choose("Max")
    assert "disagree" not in her.open("/").text("table")
    assert her.follow("Rules").page.select_one("[name=due]")["value"] == "2026-11-09T12:00"


def test_the_history_outlasts_the_command_and_undoes_and_redoes_any_step(her, root):
    her.person("Fritz").press("Remove", why="Testkonto")
    her.person("Anna").press("Excuse from this sheet")
    later = Marker(root, "own", marker="Max").open("/history?q=fritz")
    assert "Erika own Fritz Kaputt: removed(Testkonto)" in later.text("td")
    assert "Anna" not in later.text("table")
    assert later.press("Undo").row("Fritz Kaputt")
    assert later.press("Redo").row("Fritz Kaputt") is None
    assert "excused" in later.row("Anna Alt")["note"]


def test_outputs_that_cannot_be_written_are_reported_and_caught_up(her):
    (her.out / "grades.csv").unlink()
    (her.out / "grades.csv").mkdir()
    her.person("Fritz").press("Remove").desk.outputs.catch_up()
    assert "saved, but the outputs are behind" in her.open("/").text("#outputs")
    (her.out / "grades.csv").rmdir()
    assert her.row("Fritz Kaputt") is None


def test_two_folders_of_one_sheet_are_refused(root):
    shutil.copytree(root / "own", root / "copy")
    with pytest.raises(CourseError, match="both hold own"):
        open_desk(root, "own", "copy")


@pytest.mark.parametrize("address", ["/other/people", "/own/task/other", "/own/person?key=x", "/own/person"])
def test_a_wrong_address_leads_back(her, address):
    assert her.open(address).status in (400, 404)
    assert her.follow("To the overview").status == 200
