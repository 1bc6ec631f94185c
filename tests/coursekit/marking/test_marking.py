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


def test_a_group_shows_the_doubt_and_each_different_code_once(her):
    her.open(DOUBT)
    assert her.text(".doubt h2") == "Needs a module, a file or a magic that is missing here"
    first, second = (" ".join(answer.text.split()) for answer in her.page.select(".answer"))
    assert all(
        part in first for part in ("Ben Beispiel", "Clara Muster", "fremd.mal(x, 2)", "ModuleNotFoundError")
    )
    assert HTML in second and "Dora O'Probe" in second and "fremd.mal(x, 3)" in second
    assert her.page.select_one("#points")["value"] == "0"
    assert not her.page.select("[name=rest]")


def test_one_mark_reaches_the_whole_group_and_all_outputs_and_is_undone_at_once(her):
    her.open(DOUBT).press("Save", points=" 2,5 ", comment=f"Fast *richtig* {HTML}")
    assert her.text("h1") == "Begründen"
    assert points(her) == ["2.5"] * 3
    feedback = her.outputs().page("Ben Beispiel_301")
    assert "<em>richtig</em>" in feedback and HTML not in feedback
    her.press("Save", points="3").press("Save", points="1")
    assert (her.row("Clara Muster")["status"], her.row("Clara Muster")["lms"]) == ("ok", "3,50")
    for _ in range(3):
        her.press("Undo")
    assert her.text("h1") == "Verdoppeln"
    assert (points(her), her.row("Clara Muster")["lms"]) == (["0"] * 3, "")


def test_whoever_is_left_out_comes_next_and_gets_the_earlier_mark_offered(her):
    her.open(DOUBT).press("Save", points="4", comment="Gut", person=[her.ticket("Ben Beispiel")])
    assert "Ben Beispiel" not in her.text(".answer") and "Clara Muster" in her.text(".answer")
    assert her.text(".earlier") == "4 Gut"
    assert points(her) == ["4", "0", "0"]


@pytest.mark.parametrize(("given", "worth", "offered"), [(3, 4, 3), (4, 2, 2), (0, 2, 0), (3, 2, None)])
def test_a_mark_for_the_same_doubt_is_offered_on_other_tasks_but_no_points_are_guessed(
    her, given, worth, offered
):
    her.open(DOUBT).press("Save", points=str(given), comment="Ohne fremde Module")
    folder = her.desk.folders["own"]
    marked = next(s for s in folder.handed_in if s.tasks and s.tasks[0].comment)
    other = replace(marked.tasks[0].task, name="other", points=worth)
    group = AnswerGroup("", [Member(marked, TaskGrade(other, marked.tasks[0].result))])
    assert given_before(group, folder.handed_in) == [Mark(offered, "Ohne fremde Module")]


def test_accepting_settles_the_doubt_and_leaves_the_points_to_the_test(her):
    her.open(DOUBT).press("Save")
    assert "module" not in her.row("Dora O'Probe")["note"]
    assert "by hand" not in her.person("Dora").text("table")


def test_one_persons_mark_can_be_changed_and_given_back_to_the_test(her):
    her.open(DOUBT).press("Save", points="2")
    her.person("clara").follow("Verdoppeln").press("Save", points="1.")
    assert (her.text("h1"), points(her)) == ("Clara Muster", ["2", "1", "2"])
    her.follow("Verdoppeln").press("Save", points="")
    assert points(her) == ["2", "0", "2"]


@pytest.mark.parametrize("typed", ["25", "-1", "2,5,1", "nan", "1e0", "zwei", ""])
def test_bad_points_save_nothing_and_lose_no_comment(her, typed):
    her.open(DOUBT).press("Save", points=typed, comment="Lang überlegt", person=[her.ticket("Dora")])
    assert her.status == 400
    assert ("from 0 to 4" if typed else "Type the points") in her.text("[role=alert]")
    assert her.text("#comment") == "Lang überlegt"
    assert len(her.page.select("[name=person][checked]")) == 1
    assert not her.desk.folders["own"].results.steps()


