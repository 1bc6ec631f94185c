"""The small edits by which a nearly right function is repaired."""

from contextlib import suppress

import numpy as np
import pytest

from coursekit.sheets.code.statements import split_cell
from coursekit.sheets.edits import small_edits
from coursekit.sheets.edits.source import changed_lines
from coursekit.sheets.edits.typos import error_edits, is_typo, syntax_edits

INPUTS = [
    (np.array(x), t)
    for x, t in [([1, 5, 9], 5), ([2, 2], 3), ([7, 1, 8, 3, 4], 2), ([4], 1), ([6, 0, 7, 7], 7)]
]


def function(body):
    return "def f(x, t):\n    " + body.replace("\n", "\n    ")


def is_right(code):
    names = {"np": np, "example": np.array([1, 2])}
    with suppress(Exception):
        exec(code, names)
        return all(np.isclose(names["f"](x, t), np.mean(x >= t)) for x, t in INPUTS)
    return False


LOOP = "n = 0\nfor i in range(len(x)):\n    if x[i] >= t:\n        n += 1\nreturn n / len(x)"


@pytest.mark.parametrize(
    ("body", "is_slip"),
    [
        ("return np.mean(x > t)", True),
        ("print('Anteil', np.mean(x >= t))", True),
        ("share = np.mean(x >= t)", True),
        ("return (x >= t).mean", True),
        ("return np.mean(x >= t) ^ 1.0", True),
        ("return np.sum(x > t) + np.sum(x == t) / len(x)", True),
        (LOOP.replace("range(len(x))", "range(len(x) - 1)"), True),
        (LOOP.replace("\nreturn", "\n    return"), True),
        (
            "n = 0\nfor v in x:\n    if v > t:\n        n =+ 1\n"
            "    if v == t:\n        n =+ 1\nreturn n / len(x)",
            True,
        ),
        ("return np.sum(x >= t)", False),
        ("return np.mean(x <= t)", True),
        ("return np.mean(x >= 5)", False),
        ("return np.sum(example >= t) / len(example)", True),
        ("return np.mean(x)", None),
        ("return 0.5", None),
        ("return np.sum(x < t) / 3", None),
    ],
)
def test_one_mistake_is_one_change_away(body, is_slip):
    source = function(body)
    assert not is_right(source)
    mending = (edit for edit in small_edits(source) if is_right(edit.applied_to(source)))
    assert next((edit.is_slip for edit in mending), None) == is_slip


@pytest.mark.parametrize(
    "body",
    [
        LOOP.replace("x)):", "x))"),
        LOOP.replace(">= t", "=> t"),
        "return np.mean(x >= t",
        "return np.mean(x >= t))",
        "share = np.mean(x >= t)\n  return share",
        "share = np.mean(x >= t)\nreturn shar",
        "return np.meen(x >= t)",
        "return np.sum(x >= t) / x.size()",
        "return mean(x >= t)",
        "return math.fsum(x >= t) / len(x)",
        "raise NotImplementedError\nreturn np.mean(x >= t)",
    ],
)
def test_a_slip_of_the_pen_is_mended_from_its_error(body):
    source = function(body)
    if any(statement.error for statement in split_cell(source)):
        edits = syntax_edits(source)
    else:
        exec(source, names := {"np": np})
        with pytest.raises((NameError, AttributeError, TypeError, NotImplementedError)) as raised:
            names["f"](*INPUTS[0])
        edits = error_edits(source, raised.typename, str(raised.value), 2, {"np"})
    assert any(is_right(edit.applied_to(source)) for edit in edits)


def test_an_edit_changes_its_own_line_and_keeps_the_comments():
    source = function("# größer\nmaske = x > t  # für alle\nreturn np.mean(maske)")
    [repaired] = {text for edit in small_edits(source) if is_right(text := edit.applied_to(source))}
    assert changed_lines(source, repaired) == (
        "    maske = x > t  # für alle",
        "    maske = x >= t  # für alle",
    )


def test_a_typo_is_told_from_another_name():
    pairs = [
        "meen mean",
        "maen mean",
        "summ sum",
        "msort sort",
        "float_ float16",
        "int0 int8",
        "product prod",
    ]
    assert [is_typo(*pair.split()) for pair in pairs] == [True] * 3 + [False] * 4
