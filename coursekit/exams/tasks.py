"""What a task consists of, and how a kind of task yields its variants. All texts are Markdown."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from random import Random
from typing import Literal

ONE_STEP = 0.001  # three decimals, rounded or cut off
SEVERAL_STEPS = 0.002  # the same, from intermediate results with three decimals
DRAWS = 20_000
PUBLIC_VARIANTS = 50  # of each kind, in the trainer and the mock exams

Mistakes = Mapping[str, float]  # what the reader is told, and the answer that leads there


class Unsuitable(Exception):
    """These numbers make a poor task; draw again."""


def require(condition: object) -> None:
    if not condition:
        raise Unsuitable


class PartlyRight(str):
    """What is said of a mistake that leaves some of a question's steps right. Any other earns nothing."""

    points: int


def earning(points: int, why: str) -> PartlyRight:
    mistake = PartlyRight(why)
    mistake.points = points
    return mistake


@dataclass(frozen=True)
class Question:
    form: Literal["count", "share", "choice"]
    label: str
    value: float  # for a choice, the option's index
    working: str
    mistakes: Mistakes
    points: int
    tolerance: float = 0.5
    options: Sequence[str] = ()
    steps: Sequence[str] = ()  # for a number worth several points: what earns each point but the result's

    def __post_init__(self) -> None:
        # Otherwise a mistake would be rewarded with "Richtig".
        require(self.mistakes == telling(self.value, self.mistakes, self.tolerance))

    def points_despite(self, mistake: str) -> int:
        """Return what a marker gives on paper. The result's own point is always lost."""
        return min(mistake.points, self.points - 1) if isinstance(mistake, PartlyRight) else 0


def telling(value: float, mistakes: Mistakes, tolerance: float = ONE_STEP) -> Mistakes:
    """The mistakes that show with these numbers: no typed answer fits both them and `value`."""
    return {why: wrong for why, wrong in mistakes.items() if abs(wrong - value) >= 2 * tolerance}


def count(label: str, value: int, working: str, mistakes: Mistakes, steps: Sequence[str] = ()) -> Question:
    """Return a question for a whole number. Each of `steps` is worth a point, and so is the result."""
    return Question("count", label, value, working, mistakes, len(steps) + 1, steps=steps)


def share(
    label: str,
    value: float,
    working: str,
    mistakes: Mistakes,
    steps: Sequence[str] = (),
    tolerance: float = ONE_STEP,
) -> Question:
    """Return a question for a number from 0 to 1, with points as for `count`."""
    return Question("share", label, value, working, mistakes, len(steps) + 1, tolerance, steps=steps)


def choice(label: str, reasons: Mapping[str, str], right: str, points: int = 1) -> Question:
    """`reasons` says of each option why it is right or wrong."""
    options = list(reasons)
    mistakes = {reasons[option]: index for index, option in enumerate(options) if option != right}
    return Question("choice", label, options.index(right), reasons[right], mistakes, points, options=options)


@dataclass(frozen=True)
class Section:
    chapter: str  # how its file's name starts
    slug: str = ""

    @property
    def number(self) -> int:
        return int(self.chapter.rstrip("-"))


@dataclass(frozen=True)
class Task:
    text: str
    questions: Sequence[Question]
    approach: str = ""  # opens the worked solution
    section: Section | None = None  # if more precise than the kind's
    difficulty: Hashable = None  # what makes one variant harder than another; an exam's groups share it

    @property
    def points(self) -> int:
        """One for each minute that the task takes."""
        return sum(question.points for question in self.questions)


@dataclass(frozen=True)
class Kind:
    draw: Callable[[Random], Task]
    title: str
    section: Section
    draw_privately: Callable[[Random], Task] | None = None  # if the public variants use up the results

    @property
    def name(self) -> str:
        """Seeds the numbers, and is the key under which a browser remembers the kind."""
        return self.draw.__name__

    @cached_property
    def points(self) -> int:
        return next(self.variants()).points

    @cached_property
    def public_variants(self) -> list[Task]:
        return list(islice(self.variants(), PUBLIC_VARIANTS))

    def variants(self) -> Iterator[Task]:
        """Tasks with different texts, the same ones in every build."""
        random, seen = Random(self.name), set()
        for _ in range(DRAWS):
            try:
                task = self.draw(random)
            except Unsuitable:
                continue
            if task.text not in seen:
                seen.add(task.text)
                yield task
        raise RuntimeError(f"{self.name} has only {len(seen)} variants in {DRAWS} draws")
