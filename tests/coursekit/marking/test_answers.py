"""Which cells are shown as an answer, and which answers count as the same."""

import json
from dataclasses import replace

import pytest

from coursekit.course.folder import load_course
from coursekit.grader.judge.results import TaskResult
from coursekit.grader.notebook.reading import read_cells
from coursekit.lms.submissions import File
from coursekit.marking.answers import Finder
from coursekit.marking.notebook import as_graded
from coursekit.sheets.sheet import load_sheet
from tests.coursekit.grading import ROOT, markdown, solved, with_cells

SHEET = load_sheet(load_course(ROOT), "blatt1")
RECALL = "def recall(y_true, y_pred):\n    return share(count_outcomes(y_true, y_pred))"
HELPER = "def share(counts):\n    return counts[0] / (counts[0] + counts[3])"


def answer(notebook, **found):
    task = next(task for task in SHEET.tasks if task.name == "recall")
    cells = read_cells(File("blatt1.ipynb", json.dumps(notebook).encode()))
    return Finder(SHEET).answer(task, TaskResult("recall", "wrong", **found), [*map(as_graded, cells)])


def sources(found):
    return [shown.cell.source for shown in found.cells]


def test_an_answer_is_its_cell_and_whatever_it_uses_or_is_replaced_by():
    later = "def recall(a, b):\n    return 1"
    notebook = with_cells(solved(recall=RECALL), HELPER, "print('Notiz')", later)
    assert sources(answer(notebook)) == [RECALL, HELPER, later]


def test_an_earlier_answer_is_shown_only_if_it_is_to_blame():
    shown = sources(answer(solved(recall=RECALL), follows_from=("count_outcomes",)))
    assert [source.partition("(")[0] for source in shown] == ["def count_outcomes", "def recall"]


def test_an_answer_is_found_without_its_cells_ids_and_outside_of_code():
    notebook = with_cells(solved(recall=HELPER), markdown(RECALL))
    assert sources(answer(notebook)) == [HELPER, RECALL]
    notebook = solved(recall=RECALL)
    notebook["cells"] = [cell | {"id": "", "metadata": {}} for cell in notebook["cells"]]
    assert sources(answer(notebook)) == [RECALL]


def test_an_answer_that_lost_its_ids_is_shown_with_its_neighbours_as_the_grader_aligned_it():
    notebook = solved(recall=RECALL)
    at = next(at for at, cell in enumerate(notebook["cells"]) if "".join(cell["source"]) == RECALL)
    notebook["cells"].insert(at + 1, markdown("Ich teile durch TP + FN."))
    notebook["cells"] = [cell | {"id": "", "metadata": {}} for cell in notebook["cells"]]
    assert sources(answer(notebook)) == [RECALL, "Ich teile durch TP + FN."]


def test_a_photo_is_kept_whole_only_where_an_answer_is_marked_by_hand():
    with_written = replace(SHEET, tasks=(*SHEET.tasks, replace(SHEET.tasks[0], step=None)))
    assert with_written.takes_file("Foto.JPG") and not SHEET.takes_file("Foto.JPG")


def test_layout_and_the_placeholder_make_no_other_answer():
    other = "# IHR CODE HIER\n\n" + RECALL.replace(", ", ",")
    assert answer(solved(recall=other)).likeness == answer(solved(recall=RECALL)).likeness


def test_a_small_difference_is_pointed_out_and_a_large_one_is_not():
    first, near, far = (
        answer(with_cells(solved(recall=own), helper))
        for own, helper in ((RECALL, HELPER), (RECALL, HELPER.replace("3", "1")), ("recall = len", ""))
    )
    assert near.lines_unlike(first) == ["return counts[0] / (counts[0] + counts[1])"]
    assert far.lines_unlike(first) == first.lines_unlike(first) == []


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ((RECALL, HELPER), (RECALL, HELPER.replace("3", "1"))),
        ((RECALL,), (RECALL.replace("share", "ratio"),)),
        (("def recall(a, b):\n    pass  # tp / (tp + fn)",), ("def recall(a, b):\n    pass",)),
        (("# tp / (tp + fn)",), ("# keine Ahnung",)),
        (("def recall(:\n    a\n    b",), ("def recall(:\n    a\nb",)),
    ],
)
def test_whatever_could_move_the_points_makes_another_answer(one, other):
    first, second = (answer(with_cells(solved(recall=own), *rest)) for own, *rest in (one, other))
    assert first.likeness != second.likeness
