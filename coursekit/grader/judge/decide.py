"""The whole rule of a task's grade, as a pure function of its attempts. The first row that fits counts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from coursekit.course.folder import Credit
from coursekit.grader.doubts import Doubt, doubt
from coursekit.grader.judge.evidence import Evidence
from coursekit.grader.judge.results import State
from coursekit.sheets.mistakes import in_halves


@dataclass(frozen=True)
class Case:
    attempts: Sequence[Evidence]  # with the student's own earlier functions, then with the model's
    points: float
    credit: Credit

    @property
    def own(self) -> Evidence:
        return _best([attempt for attempt in self.attempts if not attempt.lent])

    @property
    def best(self) -> Evidence:
        return _best(self.attempts)

    @property
    def counted(self) -> Evidence:
        """Only a tutor forgives what follows from an earlier mistake."""
        return self.best if self.credit == "tutor" else self.own


@dataclass(frozen=True)
class Rule:
    name: str
    fits: Callable[[Case], bool]
    state: State
    points: Callable[[Case], float] = lambda _: 0.0
    doubts: Callable[[Case], tuple[Doubt, ...]] = lambda _: ()


def _all(case: Case) -> float:
    return case.points


def _score(case: Case) -> float:
    return case.counted.score or 0.0


def _share(case: Case) -> float:
    return in_halves(case.best.share, case.points)


def _open(case: Case) -> tuple[Doubt, ...]:
    return case.counted.doubts


def _open_to_a_tutor(case: Case) -> tuple[Doubt, ...]:
    """Once the result is found elsewhere in the notebook, nobody need look for it."""
    unassessed = [doubt("unassessed", a.assessment.failure) for a in case.attempts if a.assessment.failure]
    return (*(d for d in _open(case) if not (d.code == "no-answer" and case.best.share)), *unassessed[:1])


def _faulty_test(_: Case) -> tuple[Doubt, ...]:
    return (doubt("test-overpays"),)


RULES = (
    Rule("right", lambda c: c.own.passed, "right", _all),
    Rule("right but for an earlier task", lambda c: c.counted.share == 1, "right", _all),
    Rule("untouched", lambda c: c.counted.is_blank, "blank"),
    Rule("test overpays", lambda c: _score(c) > c.points, "wrong", doubts=_faulty_test),
    Rule("scored by its test", lambda c: c.counted.score is not None, "wrong", _score),
    Rule("guessed, hard-coded or left to a library", lambda c: c.counted.is_worthless, "wrong"),
    Rule("partly right", lambda c: c.credit == "tutor", "wrong", _share, _open_to_a_tutor),
    Rule("wrong", lambda _: True, "wrong", doubts=_open),
)


@dataclass(frozen=True)
class Verdict:
    case: Case
    rule: str
    state: State
    points: float
    doubts: tuple[Doubt, ...]


def decide(
    attempts: Sequence[Evidence], points: float, credit: Credit, in_order: Evidence | None = None
) -> Verdict:
    """`in_order` is what stock nbgrader would see. No test gives other points than there without a doubt."""
    case = Case(attempts, points, credit)
    if in_order and _overrules(in_order, case):
        case = Case([in_order], points, credit)
    rule = next(rule for rule in RULES if rule.fits(case))
    doubts = rule.doubts(case) + (in_order.doubts if in_order else ())
    if in_order and (theirs := _given(in_order, points)) != _given(case.own, points):
        doubts += (doubt("nbgrader-differs", f"{theirs:g}"),)
    return Verdict(case, rule.name, rule.state, rule.points(case), tuple(dict.fromkeys(doubts)))


def _given(attempt: Evidence, points: float) -> float:
    return points if attempt.passed else attempt.score or 0.0


def _overrules(in_order: Evidence, case: Case) -> bool:
    """It can only take points: the student's code could have forged it."""
    is_less = _given(in_order, case.points) < _given(case.own, case.points)
    is_as_in_nbgrader = {*in_order.doubts} <= {doubt("warning"), doubt("passed-before")}
    return is_less and is_as_in_nbgrader and not in_order.is_untidy


def _best(attempts: Sequence[Evidence]) -> Evidence:
    """Among equals, the model's functions isolate the task's own fault, and a whole notebook is real."""
    return max(attempts, key=lambda a: (a.passed, a.score or 0, a.share, bool(a.lent), a.way == "as written"))
