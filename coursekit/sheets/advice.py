"""Advice on a sheet's tests: the mistakes to try in a model solution, and the words for those that pass."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from coursekit.sheets.cells import SheetCell
from coursekit.sheets.code.statements import NOT_PYTHON, needed_for
from coursekit.sheets.edits import Edit, Source, small_edits
from coursekit.sheets.edits.source import changed_lines
from coursekit.sheets.sheet import Sheet, Task

SHOWN = 3  # of one answer's survivors


@dataclass(frozen=True)
class Variant:
    """An answer cell with one mistake in the part that students write."""

    source: str
    line: int
    change: str
    moves_a_boundary: bool


@dataclass(frozen=True)
class Survivor:
    """A variant that earns full marks."""

    variant: Variant
    evidence: str  # empty if no input was found on which it differs


@dataclass
class Mutation:
    """What came of the variants of one answer cell."""

    task: str
    total: int = 0
    tried: int = 0
    survivors: list[Survivor] = field(default_factory=list)
    obstacle: str = ""


def variants(cell: SheetCell) -> Iterator[Variant]:
    """Yield the cell with each mistake, the most ordinary first."""
    text = cell.source
    for edit in dict.fromkeys([*_omissions(text), *small_edits(text)]):
        [(start, end, new), *others] = edit.replacements
        old, line = text[start:end], edit.lines_in(text)[0]
        # Nobody writes a variable for a number by mistake, and there are very many ways to.
        is_odd = old[:1].isdigit() and new[:1].isalpha()
        if line in cell.secret_line_numbers and not others and not is_odd and old:
            changed = edit.applied_to(text)
            moves_a_boundary = old.strip() in ("<", "<=", ">", ">=")
            yield Variant(changed, line, _change(*changed_lines(text, changed)), moves_a_boundary)


def _omissions(text: str) -> Iterator[Edit]:
    """Yield each call without one of its options. No repair looks for these, since it would add them."""
    with suppress(*NOT_PYTHON):
        source = Source(text)
        for call in (node for node in source.nodes if isinstance(node, ast.Call)):
            for keyword in call.keywords:
                others = [other for other in call.keywords if other is not keyword]
                yield source.replacing(
                    call, ast.unparse(ast.Call(call.func, call.args, others)), is_slip=True
                )


def _change(before: str, after: str) -> str:
    old, new = " ".join(before.split()), " ".join(after.split())
    if new in ("", "pass"):
        return f"without `{old}`"
    return f"`{old}` indented differently" if old == new else f"`{new}` for `{old}`"


def tests_of(sheet: Sheet, answer: SheetCell) -> list[Task]:
    """Return the tests that look at what the cell defines, or at what builds on that, or else the next."""
    tasks = {id(task.cell): task for task in sheet.tasks if task.step}
    own, code = written_by(answer), list(answer.statements)
    cells = [cell for cell in sheet.cells if cell.kind == "code" and cell.notebook == answer.notebook]
    direct, indirect = [], []
    for cell in cells[cells.index(answer) + 1 :]:
        if not (task := tasks.get(id(cell))):
            code += cell.statements
            own -= {name for statement in cell.statements for name in statement.binds}
        elif read_by(task) & own:
            direct.append(task)
        elif needed_for(read_by(task), code) & own:
            indirect.append(task)
    return direct or indirect or [task for task in tasks.values() if answer in task.answer_cells]


def written_by(answer: SheetCell) -> set[str]:
    return {name for s in answer.statements if s.kind != "import" for name in s.writes}


def read_by(task: Task) -> frozenset[str]:
    return task.names.union(*(s.reads for s in task.cell.statements if s.kind != "definition"))


def in_words(mutations: Sequence[Mutation]) -> list[str]:
    lines = [line for mutation in mutations for line in _worded(mutation)]
    tried, total = sum(each.tried for each in mutations), sum(each.total for each in mutations)
    wrong = sum(bool(survivor.evidence) for each in mutations for survivor in each.survivors)
    untried = f"; there was no time for {total - tried} more" if tried < total else ""
    summary = f"{tried} mutations of the model solution: {wrong or 'none'} proved wrong and passed{untried}"
    return [*lines, summary] if tried else lines


def _worded(mutation: Mutation) -> Iterator[str]:
    if mutation.obstacle:
        yield f"{mutation.task} was not mutated: {mutation.obstacle}"
    wrong = [survivor for survivor in mutation.survivors if survivor.evidence]
    if survivors := wrong or mutation.survivors:
        what = "wrong answers" if wrong else "changes that could not be shown to be wrong"
        more = f" ({SHOWN} of {len(survivors)})" if len(survivors) > SHOWN else ""
        lines = [f"advice: {mutation.task} gives full marks to {what}{more}:"]
        for survivor in _varied(survivors):
            lines.append(f"  line {survivor.variant.line}: {survivor.variant.change}")
            lines += [f"    {survivor.evidence}"] if survivor.evidence else []
        yield "\n".join(lines)


def _varied(survivors: list[Survivor]) -> list[Survivor]:
    """Return those to show: first one of each line."""
    firsts = list({each.variant.line: each for each in reversed(survivors)}.values())
    ranked = sorted(survivors, key=lambda each: each not in firsts)
    return sorted(ranked[:SHOWN], key=lambda each: each.variant.line)
