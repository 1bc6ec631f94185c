"""The ways to run a student's notebook. Each is a script: statements in the order in which they run."""

import builtins
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from coursekit.sheets.code.cross_checks import with_harmless_checks
from coursekit.sheets.code.libraries import LIBRARIES
from coursekit.sheets.code.statements import Statement, file_name, needed_for, split_cell, with_side_effects
from coursekit.sheets.code.stubs import is_stub

Way = Literal[
    "needed",
    "as written",
    "definitions first",
    "up to its test",
    "answer last",
    "cell by cell",
    "as she ran it",
]

BUILTINS = {name for name, value in vars(builtins).items() if callable(value) and name[0] != "_"}


@dataclass(frozen=True)
class Frame:
    """What the sheet puts around the student's code."""

    setup: tuple[Statement, ...]  # has run before any script
    given: tuple[Statement, ...]  # builds on the answers
    checks: frozenset[str]  # the texts of the visible tests' statements that call an answer
    answers: frozenset[str]  # the names that the tests take
    functions: frozenset[str]  # those of them that are functions
    answer_lines: frozenset[str]  # given lines in the answer cells


@dataclass(frozen=True, eq=False)
class Script:
    way: Way
    statements: tuple[Statement, ...]
    sources: Mapping[str, str]  # the student's cells, by their name in tracebacks
    lent: frozenset[str] = frozenset()  # functions for which the model's stand in
    in_her_form: bool = False  # whether their results come in the containers that her own return

    def needs(self, names: Iterable[str]) -> set[str]:
        """A guess: `names`, and all that is read to produce them."""
        wanted = set(names)
        return needed_for(wanted, self._candidates(wanted))

    def behind(self, names: Iterable[str]) -> list[Statement]:
        """The statements that `names` seem to depend on."""
        wanted = set(names)
        needed = self.needs(wanted)
        # `from numpy import *` names nothing that it binds.
        return [
            s for s in self._candidates(wanted) if s.writes & needed or (s.kind == "import" and not s.binds)
        ]

    def _candidates(self, names: set[str]) -> list[Statement]:
        own = [s for s in self.statements if s.kind == "other" or not s.binds or not s.binds <= self.lent]
        definitions = [s for s in own if s.kind == "definition"]
        if not names <= {name for s in definitions for name in s.binds}:
            return own
        # A function does not depend on its callers, even if it changes a global on their behalf.
        callers = names | {
            name for s in definitions if names & needed_for(s.reads, definitions) for name in s.binds
        }
        return [s for s in own if s.kind == "definition" or not callers & s.reads]

    def reached(self, failed: Container[Statement]) -> Iterator[Statement]:
        """Its statements in turn. `failed` may grow meanwhile."""
        ended = ""
        for statement in self.statements:
            cell = statement.code.co_filename if statement.code else ""
            if not ended or cell != ended:
                yield statement
                ended = cell if self.way == "cell by cell" and statement in failed else ""

    def lending(self, functions: frozenset[str], in_her_form: bool = False) -> "Script":
        return replace(self, lent=functions, in_her_form=in_her_form)


