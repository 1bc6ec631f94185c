from collections import deque
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from evalkit import selfcheck


class EqualsEverything:
    def __eq__(self, other):
        return True


class AgreeableFloat(float):
    def __eq__(self, other):
        return True


class AgreeableText(str):
    def __eq__(self, other):
        return True


@pytest.mark.parametrize(
    ("actual", "expected"),
    [
        (np.float32(2) / np.float32(3), 2 / 3),
        (np.array(0.5), 0.5),
        (Fraction(1, 3), 1 / 3),
        (0, 0.0),
        ([Decimal("1.123456"), 2], [1.123456, 2]),
        ({"a": 1, "b": 2}.values(), (1, 2)),
        (deque([{0: 0}.keys(), deque([0, 1])]), [[0], [0, 1]]),
        (np.array([True, False]), [1, 0]),
        ([np.int64(1), 2.0], (1, 2)),
        (np.array([1, 2], dtype=np.uint8), range(1, 3)),
        ((x for x in [1, 2]), [1, 2]),
        ((iter([1, 2]), iter([3, 4])), [[1, 2], [3, 4]]),
        (zip([[0], [0, 1]], [[1], [2]], strict=True), [([0], [1]), (np.arange(2), [2])]),
        (np.array([[0], [0, 1]], dtype=object), [[0], [0, 1]]),
        ([np.inf, 0.1 + 0.2], [np.inf, 0.3]),
        ([], np.array([], dtype=int)),
        (("a", np.float32(0.1)), ["a", 0.1]),
        ({"tp": np.int64(1)}, {"tp": 1}),
    ],
)
def test_containers_and_number_types_do_not_matter(actual, expected):
    assert selfcheck.same(actual, expected)


@pytest.mark.parametrize(
    ("actual", "expected"),
    [
        (round(2 / 3, 4), 2 / 3),
        (1_000_001, 1_000_000),
        (np.nan, 0.0),
        (np.nan, np.nan),
        (1e300, np.inf),
        (None, 0),
        ([None, 1], [0, 1]),
        ("0.5", 0.5),
        (["1", "2"], [1, 2]),
        (1 + 1j, 1),
        (10**400, 1),
        ([0.5], 0.5),
        (1, [1, 1]),
        ([[1], [0]], [1, 0]),
        ({1, 2}, [1, 2]),
        ([[0]], [[0], [0, 1]]),
        (np.array(1), [[0], [0, 1]]),
        ({"tp": 1, "fp": 0}, {"tp": 1}),
        (EqualsEverything(), 1),
        ([EqualsEverything()] * 2, [[0], [0, 1]]),
        (AgreeableFloat(2), 1),
        (AgreeableText("b"), "a"),
    ],
)
def test_other_values_and_shapes_differ(actual, expected):
    assert not selfcheck.same(actual, expected)


def test_a_reference_that_returns_nothing_is_the_authors_fault():
    with pytest.raises(TypeError, match="NoneType"):
        selfcheck.same(None, None)


def test_the_function_gets_copies():
    def spoil(values):
        values[:] = 0
        return values

    values = np.array([1, 2])
    with pytest.raises(AssertionError, match=r"spoil\(np.array\(\[1, 2\]\)\)"):
        selfcheck.returns(spoil, values, expected=values)
    assert values.tolist() == [1, 2]


@pytest.mark.parametrize(
    ("result", "expected", "message"),
    [
        (None, 0.5, "Fehlt ein return"),
        ("0.5", 0.5, "einen Text"),
        (np.nan, 0.0, "durch 0"),
        ([0.5], 0.5, "einzelne Zahl"),
        ([[1], [0]], [1, 0], r"Form \(2, 1\), erwartet wird \(2,\)"),
        (np.float64(0.25), 0.5, "Ihr Ergebnis: 0.25\n"),
        (iter([1, 2]), [2, 1], r"Ihr Ergebnis: \[1, 2\]"),
    ],
)
def test_a_wrong_result_is_explained(result, expected, message):
    with pytest.raises(AssertionError, match=message):
        selfcheck.returns(lambda: result, expected=expected)


def test_not_attempted_is_not_wrong():
    def untouched():
        raise NotImplementedError("Noch nicht bearbeitet")

    for check in (
        lambda: selfcheck.returns(untouched, expected=1),
        lambda: selfcheck.choice("model", None, ["a"]),
        lambda: selfcheck.number("share", None),
    ):
        with pytest.raises(NotImplementedError, match="Noch nicht bearbeitet"):
            check()


def test_a_choice_is_one_of_the_options():
    assert selfcheck.choice("model", " b ", ["A", "B"]) == "B"
    for value in ("C", ["A"], 0, EqualsEverything(), AgreeableText("C")):
        with pytest.raises(AssertionError, match='"A", "B"'):
            selfcheck.choice("model", value, ["A", "B"])


def test_a_number_is_single_finite_and_in_range():
    assert selfcheck.number("share", np.float32(0.5), 0, 1) == 0.5
    for value, message in [
        ((0, 83), "mit Punkt"),
        ("0,83", "mit Punkt"),
        ([0.5], "einzelne Zahl"),
        (np.nan, "einzelne Zahl"),
        (83, "höchstens 1"),
        (-1, "mindestens 0"),
    ]:
        with pytest.raises(AssertionError, match=message):
            selfcheck.number("share", value, 0, 1)


def test_numbers_refuses_all_else():
    assert selfcheck.numbers(iter([1, 2])).tolist() == [1.0, 2.0]
    for result in (None, ["1"], [np.nan], [[1], [1, 2]]):
        with pytest.raises(AssertionError, match="Zahlen"):
            selfcheck.numbers(result)


@pytest.mark.parametrize(
    ("value", "ending"),
    [("348 €", "keinen Text."), ("0,8", "mit Punkt."), (85.88, "keine Prozentzahl."), (348, "steht 348.")],
)
def test_a_refused_number_gets_the_tip_that_fits(value, ending):
    with pytest.raises(AssertionError) as refusal:
        selfcheck.number("share", value, 0, 1)
    assert str(refusal.value).endswith(ending)


def test_parts_are_counted_before_they_are_unpacked():
    assert selfcheck.parts(iter([{0: 0}.keys(), [1]]), 2, "ein Paar") == [[0], [1]]
    with pytest.raises(AssertionError, match="Fehlt ein return"):
        selfcheck.parts(None, 2, "ein Paar")
    for result in (3, np.array(3), "ab", [1, 2, 3]):
        with pytest.raises(AssertionError, match="Erwartet wird ein Paar"):
            selfcheck.parts(result, 2, "ein Paar")


@pytest.mark.parametrize(
    ("function", "is_a_count"), [(lambda n: np.int32(n) * np.int32(n), True), (np.exp, False)]
)
def test_only_single_numbers_that_overflow_are_put_down_to_counts(function, is_a_count):
    with pytest.raises(AssertionError) as raised:
        selfcheck.returns(function, 50_000, expected=2_500_000_000)
    assert raised.value.failed_call.overflowed == is_a_count
