"""Marking by task, from the page to the outputs."""

import base64
import json
import shutil
from dataclasses import replace

import pytest

from coursekit.course.folder import load_course
from coursekit.grader.judge.results import Mistake, TaskResult
from coursekit.marking.groups import PER_SCREEN, READ_AHEAD, AnswerGroup, Member, groups_of, screen_of
from coursekit.marking.marks import Mark, given_before
from coursekit.records.standing import TaskGrade
from tests.coursekit.grading import markdown
from tests.coursekit.marking.cohort import FIRST, HTML, RIGHT, Marker, hand_in, notebook

DOUBT, WRITTEN = "/own/task/double", "/own/task/why"
THREE = ("Ben Beispiel", "Clara Muster", "Dora O'Probe")


def points(marker, task="double", names=THREE):
    return [marker.row(name)[task] for name in names]


def test_a_group_shows_the_doubt_and_each_different_code_once(lecturer):
    lecturer.open(DOUBT)
    assert lecturer.text(".doubt h2") == "Needs a module, a file or a magic that is missing here"
    first, second = (" ".join(answer.text.split()) for answer in lecturer.page.select(".answer"))
    assert all(
        part in first for part in ("Ben Beispiel", "Clara Muster", "fremd.mal(x, 2)", "ModuleNotFoundError")
    )
    assert HTML in second and "Dora O'Probe" in second and "fremd.mal(x, 3)" in second
    assert lecturer.page.select_one("#points")["value"] == "0"
    assert not lecturer.page.select("[name=rest]")


def test_one_mark_reaches_the_whole_group_and_all_outputs_and_is_undone_at_once(lecturer):
    lecturer.open(DOUBT).press("Save", points=" 2,5 ", comment=f"Fast *richtig* {HTML}")
    assert lecturer.text("h1") == "Begründen"
    assert points(lecturer) == ["2.5"] * 3
    feedback = lecturer.outputs().page("Ben Beispiel_301")
    assert "<em>richtig</em>" in feedback and HTML not in feedback
    lecturer.press("Save", points="3").press("Save", points="1")
    assert (lecturer.row("Clara Muster")["status"], lecturer.row("Clara Muster")["lms"]) == ("ok", "3,50")
    for _ in range(3):
        lecturer.press("Undo")
    assert lecturer.text("h1") == "Verdoppeln"
    assert (points(lecturer), lecturer.row("Clara Muster")["lms"]) == (["0"] * 3, "")


def test_whoever_is_left_out_comes_next_and_gets_the_earlier_mark_offered(lecturer):
    lecturer.open(DOUBT).press("Save", points="4", comment="Gut", person=[lecturer.ticket("Ben Beispiel")])
    assert "Ben Beispiel" not in lecturer.text(".answer") and "Clara Muster" in lecturer.text(".answer")
    assert lecturer.text(".earlier") == "4 Gut"
    assert points(lecturer) == ["4", "0", "0"]


@pytest.mark.parametrize(("given", "worth", "offered"), [(3, 4, 3), (4, 2, 2), (0, 2, 0), (3, 2, None)])
def test_a_mark_for_the_same_doubt_is_offered_on_other_tasks_but_no_points_are_guessed(
    lecturer, given, worth, offered
):
    lecturer.open(DOUBT).press("Save", points=str(given), comment="Ohne fremde Module")
    folder = lecturer.desk.folders["own"]
    marked = next(s for s in folder.handed_in if s.tasks and s.tasks[0].comment)
    other = replace(marked.tasks[0].task, name="other", points=worth)
    group = AnswerGroup("", [Member(marked, TaskGrade(other, marked.tasks[0].result))])
    assert given_before(group, folder.handed_in) == [Mark(offered, "Ohne fremde Module")]


def test_accepting_settles_the_doubt_and_leaves_the_points_to_the_test(lecturer):
    lecturer.open(DOUBT).press("Save")
    assert "module" not in lecturer.row("Dora O'Probe")["note"]
    assert "by hand" not in lecturer.person("Dora").text("table")


def test_one_persons_mark_can_be_changed_and_given_back_to_the_test(lecturer):
    lecturer.open(DOUBT).press("Save", points="2")
    lecturer.person("clara").follow("Verdoppeln").press("Save", points="1.")
    assert (lecturer.text("h1"), points(lecturer)) == ("Clara Muster", ["2", "1", "2"])
    lecturer.follow("Verdoppeln").press("Save", points="")
    assert points(lecturer) == ["2", "0", "2"]


@pytest.mark.parametrize("typed", ["25", "-1", "2,5,1", "nan", "1e0", "zwei", ""])
def test_bad_points_save_nothing_and_lose_no_comment(lecturer, typed):
    lecturer.open(DOUBT).press(
        "Save", points=typed, comment="Lang überlegt", person=[lecturer.ticket("Dora")]
    )
    assert lecturer.status == 400
    assert ("from 0 to 4" if typed else "Type the points") in lecturer.text("[role=alert]")
    assert lecturer.text("#comment") == "Lang überlegt"
    assert len(lecturer.page.select("[name=person][checked]")) == 1
    assert not lecturer.desk.folders["own"].results.steps()


