import random
from pathlib import Path

import pytest

from coursekit.course.folder import load_course
from coursekit.grader.judge.results import Example, Mistake, Result, TaskResult
from coursekit.grader.notebook.cells import Cell
from coursekit.records.copying import Work, signs_of_copying, usual_code
from coursekit.records.copying.shapes import lines_of
from coursekit.sheets.sheet import load_sheet

ODD = """def count_outcomes(y_true, y_pred):
    stack = sorted(zip(list(y_true), list(y_pred)), key=lambda pair: -pair[0] * 7 - pair[1])
    boxes = {code: [] for code in (0, 1, 2, 3)}
    while len(stack) != 0:
        truth, guess = stack.pop()
        boxes[(truth << 1) ^ guess].append(len(stack) % 5)
    sizes = [len(boxes[code]) for code in reversed(sorted(boxes))]
    return sizes[0], sizes[2], sizes[-1], sizes[1]
"""
DISGUISED = '''def count_outcomes(a: list, b: list) -> tuple:
    """Selbst geschrieben."""
    s = sorted(zip(list(a), list(b)),
               key=lambda p: -p[0]*7-p[1])  # sortieren
    print("s:", s)
    k: dict = {c: [] for c in (0, 1, 2, 3,)}

    while (len(s) != 0.0):
        t, g = s.pop(); k[(t << 1) ^ g].append(len(s) % 5)
    n = [len(k[c]) for c in reversed(sorted(k))]
    return (n[0], n[2], n[-1], n[1])
'''


@pytest.fixture(scope="module")
def compare():
    """The pairs among the given works and 30 that hold the known right answers."""
    course = load_course(Path(__file__).parents[2])
    sheet = load_sheet(course, "blatt1")
    usual, rng = usual_code(course, sheet), random.Random(0)
    tasks = [task for task in sheet.tasks if task.answers.right]
    crowd = {
        f"crowd{number}": work(**{task.name: rng.choice(task.answers.right_answers).code for task in tasks})
        for number in range(30)
    }

    def run(**works):
        return signs_of_copying(sheet, crowd | works, usual)

    run.usual = usual
    return run


def work(*results, team=(), **answers):
    cells = [Cell("code", code, grade_id=f"{task}_answer") for task, code in answers.items()]
    return Work(cells or [Cell("code", "")], Result(results), frozenset(team))


def wrong(task, name, **more):
    return TaskResult(task, "wrong", mistakes=(Mistake(name, ""),), **more)


def test_a_disguise_leaves_the_shapes_as_they_are():
    shapes = [
        [line.shape for line in lines_of(code, frozenset({"count_outcomes"}))] for code in (ODD, DISGUISED)
    ]
    assert shapes[0] == shapes[1]
    assert len(shapes[0]) == 7


@pytest.mark.parametrize("tail", ["", "x = (", "'''", "]]) ?\\"])
def test_a_disguised_copy_is_found_with_its_lines_even_if_it_does_not_parse(compare, tail):
    (pair,) = compare(anna=work(count_outcomes=ODD), ben=work(scratch=DISGUISED + tail))
    (evidence,) = pair.evidence
    assert (pair.first, pair.second, evidence.task) == ("anna", "ben", "count_outcomes")
    assert evidence.first_lines == tuple(ODD.splitlines()[1:])
    assert "               key=lambda p: -p[0]*7-p[1])  # sortieren" in evidence.second_lines
    assert "print" not in "".join(evidence.second_lines)
    assert "nobody else" in evidence.says


def test_a_team_is_one_and_can_still_be_copied_from(compare):
    team = {key: work(count_outcomes=ODD, team=["anna", "ben"]) for key in ("anna", "ben")}
    assert compare(**team) == []
    assert [(p.first, p.second) for p in compare(**team, cem=work(count_outcomes=ODD))] == [("anna", "cem")]


def test_short_right_answers_that_look_alike_are_no_sign(compare):
    short = work(
        recall="def recall(t, p):\n    return (t * p).sum() / max(t.sum(), 1)",
        precision="def precision(t, p):\n    return (t * p).sum() / max(p.sum(), 1)",
        accuracy="def accuracy(t, p):\n    return 1 - abs(t - p).mean()",
        to_labels="def to_labels(o, t):\n    return 1 * (o.ravel() >= t)",
    )
    assert compare(anna=short, ben=short) == []


def test_the_books_code_and_given_code_are_no_sign(compare):
    pasted = Work([Cell("code", code) for code in compare.usual], Result())
    assert any("keras" in code for code in compare.usual)
    assert compare(anna=pasted, ben=pasted) == []


def test_code_that_half_the_course_has_is_not_unusual(compare):
    assert compare(**{f"student{number}": work(count_outcomes=ODD) for number in range(30)}) == []


ODD_RESULT = wrong("two_tests", "approach", example=Example("two_tests(1)", got="0.1234"))
SLIPS = [wrong("recall", "a"), wrong("to_labels", "b"), ODD_RESULT]


def test_the_same_rare_mistakes_are_a_sign(compare):
    (pair,) = compare(anna=work(*SLIPS), ben=work(*SLIPS))
    assert [evidence.task for evidence in pair.evidence] == ["recall", "to_labels", "two_tests"]
    assert "0.1234 for two_tests(1)" in pair.evidence[-1].says


@pytest.mark.parametrize(
    ("slips", "holders"),
    [
        (SLIPS[:1], 2),
        (SLIPS, 15),
        ([wrong(task, "percent") for task in ("recall", "precision", "accuracy")], 2),
        ([SLIPS[0], *(wrong(task, task, only_follows=True) for task in ("precision", "accuracy"))], 2),
        ([TaskResult(task, "blank") for task in ("recall", "precision", "accuracy")], 2),
    ],
    ids=["one", "common", "one habit", "follow-on", "blank"],
)
def test_mistakes_that_are_no_sign(compare, slips, holders):
    assert compare(**{f"student{number}": work(*slips) for number in range(holders)}) == []
