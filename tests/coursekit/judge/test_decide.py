"""The rule of a grade, row by row, and that explaining it changes nothing."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coursekit.grader.doubts import doubt
from coursekit.grader.faults import Fault
from coursekit.grader.judge.decide import RULES, decide
from coursekit.grader.judge.evidence import Assessment, Evidence
from coursekit.grader.judge.explain import explain
from coursekit.grader.judge.results import Example, Mistake
from coursekit.sheets.mistakes import in_halves, share_left

KERNEL, NO_ANSWER = doubt("kernel"), doubt("no-answer", "x")
LIBRARY = Fault("library", "sklearn")
EARLIER = ("first",)


def near(share, *names, lent=(), **facts):
    mistakes = tuple(Mistake(name, name) for name in names)
    return Evidence(lent=lent, assessment=Assessment(share, mistakes), **facts)


PASSES, PASSES_LENT = Evidence(passed=True), Evidence(lent=EARLIER, passed=True)
GUESS = Evidence(assessment=Assessment(is_guess=True), doubts=(doubt("passed-before"),))

WRONG = ("wrong", 0, ())
NOTHING = ("guessed, hard-coded or left to a library", 0, ())
# The attempts at a task of 4 points; then rule, points and doubts for a tutor, and for all or nothing.
ROWS = {
    "passes": ([PASSES], ("right", 4, ()), ("right", 4, ())),
    "passes only as written": ([near(0, way="needed"), PASSES], ("right", 4, ()), ("right", 4, ())),
    "follow-on error": ([near(0.5), PASSES_LENT], ("right but for an earlier task", 4, ()), WRONG),
    "earlier task uses a library": (
        [Evidence(fault=LIBRARY), PASSES_LENT],
        ("right but for an earlier task", 4, ()),
        NOTHING,
    ),
    "blank": ([Evidence(is_blank=True)], ("untouched", 0, ()), ("untouched", 0, ())),
    "test's own number": ([Evidence(score=1.3)], *[("scored by its test", 1.3, ())] * 2),
    "test's number too high": ([Evidence(score=5)], *[("test overpays", 0, (doubt("test-overpays"),))] * 2),
    "guess": ([GUESS], NOTHING, NOTHING),
    "guess, or a value that a doubtful cell never replaced": (
        [Evidence(assessment=Assessment(is_guess=True), doubts=(KERNEL,))],
        ("partly right", 0, (KERNEL,)),
        ("wrong", 0, (KERNEL,)),
    ),
    "cannot be assessed": (
        [Evidence(assessment=Assessment(failure="TypeError"))],
        ("partly right", 0, (doubt("unassessed", "TypeError"),)),
        WRONG,
    ),
    "library in every attempt": (
        [near(0.75, fault=LIBRARY), near(0.75, fault=LIBRARY, lent=EARLIER)],
        NOTHING,
        NOTHING,
    ),
    "library, perhaps as a check": (
        [Evidence(fault=LIBRARY, doubts=(KERNEL,))],
        ("partly right", 0, (KERNEL,)),
        ("wrong", 0, (KERNEL,)),
    ),
    "slip": ([near(0.75)], ("partly right", 3, ()), WRONG),
    "better with the model's functions": (
        [near(0.25), near(0.75, lent=EARLIER)],
        ("partly right", 3, ()),
        WRONG,
    ),
    "better with her own": ([near(0.5), near(0, lent=EARLIER)], ("partly right", 2, ()), WRONG),
    "doubt": ([near(0.5, doubts=(KERNEL,))], ("partly right", 2, (KERNEL,)), ("wrong", 0, (KERNEL,))),
    "doubt of the fast way alone": (
        [near(0.5), near(0.5, way="needed", doubts=(KERNEL,))],
        ("partly right", 2, ()),
        WRONG,
    ),
    "doubt that belongs to an earlier task": (
        [near(0, doubts=(KERNEL,)), near(0.5, lent=EARLIER)],
        ("partly right", 2, ()),
        ("wrong", 0, (KERNEL,)),
    ),
    "result found elsewhere": (
        [near(0.75, doubts=(NO_ANSWER,))],
        ("partly right", 3, ()),
        ("wrong", 0, (NO_ANSWER,)),
    ),
}


@pytest.mark.parametrize("row", ROWS)
def test_each_rule(row):
    attempts, *expected = ROWS[row]
    verdicts = (decide(attempts, 4, credit) for credit in ("tutor", "all-or-nothing"))
    assert [(verdict.rule, verdict.points, verdict.doubts) for verdict in verdicts] == expected


def test_no_rule_is_left_out():
    assert {outcome[0] for _, *outcomes in ROWS.values() for outcome in outcomes} == {r.name for r in RULES}


@pytest.mark.parametrize(
    ("points", "expected"),
    [
        (0.5, [0, 0, 0]),
        (1, [0.5, 0.5, 0.5]),
        (2, [1.5, 1, 0.5]),
        (3, [2.5, 1.5, 1]),
        (4, [3, 2, 1]),
        (1.2, [0.5] * 3),
    ],
)
def test_points_come_in_halves_and_a_wrong_answer_loses_one(points, expected):
    assert [in_halves(share, points) for share in (0.75, 0.5, 0.25)] == expected


@pytest.mark.parametrize(
    ("credits", "left"),
    [
        ([0.75], 0.75),
        ([0.75, 0.75], 0.5),
        ([0.75, 0.5], 0.25),
        ([0.5, 0.5], 0.25),
        ([0.75, 0], 0),
        ([0.1, 0.5], 0.1),
    ],
)
def test_losses_add_up(credits, left):
    assert share_left(credits) == left


ATTEMPTS = st.builds(
    near,
    st.sampled_from([0, 0.25, 0.5, 0.75]),
    lent=st.sampled_from([(), EARLIER]),
    passed=st.booleans(),
    fault=st.sampled_from([None, LIBRARY]),
)


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(ATTEMPTS, max_size=3), ATTEMPTS, st.sampled_from([1, 2, 3, 4]))
def test_a_further_attempt_never_takes_points_and_a_tutor_never_gives_fewer(others, further, points):
    attempts = [near(0), *others]
    tutor, strict = (decide(attempts, points, credit) for credit in ("tutor", "all-or-nothing"))
    assert decide([*attempts, further], points, "tutor").points >= tutor.points >= strict.points
    assert strict.points in (0, points)
    assert (explain("t", tutor).points, explain("t", strict).points) == (tutor.points, strict.points)


def explained(*attempts, credit="tutor"):
    return explain("task", decide(attempts, 2, credit))


def test_an_earlier_mistake_is_blamed_only_where_it_makes_a_difference():
    assert explained(near(0.75, "prints"), near(0.75, "prints", lent=EARLIER)).follows_from == ()
    result = explained(near(0.5, "precision"), near(0.75, "zero-division", lent=EARLIER))
    assert (result.follows_from, [mistake.name for mistake in result.mistakes]) == (
        EARLIER,
        ["zero-division"],
    )


@pytest.mark.parametrize("credit", ["tutor", "all-or-nothing"])
def test_a_follow_on_error_is_not_named_as_a_mistake_of_its_own(credit):
    result = explained(near(0.5, "precision"), PASSES_LENT, credit=credit)
    assert (result.only_follows, result.follows_from, result.mistakes) == (True, EARLIER, ())


def test_a_fault_on_a_hidden_input_gives_way_to_an_example():
    fault, found = Fault("exception", "IndexError"), Assessment(example=Example("f(1)"))
    assert explained(Evidence(fault=fault, fault_was_in_test=True, assessment=found)).fault is None
    assert explained(Evidence(fault=fault, assessment=found)).fault == fault


FAILS, FORBIDDEN = Evidence(), doubt("forbidden")


@pytest.mark.parametrize(
    ("own", "in_order", "points", "doubts"),
    [
        (PASSES, PASSES, 4, []),
        (FAILS, FAILS, 0, []),
        (PASSES, FAILS, 0, []),
        (PASSES, Evidence(score=1), 1, []),
        (PASSES, Evidence(is_untidy=True), 4, [doubt("nbgrader-differs", "0")]),
        (PASSES, Evidence(doubts=(FORBIDDEN,)), 4, [FORBIDDEN, doubt("nbgrader-differs", "0")]),
        (PASSES, Evidence(doubts=(doubt("warning"),)), 0, [doubt("warning")]),
        (FAILS, PASSES, 0, [doubt("nbgrader-differs", "4")]),
        (Evidence(score=1), PASSES, 1, [doubt("nbgrader-differs", "4")]),
    ],
)
def test_the_run_in_order_takes_points_or_raises_a_doubt_but_grants_none(own, in_order, points, doubts):
    verdict = decide([own], 4, "all-or-nothing", in_order)
    assert (verdict.points, list(verdict.doubts)) == (points, doubts)
