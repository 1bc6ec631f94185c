"""The one way in which students' code is run: cell after cell in IPython, with tests in between."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from coursekit.grader.judge.prepared import PreparedSheet
from coursekit.grader.judge.testing import TestRun, Tests, Wrappers
from coursekit.grader.notebook.align import restored
from coursekit.grader.notebook.notebook import Notebook
from coursekit.grader.sandbox import scratch
from coursekit.grader.sandbox.host.session import Code, Ran, Session, Workspace
from coursekit.sheets.code.statements import split_cell
from coursekit.sheets.sheet import Step


@dataclass(frozen=True)
class Test:
    """A test, or a given cell that a test builds on."""

    step: Step
    is_inside: bool = False  # it runs in the student's process, and not in the judge


Plan = Sequence[Code | Test]


@dataclass(frozen=True)
class Trace:
    """What happened in a run. It records facts, and judges nothing."""

    cells: list[tuple[Code, Ran]] = field(default_factory=list)
    tests: dict[Step, TestRun] = field(default_factory=dict)

    @cached_property
    def ran(self) -> Mapping[Code, Ran]:
        return dict(self.cells)


def run(plan: Plan, session: Session, prepared: PreparedSheet, wrappers: Wrappers | None = None) -> Trace:
    """Run the plan. Tests in the judge call the student's functions through the `wrappers`."""
    trace = Trace()
    steps = [item.step for item in plan if isinstance(item, Test) and not item.is_inside]
    tests = Tests(prepared, session, steps, wrappers or {})
    for item in plan:
        if isinstance(item, Code):
            trace.cells.append((item, session.run(item)))
        else:
            test = tests.inside(item.step) if item.is_inside else tests.outside(item.step)
            trace.tests.setdefault(item.step, test)  # a later test may run it again, inside, for its names
    return trace


def run_parts(
    plans: Sequence[Plan],
    workspace: Workspace,
    notebook: Notebook,
    prepared: PreparedSheet,
    with_hidden_tests: bool = False,
) -> Trace:
    """Run each notebook's plan, in a new process that finds the files of the one before."""
    whole, own_files = Trace(), workspace.files
    workspace.files = {**own_files, **notebook.as_files(with_hidden_tests)}
    forgotten = _not_the_students(prepared, notebook) if prepared.sheet.policy.follows_nbgrader else set()
    for number, plan in enumerate(plans, 1):
        with Session(workspace, forgotten=forgotten) as session:
            trace = run(plan, session, prepared)
            if session.process and number < len(plans):
                workspace.files = scratch.written(session.process.scratch)
        whole.cells.extend(trace.cells)
        whole.tests.update(trace.tests)
    workspace.files = own_files
    return whole


def _not_the_students(prepared: PreparedSheet, notebook: Notebook) -> set[str]:
    """Return the names that the sandbox starts with, though the student has deleted their cell."""
    kept = {restored(placed).strip() for placed in notebook.placed if placed.cell}
    missing, present = set[str](), set[str]()
    for source in prepared.preloaded:
        names = present if source.strip() in kept else missing
        names.update(name for statement in split_cell(source) for name in statement.binds)
    return missing - present
