"""Mistakes are named by behaviour, on a made-up task: the share of ones."""

import numpy as np
import pytest

from evalkit.selfcheck.naming import Suspect, evident_mistake, fitting_mistakes
from evalkit.selfcheck.observe import observe

INPUTS = [(labels,) for labels in ([], [1], [0, 1, 1], [1, 0, 0, 0, 1, 0, 0], [1, 1, 1, 0, 1, 1], [0, 0, 1])]


def share(labels, of=1, skip=0):
    return labels[skip:].count(of) / len(labels) if labels else 0.0


def behaviours(function):
    return [observe(function, args) for args in INPUTS]


def suspect(*names, **options):
    return Suspect(frozenset(names), behaviours(lambda labels: share(labels, **options)).__getitem__)


SINGLES = [suspect("zeros", of=0), suspect("skips", skip=1)]
PAIRS = [suspect("zeros", "skips", of=0, skip=1)]


@pytest.mark.parametrize(
    ("function", "names"),
    [
        (lambda x: share(x, of=0), {"zeros"}),
        (lambda x: share(x, of=0, skip=1), {"zeros", "skips"}),
        (lambda x: sum(x) / len(x), {"zero-division"}),
        (lambda x: x.count(0) / len(x), {"zeros", "zero-division"}),
        (lambda x: round(100 * share(x, skip=1), 1), {"skips", "percent"}),
        (lambda x: round(share(x), 2), {"rounded"}),
        (lambda x: f"{share(x):.1%}", {"text"}),
        (lambda x: print("Anteil:", round(share(x, of=0), 3)), {"zeros", "prints"}),
    ],
)
def test_one_mistake_or_two_are_named(function, names):
    assert fitting_mistakes(behaviours(function), behaviours(share), SINGLES, PAIRS) == {frozenset(names)}


@pytest.mark.parametrize(
    "function",
    [
        share,
        lambda x: share(x) ** 2,
        lambda x: print("..."),
        lambda x: print(*np.arange(1000) / 1000),
        lambda x: x.nothing,
    ],
)
def test_what_fits_nothing_gets_no_name(function):
    assert fitting_mistakes(behaviours(function), behaviours(share), SINGLES, PAIRS) == set()


def passed(points):
    return [name for name, value in points.items() if value >= 5]


LISTS = [([2, 1, 2],), ([5, 4, 4, 1],), ([3, 8, 1],), ([1, 2],)]
POINTS = [({"Ada": 7, "Bo": 2},), ({"Cem": 1, "Dana": 9, "Eva": 5},), ({"Finn": 0},)]


@pytest.mark.parametrize(
    ("right", "inputs", "function", "names"),
    [
        (passed, POINTS, lambda x: print("Bestanden:", passed(x)), [{"prints"}]),
        (passed, POINTS, lambda x: ", ".join(passed(x)) or "-", [{"text"}]),
        (passed, POINTS, lambda x: print("keine Ahnung"), []),
        (passed, POINTS, print, []),
        (passed, POINTS, str, []),
        (max, LISTS, lambda x: print(max(x), "von", len(x)), [{"prints"}]),
        (max, LISTS, lambda x: print(x, max(x)), [{"prints"}]),
        (max, LISTS, print, []),
        (set, LISTS, lambda x: print("keine Ahnung"), []),
        (lambda x: "*" * len(x), LISTS, lambda x: print("keine Ahnung"), []),
        (lambda x: list(dict.fromkeys(x)), LISTS, print, []),
        (lambda x: x[0] == 1, LISTS, lambda x: print("True or False"), []),
        (lambda x: np.arange(2000) * x[0], LISTS, lambda x: print(np.arange(2000) * x[0]), [{"prints"}]),
        (lambda x: np.arange(2000) * x[0], LISTS, lambda x: print("keine Ahnung"), []),
    ],
)
def test_a_text_counts_only_if_it_shows_the_result(right, inputs, function, names):
    seen, due = ([observe(each, args) for args in inputs] for each in (function, right))
    assert [*fitting_mistakes(seen, due, [], [])] == names


def test_printing_is_no_failure_where_the_right_result_is_none():
    silent, printing = observe(lambda: None, ()), observe(lambda: print("leer"), ())
    assert printing.like(silent)
    assert not silent.like(printing)


def test_two_names_for_one_behaviour_are_both_reported():
    twins = [*SINGLES, suspect("twin", of=0)]
    found = fitting_mistakes(behaviours(lambda x: share(x, of=0)), behaviours(share), twins, [])
    assert found == {frozenset({"zeros"}), frozenset({"twin"})}


@pytest.mark.parametrize(
    ("function", "name"),
    [(lambda x: None, "no-return"), (print, "prints"), (str, "text"), (lambda x: 0.5, "constant"), (len, "")],
)
def test_some_mistakes_show_whatever_is_computed(function, name):
    assert evident_mistake(behaviours(function), behaviours(share)) == name


def test_infinity_in_a_long_result_does_not_hide_the_other_mistake():
    def on(function):
        with np.errstate(all="ignore"):
            return [observe(function, (np.arange(start, 30.0),)) for start in (0, 1, 2)]

    doubled = Suspect(frozenset(["doubled"]), on(lambda x: 2 / np.maximum(x, 1)).__getitem__)
    fits = fitting_mistakes(on(lambda x: 2 / x), on(lambda x: 1 / np.maximum(x, 1)), [doubled], ())
    assert fits == {frozenset(["doubled", "zero-division"])}
