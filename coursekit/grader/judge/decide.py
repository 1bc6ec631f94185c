"""The whole rule of a task's grade."""

from dataclasses import dataclass

from coursekit.course.folder import Credit
from coursekit.grader.doubts import UNEXPLAINED, Doubt, doubt
from coursekit.grader.judge.evidence import Evidence
from coursekit.sheets.mistakes import in_halves
from coursekit.sheets.policy import Policy

PROPOSED_SHARE = 0.5


@dataclass(frozen=True)
class Verdict:
    points: float
    question: Doubt | None = None  # with one, the points are only proposed


def decide(evidence: Evidence, points: float, credit: Credit, policy: Policy) -> Verdict:
    """Return what an answer to a task of that many points earns. The first rule that fits counts."""
    is_tutor = credit == "tutor"

    def partly(share: float) -> float:
        return in_halves(share, points) if is_tutor else 0.0

    if evidence.passed or (evidence.only_follows and is_tutor):
        return Verdict(points)
    if evidence.is_untouched or evidence.calls_library:
        return Verdict(0.0)
    if evidence.passed_when_saved:
        return Verdict(partly(PROPOSED_SHARE), doubt("passed-before"))
    if evidence.score is not None:
        return Verdict(evidence.score) if evidence.score < points else Verdict(0.0, doubt("test-overpays"))
    if policy.follows_nbgrader:
        return Verdict(0.0)
    if evidence.explanation:  # known mistakes, a repair, an edge input alone, or a worthless answer
        return Verdict(partly(evidence.explanation.share))
    if evidence.kept:
        counts = is_tutor or evidence.kept.credit == 1
        return Verdict(round(evidence.kept.credit * points, 6) if counts else 0.0)
    if not is_tutor and not evidence.breaks_off and not evidence.follows_a_question:
        return Verdict(0.0)  # under all or nothing, a wrong result is evidence enough
    return Verdict(partly(PROPOSED_SHARE), doubt(UNEXPLAINED))