def test_written_answers_come_one_text_at_a_time(her):
    screens = [her.open(WRITTEN).text(".answer"), *(her.follow("Skip").text(".answer") for _ in range(2))]
    assert [[name for name in FIRST if name in screen] for screen in screens] == [
        ["Anna Alt"],
        [*THREE[:2]],
        [THREE[2]],
    ]
    assert "Warum ist das so?" in her.text("#question-written") and "Weil darum." in her.text("#model")


def test_equal_words_with_a_photo_beside_them_are_marked_apart(root):
    her = Marker(root, "zwei").open("/zwei/task/why")
    assert (
        base64.b64decode(her.page.select_one(".answer img")["src"].partition(",")[2])
        == b"Clara Muster" * 5000
    )
    her.press("Save", points="3")
    assert points(her, "why", THREE[1:]) == ["3", ""]


def test_a_written_answer_outside_of_its_cell_needs_her_and_is_shown(root):
    def written(text, at, extra):
        filled = json.loads(notebook(load_course(root), RIGHT, text, "zwei"))
        if at is None:
            filled["cells"][-2]["source"] += f"\n{extra}"
        else:
            filled["cells"].insert(at, markdown(extra))
        return [json.dumps(filled).encode()]

    places = {"Davor": (None, -1), "In Frage": (None, None), "Oben": ("S. o.", 0), "Auch oben": ("S. o.", 0)}
    hand_in(root, "zwei", {name: written(*place, f"Grund {name}") for name, place in places.items()})
    her = Marker(root, "zwei").open("/zwei/task/why")
    screens = [her.text(".answer"), *(her.follow("Skip").text(".answer") for _ in range(3))]
    assert sorted([name for name in places if f"Grund {name}" in screen] for screen in screens) == sorted(
        [name] for name in places
    )


def test_a_comment_is_not_lost_if_another_marker_was_quicker(her, root):
    her.open(DOUBT)
    Marker(root, "own", marker="Max").open(DOUBT).press("Save", points="1")
    assert "Lang überlegt" in her.press("Save", points="3", comment="Lang überlegt").text("[role=alert]")
    assert points(her) == ["1"] * 3


def test_a_mark_does_not_reach_a_file_that_came_after_the_page_was_shown(her, root):
    her.open(WRITTEN).press("Save", points="1", comment="Zu knapp")
    hand_in(
        root,
        "own",
        FIRST | {name: [(FIRST[name][0][0], "Ganz neu.")] for name in ("Anna Alt", "Ben Beispiel")},
    )
    her.press("Save", points="0")
    assert "Nothing was saved" in her.text("[role=alert]")
    assert points(her, "why") == [""] * 3
    her.person("Anna").follow("Begründen")
    assert "earlier submission" in her.text(".doubt") and "Zu knapp" in her.text(".doubt")
    assert "Ganz neu." in her.text(".answer") and "Es gilt" in her.text(".answer details")
    assert her.press("Save", points="3", comment="").row("Anna Alt")["lms"] == "7,00"


def test_two_tutors_conflict_is_shown_beside_the_code_and_settled_there(her, root):
    shutil.copytree(root / "own", root / "copy")
    Marker(root, "copy", marker="Max").open(DOUBT).press("Save", points="1", comment="Wenig")
    her.open(DOUBT).press("Save", points="3")
    shutil.copytree(root / "copy/decisions", root / "own/decisions", dirs_exist_ok=True)
    shown = her.open(DOUBT).text(".doubt")
    assert all(part in shown for part in ("disagree", "Erika", "3 points", "Max", "1 point"))
    her.press("Save", points="2")
    assert points(her) == ["2"] * 3
    assert "disagree" not in her.row("Ben Beispiel")["note"]


def test_a_screen_holds_few_answers_and_only_proven_groups_offer_the_rest(her):
    folder = her.desk.folders["own"]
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
