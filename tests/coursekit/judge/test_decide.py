"""The rule of a grade, row by row."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursekit.grader.judge.decide import decide
from coursekit.grader.judge.evidence import Evidence, Explanation
from coursekit.grader.judge.results import Example, Mistake
from coursekit.grader.sandbox.faults import Fault
from coursekit.sheets.kept import KeptMark, Signature
from coursekit.sheets.mistakes import IDEA, NOTHING, SLIP, in_halves, share_left
from coursekit.sheets.policy import OWN, STOCK

ERROR, LIBRARY = Fault("exception", "TypeError"), Fault("library", "sklearn")
WRONG_RESULT = Example("f(1)", got="2", expected="3")


def explained(share):
    return Explanation(share, (Mistake("some", "Falsch."),))


def kept(credit):
    return KeptMark("task", Signature("probes", ("2",)), credit)


def outcome(evidence, credit, policy=OWN):
    verdict = decide(evidence, 4, credit, policy)
    return (verdict.points, verdict.question.code) if verdict.question else verdict.points


# The evidence, and what it earns of 4 points with a tutor's credit and under all-or-nothing.
ROWS = {
    "passes": (Evidence(passed=True), 4, 4),
    "passes with lent functions": (Evidence(only_follows=True), 4, 0),
    "untouched": (Evidence(is_untouched=True), 0, 0),
    "calls a library": (Evidence(fault=LIBRARY, passed_when_saved=True), 0, 0),
    "passed when saved": (
        Evidence(passed_when_saved=True, known=explained(SLIP)),
        (2, "passed-before"),
        (0, "passed-before"),
    ),
    "its test gives a part": (Evidence(score=1.25), 1.25, 1.25),
    "its test gives too much": (Evidence(score=5), (0, "test-overpays"), (0, "test-overpays")),
    "known mistake": (Evidence(known=explained(IDEA), repaired=explained(SLIP)), 2, 0),
    "repaired": (Evidence(repaired=explained(SLIP), fault=ERROR), 3, 0),
    "edge input alone": (Evidence(only_on_edge=explained(SLIP)), 3, 0),
    "worthless": (Evidence(worthless=explained(NOTHING)), 0, 0),
    "kept mark": (Evidence(kept=kept(0.3)), 1.2, 0),
    "kept as right": (Evidence(kept=kept(1)), 4, 4),
    "unexplained result": (Evidence(example=WRONG_RESULT), (2, "unexplained"), 0),
    "unexplained error": (Evidence(fault=ERROR), (2, "unexplained"), (0, "unexplained")),
    "error on a probe": (
        Evidence(example=replace(WRONG_RESULT, fault=ERROR)),
        (2, "unexplained"),
        (0, "unexplained"),
    ),
    "follows from a question": (
        Evidence(only_follows=True, follows_a_question=True),
        4,
        (0, "unexplained"),
    ),
}


@pytest.mark.parametrize("row", ROWS)
def test_the_first_row_that_fits_counts(row):
    evidence, *expected = ROWS[row]
    assert [outcome(evidence, "tutor"), outcome(evidence, "all-or-nothing")] == expected


def test_a_stock_sheet_asks_only_where_the_stored_outputs_speak_against_the_run():
    assert outcome(Evidence(fault=ERROR), "all-or-nothing", STOCK) == 0
    assert outcome(Evidence(passed_when_saved=True), "all-or-nothing", STOCK) == (0, "passed-before")


@given(st.floats(0, 1, exclude_max=True), st.integers(1, 40).map(lambda halves: halves / 2))
def test_a_wrong_answer_loses_at_least_half_a_point_and_gets_whole_halves(share, points):
    earned = in_halves(share, points)
    assert 0 <= earned <= points - 0.5
    assert (2 * earned).is_integer()


@pytest.mark.parametrize(
    ("credits", "share"),
    [([SLIP], 0.75), ([SLIP, SLIP], 0.5), ([SLIP, IDEA], 0.25), ([IDEA] * 3, 0.25), ([SLIP, NOTHING], 0)],
)
def test_the_losses_of_several_mistakes_add_up_down_to_a_quarter(credits, share):
    assert share_left(credits) == share
