"""What a sheet with only a model solution, tests and a few probes makes of wrong answers. All are made up."""

import pytest

from coursekit.course.folder import load_course
from coursekit.sheets.release import release
from tests.coursekit.grading import grade, graded
from tests.coursekit.own_sheet import own_course, solution
from tools.cohort import filled_in

PEOPLE = "[('Ada', 36), ('Bo', 19), ('Cem', 52), ('Dana', 27)]"
# The head of each task's function, its model solution, the inputs of its test, and its probes.
TASKS = {
    "by_age": (
        "by_age(lst)",
        "return sorted(lst, key=lambda person: -person[1])",
        [PEOPLE, "[('A', 3), ('B', 9), ('C', 5)]", "[('A', 1), ('B', 2)]", "[('A', 7)]", "[]"],
        ["[('Eva', 20), ('Finn', 31), ('Gül', 25)]", "[('X', 4), ('Y', 8)]"],
    ),
    "distinct": (
        "distinct(lst)",
        "return list(dict.fromkeys(lst))",
        ["[4, 4, 2]", "[9, 1, 9, 3, 1]", "[5, 6, 7]", "[8, 2, 2, 8]", "[]"],
        ["[3, 1, 3, 2]", "[7, 7]"],
    ),
    "ordered": (
        "ordered(lst)",
        "return sorted(lst)",
        ["[3, 1, 2]", "[9, 4, 7, 1]", "[2, 1]", "[5, 8, 0, 6, 3]", "[]"],
        ["[6, 2, 4]", "[1, 0]"],
    ),
    "position": (
        "position(x, seq)",
        "return sum(item < x for item in seq)",
        ["4, [1, 3, 8]", "8, [1, 3, 8]", "0, [2, 5]", "9, [2, 5, 6]", "5, [2, 5, 6, 7]", "1, []"],
        ["3, [1, 2, 6]", "7, [4, 5]"],
    ),
    "specificity": (
        "specificity(tp, fp, tn, fn)",
        "return tn / (tn + fp)",
        ["5, 2, 9, 4", "7, 1, 3, 8", "2, 6, 11, 5", "9, 3, 4, 1"],
        ["4, 1, 7, 2", "3, 5, 6, 9"],
    ),
}
SELECTION = "done = []\nwhile lst:\n    least = min(lst)\n    lst.remove(least)\n    done.append(least)\n"
KEEPING = "for item in {}:\n    if item not in kept:\n        kept.append(item)\nreturn kept"
SEARCH = "for at, item in enumerate(seq):\n    if x <= item:\n        return at"

# The task, the function's body, its points, and words of the feedback.
SETTLED = {
    "returns_its_input": ("by_age", "return lst", 0, "unverändert zurück"),
    "constant": ("position", "return 2", 0, "für alle geprüften Eingaben dasselbe"),
    "knows_only_the_visible_test": (
        "ordered",
        "if lst == [3, 1, 2]:\n    return [1, 2, 3]",
        0,
        "Ergebnis eines sichtbaren Tests",
    ),
    "one_wrong_number": ("by_age", "return sorted(lst, key=lambda p: p[1])[::1]", 3, "p[1])[::1] Korrigiert"),
    "two_edits_in_one_line": (
        "position",
        "return sum(item <= x for item in sqe)",
        2,
        "steht: return sum(item <= x for item in sqe) Korrigiert: return sum(item < x for item in seq)",
    ),
    "keeps_the_last_calls_items": (
        "distinct",
        "kept = distinct.__dict__.setdefault('kept', [])\n" + KEEPING.format("lst"),
        2,
        "distinct([3, 1, 3, 2]) distinct([7, 7])",
    ),
    "builtin_for_the_parameter": (
        "distinct",
        "kept = []\n" + KEEPING.format("list"),
        3,
        "for item in list: Korrigiert: for item in lst:",
    ),
    "prints_in_the_loop": ("ordered", SELECTION + "    print(done)", 3, "return done"),
    "fails_on_nothing": ("distinct", "kept = [lst[0]]\n" + KEEPING.format("lst"), 3, "distinct([])"),
    "return_in_the_loop": ("ordered", SELECTION + "    return done", 3, "Bei Ihnen steht: return done"),
    "boundary_and_empty": (
        "position",
        "if x >= seq[-1]:\n    return len(seq)\n" + SEARCH,
        2,
        "Korrigiert: if x > seq[-1]:",
    ),
}
# Such an answer is asked about, or gets these points.
OTHERS = {
    "swap_that_copies": (
        "ordered",
        "for a in range(len(lst)):\n    for b in range(a, len(lst)):\n        if lst[b] < lst[a]:\n"
        "            lst[a], lst[b] = lst[b], lst[b]\nreturn lst",
        (2, 3),
    ),
    "prints_its_input": ("distinct", "print(lst)", (0,)),
    "attempt_that_is_constant": (
        "position",
        "smaller = {bool(seq) or seq[0] < x}\nreturn len(smaller)",
        (),
    ),
    "computes_the_recall": ("specificity", "return tp / (tp + fn)", (2,)),
    "another_idea": ("by_age", "names = sorted(p[0] for p in lst)\nreturn [(n, len(n)) for n in names]", ()),
}


def function(task, body):
    return f"def {TASKS[task][0]}:\n    " + body.replace("\n", "\n    ")


def cells_and_table(task):
    head, model, tested, probes = TASKS[task]
    exec(function(task, model), names := {})
    visible, *hidden = (f"assert {task}({args}) == {eval(f'{task}({args})', names)}" for args in tested)
    test = "\n".join([visible, "### BEGIN HIDDEN TESTS", *hidden, "### END HIDDEN TESTS"])
    table = f'[{task}]\nfunction = "{task}"\nprobes = """probes = {probes}"""\n'
    return [solution(f"{task}_answer", f"def {head}:", model), graded(task, test, 4)], table


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    root, parts = tmp_path_factory.mktemp("course"), [*map(cells_and_table, TASKS)]
    own_course(root, [cell for cells, _ in parts for cell in cells], "".join(table for _, table in parts))
    release(course := load_course(root))
    cohort = {
        name: filled_in(course, "own", {f"{task}_answer": function(task, body)})
        for name, (task, body, *_) in (SETTLED | OTHERS).items()
    }
    return grade(root, cohort, "--credit=tutor", sheet="own")


@pytest.mark.parametrize("name", SETTLED)
def test_points_come_with_their_evidence(results, name):
    task, _, points, words = SETTLED[name]
    assert (results.rows[name]["status"], results.scores(name)[task]) == ("ok", points)
    assert words in results.feedback(name, task)


@pytest.mark.parametrize("name", OTHERS)
def test_what_has_no_evidence_is_a_question_with_half_the_points_proposed(results, name):
    task, _, allowed = OTHERS[name]
    assert (results.rows[name]["status"], results.scores(name)[task]) in [
        ("review", 2),
        *(("ok", points) for points in allowed),
    ]


def test_the_feedback_names_nothing_that_the_evidence_does_not_show(results):
    assert "Text" not in results.feedback("fails_on_nothing", "distinct")
    assert "while lst" not in results.feedback("return_in_the_loop", "ordered")


def test_no_feedback_quotes_a_hidden_input(results):
    for name, (task, *_) in (SETTLED | OTHERS).items():
        hidden = [args for args in TASKS[task][2][1:] if "[]" not in args]
        assert not [args for args in hidden if f"{task}({args})" in results.feedback(name, task)]
