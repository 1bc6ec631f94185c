import random
from fractions import Fraction
from itertools import product

import pytest

from coursekit.errors import CourseError
from coursekit.records.admission import Rule, parse_percent, rule_from
from coursekit.records.admission.rule import EXCUSED, Outcome, exact


def sheet(*points, most=10):
    return {Outcome(exact(each), Fraction(most)) for each in points}


@pytest.mark.parametrize(
    ("rule", "sheets", "verdict"),
    [
        (Rule(), [sheet(10), sheet(0)], "yes"),
        (Rule(), [sheet(9.99), sheet(0)], "no"),
        (Rule(Fraction(4)), [sheet(0.1), sheet(0.7)], "yes"),  # as floats, they fall short of 0.8
        (Rule(Fraction(200, 3)), [sheet(6.666667)], "yes"),
        (Rule(), [sheet(5), {EXCUSED}], "yes"),
        (Rule(), [{EXCUSED}, {EXCUSED}], "open"),
        (Rule(), [sheet(7), sheet(0, 3)], "open"),
        (Rule(), [sheet(7), sheet(0, 2.5)], "no"),
        (Rule(), [sheet(10), sheet(0, 10)], "yes"),
        (Rule(sheets=2), [sheet(10), sheet(0)], "no"),
        (Rule(sheets=2), [sheet(10), {EXCUSED}], "yes"),
        (Rule(sheets=2, each=Fraction(30)), [sheet(10), sheet(2, 3)], "open"),
    ],
)
def test_verdicts(rule, sheets, verdict):
    assert rule.verdict(sheets) == verdict


def test_open_means_that_both_ends_are_still_possible():
    rng = random.Random(0)
    for _ in range(400):
        rule = Rule(Fraction(rng.choice([30, 50, 70])), rng.randrange(4), Fraction(rng.choice([0, 40])))
        sheets = [sheet(*rng.sample(range(11), rng.randint(1, 2))) for _ in range(3)]
        sheets[0] |= {EXCUSED} if rng.random() < 0.4 else set()
        ends = {
            100 * sum(points for points, *_ in way) >= rule.percent * sum(most for _, most, *_ in way)
            and sum(excused or 0 < points >= rule.each / 10 for points, _, excused, _ in way) >= rule.sheets
            for way in product(*sheets)
        }
        assert rule.verdict(sheets) == ("open" if len(ends) == 2 else "yes" if True in ends else "no")


@pytest.mark.parametrize(("text", "percent"), [("50 %", 50), ("62,5", 62.5), ("1700/33", Fraction(1700, 33))])
def test_percentages_as_the_lecturer_types_them(text, percent):
    assert parse_percent(text) == percent


@pytest.mark.parametrize("text", ["", "0.5", "2/3", "101", "-5", "nan", "1/0"])
def test_what_is_no_clear_percentage_is_refused(text):
    with pytest.raises(CourseError):
        rule_from(text, None, None)


def test_a_share_of_each_sheet_needs_their_number():
    with pytest.raises(CourseError, match="--min-sheets"):
        rule_from("50", None, "30")
