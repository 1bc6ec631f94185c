"""One student's talk: which excerpts go on the page, and which three questions."""

import random
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from coursekit.grader.judge.orders import one_by_one
from coursekit.grader.judge.prepared import PreparedSheet
from coursekit.grader.judge.run import run
from coursekit.grader.notebook.notebook import Notebook
from coursekit.grader.sandbox.host.sandbox import Sandbox
from coursekit.grader.sandbox.host.session import Session, Workspace
from coursekit.interview.cases import Material
from coursekit.interview.excerpts import PAGE_ROWS, Excerpt, Line, excerpts_of, rows_of
from coursekit.interview.questions import Asker
from coursekit.interview.runs import TRACER
from coursekit.interview.wording import Question

QUESTIONS = 3
HEADING_ROWS = 4  # that a further excerpt takes beside its code
QUICKLY_READ = range(4, 26)  # rows
MOST_EXCERPTS = 6  # that are tried
NEEDS_A_CALCULATOR = re.compile(r"\b(sqrt|std|var|quantile|percentile|log\d*|exp)\(|\*\* *0?\.5")

Kind = Callable[[Asker], Iterator[Question]]


@dataclass(frozen=True)
class Round:
    """A pass over the excerpts, which looks for these kinds of question."""

    kinds: tuple[Kind, ...]
    per_excerpt: int = QUESTIONS
    per_kind: int = 1


MAIN = (Asker.results, Asker.changes, Asker.variables)
ROUNDS = (
    Round(MAIN, per_excerpt=2),  # about two tasks, if the student has as many
    Round((*MAIN, Asker.counts, Asker.lengths)),
    Round((Asker.changes, Asker.expressions, Asker.results, Asker.variables, Asker.lengths), per_kind=2),
    Round((Asker.failures, Asker.types, Asker.expressions, Asker.types), per_kind=QUESTIONS),
    Round((Asker.open_questions,) * QUESTIONS, per_kind=QUESTIONS),
)


@dataclass(frozen=True)
class Section:
    """An excerpt as it is printed, with its questions."""

    title: str
    lines: Sequence[Line]
    is_whole: bool
    questions: Sequence[Question]


def talk_about(
    notebook: Notebook,
    files: Mapping[str, bytes],
    prepared: PreparedSheet,
    material: Material,
    sandbox: Sandbox,
    seed: str,
) -> list[Section]:
    """Return the sections of the student's page; none if the notebook holds no code of the student's."""
    rng = random.Random(seed)
    excerpts = sorted(
        excerpts_of(notebook, files), key=lambda each: _drawbacks(each, material) + 1.5 * rng.random()
    )
    with Session(Workspace(sandbox, prepared.limits, files)) as session:
        if excerpts:
            run([*one_by_one(prepared, []), TRACER], session, prepared)
        page = Page([Asker(each, material, session, rng) for each in excerpts[:MOST_EXCERPTS]])
        for each in ROUNDS:
            page.fill(each)
    return page.sections()


def _drawbacks(excerpt: Excerpt, material: Material) -> int:
    """Return how much speaks against the excerpt. The best is a short function that has small inputs."""
    has_inputs = excerpt.definition and material.inputs.get(excerpt.asked_name)
    is_awkward = not has_inputs or bool(NEEDS_A_CALCULATOR.search(excerpt.code))
    return 2 * is_awkward + 4 * (not excerpt.is_whole) + (rows_of(excerpt.lines) not in QUICKLY_READ)


class Page:
    def __init__(self, askers: Sequence[Asker]) -> None:
        self.askers = askers
        self.chosen: dict[Asker, list[Question]] = {}
        self.kinds: list[Kind] = []
        self._offers: dict[tuple[Asker, Kind], Iterator[Question]] = {}

    def fill(self, wanted: Round) -> None:
        for asker in dict.fromkeys([*self.chosen, *self.askers]):
            for kind in wanted.kinds:
                is_full = (
                    len(self.kinds) == QUESTIONS or len(self.chosen.get(asker, ())) >= wanted.per_excerpt
                )
                if not is_full and self.kinds.count(kind) < wanted.per_kind and self._has_room_for(asker):
                    self._ask(asker, kind)

    def sections(self) -> list[Section]:
        excerpts = ((asker.excerpt, questions) for asker, questions in self.chosen.items())
        return [Section(each.title, each.lines, each.is_whole, questions) for each, questions in excerpts]

    def _ask(self, asker: Asker, kind: Kind) -> None:
        offers = self._offers.setdefault((asker, kind), kind(asker))
        if question := next(offers, None):
            self.chosen.setdefault(asker, []).append(question)
            self.kinds.append(kind)

    def _has_room_for(self, asker: Asker) -> bool:
        """Return whether the excerpt fits, and would not print a function a second time."""
        others = [other.excerpt for other in self.chosen if other is not asker]
        rows = sum(rows_of(other.lines) + HEADING_ROWS for other in others) + rows_of(asker.excerpt.lines)
        printed = {s for other in others for s in other.statements if s.kind == "definition"}
        return rows <= PAGE_ROWS and printed.isdisjoint(asker.excerpt.statements)
