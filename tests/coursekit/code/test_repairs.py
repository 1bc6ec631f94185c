"""The small changes by which a nearly right function is recognised."""

from contextlib import suppress

import numpy as np
import pytest

from coursekit.grader.faults import Fault
from coursekit.sheets.code.mends import is_typo, mended
from coursekit.sheets.code.mutants import mutants
from coursekit.sheets.code.statements import split_cell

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
        ("return np.sum(x > t) + np.sum(x == t) / len(x)", True),
        (LOOP.replace("range(len(x))", "range(len(x) - 1)"), True),
        (LOOP.replace("\nreturn", "\n    return"), True),
        (
            "n = 0\nfor v in x:\n    if v > t:\n        n =+ 1\n"
            "    if v == t:\n        n =+ 1\nreturn n / len(x)",
            True,
        ),
        ("return np.sum(x >= t)", False),
        ("return np.mean(x <= t)", False),
        ("return np.mean(x >= 5)", False),
        ("return np.sum(example >= t) / len(example)", False),
        ("return np.mean(x)", None),
        ("return 0.5", None),
        ("return np.sum(x < t) / 3", None),
    ],
)
def test_one_mistake_is_one_change_away(body, is_slip):
    [definition] = split_cell(function(body))
    assert not is_right(definition.code)
    assert next((mutant.is_slip for mutant in mutants(definition) if is_right(mutant.code)), None) == is_slip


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
        "return mean(x >= t)",
        "return math.fsum(x >= t) / len(x)",
        "return np.mean(x >= t) ^ 1.0",
        "raise NotImplementedError\nreturn np.mean(x >= t)",
    ],
)
def test_a_slip_of_the_pen_is_mended_from_its_error(body):
    source = function(body)
    fault = next((statement.error for statement in split_cell(source) if statement.error), None)
    if not fault:
        exec(source, names := {"np": np})
        with pytest.raises((NameError, AttributeError, TypeError, NotImplementedError)) as raised:
            names["f"](*INPUTS[0])
        fault = Fault("exception", raised.typename, str(raised.value), 2, source.split("\n")[1])
    assert any(map(is_right, mended(source, fault, {"np"})))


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