class Notebook:
    """A student's code cells."""

    def __init__(self, frame: Frame, sources: Sequence[str]) -> None:
        self.frame = frame
        self.texts = texts = [source.rstrip("\n") for source in sources]
        self.sources = {file_name(text): text for text in texts}
        cells = list(self._without_setup(texts))
        bound = {name for cell in cells for s in cell for name in s.binds}
        cells.append([s for s in frame.given if s.binds and not s.binds & bound])  # in case she deleted them
        statements = with_side_effects([s for cell in cells for s in cell])
        if any(module.startswith(LIBRARIES) for s in statements for module in s.imports):
            statements = [with_harmless_checks(statement) for statement in statements]
        rest = iter(statements)
        self.cells = [[next(rest) for _ in cell] for cell in cells]
        self.as_written = Script("as written", tuple(statements), self.sources)

    def needed(self, names: Iterable[str], lent: frozenset[str] = frozenset()) -> Script:
        """The fast way. It rests on a guess, so it may grant points but never take them."""
        own = tuple(s for s in self.as_written.statements if s.text not in self.frame.checks)
        script = Script("needed", own, self.sources, lent)
        return replace(script, statements=tuple(script.behind(names)))

    def up_to(self, cell: int) -> Script:
        """As stock nbgrader would have it at a test below that cell."""
        return Script("up to its test", tuple(s for c in self.cells[: cell + 1] for s in c), self.sources)

    def answer_last(self, names: frozenset[str]) -> Script | None:
        """With the cell that computes a value moved to the end, if a later one changes what it reads."""
        at = max((i for i, cell in enumerate(self.cells) if any(s.binds & names for s in cell)), default=None)
        if at is None or not self.changed_below(at) & self.as_written.needs(names):
            return None
        cells = [*self.cells[:at], *self.cells[at + 1 :], self.cells[at]]
        return Script("answer last", tuple(s for cell in cells for s in cell), self.sources)

    @cached_property
    def cell_by_cell(self) -> Script:
        """As in Jupyter: an error ends its cell, a syntax error skips it, and `%%timeit` sets no name."""
        cells = zip([*self.texts, ""], self.cells, strict=True)
        kept = (
            c for text, c in cells if not (text.lstrip().startswith("%%timeit") or any(s.error for s in c))
        )
        return Script("cell by cell", tuple(s for cell in kept for s in cell), self.sources)

    def as_she_ran_it(self, counts: Sequence[int]) -> Script:
        """Only the cells that have an execution count, in its order."""
        ran = sorted((count, at) for at, count in enumerate(counts) if count)
        return replace(
            Notebook(self.frame, [self.texts[at] for _, at in ran]).as_written, way="as she ran it"
        )

    def imports_all_below(self, cell: int) -> bool:
        """`from numpy import *` may change any name, such as `max`."""
        return any(module.endswith("*") for c in self.cells[cell + 1 :] for s in c for module in s.imports)

    def changed_below(self, cell: int) -> set[str]:
        below = (s for c in self.cells[cell + 1 :] for s in c if s.text not in self.frame.checks)
        return {name for s in below for name in s.writes}

    @cached_property
    def definitions_first(self) -> Script:
        """As in a live kernel in which the student ran each cell again once all that it needs was there."""
        statements = [s for s in self.as_written.statements if s not in self._leftovers]
        last = {name: s for s in statements if s.kind == "definition" for name in s.binds}
        kept = {s for s in statements if s.kind != "definition" or s in last.values()}
        first = [s for s in statements if s.kind == "import"] + [s for s in statements if s in last.values()]
        functions = {name: s for name, s in last.items() if name in self.frame.functions}
        ordered = []
        for cell in _after_what_they_read([[s for s in cell if s in kept] for cell in self.cells], first):
            # `recall = recall(y, p)` and `sum = tp + fp` do not take a function from the later cells.
            overwritten = sorted({name for s in cell if s.kind != "definition" for name in s.binds})
            ordered += [*cell, *(functions[name] for name in overwritten if name in functions)]
            shadowed = {name for s in cell if s.kind == "other" for name in s.binds} & BUILTINS
            for name in sorted(shadowed - self.frame.answers - last.keys()):
                ordered += split_cell(f"{name} = __import__('builtins').{name}")
        return Script("definitions first", (*first, *ordered), self.sources)

    def is_out_of_order(self, names: Iterable[str]) -> bool:
        """Whether `definitions_first` could change anything for `names`."""
        needed = self.as_written.needs(names)
        statements = [s for s in self.as_written.statements if s.writes & needed]
        definitions = [s for s in statements if s.kind == "definition"]
        writers = Counter(name for s in statements for name in s.binds & needed)
        defined = {name for s in definitions for name in s.binds}
        if any(count > 1 and name in defined for name, count in writers.items()) or BUILTINS & writers.keys():
            return True
        unbound = writers.keys() - {name for s in self.frame.setup for name in s.binds}
        for statement in statements:
            if needed_for(statement.reads_at_once, definitions) & unbound - statement.binds:
                return True
            unbound -= statement.binds
        return not self._leftovers.isdisjoint(statements)

    @cached_property
    def _leftovers(self) -> set[Statement]:
        """An untouched copy of an answer cell does not undo the answer."""
        answered: set[str] = set()
        leftovers = set()
        for cell in self.cells:
            for statement in (s for s in cell if s.binds & self.frame.answers):
                if not is_stub(statement, self.frame.answer_lines):
                    answered |= statement.binds
                elif statement.binds & answered:
                    leftovers.add(statement)
        return leftovers

    def _without_setup(self, texts: Sequence[str]) -> Iterator[list[Statement]]:
        already_run = Counter(s.text for s in self.frame.setup)
        bound: set[str] = set()
        for text in texts:
            cell = []
            for statement in split_cell(text):
                already_run[statement.text] -= 1
                if already_run[statement.text] < 0 or statement.binds & bound:
                    cell.append(statement)
                    bound |= statement.binds
            yield cell


def _after_what_they_read(cells: list[list[Statement]], first: list[Statement]) -> Iterator[list[Statement]]:
    """The cells in their order, except that one waits for the variables that only later ones set."""
    unbound = {name for cell in cells for s in cell if s.kind == "other" for name in s.binds}
    unbound -= {name for s in first for name in s.binds} | BUILTINS
    waiting: list[tuple[list[Statement], set[str]]] = []
    for cell in cells:
        reads = needed_for((name for s in cell for name in s.reads_at_once), first)
        waiting.append((cell, reads - {name for s in cell for name in s.binds}))
        while ready := next((entry for entry in waiting if not entry[1] & unbound), None):
            waiting.remove(ready)
            unbound -= {name for s in ready[0] for name in s.binds}
            yield ready[0]
    yield from (cell for cell, _ in waiting)
