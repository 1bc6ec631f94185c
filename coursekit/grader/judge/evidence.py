"""What an attempt shows, as plain data: all that `decide` and `explain` get to see."""

from dataclasses import dataclass, replace

from coursekit.grader.doubts import Doubt
from coursekit.grader.faults import Fault
from coursekit.grader.judge.results import Example, Mistake
from coursekit.sheets.code.scripts import Way
from coursekit.sheets.mistakes import KnownMistake, share_left


@dataclass(frozen=True)
class Assessment:
    """How near a failing answer comes to a right one."""

    share: float = 0.0  # of the task's points; 1 for a value that only inherits an earlier mistake
    mistakes: tuple[Mistake, ...] = ()
    example: Example | None = None
    fitting: frozenset[str] = frozenset()  # all names that fit; only those are given that fit for sure
    is_guess: bool = False
    library: str = ""  # one that the task forbids
    right_when_small: bool = False
    failure: str = ""  # why the grader could not assess it

    def with_also(self, mistake: KnownMistake, example: Example | None = None) -> "Assessment":
        share = share_left([self.share, mistake.credit or 0.0])
        rest = (other for other in self.mistakes if other.name != mistake.name)
        return replace(self, share=share, mistakes=(found_mistake(mistake, example), *rest))

    def without_examples(self) -> "Assessment":
        """For what was found in a mended copy: its results are not those of the student's code."""
        return replace(self, example=None, mistakes=tuple(replace(m, example=None) for m in self.mistakes))


@dataclass(frozen=True)
class Evidence:
    way: Way = "as written"
    lent: tuple[str, ...] = ()  # the failed earlier tasks for which the model's functions stood in
    passed: bool = False
    score: float | None = None  # what the test itself gave, short of all points
    is_blank: bool = False
    fault: Fault | None = None
    fault_was_in_test: bool = False  # and so on a hidden input, not while the notebook was loaded
    doubts: tuple[Doubt, ...] = ()  # signs that the cause may be ours, or the answer right after all
    assessment: Assessment = Assessment()
    cpu_seconds: float = 0.0
    is_untidy: bool = False  # it failed from top to bottom for a reason that the sheet forgives
    is_final: bool = False  # it fails from top to bottom, and no other way to run it would tell more

    @property
    def is_worthless(self) -> bool:
        """Only if nothing is in doubt. That a guess once passed a visible test is no doubt."""
        uses_library = bool(self.fault and self.fault.kind == "library")
        is_sure = all(doubt.code == "passed-before" for doubt in self.doubts)
        return not self.passed and is_sure and (uses_library or self.assessment.is_guess)

    @property
    def share(self) -> float:
        return 1.0 if self.passed else 0.0 if self.is_worthless else self.assessment.share


def found_mistake(known: KnownMistake, example: Example | None = None) -> Mistake:
    return Mistake(known.name, known.says, known.why, known.see, example)
