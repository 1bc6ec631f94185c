"""What is known about one answer, as plain data: all that `decide` and `explain` get to see."""

from collections.abc import Iterable
from dataclasses import dataclass

from coursekit.grader.doubts import Doubt
from coursekit.grader.judge.results import Example, Mistake
from coursekit.grader.sandbox.faults import Fault
from coursekit.sheets.answers import Answers
from coursekit.sheets.kept import KeptMark, Signature
from coursekit.sheets.mistakes import share_left


@dataclass(frozen=True)
class Explanation:
    """Why an answer fails, and the share of the points that this leaves."""

    share: float
    mistakes: tuple[Mistake, ...]
    candidates: frozenset[str] = frozenset()  # all known mistakes that fit; only the certain ones are named

    def __add__(self, other: "Explanation") -> "Explanation":
        share = share_left([self.share, other.share])
        return Explanation(share, self.mistakes + other.mistakes, self.candidates | other.candidates)


@dataclass(frozen=True)
class Evidence:
    # From the tests
    passed: bool = False
    only_follows: bool = False  # it is right but for earlier tasks, as when it passes with lent functions
    follows_from: tuple[str, ...] = ()  # the failed earlier tasks whose functions were lent
    follows_a_question: bool = False  # one of those may be right after all
    score: float | None = None  # what the test itself gave, short of all points
    is_untouched: bool = False
    passed_when_saved: bool = False  # a visible test that fails here
    # From looking into a failure
    known: Explanation | None = None
    repaired: Explanation | None = None
    only_on_edge: Explanation | None = None
    worthless: Explanation | None = None
    kept: KeptMark | None = None
    # To be shown
    fault: Fault | None = None
    example: Example | None = None
    remarks: tuple[Mistake, ...] = ()  # true of the answer, but no explanation of it
    signature: Signature | None = None
    can_be_kept: bool = False
    doubts: tuple[Doubt, ...] = ()  # these are asked whatever the points are
    cpu_seconds: float = 0.0

    @property
    def calls_library(self) -> bool:
        return bool(self.fault and self.fault.kind == "library")

    @property
    def explanation(self) -> Explanation | None:
        return self.known or self.repaired or self.only_on_edge or self.worthless

    @property
    def breaks_off(self) -> bool:
        """Whether the code gives no result, as opposed to a wrong one."""
        return bool(self.fault or (self.example and self.example.fault))


def mistake_named(answers: Answers, name: str) -> Mistake:
    known = answers.mistake(name)
    return Mistake(known.name, known.says, known.why, known.see)


def explained_by(answers: Answers, names: Iterable[str]) -> Explanation:
    """Return the explanation that consists of these mistakes."""
    names = list(names)
    share = share_left([answers.mistake(name).credit for name in names])
    return Explanation(share, tuple(mistake_named(answers, name) for name in names))