def test_written_answers_come_one_text_at_a_time(lecturer):
    screens = [
        lecturer.open(WRITTEN).text(".answer"),
        *(lecturer.follow("Skip").text(".answer") for _ in range(2)),
    ]
    assert [[name for name in FIRST if name in screen] for screen in screens] == [
        ["Anna Alt"],
        [*THREE[:2]],
        [THREE[2]],
    ]
    assert "Warum ist das so?" in lecturer.text("#question-written") and "Weil darum." in lecturer.text(
        "#model"
    )


def test_equal_words_with_a_photo_beside_them_are_marked_apart(root):
    lecturer = Marker(root, "zwei").open("/zwei/task/why")
    assert (
        base64.b64decode(lecturer.page.select_one(".answer img")["src"].partition(",")[2])
        == b"Clara Muster" * 5000
    )
    lecturer.press("Save", points="3")
    assert points(lecturer, "why", THREE[1:]) == ["3", ""]


def test_a_written_answer_outside_of_its_cell_needs_the_lecturer_and_is_shown(root):
    def written(text, at, extra):
        filled = json.loads(notebook(load_course(root), RIGHT, text, "zwei"))
        if at is None:
            filled["cells"][-2]["source"] += f"\n{extra}"
        else:
            filled["cells"].insert(at, markdown(extra))
        return [json.dumps(filled).encode()]

    places = {"Davor": (None, -1), "In Frage": (None, None), "Oben": ("S. o.", 0), "Auch oben": ("S. o.", 0)}
    hand_in(root, "zwei", {name: written(*place, f"Grund {name}") for name, place in places.items()})
    lecturer = Marker(root, "zwei").open("/zwei/task/why")
    screens = [lecturer.text(".answer"), *(lecturer.follow("Skip").text(".answer") for _ in range(3))]
    assert sorted([name for name in places if f"Grund {name}" in screen] for screen in screens) == sorted(
        [name] for name in places
    )


def test_a_comment_is_not_lost_if_another_marker_was_quicker(lecturer, root):
    lecturer.open(DOUBT)
    Marker(root, "own", marker="Max").open(DOUBT).press("Save", points="1")
    assert "Lang überlegt" in lecturer.press("Save", points="3", comment="Lang überlegt").text("[role=alert]")
    assert points(lecturer) == ["1"] * 3


def test_a_mark_does_not_reach_a_file_that_came_after_the_page_was_shown(lecturer, root):
    lecturer.open(WRITTEN).press("Save", points="1", comment="Zu knapp")
    hand_in(
        root,
        "own",
        FIRST | {name: [(FIRST[name][0][0], "Ganz neu.")] for name in ("Anna Alt", "Ben Beispiel")},
    )
    lecturer.press("Save", points="0")
    assert "Nothing was saved" in lecturer.text("[role=alert]")
    assert points(lecturer, "why") == [""] * 3
    lecturer.person("Anna").follow("Begründen")
    assert "earlier submission" in lecturer.text(".doubt") and "Zu knapp" in lecturer.text(".doubt")
    assert "Ganz neu." in lecturer.text(".answer") and "Es gilt" in lecturer.text(".answer details")
    assert lecturer.press("Save", points="3", comment="").row("Anna Alt")["lms"] == "7,00"


def test_two_tutors_conflict_is_shown_beside_the_code_and_settled_there(lecturer, root):
    shutil.copytree(root / "own", root / "copy")
    Marker(root, "copy", marker="Max").open(DOUBT).press("Save", points="1", comment="Wenig")
    lecturer.open(DOUBT).press("Save", points="3")
    shutil.copytree(root / "copy/decisions", root / "own/decisions", dirs_exist_ok=True)
    shown = lecturer.open(DOUBT).text(".doubt")
    assert all(part in shown for part in ("disagree", "Erika", "3 points", "Max", "1 point"))
    lecturer.press("Save", points="2")
    assert points(lecturer) == ["2"] * 3
    assert "disagree" not in lecturer.row("Ben Beispiel")["note"]


def test_a_screen_holds_few_answers_and_only_proven_groups_offer_the_rest(lecturer):
    folder = lecturer.desk.folders["own"]
    task, standing = folder.sheet.tasks[0], next(s for s in folder.handed_in if not s.questions or s.tasks)

    def group(state, *mistakes, size=1):
        result = TaskResult(task.name, state, mistakes=tuple(Mistake(name, "") for name in mistakes))
        tasks = (replace(standing.tasks[0], result=result),)
        (found,) = groups_of(task, [replace(standing, tasks=tasks, questions=()) for _ in range(size)])
        return found

    assert group("right").is_proven and group("wrong", "fp-fn-swapped").is_proven
    assert not any(
        group("wrong", *names).is_proven for names in ([], ["prints"], ["fp-fn-swapped", "approach"])
    )
    read = []
    screen = screen_of(
        group("right", size=500), 0, lambda m: read.append(m) or str(len(read)), lambda m: False
    )
    assert (len(screen.same), screen.after, len(read)) == (PER_SCREEN, PER_SCREEN, READ_AHEAD)
