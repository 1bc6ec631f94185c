"""Made-up answers that are right on the student's Python and NumPy, which need not be the grader's."""

import sys

import pytest

from tests.coursekit.grading import grade, make_course, solved

HEAD = "def accuracy(y_true, y_pred):\n    hits = (y_true == y_pred).tolist()\n    "
UNEXPLAINED = "accuracy: fails for a reason that the grader does not know"
SHARE = "return sum(hits) / len(hits)"


def accuracy(body):
    return solved(accuracy=HEAD + body.replace("\n", "\n    "))


# Students may have any NumPy 2, and these only warn in 2.0.
DEPRECATED = {
    "sum_of_a_generator": accuracy("return np.sum(hit for hit in hits) / len(hits)"),
    "trapz": accuracy("return np.trapz([0, *hits, 0]) / len(hits)"),
    "in1d": accuracy("return np.in1d(y_true - y_pred, [0]).mean()"),
    "row_as_a_number": solved(to_labels="def to_labels(x, t):\n    return [int(row >= t) for row in x]"),
    "row_as_an_item": solved(
        to_labels="def to_labels(x, t):\n    labels = np.zeros(len(x), int)\n"
        "    for i, row in enumerate(x):\n        labels[i] = row >= t\n    return labels"
    ),
}
OLDER_NUMPY = {
    "float_": accuracy("return np.float_(np.mean(hits))"),
    "object": accuracy("return np.array(hits, np.object).mean()"),
    "math": accuracy("return np.math.fsum(hits) / len(hits)"),
    "ptp": accuracy(f"y_true.ptp()\n{SHARE}"),
    "no_copy": accuracy("return np.array(hits, copy=False).mean()"),
    "empty_is_false": accuracy(f"assert not y_true[:0]\n{SHARE}"),
}
# With the Python that first has it.
NEWER_PYTHON = {
    "nested_quotes": (accuracy(f'print(f"{{dict(a=1)["a"]}}")\n{SHARE}'), (3, 12)),
    "backslash": (accuracy(f"print(f'{{\"\\n\".join([])}}')\n{SHARE}"), (3, 12)),
    "line_break": (accuracy(f'print(f"{{\nlen(hits)}}")\n{SHARE}'), (3, 12)),
    "generic": (solved(accuracy=HEAD.replace("accuracy", "accuracy[T]") + SHARE), (3, 12)),
    "batched": (accuracy(f"from itertools import batched\n{SHARE}"), (3, 12)),
    "sumprod": (accuracy("import math\nreturn math.sumprod(hits, hits) / len(hits)"), (3, 12)),
    "is_integer": (accuracy(f"assert sum(hits).is_integer()\n{SHARE}"), (3, 12)),
    "strict_map": (accuracy("return sum(map(int, hits, strict=True)) / len(hits)"), (3, 14)),
    "except_list": (accuracy(f"try: {SHARE}\nexcept TypeError, ZeroDivisionError: return 0"), (3, 14)),
}
WRONG_EVERYWHERE = {
    "misspelt_function": accuracy("import math\nreturn math.fsumm(hits) / len(hits)"),
    "misspelt_in_numpy": accuracy("return np.meen(hits)"),
    "open_bracket": accuracy(f'print(f"{{len(hits)}}"\n{SHARE}'),
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    newer = {name: notebook for name, (notebook, _) in NEWER_PYTHON.items()}
    course = make_course(tmp_path_factory.mktemp("course"), 2)
    return grade(course, DEPRECATED | OLDER_NUMPY | newer | WRONG_EVERYWHERE)


def verdict(results, name):
    return results.rows[name]["status"], results.lost(name), results.rows[name]["note"]


@pytest.mark.parametrize("name", DEPRECATED)
def test_what_numpy_2_0_only_warns_of_earns_its_points(results, name):
    if sys.version_info < (3, 15):
        assert verdict(results, name) == ("ok", set(), "")
    else:  # it has no NumPy that still runs them
        assert UNEXPLAINED in results.rows[name]["note"]


@pytest.mark.parametrize("name", OLDER_NUMPY)
def test_what_numpy_has_dropped_goes_to_the_lecturer(results, name):
    assert verdict(results, name) == ("review", {"accuracy"}, UNEXPLAINED)


@pytest.mark.parametrize("name", NEWER_PYTHON)
def test_what_a_newer_python_has_added_is_never_lost_silently(results, name):
    flagged = ("review", {"accuracy"}, UNEXPLAINED)
    assert verdict(results, name) == (
        flagged if sys.version_info < NEWER_PYTHON[name][1] else ("ok", set(), "")
    )


@pytest.mark.parametrize("name", WRONG_EVERYWHERE)
def test_a_slip_of_the_pen_needs_no_second_look(results, name):
    assert verdict(results, name) == ("ok", {"accuracy"}, "")
