"""What a task consists of, and how a kind of task yields its variants. All texts are Markdown."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Literal

ONE_STEP = 0.001  # three decimals, rounded or cut off
SEVERAL_STEPS = 0.002  # the same, from intermediate results with three decimals
DRAWS = 20_000

Mistakes = Mapping[str, float]  # what the reader is told, and the answer that leads there


class Unsuitable(Exception):
    """These numbers make a poor task; draw again."""


def require(condition: object) -> None:
    if not condition:
        raise Unsuitable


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

    def __post_init__(self) -> None:
        # Otherwise a mistake would be rewarded with "Richtig".
        require(self.mistakes == telling(self.value, self.mistakes, self.tolerance))


def telling(value: float, mistakes: Mistakes, tolerance: float = ONE_STEP) -> Mistakes:
    """The mistakes that show with these numbers: no typed answer fits both them and `value`."""
    return {why: wrong for why, wrong in mistakes.items() if abs(wrong - value) >= 2 * tolerance}


def count(label: str, value: int, working: str, mistakes: Mistakes, points: int = 1) -> Question:
    return Question("count", label, value, working, mistakes, points)


def share(
    label: str, value: float, working: str, mistakes: Mistakes, points: int = 1, tolerance: float = ONE_STEP
) -> Question:
    return Question("share", label, value, working, mistakes, points, tolerance)


def choice(label: str, reasons: Mapping[str, str], right: str, points: int = 1) -> Question:
    """`reasons` says of each option why it is right or wrong."""
    options = list(reasons)
    mistakes = {reasons[option]: index for index, option in enumerate(options) if option != right}
    return Question("choice", label, options.index(right), reasons[right], mistakes, points, options=options)


@dataclass(frozen=True)
class Section:
    chapter: str  # how its file's name starts
    slug: str = ""


@dataclass(frozen=True)
class Task:
    text: str
    questions: Sequence[Question]
    approach: str = ""  # opens the worked solution
    section: Section | None = None  # if more precise than the kind's

    @property
    def points(self) -> int:
        """One for each minute that the task takes."""
        return sum(question.points for question in self.questions)


@dataclass(frozen=True)
class Kind:
    draw: Callable[[Random], Task]
    title: str
    section: Section

    @property
    def name(self) -> str:
        """Seeds the numbers, and is the key under which a browser remembers the kind."""
        return self.draw.__name__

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
